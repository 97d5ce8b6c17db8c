//! What Linux and macOS share. Each thread keeps one helper, a second copy of cowbatch that does
//! nothing but start programs:
//!
//! ```text
//! cowbatch --Request--------> helper --posix_spawn--> program, in a process group of its own
//!          <--ProcessResult--        <--wait4--------
//! ```
//!
//! The system counts a parent's memory into its child's peak, so only a small parent gives a true
//! figure. The helper also holds the limits that programs inherit, and outlives a killed cowbatch
//! just long enough to stop the program and remove the scratch folder.

mod helper;
mod tree;
mod watch;

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

pub use self::helper::{serve, set_stack_limit};
use crate::base::interrupt;
use crate::program::execute::os::{ProcessResult, Request, system};

/// How soon a Ctrl-C is noticed.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The first argument that makes cowbatch a helper. The second is the scratch folder.
pub const HELPER_FLAG: &str = "--internal-helper";

pub fn crash_name(signal: i32) -> String {
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("killed by {name} (signal {signal})"),
        None => format!("killed by signal {signal}"),
    }
}

pub fn path_for_tools(folder: &Path) -> PathBuf {
    folder.to_owned()
}

pub fn spawn_background(command: &mut Command) -> std::io::Result<Child> {
    const LOWEST_PRIORITY: i32 = 19;
    let child = command.process_group(0).spawn()?;
    let group = rustix::process::Pid::from_child(&child);
    let _ = rustix::process::setpriority_pgrp(Some(group), LOWEST_PRIORITY);
    Ok(child)
}

pub struct Spawner {
    helper: Child,
    socket: BufReader<UnixStream>,
    /// The helper's own standard output.
    memory_file: Option<File>,
}

impl Spawner {
    /// The helper removes `scratch` when it ends.
    pub fn start(scratch: &Path) -> Result<Self> {
        let start = || -> std::io::Result<Self> {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_read_timeout(Some(POLL_INTERVAL))?;
            let mut command = Command::new(std::env::current_exe()?);
            command.arg(HELPER_FLAG).arg(scratch).stdin(OwnedFd::from(theirs));
            let memory_file = system::memory_file();
            let stdout: Stdio = match &memory_file {
                Some(file) => file.try_clone()?.into(),
                None => Stdio::null(),
            };
            let helper = command.stdout(stdout).stderr(Stdio::null()).spawn()?;
            Ok(Self { helper, socket: BufReader::new(ours), memory_file })
        };
        start().context("cannot start a helper process")
    }

    pub fn memory_file(&self) -> Option<&File> {
        self.memory_file.as_ref()
    }

    /// After an error, the spawner is of no further use.
    pub fn run(&mut self, request: &Request) -> Result<ProcessResult> {
        const GONE: &str = "the helper process that ran the program is gone";
        let mut message = serde_json::to_vec(request)?;
        message.push(b'\n');
        self.socket.get_mut().write_all(&message).context(GONE)?;
        message.clear();
        while let Err(error) = self.socket.read_until(b'\n', &mut message) {
            ensure!(error.kind() == ErrorKind::WouldBlock, "{GONE}: {error}");
            ensure!(!interrupt::requested(), "interrupted");
        }
        match serde_json::from_slice::<Result<ProcessResult, String>>(&message) {
            Ok(Ok(result)) => Ok(result),
            Ok(Err(cause)) => bail!(cause),
            Err(_) => bail!(GONE),
        }
    }
}

impl Drop for Spawner {
    /// Closing the socket makes the helper kill whatever it runs.
    fn drop(&mut self) {
        let _ = self.socket.get_ref().shutdown(Shutdown::Both);
        let _ = self.helper.wait();
    }
}

/// Under `nohup` a hangup is ignored, and a closed terminal must not end the run.
#[allow(unsafe_code)]
pub fn catch_interrupts() -> std::io::Result<()> {
    // SAFETY: zeroes are a valid `sigaction`, and without a new action the call only reads the old one.
    let on_hangup: libc::sigaction = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action);
        action
    };
    if on_hangup.sa_sigaction != libc::SIG_IGN {
        interrupt::set_by(&[libc::SIGHUP])?;
    }
    interrupt::set_by(&[libc::SIGINT, libc::SIGTERM])
}
