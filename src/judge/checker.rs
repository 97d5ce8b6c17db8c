//! A user's checker, in testlib's protocol: `checker input output answer` exits with 0 to accept,
//! and with 1 or 2 to reject.

use bstr::ByteSlice;

use super::JudgeInput;
use crate::compile::Program;
use crate::diff::{Diff, DiffOptions};
use crate::execute::{Executor, Io, Limits, RunInput, stderr_excerpt};
use crate::text::as_on_grader;
use crate::verdict::{Judgement, Verdict};

const CHECKER: &str = "the checker";
const NO_ANSWER_HINT: &str = "the case has no answer file, so the checker was given an empty one";

pub fn judge(checker: &Program, executor: &mut Executor, given: JudgeInput) -> Judgement {
    let (output, answer) = (as_on_grader(given.output), as_on_grader(given.answer.unwrap_or_default()));
    let files = [("input", given.input), ("output", &*output), ("answer", &*answer)];
    let (input, mut printed) = (RunInput { files: &files, io: Io::Stdio, ..RunInput::default() }, Vec::new());
    let run = match checker.run(executor, Limits::TOOL, &files.map(|(name, _)| name), input, &mut printed) {
        Ok(run) => run,
        Err(judgement) => return judgement.attribute_to(CHECKER),
    };
    let hint = if given.answer.is_none() { Some(NO_ANSWER_HINT) } else { None };
    let reason = stderr_excerpt(&run.stderr).unwrap_or_default().replace('\n', " ");
    let has_crashed = run.has_crashed();
    let message = match (run.failure, partial_score(&printed)) {
        (Some(failure), _) => {
            if has_crashed || !matches!(run.exit_code, Some(1 | 2)) {
                return Judgement { hint, ..failure.attribute_to(CHECKER) };
            }
            if reason.is_empty() { "the checker rejected it".to_owned() } else { reason }
        }
        (None, Some(score)) => with_reason(&format!("the checker gave a score of {score}"), &reason),
        (None, None) if is_partial_result(&run.stderr) || is_partial_result(&printed) => {
            with_reason("the checker gave only part of the score", &reason)
        }
        (None, None) => return Verdict::Passed.into(),
    };
    let options = DiffOptions { size: given.diff_size, ..DiffOptions::default() };
    let diff = given.answer.map(|_| Diff::new(answer.lines(), output.lines(), options));
    Judgement { diff, hint, ..Judgement::new(Verdict::WrongAnswer, message) }
}

fn with_reason(message: &str, reason: &str) -> String {
    if reason.is_empty() { message.to_owned() } else { format!("{message}; {reason}") }
}

/// A checker for CMS always exits with 0, and prints a score from 0 to 1.
fn partial_score(printed: &[u8]) -> Option<f64> {
    let score: f64 = printed.trim_ascii().lines().next()?.to_str().ok()?.trim().parse().ok()?;
    if score < 1.0 { Some(score) } else { None }
}

/// testlib's `_pc` and `_points`, which can come with the exit code 0.
fn is_partial_result(message: &[u8]) -> bool {
    let has_points = |line: &[u8]| {
        line.strip_prefix(b"points ").is_some_and(|rest| rest.first().is_some_and(u8::is_ascii_digit))
    };
    message.lines().any(|line| line.starts_with(b"partially correct") || has_points(line))
}
