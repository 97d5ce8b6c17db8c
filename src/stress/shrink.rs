//! Stepping from a failing input to smaller ones that fail in the same way.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use bstr::ByteSlice;
use twox_hash::XxHash3_128;

use super::inputs::{Inputs, Sizes};
use super::search::Search;
use super::tester::{Failure, Outcome, Tester};
use crate::format::{Format, Generator, Input, Minimums, Pass, SizeBound, Step};
use crate::interrupt;
use crate::pipeline::parse;
use crate::problems::Problem;
use crate::schedule::{Progress, lock};
use crate::text::{as_on_grader, with_commas};
use crate::tokens::Tokens;
use crate::worker::{Worker, Workers};

/// Shrinking ends after so much work, which unlike the clock is the same in every run.
/// A try counts as 1, and 1 more for each `BYTES_PER_TRY` of its input.
const MAX_WORK: usize = 8000;
const BYTES_PER_TRY: usize = 20_000;
/// So many new small inputs are tried when shrinking stalls.
const SEARCH_COUNT: usize = 500;
/// An input within these is small enough to stay within the sizes of the tests.
const TINY: TextSize = TextSize { lines: 5, tokens: 20 };
/// One within these is not worth a search for a smaller one.
const SMALL: TextSize = TextSize { lines: 10, tokens: 50 };
/// A dimension that cannot be brought below this is part of the bug.
const LARGE_DIMENSION: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TextSize {
    lines: usize,
    tokens: usize,
}

impl TextSize {
    fn of(failure: &Failure) -> Self {
        // A long string is as hard to read as many numbers.
        let tokens = Tokens::new(&failure.case.input).map(|token| token.bytes.len().div_ceil(20)).sum();
        Self { lines: failure.case.input.lines().count(), tokens }
    }

    fn is_within(self, other: Self) -> bool {
        self.lines <= other.lines && self.tokens <= other.tokens
    }
}

/// A failing input, as small as it could be made.
pub struct Counterexample {
    pub failure: Failure,
    /// Whether every smaller input nearby was tried, and none fails in the same way.
    pub is_smallest: bool,
    /// What the user should know about it.
    pub notes: Vec<String>,
}

impl From<Failure> for Counterexample {
    fn from(failure: Failure) -> Self {
        Self { failure, is_smallest: false, notes: Vec::new() }
    }
}

pub struct Shrinker<'a> {
    pub tester: &'a Tester<'a>,
    /// Whether a failure is the one that is being shrunk.
    pub is_same: &'a (dyn Fn(&Failure) -> bool + Sync),
    pub workers: &'a Workers,
    pub progress: &'a dyn Progress,
    pub deadline: Option<Instant>,
}

impl Shrinker<'_> {
    fn must_stop(&self) -> bool {
        interrupt::requested() || self.deadline.is_some_and(|deadline| Instant::now() > deadline)
    }

    fn same_failure(&self, worker: &mut Worker, input: Vec<u8>) -> Option<Failure> {
        if self.must_stop() {
            return None;
        }
        self.progress.tick();
        match self.tester.try_input(worker, input) {
            Outcome::Failed(failure) if (self.is_same)(&failure) => Some(failure),
            _ => None,
        }
    }

    /// A built-in problem knows its statement, so every input on the way keeps to it.
    pub fn by_statement(&self, problem: &'static dyn Problem, mut best: Failure) -> Counterexample {
        self.progress.start("shrinking", 0);
        while let Ok((parsed, _)) = parse(problem, &best.case.input, true) {
            let mut candidates = parsed.shrink_candidates();
            candidates.retain(|input| parse(problem, input.as_bytes(), true).is_ok());
            match self.workers.find_first(candidates.len(), |worker, index| {
                self.same_failure(worker, candidates[index].clone().into())
            }) {
                Some(smaller) => best = smaller,
                None => return Counterexample { is_smallest: !self.must_stop(), ..best.into() },
            }
        }
        best.into()
    }

    /// Shrinks by a learnt format. If that stalls, small new inputs from `seed` are searched too.
    /// `tests` says what the format was learnt from.
    pub fn by_format(
        &self,
        format: &Arc<Format>,
        start: Failure,
        seed: u64,
        tests: &str,
        is_made: bool,
    ) -> Counterexample {
        let original = start.case.input.clone();
        let Some(mut best) = Descent::new(self, format, start.clone()) else {
            return Counterexample {
                notes: vec!["this input does not fit the format, so it was not shrunk".to_owned()],
                ..start.into()
            };
        };
        best.run();
        if !TextSize::of(&best.failure).is_within(SMALL)
            && let Some(mut other) =
                self.search(format, seed).and_then(|found| Descent::new(self, format, found))
        {
            other.run();
            if TextSize::of(&other.failure) < TextSize::of(&best.failure) {
                best = other;
            }
        }
        let is_official = !is_made && best.failure.case.input == original;
        let mut notes = if is_official { Vec::new() } else { self.caveats(format, &best.input, tests) };
        notes.extend(best.size_needed());
        if self.must_stop() {
            notes.push("shrinking was cut short, so this is the smallest so far".to_owned());
        }
        Counterexample {
            is_smallest: best.work < MAX_WORK && !self.must_stop(),
            failure: best.failure,
            notes,
        }
    }

    /// How far an input that cowbatch made can be trusted.
    fn caveats(&self, format: &Format, input: &Input, tests: &str) -> Vec<String> {
        let mut notes = vec![match self.tester.validator {
            Some(_) => format!("this input fits the pattern of {tests}, and your validator accepts it"),
            None => format!("this input fits the pattern of {tests}; check it against the statement"),
        }];
        notes.extend(
            format
                .sizes_below_tests(input)
                .into_iter()
                .map(|size| format!("it goes below the smallest sizes of {tests}: {size}")),
        );
        notes
    }

    fn search(&self, format: &Arc<Format>, seed: u64) -> Option<Failure> {
        if self.must_stop() {
            return None;
        }
        let generator = Generator::new(Arc::clone(format), seed, self.tester.validator.is_some());
        let inputs = &Inputs::Learnt(generator, Sizes::Small);
        let search = Search {
            tester: self.tester,
            inputs,
            seed,
            count: SEARCH_COUNT,
            deadline: self.deadline,
            is_wanted: self.is_same,
        };
        search.run(self.workers, self.progress).found
    }
}

/// One input on its way down.
struct Descent<'a> {
    shrinker: &'a Shrinker<'a>,
    format: &'a Format,
    input: Input,
    failure: Failure,
    minimums: Minimums,
    /// The hashes of the inputs that did not fail in the same way.
    tried: Mutex<HashSet<u128>>,
    work: usize,
}

impl<'a> Descent<'a> {
    fn new(shrinker: &'a Shrinker<'a>, format: &'a Format, failure: Failure) -> Option<Self> {
        let input = format.parse(&as_on_grader(&failure.case.input))?;
        let bound = if shrinker.tester.validator.is_some() { SizeBound::One } else { SizeBound::AsTested };
        let minimums = format.minimums(bound, Some(&input));
        Some(Self { shrinker, format, input, failure, minimums, tried: Mutex::default(), work: 0 })
    }

    fn run(&mut self) {
        let is_validated = self.shrinker.tester.validator.is_some();
        self.shrinker.progress.start("shrinking", 0);
        self.shrink_sizes();
        if !is_validated && !TextSize::of(&self.failure).is_within(TINY) {
            self.minimums = self.format.minimums(SizeBound::Three, Some(&self.input));
            self.shrink_sizes();
        }
        // Smaller values may make more rows needless, and the other way round.
        while self.run_passes(self.format.value_passes(&self.input, is_validated)) && self.shrink_sizes() {}
    }

    /// Returns whether anything was gained, as the next does too.
    fn shrink_sizes(&mut self) -> bool {
        let mut has_gained = false;
        while self.run_passes(self.format.size_passes(&self.input)) {
            has_gained = true;
        }
        has_gained
    }

    fn run_passes(&mut self, passes: Vec<Pass>) -> bool {
        let mut has_gained = false;
        for pass in passes {
            while self.work < MAX_WORK && !self.shrinker.must_stop() && self.take_first_step(pass) {
                has_gained = true;
            }
        }
        has_gained
    }

    fn take_first_step(&mut self, pass: Pass) -> bool {
        let steps = self.format.steps(&self.input, pass, &self.minimums);
        let weight = self.format.weight(&self.input);
        let found = self.shrinker.workers.find_first(steps.len(), |worker, index| {
            let (input, failure) = self.try_step(worker, &steps[index], weight)?;
            Some((index, input, failure))
        });
        let tries = found.as_ref().map_or(steps.len(), |(index, ..)| index + 1);
        self.work += tries * (1 + self.failure.case.input.len() / BYTES_PER_TRY);
        let Some((_, input, failure)) = found else { return false };
        (self.input, self.failure) = (input, failure);
        true
    }

    fn try_step(&self, worker: &mut Worker, step: &Step, weight: (usize, u128)) -> Option<(Input, Failure)> {
        if self.shrinker.must_stop() {
            return None;
        }
        let input = self
            .format
            .apply(&self.input, step, &self.minimums)
            .filter(|input| self.format.weight(input) < weight)?;
        let text = self.format.print(&input);
        let hash = XxHash3_128::oneshot(&text);
        if lock(&self.tried).contains(&hash) {
            return None;
        }
        let failure = self.shrinker.same_failure(worker, text);
        if failure.is_none() {
            lock(&self.tried).insert(hash);
        }
        Some((input, failure?))
    }

    /// For an input that stayed large: a size a little below its own at which the solution passes.
    fn size_needed(&self) -> Option<String> {
        let (name, size) = self.format.sizes(&self.input).into_iter().max_by_key(|&(_, size)| size)?;
        if size < LARGE_DIMENSION || interrupt::requested() {
            return None;
        }
        let mut passes = self.format.size_passes(&self.input);
        passes.retain(|pass| matches!(pass, Pass::DropOnePart { .. }));
        for pass in passes.into_iter().rev() {
            let Some(step) = self.format.steps(&self.input, pass, &self.minimums).into_iter().next() else {
                continue;
            };
            let Some(smaller) = self.format.apply(&self.input, &step, &self.minimums) else { continue };
            let (_, smaller_size) =
                self.format.sizes(&smaller).into_iter().find(|(other, _)| *other == name)?;
            if smaller_size == size {
                continue;
            }
            let outcome = self
                .shrinker
                .tester
                .try_input(&mut self.shrinker.workers.worker(), self.format.print(&smaller));
            let [passes_at, fails_at] = [smaller_size, size].map(|size| with_commas(size as i64));
            let note = format!(
                "the bug seems to need size: it passes at {name} = {passes_at}, and fails at {name} = {fails_at}"
            );
            return if matches!(outcome, Outcome::Passed) { Some(note) } else { None };
        }
        None
    }
}
