//! Files that a person has touched are never destroyed.

#[cfg(unix)]
use std::process::Stdio;

use crate::support::*;

fn after_a_run() -> Tree {
    let tree = Tree::new(&[("t/a.in", "2\n"), ("t/b.in", "3\n")]);
    tree.json("run t -c 'echo 4'").gives("solved solved");
    tree.backdate(&["t/a.in", "t/b.in", "t/a.out", "t/b.out", "t/.cowbatch"]);
    tree
}

#[test]
fn an_answer_pasted_over_an_equal_output_is_kept_even_after_other_runs() {
    for other_run in ["list t", "run t/b.in -c 'echo 5'"] {
        let tree = after_a_run();
        tree.write("t/a.out", "4\n");
        tree.run(other_run).exits(0);
        tree.run("run t -c 'echo 6'").exits(0).warns("rename it t/a.ans");
        assert_eq!(tree.read("t/a.out.bak"), "4\n");
        tree.run("run t -c 'echo 4'").exits(0).omits("saved again");
        tree.run("run t -c 'echo 7'").exits(0).omits("saved again");
        assert!(!tree.has("t/b.out.bak"));
    }
}

#[test]
fn a_slow_copy_of_a_tree_is_no_paste() {
    let tree = after_a_run();
    tree.write("t/a.in", "2\n").write("t/a.out", "4\n");
    tree.run("run t -c 'echo 6'").exits(0).omits("saved again");
    assert!(!tree.has("t/a.out.bak"));
}

#[test]
fn a_report_with_remarks_is_kept_and_an_untouched_one_is_replaced() {
    needs!(PYTHON);
    let tree = Tree::doubles();
    tree.write("c/a.py", DOUBLE).write("c/b.py", DOUBLE).run("grade t --solutions c --out-dir r").exits(0);
    tree.write("r/a.txt", tree.read("r/a.txt") + "well done\n").write("c/b.py", TRIPLE);
    tree.run("grade t --solutions c --out-dir r").exits(1).warns("r/a.txt.bak");
    assert!(tree.read("r/a.txt.bak").ends_with("well done\n") && !tree.has("r/b.txt.bak"));
}

#[test]
#[cfg(unix)]
fn saves_at_the_same_time_get_different_names() {
    let tree = Tree::new(&[]);
    tree.script("make", "echo $1").script("right", "cat");
    let start = |seed: usize| {
        let line = format!(
            "stress x -c 'echo no' --generator make --reference right --count 1 --seed {seed} --save f"
        );
        tree.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    for mut run in Vec::from_iter((1..=12).map(start)) {
        assert_eq!(run.wait().unwrap().code(), Some(1));
    }
    assert_eq!(tree.files("f").len(), 24);
    tree.json("run f -s right").passes(12);
}
