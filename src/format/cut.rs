//! Deleting positions from a dimension, such as some of N vertices, and renumbering what is left.

use super::domain::Minimums;
use super::grammar::{FieldId, Grammar, Length, Size};
use super::input::Subtest;
use super::rules::{self, RuleKind};
use super::{Format, graph};

/// Stands for a reference to a deleted position, until its row is dropped.
const DANGLING: i64 = i64::MIN;

/// What becomes of a reference to a deleted position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum References {
    /// Its row goes too.
    Drop,
    /// It moves to the nearest position that is kept.
    Merge,
}

impl Format {
    /// The sub-test with only the positions of `size` that `keep` marks, if it can still keep every rule.
    pub(super) fn cut(
        &self,
        subtest: &Subtest,
        size: FieldId,
        mut keep: Vec<bool>,
        references: References,
        minimums: &Minimums,
    ) -> Option<Subtest> {
        self.spare_needed(subtest, size, &mut keep);
        if !keep.contains(&false) || !keep.contains(&true) {
            return None;
        }
        let mut cut = subtest.clone();
        self.delete(&mut cut, size, &keep, references);
        self.repair(&mut cut);
        if self.accepts(&cut, minimums) { Some(cut) } else { None }
    }

    /// Keeps the edges that hold a connected graph together, and an even size even.
    fn spare_needed(&self, subtest: &Subtest, size: FieldId, keep: &mut [bool]) {
        for rule in
            self.rules.iter().filter(|rule| rule.is(RuleKind::Connected) && rule.c != Some(size as i64))
        {
            let counts_edges = self.grammar.block_of(rule.a).size() == Some(size);
            if !counts_edges || self.grammar.fields[rule.a].only_for.is_some() {
                continue;
            }
            // The kept edges are tried first, so that few others are needed.
            let mut order: Vec<usize> = (0..keep.len()).collect();
            order.sort_by_key(|&edge| !keep[edge]);
            let from: Vec<i64> = order.iter().map(|&edge| subtest.columns[rule.a].values[edge]).collect();
            let to: Vec<i64> = order.iter().map(|&edge| subtest.columns[rule.b].values[edge]).collect();
            for (edge, is_needed) in order.into_iter().zip(graph::spanning_edges(&from, &to)) {
                keep[edge] |= is_needed;
            }
        }
        let is_odd = keep.iter().filter(|&&kept| kept).count() % 2 == 1;
        if is_odd
            && self.has_rule(RuleKind::Even, size, size)
            && let Some(last) = keep.iter().rposition(|&kept| kept)
        {
            keep[last] = false;
        }
    }

    fn delete(&self, subtest: &mut Subtest, size: FieldId, keep: &[bool], references: References) {
        let targets = self.merge_targets(subtest, size, keep);
        let renumbered = kept_before(keep);
        let mut permutations: Vec<(FieldId, i64)> = Vec::new();
        for (field, base) in self.references_to(size) {
            let is_on_own_dimension =
                self.grammar.sizes_of(field).iter().any(|own| own.field() == Some(size));
            if is_on_own_dimension
                && references == References::Drop
                && self.has_rule(RuleKind::Distinct, field, field)
            {
                permutations.push((field, base));
                continue;
            }
            let may_dangle =
                references == References::Drop && !is_on_own_dimension && !self.grammar.is_scalar(field);
            for value in &mut subtest.columns[field].values {
                // Other values, such as 0 or -1, stand for no position.
                let Some(old) = position(*value, base, keep.len()) else { continue };
                *value = if may_dangle && !keep[old] { DANGLING } else { base + renumbered[targets[old]] };
            }
        }
        let tree = self
            .edges_among(size)
            .filter(|&(a, _)| self.grammar.block_of(a).rows == [Size::Value { field: size, offset: -1 }]);
        delete_rows_and_values(&self.grammar, subtest, size, keep, tree);
        for (field, base) in permutations {
            let column = &mut subtest.columns[field];
            for range in Vec::from_iter(rules::sequences(&self.grammar, field, column)) {
                replace_by_ranks(column.values[range].iter_mut(), base);
            }
        }
        self.drop_dangling(subtest, size);
    }

    /// The fields that hold positions of `size`, each with the number of its first position.
    /// Where `size` counts vertices, a scalar below it may be one too.
    fn references_to(&self, size: FieldId) -> Vec<(FieldId, i64)> {
        let mut references: Vec<(FieldId, i64)> = Vec::new();
        for (field, index) in self.indexes.iter().enumerate() {
            if let Some(index) = index
                && index.size == size
            {
                references.push((field, index.base));
            }
        }
        let Some(&(_, base)) = references.first() else { return references };
        for field in self.grammar.scalars() {
            if !self.is_count(field) && self.has_rule(RuleKind::AtMost, field, size) {
                references.push((field, base));
            }
        }
        references
    }

    /// The two fields of the first list of edges among the positions of `size`. Ranges are no edges.
    fn edges_among(&self, size: FieldId) -> Option<(FieldId, FieldId)> {
        let is_end = |field: FieldId| {
            self.grammar.is_single(field) && self.indexes[field].is_some_and(|index| index.size == size)
        };
        for b in 1..self.indexes.len() {
            let a = b - 1;
            let are_in_one_row = self.grammar.fields[a].block == self.grammar.fields[b].block
                && self.grammar.are_parallel(a, b);
            let is_range = self.has_rule(RuleKind::AtMost, a, b) && !self.has_rule(RuleKind::Connected, a, b);
            if is_end(a) && is_end(b) && are_in_one_row && !is_range {
                return Some((a, b));
            }
        }
        None
    }

    /// A field with a reference for each position of `size`, or for each but the first, as in a list of parents.
    /// With it comes how many values it has more than there are positions: 0 or -1.
    fn pointers_among(&self, size: FieldId) -> Option<(FieldId, i64)> {
        for (field, _) in self.references_to(size) {
            if let [Size::Value { field: own, offset: offset @ (0 | -1) }] = self.grammar.sizes_of(field)[..]
                && own == size
                && self.grammar.fields[field].only_for.is_none()
            {
                return Some((field, offset));
            }
        }
        None
    }

    /// For each position, the kept one that takes its place: along an edge, along a pointer, or else the one before.
    fn merge_targets(&self, subtest: &Subtest, size: FieldId, keep: &[bool]) -> Vec<usize> {
        let at = |field: FieldId, place: usize| {
            position(*subtest.columns[field].values.get(place)?, self.indexes[field]?.base, keep.len())
        };
        let linked = match (self.edges_among(size), self.pointers_among(size)) {
            (Some((a, b)), _) => graph::nearest_kept(
                keep,
                (0..subtest.columns[a].values.len()).filter_map(|edge| at(a, edge).zip(at(b, edge))),
            ),
            (None, Some((field, offset))) => {
                graph::first_kept_ahead(keep, |from| at(field, from.checked_add_signed(offset as isize)?))
            }
            (None, None) => vec![None; keep.len()],
        };
        let mut before = keep.iter().position(|&kept| kept).unwrap_or(0);
        let mut targets: Vec<usize> = Vec::with_capacity(keep.len());
        for (position, linked) in linked.into_iter().enumerate() {
            if keep[position] {
                before = position;
            }
            targets.push(linked.unwrap_or(before));
        }
        targets
    }

    fn drop_dangling(&self, subtest: &mut Subtest, size: FieldId) {
        for (field, _) in self.references_to(size) {
            let dangling: Vec<bool> =
                subtest.columns[field].values.iter().map(|&value| value == DANGLING).collect();
            self.drop_values(subtest, field, &dangling);
        }
    }

    /// Deletes the marked values of a field, with their rows or their places, where the grammar has a size for that.
    pub(super) fn drop_values(&self, subtest: &mut Subtest, field: FieldId, doomed: &[bool]) {
        if !doomed.contains(&true) || !subtest.is_whole(&self.grammar) {
            return;
        }
        let (block, column) = (self.grammar.block_of(field), &subtest.columns[field]);
        match (self.grammar.fields[field].length.sizes(), block.size()) {
            ([_], _) if self.grammar.row_length(field).is_some() => {
                let starts: Vec<usize> = (0..column.row_count()).map(|row| column.range(row).start).collect();
                retain_in_rows(&self.grammar, subtest, field, |row, place| !doomed[starts[row] + place]);
            }
            (&[Size::Value { field: size, offset: 0 }], _) if block.rows.is_empty() => {
                self.delete_if_any_left(subtest, size, Vec::from_iter(doomed.iter().map(|doomed| !doomed)));
            }
            (_, Some(size)) => {
                let keep =
                    (0..column.row_count()).map(|row| !doomed[column.range(row)].contains(&true)).collect();
                self.delete_if_any_left(subtest, size, keep);
            }
            _ => {}
        }
    }

    fn delete_if_any_left(&self, subtest: &mut Subtest, size: FieldId, keep: Vec<bool>) {
        if keep.contains(&true) {
            self.delete(subtest, size, &keep, References::Merge);
        } else {
            delete_positions(&self.grammar, subtest, size, &keep);
        }
    }
}

/// For each position, how many before it are kept. That is its number once the others are gone.
fn kept_before(keep: &[bool]) -> Vec<i64> {
    let mut counts: Vec<i64> = Vec::with_capacity(keep.len());
    let mut count = 0;
    for &kept in keep {
        counts.push(count);
        count += i64::from(kept);
    }
    counts
}

fn position(value: i64, base: i64, count: usize) -> Option<usize> {
    usize::try_from(value.checked_sub(base)?).ok().filter(|&position| position < count)
}

/// Deletes all that `size` counts at the positions that are not kept. References are left as they are.
pub fn delete_positions(grammar: &Grammar, subtest: &mut Subtest, size: FieldId, keep: &[bool]) {
    delete_rows_and_values(grammar, subtest, size, keep, None);
}

/// Of the edges of a `tree`, those go whose two ends have been merged.
fn delete_rows_and_values(
    grammar: &Grammar,
    subtest: &mut Subtest,
    size: FieldId,
    keep: &[bool],
    tree: Option<(FieldId, FieldId)>,
) {
    for block in &grammar.blocks {
        let mut rows = mask(&block.rows, subtest, size, keep);
        if let Some((a, b)) = tree.filter(|(a, _)| block.fields.contains(a)) {
            rows =
                Some(subtest.columns[a].rows().zip(subtest.columns[b].rows()).map(|(a, b)| a != b).collect());
        }
        for field in block.fields.clone() {
            if let Length::Triangle(Size::Value { field: own, offset }) = grammar.fields[field].length
                && own == size
            {
                // Row i has a value for each position after i, and perhaps for i itself.
                let skip = usize::from(offset < 0);
                let last = keep.iter().rposition(|&kept| kept).unwrap_or(0);
                let is_kept = |position: usize| keep.get(position).copied().unwrap_or(true);
                subtest.columns[field].retain(
                    |row| is_kept(row) && (offset >= 0 || row != last),
                    |row, place| is_kept(row + skip + place),
                );
                continue;
            }
            let values = mask(grammar.fields[field].length.sizes(), subtest, size, keep);
            if rows.is_some() || values.is_some() {
                let is_kept = |mask: &Option<Vec<bool>>, at: usize| {
                    mask.as_ref().is_none_or(|mask| mask.get(at) == Some(&true))
                };
                subtest.columns[field].retain(|row| is_kept(&rows, row), |_, place| is_kept(&values, place));
            }
        }
    }
    subtest.columns[size].values[0] = keep.iter().filter(|&&kept| kept).count() as i64;
}

/// Which of the things that `count` counts are kept. `None` if it has nothing to do with `size`.
fn mask(count: &[Size], subtest: &Subtest, size: FieldId, keep: &[bool]) -> Option<Vec<bool>> {
    if !count.iter().any(|factor| factor.field() == Some(size)) {
        return None;
    }
    let mut mask: Vec<bool> = vec![true];
    for &factor in count {
        let mut own: Vec<bool> = keep.to_vec();
        match factor {
            // There is nothing for the first position, so the first that is kept loses its own.
            Size::Value { field, offset: -1 } if field == size => {
                if let Some(first) = own.iter().position(|&kept| kept) {
                    own[first] = false;
                }
                own.drain(..own.len().min(1));
            }
            Size::Value { field, offset: 1 } if field == size => own.insert(0, true),
            Size::Value { field, .. } if field == size => {}
            _ => own = vec![true; factor.evaluate(&|field| Some(subtest.scalar(field)))?],
        }
        mask = mask.iter().flat_map(|&outer| own.iter().map(move |&inner| outer && inner)).collect();
    }
    Some(mask)
}

/// Deletes values from a list that has a length of its own in each row. `keep` is given the row and the place.
pub fn retain_in_rows(
    grammar: &Grammar,
    subtest: &mut Subtest,
    list: FieldId,
    keep: impl Fn(usize, usize) -> bool,
) {
    let (per_item, offset) = match *grammar.fields[list].length.sizes() {
        [Size::Value { offset, .. }, Size::Fixed(per_item)] => (per_item, offset),
        [Size::Value { offset, .. }] => (1, offset),
        _ => (1, 0),
    };
    subtest.columns[list].retain(|_| true, |row, place| keep(row, place - place % per_item));
    if let Some(length) = grammar.row_length(list) {
        subtest.columns[length].values =
            subtest.columns[list].rows().map(|row| (row.len() / per_item) as i64 - offset).collect();
    }
}

/// Numbers the different values from `first` up, which keeps their order and their ties.
pub fn replace_by_ranks<'a>(values: impl Iterator<Item = &'a mut i64>, first: i64) {
    let values: Vec<&mut i64> = values.collect();
    let mut distinct: Vec<i64> = values.iter().map(|value| **value).collect();
    distinct.sort_unstable();
    distinct.dedup();
    for value in values {
        *value = first.saturating_add(distinct.partition_point(|other| other < value) as i64);
    }
}
