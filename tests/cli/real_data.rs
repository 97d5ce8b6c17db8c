//! Real contest files, on scratch copies.

use crate::stress::wrong_lamps;
use crate::support::*;

fn copy_of(folder: &str) -> Tree {
    let tree = Tree::new(&[]);
    tree.copy_in(shared_data().join(folder));
    tree
}

#[test]
fn the_grader_s_lamps_tests_pass() {
    needs!(shared_data());
    let tree = copy_of("lamps-grader");
    let before = tree.files("");
    tree.json("run lamps-grader -p lamps").passes(8);
    assert_eq!(tree.files(""), before);
}

#[test]
fn the_grader_s_lamps_tests_let_every_wrong_fixture_through() {
    needs!(shared_data(), "gcc");
    let tree = copy_of("lamps-grader");
    assert!(wrong_lamps().len() >= 6);
    for solution in wrong_lamps() {
        tree.json(&format!("stress lamps -s {solution} --seed 1")).gives("wrong-answer");
        tree.json(&format!("run lamps-grader -p lamps -s {solution}")).passes(8);
    }
}

#[test]
fn of_the_typed_files_only_the_empty_output_changes() {
    needs!(shared_data());
    let tree = copy_of("lamps-typed");
    let before = tree.files("lamps-typed");
    tree.run("run lamps-typed").exits(0).says("6 cases: 5 passed, 1 solved");
    let mut changed = tree.files("lamps-typed");
    changed.retain(|path, bytes| before.get(path) != Some(bytes));
    assert_eq!(Vec::from_iter(changed.keys()), ["crlf-indented/.cowbatch", "crlf-indented/lamps.out"]);
}

#[test]
fn list_pairs_every_contest_case() {
    needs!(shared_data());
    copy_of("contest").run("list 'contest/*'").exits(0).says("40 cases: 40 with an answer");
}

#[test]
fn our_solutions_pass_the_four_contest_sets() {
    needs!(shared_data(), "g++", "javac", "python3");
    let tree = copy_of("contest");
    for (set, solution) in [
        ("cowsignal_bronze_dec16", "cowsignal.cpp"),
        ("prob2_bronze_dec20", "prob2.py"),
        ("ctiming", "Timing.java"),
        ("whereami_bronze_dec19.zip", "whereami.py"),
    ] {
        tree.json(&format!("run contest/{set} -s {}", fixture(&format!("contest/{solution}")))).passes(10);
    }
    tree.json(&format!("run contest 'contest/*.zip' --solutions {}", fixture("contest"))).passes(40);
}

#[test]
fn right_solutions_get_no_finding() {
    needs!(shared_data(), "g++", "javac", "python3");
    let ran = copy_of("contest")
        .json(&format!("debug contest 'contest/*.zip' --solutions {}", fixture("contest")))
        .passes(40);
    assert_eq!((&ran.document()["findings"], &*ran.err), (&serde_json::json!([]), ""));
}

#[test]
fn real_failing_tests_shrink_to_a_few_valid_lines() {
    needs!(shared_data(), "g++", "python3");
    let problems = "factory_bronze_open19 speeding_bronze_dec15 sleeping_in_the_class_bronze_feb22";
    let arguments =
        format!("{} {problems}", shlex::try_quote(shared_data().join("formats").to_str().unwrap()).unwrap());
    let ran =
        Ran::of(&mut Tree::new(&[]).program(format!("{PROJECT}/scripts/benchmark-formats"), &arguments))
            .exits(0);
    ran.says("at most 20 lines | 3 of 3 |").says("on a valid input | 3 of 3 |");
}
