//! Listing folders on disk.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::entry::{Entry, EntryKind, UnreadablePath, entry_of, is_hidden, is_visible};
use super::globs::{Exclusion, is_excluded};
use super::layout::{TOOL_FOLDERS, is_case_file};
use super::storage::Listing;
use crate::base::{Pool, accesses};

const LOOP: &str = "this link leads back to a folder that holds it";

/// `root` and every folder under it. Links are followed, and the folders in `root` are walked side by side.
pub fn tree<W: Default + Send>(
    root: &Path,
    exclusions: &[Exclusion],
    faults: &mut Vec<UnreadablePath>,
    pool: &Pool<W>,
) -> Vec<Listing> {
    let real = match root.canonicalize() {
        Ok(real) => real,
        Err(cause) => {
            faults.push(UnreadablePath::unlistable(root, &cause));
            return Vec::new();
        }
    };
    let mut top = Walk::run(root, &real, 1, exclusions);
    let branches: Vec<Listing> = top.listings.extract_if(.., |listing| listing.path != root).collect();
    let walks = pool.map(branches.len(), |_, index| {
        Walk::run(&branches[index].path, &branches[index].real, usize::MAX, exclusions)
    });
    let mut listings: Vec<Listing> = Vec::new();
    for mut walk in [top].into_iter().chain(walks) {
        listings.append(&mut walk.listings);
        faults.append(&mut walk.faults);
    }
    listings
}

#[derive(Default)]
struct Walk {
    listings: Vec<Listing>,
    /// The folders from the root down to the entry at hand.
    open: Vec<Listing>,
    faults: Vec<UnreadablePath>,
}

impl Walk {
    fn run(root: &Path, real: &Path, max_depth: usize, exclusions: &[Exclusion]) -> Self {
        let first = Listing { path: root.into(), real: real.into(), ..Listing::default() };
        let mut walk = Self { open: vec![first], ..Self::default() };
        accesses::will_list(root);
        let mut entries = WalkDir::new(root).follow_links(true).min_depth(1).max_depth(max_depth).into_iter();
        while let Some(found) = entries.next() {
            match found {
                Err(error) => walk.add_error(&error, root),
                Ok(entry) => {
                    let is_entered = walk.add(&entry, exclusions);
                    if is_entered {
                        accesses::will_list(entry.path());
                    } else if entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                }
            }
        }
        walk.listings.append(&mut walk.open);
        walk
    }

    /// Returns whether the entry is a folder to go into.
    fn add(&mut self, entry: &DirEntry, exclusions: &[Exclusion]) -> bool {
        self.listings.extend(self.open.drain(entry.depth().min(self.open.len())..));
        let Some(holder) = self.open.last_mut() else { return false };
        let listed = entry_of(entry);
        if is_hidden(&listed.name) {
            return false;
        }
        holder.entries.push(listed);
        if !entry.file_type().is_dir() || is_excluded(exclusions, entry.path()) {
            return false;
        }
        match real_path(entry, holder) {
            Ok(real) => self.open.push(Listing { path: entry.path().into(), real, ..Listing::default() }),
            Err(fault) => {
                self.faults.push(fault);
                return false;
            }
        }
        true
    }

    fn add_error(&mut self, error: &walkdir::Error, root: &Path) {
        let path = error.path().unwrap_or(root);
        let name = path.file_name().unwrap_or_default();
        let holder = error.depth().checked_sub(1).and_then(|depth| self.open.get_mut(depth));
        match (holder, error.io_error()) {
            (Some(_), _) if is_hidden(name) => {}
            (_, None) => self.faults.push(UnreadablePath::new(path, LOOP)),
            // A broken link among the files of a case is that case's error. Any other is left alone.
            (Some(holder), Some(_)) if path.is_symlink() && is_case_file(name) => {
                holder.entries.push(Entry::new(name, EntryKind::Link));
            }
            (Some(_), Some(cause)) if path.is_symlink() && cause.kind() == io::ErrorKind::NotFound => {}
            (_, Some(cause)) => self.faults.push(UnreadablePath::unlistable(path, cause)),
        }
    }
}

/// The real path of a folder that may be entered.
fn real_path(folder: &DirEntry, holder: &Listing) -> Result<PathBuf, UnreadablePath> {
    if !folder.path_is_symlink() {
        return Ok(holder.real.join(folder.file_name()));
    }
    let real =
        folder.path().canonicalize().map_err(|cause| UnreadablePath::unlistable(folder.path(), &cause))?;
    // walkdir knows loops within the tree. This also stops a link to somewhere above its root.
    if holder.real.starts_with(&real) { Err(UnreadablePath::new(folder.path(), LOOP)) } else { Ok(real) }
}

/// The files under `root` that are not hidden, in order. Links to folders are not followed.
pub fn files_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    files_where(root, is_visible)
}

/// The same without the folders that tools keep for themselves, where no file is the user's work.
pub fn own_files_under(root: &Path) -> impl Iterator<Item = PathBuf> {
    files_where(root, |entry| {
        is_visible(entry)
            && (entry.depth() == 0 || !entry.file_type().is_dir() || !is_tool_folder(entry.path()))
    })
}

pub(super) fn log_if_folder(entry: &DirEntry) {
    if entry.file_type().is_dir() {
        accesses::will_list(entry.path());
    }
}

fn files_where(root: &Path, is_wanted: fn(&DirEntry) -> bool) -> impl Iterator<Item = PathBuf> {
    let wanted = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_wanted);
    wanted
        .flatten()
        .inspect(log_if_folder)
        .filter(|entry| !entry.file_type().is_dir())
        .map(DirEntry::into_path)
}

pub fn is_tool_folder(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let has = |file: &str| path.join(file).exists();
    // A virtual environment or a CMake build may share its folder with the user's sources.
    let is_in_environment = ["bin", "lib", "lib64", "include", "share", "scripts"]
        .contains(&&*name.to_lowercase())
        && path.with_file_name("pyvenv.cfg").exists();
    let is_build = name.starts_with("cmake-build-") || (has("CMakeCache.txt") && !has("CMakeLists.txt"));
    let is_marked = || has("CACHEDIR.TAG") || has("conda-meta");
    TOOL_FOLDERS.contains(&&*name) || is_in_environment || is_build || is_marked()
}
