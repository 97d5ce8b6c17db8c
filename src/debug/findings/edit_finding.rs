//! From the search for an edit to its findings.

use super::edit_search::EditSearch;
use super::investigate::{Known, TestedSolution};
use super::suspects::Suspect;
use super::trial_tests::TrialTest;
use super::{DebugNote, DebugResult};
use crate::base::{Finding, FindingKind, Verdict, count, interrupt};
use crate::cases::discover::CaseData;
use crate::debug::edits::{Edit, Mismatch, Reason};
use crate::debug::search::{Engine, Failure};
use crate::program::{Program, Source};

/// A wrong program can easily pass this few tests, so the finding says so.
const FEW_TESTS: usize = 2;
/// An edit that passes so many is better evidence than the line of a crash.
const MANY_TESTS: usize = 6;

impl TestedSolution<'_, '_> {
    /// `engine` makes new inputs. `suspects` are in the order of [`Self::suspects`].
    pub fn add_edits(
        &self,
        engine: Option<&Engine>,
        suspects: &[Suspect],
        known: &mut Known,
        result: &mut DebugResult,
    ) -> Option<()> {
        let (copies, source) = (self.copies?, self.solution.program.source.as_deref()?);
        let mut tests = self.trial_tests();
        let official = tests.len();
        let smallest = tests.iter().find(|test| test.fails())?;
        // An edit that passes a few tests says less than what was seen on them. An overflow needs no edit.
        let is_endless =
            matches!(smallest.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit);
        let is_crash = smallest.verdict == Verdict::RuntimeError;
        let is_overflow =
            result.findings.first().is_some_and(|first| first.kind == FindingKind::SignedOverflow);
        let has_other_evidence = known.has_line || is_endless;
        if (has_other_evidence && (official < MANY_TESTS || !smallest.is_small()))
            || (known.has_line && is_overflow)
        {
            return None;
        }
        let input = smallest.path();
        let mismatch = if !matches!(smallest.verdict, Verdict::WrongAnswer | Verdict::NoOutput) {
            None
        } else {
            let worker = &mut *self.setup.workers.worker();
            let answer = smallest.answer(worker)?;
            self.trials.run(worker, &self.solution.program, smallest);
            Mismatch::of(&answer, &worker.buffers.output)
        };
        if let Some((_, found)) = &result.small_input
            && let Failure { case: case @ CaseData { answer: Some(_), .. }, .. } = &found.failure
            && case.input.len() < smallest.bytes
        {
            tests.insert(0, TrialTest::made(case.clone(), found.failure.verdict()));
        }
        let tried =
            EditSearch::new(&self.trials, copies, engine, tests, known.reads_unset)?.run(mismatch.as_ref());
        known.has_mend = !tried.finds.is_empty();
        if !known.has_mend && !has_other_evidence && !interrupt::requested() {
            result.notes.push(match self.trials.is_out_of_time() {
                true => DebugNote::EditsOutOfTime,
                false => DebugNote::NoEdit { were_all_tried: !tried.is_cut_short },
            });
        }
        let finds = tried.finds.iter().map(|edit| finding(source, edit, official, tried.fresh_inputs));
        let finds: Vec<Finding> = finds.map(|find| Finding { input: input.clone(), ..find }).collect();
        // What was seen comes before an edit on the same line, and before one that may only hide a crash or a missing reset.
        let first = finds.first()?;
        let is_still_wrong = known.has_line
            && is_crash
            && suspects.first().is_some_and(|suspect| {
                self.still_trips(suspect, tried.finds[0].applied_to(copies.text), Program::clone)
            });
        let goes_before = |seen: &Finding| {
            (is_still_wrong && seen.location.is_some())
                || seen.location == first.location
                || (seen.kind == FindingKind::StateNotReset && first.kind != seen.kind)
        };
        let (before, after): (Vec<Finding>, Vec<Finding>) = result.findings.drain(..).partition(goes_before);
        result.findings = [before, finds, after].concat();
        Some(())
    }
}

fn finding(source: &Source, edit: &Edit, tests: usize, fresh_inputs: usize) -> Finding {
    let (kind, meaning) = meaning(edit.reason);
    let more = if fresh_inputs > 0 {
        format!(", and {} too", count(fresh_inputs, "new input"))
    } else {
        String::new()
    };
    let doubt = if tests <= FEW_TESTS && fresh_inputs == 0 {
        " So few tests show little: a wrong program may pass them too."
    } else {
        ""
    };
    let message = format!("{}, {}{more}. {meaning}{doubt}", edit.words(), all_pass(tests));
    Finding {
        edited_code: edit.edited_line(),
        ..Finding::new(kind, message, Some(source.at_line(edit.line)))
    }
}

pub fn all_pass(tests: usize) -> String {
    if tests == 1 { "the only test passes".to_owned() } else { format!("all {tests} tests pass") }
}

fn meaning(reason: Reason) -> (FindingKind, &'static str) {
    match reason {
        Reason::Slip => (FindingKind::SmallEdit, "Check that the change makes sense before you keep it."),
        Reason::TooNarrow => {
            (FindingKind::IntegerOverflow, "So a number here does not seem to fit its type.")
        }
        Reason::Brackets => (
            FindingKind::ExtraOutput,
            "Without the star, a list or a tuple is printed with its brackets and commas.",
        ),
        Reason::ExtraPrint => {
            (FindingKind::ExtraOutput, "So this prints something that is not part of the answer.")
        }
        Reason::Reset => (FindingKind::StateNotReset, "So the variable seems to keep a value from before."),
        Reason::LetterCase => (FindingKind::LetterCase, "The grader tells capital letters from small ones."),
        Reason::Format => (FindingKind::FormatMismatch, "The format must match the type of its variable."),
    }
}
