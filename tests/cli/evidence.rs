//! `debug` and `stress` claim only what they saw, and count what they left out.

use crate::support::*;

fn first_finding(tree: &Tree, name: &str, source: &str) -> (String, String) {
    let ran = tree.write(name, source).json(&format!("debug t -s {name}"));
    let first = &ran.document()["findings"][0];
    (first["kind"].as_str().unwrap_or_else(|| panic!("{ran:#?}")).to_owned(), first["line"].to_string())
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_is_seen_although_standard_error_is_redirected_or_closed() {
    needs!("gcc");
    for way in [r#"freopen("log", "w", stderr)"#, "fclose(stderr)", "close(2)"] {
        let source = format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main() {{ int n; scanf(\"%d\", &n); {way};\nvolatile int big = 2147483647 + n * n;\nprintf(\"%d\\n\", 2 * n); }}"
        );
        assert_eq!(
            first_finding(&Tree::doubles(), "s.c", &source),
            ("signed-overflow".into(), "4".into()),
            "{way}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_checked_build_that_hangs_or_cannot_start_is_no_clean_bill() {
    needs!("gcc");
    for (trouble, cause) in [("for (;;);", "too slow, or hung"), ("return 9;", "no report: exit code 9")] {
        let tree = Tree::doubles();
        tree.write("s.c", format!("#include <stdio.h>\nint main() {{\n#ifdef __SANITIZE_ADDRESS__\n{trouble}\n#endif\nputs(\"2\"); }}"));
        let ran = tree
            .run("debug t/1.in -s s.c -t 0.1")
            .exits(0)
            .omits("nothing found")
            .says("1 case did not go through the checks");
        assert!(ran.out.replace('\n', " ").contains(cause), "{}", ran.out);
    }
}

#[test]
fn the_reference_answers_the_cases_that_have_no_answer() {
    let tree = Tree::new(&[("t/1.in", "1\n"), ("t/2.in", "2\n")]);
    tree.script("right", "cat").script("frail", "read n; [ $n = 1 ] && echo 1");
    tree.json("debug t -c 'echo 1' --reference right").gives("passed wrong-answer");
    tree.run("debug t -c 'echo 1' --reference frail")
        .exits(0)
        .says("the reference frail fails on t/2.in")
        .omits("nothing found");
}

#[test]
#[cfg(target_os = "linux")]
fn cpp_idioms_are_not_blamed_for_what_they_did_not_do() {
    needs!("g++");
    let tree = Tree::doubles();
    let multiset = "#include <iostream>\n#include <ext/pb_ds/assoc_container.hpp>\nusing namespace __gnu_pbds;\nint main() { int n; std::cin >> n;\n\
        tree<int, null_type, std::less_equal<int>, rb_tree_tag, tree_order_statistics_node_update> t;\n\
        for (int i = 0; i < 2 * n; i++) t.insert(7);\nstd::cout << t.order_of_key(8); }";
    tree.write("m.cpp", multiset).run("debug t -s m.cpp").exits(0).says("nothing found");
    let sort = "#include <algorithm>\nint main() { int *a = new int[40]();\nstd::sort(a, a + 41); }";
    assert_eq!(first_finding(&tree, "s.cpp", sort), ("out-of-bounds".into(), "3".into()));
}

#[test]
fn a_caught_exception_and_an_unsigned_underflow_get_their_own_names() {
    needs!("javac", PYTHON);
    let tree = Tree::doubles();
    let java = "class A { public static void main(String[] x) {\ntry { Integer.parseInt(\"x\"); } catch (Exception e) { e.printStackTrace(); }\nSystem.out.println(\"no\"); } }";
    let python = "import traceback\ntry: int('x')\nexcept ValueError: traceback.print_exc()\nprint('no')";
    for (name, source) in [("A.java", java), ("a.py", python)] {
        tree.write(name, source)
            .run(&format!("debug t -s {name}"))
            .exits(1)
            .says(":2: caught exception")
            .omits("uncaught");
    }
    let rust = "fn main() {\nprintln!(\"{}\", std::env::args().count() - 2); }";
    assert_eq!(first_finding(&tree, "s.rs", rust), ("integer-overflow".into(), "2".into()));
}

#[test]
fn sleeping_and_varying_are_said_to_be_that() {
    let tree = Tree::doubles();
    tree.script("sleepy", "sleep 2.5; echo 2")
        .run("debug t/1.in -s sleepy -t 0.2")
        .exits(1)
        .says("by the clock")
        .omits("ends after 0.");
    tree.script("fickle", "echo 5$$");
    assert_eq!(tree.json("debug t -s fickle").exits(1).document()["findings"][0]["kind"], "varying-output");
}

#[test]
fn a_broken_validator_is_named_beside_the_findings() {
    needs!(PYTHON);
    let tree = Tree::doubles();
    tree.write("s.py", "input()\n[][0]");
    for (validator, words) in [
        ("assert False", "the validator rejects t/1.in"),
        ("import gone", "crashes on t/1.in (exit code 1: ModuleNotFoundError"),
    ] {
        tree.write("v.py", validator)
            .run("debug t -s s.py --validator v.py")
            .exits(2)
            .says("s.py:2")
            .warns(words)
            .warns("v.py");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_saved_case_comes_with_a_command_that_fails_on_it() {
    needs!("gcc");
    let tree = Tree::doubles();
    let start = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n);";
    for (rest, command) in
        [("volatile int big = 2147483647 + n; printf(\"%d\", 2 * n); }", "debug"), ("return 3; }", "run")]
    {
        let ran = tree
            .write("s.c", format!("{start}{rest}"))
            .run("debug t -s s.c --save f")
            .exits(1)
            .says("shrinking was tried");
        let line =
            ran.out.lines().find_map(|line| line.strip_prefix("until it is fixed, this fails: ")).unwrap();
        assert!(line.starts_with(&format!("cowbatch {command} f/")), "{line}");
        tree.shell(line).exits(1);
    }
}

#[test]
fn stress_counts_what_it_dropped_and_what_came_twice() {
    let tree = Tree::new(&[]);
    tree.script("right", "cat")
        .script("seed", "echo $1")
        .script("three", "echo $(($1 % 3))")
        .script("one", "echo 7");
    tree.script("picky", "read n; [ $n -lt 8 ] || kill -SEGV $$; [ $n -lt 5 ]");
    let stress = |rest: &str| {
        tree.run(&format!("stress x -s right --reference right --seed 0 --count 10 {rest}")).exits(0)
    };
    stress("--generator seed --validator picky")
        .says("dropped 3 inputs: the validator picky rejects them")
        .says("dropped 2 inputs: the validator picky crashes on them")
        .says("\n    5\n")
        .says("nothing found in 5 cases");
    stress("--generator three").says("nothing found in 3 cases").says("tried already");
    stress("--generator one").says("the generator one printed the same input").says("in 1 case ");

    for n in [1, 30, 90] {
        tree.write(format!("t/{n}.in"), format!("{n}\n")).write(format!("t/{n}.ans"), format!("{n}\n"));
    }
    tree.script("frail", "read n; case $n in 1|30|90) echo $n;; *) exit 3;; esac");
    tree.run("stress --like t -s right --reference frail --count 9 --seed 1")
        .says("the reference frail crashes on them");
}
