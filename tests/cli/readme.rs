//! The README's console examples, run as they stand on a copy of what they name.
#![cfg(target_os = "linux")]

use crate::support::*;

#[test]
fn the_readme_s_examples_print_what_it_shows() {
    needs!("g++");
    let tree = Tree::new(&[]);
    tree.copy_in(format!("{PROJECT}/examples"));
    let figures = regex_lite::Regex::new(r"\d+\.\d\d s|\d+ MB").unwrap();
    let readme = std::fs::read_to_string(format!("{PROJECT}/README.md")).unwrap();
    let blocks =
        Vec::from_iter(readme.split("```console\n").skip(1).map(|rest| rest.split_once("```").unwrap().0));
    assert!(blocks.len() >= 2);
    for example in blocks.iter().flat_map(|block| block.split("$ ").skip(1)) {
        let (command, shown) = example.split_once('\n').unwrap();
        let printed = tree.shell(&format!("export LC_ALL=C; {command} 2>&1")).out;
        assert_eq!(
            figures.replace_all(&printed, "figure"),
            figures.replace_all(shown, "figure"),
            "{command}"
        );
    }
}
