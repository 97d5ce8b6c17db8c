//! Party Lamps: the states that N lamps can be in after exactly C presses of four buttons.
//!
//! Every button treats lamp k and lamp k + 6 alike, so a state is a [`LampPattern`] of six lamps.
//! docs/internals.md says why sixteen sets of buttons are all that needs trying.

mod check;
mod generate;
#[cfg(test)]
mod tests;

use std::fmt;

use super::{BuiltInProblem, ProblemInput};
use crate::base::{LineError, Spacing, Tokens};

const MIN_LAMPS: u32 = 10;
const MAX_LAMPS: u32 = 100;
const MAX_PRESSES: u64 = 10_000;
const MAX_LAMPS_SOLVED: u32 = 1_000_000;
const IMPOSSIBLE: &[u8] = b"IMPOSSIBLE";

/// Lamps 1 to 6, with lamp 1 in the highest bit, so that patterns sort as their rows do.
type LampPattern = u8;
const PERIOD: u32 = 6;
const ALL_ON: LampPattern = 0b111111;
const BUTTONS: [LampPattern; 4] = [ALL_ON, 0b101010, 0b010101, 0b100100];

/// For each set of buttons, as bits: the pattern after one press of each.
const AFTER_PRESSING: [LampPattern; 16] = {
    let mut patterns = [ALL_ON; 16];
    let mut set: usize = 1;
    while set < 16 {
        patterns[set] = patterns[set & (set - 1)] ^ BUTTONS[set.trailing_zeros() as usize];
        set += 1;
    }
    patterns
};

fn bit(lamp: u32) -> LampPattern {
    0b100000 >> ((lamp - 1) % PERIOD)
}

pub struct Lamps;

#[derive(Clone)]
struct Party {
    lamps: u32,
    presses: u64,
    on: Vec<u32>,
    off: Vec<u32>,
}

impl BuiltInProblem for Lamps {
    fn names(&self) -> &'static [&'static str] {
        &["lamps"]
    }

    fn read(
        &self,
        tokens: &mut Tokens,
        warnings: &mut Vec<LineError>,
    ) -> Result<Box<dyn ProblemInput>, LineError> {
        let what = format_args!("the number of lamps N (1 to {MAX_LAMPS_SOLVED})");
        let lamps = tokens.integer(what, 1..=MAX_LAMPS_SOLVED.into())? as u32;
        if !(MIN_LAMPS..=MAX_LAMPS).contains(&lamps) {
            warnings
                .push(tokens.error(format!("N is {lamps}; the statement allows {MIN_LAMPS} to {MAX_LAMPS}")));
        }
        let presses = tokens.integer("the number of presses C (0 to 2^64 - 1)", 0..=u64::MAX.into())? as u64;
        if presses > MAX_PRESSES {
            warnings.push(tokens.error(format!("C is {presses}; the statement allows 0 to {MAX_PRESSES}")));
        }

        let mut listed_as: Vec<Option<bool>> = vec![None; lamps as usize + 1];
        let mut repeat: Option<LineError> = None;
        let mut read_list = |state: &str, lit: bool| -> Result<Vec<u32>, LineError> {
            let mut list = Vec::new();
            let what = format_args!("a lamp that is {state} (1 to {lamps}) or -1");
            loop {
                let lamp = match tokens.integer(what, -1..=lamps.into())? {
                    -1 => return Ok(list),
                    0 => return Err(tokens.error(format!("expected {what}, found `0`"))),
                    lamp => lamp as u32,
                };
                if let Some(earlier) = listed_as[lamp as usize].replace(lit) {
                    let how = if earlier == lit { "twice" } else { "as both ON and OFF" };
                    repeat.get_or_insert_with(|| tokens.error(format!("lamp {lamp} is listed {how}")));
                }
                list.push(lamp);
            }
        };
        let (on, off) = (read_list("ON", true)?, read_list("OFF", false)?);
        warnings.extend(repeat);
        Ok(Box::new(Party { lamps, presses, on, off }))
    }

    fn generate(&self, seed: u64, index: usize) -> Box<dyn ProblemInput> {
        Box::new(generate::party(seed, index))
    }
}

impl Party {
    /// The patterns that exactly C presses can make, as a set of bits.
    fn reachable(&self) -> u64 {
        let existing = ALL_ON << PERIOD.saturating_sub(self.lamps) & ALL_ON;
        let mut patterns = 0;
        for (odd_buttons, after) in (0..16_u32).zip(AFTER_PRESSING) {
            let spare = self.presses.checked_sub(odd_buttons.count_ones().into());
            if spare.is_some_and(|spare| spare % 2 == 0) {
                patterns |= 1 << (after & existing);
            }
        }
        patterns
    }

    /// The reachable patterns that fit both lists, ascending.
    fn finals(&self) -> impl Iterator<Item = LampPattern> {
        let mask = |list: &[u32]| list.iter().fold(0, |mask, &lamp| mask | bit(lamp));
        let (on, off) = (mask(&self.on), mask(&self.off));
        members(self.reachable()).filter(move |pattern| pattern & on == on && pattern & off == 0)
    }

    fn write_row(&self, pattern: LampPattern, output: &mut Vec<u8>) {
        let (start, length) = (output.len(), self.lamps as usize);
        output.extend((1..=PERIOD.min(self.lamps)).map(|lamp| b'0' + u8::from(pattern & bit(lamp) != 0)));
        while let done = output.len() - start
            && done < length
        {
            output.extend_from_within(start..start + done.min(length - done));
        }
    }
}

fn members(mut set: u64) -> impl Iterator<Item = LampPattern> {
    std::iter::from_fn(move || {
        let least = set.trailing_zeros() as LampPattern;
        set &= set.checked_sub(1)?;
        Some(least)
    })
}

impl ProblemInput for Party {
    fn solve(&self, output: &mut Vec<u8>) {
        let start = output.len();
        for pattern in self.finals() {
            self.write_row(pattern, output);
            output.push(b'\n');
        }
        if output.len() == start {
            output.extend(IMPOSSIBLE);
            output.push(b'\n');
        }
    }

    fn check(&self, text: &[u8], spacing: Spacing) -> Result<(), LineError> {
        check::check(self, text, spacing)
    }

    fn shrink_candidates(&self) -> Vec<String> {
        generate::shrink_candidates(self).iter().map(Party::to_string).collect()
    }
}

impl fmt::Display for Party {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n{}", self.lamps, self.presses)?;
        for list in [&self.on, &self.off] {
            list.iter().try_for_each(|lamp| write!(out, "{lamp} "))?;
            writeln!(out, "-1")?;
        }
        Ok(())
    }
}
