//! `cowbatch debug`: say why a solution fails.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::batch::{Batch, load_tools};
use super::{Context, written};
use crate::cli::args::{Debug, ReportFormat};
use crate::compile::{self, Program};
use crate::diagnose::{Builds, DebugResult, Investigation};
use crate::job::Job;
use crate::pipeline::{Solution, Solver};
use crate::report::debug as report;
use crate::schedule::Progress;
use crate::select::Options;
use crate::store::save_case;
use crate::text::{count, show};
use crate::verdict::{Judgement, Status, Verdict};
use crate::{cli, interrupt};

/// Shrinking stops so long after a solution's first case has started.
const TIME_FOR_EACH_SOLUTION: Duration = Duration::from_secs(27);

pub fn debug(args: &Debug, context: &Context) -> Result<Status> {
    let options =
        Options { sources_dir: args.solutions.clone(), ..cli::options(&args.running, &args.judging)? };
    let mut batch = Batch::new(&args.cases, options, context)?;
    if let Some(trouble) = &batch.trouble {
        bail!("{trouble}");
    }
    let tools = load_tools(&args.tools, None, &mut batch.selector)?;
    let groups = by_solution(&batch.jobs(None), context)?;
    let mut builds: Vec<Builds> = groups.iter().map(|(solution, _)| Builds::of(solution)).collect();
    interrupt::catch()?;

    let (console, workers) = (&context.console, &context.workers);
    let mut programs: Vec<&Program> = builds.iter().flat_map(Builds::programs).collect();
    programs.extend(groups.iter().flat_map(|(_, jobs)| jobs[0].plan.programs()).chain(tools.programs()));
    console.start("compiling", programs.len());
    compile::prepare_all(workers, &programs, || console.tick());
    tools.prepare(workers).map_err(Judgement::into_error)?;

    let mut results: Vec<DebugResult> = Vec::new();
    let mut saving: Result<()> = Ok(());
    for ((solution, jobs), builds) in groups.iter().zip(&mut builds) {
        let deadline = Instant::now() + TIME_FOR_EACH_SOLUTION;
        let setup = context.setup(&tools, args.seed);
        let mut result = Investigation { jobs, solution, setup, deadline }.run(builds)?;
        if let (Some(folder), Some((_, found))) = (&args.save, &result.small_input) {
            // What was found is shown even if it cannot be saved.
            match save_case(&found.failure.case, folder, jobs[0].name_to_save_under()) {
                Ok(path) => result.saved = Some(path),
                Err(cause) => saving = saving.and(Err(cause)),
            }
        }
        console.warn_all(result.results.iter().flat_map(|case| &case.warnings));
        results.push(result);
    }
    console.stop();
    written(match context.format {
        ReportFormat::Json => report::json(console.raw(), &results),
        _ => report::human(console.styled(), &results, console.verbosity, console.width()),
    })?;
    saving.map(|()| results.iter().map(DebugResult::status).max().unwrap_or(Status::Fine))
}

/// The jobs of each solution and problem. Cases without a solution are left out, with a warning.
fn by_solution<'a>(jobs: &[Job<'a>], context: &Context) -> Result<Vec<(&'a Solution, Vec<Job<'a>>)>> {
    let mut groups: Vec<(&Solution, Vec<Job>)> = Vec::new();
    for job in jobs {
        if let Some(fault) = &job.case.fault {
            bail!("{}: {fault}", show(job.input_path()));
        }
        if let Solver::Missing(why) = &job.plan.solver {
            ensure!(why.verdict != Verdict::Error, why.clone().into_error());
        }
        let Some(solution) = job.plan.solution() else { continue };
        let is_alike = |other: &Job| {
            other.plan.solver_name() == job.plan.solver_name() && other.plan.problem() == job.plan.problem()
        };
        match groups.iter_mut().rev().find(|(_, jobs)| is_alike(&jobs[0])) {
            Some((_, jobs)) => jobs.push(*job),
            None => groups.push((solution, vec![*job])),
        }
    }
    ensure!(!groups.is_empty(), "there is no solution to debug; give one with -s FILE");
    let left_out = jobs.len() - groups.iter().map(|(_, jobs)| jobs.len()).sum::<usize>();
    if left_out > 0 {
        context
            .console
            .warn(format_args!("left out {} without a solution of yours", count(left_out, "case")));
    }
    Ok(groups)
}
