//! Compiling a program once, and the command that then starts it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Program;
use crate::base::disk::parent;
use crate::base::{Judgement, Pool, Verdict, accesses, disk, interrupt, show};
use crate::problems::grader::Refusal;
use crate::program::compile::cache::BuildDir;
use crate::program::compile::command::{fill, split};
use crate::program::compile::compilation::{Compilation, MESSAGES, binary_in};
use crate::program::compile::compiler_run::BuildError;
use crate::program::compile::precompile::Precompiler;
use crate::program::compile::profile::{Profile, Target};
use crate::program::compile::toolchain;
use crate::program::execute::Executor;
use crate::program::execute::os::Invocation;
use crate::program::languages::Language;
use crate::program::source::Source;

/// Java refuses a larger stack.
const MAX_STACK_MB: u64 = 1024;

/// When this many sources need the header, it is quicker to precompile it before any of them.
const MIN_SOURCES_TO_PRECOMPILE: usize = 6;

/// A file that is ready to run.
pub(super) struct Build {
    start: Invocation,
    /// These still hold the placeholders that depend on the limits.
    arguments: Vec<String>,
    pub paths: Placeholders,
    /// What the grader's compiler would have refused.
    pub refusals: Vec<Refusal>,
}

pub(super) struct Placeholders {
    source: PathBuf,
    class: String,
    pub dir: Option<BuildDir>,
}

impl Program {
    /// What its first attempt to compile stands in for.
    fn target(&self) -> Target {
        let has_more_than_grader =
            self.language.support.grader_flags(&self.language).is_some() || !self.helpers.is_empty();
        match (self.is_for_grader, self.profile) {
            (false, _) => Target::Anywhere,
            (true, Profile::Release) if has_more_than_grader => Target::OnlyGrader,
            (true, _) => Target::Grader,
        }
    }

    fn compilation(&self, target: Target) -> Result<Option<Compilation<'_>>> {
        match &self.source {
            Some(source) if self.command.is_none() && !self.language.compile.trim().is_empty() => {
                let mut compilation = Compilation::new(
                    source,
                    &self.language,
                    self.profile,
                    target,
                    self.hand_in.as_ref(),
                    self.stack_mb,
                )?;
                if target != Target::OnlyGrader {
                    compilation.helpers = self.language.support.helper_flags(source, &self.helpers);
                }
                Ok(Some(compilation))
            }
            _ => Ok(None),
        }
    }

    /// What only the grader would refuse is compiled again without its limits, so that the tests still run.
    fn compile(
        &self,
        source: &Source,
        executor: &mut Executor,
    ) -> Result<(Option<BuildDir>, Vec<Refusal>), BuildError> {
        let mut build = |target: Target| -> Result<Option<BuildDir>, BuildError> {
            self.compilation(target)?.map(|compilation| compilation.build(executor)).transpose()
        };
        match build(self.target()) {
            Err(error)
                if self.target() == Target::OnlyGrader
                    && error.judgement.verdict == Verdict::CompileError =>
            {
                Ok((build(Target::Grader)?, self.language.support.grader_refusals(source, &error.messages)))
            }
            built => Ok((built?, Vec::new())),
        }
    }

    fn build(&self, source: &Source, executor: &mut Executor) -> Result<Build, BuildError> {
        if accesses::is_logging() {
            // The compiler or the interpreter reads these. A module that is missing may yet come to the folder.
            accesses::will_list(parent(&source.path));
            self.own_files().iter().for_each(|path| accesses::will_read(path));
        }
        if self.language.name != Language::executable().name && source.text().trim().is_empty() {
            let name = show(source.path.file_name().unwrap_or_default());
            return Err(Judgement::new(
                Verdict::CompileError,
                format!("{name} is empty; save it in your editor first"),
            )
            .into());
        }
        if let Some(obstacle) = self.language.support.obstacle(&self.language, source) {
            return Err(obstacle.into());
        }
        let (dir, refusals) = self.compile(source, executor)?;
        let main =
            if self.language.run.contains("{class}") { source.code().classes.main.clone() } else { None };
        let paths =
            Placeholders { source: source.path.clone(), class: main.unwrap_or_else(|| "Main".into()), dir };
        if self.profile == Profile::Warnings {
            return Ok(Build { start: Invocation::default(), arguments: Vec::new(), paths, refusals });
        }
        let mut arguments = split(&self.language.run)?;
        let start = toolchain::resolve(paths.fill(&arguments.remove(0), 0).as_ref(), &self.language.folder)?;
        Ok(Build { start, arguments, paths, refusals })
    }

    pub(super) fn invocation(
        &self,
        executor: &mut Executor,
        memory_mb: u64,
    ) -> Result<Invocation, Judgement> {
        let (None, Some(source)) = (&self.command, &self.source) else {
            return Ok(self.command.clone().unwrap_or_default());
        };
        let build = self.build.get_or_init(|| self.build(source, executor));
        let build = build.as_ref().map_err(|error| error.judgement.clone().shared())?;
        let mut invocation = build.start.clone();
        invocation.words.extend(build.arguments.iter().map(|word| build.paths.fill(word, memory_mb)));
        if self.profile.is_checked() {
            let variables = self.language.checked_environment;
            invocation.environment.extend(variables.iter().map(|(name, value)| (name.into(), value.into())));
        }
        invocation.environment.extend(self.variables.iter().map(|(name, value)| (name.into(), value.into())));
        Ok(invocation)
    }

    /// Compiles it, unless that has been done.
    pub fn prepare(&self, executor: &mut Executor) -> Result<(), Judgement> {
        self.invocation(executor, 0).map(drop)
    }

    /// What the compiler said, once it has run.
    pub fn compiler_messages(&self) -> String {
        if let Some(Err(error)) = self.build.get() {
            return error.messages.clone();
        }
        let Some(dir) = self.build_dir() else { return String::new() };
        String::from_utf8_lossy(&disk::read(&dir.join(MESSAGES)).unwrap_or_default()).into_owned()
    }

    /// Whether it does not compile, but would under a later standard of its language than the grader's.
    pub fn needs_newer_standard(&self) -> bool {
        matches!(self.build.get(), Some(Err(error)) if error.needs_newer_standard)
    }

    pub fn was_compile_stopped(&self) -> bool {
        matches!(self.build.get(), Some(Err(error)) if error.was_stopped)
    }

    /// The executable that the compiler made.
    pub fn binary(&self) -> Option<PathBuf> {
        self.build_dir().map(binary_in).filter(|binary| binary.exists())
    }

    pub(super) fn build_dir(&self) -> Option<&Path> {
        Some(self.build.get()?.as_ref().ok()?.paths.dir.as_ref()?.path())
    }
}

impl Placeholders {
    fn fill(&self, word: &str, memory_mb: u64) -> OsString {
        let dir = self.dir.as_ref().map_or(Path::new(""), BuildDir::path);
        let binary = if self.dir.is_some() { binary_in(dir) } else { self.source.clone() };
        let (memory, stack) = (memory_mb.to_string(), memory_mb.min(MAX_STACK_MB).to_string());
        let values: [(&str, &OsStr); 6] = [
            ("source", self.source.as_ref()),
            ("dir", dir.as_ref()),
            ("binary", binary.as_ref()),
            ("class", self.class.as_ref()),
            ("memory", memory.as_ref()),
            ("stack", stack.as_ref()),
        ];
        fill(word, &values)
    }
}

/// Compiles the programs side by side, and calls `tick` after each.
/// A program that does not compile gives its error later, whenever it is run.
pub fn prepare_all<W: Default + Send + AsMut<Executor>>(
    pool: &Pool<W>,
    programs: &[&Program],
    tick: impl Fn() + Sync,
) {
    let mut programs: Vec<&Program> = programs.to_vec();
    let precompiler = shared_header(&programs);
    if precompiler.is_some() {
        // While the header is being made, the other threads take the sources that do not need it.
        programs.sort_by_key(|program| program.language.precompiles_header);
    }
    pool.map(1 + programs.len(), |worker, task| {
        if interrupt::requested() {
            return;
        }
        if task > 0 {
            let _ = programs[task - 1].prepare(worker.as_mut());
            tick();
        } else if let Some(precompiler) = &precompiler {
            let _ = precompiler.run();
        }
    });
}

fn shared_header(programs: &[&Program]) -> Option<Precompiler> {
    if programs.len() < MIN_SOURCES_TO_PRECOMPILE {
        return None;
    }
    let compilations = programs.iter().filter(|program| program.language.precompiles_header);
    let compilations = compilations
        .filter_map(|program| program.compilation(program.target()).ok()?)
        .filter(|compilation| !compilation.is_cached());
    compilations
        .filter_map(|compilation| compilation.language.support.precompiler(&compilation))
        .nth(MIN_SOURCES_TO_PRECOMPILE - 1)
}
