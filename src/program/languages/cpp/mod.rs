//! C and C++, with GCC or clang.

pub mod like_grader;
mod own_headers;
mod sanitizer;
mod warnings;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bstr::ByteSlice;

use super::debuggers::{self, Debuggee, Debugger};
use super::{EditBudget, Files, Language, LanguageSupport};
use crate::base::disk::{here, parent};
use crate::base::{Finding, FindingKind, Location, printable, show};
use crate::problems::grader::{BrokenRule, CPP_STANDARD, Refusal};
use crate::program::compile::{
    Compilation, CompilerFile, CompilerRun, Precompiler, Product, Target, dependencies, locate, resolve,
};
use crate::program::execute::os::{Invocation, path_for_tools};
use crate::program::source::Source;

use crate::program::{Executor, Profile};

/// A MinGW that has threads links them unasked, and an old one refuses `-pthread`.
const CPP_COMPILE: &str = if cfg!(windows) {
    "g++ -O2 -std=c++17 {source} -o {binary}"
} else {
    "g++ -O2 -std=c++17 -pthread {source} -o {binary}"
};
const USACO_STANDARD: &str = "-std=c++17";

/// GCC 14 and clang 16 made errors of these warnings, and GCC 15 made `bool` a keyword.
const OLD_C: &str = "-std=gnu11 -fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int \
    -Wno-error=int-conversion -Wno-error=incompatible-pointer-types";

const DEBUG_INFO: &str = "-g -O0 -fno-omit-frame-pointer -U_FORTIFY_SOURCE -Wno-error";
/// With DWARF 5, the `addr2line` of binutils 2.40 puts a header's lines in the source file.
const FOR_ADDR2LINE: &str = "-gdwarf-4";
const SANITIZERS: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all";
/// `-Xpreprocessor` takes the flag past the driver, which would link the missing library for it.
const OWN_HANDLERS: &str =
    "-Xpreprocessor -fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,bounds,return";
const TRAPS: &str =
    "-fsanitize=undefined -fno-sanitize=integer-divide-by-zero -fsanitize-undefined-trap-on-error";
const ALL_LIBRARY_CHECKS: &str = "-D_GLIBCXX_DEBUG -D_GLIBCXX_ASSERTIONS";
const FAST_LIBRARY_CHECKS: &str = "-D_GLIBCXX_ASSERTIONS";
const ASAN_OPTIONS: &str = "detect_leaks=0:handle_abort=1:handle_sigill=1:allow_addr2line=1:print_legend=0:\
    quarantine_size_mb=64:alloc_dealloc_mismatch=0:detect_odr_violation=0";
const UBSAN_OPTIONS: &str = "print_stacktrace=1:allow_addr2line=1";

const ON_STDIN: &str = "The output file is opened on stdin, so nothing is written to it, and the input is lost too. The last argument must be stdout.";
/// The last row is only for a source that leaves the streams synchronised.
const SLOW_LINES: [(&str, &str); 3] = [
    (r"\bendl\b", "endl flushes the output each time; print '\\n' in its place."),
    (
        r"\b(?:find|count)\(\w+\.begin|\.(?:erase|insert)\(\w+\.begin",
        "This goes through the whole container each time; a set or a map would not.",
    ),
    (
        r"\bcin\s*>>|\bcout\s*<<",
        "The streams are slow unless main starts with ios::sync_with_stdio(false); cin.tie(nullptr);",
    ),
];

pub fn c() -> Language {
    Language {
        list_files: "-MD -MF {deps}",
        tools: &["gcc", "g++"],
        install: [
            "winget install BrechtSanders.WinLibs.POSIX.UCRT",
            "xcode-select --install",
            "sudo apt install g++",
        ],
        checked_environment: &[("ASAN_OPTIONS", ASAN_OPTIONS), ("UBSAN_OPTIONS", UBSAN_OPTIONS)],
        edit_budget: Some(EditBudget {
            runs: 12_000,
            steps_per_run: 200_000,
            switchboards: 24,
            edits_built_alone: 60,
        }),
        sample: Some(("sample.c", "#include <stdio.h>\nint main() { puts(\"moo\"); }")),
        ..Language::new("c", "c", "gcc -O2 {source} -o {binary} -lm", &CFamily::C)
    }
}

pub fn cpp() -> Language {
    let Language { name, extensions, compile, support, .. } =
        Language::new("cpp", "cpp cc cxx c++ C", CPP_COMPILE, &CFamily::Cpp);
    let sample = Some(("sample.cpp", "#include <cstdio>\nint main() { std::printf(\"%d\", *new int(1)); }"));
    let edit_budget =
        Some(EditBudget { runs: 4000, steps_per_run: 300_000, switchboards: 8, edits_built_alone: 4 });
    Language { name, extensions, compile, support, sample, edit_budget, precompiles_header: true, ..c() }
}

#[derive(PartialEq)]
pub enum CFamily {
    C,
    Cpp,
}

impl LanguageSupport for CFamily {
    fn resolve_tool(&self, tool: &Path, folder: &Path) -> Result<Option<Invocation>> {
        if *self == Self::C || tool != Path::new("g++") {
            return Ok(None);
        }
        Ok(like_grader::real_gcc(folder).map(Invocation::of))
    }

    /// A Mac's own `g++` has the sanitizers, and the GCC that takes its place has none.
    fn compiler(&self, name: &Path, folder: &Path, profile: Profile) -> Result<Invocation> {
        match profile {
            Profile::Checked | Profile::CheckedFast => locate(name, folder).map(Invocation::of),
            _ => resolve(name, folder),
        }
    }

    fn version_flags(&self, compiler: CompilerFile) -> &[&str] {
        if compiler == CompilerFile::Script { &[] } else { &["--version"] }
    }

    fn grader_flags(&self, language: &Language) -> Option<String> {
        let is_newer = *self == Self::Cpp && language.compile.contains("++2");
        if is_newer { Some(format!("-std=gnu++{CPP_STANDARD}")) } else { None }
    }

    fn grader_refusals(&self, source: &Source, messages: &str) -> Vec<Refusal> {
        let Some((line, error)) =
            messages.lines().find_map(|line| Some((line, line.split_once("error: ")?.1)))
        else {
            return Vec::new();
        };
        let place = Location::in_report_line(source, line).filter(|place| place.file == source.given_path);
        let rule = if messages.contains("ndefined reference") || messages.contains("ndefined symbol") {
            BrokenRule::SecondFile(None)
        } else if error.contains("No such file") || error.contains("file not found") {
            BrokenRule::SecondFile(
                error.trim_start_matches('\'').split([':', '\'']).next().map(str::to_owned),
            )
        } else {
            BrokenRule::NewerCpp(error.to_owned())
        };
        vec![Refusal { line: place.map(|place| place.line), rule }]
    }

    fn profile_flags(&self, profile: Profile) -> Option<String> {
        let flags: &[&str] = match profile {
            Profile::Local => &["-DLOCAL"],
            Profile::Step => &[DEBUG_INFO],
            Profile::Checked => &[DEBUG_INFO, SANITIZERS, ALL_LIBRARY_CHECKS],
            Profile::CheckedFast => &[DEBUG_INFO, SANITIZERS, FAST_LIBRARY_CHECKS],
            Profile::OwnHandlers => &[DEBUG_INFO, FOR_ADDR2LINE, OWN_HANDLERS, ALL_LIBRARY_CHECKS],
            Profile::Trapping => &[DEBUG_INFO, FOR_ADDR2LINE, TRAPS, ALL_LIBRARY_CHECKS],
            Profile::Unsanitized => &[DEBUG_INFO, FOR_ADDR2LINE, ALL_LIBRARY_CHECKS],
            _ => &[],
        };
        Some(flags.join(" "))
    }

    fn further_flags(&self, profile: Profile, stack_flag: Option<String>, is_msvc: bool) -> String {
        let link = match stack_flag {
            Some(flag) if is_msvc => format!("-Xlinker {flag}"),
            // On Windows no DLL from PATH is relied on.
            Some(flag) if cfg!(windows) => format!("{flag} -static"),
            flag => flag.unwrap_or_default(),
        };
        match profile {
            Profile::Warnings => "-c -Wall -ftabstop=1 -Wno-error -fdiagnostics-color=never".to_owned(),
            Profile::Trial => format!("-w {link}"),
            Profile::QuickTrial => format!("-w -Og -fdiagnostics-color=never {link}"),
            _ => link,
        }
    }

    fn build_files(&self, profile: Profile) -> Files {
        if *self == Self::Cpp
            || profile.is_checked()
            || matches!(profile, Profile::Trial | Profile::QuickTrial)
        {
            own_headers::FILES
        } else {
            &[]
        }
    }

    fn build_file_flags(&self, compilation: &Compilation) -> Vec<OsString> {
        let mut flags: Vec<OsString> = Vec::new();
        if compilation.copy.is_some() {
            flags.extend(["-iquote".into(), path_for_tools(parent(&compilation.source.path)).into()]);
        }
        if let Some(headers) = &compilation.build_files {
            flags.extend(own_headers::flags(&headers.folder, compilation.profile, compilation.source));
        }
        flags
    }

    fn compiled_path(&self, source: &Source) -> PathBuf {
        path_for_tools(parent(&source.path)).join(source.path.file_name().unwrap_or_default())
    }

    fn copy_to_compile(&self, source: &Source, compiler: &Invocation) -> Option<Vec<u8>> {
        like_grader::without_x86_targets(source, compiler)
    }

    fn precompiler(&self, compilation: &Compilation) -> Option<Precompiler> {
        let Compilation { source, arguments, .. } = compilation;
        let is_forced_include = |word: &String| word.starts_with("-include") || word.starts_with("-imacros");
        let output = arguments.iter().position(|word| word == "-o")?;
        let names_source = arguments.iter().any(|word| word == "{source}");
        if *self == Self::C || !names_source || arguments.iter().any(is_forced_include) {
            return None;
        }
        let product = Product::header_for(source)?;
        let is_for_linker =
            |word: &str| ["-l", "-L", "-Wl,", "-static"].iter().any(|start| word.starts_with(start));
        let mut key: Vec<String> = arguments.clone();
        key.remove(output);
        key.retain(|word| !word.contains('{') && !is_for_linker(word));
        let mut words: Vec<OsString> = compilation.compiler.words.clone();
        words.extend(key.iter().map(OsString::from));
        let headers = &compilation.build_files.as_ref()?.folder;
        words.extend(own_headers::common_flags(headers, compilation.profile));
        let folder = compilation.significant_folder();
        key.extend([compilation.identity.clone(), show(&folder)]);
        Some(Precompiler { product, words, folder: folder.into(), key })
    }

    /// gold links against the C++ library in under a third of the usual linker's time.
    fn quick_linker(&self, compilation: &Compilation) -> Option<OsString> {
        let is_chosen = compilation.arguments.iter().any(|word| word.starts_with("-fuse-ld"));
        let gold = Path::new(&compilation.compiler.words[0]).with_file_name("ld.gold");
        let would_gain =
            cfg!(target_os = "linux") && *self == Self::Cpp && compilation.profile != Profile::Warnings;
        if would_gain && !is_chosen && gold.is_file() { Some("-fuse-ld=gold".into()) } else { None }
    }

    fn helper_flags(&self, source: &Source, helpers: &[PathBuf]) -> Vec<String> {
        let (text, mut flags) = (source.text(), Vec::<String>::new());
        for helper in helpers {
            let path = std::path::absolute(helper).unwrap_or_default();
            let name = helper.file_name().unwrap_or_default().to_string_lossy();
            if path.extension() != source.path.extension() {
                flags.push(format!("-I{}", parent(&path).display()));
            } else if !text.contains(&format!("{name}\"")) {
                flags.push(path.display().to_string());
            }
        }
        flags
    }

    /// Helpers are added only after a failure, or a stray broken file would spoil a whole program.
    fn retry_flags(&self, compilation: &Compilation, failed: &CompilerRun) -> Option<Vec<OsString>> {
        if lacks_assert(&failed.messages) && compilation.source.bytes.contains_str("bits/stdc++.h") {
            return Some(vec!["-include".into(), "cassert".into()]);
        }
        if compilation.target != Target::Anywhere
            && let Some(flags) = self.as_older_gcc(failed)
        {
            return Some(flags.split(' ').map(OsString::from).collect());
        }
        if compilation.helpers.is_empty()
            || !failed.has_failed_with(&["ndefined", "No such file", "not found"])
        {
            return None;
        }
        Some(compilation.helpers.iter().map(OsString::from).collect())
    }

    fn newer_standard(&self, compilation: &Compilation, executor: &mut Executor) -> Option<String> {
        let mut language = compilation.language.clone();
        if compilation.profile != Profile::Release || !language.compile.contains(USACO_STANDARD) {
            return None;
        }
        language.compile = language.compile.replace(USACO_STANDARD, "-std=c++20");
        let newer = Compilation::new(
            compilation.source,
            &language,
            Profile::Release,
            Target::Anywhere,
            compilation.hand_in,
            1,
        )
        .ok()?;
        if newer.attempt(executor, &[], &[]).ok()?.has_failed() {
            return None;
        }
        Some(format!(
            " as C++17, though it does as C++20. USACO's grader would refuse it. To use C++20 here, put this line in cowbatch.toml: languages.cpp.compile = '{}'",
            printable(language.compile.as_bytes())
        ))
    }

    fn files_read(&self, compilation: &Compilation, dir: &Path) -> Option<Vec<PathBuf>> {
        let mut files: Vec<PathBuf> = dependencies::listed(dir, here(&compilation.language.folder))?;
        let named = compilation.command_files();
        files.extend(named.hiding_places(&files));
        files.extend(named.header_places(&compilation.source.path));
        Some(files)
    }

    fn warnings(&self, source: &Source, messages: &str) -> Vec<Finding> {
        warnings::warnings(source, messages)
    }

    /// A program that ended well has only printed something of its own.
    fn crash(&self, source: &Source, stderr: &str, ended_well: bool) -> Option<Finding> {
        if ended_well { None } else { sanitizer::finding(source, stderr) }
    }

    fn lost_output(&self, source: &Source, output: &[u8], _: &[u8]) -> Option<Finding> {
        let line = source.code().lost_output_line?;
        let finding = Finding::new(FindingKind::NoOutput, ON_STDIN, Some(source.at_line(line)));
        if output.is_empty() { Some(finding) } else { None }
    }

    fn slow_lines(&self, source: &Source) -> &[(&str, &str)] {
        match self {
            Self::C => &[],
            Self::Cpp if source.code().uses("sync_with_stdio") => &SLOW_LINES[..2],
            Self::Cpp => &SLOW_LINES,
        }
    }

    fn debugger(&self, debuggee: Debuggee) -> Result<Debugger> {
        debuggers::native(debuggee)
    }

    fn has_silent_reads(&self, source: &Source) -> bool {
        *self == Self::Cpp && source.text().contains(">>")
    }
}

impl CFamily {
    /// The flags with which a new compiler takes what the grader's does, if that may be why it failed.
    fn as_older_gcc(&self, failed: &CompilerRun) -> Option<&'static str> {
        match self {
            Self::C
                if failed.has_failed()
                    && !failed.has_failed_with(&["ndefined reference", "No such file", "not found"]) =>
            {
                Some(OLD_C)
            }
            Self::Cpp if failed.has_failed_with(&["<cstdint>"]) => Some("-include cstdint"),
            _ => None,
        }
    }
}

/// The grader's `<bits/stdc++.h>` has `<cassert>` in it, and that of GCC 16 has not.
fn lacks_assert(messages: &[u8]) -> bool {
    messages.lines().any(|line| line.contains_str("assert") && line.contains_str("was not declared"))
}
