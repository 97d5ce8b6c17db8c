//! macOS: processes are found and measured through libproc. Written from Apple's headers and manuals.
#![allow(unsafe_code)]

use std::time::Duration;

use rustix::process::Pid;

use super::monitor::Sample;

/// Here `ru_maxrss` is in bytes.
pub const MAXRSS_PER_KIB: u64 = 1024;
/// The linker refuses a larger stack on Apple's own processors.
const MAX_STACK_MB: u64 = 512;
const MAX_PROCESSES: usize = 1024;

#[repr(C)]
struct Timebase {
    numerator: u32,
    denominator: u32,
}

unsafe extern "C" {
    fn mach_timebase_info(timebase: *mut Timebase) -> libc::c_int;
}

/// The limit that programs inherit cannot pass 64 MB.
pub fn stack_flag(megabytes: u64, _is_msvc: bool) -> Option<String> {
    Some(format!("-Wl,-stack_size,{:#x}", megabytes.min(MAX_STACK_MB) << 20))
}

pub fn memory_file() -> Option<std::fs::File> {
    None
}

/// macOS gives every orphan to launchd, so only the program's process group can be followed.
pub fn adopt_orphans() -> std::io::Result<()> {
    Ok(())
}

pub fn kill_orphans() {}

/// Measures the process group that `program` leads.
pub fn sample(program: Pid) -> Sample {
    let mut total = Sample::default();
    for task in group_of(program).into_iter().filter_map(task_info) {
        total.cpu += duration(task.pti_total_user + task.pti_total_system);
        total.kib += task.pti_resident_size / 1024;
        total.is_busy |= task.pti_numrunning > 0;
    }
    total
}

fn group_of(leader: Pid) -> Vec<libc::pid_t> {
    let mut pids: Vec<libc::pid_t> = vec![0; MAX_PROCESSES];
    let size = size_of_val(pids.as_slice()) as libc::c_int;
    // SAFETY: the buffer has `size` bytes, and outlives the call.
    unsafe { libc::proc_listpgrppids(leader.as_raw_pid(), pids.as_mut_ptr().cast(), size) };
    pids.retain(|&pid| pid > 0);
    pids
}

fn task_info(pid: libc::pid_t) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as libc::c_int;
    // SAFETY: the structure is plain integers, so zeroes are valid; it has `size` bytes, and outlives the call.
    unsafe {
        let mut task: libc::proc_taskinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        if written == size { Some(task) } else { None }
    }
}

/// A task's times are in clock ticks, which are nanoseconds only on Intel processors.
fn duration(ticks: u64) -> Duration {
    let mut timebase = Timebase { numerator: 1, denominator: 1 };
    // SAFETY: `Timebase` has the layout of `mach_timebase_info_data_t`, and outlives the call.
    unsafe { mach_timebase_info(&mut timebase) };
    Duration::from_nanos(ticks * u64::from(timebase.numerator) / u64::from(timebase.denominator))
}
