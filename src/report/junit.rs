//! `--junit`: a test suite for each folder. Exit code 1 is a failure, and exit code 2 an error.

use std::io;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::evidence::plain_details;
use crate::disk::here;
use crate::text::show;
use crate::verdict::{CaseResult, Status, Verdict};

#[derive(Default)]
pub struct Junit(Vec<TestSuite>);

impl Junit {
    /// By this, a report is known to be one of ours.
    pub const SIGNATURE: &str = "<testsuites name=\"cowbatch\"";

    /// Every text in a result is printable already, so nothing that XML forbids gets here.
    pub fn add(&mut self, result: &CaseResult) {
        let finding = &result.finding;
        let mut status = match finding.verdict.status() {
            _ if finding.verdict == Verdict::Skipped => TestCaseStatus::skipped(),
            Status::Fine => TestCaseStatus::success(),
            Status::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Status::Trouble => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        if let Some(message) = &finding.message {
            let details = plain_details(finding, result.short_input.as_deref());
            status.set_type(finding.verdict.word()).set_message(message.as_str());
            status.set_description(format!("{}: {message}\n{details}", finding.verdict.word()));
        }
        let folder = show(here(result.folder));
        let mut case = TestCase::new(show(&result.input), status);
        case.set_classname(folder.as_str());
        if let Some(usage) = result.usage {
            case.set_time(usage.cpu);
        }
        if !result.warnings.is_empty() {
            case.set_system_err(result.warnings.join("\n"));
        }
        let mut suite =
            self.0.pop_if(|last| last.name.as_str() == folder).unwrap_or_else(|| TestSuite::new(folder));
        suite.add_test_case(case);
        self.0.push(suite);
    }

    pub fn write(self, out: impl io::Write) -> io::Result<()> {
        quick_junit::Report::new("cowbatch").add_test_suites(self.0).serialize(out).map_err(io::Error::other)
    }
}
