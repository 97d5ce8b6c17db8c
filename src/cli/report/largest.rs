//! The result of `stress` on the largest inputs of a page, and its reports.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::json::{Json, Record};
use super::style::{BOLD, CYAN, DIM, GREEN, KEEP_WHOLE, paint, wrapped};
use super::{Verbosity, debug, judgement, notes, stress};
use crate::base::{Finding, Status, Usage, count, excerpt, path_text, show, with_commas};
use crate::cases::discover::CaseData;
use crate::debug::{DebugNote, DebugResult, Dropped, LargestInput, Shape};
use crate::judging::Plan;

const INPUT_LINES: usize = 6;

pub struct LargestResult<'a> {
    pub plan: &'a Plan,
    pub seed: u64,
    pub tried: usize,
    /// Those that were looked into, in the order of `found.results`.
    pub inputs: Vec<LargestInput>,
    pub found: DebugResult<'a>,
    /// Whether the solution has a checked build.
    pub has_checks: bool,
    pub format: Vec<String>,
    pub dropped: Dropped,
    pub not_built: Vec<Shape>,
    pub replay: String,
    pub saved: Option<PathBuf>,
}

impl LargestResult<'_> {
    /// The index of the input that shows the first fault.
    fn failing(&self) -> Option<usize> {
        let results = &self.found.results;
        let shown_by = self
            .found
            .findings
            .iter()
            .find(|finding| !finding.is_warning)
            .and_then(|finding| finding.input.as_ref());
        let of_finding = results.iter().position(|result| Some(&result.input()) == shown_by);
        of_finding.or(results.iter().position(|result| !result.verdict().is_fine()))
    }

    /// The shrunk one, if there is one.
    pub fn failing_case(&self) -> Option<&CaseData> {
        let small = self.found.small_input.as_ref().map(|(_, small)| &small.failure.case);
        small.or(self.failing().map(|index| &self.inputs[index].case))
    }

    fn slowest(&self) -> Option<(&LargestInput, Usage)> {
        let timed = self
            .inputs
            .iter()
            .zip(&self.found.results)
            .filter_map(|(input, result)| Some((input, result.usage?)));
        timed.max_by_key(|(_, usage)| usage.cpu)
    }

    /// Whether every input went through a checked build that sees an overflow.
    fn has_looked_for_overflows(&self) -> bool {
        let is_gap = |note: &DebugNote| {
            matches!(
                note,
                DebugNote::Unchecked { .. } | DebugNote::NoSanitizers { has_own_checks: false, .. }
            )
        };
        self.has_checks && self.can_overflow() && !self.found.notes.iter().any(is_gap)
    }

    fn can_overflow(&self) -> bool {
        !self.plan.solution().is_some_and(|solution| solution.program.language.has_big_integers)
    }

    fn notes(&self) -> Vec<String> {
        let mut sentences = notes::of_dropped(&self.dropped);
        if !self.not_built.is_empty() {
            let shapes = Vec::from_iter(self.not_built.iter().map(|shape| shape.words())).join("; ");
            sentences.push(format!("not tried, since no such input kept all the bounds: {shapes}"));
        }
        sentences.extend(self.found.notes.iter().map(ToString::to_string));
        if !self.has_checks && self.can_overflow() {
            sentences.push("overflows were not looked for, since this solution has no checked build; a --reference finds those that change the answer".to_owned());
        }
        if self.found.small_input.is_none() {
            sentences.push(notes::FIT_THE_PAGE.to_owned());
        }
        sentences.push(stress::ANSWERS_NOT_CHECKED.to_owned());
        sentences
    }
}

/// Such as "random values and N = 200,000".
fn described(input: &LargestInput) -> String {
    let sizes = input.sizes.iter().map(|(name, size)| format!("{name} = {}", with_commas(*size as i64)));
    let sizes = Vec::from_iter(sizes).join(", ");
    if sizes.is_empty() {
        input.shape.words().to_owned()
    } else {
        format!("{} and {sizes}", input.shape.words())
    }
}

pub fn human(
    mut out: impl Write,
    result: &LargestResult,
    verbosity: Verbosity,
    width: usize,
) -> io::Result<()> {
    let (found, seed) = (&result.found, result.seed);
    if found.status() == Status::Fine && verbosity == Verbosity::Quiet {
        return Ok(());
    }
    if let Some(index) = result.failing() {
        let (input, case) = (&result.inputs[index], &found.results[index]);
        let subject = format!("on an input with {}", described(input));
        if case.verdict().is_fine() {
            writeln!(out, "{} {}", paint(BOLD, "the checked build stops"), paint(BOLD, subject))?;
        } else {
            judgement::headline(&mut out, &subject, &case.judgement, case.usage)?;
        }
        if found.small_input.is_none() {
            judgement::block(&mut out, "input", Some(&excerpt(&input.case.input, INPUT_LINES)))?;
        }
    }
    for finding in &found.findings {
        debug::draw_finding(&mut out, found, &Finding { input: None, ..finding.clone() }, verbosity, width)?;
    }
    if let Some((subject, small)) = &found.small_input {
        stress::counterexample(&mut out, subject, small)?;
    }
    result.saved.iter().try_for_each(|saved| writeln!(out, "{} {}", paint(DIM, "saved:"), show(saved)))?;
    for note in result.notes() {
        write!(out, "{}", wrapped(&format!("{} {note}", paint(CYAN, "note:")), "", width))?;
    }
    let tried = format!("{} of the largest size (seed {seed})", count(result.tried, "input"));
    if found.status() != Status::Fine {
        writeln!(out, "{} {}{KEEP_WHOLE}", paint(DIM, "replay:"), result.replay)?;
        let ending =
            if found.status() == Status::Failed { "found a failing input" } else { "stopped by trouble" };
        writeln!(out, "{} after {tried}", paint(BOLD, ending))?;
        return out.flush();
    }
    if let Some(((input, usage), solution)) = result.slowest().zip(result.plan.solution()) {
        let (time, limit) = (judgement::seconds(usage), solution.limits.time.as_secs_f64());
        writeln!(out, "slowest: {time} of the {limit} s allowed, with {}", described(input))?;
    }
    let outcome = if result.has_looked_for_overflows() {
        "no crash, no overflow and no time-out"
    } else {
        "no crash and no time-out"
    };
    writeln!(out, "{} on {tried}", paint(GREEN, outcome))?;
    out.flush()
}

pub fn json(mut json: Json<impl Write>, result: &LargestResult) -> io::Result<()> {
    let found = &result.found;
    for (index, case) in found.results.iter().enumerate() {
        let saved = result.saved.as_deref().filter(|_| result.failing() == Some(index));
        json.record(&Record {
            input: saved.map(path_text),
            program: result.plan.name(),
            ..Record::new(&case.judgement, result.plan.solver_name().solution(), case.usage)
        })?;
    }
    let finding = |finding: &Finding| {
        debug::finding_json(found, &Finding { input: result.saved.clone(), ..finding.clone() })
    };
    let slowest = result.slowest().map(|(input, usage)| {
        let sizes: serde_json::Map<String, Value> =
            input.sizes.iter().map(|(name, size)| (name.clone(), json!(size))).collect();
        json!({ "cpu_ms": usage.cpu.as_millis(), "shape": input.shape.words(), "sizes": sizes })
    });
    json.end(&json!({
        "seed": result.seed, "tried": result.tried, "replay": result.replay, "format": result.format,
        "input_text": result.failing_case().map(|case| String::from_utf8_lossy(&case.input)),
        "findings": Vec::from_iter(found.findings.iter().map(finding)), "slowest": slowest,
        "notes": result.notes(), "dropped": result.dropped.total(), "repeated": 0,
    }))
}
