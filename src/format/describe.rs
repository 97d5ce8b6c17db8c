//! A format in the words of a statement, so that the user can see whether it is right.

use super::Format;
use super::grammar::{Block, FieldId, Length, Size, ValueKind};
use super::input::Input;
use super::rules::{self, Condition, Rule, RuleKind};
use crate::text::{clip, with_commas};

const SIZE_NAMES: &str = "NMQRSLPUVW";
const SCALAR_NAMES: &str = "KXYZABCDEFGH";
const COLUMN_NAMES: &str = "abcdefghjlmnopqruvwxyz";
const ROW_LENGTH_NAMES: &str = "k";
const STRING_NAMES: &str = "st";
const MAX_ALPHABET_SHOWN: usize = 8;

impl Format {
    /// The layout, the ranges, and the other rules if there are any.
    pub fn describe(&self) -> Vec<String> {
        let names = self.names();
        let blocks =
            Vec::from_iter(self.grammar.blocks.iter().map(|block| self.describe_block(block, &names)));
        let mut layout = blocks.join("; then ");
        let mut ranges = self.describe_ranges(&names);
        if let Some(header) = self.grammar.subtests {
            let others = if header.width > 1 { " among other values" } else { "" };
            layout = format!("T{others}; then T sub-tests, each: {layout}");
            ranges.insert(0, range(self.subtest_range.0 as i64, "T", self.subtest_range.1 as i64));
        }
        let shown = self.rules.iter().filter(|rule| self.is_worth_saying(rule));
        let rules: Vec<String> = shown.map(|rule| self.describe_rule(rule, &names)).collect();

        let mut lines = vec![layout];
        if !ranges.is_empty() {
            lines.push(format!("with {}", ranges.join(", ")));
        }
        if !rules.is_empty() {
            lines.push(format!("and {}", rules.join(", ")));
        }
        lines
    }

    /// The sizes in which `input` is smaller than every test: "N = 2, where the tests have at least 4".
    pub fn sizes_below_tests(&self, input: &Input) -> Vec<String> {
        let mut sentences: Vec<String> = Vec::new();
        let mut compare = |name: &str, own: i64, tested: i64| {
            if own < tested {
                sentences
                    .push(format!("{name} = {own}, where the tests have at least {}", with_commas(tested)));
            }
        };
        compare("T", input.subtests.len() as i64, self.subtest_range.0 as i64);
        for (field, name) in self.names().iter().enumerate() {
            let values = input.subtests.iter().flat_map(|subtest| &subtest.columns[field].values);
            if self.is_count(field)
                && let Some(&least) = values.min()
            {
                compare(name, least, self.domains[field].min);
            }
        }
        sentences
    }

    /// The name and the value of each dimension, in the sub-test that has most of it.
    pub fn sizes(&self, input: &Input) -> Vec<(String, usize)> {
        let names = self.names();
        let largest =
            |size: FieldId| input.subtests.iter().map(|subtest| subtest.size(size)).max().unwrap_or(0);
        let mut sizes: Vec<(String, usize)> =
            self.dimensions().into_iter().map(|size| (names[size].clone(), largest(size))).collect();
        if self.has_subtests() {
            sizes.push(("T".to_owned(), input.subtests.len()));
        }
        sizes
    }

    /// By field: a letter of the sort that a statement would use for it.
    fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for field in 0..self.grammar.fields.len() {
            if self.grammar.is_kind_of_row(field) {
                names.push("the kind".to_owned());
                continue;
            }
            let mut letters = self.usual_names(field).chars().chain(COLUMN_NAMES.chars()).map(String::from);
            let unused = letters.find(|letter| !names.contains(letter));
            names.push(unused.unwrap_or_else(|| format!("x{field}")));
        }
        names
    }

    fn usual_names(&self, field: FieldId) -> &'static str {
        if self.dimensions().contains(&field) {
            SIZE_NAMES
        } else if self.grammar.is_scalar(field) {
            SCALAR_NAMES
        } else if self.grammar.is_size(field) {
            ROW_LENGTH_NAMES
        } else if self.grammar.fields[field].kind == ValueKind::Letters {
            STRING_NAMES
        } else {
            COLUMN_NAMES
        }
    }

    fn describe_block(&self, block: &Block, names: &[String]) -> String {
        let fields = || block.fields.clone().map(|id| (id, &self.grammar.fields[id]));
        let mut row = String::new();
        let mut kind: Option<&[u8]> = None;
        for (id, field) in fields().skip(usize::from(self.grammar.is_kind_of_row(block.fields.start))) {
            if let Some(new) = field.only_for.as_deref().filter(|&new| Some(new) != kind) {
                row += &format!("{}{}", if kind.is_some() { " or " } else { "" }, clip(new, 12));
                kind = Some(new);
            }
            let gap = if row.is_empty() {
                ""
            } else if field.starts_line {
                ", and on the next line "
            } else if self.grammar.row_length(id).is_some() {
                ", then "
            } else {
                " "
            };
            row += &format!("{gap}{}", self.describe_field(id, names));
        }
        let unit =
            if fields().filter(|(_, field)| field.starts_line).count() > 1 { "times" } else { "lines" };
        if block.rows.is_empty() {
            row
        } else {
            format!("{} {unit}: {row}", describe_count(&block.rows, names))
        }
    }

    fn describe_field(&self, id: FieldId, names: &[String]) -> String {
        let (field, name) = (&self.grammar.fields[id], &names[id]);
        let things = if field.kind == ValueKind::Word { "words" } else { "numbers" };
        match (&field.length, field.kind) {
            (Length::One, _) => name.clone(),
            (Length::Free, _) => format!("a string {name}"),
            (Length::Counted(count), ValueKind::Letters) => {
                format!("a string {name} of {} letters", describe_count(count, names))
            }
            (Length::Counted(count), _) => format!("{} {things} {name}", describe_count(count, names)),
            (Length::Triangle(size), _) => {
                format!("{} {things} {name}, one fewer on each line", describe_count(&[*size], names))
            }
        }
    }

    /// A field that is always below the next shares its range: "1 ≤ a < b ≤ M".
    fn describe_ranges(&self, names: &[String]) -> Vec<String> {
        let mut ranges: Vec<String> = Vec::new();
        let mut chain: Option<String> = None;
        for (field, domain) in self.domains.iter().enumerate() {
            let has_values = domain.min <= domain.max;
            if !has_values || self.grammar.is_kind_of_row(field) {
                continue;
            }
            let name = &names[field];
            if domain.kind != ValueKind::Number {
                if let Some(alphabet) = &domain.alphabet
                    && alphabet.len() <= MAX_ALPHABET_SHOWN
                {
                    let values =
                        Vec::from_iter(alphabet.keys().map(|&value| self.describe_value(field, value)));
                    ranges.push(format!("{name} from {{{}}}", values.join(" ")));
                }
                continue;
            }
            let start = chain.take().unwrap_or_else(|| format!("{} ≤", with_commas(domain.min)));
            if let Some(sign) = self.sign_to_next(field) {
                chain = Some(format!("{start} {name} {sign}"));
                continue;
            }
            ranges.push(match self.shown_bound(field) {
                Some(bound) => format!(
                    "{start} {name} {} {}",
                    if self.has_rule(RuleKind::Less, field, bound) { "<" } else { "≤" },
                    names[bound]
                ),
                None if domain.min == domain.max && self.is_chain_start(field) => {
                    format!("{name} = {}", with_commas(domain.min))
                }
                None => format!("{start} {name} ≤ {}", with_commas(domain.max)),
            });
        }
        ranges
    }

    fn is_chain_start(&self, field: FieldId) -> bool {
        field == 0 || self.sign_to_next(field - 1).is_none()
    }

    fn sign_to_next(&self, field: FieldId) -> Option<&'static str> {
        let next = self.grammar.fields.get(field + 1)?;
        if next.block != self.grammar.fields[field].block
            || self.grammar.is_size(field)
            || !self.grammar.are_parallel(field, field + 1)
        {
            return None;
        }
        if self.has_rule(RuleKind::AtMost, field + 1, field)
            && self.has_rule(RuleKind::AtMost, field, field + 1)
        {
            return Some("=");
        }
        if self.has_rule(RuleKind::Less, field, field + 1) {
            return Some("<");
        }
        if self.has_rule(RuleKind::AtMost, field, field + 1) { Some("≤") } else { None }
    }

    /// The scalar that bounds the field most tightly, if it comes near.
    fn shown_bound(&self, field: FieldId) -> Option<FieldId> {
        let is_near = |&bound: &FieldId| self.domains[field].max >= self.domains[bound].max / 2;
        let tightest = self.upper_bounds(field).filter(is_near).min_by_key(|&bound| self.domains[bound].max);
        self.indexes[field]
            .map(|index| index.size)
            .or(tightest.filter(|&bound| !self.has_rule(RuleKind::AtMost, bound, field)))
    }

    /// Rules that the ranges or a stronger rule imply, and orders among scalars, are kept but not shown.
    fn is_worth_saying(&self, rule: &Rule) -> bool {
        if self.grammar.is_kind_of_row(rule.a) {
            return false;
        }
        let has = |kind: RuleKind| self.has_rule(kind, rule.a, rule.b);
        let has_distinct_field =
            [rule.a, rule.b].iter().any(|&field| self.has_rule(RuleKind::Distinct, field, field));
        let are_edges = self.indexes[rule.a].is_some() || !self.grammar.is_number(rule.a);
        match rule.of_type.kind {
            RuleKind::Unequal => {
                !self.grammar.is_scalar(rule.a) && are_edges && !has(RuleKind::Less) && !has(RuleKind::Forest)
            }
            RuleKind::DistinctPairs => !has(RuleKind::DistinctEdges) && !has_distinct_field,
            RuleKind::DistinctEdges => !has(RuleKind::Forest) && !has_distinct_field,
            RuleKind::Forest => are_edges,
            RuleKind::Acyclic => {
                are_edges
                    && !has(RuleKind::Forest)
                    && !has(RuleKind::Less)
                    && !self.has_rule(RuleKind::Less, rule.b, rule.a)
            }
            _ => match rule.of_type.condition {
                Condition::Compare(_) => false,
                Condition::Each(holds) => !(holds(1) && holds(2) && holds(3)) || self.domains[rule.a].min < 0,
                Condition::Order(_) => {
                    rule.of_type.repair != rules::Repair::Never || self.indexes[rule.a].is_some()
                }
                Condition::Grid(_) => {
                    !self.grammar.is_single(rule.a)
                        && self.domains[rule.a].shortest > 1
                        && !self.grammar.block_of(rule.a).rows.is_empty()
                        || rule.is(RuleKind::Twice)
                }
                _ => true,
            },
        }
    }

    fn describe_rule(&self, rule: &Rule, names: &[String]) -> String {
        let c = match (rule.of_type.condition, rule.c) {
            (Condition::Graph(_), Some(vertices)) => names[vertices as FieldId].clone(),
            (_, value) => value.map(|value| self.describe_value(rule.a, value)).unwrap_or_default(),
        };
        rule.of_type.wording.replace("{a}", &names[rule.a]).replace("{b}", &names[rule.b]).replace("{c}", &c)
    }

    fn describe_value(&self, field: FieldId, value: i64) -> String {
        match self.grammar.fields[field].kind {
            ValueKind::Number => with_commas(value),
            ValueKind::Word => clip(self.words.text(value), 12),
            ValueKind::Letters => clip(&[value as u8], 1),
        }
    }
}

fn range(min: i64, name: &str, max: i64) -> String {
    if min == max {
        format!("{name} = {}", with_commas(min))
    } else {
        format!("{} ≤ {name} ≤ {}", with_commas(min), with_commas(max))
    }
}

fn describe_count(count: &[Size], names: &[String]) -> String {
    let factor = |size: &Size| match *size {
        Size::Fixed(size) => size.to_string(),
        Size::Value { field, offset: 0 } => names[field].clone(),
        Size::Value { field, offset } if count.len() > 1 => format!("({}{offset:+})", names[field]),
        Size::Value { field, offset } => format!("{}{offset:+}", names[field]),
    };
    Vec::from_iter(count.iter().map(factor)).join(" × ")
}
