//! The commands, one to a file, and the way from the command line to one of them.

mod accept;
mod add;
mod advice;
mod batch;
mod check;
mod checker_trial;
mod class_reports;
mod confinement;
mod context;
mod debug;
mod generate;
mod grade;
mod largest;
mod list;
mod reports;
mod run;
mod runner;
mod solve;
mod stress;
mod targets;
mod typed;
mod watch;

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result, ensure};
use clap::FromArgMatches;

use self::context::Context;
use crate::base::{Status, interrupt};
use crate::cases::store::{ProtectedPaths, ReportFile};
use crate::cli::args::{Cli, ReportFormat, Subcommand};
use crate::cli::report::{Json, Junit, html};
use crate::cli::usage;
use crate::program;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    if let Some(served) = serve_internal(&Vec::from_iter(std::env::args_os())) {
        return if served.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let matches = usage::command().try_get_matches();
    let parsed = matches.and_then(|matches| Ok((Cli::from_arg_matches(&matches)?, matches)));
    let (Cli { command, general }, matches) = parsed.unwrap_or_else(|error| refuse(usage::improved(error)));
    let context = Context::new(&general, matches);
    let status = dispatch(&command, &context).unwrap_or_else(|error| {
        let message = format!("{error:#}");
        context.console.stop();
        context.console.error(&message);
        let prints_data = matches!(command, Subcommand::Solve(_) | Subcommand::Completions { .. });
        let needs_json =
            context.format == ReportFormat::Json && !prints_data && !context.console.has_printed();
        report_trouble(&message, needs_json, junit_path(&command), html_path(&command));
        Status::Trouble
    });
    if interrupt::requested() {
        context.console.say("interrupted");
    }
    ExitCode::from(interrupt::exit_code().unwrap_or(status as u8))
}

fn dispatch(command: &Subcommand, context: &Context) -> Result<Status> {
    let is_grade = matches!(command, Subcommand::Grade(_));
    ensure!(is_grade || context.format != ReportFormat::Csv, "only `grade` has --format csv");
    match command {
        Subcommand::Add { source } => add::add(source, context),
        Subcommand::Run(args) if typed::is_asked_for(args) => typed::run(args, context),
        Subcommand::Run(args) if args.watch => watch::watch(context),
        Subcommand::Run(args) => watch::log_if_watched().and_then(|()| run::run(args, context)),
        Subcommand::Debug(args) => debug::debug(args, context),
        Subcommand::Stress(args) => stress::stress(args, context),
        Subcommand::Grade(args) => grade::grade(args, context),
        Subcommand::Gen(args) => generate::generate(args, context),
        Subcommand::Accept(args) => accept::accept(args, context),
        Subcommand::List(args) => list::list(args, context),
        Subcommand::Check(args) => check::check(args, context),
        Subcommand::Solve(args) => solve::solve(args, context),
        Subcommand::Completions { shell } => {
            // clap_complete panics if it cannot write, so it is given memory.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut usage::command(), "cowbatch", &mut script);
            context.print(&script)
        }
    }
}

/// The work of the processes that cowbatch starts for itself. `None` for a user's command.
fn serve_internal(arguments: &[OsString]) -> Option<Result<()>> {
    match arguments {
        #[cfg(unix)]
        [_, flag, scratch] if flag == program::HELPER_FLAG => {
            Some(program::serve_as_helper(scratch.as_ref()))
        }
        [_, flag, files @ ..] if flag == program::PROBE_FLAG => Some(program::serve_as_probe(files)),
        [_, flag, request] if flag == program::PRECOMPILE_FLAG => {
            Some(program::precompile_in_background(request))
        }
        _ => None,
    }
}

/// Ends the process with the help that was asked for, or with a usage error.
fn refuse(error: clap::Error) -> ! {
    if error.use_stderr() {
        let message =
            error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned();
        let needs_json = usage::raw_value("--format").is_some_and(|format| format == Path::new("json"));
        report_trouble(
            &message,
            needs_json,
            usage::raw_value("--junit").as_deref(),
            usage::raw_value("--html").as_deref(),
        );
    }
    error.exit()
}

fn junit_path(command: &Subcommand) -> Option<&Path> {
    match command {
        Subcommand::Run(args) => args.automation.junit.as_deref(),
        Subcommand::Check(args) => args.automation.junit.as_deref(),
        _ => None,
    }
}

fn html_path(command: &Subcommand) -> Option<&Path> {
    match command {
        Subcommand::Run(args) => args.html.as_deref(),
        Subcommand::Debug(args) => args.html.as_deref(),
        _ => None,
    }
}

/// A script must get a document, and a CI server must not read the last run's green report.
/// The trouble itself is on standard error already, so a failure here adds nothing.
fn report_trouble(message: &str, needs_json: bool, junit_path: Option<&Path>, html_path: Option<&Path>) {
    if needs_json {
        let _ = Json::new(io::stdout(), None).end_with_trouble(Some(message));
    }
    let own_file = |path: Option<&Path>, signature: &'static str| {
        ReportFile::reserve(path?, signature, &ProtectedPaths::default())
            .ok()
            .filter(|file| !file.is_foreign())
    };
    if let Some(file) = own_file(junit_path, Junit::SIGNATURE) {
        let mut junit = Junit::default();
        junit.add_trouble(message);
        let _ = file.write(junit.finish().as_bytes());
    }
    if let Some(file) = own_file(html_path, html::SIGNATURE) {
        let _ = html::trouble(message).and_then(|page| file.write(&page));
    }
}

fn written(result: io::Result<()>) -> Result<()> {
    result.context("cannot write to standard output")
}
