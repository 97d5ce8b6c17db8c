//! What all the official answers have in common.
//!
//! A statement may promise that a solution exists, which no input shows. Where none does, a reference tends to
//! print -1, a huge number or nothing, and so the input can be dropped.

use super::official::OfficialTests;
use crate::base::Tokens;

#[derive(Clone, Default)]
pub struct AnswerPattern {
    may_be_empty: bool,
    may_be_negative: bool,
    largest: i64,
    has_words: bool,
}

impl AnswerPattern {
    /// What programs use for infinity is at least this.
    const HUGE: i64 = 999_999_999;
    const MAX_TOKENS_SEEN: usize = 100_000;

    pub fn of(tests: &OfficialTests) -> Option<Self> {
        let answers: Vec<&Vec<u8>> = tests.0.iter().filter_map(|test| test.answer.as_ref()).collect();
        let mut pattern = Self::default();
        for answer in &answers {
            pattern.may_be_empty |= answer.trim_ascii().is_empty();
            for token in Tokens::new(answer).take(Self::MAX_TOKENS_SEEN) {
                match whole_number(token.bytes) {
                    Some(number) => {
                        pattern.may_be_negative |= number < 0;
                        pattern.largest = pattern.largest.max(number);
                    }
                    None => pattern.has_words = true,
                }
            }
        }
        if answers.len() >= 3 { Some(pattern) } else { None }
    }

    pub fn fits(&self, answer: &[u8]) -> bool {
        let fits = |token: &[u8]| match whole_number(token) {
            Some(number) => {
                (number >= 0 || self.may_be_negative)
                    && (number < Self::HUGE || self.largest > Self::HUGE / 1000)
            }
            None => self.has_words || token.iter().all(|byte| b"0123456789.".contains(byte)),
        };
        (self.may_be_empty || !answer.trim_ascii().is_empty())
            && Tokens::new(answer).all(|token| fits(token.bytes))
    }
}

fn whole_number(token: &[u8]) -> Option<i64> {
    str::from_utf8(token).ok()?.parse().ok()
}
