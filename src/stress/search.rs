//! Trying one new input after another until the solution fails.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::tester::{Failure, GENERATOR, Outcome, Tester};
use crate::compile::Program;
use crate::execute::{Io, Limits, RunInput};
use crate::format::Generator;
use crate::interrupt;
use crate::problems::Problem;
use crate::schedule::Progress;
use crate::text::as_on_grader;
use crate::verdict::{Judgement, Verdict};
use crate::worker::{Worker, Workers};

/// So many of a generator's first outputs are kept to learn their format from.
const MAX_SAMPLES: usize = 100;
const MAX_SAMPLE_BYTES: usize = 256 << 10;
/// The first inputs of a learnt format are only cut from the tests, since those are likeliest to be valid.
const PLAIN_INPUTS: usize = 40;
/// After the first hundred, every twentieth is large.
const FIRST_LARGE: usize = 100;
const LARGE_EVERY: usize = 20;

/// Where the inputs come from.
pub enum Inputs {
    BuiltIn(&'static dyn Problem),
    /// The user's generator.
    Program(Arc<Program>),
    /// They start tiny and grow. With `includes_large`, a few are as large as the tests.
    Learnt {
        generator: Generator,
        includes_large: bool,
    },
}

impl Inputs {
    fn make(&self, worker: &mut Worker, seed: u64, index: usize) -> Result<Vec<u8>, Judgement> {
        match self {
            Self::BuiltIn(problem) => Ok(problem.generate(seed, index).to_string().into()),
            Self::Program(generator) => {
                let seed = seed.wrapping_add(index as u64).to_string();
                run_generator(generator, worker, &seed).map_err(|judgement| {
                    judgement.attribute_to(&format!("{GENERATOR}, given the seed {seed},"))
                })
            }
            Self::Learnt { generator, includes_large } => {
                let mut size = 3 + index.isqrt() / 2;
                if *includes_large && index >= FIRST_LARGE && index.is_multiple_of(LARGE_EVERY) {
                    size = generator
                        .max_size()
                        .min(32 << (2 * ((index - FIRST_LARGE) / LARGE_EVERY % 8)))
                        .max(size);
                }
                let is_bold = index >= PLAIN_INPUTS && !index.is_multiple_of(3);
                Ok(generator.format.print(&generator.input(index, size, is_bold)))
            }
        }
    }
}

fn run_generator(generator: &Program, worker: &mut Worker, seed: &str) -> Result<Vec<u8>, Judgement> {
    let (executor, output) = (&mut worker.buffers.executor, &mut worker.buffers.output);
    let run = generator.run(
        executor,
        Limits::TOOL,
        &[seed],
        RunInput { io: Io::Stdio, ..RunInput::default() },
        output,
    )?;
    match run.failure {
        Some(failure) => Err(failure),
        None if output.is_empty() => Err(Judgement::new(Verdict::NoOutput, "it wrote nothing")),
        None => Ok(as_on_grader(output).into_owned()),
    }
}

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
        let input = match self.inputs.make(worker, self.seed, index) {
            Ok(input) => input,
            Err(judgement) => {
                return (
                    Outcome::Trouble(Failure { case: Default::default(), evaluation: judgement.into() }),
                    None,
                );
            }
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
            Outcome::Trouble(trouble) if matches!(self.inputs, Inputs::Learnt { .. }) => {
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
