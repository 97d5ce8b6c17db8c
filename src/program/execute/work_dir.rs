//! A scratch folder, which is filled for each run and emptied after it.
//!
//! ```text
//! cowbatch-XXXXXX/
//!     stdin        the input
//!     stdout       what the program prints, unless that goes to memory
//!     work/        where it runs
//!         NAME.in      the input again, under each name that it may open
//!         dict.txt     copies of its data files
//!         NAME.out     what it may write
//! ```

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::input_file::{InputFile, remove_any};
use super::os::{Invocation, ProcessLimits, ProcessResult, Spawner, Stdout, Termination};
use super::{
    CapturedRun, Io, RunInput, TEMP_VARIABLES, stdout_excerpt, temporary_folder, undo_windows_line_ends,
};
use crate::base::disk::{self, Disk, parent};
use crate::base::show;

pub struct WorkDir {
    // This field is dropped first, so that the program is dead before its folder is removed.
    pub spawner: Spawner,
    pub root: TempDir,
    pub work: PathBuf,
    disk: Disk,
    /// That of the last run, which stays until the next.
    input: Option<InputFile>,
    /// Whether the program at hand prints to memory, and not to the file `stdout`.
    prints_to_memory: bool,
}

impl WorkDir {
    pub fn new() -> Result<Self> {
        let root = temporary_folder().context("cannot make a scratch folder")?;
        let work = root.path().join("work");
        fs::create_dir(&work).context("cannot make a scratch folder")?;
        Ok(Self {
            spawner: Spawner::start(root.path())?,
            root,
            work,
            disk: Disk::default(),
            input: None,
            prints_to_memory: false,
        })
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Lets a confined program use its folder and its streams, and makes that folder its home.
    pub fn admit(&self, invocation: &mut Invocation) {
        let Some(access) = &mut invocation.access else { return };
        access.readable.push(self.file("stdin").into());
        access.writable.extend([self.work.clone(), self.file("stdout"), "/dev/null".into()].map(Into::into));
        for variable in TEMP_VARIABLES.iter().chain(&["HOME"]) {
            invocation.environment.push((variable.into(), self.work.clone().into()));
        }
    }

    /// Memory is quicker, and cannot be full. But all runs share that file, so a confined program does not get it.
    pub fn choose_stdout(&mut self, invocation: &Invocation) -> Stdout {
        self.prints_to_memory = self.spawner.memory_file().is_some() && invocation.access.is_none();
        if self.prints_to_memory { Stdout::Memory } else { Stdout::NewFile(self.file("stdout").into()) }
    }

    pub fn fill(&mut self, input: RunInput) -> io::Result<()> {
        let mut links: Vec<PathBuf> = Vec::new();
        if let (Some(files), false) = (input.io_files, input.io == Io::Stdio) {
            links.extend(files.inputs.iter().map(|name| self.work.join(name)));
        }
        let is_refilled = match &mut self.input {
            Some(last) if last.links == links => last.refill(input.input)?,
            _ => false,
        };
        if !is_refilled {
            self.remove_input()?;
            self.input = Some(InputFile::create(&self.file("stdin"), links, input.input)?);
        }
        for (name, path) in input.copies {
            let copy = self.work.join(name);
            fs::create_dir_all(parent(&copy))?;
            fs::copy(path, copy)?;
        }
        input.files.iter().try_for_each(|(name, bytes)| fs::write(self.work.join(name), bytes))
    }

    pub fn remove_input(&mut self) -> io::Result<()> {
        self.input.take().map_or(Ok(()), InputFile::remove)
    }

    /// Adds a block to the file `stdout`, which has been read by now. A program that only printed to memory needed no room.
    pub fn try_room(&self, left: &[OsString], output: &[u8]) -> io::Result<()> {
        if self.prints_to_memory && !output.is_empty() && left.iter().all(|name| self.is_input(name)) {
            return Ok(());
        }
        fs::File::options().create(true).append(true).open(self.file("stdout"))?.write_all(&[0; 4096])
    }

    fn is_input(&self, name: &OsStr) -> bool {
        self.input.iter().flat_map(|input| &input.links).any(|link| link.file_name() == Some(name))
    }

    /// Replaces the contents of `output` with what the program printed.
    fn take_printed(&mut self, output: &mut Vec<u8>) -> io::Result<()> {
        let (Some(mut file), true) = (self.spawner.memory_file(), self.prints_to_memory) else {
            return self.disk.read(self.root.path(), "stdout".as_ref(), output);
        };
        output.clear();
        file.rewind()?;
        file.read_to_end(output)?;
        file.set_len(0)?;
        file.rewind()
    }

    pub fn list(&self) -> io::Result<Vec<OsString>> {
        // Through a link that a program left, cowbatch would read or clear somebody's own files.
        if self.work.is_symlink() || self.file("stdout").is_symlink() {
            return Err(io::Error::other("the program left a link in its place"));
        }
        self.work.read_dir()?.map(|entry| Ok(entry?.file_name())).collect()
    }

    /// The output is an offered file, or else what was printed, or else any other `.out` file.
    pub fn capture(
        &mut self,
        mut result: ProcessResult,
        limits: ProcessLimits,
        left: &[OsString],
        input: RunInput,
        output: &mut Vec<u8>,
    ) -> Result<CapturedRun> {
        self.take_printed(output).context("cannot read what the program printed")?;
        let printed_size = output.len();
        let output_file = self.output_file(left, input, input.io == Io::File || output.is_empty());
        let mut unused_stdout = None;
        if output_file.is_some() || input.io == Io::File {
            unused_stdout = stdout_excerpt(output);
            output.clear();
        }
        if let Some(name) = &output_file {
            *output = disk::read(&self.work.join(name))
                .with_context(|| format!("cannot read the program's {}", show(name)))?;
        }
        if printed_size.max(output.len()) as u64 >= limits.file_size {
            result.termination = Termination::FileTooLarge;
        }
        undo_windows_line_ends(output);
        Ok(CapturedRun { result, output_file, unused_stdout })
    }

    /// Of the files that may be the output, the likeliest that is not empty, or else the likeliest.
    fn output_file(&self, left: &[OsString], input: RunInput, nothing_printed: bool) -> Option<String> {
        let files = input.io_files?;
        if input.io == Io::Stdio {
            return None;
        }
        let mut written: Vec<&str> = left.iter().filter_map(|name| name.to_str()).collect();
        written.retain(|name| !files.inputs.iter().any(|input| input == name));
        written.retain(|name| self.work.join(name).symlink_metadata().is_ok_and(|file| file.is_file()));
        written.sort_unstable();
        let mut candidates: Vec<&str> = files.outputs.iter().map(String::as_str).collect();
        candidates.retain(|name| written.contains(name));
        if files.any_output && nothing_printed {
            candidates.extend(written.iter().filter(|name| name.ends_with(".out")));
        }
        let has_content = |name: &&&str| self.work.join(name).metadata().is_ok_and(|file| file.len() > 0);
        candidates.iter().find(has_content).or(candidates.first()).map(|&name| name.to_owned())
    }

    /// Removes all but the input.
    pub fn clear(&self, left: &[OsString]) -> io::Result<()> {
        for name in left.iter().filter(|name| !self.is_input(name)) {
            remove_any(&self.work.join(name))?;
        }
        remove_any(&self.file("stdout"))
    }
}
