//! The reference solution, which gives the answers to new inputs.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::answer_pattern::AnswerPattern;
use super::engine::Setup;
use super::official::OfficialTests;
use super::tools::{REFERENCE, ToolFault};
use crate::base::{Judgement, Verdict, as_on_grader, interrupt};
use crate::judging::{Comparison, Evaluation, Judge, Plan, Solution, Surroundings, TestData, Worker};
use crate::program::{Io, Limits, Program};

/// The reference's time limit where there are tests. If it is too slow, it gets only smaller inputs.
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// The reference is tried on the smallest tests, until one of these three limits is reached.
const TESTS_CHECKED: usize = 30;
const BYTES_CHECKED: usize = 4 << 20;
const PROCESSOR_TIME_CHECKED: Duration = Duration::from_secs(2);
/// The reference gets inputs of this size however slow it is.
const SMALL_INPUT_BYTES: usize = 400;

#[derive(Clone)]
pub struct Reference {
    solution: Solution,
    /// It is not asked about larger inputs, since it was too slow or crashed on a larger test.
    max_input_bytes: usize,
    answers: Option<AnswerPattern>,
}

/// Why there is no answer to a new input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NoAnswer {
    Failed,
    UnlikeOfficialAnswers,
    TooSlow,
    OutOfMemory,
    InputTooLarge,
}

impl Reference {
    /// A reference that has not been tried on any test.
    pub fn new(program: Arc<Program>) -> Self {
        Self {
            solution: Solution::new(program, Limits::TOOL, Io::Auto),
            max_input_bytes: usize::MAX,
            answers: None,
        }
    }

    pub fn label(&self) -> &str {
        &self.solution.program.label
    }

    /// The user's reference, if there is one. It must be right on the tests, as far as it is fast enough.
    pub fn checked(
        tests: &OfficialTests,
        plan: &Plan,
        surroundings: &Surroundings,
        setup: Setup,
    ) -> Result<Option<Self>, ToolFault> {
        setup.progress.start("checking the reference", 0);
        let Some(program) = &setup.tools.reference else { return Ok(None) };
        let mut reference = Self::new(Arc::clone(program));
        reference.solution.limits.time = TIME_LIMIT;
        // The answers to samples say nothing of those to large inputs.
        reference.answers = if setup.stated.is_some() { None } else { AnswerPattern::of(tests) };
        let mut plan = Plan { requires_answer: false, ..plan.with_solution(reference.solution.clone()) };
        if let Judge::Compare(Comparison::Usaco) = plan.judge {
            // A trailing blank in an answer is not demanded, so it does no harm here.
            plan.judge = Judge::Compare(Comparison::Tokens);
        }

        let judge = |worker: &mut Worker, index: usize| {
            let test = &tests.0[index];
            let evaluate = |data: TestData| plan.evaluate(&mut worker.buffers, data);
            (test, surroundings.with_test(&test.input, test.answer.as_deref(), evaluate))
        };
        let (mut time, mut largest_passed, mut fault) = (Duration::ZERO, 0, None);
        let mut bytes = 0;
        setup.workers.in_order(
            tests.0.len().min(TESTS_CHECKED),
            judge,
            |(test, Evaluation { judgement, usage, .. })| {
                (bytes, time) = (bytes + test.input.len(), time + usage.unwrap_or_default().cpu);
                // A brute force may have small arrays, or recurse too deeply, and then it crashes on a large test.
                let is_outgrown = judgement.verdict == Verdict::RuntimeError
                    && largest_passed > 0
                    && test.input.len() > SMALL_INPUT_BYTES;
                let may_be_empty = judgement.verdict == Verdict::NoOutput && test.answer.is_none();
                match judgement.verdict {
                    _ if interrupt::requested() => {}
                    verdict
                        if is_outgrown || matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit) =>
                    {
                        reference.max_input_bytes =
                            (largest_passed * test.input.len()).isqrt().max(SMALL_INPUT_BYTES);
                    }
                    verdict if !verdict.is_fine() && !may_be_empty => {
                        let (label, cause) = (program.label.clone(), judgement.message.unwrap_or_default());
                        fault = Some(ToolFault::Reference { label, test: test.path.clone(), verdict, cause });
                    }
                    _ if bytes > BYTES_CHECKED || time > PROCESSOR_TIME_CHECKED => {}
                    _ => {
                        largest_passed = test.input.len();
                        return ControlFlow::Continue(());
                    }
                }
                ControlFlow::Break(())
            },
        );
        fault.map_or(Ok(Some(reference)), Err)
    }

    pub fn answer(
        &self,
        worker: &mut Worker,
        plan: &Plan,
        surroundings: &Surroundings,
        input: &[u8],
    ) -> Result<Vec<u8>, (NoAnswer, Judgement)> {
        let fail = |why: NoAnswer, judgement: Judgement| Err((why, judgement.attribute_to(REFERENCE)));
        if input.len() > self.max_input_bytes {
            let failure = Judgement::new(Verdict::Error, "it is not used on an input of this size");
            return fail(NoAnswer::InputTooLarge, failure);
        }
        let run = |test: TestData| self.solution.run(&mut worker.buffers, &plan.problem.identity, test);
        if let Some(failure) = surroundings.with_test(input, None, run).map_or_else(Some, |run| run.failure) {
            return match failure.verdict {
                Verdict::TimeLimit => fail(NoAnswer::TooSlow, failure),
                Verdict::MemoryLimit => fail(NoAnswer::OutOfMemory, failure),
                _ => fail(NoAnswer::Failed, failure),
            };
        }
        let answer = as_on_grader(&worker.buffers.output).into_owned();
        if self.answers.as_ref().is_some_and(|pattern| !pattern.fits(&answer)) {
            let failure = Judgement::new(Verdict::Error, "its output is unlike every official answer");
            return fail(NoAnswer::UnlikeOfficialAnswers, failure);
        }
        Ok(answer)
    }
}
