//! USACO's downloads get their limits, their judge and their sources from their names.

use crate::support::*;

fn download(folder: &str, input: &str, answer: &str) -> Tree {
    Tree::new(&[(&format!("{folder}/1.in"), input), (&format!("{folder}/1.out"), answer)])
}

#[test]
fn a_download_gets_its_limits_unless_a_section_or_a_flag_gives_others() {
    needs!(PYTHON);
    let tree = download("prob1_silver_dec22 (1)/t", "2\n1 1\n1 2\n", "0\n");
    tree.write("s.py", "print(0)")
        .run("run . -s s.py")
        .exits(0)
        .says("Barn Tree (December 2022 silver): 8 s, 512 MB, many answers");
    tree.run("run . -c 'echo 0'").says(": 4 s, 512 MB");
    tree.write("cowbatch.toml", "[programs.prob1]\ntime-limit = 3\nmemory-limit = 300")
        .run("run . -s s.py -m 100")
        .says(": 3 s, 100 MB");
    tree.write("cowbatch.toml", "");
    let ran = tree.json("run . -s s.py").passes(1);
    assert_eq!([ran.column("program"), ran.column("title")], [["null"], ["Barn Tree"]]);
    download("t", "", "0\n")
        .write("s.py", "print(0)")
        .run("run t -s s.py -p prob2_silver_open23")
        .says("Field Day (2023 Open silver): 15 s");
}

#[test]
fn a_plain_name_needs_the_zip_or_the_old_layout() {
    let tree = download("code", "", "1\n");
    tree.run("run code -c 'echo 1'").exits(0).omits("2014");
    tree.zip("code.zip", &[("1.in", ""), ("1.out", "1")])
        .run("run code.zip -c 'echo 1'")
        .says("(2014 Open gold)");
    tree.write("first/I.1", "")
        .write("first/O.1", "1")
        .run("run first -c 'echo 1'")
        .says("First! (December 2012 gold)");
}

#[test]
fn the_grader_s_file_names_are_offered_and_an_interactive_problem_is_refused() {
    needs!(PYTHON);
    let tree = download("cowroute2_bronze", "7\n", "7\n");
    tree.write("s.py", "n = 'cow' + 'route.'\nopen(n + 'out', 'w').write(open(n + 'in').read())");
    tree.json("run . -s s.py").passes(1).omits("would fail");
    tree.json("run . -s s.py --io file -p cowroute2_bronze").passes(1);
    download("googol_gold", "", "")
        .json("run . -c 'echo 1'")
        .gives("error")
        .says("Googol is an interactive problem");
}

#[test]
fn many_answers_and_real_numbers_need_no_flag() {
    let tree = download("prob2_bronze_dec22", "1\n2 1\nGG\n", "1\n.G\n");
    tree.json("run . -c 'echo 1 G.'").passes(1);
    tree.json("run . -c 'echo 1 H.'").gives("wrong-answer").says("test 1: cow 1 has no patch within 1");
    tree.json("run . -c 'echo 1 G.' --compare tokens").gives("wrong-answer").omits("--checker");
    tree.write("prob2_bronze_dec22/1.out", "1 HH\n")
        .json("run . -c 'echo 1 G.'")
        .gives("wrong-answer")
        .warns("the built-in checker rejects the answer");
    download("prob2_gold_feb22", "2 3\n", "1.875\n").json("run . -c 'echo 1.8750001'").passes(1);
}

#[test]
fn outside_the_catalogue_a_failure_may_point_at_the_judge() {
    download("t", "", "0.333333333\n").run("run t -c 'echo 0.3333333333333'").exits(1).says("--tolerance");
    download("t", "", "1 4\n").run("run t -c 'echo 4 1'").exits(1).says("--checker");
    download("t", "", "1000000 4\n")
        .run("run t -c 'echo 1000001 4'")
        .exits(1)
        .omits("--checker")
        .omits("--tolerance");
}

#[test]
fn sources_match_by_title_by_a_telling_word_and_by_number() {
    let matched = |sources: &str| {
        let tree = Tree::new(&[]);
        let tests = ["t/prob1_gold_feb22/1.in", "t/prob2_gold_feb22/1.in", "t/prob2_silver_jan23/1.in"];
        tests.into_iter().chain(sources.split(' ')).for_each(|path| _ = tree.write(path, "main()"));
        tree.json("list t --solutions s").column("solution").join(" ")
    };
    assert_eq!(matched("s/gifts.py s/cow_camp.cpp s/cow.py"), "s/gifts.py s/cow_camp.cpp null");
    assert_eq!(
        matched("s/CowCamp/Main.java s/Problem1.java s/p2.py"),
        "s/Problem1.java s/CowCamp/Main.java null"
    );
    assert_eq!(
        matched("s/feb22/p2.py s/silver/p2.py s/bronze/gifts.py"),
        "null s/feb22/p2.py s/silver/p2.py"
    );
}

#[test]
#[cfg(unix)]
fn every_official_sample_passes_its_checker() {
    let samples = shared_data().join("../usaco/samples");
    needs!(&samples);
    let tree = Tree::new(&[]);
    for (name, bytes) in
        tree.copy_in(samples).files("").into_iter().filter(|(name, _)| name.ends_with(".out"))
    {
        tree.write(name.replace(".out", ".ans"), bytes);
    }
    let ran = tree.json("check samples").exits(0).omits("rejects");
    assert!(ran.column("verdict").iter().filter(|verdict| *verdict == "passed").count() >= 24);
}
