//! A verdict is about the solution as it is now, whatever has happened to the cache or the disk.

use crate::support::*;

fn scaling(start: &str) -> String {
    format!(
        "#include <stdio.h>\n{start}\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", K * n); }}\n"
    )
}

#[test]
fn a_header_that_appears_or_a_file_of_the_command_that_changes_rebuilds() {
    needs!("gcc");
    let optional = "#if __has_include(\"k.h\")\n#include \"k.h\"\n#else\n#define K 2\n#endif";
    let files = [
        ("b/k2.h", "#define K 2\n"),
        ("more.c", "#include \"m.h\"\nint K = M;"),
        ("m.h", "#define M 2\n"),
        ("flags", "-DK=2"),
    ];
    for (flags, start, changed, text) in [
        ("", optional, "k.h", "#define K 3\n"),
        ("-Ia -I b", "#include <k2.h>", "a/k2.h", "#define K 3\n"),
        ("more.c", "extern int K;", "more.c", "int K = 3;"),
        ("more.c", "extern int K;", "m.h", "#define M 3\n"),
        ("@flags", "", "flags", "-DK=3"),
    ] {
        let tree = Tree::doubles();
        files.iter().for_each(|(path, text)| _ = tree.write(path, text));
        tree.write("cowbatch.toml", format!("languages.c.compile = 'gcc {flags} {{source}} -o {{binary}}'"));
        tree.write("s.c", scaling(start)).json("run t/1.in -s s.c").passes(1);
        tree.write(changed, text).json("run t/1.in -s s.c").gives("wrong-answer");
    }
}

#[test]
fn a_damaged_build_is_made_again() {
    needs!("gcc");
    let tree = Tree::doubles().with_own_cache();
    tree.write("s.c", scaling("#define K 2")).json("run t -s s.c").passes(3);
    let (name, mut binary) =
        tree.files("../cache").into_iter().find(|(name, _)| name.contains("/solution")).unwrap();
    binary[..2000].fill(7);
    tree.write(format!("../cache/{name}"), binary).json("run t -s s.c").passes(3);
}

#[test]
#[cfg(unix)]
fn a_compile_that_fails_with_the_precompiled_header_is_tried_without_it() {
    needs!("g++");
    let tree = Tree::doubles().with_own_cache();
    tree.script("cc", r#"case "$*" in *-include*all.h*) echo >>used; exit 4;; esac; exec g++ "$@""#);
    tree.write("cowbatch.toml", "languages.cpp.compile = './cc {source} -o {binary}'");
    let source = "#include <bits/stdc++.h>\nint main() { int n; std::cin >> n; std::cout << 2 * n; }\n";
    tree.write("s.cpp", source).json("run t -s s.cpp").passes(3);
    let is_ready = |name: &String| name.ends_with("all.h.gch") && !name.contains("drafts");
    wait_until("the header is ready", || tree.names("../cache").iter().any(is_ready));
    tree.write("s.cpp", format!("{source}\n")).json("run t -s s.cpp").passes(3);
    assert!(tree.has("used"));
}

#[test]
#[cfg(unix)]
fn a_cache_that_is_deleted_during_a_run_is_an_error() {
    needs!("javac");
    let tree = Tree::doubles().with_own_cache();
    let remove = r#"new ProcessBuilder("sh", "-c", "rm -r $XDG_CACHE_HOME/cowbatch").start().waitFor();"#;
    tree.write("A.java", format!("class A {{ public static void main(String[] a) throws Exception {{ {remove} System.out.println(2); }} }}"));
    tree.json("run t -s A.java -j 1").gives("passed error error").says("deleted or damaged in the cache");
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_a_full_disk_cut_off_is_neither_judged_nor_kept() {
    needs!("unshare");
    let tree = Tree::new(&[("t/1.in", "1\n")]);
    tree.script("talk", "head -c 1000000 /dev/zero > talk.out; true");
    let line =
        "unshare -rm sh -c 'mount -t tmpfs -o size=64k none $TMPDIR && cowbatch run t -s talk --format json'";
    if tree.shell("unshare -rm true").code != Some(0) {
        needs!("/a system that lets a user mount a small drive");
    }
    tree.shell(line).gives("error").says("was full");
    assert!(!tree.has("t/1.out"));
    // What is printed needs no room there.
    tree.script("talk", "head -c 1000000 /dev/zero; true");
    tree.shell(line).gives("solved");
    assert_eq!(tree.read("t/1.out").len(), 1_000_000);
}

#[test]
fn python_runs_beside_the_case_and_imports_as_on_the_grader() {
    needs!(PYTHON);
    let tree = Tree::doubles();
    let source = "import heapq, os, sys, mine\nhere = os.path.dirname(os.path.abspath(__file__))\n\
        sys.path.append(os.path.join(here, '..', 'lib'))\nimport far\nn = heapq.heappop([int(open(os.path.join(here, 'paint.in')).read())])\n\
        open(os.path.join(here, 'paint.out'), 'w').write(f'{mine.K * far.K * n}\\n')\n";
    tree.write("s/paint.py", source)
        .write("s/heapq.py", "print('practice')")
        .write("s/mine.py", "K = 2")
        .write("lib/far.py", "K = 1");
    let before = tree.write("s/paint.in", "7\n").write("s/paint.out", "14\n").files("s");
    tree.json("run t -s s/paint.py").passes(3);
    tree.json(&format!("run t -c '{PYTHON} -B s/paint.py'")).passes(3);
    assert_eq!(tree.files("s"), before);
    tree.write("s/paint.py", "1 / 0").run("run t/1.in -s s/paint.py").exits(1).says("/s/paint.py\", line 1");
}

#[test]
#[cfg(unix)]
fn an_output_may_be_as_large_as_its_answer() {
    let tree = Tree::new(&[("t/1.in", "")]);
    tree.write("t/1.out", vec![0; 65 << 20]).json("run t -c 'head -c 68157440 /dev/zero'").passes(1);
}

#[test]
#[cfg(unix)]
fn no_case_sees_what_a_program_did_to_the_input_of_the_case_before() {
    let tree = Tree::new(&[]);
    for (number, input) in
        [(1, "a long first input\n"), (2, "short\n"), (3, "longer than the second\n"), (4, "x\n")]
    {
        tree.write(format!("t/{number}.in"), input).write(format!("t/{number}.ans"), input.repeat(2));
    }
    let mischiefs = [
        "true",
        "echo more >> copy.in",
        "rm copy.in",
        "mv copy.in other; echo mine > copy.in",
        "rm copy.in; mkdir copy.in",
        "rm ../stdin; echo mine > ../stdin",
        "chmod 0 copy.in",
    ];
    for mischief in mischiefs {
        tree.script("copy", &format!("cat - copy.in; {mischief}"));
        tree.json_as_user("run t -s copy -j 1").passes(4);
    }
}
