//! The grammar of inputs: blocks of repeated rows, each a few fields.
//!
//! ```text
//! 3 2        a block of one row, with two fields: the scalars N and M
//! 7 1 4      a block of one row, with one field of length N
//! 1 2        a block of M rows, with two fields
//! 2 3
//! ```

use std::ops::Range;

/// An index into [`Grammar::fields`].
pub type FieldId = usize;

#[derive(Debug, Clone, Default)]
pub struct Grammar {
    /// If set, the blocks describe one sub-test, and a first line says how many follow.
    pub subtests: Option<Header>,
    pub blocks: Vec<Block>,
    pub fields: Vec<Field>,
}

#[derive(Debug, Clone, Copy)]
pub struct Header {
    pub width: usize,
    /// Which of its tokens is the count.
    pub count_at: usize,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub rows: Count,
    pub fields: Range<FieldId>,
}

/// A product of sizes, outermost first: K grids of N rows are `[K, N]`. No size at all is 1.
pub type Count = Vec<Size>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Fixed(usize),
    /// The latest value of a field, plus 0, 1 or -1.
    Value {
        field: FieldId,
        offset: i64,
    },
}

#[derive(Debug, Clone, Default)]
pub struct Field {
    pub block: usize,
    pub kind: ValueKind,
    pub length: Length,
    pub starts_line: bool,
    /// For queries of several kinds: the first token of the rows that have this field.
    pub only_for: Option<Vec<u8>>,
    /// By [`Position`]: whether an empty line comes before the line that it starts.
    pub blank_before: [bool; 4],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ValueKind {
    #[default]
    Number,
    /// A token that is kept whole: a name, a command, a decimal fraction.
    Word,
    /// One token, whose letters are the values.
    Letters,
}

/// How many values a field has in each row.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Length {
    #[default]
    One,
    Counted(Count),
    /// So many in the first row, and one fewer in each next.
    Triangle(Size),
    /// Any number of letters.
    Free,
}

/// Where a row stands in its file, as far as empty lines go.
#[derive(Debug, Clone, Copy)]
pub enum Position {
    FirstOfFile,
    FirstOfSubtest,
    FirstOfGroup,
    Other,
}

impl Size {
    pub fn of(field: FieldId) -> Self {
        Self::Value { field, offset: 0 }
    }

    pub fn field(self) -> Option<FieldId> {
        if let Self::Value { field, .. } = self { Some(field) } else { None }
    }

    /// `None` if it comes to no natural number.
    pub fn evaluate(self, value_of: &impl Fn(FieldId) -> Option<i64>) -> Option<usize> {
        match self {
            Self::Fixed(size) => Some(size),
            Self::Value { field, offset } => value_of(field)?.checked_add(offset)?.try_into().ok(),
        }
    }
}

pub fn product(count: &[Size], value_of: &impl Fn(FieldId) -> Option<i64>) -> Option<usize> {
    count.iter().try_fold(1_usize, |product, size| product.checked_mul(size.evaluate(value_of)?))
}

impl Length {
    /// In the row with this index. `None` for any.
    pub fn evaluate(&self, row: usize, value_of: &impl Fn(FieldId) -> Option<i64>) -> Option<usize> {
        match self {
            Self::One => Some(1),
            Self::Counted(count) => product(count, value_of),
            Self::Triangle(size) => size.evaluate(value_of)?.checked_sub(row),
            Self::Free => None,
        }
    }

    pub fn sizes(&self) -> &[Size] {
        match self {
            Self::Counted(count) => count,
            Self::Triangle(size) => std::slice::from_ref(size),
            Self::One | Self::Free => &[],
        }
    }
}

impl Block {
    /// The field that says how many rows there are, if one does just that.
    pub fn size(&self) -> Option<FieldId> {
        if let [Size::Value { field, offset: 0 }] = self.rows[..] { Some(field) } else { None }
    }

    pub fn position(
        &self,
        subtest: usize,
        row: usize,
        value_of: &impl Fn(FieldId) -> Option<i64>,
    ) -> Position {
        match (row, &self.rows[..]) {
            (0, _) if subtest == 0 => Position::FirstOfFile,
            (0, _) => Position::FirstOfSubtest,
            (_, [_, inner]) if inner.evaluate(value_of).is_some_and(|rows| row.is_multiple_of(rows)) => {
                Position::FirstOfGroup
            }
            _ => Position::Other,
        }
    }
}

impl Grammar {
    pub fn push(&mut self, rows: Count, fields: Vec<Field>) {
        let (block, first) = (self.blocks.len(), self.fields.len());
        self.fields.extend(fields.into_iter().map(|field| Field { block, ..field }));
        self.blocks.push(Block { rows, fields: first..self.fields.len() });
    }

    pub fn pop(&mut self) {
        if let Some(block) = self.blocks.pop() {
            self.fields.truncate(block.fields.start);
        }
    }

    pub fn block_of(&self, field: FieldId) -> &Block {
        &self.blocks[self.fields[field].block]
    }

    /// The sizes whose product is the number of the field's values: those of its block, and then its own.
    pub fn sizes_of(&self, field: FieldId) -> Count {
        [&self.block_of(field).rows[..], self.fields[field].length.sizes()].concat()
    }

    pub fn is_single(&self, field: FieldId) -> bool {
        self.fields[field].length == Length::One
    }

    /// Whether the field tells which kind of query its row is.
    pub fn is_kind_of_row(&self, field: FieldId) -> bool {
        let fields = self.block_of(field).fields.clone();
        field == fields.start && self.fields[fields].iter().any(|other| other.only_for.is_some())
    }

    /// Whether a sub-test has just one value of the field.
    pub fn is_scalar(&self, field: FieldId) -> bool {
        self.is_single(field) && self.block_of(field).rows.is_empty()
    }

    pub fn is_number(&self, field: FieldId) -> bool {
        self.fields[field].kind == ValueKind::Number
    }

    /// The numbers that a sub-test has just one of.
    pub fn scalars(&self) -> impl Iterator<Item = FieldId> {
        (0..self.fields.len()).filter(|&field| self.is_scalar(field) && self.is_number(field))
    }

    /// Whether the field says how many rows or values follow.
    pub fn is_size(&self, field: FieldId) -> bool {
        let of_rows = self.blocks.iter().flat_map(|block| &block.rows);
        of_rows
            .chain(self.fields.iter().flat_map(|field| field.length.sizes()))
            .any(|size| size.field() == Some(field))
    }

    /// The field that gives a list's length row by row, as the k of `k a1 … ak` does.
    pub fn row_length(&self, list: FieldId) -> Option<FieldId> {
        self.fields[list].length.sizes().first()?.field().filter(|&field| !self.is_scalar(field))
    }

    /// Whether the values of two fields pair off, one with one.
    pub fn are_parallel(&self, a: FieldId, b: FieldId) -> bool {
        let (left, right) = (&self.fields[a], &self.fields[b]);
        self.block_of(a).rows == self.block_of(b).rows
            && left.length == right.length
            && left.length != Length::Free
            && left.only_for == right.only_for
            && (left.only_for.is_none() || left.block == right.block)
    }
}
