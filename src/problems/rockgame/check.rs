//! Judges a game by the statement's rules. It knows nothing of how the solver plays.

use crate::scan::{Flaw, Spacing, rows};
use crate::text::{count, quote};

pub fn check(holes: usize, text: &[u8], spacing: Spacing) -> Result<(), Flaw> {
    if is_tidy_win(holes, text) { Ok(()) } else { replay(holes, text, spacing) }
}

/// Recognises a won game with LF line ends, reading each row as one machine word.
///
/// If the first row is right and each row differs from the last by one turned hole, every row is
/// well formed. If those 2^N moves reach all 2^N states, none was visited twice.
fn is_tidy_win(holes: usize, text: &[u8]) -> bool {
    const WORD: usize = size_of::<u128>();
    let width = holes + 1;
    if width > WORD || text.len() != ((1 << holes) + 1) * width {
        return false;
    }
    if text[..holes].iter().any(|&hole| hole != b'O') || text[holes] != b'\n' {
        return false;
    }
    let mask = u128::MAX >> (8 * (WORD - width));
    let row = |at: usize| match text[at..].first_chunk::<WORD>() {
        Some(word) => u128::from_le_bytes(*word) & mask,
        None => text[at..at + width].iter().rfold(0, |word, &byte| word << 8 | u128::from(byte)),
    };
    // By the first byte that changes: the only change that is a move, and what it does to the state.
    let mut moves = [(u128::MAX, 0_u16); WORD + 1];
    for (hole, turn) in moves.iter_mut().enumerate().take(holes) {
        *turn = (u128::from(b'O' ^ b'X') << (8 * hole), 1 << hole);
    }

    let mut visited = vec![false; 1 << holes];
    let (mut previous, mut state) = (row(0), 0);
    for number in 1..=1 << holes {
        let change = previous ^ row(number * width);
        let (allowed, turned) = moves[change.trailing_zeros() as usize / 8];
        if change != allowed {
            return false;
        }
        previous ^= change;
        state ^= turned;
        visited[usize::from(state)] = true;
    }
    state == 0 && !visited.contains(&false)
}

/// Plays the game move by move, up to the first broken rule.
fn replay(holes: usize, text: &[u8], spacing: Spacing) -> Result<(), Flaw> {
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
