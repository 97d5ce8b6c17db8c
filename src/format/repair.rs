//! Making a sub-test keep the rules again, after some of it was deleted or changed.

use super::Format;
use super::grammar::FieldId;
use super::input::Subtest;
use super::rules::{self, Condition, Repair, Rule, RuleKind};

/// Dropping rows for one rule may break another.
const ROUNDS: usize = 3;

impl Format {
    /// Makes the sub-test keep as many of the rules as their repairs can.
    pub(super) fn repair(&self, subtest: &mut Subtest) {
        for _ in 0..ROUNDS {
            let mut has_changed = false;
            for rule in &self.rules {
                if rule.of_type.repair != Repair::Never && !rule.holds(&self.grammar, subtest) {
                    self.apply_repair(rule, subtest);
                    has_changed = true;
                }
            }
            if !has_changed {
                return;
            }
        }
    }

    fn apply_repair(&self, rule: &Rule, subtest: &mut Subtest) {
        if rule.of_type.repair == Repair::DropOffenders {
            return self.remove_offenders(rule, subtest);
        }
        // Of two sums, the later is made to fit, unless it is a size.
        let (field, other) = if self.is_changeable(rule.b) { (rule.b, rule.a) } else { (rule.a, rule.b) };
        if !self.is_changeable(field) {
            return;
        }
        let wanted = rule.c.unwrap_or_else(|| rules::sum(&subtest.columns[other].values));
        let values = &mut subtest.columns[field].values;
        let Some(last) = values.len().checked_sub(1) else { return };
        match rule.of_type.repair {
            Repair::Sort => self.sort(subtest, field, |value| value),
            Repair::SortDescending => self.sort(subtest, field, |value| !value),
            Repair::SetFirst => values[0] = wanted,
            Repair::SetLast => values[last] = wanted,
            Repair::AdjustSum => values[last] = wanted.wrapping_sub(rules::sum(&values[..last])),
            Repair::Never | Repair::DropOffenders => {}
        }
    }

    /// A value above its bound is lowered to it. Any other offender is deleted.
    fn remove_offenders(&self, rule: &Rule, subtest: &mut Subtest) {
        let is_bound = matches!(rule.of_type.condition, Condition::Compare(_))
            && !rule.is(RuleKind::Unequal)
            && self.grammar.is_scalar(rule.b);
        if is_bound && self.is_changeable(rule.a) {
            let most = subtest.scalar(rule.b).saturating_sub(rule.is(RuleKind::Less).into());
            for value in &mut subtest.columns[rule.a].values {
                *value = most.min(*value);
            }
        } else if !self.grammar.is_scalar(rule.a) {
            self.drop_values(subtest, rule.a, &rule.offenders(&self.grammar, subtest));
        }
    }

    /// Sorts each row of a list, or the whole rows of a column.
    fn sort(&self, subtest: &mut Subtest, field: FieldId, key: fn(i64) -> i64) {
        let column = &mut subtest.columns[field];
        if !self.grammar.is_single(field) || self.grammar.fields[field].only_for.is_some() {
            for range in Vec::from_iter(rules::sequences(&self.grammar, field, column)) {
                column.values[range].sort_unstable_by_key(|&value| key(value));
            }
            return;
        }
        let mut order: Vec<usize> = (0..column.row_count()).collect();
        order.sort_by_key(|&row| key(column.values[row]));
        for field in self.grammar.block_of(field).fields.clone() {
            subtest.columns[field].reorder(&order);
        }
    }
}
