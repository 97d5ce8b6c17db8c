//! Several solutions on one case.

use crate::support::*;

fn two_solutions() -> Tree {
    let tree = Tree::sums();
    tree.write("a/sum.py", "print(sum(map(int, input().split())))").write("b/sum.py", "print(3)");
    tree
}

#[test]
fn each_solution_has_its_own_row_and_entries_and_none_writes_beside_the_input() {
    needs!(PYTHON);
    let tree = two_solutions();
    let before = tree.files("t");
    let ran = tree
        .run("run t -s a/sum.py -s b/sum.py --junit r.xml")
        .exits(1)
        .says("t (a/sum.py): **")
        .says("t (b/sum.py): *x");
    ran.says("wrong-answer t/2.in (b/sum.py)").says("debug t -s b/sum.py");
    assert_eq!(tree.read("r.xml").matches("sum.py)\"").count(), 4);
    let ran = tree.json("run t -p sum --solutions . --out-dir o").gives("passed passed passed wrong-answer");
    assert_eq!(ran.column("output")[2..], ["o/a_sum.py/2.out", "o/b_sum.py/2.out"]);
    assert_eq!(tree.files("t"), before);
}

#[test]
fn without_an_answer_solutions_that_disagree_are_shown_side_by_side() {
    needs!(PYTHON);
    let tree = two_solutions();
    tree.write("u/1.in", "1 2\n").write("u/2.in", "2 2\n");
    let ran = tree
        .run("run u -s a/sum.py -s b/sum.py")
        .exits(0)
        .says("a/sum.py line 1 | 4\n    b/sum.py line 1 | 3\n");
    ran.says("the solutions disagree 1 time").omits("u/1.in");
}
