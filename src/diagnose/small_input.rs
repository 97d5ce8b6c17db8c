//! From a failing test to a small input that fails in the same way.

use std::sync::Arc;

use super::investigate::{Investigation, Suspect};
use super::{Diagnosis, Finding, crash, subtests};
use crate::discover::CaseData;
use crate::format::Format;
use crate::job::Job;
use crate::stress::{Counterexample, Failure, OfficialTests, Outcome, Reference, Shrinker, Tester};
use crate::verdict::{Judgement, Verdict};

const NEEDS_REFERENCE: &str = "to shrink the failing test, add --reference FILE; USACO's published solution or a brute force can serve as one";

impl<'a> Investigation<'a> {
    /// Adds the format, the first failing sub-test and the small input to the diagnosis, as far as they can be had.
    pub(super) fn make_small(&self, suspect: &Suspect<'a>, diagnosis: &mut Diagnosis) -> anyhow::Result<()> {
        let (job, workers) = (suspect.job, self.workers);
        let case = job.read_case(&mut workers.worker())?;
        let mut tester = Tester::like(&job, self.validator.clone(), workers)?;
        if tester.built_in.is_some() {
            diagnosis.small_input =
                self.shrink(&tester, suspect, None, case).map(|found| ("on a small input".to_owned(), found));
            return Ok(());
        }

        self.progress.start("learning the input format", 0);
        let alike: Vec<Job> =
            self.jobs.iter().filter(|other| other.problem_id() == job.problem_id()).copied().collect();
        let tests = OfficialTests::read(if alike.len() >= 3 { &alike } else { self.jobs }, workers);
        if let Some(program) = self.reference.clone() {
            self.progress.start("checking the reference", 0);
            match Reference::checked(program, &tests, &tester.plan, &tester.surroundings, workers) {
                Ok(reference) => tester.reference = Some(reference),
                Err(fault) => diagnosis.notes.push(format!("{fault}; so it was not used")),
            }
        }
        let format = match tests.learn(Some(&case.input)) {
            Ok(format) => Arc::new(format),
            Err(reason) => {
                diagnosis.notes.push(format!(
                    "the failing test was not shrunk, since the input format could not be learnt: {reason}"
                ));
                return Ok(());
            }
        };
        diagnosis.format = Some((format.describe(), format.test_count));
        if let Some(validator) = &tester.validator {
            tests.check_validator(validator, workers)?;
        }

        let isolated = subtests::isolate(&format, &tests, &tester, &case, workers);
        let start = isolated.as_ref().map_or(case, |isolated| isolated.failure.case.clone());
        let shrunk = self.shrink(&tester, suspect, Some(&format), start.clone());
        if shrunk.is_none() && self.reference.is_none() && suspect.is_wrong_answer() {
            diagnosis.notes.push(NEEDS_REFERENCE.to_owned());
        }
        let is_unchanged = shrunk.as_ref().is_none_or(|found| found.failure.case.input == start.input);
        diagnosis.small_input = match (&isolated, shrunk) {
            (Some(isolated), _) if is_unchanged => {
                Some((isolated.subject.clone(), isolated.failure.clone().into()))
            }
            (_, Some(found)) if is_unchanged => {
                Some(("on the smallest failing input that was found, an official test".to_owned(), found))
            }
            (_, shrunk) => shrunk.map(|found| ("on a shrunk input".to_owned(), found)),
        };
        if let Some(isolated) = isolated {
            add_subtest_finding(
                &mut diagnosis.findings,
                Finding { input: Some(job.input_path()), ..isolated.finding },
            );
        }
        Ok(())
    }

    /// `None` if there is nothing to tell by whether a smaller input fails in the same way.
    /// Without a format, the problem is a built-in one.
    fn shrink(
        &self,
        tester: &Tester,
        suspect: &Suspect,
        format: Option<&Arc<Format>>,
        start: CaseData,
    ) -> Option<Counterexample> {
        let has_answers = tester.built_in.is_some() || tester.reference.is_some();
        let by_answers = has_answers && suspect.is_wrong_answer();
        if !by_answers && suspect.crash.is_none() && suspect.verdict != Verdict::RuntimeError {
            return None;
        }
        // A crash needs no answer, so a slow reference is asked only at the end.
        let mut own = tester.clone();
        if !by_answers {
            own.reference = None;
            own.plan = suspect.crash.as_ref().map_or(&tester.plan, |(_, plan)| plan).clone();
        }
        let program = Arc::clone(&own.plan.solution()?.program);
        let Outcome::Failed(first) = own.try_case(&mut self.workers.worker(), start) else { return None };
        let message = first.evaluation.judgement.message.clone();
        let is_same = |failure: &Failure| match &suspect.crash {
            _ if by_answers => failure.verdict() == suspect.verdict,
            Some((finding, _)) => crash::finding(&program, &failure.evaluation.stderr)
                .is_some_and(|found| found.is_like(finding)),
            None => failure.verdict() == suspect.verdict && failure.evaluation.judgement.message == message,
        };
        let shrinker = Shrinker {
            tester: &own,
            is_same: &is_same,
            workers: self.workers,
            progress: self.progress,
            deadline: Some(self.deadline),
        };
        let mut found = match (format, tester.built_in) {
            (Some(format), _) => shrinker.by_format(format, first, self.seed, "the official tests"),
            (None, problem) => shrinker.by_statement(problem?, first),
        };
        if !by_answers {
            self.restate_crash(tester, suspect, &mut found.failure);
        }
        Some(found)
    }

    /// Gives a shrunk crash its answer, and the finding's words in place of the sanitizer's report.
    fn restate_crash(&self, tester: &Tester, suspect: &Suspect, failure: &mut Failure) {
        if failure.case.answer.is_none() {
            failure.case.answer =
                tester.answer(&mut self.workers.worker(), &failure.case.input).ok().flatten();
        }
        if let Some((finding, _)) = &suspect.crash {
            let line = finding
                .location
                .as_ref()
                .map(|location| format!(" on line {}", location.line))
                .unwrap_or_default();
            let message = format!("the same {}{line}", finding.kind.replace('-', " "));
            failure.evaluation = Judgement::new(Verdict::RuntimeError, message).into();
        }
    }
}

/// It replaces the plain wrong answer on its test, and comes after the findings that name a line for sure.
fn add_subtest_finding(findings: &mut Vec<Finding>, finding: Finding) {
    findings.retain(|other| other.kind != Verdict::WrongAnswer.word() || other.input != finding.input);
    let at = findings.iter().position(|other| other.location.is_none() || other.is_warning);
    findings.insert(at.unwrap_or(findings.len()), finding);
}
