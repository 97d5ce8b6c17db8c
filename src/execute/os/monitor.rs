//! What every system does with a running program: hold its figures to the limits, and keep its standard error.

use std::io::{self, PipeReader, Read};
use std::time::Duration;

use super::{ProcessLimits, Termination};

/// How often a running program is measured.
pub const TICK: Duration = Duration::from_millis(10);

/// A program and all that it started, at one moment.
#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub kib: u64,
    /// Whether any thread runs, or waits for a core or the disk.
    pub is_busy: bool,
}

pub struct Monitor {
    limits: ProcessLimits,
    slept: Duration,
    pub peak_kib: u64,
}

impl Monitor {
    pub fn new(limits: ProcessLimits) -> Self {
        Self { limits, slept: Duration::ZERO, peak_kib: 0 }
    }

    /// Why the program must be stopped, if it must. `interval` is the time since the last sample.
    pub fn check(&mut self, sample: &Sample, interval: Duration) -> Option<Termination> {
        self.peak_kib = self.peak_kib.max(sample.kib);
        if sample.cpu > self.limits.cpu || sample.kib * 1024 > self.limits.memory {
            return Some(Termination::Stopped);
        }
        if !sample.is_busy {
            // The interval is capped, since a long one means that the monitor itself was waiting for a core.
            self.slept += interval.min(4 * TICK);
        }
        if self.slept > self.limits.sleep() {
            return Some(Termination::Asleep);
        }
        None
    }
}

/// Drains a pipe, keeping the start and the end of what comes through.
pub struct StderrReader {
    pub pipe: PipeReader,
    pub kept: Vec<u8>,
    each_end: usize,
}

impl StderrReader {
    pub fn new(pipe: PipeReader, limits: ProcessLimits) -> Self {
        Self { pipe, kept: Vec::new(), each_end: limits.stderr }
    }

    /// Returns how many bytes came, which is 0 once the pipe is closed.
    pub fn read_some(&mut self) -> io::Result<usize> {
        const GAP: &[u8] = "\n[…]\n".as_bytes();
        let mut chunk = [0; 32 << 10];
        let length = self.pipe.read(&mut chunk)?;
        self.kept.extend(&chunk[..length]);
        if self.kept.len() > 2 * self.each_end + GAP.len() {
            self.kept.splice(self.each_end..self.kept.len() - self.each_end, GAP.iter().copied());
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMITS: ProcessLimits =
        ProcessLimits { cpu: Duration::from_secs(1), memory: 1 << 20, stack: 0, file_size: 0, stderr: 0 };

    /// How a program that always gives this sample is stopped, and after how many ticks.
    fn stop(cpu_ms: u64, kib: u64, is_busy: bool) -> Option<(Termination, usize)> {
        let (mut monitor, sample) =
            (Monitor::new(LIMITS), Sample { cpu: Duration::from_millis(cpu_ms), kib, is_busy });
        (1..1000).find_map(|ticks| Some((monitor.check(&sample, TICK)?, ticks)))
    }

    #[test]
    fn a_program_is_stopped_just_past_a_limit() {
        assert_eq!(stop(1000, 1024, true), None);
        assert_eq!(stop(1001, 1024, true), Some((Termination::Stopped, 1)));
        assert_eq!(stop(1000, 1025, true), Some((Termination::Stopped, 1)));
    }

    #[test]
    fn a_program_whose_cpu_time_reads_0_is_stopped_by_the_clock() {
        assert_eq!(stop(0, 0, false), Some((Termination::Asleep, 301)));
    }
}
