//! The scripts that the project ships.

use crate::support::*;

fn script(tree: &Tree, name: &str, arguments: &str) -> Ran {
    Ran::of(
        tree.program(format!("{PROJECT}/scripts/{name}"), arguments)
            .env("PARALLEL_HOME", tree.path("../cache")),
    )
}

#[test]
fn regenerate_answers_changes_all_or_nothing_and_keeps_the_old_ones() {
    needs!("bash", "jq");
    let tree = Tree::new(&[
        ("my t/1.in", "1\n"),
        ("my t/1.ans", "old\n"),
        ("my t/a/2.in", "2\n"),
        ("my t/a/3.in", "3\n"),
    ]);
    let before = tree.write("my t/a/3.out", "3\n").files("");
    script(&tree, "regenerate-answers", "'my t' -c 'grep 1'").exits(2).warns("runtime-error \"my t/a/2.in\"");
    script(&tree, "regenerate-answers", "'my t' -s absent.c").exits(2);
    assert_eq!(tree.files(""), before);
    script(&tree, "regenerate-answers", "'my t' -c cat").exits(0).says("3 cases: 2 accepted");
    assert_eq!(
        ["1.ans", "1.ans.bak", "a/2.ans"].map(|name| tree.read(format!("my t/{name}"))),
        ["1\n", "old\n", "2\n"]
    );
}

#[test]
fn run_sharded_gives_the_report_and_the_exit_code_of_one_run() {
    needs!("bash", "jq", "parallel");
    let tree = Tree::new(&[]);
    tree.run("gen lamps 'a {} :::' --count 20").exits(0);
    tree.write("a {} :::/lamps.7.ans", "wrong");
    let merged = script(&tree, "run-sharded", "3 'a {} :::'").exits(1);
    assert_eq!(merged.document(), tree.json("run 'a {} :::'").document());
    script(&tree, "run-sharded", "2 --no-such-flag").exits(2);
}

#[test]
fn the_benchmark_measures_each_runner() {
    needs!("bash", "gcc", "hyperfine", "jq");
    script(&Tree::new(&[]), "benchmark", "20")
        .exits(0)
        .says("| shell loop with `diff` |")
        .says("| cowbatch, built-in solver |");
}
