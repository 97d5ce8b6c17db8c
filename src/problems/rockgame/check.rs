//! Judges a game by the statement's rules. It knows nothing of how the solver plays.

use crate::scan::{Flaw, Spacing, rows};
use crate::text::{count, quote};

pub fn check(holes: usize, text: &[u8], spacing: Spacing) -> Result<(), Flaw> {
    replay(holes, text, spacing)
}

/// Plays the game move by move, up to the first broken rule.
pub fn replay(holes: usize, text: &[u8], spacing: Spacing) -> Result<(), Flaw> {
    let states = 1_usize << holes;
    let mut first_seen_on = vec![0_usize; states];
    let (mut played, mut previous, mut line) = (0, 0, 0);
    for row in rows(text, spacing) {
        line = row.line;
        let broken = |rule: String| Err(Flaw::new(line, rule));
        if played > states {
            return broken(format!("the game is over after {} lines, but more follow", states + 1));
        }
        if row.bytes.iter().any(|hole| !b"OX".contains(hole)) {
            return broken(format!("{} is not a row of O and X", quote(row.bytes)));
        }
        if row.bytes.len() != holes {
            return broken(format!("the row has {}, not {holes}", count(row.bytes.len(), "hole")));
        }
        let state = row.bytes.iter().fold(0, |state, &hole| state << 1 | usize::from(hole == b'X'));
        let changed = (state ^ previous).count_ones();
        if state != 0 && (played == 0 || played == states) {
            let which = if played == 0 { "first" } else { "last" };
            return broken(format!("the {which} state must be all O, but is {}", quote(row.bytes)));
        }
        if played > 0 && changed != 1 {
            return broken(format!("a move must change exactly one hole, but this one changes {changed}"));
        }
        if played < states && first_seen_on[state] != 0 {
            return broken(format!(
                "state {} was already visited on line {}",
                quote(row.bytes),
                first_seen_on[state]
            ));
        }
        first_seen_on[state] = line;
        (played, previous) = (played + 1, state);
    }
    if played <= states {
        let rule = format!(
            "the game stops after {}, but needs {} to visit every state and return to all O",
            count(played, "line"),
            states + 1
        );
        return Err(Flaw::new(line + 1, rule));
    }
    Ok(())
}
