//! `debug` on slips of logic: traps, edits, and what the tests show.
//!
//! Under Wine a program takes so long to start that a long search would end by the clock, so those are for Unix.

use serde_json::Value;

use crate::support::*;

#[cfg(target_os = "linux")]
const CPP: &str = "#include <bits/stdc++.h>\nusing namespace std;\n";

/// Each test is written as `input=answer`, with `/` for a line break.
fn tests(cases: &str) -> Tree {
    let tree = Tree::new(&[]);
    for (number, case) in (1..).zip(cases.split(", ")) {
        let (input, answer) = case.split_once('=').unwrap();
        tree.write(format!("t/{number}.in"), input.replace('/', "\n") + "\n");
        tree.write(format!("t/{number}.ans"), answer.replace('/', "\n") + "\n");
    }
    tree
}

fn findings(tree: &Tree, name: &str, source: impl AsRef<[u8]>) -> Vec<Value> {
    tree.write(name, source).json(&format!("debug t -s {name}")).document()["findings"]
        .as_array()
        .unwrap()
        .clone()
}

/// The first finding must be of this kind, on the line that is marked `BUG`, and have these words.
fn first_is(tree: &Tree, name: &str, source: &str, kind: &str, words: &str) {
    let line = source.lines().position(|line| line.contains("BUG")).unwrap() + 1;
    let first = &findings(tree, name, source)[0];
    assert_eq!((&first["kind"], &first["line"]), (&kind.into(), &line.into()), "{first}\n{source}");
    assert!(first["message"].as_str().unwrap().contains(words), "{first}");
}

#[cfg(target_os = "linux")]
fn in_main(body: &str) -> String {
    format!("{CPP}int main() {{\n{body}\n}}\n")
}

#[test]
#[cfg(target_os = "linux")]
fn traps_of_cpp_are_named() {
    needs!("g++");
    let tree = tests("3=3, 6=6, 9=7, 12=7");
    let semicolon = in_main("int n; cin >> n;\nif (n > 7); // BUG\n  n = 7;\ncout << n << endl;");
    first_is(&tree, "a.cpp", &semicolon, "stray-semicolon", "all 4 tests pass");
    first_is(
        &tree,
        "b.cpp",
        &semicolon.replace("<< n", "<< n * n * n"),
        "stray-semicolon",
        "some tests still fail",
    );
    let hidden = format!(
        "{CPP}int n;\nint most() {{ return min(n, 7); }}\nint main() {{\nint k, n; // BUG\ncin >> n; cout << most() << endl;\n}}\n"
    );
    first_is(&tree, "c.cpp", &hidden, "hidden-variable", "from line 3");
    let reads = format!(
        "{CPP}int get() {{ int x; cin >> x; return x; }}\nint main() {{\ncout << minus<int>()(get(), get()) << endl; // BUG\n}}\n"
    );
    first_is(&tests("6 1=5, 9 2=7"), "d.cpp", &reads, "unsequenced", "Read each into a variable");
}

#[test]
#[cfg(target_os = "linux")]
fn an_array_that_is_never_set_is_found_whatever_it_holds() {
    needs!("g++");
    let tree = tests("2=4, 3=6, 5=10");
    let counted = "int n, s = 0; cin >> n;\nint seen[SIZE]; // BUG\nfor (int i = 0; i < n; i++) seen[i]++;\n\
        for (int i = 0; i < SIZE; i++) s += 2 * seen[i];\ncout << s << endl;";
    for size in ["300000", "1000"] {
        let source = in_main(&counted.replace("SIZE", size));
        first_is(&tree, "a.cpp", &source, "uninitialised", "`seen`");
        assert_eq!(findings(&tree, "a.cpp", &source).len(), 1);
    }
    assert_eq!(
        findings(
            &tree,
            "a.cpp",
            in_main(
                &counted.replace("SIZE", "9").replace("];", "] = {};").replace("seen[i] = {}", "seen[i]")
            )
        ),
        [""; 0]
    );
}

#[test]
#[cfg(target_os = "linux")]
fn an_array_that_is_too_small_is_named_where_its_size_is() {
    needs!("gcc");
    let source = "#include <stdio.h>\n#define MOST 10 // BUG\nint ways[MOST];\nint main(void) {\nint n, i; scanf(\"%d\", &n);\n\
        for (i = 1; i <= n; i++) ways[i] = ways[i - 1] + 2;\nprintf(\"%d\\n\", ways[n]);\n}\n";
    let tree = tests("2=4, 9=18, 90000=180000");
    first_is(&tree, "a.c", source, "out-of-bounds", "`ways` is too small: line 6");
    // No size would help an index below 0.
    assert_eq!(findings(&tree, "a.c", source.replace("i = 1", "i = 0"))[0]["line"], 6);
}

#[test]
#[cfg(target_os = "linux")]
fn a_right_program_with_what_looks_like_a_trap_has_no_finding() {
    needs!("g++");
    let source = format!(
        "{CPP}int n, k;\nint get() {{ int x; cin >> x; return x; }}\nint last() {{ return k; }}\nint main() {{\nint k = 0, a[5];\n\
         a[0] = max(get(), get());\nwhile (++k < a[0]);\ncout << k + last() << endl;\n}}\n"
    );
    let tree = tests("1 2=2, 7 3=7");
    tree.write("a.cpp", source).run("debug t -s a.cpp").exits(0).says("nothing found");
    // The compiler warns that `most` may have no value.
    let most = in_main(
        "int a, b, most; cin >> a >> b;\nfor (int i = 0; i < 99; i++) if (i == max(a, b)) most = i;\ncout << most << endl;",
    );
    tree.write("b.cpp", most).run("debug t -s b.cpp").exits(0).says("nothing found");
}

#[test]
#[cfg(unix)]
fn java_s_traps_and_slips_are_named() {
    needs!("javac");
    let in_class = |body: &str| {
        format!(
            "import java.util.*;\npublic class A {{ public static void main(String[] x) {{\nScanner in = new Scanner(System.in);\n{body}\n}} }}\n"
        )
    };
    let boxed = "List<Integer> a = List.of(in.nextInt(), in.nextInt());\nSystem.out.println(a.get(0) == a.get(1)); // BUG";
    first_is(
        &tests("5 5=true, 500 500=true, 1 2=false"),
        "A.java",
        &in_class(boxed),
        "compared-by-identity",
        "a.get(0).equals(a.get(1))",
    );
    let unreset = "int sum = 0;\nfor (int t = in.nextInt(); t > 0; t--) { // BUG\nfor (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();\nSystem.out.println(sum);\n}";
    first_is(
        &tests("1/2 1 2=3, 2/1 4/2 5 6=4/11, 3/1 1/1 2/1 3=1/2/3"),
        "A.java",
        &in_class(unreset),
        "state-not-reset",
        "`sum = 0;`",
    );
}

#[test]
fn python_s_traps_are_named() {
    needs!(PYTHON);
    let rows = "n = int(input())\ngrid = [[0] * n] * n  # BUG\ngrid[0][0] = n\nprint(sum(map(sum, grid)))\n";
    first_is(&tests("2=2, 3=3"), "a.py", rows, "shared-rows", "for _ in range(n)");
    let local = "best = 0\ndef see(x):\n    best = x  # BUG\nsee(int(input()))\nprint(best)\n";
    first_is(&tests("2=2, 3=3"), "a.py", local, "hidden-variable", "`global best`");
}

#[test]
#[cfg(unix)]
fn python_s_slips_are_named() {
    needs!(PYTHON);
    let indented = "total = 0\nfor x in input().split():\n    total += int(x)\n    print(total)  # BUG\n";
    first_is(&tests("4=4, 1 2=3, 5 5 5=15"), "a.py", indented, "small-edit", "to after the loop on line 2");
    let unsorted = "a = list(map(int, input().split()))  # BUG\nprint(a[1])\n";
    first_is(&tests("1 2 3=2, 9 1 5=5, 4 8 2=4, 7 6 1=6"), "a.py", unsorted, "small-edit", "`a.sort()`");
}

#[test]
#[cfg(unix)]
fn a_misspelt_word_is_mended_from_the_reference_s_answer() {
    needs!(PYTHON);
    let right = "n = int(input())\nif n > 5:\n    print('Bessie')\nelse:\n    print(n)\n";
    let wrong = right.replace("Bessie", "Besise");
    let tree = Tree::new(&[("t/1.in", "3\n"), ("t/2.in", "7\n"), ("t/3.in", "9\n"), ("right.py", right)]);
    let report = tree.write("a.py", wrong).json("debug t -s a.py --reference right.py").document();
    let first = &report["findings"][0];
    assert_eq!(first["line"], 3, "{report}");
    assert!(first["message"].as_str().unwrap().contains("`'Bessie'` in place of `'Besise'`"), "{first}");
}

#[test]
#[cfg(target_os = "linux")]
fn edits_work_in_a_source_of_any_form() {
    needs!("g++");
    let table = format!("int table[] = {{{}}};\n", "7,\n".repeat(20_000));
    let body = "int n; cin >> n; // caf@\nstring s = R\"(@ \" <\n)\";\nint sum = s.size() + table[n];\nrep(i, n)\nsum -= i;\ncout << sum << endl;";
    let text =
        format!("{CPP}#define rep(i, n) for (int i = 0; i < (n); i++)\n{table}int main() {{\n{body}\n}}\n");
    let bytes =
        Vec::from_iter(text.replace('\n', "\r").bytes().map(|byte| if byte == b'@' { 0xe9 } else { byte }));
    let first = &findings(&tests("1=13, 3=16, 5=23, 9=49"), "a.cpp", bytes)[0];
    assert_eq!((&first["line"], &first["edited_line"]), (&20_011.into(), &"sum += i;".into()), "{first}");
}

#[test]
#[cfg(unix)]
fn with_many_tests_the_cause_of_a_crash_or_an_endless_loop_is_looked_for() {
    needs!(PYTHON);
    let tree = tests("1 2=3, 4=4, 5 5 5=15, 2 9=11, 7 1 1=9, 6=6");
    let source = "a = input().split()\ni = total = 0\nwhile i < len(a):\n    total += int(a[i])\n    i += 1\nprint(total)\n";
    first_is(
        &tree,
        "a.py",
        &source.replace("i < len(a):", "i <= len(a):  # BUG"),
        "small-edit",
        "`<` in place of `<=`",
    );
    tree.write("a.py", source.replace("i += 1", "i = 0"));
    let first = &tree.json("debug t -s a.py -t 0.3").document()["findings"][0];
    assert_eq!(first["kind"], "time-limit", "no single edit mends this: {first}");
    tree.write("a.py", source.replace("i += 1", "i *= 1"));
    assert_eq!(tree.json("debug t -s a.py -t 0.3").document()["findings"][0]["edited_line"], "i += 1");
}

#[test]
fn a_small_official_test_is_not_traded_for_an_input_that_may_be_invalid() {
    needs!(PYTHON);
    let tree = tests("2/5 5=5, 4/9 7 7 9=9, 6/1 1 30 30 2 2=30, 8/4 4 4 4 8 8 6 6=8");
    tree.write("a.py", "input()\nprint(input().split()[-1])\n");
    tree.write("right.py", "input()\nprint(max(map(int, input().split())))\n");
    let ran = tree.json("debug t -s a.py --reference right.py");
    assert_eq!(ran.document()["input_text"], "6\n1 1 30 30 2 2\n");
}

#[test]
#[cfg(unix)]
fn what_the_tests_share_is_said_where_no_line_is_found() {
    needs!(PYTHON);
    let tree = tests("1=77, 2=2, 3=3, 8=8, 9=9");
    let ran = tree.write("a.py", "print(input())\n").json("debug t -s a.py");
    ran.exits(1).says("only when the input's first number is 1").says("no small edit makes the tests pass");
}

#[test]
#[cfg(unix)]
fn a_wrong_answer_comes_before_a_time_out_and_time_outs_are_not_all_waited_for() {
    needs!(PYTHON);
    let tree = tests("1=5, 100=1, 101=1, 102=1, 103=1, 104=1, 2=7");
    tree.write("a.py", "n = input()\nwhile len(n) > 1:\n    pass\nprint('x')\n");
    let ran = tree
        .json("debug t -s a.py -t 2 -j 1")
        .gives("wrong-answer time-limit time-limit skipped skipped skipped wrong-answer");
    let kinds = Vec::from_iter(
        ran.document()["findings"].as_array().unwrap().iter().map(|finding| finding["kind"].clone()),
    );
    assert_eq!(kinds, ["wrong-answer", "time-limit"]);
    ran.says("3 more slow tests");
}

/// An edited copy waits for a file, which the test makes only once it has read the small input.
#[test]
#[cfg(unix)]
fn the_small_input_is_printed_before_edits_are_tried() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    needs!(PYTHON);
    let tree = tests("1 2=3, 30 40=70, 500 600=1100, 7 7=14");
    let wait = format!(
        "while 'COWBATCH_STEPS' in os.environ and not os.path.exists({:?}): time.sleep(0.01)",
        tree.path("read")
    );
    tree.write("wait.py", format!("import os, time\n{wait}\n"))
        .write("right.py", "print(sum(map(int, input().split())))\n");
    tree.write("a.py", "import wait\na, b = map(int, input().split())\nprint(a - b)\n");
    let mut child =
        tree.command("debug t -s a.py --reference right.py").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("input:")));
    tree.write("read", "");
    assert!(lines.any(|line| line.contains("3 > print(a + b)")));
    assert_eq!((lines.count() > 0, child.wait().unwrap().code()), (true, Some(1)));
}
