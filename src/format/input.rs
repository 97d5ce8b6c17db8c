//! An input as data: a column of integers for each field. Parsing and printing are each other's inverse.

use std::collections::HashMap;
use std::io::Write;

use super::grammar::{Block, FieldId, Grammar, ValueKind, product};
use super::lines::{Lines, number};
use super::read::{Visitor, read};

/// Past so many different words, the tests have no format worth the memory.
const MAX_WORDS: usize = 1_000_000;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Input {
    /// The line that counts the sub-tests, if there is one.
    header: Vec<Vec<u8>>,
    /// The sub-tests, or else just one.
    pub(super) subtests: Vec<Subtest>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Subtest {
    /// By field.
    pub columns: Vec<Column>,
}

/// A field's values in all rows of its block. A letter is its byte, and a word its number in [`Words`].
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Column {
    pub values: Vec<i64>,
    /// Where each row's values end.
    ends: Vec<u32>,
}

impl Column {
    pub fn row_count(&self) -> usize {
        self.ends.len()
    }

    pub fn range(&self, row: usize) -> std::ops::Range<usize> {
        row.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..self.ends[row] as usize
    }

    pub fn row(&self, row: usize) -> &[i64] {
        &self.values[self.range(row)]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[i64]> {
        (0..self.row_count()).map(|row| self.row(row))
    }

    /// Puts the rows in this order.
    pub fn reorder(&mut self, order: &[usize]) {
        let mut reordered = Self::default();
        for &row in order {
            reordered.values.extend(self.row(row));
            reordered.ends.push(reordered.values.len() as u32);
        }
        *self = reordered;
    }

    /// Keeps the rows for which `keep_row` holds, and in them the values for which `keep_value(row, place)` does.
    pub fn retain(&mut self, keep_row: impl Fn(usize) -> bool, keep_value: impl Fn(usize, usize) -> bool) {
        let mut kept = Self::default();
        for row in (0..self.row_count()).filter(|&row| keep_row(row)) {
            let values = self.row(row).iter().enumerate();
            kept.values.extend(values.filter(|&(place, _)| keep_value(row, place)).map(|(_, value)| value));
            kept.ends.push(kept.values.len() as u32);
        }
        *self = kept;
    }
}

impl Input {
    pub(super) fn with_subtests(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = self.subtests.iter().enumerate().filter(|&(index, _)| keep(index));
        Self { header: self.header.clone(), subtests: kept.map(|(_, subtest)| subtest.clone()).collect() }
    }

    pub(super) fn replacing(&self, index: usize, subtest: Subtest) -> Self {
        let mut changed = self.with_subtests(|other| other != index);
        changed.subtests.insert(index, subtest);
        changed
    }

    pub(super) fn value_count(&self) -> usize {
        self.subtests.iter().flat_map(|subtest| &subtest.columns).map(|column| column.values.len()).sum()
    }
}

impl Subtest {
    pub fn scalar(&self, field: FieldId) -> i64 {
        self.columns[field].values[0]
    }

    pub fn size(&self, field: FieldId) -> usize {
        self.scalar(field).try_into().unwrap_or(0)
    }

    /// The values that sizes refer to in a row of `block`: scalars, and fields of that row.
    fn value_of(&self, block: &Block, row: usize) -> impl Fn(FieldId) -> Option<i64> {
        move |field| {
            let (column, row) = (&self.columns[field], if block.fields.contains(&field) { row } else { 0 });
            if row < column.row_count() { column.row(row).first().copied() } else { None }
        }
    }

    /// Whether every block and list is as long as its size says.
    pub fn is_whole(&self, grammar: &Grammar) -> bool {
        grammar.fields.iter().zip(&self.columns).all(|(field, column)| {
            let block = &grammar.blocks[field.block];
            let has_its_length = |row: usize| {
                let (wanted, found) =
                    (field.length.evaluate(row, &self.value_of(block, row)), column.row(row).len());
                wanted.map_or(found > 0 && field.length.sizes().is_empty(), |wanted| wanted == found)
                    || (field.only_for.is_some() && found == 0)
            };
            product(&block.rows, &self.value_of(block, 0)) == Some(column.row_count())
                && (0..column.row_count()).all(has_its_length)
        })
    }
}

/// The words of the tests. A word's number holds its length in its upper half, for rules to see.
#[derive(Default)]
pub struct Words {
    numbers: HashMap<Vec<u8>, i64>,
    texts: Vec<Vec<u8>>,
}

pub fn word_length(word: i64) -> i64 {
    word >> 32
}

impl Words {
    /// `None` if there are too many.
    pub fn of(grammar: &Grammar, tests: &[Lines]) -> Option<Self> {
        let mut collector = WordCollector { grammar, words: Self::default() };
        if grammar.fields.iter().any(|field| field.kind == ValueKind::Word) {
            tests.iter().try_for_each(|test| read(grammar, test, &mut collector))?;
        }
        Some(collector.words)
    }

    pub fn text(&self, word: i64) -> &[u8] {
        &self.texts[word as u32 as usize]
    }
}

struct WordCollector<'a> {
    grammar: &'a Grammar,
    words: Words,
}

impl Visitor<'_> for WordCollector<'_> {
    fn token(&mut self, field: FieldId, token: &[u8], _: &[Option<i64>]) -> Option<()> {
        let words = &mut self.words;
        if self.grammar.fields[field].kind == ValueKind::Word && !words.numbers.contains_key(token) {
            words.numbers.insert(token.to_vec(), (token.len() as i64) << 32 | words.texts.len() as i64);
            words.texts.push(token.to_vec());
        }
        if words.texts.len() <= MAX_WORDS { Some(()) } else { None }
    }
}

pub fn parse(grammar: &Grammar, words: &Words, lines: &Lines) -> Option<Input> {
    let mut parser = Parser { grammar, words, subtests: Vec::new() };
    read(grammar, lines, &mut parser)?;
    let header =
        if grammar.subtests.is_some() { lines.tokens(0).map(<[u8]>::to_vec).collect() } else { Vec::new() };
    let is_whole = parser.subtests.iter().all(|subtest| subtest.is_whole(grammar));
    if is_whole { Some(Input { header, subtests: parser.subtests }) } else { None }
}

struct Parser<'a> {
    grammar: &'a Grammar,
    words: &'a Words,
    subtests: Vec<Subtest>,
}

impl Visitor<'_> for Parser<'_> {
    fn start_subtest(&mut self) {
        self.subtests.push(Subtest { columns: vec![Column::default(); self.grammar.fields.len()] });
    }

    fn token(&mut self, field: FieldId, token: &[u8], _: &[Option<i64>]) -> Option<()> {
        let values = &mut self.subtests.last_mut()?.columns[field].values;
        match self.grammar.fields[field].kind {
            ValueKind::Number => values.push(number(token)?),
            ValueKind::Word => values.push(*self.words.numbers.get(token)?),
            ValueKind::Letters => values.extend(token.iter().map(|&letter| i64::from(letter))),
        }
        Some(())
    }

    fn end_row(&mut self, field: FieldId) {
        if let Some(subtest) = self.subtests.last_mut() {
            let column = &mut subtest.columns[field];
            column.ends.push(column.values.len() as u32);
        }
    }
}

pub fn print(grammar: &Grammar, words: &Words, input: &Input) -> Vec<u8> {
    let mut text: Vec<u8> = Vec::new();
    if let Some(header) = grammar.subtests {
        let mut tokens = input.header.clone();
        tokens[header.count_at] = input.subtests.len().to_string().into();
        text = bstr::join(" ", tokens);
        text.push(b'\n');
    }
    for (index, subtest) in input.subtests.iter().enumerate() {
        for block in &grammar.blocks {
            for row in 0..subtest.columns[block.fields.start].row_count() {
                let position = block.position(index, row, &subtest.value_of(block, row));
                for id in block.fields.clone() {
                    let field = &grammar.fields[id];
                    if field.starts_line && id > block.fields.start {
                        text.push(b'\n');
                    }
                    if field.blank_before[position as usize] {
                        text.push(b'\n');
                    }
                    print_values(&mut text, field.kind, words, subtest.columns[id].row(row));
                }
                text.push(b'\n');
            }
        }
    }
    text
}

fn print_values(text: &mut Vec<u8>, kind: ValueKind, words: &Words, values: &[i64]) {
    for (place, &value) in values.iter().enumerate() {
        let starts_token = kind != ValueKind::Letters || place == 0;
        if starts_token && text.last().is_some_and(|&last| last != b'\n') {
            text.push(b' ');
        }
        match kind {
            ValueKind::Number => _ = write!(text, "{value}"),
            ValueKind::Word => text.extend(words.text(value)),
            ValueKind::Letters => text.push(value as u8),
        }
    }
}
