//! A `g++` that is clang with libc++, and a GCC for ARM, as Macs have them.

use crate::support::*;

const ORDERED_SET: &str = "#include <ext/pb_ds/assoc_container.hpp>\n#include <iostream>\n\
    int main() { long long a, b; std::cin >> a >> b; std::cout << a + b << std::endl; }\n";

/// Its `bin` has clang as `g++`, and what that needs.
fn mac() -> Tree {
    let tree = Tree::sums().with_own_cache();
    tree.script("bin/g++", &format!("exec {} -stdlib=libc++ \"$@\"", path_of("clang++")));
    for tool in ["as", "ld", "grep"] {
        tree.link(&format!("bin/{tool}"), &path_of(tool));
    }
    tree
}

fn path_of(tool: &str) -> String {
    which::which(tool).unwrap().display().to_string()
}

fn run(tree: &Tree, arguments: &str) -> Ran {
    Ran::of(tree.command(&format!("{arguments} --format json")).env("PATH", tree.path("bin")))
}

#[test]
fn a_real_gcc_takes_the_place_of_clang_unless_it_is_broken() {
    needs!("clang++", "/usr/include/c++/v1", "g++");
    let tree = mac();
    tree.write("set.cpp", ORDERED_SET);
    run(&tree, "run t -s set.cpp").gives("error error").says("pb_ds").says("install GCC with");
    tree.script("bin/g++-16", "echo '_stdio.h: No such file or directory' >&2; exit 1");
    run(&tree, "run t -s set.cpp").gives("error error");
    tree.script("bin/g++-15", &format!("exec {} \"$@\"", path_of("g++")));
    run(&tree, "run t -s set.cpp").passes(2);
}

#[test]
fn a_time_out_on_a_long_input_names_the_slow_cin() {
    needs!("clang++", "/usr/include/c++/v1", "g++");
    let tree = mac();
    tree.write("long/1.in", "1 ".repeat(200_000)).write("long/2.in", "1\n");
    tree.write("spin.cpp", "#include <iostream>\nint main() { volatile int n = 0; for (int a; std::cin >> a;) {} for (;;) n = 1; }\n");
    let ran = run(&tree, "run long -s spin.cpp -t 0.2").gives("time-limit time-limit");
    let hints = ran.column("hint");
    assert!(hints[0].contains("libc++") && !hints[1].contains("libc++"), "{hints:?}");
    tree.script("bin/g++-15", &format!("exec {} \"$@\"", path_of("g++")));
    run(&tree, "run long -s spin.cpp -t 0.2").gives("time-limit time-limit").omits("libc++");
}

#[test]
fn on_arm_a_request_for_avx2_is_left_out_and_x86_code_is_explained() {
    needs!("clang++", "g++");
    let tree = mac();
    let arm = r#"for word; do case $word in
        -dumpmachine) echo aarch64-apple-darwin24; exit;;
        *.cpp) ! grep avx2 "$word" || exit 1
            ! grep immintrin "$word" || { echo 'fatal error: immintrin.h: No such file or directory'; exit 1; };;
        esac; done"#;
    tree.script("bin/g++-15", &format!("{arm}\nexec {} \"$@\"", path_of("g++")));
    tree.write("add.h", "#define ADD +\n").write(
        "fast.cpp",
        "#pragma GCC target(\"avx2,popcnt\")\n#include <cstdio>\n#include \"add.h\"\n\
        __attribute__((target(\"avx2\"))) int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a ADD b); }\n",
    );
    run(&tree, "run t -s fast.cpp").passes(2);
    tree.write("add.h", "#define ADD -\n");
    run(&tree, "run t -s fast.cpp").gives("wrong-answer wrong-answer");
    tree.write("simd.cpp", "#include <immintrin.h>\nint main() {}\n");
    run(&tree, "run t -s simd.cpp").gives("error error").says("x86 instructions");
}
