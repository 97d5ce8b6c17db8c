//! Learning an input format from a problem's tests, in order to shrink and generate inputs of it.
//!
//! ```text
//! tests --search--> Grammar --read--> Input, as columns --learn--> Domains, Rules
//!                                       |
//!          cut, repair, shrink, generate: another Input that keeps every rule --print--> text
//! ```
//!
//! A rule is only what held in every test, so an input that keeps them all is likely valid, never surely.

mod cut;
mod describe;
mod domain;
mod generate;
mod grammar;
mod graph;
mod input;
mod kinds;
mod learn;
mod lines;
mod read;
mod repair;
mod rules;
mod search;
mod shrink;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod unit_tests;

use self::domain::Domain;
pub use self::domain::{Minimums, SizeBound};
pub use self::generate::Generator;
use self::grammar::{FieldId, Grammar};
pub use self::input::Input;
use self::input::{Subtest, Words};
pub use self::learn::{MAX_BYTES, MAX_TESTS};
use self::lines::Lines;
use self::rules::Rule;
pub use self::shrink::{Pass, Step};

/// All that the tests show of their format.
pub struct Format {
    grammar: Grammar,
    words: Words,
    /// By field.
    domains: Vec<Domain>,
    rules: Vec<Rule>,
    /// By field: the size that its values are positions in, as an edge's ends are among N vertices.
    indexes: Vec<Option<Index>>,
    /// The fewest and the most sub-tests of any test.
    subtest_range: (usize, usize),
    /// Some of the tests, smallest first.
    examples: Vec<Input>,
    /// How many tests it was learnt from.
    pub test_count: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Index {
    size: FieldId,
    /// The number of the first position: 0 or 1.
    base: i64,
}

impl Format {
    /// `None` if the text does not have the format's grammar.
    pub fn parse(&self, text: &[u8]) -> Option<Input> {
        input::parse(&self.grammar, &self.words, &Lines::new(text)?)
    }

    pub fn print(&self, input: &Input) -> Vec<u8> {
        input::print(&self.grammar, &self.words, input)
    }

    /// Whether the sub-test is whole, and keeps every rule and range.
    fn accepts(&self, subtest: &Subtest, minimums: &Minimums) -> bool {
        let is_in_range =
            |field: FieldId| self.domains[field].accepts(&subtest.columns[field], minimums.of(field));
        subtest.is_whole(&self.grammar)
            && (0..self.domains.len()).all(is_in_range)
            && self.rules.iter().all(|rule| rule.holds(&self.grammar, subtest))
    }

    /// The values that can be made smaller by deleting some of what they count or number.
    fn dimensions(&self) -> Vec<FieldId> {
        let mut fields: Vec<FieldId> = self.grammar.scalars().filter(|&field| self.is_count(field)).collect();
        // Deleting vertices takes their edges along, so it goes first.
        fields.sort_by_key(|&field| !self.is_indexed(field));
        fields
    }

    /// Whether some field holds positions among as many things as this one says.
    fn is_indexed(&self, field: FieldId) -> bool {
        self.indexes.iter().flatten().any(|index| index.size == field)
    }

    /// Whether the field says how many there are of something: rows, values or vertices.
    fn is_count(&self, field: FieldId) -> bool {
        self.grammar.is_size(field) || self.is_indexed(field)
    }

    /// Whether the field's values can change while the rest of the input stays as it is.
    fn is_changeable(&self, field: FieldId) -> bool {
        !self.is_count(field) && !self.grammar.is_kind_of_row(field)
    }

    /// Whether the format has a count of sub-tests, and not just a count of lines that might be such.
    pub fn has_subtests(&self) -> bool {
        self.grammar.subtests.is_some()
    }

    /// How many parts the input has that may be tests of their own: sub-tests, or the rows of a plain list.
    pub fn part_count(&self, input: &Input) -> Option<usize> {
        if self.has_subtests() {
            return Some(input.subtests.len());
        }
        match &self.grammar.blocks[..] {
            [first, list]
                if first.fields.len() == 1 && list.size() == Some(0) && self.dimensions() == [0] =>
            {
                Some(input.subtests[0].size(0))
            }
            _ => None,
        }
    }

    /// The input with only these of its parts.
    pub fn select_parts(&self, input: &Input, keep: impl Fn(usize) -> bool) -> Input {
        if self.has_subtests() {
            return input.with_subtests(keep);
        }
        let mut selected = input.clone();
        let subtest = &mut selected.subtests[0];
        let kept: Vec<bool> = (0..subtest.size(0)).map(keep).collect();
        cut::delete_positions(&self.grammar, subtest, 0, &kept);
        selected
    }
}
