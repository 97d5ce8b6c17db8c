//! What every command is given: the terminal, the workers and its own arguments.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;

use anyhow::{Context as _, Result, bail};
use clap::{ArgMatches, ColorChoice};

use super::written;
use crate::base::disk::read_up_to;
use crate::base::{DiffSize, Judgement, Status, lock, show, source_with_lf};
use crate::cases::discover::LeftOut;
use crate::cli::args::{General, ReportFormat};
use crate::cli::report::{Console, Json, Verbosity, left_out, notes};
use crate::debug::{Engine, Setup, Tools};
use crate::judging::{CaseResult, Job, Options, Selector, UnusedAnswers, Workers};
use crate::program::MB;

const HOW_TO_END: &str =
    if cfg!(windows) { "then press Enter, Ctrl-Z and Enter" } else { "then press Enter and Ctrl-D" };

pub struct Context {
    pub console: Console,
    pub format: ReportFormat,
    pub workers: Workers,
    /// The command's arguments as they were typed.
    pub matches: ArgMatches,
    /// The files that the command has not used.
    pub left_out: Mutex<Vec<LeftOut>>,
}

impl Context {
    pub fn new(general: &General, mut matches: ArgMatches) -> Self {
        let colour = match general.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        let verbosity = match (general.quiet, general.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::Verbose,
            _ => Verbosity::Normal,
        };
        let jobs =
            general.jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let matches = matches.remove_subcommand().map(|(_, matches)| matches).unwrap_or_default();
        Self {
            console: Console::new(colour, verbosity),
            format: general.format,
            workers: Workers::new(jobs),
            matches,
            left_out: Mutex::default(),
        }
    }

    /// Names the files on standard error, and keeps them for the JSON document.
    pub fn leave_out(&self, files: Vec<LeftOut>) {
        left_out::say(&self.console, &files);
        lock(&self.left_out).extend(files);
    }

    /// The same for the answers that gave way to others, once the results show which those are.
    pub fn leave_out_answers<'a>(&self, results: impl IntoIterator<Item = &'a CaseResult<'a>>) {
        let mut unused = UnusedAnswers::default();
        results.into_iter().for_each(|result| unused.add(result));
        self.leave_out(unused.finish());
    }

    /// A JSON document, which will name the files that have been left out by its end.
    pub fn json(&self) -> Json<'_, impl Write + Send> {
        Json::new(self.console.raw(), Some(&self.left_out))
    }

    /// Says which configuration was read, unless the user named it or it is in the current folder.
    pub fn selector(&self, options: Options) -> Result<Selector> {
        let is_named = self.matches.try_get_raw("config").is_ok_and(|typed| typed.is_some());
        if let Some(path) = &options.config.path
            && (self.console.verbosity == Verbosity::Verbose || (!is_named && path.starts_with("..")))
        {
            self.console.inform(format_args!("the settings are from {}", show(path)));
        }
        Selector::new(options)
    }

    pub fn setup<'a>(&'a self, tools: &'a Tools, seed: u64) -> Setup<'a> {
        Setup { tools, seed, workers: &self.workers, progress: &self.console, stated: None }
    }

    /// An engine that has learnt the format of the jobs' tests, and whose tools work on them.
    pub fn engine_like<'a>(&self, jobs: &[Job<'a>], setup: Setup<'a>) -> Result<Engine<'a>> {
        setup.tools.prepare(&self.workers).map_err(Judgement::into_error)?;
        let study = Engine::of_tests(jobs, None, &jobs[0], setup)?;
        if let Some(format) = study.engine.format() {
            self.console.inform(format_args!("the format, as {}:", notes::origin(format)));
            format.describe().iter().for_each(|line| self.console.inform(format_args!("  {line}")));
        }
        if let Some(reason) = study.format_fault {
            bail!("cannot learn the input format: {reason}");
        }
        if let Some(fault) = study.validator_fault.or(study.reference_fault) {
            bail!("{fault}");
        }
        Ok(study.engine)
    }

    /// All of standard input. Someone at a terminal is told what to type, and how to end it.
    pub fn ask(&self, prompt: &str, limit_mb: u64) -> Result<String> {
        if io::stdin().is_terminal() {
            self.console.say(format_args!("{prompt}, {HOW_TO_END}:"));
        }
        let bytes = read_up_to(io::stdin(), limit_mb * MB).context("cannot read standard input")?;
        let bytes = bytes.with_context(|| format!("the text is longer than the limit of {limit_mb} MB"))?;
        Ok(String::from_utf8_lossy(&source_with_lf(&bytes)).into_owned())
    }

    pub fn diff_size(&self) -> DiffSize {
        if self.console.verbosity == Verbosity::Verbose { DiffSize::Whole } else { DiffSize::Short }
    }

    pub fn print(&self, bytes: &[u8]) -> Result<Status> {
        let mut out = self.console.raw();
        written(out.write_all(bytes).and_then(|()| out.flush()))?;
        Ok(Status::Fine)
    }

    /// The exit status once the report is written. `trouble` is printed, and overrides the cases' status.
    pub fn conclude(&self, status: Status, trouble: Option<&str>) -> Status {
        let Some(message) = trouble else { return status };
        self.console.error(message);
        Status::Trouble
    }
}
