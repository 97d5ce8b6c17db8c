//! The shapes of built inputs, and the values that each prefers.

use fastrand::Rng;

use super::expression::Range;
use crate::base::random::Pick;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Random,
    Largest,
    /// As many sub-tests as are allowed. The other shapes have as large ones as are allowed.
    ManyTests,
    Equal,
    Ascending,
    Descending,
    Extremes,
    Path,
    Star,
}

impl Shape {
    pub fn words(self) -> &'static str {
        match self {
            Self::Random => "random values",
            Self::Largest => "the largest values",
            Self::ManyTests => "the most sub-tests",
            // Values that must be distinct cannot be equal.
            Self::Equal => "equal or evenly spaced values",
            Self::Ascending => "ascending values",
            Self::Descending => "descending values",
            Self::Extremes => "the least and the largest values",
            Self::Path => "a path",
            Self::Star => "a star",
        }
    }

    /// For the value at `index` in a list of `count`.
    pub(super) fn in_list(self, range: Range, index: usize, count: usize, random: &mut Rng) -> i128 {
        let step = |steps: usize| (range.high - range.low) * steps as i128 / (count as i128 - 1).max(1);
        match self {
            Self::Largest => range.high,
            Self::Equal => range.low.midpoint(range.high),
            Self::Ascending => range.low + step(index),
            Self::Descending => range.high - step(index),
            Self::Extremes => *random.pick(&[range.low, range.high]),
            Self::Random | Self::ManyTests | Self::Path | Self::Star => any_of(range, random),
        }
    }

    /// For a value such as K, which neither counts anything nor is in a list.
    pub(super) fn alone(self, range: Range, random: &mut Rng) -> i128 {
        match self {
            Self::Random | Self::ManyTests => any_of(range, random),
            Self::Equal => range.low.midpoint(range.high),
            Self::Extremes => range.low,
            _ => range.high,
        }
    }

    /// `count` different values, if the range has so many.
    pub(super) fn distinct(self, range: Range, count: usize, random: &mut Rng) -> Vec<i128> {
        let count = count as i128;
        let mut values: Vec<i128> = Vec::new();
        for at in 0..count {
            let start_of = |part: i128| range.low + range.length() * part / count;
            values.push(match self {
                Self::Largest => range.high - count + 1 + at,
                Self::Extremes if 2 * at < count => range.low + at,
                Self::Extremes => range.high - count + 1 + at,
                Self::Equal => start_of(at),
                _ => any_of(Range { low: start_of(at), high: start_of(at + 1) - 1 }, random),
            });
        }
        match self {
            Self::Ascending => {}
            Self::Descending => values.reverse(),
            _ => shuffle(&mut values, random),
        }
        values
    }

    /// The parent of vertex `child` in a tree, both counted from 0.
    pub(super) fn parent(self, child: i128, random: &mut Rng) -> i128 {
        match self {
            Self::Path | Self::Largest => child - 1,
            Self::Star => 0,
            Self::Equal => (child - 1) / 2,
            _ => any_of(Range { low: 0, high: child - 1 }, random),
        }
    }
}

pub fn any_of(range: Range, random: &mut Rng) -> i128 {
    let span = u64::try_from(range.high - range.low).unwrap_or(0);
    range.low + i128::from(random.u64(..=span))
}

pub fn shuffle(values: &mut [i128], random: &mut Rng) {
    for last in 1..values.len() {
        values.swap(last, random.index(last + 1));
    }
}
