//! Java.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::Result;
use bstr::ByteSlice;
use regex_lite::{Captures, Regex};

use super::debuggers::{Debuggee, Debugger, INPUT};
use super::exceptions::{BAD_INDEX, EMPTY, ENDLESS, Exception, as_caught, explained};
use super::{EditBudget, Language, LanguageSupport};
use crate::base::FindingKind::*;
use crate::base::disk::parent;
use crate::base::{Finding, Location, regex};
use crate::cases::discover::files_under;
use crate::problems::grader::{BrokenRule, JAVA_VERSION, Refusal};
use crate::program::compile::{
    Compilation, CompilerRun, Precompiler, Product, Target, is_chooser, locate, split_command, tool_name,
};
use crate::program::execute::os::Invocation;
use crate::program::sandbox::Installation;
use crate::program::source::Source;

use crate::program::{Limits, Profile};

const UNFLUSHED: &str =
    "This writer is never closed or flushed, so what it holds is lost; call close() on it at the end.";
/// javac's own heap starts at 8 MB, and is then collected nine times for a small source.
const COMPILE: &str = "javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-Xms64m -J-XX:-UsePerfData \
    -J-Duser.language=en -proc:none -encoding UTF-8 -cp {dir} -d {dir} {source}";
/// The old generation is given nearly all the heap, so that one array can fill it.
/// At the usual threshold, the JVM spends a sixth of a short run compiling its own start-up code.
const RUN: &str = "java -Xmx{memory}m -Xss{stack}m -XX:+UseSerialGC -XX:NewRatio=15 -XX:-UsePerfData \
    -XX:Tier3InvocationThreshold=2000 \
    -Duser.language=en -Duser.country=US -Dfile.encoding=UTF-8 -cp {dir} {class}";
const LAUNCHER: &str = "CowbatchStep";
const BAD_NUMBER: &str =
    "The program may be reading the input in the wrong order, or the number is too large for its type.";

static FRAME: LazyLock<Regex> = LazyLock::new(|| regex(r"^\s*at (?:app//)?[^/\s]+\((.+\.java):(\d+)\)"));
/// What follows the path in one of javac's errors: the line, the message, and the symbol that it did not find.
static ERROR: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^(\d+): error: (.+)(?:\n.*\n.*\n\s*symbol: +(.+))?"));
static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"^(?:Exception in thread ".*?" |Caused by: )?((?:[\w$]+\.)*[\w$]*(?:Exception|Error)\b.*)"#)
});

const EXCEPTIONS: [Exception; 8] = [
    ("StackOverflowError", StackOverflow, ENDLESS),
    ("EmptyStack", EmptyContainer, EMPTY),
    ("OutOfBounds", OutOfBounds, BAD_INDEX),
    ("NullPointer", NullPointer, NULL),
    ("general contract", InvalidComparator, CONTRACT),
    ("NoSuchElement", UncaughtException, NOTHING_LEFT),
    ("NumberFormat", UncaughtException, BAD_NUMBER),
    ("InputMismatch", UncaughtException, BAD_NUMBER),
];
const NULL: &str = "Something is null: it was never set, or a map, a queue or the input had nothing to give.";
const CONTRACT: &str = "The comparator must give 0 for equal items, and opposite signs when they swap.";
const NOTHING_LEFT: &str = "There is nothing left to take, from the input or from a container.";

const SLOW_LINES: [(&str, &str); 3] = [
    (
        r"\.next(?:Int|Long|Double)\(",
        "If this is a Scanner, use a BufferedReader with a StringTokenizer, which is several times as fast.",
    ),
    (r"System\.out\.print", "Each print is written at once; use a PrintWriter, and close it at the end."),
    (r"\.(?:contains|indexOf)\(", "On a list, this goes through all of it each time; a HashSet would not."),
];

pub fn language() -> Language {
    Language {
        interpreters: &["java"],
        run: RUN.to_owned(),
        time_limit: 2 * Limits::USACO.time,
        overhead_mb: 128,
        hides_stack_overflow: true,
        tools: &["java", "javac", "jdb"],
        install: [
            "winget install Microsoft.OpenJDK.17",
            "brew install --cask temurin",
            "sudo apt install default-jdk",
        ],
        edit_budget: Some(EditBudget {
            runs: 400,
            steps_per_run: 2_000_000,
            switchboards: 6,
            edits_built_alone: 6,
        }),
        sample: Some(("Main.java", "public class Main { public static void main(String[] words) {} }")),
        ..Language::new("java", "java", COMPILE, &Java)
    }
}

pub struct Java;

impl LanguageSupport for Java {
    fn resolve_tool(&self, tool: &Path, folder: &Path) -> Result<Option<Invocation>> {
        if tool_name(tool) != "java" {
            return Ok(None);
        }
        let path = locate(tool, folder)?;
        let home = if is_chooser(&path) { java_home(&path, "") } else { None };
        Ok(home.and_then(|home| which::which(home.join("bin").join("java")).ok()).map(Invocation::of))
    }

    /// A wrapper such as jenv's needs its settings to choose a JDK, so it is asked beforehand.
    fn installation(&self, tool: &Invocation) -> Option<Installation> {
        let path = Path::new(&tool.words[0]);
        if tool_name(path) != "javac" || !is_chooser(path) {
            return None;
        }
        let home = java_home(path, "-J")?;
        Some(Installation {
            real_tool: which::which(home.join("bin/javac")).ok(),
            prefixes: vec![home],
            ..Installation::default()
        })
    }

    fn grader_flags(&self, language: &Language) -> Option<String> {
        let compiler = split_command(&language.compile).ok()?.into_iter().next()?;
        if tool_name(compiler.as_ref()) == "javac" { Some(format!("--release {JAVA_VERSION}")) } else { None }
    }

    fn grader_refusals(&self, source: &Source, messages: &str) -> Vec<Refusal> {
        let parts = Vec::from_iter(messages.split(&format!("{}:", source.path.display())));
        let mut errors: Vec<Captures> = parts.into_iter().filter_map(|text| ERROR.captures(text)).collect();
        // `--release` hides the JDK's inner classes, which the grader has.
        if errors.iter().any(|error| error[2].contains("sun.") || error[2].contains("jdk.")) {
            return Vec::new();
        }
        // Newer syntax and a missing file each cause further errors, which would mislead.
        let is_syntax =
            |error: &Captures| error[2].contains("not supported") && !error[2].starts_with("implicitly");
        if errors.iter().any(is_syntax) {
            errors.retain(is_syntax);
        }
        let mut refusals: Vec<Refusal> = Vec::new();
        for error in errors {
            let rule = broken_rule(&error[2], error.get(3).map(|symbol| symbol.as_str()), source);
            if refusals.iter().all(|known| known.rule != rule) {
                refusals.push(Refusal { line: error[1].parse().ok(), rule });
            }
        }
        let is_file = |refusal: &Refusal| matches!(refusal.rule, BrokenRule::SecondFile(_));
        if refusals.iter().any(is_file) {
            refusals.retain(is_file);
        }
        refusals
    }

    fn further_flags(&self, profile: Profile, _: Option<String>, _: bool) -> String {
        match profile {
            Profile::QuickTrial => "-Xmaxerrs 10000 -nowarn".to_owned(),
            Profile::Step => "-g".to_owned(),
            _ => String::new(),
        }
    }

    /// javac wants the file named for its public class.
    fn compiled_path(&self, source: &Source) -> PathBuf {
        source.code().classes.file_name().into()
    }

    fn copy_to_compile(&self, source: &Source, _: &Invocation) -> Option<Vec<u8>> {
        Some(source.text().into())
    }

    fn precompiler(&self, compilation: &Compilation) -> Option<Precompiler> {
        if compilation.tool() != "javac" {
            return None;
        }
        let options = compilation.arguments.iter().filter(|word| word.starts_with("-J"));
        let words =
            [compilation.compiler.words.clone(), options.clone().map(OsString::from).collect()].concat();
        let key = options.chain([&compilation.identity]).cloned().collect();
        Some(Precompiler { product: Product::JavacClasses, words, folder: OsString::new(), key })
    }

    /// The source's folder is added only after a failure, or a `Stack.java` there would hide `java.util.Stack`.
    fn retry_flags(&self, compilation: &Compilation, failed: &CompilerRun) -> Option<Vec<OsString>> {
        if compilation.tool() != "javac"
            || compilation.target == Target::OnlyGrader
            || !failed.has_failed_with(&["cannot find symbol", "does not exist"])
        {
            return None;
        }
        Some(vec!["-sourcepath".into(), source_root(compilation.source).into()])
    }

    /// These are the sources nearby that have a class in the build.
    fn files_read(&self, compilation: &Compilation, dir: &Path) -> Option<Vec<PathBuf>> {
        let root = source_root(compilation.source);
        let source_of =
            |class: PathBuf| Some(root.join(class.strip_prefix(dir).ok()?).with_extension("java"));
        Some(files_under(dir).filter_map(source_of).filter(|path| path.is_file()).collect())
    }

    fn crash(&self, source: &Source, stderr: &str, _: bool) -> Option<Finding> {
        let own_name = source.code().classes.file_name();
        let lines: Vec<&str> = stderr.lines().collect();
        let has_trace = |at: usize| {
            lines.get(at + 1).is_some_and(|next| next.trim_start().starts_with("at "))
                || lines[at].starts_with("Exception in thread")
        };
        let starts: Vec<usize> =
            (0..lines.len()).filter(|&at| has_trace(at) && EXCEPTION.is_match(lines[at])).collect();
        // The exception that ended a thread, or else the first that was printed; and of its causes the deepest.
        let uncaught = starts.iter().position(|&at| lines[at].starts_with("Exception in thread"));
        let starts = &starts[uncaught.unwrap_or(0)..];
        let causes = starts.iter().skip(1).take_while(|&&at| lines[at].starts_with("Caused by: "));
        let start = *causes.last().or(starts.first())?;
        let mut locations: Vec<Location> = Vec::new();
        let frames = lines[start + 1..].iter().take_while(|line| line.starts_with(['\t', ' ']));
        for frame in frames.filter_map(|line| FRAME.captures(line)) {
            let path = if frame[1] == own_name {
                source.path.clone()
            } else {
                source.path.with_file_name(&frame[1])
            };
            if path.is_file()
                && let Ok(line) = frame[2].parse()
            {
                locations.extend(Location::in_user_code(source, &path, line));
            }
        }
        let exception = EXCEPTION.captures(lines[start])?;
        let exception = exception[1].trim_start_matches("java.lang.").trim_start_matches("java.util.");
        let mut finding = explained(exception, &EXCEPTIONS, &locations);
        if uncaught.is_none() {
            return Some(as_caught(finding));
        }
        if !lines[starts[0]].starts_with("Exception in thread \"main\"") {
            finding.message += " It ended a thread of its own, so the program went on without its work.";
        }
        Some(finding)
    }

    fn lost_output(&self, source: &Source, output: &[u8], answer: &[u8]) -> Option<Finding> {
        let line = source.code().lost_output_line?;
        let finding = Finding::new(NoOutput, UNFLUSHED, Some(source.at_line(line)));
        if answer.starts_with(output) { Some(finding) } else { None }
    }

    /// jdb cannot give a program its input, so a class of ours does.
    fn with_launcher(&self, source: &Source) -> Option<String> {
        let main = source.code().classes.main.as_ref()?.replace('$', ".");
        let set_input = format!("java.lang.System.setIn(new java.io.FileInputStream(\"{INPUT}\"));");
        let method = format!(
            "public static void main(java.lang.String[] words) throws java.lang.Throwable {{ {set_input} {main}.main(words); }}"
        );
        Some(format!("{}\nclass {LAUNCHER} {{ {method} }}\n", source.editable_text()))
    }

    fn debugger(&self, debuggee: Debuggee) -> Result<Debugger> {
        let Debuggee { source, run, folder, line } = debuggee;
        let beside_java = which::which(Path::new(&run.words[0]).with_file_name("jdb"));
        let jdb = beside_java.or_else(|_| locate("jdb".as_ref(), "".as_ref()))?;
        let classes = &source.code().classes;
        let package =
            classes.package.as_ref().map(|package| format!("{}.", package.name)).unwrap_or_default();
        let stop = match line.and_then(|line| Some((line, source.class_at(line)?))) {
            Some((line, class)) => format!("stop at {package}{class}:{line}"),
            None => format!("stop in {}.main", classes.main.as_deref().unwrap_or("Main")),
        };
        let mut invocation = Invocation::of(jdb);
        // jdb passes these on to the program's own JVM.
        invocation
            .words
            .extend(run.words.into_iter().filter(|word| word.as_encoded_bytes().starts_with(b"-Xss")));
        invocation
            .words
            .extend(["-classpath", "-sourcepath"].into_iter().flat_map(|flag| [flag.into(), folder.into()]));
        invocation.words.push(format!("{package}{LAUNCHER}").into());
        let commands = "`next` runs a line, `step` steps into a call, `print NAME` shows a variable, `cont` runs on, and `quit` quits";
        Ok(Debugger { invocation, start_up_file: Some(("jdb.ini", format!("{stop}\nrun\n"))), commands })
    }

    fn slow_lines(&self, _: &Source) -> &[(&str, &str)] {
        &SLOW_LINES
    }
}

/// The folder that holds the folders of the source's package.
fn source_root(source: &Source) -> PathBuf {
    let main = source.code().classes.main.clone().unwrap_or_default();
    let package: PathBuf =
        main.rsplit_once('.').map(|(package, _)| package.split('.').collect()).unwrap_or_default();
    let folder = parent(&source.path);
    let depth = if folder.ends_with(&package) { package.iter().count() } else { 0 };
    folder.ancestors().nth(depth).unwrap_or(folder).to_owned()
}

fn broken_rule(message: &str, symbol: Option<&str>, source: &Source) -> BrokenRule {
    let file = symbol.or(message.strip_prefix("package ")).and_then(|words| file_named_in(words, source));
    match (file, symbol) {
        (Some(file), _) => BrokenRule::SecondFile(Some(file)),
        (None, Some(symbol)) => BrokenRule::NewerJava(format!("{message}: {symbol}")),
        (None, None) => BrokenRule::NewerJava(message.replace(&format!(" in -source {JAVA_VERSION}"), "")),
    }
}

/// The source or the package near `source` that words such as `class Kattio` or `util does not exist` name.
fn file_named_in(words: &str, source: &Source) -> Option<String> {
    let name = words.trim_start_matches("class ").trim_start_matches("variable ").split([' ', '.']).next()?;
    let places = [parent(&source.path).to_owned(), source_root(source)];
    [format!("{name}.java"), format!("{name}/")]
        .into_iter()
        .find(|file| places.iter().any(|place| place.join(file).exists()))
}

/// `prefix` makes a flag one for the JVM that the tool runs in.
fn java_home(tool: &Path, prefix: &str) -> Option<PathBuf> {
    let flags = [&format!("{prefix}-XshowSettings:properties"), "-version"];
    let settings = Command::new(tool).args(flags).output().ok()?.stderr;
    let home = settings.lines().find_map(|line| line.trim_ascii().strip_prefix(b"java.home = "))?;
    Some(home.to_path().ok()?.to_owned())
}
