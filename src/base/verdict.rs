//! Verdicts, the evidence for them, and their totals.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::diff::Diff;

/// The words and their exit codes are promised to scripts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub enum Verdict {
    Passed,
    Solved,
    #[default]
    Skipped,
    WrongAnswer,
    BadAnswer,
    NoOutput,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    InvalidInput,
    UnknownProgram,
    Error,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Solved => "solved",
            Self::Skipped => "skipped",
            Self::WrongAnswer => "wrong-answer",
            Self::BadAnswer => "bad-answer",
            Self::NoOutput => "no-output",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::RuntimeError => "runtime-error",
            Self::CompileError => "compile-error",
            Self::InvalidInput => "invalid-input",
            Self::UnknownProgram => "unknown-program",
            Self::Error => "error",
        }
    }

    /// Its mark in a row, as on USACO's result page.
    pub fn mark(self) -> char {
        match self {
            Self::Passed => '*',
            Self::Solved => '.',
            Self::Skipped => '-',
            Self::WrongAnswer => 'x',
            Self::NoOutput => 'e',
            Self::TimeLimit => 't',
            Self::MemoryLimit | Self::OutputLimit | Self::RuntimeError => '!',
            Self::CompileError => 'c',
            Self::BadAnswer | Self::InvalidInput | Self::UnknownProgram | Self::Error => '?',
        }
    }

    pub fn status(self) -> Status {
        match self {
            Self::Passed | Self::Solved | Self::Skipped => Status::Fine,
            Self::InvalidInput | Self::UnknownProgram | Self::Error => Status::Trouble,
            _ => Status::Failed,
        }
    }

    pub fn is_fine(self) -> bool {
        self.status() == Status::Fine
    }
}

/// An exit code. The highest one of a run wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    Failed = 1,
    Trouble = 2,
}

/// What the user might try next.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Hint {
    OnlySpacingDiffers,
    MayNeedTolerance,
    MayNeedChecker,
    CheckerHadNoAnswer,
    MayNeedFileName,
    PrintedInsteadOfFile,
    AnswerMayBeOldOutput,
    SlowCin,
    /// These two have a file that the source names, safe to print. A thin pointer keeps each result small.
    UnlistedFile(Arc<String>),
    AbsolutePath(Arc<String>),
    /// With the line of standard error that says what the sandbox refused.
    Confined(Arc<String>),
}

/// A verdict with its evidence. Every text in it is bounded and safe to print.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub message: Option<String>,
    pub hint: Option<Hint>,
    /// The input or the answer, if the catalogue's checker rejected it and a comparison took its place.
    pub rejected_by_checker: Option<Arc<String>>,
    pub diff: Option<Diff>,
    /// What a solution, a checker or a compiler wrote to standard error.
    pub stderr: Option<Box<str>>,
    /// What a solution printed that the diff does not show.
    pub stdout: Option<Box<str>>,
    /// Whether the cause lies outside the case, as a compile error does, so that saying it once is enough.
    pub shared: bool,
}

impl Judgement {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..verdict.into() }
    }

    pub fn shared(self) -> Self {
        Self { shared: true, ..self }
    }

    /// As an error that ends the command, with what the program or its compiler said.
    pub fn into_error(self) -> anyhow::Error {
        let lines = Vec::from_iter(self.message.into_iter().chain(self.stderr.map(String::from)));
        anyhow::anyhow!(lines.join("\n"))
    }

    /// The same evidence as an `error`, for a failure of `program` that is not the solution's fault.
    pub fn attribute_to(self, program: &str) -> Self {
        let cause = self.message.as_deref().unwrap_or(self.verdict.word());
        let message = Some(format!("{program} failed: {cause}"));
        Self { verdict: Verdict::Error, message, hint: None, ..self }
    }
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, ..Self::default() }
    }
}

impl From<anyhow::Error> for Judgement {
    fn from(error: anyhow::Error) -> Self {
        Self::new(Verdict::Error, format!("{error:#}"))
    }
}

/// What a user's solution used on one case.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_kib: u64,
}

/// How many cases earned each verdict, in the verdicts' order.
#[derive(Debug, Default)]
pub struct VerdictTally(std::collections::BTreeMap<Verdict, usize>);

impl VerdictTally {
    pub fn add(&mut self, verdict: Verdict) {
        *self.0.entry(verdict).or_default() += 1;
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.0.get(&verdict).copied().unwrap_or(0)
    }

    pub fn counts(&self) -> impl Iterator<Item = (Verdict, usize)> {
        self.0.iter().map(|(&verdict, &count)| (verdict, count))
    }

    pub fn total(&self) -> usize {
        self.0.values().sum()
    }

    pub fn status(&self) -> Status {
        self.0.keys().map(|verdict| verdict.status()).max().unwrap_or(Status::Fine)
    }
}
