//! A user's checker. It is tried before it is trusted.

use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::convention::{Convention, Reply};
use super::given::JudgeInput;
use crate::base::{Diff, DiffOptions, Hint, Judgement, Verdict, as_on_grader};
use crate::cases::discover::CaseData;
use crate::judging::SetupWarning;
use crate::program::{Executor, Program};

pub struct Checker {
    pub program: Arc<Program>,
    /// The conventions in all of which it must accept an output, or why it cannot be trusted.
    conventions: OnceLock<Result<Vec<Convention>, String>>,
}

impl Checker {
    pub fn new(program: Arc<Program>) -> Self {
        Self { program, conventions: OnceLock::new() }
    }

    pub fn is_tried(&self) -> bool {
        self.conventions.get().is_some()
    }

    /// Tries it on a few small cases. `real` gives cases with a solution's output, and is asked only if no
    /// answer is accepted, as when an answer file holds only the optimum. Returns a warning, if there is one.
    pub fn try_on(
        &self,
        executor: &mut Executor,
        cases: &[CaseData],
        real: impl Iterator<Item = (CaseData, Vec<u8>)>,
    ) -> Option<SetupWarning> {
        let chosen = self.conventions.get_or_init(|| {
            let mut real = real.peekable();
            // Where no case has an answer, wrong outputs are made from a solution's output.
            let mut samples: Vec<(CaseData, Vec<u8>)> =
                cases.iter().filter_map(|case| Some((case.clone(), case.answer.clone()?))).collect();
            if samples.is_empty() && !cases.is_empty() {
                samples.extend(real.peek().cloned());
            }
            let conventions = self.choose(executor, cases, real)?;
            self.demand_a_rejection(&conventions, executor, &samples)?;
            Ok(conventions)
        });
        let chosen = chosen.as_ref().ok()?;
        if chosen.len() > 1 { Some(SetupWarning::AmbiguousChecker(self.program.label.clone())) } else { None }
    }

    /// An output must be accepted in each convention, and a rejection in one outweighs trouble in another.
    pub(super) fn reply(
        &self,
        conventions: &[Convention],
        executor: &mut Executor,
        given: JudgeInput,
    ) -> Reply {
        let mut reply = Reply::Accepted;
        for convention in conventions {
            match convention.ask(&self.program, executor, given).0 {
                Reply::Accepted => {}
                trouble @ Reply::Trouble(_) => reply = trouble,
                rejected @ Reply::Rejected(_) => return rejected,
            }
        }
        reply
    }

    /// The name of its convention, if that is not testlib's.
    pub fn unusual_convention(&self) -> Option<&'static str> {
        match self.conventions.get()?.as_deref() {
            Ok(&[only]) if only != Convention::Testlib => Some(only.name()),
            _ => None,
        }
    }

    pub(super) fn judge(&self, executor: &mut Executor, given: JudgeInput) -> Judgement {
        let conventions: &[Convention] = match self.conventions.get() {
            Some(Err(fault)) => return Judgement::new(Verdict::Error, fault).shared(),
            Some(Ok(conventions)) => conventions,
            None => &[Convention::Testlib],
        };
        let hint = if given.answer.is_none() { Some(Hint::CheckerHadNoAnswer) } else { None };
        match self.reply(conventions, executor, given) {
            Reply::Accepted => Verdict::Passed.into(),
            Reply::Trouble(failure) => Judgement { hint, ..failure.attribute_to("the checker") },
            Reply::Rejected(reason) => {
                let options = DiffOptions { size: given.diff_size, ..DiffOptions::default() };
                let diff = given.answer.map(|answer| {
                    Diff::new(as_on_grader(answer).lines(), as_on_grader(given.output).lines(), options)
                });
                Judgement { diff, hint, ..Judgement::new(Verdict::WrongAnswer, reason) }
            }
        }
    }
}
