//! Linux: processes are found and measured through `/proc`.

use std::time::Duration;

use procfs::process::{Process, Stat, StatFlags};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, Signal, getpid, kill_process};

use super::monitor::Sample;

pub const MAXRSS_PER_KIB: u64 = 1;

/// The stack's size is a limit that programs inherit.
pub fn stack_flag(_megabytes: u64, _is_msvc: bool) -> Option<String> {
    None
}

pub fn memory_file() -> Option<std::fs::File> {
    Some(memfd_create("stdout", MemfdFlags::CLOEXEC).ok()?.into())
}

/// Makes the helper the parent of any descendant whose own parent has ended.
pub fn adopt_orphans() -> std::io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(getpid()))?)
}

/// Kills those that left the program's process group. Each becomes the helper's child when its parent dies.
pub fn kill_orphans() {
    for pid in all_pids() {
        let stat = Process::new(pid.as_raw_pid()).and_then(|process| process.stat());
        if stat.is_ok_and(|stat| stat.ppid == getpid().as_raw_pid()) {
            let _ = kill_process(pid, Signal::KILL);
        }
    }
}

/// Measures `program` and every other process of the helper's session.
pub fn sample(program: Pid) -> Sample {
    let helper = getpid();
    let mut total = Sample::default();
    for pid in all_pids() {
        if pid != program && (pid == helper || session_of(pid) != Some(helper)) {
            continue;
        }
        let Ok(process) = Process::new(pid.as_raw_pid()) else { continue };
        let Ok(stat) = process.stat() else { continue };
        total.is_busy = total.is_busy || is_busy(&stat) || has_busy_thread(&process);
        let ticks = stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64;
        total.cpu += Duration::from_millis(ticks * 1000 / procfs::ticks_per_second());
        let kib = stat.rss * procfs::page_size() / 1024;
        // A child that has not yet called `exec` shares its parent's pages.
        let is_fork = stat.flags & StatFlags::PF_FORKNOEXEC.bits() != 0;
        total.kib = if is_fork { total.kib.max(kib) } else { total.kib + kib };
    }
    total
}

fn is_busy(stat: &Stat) -> bool {
    matches!(stat.state, 'R' | 'D')
}

fn has_busy_thread(process: &Process) -> bool {
    let mut threads = process.tasks().into_iter().flatten().flatten();
    threads.any(|thread| thread.stat().is_ok_and(|stat| is_busy(&stat)))
}

/// Only the numbers: procfs's own list opens each process, and few of them are ours.
fn all_pids() -> impl Iterator<Item = Pid> {
    let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

/// rustix's own call cannot take the kernel's threads, whose session is 0.
#[allow(unsafe_code)]
fn session_of(pid: Pid) -> Option<Pid> {
    // SAFETY: the call takes and returns plain integers.
    Pid::from_raw(unsafe { libc::getsid(pid.as_raw_pid()) }.max(0))
}
