//! The next step for the folders that juries of the ICPC and of online judges keep.

use indoc::indoc;

use super::advice::{advised, assert_advice_scores_100};
use super::{kattis, package};
use crate::support::{Desk, zip};

const RUN: &str = "run/run exec runpipe ./runjury $TESTIN $PROGOUT = $@";

const RUNJURY: &str = indoc! {r#"
    cat "$1"
    read -r reply
    echo "$reply" >"$2"
"#};

#[test]
fn the_advice_finds_the_source_behind_runjury() {
    let wrapper = "run/runjury exec bash jury.sh $1 $2";
    let desk = package(&[RUN, wrapper, "data/1.in 21", "data/1.ans 42"]);
    desk.write("p/run/jury.sh", RUNJURY);
    assert_advice_scores_100(&desk, "p");
}

#[test]
fn the_advice_unpacks_the_run_script_beside_a_package() {
    let desk = Desk::new();
    let settings = [("domjudge-problem.ini", "special_run='a_run'\n")];
    desk.write("a.zip", zip(&settings));
    desk.write("a_run.zip", zip(&[("run", "")]));
    assert_eq!(
        advised(&desk, "a.zip"),
        "unzip a.zip -d a\nunzip a_run.zip -d a/run\ncluedo-judge run SOLUTION --problem a"
    );
}

#[test]
fn the_advice_fits_a_jury_s_archive() {
    let cases: &[(&[&str], &str)] = &[
        (
            &[
                "run/run $@ > $PROGOUT",
                "compare/run exit 42",
                "data/1.in 1",
            ],
            "--tester 'p/run {test} {output} {solution}' --convention runjury --checker p/compare --tests p/data",
        ),
        (
            &[
                RUN,
                "run/runjury.c ",
                "domjudge-problem.ini timelimit='2'",
                "data/1.in 1",
            ],
            "--interactor p/run/runjury.c --convention runjury --tests p/data --time-limit 2",
        ),
        (
            &["run/run.py exit(42), exit(43)", "data/1.in 1"],
            "--interactor p/run/run.py --convention kattis --pass-fail --tests p/data",
        ),
        (
            &[
                "a.cpp registerInteraction(); tout",
                "testlib.h #define OK_EXIT_CODE 42",
                "tests/01 1",
            ],
            "--interactor p/a.cpp --convention kattis --pass-fail --tests p/tests",
        ),
        (
            &["checker.cpp registerInteraction(); tout", "1.in 1"],
            "--interactor p/checker.cpp --pass-fail --tests p",
        ),
        (
            &[
                "files/a.cpp registerInteraction()",
                "files/tests/validator-tests/01 1",
                "tests/01 1",
            ],
            "--interactor p/files/a.cpp --convention testlib --pass-fail --tests p/tests",
        ),
        (
            &[
                "Interact.java args[0] new PrintWriter(args[1]).flush()",
                "Check.java ",
                "tests/01 1",
            ],
            "--interactor p/Interact.java --convention testlib --checker p/Check.java --pass-fail --tests p/tests",
        ),
        (
            &["interact.cpp ofstream log(argv[2]); endl", "tests/01 1"],
            "--interactor p/interact.cpp --interactor-arg output.txt --tests p/tests",
        ),
        (
            &[
                "judge.cpp ifstream in(argv[1]); endl",
                "test_in/1.txt 1",
                "test_out/1.txt 1",
            ],
            "--interactor p/judge.cpp --tests p/test_in",
        ),
    ];
    for (files, options) in cases {
        let command = advised(&package(files), "p");
        assert_eq!(command, format!("cluedo-judge run SOLUTION {options}"));
    }
}

#[test]
fn the_advice_has_no_command_for_an_interactor_of_another_system() {
    for (file, system) in [
        ("prog/abcsoc.cpp fdopen(atoi(argv[2]))", "SIO2"),
        ("a.xml <CATS><Interactor/></CATS>", "CATS"),
        ("interactor.cpp #include \"interactor.hpp\"", "Baekjoon"),
        ("interactor.cpp ifstream in(\"input\");", "LibreOJ"),
        ("Interactor.java import ru.ifmo.testlib.*;", "testlib4j"),
        ("tests/reactive.cc reactive_start(argv[1]); endl", "Rime"),
    ] {
        let desk = package(&[file, "1.in 1"]);
        assert_eq!(advised(&desk, "p"), "");
        desk.judge("run s.sh --problem p").says(system);
    }
}

#[test]
fn the_advice_for_a_package_that_lacks_a_test_plays_the_others() {
    let desk = kattis(
        "validation: custom interactive",
        &["data/secret/lost.ans 1"],
    );
    desk.write(
        "p/output_validators/v/v.sh",
        "cat $1\nread -r a || exit 43\nexit 42\n",
    );
    assert_advice_scores_100(&desk, "p");
    desk.judge("run s.sh --problem p")
        .says("lost.in is missing")
        .says("Get that file");
}

#[test]
fn the_advice_for_an_older_tester_of_atcoder_makes_what_it_lacks() {
    let desk = package(&[
        "src/bin/tester.rs Usage: {} <input> <command>",
        "src/bin/gen.rs File::create(format!(\"big/{}.txt\", id))",
        "Cargo.toml ",
    ]);
    assert!(advised(&desk, "p").contains("seq 0 99 > seeds.txt"));
    desk.judge("run s.sh --problem p")
        .says("tester {test} {solution}")
        .says("changed to write in big/");
}
