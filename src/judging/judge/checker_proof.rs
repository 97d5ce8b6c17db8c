//! Trying a checker on outputs that are known to be right or wrong. That shows whose convention it follows,
//! and whether it tells anything apart.

use super::checker::Checker;
use super::convention::{Convention, Reply};
use super::given::JudgeInput;
use super::wrong_outputs::with_one_token_changed;
use crate::base::{Judgement, Verdict, have_same_tokens, quote};
use crate::cases::discover::CaseData;
use crate::program::Executor;

const JUNK: &[u8] = b"junk -987654321 ?!\n";
const HOW_TO_REPLY: &str =
    "it is run as `checker input output answer`, and must exit with 0 to accept and with 1 to reject";

/// How a checker did under one convention.
struct ConventionTrial {
    convention: Convention,
    /// Of the answers and the real outputs.
    right_accepted: usize,
    right_rejected: usize,
    /// Of the empty outputs and the junk.
    wrong_rejected: usize,
    wrong_not_accepted: usize,
    prints_score: bool,
    /// It did not compile or ran out of time, so more tries would only cost time.
    is_stuck: bool,
}

impl ConventionTrial {
    fn is_possible(&self) -> bool {
        self.wrong_not_accepted > 0 && (self.convention != Convention::Cms || self.prints_score)
    }

    fn fits(&self) -> bool {
        self.is_possible() && self.right_accepted > 0
    }
}

impl Checker {
    pub(super) fn choose(
        &self,
        executor: &mut Executor,
        cases: &[CaseData],
        real: impl Iterator<Item = (CaseData, Vec<u8>)>,
    ) -> Result<Vec<Convention>, String> {
        let mut trials: Vec<ConventionTrial> = Vec::new();
        for convention in Convention::ALL {
            let trial = self.probe(convention, executor, cases);
            if convention == Convention::Testlib
                && (cases.is_empty() || trial.is_stuck || (trial.fits() && !trial.prints_score))
            {
                return Ok(vec![convention]);
            }
            trials.push(trial);
        }
        let accepts_anything = trials[0].wrong_not_accepted == 0;
        trials.retain(|trial| {
            trial.fits() || (trial.is_possible() && trial.right_rejected + trial.wrong_rejected > 0)
        });
        let (mut real, mut real_count) = (real.fuse(), 0);
        while !trials.is_empty()
            && !trials.iter().any(ConventionTrial::fits)
            && let Some((case, output)) = real.next()
        {
            real_count += 1;
            trials.iter_mut().for_each(|trial| self.ask_about_right(trial, executor, &case, &output));
        }

        // A checker that is given junk in the place of its answer tends to crash, and not to reject.
        let fitting = || trials.iter().filter(|trial| trial.fits());
        let has_clean_fit = fitting().any(|trial| trial.wrong_rejected > 0);
        let best = fitting().filter(|trial| trial.wrong_rejected > 0 || !has_clean_fit);
        let chosen: Vec<Convention> = best.map(|trial| trial.convention).collect();
        let (label, has_answers) = (&self.program.label, cases.iter().any(|case| case.answer.is_some()));
        match trials.first() {
            _ if !chosen.is_empty() => Ok(chosen),
            None if accepts_anything => Err(format!(
                "the checker {label} accepts an empty output and junk too, so it proves nothing; {HOW_TO_REPLY}"
            )),
            None => Ok(vec![Convention::Testlib]),
            Some(first) if has_answers && first.right_rejected > real_count && real_count > 0 => {
                Err(format!(
                    "the checker {label} rejects the answers themselves, and every output too; {HOW_TO_REPLY}"
                ))
            }
            Some(first) => Ok(vec![first.convention]),
        }
    }

    /// A checker that only crashes on junk may still accept every number. Each sample is a case and an output for it.
    pub(super) fn demand_a_rejection(
        &self,
        conventions: &[Convention],
        executor: &mut Executor,
        samples: &[(CaseData, Vec<u8>)],
    ) -> Result<(), String> {
        let mut accepted: Vec<Vec<u8>> = Vec::new();
        for (case, own) in samples {
            let others = samples.iter().map(|(_, other)| other.clone());
            for output in others.chain(with_one_token_changed(own)) {
                if have_same_tokens(&output, own) {
                    continue;
                }
                let given = JudgeInput {
                    input: &case.input,
                    answer: case.answer.as_deref(),
                    ..JudgeInput::of(&output)
                };
                match self.reply(conventions, executor, given) {
                    Reply::Accepted => accepted.push(output),
                    Reply::Trouble(failure) if !is_stuck(&failure) => {}
                    _ => return Ok(()),
                }
            }
        }
        let Some(example) = accepted.first() else { return Ok(()) };
        let (label, count, example) = (&self.program.label, accepted.len(), quote(example.trim_ascii()));
        Err(format!(
            "the checker {label} accepts {count} changed outputs, such as {example}, and rejects none, so it proves nothing; {HOW_TO_REPLY}"
        ))
    }

    fn probe(&self, convention: Convention, executor: &mut Executor, cases: &[CaseData]) -> ConventionTrial {
        let mut trial = ConventionTrial {
            convention,
            right_accepted: 0,
            right_rejected: 0,
            wrong_rejected: 0,
            wrong_not_accepted: 0,
            prints_score: false,
            is_stuck: false,
        };
        for case in cases {
            if let Some(answer) = case.answer.as_ref().filter(|_| !trial.is_stuck) {
                self.ask_about_right(&mut trial, executor, case, answer);
            }
            let is_empty_right = case.answer.as_ref().is_some_and(|answer| answer.trim_ascii().is_empty());
            for output in [JUNK, b""].into_iter().take(if is_empty_right { 1 } else { 2 }) {
                if trial.is_stuck {
                    return trial;
                }
                let reply = self.ask(&mut trial, executor, case, output);
                trial.wrong_rejected += usize::from(matches!(reply, Reply::Rejected(_)));
                trial.wrong_not_accepted += usize::from(!matches!(reply, Reply::Accepted));
            }
        }
        trial
    }

    fn ask_about_right(
        &self,
        trial: &mut ConventionTrial,
        executor: &mut Executor,
        case: &CaseData,
        output: &[u8],
    ) {
        match self.ask(trial, executor, case, output) {
            Reply::Accepted => trial.right_accepted += 1,
            Reply::Rejected(_) => trial.right_rejected += 1,
            Reply::Trouble(_) => {}
        }
    }

    fn ask(
        &self,
        trial: &mut ConventionTrial,
        executor: &mut Executor,
        case: &CaseData,
        output: &[u8],
    ) -> Reply {
        let given =
            JudgeInput { input: &case.input, answer: case.answer.as_deref(), ..JudgeInput::of(output) };
        let (reply, has_score) = trial.convention.ask(&self.program, executor, given);
        trial.prints_score |= has_score;
        trial.is_stuck |= matches!(&reply, Reply::Trouble(failure) if is_stuck(failure));
        reply
    }
}

fn is_stuck(failure: &Judgement) -> bool {
    matches!(failure.verdict, Verdict::TimeLimit | Verdict::CompileError)
}
