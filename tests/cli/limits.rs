//! Time, memory and output limits, and leaving nothing behind.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use crate::support::*;

/// A fixture's name starts with the verdict that it must earn.
fn earn_their_verdicts(ending: &str) {
    let (tree, names) = (Tree::sums(), fixtures("verdicts"));
    let names = Vec::from_iter(names.iter().filter(|name| name.ends_with(ending)));
    assert!(!names.is_empty());
    for name in names {
        let verdict = name.split('.').next().unwrap();
        let limits = match verdict {
            "time-limit" => "-t 0.1",
            "memory-limit" => "-t 20 -m 64",
            _ => "-t 20",
        };
        println!("{name}");
        tree.json(&format!("run t/1.in {limits} -s {}", fixture(&format!("verdicts/{name}")))).gives(verdict);
        assert!(tree.has_no_scratch());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn c_fixtures_earn_their_verdicts() {
    needs!("gcc");
    earn_their_verdicts(".c");
}

#[test]
fn cpp_fixtures_earn_their_verdicts() {
    needs!("g++");
    earn_their_verdicts(".cpp");
}

#[test]
fn java_fixtures_earn_their_verdicts() {
    needs!("javac");
    earn_their_verdicts(".java");
}

#[test]
fn python_fixtures_earn_their_verdicts() {
    needs!("python3");
    earn_their_verdicts(".py");
}

#[test]
fn rust_fixtures_earn_their_verdicts() {
    earn_their_verdicts(".rs");
}

#[test]
fn memory_figures_are_true_even_when_cowbatch_itself_is_large() {
    let source = "fn main() {
        let megabytes: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
        println!(\"{}\", std::hint::black_box(vec![1_u8; megabytes << 20]).len());
    }";
    let tree = Tree::new(&[("fill.rs", source), ("1.in", "100\n"), ("3.in", "1\n")]);
    tree.write("2.in", "1\n".repeat(20 << 20));
    let peaks = tree.json("run . -s fill.rs -j 1 -t 20").gives("solved solved solved").column("peak_kib");
    let megabytes = Vec::from_iter(peaks.iter().map(|kib| kib.parse::<u64>().unwrap() / 1024));
    assert!(matches!(megabytes[..], [100..=110, 1..=10, 1..=10]), "{megabytes:?}");
}

#[test]
fn cpu_time_counts_and_neither_sleep_nor_a_busy_machine_does() {
    let tree = Tree::new(&[]);
    // Each needs a small part of its limit, and together they crowd each other for far longer.
    tree.script("spin", "sleep 1; i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; echo 1");
    (0..40).for_each(|n| _ = tree.write(format!("{n}.in"), "").write(format!("{n}.ans"), "1\n"));
    let times = tree.json("run . -s spin -t 0.9 -j 40").passes(40).column("cpu_ms");
    assert!(times.iter().all(|time| (1..900).contains(&time.parse().unwrap())), "{times:?}");
}

#[test]
fn output_and_input_past_the_pipe_buffer_are_no_time_out() {
    let text = "0123456789\n".repeat(300_000);
    let tree = Tree::new(&[("1.in", &text), ("1.ans", &text)]);
    tree.json("run . -c cat").passes(1);
    tree.json("run . -c 'head -n 1'").gives("wrong-answer");
}

#[test]
fn a_crash_names_its_signal_or_exit_code_and_shows_bounded_stderr() {
    let tree = Tree::sums();
    tree.script("signal", "kill -SEGV $$").run("run t -s signal").exits(1).says("killed by SIGSEGV");
    let ran = tree.script("code", "seq 999999 >&2; exit 7").run("run t/1.in -s code").exits(1);
    assert!(ran.out.lines().count() < 30);
    ran.says("exit code 7").says("stderr:\n    1\n").says("    999999\n");
}

#[test]
fn a_failed_run_leaves_the_earlier_output() {
    let tree = Tree::sums();
    tree.json("run t/1.in -c 'echo 3'").passes(1);
    tree.json("run t/1.in -c 'sh -c \"echo 4; exit 1\"'").gives("runtime-error");
    tree.json("run t/1.in -c true").gives("no-output");
    assert_eq!(tree.read("t/1.out"), "3\n");
}

#[test]
fn empty_output_is_right_where_the_answer_is_empty() {
    Tree::new(&[("1.in", "0\n"), ("1.ans", "")]).json("run . -c true").passes(1);
}

/// Starts a solution that leaves a child behind, and returns once both run.
fn with_child(tree: &Tree, launch: &str, then: &str, flags: &str) -> (Child, [Pid; 2]) {
    let pids = tree.path("pids").display().to_string();
    tree.script(
        "parent",
        &format!("{launch} sleep 600 &\necho $$ $! >'{pids}.new'; mv '{pids}.new' '{pids}'; {then}"),
    );
    let mut command = tree.command(&format!("run t -j 1 -s parent --format json {flags}"));
    let run = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the solution has started", || tree.has("pids"));
    let pids = Vec::from_iter(
        tree.read("pids").split_whitespace().map(|pid| Pid::from_raw(pid.parse().unwrap()).unwrap()),
    );
    (run, [pids[0], pids[1]])
}

fn all_are_dead(pids: [Pid; 2]) -> bool {
    pids.iter().all(|&pid| test_kill_process(pid).is_err())
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_outlives_its_case() {
    needs!("setsid");
    for (launch, then, verdicts) in [
        ("", "while :; do :; done", "time-limit time-limit"),
        ("setsid", "while :; do :; done", "time-limit time-limit"),
        ("", "echo 3", "passed wrong-answer"),
    ] {
        let tree = Tree::sums();
        let (run, pids) = with_child(&tree, launch, then, "-t 0.3");
        Ran::from(run.wait_with_output().unwrap()).gives(verdicts);
        assert!(all_are_dead(pids) && tree.has_no_scratch());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_kills_everything_removes_the_scratch_and_exits_with_130() {
    let tree = Tree::sums();
    let (run, pids) = with_child(&tree, "", "echo 3; wait", "-t 600");
    kill_process(Pid::from_child(&run), Signal::INT).unwrap();
    let ran = Ran::from(run.wait_with_output().unwrap()).exits(130);
    assert_eq!(ran.column("verdict"), ["skipped"; 2]);
    assert!(all_are_dead(pids) && tree.has_no_scratch() && !tree.has("t/1.out"));
}

#[test]
#[cfg(target_os = "linux")]
fn even_a_killed_cowbatch_leaves_nothing_behind() {
    let tree = Tree::sums();
    let (mut run, pids) = with_child(&tree, "", "wait", "-t 600");
    run.kill().unwrap();
    assert_eq!(run.wait().unwrap().code(), None);
    wait_until("all is cleared away", || all_are_dead(pids) && tree.has_no_scratch());
}
