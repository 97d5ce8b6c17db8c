//! The sources under `--solutions`, and which of them a case takes.
//!
//! A case's *project* is the nearest folder around it that holds any source.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::clues::{Evidence, SourceClues, Strictness, differ_in_number, words};
use super::problem::{NameOrigin, ProblemName};
use crate::base::disk::parent;
use crate::base::{Pool, accesses, list, show};
use crate::cases::discover::{
    Case, Contest, Folder, LeftOut, Omission, StatedProblem, is_generic, is_group_folder, own_files_under,
    strip_contest, strip_copy_number, trim_generic_words,
};
use crate::judging::Selector;
use crate::judging::settings::ProgramSpec;
use crate::problems::canonical;
use crate::problems::catalogue::ListedProblem;

struct SourceFile {
    path: PathBuf,
    real: PathBuf,
    clues: SourceClues,
    stated: Option<StatedProblem>,
}

impl SourceFile {
    /// What its page says of the download in `folder`. `None` if it has no page, or that is no download.
    fn is_for_download(&self, listed: Option<ListedProblem>, folder: &Folder) -> Option<bool> {
        let stated = self.stated.as_ref()?;
        if listed.is_none() && folder.download().is_none() {
            return None;
        }
        stated.has_download(listed, strip_copy_number(folder.title()?))
    }
}

/// How well a source fits some tests, among those that are as many steps up. The least fits best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    evidence: Evidence,
    folders_alike: Reverse<usize>,
    depth: usize,
}

#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    /// The sources at or below each real folder.
    below: HashMap<PathBuf, Vec<usize>>,
    /// The same for each name that they state.
    named_below: HashMap<String, HashMap<PathBuf, Vec<usize>>>,
    in_folder: HashMap<PathBuf, Vec<usize>>,
    with_page: Vec<usize>,
    /// For each project, the problems that its folders of cases are named for.
    problems_in: HashMap<PathBuf, HashSet<String>>,
    /// Sources that another contest's `prob1` has a better claim to, with the real folder that loses.
    denied: HashSet<(usize, PathBuf)>,
    /// The problems of the catalogue in the run, each with its real folder.
    listed: Vec<(ListedProblem, PathBuf)>,
    /// What the other problems in the run are called.
    other_names: HashSet<String>,
}

impl Sources {
    pub fn under(top: &Path, selector: &Selector, folders: &[Folder]) -> Result<Self> {
        let real_top =
            top.canonicalize().with_context(|| format!("cannot search {} for solutions", show(top)))?;
        accesses::will_list(top);
        ensure!(real_top.is_dir(), "{} is not a folder; `--solution` takes a single file", show(top));
        let mut sources = Self::default();
        let is_solution = |path: &PathBuf| selector.is_source(path) && !selector.is_checker(path);
        let paths: Vec<PathBuf> = own_files_under(top).filter(is_solution).collect();
        let cores = Pool::<()>::new(std::thread::available_parallelism().map_or(1, usize::from));
        let clues = cores.map(paths.len(), |(), index| SourceClues::read(&paths[index], &paths[index]));
        for (path, clues) in paths.into_iter().zip(clues) {
            let (real, stated) = (real_top.join(path.strip_prefix(top)?), StatedProblem::of(&path)?);
            sources.add(SourceFile { clues: clues.with_page(stated.as_ref()), stated, path, real });
        }
        for folder in folders {
            match selector.listed(folder) {
                Some(problem) => sources.listed.push((problem, folder.real.clone())),
                None => sources
                    .other_names
                    .extend(folder.title().map(|title| strip_contest(title).to_lowercase())),
            }
            if let Some(project) = sources.project_of(folder).map(Path::to_owned) {
                let named = named_parts(&folder.real, &project).join("/");
                sources.problems_in.entry(project).or_default().insert(named);
            }
        }
        sources.deny_other_contests(folders);
        Ok(sources)
    }

    fn add(&mut self, file: SourceFile) {
        let index = self.files.len();
        self.with_page.extend(file.stated.as_ref().map(|_| index));
        self.in_folder.entry(parent(&file.real).to_owned()).or_default().push(index);
        for folder in file.real.ancestors().skip(1) {
            self.below.entry(folder.to_owned()).or_default().push(index);
            for (name, _) in &file.clues.names {
                let by_folder = self.named_below.entry(name.clone()).or_default();
                by_folder.entry(folder.to_owned()).or_default().push(index);
            }
        }
        self.files.push(file);
    }

    fn project_of<'a>(&self, folder: &'a Folder) -> Option<&'a Path> {
        folder.real.ancestors().find(|above| self.below.contains_key(*above))
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.named_below.keys()
    }

    /// Whether some source bears this name. A `test.cpp` in another project does not make `test` a problem.
    pub fn knows(&self, name: &str, folder: &Folder) -> bool {
        if self.files.is_empty() {
            return false;
        }
        let Some(by_folder) = self.named_below.get(&canonical(name)) else { return false };
        let Some(project) = self.project_of(folder) else { return !is_generic(name) };
        // Nor does `practice/old/practice.cpp` make a problem of a folder around the projects.
        let is_named = |above: &&Path| above.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        if let Some(above) = project.ancestors().skip(1).find(is_named)
            && let Some(inside) = by_folder.get(above)
        {
            return inside
                .iter()
                .any(|&index| named_parts(parent(&self.files[index].real), above).is_empty());
        }
        !is_generic(name) || by_folder.contains_key(project)
    }

    pub fn is_below_project(&self, folder: &Folder) -> bool {
        self.project_of(folder).is_some_and(|project| project != folder.real)
    }

    /// Numbered cases take the source that stands alone in their folder.
    pub fn only_neighbour(&self, folder: &Folder, case: &Case) -> Option<&Path> {
        match self.in_folder.get(&folder.real)?[..] {
            [index] if case.is_numbered() => Some(&self.files[index].path),
            _ => None,
        }
    }

    /// Each source that has a page beside it, with what that says.
    pub fn stated(&self) -> impl Iterator<Item = (ProgramSpec, StatedProblem)> {
        self.files
            .iter()
            .filter_map(|file| Some((ProgramSpec::File(file.path.clone()), file.stated.clone()?)))
    }

    /// The best sources for the problem of `folder`, with the evidence: those whose page names its download,
    /// or else the nearest that bear its name, or else those named for its title or its number.
    pub fn named_for(
        &self,
        name: Option<&str>,
        listed: Option<ListedProblem>,
        folder: &Folder,
    ) -> Vec<(&Path, Evidence)> {
        let with_page = self.with_page.iter().map(|&index| &self.files[index]);
        let by_page = with_page.filter(|source| source.is_for_download(listed, folder) == Some(true));
        let mut found: Vec<(&SourceFile, Evidence)> =
            by_page.map(|source| (source, Evidence::Page)).collect();
        if let (Some(name), true) = (name, found.is_empty()) {
            let (indexes, _) = self.nearest_indexes(name, folder);
            for index in
                indexes.into_iter().filter(|&index| !self.denied.contains(&(index, folder.real.clone())))
            {
                let source = &self.files[index];
                found.extend(
                    source.clues.evidence(name, Strictness::Exact).map(|evidence| (source, evidence)),
                );
            }
        }
        if let (Some(problem), true) = (listed, found.is_empty()) {
            found = self.by_title(problem, folder);
        }
        found.retain(|(source, _)| source.is_for_download(listed, folder) != Some(false));
        found.into_iter().map(|(source, evidence)| (&*source.path, evidence)).collect()
    }

    /// The nearest sources that are named for the problem's title or its number.
    fn by_title(&self, problem: ListedProblem, folder: &Folder) -> Vec<(&SourceFile, Evidence)> {
        let mut ranked: Vec<((Reverse<usize>, Evidence), &SourceFile)> = Vec::new();
        for source in &self.files {
            let evidence =
                |problem: ListedProblem| source.clues.evidence_for_listed(problem, Strictness::Exact);
            let shared = |real: &Path| real.iter().zip(&source.real).take_while(|(a, b)| a == b).count();
            let Some(own) = evidence(problem) else { continue };
            // A word or a number that fits another problem as well, and as near, tells nothing.
            let is_rival = |(other, real): &(ListedProblem, PathBuf)| {
                let is_as_near = shared(real) >= shared(&folder.real);
                *other != problem
                    && evidence(*other).is_some_and(|theirs| theirs < own || (theirs == own && is_as_near))
            };
            let is_taken = own != Evidence::Title
                && source.clues.names.iter().any(|(name, _)| {
                    self.other_names.contains(name)
                        || self.listed.iter().any(|(other, _)| other.file_name() == Some(name))
                });
            if !is_taken && !self.listed.iter().any(is_rival) {
                ranked.push(((Reverse(shared(&folder.real)), own), source));
            }
        }
        let best = ranked.iter().map(|&(rank, _)| rank).min();
        ranked
            .into_iter()
            .filter(|&(rank, _)| Some(rank) == best)
            .map(|((_, evidence), source)| (source, evidence))
            .collect()
    }

    /// The best sources have the fewest steps up from `folder`, and then the best [`Rank`].
    /// Returns their indexes, and the number of folders that their paths share with `folder`.
    fn nearest_indexes(&self, name: &str, folder: &Folder) -> (Vec<usize>, usize) {
        let Some(by_folder) = self.named_below.get(&canonical(name)) else { return (Vec::new(), 0) };
        for common in folder.real.ancestors() {
            let Some(candidates) = by_folder.get(common) else { continue };
            let contest = |path: &Path| Contest::of(path.strip_prefix(common).unwrap_or(path));
            let (own_contest, own_parts) = (contest(&folder.real), named_parts(&folder.real, common));
            let mut ranked: Vec<(Rank, usize)> = Vec::new();
            for &index in candidates {
                let SourceFile { real: source, clues, .. } = &self.files[index];
                let Some(evidence) = clues.evidence(name, Strictness::Exact) else { continue };
                // A source in a nearer folder was ruled out in an earlier round, so skip it.
                let mut nearer = folder.real.ancestors().take_while(|&above| above != common);
                let is_nearer = nearer.any(|above| source.starts_with(above));
                let parts = named_parts(parent(source), common);
                let is_of_other_week = own_parts
                    .iter()
                    .any(|own| !parts.contains(own) && parts.iter().any(|part| differ_in_number(part, own)));
                if !is_nearer && !is_of_other_week && !contest(source).rules_out(&own_contest, name) {
                    let alike = own_parts
                        .iter()
                        .filter(|&own| parts.contains(own) && canonical(own) != canonical(name))
                        .count();
                    ranked.push((
                        Rank { evidence, folders_alike: Reverse(alike), depth: source.iter().count() },
                        index,
                    ));
                }
            }
            let Some(&(best, _)) = ranked.iter().min() else { continue };
            let mut indexes: Vec<usize> =
                ranked.iter().filter(|(rank, _)| *rank == best).map(|&(_, index)| index).collect();
            let folders: HashSet<&Path> =
                indexes.iter().map(|&index| parent(&self.files[index].real)).collect();
            let is_same_contest =
                |&index: &usize| own_contest.has_date() && contest(&self.files[index].real).has_date();
            if Contest::is_shared_name(name) && folders.len() > 1 {
                // Of the `prob1` in several folders, only those that name this contest can be trusted.
                indexes.retain(is_same_contest);
            }
            return (indexes, common.iter().count());
        }
        (Vec::new(), 0)
    }

    /// Every contest has a `prob1`, so a source of that name goes only to the contest that is nearest to it.
    fn deny_other_contests(&mut self, folders: &[Folder]) {
        let mut claims: HashMap<usize, Vec<(usize, &Folder)>> = HashMap::new();
        for folder in folders {
            let names = folder.cases.iter().flat_map(|case| folder.names(case)).map(|(name, _)| name);
            for name in HashSet::<&str>::from_iter(names.filter(|name| Contest::is_shared_name(name))) {
                let (indexes, shared) = self.nearest_indexes(name, folder);
                for index in indexes {
                    claims.entry(index).or_default().push((shared, folder));
                }
            }
        }
        for (index, claimants) in claims {
            let closest = claimants.iter().map(|&(shared, _)| shared).max();
            let nearest = claimants.iter().filter(|&&(shared, _)| Some(shared) == closest);
            let contests: HashSet<_> = nearest.map(|(_, folder)| contest_identity(folder)).collect();
            for (_, folder) in claimants {
                if contests.len() > 1 || !contests.contains(&contest_identity(folder)) {
                    self.denied.insert((index, folder.real.clone()));
                }
            }
        }
    }

    /// Whether a source that matched by name is only a namesake, outside the project of the folder's numbered cases.
    pub fn is_far(&self, source: &Path, folder: &Folder) -> bool {
        let is_source = |&index: &usize| self.files[index].path == source;
        self.project_of(folder).is_some_and(|project| !self.below[project].iter().any(is_source))
    }

    /// The sources of the case's project that may be for it, though none bears its name.
    pub fn in_project(&self, folder: &Folder, case: &Case, name: Option<&ProblemName>) -> Vec<&Path> {
        let Some(project) = self.project_of(folder) else { return Vec::new() };
        let mut indexes: Vec<usize> = self.below[project].clone();
        if indexes.len() > 1 {
            // A source in a folder with tests of its own belongs to those.
            let is_nested = |source: &SourceFile| {
                let mut folders = parent(&source.real).ancestors().take_while(|&above| above != project);
                folders.any(|above| self.problems_in.contains_key(above))
            };
            let is_numbered = case.is_numbered() || !has_own_name(folder, case);
            indexes.retain(|&index| is_numbered && !is_nested(&self.files[index]));
            if indexes.iter().any(|&index| self.files[index].clues.is_program) {
                indexes.retain(|&index| self.files[index].clues.is_program);
            }
        }
        indexes.retain(|&index| !self.denied.contains(&(index, folder.real.clone())));
        let sources = indexes.into_iter().map(|index| &self.files[index]);
        let sources: Vec<&SourceFile> = sources.collect();
        // Sources that open the files of different problems only share a folder.
        let opened: HashSet<&str> =
            sources.iter().filter_map(|source| source.clues.problem_in_code.as_deref()).collect();
        if opened.len() > 1 {
            return Vec::new();
        }
        // One source that fits shows that the project is about this problem, and so are its other sources.
        let fits = sources.iter().any(|source| self.fits(source, project, folder, case, name));
        if fits { sources.into_iter().map(|source| &*source.path).collect() } else { Vec::new() }
    }

    /// Whether nothing says that a source of the case's project is for another problem.
    fn fits(
        &self,
        source: &SourceFile,
        project: &Path,
        folder: &Folder,
        case: &Case,
        name: Option<&ProblemName>,
    ) -> bool {
        let stem = source.path.file_stem().unwrap_or_default().to_string_lossy();
        if !has_own_name(folder, case) && named_parts(&folder.real, project).is_empty() {
            // If `--program` names the problem, a `fence.cpp` may still be for another, so only a `main.cpp` fits.
            let is_project = |name: &ProblemName| {
                project.file_name().is_some_and(|own| own.eq_ignore_ascii_case(&name.text))
            };
            return name.is_none_or(|name| name.origin != NameOrigin::Flag || is_project(name))
                || is_generic(&stem);
        }
        // A `main.cpp` is for whatever the project is about, if that is one problem.
        let project_name = words(&project.file_name().unwrap_or_default().to_string_lossy()).concat();
        let is_project_s_name = |name: &str| words(name).concat() == project_name;
        let mut evidence = source.clues.names.iter().map(|(_, evidence)| evidence);
        let states_no_name =
            evidence.all(|evidence| matches!(evidence, Evidence::Stem | Evidence::CopyOfStem));
        let names_project = is_project_s_name(&stem) || is_project_s_name(&case.stem().to_string_lossy());
        self.has_one_problem(project, folder, case) && states_no_name && (is_generic(&stem) || names_project)
    }

    fn has_one_problem(&self, project: &Path, folder: &Folder, case: &Case) -> bool {
        if self.problems_in.get(project).is_none_or(|problems| problems.len() != 1) {
            return false;
        }
        if !has_own_name(folder, case) {
            return true;
        }
        let own = case.stem().to_string_lossy();
        folder.cases.len() <= MAX_NAMED_CASES
            && folder.cases.iter().all(|other| same_problem(&other.stem().to_string_lossy(), &own))
    }

    /// The sources that none of the `used` is.
    pub fn left_out(&self, used: &HashSet<&ProgramSpec>) -> Vec<LeftOut> {
        let mut left_out: Vec<LeftOut> = Vec::new();
        for source in
            self.files.iter().filter(|source| !used.contains(&ProgramSpec::File(source.path.clone())))
        {
            let reason = if source.clues.is_program {
                Omission::SourceWithoutTests
            } else {
                Omission::SourceWithoutMain
            };
            left_out.push(LeftOut { file: source.path.clone(), reason });
        }
        left_out
    }

    pub fn describe_all(&self) -> String {
        self.describe(&Vec::from_iter(0..self.files.len()))
    }

    pub fn describe_near(&self, folder: &Folder) -> String {
        self.describe(self.project_of(folder).map_or(&[], |project| &self.below[project]))
    }

    fn describe(&self, indexes: &[usize]) -> String {
        if indexes.is_empty() {
            return "no source was seen".to_owned();
        }
        format!("the sources seen are {}", list(indexes.iter().map(|&index| show(&self.files[index].path))))
    }
}

/// Past this, a folder of named cases is not searched for a second problem.
const MAX_NAMED_CASES: usize = 200;

/// `paint/data/sample/paint-01.in` has none: it only repeats what its problem's folder is called.
fn has_own_name(folder: &Folder, case: &Case) -> bool {
    let stem = case.stem().to_string_lossy();
    let is_in_group = folder.real.file_name().is_some_and(|name| is_group_folder(&name.to_string_lossy()));
    let repeats_title = is_in_group && folder.title().is_some_and(|title| same_problem(&stem, title));
    !folder.is_nameless(case) && !is_generic(&stem) && !repeats_title
}

fn same_problem(stem: &str, other: &str) -> bool {
    let bare =
        |stem: &str| trim_generic_words(stem).trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    bare(stem) == bare(other)
}

/// The folders on the way from `top` to `path` whose names say more than `tests` does.
fn named_parts(path: &Path, top: &Path) -> Vec<String> {
    let parts = path.strip_prefix(top).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    let names = parts.map(|part| part.trim_end_matches(".zip").to_lowercase());
    names.filter(|name| !is_group_folder(name)).collect()
}

/// Two folders are of one contest if they name the same date, or else if they lie in the same named folders.
fn contest_identity(folder: &Folder) -> (Contest, Vec<String>) {
    let contest = Contest::of(&folder.real);
    let mut parts = if contest.has_date() { Vec::new() } else { named_parts(&folder.real, Path::new("")) };
    parts.retain(|part| !Contest::is_shared_name(strip_contest(part)));
    (contest, parts)
}
