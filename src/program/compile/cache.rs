//! Finished builds, kept in the user's cache folder.
//!
//! ```text
//! cowbatch/
//!     KEY/             by the source's path and content, the command and the compiler
//!         used         its time is that of the last use
//!         STATE/       by the content of every file that the compiler read
//!             files    the list of those files, and of those that it would read if they were there
//!             sums     the size and hash of each file of the build
//!             ...      the build, which never changes once it has this name
//!     drafts/          builds in the making
//!     pruned           its time is when old entries were last removed
//! ```

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use tempfile::TempDir;
use twox_hash::XxHash3_128;
use walkdir::WalkDir;

use crate::base::disk::{self, parent};
use crate::base::{lock, show};
use crate::cases::discover::{files_under, is_hidden};
use crate::program::execute::os::path_for_tools;
use crate::program::execute::temporary_folder;

const MAX_BYTES: u64 = 1 << 30;
/// What was used as recently as this may still be running, and is not pruned.
const IN_USE: Duration = Duration::from_secs(10 * 60);
const FILE_LIST: &str = "files";
const SUMS: &str = "sums";
/// Only a precompiled header is larger. It is known by its size alone, since a compile that fails is tried without it.
const MAX_HASHED_BYTES: u64 = 32 << 20;
const RECORD: &str = "record";
const USED: &str = "used";
const PRUNED: &str = "pruned";
const DRAFTS: &str = "drafts";
const DRAFTS_LOCK: &str = "drafts.lock";

struct Cache {
    root: PathBuf,
    /// Shared by all runs that may have drafts.
    _lock: File,
}

/// `None` if there is no cache folder that can be written.
static CACHE: LazyLock<Option<Cache>> = LazyLock::new(|| {
    // The variable is honoured on every system, so that a script can give a run a cache of its own.
    let named = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let root = named.or_else(dirs::cache_dir)?.join("cowbatch");
    fs::create_dir_all(&root).ok()?;
    let root = path_for_tools(&root);
    let lock_path = root.join(DRAFTS_LOCK);
    let file = File::options().read(true).write(true).create(true).truncate(false).open(lock_path).ok()?;
    if file.try_lock().is_ok() {
        // No other run is alive, so any draft is a killed one's.
        let _ = fs::remove_dir_all(root.join(DRAFTS));
        let _ = file.unlock();
    }
    let _ = file.lock_shared();
    fs::create_dir_all(root.join(DRAFTS)).ok()?;
    Some(Cache { root, _lock: file })
});

/// A build's folder. One that could not be cached goes when it is dropped.
pub enum BuildDir {
    Cached(PathBuf),
    Temporary(TempDir),
}

impl BuildDir {
    pub fn path(&self) -> &Path {
        match self {
            Self::Cached(path) => path,
            Self::Temporary(folder) => folder.path(),
        }
    }

    /// Whether somebody has deleted or damaged it since it was found or made.
    pub fn is_lost(&self) -> bool {
        match self {
            Self::Cached(path) => !is_whole(path),
            Self::Temporary(folder) => !folder.path().exists(),
        }
    }
}

/// The builds of one source by one command.
pub struct CacheEntry {
    pub path: Option<PathBuf>,
    opened: SystemTime,
}

impl CacheEntry {
    pub fn new<T: AsRef<[u8]>>(key: impl IntoIterator<Item = T>) -> Self {
        Self { path: CACHE.as_ref().map(|cache| cache.root.join(digest(key))), opened: SystemTime::now() }
    }

    /// A build whose files are all as they were. One that is damaged is removed.
    pub fn find(&self) -> Option<BuildDir> {
        let mut builds = self.path.as_ref()?.read_dir().ok()?.flatten().map(|entry| entry.path());
        let is_current =
            |build: &PathBuf| files_read(build).is_some_and(|files| build.ends_with(state_of(&files)));
        let build = builds.find(is_current)?;
        if !is_whole(&build) {
            let _ = fs::remove_dir_all(build);
            return None;
        }
        self.mark_used();
        Some(BuildDir::Cached(build))
    }

    /// Keeps a finished build that read `files`, unless there is no telling later whether it is stale.
    pub fn keep(&self, draft: TempDir, files: &[PathBuf]) -> BuildDir {
        match self.try_keep(draft.path(), files) {
            Some(path) => BuildDir::Cached(path),
            None => BuildDir::Temporary(draft),
        }
    }

    fn try_keep(&self, draft: &Path, files: &[PathBuf]) -> Option<PathBuf> {
        if files.iter().any(|file| file.is_file() && disk::modified(file) >= Some(self.opened)) {
            return None;
        }
        let list = bstr::join("\n", files.iter().map(|file| file.as_os_str().as_encoded_bytes()));
        fs::write(draft.join(FILE_LIST), list).ok()?;
        fs::write(draft.join(SUMS), sums(draft)).ok()?;
        let path = self.mark_used()?.join(state_of(files));
        fs::rename(draft, &path).ok()?;
        prune_now_and_then(parent(parent(&path)));
        Some(path)
    }

    /// Makes the entry's folder if need be, and returns it.
    pub fn mark_used(&self) -> Option<&Path> {
        let path = self.path.as_deref()?;
        fs::create_dir_all(path)
            .and_then(|()| File::create(path.join(USED))?.set_modified(SystemTime::now()))
            .ok()?;
        Some(path)
    }
}

pub fn root() -> Option<PathBuf> {
    CACHE.as_ref().map(|cache| cache.root.clone())
}

/// An empty folder to build in. Without a usable cache, it is a temporary one.
pub fn draft() -> Result<TempDir> {
    let in_cache = CACHE.as_ref().and_then(|cache| TempDir::new_in(cache.root.join(DRAFTS)).ok());
    in_cache.map_or_else(temporary_folder, Ok).context("cannot make a folder to compile in")
}

pub fn entry_for_files(key: &[u8]) -> CacheEntry {
    CacheEntry::new([b"files", key])
}

/// A folder that holds just these files. For one `key` its path stays the same, and a file that
/// is right already is not touched, so that builds that read it stay valid.
pub fn unpack(key: &[u8], files: &[(PathBuf, Vec<u8>)]) -> Result<(PathBuf, Option<TempDir>)> {
    let (folder, temporary) = match entry_for_files(key).mark_used() {
        Some(entry) => (entry.join("unpacked"), None),
        None => draft().map(|draft| (draft.path().to_owned(), Some(draft)))?,
    };
    let wanted: HashSet<PathBuf> = files.iter().map(|(name, _)| folder.join(name)).collect();
    // Going from the leaves up also removes each folder that no wanted file is left in.
    for old in WalkDir::new(&folder).min_depth(1).contents_first(true).into_iter().flatten() {
        if old.file_type().is_dir() {
            let _ = fs::remove_dir(old.path());
        } else if !wanted.contains(old.path()) && !is_hidden(old.file_name()) {
            let _ = fs::remove_file(old.path());
        }
    }
    for (name, bytes) in files {
        let path = folder.join(name);
        if disk::read(&path).ok().as_ref() != Some(bytes) {
            write_whole(&path, bytes).with_context(|| format!("cannot unpack {}", show(name)))?;
        }
    }
    Ok((folder, temporary))
}

/// What [`keep_record`] last kept under `key`, unless that is damaged.
pub fn find_record(key: &[u8]) -> Option<Vec<u8>> {
    let entry = CacheEntry::new([b"record", key]);
    let kept = disk::read(&entry.path.as_ref()?.join(RECORD)).ok()?;
    let (sum, bytes) = kept.split_once_str("\n")?;
    entry.mark_used();
    if sum == digest([key, bytes]).as_bytes() { Some(bytes.to_vec()) } else { None }
}

/// Without a cache, nothing is kept.
pub fn keep_record(key: &[u8], bytes: &[u8]) {
    if let Some(folder) = CacheEntry::new([b"record", key]).mark_used() {
        let _ = write_whole(&folder.join(RECORD), &[digest([key, bytes]).as_bytes(), b"\n", bytes].concat());
    }
}

/// Writes through a rename, since another run may be reading the file.
fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    disk::check_name(path.file_name().unwrap_or_default())?;
    let create =
        || fs::create_dir_all(parent(path)).and_then(|()| tempfile::NamedTempFile::new_in(parent(path)));
    // Another run may clear away the folder while it is still empty.
    let mut file = create().or_else(|_| create())?;
    std::io::Write::write_all(&mut file, bytes)?;
    Ok(file.persist(path).map(drop)?)
}

/// The files that the compiler read for a cached build.
pub fn files_read(build: &Path) -> Option<Vec<PathBuf>> {
    let list = disk::read(&build.join(FILE_LIST)).ok()?;
    Some(list.lines().map(|line| line.to_path_lossy().into_owned()).collect())
}

/// Whether a cached build is still as it was made.
fn is_whole(build: &Path) -> bool {
    disk::read(&build.join(SUMS)).is_ok_and(|noted| noted == sums(build).as_bytes())
}

fn sums(build: &Path) -> String {
    let mut lines = String::new();
    for file in files_under(build).filter(|file| !file.ends_with(SUMS)) {
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        let hash = if size <= MAX_HASHED_BYTES { hash_of(&file) } else { 0 };
        lines += &format!("{size} {hash:x}\n");
    }
    lines
}

/// 0 for a file that is not there.
fn hash_of(file: &Path) -> u128 {
    disk::read(file).map_or(0, |bytes| XxHash3_128::oneshot(&bytes))
}

pub fn state_of(files: &[PathBuf]) -> String {
    // Most builds read the same few hundred system headers.
    static HASHES: Mutex<BTreeMap<std::ffi::OsString, u128>> = Mutex::new(BTreeMap::new());
    let mut known = lock(&HASHES);
    digest(files.iter().map(|file| known.entry(file.into()).or_insert_with(|| hash_of(file)).to_le_bytes()))
}

pub fn digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = XxHash3_128::new();
    for part in parts {
        hasher.write(&part.as_ref().len().to_le_bytes());
        hasher.write(part.as_ref());
    }
    format!("{:032x}", hasher.finish_128())
}

/// Measuring a full cache takes as long as a compile does, so it is not done after each.
fn prune_now_and_then(root: &Path) {
    let (marker, recently) = (root.join(PRUNED), SystemTime::now() - IN_USE);
    if disk::modified(&marker).is_some_and(|last| last > recently && last <= SystemTime::now()) {
        return;
    }
    let _ = File::create(marker).and_then(|file| file.set_modified(SystemTime::now()));
    prune(root, MAX_BYTES, recently);
}

/// Removes the entries that were used longest ago, and before `spared_since`, until the rest fit in `max_bytes`.
/// Any other folder there is somebody else's.
fn prune(root: &Path, max_bytes: u64, spared_since: SystemTime) {
    let mut entries: Vec<(SystemTime, PathBuf)> = Vec::new();
    for entry in root.read_dir().into_iter().flatten().flatten() {
        let is_hash = |name: &str| name.len() == 32 && name.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_key = entry.file_name().to_str().is_some_and(is_hash);
        if is_key && let Some(used) = disk::modified(&entry.path().join(USED)) {
            entries.push((used, entry.path()));
        }
    }
    entries.sort();
    let mut total: u64 = 0;
    for (used, path) in entries.into_iter().rev() {
        let files = WalkDir::new(&path).into_iter().flatten();
        total += files.filter_map(|file| Some(file.metadata().ok()?.len())).sum::<u64>();
        if total > max_bytes && used < spared_since {
            let _ = fs::remove_dir_all(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_takes_the_least_recently_used_and_spares_what_is_in_use() {
        let minute = |number: u64| SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 60 * number);
        for (spared_since, left) in [(9, [true, false, true, false]), (2, [true, false, true, true])] {
            let root = TempDir::new().unwrap();
            let entries = [4, 1, 3, 2].map(|used| {
                let entry = root.path().join(digest([used.to_string()]));
                fs::create_dir(&entry).unwrap();
                fs::write(entry.join("binary"), vec![0; 100_000]).unwrap();
                File::create(entry.join(USED)).unwrap().set_modified(minute(used)).unwrap();
                entry
            });
            let foreign = ["notes".to_owned(), digest(["never used"])].map(|name| root.path().join(name));
            for folder in &foreign {
                fs::create_dir(folder).unwrap();
                fs::write(folder.join("data"), vec![0; 300_000]).unwrap();
            }
            File::create(foreign[0].join(USED)).unwrap().set_modified(minute(0)).unwrap();
            prune(root.path(), 250_000, minute(spared_since));
            assert!(foreign.iter().all(|folder| folder.exists()));
            assert_eq!(entries.map(|entry| entry.exists()), left);
        }
    }
}
