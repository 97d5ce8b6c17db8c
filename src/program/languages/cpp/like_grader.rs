//! Bringing a Mac closer to the grader, which has GCC on an x86 processor.
//!
//! A Mac's `g++` is clang with libc++, whose `cin` is slow and which lacks `pb_ds`. On ARM, GCC refuses
//! `#pragma GCC target("avx2")`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::Regex;

use crate::base::{disk, regex};
use crate::program::compile::locate;
use crate::program::execute::os::Invocation;
use crate::program::source::{Source, edited_bytes};

const INSTALL_GCC: &str = if cfg!(target_os = "macos") {
    "brew install gcc"
} else if cfg!(windows) {
    "winget install BrechtSanders.WinLibs.POSIX.UCRT"
} else {
    "sudo apt install g++"
};
const GCC_VERSIONS: std::ops::RangeInclusive<u32> = 7..=30;

static TARGET: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?m)^[ \t]*#[ \t]*pragma[ \t]+GCC[ \t]+target\b.*|__attribute__ *\(\( *target *\([^()\n]*\) *\)\)"#,
    )
});

/// If `g++` is clang: the newest GCC that works, by the name that Homebrew or MacPorts gives it.
pub fn real_gcc(folder: &Path) -> Option<PathBuf> {
    // Windows has no such names, and each search of its PATH is slow.
    if cfg!(windows) {
        return None;
    }
    let usual = locate("g++".as_ref(), folder).ok()?;
    // This comes first, since each name below is a search of PATH, which under WSL has Windows' slow folders too.
    if !reply(Command::new(usual).arg("--version"))?.contains_str("clang") {
        return None;
    }
    let names =
        GCC_VERSIONS.rev().flat_map(|version| [format!("g++-{version}"), format!("g++-mp-{version}")]);
    names.filter_map(|name| which::which(name).ok()).find(|gcc| finds_its_headers(gcc))
}

/// After an update of macOS, an older GCC often does not.
fn finds_its_headers(gcc: &Path) -> bool {
    reply(Command::new(gcc).args(["-fsyntax-only", "-include", "cstdio", "-xc++", "/dev/null"])).is_some()
}

/// What a command that ended well has printed.
fn reply(command: &mut Command) -> Option<Vec<u8>> {
    let output = command.stdin(Stdio::null()).output().ok()?;
    if output.status.success() { Some(output.stdout) } else { None }
}

/// The source without its requests for x86 instructions, if the compiler is for ARM. They only affect speed.
pub fn without_x86_targets(source: &Source, compiler: &Invocation) -> Option<Vec<u8>> {
    let text = source.editable_text();
    if !text.contains("target") || !TARGET.is_match(&text) {
        return None;
    }
    let machine = reply(compiler.command().arg("-dumpmachine"))?;
    if !machine.starts_with(b"aarch64") && !machine.starts_with(b"arm") {
        return None;
    }
    Some(edited_bytes(&TARGET.replace_all(&text, "")))
}

/// What to tell the user, if a compile failed for something that the grader has and this machine lacks.
pub fn lack_in(messages: &str) -> Option<String> {
    let is_missing = |header: &str| {
        let says_so = |line: &str| line.contains("file not found") || line.contains("No such file");
        messages.lines().any(|line| line.contains(header) && says_so(line))
    };
    // GCC has these headers, so only clang's words for a missing one count.
    let lacks_gnu_header = ["'ext/pb_ds/", "'ext/rope'", "'bits/extc++.h'"].into_iter().any(is_missing);
    if lacks_gnu_header {
        return Some(format!(
            "the source uses a header of GCC's, such as pb_ds, which the grader has and this clang lacks; {}",
            how_to_get_gcc()
        ));
    }
    let lacks_x86_header =
        [" immintrin.h", " emmintrin.h", " xmmintrin.h", " x86intrin.h"].into_iter().any(is_missing);
    if lacks_x86_header || messages.contains("only meant to be used on x86") {
        return Some("the source uses x86 instructions, which the grader has and this processor lacks; put that code under `#ifdef __x86_64__`, with plain code after `#else`".to_owned());
    }
    None
}

pub fn how_to_get_gcc() -> String {
    format!("install GCC with `{INSTALL_GCC}`, and cowbatch uses it in the place of a `g++` that is clang")
}

/// Whether the executable reads with the `cin` of libc++.
pub fn has_slow_cin(binary: &Path) -> bool {
    disk::read(binary).is_ok_and(|bytes| bytes.contains_str("_ZNSt3__13cinE"))
}
