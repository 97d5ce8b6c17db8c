//! What can be seen in a wrong output by itself. Each observation holds for the whole output, or is not made.

use bstr::ByteSlice;

use crate::base::FindingKind::{self, *};
use crate::base::{Finding, Tokens, count, decode, quote};

/// A wrong output beside its answer.
struct Pair<'a> {
    answer: Vec<&'a [u8]>,
    output: Vec<&'a [u8]>,
    answer_lines: Vec<&'a [u8]>,
    output_lines: Vec<&'a [u8]>,
}

/// Gives a message if it applies.
type Explanation = fn(&Pair) -> Option<String>;

/// Each kind of finding. The first that applies counts.
const EXPLANATIONS: [(FindingKind, Explanation); 7] = [
    (Spacing, spacing),
    (LetterCase, letter_case),
    (WrappedTo32Bits, wrapped),
    (NumberFormat, number_format),
    (ExtraOutput, extra_output),
    (MissingOutput, missing_output),
    (Order, order),
];

pub fn finding(answer: &[u8], output: &[u8]) -> Option<Finding> {
    let (answer, output) = (decode(answer), decode(output));
    let pair = Pair {
        answer: tokens(&answer),
        output: tokens(&output),
        answer_lines: lines(&answer),
        output_lines: lines(&output),
    };
    EXPLANATIONS.iter().find_map(|(kind, observe)| Some(Finding::new(*kind, observe(&pair)?, None)))
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    Tokens::new(text).map(|token| token.bytes).collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect()
}

impl<'a> Pair<'a> {
    /// The first two tokens that differ, if `explains` holds for all that do.
    fn all_differences(&self, explains: impl Fn(&[u8], &[u8]) -> bool) -> Option<(String, String)> {
        let mut unlike = self.answer.iter().zip(&self.output).filter(|(wanted, found)| wanted != found);
        let (wanted, found) = unlike.clone().next()?;
        let is_explained =
            self.answer.len() == self.output.len() && unlike.all(|(wanted, found)| explains(wanted, found));
        if is_explained { Some((quote(wanted), quote(found))) } else { None }
    }
}

fn parsed<T: std::str::FromStr>(token: &[u8]) -> Option<T> {
    token.to_str().ok()?.parse().ok()
}

fn spacing(pair: &Pair) -> Option<String> {
    let message = "Only the spacing differs. The grader rejects a space at the end of a line, and any extra or missing line break.";
    if pair.answer == pair.output { Some(message.to_owned()) } else { None }
}

fn letter_case(pair: &Pair) -> Option<String> {
    let (wanted, found) = pair.all_differences(<[u8]>::eq_ignore_ascii_case)?;
    Some(format!("Only the letter case differs: the answer has {wanted}, and the output {found}."))
}

fn wrapped(pair: &Pair) -> Option<String> {
    let is_wrapped = |wanted: &[u8], found: &[u8]| {
        parsed::<i128>(wanted).zip(parsed::<i128>(found)).is_some_and(|(wanted, found)| {
            wanted != found && (found == i128::from(wanted as i32) || found == i128::from(wanted as u32))
        })
    };
    let (wanted, found) = pair.all_differences(is_wrapped)?;
    Some(format!(
        "The output {found} is the right number {wanted} wrapped to 32 bits, as when an int overflows. Use a 64-bit type, such as long long or long."
    ))
}

fn number_format(pair: &Pair) -> Option<String> {
    let is_same_number = |wanted: &[u8], found: &[u8]| {
        let has_fraction = [wanted, found].iter().any(|token| token.find_byteset(".eE").is_some());
        parsed::<f64>(wanted)
            .zip(parsed::<f64>(found))
            .is_some_and(|(wanted, found)| has_fraction && (wanted - found).abs() <= 1e-5 * wanted.abs())
    };
    let (wanted, found) = pair.all_differences(is_same_number)?;
    Some(format!(
        "The numbers are nearly the same, but are written differently: the answer has {wanted}, and the output {found}."
    ))
}

/// The items of `output` that are left when `answer` is found in it, in order, from the end.
fn extras<'a>(answer: &[&[u8]], output: &[&'a [u8]]) -> Option<Vec<&'a [u8]>> {
    let mut wanted = answer.iter().rev().peekable();
    let is_extra = |found: &&[u8]| wanted.next_if(|wanted| *wanted == found).is_none();
    let mut extras: Vec<&[u8]> = output.iter().rev().copied().filter(is_extra).collect();
    extras.reverse();
    if wanted.peek().is_none() && !extras.is_empty() && !answer.is_empty() { Some(extras) } else { None }
}

fn extra_output(pair: &Pair) -> Option<String> {
    const ADVICE: &str = "Remove debug prints and prompts, or send them to standard error.";
    if let Some(extras) = extras(&pair.answer_lines, &pair.output_lines) {
        let (lines, first) = (count(extras.len(), "more line"), quote(extras[0]));
        return Some(format!("The right answer is there, mixed with {lines}, such as {first}. {ADVICE}"));
    }
    // Among numbers alone, the answer could turn up by chance.
    let extras = extras(&pair.answer, &pair.output)
        .filter(|extras| extras.iter().all(|extra| parsed::<f64>(extra).is_none()))?;
    Some(format!("The right answer is there, mixed with other words, such as {}. {ADVICE}", quote(extras[0])))
}

fn missing_output(pair: &Pair) -> Option<String> {
    let (given, wanted) = (pair.output_lines.len(), pair.answer_lines.len());
    if given == 0 || given >= wanted || !pair.answer_lines.starts_with(&pair.output_lines) {
        return None;
    }
    let lines = count(wanted, "line");
    Some(format!("The output is right as far as it goes, but stops after {given} of {lines}."))
}

fn order(pair: &Pair) -> Option<String> {
    let (mut answer, mut output) = (pair.answer.clone(), pair.output.clone());
    answer.sort_unstable();
    output.sort_unstable();
    // A few yeses and noes could match by chance.
    let is_reordered =
        answer == output && answer.len() > 2 && answer.windows(2).all(|pair| pair[0] != pair[1]);
    if is_reordered {
        Some("The output has the same values as the answer, in another order.".to_owned())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_observation_needs_evidence_for_the_whole_output() {
        for (answer, output, kind) in [
            ("1 2\n", "1 2 \n", Some("spacing")),
            ("YES\nNO\n", "Yes\nNo\n", Some("letter-case")),
            ("YES\nNO\n", "Yes\nYes\n", None),
            ("7\n10000000000\n", "7\n1410065408\n", Some("wrapped-to-32-bits")),
            ("10000000000\n", "1410065409\n", None),
            ("1234567\n", "1.23457e+06\n", Some("number-format")),
            ("1000001\n", "1000002\n", None),
            ("5\n", "n is 3\n5\n", Some("extra-output")),
            ("5\n", "answer: 5\n", Some("extra-output")),
            ("5\n", "4 5\n", None),
            ("1\n2\n", "1\n", Some("missing-output")),
            ("1 2 3\n", "3 2 1\n", Some("order")),
            ("0\n1\n1\n", "1\n1\n0\n", None),
        ] {
            let finding = super::finding(answer.as_bytes(), output.as_bytes());
            assert_eq!(finding.map(|found| found.kind.word()), kind, "{output}");
        }
    }
}
