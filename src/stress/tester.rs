//! Trying a solution on one new input.

use std::sync::Arc;

use super::reference::Reference;
use super::tools::{GENERATOR, REFERENCE, is_accepted};
use crate::compile::Program;
use crate::discover::CaseData;
use crate::job::Surroundings;
use crate::pipeline::{Evaluation, Plan, parse};
use crate::problems::Problem;
use crate::verdict::{Judgement, Status, Verdict};
use crate::worker::Worker;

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

impl From<Judgement> for Failure {
    /// Trouble that came before there was an input.
    fn from(judgement: Judgement) -> Self {
        Self { case: CaseData::default(), evaluation: judgement.into() }
    }
}

impl Tester<'_> {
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
            Err(judgement) => {
                Outcome::Trouble(Failure { case: CaseData { input, answer: None }, ..judgement.into() })
            }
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
