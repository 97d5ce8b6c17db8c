//! The three judges: a built-in problem's rules, a comparison, and a user's checker.

mod built_in;
mod checker;
mod compare;

use std::sync::Arc;

use bstr::ByteSlice;

pub use self::compare::Comparison;
use crate::compile::Program;
use crate::diff::DiffSize;
use crate::execute::Executor;
use crate::problems::ProblemInput;
use crate::text::decode;
use crate::tokens::Tokens;
use crate::verdict::{Judgement, Verdict};

#[derive(Clone)]
pub enum Judge {
    BuiltIn,
    Compare(Comparison),
    Checker(Arc<Program>),
}

/// An output, and all that it is judged by.
#[derive(Clone, Copy)]
pub struct JudgeInput<'a> {
    pub input: &'a [u8],
    /// What a built-in problem made of the input.
    pub parsed: Option<&'a dyn ProblemInput>,
    pub answer: Option<&'a [u8]>,
    pub output: &'a [u8],
    /// Whether the built-in solver made the output.
    pub is_own_solver: bool,
    pub diff_size: DiffSize,
}

impl Judge {
    pub fn judge(&self, executor: &mut Executor, given: JudgeInput) -> Judgement {
        let judgement = match (self, given.parsed, given.answer) {
            (Self::Checker(program), _, _) => checker::judge(program, executor, given),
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
                comparison.mismatch(answer, given.output, given.diff_size).unwrap_or(Verdict::Passed.into())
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
