//! How one solution did on one case. These are the facts, and each report works out what to show of them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;

use super::job::Job;
use super::plan::Evaluation;
use super::warning::CaseWarning;
use crate::base::{Judgement, Usage, Verdict};
use crate::cases::discover::{CaseAnswer, LeftOut, Omission, is_in_answer_folder};
use crate::cases::store::StoreWarning;
use crate::problems::grader::Refusal;

pub struct CaseResult<'a> {
    pub job: Job<'a>,
    pub judgement: Judgement,
    pub answer: CaseAnswer,
    pub output: KeptOutput,
    pub warnings: Vec<CaseWarning>,
    pub refusals: Vec<Refusal>,
    pub usage: Option<Usage>,
    pub input_bytes: usize,
    pub short_input: Option<String>,
}

/// What became of a case's output.
#[derive(Default)]
pub struct KeptOutput {
    /// The file that holds it, if any does.
    pub path: Option<PathBuf>,
    /// The output itself, if nothing could judge it and the user is likely to want to read it.
    pub bytes: Option<Vec<u8>>,
    pub warnings: Vec<StoreWarning>,
}

impl KeptOutput {
    pub fn at(path: Option<PathBuf>) -> Self {
        Self { path, ..Self::default() }
    }
}

impl<'a> CaseResult<'a> {
    pub fn new(job: Job<'a>, answer: CaseAnswer, evaluation: Evaluation, output: KeptOutput) -> Self {
        let Evaluation { judgement, warnings, refusals, usage, input_bytes, short_input, .. } = evaluation;
        Self { job, judgement, answer, output, warnings, refusals, usage, input_bytes, short_input }
    }

    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    pub fn folder(&self) -> &'a Path {
        &self.job.folder.path
    }

    pub fn input(&self) -> PathBuf {
        self.job.input_path()
    }

    /// `None` too for a path that could not be searched.
    pub fn problem(&self) -> Option<&'a str> {
        if self.job.case.fault.is_none() { self.job.plan.name() } else { None }
    }

    pub fn solver(&self) -> SolverName<'a> {
        if self.job.case.fault.is_none() { self.job.plan.solver_name() } else { SolverName::None }
    }
}

/// What made the output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SolverName<'a> {
    BuiltIn,
    /// The user's source file or command.
    Solution(&'a str),
    None,
}

impl<'a> SolverName<'a> {
    pub fn solution(self) -> Option<&'a str> {
        if let Self::Solution(label) = self { Some(label) } else { None }
    }
}

/// The files named as answers that were not taken. Two folders can share one, so all results count.
#[derive(Default)]
pub struct UnusedAnswers {
    files: Vec<LeftOut>,
    /// The hashes of the used files in folders such as `expected`. Hashes keep a large run small.
    used: HashSet<u64>,
}

impl UnusedAnswers {
    pub fn add(&mut self, result: &CaseResult) {
        if let CaseAnswer::Refused(file, _) = &result.answer {
            self.files.push(LeftOut { file: file.path.clone(), reason: Omission::NoAnswer });
        }
        let Some(answer) = result.answer.file() else { return };
        let output = result.output.path.as_deref();
        self.files.extend(result.job.folder.outranked_answers(result.job.case, &answer.path, output));
        for path in [&*answer.path].into_iter().chain(output) {
            if is_in_answer_folder(path) {
                self.used.insert(hash(path));
            }
        }
    }

    /// Each file once.
    pub fn finish(mut self) -> Vec<LeftOut> {
        self.files.retain(|left_out| self.used.insert(hash(&left_out.file)));
        self.files
    }
}

fn hash(path: &Path) -> u64 {
    XxHash3_64::oneshot(path.as_os_str().as_encoded_bytes())
}
