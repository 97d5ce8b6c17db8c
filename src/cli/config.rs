//! `cowbatch.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::values::{CompareMode, Megabytes, Seconds, Tolerance, comparison};
use crate::base::{accesses, decode_lossy, disk, line_at, printable, show};
use crate::cases::discover::Pattern;
use crate::judging::{Config, JudgeSpec, ProgramSpec, Settings};
use crate::problems::canonical;
use crate::program::{Io, LanguageSettings, MB};

pub const DEFAULT_PATH: &str = "cowbatch.toml";
const BACKSLASH_HINT: &str = r"put a path with backslashes in single quotes, as in 'src\paint.cpp'";

/// The parser's words for what it expected, and plainer ones.
const PLAIN_WORDS: [(&str, &str); 10] = [
    ("invalid type: ", "found "),
    ("expected a boolean", "expected true or false"),
    ("expected path string", "expected a path in quotes"),
    ("expected a string", "expected text in quotes"),
    ("expected a sequence", "expected a list in brackets"),
    ("expected a map", "expected a [section]"),
    ("expected struct ProblemSection", "expected a [section]"),
    ("expected struct LanguageSettings", "expected a [section]"),
    ("floating point", "the number"),
    ("wanted string or table", "expected a word in quotes"),
];

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    inputs: Option<Pattern>,
    answers: Option<Pattern>,
    require_answers: Option<bool>,
    grader_rules: Option<bool>,
    files: Vec<Spanned<PathBuf>>,
    time_limit: Option<Seconds>,
    memory_limit: Option<Megabytes>,
    io: Option<Io>,
    compare: Option<CompareMode>,
    tolerance: Option<Tolerance>,
    checker: Option<PathBuf>,
    programs: BTreeMap<Spanned<String>, ProblemSection>,
    languages: BTreeMap<Spanned<String>, LanguageSettings>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ProblemSection {
    solution: Option<PathBuf>,
    time_limit: Option<Seconds>,
    memory_limit: Option<Megabytes>,
    io: Option<Io>,
    compare: Option<CompareMode>,
    tolerance: Option<Tolerance>,
    checker: Option<PathBuf>,
    require_answers: Option<bool>,
    grader_rules: Option<bool>,
    #[serde(default)]
    files: Vec<Spanned<PathBuf>>,
}

const MAX_MB: u64 = 1;

/// The nearest `cowbatch.toml`, from the current folder up to the root of its git repository. Outside a
/// repository only the current folder counts, since the file can name programs that are then run.
fn nearest() -> Option<PathBuf> {
    let current = std::env::current_dir().unwrap_or_default();
    let levels_up = current.ancestors().position(|folder| folder.join(".git").exists()).unwrap_or(0);
    let paths =
        (0..=levels_up).map(|up| PathBuf::from_iter(std::iter::repeat_n("..", up).chain([DEFAULT_PATH])));
    paths.inspect(|path| accesses::will_read(path)).find(|path| path.exists())
}

/// The file that `--config` names, or else the nearest one, if there is one.
pub fn load(named: Option<&Path>) -> Result<Config> {
    let Some(path) = &named.map(Path::to_owned).or_else(nearest) else { return Ok(Config::default()) };
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    ensure!(size <= MAX_MB * MB, "{} is larger than the limit of {MAX_MB} MB for settings", show(path));
    let bytes = disk::read(path).with_context(|| format!("cannot read {}", show(path)))?;
    let text = decode_lossy(&bytes);

    let place = |offset: usize| format!("{}: line {}", show(path), line_at(&text, offset));
    let file: File = toml::from_str(&text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        let line = text.lines().nth(line_at(&text, offset) - 1).unwrap_or_default();
        anyhow!("{}: {}", place(offset), explain(&error, line))
    })?;

    for listed in file.programs.values().flat_map(|section| &section.files).chain(&file.files) {
        let data = disk::parent(path).join(as_typed(listed.get_ref().clone()));
        accesses::will_read(&data);
        ensure!(data.is_file(), "{}: there is no file {}", place(listed.span().start), show(&data));
    }
    let File { inputs, answers, programs, languages, require_answers, grader_rules, files, .. } = file;
    let File { time_limit, memory_limit, io, compare, tolerance, checker, .. } = file;
    let general = ProblemSection {
        solution: None,
        time_limit,
        memory_limit,
        io,
        compare,
        tolerance,
        checker,
        require_answers,
        grader_rules,
        files,
    };
    let general = general
        .settings(disk::parent(path))
        .with_context(|| place(text.find("compare").or(text.find("checker")).unwrap_or(0)))?;
    let mut config = Config { path: Some(path.clone()), inputs, answers, general, ..Config::default() };
    for (name, section) in programs {
        let at = || place(name.span().start);
        let settings = section.settings(disk::parent(path)).with_context(at)?;
        let earlier = config.problems.insert(canonical(name.get_ref()), settings);
        ensure!(earlier.is_none(), "{}: this program has another table, under another spelling", at());
    }
    for (name, settings) in languages {
        let configured = config.languages.configure(name.get_ref(), settings, disk::parent(path));
        configured.with_context(|| place(name.span().start))?;
    }
    Ok(config)
}

fn explain(error: &toml::de::Error, line: &str) -> String {
    let message = printable(error.message().trim().as_bytes());
    let message = PLAIN_WORDS.iter().fold(message, |message, (words, plain)| message.replace(words, plain));
    if line.contains('\\') && line.contains('"') { format!("{message}; {BACKSLASH_HINT}") } else { message }
}

impl ProblemSection {
    /// Paths are taken from `folder`, where the file is.
    fn settings(self, folder: &Path) -> Result<Settings> {
        let comparison = comparison(self.compare, self.tolerance)?;
        let has_both = comparison.is_some() && self.checker.is_some();
        ensure!(!has_both, "a checker and a comparison exclude each other");
        let path = |path: PathBuf| folder.join(as_typed(path));
        Ok(Settings {
            solution: self.solution.map(path).map(ProgramSpec::File),
            time_limit: self.time_limit.map(|Seconds(time)| time),
            memory_mb: self.memory_limit.map(|Megabytes(size)| size),
            io: self.io,
            judge: comparison.map(JudgeSpec::Compare).or(self.checker.map(path).map(JudgeSpec::Checker)),
            require_answers: self.require_answers,
            grader_rules: self.grader_rules,
            files: self.files.into_iter().map(Spanned::into_inner).map(path).collect(),
        })
    }
}

/// In double quotes, the `\t` of `src\tour.cpp` is a tab, which no name on Windows can hold.
fn as_typed(path: PathBuf) -> PathBuf {
    const ESCAPES: [(char, &str); 6] =
        [('\t', r"\t"), ('\n', r"\n"), ('\r', r"\r"), ('\x08', r"\b"), ('\x0c', r"\f"), ('\x1b', r"\e")];
    if !cfg!(windows) {
        return path;
    }
    let mut text = path.to_string_lossy().into_owned();
    for (code, typed) in ESCAPES {
        text = text.replace(code, typed);
    }
    text.into()
}
