//! A run's input on disk: one file, with a link for each name that the program may open.
//!
//! Making and removing those takes a tenth of a small case's time, so the next case uses them again if it can.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};

pub struct InputFile {
    path: PathBuf,
    pub links: Vec<PathBuf>,
    /// The open file, with its permissions at the start. Windows cannot count links, so it keeps none.
    opened: Option<(File, Permissions)>,
}

impl InputFile {
    pub fn create(path: &Path, links: Vec<PathBuf>, bytes: &[u8]) -> io::Result<Self> {
        let mut file = File::create_new(path)?;
        file.write_all(bytes)?;
        let opened =
            if cfg!(unix) { Some((file.try_clone()?, file.metadata()?.permissions())) } else { None };
        drop(file);
        for link in &links {
            match fs::hard_link(path, link) {
                Ok(()) => {}
                // Two names may differ only in letter case, which not every file system tells apart.
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(_) => fs::write(link, bytes)?,
            }
        }
        Ok(Self { path: path.to_owned(), links, opened })
    }

    /// Puts another input in it, and says whether it could. It cannot if a program has moved or removed a link.
    /// All other files of the folder must be gone, or one of them could be counted as a link.
    pub fn refill(&mut self, bytes: &[u8]) -> io::Result<bool> {
        let Some((file, permissions)) = &mut self.opened else { return Ok(false) };
        let metadata = file.metadata()?;
        if link_count(&metadata) != self.links.len() + 1 || metadata.permissions() != *permissions {
            return Ok(false);
        }
        file.rewind()?;
        file.write_all(bytes)?;
        if metadata.len() > bytes.len() as u64 {
            file.set_len(bytes.len() as u64)?;
        }
        Ok(true)
    }

    pub fn remove(self) -> io::Result<()> {
        self.links.iter().chain([&self.path]).try_for_each(|path| remove_any(path))
    }
}

/// Removes whatever a program has left under this name.
pub fn remove_any(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => fs::remove_dir_all(path),
        _ => Ok(()),
    }
}

#[cfg(unix)]
fn link_count(metadata: &fs::Metadata) -> usize {
    std::os::unix::fs::MetadataExt::nlink(metadata) as usize
}

#[cfg(not(unix))]
fn link_count(_: &fs::Metadata) -> usize {
    0
}
