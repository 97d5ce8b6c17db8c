//! Hunting for an input that breaks a solution, and making it small.

mod supply;

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use self::supply::{GENERATOR, REFERENCE};
pub use self::supply::{Supply, made_case};
use crate::interrupt;
use crate::outputs::NewCase;
use crate::parallel::Crew;
use crate::solution::Scratch;
use crate::trial::{Bench, Plan, Solver, Trial, parse};
use crate::verdict::{Finding, Status, Usage, Verdict};

/// Without `--count`, a hunt ends after so many cases or so much time, whichever comes first.
const DEFAULT_COUNT: usize = 5000;
const DEFAULT_TIME: Duration = Duration::from_secs(8);
/// Each step towards a smaller time-out costs a whole time limit, so that search is cut short.
const TIME_TO_SHRINK_A_TIME_OUT: Duration = Duration::from_secs(10);

pub struct Hunt {
    pub plan: Plan,
    pub supply: Supply,
    pub seed: u64,
    pub count: Option<usize>,
    pub threads: usize,
}

pub struct Outcome {
    /// How many cases were tried, not counting those of shrinking.
    pub tried: usize,
    /// How many of them failed.
    pub failed: usize,
    pub found: Option<Failure>,
    /// The `--count` that gives this outcome again.
    pub count: usize,
}

pub struct Failure {
    /// `None` if the trouble came before any input.
    pub case: Option<NewCase>,
    pub finding: Finding,
    pub usage: Option<Usage>,
    /// Whether every smaller input nearby was tried, and none fails in the same way.
    pub is_smallest: bool,
}

impl Failure {
    fn before_any_input(finding: Finding) -> Self {
        Self { case: None, finding, usage: None, is_smallest: false }
    }

    /// Whether it says something about the solution on this input.
    pub fn is_counterexample(&self) -> bool {
        self.case.is_some() && self.finding.verdict.status() == Status::Failed
    }

    fn length(&self) -> usize {
        self.case.as_ref().map_or(0, |case| case.input.len())
    }
}

impl Outcome {
    pub fn status(&self) -> Status {
        match &self.found {
            None => Status::Fine,
            Some(failure) if failure.is_counterexample() => Status::Failed,
            Some(_) => Status::Trouble,
        }
    }
}

impl Hunt {
    /// The most cases that will be tried.
    pub fn most_cases(&self) -> usize {
        self.count.or(self.supply.input_count()).unwrap_or(DEFAULT_COUNT)
    }

    /// Calls `tick` after each case. The outcome depends on the seed and the count, not on the threads.
    pub fn run(&self, mut tick: impl FnMut() + Send) -> Outcome {
        let mut outcome = Outcome { tried: 0, failed: 0, found: None, count: self.most_cases() };
        if let Err(finding) = self.prepare() {
            return Outcome { found: Some(Failure::before_any_input(finding)), ..outcome };
        }
        let is_timed = self.count.or(self.supply.input_count()).is_none();
        let deadline = is_timed.then(|| Instant::now() + DEFAULT_TIME);
        let work = |bench: &mut Bench, index: usize| match self.supply.input(bench, self.seed, index) {
            Ok(input) => self.try_input(bench, input),
            Err(finding) => Some(Failure::before_any_input(finding)),
        };
        self.crew().in_order(outcome.count, work, |failure| {
            if interrupt::came() {
                return ControlFlow::Break(());
            }
            tick();
            outcome.tried += 1;
            if let Some(failure) = failure {
                outcome.failed += 1;
                // Where inputs cannot be shrunk, the hunt goes on in the hope of a shorter one.
                let is_final = !failure.is_counterexample() || self.supply.problem.is_some();
                if is_final || outcome.found.as_ref().is_none_or(|best| failure.length() < best.length()) {
                    outcome.found = Some(failure);
                }
                if is_final {
                    return ControlFlow::Break(());
                }
            }
            if is_past(deadline) {
                outcome.count = outcome.tried;
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        Outcome { found: outcome.found.map(|failure| self.shrink(failure)), ..outcome }
    }

    fn crew(&self) -> Crew {
        Crew { threads: self.threads, stride: 1 }
    }

    fn prepare(&self) -> Result<(), Finding> {
        if let Solver::Missing(why) = &self.plan.solver {
            return Err(why.clone());
        }
        let mut scratch = Scratch::default();
        self.plan.solution().map_or(Ok(()), |solution| solution.prepare(&mut scratch))?;
        self.supply.prepare(&mut scratch)
    }

    /// `None` if the solution is right on this input.
    fn try_input(&self, bench: &mut Bench, input: Vec<u8>) -> Option<Failure> {
        let mut case = NewCase { input, answer: None };
        let (finding, usage) = match self.supply.answer(bench, self.plan.program.as_deref(), &case.input) {
            Err(finding) => (finding, None),
            Ok(answer) => {
                case.answer = answer;
                let attempt = self
                    .plan
                    .attempt(bench, Trial { input: &case.input, answer: case.answer.as_deref(), names: &[] });
                (attempt.finding, attempt.usage)
            }
        };
        let finding = match finding.verdict {
            Verdict::InvalidInput => finding.blame(GENERATOR),
            Verdict::BadAnswer => finding.blame(REFERENCE),
            _ => finding,
        };
        (!finding.verdict.is_fine()).then_some(Failure {
            case: Some(case),
            finding,
            usage,
            is_smallest: false,
        })
    }

    /// Steps to the first smaller input that earns the same verdict, until there is none.
    fn shrink(&self, mut best: Failure) -> Failure {
        let Some(problem) = self.supply.problem.filter(|_| best.is_counterexample()) else { return best };
        let verdict = best.finding.verdict;
        let deadline = (verdict == Verdict::TimeLimit).then(|| Instant::now() + TIME_TO_SHRINK_A_TIME_OUT);
        while !is_past(deadline) && !interrupt::came() {
            let Some(Ok((instance, _))) = best.case.as_ref().map(|case| parse(problem, &case.input, true))
            else {
                break;
            };
            let mut candidates = instance.smaller();
            candidates.retain(|input| parse(problem, input.as_bytes(), true).is_ok());
            let mut next = None;
            let work =
                |bench: &mut Bench, index: usize| self.try_input(bench, candidates[index].clone().into());
            self.crew().in_order(candidates.len(), work, |failure| {
                next = failure.filter(|failure| failure.finding.verdict == verdict);
                if next.is_some() || interrupt::came() {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            match next {
                Some(smaller) => best = smaller,
                None => return Failure { is_smallest: !interrupt::came(), ..best },
            }
        }
        best
    }
}

fn is_past(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() > deadline)
}
