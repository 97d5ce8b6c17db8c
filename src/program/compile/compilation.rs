//! From a source file to a build folder.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use bstr::ByteSlice;

use super::cache::{self, BuildDir, CacheEntry};
use super::command::{fill, split, tool_name};
use super::compiler_run::{BuildError, CompilerRun};
use super::dependencies::{CommandFiles, DEPENDENCIES};
use super::identity::{identify, targets_msvc};
use super::precompile::Precompiler;
use super::profile::{Profile, Target};
use super::support_files::SupportFiles;
use crate::base::disk::here;
use crate::base::{Verdict, as_on_grader, show};
use crate::program::HandIn;
use crate::program::execute::os::{self, Invocation, ProcessLimits};
use crate::program::execute::{Executor, MB};
use crate::program::languages::Language;
use crate::program::source::Source;

/// In a build's folder: what the compiler said.
pub const MESSAGES: &str = "messages";

const COMPILER_LIMITS: ProcessLimits = ProcessLimits {
    cpu: Duration::from_secs(120),
    memory: 4096 * MB,
    stack: 64 * MB,
    file_size: 2048 * MB,
    stderr: 64 << 10,
};
/// A trial may have hundreds of errors, and each has to be seen. It is not worth a long wait.
const TRIAL_LIMITS: ProcessLimits =
    ProcessLimits { cpu: Duration::from_secs(15), stderr: 16 << 20, ..COMPILER_LIMITS };

pub fn binary_in(dir: &Path) -> PathBuf {
    dir.join(format!("solution{}", std::env::consts::EXE_SUFFIX))
}

/// One source, and the command that compiles it.
pub struct Compilation<'a> {
    pub source: &'a Source,
    pub language: &'a Language,
    pub profile: Profile,
    pub target: Target,
    pub hand_in: Option<&'a HandIn>,
    pub compiler: Invocation,
    pub identity: String,
    /// The arguments that decide what the code means, with placeholders.
    pub arguments: Vec<String>,
    /// The arguments for warnings, for linking and for the list of files.
    further_arguments: Vec<String>,
    /// The arguments that add the files which were handed in with the source.
    pub helpers: Vec<String>,
    pub build_files: Option<SupportFiles>,
    /// What is compiled from the build's folder, in the place of the user's file.
    pub copy: Option<Vec<u8>>,
}

impl<'a> Compilation<'a> {
    pub fn new(
        source: &'a Source,
        language: &'a Language,
        profile: Profile,
        target: Target,
        hand_in: Option<&'a HandIn>,
        stack_mb: u64,
    ) -> Result<Self> {
        let support = language.support;
        let profile_flags = support.profile_flags(profile).unwrap_or_default();
        let grader_flags = if target == Target::OnlyGrader { support.grader_flags(language) } else { None };
        let mut arguments =
            split(&format!("{} {profile_flags} {}", language.compile, grader_flags.unwrap_or_default()))?;
        let compiler = support
            .compiler(arguments.remove(0).as_ref(), &language.folder, profile)
            .with_context(|| format!("cannot compile {}", language.name))?;
        let identity = identify(compiler.words[0].as_ref(), language);
        let is_msvc = targets_msvc(&identity);
        let further_flags = support.further_flags(profile, os::stack_flag(stack_mb, is_msvc), is_msvc);
        let further_arguments = split(&format!("{further_flags} {}", language.list_files))?;
        let (helpers, build_files) = (Vec::new(), SupportFiles::unpack(support.build_files(profile))?);
        // A trial is in no file of the user's.
        let copy = support
            .copy_to_compile(source, &compiler)
            .or_else(|| source.is_copy.then(|| source.bytes.clone()));
        Ok(Self {
            copy,
            source,
            language,
            profile,
            target,
            hand_in,
            compiler,
            identity,
            arguments,
            further_arguments,
            helpers,
            build_files,
        })
    }

    /// The cached build, or else a new one.
    pub fn build(&self, executor: &mut Executor) -> Result<BuildDir, BuildError> {
        let entry = self.cache_entry();
        if let Some(cached) = entry.find().filter(|_| !self.source.is_copy) {
            return Ok(cached);
        }
        let support = self.language.support;
        let precompiler = support.precompiler(self);
        let (mut attempt, precompiled) = self.quick_attempt(executor, precompiler.as_ref())?;
        if let Some(flags) = support.retry_flags(self, &attempt) {
            attempt = self.attempt(executor, &flags, &[])?;
        }
        if let (Some(precompiler), None) = (&precompiler, &precompiled) {
            precompiler.start_in_background();
        }

        if attempt.has_failed() {
            if let Some(hand_in) = self.hand_in
                && self.target != Target::OnlyGrader
            {
                attempt.messages = hand_in.hide_folder(&attempt.messages);
            }
            let mut error = attempt.error(self.source, self.tool(), self.build_files.as_ref());
            if error.judgement.verdict == Verdict::CompileError
                && let Some(advice) = support.newer_standard(self, executor)
            {
                error.judgement.message.get_or_insert_default().push_str(&advice);
                error.needs_newer_standard = true;
            }
            return Err(error);
        }
        let CompilerRun { draft, messages, .. } = attempt;
        fs::write(draft.path().join(MESSAGES), messages).context("cannot write to the build folder")?;
        if self.source.is_copy {
            return Ok(BuildDir::Temporary(draft));
        }
        Ok(match self.files_read(draft.path(), precompiled.as_deref()) {
            Some(files) => entry.keep(draft, &files),
            None => BuildDir::Temporary(draft),
        })
    }

    /// Compiles with what is precompiled and with a quicker linker, and without them if they may be at fault.
    /// Returns the run, and the precompiled folder if that was used.
    fn quick_attempt(
        &self,
        executor: &mut Executor,
        precompiler: Option<&Precompiler>,
    ) -> Result<(CompilerRun, Option<PathBuf>)> {
        let precompiled = precompiler.and_then(Precompiler::find);
        let mut flags: Vec<OsString> = Vec::from_iter(self.language.support.quick_linker(self));
        let mut folders: Vec<PathBuf> = Vec::new();
        if let (Some(precompiler), Some(folder)) = (precompiler, &precompiled) {
            flags.extend(precompiler.flags(folder));
            folders.extend(precompiler.source_folder().into_iter().chain([folder.clone()]));
        }
        let attempt = self.attempt(executor, &flags, &folders)?;

        // A damaged precompiled header can cause any error, so with one the source is never blamed at once.
        let has_header = precompiled.is_some() && precompiler.is_some_and(Precompiler::is_header);
        let is_source_s_fault = !has_header
            && attempt.has_failed_with(&[" error: "])
            && !attempt.has_failed_with(&["collect2", "linker"]);
        if !attempt.has_failed() || flags.is_empty() || is_source_s_fault || self.source.is_copy {
            return Ok((attempt, precompiled));
        }
        let plain = self.attempt(executor, &[], &[])?;
        if let Some(damaged) = precompiled
            && !plain.has_failed()
        {
            let _ = fs::remove_dir_all(damaged);
        }
        Ok((plain, None))
    }

    pub fn tool(&self) -> &str {
        tool_name(self.compiler.words[0].as_ref())
    }

    /// The folder where the compiler runs, if a relative path in its command makes that matter.
    pub fn significant_folder(&self) -> PathBuf {
        let is_path = |word: &String| {
            let is_search_flag = ["-I", "-i", "-L"].iter().any(|flag| word.starts_with(flag));
            is_search_flag || self.language.folder.join(word.trim_start_matches('@')).exists()
        };
        match self.arguments.iter().any(is_path) {
            true => std::path::absolute(here(&self.language.folder)).unwrap_or_default(),
            false => PathBuf::new(),
        }
    }

    fn cache_entry(&self) -> CacheEntry {
        let folder = self.significant_folder();
        let paths = [&self.source.path, &folder].map(|path| path.as_os_str().as_encoded_bytes());
        let arguments = self.arguments.iter().chain(&self.further_arguments).chain(&self.helpers);
        let words = arguments.chain([&self.identity]).map(String::as_bytes);
        // A build that nothing confined may hold an answer.
        let is_confined = self.hand_in.is_some_and(|hand_in| hand_in.sandbox.is_some());
        let target = [self.target as u8, is_confined.into()];
        CacheEntry::new(paths.into_iter().chain([&*self.source.bytes, &target]).chain(words))
    }

    pub fn is_cached(&self) -> bool {
        self.cache_entry().find().is_some()
    }

    /// Runs the compiler, with `more` arguments just before the source. Those may name files in `folders`.
    pub fn attempt(
        &self,
        executor: &mut Executor,
        more: &[OsString],
        folders: &[PathBuf],
    ) -> Result<CompilerRun> {
        let draft = cache::draft()?;
        let dir = draft.path();
        let mut compiled = self.language.support.compiled_path(self.source);
        if let Some(bytes) = &self.copy {
            compiled = dir.join(compiled.file_name().unwrap_or_default());
            fs::write(&compiled, bytes).with_context(|| format!("cannot write {}", show(&compiled)))?;
        }
        let (binary, list) = (binary_in(dir), dir.join(DEPENDENCIES));
        let paths = [("source", &*compiled), ("dir", dir), ("binary", &binary), ("deps", &list)];
        let values = paths.map(|(name, path)| (name, path.as_os_str()));

        let mut invocation = self.compiler.clone();
        for word in self.arguments.iter().chain(&self.further_arguments) {
            if word == "{source}" {
                invocation.words.extend_from_slice(more);
            }
            invocation.words.push(fill(word, &values));
        }
        invocation.words.extend(self.language.support.build_file_flags(self));
        if self.profile == Profile::Warnings {
            invocation.environment.push(("LC_ALL".into(), "C".into()));
        }
        if let Some(hand_in) = self.hand_in {
            let readable = folders.iter().chain(self.build_files.as_ref().map(|files| &files.folder));
            hand_in.confine(&mut invocation, self.language, &Vec::from_iter(readable.map(PathBuf::as_path)));
            invocation.access.iter_mut().for_each(|access| access.writable.push(dir.into()));
        }
        let limits = if self.source.is_copy { TRIAL_LIMITS } else { COMPILER_LIMITS };
        let result = executor.run_compiler(invocation, here(&self.language.folder), limits)?;
        if self.hand_in.is_some() {
            make_executable(&binary);
        }
        let [copy, original] = [&compiled, &self.source.path].map(|path| path.as_os_str().as_encoded_bytes());
        Ok(CompilerRun { messages: as_on_grader(&result.stderr).replace(copy, original), result, draft })
    }

    pub fn command_files(&self) -> CommandFiles {
        CommandFiles::of(&[&self.arguments[..], &self.helpers].concat(), here(&self.language.folder))
    }

    /// The files whose change or arrival must bring a new build. `None` if they are not known.
    fn files_read(&self, dir: &Path, precompiled: Option<&Path>) -> Option<Vec<PathBuf>> {
        let mut files: Vec<PathBuf> = self.language.support.files_read(self, dir)?;
        files.retain(|file| !file.starts_with(dir));
        if let Some(precompiled) = precompiled {
            files.retain(|file| !file.starts_with(precompiled));
            files.extend(cache::files_read(precompiled)?);
        }
        files.extend(self.command_files().files);
        files.sort();
        files.dedup();
        Some(files)
    }
}

/// A confined linker may not change a file's mode, not even that of its own output.
fn make_executable(binary: &Path) {
    #[cfg(unix)]
    if binary.symlink_metadata().is_ok_and(|found| found.is_file()) {
        let _ = fs::set_permissions(binary, std::os::unix::fs::PermissionsExt::from_mode(0o755));
    }
    #[cfg(not(unix))]
    let _ = binary;
}
