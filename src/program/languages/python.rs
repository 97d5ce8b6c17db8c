//! Python. A solution runs as on the grader: from a copy in the case's folder.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use bstr::ByteSlice;
use regex_lite::{NoExpand, Regex};

use super::debuggers::{Debuggee, Debugger, INPUT, SHORT_COMMANDS};
use super::exceptions::{BAD_INDEX, Exception, as_caught, explained};
use super::{EditBudget, Language, LanguageSupport};
use crate::base::FindingKind::*;
use crate::base::disk::parent;
use crate::base::{Finding, Judgement, Location, Verdict, regex};
use crate::program::compile::{how_to_install, locate, script_text, tool_name};
use crate::program::execute::os::Invocation;
use crate::program::sandbox::Installation;
use crate::program::source::{Code, Source};
use crate::program::{Limits, Profile};

const PROMPT: &str =
    "input() prints its prompt, and the output has it. Call input() with nothing in the brackets.";
const STEPPER: &str = "cowbatch_step.py";
const SYNTAX_CHECK: &str = r#"python3 -I -S -c "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')" {source}"#;
/// Prints Python's path and options, and then its environment.
const ASK_PYTHON: &str = "import sys; sys.path = [p for p in sys.path if p]; import json, os; print(json.dumps([[sys.executable] + getattr(sys, 'orig_argv', [])[1:-2], dict(os.environ)]))";

/// Prints where Python is installed, where it finds modules, and where a user's own packages go.
const ASK_FOLDERS: &str = "import json, site, sys; print(json.dumps([[sys.prefix, sys.base_prefix], [p for p in sys.path[1:] if p != '/'], site.getuserbase()]))";

const PYTHON_RECURSION: &str = "Python stops a recursion at about 1000 calls deep. If yours is meant to go deeper, \
    put sys.setrecursionlimit(10**6) at the top, or use a loop with a stack. If not, check its base case.";
const RAISED_RECURSION: &str =
    "The recursion goes past the limit that the program sets. Check its base case, and then that limit.";
const CACHED_RECURSION: &str = "From Python 3.12 on, calls through lru_cache or cache have a limit of their own, \
    which sys.setrecursionlimit does not raise. If yours are meant to go deeper, keep the results in a dict instead. If not, check the base case.";

static FRAME: LazyLock<Regex> = LazyLock::new(|| regex(r#"^\s*File "(.+)", line (\d+)"#));
static COPY_IN_TRACE: LazyLock<Regex> = LazyLock::new(|| regex(r#"File "[^"\n]*cowbatch-\w+[/\\]work[/\\]"#));

const EXCEPTIONS: [Exception; 4] = [
    ("IndexError", OutOfBounds, BAD_INDEX),
    ("ZeroDivisionError", DivisionByZero, ""),
    (
        "EOFError",
        UncaughtException,
        "The program reads more input than there is, or reads from the wrong place.",
    ),
    (
        "invalid literal",
        UncaughtException,
        "The program may be reading the input in the wrong order, or a whole line as one number.",
    ),
];

const SLOW_LINES: [(&str, &str); 3] = [
    (r"\b(?:if|while)\b.* in \w", "On a list, `in` goes through all of it each time; on a set it does not."),
    (r"\.(?:index|count|remove)\(", "This goes through the whole list each time; a set or a dict would not."),
    (r"\.(?:pop\(0\)|insert\(0)", "This moves the whole list each time; a deque would not."),
];

pub fn language() -> Language {
    Language {
        interpreters: &["python", "pypy", "py"],
        run: "python3 -B {source}".to_owned(),
        time_limit: 2 * Limits::USACO.time,
        tools: &["python", "py"],
        install: ["winget install Python.Python.3.12", "xcode-select --install", "sudo apt install python3"],
        is_interpreted: true,
        has_big_integers: true,
        // The first lets the copy import the modules beside the source.
        start_up_files: &[
            ("sitecustomize.py", include_str!("support/sitecustomize.py")),
            (STEPPER, include_str!("support/cowbatch_step.py")),
        ],
        edit_budget: Some(EditBudget {
            runs: 1200,
            steps_per_run: 20_000,
            switchboards: 0,
            edits_built_alone: 0,
        }),
        sample: Some(("sample.py", "import collections, math")),
        ..Language::new("python", "py", SYNTAX_CHECK, &Python)
    }
}

pub struct Python;

impl LanguageSupport for Python {
    fn resolve_tool(&self, tool: &Path, folder: &Path) -> Result<Option<Invocation>> {
        if cfg!(windows) && (tool == Path::new("python3") || tool == Path::new("python")) {
            return windows_python(tool).map(Some);
        }
        if !["python", "pypy"].contains(&tool_name(tool)) {
            return Ok(None);
        }
        let path = locate(tool, folder)?;
        Ok(script_text(&path).and_then(|_| ask_python(&mut Command::new(&path))))
    }

    fn installation(&self, tool: &Invocation) -> Option<Installation> {
        if !["python", "pypy"].contains(&tool_name(tool.words[0].as_ref())) {
            return None;
        }
        // With `-c`, Python imports from the folder where it stands, which may hold students' files.
        let reply = tool.command().args(["-c", ASK_FOLDERS]).current_dir("/").output().ok()?.stdout;
        let (prefixes, libraries, user_base): (_, _, String) =
            serde_json::from_slice(reply.lines().next_back()?).ok()?;
        let environment = vec![("PYTHONUSERBASE".into(), user_base.into())];
        Some(Installation { real_tool: None, prefixes, libraries, environment })
    }

    fn obstacle(&self, language: &Language, source: &Source) -> Option<Judgement> {
        if !language.run.starts_with("python3") || source.code().stated_language.as_deref() != Some("PYTHON2")
        {
            return None;
        }
        let message = "its header says LANG: PYTHON2, but cowbatch runs Python 3; change the header to PYTHON3, \
                       or give a Python 2 as the command: -c 'python2 FILE'";
        Some(Judgement::new(Verdict::CompileError, message))
    }

    /// With `-O`, Python compiles anew each standard module that it imports, so only a source that needs it gets it.
    fn grader_environment(&self, source: &Source, profile: Profile) -> Vec<(&str, &str)> {
        let mut variables = vec![("PYTHONINTMAXSTRDIGITS", "0")];
        let code = source.code();
        if !profile.is_checked() && (code.uses("assert") || code.uses("__debug__")) {
            variables.push(("PYTHONOPTIMIZE", "1"));
        }
        variables
    }

    fn run_copy<'a>(
        &self,
        invocation: &mut Invocation,
        start_up: &Path,
        source: &'a Source,
    ) -> Option<&'a str> {
        let name = source.path.file_name()?.to_str()?;
        let word = invocation.words.iter_mut().skip(1).find(|word| **word == source.path.as_os_str())?;
        *word = if name.starts_with('-') { format!("./{name}").into() } else { name.into() };
        let set = invocation.environment.iter().rfind(|(variable, _)| variable == "PYTHONPATH");
        let own = set.map(|(_, value)| value.clone()).or_else(|| std::env::var_os("PYTHONPATH"));
        let folders = [start_up.to_owned()].into_iter().chain(own.iter().flat_map(std::env::split_paths));
        let variables: [(&str, OsString); 3] = [
            // From 3.13 on, FORCE_COLOR would colour the tracebacks that `debug` reads.
            ("PYTHON_COLORS", "0".into()),
            ("PYTHONPATH", std::env::join_paths(folders).unwrap_or_default()),
            ("COWBATCH_SOURCE_FOLDER", parent(&source.path).into()),
        ];
        invocation.environment.extend(variables.map(|(variable, value)| (variable.into(), value)));
        Some(name)
    }

    fn restore_paths(&self, stderr: &mut Vec<u8>, source: &Source) {
        let text = String::from_utf8_lossy(stderr);
        if text.contains("File \"") {
            let start = format!("File \"{}", parent(&source.path).join("").display());
            *stderr = COPY_IN_TRACE.replace_all(&text, NoExpand(&start)).into_owned().into();
        }
    }

    fn crash(&self, source: &Source, stderr: &str, ended_well: bool) -> Option<Finding> {
        let (before, trace) = stderr.split_at(stderr.rfind("Traceback (most recent call last):")?);
        let is_in_thread =
            before.lines().next_back().is_some_and(|line| line.starts_with("Exception in thread"));
        let is_exception = |line: &&str| !line.starts_with([' ', '[']) && !line.is_empty();
        // The line after a gap in a long trace may have lost its start.
        let lines: Vec<&str> = trace.rsplit("[…]\n").next()?.lines().skip(1).collect();
        let end = lines.iter().position(is_exception)?;
        let mut locations: Vec<Location> = Vec::new();
        for line in lines[..end].iter().rev() {
            locations.extend(self.frame_location(source, line));
        }
        // An exception that nothing catches passes through the top of the module.
        let is_from_top = trace.lines().nth(1).is_some_and(|frame| frame.ends_with("<module>"));
        let recursion = ("RecursionError", RecursionLimit, recursion_advice(&source.code()));
        let mut finding = explained(lines[end], &[&[recursion][..], &EXCEPTIONS].concat(), &locations);
        if finding.kind == FailedAssertion {
            finding.message += " USACO's grader skips asserts, so there the program would go on.";
        }
        Some(if is_in_thread || (is_from_top && !ended_well) { finding } else { as_caught(finding) })
    }

    fn frame_location(&self, source: &Source, line: &str) -> Option<Location> {
        let frame = FRAME.captures(line)?;
        Location::in_user_code(source, Path::new(&frame[1]), frame[2].parse().ok()?)
    }

    fn lost_output(&self, source: &Source, output: &[u8], answer: &[u8]) -> Option<Finding> {
        let prompts = regex(r#"\binput\(\s*f?["']([^"'{\\]+)"#);
        let is_extra = |prompt: &str| output.contains_str(prompt) && !answer.contains_str(prompt);
        let has_prompt = |line: &str| prompts.captures(line).is_some_and(|found| is_extra(&found[1]));
        let line = source.text().lines().position(has_prompt)? + 1;
        Some(Finding::new(ExtraOutput, PROMPT, Some(source.at_line(line))))
    }

    fn debugger(&self, debuggee: Debuggee) -> Result<Debugger> {
        let mut invocation = debuggee.run;
        let script = invocation.words.pop().unwrap_or_default();
        let line = debuggee.line.unwrap_or(0).to_string();
        invocation.words.extend([debuggee.folder.join(STEPPER).into(), script, INPUT.into(), line.into()]);
        Ok(Debugger { invocation, start_up_file: None, commands: SHORT_COMMANDS })
    }

    fn slow_lines(&self, _: &Source) -> &[(&str, &str)] {
        &SLOW_LINES
    }
}

fn recursion_advice(code: &Code) -> &'static str {
    if !code.uses("setrecursionlimit") {
        return PYTHON_RECURSION;
    }
    if code.uses("lru_cache") || (code.uses("functools") && code.uses("cache")) {
        CACHED_RECURSION
    } else {
        RAISED_RECURSION
    }
}

/// Asks each candidate for its path, which the Microsoft Store's stub of the same name cannot give.
fn windows_python(asked_for: &Path) -> Result<Invocation> {
    let mut candidates: [&[&str]; 3] = [&["py", "-3"], &["python"], &["python3"]];
    if asked_for == Path::new("python") || std::env::var_os("VIRTUAL_ENV").is_some() {
        candidates.swap(0, 1);
    }
    for words in candidates {
        for path in which::which_all(words[0]).into_iter().flatten() {
            if let Some(mut python) = ask_python(Command::new(path).args(&words[1..])) {
                python.environment.push(("PYTHONUTF8".into(), "1".into()));
                return Ok(python);
            }
        }
    }
    Err(anyhow!("there is no Python on PATH{}", how_to_install("python")))
}

fn ask_python(command: &mut Command) -> Option<Invocation> {
    let reply = command.args(["-c", ASK_PYTHON]).stdin(Stdio::piped()).output().ok()?.stdout;
    let (words, variables): (Vec<String>, BTreeMap<String, String>) =
        serde_json::from_slice(reply.lines().next_back()?).ok()?;
    let is_from_wrapper = |(name, value): &(String, String)| {
        !["PWD", "OLDPWD", "SHLVL", "_"].contains(&name.as_str())
            && std::env::var(name).ok().as_ref() != Some(value)
    };
    let environment =
        variables.into_iter().filter(is_from_wrapper).map(|(name, value)| (name.into(), value.into()));
    if !Path::new(words.first()?).is_file() {
        return None;
    }
    Some(Invocation {
        words: words.into_iter().map(OsString::from).collect(),
        environment: environment.collect(),
        access: None,
    })
}
