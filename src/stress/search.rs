//! Trying one new input after another until the solution fails.

use std::ops::ControlFlow;
use std::time::Instant;

use super::inputs::Inputs;
use super::tester::{Failure, Outcome, Tester};
use crate::interrupt;
use crate::schedule::Progress;
use crate::worker::{Worker, Workers};

/// So many of a generator's first outputs are kept to learn their format from.
const MAX_SAMPLES: usize = 100;
const MAX_SAMPLE_BYTES: usize = 256 << 10;

pub struct Search<'a> {
    pub tester: &'a Tester<'a>,
    pub inputs: &'a Inputs,
    pub seed: u64,
    pub count: usize,
    pub deadline: Option<Instant>,
    /// Which failures are looked for.
    pub is_wanted: &'a (dyn Fn(&Failure) -> bool + Sync),
}

#[derive(Default)]
pub struct SearchResult {
    /// How many inputs were made, how many of them counted as tests, and how many of those failed.
    pub made: usize,
    pub tried: usize,
    pub failed: usize,
    pub is_out_of_time: bool,
    /// Of a user's generator, the shortest; otherwise the first.
    pub found: Option<Failure>,
    /// What ended the search, if a tool failed.
    pub trouble: Option<Failure>,
    /// Some outputs of a user's generator.
    pub samples: Vec<Vec<u8>>,
}

impl Search<'_> {
    /// The result depends on the seed and the count, not on the number of threads.
    pub fn run(&self, workers: &Workers, progress: &dyn Progress) -> SearchResult {
        let mut result = SearchResult::default();
        progress.start("searching", self.count);
        workers.in_order(
            self.count,
            1,
            |worker, index| self.try_one(worker, index),
            |(outcome, sample)| {
                if interrupt::requested() {
                    return ControlFlow::Break(());
                }
                progress.tick();
                result.made += 1;
                result.samples.extend(sample);
                self.record(&mut result, outcome)?;
                result.is_out_of_time = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
                if result.is_out_of_time { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
        result
    }

    /// With the input, if it is to be a sample.
    fn try_one(&self, worker: &mut Worker, index: usize) -> (Outcome, Option<Vec<u8>>) {
        let input = match self.inputs.make(worker, self.seed, index, 0) {
            Ok(input) => input,
            Err(judgement) => return (Outcome::Trouble(judgement.into()), None),
        };
        let is_sample = matches!(self.inputs, Inputs::Program(_))
            && index < MAX_SAMPLES
            && input.len() <= MAX_SAMPLE_BYTES;
        let sample = if is_sample { Some(input.clone()) } else { None };
        match self.tester.try_input(worker, input) {
            Outcome::Rejected => (Outcome::Rejected, None),
            outcome => (outcome, sample),
        }
    }

    fn record(&self, result: &mut SearchResult, outcome: Outcome) -> ControlFlow<()> {
        match outcome {
            Outcome::Rejected => {}
            // A learnt input may break a rule that no test shows, and then a right reference may fail on it.
            Outcome::Trouble(trouble) if matches!(self.inputs, Inputs::Learnt(..)) => {
                _ = result.trouble.get_or_insert(trouble)
            }
            Outcome::Trouble(trouble) => {
                result.tried += 1;
                result.failed += 1;
                result.trouble = Some(trouble);
                return ControlFlow::Break(());
            }
            Outcome::Failed(failure) if (self.is_wanted)(&failure) => {
                result.tried += 1;
                result.failed += 1;
                if result.found.as_ref().is_none_or(|best| failure.case.input.len() < best.case.input.len()) {
                    result.found = Some(failure);
                }
                // A user's generator may have no format to shrink by, so a shorter input is hoped for.
                if !matches!(self.inputs, Inputs::Program(_)) || self.tester.built_in.is_some() {
                    return ControlFlow::Break(());
                }
            }
            Outcome::Passed | Outcome::Failed(_) => result.tried += 1,
        }
        ControlFlow::Continue(())
    }
}
