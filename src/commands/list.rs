//! `cowbatch list`: what `run` would do.

use anyhow::Result;

use super::batch::case_files;
use super::{Context, run, written};
use crate::cli::args::{ReportFormat, Run};
use crate::job::Job;
use crate::pipeline::Solver;
use crate::report::listing::{self, Listed, Readiness};
use crate::store::OutputStore;
use crate::verdict::{Status, Verdict};
use crate::worker::Worker;

pub fn list(args: &Run, context: &Context) -> Result<Status> {
    let batch = run::batch(args, context)?;
    let store = OutputStore::new(&batch.suite, args.outputs.out_dir.as_deref());
    let jobs = batch.jobs(args.outputs.shard);
    let cases: Vec<Listed> =
        context.workers.map(jobs.len(), |worker, index| list_one(worker, &jobs[index], &store));

    // Cases that no source matches are only a warning here, since `list` is the way to look at them.
    let (trouble, warning) =
        if jobs.is_empty() { (batch.trouble.as_deref(), None) } else { (None, batch.trouble.as_deref()) };
    let console = &context.console;
    console.warn_all(warning);
    console.stop();
    written(match context.format {
        ReportFormat::Json => listing::json(
            console.raw(),
            cases.iter().map(|case| (&case.files, case.judgement(), &[][..])),
            trouble,
        ),
        _ => listing::list(console.styled(), &cases, console.verbosity),
    })?;
    let has_errors = cases.iter().any(|case| matches!(case.readiness, Readiness::Error(_)));
    Ok(context.conclude(if has_errors { Status::Trouble } else { Status::Fine }, trouble))
}

fn list_one<'a>(worker: &mut Worker, job: &Job<'a>, store: &OutputStore) -> Listed<'a> {
    let mut files = case_files(job);
    let answer = match job.read_answer(worker) {
        Ok(answer) => answer,
        Err(cause) => return Listed { files, readiness: Readiness::Error(format!("{cause:#}")) },
    };
    files.answer = answer.map(|answer| job.folder.path_of(answer.entry));
    files.output = store.of(job.folder).destination(job.case, answer, job.subfolder);
    let readiness = match &job.plan.solver {
        Solver::Missing(why) if why.verdict == Verdict::Error => {
            Readiness::Error(why.message.clone().unwrap_or_default())
        }
        Solver::Missing(why) => Readiness::Unknown(why.message.clone().unwrap_or_default()),
        _ => Readiness::Ready,
    };
    Listed { files, readiness }
}
