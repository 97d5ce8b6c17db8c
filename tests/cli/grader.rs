//! A pass here is a pass on the grader: files or standard I/O, as the contest wanted.

use crate::support::*;

const FAILS: &str = "USACO's grader would fail";

fn with_files(input: &str, output: &str) -> String {
    format!("open('{output}', 'w').write(open('{input}').read())")
}

fn download(folder: &str) -> Tree {
    let tree = Tree::new(&[]);
    for number in ["1", "2"] {
        tree.write(format!("{folder}/{number}.in"), number).write(format!("{folder}/{number}.out"), number);
    }
    tree
}

#[test]
fn a_solution_keeps_its_verdict_and_gets_one_warning_if_the_grader_would_fail_it() {
    needs!(PYTHON);
    let either_way = format!(
        "import os\nif os.path.exists('prob1.in'): {}\nelse: print(input())",
        with_files("prob1.in", "prob1.out")
    );
    for (folder, source, warnings) in [
        ("paint_bronze_dec15", with_files("paint.in", "paint.out"), 0),
        ("paint_bronze_dec15", "print(input())".into(), 1),
        ("paint_bronze_dec15", with_files("pain.in", "paint.out"), 1),
        ("paint_bronze_dec15", "open('paint.out', 'w').write(input())".into(), 1),
        ("prob1_bronze_dec20", "print(input())".into(), 0),
        ("prob1_bronze_dec20", with_files("prob1.in", "prob1.out"), 1),
        ("prob1_bronze_dec20", either_way, 0),
        ("t", with_files("input.txt", "output.txt"), 1),
    ] {
        let tree = download(folder);
        let ran = tree
            .write("s.py", &source)
            .write("input.txt", "a leftover")
            .json(&format!("run {folder} -s s.py"))
            .passes(2);
        assert_eq!(ran.err.matches(FAILS).count(), warnings, "{folder}: {source}");
    }
}

#[test]
fn with_io_file_only_the_known_name_is_offered() {
    needs!(PYTHON);
    let tree = download("paint_bronze_dec15");
    for (input, output, verdict) in [
        ("paint.in", "paint.out", "passed"),
        ("pain.in", "paint.out", "runtime-error"),
        ("paint.in", "pain.out", "no-output"),
    ] {
        tree.write("s.py", with_files(input, output))
            .json("run paint_bronze_dec15/1.in -s s.py --io file")
            .gives(verdict);
    }
}

#[test]
fn a_checker_that_gives_part_of_the_score_is_no_pass() {
    needs!(PYTHON);
    let tree = Tree::sums();
    for (source, verdict) in [
        ("print(1.0)", "passed"),
        ("print('ok 0 differences')", "passed"),
        ("print(0.5)", "wrong-answer"),
        ("import sys; sys.stderr.write('partially correct (0)')", "wrong-answer"),
        ("import sys; sys.stderr.write('points 0.5')", "wrong-answer"),
        ("import sys; sys.stderr.write('points 1'); sys.exit(7)", "wrong-answer"),
    ] {
        let start = "import sys\nsaid = open(sys.argv[2]).read().split()\nif said != ['4']: sys.exit(said != ['3'])\n";
        tree.write("checker.py", format!("{start}{source}"));
        tree.json("run t/1.in -c 'echo 4' --checker checker.py").gives(verdict);
    }
}

#[test]
fn a_tolerance_that_accepts_anything_is_warned_of() {
    Tree::sums().run("run t/1.in -c 'echo 3' --tolerance 1e4").exits(0).warns("did you mean 1e-4?");
}

#[test]
fn a_data_file_beside_the_input_is_there_in_a_zip_too() {
    needs!(PYTHON);
    let files = [("t/1.in", ""), ("t/1.ans", "moo\n"), ("t/dict.txt", "moo\n")];
    let tree = Tree::new(&files);
    tree.zip("t.zip", &files)
        .write("src/s.py", "print(open('dict.txt').read(), end='')")
        .json("run t t.zip -s src/s.py")
        .passes(2);
}

#[test]
fn what_a_failing_solution_printed_is_shown() {
    needs!(PYTHON);
    let tree = Tree::sums();
    tree.write("crash.py", "for step in range(99): print('step', step)\n1 / 0");
    tree.run("run t/1.in -s crash.py").exits(1).says("step 98").omits("step 1\n").omits("--program");
    tree.write("files.py", "print('n is 1')\nopen('x.out', 'w').write('5')")
        .run("run t/1.in -s files.py")
        .exits(1)
        .says("n is 1");
    tree.write("old.py", "'''\nLANG: PYTHON2\n'''\nprint 3")
        .json("run t/1.in -s old.py")
        .gives("compile-error")
        .says("runs Python 3");
}
