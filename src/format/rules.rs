//! The rules, as a table. Each row is tried on all the fields that it could be about, and is
//! learnt for those where it holds in every test.

use rustc_hash::FxHashSet;

use self::{Condition::*, Repair::*, RuleKind::*};
use super::grammar::{FieldId, Grammar, Length, ValueKind};
use super::graph;
use super::input::{Column, Subtest, word_length};

pub struct RuleType {
    pub kind: RuleKind,
    /// How a statement would put it, with `{a}` and `{b}` for the fields and `{c}` for a learnt number.
    pub wording: &'static str,
    pub condition: Condition,
    pub repair: Repair,
}

/// What a rule looks at. A *sequence* is a column of single values, or one row of a list.
#[derive(Clone, Copy)]
pub enum Condition {
    /// Each number by itself.
    Each(fn(i64) -> bool),
    /// Each number of `a` with its partner in `b`, or with the scalar `b`.
    Compare(fn(i64, i64) -> bool),
    /// The length of each word of `a`, with the scalar `b`.
    WordLength(fn(i64, i64) -> bool),
    /// Each sequence of numbers.
    Order(fn(&[i64]) -> bool),
    /// No value of a sequence comes twice.
    DistinctValues,
    /// No two rows give the same key for their `a` and `b`.
    DistinctKeys(fn(i64, i64) -> (i64, i64)),
    /// All of two parallel columns.
    Columns(fn(&[i64], &[i64]) -> bool),
    /// The edges `a`, `b` among as many vertices as the scalar `c` says.
    Graph(fn(i64, &[i64], &[i64]) -> bool),
    /// All values of any two fields.
    Totals(fn(&[i64], &[i64]) -> bool),
    /// The rows of a list, together.
    Grid(fn(&Column) -> bool),
    /// A figure that is `c` in every test.
    Constant(fn(&[i64]) -> i64),
}

/// How an input that has lost some rows is made to keep the rule again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repair {
    Never,
    DropOffenders,
    Sort,
    SortDescending,
    SetFirst,
    SetLast,
    AdjustSum,
}

const fn rule(kind: RuleKind, wording: &'static str, condition: Condition, repair: Repair) -> RuleType {
    RuleType { kind, wording, condition, repair }
}

/// The rules that other code asks about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RuleKind {
    Less,
    AtMost,
    Unequal,
    Even,
    Distinct,
    Connected,
    Twice,
    Forest,
    Acyclic,
    DistinctPairs,
    DistinctEdges,
    Other,
}

pub static TABLE: [RuleType; 30] = [
    rule(Less, "{a} < {b}", Compare(|a, b| a < b), DropOffenders),
    rule(AtMost, "{a} ≤ {b}", Compare(|a, b| a <= b), DropOffenders),
    rule(Unequal, "{a} ≠ {b}", Compare(|a, b| a != b), DropOffenders),
    rule(Other, "no {a} is longer than {b}", WordLength(|length, b| length <= b), Never),
    rule(Even, "{a} is even", Each(|a| a % 2 == 0), Never),
    rule(Other, "{a} is odd", Each(|a| a % 2 != 0), Never),
    rule(Other, "{a} is not 0", Each(|a| a != 0), Never),
    rule(Other, "{a} is a power of 2", Each(|a| a.count_ones() == 1), Never),
    rule(Distinct, "the {a} are distinct", DistinctValues, DropOffenders),
    rule(Other, "the {a} ascend", Order(<[i64]>::is_sorted), Sort),
    rule(Other, "the {a} descend", Order(|a| a.is_sorted_by(|x, y| x >= y)), SortDescending),
    rule(Other, "the i-th {a} is at most i", Order(|a| a.iter().zip(1..).all(|(&a, i)| a <= i)), Never),
    rule(Other, "the i-th {a} is not i", Order(|a| a.iter().zip(1..).all(|(&a, i)| a != i)), Never),
    rule(DistinctPairs, "no pair {a} {b} repeats", DistinctKeys(|a, b| (a, b)), DropOffenders),
    rule(
        DistinctEdges,
        "no pair {a} {b} repeats, in either order",
        DistinctKeys(|a, b| (a.min(b), a.max(b))),
        DropOffenders,
    ),
    rule(Other, "all {a} and {b} differ", Columns(|a, b| are_distinct(&[a, b].concat())), Never),
    rule(Other, "the ranges {a} to {b} do not overlap", Columns(are_disjoint_ranges), Never),
    rule(Other, "each point {a} {b} is in line with the next", Columns(is_rectilinear), Never),
    rule(Forest, "the edges {a} {b} form no cycle", Columns(graph::is_forest), Never),
    rule(Acyclic, "the edges {a} → {b} form no cycle", Columns(graph::has_no_directed_cycle), Never),
    rule(Connected, "the edges {a} {b} connect all {c}", Graph(graph::is_connected), Never),
    rule(Other, "the {a} have the same sum as {b}", Totals(|a, b| sum(a) == sum(b)), AdjustSum),
    rule(
        Other,
        "{a} and {b} have the same values",
        Totals(|a, b| a.len() == b.len() && sorted(a) == sorted(b)),
        Never,
    ),
    rule(Twice, "each value comes twice in {a}", Grid(has_each_value_twice), Never),
    rule(
        Other,
        "the rows of {a} are distinct",
        Grid(|a| a.rows().collect::<FxHashSet<_>>().len() == a.row_count()),
        Never,
    ),
    rule(Other, "{a} is symmetric", Grid(is_symmetric), Never),
    rule(Other, "{a} has the same value all round its border", Grid(has_even_border), Never),
    rule(Other, "the first {a} is {c}", Constant(|a| a[0]), SetFirst),
    rule(Other, "the last {a} is {c}", Constant(|a| a[a.len() - 1]), SetLast),
    rule(Other, "the {a} sum to {c}", Constant(sum), AdjustSum),
];

/// A row of the table, about certain fields. A rule about one field has it as `b` too.
#[derive(Clone, Copy)]
pub struct Rule {
    pub of_type: &'static RuleType,
    pub a: FieldId,
    pub b: FieldId,
    /// For a graph, the field that counts its vertices. For a constant, its value once one has been seen.
    pub c: Option<i64>,
}

/// Every rule that the grammar allows.
pub fn candidates(grammar: &Grammar) -> Vec<Rule> {
    let mut rules: Vec<Rule> = Vec::new();
    for of_type in &TABLE {
        for (a, b) in (0..grammar.fields.len()).flat_map(|a| (0..grammar.fields.len()).map(move |b| (a, b))) {
            if !is_about(of_type, grammar, a, b) {
                continue;
            }
            match of_type.condition {
                Condition::Graph(_) => {
                    rules.extend(grammar.scalars().map(|c| Rule { of_type, a, b, c: Some(c as i64) }))
                }
                _ => rules.push(Rule { of_type, a, b, c: None }),
            }
        }
    }
    rules
}

fn is_about(of_type: &RuleType, grammar: &Grammar, a: FieldId, b: FieldId) -> bool {
    let [left, right] = [a, b].map(|field| &grammar.fields[field]);
    let (are_numbers, are_alike) = (grammar.is_number(a) && grammar.is_number(b), left.kind == right.kind);
    let is_many = !grammar.is_scalar(a);
    let are_neighbours = a + 1 == b
        && left.block == right.block
        && grammar.are_parallel(a, b)
        && is_many
        && grammar.is_single(a);
    match of_type.condition {
        Condition::Each(_) => a == b && are_numbers,
        Condition::Compare(_) if of_type.kind == Unequal => {
            a < b && are_alike && left.kind != ValueKind::Letters && grammar.are_parallel(a, b)
        }
        Condition::Compare(_) => {
            a != b && are_numbers && (grammar.is_scalar(b) || grammar.are_parallel(a, b))
        }
        Condition::WordLength(_) => {
            left.kind == ValueKind::Word
                && grammar.is_scalar(b)
                && grammar.is_number(b)
                && !grammar.is_size(b)
        }
        Condition::Order(_) => a == b && are_numbers && is_many,
        Condition::DistinctValues => a == b && is_many,
        Condition::DistinctKeys(_) | Condition::Columns(_) => are_neighbours && are_alike,
        Condition::Graph(_) => are_neighbours && are_numbers,
        Condition::Totals(_) => is_many && are_alike && (a < b || grammar.is_scalar(b)) && a != b,
        Condition::Grid(_) => a == b && is_many,
        Condition::Constant(_) => a == b && is_many && left.length != Length::Free,
    }
}

impl Rule {
    pub fn is(&self, kind: RuleKind) -> bool {
        self.of_type.kind == kind
    }

    /// As [`Self::holds`], and a constant takes its value from the first sub-test that has one.
    pub fn learn(&mut self, grammar: &Grammar, subtest: &Subtest) -> bool {
        let values = &subtest.columns[self.a].values;
        if let Condition::Constant(figure) = self.of_type.condition
            && self.c.is_none()
            && !values.is_empty()
        {
            self.c = Some(figure(values));
        }
        self.holds(grammar, subtest)
    }

    pub fn holds(&self, grammar: &Grammar, subtest: &Subtest) -> bool {
        let column = &subtest.columns[self.a];
        let (a, b) = (&column.values[..], &subtest.columns[self.b].values[..]);
        match self.of_type.condition {
            Condition::Each(holds) => a.iter().all(|&a| holds(a)),
            Condition::Compare(holds) => a.iter().zip(b.iter().cycle()).all(|(&a, &b)| holds(a, b)),
            Condition::WordLength(holds) => a.iter().all(|&word| holds(word_length(word), b[0])),
            Condition::Order(holds) => sequences(grammar, self.a, column).all(|range| holds(&a[range])),
            Condition::DistinctValues => {
                sequences(grammar, self.a, column).all(|range| are_distinct(&a[range]))
            }
            Condition::DistinctKeys(key) => {
                are_distinct(&Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| key(a, b))))
            }
            Condition::Columns(holds) | Condition::Totals(holds) => holds(a, b),
            Condition::Graph(holds) => {
                self.c.is_some_and(|vertices| holds(subtest.scalar(vertices as FieldId), a, b))
            }
            Condition::Grid(holds) => holds(column),
            Condition::Constant(figure) => a.is_empty() || Some(figure(a)) == self.c,
        }
    }

    /// For each value of `a`, whether the rule would hold better without it.
    pub fn offenders(&self, grammar: &Grammar, subtest: &Subtest) -> Vec<bool> {
        let column = &subtest.columns[self.a];
        let pairs = column.values.iter().copied().zip(subtest.columns[self.b].values.iter().copied().cycle());
        match self.of_type.condition {
            Condition::Compare(holds) => pairs.map(|(a, b)| !holds(a, b)).collect(),
            Condition::DistinctKeys(key) => repeats(pairs.map(|(a, b)| key(a, b))),
            _ => sequences(grammar, self.a, column)
                .flat_map(|range| repeats(column.values[range].iter()))
                .collect(),
        }
    }
}

/// Where in the column's values each sequence lies.
pub fn sequences<'a>(
    grammar: &Grammar,
    field: FieldId,
    column: &'a Column,
) -> impl Iterator<Item = std::ops::Range<usize>> + use<'a> {
    let is_single = grammar.is_single(field);
    let count = if is_single { 1 } else { column.row_count() };
    (0..count).map(move |row| if is_single { 0..column.values.len() } else { column.range(row) })
}

pub fn sum(values: &[i64]) -> i64 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

fn sorted<T: Ord + Clone>(values: &[T]) -> Vec<T> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted
}

fn are_distinct<T: Ord + Clone>(values: &[T]) -> bool {
    values.len() < 2 || sorted(values).windows(2).all(|pair| pair[0] != pair[1])
}

fn repeats<T: Eq + std::hash::Hash>(values: impl Iterator<Item = T>) -> Vec<bool> {
    let mut seen: FxHashSet<T> = FxHashSet::default();
    values.map(|value| !seen.insert(value)).collect()
}

fn are_disjoint_ranges(starts: &[i64], ends: &[i64]) -> bool {
    let ranges = sorted(&Vec::from_iter(starts.iter().zip(ends)));
    ranges.iter().all(|(start, end)| start <= end) && ranges.windows(2).all(|pair| pair[0].1 <= pair[1].0)
}

/// Whether the points are the corners of a closed path of horizontal and vertical steps, in turn.
fn is_rectilinear(x: &[i64], y: &[i64]) -> bool {
    let keeps = |values: &[i64], at: usize| values[at % values.len()] == values[(at + 1) % values.len()];
    (0..x.len()).all(|at| keeps(x, at) != keeps(y, at) && keeps(x, at) != keeps(x, at + 1))
}

fn has_each_value_twice(column: &Column) -> bool {
    sorted(&column.values).chunk_by(i64::eq).all(|run| run.len() == 2)
}

fn is_symmetric(grid: &Column) -> bool {
    let size = grid.row_count();
    grid.rows().all(|row| row.len() == size)
        && (0..size).all(|row| (0..row).all(|place| grid.row(row)[place] == grid.row(place)[row]))
}

fn has_even_border(grid: &Column) -> bool {
    let Some(corner) = grid.values.first() else { return true };
    let sides = grid.rows().flat_map(|row| row.first().into_iter().chain(row.last()));
    sides.chain(grid.row(0)).chain(grid.row(grid.row_count() - 1)).all(|value| value == corner)
}
