//! The submitters under `--solutions`: each folder, each zip, and each group of loose sources.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::problems::{GradedProblem, problem_of};
use crate::compile::{self, has_java_main};
use crate::discover::{self, is_case_file, is_hidden, is_zip, natural, own_files_under, strip_copy_number};
use crate::disk;
use crate::select::{Selector, find_words};
use crate::text::{decode_lossy, show};

const MAX_ZIP_BYTES: u64 = 64 << 20;
/// What people add to the name of a second copy.
const VERSION_WORDS: [&str; 8] = ["v", "final", "new", "old", "copy", "fixed", "late", "redo"];
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];

#[derive(Default)]
pub struct Class {
    /// In natural order.
    pub submitters: Vec<Submitter>,
    loose: Vec<SubmittedFile>,
    /// Files that are nobody's.
    pub unowned: Vec<Unmatched>,
    /// Where zips were unpacked, if there is no cache.
    _unpacked: Vec<TempDir>,
}

#[derive(Default)]
pub struct Submitter {
    pub name: String,
    files: Vec<SubmittedFile>,
    /// By problem.
    pub sources: Vec<Vec<SubmittedFile>>,
    pub unmatched: Vec<Unmatched>,
}

/// A file that was handed in.
#[derive(Clone)]
pub struct SubmittedFile {
    /// Where it can be read, which for a file from a zip is in the cache.
    pub path: PathBuf,
    /// As the user knows it.
    pub shown: PathBuf,
    /// Its path in the submitter's folder or zip.
    inside: PathBuf,
}

#[derive(Clone)]
pub struct Unmatched {
    pub file: PathBuf,
    pub reason: String,
}

impl Class {
    /// `others` are the run's tests and reports, which may lie in the same folder.
    pub fn read(top: &Path, others: &[&Path], selector: &Selector) -> Result<Self> {
        let entries =
            top.read_dir().with_context(|| format!("cannot search {} for submissions", show(top)))?;
        let mut paths: Vec<PathBuf> = entries
            .flatten()
            .filter(|entry| !is_hidden(&entry.file_name()))
            .map(|entry| top.join(entry.file_name()))
            .collect();
        paths.sort();
        let mut class = Self::default();
        for path in paths {
            let name = path.file_name().unwrap_or_default();
            if others.iter().any(|other| same_file::is_same_file(other, &path).unwrap_or(false)) {
                continue;
            } else if path.is_dir() {
                class.add(name.to_string_lossy().into_owned(), submitted_files(&path, &path), Vec::new());
            } else if is_zip(&path) {
                class.add_zip(&path);
            } else if selector.is_source(&path) {
                class.loose.push(SubmittedFile { shown: path.clone(), inside: name.into(), path });
            } else if !is_expected_clutter(&path) {
                class.unowned.push(Unmatched { reason: why_no_source(&path).to_owned(), file: path });
            }
        }
        class.loose.retain(|file| !selector.is_checker(&file.path));
        Ok(class)
    }

    fn add(&mut self, name: String, files: Vec<SubmittedFile>, unmatched: Vec<Unmatched>) {
        self.submitters.push(Submitter { name, files, unmatched, sources: Vec::new() });
    }

    fn add_zip(&mut self, zip: &Path) {
        // Beside a folder `ana`, the zip is a submitter of its own.
        let name = if zip.with_extension("").is_dir() { zip.file_name() } else { zip.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        let key = std::path::absolute(zip).unwrap_or_default();
        match discover::read_zip(zip, MAX_ZIP_BYTES)
            .and_then(|files| compile::unpack(key.as_os_str().as_encoded_bytes(), &files))
        {
            Ok((folder, temporary)) => {
                self._unpacked.extend(temporary);
                self.add(name, submitted_files(&folder, zip), Vec::new());
            }
            Err(cause) => self.add(
                name,
                Vec::new(),
                vec![Unmatched { file: zip.to_owned(), reason: format!("{cause:#}") }],
            ),
        }
    }

    /// The stems of all sources, in lower case.
    pub fn stems(&self, selector: &Selector) -> HashSet<String> {
        let files = self.submitters.iter().flat_map(|submitter| &submitter.files).chain(&self.loose);
        let stems =
            files.filter(|file| selector.is_source(&file.path)).filter_map(|file| file.path.file_stem());
        stems.map(|stem| stem.to_string_lossy().to_lowercase()).collect()
    }

    /// Gives the loose sources to their submitters, and every source to its problem.
    pub fn assign(&mut self, problems: &[GradedProblem], selector: &Selector) {
        self.group_loose(problems);
        self.submitters.sort_by(|a, b| {
            natural(a.name.to_lowercase().as_bytes(), b.name.to_lowercase().as_bytes())
                .then_with(|| a.name.cmp(&b.name))
        });
        for submitter in &mut self.submitters {
            submitter.sources = vec![Vec::new(); problems.len()];
            let files = std::mem::take(&mut submitter.files);
            let has_main = |file: &SubmittedFile| is_java(&file.path) && has_java_main(&text_of(&file.path));
            let may_have_helpers = files.iter().any(has_main);
            for file in files
                .into_iter()
                .filter(|file| !is_expected_clutter(&file.path) && !selector.is_checker(&file.path))
            {
                let problem = if !selector.is_source(&file.path) {
                    Err(why_no_source(&file.path).to_owned())
                } else if may_have_helpers
                    && is_java(&file.path)
                    && !has_main(&file)
                    && !names_a_problem(&file, problems)
                {
                    Err("it has no main, so it serves only as a helper".to_owned())
                } else {
                    problem_of(&file.path, &file.inside, problems)
                };
                match problem {
                    Ok(problem) => submitter.sources[problem].push(file),
                    Err(reason) => submitter.unmatched.push(Unmatched { file: file.shown, reason }),
                }
            }
        }
    }

    fn group_loose(&mut self, problems: &[GradedProblem]) {
        let loose = std::mem::take(&mut self.loose);
        let stems: Vec<String> = loose
            .iter()
            .map(|file| file.path.file_stem().unwrap_or_default().to_string_lossy().into_owned())
            .collect();
        let stated: Vec<Option<&str>> =
            stems.iter().map(|stem| name_beside_problem(stem, problems)).collect();
        let mut known: BTreeMap<String, usize> =
            self.submitters.iter().map(|submitter| submitter.name.to_lowercase()).zip(0..).collect();
        // Files that state their owner come first, so that the rest can be matched to a known owner.
        let mut order: Vec<usize> = (0..loose.len()).collect();
        order.sort_by_key(|&index| stated[index].is_none());
        for index in order {
            let name = stated[index]
                .unwrap_or_else(|| name_by_prefix(&stems[index], &stems, &known, problems.len()));
            let at = *known.entry(name.to_lowercase()).or_insert(self.submitters.len());
            if at == self.submitters.len() {
                self.add(name.to_owned(), Vec::new(), Vec::new());
            }
            // A submitter's own name must not pass for a problem's.
            let rest = loose[index]
                .inside
                .to_string_lossy()
                .strip_prefix(name)
                .filter(|rest| !rest.starts_with('.'))
                .map(PathBuf::from);
            self.submitters[at].files.push(SubmittedFile {
                inside: rest.unwrap_or_else(|| loose[index].inside.clone()),
                ..loose[index].clone()
            });
        }
    }
}

/// `ana_paint2` and `paint-ana` give `ana`.
fn name_beside_problem<'a>(stem: &'a str, problems: &[GradedProblem]) -> Option<&'a str> {
    let found = problems
        .iter()
        .filter_map(|problem| find_words(stem, &problem.name.text))
        .max_by_key(|range| range.len())?;
    let sides = [&stem[..found.start], without_version(&stem[found.end..])];
    sides.into_iter().map(|side| side.trim_matches(SEPARATORS)).find(|side| !side.is_empty())
}

/// For a file that names no problem: a known submitter that it starts with, or else its first word if other files share that.
fn name_by_prefix<'a>(
    stem: &'a str,
    stems: &[String],
    known: &BTreeMap<String, usize>,
    problem_count: usize,
) -> &'a str {
    let stem = without_version(stem);
    let prefixes: Vec<&str> = stem
        .match_indices(SEPARATORS)
        .map(|(at, _)| &stem[..at])
        .filter(|prefix| !prefix.is_empty())
        .collect();
    if let Some(prefix) = prefixes.iter().rev().find(|prefix| known.contains_key(&prefix.to_lowercase())) {
        return prefix;
    }
    // With one problem, `student_1` and `student_2` are two people, since each needs just one file.
    let is_shared = |prefix: &&&str| {
        stems
            .iter()
            .filter(|other| other.strip_prefix(**prefix).is_some_and(|rest| rest.starts_with(SEPARATORS)))
            .count()
            > 1
    };
    if problem_count > 1 { prefixes.iter().rev().find(is_shared).unwrap_or(&stem) } else { stem }
}

/// `ana_v2 (1)` gives `ana`.
fn without_version(stem: &str) -> &str {
    let mut stem = strip_copy_number(stem);
    while let Some((rest, last)) = stem.rsplit_once(SEPARATORS)
        && VERSION_WORDS
            .contains(&&*last.trim_end_matches(|digit: char| digit.is_ascii_digit()).to_lowercase())
    {
        stem = rest.trim_end_matches(SEPARATORS);
    }
    stem
}

fn submitted_files(folder: &Path, shown_as: &Path) -> Vec<SubmittedFile> {
    let submitted = |path: PathBuf| {
        let inside = path.strip_prefix(folder).unwrap_or(&path).to_owned();
        SubmittedFile { shown: shown_as.join(&inside), inside, path }
    };
    own_files_under(folder).map(submitted).collect()
}

fn names_a_problem(file: &SubmittedFile, problems: &[GradedProblem]) -> bool {
    problems.iter().any(|problem| {
        find_words(&file.path.file_stem().unwrap_or_default().to_string_lossy(), &problem.name.text).is_some()
    })
}

fn is_java(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("java"))
}

fn text_of(path: &Path) -> String {
    decode_lossy(&disk::read(path).unwrap_or_default())
}

/// Headers, tests and what compilers and systems leave: nobody hands these in as a solution.
fn is_expected_clutter(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    path.file_name().is_some_and(is_case_file)
        || ["h", "hpp", "class", "o", "pyc", "db", "ini", "iml", "toml"]
            .iter()
            .any(|known| extension == *known)
}

fn why_no_source(path: &Path) -> &'static str {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_backup = name.ends_with(['~', '#'])
        || [".bak", ".orig", ".swp", ".save"].iter().any(|ending| name.ends_with(ending));
    if is_backup { "it is an editor's backup" } else { "it is no source in a known language" }
}
