//! Running a process under limits. This reports what happened and leaves the verdict to others.
//!
//! Each system supplies the same few items:
//!
//! | Item | Job |
//! |---|---|
//! | `Spawner::start`, `Spawner::run` | run one [`Request`] after another, and leave no process alive |
//! | `Spawner::memory_file` | a file in memory that programs can print to, where the system has those |
//! | `confined_words`, `spawn_confined`, `SYSTEM_PATHS` | hold a program to its [`Access`], where there is a sandbox |
//! | `catch_interrupts` | make Ctrl-C and its like set the flag in `base::interrupt` |
//! | `crash_name` | say what a [`Termination::Crashed`] code means |
//! | `spawn_background` | start work that outlives cowbatch and yields to everything else |
//! | `path_for_tools` | a spelling of a folder's path that compilers and linkers can take |
//! | `stack_flag` | the linker's flag for the stack's size, where that is fixed at link time |

#[cfg(windows)]
mod job_object;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod linux_sandbox;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "macos")]
mod macos_sandbox;
mod monitor;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeWriter};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[cfg(unix)]
pub use self::sandbox::SYSTEM_PATHS;
#[cfg(unix)]
pub use self::system::stack_flag;
#[cfg(unix)]
pub use self::unix::{
    HELPER_FLAG, Spawner, catch_interrupts, crash_name, path_for_tools, serve, set_stack_limit,
    spawn_background,
};
#[cfg(windows)]
pub use self::windows::{
    SYSTEM_PATHS, Spawner, catch_interrupts, crash_name, path_for_tools, spawn_background, stack_flag,
};
#[cfg(target_os = "linux")]
use self::{linux as system, linux_sandbox as sandbox};
#[cfg(target_os = "macos")]
use self::{macos as system, macos_sandbox as sandbox};

/// No folder whose name starts otherwise is ever cleared away.
pub const SCRATCH_PREFIX: &str = "cowbatch-";

/// A program with its arguments, and what it needs in its environment.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Invocation {
    pub words: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// With this, the program is confined, and its environment holds nothing else.
    pub access: Option<Access>,
}

/// The files and folders that a confined program may use. It opens no connection and signals no other process.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Access {
    pub readable: Vec<OsString>,
    pub writable: Vec<OsString>,
}

impl Invocation {
    pub fn of(program: impl Into<OsString>) -> Self {
        Self { words: vec![program.into()], ..Self::default() }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        if self.access.is_some() {
            command.env_clear();
        }
        command.args(&self.words[1..]).envs(self.environment.iter().cloned());
        command
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub invocation: Invocation,
    pub folder: OsString,
    pub stdin: Option<OsString>,
    pub stdout: Stdout,
    pub limits: ProcessLimits,
}

/// Where a program's standard output goes.
#[derive(Debug, Serialize, Deserialize)]
pub enum Stdout {
    WithStderr,
    NewFile(OsString),
    /// To [`Spawner::memory_file`].
    Memory,
}

impl Request {
    /// The command, with its folder and its three streams.
    fn command(&self, stderr: PipeWriter) -> io::Result<Command> {
        let stdin: Stdio = match &self.stdin {
            Some(path) => File::open(path)?.into(),
            None => Stdio::null(),
        };
        let stdout: Stdio = match &self.stdout {
            Stdout::WithStderr => stderr.try_clone()?.into(),
            Stdout::NewFile(path) => File::create_new(path)?.into(),
            Stdout::Memory => Stdio::inherit(),
        };
        let mut command = self.invocation.command();
        command.current_dir(&self.folder).stdin(stdin).stdout(stdout).stderr(stderr);
        Ok(command)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProcessLimits {
    pub cpu: Duration,
    /// In bytes, as are the rest. Pages count once they are touched.
    pub memory: u64,
    pub stack: u64,
    pub file_size: u64,
    /// How much is kept from each end of standard error.
    pub stderr: usize,
}

impl ProcessLimits {
    /// How long a program may neither run nor wait for a core. A busy machine adds nothing to this.
    pub fn sleep(&self) -> Duration {
        self.cpu + Duration::from_secs(2)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ProcessResult {
    pub termination: Termination,
    /// Of the program and all that it started.
    pub cpu: Duration,
    pub peak_kib: u64,
    /// Its start and its end, if it was long.
    pub stderr: Vec<u8>,
    pub stderr_bytes: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Termination {
    Exited(i32),
    /// With the signal, or on Windows the exception's code.
    Crashed(i32),
    /// It was stopped for writing past the limit on a file's size.
    FileTooLarge,
    /// It was stopped for its CPU time or its memory, as the figures show.
    Stopped,
    Asleep,
}
