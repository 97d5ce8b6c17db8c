//! Colours. They are always written, and taken out again where they are not wanted.

use std::fmt::{self, Display};

use anstyle::{AnsiColor, Style};

use crate::verdict::{Status, Tally, Verdict};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn paint(style: Style, text: impl Display) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{style}{text}{style:#}"))
}

pub fn colour_of(verdict: Verdict) -> Style {
    match verdict.status() {
        _ if verdict == Verdict::Skipped => DIM,
        Status::Fine => GREEN,
        Status::Failed => RED.bold(),
        Status::Trouble => YELLOW.bold(),
    }
}

/// "7 passed, 1 wrong-answer".
pub fn counts(tally: &Tally) -> String {
    let count = |(verdict, number): (Verdict, usize)| {
        paint(colour_of(verdict), format_args!("{number} {}", verdict.word())).to_string()
    };
    Vec::from_iter(tally.counts().map(count)).join(", ")
}
