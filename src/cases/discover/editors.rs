//! The tests that editors' extensions keep for a source. They are read into memory, and never written.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::case::{CaseData, Folder};
use super::entry::{Entry, EntryKind, flat};
use super::layout::{AnswerSource, is_number};
use super::pair::{Pairing, natural};
use super::storage::Storage;
use crate::base::disk::{self, here, parent};
use crate::base::{accesses, decode, show};
use crate::problems::catalogue::{self, ListedProblem};

pub const CPH_FOLDER: &str = ".cph";
const USACO_SITE: &str = "usaco.org";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CphProblem {
    tests: Vec<CphTest>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    #[serde(default)]
    local: bool,
    #[serde(default)]
    url: String,
}

#[derive(Deserialize)]
struct CphTest {
    input: String,
    #[serde(default)]
    output: String,
}

#[derive(Default)]
pub struct EditorTests {
    pub folders: Vec<Folder>,
    /// The problem's limits, if an editor knows them.
    pub time_limit: Option<Duration>,
    pub memory_mb: Option<u64>,
}

impl EditorTests {
    pub fn of(source: &Path) -> Result<Self> {
        let mut tests = Self::default();
        if let Some(file) = cph_file(source) {
            tests.read_cph(&file).with_context(|| format!("cannot read CPH's tests in {}", show(&file)))?;
        }
        tests.read_competitest(source)?;
        tests.folders.retain(|folder| !folder.cases.is_empty());
        Ok(tests)
    }

    fn read_cph(&mut self, file: &Path) -> Result<()> {
        let problem: CphProblem = serde_json::from_slice(&decode(&disk::read(file)?))?;
        // A local problem's limits are CPH's defaults, and Competitive Companion sends 4 s for all of USACO's.
        if !problem.local && !problem.url.contains(USACO_SITE) {
            let milliseconds = problem.time_limit.filter(|time| (1.0..=86_400_000.0).contains(time));
            let megabytes = problem.memory_limit.filter(|size| (1.0..=1_048_576.0).contains(size));
            self.time_limit = milliseconds.map(|time| Duration::from_millis(time as u64));
            self.memory_mb = megabytes.map(|size| size as u64);
        }
        let mut cases: Vec<([String; 2], CaseData)> = Vec::new();
        for (number, CphTest { input, output }) in (1..).zip(problem.tests) {
            let answer = if output.trim().is_empty() { None } else { Some(output.into_bytes()) };
            // A new problem starts with one empty test.
            if answer.is_some() || !input.trim().is_empty() {
                let names = [format!("{number}.in"), format!("{number}.ans")];
                cases.push((names, CaseData { input: input.into(), answer }));
            }
        }
        self.folders.push(in_memory(parent(file), file, "cph", cases));
        Ok(())
    }

    fn read_competitest(&mut self, source: &Path) -> Result<()> {
        let (folder, stem) = (parent(source), source.file_stem().unwrap_or_default().to_string_lossy());
        let mut names: Vec<String> =
            flat(folder)?.iter().map(|entry| entry.name.to_string_lossy().into_owned()).collect();
        names.sort_by(|a, b| natural(a.as_bytes(), b.as_bytes()));
        let mut cases: Vec<([String; 2], CaseData)> = Vec::new();
        for name in &names {
            let Some(number) = competitest_number(name, &stem) else { continue };
            let answer_name = format!("{stem}_output{number}.txt");
            let read = |name: &str| {
                disk::read(&folder.join(name))
                    .with_context(|| format!("cannot read {}", show(folder.join(name))))
            };
            let answer = if names.contains(&answer_name) { Some(read(&answer_name)?) } else { None };
            let answer = answer.filter(|answer| !answer.trim_ascii().is_empty());
            cases.push(([name.clone(), answer_name], CaseData { input: read(name)?, answer }));
        }
        self.folders.push(in_memory(folder, source, "competitest", cases));
        Ok(())
    }
}

/// The number in CompetiTest's `paint_input3.txt`, where `stem` is the source's.
pub fn competitest_number<'a>(name: &'a str, stem: &str) -> Option<&'a str> {
    let number = name.strip_prefix(stem)?.strip_prefix("_input")?.strip_suffix(".txt")?;
    if is_number(number.as_bytes()) { Some(number) } else { None }
}

/// CPH's file for the source, and the problem of the catalogue that its address names.
pub(super) fn cph_problem(source: &Path) -> Option<(PathBuf, ListedProblem)> {
    let file = cph_file(source)?;
    let problem: CphProblem = serde_json::from_slice(&decode(&disk::read(&file).ok()?)).ok()?;
    let (_, after) = problem.url.split_once(USACO_SITE)?.1.split_once("cpid=")?;
    let cpid = after.split(|digit: char| !digit.is_ascii_digit()).next()?;
    Some((file, catalogue::by_cpid(cpid)?))
}

/// The newest `SOURCE_HASH.prob`, which older versions start with a dot. The hash is of a path that may have changed.
fn cph_file(source: &Path) -> Option<PathBuf> {
    let start = format!("{}_", source.file_name()?.to_string_lossy());
    let is_for_source = |name: &str| {
        let visible = name.strip_prefix('.').unwrap_or(name);
        let hash = visible.strip_prefix(&start).and_then(|rest| rest.strip_suffix(".prob"));
        hash.is_some_and(|hash| hash.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    accesses::will_list(&source.with_file_name(CPH_FOLDER));
    let entries = source.with_file_name(CPH_FOLDER).read_dir().ok()?.flatten();
    let files =
        entries.filter(|entry| is_for_source(&entry.file_name().to_string_lossy())).map(|entry| entry.path());
    files.max_by_key(|file| disk::modified(file))
}

impl Folder {
    /// Inputs that cowbatch made for a problem's file, as `1.in`, `2.in` and so on.
    pub fn of_made(file: &Path, inputs: impl Iterator<Item = CaseData>) -> Self {
        let named =
            (1..).zip(inputs).map(|(number, case)| ([format!("{number}.in"), format!("{number}.ans")], case));
        let mut folder = in_memory(parent(file), file, "made", named.collect());
        folder.cases.iter_mut().zip(0..).for_each(|(case, id)| case.id = id);
        folder
    }
}

/// `cases` come with the names of their input and their answer.
fn in_memory(path: &Path, origin: &Path, editor: &str, cases: Vec<([String; 2], CaseData)>) -> Folder {
    let mut files: Vec<Vec<u8>> = Vec::new();
    let mut entry = |name: &str, bytes: Vec<u8>| {
        files.push(bytes);
        Entry::new(name.as_ref(), EntryKind::Packed(files.len() as u32 - 1))
    };
    let (mut inputs, mut answers): (Vec<Entry>, Vec<Option<Entry>>) = Default::default();
    for ([input_name, answer_name], CaseData { input, answer }) in cases {
        inputs.push(entry(&input_name, input));
        answers.push(answer.map(|answer| entry(&answer_name, answer)));
    }
    let mut pairing = Pairing::new(inputs, &[]);
    for (index, answer) in answers.into_iter().enumerate() {
        answer.into_iter().for_each(|answer| pairing.add_answer(index, answer, AnswerSource::Named));
    }
    Folder {
        path: path.to_owned(),
        real: here(path).canonicalize().unwrap_or_default(),
        mirror: editor.into(),
        numbered: pairing.cases.len() + 1,
        cases: pairing.cases,
        storage: Storage::Memory(origin.to_owned(), Arc::new(files)),
        ..Folder::default()
    }
}
