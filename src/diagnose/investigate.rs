//! Running a solution on its tests, and then looking into the smallest failure of each kind.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use twox_hash::XxHash3_64;

use super::checked::{Builds, Check};
use super::edit_search::EditSearch;
use super::kind::Kind;
use super::{DebugResult, Finding, Timing, compiler, crash, lost_output, output, resources, trial};
use crate::interrupt;
use crate::job::Job;
use crate::pipeline::{Plan, Solution};
use crate::stress::{Engine, Setup};
use crate::text::{clip, count, list};
use crate::verdict::{CaseResult, Verdict};
use crate::worker::Worker;

/// In the order in which their causes are likeliest to be the root of the others.
const FAILURES: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::WrongAnswer,
    Verdict::NoOutput,
    Verdict::MemoryLimit,
    Verdict::OutputLimit,
    Verdict::TimeLimit,
];
/// For running the checked build on the other cases: where all pass, and where a failure is known already.
const TIME_TO_CHECK_PASSES: Duration = Duration::from_secs(8);
const TIME_TO_CHECK_THE_REST: Duration = Duration::from_secs(1);
/// From the solution's first case on.
const TIME_FOR_EDITS: Duration = Duration::from_secs(35);
/// So many wrong outputs are looked at for something that they show.
const MAX_OUTPUTS_SEEN: usize = 5;
const VARIES: &str = "The output varies between runs: a second run on the same input printed something else. \
    Look for a variable that is never set, for the order of a hash set, and for random numbers, threads or the clock.";

/// One solution, its cases, and the means to look into them.
pub struct Investigation<'a> {
    pub jobs: &'a [Job<'a>],
    pub solution: &'a Solution,
    pub setup: Setup<'a>,
    pub started: Instant,
    /// Is given what is known before the search for an edit, which may take long.
    pub announce: &'a dyn Announce,
}

pub trait Announce: Sync {
    fn so_far(&self, findings: &[Finding]);
}

/// A case as it was first run.
struct CaseRun<'a> {
    job: Job<'a>,
    result: CaseResult<'a>,
    output_hash: u64,
    stderr: Vec<u8>,
    timing: Timing,
}

/// A case that shows a fault.
pub(super) struct Suspect<'a> {
    pub job: Job<'a>,
    pub verdict: Verdict,
    /// The crash or the failed check, with the plan under which it shows.
    pub crash: Option<(Finding, Plan)>,
    /// Why the checks did not see the whole run, if they did not.
    unchecked: Option<String>,
}

impl Suspect<'_> {
    pub fn is_wrong_answer(&self) -> bool {
        matches!(self.verdict, Verdict::WrongAnswer | Verdict::NoOutput)
    }
}

impl CaseRun<'_> {
    fn verdict(&self) -> Verdict {
        self.result.judgement.verdict
    }
}

impl<'a> Investigation<'a> {
    /// `notes` are those that there are already.
    pub fn run(&self, builds: &mut Builds, notes: Vec<String>) -> anyhow::Result<DebugResult<'a>> {
        let runs = self.run_cases();
        let program = &self.solution.program;
        let source = program.source.as_ref().map(|source| source.given_path.clone());
        let mut result =
            DebugResult { label: program.label.clone(), source, notes, ..DebugResult::default() };
        if runs.iter().any(|run| run.verdict() == Verdict::CompileError) {
            result.findings.extend(compiler::error(&self.solution.program));
            let message = runs[0].result.judgement.message.clone();
            result.notes.extend(message.filter(|message| message.contains("C++20")));
        } else if !interrupt::requested() {
            result.notes.extend(builds.fall_back_without_sanitizers(self.setup.workers));
            let mut by_size: Vec<&CaseRun> = runs.iter().collect();
            by_size.sort_by_key(|run| run.timing.bytes);
            let suspects = self.explain(&by_size, builds, &mut result);
            let can_shrink = |suspect: &&Suspect| {
                suspect.crash.is_some()
                    || suspect.is_wrong_answer()
                    || suspect.verdict == Verdict::RuntimeError
            };
            if let Some(suspect) = suspects.iter().find(can_shrink)
                && !interrupt::requested()
            {
                let mut engine = Engine::like(&suspect.job, self.setup)?;
                self.make_small(&mut engine, suspect, &mut result)?;
                self.try_edits(&engine, &by_size, &mut result);
            }
            add_warnings(builds, &mut result.findings);
        }
        result.results = runs.into_iter().map(|run| run.result).collect();
        Ok(result)
    }

    /// For a wrong answer whose line is not known yet.
    fn try_edits(&self, engine: &Engine, by_size: &[&CaseRun], result: &mut DebugResult) {
        // A case with no answer cannot be said to pass.
        let by_size: Vec<&CaseRun> =
            by_size.iter().copied().filter(|run| run.verdict() != Verdict::Solved).collect();
        let is_wrong = |run: &&CaseRun| matches!(run.verdict(), Verdict::WrongAnswer | Verdict::NoOutput);
        let has_line = |finding: &Finding| {
            finding.location.is_some() && !finding.is_warning && finding.kind != Kind::TimeLimit
        };
        let Some(smallest) =
            by_size.iter().position(is_wrong).filter(|_| !result.findings.iter().any(has_line))
        else {
            return;
        };
        let mut tests: Vec<(Job, Duration)> = by_size.iter().map(|run| (run.job, run.timing.time)).collect();
        tests[..=smallest].rotate_right(1);
        let small_case = result.small_input.as_ref().map(|(_, found)| found.failure.case.clone());
        let small_case = small_case
            .filter(|case| case.answer.is_some() && case.input.len() < by_size[smallest].timing.bytes);
        self.announce.so_far(&result.findings);
        let search = EditSearch {
            solution: self.solution,
            tests,
            small_case,
            engine,
            deadline: self.started + TIME_FOR_EDITS,
        };
        let Some(tried) = search.run() else { return };
        if tried.findings.is_empty() && tried.done < tried.total {
            result.notes.push(format!(
                "there was time for only {} of {}, and none made the tests pass",
                tried.done,
                count(tried.total, "small edit")
            ));
        }
        if !tried.findings.is_empty() {
            result.findings.retain(|finding| finding.kind != Kind::WrongAnswer);
        }
        // What an edit only suggests comes after a cause that was seen, unless it is that cause's line.
        let is_seen = |known: &Finding| known.kind == Kind::StateNotReset;
        let at = result.findings.iter().rposition(is_seen).map_or(0, |seen| seen + 1);
        result.findings.splice(at..at, tried.findings);
    }

    fn run_cases(&self) -> Vec<CaseRun<'a>> {
        self.setup.progress.start("running", self.jobs.len());
        self.setup.workers.map(self.jobs.len(), |worker, index| {
            let job = self.jobs[index];
            let job_result = job.evaluate_unless_interrupted(worker);
            self.setup.progress.tick();
            let timing = Timing {
                input: job.input_path(),
                bytes: worker.input.len(),
                first_line: clip(worker.input.lines().next().unwrap_or_default().trim_ascii(), 20),
                time: job_result.result.usage.unwrap_or_default().cpu,
                was_stopped: job_result.result.judgement.verdict == Verdict::TimeLimit,
            };
            let stderr =
                if job_result.result.judgement.verdict.is_fine() { Vec::new() } else { job_result.stderr };
            CaseRun {
                job,
                output_hash: XxHash3_64::oneshot(&worker.buffers.output),
                result: job_result.result,
                stderr,
                timing,
            }
        })
    }

    /// Adds the findings, and returns the cases that they are from.
    fn explain(
        &self,
        by_size: &[&CaseRun<'a>],
        builds: &Builds,
        result: &mut DebugResult,
    ) -> Vec<Suspect<'a>> {
        let smallest: Vec<&CaseRun> = FAILURES
            .iter()
            .filter_map(|&verdict| by_size.iter().copied().find(|run| run.verdict() == verdict))
            .collect();
        self.setup.progress.start("checking", 0);
        let mut suspects = self
            .setup
            .workers
            .map(smallest.len(), |worker, index| self.suspect(worker, smallest[index], builds));
        if suspects.iter().all(|suspect| suspect.crash.is_none()) {
            let mut unchecked: Vec<String> =
                suspects.iter().filter_map(|suspect| suspect.unchecked.clone()).collect();
            suspects.extend(self.check_the_rest(by_size, &smallest, builds, &mut unchecked));
            if !unchecked.is_empty() && suspects.iter().all(|suspect| suspect.crash.is_none()) {
                result.unchecked = unchecked.len();
                let (cases, causes) = (count(by_size.len(), "test"), list(BTreeSet::from_iter(unchecked)));
                result.notes.push(format!(
                    "{} of {cases} did not go through the checks for overflows and bad indexes: {causes}",
                    result.unchecked
                ));
            }
        }
        for suspect in &suspects {
            let Some((finding, _)) = &suspect.crash else { continue };
            let mut finding = Finding { input: Some(suspect.job.input_path()), ..finding.clone() };
            if suspect.verdict.is_fine() {
                finding.message += " This test passes all the same, but the program may fail on the grader.";
            }
            if !result.findings.iter().any(|known| known.is_like(&finding)) {
                result.findings.push(finding);
            }
        }
        for suspect in &suspects {
            if interrupt::requested() {
                break;
            }

            if let Some(mut finding) = self.explain_verdict(suspect, by_size, builds, &mut result.timings) {
                finding.input.get_or_insert(suspect.job.input_path());
                result.findings.push(finding);
            }
        }
        // Where a crash is known, the input that shows it is the one to make small.
        suspects.sort_by_key(|suspect| suspect.crash.is_none() || suspect.verdict.is_fine());
        suspects
    }

    fn suspect(&self, worker: &mut Worker, run: &CaseRun<'a>, builds: &Builds) -> Suspect<'a> {
        let mut suspect = Suspect { job: run.job, verdict: run.verdict(), crash: None, unchecked: None };
        match builds.run(worker, &run.job, run.timing.time, run.verdict()) {
            Check::Tripped(tripped) => return Suspect { crash: Some(*tripped), ..suspect },
            Check::Unfinished(cause) => suspect.unchecked = Some(cause),
            Check::Clean => {}
        }
        let finding = crash::finding(&self.solution.program, &run.stderr, suspect.is_wrong_answer());
        Suspect { crash: finding.map(|finding| (finding, run.job.plan.clone())), ..suspect }
    }

    /// The first of the other cases that trips a check: failing ones first, and then those that pass.
    /// For each that the checks did not see to its end, the reason goes to `unchecked`.
    fn check_the_rest(
        &self,
        by_size: &[&CaseRun<'a>],
        checked: &[&CaseRun],
        builds: &Builds,
        unchecked: &mut Vec<String>,
    ) -> Option<Suspect<'a>> {
        let is_worth_it = |run: &&CaseRun| match run.verdict() {
            Verdict::Passed | Verdict::Solved => builds.has_checks(),
            verdict => verdict != Verdict::TimeLimit && FAILURES.contains(&verdict),
        };
        let mut rest: Vec<&CaseRun> = by_size.iter().copied().filter(is_worth_it).collect();
        rest.retain(|&run| !checked.iter().any(|&other| other.job.case.id == run.job.case.id));
        rest.sort_by_key(|run| run.verdict().is_fine());
        let deadline =
            Instant::now() + if checked.is_empty() { TIME_TO_CHECK_PASSES } else { TIME_TO_CHECK_THE_REST };
        self.setup.progress.start("checking", rest.len());
        let check = |worker: &mut Worker, index: usize| {
            // Beside a known failure, a case that is slow even without checks is not worth the wait.
            let is_slow = !checked.is_empty() && rest[index].timing.time > TIME_TO_CHECK_THE_REST / 20;
            if builds.has_checks() && (is_slow || Instant::now() > deadline) {
                return None;
            }
            self.setup.progress.tick();
            Some(self.suspect(worker, rest[index], builds))
        };
        let mut tripped: Option<Suspect> = None;
        self.setup.workers.in_order(rest.len(), check, |suspect| {
            match suspect {
                None => unchecked.push("there was no time for them".to_owned()),
                Some(suspect) if suspect.crash.is_some() => tripped = Some(suspect),
                Some(suspect) => unchecked.extend(suspect.unchecked),
            }
            if tripped.is_some() || interrupt::requested() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        tripped
    }

    /// What can be said of a failure apart from any crash.
    fn explain_verdict(
        &self,
        suspect: &Suspect,
        by_size: &[&CaseRun],
        builds: &Builds,
        timings: &mut Vec<Timing>,
    ) -> Option<Finding> {
        let (job, worker) = (&suspect.job, &mut *self.setup.workers.worker());
        let is_out_of_memory =
            suspect.crash.as_ref().is_some_and(|(finding, _)| finding.kind == Kind::OutOfMemory);
        if suspect.crash.as_ref().is_some_and(|(finding, _)| !finding.is_warning) && !is_out_of_memory {
            return None;
        }
        let judgement = &by_size.iter().find(|run| run.job.case.id == job.case.id)?.result.judgement;
        let cause = judgement.message.as_deref().unwrap_or_default();
        let large_array = || resources::large_array(&self.solution.program, self.solution.limits.memory_mb);
        let plain = |kind: Kind, message: String| Finding::new(kind, message, None);
        if suspect.is_wrong_answer()
            && let Some(finding) = self.observe_input_and_output(worker, job)
        {
            return Some(finding);
        }
        let deep_recursion = || resources::deep_recursion(worker, job, self.solution, builds.checked()?);
        Some(match suspect.verdict {
            Verdict::TimeLimit => {
                self.setup.progress.start("running on past the limit", 0);
                *timings = by_size.iter().map(|run| run.timing.clone()).collect();
                resources::time(worker, job, self.solution, timings)
            }
            Verdict::MemoryLimit => large_array()
                .or_else(deep_recursion)
                .unwrap_or_else(|| resources::memory(worker, job, self.solution)),
            Verdict::WrongAnswer => self
                .observe_outputs(worker, by_size)
                .unwrap_or_else(|| plain(Kind::WrongAnswer, format!("The answer is wrong: {cause}."))),
            Verdict::NoOutput => {
                let advice = judgement.hint.map_or_else(
                    || "Check that every path prints the answer.".to_owned(),
                    |hint| format!("Note that {hint}."),
                );
                plain(Kind::NoOutput, format!("The program ends without any output. {advice}"))
            }
            Verdict::OutputLimit => {
                plain(Kind::OutputLimit, format!("The program {cause}. A loop that prints may never end."))
            }
            _ => large_array().or_else(deep_recursion).unwrap_or_else(|| {
                plain(
                    Kind::RuntimeError,
                    format!("The program ends badly: {cause}. It must end with the exit code 0."),
                )
            }),
        })
    }

    fn observe_outputs(&self, worker: &mut Worker, by_size: &[&CaseRun]) -> Option<Finding> {
        let wrong = by_size.iter().filter(|run| run.verdict() == Verdict::WrongAnswer);
        for (run, turn) in wrong.zip(0..MAX_OUTPUTS_SEEN) {
            let answer = run.job.read_case(worker).ok()?.answer?;
            run.job.with_plan(run.job.plan).evaluate(worker);
            if XxHash3_64::oneshot(&worker.buffers.output) != run.output_hash {
                return Some(Finding {
                    input: Some(run.job.input_path()),
                    ..Finding::new(Kind::Varies, VARIES, None)
                });
            }
            // What one output of several shows may be chance, unless it is a wrapped number.
            let finding = output::finding(&answer, &worker.buffers.output);
            if let Some(finding) =
                finding.filter(|finding| turn == 0 || finding.kind == Kind::WrappedTo32Bits)
            {
                return Some(Finding { input: Some(run.job.input_path()), ..finding });
            }
        }
        None
    }

    /// A cause that lies in how the program reads or writes.
    fn observe_input_and_output(&self, worker: &mut Worker, job: &Job) -> Option<Finding> {
        let answer = job.read_case(worker).ok()?.answer.unwrap_or_default();
        job.with_plan(job.plan).evaluate(worker);
        lost_output::finding(&self.solution.program, &worker.buffers.output, &answer)
            .or_else(|| trial::failed_read(worker, job, self.solution))
    }
}

/// A warning goes first if what was seen bears it out, and last if nothing does.
fn add_warnings(builds: &Builds, findings: &mut Vec<Finding>) {
    let mut warnings = builds.warnings.as_deref().map(compiler::warnings).unwrap_or_default();
    warnings.retain(|warning| {
        !findings.iter().any(|known| known.kind == warning.kind && known.location.is_some())
    });
    let is_borne_out = |warning: &Finding| {
        findings.iter().any(|known| match known.kind {
            Kind::SmallEdit => known.location == warning.location,
            Kind::Varies => warning.kind == Kind::Uninitialised,
            _ => false,
        })
    };
    let (first, last): (Vec<Finding>, Vec<Finding>) = warnings.into_iter().partition(is_borne_out);
    findings.splice(..0, first);
    findings.extend(last);
}
