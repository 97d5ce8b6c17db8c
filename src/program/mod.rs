//! Users' programs: solutions, checkers, generators, references and validators. This part reads their
//! sources, compiles them and runs them under limits. It never sees an answer.

mod compile;
mod data_files;
mod execute;
mod languages;
mod refusals;
mod sandbox;
mod source;

use std::path::Path;

pub use self::compile::{
    PRECOMPILE_FLAG, Profile, Program, ProgramRun, digest, find_record, keep_record,
    precompile_in_background, prepare_all, split_command, symbols, unpack,
};
pub use self::data_files::is_dictionary;
#[cfg(unix)]
pub use self::execute::os::{HELPER_FLAG, serve as serve_as_helper};
pub use self::execute::os::{Termination, catch_interrupts};
pub use self::execute::{
    Executor, Io, IoFiles, Limits, MB, RunInput, stderr_excerpt, stdout_excerpt, temporary_folder,
    undo_windows_line_ends,
};
pub use self::languages::{EditBudget, Language, LanguageSettings, Languages, has_slow_cin, how_to_get_gcc};
pub use self::sandbox::{HandIn, PROBE_FLAG, Sandbox, serve_as_probe};
pub use self::source::{
    Code, Construct, Grammar, Node, Source, Tree, Variable, Variables, edited_bytes, is_plain_name,
};
use crate::cases::note;

/// Whether cowbatch keeps the file for itself: in the cache, in a scratch folder, or as the note of a folder.
pub fn is_own_file(path: &Path) -> bool {
    let is_note =
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(note::NAME.as_bytes()));
    is_note || execute::is_scratch(path) || compile::cache_root().is_some_and(|root| path.starts_with(root))
}
