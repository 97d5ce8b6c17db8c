//! Merging a journal into its folder's note.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use bstr::{ByteSlice, ByteVec};
use rustc_hash::FxHashSet;
use twox_hash::XxHash3_128;

use super::atomic;
use crate::base::disk::{self, Disk};
use crate::cases::note::{
    HASH_WIDTH, JournalTimes, NAME, NoteEntry, SAVED_MARK, VERSION, entries, is_newer_than_note, version,
};

/// If other runs wrote to the journal, one may have been killed, so each claim is held against its file.
pub fn merge_journal(folder: &Path, journal: &[u8], has_other_runs: bool) -> Result<()> {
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
    let (mut all, claimed) = (entries(note, b""), entries(b"", journal));
    let mut marks = saved_marks(folder, &all, &claimed);
    let mut unwritten: HashSet<&[u8]> = HashSet::new();
    if has_other_runs {
        let times = JournalTimes::read(folder);
        for entry in &claimed {
            match unescape(entry.name()).and_then(|name| disk::arrival(&folder.join(name))) {
                None => _ = unwritten.insert(entry.name()),
                Some(time) if times.is_after_claim(entry.file, time) => {
                    marks.push([entry.file, SAVED_MARK.as_bytes()].concat())
                }
                Some(_) => {}
            }
        }
    }
    all.extend(claimed);
    all.retain(|entry| !entry.file.ends_with(SAVED_MARK.as_bytes()) && !unwritten.contains(entry.name()));
    all.extend(marks.iter().map(|mark| NoteEntry { file: mark, input: None }));
    if old.is_some() {
        // A large folder's note is not held in memory twice.
        return Ok(atomic::replace_with(&path, |out| write_merged(out, all, content))?);
    }
    let mut new: Vec<u8> = Vec::new();
    write_merged(&mut new, all, content)?;
    if new.lines().count() > 2 {
        atomic::create(&mut Disk::default(), folder, NAME.as_ref(), &new)?;
    }
    Ok(())
}

/// A new note is newer than every file, so it must say which outputs were saved again since the old one.
fn saved_marks(folder: &Path, noted: &[NoteEntry], claimed: &[NoteEntry]) -> Vec<Vec<u8>> {
    if noted.is_empty() {
        return Vec::new();
    }
    let rewritten: FxHashSet<&[u8]> = claimed.iter().map(NoteEntry::name).collect();
    let mut marks: Vec<Vec<u8>> = Vec::new();
    for entry in noted {
        let marked = entry.name().strip_suffix(SAVED_MARK.as_bytes());
        if rewritten.contains(marked.unwrap_or(entry.name())) {
            continue;
        }
        if marked.is_some() {
            marks.push(entry.file.to_vec());
        } else if entry.name().to_ascii_lowercase().ends_with(b".out")
            && unescape(entry.name()).is_some_and(|name| is_newer_than_note(folder, &name))
        {
            marks.push([entry.file, SAVED_MARK.as_bytes()].concat());
        }
    }
    marks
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cases::note::{Claim, Note, Ownership};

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
        let note = merged(entries(&sample(), journal.as_bytes()), |_| None);
        assert_eq!(claimed(&note), [false, true, true, true]);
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
