//! The rows of the table: each submitter, with their sources by problem.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use super::copies::copy_apart;
use super::download::{Content, HEADER_EXTENSIONS, Node, SubmissionReader};
use super::people::{Person, Sorter};
use super::problems::{GradedProblem, problem_of};
use super::roster::Roster;
use crate::base::disk::has_extension;
use crate::base::show;
use crate::cases::discover::{DICTIONARY, is_case_file, natural};
use crate::judging::Selector;
use crate::judging::matching::{Evidence, SourceClues};

/// The files that a class handed in. They are sorted by person once the problems' names are known.
pub struct Submissions {
    top: Node,
    /// Where zips were unpacked.
    unpacked: Vec<TempDir>,
}

pub struct Class {
    /// Those of the roster in its order, and then the others in natural order.
    pub submitters: Vec<Submitter>,
    /// Files that are nobody's.
    pub unowned: Vec<Unmatched>,
    /// Where it is not sure who is who.
    pub doubts: Vec<Doubt>,
    /// Where the copies of sources lie, if there is no cache.
    copies: Vec<TempDir>,
}

#[derive(Default)]
pub struct Submitter {
    pub name: String,
    /// Whether there is a roster that lacks them.
    pub is_off_roster: bool,
    /// By problem.
    pub sources: Vec<Vec<SubmittedFile>>,
    pub unmatched: Vec<Unmatched>,
    /// It holds copies of their sources, and nothing else.
    pub folder: PathBuf,
}

#[derive(Clone)]
pub struct SubmittedFile {
    /// Where it can be read.
    pub path: PathBuf,
    /// As the user knows it.
    pub shown: PathBuf,
    /// Its path within what the submitter handed in.
    pub(super) inside: PathBuf,
    /// The submitter's headers, and their sources that have no `main`.
    pub helpers: Vec<PathBuf>,
}

/// Where it is not sure who is who.
pub enum Doubt {
    NamesNobody(PathBuf),
    MayBeOnePerson(String, String),
    NotOnRoster(String),
    /// Each name that was handed in under, with the name on the roster that it was taken for.
    LooseMatches(Vec<(String, String)>),
}

#[derive(Clone)]
pub struct Unmatched {
    pub file: PathBuf,
    pub reason: String,
}

impl Submissions {
    /// `others` are the run's tests and reports, which may lie in the same folder.
    pub fn read(top: &Path, others: &[&Path], selector: &Selector) -> Result<Self> {
        let mut reader = SubmissionReader::new(others, selector);
        Ok(Self { top: reader.read(top)?, unpacked: reader.unpacked })
    }

    /// The stems of all sources, in lower case.
    pub fn stems(&self, selector: &Selector) -> HashSet<String> {
        let sources = self.top.leaves().into_iter().filter(|(path, _)| selector.is_source(path));
        sources.map(|(_, leaf)| leaf.stem().to_lowercase()).collect()
    }

    pub fn into_class(
        self,
        problems: &[GradedProblem],
        selector: &Selector,
        roster: Option<&Roster>,
    ) -> Result<Class> {
        let mut found = Sorter { problems, selector }.people_in(&self.top);
        let key = |person: &Person| person.name.to_lowercase();
        found.people.sort_by(|a, b| natural(key(a).as_bytes(), key(b).as_bytes()));
        let unowned = found.unowned.iter().filter(|node| !is_expected_clutter(&node.shown));
        let unowned = unowned
            .map(|node| Unmatched { file: node.shown.clone(), reason: why_no_source(&node.shown).to_owned() })
            .collect();
        let mut class = Class { submitters: Vec::new(), unowned, doubts: found.doubts, copies: Vec::new() };

        let listed = |name: &String| Person { name: name.clone(), id: String::new(), nodes: Vec::new() };
        let mut people: Vec<Person> = roster.iter().flat_map(|roster| &roster.names).map(listed).collect();
        let (listed_count, rows) = (people.len(), roster.map(|roster| roster.rows_of(&found.people)));
        let mut loose: Vec<(String, String)> = Vec::new();
        for (index, person) in found.people.into_iter().enumerate() {
            let Some(row) = rows.as_ref().and_then(|rows| rows[index]) else {
                people.push(person);
                continue;
            };
            if row.is_loose {
                loose.push((person.name, people[row.index].name.clone()));
            }
            people[row.index].nodes.extend(person.nodes);
        }
        if roster.is_some() {
            let strangers = people[listed_count..].iter();
            class.doubts = strangers.map(|person| Doubt::NotOnRoster(person.name.clone())).collect();
        }
        if !loose.is_empty() {
            class.doubts.push(Doubt::LooseMatches(loose));
        }
        for (index, person) in people.into_iter().enumerate() {
            let mut submitter = Submitter {
                name: person.name,
                is_off_roster: roster.is_some() && index >= listed_count,
                ..Submitter::default()
            };
            let mut files = files_of(&person.nodes, &mut submitter.unmatched);
            if !files.is_empty() {
                let (folder, temporary) = copy_apart(&mut files, selector)?;
                submitter.folder = folder;
                class.copies.extend(temporary);
            }
            submitter.assign(files, problems, selector);
            class.submitters.push(submitter);
        }
        drop(self.unpacked);
        Ok(class)
    }
}

fn files_of(nodes: &[Node], unmatched: &mut Vec<Unmatched>) -> Vec<SubmittedFile> {
    let mut files: Vec<SubmittedFile> = Vec::new();
    for (inside, leaf) in nodes.iter().flat_map(Node::leaves) {
        match &leaf.content {
            Content::File(path) => files.push(SubmittedFile {
                path: path.clone(),
                shown: leaf.shown.clone(),
                inside,
                helpers: Vec::new(),
            }),
            Content::Fault(reason) => {
                unmatched.push(Unmatched { file: leaf.shown.clone(), reason: reason.clone() })
            }
            Content::Folder(_) => {}
        }
    }
    files
}

impl Submitter {
    /// Gives each source to its problem.
    fn assign(&mut self, files: Vec<SubmittedFile>, problems: &[GradedProblem], selector: &Selector) {
        let paths = files.iter().map(|file| file.path.clone());
        let headers: Vec<PathBuf> = paths.filter(|path| has_extension(path, &HEADER_EXTENSIONS)).collect();
        let files = files
            .into_iter()
            .filter(|file| !is_expected_clutter(&file.path) && !selector.is_checker(&file.path));
        let (sources, others): (Vec<SubmittedFile>, Vec<SubmittedFile>) =
            files.partition(|file| selector.is_source(&file.path));
        for file in others {
            self.unmatched.push(Unmatched { reason: why_no_source(&file.path).to_owned(), file: file.shown });
        }
        let (programs, helpers): (Vec<SubmittedFile>, Vec<SubmittedFile>) =
            sources.into_iter().partition(|file| SourceClues::read(&file.path, &file.inside).is_program);

        self.sources = vec![Vec::new(); problems.len()];
        for program in &programs {
            let is_alike = |helper: &&SubmittedFile| helper.path.extension() == program.path.extension();
            let own_helpers: Vec<&SubmittedFile> = helpers.iter().filter(is_alike).collect();
            // `main.cpp` is for the problem that its `paint.cpp` is named for.
            let by_helper = || {
                let [_only] = &programs[..] else { return None };
                own_helpers.iter().find_map(|helper| problem_of(&helper.path, &helper.inside, problems).ok())
            };
            let own = problem_of(&program.path, &program.inside, problems);
            match own.or_else(|reason| by_helper().ok_or(reason)) {
                Ok(problem) => {
                    let helpers =
                        own_helpers.iter().map(|helper| helper.path.clone()).chain(headers.clone()).collect();
                    self.sources[problem].push(SubmittedFile { helpers, ..program.clone() });
                }
                Err(reason) => self.unmatched.push(Unmatched { file: program.shown.clone(), reason }),
            }
        }
        // A source without `main` that no program could use is an attempt that does not compile.
        for helper in helpers {
            match problem_of(&helper.path, &helper.inside, problems) {
                Ok(problem) if self.sources[problem].is_empty() => self.sources[problem].push(helper),
                _ if programs.iter().any(|program| program.path.extension() == helper.path.extension()) => {}
                _ => {
                    self.unmatched.push(Unmatched { file: helper.shown, reason: "it has no main".to_owned() })
                }
            }
        }
        if let [problem] = problems {
            self.keep_named_for(problem);
        }
    }

    /// With one problem every source may be for it, but if some are named for it, only those are.
    fn keep_named_for(&mut self, problem: &GradedProblem) {
        let rank = |file: &SubmittedFile| {
            let clues = SourceClues::read(&file.path, &file.inside);
            problem.evidence(&clues).map(|evidence| evidence != Evidence::Folder)
        };
        let best = self.sources[0].iter().map(rank).max().flatten();
        for file in self.sources[0].extract_if(.., |file| rank(file) < best) {
            self.unmatched.push(Unmatched {
                file: file.shown,
                reason: format!("another source is named for {}", show(&problem.title)),
            });
        }
    }
}

/// Headers, tests and what compilers and systems leave: nobody hands these in as a solution.
fn is_expected_clutter(path: &Path) -> bool {
    path.file_name().is_some_and(is_case_file)
        || path.ends_with(DICTIONARY)
        || has_extension(path, &HEADER_EXTENSIONS)
        || has_extension(path, &["class", "o", "pyc", "db", "ini", "iml", "toml", "cfg", "md"])
}

fn why_no_source(path: &Path) -> &'static str {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_backup = name.ends_with(['~', '#']) || has_extension(path, &["bak", "orig", "swp", "save"]);
    if is_backup { "it is an editor's backup" } else { "it is no source in a known language" }
}
