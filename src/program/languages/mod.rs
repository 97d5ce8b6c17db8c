//! The languages. Each has one file, with its row of settings and its [`LanguageSupport`].

mod configured;
mod cpp;
mod debuggers;
mod exceptions;
mod java;
mod python;
mod rust;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

pub use self::configured::{LanguageSettings, Languages};
pub use self::cpp::like_grader::{has_slow_cin, how_to_get_gcc, lack_in};
pub use self::debuggers::{Debuggee, Debugger};
use crate::base::{Finding, Judgement, Location};
use crate::problems::grader::Refusal;
use crate::program::compile::{Compilation, CompilerFile, CompilerRun, Precompiler, resolve};
use crate::program::execute::os::Invocation;
use crate::program::sandbox::Installation;
use crate::program::source::Source;
use crate::program::{Executor, Limits, Profile};

pub fn built_in() -> [Language; 5] {
    [cpp::c(), cpp::cpp(), java::language(), python::language(), rust::language()]
}

/// In a command, `{source}` is the source file, `{dir}` the build folder, `{binary}` a file in it,
/// `{class}` Java's main class, and `{memory}` and `{stack}` are limits in MB.
#[derive(Clone)]
pub struct Language {
    pub name: String,
    extensions: Vec<String>,
    /// The programs that show a `--command` to be in this language.
    interpreters: &'static [&'static str],
    pub compile: String,
    /// Added to any compile command. It lists the files that were read, in `{deps}`.
    pub list_files: &'static str,
    pub run: String,
    /// Where relative paths in the commands start.
    pub folder: PathBuf,
    pub time_limit: Duration,
    /// What a runtime that enforces the memory limit itself may use beyond it, in MB.
    pub overhead_mb: u64,
    /// The programs that its toolchain has, and how to install that on Windows, macOS and Linux.
    pub tools: &'static [&'static str],
    pub install: [&'static str; 3],
    /// Its compile command only checks the syntax, and a solution runs from a copy in the case's folder.
    pub is_interpreted: bool,
    pub precompiles_header: bool,
    /// Files of cowbatch's own that its interpreter reads as it starts.
    pub start_up_files: Files,
    /// The variables that a checked build runs with.
    pub checked_environment: &'static [(&'static str, &'static str)],
    /// Its runtime runs out of memory before it can report that a large stack is full.
    pub hides_stack_overflow: bool,
    /// Its whole numbers grow as needed, so none can overflow.
    pub has_big_integers: bool,
    /// `None` if `debug` cannot edit its sources.
    pub edit_budget: Option<EditBudget>,
    /// The name and the text of a program that shows whether its tools work.
    pub sample: Option<(&'static str, &'static str)>,
    pub support: &'static dyn LanguageSupport,
}

/// How much work `debug` may spend on small edits. Each language's takes about as long.
#[derive(Clone, Copy)]
pub struct EditBudget {
    pub runs: usize,
    /// How many statements take as long as starting the program does.
    pub steps_per_run: usize,
    /// How often to compile a program with many edits in it, and one with a single edit.
    pub switchboards: usize,
    pub edits_built_alone: usize,
}

impl Language {
    pub fn executable() -> Self {
        Self::new("executable", "", "", &Executable)
    }

    fn new(name: &str, extensions: &str, compile: &str, support: &'static dyn LanguageSupport) -> Self {
        Self {
            name: name.to_owned(),
            extensions: extensions.split_whitespace().map(str::to_owned).collect(),
            interpreters: &[],
            compile: compile.to_owned(),
            list_files: "",
            run: "{binary}".to_owned(),
            folder: PathBuf::new(),
            time_limit: Limits::USACO.time,
            overhead_mb: 0,
            tools: &[],
            install: [""; 3],
            is_interpreted: false,
            precompiles_header: false,
            start_up_files: &[],
            checked_environment: &[],
            hides_stack_overflow: false,
            has_big_integers: false,
            edit_budget: None,
            sample: None,
            support,
        }
    }
}

struct Executable;

impl LanguageSupport for Executable {}

/// Files from `support/`, by name and text.
pub type Files = &'static [(&'static str, &'static str)];

/// All that a language needs beyond its commands: to be built, to be run, and to be debugged.
#[allow(unused_variables, reason = "most defaults do nothing")]
pub trait LanguageSupport: Sync {
    /// How to start one of its tools, if the file of that name on PATH will not do.
    fn resolve_tool(&self, tool: &Path, folder: &Path) -> Result<Option<Invocation>> {
        Ok(None)
    }

    /// How to start the compiler that its command names.
    fn compiler(&self, name: &Path, folder: &Path, profile: Profile) -> Result<Invocation> {
        resolve(name, folder)
    }

    /// If `tool` is one of its own, what that needs in a sandbox beyond the files that were installed with it.
    fn installation(&self, tool: &Invocation) -> Option<Installation> {
        None
    }

    /// The flags that make the compiler say its version, where its file may not show a change of that.
    fn version_flags(&self, compiler: CompilerFile) -> &[&str] {
        if compiler == CompilerFile::ChoosingScript { &["--version"] } else { &[] }
    }

    /// Why the source cannot be built, whatever the compiler would say.
    fn obstacle(&self, language: &Language, source: &Source) -> Option<Judgement> {
        None
    }

    /// The flags that hold its compiler to the grader's version of the language, if the command needs any.
    fn grader_flags(&self, language: &Language) -> Option<String> {
        None
    }

    /// Why the grader would refuse a source that compiles, by what the compiler said under those flags.
    fn grader_refusals(&self, source: &Source, messages: &str) -> Vec<Refusal> {
        Vec::new()
    }

    /// The variables that make it run as on the grader.
    fn grader_environment(&self, source: &Source, profile: Profile) -> Vec<(&str, &str)> {
        Vec::new()
    }

    /// What a profile adds to the compile command. `None` if the language has no such build.
    fn profile_flags(&self, profile: Profile) -> Option<String> {
        None
    }

    /// More flags, which do not bear on what is precompiled. `stack_flag` is the linker's, if it sets the stack.
    fn further_flags(&self, profile: Profile, stack_flag: Option<String>, is_msvc: bool) -> String {
        String::new()
    }

    /// Files of cowbatch's own that a build needs.
    fn build_files(&self, profile: Profile) -> Files {
        &[]
    }

    /// The flags that bring those files into the build.
    fn build_file_flags(&self, compilation: &Compilation) -> Vec<OsString> {
        Vec::new()
    }

    /// The source's path as the compiler gets it. A copy takes only the file's name from it.
    fn compiled_path(&self, source: &Source) -> PathBuf {
        source.path.clone()
    }

    /// What to compile a copy of, if the compiler would not take the user's own file.
    fn copy_to_compile(&self, source: &Source, compiler: &Invocation) -> Option<Vec<u8>> {
        None
    }

    /// `None` unless something can be precompiled that leaves the program's meaning as it is.
    fn precompiler(&self, compilation: &Compilation) -> Option<Precompiler> {
        None
    }

    fn quick_linker(&self, compilation: &Compilation) -> Option<OsString> {
        None
    }

    /// The flags that add the files which were handed in with the source.
    fn helper_flags(&self, source: &Source, helpers: &[PathBuf]) -> Vec<String> {
        Vec::new()
    }

    /// Flags that may mend a failed compile.
    fn retry_flags(&self, compilation: &Compilation, failed: &CompilerRun) -> Option<Vec<OsString>> {
        None
    }

    /// The end of a compile error's message, if a later standard than the grader's takes the source.
    fn newer_standard(&self, compilation: &Compilation, executor: &mut Executor) -> Option<String> {
        None
    }

    /// The files whose change or arrival makes the build in `dir` stale. `None` if they are not known.
    fn files_read(&self, compilation: &Compilation, dir: &Path) -> Option<Vec<PathBuf>> {
        Some(Vec::new())
    }

    /// Makes the invocation use the start-up files and a copy of the source. Returns the name that the copy must have.
    fn run_copy<'a>(
        &self,
        invocation: &mut Invocation,
        start_up: &Path,
        source: &'a Source,
    ) -> Option<&'a str> {
        None
    }

    /// Makes a report name the source in place of that copy.
    fn restore_paths(&self, stderr: &mut Vec<u8>, source: &Source) {}

    /// Those of the compiler's warnings that point at real bugs.
    fn warnings(&self, source: &Source, messages: &str) -> Vec<Finding> {
        Vec::new()
    }

    /// What standard error says went wrong, if it says so.
    fn crash(&self, source: &Source, stderr: &str, ended_well: bool) -> Option<Finding> {
        None
    }

    /// The user's line in a frame of a trace that does not write `PATH:LINE`.
    fn frame_location(&self, source: &Source, line: &str) -> Option<Location> {
        None
    }

    /// The line that loses the output or adds to it. `output` did not match `answer`.
    fn lost_output(&self, source: &Source, output: &[u8], answer: &[u8]) -> Option<Finding> {
        None
    }

    /// Patterns in a busy line, each with what is known to make such a line slow. The first that fits counts.
    fn slow_lines(&self, source: &Source) -> &[(&str, &str)] {
        &[]
    }

    /// The text to build for a debugger, if the source needs more code to get its input there.
    fn with_launcher(&self, source: &Source) -> Option<String> {
        None
    }

    fn debugger(&self, debuggee: Debuggee) -> Result<Debugger> {
        bail!("--step knows a debugger only for C, C++, Java, Python and Rust")
    }

    /// Whether a read can fail in silence, so that it is worth a run to look for that.
    fn has_silent_reads(&self, source: &Source) -> bool {
        false
    }
}
