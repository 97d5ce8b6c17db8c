//! Users' checkers, in testlib's protocol.

use crate::support::*;

#[test]
fn a_checker_gets_input_output_and_answer_with_lf_line_ends() {
    let tree = Tree::new(&[("1.in", "i\r\n"), ("1.ans", "a\r\n")]);
    tree.script("checker", r#"[ "$(cat "$@" | tr '\r\n' 'R,')" = i,o,a, ]"#);
    tree.json(r#"run . -c "printf 'o\r\n'" --checker checker"#).passes(1);
    tree.json("check . --checker checker").passes(1);
}

#[test]
fn only_exit_codes_1_and_2_blame_the_solution() {
    let tree = Tree::sums();
    for (ending, verdict, message) in [
        ("echo too small >&2; exit 1", "wrong-answer", "too small"),
        ("exit 2", "wrong-answer", "the checker rejected it"),
        ("exit 3", "error", "the checker failed: exit code 3"),
        ("kill -ABRT $$", "error", "the checker failed: killed by SIGABRT"),
    ] {
        tree.script("checker", ending)
            .json("run t/1.in -c 'echo 3' --checker checker")
            .gives(verdict)
            .says(message);
    }
}

#[test]
fn a_checker_that_hangs_is_an_error() {
    let tree = Tree::sums();
    tree.script("checker", "sleep 600")
        .json("run t/1.in -c 'echo 3' --checker checker")
        .gives("error")
        .says("the checker failed");
}

#[test]
fn a_checker_s_own_exception_or_compile_error_is_an_error() {
    needs!("python3");
    let tree = Tree::sums();
    for source in ["1 / 0", "not Python at all"] {
        tree.write("checker.py", source).json("run t -c 'echo 3' --checker checker.py").gives("error error");
    }
}

#[test]
fn a_checker_replaces_the_built_in_one_and_needs_no_answer() {
    let tree = Tree::new(&[("lamps.in", LAMPS), ("checker.rs", "fn main() {}")]);
    tree.json("run . -c 'echo anything' --checker checker.rs").passes(1);
}
