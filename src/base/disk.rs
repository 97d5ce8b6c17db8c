//! Reading files: regular ones only, and none past the size limit.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::accesses;

pub const MAX_BYTES: u64 = 1 << 30;

/// A file system may cut a long read short, but gives at least a page of a file that has one.
const PAGE: usize = 4096;
// Error codes of Windows.
const ACCESS_DENIED: i32 = 5;
pub const SHARING_VIOLATION: i32 = 32;

pub fn too_large() -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, "it is larger than the limit of 1 GiB")
}

/// Gives `.` for the empty path, which is the parent of `lamps.in` and which the system cannot open.
pub fn here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Whether the name ends in one of `extensions`, in any letter case.
pub fn has_extension(name: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let own = name.as_ref().extension();
    own.is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// The real path of a folder that need not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let mut real = std::env::current_dir().unwrap_or_default();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Disk::default().read(Path::new(""), path.as_os_str(), &mut bytes)?;
    Ok(bytes)
}

/// All of a stream whose size is not known beforehand, such as standard input.
pub fn read_stream(stream: impl Read) -> io::Result<Vec<u8>> {
    read_up_to(stream, MAX_BYTES)?.ok_or_else(too_large)
}

/// `None` if the stream has more than `limit` bytes. The rest is not waited for.
pub fn read_up_to(stream: impl Read, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let mut bytes: Vec<u8> = Vec::new();
    stream.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(if bytes.len() as u64 > limit { None } else { Some(bytes) })
}

/// Windows refuses a file for as long as an editor, a virus scanner or another run holds it open.
/// That is mostly over in a moment.
pub fn retry_while_busy<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..20 {
        match action() {
            Err(error) if is_busy(&error) => std::thread::sleep(Duration::from_millis(25)),
            result => return result,
        }
    }
    action()
}

pub fn is_busy(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// Windows cannot store a file under some names that a zip or another system can hold.
pub fn check_name(name: &OsStr) -> io::Result<()> {
    if cfg!(windows) && is_reserved_on_windows(&name.to_string_lossy()) {
        return Err(io::Error::other("Windows reserves that name"));
    }
    Ok(())
}

fn is_reserved_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let is_port =
        matches!(stem.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9']);
    let is_forbidden = |letter: char| letter < ' ' || r#"<>:"|?*"#.contains(letter);
    let is_device = is_port || ["con", "prn", "aux", "nul"].contains(&&*stem);
    is_device || name.contains(is_forbidden) || name.ends_with(['.', ' '])
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// When a file came to be where it is. A copy may keep the time of its last change, but not this one.
pub fn arrival(path: &Path) -> Option<SystemTime> {
    let metadata = path.symlink_metadata().ok()?;
    #[cfg(unix)]
    let placed = {
        use std::os::unix::fs::MetadataExt;
        SystemTime::UNIX_EPOCH
            .checked_add(Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32))
    };
    #[cfg(not(unix))]
    let placed = metadata.created().ok();
    placed.max(metadata.modified().ok())
}

/// `into` holds what has been read of the file so far.
fn read_rest(file: File, into: &mut Vec<u8>) -> io::Result<()> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > MAX_BYTES {
        return Err(too_large());
    }
    let rest = metadata.len().saturating_sub(into.len() as u64);
    into.try_reserve(rest as usize + 64)?;
    file.take(rest).read_to_end(into).map(drop)
}

/// Keeps the last folder open, so that the system need not walk its path again for every file.
#[derive(Default)]
pub struct Disk {
    #[cfg(unix)]
    last: Option<(std::ffi::OsString, File)>,
    /// Room for the first read of a file. It is kept, so that it need not be zeroed each time.
    page: Vec<u8>,
}

impl Disk {
    /// Replaces the contents of `into` with those of the file.
    pub fn read(&mut self, folder: &Path, name: &OsStr, into: &mut Vec<u8>) -> io::Result<()> {
        into.clear();
        read_rest(self.open_logged(folder, name)?, into)
    }

    /// As [`Self::read`], for a file that a listing showed to be regular. A small one takes a single call.
    pub fn read_regular(&mut self, folder: &Path, name: &OsStr, into: &mut Vec<u8>) -> io::Result<()> {
        let mut file = self.open_logged(folder, name)?;
        self.page.resize(PAGE, 0);
        let length = file.read(&mut self.page)?;
        into.clear();
        into.extend_from_slice(&self.page[..length]);
        if length < PAGE { Ok(()) } else { read_rest(file, into) }
    }

    fn open_logged(&mut self, folder: &Path, name: &OsStr) -> io::Result<File> {
        if accesses::is_logging() {
            accesses::will_read(&folder.join(name));
        }
        self.open(folder, name)
    }

    #[cfg(unix)]
    pub fn handle(&mut self, folder: &Path) -> io::Result<std::os::fd::BorrowedFd<'_>> {
        use std::os::fd::AsFd;
        if folder.as_os_str().is_empty() {
            return Ok(rustix::fs::CWD);
        }
        let last = match self.last.take() {
            Some(last) if last.0 == folder.as_os_str() => last,
            _ => (folder.into(), File::open(folder)?),
        };
        Ok(self.last.insert(last).1.as_fd())
    }

    #[cfg(unix)]
    fn open(&mut self, folder: &Path, name: &OsStr) -> io::Result<File> {
        use rustix::fs::{Mode, OFlags, openat};
        // Without NONBLOCK, opening a named pipe would wait for ever.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        Ok(openat(self.handle(folder)?, name, flags, Mode::empty())?.into())
    }

    #[cfg(not(unix))]
    fn open(&mut self, folder: &Path, name: &OsStr) -> io::Result<File> {
        retry_while_busy(|| File::open(folder.join(name)))
    }
}
