//! Windows: starting a program in a job object, and watching it until it ends.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Once;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::signal;
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects as job;
use windows_sys::Win32::System::Threading as threading;

use super::job_object::{JobObject, enter_own_job, memory_of};
use super::monitor::{Monitor, Sample, TICK};
use super::{ProcessResult, Request, SCRATCH_PREFIX, Stdout, Termination};
use crate::base::disk::parent;
use crate::base::{interrupt, show};
use crate::program::execute::stderr::StderrReader;

/// A file in each scratch folder, which cannot be deleted while its cowbatch lives.
const IN_USE: &str = "in-use";
/// A program counts as busy for so long after its CPU time last grew, which it does in coarse steps.
const BUSY_FOR: Duration = Duration::from_millis(250);
/// A 32-bit program cannot reserve much more.
const MAX_STACK_MB: u64 = 1024;

const EXCEPTIONS: [(u32, &str); 9] = [
    (0xc000_0005, "an access violation"),
    (0xc000_001d, "an illegal instruction"),
    (0xc000_0094, "a division by zero"),
    (0xc000_0095, "an integer overflow"),
    (0xc000_00fd, "a stack overflow"),
    (0xc000_0135, "a missing DLL"),
    (0xc000_0139, "a DLL of the wrong version on PATH"),
    (0xc000_0374, "a damaged heap"),
    (0xc000_0409, "a call to abort, or a damaged stack"),
];

pub fn crash_name(code: i32) -> String {
    let known = EXCEPTIONS.iter().find(|(known, _)| *known == code as u32);
    format!("crashed with {} ({code:#010x})", known.map_or("an exception", |(_, name)| name))
}

/// `ERROR_SYSTEM_INTEGRITY_POLICY_VIOLATION`.
const BLOCKED_BY_POLICY: i32 = 4551;
const BLOCKED_ADVICE: &str = "; Smart App Control, or a school's policy, blocks programs that were just compiled. \
    Ask whoever manages this computer, or work in WSL";

pub fn stack_flag(megabytes: u64, is_msvc: bool) -> Option<String> {
    let bytes = megabytes.min(MAX_STACK_MB) << 20;
    Some(if is_msvc { format!("/STACK:{bytes}") } else { format!("-Wl,--stack,{bytes}") })
}

/// MinGW's tools misread a path that is not ASCII, as a user's name may be. Its short 8.3 form is ASCII.
/// On a drive that keeps no such names, the path stays as it is.
pub fn path_for_tools(folder: &Path) -> PathBuf {
    if folder.as_os_str().is_ascii() {
        return folder.to_owned();
    }
    let long: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut short: Vec<u16> = vec![0; 4096];
    // SAFETY: `long` ends with a zero, `short` has the length that is given, and both outlive the call.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    match short.get(..length as usize) {
        None | Some([]) => folder.to_owned(),
        Some(short) => OsString::from_wide(short).into(),
    }
}

pub fn spawn_background(command: &mut Command) -> io::Result<Child> {
    // A child inherits every handle that allows it, and whoever reads our output would wait for that child.
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: the call only changes a flag, and fails for a handle that is not valid.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    let breakaway = if enter_own_job().is_some() { threading::CREATE_BREAKAWAY_FROM_JOB } else { 0 };
    command.creation_flags(threading::IDLE_PRIORITY_CLASS | threading::CREATE_NO_WINDOW | breakaway).spawn()
}

/// There is no sandbox here.
pub const SYSTEM_PATHS: [&str; 0] = [];

pub struct Spawner {
    _in_use: File,
}

impl Spawner {
    pub fn start(scratch: &Path) -> Result<Self> {
        static FIRST: Once = Once::new();
        FIRST.call_once(|| {
            // SAFETY: the call takes plain flags. Programs inherit them, and so open no dialog.
            unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
            enter_own_job();
            remove_abandoned(parent(scratch));
        });
        let in_use = File::options().write(true).create_new(true).share_mode(0).open(scratch.join(IN_USE));
        Ok(Self { _in_use: in_use.context("cannot make a scratch folder")? })
    }

    pub fn memory_file(&self) -> Option<&File> {
        None
    }

    pub fn run(&mut self, request: &Request) -> Result<ProcessResult> {
        anyhow::ensure!(request.invocation.access.is_none(), "cowbatch has no sandbox for Windows");
        let job = JobObject::new(job::JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)
            .context("cannot make a job object")?;
        let (pipe, stderr_end) = io::pipe()?;
        let mut command = request.command(stderr_end)?;
        // It starts suspended, so that it can start nothing before it is in the job.
        command.creation_flags(threading::CREATE_SUSPENDED | threading::CREATE_NEW_PROCESS_GROUP);
        let program = &request.invocation.words[0];
        let mut child = command.spawn().map_err(|cause| {
            let advice = if cause.raw_os_error() == Some(BLOCKED_BY_POLICY) { BLOCKED_ADVICE } else { "" };
            anyhow::Error::new(cause).context(format!("cannot run {}{advice}", show(program)))
        })?;
        drop(command);
        if let Err(error) = job.start(&child) {
            let _ = child.kill();
            return Err(error).context("cannot put the program in a job object");
        }

        let mut stderr = StderrReader::new(pipe, request.limits.stderr);
        let reader = std::thread::spawn(move || {
            while stderr.read_some().is_ok_and(|length| length > 0) {}
            (stderr.total, stderr.kept())
        });
        let mut monitor = Monitor::new(request.limits);
        let termination = wait(&job, &mut child, &mut monitor, request);
        job.kill_all();
        child.wait()?;
        let (stderr_bytes, stderr) = reader.join().unwrap_or_default();
        Ok(ProcessResult {
            termination: termination?,
            cpu: job.cpu(),
            peak_kib: monitor.peak_kib.max(memory_of(child.as_raw_handle()).PeakWorkingSetSize as u64 / 1024),
            stderr,
            stderr_bytes,
        })
    }
}

/// Removes the scratch folders of runs that were killed.
fn remove_abandoned(temporary: &Path) {
    for entry in temporary.read_dir().into_iter().flatten().flatten() {
        let is_scratch = entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX);
        if is_scratch && fs::remove_file(entry.path().join(IN_USE)).is_ok() {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn wait(job: &JobObject, child: &mut Child, monitor: &mut Monitor, request: &Request) -> Result<Termination> {
    let (mut sampled, mut cpu) = (Instant::now(), Duration::ZERO);
    let mut last_busy = Instant::now();
    loop {
        // SAFETY: the handle is open for as long as `child` lives.
        unsafe { threading::WaitForSingleObject(child.as_raw_handle(), TICK.as_millis() as u32) };
        ensure!(!interrupt::requested(), "interrupted");
        if let Some(status) = child.try_wait()? {
            let code = status.code().unwrap_or_default();
            let is_exception = code as u32 >> 28 == 0xc;
            return Ok(if is_exception { Termination::Crashed(code) } else { Termination::Exited(code) });
        }
        if wrote_too_much(request) {
            return Ok(Termination::FileTooLarge);
        }
        let earlier = std::mem::replace(&mut cpu, job.cpu());
        if cpu > earlier {
            last_busy = Instant::now();
        }
        let sample = Sample { cpu, kib: job.kib(), is_busy: last_busy.elapsed() < BUSY_FOR };
        if let Some(termination) = monitor.check(&sample, sampled.elapsed()) {
            return Ok(termination);
        }
        sampled = Instant::now();
    }
}

/// Windows has no limit on a file's size, so the files of a solution's folder are watched.
fn wrote_too_much(request: &Request) -> bool {
    let Stdout::NewFile(stdout) = &request.stdout else { return false };
    let written = fs::read_dir(&request.folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let input_size = request.stdin.as_ref().and_then(|path| fs::metadata(path).ok()).map(|input| input.len());
    let mut sizes = written.chain([stdout.into()]).filter_map(|path| Some(path.metadata().ok()?.len()));
    sizes.any(|size| size >= request.limits.file_size && Some(size) != input_size)
}

pub fn catch_interrupts() -> io::Result<()> {
    interrupt::set_by(&[signal::SIGINT, signal::SIGTERM, signal::SIGBREAK])
}
