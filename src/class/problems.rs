//! The problems that a class is graded on: the columns of its table.

use std::collections::HashSet;

use crate::discover::{Case, Contest, Folder, is_generic, strip_contest, trim_generic_words};
use crate::pipeline::{NameOrigin, ProblemName};
use crate::problems::canonical;
use crate::select::Selector;

pub struct GradedProblem {
    /// The name, or where two problems share that, their folders' names.
    pub title: String,
    pub name: ProblemName,
    pub contest: Contest,
    /// The index of each case's folder, and its index there.
    pub cases: Vec<(usize, usize)>,
    folder_name: String,
}

/// The problems of the folders, in order. `stems` are those of the handed-in sources, in lower case.
pub fn problem_names(folders: &[Folder], selector: &Selector, stems: &HashSet<String>) -> Vec<GradedProblem> {
    let mut problems: Vec<GradedProblem> = Vec::new();
    for (folder_index, folder) in folders.iter().enumerate() {
        let folder_name = folder.title().unwrap_or("tests");
        let contest = Contest::of(folder_name.as_ref()).or_else(&folder.path);
        for (case_index, case) in folder.cases.iter().enumerate() {
            let name = name_of(folder, case, selector, stems);
            let is_same = |problem: &&mut GradedProblem| {
                problem.name.text == name.text && !problem.contest.rules_out(&contest, &name.text)
            };
            match problems.iter_mut().rev().find(is_same) {
                Some(problem) => problem.cases.push((folder_index, case_index)),
                None => problems.push(GradedProblem {
                    title: name.text.clone(),
                    name,
                    contest: contest.clone(),
                    cases: vec![(folder_index, case_index)],
                    folder_name: if folder_name.contains(['_', '-', ' ']) {
                        folder_name.to_owned()
                    } else {
                        crate::text::path_text(&folder.path).into_owned()
                    },
                }),
            }
        }
    }
    let titles: Vec<String> = problems.iter().map(|problem| problem.title.clone()).collect();
    for problem in &mut problems {
        if titles.iter().filter(|&title| *title == problem.title).count() > 1 {
            problem.title = problem.folder_name.clone();
        }
    }
    problems
}

/// A name that is known, as for `run`; or else what the case or its folder is called.
fn name_of(folder: &Folder, case: &Case, selector: &Selector, stems: &HashSet<String>) -> ProblemName {
    let title = folder.title().unwrap_or("tests");
    let is_source_name = |name: &str| !is_generic(name) && stems.contains(&name.to_lowercase());
    // A folder further up is the class's or the contest's, whatever it is called.
    let known = selector.problem_name(folder, case, None, is_source_name);
    if let Some(known) =
        known.filter(|known| !matches!(&known.origin, NameOrigin::Folder(name) if name != title))
    {
        return known;
    }
    let stem = case.stem().to_string_lossy();
    let own = trim_generic_words(&stem);
    // `paint.1.in` and `paint.2.in` name their problem, but `a.in` and `b.in` only their cases.
    let shares_name =
        |other: &Case| other.id != case.id && trim_generic_words(&other.stem().to_string_lossy()) == own;
    let is_in_plain_folder = folder.path.file_name().is_some_and(|name| is_generic(&name.to_string_lossy()))
        && title_is_outside(folder, title);
    if !folder.is_nameless(case)
        && own.len() > 1
        && (folder.cases.iter().any(shares_name) || (is_in_plain_folder && own.len() > 2))
    {
        return ProblemName { text: canonical(own), origin: NameOrigin::Input };
    }
    ProblemName { text: canonical(strip_contest(title)), origin: NameOrigin::Folder(title.to_owned()) }
}

/// Whether the folder's title is only that of some folder above the PATH.
fn title_is_outside(folder: &Folder, title: &str) -> bool {
    !folder.path.to_string_lossy().contains(title)
}
