//! From tests to a [`Format`].

use super::domain::Domain;
use super::grammar::{FieldId, Grammar, ValueKind};
use super::input::{self, Input, Subtest, Words};
use super::lines::Lines;
use super::read::subtest_count;
use super::rules::{self, Condition, Rule, RuleKind};
use super::{Format, Index, kinds, search};
use crate::text::count;

/// Learning uses the smallest tests, up to so many and so much.
pub const MAX_TESTS: usize = 200;
pub const MAX_BYTES: usize = 48 << 20;
const MIN_TESTS: usize = 3;
/// A test is held as columns while it is learnt from, which takes many times its size.
const MAX_TEST_BYTES: usize = 16 << 20;
const MAX_COLUMNS: usize = 2_000_000;
/// Rival grammars are compared on so much of the tests, and so much is kept to generate from.
const SAMPLE_BYTES: usize = 1 << 20;
const MAX_EXAMPLE_VALUES: usize = 3_000_000;
/// An empty column takes about the memory of so many values.
const VALUES_PER_COLUMN: usize = 10;
/// A grammar that is not the cheapest must describe the data at least this much more briefly.
const CLEARLY_BRIEFER: f64 = 0.99;
/// A larger number is never taken for the count of vertices, since that many would have to be allocated.
const MAX_INDEX: i64 = 2_000_000;

impl Format {
    /// The error says why there is no format, in words for the user.
    pub fn learn(tests: &[&[u8]]) -> Result<Self, String> {
        let tests = usable(tests);
        if tests.len() < MIN_TESTS {
            return Err(format!(
                "that takes at least {MIN_TESTS} different tests, and there are {}",
                tests.len()
            ));
        }
        let mut grammars = search::grammars(&tests);
        put_briefest_first(&mut grammars, &tests);
        let format = grammars.into_iter().take(2).find_map(|grammar| Self::with_grammar(grammar, &tests));
        format.ok_or_else(|| format!("no format fits all {}", count(tests.len(), "test")))
    }

    fn with_grammar(grammar: Grammar, tests: &[Lines]) -> Option<Self> {
        let grammar = kinds::complete(grammar, tests)?;
        let mut format = Self {
            words: Words::of(&grammar, tests)?,
            domains: grammar.fields.iter().map(|field| Domain::new(field.kind)).collect(),
            rules: rules::candidates(&grammar),
            indexes: vec![None; grammar.fields.len()],
            subtest_range: (usize::MAX, 0),
            examples: Vec::new(),
            test_count: tests.len(),
            grammar,
        };
        let (mut reach, mut example_values) = (Reach::default(), 0);
        for test in tests {
            let columns = subtest_count(&format.grammar, test)? * format.grammar.fields.len();
            if columns > MAX_COLUMNS {
                continue;
            }
            let input = input::parse(&format.grammar, &format.words, test)?;
            format.observe(&input, &mut reach);
            example_values += input.value_count() + VALUES_PER_COLUMN * columns;
            if example_values <= MAX_EXAMPLE_VALUES || format.examples.is_empty() {
                format.examples.push(input);
            }
        }
        format.finish_learning(&reach);
        // A solution may read line by line, so what is printed must look like the tests.
        let is_printed_alike = |(example, test): (&Input, &Lines)| {
            words_by_line(&format.print(example)) == words_by_line(test.bytes())
        };
        if format.examples.iter().zip(tests).take(MIN_TESTS).any(is_printed_alike) {
            Some(format)
        } else {
            None
        }
    }

    fn observe(&mut self, input: &Input, reach: &mut Reach) {
        self.subtest_range =
            (self.subtest_range.0.min(input.subtests.len()), self.subtest_range.1.max(input.subtests.len()));
        for subtest in &input.subtests {
            for (domain, column) in self.domains.iter_mut().zip(&subtest.columns) {
                domain.observe(column);
            }
            self.rules.retain_mut(|rule| rule.learn(&self.grammar, subtest));
            for rule in
                self.rules.iter().filter(|rule| rule.is(RuleKind::AtMost) && self.grammar.is_scalar(rule.b))
            {
                reach.observe(rule, subtest);
            }
        }
    }

    fn finish_learning(&mut self, reach: &Reach) {
        for field in 0..self.grammar.fields.len() {
            self.indexes[field] = self.index_of(field, reach);
        }
        for field in 0..self.grammar.fields.len() {
            let is_size = self.is_count(field) || self.indexes[field].is_some();
            self.domains[field].drop_chance_patterns(is_size);
        }
        let rules = std::mem::take(&mut self.rules);
        self.rules = rules.into_iter().filter(|rule| !self.is_likely_chance(rule)).collect();
    }

    /// Some rules hold in a few tests for no reason, and would only stand in the way.
    fn is_likely_chance(&self, rule: &Rule) -> bool {
        let (a, b) = (&self.domains[rule.a], &self.domains[rule.b]);
        let is_size = |field: FieldId| self.grammar.is_size(field);
        match rule.of_type.condition {
            _ if a.min >= a.max && rule.a == rule.b => true,
            // Setters like round numbers. Only a problem's one size may well have to be even.
            Condition::Each(_) if self.grammar.is_scalar(rule.a) => {
                a.min > 0 && self.dimensions() != [rule.a]
            }
            Condition::WordLength(_) => input::word_length(a.max) <= b.min,
            _ if a.kind == ValueKind::Word && rule.a != rule.b && a.shares_no_value_with(b) => true,
            Condition::Each(holds) => a.min > 0 && holds(1) && holds(2) && holds(3),
            // Two ranges that never meet say nothing about each other.
            Condition::Compare(_) if a.kind == ValueKind::Number && (a.max < b.min || b.max < a.min) => {
                !is_size(rule.b)
            }
            Condition::Compare(_) => is_size(rule.a) && is_size(rule.b) && rule.is(RuleKind::Unequal),
            Condition::Totals(_) | Condition::Constant(_) => {
                a.kind != ValueKind::Number && rule.of_type.repair == rules::Repair::AdjustSum
            }
            _ => false,
        }
    }

    /// A column holds positions among N things if it never passes N, and usually passes N / 2.
    fn index_of(&self, field: FieldId, reach: &Reach) -> Option<Index> {
        if self.grammar.is_scalar(field) || self.grammar.is_size(field) || self.grammar.is_kind_of_row(field)
        {
            return None;
        }
        let bounds = self
            .upper_bounds(field)
            .filter(|&size| self.domains[size].max <= MAX_INDEX && self.domains[size].min >= 0);
        let mut best: Option<(f64, FieldId)> = None;
        for size in bounds {
            // The lower end of a range may stay low, but is a position if the upper end is.
            let partners = [field, field + 1]
                .into_iter()
                .filter(|&other| other < self.indexes.len() && self.grammar.are_parallel(field, other));
            let partners = partners.filter(|&other| {
                other == field
                    || (self.has_rule(RuleKind::AtMost, field, other)
                        && self.has_rule(RuleKind::AtMost, other, size))
            });
            let ratio = partners.map(|other| reach.mean(other, size)).fold(0.0, f64::max);
            if ratio > best.map_or(0.5, |(best, _)| best) {
                best = Some((ratio, size));
            }
        }
        let (_, size) = best?;
        // Positions start at 0 if one of the row's does, and none of them reaches the size.
        let mut in_row = self
            .grammar
            .block_of(field)
            .fields
            .clone()
            .filter(|&other| self.has_rule(RuleKind::AtMost, other, size));
        let is_from_zero = in_row.clone().all(|other| self.has_rule(RuleKind::Less, other, size))
            && in_row.any(|other| self.domains[other].min == 0);
        Some(Index { size, base: if is_from_zero { 0 } else { 1 } })
    }

    pub(super) fn has_rule(&self, kind: RuleKind, a: FieldId, b: FieldId) -> bool {
        self.rules.iter().any(|rule| rule.a == a && rule.b == b && rule.is(kind))
    }

    /// The scalars that no value of the field exceeds.
    pub(super) fn upper_bounds(&self, field: FieldId) -> impl Iterator<Item = FieldId> {
        self.rules
            .iter()
            .filter(move |rule| {
                rule.a == field && rule.is(RuleKind::AtMost) && self.grammar.is_scalar(rule.b)
            })
            .map(|rule| rule.b)
    }
}

/// For a field and a scalar above it: how near its greatest value comes, summed over sub-tests, and their number.
#[derive(Default)]
struct Reach(std::collections::BTreeMap<(FieldId, FieldId), (f64, f64)>);

impl Reach {
    fn observe(&mut self, rule: &Rule, subtest: &Subtest) {
        if let (Some(&greatest), bound @ 1..) =
            (subtest.columns[rule.a].values.iter().max(), subtest.scalar(rule.b))
        {
            let (sum, count) = self.0.entry((rule.a, rule.b)).or_default();
            (*sum, *count) = (*sum + greatest as f64 / bound as f64, *count + 1.0);
        }
    }

    fn mean(&self, field: FieldId, bound: FieldId) -> f64 {
        self.0.get(&(field, bound)).map_or(0.0, |(sum, count)| sum / count)
    }
}

/// The different tests that are not empty, smallest first, as far as the limits allow.
fn usable<'a>(tests: &[&'a [u8]]) -> Vec<Lines<'a>> {
    let mut tests: Vec<&[u8]> = tests.to_vec();
    tests.retain(|test| test.len() <= MAX_TEST_BYTES && !test.trim_ascii().is_empty());
    tests.sort_by_key(|&test| (test.len(), test));
    tests.dedup();
    tests.truncate(count_within(tests.iter().map(|test| test.len()), MAX_BYTES).min(MAX_TESTS));
    tests.into_iter().filter_map(Lines::new).collect()
}

/// How many of the sizes, from the first on, add up to no more than `limit`.
fn count_within(sizes: impl Iterator<Item = usize>, limit: usize) -> usize {
    let (mut count, mut total) = (0, 0);
    for size in sizes {
        total += size;
        if total > limit {
            break;
        }
        count += 1;
    }
    count
}

/// The cheapest grammar stays first, unless another describes the tests clearly more briefly.
fn put_briefest_first(grammars: &mut [Grammar], tests: &[Lines]) {
    if grammars.len() < 2 {
        return;
    }
    let sample = &tests[..count_within(tests.iter().map(|test| test.bytes().len()), SAMPLE_BYTES).max(1)];
    let length = |grammar: &Grammar| description_length(grammar, sample).unwrap_or(f64::INFINITY);
    let (mut briefest, mut to_beat) = (0, CLEARLY_BRIEFER * length(&grammars[0]));
    for (index, grammar) in grammars.iter().enumerate().skip(1) {
        // Sub-tests each have ranges of their own, so their length cannot be compared with that of rows.
        if grammar.subtests.is_some() != grammars[0].subtests.is_some() {
            continue;
        }
        let bits = length(grammar);
        if bits < to_beat {
            (briefest, to_beat) = (index, bits);
        }
    }
    grammars.swap(0, briefest);
}

/// Roughly the bits that the tests take when each column is written within its own range.
/// A grammar that mixes unlike data in one column takes more.
fn description_length(grammar: &Grammar, tests: &[Lines]) -> Option<f64> {
    let grammar = kinds::complete(grammar.clone(), tests)?;
    let words = Words::of(&grammar, tests)?;
    let mut bits = 0.0;
    for test in tests {
        for subtest in input::parse(&grammar, &words, test)?.subtests {
            for (field, column) in subtest.columns.iter().enumerate() {
                let (Some(min), Some(max)) = (column.values.iter().min(), column.values.iter().max()) else {
                    continue;
                };
                let range = if grammar.fields[field].kind == ValueKind::Word {
                    16.0
                } else {
                    max.abs_diff(*min) as f64 + 1.0
                };
                let follows = |other: FieldId| {
                    grammar.are_parallel(other, field)
                        && subtest.columns[other].values.iter().zip(&column.values).all(|(a, b)| a <= b)
                };
                let saved = if field > 0 && range > 2.0 && follows(field - 1) { 1.0 } else { 0.0 };
                bits += (column.values.len() as f64 + 2.0) * range.log2()
                    - column.values.len() as f64 * saved
                    + 8.0;
            }
        }
    }
    Some(bits)
}

/// The text with its spacing evened out.
pub(super) fn words_by_line(text: &[u8]) -> Vec<Vec<&[u8]>> {
    let words = |line| <[u8]>::split(line, u8::is_ascii_whitespace).filter(|word| !word.is_empty()).collect();
    text.trim_ascii_end().split(|&byte| byte == b'\n').map(words).collect()
}
