//! A class's hand-ins: who the submitters are, which problem each source is for, and their scores.

mod problems;
mod scores;
mod submitters;

pub use self::problems::{GradedProblem, problem_names};
pub use self::scores::{Attempt, GradeResult, Graded, case_count};
pub use self::submitters::{Class, SubmittedFile, Submitter};
