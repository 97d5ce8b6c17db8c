//! `--solutions`: which source a case takes.

use crate::support::*;

/// The solution of each case, where every `.in` and source is given by its path and content.
fn matched(files: &[(&str, &str)]) -> Vec<String> {
    Tree::new(files).json("list . --solutions .").exits(0).column("solution")
}

#[test]
fn numbered_cases_take_the_only_source_in_their_folder() {
    let files = ["paint/1.in", "paint/2.in", "paint/main.cpp", "src/paint.py"].map(|path| (path, ""));
    assert_eq!(matched(&files), ["./paint/main.cpp"; 2]);
    let files = ["paint/1.in", "paint/a.cpp", "paint/b.cpp", "src/paint.py"].map(|path| (path, ""));
    assert_eq!(matched(&files), ["./src/paint.py"]);
}

#[test]
fn the_stem_goes_before_the_header() {
    let files = [
        ("gift1.in", ""),
        ("ride.in", ""),
        ("a.c", "/* PROG: ride */"),
        ("b.c", "// TASK: gift1"),
        ("x/Gift1.java", ""),
    ];
    assert_eq!(matched(&files), ["./x/Gift1.java", "./a.c"]);
}

#[test]
fn the_nearest_source_wins_and_all_of_a_tie_run() {
    let files = ["a/t/ride.in", "a/src/ride.c", "a/old/v1/ride.c", "ride.c"].map(|path| (path, ""));
    assert_eq!(matched(&files), ["./a/src/ride.c"]);
    let tree = Tree::new(&[("ride.in", ""), ("ride.c", ""), ("ride.py", "")]);
    assert_eq!(tree.json("list . --solutions .").column("solution"), ["./ride.c", "./ride.py"]);
}

#[test]
#[cfg(unix)]
fn a_source_goes_before_the_built_in_solver_but_only_when_asked() {
    let tree =
        Tree::new(&[("lamps.in", STILL), ("rocks.in", "1"), ("lamps.rs", "fn main() { println!(\"0\") }")]);
    tree.json("run .").gives("solved solved");
    tree.json("run . --solutions .").gives("wrong-answer solved");
}

#[test]
fn the_built_in_checker_needs_no_answer_file() {
    let tree = Tree::new(&[
        ("rocks.in", "3"),
        ("right", ROCKS_ANSWER),
        ("wrong", &ROCKS_ANSWER.replace("OXX", "XXX")),
    ]);
    tree.json("run . -c 'cat right'").passes(1);
    tree.json("run . -c 'cat wrong'")
        .gives("wrong-answer")
        .says("line 3: a move must change exactly one hole");
}

#[test]
fn a_source_is_matched_despite_a_copy_number_and_by_the_file_that_it_reads() {
    let files = [
        ("t/lamps.in", ""),
        ("t/paint/1.in", ""),
        ("src/lamps (1).py", ""),
        ("src/hw3.py", "open('paint.in')"),
        ("src/hw4.py", "# open('paint.in')"),
        ("t/paint/gen/make.py", "open('paint.in', 'w')"),
    ];
    assert_eq!(matched(&files), ["./src/lamps (1).py", "./src/hw3.py"]);
}

#[test]
fn a_project_s_own_source_beats_a_far_namesake() {
    let files = [("a/pails.in", ""), ("a/src/Milk.cpp", "ifstream in(\"pails.in\");"), ("b/pails.cpp", "")];
    assert_eq!(matched(&files), ["./a/src/Milk.cpp"]);
    assert_eq!(matched(&[("bronze/pails.in", ""), ("silver/pails.cpp", "")]), ["null"]);
    let files = ["p/testData/1.in", "p/src/Adding.java", "q/test/1.in", "q/src/Other.java", "r/test.cpp"];
    assert_eq!(matched(&files.map(|path| (path, ""))), ["./p/src/Adding.java", "./q/src/Other.java"]);
    assert_eq!(matched(&["tests/fence/1.in", "src/paint.cpp"].map(|path| (path, ""))), ["null"]);
}

#[test]
fn contests_do_not_share_a_prob1() {
    let matched = |paths: &[&str]| matched(&Vec::from_iter(paths.iter().map(|&path| (path, ""))));
    let (december, january) = ("prob1_bronze_dec20/1.in", "prob1_bronze_jan21/1.in");
    assert_eq!(matched(&[december, "src/prob1.py", "src/x.py"]), ["./src/prob1.py"]);
    assert_eq!(matched(&[december, january, "src/prob1.py", "src/x.py"]), ["null"; 2]);
    assert_eq!(
        matched(&[december, january, "2021/Jan/prob1.py", "dec20/prob1.py"]),
        ["./dec20/prob1.py", "./2021/Jan/prob1.py"]
    );
    assert_eq!(matched(&["a/prob1/1.in", "a/prob1.py", "b/prob1/1.in"]), ["./a/prob1.py", "null"]);
}

#[test]
fn the_built_in_solver_never_stands_in_unannounced() {
    let tree = Tree::new(&[("t/lamps.in", LAMPS), ("t/lamps.ans", LAMPS_ANSWER), ("src/fence.py", "")]);
    tree.json("run t --solutions src")
        .gives("unknown-program")
        .warns("no source under src matches any case")
        .says("src/fence.py");
    tree.write("t/fence.in", "")
        .run("list t --solutions src")
        .exits(0)
        .warns("the built-in solver stands in for 1 case");
    tree.write("cowbatch.toml", "[programs.lamp]\n[programs.other]");
    let ran = tree
        .run("run t/lamps.in")
        .exits(0)
        .says("(built-in lamps solver)")
        .warns("did you mean [programs.lamps]?");
    ran.omits("programs.other");
}

#[test]
fn numbered_tests_in_a_sub_folder_meet_the_sources_of_their_own_project() {
    let files = ["b/paint/data/1.in", "b/paint/Solution.py", "b/paint/slow.py", "g/paint.py", "g/data.py"];
    assert_eq!(matched(&files.map(|path| (path, ""))), ["./b/paint/Solution.py", "./b/paint/slow.py"]);
    let files = ["paint/data/1.in", "paint/paint.py", "paint/slow.py"];
    assert_eq!(matched(&files.map(|path| (path, ""))), ["./paint/paint.py"]);
    let files = [("p/tests/1.in", ""), ("p/src/A.java", "void main("), ("p/src/Pair.java", "")];
    assert_eq!(matched(&files), ["./p/src/A.java"]);
}

#[test]
fn folders_of_tools_hold_no_solutions() {
    let files = [
        "paint.in",
        "a/b/c/d/paint.py",
        "env/pyvenv.cfg",
        "env/bin/paint.py",
        "out/CMakeCache.txt",
        "out/paint.c",
        "node_modules/paint.py",
    ];
    assert_eq!(matched(&files.map(|path| (path, ""))), ["./a/b/c/d/paint.py"]);
}
