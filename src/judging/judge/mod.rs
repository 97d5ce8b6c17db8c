//! The judges: the rules of a built-in problem or of one in the catalogue, a comparison, and a user's checker.

mod built_in;
mod checker;
mod checker_proof;
mod compare;
mod convention;
mod given;
mod wrong_outputs;

use std::sync::Arc;

use bstr::ByteSlice;

pub use self::checker::Checker;
pub use self::compare::Comparison;
pub use self::given::JudgeInput;
use crate::base::{Diff, DiffOptions, Judgement, Tokens, Verdict, decode};
use crate::problems::checkers::{ContestChecker, Ruling};
use crate::program::Executor;

#[derive(Clone)]
pub enum Judge {
    BuiltIn,
    Compare(Comparison),
    Contest(ContestChecker),
    Checker(Arc<Checker>),
}

impl Default for Judge {
    fn default() -> Self {
        Self::Compare(Comparison::Usaco)
    }
}

impl Judge {
    pub fn judge(&self, executor: &mut Executor, given: JudgeInput) -> Judgement {
        let judgement = match (self, given.parsed, given.answer) {
            (Self::Checker(checker), _, _) => checker.judge(executor, given),
            (Self::Contest(checker), _, _) => by_contest_rules(*checker, executor, given),
            (Self::BuiltIn, Some(parsed), _) => match built_in::mismatch(parsed, given) {
                Some(wrong) => wrong,
                // A built-in solver that satisfies its own checker has not been checked independently.
                None if given.answer.is_none() && given.is_own_solver => Verdict::Solved.into(),
                None => Verdict::Passed.into(),
            },
            (Self::Compare(comparison), _, Some(answer)) => {
                // On Windows an output has lost its CRLF by now, so the answer's cannot count either.
                let answer: &[u8] =
                    if cfg!(windows) && self.is_exact() { &answer.replace("\r\n", "\n") } else { answer };
                comparison.mismatch(answer, given).unwrap_or(Verdict::Passed.into())
            }
            _ => Verdict::Solved.into(),
        };
        let is_output_due =
            || given.answer.is_none_or(|answer| Tokens::new(&decode(answer)).next().is_some());
        match judgement.verdict {
            Verdict::WrongAnswer | Verdict::Solved
                if given.output.trim_ascii().is_empty() && is_output_due() =>
            {
                Judgement::new(Verdict::NoOutput, "the output is empty")
            }
            _ => judgement,
        }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self, Self::BuiltIn)
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Compare(Comparison::Exact))
    }

    /// Whether it can tell right from wrong without an answer file.
    pub fn stands_alone(&self) -> bool {
        !matches!(self, Self::Compare(_))
    }
}

/// A checker that rejects the official answer is not trusted, and a comparison takes its place.
fn by_contest_rules(checker: ContestChecker, executor: &mut Executor, given: JudgeInput) -> Judgement {
    let (answer, output) = (given.answer.map(decode), decode(given.output));
    match checker.judge(given.input, answer.as_deref(), &output) {
        Ruling::Right => Verdict::Passed.into(),
        Ruling::Unconfirmed => Verdict::Solved.into(),
        Ruling::Wrong(reason) => {
            let options = DiffOptions { size: given.diff_size, ..DiffOptions::default() };
            let diff = answer.map(|answer| Diff::new(answer.lines(), output.lines(), options));
            Judgement { diff, ..Judgement::new(Verdict::WrongAnswer, reason) }
        }
        Ruling::Unfit(what) => Judgement {
            rejected_by_checker: Some(what.into()),
            ..Judge::Compare(Comparison::Usaco).judge(executor, given)
        },
    }
}
