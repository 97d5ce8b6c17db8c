//! Running programs, each in a scratch folder and under limits.

mod input_file;
mod limits;
pub mod os;
mod stderr;
mod work_dir;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use serde::Deserialize;
use tempfile::TempDir;

pub use self::limits::{Limits, MB, failure};
use self::os::{Invocation, ProcessLimits, ProcessResult, Request, SCRATCH_PREFIX, Stdout};
pub use self::stderr::{STDERR_LINES, excerpt_with_cause, stderr_excerpt};
use self::work_dir::WorkDir;
use crate::base::{interrupt, show, tail};

/// Where programs look for a folder for their temporary files.
pub const TEMP_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];

/// How many `tempfile` adds to a name.
const RANDOM_LETTERS: usize = 6;
const STDOUT_LINES: usize = 8;

/// How often a scratch folder has been found full. One thread may make room before another has looked.
static TIMES_FULL: AtomicUsize = AtomicUsize::new(0);

/// How a program gets its input and gives its output.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Io {
    #[default]
    Auto,
    File,
    Stdio,
}

/// The files through which a program may take its input and give its output.
#[derive(Debug, Clone, Default)]
pub struct IoFiles {
    pub inputs: Vec<String>,
    /// Likeliest first.
    pub outputs: Vec<String>,
    /// Whether any other `.out` file will do, if nothing was printed.
    pub any_output: bool,
}

/// What a program finds when it starts.
#[derive(Default, Clone, Copy)]
pub struct RunInput<'a> {
    pub input: &'a [u8],
    pub io: Io,
    pub io_files: Option<&'a IoFiles>,
    /// Further files, by name and content.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Files to copy in, by name and path.
    pub copies: &'a [(String, PathBuf)],
    /// Whether the program is to run as on the grader. A checker or a generator is not.
    pub is_solution: bool,
}

pub struct CapturedRun {
    pub result: ProcessResult,
    /// The file that was taken as the output, if standard output was not.
    pub output_file: Option<String>,
    /// The end of what it printed, if that was not taken as its output.
    pub unused_stdout: Option<String>,
}

/// One thread's means of running programs. Its folder is made on first use.
#[derive(Default)]
pub struct Executor(Option<WorkDir>);

impl Executor {
    /// Runs a program, and replaces the contents of `output` with what it wrote.
    pub fn run(
        &mut self,
        mut invocation: Invocation,
        limits: ProcessLimits,
        input: RunInput,
        output: &mut Vec<u8>,
    ) -> Result<CapturedRun> {
        let mut dir = self.take()?;
        let times_full = TIMES_FULL.load(Ordering::SeqCst);
        dir.fill(input).inspect_err(note_if_full).with_context(cannot_fill)?;
        dir.admit(&mut invocation);
        let stdin = if input.io == Io::File { None } else { Some(dir.file("stdin").into()) };
        let stdout = dir.choose_stdout(&invocation);
        let request = Request { invocation, folder: dir.work.clone().into(), stdin, stdout, limits };
        let result = dir.spawner.run(&request)?;
        let left = dir.list().context("cannot list the scratch folder")?;
        let captured = dir.capture(result, limits, &left, input, output)?;
        // A program is seldom told that its output was cut off, so the room that is left is tried.
        let _ = dir.try_room(&left, output).inspect_err(note_if_full);
        if TIMES_FULL.load(Ordering::SeqCst) != times_full {
            bail!(
                "the temporary folder {} was full, so the output may be cut off",
                show(std::env::temp_dir())
            );
        }
        // A folder that cannot be emptied is given up.
        if dir.clear(&left).is_ok() {
            self.0 = Some(dir);
        }
        Ok(captured)
    }

    /// Runs a debugger where a program would run, with the user's keyboard and screen, and no limit but the stack's.
    pub fn run_on_terminal(
        &mut self,
        invocation: &Invocation,
        limits: Limits,
        input: RunInput,
    ) -> Result<()> {
        let mut dir = self.take()?;
        dir.fill(input).with_context(cannot_fill)?;
        #[cfg(unix)]
        os::set_stack_limit(limits.memory_mb * MB);
        #[cfg(not(unix))]
        let _ = limits;
        let ended = invocation.command().current_dir(&dir.work).status();
        // In a debugger, Ctrl-C only pauses the program.
        interrupt::forget_ctrl_c();
        ended.map(drop).with_context(|| format!("cannot start {}", show(&invocation.words[0])))
    }

    /// Runs a compiler in `folder`. Its temporary files go to the scratch folder, so that none
    /// stays behind if it is killed.
    pub fn run_compiler(
        &mut self,
        mut invocation: Invocation,
        folder: &Path,
        limits: ProcessLimits,
    ) -> Result<ProcessResult> {
        let mut dir = self.take()?;
        dir.remove_input().context("cannot empty a scratch folder")?;
        for variable in TEMP_VARIABLES {
            invocation.environment.push((variable.into(), dir.root.path().into()));
        }
        let is_confined = invocation.access.is_some();
        dir.admit(&mut invocation);
        let request =
            Request { invocation, folder: folder.into(), stdin: None, stdout: Stdout::WithStderr, limits };
        let result = dir.spawner.run(&request)?;
        // The next program must not find what a confined compiler left.
        if !is_confined || dir.list().is_ok_and(|left| left.is_empty()) {
            self.0 = Some(dir);
        }
        Ok(result)
    }

    fn take(&mut self) -> Result<WorkDir> {
        self.0.take().map_or_else(WorkDir::new, Ok)
    }
}

/// A new folder in the system's temporary one.
pub fn temporary_folder() -> io::Result<TempDir> {
    TempDir::with_prefix_in(SCRATCH_PREFIX, os::path_for_tools(&std::env::temp_dir()))
}

pub fn is_scratch(path: &Path) -> bool {
    let below = path.strip_prefix(os::path_for_tools(&std::env::temp_dir())).unwrap_or(Path::new(""));
    let has_scratch_name =
        |name: &str| name.strip_prefix(SCRATCH_PREFIX).is_some_and(|rest| rest.len() == RANDOM_LETTERS);
    below.iter().next().and_then(|top| top.to_str()).is_some_and(has_scratch_name)
}

fn cannot_fill() -> String {
    format!("cannot fill a scratch folder in {}", show(std::env::temp_dir()))
}

fn note_if_full(error: &io::Error) {
    if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) {
        TIMES_FULL.fetch_add(1, Ordering::SeqCst);
    }
}

/// The end of a program's output, for a report.
pub fn stdout_excerpt(printed: &[u8]) -> Option<String> {
    tail(printed, STDOUT_LINES)
}

/// On Windows every program ends its lines with CRLF, where on the grader it would write LF.
pub fn undo_windows_line_ends(text: &mut Vec<u8>) {
    if cfg!(windows) {
        *text = text.replace("\r\n", "\n");
    }
}
