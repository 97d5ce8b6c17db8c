//! `cowbatch stress`: search for an input that breaks a solution, and shrink it.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};

use super::like::{self, LoadedTools};
use super::{Context, written};
use crate::cli::args::{ReportFormat, Stress};
use crate::cli::{self, shell};
use crate::compile::{self, Program, is_plain_name};
use crate::format::{Format, Generator};
use crate::pipeline::{Plan, ProblemName, Solver};
use crate::report::Verbosity;
use crate::report::stress::{self as report, Ending, StressResult};
use crate::select::{Options, Selector};
use crate::store::save_case;
use crate::stress::{
    Counterexample, Failure, Inputs, Reference, Search, SearchResult, Shrinker, Tester, prepare_tool,
};
use crate::text::quote;
use crate::verdict::{Judgement, Status, Verdict};
use crate::{interrupt, problems, random};

/// Without `--count`, the search ends after so many cases or so much time, whichever comes first.
const DEFAULT_COUNT: usize = 5000;
const DEFAULT_TIME: Duration = Duration::from_secs(8);
/// Each step towards a smaller time-out costs a whole time limit, so that is cut short sooner.
const TIME_TO_SHRINK_A_TIME_OUT: Duration = Duration::from_secs(10);
const TIME_TO_SHRINK_BY_FORMAT: Duration = Duration::from_secs(20);
const NO_SOLUTION: &str = "there is no solution to test; give a --solution or a --command";

pub fn stress(args: &Stress, context: &Context) -> Result<Status> {
    let options = Options { diff_size: context.diff_size(), ..cli::options(&args.running, &args.judging)? };
    ensure!(options.solutions.len() <= 1, "`stress` takes one --solution; a right one goes with --reference");
    if let Some(name) = &args.name {
        ensure!(is_plain_name(name), "{} cannot be the name of a program", quote(name.as_bytes()));
    }
    let seed = args.seed.unwrap_or_else(random::any_seed);
    match (&args.like, &args.name) {
        (Some(tests), _) => like_tests(tests, args, options, seed, context),
        (None, name) => by_name(name.as_deref().unwrap_or_default(), args, options, seed, context),
    }
}

/// With the inputs of a built-in problem or of the user's generator.
fn by_name(name: &str, args: &Stress, options: Options, seed: u64, context: &Context) -> Result<Status> {
    let solution = options.solutions.first().cloned();
    let mut selector = Selector::new(options)?;
    context.console.warn_all(selector.tolerance_warnings());
    let inputs = match &args.generator {
        Some(path) => Inputs::Program(selector.load_tool(path)?),
        None => Inputs::BuiltIn(
            problems::require(name).context("this needs --like or a --generator, and a --reference")?,
        ),
    };
    let plan = selector.plan(Some(ProblemName::given(name)), solution).context(NO_SOLUTION)?;
    let tools = LoadedTools::load(&args.tools, &mut selector)?;
    check_plan(&plan, &tools)?;
    interrupt::catch()?;
    let tester = Tester {
        plan: Plan { requires_answer: false, ..plan },
        surroundings: Default::default(),
        built_in: problems::find(name),
        reference: tools.reference.clone().map(Reference::new),
        validator: tools.validator.clone(),
    };
    let name = tester.plan.problem().unwrap_or(name);
    StressTest { args, context, tester: &tester, inputs, seed, name }.run(&tools)
}

/// With inputs in the format of some tests.
fn like_tests(tests: &Path, args: &Stress, options: Options, seed: u64, context: &Context) -> Result<Status> {
    let mut batch = like::batch(tests, args.name.clone(), options, context)?;
    let tools = LoadedTools::load(&args.tools, &mut batch.selector)?;
    let jobs = batch.jobs(None);
    let first = jobs.first().context("there are no tests")?;
    ensure!(first.plan.solution().is_some(), NO_SOLUTION);
    check_plan(first.plan, &tools)?;
    interrupt::catch()?;
    compile::prepare_all(
        &context.workers,
        &Vec::from_iter(first.plan.programs().chain(tools.programs())),
        || (),
    );
    let (format, tester) = like::learn(&jobs, &tools, context)?;
    let inputs = Inputs::Learnt {
        generator: Generator::new(format, seed, tools.validator.is_some()),
        includes_large: true,
    };
    StressTest { args, context, tester: &tester, inputs, seed, name: first.name_to_save_under() }.run(&tools)
}

fn check_plan(plan: &Plan, tools: &LoadedTools) -> Result<()> {
    ensure!(!matches!(plan.solver, Solver::BuiltIn), NO_SOLUTION);
    let can_judge = plan.problem().and_then(problems::find).is_some()
        || tools.reference.is_some()
        || plan.judge.stands_alone();
    ensure!(can_judge, "there is nothing to judge by; give a --reference or a --checker");
    Ok(())
}

struct StressTest<'a> {
    args: &'a Stress,
    context: &'a Context,
    tester: &'a Tester<'a>,
    inputs: Inputs,
    seed: u64,
    /// What a saved case is called.
    name: &'a str,
}

impl StressTest<'_> {
    fn run(&self, tools: &LoadedTools) -> Result<Status> {
        let console = &self.context.console;
        let known_count =
            if let Inputs::BuiltIn(problem) = self.inputs { problem.input_count() } else { None };
        let fixed_count = self.args.count.or(known_count);
        let count = fixed_count.unwrap_or(DEFAULT_COUNT);
        if console.verbosity != Verbosity::Quiet {
            console.say(format_args!("trying up to {count} cases with seed {}", self.seed));
        }
        let mut searched = match self.prepare(tools) {
            Ok(()) => {
                let deadline = if fixed_count.is_some() { None } else { Some(Instant::now() + DEFAULT_TIME) };
                let search = Search {
                    tester: self.tester,
                    inputs: &self.inputs,
                    seed: self.seed,
                    count,
                    deadline,
                    is_wanted: &|_| true,
                };
                search.run(&self.context.workers, console)
            }
            Err(judgement) => {
                SearchResult { trouble: Some(before_any_input(judgement)), ..SearchResult::default() }
            }
        };
        let (ending, format) = self.conclude(&mut searched);
        console.stop();

        // What was found is shown even if it cannot be saved.
        let saved = match (&self.args.save, &ending) {
            (Some(folder), Ending::Found(found)) => {
                save_case(&found.failure.case, folder, self.name).map(Some)
            }
            _ => Ok(None),
        };
        let result = StressResult {
            plan: &self.tester.plan,
            seed: self.seed,
            tried: searched.tried,
            failed: searched.failed,
            replay: self.replay(if searched.is_out_of_time { searched.made } else { count }),
            saved: saved.as_ref().ok().cloned().flatten(),
            format: format.map(|format| format.describe()).unwrap_or_default(),
            ending,
        };
        written(match self.context.format {
            ReportFormat::Json => report::json(console.raw(), &result),
            _ => report::human(console.styled(), &result, console.verbosity),
        })?;
        saved.map(|_| result.status())
    }

    fn prepare(&self, tools: &LoadedTools) -> Result<(), Judgement> {
        if let Solver::Missing(why) = &self.tester.plan.solver {
            return Err(why.clone());
        }
        let workers = &self.context.workers;
        let generator: Option<&Program> =
            if let Inputs::Program(generator) = &self.inputs { Some(generator) } else { None };
        compile::prepare_all(
            workers,
            &Vec::from_iter(self.tester.plan.programs().chain(generator).chain(tools.programs())),
            || (),
        );
        if let Some(solution) = self.tester.plan.solution() {
            solution.program.prepare(&mut workers.worker().buffers.executor)?;
        }
        prepare_tool(generator, "the generator", workers)?;
        tools.prepare(self.context)
    }

    /// How the search ended, with the format by which a find was shrunk.
    fn conclude(&self, searched: &mut SearchResult) -> (Ending, Option<Arc<Format>>) {
        let learnt = if let Inputs::Learnt { generator, .. } = &self.inputs {
            Some(Arc::clone(&generator.format))
        } else {
            None
        };
        let trouble = searched.trouble.take();
        let Some(found) = searched.found.take() else {
            let nothing_counted = searched.tried == 0 && !interrupt::requested();
            let ending = match trouble {
                Some(trouble) if learnt.is_none() || nothing_counted => Ending::Trouble(trouble),
                None if nothing_counted => Ending::Trouble(before_any_input(Judgement::new(
                    Verdict::Error,
                    "the validator rejected every input",
                ))),
                _ => Ending::NothingFound,
            };
            return (ending, learnt);
        };
        if let Some(trouble) = trouble
            && learnt.is_none()
        {
            let cause = trouble.evaluation.judgement.message.unwrap_or_default();
            self.context.console.warn(format_args!("the search ended early, since {cause}"));
        }
        let (counterexample, format) = self.shrink(found, learnt, &searched.samples);
        (Ending::Found(counterexample), format)
    }

    fn shrink(
        &self,
        found: Failure,
        learnt: Option<Arc<Format>>,
        samples: &[Vec<u8>],
    ) -> (Counterexample, Option<Arc<Format>>) {
        let verdict = found.verdict();
        let time = match self.tester.built_in {
            _ if verdict == Verdict::TimeLimit => Some(TIME_TO_SHRINK_A_TIME_OUT),
            Some(_) => None,
            None => Some(TIME_TO_SHRINK_BY_FORMAT),
        };
        let shrinker = Shrinker {
            tester: self.tester,
            is_same: &|failure| failure.verdict() == verdict,
            workers: &self.context.workers,
            progress: &self.context.console,
            deadline: time.map(|time| Instant::now() + time),
        };
        if let Some(problem) = self.tester.built_in {
            return (shrinker.by_statement(problem, found), None);
        }
        if let Some(format) = learnt {
            let mut shrunk = shrinker.by_format(&format, found.clone(), self.seed, "the official tests");
            if shrunk.failure.case.input == found.case.input
                && let Some(input) = format.parse(&found.case.input)
            {
                shrunk.notes.splice(..0, shrinker.caveats(&format, &input, "the official tests"));
            }
            return (shrunk, Some(format));
        }
        let outputs: Vec<&[u8]> = samples.iter().chain([&found.case.input]).map(|input| &input[..]).collect();
        let Ok(format) = Format::learn(&outputs).map(Arc::new) else { return (found.into(), None) };
        // The generator's own input is surely right, so it gives way only to a shorter one.
        let shrunk = shrinker.by_format(&format, found.clone(), self.seed, "the generator's inputs");
        if shrunk.failure.case.input.len() < found.case.input.len() {
            (shrunk, Some(format))
        } else {
            (found.into(), None)
        }
    }

    /// The command as it was typed, with the seed and the count that give this result again.
    fn replay(&self, count: usize) -> String {
        let mut words: Vec<OsString> = std::env::args_os().skip(1).collect();
        if self.args.seed.is_none() {
            words.extend(["--seed".into(), self.seed.to_string().into()]);
        }
        if self.args.count.is_none() {
            words.extend(["--count".into(), count.to_string().into()]);
        }
        shell::command_line(words)
    }
}

fn before_any_input(judgement: Judgement) -> Failure {
    Failure { case: Default::default(), evaluation: judgement.into() }
}
