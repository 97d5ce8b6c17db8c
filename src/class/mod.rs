//! A class's hand-ins: who the submitters are, which problem each source is for, and their scores.

mod copies;
mod download;
mod earlier;
mod names;
mod people;
mod problems;
mod roster;
mod scores;
mod sites;
mod submitters;

pub use self::earlier::EarlierResults;
pub use self::problems::{GradedProblem, columns};
pub use self::roster::Roster;
pub use self::scores::{Attempt, CONTEST_POINTS, GradeResult, Graded, case_count};
pub use self::submitters::{Class, Doubt, Submissions, SubmittedFile, Submitter, Unmatched};
