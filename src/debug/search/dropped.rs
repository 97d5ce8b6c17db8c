//! The inputs that were made and then not used, counted by the reason.

use std::collections::BTreeMap;

use super::reference::NoAnswer;
use super::tester::Failure;
use super::tools::NotAccepted;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum DropReason {
    UnfitChecker,
    /// The text is the program's label, here and for the validator.
    Reference(String, NoAnswer),
    Validator(String, NotAccepted),
    NotJudged,
}

#[derive(Default)]
pub struct Dropped {
    pub by_reason: BTreeMap<DropReason, usize>,
    pub example: Option<Failure>,
    /// How many inputs were the same as an earlier one.
    pub repeated: usize,
    /// The user's generator, if it printed one input and no other.
    pub constant_generator: Option<String>,
}

impl Dropped {
    pub fn add(&mut self, reason: DropReason, failure: Failure) {
        self.count(reason);
        self.example.get_or_insert(failure);
    }

    pub fn count(&mut self, reason: DropReason) {
        *self.by_reason.entry(reason).or_default() += 1;
    }

    pub fn total(&self) -> usize {
        self.by_reason.values().sum()
    }
}
