//! `--problem` and `check`. In each package the interactor says the test's number, and the solution
//! answers with the percentage of the points that it wants, or with 0 to be rejected.

use crate::support::{Desk, has, starter, zip};

const VALIDATOR: &str = r#"cat "$1"; read -r share
((share)) || exit 43
[[ -z $4 ]] || echo "$((share * $4))e-2" >"$3/score.txt"
exit 42"#;
const TESTLIB: &str = r#"cat "$1"; read -r share; echo "$share" >"$2"; ((share))"#;
const MANAGER: &str = r#"exec 3<"$1" 4>"$2"; cat >&4; read -r share <&3; echo "${share}e-2""#;

/// Each of `files` is a name, a space and the contents. Contents that start with `-> ` are a link.
fn package(files: &[&str]) -> Desk {
    let desk = Desk::new();
    for file in files {
        let (name, contents) = file.split_once(' ').unwrap();
        let name = format!("p/{name}");
        desk.write(&name, format!("{contents}\n"));
        if let Some(target) = contents.strip_prefix("-> ") {
            std::fs::remove_file(desk.path(&name)).unwrap();
            std::os::unix::fs::symlink(target, desk.path(&name)).unwrap();
        }
    }
    desk
}

fn kattis(config: &str, files: &[&str]) -> Desk {
    let desk = package(&[&[&*format!("problem.yaml {config}")], files].concat());
    let place = if config.contains("2025") { "output_validator" } else { "output_validators/v" };
    desk.write(&format!("p/{place}/v.sh"), VALIDATOR);
    for (number, test) in ["sample/0", "secret/a/1", "secret/a/2", "secret/b/3"].iter().enumerate()
    {
        desk.write(&format!("p/data/{test}.in"), format!("{number}\n"));
        desk.write(&format!("p/data/{test}.ans"), "");
    }
    desk
}

const LEGACY: &str = "type: scoring\nvalidation: custom interactive";
const NEW: &str = "problem_format_version: 2025-09\ntype: [scoring, interactive]";
const SUBTASKS: [&str; 4] = [
    "data/testdata.yaml on_reject: continue\ngrader_flags: ignore_sample",
    "data/secret/testdata.yaml grader_flags: accept_if_any_accepted",
    "data/secret/a/testdata.yaml on_reject: break\ngrader_flags: min\naccept_score: 40",
    "data/secret/b/testdata.yaml grader_flags: min\naccept_score: 60",
];

fn polygon(tests: &str, groups: &str) -> Desk {
    let xml = format!(
        r#"problem.xml <problem><judging><testset name="tests"><tests>{tests}</tests><groups>{groups}</groups></testset></judging>
        <assets><interactor><source path="i.sh"/></interactor><checker><source path="c.sh"/></checker>
        <solutions><solution tag="main"><source path="main.sh"/></solution></solutions></assets></problem>"#
    );
    let (interactor, checker) = (format!("i.sh {TESTLIB}"), r#"c.sh cmp -s "$2" "$3""#);
    package(&[
        &xml,
        &interactor,
        checker,
        "main.sh read; echo 100",
        "tests/01 0",
        "tests/02 1",
        "tests/03 2",
    ])
}

fn cms(files: &[&str]) -> Desk {
    let manager = format!("check/manager.sh {MANAGER}");
    package(
        &[&[&*manager, "input/input0.txt 0", "input/input1.txt 1", "input/input2.txt 2"], files]
            .concat(),
    )
}

fn asking(shares: &str) -> String {
    format!("shares=({shares}); read -r test; echo ${{shares[test]}}")
}

#[track_caller]
fn assert_scores(desk: &Desk, rows: &[(&str, f64)]) {
    for &(shares, score) in rows {
        desk.write("s.sh", asking(shares));
        let report = desk.run("s.sh --problem p");
        assert_eq!(report["score"].as_f64(), Some(score), "{shares}: {}", report["message"]);
    }
}

#[track_caller]
fn assert_refused(desk: &Desk, cause: &str) {
    desk.write("s.sh", asking("100 100 100 100"));
    desk.judge("run s.sh --problem p").exits(2).says(cause);
}

#[test]
fn legacy_groups_inherit_their_settings_and_a_linked_test_is_played_once() {
    let links = ["data/secret/b/1.in -> ../a/1.in", "data/secret/b/1.ans -> ../a/1.ans"];
    let desk = kattis(LEGACY, &[&SUBTASKS[..], &links].concat());
    assert_scores(
        &desk,
        &[("1 1 0 1", 60.0), ("1 1 1 0", 40.0), ("1 0 1 1", 0.0), ("0 1 1 1", 100.0)],
    );
    assert_eq!(desk.run("s.sh --problem p")["tests"].as_array().unwrap().len(), 4);
    desk.judge("run s.sh --problem p").says("secret/a  AC   40/40").says("no time limit");
}

#[test]
fn a_package_s_time_limit_is_enforced() {
    let desk = kattis(LEGACY, &["domjudge-problem.ini timelimit = 0.2"]);
    desk.write("s.sh", "while :; do :; done");
    desk.judge("run s.sh --problem p").exits(1).says("TLE").says("more than 0.2 s");
}

#[test]
fn a_validator_s_scores_go_through_the_package_s_own_grader() {
    let grader =
        r#"graders/g.sh while read -r _ score; do last=$score; done; echo "AC ${last}e$1""#;
    let settings = "data/secret/b/testdata.yaml grading: custom\ngrader_flags: -1";
    let desk = kattis(&format!("{LEGACY} score\nvalidator_flags: 10"), &[grader, settings]);
    assert_scores(&desk, &[("100 100 50 51", 25.51)]);
    desk.write("p/graders/g.sh", "echo nonsense");
    desk.judge("run s.sh --problem p").exits(3).says("the package's grader gave no verdict");
}

#[test]
fn an_included_file_can_be_the_entry_point() {
    let desk = kattis(
        LEGACY,
        &[&SUBTASKS[..], &["include/python3/main.py import s\nprint(s.share(int(input())))"]]
            .concat(),
    );
    if has("python3") {
        desk.write("s.py", "def share(test): return int(test != 3)");
        assert_eq!(desk.run("s.py --problem p")["score"], 40);
    }
}

#[test]
fn the_new_format_has_dependencies_and_constants() {
    let groups = [
        "data/secret/a/test_group.yaml max_score: {{most}}\nscore_aggregation: min\noutput_validator_args: ['{{most}}']",
        "data/secret/b/test_group.yaml max_score: 70\nrequire_pass: sample",
    ];
    let desk = kattis(&format!("{NEW}\nconstants: {{most: 30}}"), &groups);
    assert_scores(&desk, &[("1 100 100 1", 100.0), ("1 50 75 1", 85.0), ("0 100 100 1", 30.0)]);
}

#[test]
fn polygon_s_groups_depend_on_each_other_and_the_main_solution_makes_the_answers() {
    let tests = r#"<test group="a" points="10"/><test group="a" points="20"/><test group="b" points="70"/>"#;
    let groups = r#"<group name="a" points-policy="each-test"/><group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>"#;
    assert_scores(
        &polygon(tests, groups),
        &[("100 100 100", 100.0), ("100 100 99", 30.0), ("0 100 100", 20.0)],
    );
}

#[test]
fn a_cms_subtask_is_worth_its_worst_test() {
    let desk = cms(&["task.yaml name: t", "gen/GEN #ST: 47\n0\n1\n#ST: 53\n2"]);
    assert_scores(&desk, &[("100 100 100", 100.0), ("33 50 0", 15.51)]);
    let desk = cms(&["task.yaml score_type: GroupMul\nscore_type_parameters: [[100, 3]]"]);
    assert_scores(&desk, &[("50 50 100", 25.0)]);
}

#[test]
fn a_cms_stub_gets_its_fifos_by_name() {
    let stub = r#"sol/stub.c #include <stdio.h>
        int share(int);
        int main(int count, char **fifos) {
            FILE *in = fopen(fifos[1], "r"), *out = fopen(fifos[2], "w");
            int test;
            if (count == 3 && fscanf(in, "%d", &test) == 1) fprintf(out, "%d\n", share(test));
        }"#;
    let desk = cms(&["task.yaml name: t\ntotal_value: 90", stub]);
    desk.write(
        "s.c",
        "#include <stdio.h>\nint share(int test) { puts(\"noise\"); return test * 50; }",
    );
    assert_eq!(desk.run("s.c --problem p")["score"], 45);
    assert_refused(&desk, "no stub for");
}

#[test]
fn the_ioi_s_subtasks_share_tests() {
    let desk = package(&[
        r#"problem.json {"code": "t", "task_type": "Communication", "time_limit": 1}"#,
        &format!("graders/manager.sh {MANAGER}"),
        r#"subtasks/1.json {"score": 30, "testcases": ["a"]}"#,
        r#"subtasks/2.json {"score": 70, "testcases": ["a", "b"]}"#,
        "tests/a.in 0",
        "tests/b.in 1",
    ]);
    assert_scores(&desk, &[("100 50", 65.0), ("10 100", 10.0)]);
}

#[test]
fn a_zip_that_leaves_its_folder_or_unpacks_without_bound_is_refused() {
    let desk = Desk::new();
    desk.write("out.zip", zip(&[("../problem.yaml", "")]));
    desk.judge("check out.zip").exits(2).says("reaches outside the zip");
    // Each header claims almost 4 GiB.
    let mut bomb = zip(&[("problem.yaml", ""), ("more", "")]);
    for entry in 0..bomb.len() {
        if bomb[entry..].starts_with(b"PK\x01\x02") {
            bomb[entry + 27] = 0xfe;
        }
    }
    desk.write("bomb.zip", bomb);
    desk.judge("check bomb.zip").exits(2).says("unpacks to more than");
}

#[test]
fn a_package_s_programs_cannot_write_to_it() {
    let desk = kattis(LEGACY, &SUBTASKS);
    desk.write(
        "p/output_validators/v/v.sh",
        format!("echo 0 >>\"$1\"; touch \"$1.new\"; {VALIDATOR}"),
    );
    assert_scores(&desk, &[("1 1 1 1", 100.0)]);
    assert_eq!(desk.read("p/data/sample/0.in"), "0\n");
    assert!(!desk.path("p/data/sample/0.in.new").exists());
}

#[test]
fn check_compares_each_solution_with_its_folder() {
    let desk = kattis(LEGACY, &SUBTASKS);
    desk.write("p/submissions/accepted/a.sh", asking("1 1 1 1"));
    desk.write("p/submissions/partially_accepted/b.sh", asking("1 1 1 0"));
    desk.judge("check p")
        .exits(0)
        .says("2 of 2 solutions as the package declares")
        .says("The time limit is");
    desk.write("p/submissions/accepted/c.sh", asking("1 0 0 0"));
    desk.judge("check p").exits(1).says("accepted, but test secret/a/1");
    assert_eq!(desk.json("check", "p")["solutions"][1]["agrees"], false);
}

#[test]
fn of_hundreds_of_tests_only_the_failures_are_listed() {
    let desk = kattis(LEGACY, &SUBTASKS);
    for number in 0..100 {
        desk.write(&format!("p/data/secret/a/x{number}.in"), "1\n");
        desk.write(&format!("p/data/secret/a/x{number}.ans"), "");
    }
    desk.write("s.sh", asking("1 1 1 0"));
    desk.shell(r#""$JUDGE" run s.sh --problem p >out"#).exits(1);
    let shown = desk.read("out");
    assert!(shown.lines().count() < 25 && shown.contains("secret/b/3"), "{shown}");
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn cluedo_exported_and_read_back_gives_the_built_in_results() {
    if !has("g++") {
        return;
    }
    let desk = Desk::new();
    desk.write("right.c", starter("solution.c"));
    for (host, scores) in [
        ("kattis", [100, 50]),
        ("icpc", [100, 0]),
        ("domjudge", [100, 0]),
        ("cms", [100, 50]),
        ("polygon", [100, 50]),
    ] {
        desk.judge(&format!("export {host} --output {host}")).exits(0);
        let found = desk.shell(&format!("cp $(find {host} -name brute_force.cpp) ."));
        found.exits(0);
        for (solution, score) in ["right.c", "brute_force.cpp"].into_iter().zip(scores) {
            assert_eq!(
                desk.run(&format!("{solution} --problem {host}"))["score"],
                score,
                "{host} {solution}"
            );
        }
    }
}
