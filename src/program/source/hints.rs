//! Which files a source opens, as far as its literals show.

use std::path::Path;

use super::code::Code;
use super::literals::{Literal, Purpose};

/// Only the first literals of a source are tried as the name of its input file.
const MAX_GUESSES: usize = 8;

const LOCAL_INPUTS: [&str; 4] = ["input.txt", "in.txt", "inp.txt", "input.dat"];
const LOCAL_OUTPUTS: [&str; 4] = ["output.txt", "out.txt", "outp.txt", "output.dat"];

#[derive(Debug, Default)]
pub struct Hints {
    /// The name in a `TASK:` header, and each NAME of a `"NAME.in"`, `"NAME.out"` or `setIO("NAME")`.
    stated: Vec<String>,
    /// Further names that it might open: words that it may join to `".in"`, and those in code that is off.
    pub guesses: Vec<String>,
    /// Whether it puts the name of an input file together as it runs.
    pub joins_input_name: bool,
    /// `input.txt`, `output.txt` and their like, which people use at home and no grader offers.
    pub local_inputs: Vec<String>,
    pub local_outputs: Vec<String>,
    /// The output files that it would leave beside it if it were run by hand.
    pub outputs_written: Vec<String>,
}

impl Literal {
    /// The NAME of a `"NAME.in"`, `"NAME.out"` or `setIO("NAME")`.
    pub fn problem(&self) -> Option<&str> {
        self.stem_before(".in").or(self.stem_before(".out"))
    }

    /// Whether it names a file for the input or the output, or is the end of such a name.
    pub fn is_io_file(&self) -> bool {
        let is_local =
            LOCAL_INPUTS.iter().chain(&LOCAL_OUTPUTS).any(|name| self.text.eq_ignore_ascii_case(name));
        is_local
            || self.purpose == Purpose::ProblemName
            || self.text.ends_with(".in")
            || self.text.ends_with(".out")
    }

    /// Whether it is the whole path of a file on the author's machine, such as `C:\usaco\paint.in`.
    pub fn is_absolute_file(&self) -> bool {
        let is_absolute = match self.text.as_bytes() {
            [b'/', b'/', ..] => false,
            [b'/', ..] => !self.text.starts_with("/dev/") && !self.text.starts_with("/proc/"),
            [drive, b':', b'/' | b'\\', ..] => drive.is_ascii_alphabetic(),
            _ => false,
        };
        is_absolute && self.text[1..].rsplit_once(['/', '\\']).is_some_and(|(_, name)| name.contains('.'))
    }

    fn stem_before(&self, ending: &str) -> Option<&str> {
        let stem =
            if self.purpose == Purpose::ProblemName { &self.text } else { self.text.strip_suffix(ending)? };
        if is_plain_name(stem) && !stem.contains([' ', '{', '%']) { Some(stem) } else { None }
    }

    /// As in `name + ".in"`, `"%s.in"` and `f"{name}.in"`.
    fn ends_joined_name(&self, ending: &str) -> bool {
        self.text
            .strip_suffix(ending)
            .is_some_and(|start| start.is_empty() || start.ends_with('}') || start.ends_with("%s"))
    }
}

impl Code {
    /// Each NAME whose `NAME.in` it reads. A generator opens that too, but to write it.
    pub fn inputs_read(&self) -> Vec<String> {
        let read = self.live_literals().filter(|literal| literal.purpose != Purpose::Written);
        distinct(read.filter_map(|literal| literal.stem_before(".in")))
    }
}

impl Hints {
    pub fn new(code: &Code, path: &Path) -> Self {
        let texts = code.literals.iter().map(|literal| literal.text.as_str());
        let among = |names: &[&str]| {
            distinct(texts.clone().filter(|text| names.iter().any(|name| text.eq_ignore_ascii_case(name))))
        };
        let joins_input_name = code.literals.iter().any(|literal| literal.ends_joined_name(".in"));
        let is_word =
            |text: &&str| text.len() > 1 && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let words = if joins_input_name { distinct(texts.clone().filter(is_word)) } else { Vec::new() };
        let words = &words[..words.len().min(MAX_GUESSES)];
        // A user's own `-DLOCAL` may switch such code on.
        let when_on = code.literals.iter().filter(|literal| literal.is_off).filter_map(Literal::problem);
        let opened = code.live_literals().filter_map(Literal::problem);
        Self {
            stated: distinct(code.task.as_deref().into_iter().chain(opened)),
            guesses: distinct(words.iter().map(String::as_str).chain(when_on)),
            joins_input_name,
            local_inputs: among(&LOCAL_INPUTS),
            local_outputs: among(&LOCAL_OUTPUTS),
            outputs_written: outputs_written(code, path, words),
        }
    }

    /// The problem names that the source states outright.
    pub fn stated(&self) -> impl Iterator<Item = &str> {
        self.stated.iter().map(String::as_str)
    }
}

/// `words` are those that the source might join to `".out"`, as it might its own file's stem.
/// Code that is off counts too, since people switch it on for their runs by hand.
fn outputs_written(code: &Code, path: &Path, words: &[String]) -> Vec<String> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut names: Vec<String> = Vec::new();
    for literal in &code.literals {
        if literal.ends_joined_name(".out") {
            names.extend(words.iter().map(String::as_str).chain([&*stem]).map(|name| format!("{name}.out")));
        } else if let Some(name) = literal.stem_before(".out") {
            names.push(format!("{name}.out"));
        } else if LOCAL_OUTPUTS.contains(&&*literal.text) {
            names.push(literal.text.clone());
        }
    }
    // A source that was pointed at `3.out` for one trial does not make USACO's `3.out` an output.
    let is_numbered = |name: &str| name.trim_end_matches(".out").bytes().all(|digit| digit.is_ascii_digit());
    names.retain(|name| !is_numbered(name) || *name == format!("{stem}.out"));
    names
}

/// The first few, without repeats. A table of file names is no evidence for thousands of problems.
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    const MAX_NAMES: usize = 50;
    let mut kept: Vec<String> = Vec::new();
    for text in texts {
        if kept.len() < MAX_NAMES && !kept.iter().any(|known| known == text) {
            kept.push(text.to_owned());
        }
    }
    kept
}

/// Whether `NAME.in` is a file in the folder where the program runs.
pub fn is_plain_name(name: &str) -> bool {
    (1..=200).contains(&name.len())
        && !name.contains(['/', '\\', '\0'])
        && crate::base::disk::check_name(format!("{name}.in").as_ref()).is_ok()
}
