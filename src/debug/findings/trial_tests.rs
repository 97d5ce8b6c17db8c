//! The tests that a changed copy must pass, and what the unchanged source runs on each.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Timing;
use super::case_run::CaseRun;
use super::trial::{plan_with, reported};
use crate::base::{Judgement, Verdict, interrupt};
use crate::cases::discover::CaseData;
use crate::debug::search::Setup;
use crate::judging::{Evaluation, Job, Solution, Surroundings, Worker};
use crate::program::{Program, Termination};

/// A changed copy is slower than the source, but may take only so many times as long, and a little.
const SLOWDOWN: u32 = 20;
const SPARE_TIME: Duration = Duration::from_millis(200);

/// So many bytes of input take as long to read as a program takes to start.
pub const BYTES_PER_RUN: usize = 20_000;

/// A time-out on so short an input may be an endless loop, which an edit can mend.
const TINY_BYTES: usize = 200;
/// How a copy ends when it has taken all its steps.
pub const OUT_OF_STEPS: Termination = Termination::Exited(3);

pub struct TrialTest<'a> {
    pub input: TrialInput<'a>,
    pub bytes: usize,
    /// How the source does on it.
    pub verdict: Verdict,
    pub output_hash: Option<u64>,
    pub time: Duration,
    pub coverage: Option<Coverage>,
}

pub enum TrialInput<'a> {
    Official(Job<'a>),
    Made(CaseData),
}

pub struct Coverage {
    pub lines: HashSet<usize>,
    /// How many statements are run.
    pub steps: usize,
}

impl<'a> TrialTest<'a> {
    pub fn official(run: &CaseRun<'a>) -> Self {
        let Timing { bytes, time, was_stopped, .. } = run.timing;
        let (verdict, time) = if was_stopped {
            (Verdict::TimeLimit, run.job.plan.solution().map_or(time, |solution| solution.limits.time))
        } else {
            (run.verdict(), time)
        };
        Self {
            input: TrialInput::Official(run.job),
            bytes,
            verdict,
            output_hash: Some(run.output_hash),
            time,
            coverage: None,
        }
    }

    pub fn made(case: CaseData, verdict: Verdict) -> Self {
        Self {
            bytes: case.input.len(),
            input: TrialInput::Made(case),
            verdict,
            output_hash: None,
            time: Duration::ZERO,
            coverage: None,
        }
    }

    pub fn path(&self) -> Option<PathBuf> {
        if let TrialInput::Official(job) = &self.input { Some(job.input_path()) } else { None }
    }

    /// Empty if a checker judges without one.
    pub fn answer(&self, worker: &mut Worker) -> Option<Vec<u8>> {
        match &self.input {
            TrialInput::Official(job) => Some(job.read_case(worker).ok()?.answer.unwrap_or_default()),
            TrialInput::Made(case) => Some(case.answer.clone().unwrap_or_default()),
        }
    }

    pub fn is_small(&self) -> bool {
        self.bytes <= if self.verdict == Verdict::TimeLimit { TINY_BYTES } else { BYTES_PER_RUN }
    }

    pub fn fails(&self) -> bool {
        !self.verdict.is_fine()
    }
}

/// Runs changed copies, none of them past the deadline.
pub struct Trials<'a> {
    pub solution: &'a Solution,
    pub setup: Setup<'a>,
    /// An input that was made is run as this job's is.
    pub like: Job<'a>,
    pub surroundings: Surroundings<'a>,
    /// The least time that a test took, which is nearly all the program's start.
    pub start_time: Duration,
    pub deadline: Instant,
}

impl Trials<'_> {
    pub fn is_out_of_time(&self) -> bool {
        Instant::now() > self.deadline
    }

    pub fn must_stop(&self) -> bool {
        interrupt::requested() || self.is_out_of_time()
    }

    /// How many starts of the program the source's work on a test is worth. It serves where steps could not be counted.
    pub fn length_in_runs(&self, test: &TrialTest) -> usize {
        let start = self.start_time.max(Duration::from_millis(1));
        test.time.saturating_sub(start).div_duration_f64(start) as usize
    }

    /// The output is left in the worker.
    pub fn run(&self, worker: &mut Worker, program: &Program, test: &TrialTest) -> Evaluation {
        if self.must_stop() {
            return Evaluation::from(Judgement::from(Verdict::Skipped));
        }
        let time = 2 * self.start_time + test.time.saturating_sub(self.start_time) * SLOWDOWN + SPARE_TIME;
        let plan =
            |job: &Job| plan_with(job, self.solution, program.clone(), time.min(self.solution.limits.time));
        match &test.input {
            TrialInput::Official(job) => job.evaluate_under(&plan(job), worker),
            TrialInput::Made(case) => {
                self.surroundings.with_test(&case.input, case.answer.as_deref(), |data| {
                    plan(&self.like).evaluate(&mut worker.buffers, data)
                })
            }
        }
    }

    pub fn passes(&self, worker: &mut Worker, program: &Program, test: &TrialTest) -> bool {
        self.run(worker, program, test).judgement.verdict.is_fine()
    }

    pub fn passes_all<'t>(&self, program: &Program, tests: impl Iterator<Item = &'t TrialTest<'t>>) -> bool {
        let tests: Vec<&TrialTest> = tests.collect();
        let failure =
            |worker: &mut Worker, index: usize| (!self.passes(worker, program, tests[index])).then_some(());
        self.setup.workers.find_first(tests.len(), failure).is_none() && !self.must_stop()
    }

    /// `None` if the copy crashes, or does not end within `most_steps`. One that is known not to end counts as no steps.
    pub fn coverage(
        &self,
        worker: &mut Worker,
        traced: &Program,
        test: &TrialTest,
        most_steps: usize,
    ) -> Option<Coverage> {
        let program = with_most_steps(&traced.with_variable("COWBATCH_REACH", "1".to_owned()), most_steps);
        let Evaluation { stderr, termination, .. } = self.run(worker, &program, test);
        let lines: HashSet<usize> = reported(&stderr, "reached").into_iter().collect();
        let steps = *reported(&stderr, "steps").first()?;
        match termination {
            _ if lines.is_empty() => None,
            Some(OUT_OF_STEPS) if test.verdict == Verdict::TimeLimit => Some(Coverage { lines, steps: 0 }),
            Some(OUT_OF_STEPS) => None,
            _ => Some(Coverage { lines, steps }),
        }
    }
}

pub fn with_most_steps(program: &Program, steps: usize) -> Program {
    program.with_variable("COWBATCH_STEPS", steps.to_string())
}
