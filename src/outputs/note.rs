//! The `.cowbatch` note: which files of a folder cowbatch wrote, by a hash of their content.
//!
//! ```text
//! cowbatch 1
//! 3f1c0a6e5d2b47c8a9e07d6b1f5c2e84 lamps.out
//! end
//! ```
//!
//! A note that is not exactly so claims nothing: doubt falls on the side of keeping a file.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::Write as _;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use same_file::Handle;

use super::atomic;
use crate::disk::{self, MOST_BYTES};

pub const NAME: &str = ".cowbatch";
const VERSION: u64 = 1;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hash(u128);

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(xxhash_rust::xxh3::xxh3_128(bytes))
    }
}

/// A file that was written, or with `None`, one that is no longer ours.
pub struct Change(String, Option<Hash>);

impl Change {
    pub fn new(name: &OsStr, hash: Option<Hash>) -> Self {
        Self(key(name), hash)
    }
}

/// A file's name as one line of ASCII.
fn key(name: &OsStr) -> String {
    String::from_iter(name.as_encoded_bytes().escape_ascii().map(char::from))
}

#[derive(Debug, Default, PartialEq)]
pub struct Note(BTreeMap<String, Hash>);

impl Note {
    pub fn load(folder: &Path) -> Self {
        disk::read(&folder.join(NAME)).ok().and_then(|bytes| Self::parse(&bytes)).unwrap_or_default()
    }

    pub fn claims(&self, name: &OsStr, bytes: &[u8]) -> bool {
        self.0.get(&key(name)).is_some_and(|&hash| hash == Hash::of(bytes))
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut lines = str::from_utf8(bytes).ok()?.lines();
        if version(lines.next()?.as_bytes())? != VERSION || lines.next_back()? != "end" {
            return None;
        }
        let entry = |line: &str| {
            let (hash, name) = line.split_once(' ').filter(|(hash, _)| hash.len() == 32)?;
            Some((name.to_owned(), Hash(u128::from_str_radix(hash, 16).ok()?)))
        };
        lines.map(entry).collect::<Option<_>>().map(Self)
    }

    fn to_text(&self) -> String {
        let mut text = format!("cowbatch {VERSION}\n");
        for (name, Hash(hash)) in &self.0 {
            let _ = writeln!(text, "{hash:032x} {name}");
        }
        text + "end\n"
    }

    /// Applies `changes` to the note as it now stands on disk, so that runs at once lose nothing.
    pub fn update(folder: &Path, changes: Vec<Change>) -> Result<()> {
        let path = folder.join(NAME);
        let mut file = open_locked(&path)?;
        let mut old = Vec::new();
        Read::take(&file, MOST_BYTES).read_to_end(&mut old)?;
        if version(&old).is_some_and(|version| version > VERSION) {
            bail!("it is from a newer cowbatch");
        }
        let mut note = Self::parse(&old).unwrap_or_default();
        let mut changed = false;
        for Change(name, hash) in changes {
            changed |=
                hash != if let Some(hash) = hash { note.0.insert(name, hash) } else { note.0.remove(&name) };
        }
        match (changed, old.is_empty()) {
            (false, _) => {}
            (true, true) => file.write_all(note.to_text().as_bytes())?,
            (true, false) => _ = atomic::replace(&path, note.to_text().as_bytes(), false)?,
        }
        Ok(())
    }
}

fn version(note: &[u8]) -> Option<u64> {
    let first_word = note.strip_prefix(b"cowbatch ")?.split(u8::is_ascii_whitespace).next()?;
    str::from_utf8(first_word).ok()?.parse().ok()
}

/// The lock is on the note itself, since network file systems cannot lock a folder.
fn open_locked(path: &Path) -> Result<File> {
    loop {
        ensure!(!path.symlink_metadata().is_ok_and(|found| !found.is_file()), "it is not a regular file");
        let file = File::options().read(true).append(true).create(true).open(path)?;
        // Without locks, a lost entry only makes an output count as someone else's.
        let _ = file.lock();
        // Whoever held the lock may have put a new note in this one's place.
        if Handle::from_file(file.try_clone()?)? == Handle::from_path(path)? {
            return Ok(file);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Note {
        let names = ["1.out", "with space.out", "new\nline.out", "é.out"];
        Note(names.map(|name| (key(name.as_ref()), Hash::of(name.as_bytes()))).into())
    }

    #[test]
    fn any_name_survives_the_round_trip() {
        let note = Note::parse(sample().to_text().as_bytes()).unwrap();
        assert_eq!(note, sample());
        assert!(note.claims("new\nline.out".as_ref(), b"new\nline.out"));
        assert!(!note.claims("1.out".as_ref(), b"other bytes"));
    }

    #[test]
    fn a_note_cut_off_anywhere_claims_nothing() {
        let text = sample().to_text();
        for length in 0..text.len() - 1 {
            assert_eq!(Note::parse(&text.as_bytes()[..length]), None, "{length}");
        }
    }

    #[test]
    fn damage_never_panics_and_never_claims_other_content() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..20_000 {
            let mut bytes = sample().to_text().into_bytes();
            for _ in 0..random.usize(1..40) {
                let at = random.usize(..bytes.len());
                match random.u8(..3) {
                    0 => bytes[at] = random.u8(..),
                    1 => bytes.insert(at, random.u8(..128)),
                    _ => _ = bytes.remove(at),
                }
            }
            assert!(!Note::parse(&bytes).unwrap_or_default().claims("1.out".as_ref(), b"an answer"));
        }
    }
}
