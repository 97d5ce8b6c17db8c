//! The user's further programs: a generator, a reference and a validator.

use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;

use super::official::OfficialTests;
use crate::base::{Judgement, Verdict};
use crate::judging::{Worker, Workers};
use crate::program::{Io, Limits, Program, RunInput, Termination};

pub(super) const GENERATOR: &str = "the generator";
pub(super) const REFERENCE: &str = "the reference";
/// How many of the smallest tests to try the validator on.
const TESTS_VALIDATED: usize = 4;
/// The exit code with which an input validator of a Kattis package accepts.
const KATTIS_ACCEPTS: i32 = 42;

pub struct Tools {
    pub generator: Option<Arc<Program>>,
    /// They come before the seed.
    pub generator_arguments: Vec<String>,
    pub reference: Option<Arc<Program>>,
    pub validator: Option<Arc<Program>>,
}

impl Tools {
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.generator.iter().chain(&self.reference).chain(&self.validator).map(|program| &**program)
    }

    /// Compiles them. A failure is never the solution's.
    pub fn prepare(&self, workers: &Workers) -> Result<(), Judgement> {
        let roles =
            [(&self.generator, GENERATOR), (&self.reference, REFERENCE), (&self.validator, "the validator")];
        for (program, role) in roles {
            let Some(program) = program else { continue };
            program.prepare(workers.worker().as_mut()).map_err(|failure| failure.attribute_to(role))?;
        }
        Ok(())
    }

    /// A validator that rejects an official test would reject good inputs too.
    pub(super) fn validator_fault(&self, tests: &OfficialTests, workers: &Workers) -> Option<ToolFault> {
        let validator = self.validator.as_ref()?;
        workers.find_first(tests.0.len().min(TESTS_VALIDATED), |worker, index| {
            let test = &tests.0[index];
            let (refusal, failure) = validate(validator, worker, &test.input)?;
            let last_line = failure.stderr.as_deref().and_then(|text| text.lines().next_back());
            let cause = Vec::from_iter(failure.message.as_deref().into_iter().chain(last_line)).join(": ");
            Some(ToolFault::Validator {
                label: validator.label.clone(),
                test: test.path.clone(),
                refusal,
                cause,
            })
        })
    }
}

/// Why a tool cannot be trusted: it fails on one of the problem's own tests.
#[derive(Clone, PartialEq)]
pub enum ToolFault {
    Reference { label: String, test: PathBuf, verdict: Verdict, cause: String },
    Validator { label: String, test: PathBuf, refusal: NotAccepted, cause: String },
}

/// How a validator came not to exit with 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NotAccepted {
    NotStarted,
    Crashed,
    Rejected,
}

impl NotAccepted {
    pub fn verb(self) -> &'static str {
        match self {
            Self::NotStarted => "could not be run on",
            Self::Crashed => "crashes on",
            Self::Rejected => "rejects",
        }
    }
}

/// `None` if the validator accepts `input`.
pub(super) fn validate(
    validator: &Program,
    worker: &mut Worker,
    input: &[u8],
) -> Option<(NotAccepted, Judgement)> {
    let given = RunInput { input, io: Io::Stdio, ..RunInput::default() };
    let (executor, output) = (&mut worker.buffers.executor, worker.buffers.output.to_mut());
    let run = match validator.run(executor, Limits::TOOL, &[], given, output) {
        Ok(run) => run,
        Err(failure) => return Some((NotAccepted::NotStarted, failure)),
    };
    if run.termination == Termination::Exited(KATTIS_ACCEPTS) {
        return None;
    }
    // A validator may reject by a failed assertion, but any other exception or signal is its own fault.
    let is_assertion = run.stderr.contains_str("Assertion") || run.stderr.contains_str("assertion");
    let has_crashed = run.has_crashed() && !is_assertion;
    Some((if has_crashed { NotAccepted::Crashed } else { NotAccepted::Rejected }, run.failure?))
}
