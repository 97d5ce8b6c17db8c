//! Searching for an input that breaks a solution, and making it small.

mod official;
mod reference;
mod search;
mod shrink;
mod tester;

pub use self::official::OfficialTests;
pub use self::reference::Reference;
pub use self::search::{Inputs, Search, SearchResult};
pub use self::shrink::{Counterexample, Shrinker};
pub use self::tester::{Failure, Outcome, Tester, prepare_tool};

use crate::discover::CaseData;
use crate::problems::Problem;

/// A case of a built-in problem, with its answer.
pub fn built_in_case(problem: &dyn Problem, seed: u64, index: usize) -> CaseData {
    let (parsed, mut answer) = (problem.generate(seed, index), Vec::new());
    parsed.solve(&mut answer);
    CaseData { input: parsed.to_string().into(), answer: Some(answer) }
}
