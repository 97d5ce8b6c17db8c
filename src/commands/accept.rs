//! `cowbatch accept`: make reviewed outputs the answers.

use anyhow::Result;

use super::batch::{Batch, FolderCloser, case_files};
use super::{Context, written};
use crate::cli::args::{Accept, JudgeFlags, ReportFormat, Running};
use crate::job::Job;
use crate::report::listing::{self, Acceptance, Accepted, CaseFiles};
use crate::schedule::Progress;
use crate::select::Options;
use crate::store::{Candidate, OutputResolver, OutputStore};
use crate::text::show;
use crate::verdict::Status;
use crate::worker::Worker;
use crate::{cli, interrupt};

pub fn accept(args: &Accept, context: &Context) -> Result<Status> {
    let options =
        Options { needs_no_solver: true, ..cli::options(&Running::default(), &JudgeFlags::default())? };
    let batch = Batch::new(&args.cases, options, context)?;
    let store = OutputStore::new(&batch.suite, args.outputs.out_dir.as_deref());
    let jobs = batch.jobs(args.outputs.shard);
    let closer = FolderCloser::new(&jobs);
    interrupt::catch()?;

    let console = &context.console;
    console.start("accepting", jobs.len());
    let cases: Vec<Accepted> = context.workers.map(jobs.len(), |worker, index| {
        let (job, mut files) = (&jobs[index], case_files(&jobs[index]));
        let acceptance = accept_one(worker, job, store.of(job.folder), &mut files, args.overwrite)
            .unwrap_or_else(|cause| Acceptance::Error(format!("{cause:#}")));
        closer.done(index, store.of(job.folder), &mut worker.writer);
        console.tick();
        Accepted { files, acceptance, warnings: std::mem::take(&mut worker.writer.warnings) }
    });
    console.warn_all(cases.iter().flat_map(|case| &case.warnings));
    console.stop();

    let trouble = batch.trouble.as_deref();
    written(match context.format {
        ReportFormat::Json => listing::json(
            console.raw(),
            cases.iter().map(|case| (&case.files, case.judgement(), &*case.warnings)),
            trouble,
        ),
        _ => listing::accepted(console.styled(), &cases, console.verbosity),
    })?;
    let has_errors = cases.iter().any(|case| matches!(case.acceptance, Acceptance::Error(_)));
    Ok(context.conclude(if has_errors { Status::Trouble } else { Status::Fine }, trouble))
}

fn accept_one(
    worker: &mut Worker,
    job: &Job,
    resolver: &OutputResolver,
    files: &mut CaseFiles,
    overwrite: bool,
) -> Result<Acceptance> {
    if interrupt::requested() {
        return Ok(Acceptance::Left("the run stopped before this case"));
    }
    files.answer = job.read_answer(worker)?.map(|answer| job.folder.path_of(answer.entry));
    job.read_input(worker)?;
    let Worker { writer, input, buffers, answer, .. } = worker;
    let (path, is_stale) = match resolver.candidate(writer, job.case, input, &mut buffers.output)? {
        Candidate::None => return Ok(Acceptance::Left("there is no output that cowbatch wrote")),
        Candidate::Fresh(path) => (path, false),
        Candidate::Stale(path) => (path, true),
    };
    files.output = Some(path);
    if files.answer.is_some() && buffers.output == *answer {
        return Ok(Acceptance::Left("the output is the answer already"));
    }
    let refusal = if is_stale {
        "the input has changed since its output was made; run it again first"
    } else if files.answer.is_some() && !overwrite {
        "it has another answer, and replacing that needs --overwrite"
    } else {
        files.answer = Some(resolver.accept(writer, job.case, &buffers.output)?);
        return Ok(Acceptance::Written);
    };
    writer.warnings.push(format!("{}: {refusal}", show(&files.input)));
    Ok(Acceptance::Left(refusal))
}
