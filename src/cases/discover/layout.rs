//! The layouts, as tables: what inputs, answers and their folders are called. A new one is one more row.

use std::ffi::OsStr;
use std::path::Path;

use self::AnswerSource::*;
use crate::base::disk::has_extension;

pub const INPUT_ENDING: &str = ".in";
pub const ACTUAL_ENDING: &str = ".actual";
/// The word list that USACO's training problems provide.
pub const DICTIONARY: &str = "dict.txt";

/// What follows the X in the name of an answer to `X.in`. The first that leaves an input's X counts.
pub const ANSWER_ENDINGS: [(&str, AnswerSource); 9] = [
    (".ans", Named),
    (".out", Out),
    (".expected", Named),
    (".exp", Expected),
    (".expected.out", Expected),
    (".out.expected", Expected),
    ("_expected.out", Expected),
    (".a", Ambiguous),
    (".sol", Ambiguous),
];

/// A folder of inputs, and its twin that holds the answers.
const TWIN_FOLDERS: [(&str, &str); 3] = [("in", "out"), ("input", "output"), ("inputs", "outputs")];
/// Folders of answers. They stand among the inputs, or beside a twin or one of [`TEST_FOLDERS`].
pub const ANSWER_FOLDERS: [&str; 2] = ["expected", "answers"];
const TEST_FOLDERS: [&str; 4] = ["tests", "cases", "testcases", "data"];

/// A layout without `X.in`, which is known by its pairs.
pub enum PairLayout {
    /// A word of the input's name is another in the answer's: `lamps.in.1` and `lamps.out.1`.
    Word(&'static str, &'static [&'static str]),
    /// The input has no extension, and the answer has this one: `01` and `01.a`.
    Extension(&'static str),
    /// Only their folders tell them apart: `in/a.txt` and `out/a.txt`.
    Folders,
}

pub const PAIR_LAYOUTS: [PairLayout; 5] = [
    PairLayout::Word("in", &["out", "ans"]),
    PairLayout::Word("input", &["output", "answer", "expected"]),
    PairLayout::Extension(".a"),
    PairLayout::Extension(".ans"),
    PairLayout::Folders,
];

/// Folders that tools keep for themselves.
pub const TOOL_FOLDERS: [&str; 6] =
    ["site-packages", "dist-packages", "node_modules", "__pycache__", "CMakeFiles", "_deps"];

const SOURCE_EXTENSIONS: [&str; 8] = ["c", "cpp", "cc", "cxx", "c++", "java", "py", "rs"];
const OTHER_EXTENSIONS: [&str; 10] = ["toml", "bak", "zip", "h", "hpp", "class", "exe", "sh", "md", "pdf"];

/// `name` without `ending`, in any letter case, if something is left.
pub fn strip_ending<'a>(name: &'a [u8], ending: &str) -> Option<&'a [u8]> {
    let (stem, rest) = name.split_at(name.len().checked_sub(ending.len())?);
    if !stem.is_empty() && rest.eq_ignore_ascii_case(ending.as_bytes()) { Some(stem) } else { None }
}

/// Whether `name` is `letter`, a dot and a number.
pub fn has_prefix(name: &[u8], letter: u8) -> bool {
    matches!(name, [first, b'.', number @ ..] if first.eq_ignore_ascii_case(&letter) && is_number(number))
}

pub fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// Whether it is called `X.in` or `I.3`.
pub fn is_input(name: &OsStr) -> bool {
    strip_ending(name.as_encoded_bytes(), INPUT_ENDING).is_some() || has_prefix(name.as_encoded_bytes(), b'I')
}

pub fn is_answer_or_output(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    let mut endings = ANSWER_ENDINGS.iter().map(|(ending, _)| *ending).chain([ACTUAL_ENDING]);
    has_prefix(name, b'O') || endings.any(|ending| strip_ending(name, ending).is_some())
}

pub fn is_case_file(name: &OsStr) -> bool {
    is_input(name) || is_answer_or_output(name)
}

pub fn is_source(name: &OsStr) -> bool {
    has_extension(name, &SOURCE_EXTENSIONS)
}

/// Whether a file of this name could hold a test's input or answer in some layout.
pub fn may_be_data(name: &OsStr) -> bool {
    let is_backup = Path::new(name).file_stem().is_some_and(|stem| has_extension(stem, &["bak"]));
    let is_backup = is_backup || name.as_encoded_bytes().ends_with(b"~");
    !is_backup && !is_source(name) && !has_extension(name, &OTHER_EXTENSIONS)
}

fn is_one_of(name: &OsStr, names: &[&str]) -> bool {
    names.iter().any(|other| name.eq_ignore_ascii_case(other))
}

/// The name of the folder that holds the answers of a folder called `name`.
pub fn twin_of(name: &OsStr) -> Option<&'static str> {
    TWIN_FOLDERS.into_iter().find(|(inputs, _)| name.eq_ignore_ascii_case(inputs)).map(|(_, answers)| answers)
}

/// The names of the folders beside one called `name` whose inputs it may hold the answers of.
/// An empty name stands for the folder that holds it. There are none if it is no folder of answers.
pub fn input_folders_of(name: &OsStr) -> Vec<&'static str> {
    let twins = TWIN_FOLDERS.into_iter();
    if is_one_of(name, &ANSWER_FOLDERS) {
        return twins.map(|(inputs, _)| inputs).chain(TEST_FOLDERS).chain([""]).collect();
    }
    twins.filter(|(_, answers)| name.eq_ignore_ascii_case(answers)).map(|(inputs, _)| inputs).collect()
}

/// Whether a folder is called `out`, `expected` or the like.
pub fn is_answer_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| is_answer_folder_name(name.as_encoded_bytes()))
}

/// The same for the folder of a file. Each case asks, and this is several times as quick as `Path::parent`.
pub fn is_in_answer_folder(file: &Path) -> bool {
    let mut parts = file.as_os_str().as_encoded_bytes().rsplit(|&byte| std::path::is_separator(byte.into()));
    parts.next();
    parts.find(|part| !matches!(part, [] | [b'.'])).is_some_and(is_answer_folder_name)
}

fn is_answer_folder_name(name: &[u8]) -> bool {
    let twins = TWIN_FOLDERS.map(|(_, answers)| answers);
    ANSWER_FOLDERS.iter().chain(&twins).any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
}

/// Whether a folder's name says no more than that it holds inputs.
pub fn is_input_folder(name: &OsStr) -> bool {
    twin_of(name).is_some() || is_one_of(name, &TEST_FOLDERS)
}

/// Where an answer comes from, in order of precedence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerSource {
    /// `--answers`.
    Pattern,
    /// `X.ans` or `X.expected`.
    Named,
    /// The input's name with a word changed: `O.3` for `I.3`, `output1.txt` for `input1.txt`.
    Counterpart,
    /// `Named` and `Counterpart` again, but in the `out/` beside an `in/`.
    TwinNamed,
    TwinCounterpart,
    /// `X.exp` and its like.
    Expected,
    /// A file in `expected/` or `answers/`.
    AnswerFolder,
    /// `out/X.out`.
    TwinOut,
    /// The `X.out` beside the input.
    Out,
    /// `X.a` and `X.sol`. Other kinds of file are called so too.
    Ambiguous,
}

/// `lamps (1)`, as a browser calls a second download, gives `lamps`.
pub fn strip_copy_number(name: &str) -> &str {
    match name.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((original, number)) if is_number(number.as_bytes()) => {
            original.strip_suffix(' ').unwrap_or(original)
        }
        _ => name,
    }
}
