//! Searching for an input that breaks a solution, and making it small.

mod answer_pattern;
mod descent;
mod dropped;
mod engine;
mod find_failure;
mod inputs;
mod largest;
mod official;
mod reference;
mod shrink;
mod tester;
mod tools;

pub use self::dropped::{DropReason, Dropped};
pub use self::engine::{Ending, Engine, Setup, Study};
pub use self::find_failure::SearchResult;
pub use self::inputs::{Inputs, Sizes};
pub use self::largest::{LargestInput, LargestInputs};
pub use self::official::{OfficialTests, stated_format};
pub use self::reference::{NoAnswer, Reference};
pub use self::shrink::{Counterexample, Examples, ShrinkNote};
pub use self::tester::{Failure, Oracle, Outcome, Tester};
pub use self::tools::{ToolFault, Tools};
