//! The values that a field has been seen to take.

use std::collections::BTreeMap;

use super::Format;
use super::grammar::{FieldId, ValueKind};
use super::input::{Column, Input};

/// A field with no more different values than this has an alphabet.
const MAX_ALPHABET: usize = 64;
/// Numbers have one only if they are this few, and each is seen many times: -1 and 1, say.
const MAX_NUMBER_ALPHABET: usize = 5;
const MIN_USES_OF_EACH_NUMBER: usize = 10;
/// Of so few letters or words, one that is in every test may well have to be.
const MAX_REQUIRED_ALPHABET: usize = 4;

#[derive(Debug, Clone)]
pub struct Domain {
    pub kind: ValueKind,
    pub min: i64,
    pub max: i64,
    /// The fewest values in any row. It matters for strings of any length.
    pub shortest: usize,
    /// For each value, the fewest and the most times that a sub-test has it. `None` if the values are too many.
    pub alphabet: Option<BTreeMap<i64, (usize, usize)>>,
    value_count: usize,
    subtest_count: usize,
}

impl Domain {
    pub fn new(kind: ValueKind) -> Self {
        Self {
            kind,
            min: i64::MAX,
            max: i64::MIN,
            shortest: usize::MAX,
            alphabet: Some(BTreeMap::new()),
            value_count: 0,
            subtest_count: 0,
        }
    }

    pub fn observe(&mut self, column: &Column) {
        for &value in &column.values {
            (self.min, self.max) = (self.min.min(value), self.max.max(value));
        }
        self.shortest = column.rows().map(<[i64]>::len).fold(self.shortest, usize::min);
        self.value_count += column.values.len();
        self.alphabet = self.alphabet.take().and_then(|alphabet| self.widened(alphabet, &column.values));
        self.subtest_count += 1;
    }

    fn widened(
        &self,
        mut alphabet: BTreeMap<i64, (usize, usize)>,
        values: &[i64],
    ) -> Option<BTreeMap<i64, (usize, usize)>> {
        let max_size = if self.kind == ValueKind::Number { MAX_NUMBER_ALPHABET } else { MAX_ALPHABET };
        let counts = counts(values, max_size)?;
        for (&value, &count) in &counts {
            alphabet.entry(value).or_insert((if self.subtest_count == 0 { count } else { 0 }, count));
        }
        for (value, (fewest, most)) in &mut alphabet {
            let count = counts.get(value).copied().unwrap_or(0);
            (*fewest, *most) = (count.min(*fewest), count.max(*most));
        }
        if alphabet.len() <= max_size { Some(alphabet) } else { None }
    }

    /// Turns what was seen into what is demanded, by dropping what is likely chance.
    pub fn drop_chance_patterns(&mut self, is_size: bool) {
        let few_uses =
            |alphabet: &mut BTreeMap<_, _>| self.value_count < MIN_USES_OF_EACH_NUMBER * alphabet.len();
        self.alphabet.take_if(|alphabet| is_size || (self.kind == ValueKind::Number && few_uses(alphabet)));
        let Some(alphabet) = &mut self.alphabet else { return };
        let max_required = match self.kind {
            _ if alphabet.len() > MAX_REQUIRED_ALPHABET => 0,
            ValueKind::Letters => 2,
            ValueKind::Word | ValueKind::Number => 1,
        };
        for (fewest, most) in alphabet.values_mut() {
            // A letter that always comes the same few times, such as a maze's start, must go on doing so.
            if *fewest != *most || *most > 2 {
                (*fewest, *most) = ((*fewest).min(max_required), usize::MAX);
            }
        }
    }

    pub fn shares_no_value_with(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.alphabet, &other.alphabet) else { return false };
        !own.keys().any(|value| other.contains_key(value))
    }

    pub fn accepts(&self, column: &Column, minimum: i64) -> bool {
        if self.kind == ValueKind::Number
            && !column.values.iter().all(|value| (minimum..=self.max).contains(value))
        {
            return false;
        }
        let Some(alphabet) = &self.alphabet else { return true };
        let Some(counts) = counts(&column.values, alphabet.len()) else { return false };
        counts.keys().all(|value| alphabet.contains_key(value))
            && alphabet
                .iter()
                .all(|(value, &(fewest, most))| (fewest..=most).contains(counts.get(value).unwrap_or(&0)))
    }
}

/// How often each value comes. `None` if there are more than `max_size` different ones.
fn counts(values: &[i64], max_size: usize) -> Option<BTreeMap<i64, usize>> {
    // Letters are by far the most values that come here, and an array counts them fastest.
    let mut small = [0_usize; 128];
    let mut counts: BTreeMap<i64, usize> = BTreeMap::new();
    for &value in values {
        match usize::try_from(value).ok().and_then(|value| small.get_mut(value)) {
            Some(count) => *count += 1,
            None if counts.len() > max_size => return None,
            None => *counts.entry(value).or_default() += 1,
        }
    }
    counts.extend((0..).zip(small).filter(|&(_, count)| count > 0));
    if counts.len() <= max_size { Some(counts) } else { None }
}

/// How far sizes may go below those of the tests. Statements often demand 2 or 3, and seldom more.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SizeBound {
    AsTested,
    /// As tested, unless even the smallest test is not small.
    Small,
    Three,
    /// For when a validator has the last word.
    One,
}

/// By field: the least value that a number may have, or the least length of a string.
#[derive(Clone)]
pub struct Minimums(Vec<i64>);

impl Minimums {
    pub(super) fn of(&self, field: FieldId) -> i64 {
        self.0[field]
    }
}

impl Format {
    /// The minimums under `bound`, and never above what `start` has.
    pub fn minimums(&self, bound: SizeBound, start: Option<&Input>) -> Minimums {
        let mut minimums: Vec<i64> =
            (0..self.domains.len()).map(|field| self.minimum(field, bound)).collect();
        for subtest in start.iter().flat_map(|input| &input.subtests) {
            for (field, column) in subtest.columns.iter().enumerate() {
                if self.grammar.is_number(field) {
                    minimums[field] = column.values.iter().copied().fold(minimums[field], i64::min);
                }
            }
        }
        Minimums(minimums)
    }

    fn minimum(&self, field: FieldId, bound: SizeBound) -> i64 {
        const MAX_SMALL: i64 = 8;
        let domain = &self.domains[field];
        let tested = if domain.kind == ValueKind::Letters { domain.shortest as i64 } else { domain.min };
        let is_size = domain.kind == ValueKind::Letters || self.is_count(field);
        let lowest = match (bound, self.indexes[field]) {
            (_, Some(index)) if !is_size => index.base,
            (SizeBound::AsTested, _) => tested,
            (SizeBound::Small, _) if tested <= MAX_SMALL => tested,
            (SizeBound::One, _) if domain.kind != ValueKind::Word => 1,
            _ if is_size => 3,
            _ if self.upper_bounds(field).any(|scalar| self.is_count(scalar)) => 2,
            _ => tested,
        };
        tested.min(lowest)
    }
}
