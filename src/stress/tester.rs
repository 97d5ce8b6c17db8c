//! Trying a solution on one new input.

use std::sync::Arc;

use super::reference::Reference;
use crate::compile::Program;
use crate::discover::CaseData;
use crate::execute::{Io, Limits, RunInput};
use crate::job::{Job, Surroundings};
use crate::pipeline::{Evaluation, Plan, parse};
use crate::problems::{self, Problem};
use crate::verdict::{Judgement, Status, Verdict};
use crate::worker::{Worker, Workers};

pub(super) const GENERATOR: &str = "the generator";
pub(super) const REFERENCE: &str = "the reference";

#[derive(Clone)]
pub struct Tester<'a> {
    pub plan: Plan,
    pub surroundings: Surroundings<'a>,
    /// It gives the answers unless there is a reference.
    pub built_in: Option<&'static dyn Problem>,
    pub reference: Option<Reference>,
    pub validator: Option<Arc<Program>>,
}

pub enum Outcome {
    Passed,
    Failed(Failure),
    /// The validator turned the input down.
    Rejected,
    /// Something else failed, so the input says nothing about the solution.
    Trouble(Failure),
}

#[derive(Clone)]
pub struct Failure {
    pub case: CaseData,
    pub evaluation: Evaluation,
}

impl Failure {
    pub fn verdict(&self) -> Verdict {
        self.evaluation.judgement.verdict
    }
}

impl<'a> Tester<'a> {
    /// One that runs inputs as `job` runs its own. It has no reference yet.
    pub fn like(job: &Job<'a>, validator: Option<Arc<Program>>, workers: &Workers) -> anyhow::Result<Self> {
        Ok(Self {
            plan: Plan { requires_answer: false, ..job.plan.clone() },
            surroundings: job.surroundings(&mut workers.worker().reader)?,
            built_in: job.plan.problem().and_then(problems::find),
            reference: None,
            validator,
        })
    }

    /// Whether there is a validator, and it finds `input` invalid.
    pub fn rejects(&self, worker: &mut Worker, input: &[u8]) -> bool {
        self.validator.as_ref().is_some_and(|validator| !is_accepted(validator, worker, input))
    }

    pub fn try_input(&self, worker: &mut Worker, input: Vec<u8>) -> Outcome {
        if self.rejects(worker, &input) {
            return Outcome::Rejected;
        }
        match self.answer(worker, &input) {
            Ok(answer) => self.try_case(worker, CaseData { input, answer }),
            Err(judgement) => Outcome::Trouble(Failure {
                case: CaseData { input, answer: None },
                evaluation: judgement.into(),
            }),
        }
    }

    pub fn try_case(&self, worker: &mut Worker, case: CaseData) -> Outcome {
        let mut evaluation = self.surroundings.with_test(&case.input, case.answer.as_deref(), |test| {
            self.plan.evaluate(&mut worker.buffers, test)
        });
        evaluation.judgement = match evaluation.judgement.verdict {
            Verdict::InvalidInput => evaluation.judgement.attribute_to(GENERATOR),
            Verdict::BadAnswer => evaluation.judgement.attribute_to(REFERENCE),
            _ => evaluation.judgement,
        };
        match evaluation.judgement.verdict.status() {
            Status::Fine => Outcome::Passed,
            Status::Failed => Outcome::Failed(Failure { case, evaluation }),
            Status::Trouble => Outcome::Trouble(Failure { case, evaluation }),
        }
    }

    /// `None` if there is nothing to make one.
    pub fn answer(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<Vec<u8>>, Judgement> {
        if let Some(reference) = &self.reference {
            let answer = reference.answer(worker, self.plan.name.as_ref(), &self.surroundings, input);
            return answer.map(Some).map_err(|judgement| judgement.attribute_to(REFERENCE));
        }
        let Some(problem) = self.built_in else { return Ok(None) };
        let refusal = |error: crate::tokens::LineError| {
            Judgement::new(Verdict::InvalidInput, error.to_string()).attribute_to(GENERATOR)
        };
        let ((parsed, _), mut answer) = (parse(problem, input, false).map_err(refusal)?, Vec::new());
        parsed.solve(&mut answer);
        Ok(Some(answer))
    }
}

/// Whether the validator exits with 0 when it is given `input`.
pub fn is_accepted(validator: &Program, worker: &mut Worker, input: &[u8]) -> bool {
    let given = RunInput { input, io: Io::Stdio, ..RunInput::default() };
    let run =
        validator.run(&mut worker.buffers.executor, Limits::TOOL, &[], given, &mut worker.buffers.output);
    run.is_ok_and(|run| run.failure.is_none())
}

/// Compiles a generator, a reference or a validator. Its failure is never the solution's.
pub fn prepare_tool(program: Option<&Program>, role: &str, workers: &Workers) -> Result<(), Judgement> {
    let Some(program) = program else { return Ok(()) };
    program.prepare(&mut workers.worker().buffers.executor).map_err(|judgement| judgement.attribute_to(role))
}
