//! New inputs: a test is cut down at random, and then changed within the rules.

use std::sync::Arc;

use super::Format;
use super::cut::References;
use super::domain::{Minimums, SizeBound};
use super::grammar::{FieldId, ValueKind};
use super::input::{Input, Subtest};
use crate::random::Random;

/// Large tests are cut to this size once, so that small inputs are quick to make.
const SEED_SIZE: usize = 100;
const SEEDS_FROM_EACH_TEST: usize = 2;
/// That takes time, so no more tests are cut than hold so many values.
const MAX_VALUES_CUT: usize = 1_200_000;
/// Each try to cut a dimension may break a rule.
const TRIES: usize = 4;
/// Past so many values, single ones are not changed: checking the rules again would cost too much.
const MAX_VALUES_TO_CHANGE_SINGLY: usize = 2000;

pub struct Generator {
    pub format: Arc<Format>,
    /// The largest size that the tests have.
    pub max_size: usize,
    minimums: Minimums,
    seed: u64,
    small_examples: Vec<Input>,
}

impl Generator {
    pub fn new(format: Arc<Format>, seed: u64, is_validated: bool) -> Self {
        let minimums = format.minimums(if is_validated { SizeBound::One } else { SizeBound::Small }, None);
        let mut generator =
            Self { max_size: Self::max_size(&format), format, minimums, seed, small_examples: Vec::new() };
        let random = &mut Random::new(seed, usize::MAX);
        let (format, mut values_cut) = (Arc::clone(&generator.format), 0);
        for example in format.examples.iter().cycle().take(SEEDS_FROM_EACH_TEST * format.examples.len()) {
            if values_cut > 0 && values_cut + example.value_count() > MAX_VALUES_CUT {
                continue;
            }
            values_cut += example.value_count();
            let small = generator.cut_down(example, SEED_SIZE..=SEED_SIZE, random);
            generator.small_examples.push(small);
        }
        generator
    }

    fn max_size(format: &Format) -> usize {
        let mut max_size = format.subtest_range.1;
        for size in format.dimensions() {
            max_size = max_size.max(format.domains[size].max.max(0) as usize);
        }
        for list in format.lists_with_own_lengths() {
            for subtest in format.examples.iter().flat_map(|example| &example.subtests) {
                max_size = subtest.columns[list].rows().map(<[i64]>::len).fold(max_size, usize::max);
            }
        }
        max_size
    }

    /// The input at `index` of the seed's series, with dimensions of about `size` at most.
    /// With `is_bold` its values are changed too, which finds more, and strays from unseen rules more.
    pub fn input(&self, index: usize, size: usize, is_bold: bool) -> Input {
        let random = &mut Random::new(self.seed, index);
        let examples = &self.format.examples;
        let source = if size <= SEED_SIZE {
            random.pick(&self.small_examples)
        } else {
            random.pick(&examples[examples.len() / 2..])
        };
        let least = if size <= SEED_SIZE { 1 } else { size / 2 };
        let mut input = self.cut_down(source, least..=size, random);
        let is_bold = is_bold || examples.contains(&input);
        for subtest in &mut input.subtests {
            if random.bool()
                && let Some(ranked) = self.format.ranked(subtest, &self.format.free_numbers(), &self.minimums)
            {
                *subtest = ranked;
            }
            if is_bold {
                self.change_values(subtest, random);
            }
        }
        input
    }

    fn cut_down(&self, source: &Input, sizes: std::ops::RangeInclusive<usize>, random: &mut Random) -> Input {
        let target = |random: &mut Random| sizes.start() + random.index(sizes.end() - sizes.start() + 1);
        let kept = choose(source.subtests.len(), target(random).min(sizes.end().div_ceil(2)), random);
        let mut input = source.with_subtests(|index| kept[index]);
        for subtest in &mut input.subtests {
            // A rule such as K ≤ N may let one dimension shrink only after another has.
            let targets: Vec<(FieldId, usize)> =
                self.format.dimensions().into_iter().map(|size| (size, target(random))).collect();
            for &(size, target) in targets.iter().chain(targets.iter().rev()).chain(&targets) {
                let least = self.minimums.of(size).max(1) as usize;
                self.cut_dimension(subtest, size, target.max(least), random);
            }
            for list in self.format.lists_with_own_lengths() {
                let least =
                    self.minimums.of(self.format.grammar.row_length(list).unwrap_or(list)).max(1) as usize;
                let keep: Vec<Vec<bool>> = subtest.columns[list]
                    .rows()
                    .map(|row| choose(row.len(), target(random).max(least), random))
                    .collect();
                if let Some(cut) =
                    self.format.cut_rows(subtest, list, |row, place| keep[row][place], &self.minimums)
                {
                    *subtest = cut;
                }
            }
        }
        input
    }

    fn cut_dimension(&self, subtest: &mut Subtest, size: FieldId, target: usize, random: &mut Random) {
        for turn in 0..TRIES {
            let length = subtest.size(size);
            if length <= target + turn {
                return;
            }
            let references = if turn == 0 || random.bool() { References::Merge } else { References::Drop };
            // The first positions are likeliest to keep a rule about order.
            let keep: Vec<bool> = match turn {
                1 => (0..length).map(|position| position <= target).collect(),
                _ => choose(length, target + turn, random),
            };
            if let Some(cut) = self.format.cut(subtest, size, keep, references, &self.minimums) {
                *subtest = cut;
                return;
            }
        }
    }

    fn change_values(&self, subtest: &mut Subtest, random: &mut Random) {
        let format = &self.format;
        let mut fields: Vec<FieldId> =
            (0..subtest.columns.len()).filter(|&field| format.is_changeable(field)).collect();
        for &field in &fields {
            if random.bool() && !subtest.columns[field].values.is_empty() {
                let mut changed = subtest.clone();
                let spread = *random.pick(&[2, 3, 5, 10, 100, i64::MAX, i64::MAX]);
                for value in &mut changed.columns[field].values {
                    *value = self.any_value(subtest, field, spread, random);
                }
                format.repair(&mut changed);
                self.keep_if_accepted(subtest, changed);
            }
        }
        fields.retain(|&field| !subtest.columns[field].values.is_empty());
        let value_count: usize = fields.iter().map(|&field| subtest.columns[field].values.len()).sum();
        if value_count == 0 || value_count > MAX_VALUES_TO_CHANGE_SINGLY {
            return;
        }
        for _ in 0..=random.index(value_count.min(20)) {
            let (field, mut changed) = (*random.pick(&fields), subtest.clone());
            let values = &mut changed.columns[field].values;
            let (place, other) = (random.index(values.len()), random.index(values.len()));
            match random.index(4) {
                0 => values.swap(place, other),
                1 if format.grammar.is_number(field) => {
                    values[place] = values[other].saturating_add(random.i64(-1..=1))
                }
                _ => values[place] = self.any_value(subtest, field, *random.pick(&[10, i64::MAX]), random),
            }
            self.keep_if_accepted(subtest, changed);
        }
    }

    fn keep_if_accepted(&self, subtest: &mut Subtest, changed: Subtest) {
        if self.format.accepts(&changed, &self.minimums) {
            *subtest = changed;
        }
    }

    /// A value that the field may have, among about the `spread` simplest.
    fn any_value(&self, subtest: &Subtest, field: FieldId, spread: i64, random: &mut Random) -> i64 {
        let domain = &self.format.domains[field];
        if let Some(alphabet) = &domain.alphabet {
            return alphabet
                .keys()
                .nth(random.index(alphabet.len().min(spread as usize)))
                .copied()
                .unwrap_or(domain.min);
        }
        if domain.kind != ValueKind::Number {
            return *random.pick(&subtest.columns[field].values);
        }
        let max =
            self.format.upper_bounds(field).map(|bound| subtest.scalar(bound)).fold(domain.max, i64::min);
        let simplest = self.format.simplest(field, &self.minimums);
        let low = self.minimums.of(field).max(simplest.saturating_sub(spread));
        let high = max.min(simplest.saturating_add(spread - 1)).max(low);
        // The ends of a range are where bugs live.
        if random.index(8) == 0 { *random.pick(&[low, high]) } else { random.i64(low..=high) }
    }
}

/// Marks `count` of `length` positions: side by side, or scattered.
fn choose(length: usize, count: usize, random: &mut Random) -> Vec<bool> {
    let count = count.max(1).min(length);
    if random.bool() {
        let start = if random.index(4) == 0 { 0 } else { random.index(length - count + 1) };
        return (0..length).map(|position| (start..start + count).contains(&position)).collect();
    }
    let mut wanted = count;
    let mut chosen: Vec<bool> = Vec::with_capacity(length);
    for position in 0..length {
        let is_taken = random.index(length - position) < wanted;
        wanted -= usize::from(is_taken);
        chosen.push(is_taken);
    }
    chosen
}
