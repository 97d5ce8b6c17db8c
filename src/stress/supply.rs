//! Where a hunt's inputs and answers come from.

use std::sync::Arc;

use crate::outputs::NewCase;
use crate::problems::Problem;
use crate::solution::{Io, Program, Scratch, Stage};
use crate::text::as_on_grader;
use crate::trial::{Bench, parse};
use crate::verdict::{Finding, Verdict};

pub(super) const GENERATOR: &str = "the generator";
pub(super) const REFERENCE: &str = "the reference";

/// A user's program goes before the built-in problem.
pub struct Supply {
    pub problem: Option<&'static dyn Problem>,
    pub generator: Option<Arc<Program>>,
    pub reference: Option<Arc<Program>>,
}

/// A case of a built-in problem, with its answer.
pub fn made_case(problem: &dyn Problem, seed: u64, index: usize) -> NewCase {
    let (instance, mut answer) = (problem.generate(seed, index), Vec::new());
    instance.solve(&mut answer);
    NewCase { input: instance.to_string().into(), answer: Some(answer) }
}

impl Supply {
    pub(super) fn prepare(&self, scratch: &mut Scratch) -> Result<(), Finding> {
        for (program, role) in [(&self.generator, GENERATOR), (&self.reference, REFERENCE)] {
            program
                .iter()
                .try_for_each(|program| program.prepare(scratch))
                .map_err(|finding| finding.blame(role))?;
        }
        Ok(())
    }

    /// How many different inputs there are, if they are few.
    pub(super) fn input_count(&self) -> Option<usize> {
        self.problem.filter(|_| self.generator.is_none())?.input_count()
    }

    pub(super) fn input(&self, bench: &mut Bench, seed: u64, index: usize) -> Result<Vec<u8>, Finding> {
        let Some(generator) = &self.generator else {
            return Ok(self
                .problem
                .map(|problem| problem.generate(seed, index).to_string())
                .unwrap_or_default()
                .into());
        };
        let seed = seed.wrapping_add(index as u64).to_string();
        let role = format!("{GENERATOR}, given the seed {seed},");
        let input = output_of(generator, bench, &[&seed], Stage { io: Io::Stdio, ..Stage::default() });
        input.and_then(not_empty).map_err(|finding| finding.blame(&role))
    }

    /// `None` if there is only a checker to judge by.
    pub(super) fn answer(
        &self,
        bench: &mut Bench,
        name: Option<&str>,
        input: &[u8],
    ) -> Result<Option<Vec<u8>>, Finding> {
        if let Some(reference) = &self.reference {
            let names = reference.offered_names(name, &[]);
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let answer = output_of(reference, bench, &[], Stage { input, names: &names, ..Stage::default() });
            return answer.and_then(not_empty).map(Some).map_err(|finding| finding.blame(REFERENCE));
        }
        let Some(problem) = self.problem else { return Ok(None) };
        let (instance, _) = parse(problem, input, false)
            .map_err(|flaw| Finding::new(Verdict::InvalidInput, flaw.to_string()))?;
        let mut answer = Vec::new();
        instance.solve(&mut answer);
        Ok(Some(answer))
    }
}

fn output_of(
    program: &Program,
    bench: &mut Bench,
    arguments: &[&str],
    stage: Stage,
) -> Result<Vec<u8>, Finding> {
    let run = program.run_as_tool(&mut bench.scratch, arguments, stage, &mut bench.output)?;
    run.failure.map_or_else(|| Ok(as_on_grader(&bench.output).into_owned()), Err)
}

fn not_empty(output: Vec<u8>) -> Result<Vec<u8>, Finding> {
    if output.is_empty() { Err(Finding::new(Verdict::NoOutput, "it wrote nothing")) } else { Ok(output) }
}
