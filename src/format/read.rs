//! Reading a test by a grammar. What becomes of the tokens is up to a [`Visitor`].

use super::grammar::{Block, FieldId, Grammar, Length, Position, ValueKind, product};
use super::lines::{LineTokens, Lines, number};

/// A method that returns `None` ends the reading.
pub trait Visitor<'a> {
    fn start_subtest(&mut self) {}

    fn start_line(&mut self, _field: FieldId, _position: Position, _follows_blank: bool) {}

    /// `values` holds the latest value of each field that is one number.
    fn token(&mut self, _field: FieldId, _token: &'a [u8], _values: &[Option<i64>]) -> Option<()> {
        Some(())
    }

    fn end_row(&mut self, _field: FieldId) {}
}

/// For checking a test's shape alone.
pub struct Ignore;

impl Visitor<'_> for Ignore {}

/// A place in a test, between two blocks.
#[derive(Clone, Default)]
pub struct Cursor {
    pub line: usize,
    pub values: Vec<Option<i64>>,
    subtest: usize,
}

/// `None` unless the whole test has the grammar.
pub fn read<'a>(grammar: &Grammar, lines: &Lines<'a>, visitor: &mut impl Visitor<'a>) -> Option<()> {
    let mut cursor = Cursor::at_start(grammar);
    for subtest in 0..subtest_count(grammar, lines)? {
        let start = cursor.line;
        cursor.subtest = subtest;
        visitor.start_subtest();
        for block in &grammar.blocks {
            cursor.read_block(grammar, block, lines, visitor)?;
        }
        if cursor.line == start {
            return None;
        }
    }
    if cursor.line == lines.count() { Some(()) } else { None }
}

pub fn subtest_count(grammar: &Grammar, lines: &Lines) -> Option<usize> {
    let Some(header) = grammar.subtests else { return Some(1) };
    let count: usize = number(lines.tokens(0).nth(header.count_at)?)?.try_into().ok()?;
    if lines.width(0)? == header.width && (1..lines.count()).contains(&count) { Some(count) } else { None }
}

impl Cursor {
    pub fn at_start(grammar: &Grammar) -> Self {
        Self { line: usize::from(grammar.subtests.is_some()), ..Self::default() }
    }

    pub fn value_of(&self) -> impl Fn(FieldId) -> Option<i64> {
        |field| *self.values.get(field)?
    }

    /// How many rows the block has here. Each takes a line or is empty, so there cannot be many more than lines.
    pub fn rows(&self, rows: &[super::grammar::Size], lines: &Lines) -> Option<usize> {
        product(rows, &self.value_of())
            .filter(|&rows| rows <= lines.count() - self.line.min(lines.count()) + 1)
    }

    pub fn read_block<'a>(
        &mut self,
        grammar: &Grammar,
        block: &Block,
        lines: &Lines<'a>,
        visitor: &mut impl Visitor<'a>,
    ) -> Option<()> {
        self.values.resize(grammar.fields.len(), None);
        for row in 0..self.rows(&block.rows, lines)? {
            self.read_row(grammar, block, row, lines, visitor)?;
        }
        Some(())
    }

    fn read_row<'a>(
        &mut self,
        grammar: &Grammar,
        block: &Block,
        row: usize,
        lines: &Lines<'a>,
        visitor: &mut impl Visitor<'a>,
    ) -> Option<()> {
        let mut tokens = LineTokens::default();
        let first_line = self.line;
        for id in block.fields.clone() {
            let field = &grammar.fields[id];
            let is_absent =
                field.only_for.as_deref().is_some_and(|kind| lines.tokens(first_line).next() != Some(kind));
            let length = if is_absent { Some(0) } else { field.length.evaluate(row, &self.value_of()) };
            let token_count = match length {
                Some(0) => 0,
                _ if field.kind == ValueKind::Letters => 1,
                length => length?,
            };
            if field.starts_line && token_count > 0 {
                if tokens.left > 0 || self.line >= lines.count() {
                    return None;
                }
                visitor.start_line(
                    id,
                    block.position(self.subtest, row, &self.value_of()),
                    lines.follows_blank_line(self.line),
                );
                tokens = lines.tokens(self.line);
                self.line += 1;
            }
            for _ in 0..token_count {
                let token = tokens.next()?;
                if field.length == Length::One {
                    self.values[id] = number(token);
                }
                visitor.token(id, token, &self.values)?;
            }
            visitor.end_row(id);
        }
        if tokens.left == 0 { Some(()) } else { None }
    }
}
