//! The `.cowbatch` note: which files of a folder cowbatch wrote, by a hash of their content.
//!
//! ```text
//! cowbatch 1
//! 3f1c0a6e5d2b47c8a9e07d6b1f5c2e84 lamps.out
//! 0b7d42c19e6f38a5d1c47e90b2a6f513 lamps.out/input
//! end
//! ```
//!
//! A line that ends in `/input` has the hash of the input that the file above it was made from.
//! A note that is not exactly so claims nothing: doubt falls on the side of keeping a file.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use bstr::{ByteSlice, ByteVec};
use twox_hash::{XxHash3_64, XxHash3_128};

use super::{atomic, journal};
use crate::disk::{self, Disk};

pub const NAME: &str = ".cowbatch";
const VERSION: u64 = 1;
const HASH_WIDTH: usize = 32;
const INPUT_MARK: &str = "/input";

/// That cowbatch wrote some bytes under some name, as lines of the note.
pub struct Claim {
    pub lines: String,
    file_line_length: usize,
}

impl Claim {
    pub fn new(name: &OsStr, bytes: &[u8], input: Option<&[u8]>) -> Self {
        let mut lines = String::with_capacity(2 * (HASH_WIDTH + name.len() + INPUT_MARK.len()));
        push_line(&mut lines, XxHash3_128::oneshot(bytes), name);
        let file_line_length = lines.len();
        lines.push('\n');
        if let Some(input) = input {
            push_line(&mut lines, XxHash3_128::oneshot(input), name);
            lines.extend([INPUT_MARK, "\n"]);
        }
        Self { lines, file_line_length }
    }

    /// A claim that fits no file, so that the next merge looks at the file and finds it gone.
    pub fn removed(name: &OsStr) -> Self {
        let mut lines = String::new();
        push_line(&mut lines, 0, name);
        Self { file_line_length: lines.len(), lines: lines + "\n" }
    }

    fn entry(&self) -> NoteEntry<'_> {
        let (file, input) = self.lines.as_bytes().split_at(self.file_line_length);
        NoteEntry { file, input: input.get(1..input.len() - 1) }
    }
}

fn push_line(line: &mut String, hash: u128, name: &OsStr) {
    line.extend(
        hash.to_be_bytes()
            .into_iter()
            .flat_map(|byte| [byte >> 4, byte & 15])
            .map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])),
    );
    line.push(' ');
    line.extend(name.as_encoded_bytes().escape_ascii().map(char::from));
}

/// A file's line, and that of its input.
#[derive(Clone, Copy)]
struct NoteEntry<'a> {
    file: &'a [u8],
    input: Option<&'a [u8]>,
}

impl<'a> NoteEntry<'a> {
    fn name(&self) -> &'a [u8] {
        &self.file[HASH_WIDTH + 1..]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ownership {
    Foreign,
    /// cowbatch wrote it, and the note does not say from what.
    InputUnknown,
    SameInput,
    OtherInput,
}

/// For the hash of each file's line, that of its input's: a small thing to keep for a folder of any size.
pub struct Note(HashMap<u128, Option<u64>>);

impl Note {
    pub fn load(folder: &Path) -> Self {
        // In this order, a claim is seen even while it moves from the journal to the note.
        let journal = journal::read(folder);
        Self::new(&disk::read(&folder.join(NAME)).unwrap_or_default(), &journal)
    }

    fn new(note: &[u8], journal: &[u8]) -> Self {
        let hashes =
            |entry: NoteEntry| (XxHash3_128::oneshot(entry.file), entry.input.map(XxHash3_64::oneshot));
        Self(entries(note, journal).into_iter().map(hashes).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn ownership(&self, claim: &Claim) -> Ownership {
        let NoteEntry { file, input } = claim.entry();
        match self.0.get(&XxHash3_128::oneshot(file)) {
            None => Ownership::Foreign,
            Some(&noted) if noted == input.map(XxHash3_64::oneshot) => Ownership::SameInput,
            Some(None) => Ownership::InputUnknown,
            Some(Some(_)) => Ownership::OtherInput,
        }
    }

    /// Merges an idle journal into the folder's note.
    pub fn merge(folder: &Path, journal: &[u8]) -> Result<()> {
        let path = folder.join(NAME);
        let old = match path.symlink_metadata() {
            Err(_) => None,
            Ok(found) => {
                ensure!(found.is_file(), "it is not a regular file");
                Some(disk::read(&path)?)
            }
        };
        let note = old.as_deref().unwrap_or_default();
        if version(note).is_some_and(|version| version > VERSION) {
            bail!("it is from a newer cowbatch");
        }
        let content = |name: &[u8]| disk::read(&folder.join(unescape(name)?)).ok();
        let entries = entries(note, journal);
        if old.is_some() {
            // A large folder's note is not held in memory twice.
            return Ok(atomic::replace_with(&path, |out| write_merged(out, entries, content))?);
        }
        let mut new: Vec<u8> = Vec::new();
        write_merged(&mut new, entries, content)?;
        if new.lines().count() > 2 {
            atomic::create(&mut Disk::default(), folder, NAME.as_ref(), &new)?;
        }
        Ok(())
    }
}

/// Those of the note, or none if anything in it is amiss; then the whole lines of the journal.
fn entries<'a>(note: &'a [u8], journal: &'a [u8]) -> Vec<NoteEntry<'a>> {
    let is_entry = |line: &&[u8]| {
        line.get(HASH_WIDTH) == Some(&b' ') && line[..HASH_WIDTH].iter().all(u8::is_ascii_hexdigit)
    };
    let mut noted = note.lines();
    noted.next();
    let is_whole = version(note) == Some(VERSION)
        && noted.next_back() == Some(b"end")
        && noted.clone().all(|line| is_entry(&line));
    if !is_whole {
        noted = b"".lines();
    }
    let mut entries: Vec<NoteEntry> = Vec::new();
    for line in noted.chain(journal.lines().filter(is_entry)) {
        match (line[HASH_WIDTH + 1..].strip_suffix(INPUT_MARK.as_bytes()), entries.last_mut()) {
            (None, _) => entries.push(NoteEntry { file: line, input: None }),
            (Some(name), Some(last)) if last.name() == name => last.input = Some(line),
            (Some(_), _) => {}
        }
    }
    entries
}

/// A note with one entry for each name. Where claims to a name differ, the file's `content` decides.
fn write_merged(
    note: &mut dyn Write,
    mut entries: Vec<NoteEntry>,
    content: impl Fn(&[u8]) -> Option<Vec<u8>>,
) -> io::Result<()> {
    entries.sort_by_key(NoteEntry::name);
    writeln!(note, "cowbatch {VERSION}")?;
    for claims in entries.chunk_by(|a, b| a.name() == b.name()) {
        let mut latest = claims.last();
        if claims.iter().any(|claim| claim.file != claims[0].file) {
            let hash = content(claims[0].name())
                .map(|bytes| format!("{:0HASH_WIDTH$x}", XxHash3_128::oneshot(&bytes)));
            latest =
                hash.and_then(|hash| claims.iter().rfind(|claim| claim.file.starts_with(hash.as_bytes())));
        }
        for line in latest.iter().flat_map(|entry| [Some(entry.file), entry.input]).flatten() {
            note.write_all(line)?;
            writeln!(note)?;
        }
    }
    writeln!(note, "end")
}

fn unescape(name: &[u8]) -> Option<std::ffi::OsString> {
    let unquoted = name.split_str(r"\\").map(|part| part.replace(r"\'", "'").replace("\\\"", "\""));
    Vec::unescape_bytes(bstr::join(r"\\", unquoted).to_str().ok()?).into_os_string().ok()
}

fn version(note: &[u8]) -> Option<u64> {
    let first_word = note.strip_prefix(b"cowbatch ")?.split(u8::is_ascii_whitespace).next()?;
    str::from_utf8(first_word).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merged(entries: Vec<NoteEntry>, content: impl Fn(&[u8]) -> Option<Vec<u8>>) -> Vec<u8> {
        let mut note = Vec::new();
        write_merged(&mut note, entries, content).unwrap();
        note
    }

    const NAMES: [&str; 4] = ["1.out", "it's \"a\" \\'n.out", "new\nline.out", "é.out"];

    fn claim(name: &str, content: &str) -> Claim {
        Claim::new(name.as_ref(), content.as_bytes(), Some(b"input"))
    }

    /// Each file holds its own name.
    fn merge(note: &[u8], claims: &[Claim]) -> Vec<u8> {
        let journal: String = claims.iter().map(|claim| claim.lines.as_str()).collect();
        merged(entries(note, journal.as_bytes()), |name| Some(unescape(name)?.into_encoded_bytes()))
    }

    fn sample() -> Vec<u8> {
        merge(b"", &NAMES.map(|name| claim(name, name)))
    }

    fn claimed(note: &[u8]) -> [bool; 4] {
        NAMES.map(|name| Note::new(note, b"").ownership(&claim(name, name)) == Ownership::SameInput)
    }

    #[test]
    fn of_several_claims_to_a_name_the_true_one_stays() {
        assert_eq!(claimed(&sample()), [true; 4]);
        assert_eq!(merge(&sample(), &NAMES.map(|name| claim(name, "never written"))), sample());
        let journal = Claim::removed("1.out".as_ref()).lines;
        assert_eq!(
            claimed(&merged(entries(&sample(), journal.as_bytes()), |_| None)),
            [false, true, true, true]
        );
    }

    #[test]
    fn a_note_cut_off_anywhere_claims_nothing() {
        for length in 0..sample().len() - 1 {
            assert_eq!(claimed(&sample()[..length]), [false; 4], "{length}");
        }
    }

    #[test]
    fn damage_never_panics_and_never_claims_other_content() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let mut bytes = sample();
            for _ in 0..random.usize(1..10) {
                let at = random.usize(..bytes.len());
                match random.u8(..3) {
                    0 => bytes[at] = random.u8(..),
                    1 => bytes.insert(at, random.u8(..128)),
                    _ => _ = bytes.remove(at),
                }
            }
            assert_eq!(Note::new(&bytes, &bytes).ownership(&claim("1.out", "an answer")), Ownership::Foreign);
            assert!(claimed(&merge(&bytes, &[claim("1.out", "1.out")]))[0]);
        }
    }
}
