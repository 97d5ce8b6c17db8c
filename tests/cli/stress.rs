//! Hunting for a small input that breaks a solution.

use crate::support::*;

/// The wrong solutions among the fixtures, as arguments.
pub fn wrong_lamps() -> Vec<String> {
    let names = fixtures("lamps").into_iter().filter(|name| name.ends_with(".c") && name != "right.c");
    names.map(|name| fixture(&format!("lamps/{name}"))).collect()
}

#[test]
fn each_wrong_lamps_solution_is_found_and_shrunk_to_a_handful_of_numbers() {
    needs!("gcc");
    let tree = Tree::new(&[]);
    assert!(wrong_lamps().len() >= 6);
    for solution in wrong_lamps() {
        for seed in 1..=3 {
            let ran = tree.json(&format!("stress lamps -s {solution} --seed {seed}")).gives("wrong-answer");
            let input = ran.document()["input_text"].as_str().unwrap().to_owned();
            let most = if solution.contains("short-lists") { 4 + 13 } else { 5 };
            assert!(input.split_whitespace().count() <= most, "{solution}: {input}");
        }
    }
}

#[test]
fn the_report_shows_the_input_the_diff_and_a_replay_that_works() {
    needs!("gcc");
    let tree = Tree::new(&[]);
    tree.copy_in(format!("{PROJECT}/tests/fixtures/lamps"));
    let without_figures = |ran: Ran| {
        regex_lite::Regex::new(r" \(\d.* MB\)").unwrap().replace(&ran.exits(1).out, "").into_owned()
    };
    let first = without_figures(tree.shell("cowbatch stress lamps -s lamps/at-most-c.c --seed 1"));
    insta::assert_snapshot!(first);

    let unseeded = without_figures(tree.shell("cowbatch stress lamps -s lamps/last-lamp-unchecked.c"));
    let replay = unseeded.lines().find_map(|line| line.strip_prefix("replay: ")).unwrap();
    assert_eq!(without_figures(tree.shell(replay)), unseeded);
}

#[test]
fn a_saved_case_fails_until_the_bug_is_fixed_and_overwrites_nothing() {
    needs!("gcc");
    let tree = Tree::new(&[("found/lamps.1.out", "mine")]);
    let (wrong, right) = (fixture("lamps/any-c.c"), fixture("lamps/right.c"));
    for _ in 0..2 {
        tree.run(&format!("stress lamps -s {wrong} --seed 1 --save found"))
            .exits(1)
            .says("saved: found/lamps.2.in");
    }
    assert_eq!(Vec::from_iter(tree.files("found").into_keys()), ["lamps.1.out", "lamps.2.ans", "lamps.2.in"]);
    tree.json(&format!("run found -s {wrong} --strict")).gives("wrong-answer");
    tree.json(&format!("run found -s {right}")).passes(1);
}

#[test]
fn right_solutions_are_cleared_and_a_game_wrong_only_at_15_is_found() {
    needs!("gcc");
    let tree = Tree::new(&[]);
    tree.run(&format!("stress lamps -s {} --count 600", fixture("lamps/right.c")))
        .exits(0)
        .says("nothing found in 600 cases");
    tree.copy_in(format!("{PROJECT}/tests/fixtures/rockgame.c"))
        .write("short.c", "#define SHORT\n#include \"rockgame.c\"");
    tree.run("stress rocks -s rockgame.c").exits(0).says("nothing found in 15 cases");
    assert_eq!(
        tree.json("stress rockgame -s short.c").gives("wrong-answer").document()["input_text"],
        "15\n"
    );
}

#[test]
fn shrinking_keeps_the_verdict() {
    let tree = Tree::new(&[]);
    tree.script("mine", "read n; [ $n -lt 6 ] || exit 1; echo wrong").script("nine", "echo 9");
    let ran = tree.json("stress rockgame -s mine --generator nine --count 1").gives("runtime-error");
    assert_eq!(ran.document()["input_text"], "6\n");
}

/// Sums, by a solution that is wrong whenever its first number is a multiple of 7.
fn other_problem() -> Tree {
    let tree = Tree::new(&[]);
    tree.script("generate", "echo $((1010 - $1)) 1")
        .script("sure", "read a b <sum.in; echo $((a + b)) >sum.out");
    tree.script("mine", "read a b; echo $((a + b + (a % 7 == 0)))");
    tree
}

#[test]
fn any_problem_can_be_hunted_and_the_shortest_failure_is_reported() {
    let tree = other_problem();
    let hunt = |flags: &str| {
        tree.json(&format!("stress sum --generator generate --reference sure --seed 0 --count 30 {flags}"))
    };
    for jobs in [1, 5] {
        let document = hunt(&format!("-s mine -j {jobs} --save found")).gives("wrong-answer").document();
        assert_eq!((&document["input_text"], &document["tried"]), (&"994 1\n".into(), &30.into()));
    }
    assert_eq!(tree.read("found/sum.1.ans"), "995\n");
    assert_eq!(hunt("-s sure").exits(0).document()["summary"]["passed"], 30);
    tree.script("lenient", "grep -q '^[0-9][0-9]*$' \"$2\"");
    hunt("-s mine --checker lenient").exits(0);
}

#[test]
fn a_generator_or_reference_that_fails_is_never_the_solution_s_fault() {
    let tree = other_problem();
    tree.script("crash", "exit 1").script("silent", "true").write("broken.rs", "fn");
    for tool in ["crash", "silent", "broken.rs"] {
        tree.json(&format!("stress sum -s mine --generator {tool} --reference sure"))
            .gives("error")
            .says("the generator");
    }
    for tool in ["crash", "broken.rs"] {
        tree.json(&format!("stress sum -s mine --generator generate --reference {tool}"))
            .gives("error")
            .says("the reference");
    }
    tree.json("stress lamps -s mine --generator generate").gives("error").says("the generator failed");
}

#[test]
fn a_hunt_that_lacks_something_says_what() {
    let tree = other_problem();
    tree.run("stress lamps").exits(2).warns("--solution");
    tree.run("stress sum -s mine").exits(2).warns("--generator");
    tree.run("stress sum -s mine --generator generate --count 5").exits(0).says("answers were not checked");
}
