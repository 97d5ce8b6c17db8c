//! The user's further programs: a generator, a reference and a validator.

use std::sync::Arc;

use crate::compile::Program;
use crate::execute::{Io, Limits, RunInput};
use crate::verdict::Judgement;
use crate::worker::{Worker, Workers};

pub(super) const GENERATOR: &str = "the generator";
pub(super) const REFERENCE: &str = "the reference";

pub struct Tools {
    pub generator: Option<Arc<Program>>,
    pub reference: Option<Arc<Program>>,
    pub validator: Option<Arc<Program>>,
}

impl Tools {
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.generator.iter().chain(&self.reference).chain(&self.validator).map(|program| &**program)
    }

    /// Compiles them. A failure is never the solution's.
    pub fn prepare(&self, workers: &Workers) -> Result<(), Judgement> {
        let roles =
            [(&self.generator, GENERATOR), (&self.reference, REFERENCE), (&self.validator, "the validator")];
        for (program, role) in roles {
            let Some(program) = program else { continue };
            program.prepare(workers.worker().as_mut()).map_err(|failure| failure.attribute_to(role))?;
        }
        Ok(())
    }
}

/// Whether the validator exits with 0 when it is given `input`.
pub(super) fn is_accepted(validator: &Program, worker: &mut Worker, input: &[u8]) -> bool {
    let given = RunInput { input, io: Io::Stdio, ..RunInput::default() };
    let run =
        validator.run(&mut worker.buffers.executor, Limits::TOOL, &[], given, &mut worker.buffers.output);
    run.is_ok_and(|run| run.failure.is_none())
}
