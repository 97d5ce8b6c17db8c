//! Whether USACO's grader would take a solution. Its way of reading and writing is tried, not guessed.

use std::sync::Arc;

use super::{Buffers, Evaluation, Plan, Solution, TestData};
use crate::base::{Verdict, interrupt};
use crate::cases::discover::UsacoDownload;
use crate::judging::CaseWarning;
use crate::judging::matching::{NameOrigin, Problem, ProblemName};
use crate::problems::grader::{BrokenRule, Refusal};
use crate::program::Io;

/// What the grader would make of a solution.
#[derive(Default)]
pub struct GraderCheck {
    pub refusals: Vec<Refusal>,
    /// For what is not sure to be refused.
    pub warning: Option<CaseWarning>,
}

/// A solution's run on one test, to be held against a run with only what the grader offers.
struct IoTrial<'a> {
    plan: &'a Plan,
    solution: &'a Solution,
    buffers: &'a mut Buffers,
    test: TestData<'a>,
    first: &'a Evaluation,
}

impl Plan {
    /// `first` was just made on `test`, and its output is still in `buffers`.
    pub fn check_for_grader(&self, buffers: &mut Buffers, test: TestData, first: &Evaluation) -> GraderCheck {
        let (Some(solution), true) = (self.solution(), self.problem.has_grader_rules()) else {
            return GraderCheck::default();
        };
        let (program, mut trial) =
            (&solution.program, IoTrial { plan: self, solution, buffers, test, first });
        let mut check = GraderCheck { refusals: program.refusals(), warning: None };
        if !first.has_output {
            return check;
        }
        let Some(download) = &self.problem.identity.download else {
            let local_file = program.hints.local_inputs.iter().chain(&program.hints.local_outputs).next();
            if let Some(file) = local_file
                && !trial.does_as_well(self, solution.io)
            {
                check.warning = Some(CaseWarning::LocalFile(file.clone()));
            }
            return check;
        };
        if self.problem.chosen_io().is_some() {
            return check;
        }
        match trial.broken_rule(download) {
            Some(refusal) if program.runs_as_submitted() => check.refusals.push(refusal),
            Some(refusal) => check.warning = Some(CaseWarning::GraderMayFail(refusal.rule)),
            None => {}
        }
        check
    }

    /// The NAME of the grader's `NAME.in`. A download that someone renamed does not tell it.
    fn file_name<'a>(&'a self, download: &'a UsacoDownload) -> Option<&'a str> {
        match &self.problem.identity.name {
            Some(name) if name.is_typed_file_name() && !download.is_listed => Some(&name.text),
            _ if download.is_listed || download.problem.chars().all(char::is_alphanumeric) => {
                Some(&download.problem)
            }
            _ => None,
        }
    }

    fn with_name(&self, name: &str) -> Self {
        let mut problem = Problem::clone(&self.problem);
        problem.identity.name = Some(ProblemName { text: name.to_owned(), origin: NameOrigin::Flag });
        Self { problem: Arc::new(problem), ..self.clone() }
    }
}

impl IoTrial<'_> {
    fn broken_rule(&mut self, download: &UsacoDownload) -> Option<Refusal> {
        let code = self.solution.program.code();
        let mut files = code.live_literals().filter(|literal| literal.is_io_file());
        if !download.uses_files {
            let may_need_files =
                self.first.output_file.is_some() || code.literals.iter().any(|literal| literal.is_io_file());
            if !may_need_files || self.does_as_well(self.plan, Io::Stdio) {
                return None;
            }
            return Some(Refusal {
                line: files.next().map(|file| file.line),
                rule: BrokenRule::MustUseStandardStreams,
            });
        }
        let name = self.plan.file_name(download);
        let is_right = |stem: &str| Some(stem) == name;
        // Windows and macOS open `Paint.in` as `paint.in`, so no trial there shows this.
        let has_wrong_case = files.clone().any(|file| {
            let lower = file.text.to_lowercase();
            file.problem().is_some_and(|stem| !is_right(stem) && is_right(&stem.to_lowercase()))
                && files.clone().all(|other| other.text != lower)
        });
        let is_accepted = self.first.output_file.is_some()
            && !has_wrong_case
            && name.is_none_or(|name| self.does_as_well(&self.plan.with_name(name), Io::File));
        if is_accepted {
            return None;
        }
        let wrong_file = files.find(|file| !file.problem().is_some_and(is_right));
        Some(Refusal {
            line: wrong_file.map(|file| file.line),
            rule: BrokenRule::MustUseFiles(name.map(str::to_owned)),
        })
    }

    /// Runs the solution again with only what the grader offers. It may use files only when they are there.
    fn does_as_well(&mut self, plan: &Plan, io: Io) -> bool {
        let on_grader =
            plan.with_solution(Solution { io, may_use_local_files: false, ..self.solution.clone() });
        let (verdict, is_as_good) = self.repeat(&on_grader);
        let was_slow = self.first.usage.is_some_and(|usage| 2 * usage.cpu > self.solution.limits.time);
        if is_as_good
            || interrupt::requested()
            || verdict == Verdict::Error
            || (verdict == Verdict::TimeLimit && was_slow)
        {
            return true;
        }
        // If it cannot repeat its own run either, the difference says nothing about its files.
        let (_, is_steady) = self.repeat(self.plan);
        !is_steady
    }

    /// The verdict of another run, and whether its output is right or the same as the first.
    fn repeat(&mut self, plan: &Plan) -> (Verdict, bool) {
        let output = std::mem::take(&mut self.buffers.output);
        let again = plan.evaluate(self.buffers, self.test);
        let is_same_output = std::mem::replace(&mut self.buffers.output, output) == self.buffers.output;
        let verdict = again.judgement.verdict;
        (verdict, again.has_output && (is_same_output || verdict == Verdict::Passed))
    }
}
