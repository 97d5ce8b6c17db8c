//! Finding, pairing and reading cases. Nothing here writes.

mod answer;
mod archive;
mod case;
mod contest;
mod editors;
mod entry;
mod find;
mod folder_reader;
mod formulas;
mod globs;
mod guess;
mod layout;
mod left_out;
mod name;
mod nearby;
mod options;
mod page;
mod pair;
mod paths;
mod pattern;
mod samples;
mod scoring;
mod storage;
mod unpack;
mod walk;

pub use self::answer::{AnswerFile, AnswerRules, AnswersAround, CaseAnswer, NotAnswer};
pub use self::archive::is_zip;
pub use self::case::{Case, CaseData, CaseReader, Folder, Suite};
pub use self::contest::{Contest, UsacoDownload, strip_contest};
pub use self::editors::{CPH_FOLDER, EditorTests, competitest_number};
pub use self::entry::{Entry, EntryKind, flat, is_hidden, join};
pub use self::find::find;
pub use self::formulas::{PageCopy, plain_formulas};
pub use self::globs::Exclusion;
pub use self::layout::{
    AnswerSource, DICTIONARY, is_case_file, is_in_answer_folder, is_input, is_source, may_be_data,
    strip_copy_number,
};
pub use self::left_out::{LeftOut, Omission};
pub use self::name::{NameSource, is_generic, is_group_folder, strip_case_number, trim_generic_words};
pub use self::nearby::{holds_tests, inputs_among, unused_answer, without_copies};
pub use self::options::SearchOptions;
pub use self::page::{Page, StatedInput, StatedProblem};
pub use self::pair::natural;
pub use self::pattern::Pattern;
pub use self::samples::{BEFORE_HEADING, as_file, samples_in};
pub use self::scoring::Subtask;
pub use self::unpack::unpack_zip;
pub use self::walk::{files_under, is_tool_folder, own_files_under};
