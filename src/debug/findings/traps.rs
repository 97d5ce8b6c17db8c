//! Known traps, each tried by mending it.

use twox_hash::XxHash3_64;

use super::DebugResult;
use super::edit_finding::all_pass;
use super::investigate::{Known, TestedSolution};
use super::trial::Copies;
use super::trial_tests::{TrialTest, Trials};
use crate::base::Finding;
use crate::debug::edits::Trap;
use crate::program::{Profile, Program};

/// Each costs a build.
const MAX_MENDED: usize = 4;
const MAX_WARNINGS: usize = 3;

/// What happens when a trap is mended.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MendEffect {
    AllPass,
    OutputChanges,
    None,
}

impl TestedSolution<'_, '_> {
    pub fn add_traps(&self, warnings: &mut Vec<Finding>, known: &mut Known, result: &mut DebugResult) {
        let Some(copies) = self.copies.filter(|_| !known.has_mend) else { return };
        let mut mends: Vec<Finding> = Vec::new();
        for (evidence, finding) in findings(&self.trials, copies, &self.trial_tests()) {
            match evidence {
                MendEffect::AllPass => mends.push(finding),
                MendEffect::OutputChanges => result.findings.push(finding),
                MendEffect::None => warnings.push(finding),
            }
        }
        known.has_mend = !mends.is_empty();
        result.findings.splice(..0, mends);
    }
}

/// The best borne out first. One with no evidence is only a warning. `tests` are the smallest first.
fn findings(trials: &Trials, copies: &Copies, tests: &[TrialTest]) -> Vec<(MendEffect, Finding)> {
    let (own, workers) = (&trials.solution.program, trials.setup.workers);
    let (Some(source), traps) = (own.source.as_deref(), copies.editor.traps()) else { return Vec::new() };
    let failing = tests.iter().find(|test| test.fails());
    let mended =
        workers.map(if failing.is_some() { traps.len().min(MAX_MENDED) } else { 0 }, |worker, index| {
            let program = own.trial(Profile::Trial, traps[index].mend.applied_to(copies.text));
            program.filter(|program| !trials.must_stop() && program.prepare(worker.as_mut()).is_ok())
        });
    let mut found: Vec<(MendEffect, Finding)> = Vec::new();
    for (index, trap) in traps.iter().enumerate() {
        let evidence = match (mended.get(index), failing) {
            (Some(Some(program)), Some(failing)) => evidence(trials, trap, program, failing, tests),
            _ => MendEffect::None,
        };
        let shown = match evidence {
            MendEffect::AllPass => format!(" With that, {}.", all_pass(tests.len())),
            MendEffect::OutputChanges => {
                " That changes the wrong output, but some tests still fail.".to_owned()
            }
            MendEffect::None if trap.is_often_harmless || found.len() >= MAX_MENDED + MAX_WARNINGS => {
                continue;
            }
            MendEffect::None => String::new(),
        };
        let finding = Finding {
            edited_code: trap.mend.edited_line(),
            input: failing.filter(|_| evidence != MendEffect::None).and_then(TrialTest::path),
            is_warning: evidence == MendEffect::None,
            ..Finding::new(trap.kind, trap.sentence.clone() + &shown, Some(source.at_line(trap.mend.line)))
        };
        found.push((evidence, finding));
    }
    found.sort_by_key(|&(evidence, _)| evidence);
    found
}

fn evidence(
    trials: &Trials,
    trap: &Trap,
    mended: &Program,
    failing: &TrialTest,
    tests: &[TrialTest],
) -> MendEffect {
    let (run, output_hash) = {
        let worker = &mut *trials.setup.workers.worker();
        (trials.run(worker, mended, failing), XxHash3_64::oneshot(&worker.buffers.output))
    };
    let passes = run.judgement.verdict.is_fine();
    if passes && trials.passes_all(mended, tests.iter()) {
        return MendEffect::AllPass;
    }
    let helps = match trap.is_often_harmless {
        true => {
            passes && trials.passes_all(mended, tests.iter().filter(|test| !test.fails() && test.is_small()))
        }
        false => {
            run.has_output
                && (run.judgement.verdict != failing.verdict || Some(output_hash) != failing.output_hash)
        }
    };
    if helps { MendEffect::OutputChanges } else { MendEffect::None }
}
