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
//! For an output that `accept` must refuse, it has the hash of [`REJECTED`] or [`OUTDATED`] instead.
//! One that ends in `/saved` says that somebody saved that file again after cowbatch wrote it.
//! A note that is not exactly so claims nothing: doubt falls on the side of keeping a file.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use twox_hash::{XxHash3_64, XxHash3_128};

use crate::base::disk::{self, has_extension};
use crate::base::lock;

pub const NAME: &str = ".cowbatch";
pub const JOURNAL: &str = ".cowbatch-journal";
/// How far a file's time may lag behind the clock. FAT counts in steps of two seconds.
const TIME_RESOLUTION: Duration = Duration::from_secs(3);
pub const VERSION: u64 = 1;
pub const HASH_WIDTH: usize = 32;
const INPUT_MARK: &str = "/input";
/// A checker rejected the output.
pub const REJECTED: &[u8] = b"\0rejected";
/// A later run on the case gave no output.
pub const OUTDATED: &[u8] = b"\0outdated";
pub const SAVED_MARK: &str = "/saved";
/// A file that is newer than its note by more than this was saved by somebody else.
const SAVED_LATER: Duration = Duration::from_secs(2);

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
    let mut start = [b' '; HASH_WIDTH + 1];
    for (digits, byte) in start.as_chunks_mut::<2>().0.iter_mut().zip(hash.to_be_bytes()) {
        *digits = [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)]);
    }
    line.push_str(str::from_utf8(&start).unwrap_or_default());
    let is_plain =
        |text: &&str| text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !br#"\'""#.contains(&byte));
    match name.to_str().filter(is_plain) {
        Some(plain) => line.push_str(plain),
        None => line.extend(name.as_encoded_bytes().escape_ascii().map(char::from)),
    }
}

/// A file's line, and that of its input.
#[derive(Clone, Copy)]
pub struct NoteEntry<'a> {
    pub file: &'a [u8],
    pub input: Option<&'a [u8]>,
}

impl<'a> NoteEntry<'a> {
    pub fn name(&self) -> &'a [u8] {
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

/// Maps the hash of each file's line to the hash of its input's line. Hashes keep a large note small.
pub struct Note(HashMap<u128, Option<u64>>);

/// For each part of a journal, when it was last written to, and the hashes of its files' lines.
#[derive(Default)]
pub struct JournalTimes(Vec<(SystemTime, HashSet<u128>)>);

impl JournalTimes {
    pub fn read(folder: &Path) -> Self {
        let read = |part: PathBuf| {
            let lines = disk::read(&part).ok()?;
            let hashes = entries(b"", &lines).iter().map(|entry| XxHash3_128::oneshot(entry.file)).collect();
            Some((disk::modified(&part)?, hashes))
        };
        Self(journal_parts(folder).into_iter().filter_map(read).collect())
    }

    fn last_write(&self, line: &[u8]) -> Option<SystemTime> {
        let hash = XxHash3_128::oneshot(line);
        self.0.iter().filter(|(_, hashes)| hashes.contains(&hash)).map(|&(time, _)| time).max()
    }

    /// Whether a file that has a claim here arrived after the run that made the claim had stopped writing.
    pub fn is_after_claim(&self, line: &[u8], arrival: SystemTime) -> bool {
        self.last_write(line).is_some_and(|written| arrival > written)
    }
}

impl Note {
    pub fn load(folder: &Path) -> Self {
        // Read the journal first, or a claim that another run is merging could be missed in both files.
        let journal = read_journal(folder);
        Self::new(&disk::read(&folder.join(NAME)).unwrap_or_default(), &journal)
    }

    pub fn new(note: &[u8], journal: &[u8]) -> Self {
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
}

/// Says which files of one folder are cowbatch's. It reads the note only when it is asked.
#[derive(Default)]
pub struct NoteReader {
    pub path: PathBuf,
    /// With the time when it was read.
    note: Mutex<Option<(Arc<Note>, SystemTime)>>,
    journal: Mutex<Option<Arc<JournalTimes>>>,
}

impl NoteReader {
    pub fn new(folder: &Path) -> Arc<Self> {
        Arc::new(Self { path: folder.to_owned(), ..Self::default() })
    }

    /// Frees the memory of a folder that is done.
    pub fn forget(&self) {
        *lock(&self.note) = None;
        *lock(&self.journal) = None;
    }

    /// The note, read again if it is older than `since`.
    fn note(&self, since: SystemTime) -> Arc<Note> {
        let mut cached = lock(&self.note);
        cached.take_if(|(_, loaded)| *loaded < since);
        let load = || {
            let now = SystemTime::now();
            *lock(&self.journal) = None;
            (Arc::new(Note::load(&self.path)), now)
        };
        Arc::clone(&cached.get_or_insert_with(load).0)
    }

    /// Whether cowbatch wrote `bytes`, which were just read from the file called `name`.
    pub fn owns(&self, name: &OsStr, bytes: &[u8]) -> bool {
        let claims = |note: &Note, bytes: &[u8]| {
            !note.is_empty() && note.ownership(&Claim::new(name, bytes, None)) != Ownership::Foreign
        };
        let path = self.path.join(name);
        // cowbatch never makes a link.
        let Some(metadata) = path.symlink_metadata().ok().filter(|found| found.is_file()) else {
            return false;
        };
        if claims(&self.note(SystemTime::UNIX_EPOCH), bytes) {
            return true;
        }
        // Another run may have written the file since the note was read, or even since the bytes were.
        let written = metadata.modified().ok().and_then(|time| time.checked_add(TIME_RESOLUTION));
        let note = self.note(written.unwrap_or_else(SystemTime::now));
        claims(&note, bytes) || (!note.is_empty() && disk::read(&path).is_ok_and(|now| claims(&note, &now)))
    }

    /// Whether somebody saved `bytes` under this name again, after cowbatch had written them there.
    pub fn was_saved_again(&self, name: &OsStr, bytes: &[u8]) -> bool {
        let claim = Claim::new(name, bytes, None);
        let (line, mark) = (claim.entry().file, claim.lines.replace('\n', SAVED_MARK));
        if self.note(SystemTime::UNIX_EPOCH).0.contains_key(&XxHash3_128::oneshot(mark.as_bytes())) {
            return true;
        }
        let journal =
            Arc::clone(lock(&self.journal).get_or_insert_with(|| Arc::new(JournalTimes::read(&self.path))));
        match journal.last_write(line) {
            // A live run writes a file just after its claim. One that was killed beside it may never have.
            Some(written) => disk::arrival(&self.path.join(name)) > written.checked_add(SAVED_LATER),
            None => is_newer_than_note(&self.path, name),
        }
    }

    pub fn ownership(&self, claim: &Claim) -> Ownership {
        self.note(SystemTime::UNIX_EPOCH).ownership(claim)
    }
}

/// Whether an `X.out` is newer than its note. In a copy of the tree its input is too, so that does not count.
pub fn is_newer_than_note(folder: &Path, name: &OsStr) -> bool {
    let output = folder.join(name);
    let is_newer = || {
        let noted = disk::modified(&folder.join(NAME))?;
        if disk::modified(&output)? <= noted.checked_add(SAVED_LATER)? {
            return None;
        }
        let input =
            ["in", "IN", ""].iter().find_map(|ending| disk::modified(&output.with_extension(ending)))?;
        Some(input <= noted)
    };
    has_extension(&output, &["out"]) && is_newer() == Some(true)
}

/// The entries of the note, unless it is damaged, and then those of the journal's complete lines.
pub fn entries<'a>(note: &'a [u8], journal: &'a [u8]) -> Vec<NoteEntry<'a>> {
    let is_entry = |line: &&[u8]| {
        // With no early exit, this is a few vector instructions.
        let are_digits =
            |hash: &[u8; HASH_WIDTH]| hash.iter().fold(true, |all, byte| all & byte.is_ascii_hexdigit());
        line.get(HASH_WIDTH) == Some(&b' ') && line.first_chunk().is_some_and(are_digits)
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

pub fn version(note: &[u8]) -> Option<u64> {
    let first_word = note.strip_prefix(b"cowbatch ")?.split(u8::is_ascii_whitespace).next()?;
    str::from_utf8(first_word).ok()?.parse().ok()
}

/// The lines of a journal that may be in use. A part that is gone by now has been merged.
pub fn read_journal(folder: &Path) -> Vec<u8> {
    let mut lines: Vec<u8> = Vec::new();
    for part in journal_parts(folder) {
        push_part(&mut lines, disk::read(&part).unwrap_or_default());
    }
    lines
}

pub fn is_journal_part(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(JOURNAL.as_bytes())
}

pub fn push_part(lines: &mut Vec<u8>, part: Vec<u8>) {
    if lines.is_empty() {
        *lines = part;
        return;
    }
    // A killed run may have left half a line.
    lines.push(b'\n');
    lines.extend(part);
}

pub fn journal_parts(folder: &Path) -> Vec<PathBuf> {
    let paths = (1..).map(|number| part_path(folder, number));
    paths.take_while(|path| path.symlink_metadata().is_ok()).collect()
}

pub fn part_path(folder: &Path, number: usize) -> PathBuf {
    if number == 1 { folder.join(JOURNAL) } else { folder.join(format!("{JOURNAL}.{number}")) }
}
