//! `<bits/stdc++.h>`, compiled once for each compiler and set of flags. Most of the wait after an
//! edit would otherwise go to it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::cache::{self, CacheEntry};
use super::dependencies::{self, CommandFiles, DEPENDENCIES};
use crate::disk::here;
use crate::execute::TEMP_VARIABLES;
use crate::execute::os::{Invocation, spawn_background};
use crate::text::regex;

/// The first argument that makes cowbatch precompile. The second is a [`Precompiler`] as JSON.
pub const PRECOMPILE_FLAG: &str = "--internal-precompile";
/// Both GCC and clang take `HEADER.gch` in place of a HEADER that `-include` names.
pub const HEADER: &str = "all.h";

/// Nothing but blanks and comments may stand before the include: a macro or a pragma could change its meaning.
static STARTS_WITH_INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\A(?:\s|//(?:[^\n]*[^\\\s])?[ \t\r]*\n|/\*(?:[^*]|\*+[^*/])*\*+/)*#[ \t]*include[ \t]*[<\x22]bits/stdc\+\+\.h[>\x22]",
    )
});

pub fn can_use_header(source: &Path, text: &str) -> bool {
    text.contains("bits/stdc++.h")
        && STARTS_WITH_INCLUDE.is_match(text)
        && !source.with_file_name("bits").exists()
}

#[derive(Clone, Serialize, Deserialize, PartialEq, Eq, Hash)]
pub struct Precompiler {
    /// The compiler, and the flags that the header must share with its users.
    pub words: Vec<OsString>,
    pub folder: OsString,
    pub key: Vec<String>,
}

impl Precompiler {
    /// The folder that holds [`HEADER`], if that is ready.
    pub fn find(&self) -> Option<PathBuf> {
        Some(CacheEntry::new(&self.key).find()?.path().to_owned())
    }

    /// Has another process do it at the lowest priority, so that nobody waits for it.
    pub fn start_in_background(&self) -> Option<()> {
        drop(self.lock()?);
        let mut command = Command::new(std::env::current_exe().ok()?);
        command.arg(PRECOMPILE_FLAG).arg(serde_json::to_string(self).ok()?);
        // On Windows, a folder in which a process stands cannot be deleted.
        command
            .current_dir(std::env::temp_dir())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        spawn_background(&mut command).ok().map(drop)
    }

    /// `None` if another process is at it.
    fn lock(&self) -> Option<File> {
        let file = File::create(CacheEntry::new(&self.key).mark_used()?.join("lock")).ok()?;
        file.try_lock().ok()?;
        Some(file)
    }

    /// Precompiles the header, unless that is done or under way. Without it, builds are only slower.
    pub fn run(&self) -> Result<()> {
        let Some(_lock) = self.lock() else { return Ok(()) };
        let entry = CacheEntry::new(&self.key);
        if entry.find().is_some() {
            return Ok(());
        }
        // clang refuses a precompiled header whose source has moved, so the source is not in the draft.
        let text = (PathBuf::from(HEADER), b"#include <bits/stdc++.h>\n".to_vec());
        let (headers, _temporary) = cache::unpack(b"precompiled", &[text])?;
        let draft = cache::draft()?;
        fs::copy(headers.join(HEADER), draft.path().join(HEADER))?;
        let mut command = Invocation { words: self.words.clone(), environment: Vec::new() }.command();
        command
            .args(["-x", "c++-header"])
            .arg(headers.join(HEADER))
            .arg("-o")
            .arg(draft.path().join(format!("{HEADER}.gch")));
        command.args(["-MD", "-MF"]).arg(draft.path().join(DEPENDENCIES));
        let folder = here(self.folder.as_ref());
        let folder = if folder.is_absolute() { folder } else { draft.path() };
        command.envs(TEMP_VARIABLES.map(|name| (name, draft.path())));
        if command.current_dir(folder).output()?.status.success() {
            let mut files =
                dependencies::listed(draft.path(), folder).context("the compiler listed no files")?;
            files.retain(|file| !file.starts_with(&headers));
            let named = CommandFiles::of(&self.key, folder);
            files.extend(named.hiding_places(&files));
            files.extend(named.files);
            entry.keep(draft, &files);
        }
        Ok(())
    }
}

/// The work of the background process.
pub fn serve(request: &std::ffi::OsStr) -> Result<()> {
    serde_json::from_slice::<Precompiler>(request.as_encoded_bytes())?.run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_is_used_only_where_nothing_comes_before_it() {
        let can_use =
            |start: &str| can_use_header(Path::new("a.cpp"), &format!("{start}#include <bits/stdc++.h>\n"));
        for start in ["", "\r\n  ", "/*\nTASK: a\n**/ // b\n//\n"] {
            assert!(can_use(start), "{start}");
        }
        for start in [
            "#define int long long\n",
            "#pragma GCC optimize(3)\n",
            "// ",
            "// a \\\n",
            "/* */ #define A /* */\n",
            "/*\n",
        ] {
            assert!(!can_use(start), "{start}");
        }
    }
}
