//! The reports of `grade`: a table, CSV and JSON.

use std::io::{self, Write};

use serde_json::json;

use super::json::{Json, Record};
use super::row::about;
use super::style::{BOLD, DIM, RED, YELLOW, colour_of, column_widths, marks, paint, table, wrapped};
use super::{Verbosity, refusals, remarks};
use crate::base::{Status, Verdict, path_text, printable, show};
use crate::class::{Attempt, GradeResult, Graded, case_count};
use crate::judging::Refusals;

const MISSING: &str = "-";
const UNMATCHED: &str = "U";
const FAILS_SAMPLE: &str = "S";
const REFUSED: &str = "R";
const NO_BUILD: &str = "CE";
/// Stands for a score that is unknown, since some case could not be judged.
const OPEN: &str = "?";
pub(super) const LEGEND: [(&str, &str); 11] = [
    ("*", "passed"),
    ("x", "wrong answer"),
    ("t", "time limit"),
    ("!", "crash or memory"),
    ("e", "no output"),
    (NO_BUILD, "compile error"),
    (REFUSED, "USACO's grader would refuse it"),
    (FAILS_SAMPLE, "no points, since a sample fails"),
    (MISSING, "not handed in"),
    (UNMATCHED, "no file matched it, though one was handed in"),
    (OPEN, "not judged, through no fault of the solution"),
];
/// Without it, Excel does not read a file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) fn or_open(passed: Option<usize>) -> String {
    passed.map_or_else(|| OPEN.to_owned(), |passed| passed.to_string())
}

fn rows(result: &GradeResult, with_marks: bool) -> Vec<Vec<String>> {
    let total = case_count(result.problems);
    let mut heading = vec![paint(BOLD, "name").to_string()];
    heading.extend(result.problems.iter().map(|problem| paint(BOLD, show(&problem.title)).to_string()));
    heading.extend(["total", "points"].map(|title| paint(BOLD, title).to_string()));

    let mut rows = vec![heading];
    let first_off_roster = result.graded.iter().position(|graded| graded.submitter.is_off_roster);
    for (index, graded) in result.graded.iter().enumerate() {
        if Some(index) == first_off_roster {
            rows.push(vec![paint(DIM, "not on the roster:").to_string()]);
        }
        let mut row = vec![show(&graded.submitter.name)];
        row.extend(cells(graded, with_marks));
        row.push(format!("{}/{total}", or_open(graded.passed())));
        row.push(or_open(graded.points()) + if graded.is_late() { " late" } else { "" });
        rows.push(row);
    }

    let share = |number: usize| paint(DIM, format!("{number} of {}", result.graded.len())).to_string();
    let mut footing = vec![paint(DIM, "all passed").to_string()];
    for problem in 0..result.problems.len() {
        let full = result.best_attempts(problem).filter(|best| best.is_full());
        footing.push(share(full.count()));
    }
    let is_full = |graded: &&Graded| graded.counted().all(|attempt| attempt.is_some_and(Attempt::is_full));
    footing.push(share(result.graded.iter().filter(is_full).count()));
    rows.push(footing);
    rows
}

pub(super) fn cells(graded: &Graded, with_marks: bool) -> Vec<String> {
    let cell = |attempt: Option<&Attempt>| match attempt {
        Some(attempt) => cell(attempt, with_marks),
        None if graded.submitter.unmatched.is_empty() => paint(DIM, MISSING).to_string(),
        None => paint(YELLOW, UNMATCHED).to_string(),
    };
    graded.counted().map(cell).collect()
}

fn cell(attempt: &Attempt, with_marks: bool) -> String {
    if attempt.has_compile_error() {
        return paint(colour_of(Verdict::CompileError), NO_BUILD).to_string();
    }
    let score = match with_marks {
        true => marks(&Vec::from_iter(attempt.verdicts())),
        false => paint(colour_of(attempt.verdicts().max().unwrap_or_default()), attempt.score()).to_string(),
    };
    match zero_mark(attempt) {
        Some(mark) => format!("{score} {}", paint(RED, mark)),
        None => score,
    }
}

/// Why an attempt earns no points, though some of its tests may pass.
pub(super) fn zero_mark(attempt: &Attempt) -> Option<&'static str> {
    if attempt.is_refused() {
        return Some(REFUSED);
    }
    if attempt.fails_sample() && attempt.passed() > 0 { Some(FAILS_SAMPLE) } else { None }
}

pub fn human(
    mut out: impl Write,
    result: &GradeResult,
    verbosity: Verbosity,
    width: usize,
) -> io::Result<()> {
    if verbosity == Verbosity::Quiet && result.status() == Status::Fine {
        return Ok(());
    }
    let with_marks = rows(result, true);
    let has_room = column_widths(&with_marks).iter().map(|column| column + 2).sum::<usize>() <= width + 2;
    table(&mut out, "", &if has_room { with_marks } else { rows(result, false) })?;
    let cells = result.graded.iter().flat_map(|graded| cells(graded, has_room));
    let used = anstream::adapter::strip_str(&String::from_iter(cells)).to_string();
    let entries = LEGEND.iter().filter(|(mark, _)| used.contains(mark));
    let key: Vec<String> = entries.map(|(mark, words)| format!("{mark} {words}")).collect();
    if !key.is_empty() {
        writeln!(out, "{}", paint(DIM, wrapped(&key.join(", "), "", width).trim_end()))?;
    }

    for (index, problem) in result.problems.iter().enumerate() {
        // The first attempt's limits are those of its language.
        let mut attempts = result.best_attempts(index);
        if let Some(about) = attempts.find_map(|attempt| about(attempt.results.first()?.job.plan)) {
            writeln!(out, "{}: {about}", show(&problem.title))?;
        }
    }

    let hardest = result.hardest_tests();
    if !hardest.is_empty() {
        writeln!(out, "\n{}", paint(BOLD, "the tests that most submitters fail:"))?;
        let rows = Vec::from_iter(
            hardest.iter().map(|(input, failures, of)| vec![show(input), format!("{failures} of {of}")]),
        );
        table(&mut out, "  ", &rows)?;
    }
    let remarks = remarks::of_class(result);
    if !remarks.is_empty() {
        writeln!(out, "\n{}", remarks.join("\n"))?;
    }
    out.flush()
}

pub fn csv(out: impl Write, result: &GradeResult) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let titles = result.problems.iter().map(|problem| as_text(&problem.title));
    let sums = ["passed", "total", "points", "late"].map(str::to_owned);
    writer.write_record(["name".to_owned()].into_iter().chain(titles).chain(sums))?;
    for graded in &result.graded {
        let count = |attempt: &Attempt| {
            if attempt.has_trouble() { OPEN.to_owned() } else { attempt.passed().to_string() }
        };
        let counts = graded.counted().map(|attempt| attempt.map(count).unwrap_or_default());
        let sums = [graded.passed(), Some(case_count(result.problems)), graded.points()]
            .map(|sum| sum.map(|sum| sum.to_string()).unwrap_or_default());
        let sums = sums.into_iter().chain([if graded.is_late() { "late" } else { "" }.to_owned()]);
        writer.write_record([as_text(&graded.submitter.name)].into_iter().chain(counts).chain(sums))?;
    }
    writer.flush()
}

/// The CSV as a file for a spreadsheet.
pub fn csv_file(result: &GradeResult) -> io::Result<Vec<u8>> {
    let mut bytes: Vec<u8> = BYTE_ORDER_MARK.into();
    csv(&mut bytes, result)?;
    Ok(bytes)
}

/// A spreadsheet takes a cell that starts like a formula for one, unless an apostrophe comes first.
fn as_text(name: &str) -> String {
    let name = printable(name.as_bytes());
    if name.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{name}") } else { name }
}

pub fn json(mut json: Json<impl Write>, result: &GradeResult) -> io::Result<()> {
    let mut submitters: Vec<serde_json::Value> = Vec::new();
    for graded in &result.graded {
        for (rank, attempt) in graded.attempts.iter().flat_map(|attempts| attempts.iter().enumerate()) {
            for refused in Refusals::of(&attempt.results).list {
                let mut entry = refusals::json(&refused);
                entry["submitter"] = graded.submitter.name.as_str().into();
                json.refusals.push(entry);
            }
            for case in &attempt.results {
                json.record(&Record {
                    submitter: Some(&graded.submitter.name),
                    counted: Some(rank == 0),
                    ..Record::of_result(case)
                })?;
            }
        }
        let scores = result.problems.iter().zip(graded.counted()).map(|(problem, attempt)| {
            let passed = attempt.filter(|attempt| !attempt.has_trouble()).map(Attempt::passed);
            (problem.title.clone(), passed.into())
        });
        let scores: serde_json::Map<String, serde_json::Value> = scores.collect();
        let (name, passed, total) = (&graded.submitter.name, graded.passed(), case_count(result.problems));
        let attempts = result.problems.iter().zip(graded.counted());
        let open = attempts.filter(|(_, attempt)| attempt.is_some_and(Attempt::has_trouble));
        submitters.push(json!({
            "name": name, "problems": scores, "passed": passed, "total": total,
            "trouble": Vec::from_iter(open.map(|(problem, _)| &problem.title)),
            "off_roster": graded.submitter.is_off_roster, "points": graded.points(), "late": graded.is_late(),
        }));
    }
    let unmatched = result.graded.iter().flat_map(|graded| &graded.submitter.unmatched).chain(result.unowned);
    let unmatched = Vec::from_iter(
        unmatched.map(|unmatched| json!({ "file": path_text(&unmatched.file), "reason": unmatched.reason })),
    );
    json.also_left_out.clone_from(&unmatched);
    json.end(&json!({ "submitters": submitters, "unmatched": unmatched, "sandbox": result.is_confined, "reused": result.reused }))
}
