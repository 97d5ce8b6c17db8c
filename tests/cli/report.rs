//! What a person reads.

use insta::assert_snapshot;

use crate::support::*;

/// A case of each kind that needs no user's program.
fn mixed() -> Tree {
    let tree =
        Tree::new(&[("t/rockgame/1.in", "3\n"), ("t/rockgame/1.out", ROCKS_ANSWER), ("t/paint/1.in", "")]);
    tree.write("t/lamps/1.in", LAMPS).write("t/lamps/1.ans", LAMPS_ANSWER).write("t/lamps/2.in", STILL);
    tree.write("t/lamps/3.in", LAMPS)
        .write("t/lamps/3.ans", LAMPS_ANSWER.replace("0110110110", "0110111110"));
    tree.write("t/lamps/10.in", "10\n1\nx\n");
    tree
}

#[test]
fn passing_cases_fold_into_a_line_a_folder() {
    assert_snapshot!(mixed().run("run t").exits(2).out);
}

#[test]
fn verbose_lists_every_case() {
    assert_snapshot!(mixed().run("run t -v").exits(2).out);
}

#[test]
fn quiet_leaves_only_failures() {
    assert_snapshot!(mixed().run("run t -q").exits(2).out);
    assert_eq!(mixed().run("run t/rockgame -q").exits(0).out, "");
}

#[test]
fn json_has_the_promised_fields() {
    assert_snapshot!(mixed().json("run t").exits(2).out);
}

#[test]
fn colour_marks_the_changed_characters_but_not_in_a_pipe() {
    let tree = mixed();
    assert_snapshot!(tree.run("run t/lamps/3.in --color always").out.replace('\x1b', "␛"));
    tree.run("run t").omits("\x1b");
    tree.json("run t --color always -q").omits("\x1b");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_and_progress() {
    needs!("script");
    let tree = Tree::sums();
    let in_terminal = |line: &str| tree.shell(&format!("TERM=xterm script -qec \"{line}\" /dev/null"));
    tree.script("slow", "sleep 1; read a b; echo $((a + b))");
    in_terminal("cowbatch run t -j 1 -s slow").exits(0).says("] 1/2").says("\x1b[32m2 passed");
    in_terminal("NO_COLOR=1 cowbatch check t").exits(0).says("2 cases: 2 passed").omits("\x1b[32m");
}

#[test]
fn whitespace_faults_are_made_visible() {
    let tree = Tree::new(&[("1.in", ""), ("1.ans", "1 2\n3\n"), ("1.out", "1 2 \n3\n\n")]);
    tree.write("lamps.in", STILL).write("lamps.out", "1111111111\t\n");
    assert_snapshot!(tree.run("check 1.in lamps.in").exits(1).out);
}

#[test]
#[cfg(unix)]
fn a_solution_gets_a_row_of_marks() {
    let tree = Tree::new(&[]);
    for (number, input) in ["echo 1", "echo 2", "true", "exit 3", "while :; do :; done"].iter().enumerate() {
        tree.write(format!("t/{number}.in"), input).write(format!("t/{number}.ans"), "1\n");
    }
    let out = tree.run("run t -p eval -c sh -t 0.2").exits(1).out;
    let figures = regex_lite::Regex::new(r"\d+\.\d\d s|\d+ MB").unwrap();
    assert_snapshot!(figures.replace_all(&out, "[figure]"));
}

#[test]
#[cfg(unix)]
fn control_bytes_from_files_and_programs_are_escaped() {
    let tree = Tree::new(&[("\x1b]0;x\x07/1.in", "\x1b[2J\n"), ("\x1b]0;x\x07/1.ans", "\u{9b}1m\n")]);
    tree.script("noisy", r"printf '\033[31m\377\n'; printf '\033[32m\r' >&2");
    let ran = tree
        .run("run . -s noisy --color always")
        .exits(1)
        .says(r"\x1b]0;x\x07")
        .says(r"\x1b[2J")
        .says(r"\x1b[32m");
    ran.says(r"\xff").omits("\x07").omits("\u{9b}").omits("\x1b[2J");
}

#[test]
fn a_diff_of_two_unlike_huge_files_is_short() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut lines = || String::from_iter((0..500_000).map(|_| format!("{}\n", random.u32(..1000))));
    let ran = Tree::new(&[("1.in", ""), ("1.ans", &lines()), ("1.out", &lines())]).run("check .").exits(1);
    assert!(ran.out.lines().count() < 60, "{}", ran.out);
    ran.says("not shown: 499");
}

#[test]
fn thousands_of_failures_make_a_bounded_report() {
    let tree = Tree::new(&[]);
    (0..2000).for_each(|n| {
        _ = tree.write(format!("lamps/{n}.in"), "3 0 -1 -1").write(format!("lamps/{n}.ans"), "0")
    });
    let ran = tree.run("run lamps").exits(1).says("2000 cases: 2000 bad-answer").warns("1980 more warnings");
    assert!(ran.out.lines().count() + ran.err.lines().count() < 250);
}

#[test]
fn a_closed_pipe_changes_neither_the_work_nor_the_exit_code() {
    for (arguments, code) in [("run t -v", 2), ("run t/lamps/2.in --format json", 0), ("completions zsh", 0)]
    {
        let (tree, (_, closed)) = (mixed(), std::io::pipe().unwrap());
        assert_eq!(Ran::of(tree.command(arguments).stdout(closed)).exits(code).err, "");
        assert_eq!(tree.has("t/lamps/2.out"), arguments.starts_with("run"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_under_the_report_is_trouble() {
    mixed().shell("cowbatch run t/rockgame >/dev/full").exits(2).warns("cannot write to standard output");
}

#[test]
fn lines_stay_paired_and_v_shows_the_whole_diff() {
    let numbers = |from: usize| String::from_iter((from..from + 100).map(|number| format!("{number}\n")));
    let tree = Tree::new(&[("1.in", ""), ("1.ans", &numbers(1)), ("1.out", &numbers(0))]);
    tree.run("check .").exits(1).says("answer line 2 | 2\n    output line 2 | 1\n").omits("| 99");
    tree.run("check . -v").exits(1).says("answer line 100 | 100\n    output line 100 | 99\n");
}

#[test]
fn one_bug_fills_one_screen_and_shows_its_smallest_case() {
    let tree = Tree::new(&[]);
    for k in 1..=10 {
        tree.write(format!("t/{k}.in"), if k == 7 { "-4\n" } else { "1234\n" })
            .write(format!("t/{k}.ans"), "6\n");
    }
    let ran =
        tree.run("run t -c cat").exits(1).says("expected line 1 | 6\n    yours    line 1 | -4\n").omits("@@");
    assert_eq!(ran.out.lines().count(), 10 + 5 + 4, "{}", ran.out);
    assert_eq!(tree.run("run t -c cat -v").out.matches("difference:").count(), 10);
    assert_eq!(tree.json("run t/7.in -c cat").column("diff"), ["@@ -1,1 +1,1 @@\n-6\n+-4\n"]);
}

#[test]
fn a_long_line_shows_the_place_that_differs() {
    let line =
        |odd: &str| format!("{} {odd} {}\n", "10 ".repeat(499).trim_end(), "20 ".repeat(500).trim_end());
    let tree = Tree::new(&[("1.in", ""), ("1.ans", &line("7")), ("1.out", &line("8"))]);
    let out = tree.run("check .").exits(1).says("line 1: word 500: expected `7`, found `8`").out;
    let lines = Vec::from_iter(out.lines().skip_while(|line| !line.contains("output line")));
    assert_eq!(
        lines[0].chars().position(|letter| letter == '8'),
        lines[1].chars().position(|letter| letter == '^')
    );
    assert!(lines[0].chars().count() <= 80);
}
