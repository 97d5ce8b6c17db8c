//! `cowbatch gen`: write new cases.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context as _, Result, ensure};

use super::Context;
use super::batch::{Batch, load_tools};
use crate::base::{Judgement, Progress, Status, count, interrupt, lock, path_text, quote, show};
use crate::cases::discover::CaseData;
use crate::cases::store::SeriesWriter;
use crate::cli;
use crate::cli::args::{GenArgs, ReportFormat};
use crate::cli::report::{Verbosity, json, notes};
use crate::debug::{DropReason, Dropped, Engine, Inputs, Setup, Sizes, stated_format};
use crate::judging::{Options, Worker};
use crate::problems;
use crate::program::{catch_interrupts, is_plain_name};

/// Cases are made so many at a time, which bounds the memory that they take while they wait to be written.
const CASES_AT_ONCE: usize = 64;

pub fn generate(args: &GenArgs, context: &Context) -> Result<Status> {
    let name = match (&args.like, &args.generator) {
        (Some(tests), _) => like_tests(tests, args, context)?,
        (None, Some(generator)) => by_generator(generator, args, context)?,
        (None, None) => built_in(args, context)?,
    };
    context.console.stop();
    let GenArgs { count: made, seed, dir, .. } = args;
    let report = match context.format {
        _ if interrupt::requested() => String::new(),
        ReportFormat::Json => {
            let document = serde_json::json!({
                "version": json::VERSION, "program": name, "folder": path_text(dir), "count": made, "seed": seed
            });
            format!("{document}\n")
        }
        _ if context.console.verbosity == Verbosity::Quiet => String::new(),
        _ => format!("wrote {} of {} to {} (seed {seed})\n", count(*made, "case"), show(name), show(dir)),
    };
    context.print(report.as_bytes())
}

/// Returns the name that the cases were given, as the next two do too.
fn built_in<'a>(args: &GenArgs, context: &Context) -> Result<&'a str> {
    let problem =
        problems::require(&args.name).context("this needs --like and some tests, or a --generator")?;
    let has_tools = args.tools.reference.is_some() || args.tools.validator.is_some();
    ensure!(!has_tools, "--reference and --validator go with --like or --generator");
    catch_interrupts()?;
    write(args, problem.name(), context, |_, index| {
        let (parsed, mut answer) = (problem.generate(args.seed, index), Vec::new());
        parsed.solve(&mut answer);
        Ok(CaseData { input: parsed.to_string().into(), answer: Some(answer) })
    })?;
    Ok(problem.name())
}

fn like_tests<'a>(tests: &Path, args: &'a GenArgs, context: &Context) -> Result<&'a str> {
    let mut batch = Batch::like(tests, Some(args.name.clone()), options(args)?, context)?;
    let tools = load_tools(&args.tools, None, &mut batch.selector)?;
    catch_interrupts()?;
    let jobs = batch.jobs(None);
    let stated = stated_format(&jobs, &context.workers)?;
    let engine =
        context.engine_like(&jobs, Setup { stated: stated.as_ref(), ..context.setup(&tools, args.seed) })?;
    write_made(&engine, args, context)?;
    if tools.validator.is_none() && stated.is_some() {
        context.console.inform(notes::FIT_THE_PAGE);
    } else if tools.validator.is_none() {
        context.console.inform("the inputs fit the pattern of the official tests, and may go below their smallest sizes; check them against the statement");
    }
    Ok(&args.name)
}

fn by_generator<'a>(generator: &Path, args: &'a GenArgs, context: &Context) -> Result<&'a str> {
    let mut selector = context.selector(options(args)?)?;
    let plan = selector.plan_by_name(&args.name, None)?.context("there is no problem to make cases of")?;
    let tools = load_tools(&args.tools, Some(generator), &mut selector)?;
    catch_interrupts()?;
    tools.prepare(&context.workers).map_err(Judgement::into_error)?;
    write_made(&Engine::of_plan(&plan, context.setup(&tools, args.seed)), args, context)?;
    Ok(&args.name)
}

fn options(args: &GenArgs) -> Result<Options> {
    ensure!(is_plain_name(&args.name), "{} cannot be the name of a program", quote(args.name.as_bytes()));
    Ok(Options { needs_no_solver: true, ..cli::default_options()? })
}

fn write_made(engine: &Engine, args: &GenArgs, context: &Context) -> Result<()> {
    let inputs = engine.inputs(Sizes::Spread(args.count)).context("there is nothing to make inputs from")?;
    // A case is made twice where files may be in the way, so what was dropped is kept by the case's index.
    let turned_down: Mutex<BTreeMap<usize, Vec<DropReason>>> = Mutex::default();
    write(args, &args.name, context, |worker, index| {
        let mut reasons: Vec<DropReason> = Vec::new();
        let case = engine.make_case(worker, &inputs, index, &mut reasons);
        let cause = reasons.last().map(ToString::to_string).unwrap_or_default();
        lock(&turned_down).insert(index, reasons);
        case?.with_context(|| {
            format!("none of {} inputs would do as case {}: {cause}", Inputs::TRIES, index + 1)
        })
    })?;
    let mut dropped = Dropped::default();
    lock(&turned_down).values().flatten().for_each(|reason| dropped.count(reason.clone()));
    notes::of_dropped(&dropped).iter().for_each(|sentence| context.console.inform(sentence));
    Ok(())
}

/// Without `--overwrite`, nothing is written if any file is in the way.
fn write(
    args: &GenArgs,
    name: &str,
    context: &Context,
    make: impl Fn(&mut Worker, usize) -> Result<CaseData> + Sync,
) -> Result<()> {
    let mut series = SeriesWriter::new(&args.dir, name)?;
    let mut outcome = Ok(());
    if !args.overwrite && series.has_earlier_cases() {
        outcome = for_each_case(args.count, context, &make, |number, case| series.check_free(number, case));
    }
    outcome = outcome
        .and_then(|()| for_each_case(args.count, context, &make, |number, case| series.write(number, case)));
    context.console.warn_all(series.finish());
    outcome
}

fn for_each_case(
    count: usize,
    context: &Context,
    make: &(impl Fn(&mut Worker, usize) -> Result<CaseData> + Sync),
    mut action: impl FnMut(usize, &CaseData) -> Result<()> + Send,
) -> Result<()> {
    context.console.start("generating", count);
    let mut outcome = Ok(());
    for first in (0..count).step_by(CASES_AT_ONCE) {
        let work = |worker: &mut Worker, offset: usize| (first + offset + 1, make(worker, first + offset));
        context.workers.in_order(CASES_AT_ONCE.min(count - first), work, |(number, case)| {
            if interrupt::requested() {
                return ControlFlow::Break(());
            }
            context.console.tick();
            outcome = case.and_then(|case| action(number, &case));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if outcome.is_err() || interrupt::requested() {
            break;
        }
    }
    outcome
}
