//! `solve`, `check`, `list`, `accept`, `gen` and `completions`.

use crate::support::*;

#[test]
#[cfg(unix)]
fn solve_is_a_filter() {
    let tree = Tree::new(&[("sample", LAMPS)]);
    assert_eq!(tree.shell("cowbatch solve lamps <sample").exits(0).out, LAMPS_ANSWER);
    assert_eq!(tree.shell("echo 1 | cowbatch solve ROCKS").exits(0).out, "O\nX\nO\n");
    assert_eq!(tree.shell("echo 1 1 | cowbatch solve rockgame --strict").exits(2).out, "");
    tree.shell("echo x | cowbatch solve lamps").exits(2).warns("standard input: line 1: expected the number");
    assert_eq!(tree.run("solve lamps sample").exits(0).out, LAMPS_ANSWER);
    tree.run("solve paint").exits(2).warns("`paint` is not a built-in problem");
}

#[test]
fn another_valid_cycle_passes_and_a_wrong_answer_file_is_blamed() {
    let stuck = "OOO\nOOX\nXOX\nXOO\nXXO\nOXO\nOXX\nXXX\nXOX\n";
    let tree = Tree::new(&[
        ("rocks/1.in", "3"),
        ("rocks/1.ans", ROCKS_ANSWER),
        ("rocks/2.in", "3"),
        ("rocks/2.ans", stuck),
    ]);
    tree.json("run rocks")
        .gives("passed bad-answer")
        .says("rocks/2.ans: line 9: the last state must be all O");
    assert_ne!(tree.read("rocks/1.out"), ROCKS_ANSWER);
    tree.json("run rocks/1.in --compare tokens").gives("wrong-answer");
}

#[test]
fn check_judges_what_is_there_and_writes_nothing() {
    let tree = Tree::sums();
    tree.write("t/1.out", "3\n").write("t/2.out", "41\n").write("t/3.in", "").write("t/3.ans", "0\n");
    tree.write("t/4.in", "")
        .write("t/4.out", "0\n")
        .write("t/rocks.in", "3")
        .write("t/rocks.out", ROCKS_ANSWER);
    let before = tree.files("");
    tree.json("check t").gives("passed wrong-answer no-output error passed");
    tree.json("check t --skip-unknown").gives("passed wrong-answer no-output skipped passed");
    assert_eq!(tree.files(""), before);
}

#[test]
fn the_comparison_can_be_chosen() {
    let tree = Tree::new(&[]);
    for (number, output) in
        ["0.5 2\n", "0.5 2\r\n", "0.5 2 \n", "0.5001 2\n", "0.5 2.002\n"].iter().enumerate()
    {
        tree.write(format!("{number}.in"), "")
            .write(format!("{number}.ans"), "0.5 2\n")
            .write(format!("{number}.out"), output);
    }
    let exact = if cfg!(windows) { 2 } else { 1 };
    for (flags, right) in
        [("--compare exact", exact), ("", 2), ("--compare tokens", 3), ("--tolerance 1e-3", 4)]
    {
        tree.json(&format!("check . {flags}"))
            .gives(&("passed ".repeat(right) + &"wrong-answer ".repeat(5 - right)));
    }
}

#[test]
fn list_explains_and_writes_nothing() {
    let tree = Tree::new(&[
        ("a/lamps.in", LAMPS),
        ("b/rocks.in", "3"),
        ("b/rocks.out", ROCKS_ANSWER),
        ("c/x.in", ""),
    ]);
    let before = tree.files("");
    insta::assert_snapshot!(tree.run("list a b c").exits(0).out);
    assert_eq!(tree.json("list a --out-dir o").column("output"), ["o/lamps.out"]);
    assert_eq!(tree.files(""), before);
}

#[test]
fn accept_makes_our_outputs_the_answers() {
    let tree = Tree::new(&[("1.in", "1\n"), ("2.in", "2\n"), ("3.in", "3\n")]);
    tree.json("run 1.in 2.in -c cat").gives("solved solved");
    tree.run("accept .").exits(0).says("accepted ./1.out as ./1.ans").says("3 cases: 2 accepted");
    assert!(!tree.has("3.ans"));
    tree.json("run . -c 'echo 2'").gives("wrong-answer passed solved");
}

#[test]
fn accept_replaces_an_answer_only_with_overwrite_and_loses_none() {
    for (answer, kept_as) in [("1.ans", "1.ans.bak"), ("1.expected", "1.expected.bak"), ("1.out", "1.out")] {
        let tree = Tree::new(&[("1.in", "new\n"), (answer, "old\n")]);
        tree.json("run . -c cat").gives("wrong-answer");
        let before = tree.files("");
        tree.json("accept .").gives("skipped").warns("--overwrite");
        assert_eq!(tree.files(""), before);
        tree.json("accept . --overwrite").gives("solved");
        assert_eq!([tree.read("1.ans"), tree.read(kept_as)], ["new\n", "old\n"]);
        tree.json("run . -c cat").passes(1);
        assert!(tree.files("").values().any(|bytes| bytes == b"old\n"));
    }
}

#[test]
fn gen_writes_strict_cases_that_depend_on_the_seed_alone() {
    let tree = Tree::new(&[]);
    for name in ["lamps", "rockgame"] {
        for (folder, seed) in [("a", 7), ("b", 7), ("c", 8)] {
            tree.run(&format!("gen {name} {name}/{folder} --count 40 --seed {seed}")).exits(0);
        }
        let [a, b, c] = ["a", "b", "c"].map(|folder| tree.files(&format!("{name}/{folder}")));
        assert!(a == b && a != c && a.contains_key(&format!("{name}.40.ans")));
        tree.json(&format!("run {name}/a --strict")).passes(40);
    }
}

/// Scripts rebuild their cases from a seed, so a new release of a dependency must not change them.
#[test]
fn a_seed_gives_the_bytes_that_it_always_gave() {
    let tree = Tree::new(&[]);
    tree.run("gen lamps t --count 300 --seed 7").exits(0);
    tree.run("gen rockgame t --count 24 --seed 7").exits(0);
    let lamps = [1, 100, 288, 289, 295, 300].map(|number| format!("t/lamps.{number}.in"));
    let games = (15..=24).map(|number| format!("t/rockgame.{number}.in"));
    let inputs = lamps.into_iter().chain(games).map(|name| format!("{name}: {:?}\n", tree.read(&name)));
    insta::assert_snapshot!(inputs.collect::<String>());
}

#[test]
fn gen_overwrites_nothing_unasked() {
    let tree = Tree::new(&[("t/lamps.2.in", "mine")]);
    tree.run("gen lamps t").exits(2).warns("t/lamps.2.in exists");
    assert_eq!(tree.files("t").len(), 1);
    tree.run("gen lamps t --overwrite").exits(0);
    assert_eq!(tree.read("t/lamps.2.in.bak"), "mine");
}

#[test]
fn completions_know_the_flags_in_each_shell() {
    let tree = Tree::new(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        tree.run(&format!("completions {shell}"))
            .exits(0)
            .says("out-dir")
            .says("require-answers")
            .says("grade");
    }
}

#[test]
fn each_help_page_has_an_example() {
    let tree = Tree::new(&[]);
    for command in
        ["", "run", "solve", "check", "list", "accept", "gen", "stress", "debug", "grade", "completions"]
    {
        tree.run(&format!("{command} --help")).exits(0).says("Example");
    }
}

#[test]
fn the_main_help_fits_a_screen_and_list_hides_what_it_ignores() {
    let tree = Tree::new(&[("lamps.in", LAMPS)]);
    let help = tree.run("--help").exits(0).says("For students:").out;
    assert!(help.lines().count() <= 24 && help.lines().all(|line| line.len() <= 80), "{help}");
    tree.run("list --help").exits(0).says("--solutions").omits("--junit").omits("--fail-fast");
    tree.run("list . --junit r.xml --fail-fast").exits(0);
    assert!(!tree.has("r.xml"));
}

#[test]
#[cfg(unix)]
fn the_helper_s_flag_typed_by_hand_removes_nothing() {
    let tree = Tree::new(&[("cowbatch-mine/keep", "")]);
    tree.run("--internal-helper cowbatch-mine").exits(1);
    assert!(tree.has("cowbatch-mine/keep"));
}
