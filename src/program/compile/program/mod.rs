//! A user's program: a source that is compiled once, an executable, or a command.

mod build;
mod fingerprint;
mod for_grader;
mod step;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;

use self::build::Build;
pub use self::build::prepare_all;
use crate::base::{Finding, Judgement, Usage, Verdict, accesses, disk, excerpt, printable, show};
use crate::program::compile::cache::BuildDir;
use crate::program::compile::command::{self, split};
use crate::program::compile::compiler_run::BuildError;
use crate::program::compile::dependencies::{CommandFiles, modules_named};
use crate::program::compile::profile::Profile;
use crate::program::compile::support_files::SupportFiles;
use crate::program::compile::{symbols, toolchain};
use crate::program::execute::os::{Invocation, Termination};
use crate::program::execute::{self, Executor, Limits, RunInput};
use crate::program::languages::{Language, Languages};
use crate::program::source::{Code, Hints, Source};
use crate::program::{HandIn, data_files};

const REPORT_LINES: usize = 120;

#[derive(Clone)]
pub struct Program {
    /// The file or the command, as the user gave it.
    pub label: String,
    /// For a command, the script that it names.
    pub source: Option<Arc<Source>>,
    pub hints: Arc<Hints>,
    /// Headers and sources without `main`, which a C or C++ source is given if it does not build alone.
    pub helpers: Vec<PathBuf>,
    /// What is copied into the folder where it runs: the name there, and the path.
    data_files: Vec<(String, PathBuf)>,
    pub language: Language,
    command: Option<Invocation>,
    profile: Profile,
    /// Whether it is built and run as on USACO's grader.
    is_for_grader: bool,
    pub hand_in: Option<HandIn>,
    stack_mb: u64,
    /// More environment variables.
    variables: Vec<(&'static str, String)>,
    build: Arc<OnceLock<Result<Build, BuildError>>>,
    start_up: Arc<OnceLock<Result<Option<SupportFiles>, Judgement>>>,
}

/// How one run went.
pub struct ProgramRun {
    /// `None` if the program ended well and within its limits.
    pub failure: Option<Judgement>,
    pub termination: Termination,
    pub usage: Usage,
    pub stderr: Vec<u8>,
    /// The file that was taken as the output, if standard output was not.
    pub output_file: Option<String>,
    pub unused_stdout: Option<String>,
}

impl ProgramRun {
    /// Whether it failed other than by an exit code of its choice. Python and Java exit with 1 when they crash.
    pub fn has_crashed(&self) -> bool {
        const MARKS: [&str; 3] =
            ["Traceback (most recent call last)", "Exception in thread \"", "panicked at"];
        let is_exit = matches!(self.termination, Termination::Exited(_))
            && !MARKS.iter().any(|mark| self.stderr.contains_str(mark));
        self.failure.as_ref().is_some_and(|failure| failure.verdict != Verdict::RuntimeError || !is_exit)
    }
}

impl Program {
    /// A source in a known language, or an executable. It will run with `memory_mb`.
    pub fn from_file(path: &Path, languages: &Languages, memory_mb: u64) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", show(path));
        let absolute = std::path::absolute(path).with_context(cannot_read)?;
        let language = languages.of_source(path).cloned();
        let mut bytes = disk::read(path).with_context(cannot_read)?;
        if language.is_none() && !toolchain::is_executable(&absolute) {
            bail!("{} is neither executable nor a source file ({})", show(path), languages.extensions());
        }
        if language.is_none() && !bytes.starts_with(b"#!") {
            bytes = Vec::new();
        }
        let source = Source::new(absolute, path.to_owned(), bytes);
        let (hints, language) =
            (Hints::new(&source.code(), path), language.unwrap_or_else(Language::executable));
        Ok(Self {
            stack_mb: memory_mb,
            ..Self::new(show(path), Some(Arc::new(source)), Arc::new(hints), language)
        })
    }

    fn new(label: String, source: Option<Arc<Source>>, hints: Arc<Hints>, language: Language) -> Self {
        let (profile, build) = (Profile::Release, Arc::default());
        Self {
            label,
            data_files: data_files::of(source.as_deref(), &[]),
            source,
            hints,
            helpers: Vec::new(),
            language,
            command: None,
            profile,
            is_for_grader: false,
            hand_in: None,
            stack_mb: 0,
            build,
            start_up: Arc::default(),
            variables: Vec::new(),
        }
    }

    pub fn from_command(command: &str, languages: &Languages) -> Result<Self> {
        let label = printable(command.as_bytes());
        let (invocation, files) = command::parse(command).with_context(|| format!("cannot run `{label}`"))?;
        // The script of `python3 lamps.py` tells as much as it would as a `--solution`.
        let script = files.iter().find(|file| languages.of_source(file).is_some()).or(files.first());
        let script = script.and_then(|file| Self::from_file(file, languages, 0).ok());
        let language = languages
            .of_interpreter(invocation.words[0].as_ref())
            .or(script.as_ref().map(|script| &script.language));
        let language = language.cloned().unwrap_or_else(Language::executable);
        let (source, hints) = script.map(|script| (script.source, script.hints)).unwrap_or_default();
        let program = Self { command: Some(invocation), ..Self::new(label, source, hints, language) };
        if accesses::is_logging() {
            files.into_iter().chain(program.own_files()).for_each(|path| accesses::will_read(&path));
        }
        Ok(program)
    }

    /// The same source, built in another way and for another memory limit. `None` if it has no such build.
    pub fn with_profile(&self, profile: Profile, memory_mb: u64) -> Option<Self> {
        // Python has no checked build, but its asserts run only where it is not run as on the grader.
        if matches!(profile, Profile::Checked | Profile::Local) && self.skips_asserts() {
            return Some(Self { profile, ..self.clone() });
        }
        let differs = profile == Profile::Release || self.language.support.profile_flags(profile).is_some();
        if self.command.is_some() || self.language.compile.is_empty() || !differs {
            return None;
        }
        Some(Self { profile, stack_mb: memory_mb, build: Arc::default(), ..self.clone() })
    }

    /// The program with another text in the place of its source. `None` for a command.
    pub fn trial(&self, profile: Profile, text: String) -> Option<Self> {
        let own = self.source.as_ref().filter(|_| self.command.is_none())?;
        let source = own.with_text(&text);
        let mut trial =
            Self { source: Some(Arc::new(source)), profile, build: Arc::default(), ..self.clone() };
        if self.language.is_interpreted {
            // A copy with bad syntax fails its first test just as soon.
            trial.language.compile.clear();
        }
        Some(trial)
    }

    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// The same build, with the files that the configuration lists.
    pub fn with_files(&self, listed: &[PathBuf]) -> Self {
        Self { data_files: data_files::of(self.source.as_deref(), listed), ..self.clone() }
    }

    /// A file in `folder` that its source names, but that it does not get.
    pub fn missing_file(&self, folder: &Path) -> Option<PathBuf> {
        let is_missing = |path: &PathBuf| !self.data_files.iter().any(|(name, _)| path.ends_with(name));
        data_files::named_in(self.source.as_deref()?, folder).into_iter().find(is_missing)
    }

    /// The same build, run with one more environment variable.
    pub fn with_variable(&self, name: &'static str, value: String) -> Self {
        let mut program = self.clone();
        program.variables.push((name, value));
        program
    }

    /// What its source says. That is nothing for an executable.
    pub fn code(&self) -> Arc<Code> {
        self.source.as_ref().map(|source| source.code()).unwrap_or_default()
    }

    /// The stem of its file.
    pub fn stem(&self) -> Option<&str> {
        self.source.as_ref()?.path.file_stem()?.to_str()
    }

    /// USACO's limits for its language.
    pub fn default_limits(&self) -> Limits {
        Limits { time: self.language.time_limit, ..Limits::USACO }
    }

    /// Its source, and each file near that which it may read or would read if it were there.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let Some(source) = &self.source else { return Vec::new() };
        let named = self.command_files();
        let mut files: Vec<PathBuf> =
            named.header_places(&source.path).into_iter().chain(named.files).collect();
        files.extend(self.data_files.iter().map(|(_, path)| path.clone()));
        files.extend(modules_named(&source.path));
        files
    }

    fn command_files(&self) -> CommandFiles {
        CommandFiles::of(&split(&self.language.compile).unwrap_or_default(), &self.language.folder)
    }

    /// What its standard error says went wrong, if it says so.
    pub fn crash(&self, stderr: &[u8], ended_well: bool) -> Option<Finding> {
        let text = String::from_utf8_lossy(stderr).replace("\r\n", "\n");
        let text =
            self.binary().and_then(|binary| symbols::with_named_frames(&text, &binary)).unwrap_or(text);
        let finding = self.language.support.crash(self.source.as_deref()?, &text, ended_well)?;
        Some(Finding { raw: Some(excerpt(text.as_bytes(), REPORT_LINES)), ..finding })
    }

    /// Runs it once, and replaces the contents of `output` with what it wrote.
    /// An error means that it never started.
    pub fn run(
        &self,
        executor: &mut Executor,
        limits: Limits,
        arguments: &[&str],
        input: RunInput,
        output: &mut Vec<u8>,
    ) -> Result<ProgramRun, Judgement> {
        let mut invocation = self.invocation(executor, limits.memory_mb)?;
        invocation.words.extend(arguments.iter().map(OsString::from));
        invocation
            .environment
            .extend(self.grader_environment().iter().map(|(name, value)| (name.into(), value.into())));
        let mut imposed = limits.for_process(self.language.overhead_mb);
        if self.profile.is_checked() {
            // The extra memory lets a full stack be reported as one, and the sanitizers' report is long.
            (imposed.memory, imposed.stderr) = (3 * imposed.memory, 16 * imposed.stderr);
        }
        if self.source.as_ref().is_some_and(|source| source.is_copy) {
            imposed.stderr *= 16;
        }
        let (mut files, source) = (input.files.to_vec(), self.source.as_deref());
        let (support, script) = (self.language.support, source.filter(|_| input.is_solution));
        if let Some(source) = script {
            let unpacked =
                self.start_up.get_or_init(|| Ok(SupportFiles::unpack(self.language.start_up_files)?));
            if let Some(start_up) = unpacked.as_ref().map_err(Judgement::clone)?
                && let Some(name) = support.run_copy(&mut invocation, &start_up.folder, source)
            {
                files.push((name, &source.bytes));
            }
        }
        if let Some(hand_in) = &self.hand_in {
            let start_up = self.start_up.get().and_then(|start_up| start_up.as_ref().ok()?.as_ref());
            let readable = self.build_dir().into_iter().chain(start_up.map(|files| &*files.folder));
            hand_in.confine(&mut invocation, &self.language, &Vec::from_iter(readable));
        }
        let input = RunInput { copies: &self.data_files, files: &files, ..input };
        let mut captured = executor
            .run(invocation, imposed, input, output)
            .map_err(|cause| self.unless_lost(cause.into()))?;
        script.inspect(|source| support.restore_paths(&mut captured.result.stderr, source));
        let mut result = captured.result;
        if let Some(hand_in) = &self.hand_in {
            result.stderr = hand_in.hide_folder(&result.stderr);
        }
        let failure = execute::failure(&result, limits, imposed).map(|failure| self.unless_lost(failure));
        if let Some(trouble) = failure.as_ref().filter(|failure| failure.verdict == Verdict::Error) {
            return Err(trouble.clone());
        }
        Ok(ProgramRun {
            failure,
            termination: result.termination,
            usage: Usage { cpu: result.cpu, peak_kib: result.peak_kib },
            stderr: result.stderr,
            output_file: captured.output_file,
            unused_stdout: captured.unused_stdout,
        })
    }

    /// A failure is not the program's if what it runs from has gone from the cache.
    fn unless_lost(&self, failure: Judgement) -> Judgement {
        let dir = self.build.get().and_then(|build| build.as_ref().ok()?.paths.dir.as_ref());
        let start_up = self.start_up.get().and_then(|start_up| start_up.as_ref().ok()?.as_ref());
        if !dir.is_some_and(BuildDir::is_lost) && !start_up.is_some_and(SupportFiles::is_lost) {
            return failure;
        }
        let message = "its build was deleted or damaged in the cache during the run; run again";
        Judgement::new(Verdict::Error, message).shared()
    }
}
