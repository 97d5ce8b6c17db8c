//! `cowbatch.toml`.

use crate::support::*;

/// Every later release must read this file as this one does.
#[test]
fn a_configuration_of_format_1_opens_whole() {
    let tree = Tree::new(&[("p/cowbatch.toml", include_str!("../fixtures/stored/config-1.toml"))]);
    tree.write("p/src/adder.py", "echo ' 0.5'").script("p/lenient", "grep -qE '0.5|other' $2");
    for (name, answer) in [("any", "other"), ("half", "0.5001"), ("sum", "0.5")] {
        tree.write(format!("p/{name}.in"), "").write(format!("p/{name}.ans"), answer);
    }
    tree.shell("cd p && cowbatch run . --format json").passes(3);
    tree.json("run p --config p/cowbatch.toml").passes(3);
    tree.json("run p").gives("unknown-program unknown-program unknown-program");

    for (script, verdict, message) in [
        ("while :; do :; done", "time-limit", "more than 2.5 s"),
        ("echo std::bad_alloc >&2; exit 1", "memory-limit", "the limit is 128 MB"),
        ("echo 0.5 >sum.out", "no-output", "the output is empty"),
        ("if", "compile-error", "does not compile"),
    ] {
        tree.write("p/src/adder.py", script)
            .json("run p/sum.in --config p/cowbatch.toml")
            .gives(verdict)
            .says(message);
    }
}

/// The same for the keys that came with version 0.2.
#[test]
fn a_configuration_with_patterns_and_a_new_language_opens_whole() {
    let tree = Tree::new(&[
        ("cowbatch.toml", include_str!("../fixtures/stored/config-1-with-patterns.toml")),
        ("echo.shell", "cat"),
    ]);
    tree.write("q/a.dat", "1\n").write("key/a.res", "1\n").write("q/b.dat", "1\n").write("q/free.dat", "1\n");
    tree.json("run . -s echo.shell").gives("passed error solved");
}

#[test]
fn flags_win() {
    let tree = Tree::sums();
    tree.write(
        "cowbatch.toml",
        "\u{feff}[programs.T]\r\nsolution = 'spin'\r\ntime-limit = 0.1\r\ncompare = 'tokens'\r\n",
    );
    tree.script("spin", "while :; do :; done");
    tree.json("run t/1.in").gives("time-limit").says("more than 0.1 s");
    tree.json("run t/1.in -t 0.2").gives("time-limit").says("more than 0.2 s");
    tree.json("run t/1.in -c \"echo ' 3'\"").passes(1);
    tree.json("run t/1.in -c \"echo ' 3'\" --compare usaco").gives("wrong-answer");
}

#[test]
fn a_fault_is_named_with_its_line_before_anything_runs() {
    for (config, message) in [
        ("[programs.a]\n\ntimelimit = 3", "line 3: unknown field `timelimit`"),
        ("\n[program.a]", "line 2: unknown field `program`"),
        ("[programs.a]\ntime-limit = -1", "line 2: expected a number of seconds"),
        ("[programs.a]\ncompare = 'loose'", "line 2: unknown variant `loose`"),
        ("\n\n[languages.cobol]", "line 3: unknown language `cobol`"),
        ("[programs.rocks]\n[programs.rockgame]", "line 1: this program has another table"),
        (
            "[programs.a]\nchecker = 'x'\ntolerance = 1",
            "line 1: a checker and a comparison exclude each other",
        ),
        ("[programs.a]\ntime-limit = '2s'", "line 2: expected a number of seconds"),
        ("require-answers = 1", "line 1: found integer `1`, expected true or false"),
        ("\n= 1", "line 2: "),
    ] {
        let tree = Tree::new(&[("lamps.in", LAMPS), ("cowbatch.toml", config)]);
        tree.run("run .").exits(2).warns(&format!("cowbatch.toml: {message}"));
        assert!(!tree.has("lamps.out"));
    }
    Tree::sums().run("run t --config absent.toml").exits(2).warns("cannot read absent.toml");
}
