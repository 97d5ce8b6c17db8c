//! What `stress --like` and `gen --like` share: a problem's tests, and what is learnt from them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};

use super::Context;
use super::batch::Batch;
use crate::cli::args::{Cases, Tools};
use crate::compile::Program;
use crate::format::Format;
use crate::job::Job;
use crate::report::Verbosity;
use crate::select::{Options, Selector};
use crate::stress::{OfficialTests, Reference, Tester, prepare_tool};
use crate::text::{count, show};
use crate::verdict::Judgement;

/// The reference and the validator, if they are given.
pub struct LoadedTools {
    pub reference: Option<Arc<Program>>,
    pub validator: Option<Arc<Program>>,
}

impl LoadedTools {
    pub fn load(tools: &Tools, selector: &mut Selector) -> Result<Self> {
        let mut load = |path: &Option<std::path::PathBuf>| {
            path.as_ref().map(|path| selector.load_tool(path)).transpose()
        };
        Ok(Self { reference: load(&tools.reference)?, validator: load(&tools.validator)? })
    }

    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.reference.iter().chain(&self.validator).map(|program| &**program)
    }

    pub fn prepare(&self, context: &Context) -> Result<(), Judgement> {
        prepare_tool(self.reference.as_deref(), "the reference", &context.workers)?;
        prepare_tool(self.validator.as_deref(), "the validator", &context.workers)
    }
}

/// A tool's failure as an error, with what its compiler said.
pub fn as_error(judgement: Judgement) -> anyhow::Error {
    anyhow!(Vec::from_iter(judgement.message.into_iter().chain(judgement.stderr)).join("\n"))
}

/// The cases of `--like PATH`.
pub fn batch(path: &Path, name: Option<String>, options: Options, context: &Context) -> Result<Batch> {
    let batch = Batch::new(
        &Cases { paths: vec![path.to_owned()], program: name, ..Cases::default() },
        options,
        context,
    )?;
    if let Some(fault) =
        batch.suite.folders.iter().flat_map(|folder| &folder.cases).find_map(|case| case.fault.as_ref())
    {
        bail!("{}: {fault}", show(path));
    }
    if let Some(trouble) = &batch.trouble {
        bail!("{trouble}");
    }
    Ok(batch)
}

/// Learns the format of the jobs' tests and says what it is, and tries the tools on those tests.
pub fn learn<'a>(
    jobs: &[Job<'a>],
    tools: &LoadedTools,
    context: &Context,
) -> Result<(Arc<Format>, Tester<'a>)> {
    let (workers, first) = (&context.workers, jobs.first().context("there are no tests")?);
    let tests = OfficialTests::read(jobs, workers);
    let format = tests.learn(None).map_err(|reason| anyhow!("cannot learn the input format: {reason}"))?;
    if context.console.verbosity != Verbosity::Quiet {
        context.console.say(format_args!("the format, as learnt from {}:", count(format.test_count, "test")));
        for line in format.describe() {
            context.console.say(format_args!("  {line}"));
        }
    }
    tools.prepare(context).map_err(as_error)?;
    if let Some(validator) = &tools.validator {
        tests.check_validator(validator, workers)?;
    }
    let mut tester = Tester::like(first, tools.validator.clone(), workers)?;
    if let Some(program) = tools.reference.clone() {
        let reference = Reference::checked(program, &tests, &tester.plan, &tester.surroundings, workers);
        tester.reference = Some(reference.map_err(|fault| anyhow!(fault))?);
    }
    Ok((Arc::new(format), tester))
}
