//! cowbatch solves, runs and judges folders of USACO test files.
//!
//! Its interface is the command line. The modules stand here in layers, and each imports only
//! from the layers above it; docs/architecture.md says what each one owns.

mod interrupt;
mod parallel;
mod text;

mod diff;
mod disk;
mod scan;

mod verdict;

mod compare;
mod problems;

mod cases;
mod process;

mod outputs;
mod solution;

mod trial;

mod plan;

mod batch;
mod stress;

mod report;

mod cli;

#[doc(hidden)]
pub use cli::main;
