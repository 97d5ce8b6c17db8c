//! `cowbatch run`: evaluate each job, store its output, and report it.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;

use super::batch::{Batch, compile};
use super::checker_trial::{run_unjudged, try_checkers};
use super::reports::{QUICK_CHUNK, Reports};
use super::runner::{Collector, Runner};
use super::{Context, targets};
use crate::base::{Progress, Status, disk, path_text, show};
use crate::cases::discover;
use crate::cases::store::OutputStore;
use crate::cli::args::RunArgs;
use crate::cli::{self, shell};
use crate::judging::{Job, Options, Worker};
use crate::program::catch_interrupts;

pub fn run(args: &RunArgs, context: &Context) -> Result<Status> {
    let batch = batch(args, context)?;
    let store = OutputStore::new(&batch.suite, args.outputs.out_dir.as_deref());
    let jobs = batch.jobs(args.outputs.shard);
    let reports = Reports::new(context, &args.automation, &store.protected, jobs.len())?;
    let mut reports = reports.with_page(args.html.as_deref(), &store.protected)?;
    catch_interrupts()?;
    let chunk = if compile(&jobs, context) { 1 } else { QUICK_CHUNK };

    try_checkers(&jobs, context, run_unjudged);
    let runner = Runner::new(&jobs, &store, args.automation.fail_fast);
    let mut collector = Collector::default();
    context.console.start("running", jobs.len());
    let start = |worker: &mut Worker, indexes| runner.start_chunk(worker, indexes);
    context.workers.in_chunks(jobs.len(), chunk, start, |started| {
        reports.add(&collector.finish(&runner, started));
        ControlFlow::Continue(())
    });

    reports.summary.unused_answer = collector.unchecked.iter().find_map(unused_answer);
    reports.summary.debug_command =
        collector.first_failure.map(|job| debug_command(&job, &jobs, args, context));
    let status = reports.finish(batch.trouble.as_deref());
    // The process is about to end, and freeing each case one by one would only delay that.
    std::mem::forget(batch.suite);
    status
}

/// The cases and solutions that the arguments name. `list` shares it.
pub fn batch(args: &RunArgs, context: &Context) -> Result<Batch> {
    let mut options = cli::options(&args.running, &args.judging)?;
    if args.automation.require_answers {
        options.flags.require_answers = Some(true);
    }
    let options = Options {
        sources_dir: args.solutions.clone(),
        skip_unknown: args.automation.skip_unknown,
        ..options
    };
    let mut batch = targets::batch(&args.cases, options, context)?;
    batch.suite.folders.iter_mut().for_each(|folder| folder.out_is_output = args.overwrite);
    Ok(batch)
}

fn unused_answer(job: &Job) -> Option<String> {
    let path = discover::unused_answer(job.folder, job.case)?;
    let name = path.file_name()?.to_string_lossy().replacen(job.case.stem().to_str()?, "{}", 1);
    let folder = disk::parent(&path);
    let folder = folder.strip_prefix(&job.folder.path).ok().or(folder.file_name().map(Path::new))?;
    let pattern = shell::quote(path_text(&folder.join(name)).as_ref().as_ref());
    Some(format!("{} looks like an answer; to use it, add --answers {pattern}", show(&path)))
}

/// The `debug` command that looks into the failure of `job`.
fn debug_command(job: &Job, jobs: &[Job], args: &RunArgs, context: &Context) -> String {
    let is_own = |other: &Job| other.plan.solver_name() == job.plan.solver_name();
    if !args.running.solution.is_empty() || jobs.iter().all(is_own) {
        let paths: Vec<&Path> = context.typed_paths(&args.cases).iter().map(|path| &**path).collect();
        return context.debug_command(&paths, job.plan);
    }
    let (folder, input) = (&job.folder.path, job.input_path());
    let own_cases = jobs.iter().filter(|other| other.folder.id == job.folder.id && is_own(other)).count();
    let has_folders_below =
        jobs.iter().any(|other| other.folder.path != *folder && other.folder.path.starts_with(folder));
    let has_patterns = args.cases.inputs.is_some() || args.cases.answers.is_some();
    let is_whole_folder = own_cases == job.folder.cases.len() && !has_folders_below && !has_patterns;
    context.debug_command(&[if is_whole_folder { disk::here(folder) } else { &input }], job.plan)
}
