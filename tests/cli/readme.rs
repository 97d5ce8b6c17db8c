//! The README's console examples, run as they stand on a copy of what they name.
#![cfg(target_os = "linux")]

use crate::support::*;

#[test]
fn the_readme_s_examples_print_what_it_shows() {
    needs!("g++");
    let tree = Tree::new(&[]);
    tree.copy_in(format!("{PROJECT}/examples"));
    assert!(tree.prints_as_shown(&std::fs::read_to_string(format!("{PROJECT}/README.md")).unwrap()) >= 2);
}
