//! Zips, listed and read in place.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use zip::ZipArchive;
use zip::result::ZipError;

use super::entry::{Entry, EntryKind, UnreadablePath, is_hidden};
use super::layout::is_case_file;
use crate::base::disk::{MAX_BYTES, has_extension, parent, too_large};
use crate::base::{accesses, show};

pub(super) type Zip = ZipArchive<BufReader<File>>;

pub fn is_zip(path: &Path) -> bool {
    has_extension(path, &["zip"])
}

pub(super) fn open(path: &Path) -> io::Result<Zip> {
    accesses::will_read(path);
    Ok(ZipArchive::new(BufReader::new(File::open(path)?))?)
}

/// The folders of a zip. Their paths begin with the zip's own.
pub struct ZipIndex {
    pub path: PathBuf,
    real: PathBuf,
    /// The entries of each are sorted by name.
    pub folders: BTreeMap<PathBuf, Vec<Entry>>,
}

impl ZipIndex {
    pub fn read(path: &Path, faults: &mut Vec<UnreadablePath>) -> Option<Arc<Self>> {
        let (zip, real) = match open(path).and_then(|zip| Ok((zip, path.canonicalize()?))) {
            Ok(opened) => opened,
            Err(cause) => {
                faults.push(UnreadablePath::new(path, format!("the zip is damaged or unreadable: {cause}")));
                return None;
            }
        };
        let mut index =
            Self { path: path.to_owned(), real, folders: BTreeMap::from([(path.into(), Vec::new())]) };
        for (number, raw) in (0..=u32::MAX).zip(zip.file_names_raw()) {
            // Some Windows tools write backslashes.
            let raw = raw.replace(b"\\", b"/");
            let given = raw.to_path_lossy();
            let inside: PathBuf = given.components().filter(|part| *part != Component::CurDir).collect();
            if raw.ends_with(b"/") || inside.file_name().is_none() {
                continue;
            }
            if inside.components().all(|part| matches!(part, Component::Normal(_))) {
                index.add(&inside, number);
            } else if inside.file_name().is_some_and(is_case_file) {
                let cause = format!("refused the entry {}, which leads out of the zip", show(&given));
                faults.push(UnreadablePath::new(path, cause));
            }
        }
        for entries in index.folders.values_mut() {
            entries.sort_by(|a, b| a.name.cmp(&b.name));
        }
        Some(Arc::new(index))
    }

    /// Adds a file, and those of its folders that are new.
    fn add(&mut self, inside: &Path, number: u32) {
        if inside.iter().any(is_hidden) {
            return;
        }
        let (path, mut kind) = (self.path.join(inside), EntryKind::Packed(number));
        for step in path.ancestors() {
            let is_known = self.folders.contains_key(parent(step));
            let entry = Entry::new(step.file_name().unwrap_or_default(), kind);
            self.folders.entry(parent(step).into()).or_default().push(entry);
            if is_known {
                return;
            }
            kind = EntryKind::Folder;
        }
    }

    pub fn entries(&self, folder: &Path) -> &[Entry] {
        self.folders.get(folder).map_or(&[], Vec::as_slice)
    }

    pub fn file(&self, path: &Path) -> Option<Entry> {
        let (entries, name) = (self.entries(parent(path)), path.file_name()?);
        let entry = &entries[entries.binary_search_by(|entry| (*entry.name).cmp(name)).ok()?];
        if entry.kind == EntryKind::Folder { None } else { Some(entry.clone()) }
    }

    pub fn real_path(&self, path: &Path) -> PathBuf {
        self.real.iter().chain(path.strip_prefix(&self.path).unwrap_or(path)).collect()
    }
}

/// The zip that a thread last read from.
#[derive(Default)]
pub struct Opened(Option<(PathBuf, Zip)>);

impl Opened {
    pub fn read(&mut self, path: &Path, index: usize, into: &mut Vec<u8>) -> io::Result<()> {
        let last = match self.0.take() {
            Some(last) if last.0 == path => last,
            _ => (path.to_owned(), open(path)?),
        };
        into.clear();
        copy_entry(&mut self.0.insert(last).1, index, into)
    }
}

pub(super) fn copy_entry(zip: &mut Zip, index: usize, into: &mut impl Write) -> io::Result<()> {
    let entry = zip.by_index(index).map_err(explain)?;
    let size = entry.size();
    if size > MAX_BYTES {
        return Err(too_large());
    }
    if entry.is_symlink() {
        return Err(io::Error::other("it is a link inside a zip"));
    }
    let damaged = |cause: &dyn std::fmt::Display| io::Error::other(format!("the zip is damaged: {cause}"));
    // Ask for one byte more than the stated size, so that the checksum is tested and a false size shows.
    match io::copy(&mut entry.take(size + 1), into) {
        Ok(read) if read == size => Ok(()),
        Ok(_) => Err(damaged(&"the entry does not have the size that it declares")),
        Err(cause) if cause.kind() == io::ErrorKind::Unsupported => Err(unsupported_method(&cause)),
        Err(cause) if cause.kind() == io::ErrorKind::StorageFull => Err(cause),
        Err(cause) => Err(damaged(&cause)),
    }
}

fn explain(error: ZipError) -> io::Error {
    match error {
        ZipError::CompressionMethodNotSupported(_) => unsupported_method(&error),
        other => other.into(),
    }
}

fn unsupported_method(cause: &dyn std::fmt::Display) -> io::Error {
    io::Error::other(format!("the zip uses an unsupported compression method ({cause}); unpack it first"))
}
