//! The steps that make an input smaller. Sizes go first, in ever finer parts, and values last.
//! Whether a step keeps a failure is for the caller to find out.

use std::ops::Range;

use super::Format;
use super::cut::{self, References};
use super::domain::Minimums;
use super::grammar::{FieldId, Length};
use super::input::{Input, Subtest};

/// To keep just one of so many parts is tried first: most bugs need only a few rows.
const WINDOWS: [usize; 3] = [4096, 256, 16];
const MAX_WINDOWS_TRIED: usize = 4;
const MIN_PART_LENGTH: usize = 4;
/// Of a larger dimension than the second, only so many parts are tried in one pass, and none is finer.
const MAX_PARTS_TRIED: usize = 24;
const MAX_SIZE_FOR_ALL_PARTS: usize = 128;
/// Sub-tests and rows are shrunk one by one only once they are this few, and values once they are that few.
const MAX_SUBTESTS: usize = 8;
const MAX_ROWS: usize = 30;
const MAX_VALUES: usize = 120;
/// More scalars than this are often tied to each other in ways that no rule shows.
const MAX_INDEPENDENT_SCALARS: usize = 4;

/// Something that has positions to delete.
#[derive(Debug, Clone, Copy)]
pub enum Axis {
    Subtests,
    Dimension {
        subtest: usize,
        size: FieldId,
    },
    /// One row of a list that has a length of its own.
    Row {
        subtest: usize,
        list: FieldId,
        row: usize,
    },
}

/// A family of steps, to be tried until none of them helps.
#[derive(Debug, Clone, Copy)]
pub enum Pass {
    KeepOnePart {
        axis: Axis,
        parts: usize,
    },
    DropOnePart {
        axis: Axis,
        parts: usize,
    },
    /// For one field, or for all together.
    Ranks {
        subtest: usize,
        field: Option<FieldId>,
    },
    Lower {
        subtest: usize,
        field: FieldId,
        place: usize,
    },
}

#[derive(Debug, Clone)]
pub enum Step {
    Delete { axis: Axis, range: Range<usize>, keeps_range: bool, references: References },
    Ranks { subtest: usize, field: Option<FieldId> },
    Set { subtest: usize, field: FieldId, place: usize, value: i64 },
}

impl Format {
    /// The passes that delete positions.
    pub fn size_passes(&self, input: &Input) -> Vec<Pass> {
        let axes = self.axes(input);
        let mut passes: Vec<Pass> = Vec::new();
        for parts in WINDOWS {
            passes.extend(axes.iter().map(|&axis| Pass::KeepOnePart { axis, parts }));
        }
        let longest = axes.iter().map(|&axis| length(input, axis)).max().unwrap_or(0);
        for parts in
            (1..=longest.min(MAX_SIZE_FOR_ALL_PARTS).next_power_of_two().ilog2()).map(|power| 1 << power)
        {
            passes.extend(axes.iter().map(|&axis| Pass::DropOnePart { axis, parts }));
        }
        passes
    }

    fn axes(&self, input: &Input) -> Vec<Axis> {
        let mut axes: Vec<Axis> = vec![Axis::Subtests];
        for subtest in 0..input.subtests.len().min(MAX_SUBTESTS) {
            axes.extend(self.dimensions().into_iter().map(|size| Axis::Dimension { subtest, size }));
            for list in self.lists_with_own_lengths() {
                let rows = input.subtests[subtest].columns[list].row_count();
                if rows <= MAX_ROWS {
                    axes.extend((0..rows).map(|row| Axis::Row { subtest, list, row }));
                }
            }
        }
        axes
    }

    pub(super) fn lists_with_own_lengths(&self) -> impl Iterator<Item = FieldId> {
        (0..self.grammar.fields.len()).filter(|&list| {
            self.grammar.fields[list].length == Length::Free || self.grammar.row_length(list).is_some()
        })
    }

    /// The passes that make numbers smaller. With `is_validated`, a validator vets each result, so more is dared.
    pub fn value_passes(&self, input: &Input, is_validated: bool) -> Vec<Pass> {
        let mut fields = self.free_numbers();
        if !is_validated
            && fields.iter().filter(|&&field| self.grammar.is_scalar(field)).count() > MAX_INDEPENDENT_SCALARS
        {
            fields.retain(|&field| !self.grammar.is_scalar(field));
        }
        let mut passes: Vec<Pass> = Vec::new();
        for subtest in 0..input.subtests.len().min(MAX_SUBTESTS) {
            if !fields.is_empty() {
                passes.push(Pass::Ranks { subtest, field: None });
            }
            passes.extend(fields.iter().map(|&field| Pass::Ranks { subtest, field: Some(field) }));
            if input.value_count() <= MAX_VALUES {
                for &field in &fields {
                    let places = 0..input.subtests[subtest].columns[field].values.len();
                    passes.extend(places.map(|place| Pass::Lower { subtest, field, place }));
                }
            }
        }
        passes
    }

    /// The numbers that neither count anything nor point at anything.
    pub(super) fn free_numbers(&self) -> Vec<FieldId> {
        let is_free = |&field: &FieldId| {
            self.grammar.is_number(field) && self.is_changeable(field) && self.indexes[field].is_none()
        };
        (0..self.grammar.fields.len()).filter(is_free).collect()
    }

    /// The steps of a pass for the input as it is now, boldest first.
    pub fn steps(&self, input: &Input, pass: Pass, minimums: &Minimums) -> Vec<Step> {
        match pass {
            Pass::KeepOnePart { axis, parts } => {
                self.deletions(axis, parts_to_keep(input, axis, parts), true)
            }
            Pass::DropOnePart { axis, parts } => {
                self.deletions(axis, parts_to_drop(input, axis, parts), false)
            }
            Pass::Ranks { subtest, field } => vec![Step::Ranks { subtest, field }],
            Pass::Lower { subtest, field, place } => {
                let found =
                    input.subtests.get(subtest).and_then(|found| found.columns[field].values.get(place));
                let Some(&value) = found else { return Vec::new() };
                let lower = values_towards(self.simplest(field, minimums), value);
                lower.into_iter().map(|value| Step::Set { subtest, field, place, value }).collect()
            }
        }
    }

    fn deletions(&self, axis: Axis, ranges: Vec<Range<usize>>, keeps_range: bool) -> Vec<Step> {
        let is_referred_to = matches!(axis, Axis::Dimension { size, .. } if self.is_indexed(size));
        let mut steps: Vec<Step> = Vec::new();
        for range in ranges {
            steps.push(Step::Delete {
                axis,
                range: range.clone(),
                keeps_range,
                references: References::Drop,
            });
            if is_referred_to {
                steps.push(Step::Delete { axis, range, keeps_range, references: References::Merge });
            }
        }
        steps
    }

    /// The allowed value that is nearest to 0.
    pub(super) fn simplest(&self, field: FieldId, minimums: &Minimums) -> i64 {
        minimums.of(field).max(0).min(self.domains[field].max)
    }

    /// The input after the step, if it still keeps every rule.
    pub fn apply(&self, input: &Input, step: &Step, minimums: &Minimums) -> Option<Input> {
        match *step {
            Step::Delete { axis, ref range, keeps_range, references } => {
                let keep = |position: usize| range.contains(&position) == keeps_range;
                self.cut_axis(input, axis, keep, references, minimums)
            }
            Step::Ranks { subtest, field } => {
                let fields = field.map_or_else(|| self.free_numbers(), |field| vec![field]);
                let ranked = self.ranked(input.subtests.get(subtest)?, &fields, minimums)?;
                Some(input.replacing(subtest, ranked))
            }
            Step::Set { subtest, field, place, value } => {
                let mut changed = input.subtests.get(subtest)?.clone();
                changed.columns[field].values[place] = value;
                if self.accepts(&changed, minimums) { Some(input.replacing(subtest, changed)) } else { None }
            }
        }
    }

    fn cut_axis(
        &self,
        input: &Input,
        axis: Axis,
        keep: impl Fn(usize) -> bool,
        references: References,
        minimums: &Minimums,
    ) -> Option<Input> {
        match axis {
            Axis::Subtests => {
                let fewer = input.with_subtests(keep);
                if fewer.subtests.is_empty() { None } else { Some(fewer) }
            }
            Axis::Dimension { subtest, size } => {
                let keep: Vec<bool> = (0..length(input, axis)).map(keep).collect();
                let cut = self.cut(input.subtests.get(subtest)?, size, keep, references, minimums)?;
                Some(input.replacing(subtest, cut))
            }
            Axis::Row { subtest, list, row } => {
                let keep = |other: usize, place: usize| other != row || keep(place);
                let cut = self.cut_rows(input.subtests.get(subtest)?, list, keep, minimums)?;
                Some(input.replacing(subtest, cut))
            }
        }
    }

    /// The sub-test with only some of the values in the rows of `list`.
    pub(super) fn cut_rows(
        &self,
        subtest: &Subtest,
        list: FieldId,
        keep: impl Fn(usize, usize) -> bool,
        minimums: &Minimums,
    ) -> Option<Subtest> {
        let mut cut = subtest.clone();
        cut::retain_in_rows(&self.grammar, &mut cut, list, keep);
        let is_free = self.grammar.fields[list].length == Length::Free;
        let is_too_short = is_free
            && cut.columns[list].rows().any(|row| !row.is_empty() && (row.len() as i64) < minimums.of(list));
        if !is_too_short && self.accepts(&cut, minimums) { Some(cut) } else { None }
    }

    /// The sub-test with the values of these fields replaced by their ranks among them all.
    pub(super) fn ranked(
        &self,
        subtest: &Subtest,
        fields: &[FieldId],
        minimums: &Minimums,
    ) -> Option<Subtest> {
        let mut ranked = subtest.clone();
        let first = fields.iter().map(|&field| self.simplest(field, minimums)).min()?;
        let columns = ranked.columns.iter_mut().enumerate().filter(|(field, _)| fields.contains(field));
        cut::replace_by_ranks(columns.flat_map(|(_, column)| &mut column.values), first);
        if self.accepts(&ranked, minimums) { Some(ranked) } else { None }
    }

    /// What must fall with each step, so that shrinking ends: the input's sizes, and then its numbers.
    pub fn weight(&self, input: &Input) -> (usize, u128) {
        let columns = input.subtests.iter().flat_map(|subtest| subtest.columns.iter().enumerate());
        let numbers = columns
            .filter(|&(field, _)| self.grammar.is_number(field))
            .flat_map(|(_, column)| &column.values);
        (input.value_count(), numbers.map(|value| u128::from(value.unsigned_abs())).sum())
    }
}

fn length(input: &Input, axis: Axis) -> usize {
    match axis {
        Axis::Subtests => input.subtests.len(),
        Axis::Dimension { subtest, size } => {
            input.subtests.get(subtest).map_or(0, |subtest| subtest.size(size))
        }
        Axis::Row { subtest, list, row } => {
            let column = input.subtests.get(subtest).map(|subtest| &subtest.columns[list]);
            column.filter(|column| row < column.row_count()).map_or(0, |column| column.row(row).len())
        }
    }
}

fn parts_to_keep(input: &Input, axis: Axis, parts: usize) -> Vec<Range<usize>> {
    let length = length(input, axis);
    let has_long_parts = length >= MIN_PART_LENGTH * parts;
    match axis {
        // One sub-test is often enough, so each part of them is tried.
        Axis::Subtests if has_long_parts || parts == WINDOWS[2] => ranges(length, parts, parts),
        _ if has_long_parts => ranges(length, parts, MAX_WINDOWS_TRIED),
        _ => Vec::new(),
    }
}

fn parts_to_drop(input: &Input, axis: Axis, parts: usize) -> Vec<Range<usize>> {
    let length = length(input, axis);
    // With more parts than positions, the pass before has tried each position already.
    if parts >= 2 * length {
        return Vec::new();
    }
    ranges(length, parts, if length <= MAX_SIZE_FOR_ALL_PARTS { parts } else { MAX_PARTS_TRIED })
}

/// Values to try in place of `value`, simplest first.
fn values_towards(simplest: i64, value: i64) -> Vec<i64> {
    let gap = value.saturating_sub(simplest);
    let mut values = vec![simplest, simplest + gap.signum(), simplest + gap / 10, simplest + gap / 2];
    values.retain(|&lower| lower != value);
    values.dedup();
    values
}

/// At most `most` of the `parts` equal parts of `length` positions, from last to first and evenly spread.
fn ranges(length: usize, parts: usize, most: usize) -> Vec<Range<usize>> {
    let parts = parts.min(length);
    let tried = parts.min(most);
    if parts < 2 {
        return Vec::new();
    }
    let chosen = (0..tried).rev().map(|turn| turn * (parts - 1) / (tried - 1));
    chosen.map(|part| part * length / parts..(part + 1) * length / parts).collect()
}
