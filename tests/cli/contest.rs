//! During a contest there is only the page, and what the student types.

use crate::support::*;

#[test]
fn a_typed_input_runs_on_the_local_build_and_nothing_is_written() {
    needs!("g++");
    let source = "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n);\n#ifdef LOCAL\n\
        fprintf(stderr, \"n is %d\", n);\n#endif\nprintf(\"%d\", 2 * n); return n == 7; }\n";
    let tree = Tree::new(&[("s.cpp", source)]);
    assert_eq!(tree.typing("run - s.cpp", "21\r\n").exits(0).warns("n is 21").out, "42");
    tree.typing("run -s s.cpp -", "7").exits(1).says("14").warns("runtime-error on this input");
    let report = tree.typing("run - s.cpp --format json", "4").exits(0).document();
    assert_eq!((&report["output_text"], &report["cases"][0]["stderr"]), (&"8".into(), &"n is 4".into()));
    tree.typing("run - s.cpp --watch", "1").exits(2).warns("runs once");
    tree.typing("run -", "1").exits(2).warns("takes one source");
    tree.write("s.cpp", "int main() { x; }").typing("run - s.cpp", "1").exits(1).warns("compile-error");
    assert_eq!(tree.files("").len(), 1);
}

#[test]
fn a_typed_input_reaches_a_source_that_opens_files() {
    needs!(PYTHON);
    let tree = Tree::new(&[("s.py", "open('paint.out', 'w').write(open('paint.in').read() * 2)")]);
    assert_eq!(tree.typing("run - s.py", "ab").exits(0).out, "abab");
    assert_eq!(tree.files("").len(), 1);
}

#[test]
fn the_output_for_an_added_input_is_shown_beside_other_cases() {
    needs!(PYTHON);
    let tree = Tree::new(&[("s.py", "print(2 * int(input()))"), ("s/9.in", "111")]);
    tree.add("s.py", "SAMPLE INPUT:\n2\nSAMPLE OUTPUT:\n4\n").exits(0);
    tree.add("s.py", "43210\n").exits(0);
    tree.run("run s.py").exits(0).says("86420").omits("222");
}

#[test]
fn a_run_on_the_download_shows_each_group_of_the_page() {
    needs!(PYTHON);
    let tree = Tree::new(&[("s.py", "n = int(input())\nprint(2 * n if n < 10 else 0)")]);
    let page = "USACO 2031 January Contest, Bronze\nProblem 1. Twice\nSAMPLE INPUT:\n2\nSAMPLE OUTPUT:\n4\n\
        SCORING:\nInputs 2-3: N≤9\nInputs 4-5: N≤103\nInput 6: No additional constraints.\n";
    tree.add("s.py", page).exits(0);
    tree.run("run s.py").exits(0).omits("N≤9");
    let tests = ["2", "3", "9", "8", "50"].map(|n| (n, (2 * n.parse::<i32>().unwrap()).to_string()));
    for folder in ["prob1_bronze_jan31", "other/prob2_bronze_jan31"] {
        for (number, (input, answer)) in (1..).zip(&tests) {
            tree.write(format!("{folder}/{number}.in"), input)
                .write(format!("{folder}/{number}.out"), answer);
        }
    }
    tree.run("run s.py")
        .exits(1)
        .says("  tests 2-3 (N≤9) passed\n  tests 4-5 (N≤10^3) 1 passed, 1 wrong")
        .omits("test 6");
    tree.run("run prob1_bronze_jan31/4.in -s s.py").exits(0).says("tests 4-5 (N≤10^3) 1 passed");
    tree.run("run other -s s.py").exits(1).omits("N≤9");
    tree.write("s.problem.toml", "version = 1\nscoring = ['two: N≤9']")
        .run("run s.py")
        .exits(2)
        .warns("line 2");
}

const BALES: &str = "There are N\n bales (1≤N≤2⋅105\n) with weights wi\n (1≤wi≤109\n).\n\
    INPUT FORMAT:\nThe first line has N\n. The second has w1,…,wN\n.\nSAMPLE INPUT:\n3\n5 1 8\nSAMPLE OUTPUT:\n14\n";
const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";

fn with_page(source: &str, text: &str) -> Tree {
    let tree = Tree::new(&[(source, text)]);
    tree.add(source, &BALES.replace('\n', if text == SUM { "\r" } else { "\r\n" }))
        .exits(0)
        .says("1 ≤ N ≤ 200,000")
        .says("read 109 as 10^9")
        .omits("105 as");
    tree
}

fn largest_first_line(tree: &Tree, folder: &str) -> usize {
    let first = |text: &Vec<u8>| String::from_utf8_lossy(text).lines().next().unwrap().parse().unwrap();
    tree.files(folder)
        .iter()
        .filter(|(name, _)| name.ends_with(".in"))
        .map(|(_, text)| first(text))
        .max()
        .unwrap()
}

#[test]
fn gen_reaches_the_page_s_bounds_until_they_are_corrected_or_official_tests_come() {
    let tree = with_page("s.py", SUM);
    tree.add("s.py", "a typo\n").exits(0);
    tree.run("gen s a --like s.1.in --count 6").exits(0).warns("fit the page's bounds").omits("valid");
    assert_eq!(largest_first_line(&tree, "a"), 200_000);
    assert!(tree.read("a/s.5.in").contains(" 1000000000 "));

    let corrected = tree.read("s.problem.toml").replace("1 ≤ N ≤ 200,000", "2 <= N <= 105");
    tree.write("s.problem.toml", format!("\u{feff}{}", corrected.replace('\n', "\r\n")));
    tree.run("gen s b --like s.1.in --count 6").exits(0);
    assert_eq!(largest_first_line(&tree, "b"), 105);
    tree.write("s.problem.toml", corrected.replace("2 <= N", "2 <= M"));
    tree.run("gen s c --like s.1.in")
        .exits(2)
        .warns("s.problem.toml: line 8: `input` has no whole number called `M`");

    needs!(PYTHON);
    std::fs::remove_file(tree.path("s.2.in")).unwrap();
    tree.zip("s.zip", &[("1.in", "1\n4\n"), ("2.in", "2\n7 1\n"), ("3.in", "4\n1 9 3 3\n")]);
    tree.run("stress s.py --count 3").exits(0).warns("as learnt from 4 tests");
}

#[test]
fn stress_alone_finds_an_overflow_with_its_line_and_else_says_what_it_saw() {
    needs!("g++");
    let source = "#include <cstdio>\nint main() { int n, w; scanf(\"%d\", &n);\nint total = 0;\n\
        while (n--) { scanf(\"%d\", &w);\ntotal += w; }\nprintf(\"%lld\\n\", (long long) total); }\n";
    let tree = with_page("s.cpp", source);
    let found = tree.json("stress s.cpp --seed 1 --save found").exits(1).document();
    assert_eq!(found["findings"][0]["line"], 5);
    let numbers =
        Vec::from_iter(tree.read("found/s.1.in").split_whitespace().map(|word| word.parse::<i64>().unwrap()));
    assert!(numbers.len() < 20 && numbers[1..].iter().sum::<i64>() > i32::MAX.into());

    tree.write("s.cpp", source.replace("int total", "long long total"))
        .run("stress s.cpp --seed 1")
        .exits(0)
        .says("N = 200,000")
        .says("no crash, no overflow and no time-out")
        .says("answers were not checked")
        .omits("valid");
}

#[test]
fn stress_alone_finds_a_time_out_and_a_crash_that_need_the_largest_size() {
    needs!(PYTHON);
    let tree = with_page("s.py", "n = int(input())\nwhile n == 200000: pass\nprint(14)\n");
    tree.run("stress s.py -t 0.3").exits(1).says("time-limit on an input with random values and N = 200,000");
    tree.write("s.py", "n = int(input())\nseen = [0] * 200000\nseen[n] = 1\nprint(14)\n");
    tree.run("stress s.py").exits(1).says("s.py:3");
    tree.write("s.py", SUM).run("stress s.py").exits(0).says("no crash and no time-out");
}

#[test]
fn stress_with_a_reference_goes_beyond_the_sample() {
    needs!(PYTHON);
    let tree = with_page("s.py", "input()\nprint(sum(map(int, input().split())) % 1000)\n");
    tree.write("brute.py", SUM)
        .run("stress s.py --reference brute.py --seed 1 --count 40")
        .exits(1)
        .says("fits the page's bounds");
}
