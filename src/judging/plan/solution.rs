//! A user's solution with its limits, and the files that it is offered.

use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::{Buffers, Evaluation, TestData};
use crate::base::{Hint, Judgement, Status, Verdict, regex};
use crate::judging::matching::{Identity, NameOrigin, ProblemName};
use crate::problems;
use crate::program::{
    Io, IoFiles, Limits, Program, ProgramRun, RunInput, has_slow_cin, is_plain_name, stderr_excerpt,
    stdout_excerpt,
};

/// How many names from the case's path to offer as NAME. Folders further up are not about the problem.
const MAX_NAMES_FROM_PATH: usize = 6;

/// Even a slow `cin` reads a shorter input in a small part of the time limit.
const LONG_INPUT_BYTES: usize = 200_000;

/// In an error message.
static INPUT_FILE: LazyLock<Regex> = LazyLock::new(|| regex(r#"\.in["':\s]"#));

#[derive(Clone)]
pub struct Solution {
    pub program: Arc<Program>,
    pub limits: Limits,
    pub io: Io,
    /// Whether `input.txt` and `output.txt` work too, if the source names them.
    pub may_use_local_files: bool,
}

impl Solution {
    pub fn new(program: Arc<Program>, limits: Limits, io: Io) -> Self {
        Self { program, limits, io, may_use_local_files: true }
    }

    /// Runs it, and leaves its output in `buffers`. An error means that it never started.
    pub fn run(
        &self,
        buffers: &mut Buffers,
        problem: &Identity,
        test: TestData,
    ) -> Result<ProgramRun, Judgement> {
        let io_files = self.io_files(problem, test);
        let input = self.run_input(test, &io_files);
        let limits = self.limits.with_room_for(test.answer.unwrap_or_default());
        self.program.run(&mut buffers.executor, limits, &[], input, buffers.output.to_mut())
    }

    /// Opens a debugger on it. See [`Program::step`].
    pub fn step(
        &self,
        buffers: &mut Buffers,
        problem: &Identity,
        test: TestData,
        lines: &[usize],
        ready: impl FnOnce(Option<usize>, &str),
    ) -> anyhow::Result<()> {
        let io_files = self.io_files(problem, test);
        self.program.step(&mut buffers.executor, self.limits, self.run_input(test, &io_files), lines, ready)
    }

    fn run_input<'a>(&self, test: TestData<'a>, io_files: &'a IoFiles) -> RunInput<'a> {
        RunInput {
            input: test.input,
            io: self.io,
            io_files: Some(io_files),
            files: test.files,
            copies: &[],
            is_solution: true,
        }
    }

    pub(super) fn evaluate(
        &self,
        buffers: &mut Buffers,
        problem: &Identity,
        test: TestData,
        judge: impl FnOnce(&mut Buffers) -> Judgement,
    ) -> Evaluation {
        let mut run = match self.run(buffers, problem, test) {
            Ok(run) => run,
            Err(judgement) => return judgement.into(),
        };
        let ended_well = run.failure.is_none();
        let mut judgement = run.failure.take().unwrap_or_else(|| judge(buffers));
        if judgement.verdict.status() == Status::Failed && judgement.verdict != Verdict::BadAnswer {
            judgement.hint =
                judgement.hint.or_else(|| self.hint(judgement.verdict, &run, problem, test.input));
            judgement.stderr = stderr_excerpt(&run.stderr);
            let printed =
                run.unused_stdout.or_else(|| if ended_well { None } else { stdout_excerpt(&buffers.output) });
            judgement.stdout = printed.map(Into::into);
        } else if judgement.verdict.is_fine() {
            judgement.stderr = stderr_excerpt(&run.stderr);
        }
        let has_output = ended_well && judgement.verdict != Verdict::NoOutput;
        Evaluation {
            has_output,
            usage: Some(run.usage),
            termination: Some(run.termination),
            stderr: run.stderr,
            output_file: run.output_file,
            ..judgement.into()
        }
    }

    fn hint(&self, verdict: Verdict, run: &ProgramRun, problem: &Identity, input: &[u8]) -> Option<Hint> {
        if verdict == Verdict::TimeLimit
            && input.len() >= LONG_INPUT_BYTES
            && self.program.binary().is_some_and(|binary| has_slow_cin(&binary))
        {
            return Some(Hint::SlowCin);
        }
        if verdict == Verdict::NoOutput && run.unused_stdout.is_some() {
            return Some(Hint::PrintedInsteadOfFile);
        }
        if problem.name.is_some() || problem.download.is_some() || self.io == Io::Stdio {
            return None;
        }
        let has_source = self.program.source.as_ref().is_some_and(|source| !source.bytes.is_empty());
        // A template may hold a `setIO` that is never called, so that counts only if the program fails in silence.
        let is_silent = run.stderr.is_empty() && matches!(verdict, Verdict::NoOutput | Verdict::RuntimeError);
        let may_open_file = INPUT_FILE.is_match(&String::from_utf8_lossy(&run.stderr))
            || run.output_file.as_ref().is_some_and(|file| file.ends_with(".out"))
            || (self.program.hints.joins_input_name && is_silent)
            || (!has_source && verdict == Verdict::NoOutput);
        if may_open_file { Some(Hint::MayNeedFileName) } else { None }
    }

    fn io_files(&self, problem: &Identity, test: TestData) -> IoFiles {
        let (name, download) = (problem.name.as_ref(), problem.download.as_ref());
        let listed = download.filter(|download| download.is_listed).map(|download| &*download.problem);
        let known = match name {
            _ if listed.is_some() && !name.is_some_and(ProblemName::is_typed_file_name) => listed,
            Some(name) if name.origin != NameOrigin::Solution => Some(name.text.as_str()),
            _ => download.map(|download| &*download.problem),
        };
        // The grader knows one name only.
        let is_as_on_grader = self.io == Io::File && known.is_some();
        let names = match known {
            Some(known) if is_as_on_grader => [known].into_iter().chain(aliases(known)).collect(),
            _ => [Vec::from_iter(listed), self.likely_names(name.map(|name| name.text.as_str()), test.names)]
                .concat(),
        };
        let mut files = IoFiles { any_output: !is_as_on_grader, ..IoFiles::default() };
        for spelling in names.into_iter().flat_map(|name| [name.to_owned(), name.to_lowercase()]) {
            let input = format!("{spelling}.in");
            if is_plain_name(&spelling) && !files.inputs.contains(&input) {
                files.inputs.push(input);
                files.outputs.push(spelling + ".out");
            }
        }
        if self.may_use_local_files && !is_as_on_grader {
            files.inputs.extend(self.program.hints.local_inputs.iter().cloned());
            files.outputs.extend(self.program.hints.local_outputs.iter().cloned());
        }
        files
    }

    /// Each NAME whose `NAME.in` the solution might open, likeliest first.
    fn likely_names<'a>(&'a self, problem: Option<&'a str>, from_path: &[&'a str]) -> Vec<&'a str> {
        let hints = &self.program.hints;
        let mut names: Vec<&str> =
            problem.into_iter().chain(hints.stated()).chain(self.program.stem()).collect();
        names.extend(hints.guesses.iter().map(String::as_str));
        names.extend(problem.into_iter().flat_map(aliases));
        for &name in from_path.iter().take(MAX_NAMES_FROM_PATH) {
            names.push(name);
            // Beyond the name that was recognised, the path has nothing to add.
            if problem.is_some_and(|problem| problem.eq_ignore_ascii_case(name)) {
                break;
            }
        }
        names
    }
}

fn aliases(name: &str) -> impl Iterator<Item = &str> {
    problems::find(name).into_iter().flat_map(|problem| problem.names().iter().copied())
}
