//! One folder that is written to. Only what cowbatch wrote itself is ever destroyed.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Once};

use anyhow::{Context, Result, anyhow};

use super::atomic;
use super::journal::{IdleJournal, Journal};
use super::merge::merge_journal;
use crate::base::disk::{self, Disk};
use crate::base::{accesses, lock, show};
use crate::cases::note::{self, Claim, NoteReader, OUTDATED, Ownership};

/// One thread's means of writing.
#[derive(Default)]
pub struct Writer {
    disk: Disk,
    /// What the file that is about to be replaced holds.
    old: Vec<u8>,
    pub warnings: Vec<StoreWarning>,
}

#[derive(Debug)]
pub enum StoreWarning {
    /// A file was in the way, and is now at `backup`.
    Moved {
        path: PathBuf,
        backup: PathBuf,
        was_answer: bool,
    },
    /// The same for an output that somebody saved again, perhaps as the answer.
    SavedAgain {
        path: PathBuf,
        backup: PathBuf,
    },
    /// Where the scores and the reports of an earlier `grade` are now.
    EarlierScores(PathBuf),
    EarlierReports {
        count: usize,
        folder: PathBuf,
    },
    ReadOnlyFolder(anyhow::Error),
    FileIsOpen(anyhow::Error),
    /// Any other failure that does not change a verdict.
    Failed(anyhow::Error),
}

/// What is known of a name before it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expect {
    /// A listing showed no such file.
    Nothing,
    /// There may be a file. An empty one is a leftover that needs no backup.
    Leftover,
    /// There may be a file, and even an empty one could be an answer.
    Anything,
    /// There may be a file, and it is an answer even if cowbatch wrote it.
    Answer,
}

/// What stands under a name that is about to be written.
enum Existing {
    Nothing,
    Identical,
    Disposable,
    /// It holds what cowbatch wrote, but somebody saved it since, perhaps as the answer.
    SavedAgain,
    Foreign,
}

pub struct OutputDir {
    pub path: PathBuf,
    pub note: Arc<NoteReader>,
    /// Opened before the first write.
    journal: Mutex<Option<io::Result<Journal>>>,
    recovery: Once,
}

impl OutputDir {
    pub fn new(note: Arc<NoteReader>) -> Self {
        Self { path: note.path.clone(), note, journal: Mutex::default(), recovery: Once::new() }
    }

    /// Makes the file hold `bytes`, as one that cowbatch may replace later. It was made from `input`.
    pub fn write_tracked(
        &self,
        writer: &mut Writer,
        name: &OsStr,
        bytes: &[u8],
        input: Option<&[u8]>,
        expect: Expect,
    ) -> Result<()> {
        let claim = Claim::new(name, bytes, input);
        self.write(writer, name, bytes, Some(&claim), expect)
            .with_context(|| format!("cannot write {}", self.show(name)))
    }

    /// Makes the file hold `bytes`, as the user's own. Whatever it held is kept as a backup.
    pub fn write_untracked(&self, writer: &mut Writer, name: &OsStr, bytes: &[u8]) -> Result<()> {
        self.write(writer, name, bytes, None, Expect::Answer)
            .with_context(|| format!("cannot write {}", self.show(name)))
    }

    /// Makes a file whose claim is in the journal already. It fails if the name is taken.
    pub(super) fn create_claimed(&self, writer: &mut Writer, name: &OsStr, bytes: &[u8]) -> io::Result<()> {
        disk::check_name(name)?;
        atomic::create(&mut writer.disk, &self.path, name, bytes)
    }

    /// Makes a file of the user's own, and says whether the name was free. No other run can take it too.
    pub fn create(&self, writer: &mut Writer, name: &OsStr, bytes: &[u8]) -> Result<bool> {
        let ready = disk::check_name(name).and_then(|()| self.log(""));
        match ready.and_then(|()| atomic::create(&mut writer.disk, &self.path, name, bytes)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            made => made.map(|()| true).with_context(|| format!("cannot write {}", self.show(name))),
        }
    }

    fn write(
        &self,
        writer: &mut Writer,
        name: &OsStr,
        bytes: &[u8],
        claim: Option<&Claim>,
        expect: Expect,
    ) -> io::Result<()> {
        disk::check_name(name)?;
        let existing = self.inspect(writer, name, bytes, expect)?;
        if let Existing::Identical = existing {
            // The file is not rewritten and keeps its owner, but the note must record a changed input.
            return match claim.map(|claim| (claim, self.note.ownership(claim))) {
                Some((claim, Ownership::InputUnknown | Ownership::OtherInput)) => self.log(&claim.lines),
                _ => Ok(()),
            };
        }
        self.log(claim.map_or("", |claim| &claim.lines))?;
        let written = match existing {
            Existing::Nothing => match atomic::create(&mut writer.disk, &self.path, name, bytes) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    let expect = if expect == Expect::Nothing { Expect::Anything } else { expect };
                    self.write(writer, name, bytes, claim, expect)
                }
                created => created,
            },
            Existing::Foreign => {
                let path = self.path.join(name);
                let backup = atomic::replace_with_backup(&path, bytes)?;
                writer.warnings.push(StoreWarning::Moved {
                    path,
                    backup,
                    was_answer: expect == Expect::Answer,
                });
                Ok(())
            }
            Existing::SavedAgain => {
                let path = self.path.join(name);
                let backup = atomic::replace_with_backup(&path, bytes)?;
                writer.warnings.push(StoreWarning::SavedAgain { path, backup });
                Ok(())
            }
            Existing::Disposable | Existing::Identical => atomic::replace(&self.path.join(name), bytes),
        };
        self.confirm();
        written
    }

    fn inspect(
        &self,
        writer: &mut Writer,
        name: &OsStr,
        bytes: &[u8],
        expect: Expect,
    ) -> io::Result<Existing> {
        if expect == Expect::Nothing {
            return Ok(Existing::Nothing);
        }
        let is_read = writer.disk.read(&self.path, name, &mut writer.old).is_ok();
        if is_read && writer.old == bytes {
            return Ok(Existing::Identical);
        }
        let kind = match self.path.join(name).symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Existing::Nothing),
            found => found?.file_type(),
        };
        if kind.is_dir() {
            return Err(io::Error::other("a folder has that name"));
        }
        // Another run may have made the file since it was found missing.
        let is_read = is_read || writer.disk.read(&self.path, name, &mut writer.old).is_ok();
        if !is_read || !kind.is_file() || expect == Expect::Answer {
            return Ok(Existing::Foreign);
        }
        Ok(if expect == Expect::Leftover && writer.old.is_empty() {
            Existing::Disposable
        } else if !self.note.owns(name, &writer.old) {
            Existing::Foreign
        } else if self.was_saved_again(name, &writer.old) {
            Existing::SavedAgain
        } else {
            Existing::Disposable
        })
    }

    fn was_saved_again(&self, name: &OsStr, bytes: &[u8]) -> bool {
        self.recover();
        self.note.was_saved_again(name, bytes)
    }

    /// Merges a journal that only killed runs wrote. Once this run has joined it, that could no longer be told.
    fn recover(&self) {
        self.recovery.call_once(|| {
            let Some(journal) = IdleJournal::take(&self.path) else { return };
            atomic::remove_temporary_files(&self.path);
            // If this fails, it fails again when the folder is closed, and is reported then.
            let _ = self.merge(journal, true);
            self.note.forget();
        });
    }

    /// Appends to the journal. While it is open, no other run clears this one's temporary files.
    pub(super) fn log(&self, lines: &str) -> io::Result<()> {
        self.recover();
        match lock(&self.journal).get_or_insert_with(|| Journal::open(&self.path)) {
            Ok(journal) => journal.append(lines),
            Err(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

    /// Makes the journal newer than the files written so far. After a kill, a file that is newer still is not ours.
    pub(super) fn confirm(&self) {
        if let Some(Ok(journal)) = &mut *lock(&self.journal) {
            let _ = journal.append("\n");
        }
    }

    pub fn is_open(&self) -> bool {
        lock(&self.journal).is_some()
    }

    /// Whether a write has failed because nothing at all may be written here.
    pub fn is_read_only(&self) -> bool {
        let is_refusal = |error: &io::Error| {
            matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
        };
        matches!(&*lock(&self.journal), Some(Err(error)) if is_refusal(error))
    }

    /// Replaces the contents of `into` with those of the file, and says whether there is one.
    pub fn read(&self, writer: &mut Writer, name: &OsStr, into: &mut Vec<u8>) -> Result<bool> {
        match writer.disk.read(&self.path, name, into) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            read => read.map(|()| true).with_context(|| format!("cannot read {}", self.show(name))),
        }
    }

    /// Reads the file into the writer, and says whether cowbatch wrote it and nobody saved it since.
    fn is_untouched(&self, writer: &mut Writer, name: &OsStr) -> bool {
        writer.disk.read(&self.path, name, &mut writer.old).is_ok()
            && self.note.owns(name, &writer.old)
            && !self.was_saved_again(name, &writer.old)
    }

    /// Notes that an earlier output is not from the last run. The file stays as it is.
    pub fn mark_outdated(&self, writer: &mut Writer, name: &OsStr) {
        if !self.is_untouched(writer, name) {
            return;
        }
        let claim = Claim::new(name, &writer.old, Some(OUTDATED));
        if self.note.ownership(&claim) != Ownership::SameInput {
            // Where nothing can be written, nothing can be accepted either.
            let _ = self.log(&claim.lines);
        }
    }

    pub fn remove_if_owned(&self, writer: &mut Writer, name: &OsStr) {
        if !self.is_untouched(writer, name) {
            return;
        }
        accesses::will_write(&self.path.join(name));
        let remove = || disk::retry_while_busy(|| fs::remove_file(self.path.join(name)));
        if let Err(cause) = self.log(&Claim::removed(name).lines).and_then(|()| remove())
            && cause.kind() != ErrorKind::NotFound
            && !self.is_read_only()
        {
            writer.warnings.push(StoreWarning::Failed(anyhow!("cannot remove {}: {cause}", self.show(name))));
        }
    }

    /// Moves an answer out of the way, to a backup.
    pub fn move_aside(&self, writer: &mut Writer, name: &OsStr) -> Result<()> {
        let path = self.path.join(name);
        let backup = self.log("").and_then(|()| atomic::move_aside(&path));
        let backup = backup.with_context(|| format!("cannot move {}", show(&path)))?;
        writer.warnings.push(StoreWarning::Moved { path, backup, was_answer: true });
        Ok(())
    }

    /// Unless another run still writes here, merges the journal and clears up after killed runs.
    pub fn close(&self, writer: &mut Writer) {
        self.note.forget();
        self.confirm();
        let own = lock(&self.journal).take().and_then(Result::ok);
        let made_first_part = own.is_some_and(|journal| journal.is_first_part());
        let Some(journal) = IdleJournal::take(&self.path) else { return };
        let has_other_runs = !made_first_part || journal.parts.len() > 1;
        if has_other_runs {
            atomic::remove_temporary_files(&self.path);
        }
        if let Err(cause) = self.merge(journal, has_other_runs) {
            let note = self.show(note::NAME.as_ref());
            writer.warnings.push(StoreWarning::Failed(anyhow!("cannot update {note}: {cause}")));
        }
    }

    fn merge(&self, journal: IdleJournal, has_other_runs: bool) -> Result<()> {
        merge_journal(&self.path, &journal.read()?, has_other_runs)?;
        Ok(journal.remove()?)
    }

    fn show(&self, name: &OsStr) -> String {
        show(self.path.join(name))
    }
}
