//! The next step with which the refusal of a folder ends.

use indoc::indoc;

use super::{kattis, package};
use crate::support::{Desk, zip};

const MANAGER: &str = indoc! {r#"
    import sys

    number = int(input())
    to_solution = open(sys.argv[2], "w")
    from_solution = open(sys.argv[1])
    print(number, file=to_solution, flush=True)
    print(int(from_solution.readline().strip() == str(2 * number)))
"#};

/// The commands that the refusal of `path` shows.
pub fn advised(desk: &Desk, path: &str) -> String {
    desk.write("s.sh", "read -r number\necho $((2 * number))\n");
    let ran = desk.judge(&format!("run s.sh --problem {path}"));
    ran.exits(2);
    let commands = ran.stderr.lines().filter_map(|it| it.strip_prefix("    "));
    commands.collect::<Vec<_>>().join("\n")
}

pub fn assert_advice_scores_100(desk: &Desk, path: &str) {
    let script = advised(desk, path).replace("cluedo-judge run SOLUTION", "\"$JUDGE\" run s.sh");
    desk.shell(&script).exits(0).says("Score 100");
}

#[test]
fn the_advised_command_judges_a_manager_and_its_tests() {
    let desk = Desk::new();
    desk.write("Jo's task/cms/manager.py", MANAGER);
    desk.write("Jo's task/tests/1.in", "21\n");
    assert_advice_scores_100(&desk, "\"Jo's task\"");
}

#[test]
fn the_advice_runs_a_generator_that_writes_files() {
    let desk = Desk::new();
    desk.write("p/programs/manager.py", MANAGER);
    desk.write("p/programs/generator.py", "open('a.in', 'w').write('21')");
    assert_advice_scores_100(&desk, "p");
}

#[test]
fn the_advice_unpacks_tests_that_are_gzipped() {
    let desk = Desk::new();
    desk.write("p/task.yaml", "extends: ../base.yaml\n");
    desk.write("p/grader/manager.py", MANAGER);
    desk.write("p/tc/1-01.in", "21\n");
    desk.write("p/tc/gen/manual/other.in", "no number\n");
    desk.shell("gzip p/tc/1-01.in").exits(0);
    assert_advice_scores_100(&desk, "p");
}

#[test]
fn the_advice_for_a_link_has_every_step() {
    let desk = Desk::new();
    desk.write("p/problem.json", r#"{"type": "Communication"}"#);
    desk.write("p/subtasks.json", "subtasks: {all: {index: 0, score: 100}}");
    desk.write("p/gen/data.py", r"print('@subtask all\nmanual 1.in')");
    desk.write("p/gen/manual/1.in", "21\n");
    desk.write("shared/manager.py", MANAGER);
    desk.shell("ln -s ../shared p/grader").exits(0);
    assert_advice_scores_100(&desk, "p");
}

#[test]
fn the_advice_for_a_zip_unpacks_it_first() {
    let desk = Desk::new();
    let files = [("a/manager.py", MANAGER), ("a/tests/1.in", "21\n")];
    desk.write("t.zip", zip(&files));
    assert_eq!(
        advised(&desk, "t.zip"),
        "unzip t.zip -d t\n\
        cluedo-judge run SOLUTION --interactor t/a/manager.py --convention cms --pass-fail --tests t/a/tests"
    );
}

#[test]
fn the_advice_fits_the_kind_of_referee() {
    let cases: &[(&[&str], &str)] = &[
        (
            &[
                "manager.cpp argv[4]",
                "stub.cpp #include \"a.h\"\nfopen(argv[1])",
                "a.h ",
                "tests/1.in 1",
            ],
            "--interactor p/manager.cpp --convention cms --pass-fail --processes 2 --with p/stub.cpp --with p/a.h --user-io fifo_io --tests p/tests",
        ),
        (
            &["a.cpp registerInteraction(); tout", "check.cpp ", "gen.py "],
            "--interactor p/a.cpp --checker p/check.cpp --pass-fail --generator 'p/gen.py {seed}'",
        ),
        (
            &[
                "a.cpp registerInteraction(); tout",
                "check.cpp ans.readInt()",
                "solution.cpp ",
                "gen.py ",
            ],
            "--interactor p/a.cpp --checker p/check.cpp --model p/solution.cpp --pass-fail --generator 'p/gen.py {seed}'",
        ),
        (
            &[
                "a.cpp registerInteraction(); tout",
                "testlib.h #define DOMJUDGE\n#ifdef DOMJUDGE\n#define OK_EXIT_CODE 42",
                "tests/1.in 1",
            ],
            "--interactor p/a.cpp --convention kattis --pass-fail --tests p/tests",
        ),
        (
            &["interactor.py exit(42), exit(43)", "1.in 1", "words.txt a"],
            "--interactor p/interactor.py --convention kattis --pass-fail --tests p/1.in",
        ),
        (
            &["communicator.cpp \"AC\" \"WA\"", "tc/1.in 1"],
            "--interactor p/communicator.cpp --accept '^AC( |$)' --tests p/tc",
        ),
        (
            &["communicator.cpp \"AC\" \"WA\" \"OK\"", "tc/1.in 1"],
            "--interactor p/communicator.cpp --accept '^AC( |$)' --tests p/tc",
        ),
        (
            &[
                "config judge_type=cms-communication",
                "judge.cpp argv[2]",
                "stub.cpp ",
                "tests/1.in 1",
            ],
            "--interactor p/judge.cpp --convention cms --pass-fail --with p/stub.cpp --tests p/tests",
        ),
        (
            &["testing_tool.py int(sys.argv[1])\nprint 'a'"],
            "--interactor p/testing_tool.py --seeds 0..LAST --interactor-lang python2",
        ),
        (
            &["testing_tool.py subprocess '-f'", "1.in 1"],
            "--tester 'p/testing_tool.py -f {test} {solution}' --tests p",
        ),
        (
            &["tool.py subprocess # tool.py 1.in ./a.out", "1.in 1"],
            "--tester 'p/tool.py {test} {solution}' --tests p",
        ),
        (
            &["a/interactor.py ", "other-problem/1.in 1"],
            "--interactor p/a/interactor.py",
        ),
        (
            &["a.cpp registerInteraction (); quitp(1)", "1.in 1"],
            "--interactor p/a.cpp --convention testlib --pass-fail --test-points 1 --tests p",
        ),
        (
            &[
                "manager.cpp (argc - 1) / 2",
                "run.sh ./manager a b c d e f <in",
                "tests/1.in 1",
            ],
            "--interactor p/manager.cpp --convention cms --pass-fail --processes 3 --tests p/tests",
        ),
        (
            &["manager.cpp argv[2 * i + 1]", "tests/1.in 1"],
            "--interactor p/manager.cpp --convention cms --pass-fail --processes N --tests p/tests",
        ),
        (
            &[
                "checker.cpp fifo_in = fopen(argv[2])",
                "grader.cpp fopen(argv[1], \"r\")",
                "tests/1.in 1",
            ],
            "--interactor p/checker.cpp --convention cms --pass-fail --with p/grader.cpp --user-io fifo_io --tests p/tests",
        ),
        (
            &[
                "private/grader.c fopen(\"secret.in\", \"r\"); puts(\"ok\")",
                "public/grader.c puts(\"ok\")",
                "public/a.in 1",
                "checker #!/bin/sh\necho translate:success",
                "testdata/1.in 1",
            ],
            "--grader p/private/grader.c --grader-input secret.in --checker p/checker --convention cms --pass-fail --tests p/testdata",
        ),
        (
            &[
                "data_grader.c puts(\"ok\")",
                "grader.c freopen(\"a.in\", \"r\", stdin); freopen(\"a.out\", \"w\", stdout)",
                "checker #!/bin/sh\necho translate:success",
                "testdata/1.in 1",
            ],
            "--grader p/grader.c --grader-input a.in --grader-output a.out --tests p/testdata",
        ),
        (
            &[
                "grader.cpp ",
                "public/grader.cpp ",
                "public/examples/01.in 1",
            ],
            "--grader p/public/grader.cpp --tests p/public/examples",
        ),
        (
            &[
                "grader.cpp #include \"a.h\"",
                "public/grader.cpp ",
                "public/a.h ",
                "tests/1.in 1",
            ],
            "--grader p/grader.cpp --with p/public/a.h --tests p/tests",
        ),
        (
            &["grader.cpp ", "sample_grader.cpp ", "examples/01.in 1"],
            "--grader p/grader.cpp --tests p/examples",
        ),
    ];
    for (files, options) in cases {
        let command = advised(&package(files), "p");
        assert_eq!(command, format!("cluedo-judge run SOLUTION {options}"));
    }
}

#[test]
fn the_advice_for_a_contest_names_its_problems() {
    for files in [
        ["a/problem.yaml ", "b/task.yaml "],
        ["a/interactor.py ", "b/manager.cpp "],
    ] {
        assert_eq!(
            advised(&package(&files), "p"),
            "cluedo-judge run SOLUTION --problem p/a\ncluedo-judge run SOLUTION --problem p/b"
        );
    }
}

#[test]
fn the_advice_for_an_unsupported_package_does_without_its_settings() {
    let desk = kattis("type: [interactive, submit-answer]", &[]);
    desk.write(
        "p/output_validators/v/v.sh",
        "cat $1\nread -r a || exit 43\nexit 42\n",
    );
    assert_advice_scores_100(&desk, "p");
    desk.judge("run s.sh --problem p")
        .says("subtasks are then lost");

    desk.write("p/problem.yaml", "validation: custom");
    assert_eq!(advised(&desk, "p"), "");
    desk.judge("run s.sh --problem p")
        .says("Judge it with problemtools or BAPCtools");
}

#[test]
fn the_advice_gives_no_command_that_would_fail_every_solution() {
    for (file, cause) in [
        ("stub.c fopen(argv[1], \"r\")", "talks to a manager"),
        ("manager.c fopen(\"data\", \"r\")", "opens the file data"),
        ("tester.jar PK", "does not show which arguments"),
    ] {
        let desk = package(&[file, "tests/1.in 1"]);
        assert_eq!(advised(&desk, "p"), "");
        desk.judge("run s.sh --problem p").says(cause);
    }
}

#[test]
fn a_grader_that_misses_its_file_is_refused_despite_the_advice() {
    let desk = package(&["grader.py import task\nopen('secret.in')", "1.in 1"]);
    desk.write("p/task.py", "");
    desk.write("s.py", "answer = 1\n");
    desk.judge("run s.py --grader p/grader.py --tests p/1.in")
        .exits(2)
        .says("grader.py opens the file secret.in")
        .says("add --grader-input secret.in");
}

#[test]
fn the_advice_finds_a_manager_that_is_only_an_executable() {
    let desk = package(&["managers/a/manager \x7fELF", "testcases/a/1.in 1"]);
    assert_eq!(
        advised(&desk, "p"),
        "chmod +x p/managers/a/manager\n\
        cluedo-judge run SOLUTION --interactor p/managers/a/manager --convention cms --pass-fail --tests p/testcases"
    );
    desk.judge("run s.sh --problem p")
        .says("is not the contest's");
}

#[test]
fn the_advice_for_a_marathon_has_its_options_and_the_score_that_it_prints() {
    let tester = indoc! {r#"
        import argparse
        import subprocess

        parser = argparse.ArgumentParser()
        parser.add_argument("-seed")
        parser.add_argument("--exec")
        options = parser.parse_args()
        reply = subprocess.check_output(options.exec, input=options.seed + "\n", text=True)
        score = 10 if int(reply) == 2 * int(options.seed) else 0
        # print("Score =", score)
        print("score:", score)
    "#};
    let desk = Desk::new();
    desk.write("p/tester.py", tester);
    assert_advice_scores_100(&desk, "p");
}

#[test]
fn the_advice_for_a_legacy_package_upgrades_it_before_it_generates() {
    let desk = package(&[
        "problem.yaml validation: custom interactive",
        "output_validators/v/v.sh exit 42",
        "generators/generators.yaml data:",
        "data/secret/.gitkeep ",
    ]);
    desk.write("s.sh", "true\n");
    desk.judge("run s.sh --problem p")
        .says("`bt upgrade` and then `bt generate`");
}

#[test]
fn no_command_is_advised_while_the_tests_are_in_git_lfs() {
    let desk = Desk::new();
    desk.write("p/task.yaml", "extends: ../base.yaml\n");
    desk.write("p/grader/manager.py", MANAGER);
    desk.write(
        "p/tc/1-01.in.gz",
        "version https://git-lfs.github.com/spec/v1\n",
    );
    desk.write("p/tc/gen/manual/sample.in", "21\n");

    assert_eq!(advised(&desk, "p"), "");
    desk.judge("run s.sh --problem p").says("git lfs pull");
}

#[test]
fn a_checker_is_not_advised_as_an_interactor() {
    let desk = package(&["interactor.cpp registerTestlibCmd(argc, argv);", "1.in 1"]);
    assert_eq!(advised(&desk, "p"), "");
}

#[test]
fn the_advice_has_the_limits_that_the_folder_gives() {
    let both = "--time-limit 1.5 --memory-limit 1024";
    let cases: &[(&[&str], &str)] = &[
        (&["a.md **Time limit:** 1500 ms\nMemory limit: 1GB"], both),
        (&["a.yml time: 1.5s\nmemory: 1024m"], both),
        (&["spec.cpp TimeLimit(3);"], "--time-limit 3"),
        (
            &["a.json {\"time_limit\": 2000}", "a.tex Time limit: 9 s"],
            "--time-limit 2",
        ),
        (&["a.md Time limit: 1 s", "b.md Time limit: 2 s"], ""),
        (&["a.html <b>Time limit</b>: 2 minutes"], ""),
    ];
    for (files, limits) in cases {
        let desk = package(&[&["interactor.sh ", "tests/1.in 1"], *files].concat());
        let command = advised(&desk, "p");
        let (_, rest) = command.split_once("--tests p/tests").unwrap();
        assert_eq!(rest.trim(), *limits);
    }
}

#[test]
fn there_is_no_command_for_a_package_that_starts_solutions_by_its_own_script() {
    let desk = package(&[
        "config.yaml user_extra_files: [communicator.cpp, execute.sh]",
        "communicator.cpp ",
        "1.in 1",
    ]);
    assert_eq!(advised(&desk, "p"), "");
    desk.judge("run s.sh --problem p").says("on Hydro");
}

#[test]
fn the_advice_takes_the_main_program_that_kattis_adds_for_the_grader() {
    let desk = package(&[
        "attachments/grader.cpp int main() {}",
        "include/cpp/runner.cpp int main() {}",
        "data/secret/1.in 1",
        "data/secret/1.ans 2",
    ]);
    let command =
        "cluedo-judge run SOLUTION --grader p/include/cpp/runner.cpp --tests p/data/secret";
    assert_eq!(advised(&desk, "p"), command);

    desk.write("p/problem.yaml", "name: Batch\n");
    desk.write("p/graders/grader.cpp", "int main() {}");
    assert_eq!(advised(&desk, "p"), command);
}

#[test]
fn the_advice_assumes_no_rule_for_adding_up_points() {
    let desk = package(&["sample/1.in 0", "secret/1.in 1", "secret/2.in 0.5"]);
    let interactor = indoc! {r#"
        echo 21
        read -r answer
        [ "$answer" = 42 ] || exit 43
        cp "$1" "$3/score.txt"
        exit 42
    "#};
    desk.write("p/interactor.sh", interactor);
    let script = advised(&desk, "p").replace("cluedo-judge run SOLUTION", "\"$JUDGE\" run s.sh");
    desk.shell(&script).exits(1).says("Score 0/100  PA");

    desk.write("p/secret/2.in", "1");
    assert_advice_scores_100(&desk, "p");
}

#[test]
fn the_advice_names_the_tests_that_it_does_not_take() {
    let desk = package(&["jury/manager.py ", "cases/1.in #", "cases_good/1.in 1"]);
    assert!(advised(&desk, "p").ends_with("--tests p/cases"));
    desk.judge("run s.sh --problem p")
        .says("It also has tests in p/cases_good.");
}

#[test]
fn a_package_without_its_manager_offers_its_attachment() {
    let desk = package(&[
        r#"problem.json {"task_type": "Communication"}"#,
        "attachments/cpp/grader.cpp ",
        "attachments/examples/1.in 1",
    ]);
    assert_eq!(
        advised(&desk, "p"),
        "cluedo-judge run SOLUTION --problem p/attachments"
    );
}
