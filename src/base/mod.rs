//! What every other part uses: text, reading files, diffs, verdicts, findings and the pool of workers.

pub mod accesses;
mod diff;
pub mod disk;
mod finding;
pub mod interrupt;
mod pool;
pub mod random;
mod text;
mod tokens;
mod verdict;

pub use self::diff::{CONTEXT, Diff, DiffOptions, DiffSize, Line, Span};
pub use self::finding::{Finding, FindingKind, Location, excerpt_of, most_frequent};
pub use self::pool::{Pool, Progress, lock};
pub use self::text::{
    as_on_grader, clip, count, decode, decode_lossy, excerpt, line_at, list, path_text, printable, quote,
    regex, show, source_with_lf, tail, with_commas,
};
pub use self::tokens::{LineError, Spacing, Token, Tokens, have_same_tokens, is_blank, rows};
pub use self::verdict::{Hint, Judgement, Status, Usage, Verdict, VerdictTally};
