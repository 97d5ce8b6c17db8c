//! The console examples of the README and the manual, run as they stand on a copy of what they name.
#![cfg(target_os = "linux")]

use crate::support::*;

fn commands_run_from(page: &str) -> usize {
    let tree = Tree::new(&[]);
    tree.copy_in(format!("{PROJECT}/examples")).copy_in(format!("{PROJECT}/cases"));
    tree.prints_as_shown(&std::fs::read_to_string(format!("{PROJECT}/{page}")).unwrap())
}

#[test]
fn the_readme_s_example_prints_what_it_shows() {
    needs!("g++");
    assert_eq!(commands_run_from("README.md"), 1);
}

#[test]
fn the_example_of_a_folder_prints_what_it_shows() {
    assert_eq!(commands_run_from("docs/files.md"), 4);
}

#[test]
fn the_example_of_a_contest_prints_what_it_shows() {
    needs!("g++");
    assert_eq!(commands_run_from("docs/daily.md"), 4);
}

#[test]
fn the_examples_of_a_wrong_answer_print_what_they_show() {
    needs!(PYTHON);
    assert_eq!(commands_run_from("docs/debug.md") + commands_run_from("docs/judging.md"), 2);
}

#[test]
fn the_examples_of_the_built_in_problems_print_what_they_show() {
    assert_eq!(commands_run_from("docs/problems.md") + commands_run_from("docs/scripting.md"), 3);
}

#[test]
fn each_link_between_pages_leads_to_a_file_and_a_heading() {
    let link = regex_lite::Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|letter| letter.is_alphanumeric() || " -".contains(*letter));
        String::from_iter(kept).trim().to_lowercase().replace(' ', "-")
    };
    let pages = ["*.md", "docs/*.md"].map(|glob| format!("{}/{glob}", glob::Pattern::escape(PROJECT)));
    let mut links = 0;
    for page in pages.iter().flat_map(|glob| glob::glob(glob).unwrap()).flatten() {
        for found in link.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let text = String::from_utf8_lossy(&std::fs::read(&target).expect(&found[0])).into_owned();
            let mut anchors = text.lines().filter(|line| line.starts_with('#')).map(anchor);
            let has_heading = found.get(2).is_none_or(|wanted| anchors.any(|own| own == wanted.as_str()));
            assert!(has_heading, "{}: {}", page.display(), &found[0]);
            links += 1;
        }
    }
    assert!(links > 50);
}
