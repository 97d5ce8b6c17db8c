//! The further builds of a solution that `debug` makes, and running the checked one.

use std::sync::Arc;
use std::time::Duration;

use super::{Finding, crash};
use crate::compile::{Profile, Program};
use crate::execute::Limits;
use crate::job::Job;
use crate::judge::{Comparison, Judge};
use crate::pipeline::{Plan, Solution};
use crate::verdict::Verdict;
use crate::worker::{Worker, Workers};

/// A checked build's frames are several times as large, so its stack is too, up to this.
const MAX_STACK_MB: u64 = 1024;

pub struct Builds {
    pub warnings: Option<Arc<Program>>,
    /// The one with the most checks first. The next is for cases on which that is too slow.
    checked: Vec<Arc<Program>>,
    unsanitized: Option<Arc<Program>>,
    memory_mb: u64,
}

impl Builds {
    pub fn of(solution: &Solution) -> Self {
        let memory_mb = (4 * solution.limits.memory_mb).min(MAX_STACK_MB).max(solution.limits.memory_mb);
        let build = |profile: Profile| solution.program.with_profile(profile, memory_mb).map(Arc::new);
        let checked = [Profile::Checked, Profile::CheckedFast].into_iter().filter_map(build).collect();
        Self {
            warnings: build(Profile::Warnings),
            checked,
            unsanitized: build(Profile::Unsanitized),
            memory_mb,
        }
    }

    /// Those that are always needed.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.checked.first().into_iter().chain(&self.warnings).map(|program| &**program)
    }

    /// Does without the sanitizers if they cannot be had, and returns a note that says so.
    pub(super) fn fall_back_without_sanitizers(&mut self, workers: &Workers) -> Option<String> {
        let executor = &mut workers.worker().buffers.executor;
        self.checked.first()?.prepare(executor).err()?;
        self.checked =
            Vec::from_iter(self.unsanitized.take().filter(|program| program.prepare(executor).is_ok()));
        Some("this compiler has no sanitizers, so overflows and bad array indexes cannot be traced to their line".to_owned())
    }

    pub(super) fn has_checks(&self) -> bool {
        !self.checked.is_empty()
    }

    /// Runs the job's case under the checks. `usual` is the time that it took without them.
    /// With a finding comes the plan that showed it.
    pub(super) fn run(
        &self,
        worker: &mut Worker,
        job: &Job,
        usual: Duration,
        verdict: Verdict,
    ) -> Option<(Finding, Plan)> {
        let solution = job.plan.solution()?;
        for (program, slowdown) in self.checked.iter().zip([2, 5]) {
            let time = match verdict {
                Verdict::TimeLimit => solution.limits.time,
                Verdict::Passed | Verdict::Solved => {
                    (usual * 20 * slowdown + Duration::from_secs(1)).min(solution.limits.time * slowdown)
                }
                _ => {
                    (usual * 20 * slowdown).min(solution.limits.time * slowdown)
                        + Duration::from_secs(slowdown.into())
                }
            };
            let checked = Solution {
                program: Arc::clone(program),
                limits: Limits { time, memory_mb: self.memory_mb, ..solution.limits },
                ..solution.clone()
            };
            let plan = Plan {
                judge: Judge::Compare(Comparison::Usaco),
                requires_answer: false,
                ..job.plan.with_submission(checked)
            };
            let job_result = job.with_plan(&plan).evaluate(worker);
            let (outcome, stderr) = (job_result.result.judgement.verdict, job_result.stderr);
            // If the program ended well, its standard error holds only its own prints and no report.
            if !job_result.has_output
                && outcome != Verdict::NoOutput
                && let Some(finding) = crash::finding(program, &stderr)
            {
                return Some((finding, plan));
            }
            if outcome != Verdict::TimeLimit || verdict == Verdict::TimeLimit {
                break;
            }
        }
        None
    }
}
