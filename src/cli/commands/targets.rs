//! What `run`, `debug` and `list` work on: a source among the paths is the solution, and brings its own tests.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::parser::ValueSource;

use super::Context;
use super::batch::Batch;
use crate::base::disk::{here, parent};
use crate::base::{accesses, list, show};
use crate::cases::discover::{
    AnswerSource, CaseAnswer, EditorTests, Folder, LeftOut, Omission, SearchOptions, StatedProblem,
};
use crate::cli::args::Cases;
use crate::cli::{self, shell};
use crate::judging::matching::own_tests;
use crate::judging::{Options, ProgramSpec, Settings};

impl Context {
    /// The paths as they were typed, without the default.
    pub(super) fn typed_paths<'a>(&self, cases: &'a Cases) -> &'a [PathBuf] {
        if self.matches.value_source("paths") == Some(ValueSource::CommandLine) { &cases.paths } else { &[] }
    }
}

/// The tests that the paths name.
pub enum Tests {
    Paths(Vec<PathBuf>),
    /// None, so those of this source are taken.
    OfSource(PathBuf),
}

/// Moves a source from the paths to the options, if it is the only one and they name no other solution.
pub fn split_paths(cases: &Cases, options: &mut Options, context: &Context) -> Tests {
    let is_source = |path: &PathBuf| options.config.languages.of_source(path).is_some() && !path.is_dir();
    let (sources, tests): (Vec<PathBuf>, Vec<PathBuf>) = cases.paths.iter().cloned().partition(is_source);
    let has_no_default = context.typed_paths(cases).is_empty() && !cases.paths[0].exists();
    match (&sources[..], &options.solutions[..], &options.sources_dir) {
        ([source], [], None) if source.exists() || tests.is_empty() => {
            options.solutions.push(ProgramSpec::File(source.clone()));
            options.is_solution_implied = !tests.is_empty();
            if tests.is_empty() { Tests::OfSource(source.clone()) } else { Tests::Paths(tests) }
        }
        (_, [ProgramSpec::File(source)], _) if has_no_default => Tests::OfSource(source.clone()),
        _ => Tests::Paths(cases.paths.clone()),
    }
}

pub fn batch(cases: &Cases, mut options: Options, context: &Context) -> Result<Batch> {
    let mut search = cli::search(cases, &options.config);
    let source = match split_paths(cases, &mut options, context) {
        Tests::OfSource(source) => source,
        Tests::Paths(paths) => {
            search.paths = paths;
            return Batch::of(&search, Vec::new(), cases.program.clone(), options, context);
        }
    };
    of_source(&source, cases, options, context)?.with_context(|| no_tests(&source))
}

/// The tests that lie beside a source, or that an editor keeps for it. `None` if there are none.
pub fn of_source(
    source: &Path,
    cases: &Cases,
    mut options: Options,
    context: &Context,
) -> Result<Option<Batch>> {
    accesses::will_read(source);
    ensure!(source.is_file(), "cannot read {}: there is no such file", show(source));
    // A page that cannot be read would look like a lack of tests.
    StatedProblem::of(source)?;
    let (own, editors) = (own_tests(source), EditorTests::of(source)?);
    let mut search =
        SearchOptions { paths: own.paths, mixes_layouts: true, ..cli::search(cases, &options.config) };
    if search.inputs.is_some() && own.has_own_folder {
        search.paths = vec![here(parent(source)).to_owned()];
    }
    options.of_editor =
        Settings { time_limit: editors.time_limit, memory_mb: editors.memory_mb, ..Settings::default() };

    let kept = |folder: &Folder| format!("{} kept by {}", folder.cases.len(), show(&folder.mirror));
    let of_editors = editors.folders.iter().map(kept);
    let taken: Vec<String> = search.paths.iter().map(show).chain(of_editors).collect();
    if taken.is_empty() {
        return Ok(None);
    }
    context.console.inform(format_args!("the tests of {}: {}", show(source), list(taken)));
    let batch = Batch::of(&search, editors.folders, cases.program.clone(), options, context)?;
    // Under a pattern, the whole folder was searched.
    let unclaimed = if search.inputs.is_some() { Vec::new() } else { own.unclaimed }.into_iter();
    context.leave_out(unclaimed.map(|file| LeftOut { file, reason: Omission::NotNamedForSource }).collect());
    mention_lone_out(&batch, context);
    Ok(Some(batch))
}

pub fn no_tests(source: &Path) -> String {
    let line = shell::command_line(["add".into(), shell::path(source)]);
    format!(
        "no test beside {} is named for it. Put USACO's download there, or paste the problem's sample into:\n  {line}",
        show(source)
    )
}

/// `paint.out` is the very file that the student's program writes when they run it by hand.
fn mention_lone_out(batch: &Batch, context: &Context) {
    for job in batch.jobs(None) {
        let is_grader_s_name = job.plan.name().is_some_and(|name| job.case.stem().eq_ignore_ascii_case(name));
        if is_grader_s_name
            && let Ok(CaseAnswer::File(answer)) = job.read_answer(&mut context.workers.worker())
            && answer.source == AnswerSource::Out
        {
            let out = answer.path;
            context.console.warn(format_args!(
                "{} serves as the answer, but may be left from a run of your own; an answer called {} is surer",
                show(&out),
                show(out.with_extension("ans"))
            ));
        }
    }
}
