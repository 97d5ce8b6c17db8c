//! How one run of a compiler went, and whose fault a failure is.

use anyhow::anyhow;
use bstr::ByteSlice;
use tempfile::TempDir;

use super::support_files::SupportFiles;
use super::toolchain;
use crate::base::{Judgement, Verdict, show};
use crate::program::execute::os::{ProcessResult, Termination};
use crate::program::execute::{STDERR_LINES, excerpt_with_cause};
use crate::program::languages::lack_in;
use crate::program::source::Source;

/// Why there is no build.
#[derive(Clone)]
pub struct BuildError {
    pub judgement: Box<Judgement>,
    /// All that the compiler said.
    pub messages: String,
    pub needs_newer_standard: bool,
    /// Whether the compiler met a limit, which it might not another time.
    pub was_stopped: bool,
}

impl<T: Into<Judgement>> From<T> for BuildError {
    fn from(error: T) -> Self {
        Self {
            judgement: Box::new(error.into()),
            messages: String::new(),
            needs_newer_standard: false,
            was_stopped: false,
        }
    }
}

pub struct CompilerRun {
    pub draft: TempDir,
    pub result: ProcessResult,
    pub messages: Vec<u8>,
}

impl CompilerRun {
    pub fn has_failed(&self) -> bool {
        self.result.termination != Termination::Exited(0)
    }

    pub fn has_failed_with(&self, words: &[&str]) -> bool {
        self.has_failed() && words.iter().any(|word| self.messages.contains_str(word))
    }

    /// Why it failed. `tool` is the compiler's name, and `headers` are those that cowbatch gave it.
    pub fn error(&self, source: &Source, tool: &str, headers: Option<&SupportFiles>) -> BuildError {
        if headers.is_some_and(SupportFiles::is_lost) || !self.draft.path().exists() {
            return anyhow!("the cache was deleted during the compile; run again").into();
        }
        let of_full_disk = ["No space left on device", "Disk quota exceeded", "not enough space on the disk"];
        if self.has_failed_with(&of_full_disk) {
            return anyhow!("the compiler found no room on the disk, in the cache or the temporary folder")
                .into();
        }
        let cannot_write = self.has_failed_with(&["cannot open output file", "can't create"]);
        if cfg!(windows) && !self.draft.path().as_os_str().is_ascii() && cannot_write {
            return anyhow!(r"the compiler cannot use a path that is not ASCII; set XDG_CACHE_HOME and TMP to a plain folder, such as C:\temp").into();
        }
        let messages = self.messages.to_str_lossy();
        if let Some(advice) = toolchain::fault_in(&messages, tool).or_else(|| lack_in(&messages)) {
            return anyhow!(advice).into();
        }
        let has_ended = matches!(self.result.termination, Termination::Exited(_));
        let cause = if has_ended { "does not compile" } else { "could not be compiled to the end" };
        let name = show(source.path.file_name().unwrap_or_default());
        let judgement = Judgement::new(Verdict::CompileError, format!("{name} {cause}"));
        BuildError {
            judgement: Box::new(Judgement {
                stderr: Some(excerpt_with_cause(&self.messages, 2 * STDERR_LINES).into()),
                ..judgement
            }),
            messages: messages.into_owned(),
            needs_newer_standard: false,
            was_stopped: !has_ended,
        }
    }
}
