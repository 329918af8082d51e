//! `--interactor`, as a student or a coach uses it for a problem of their own. The tests start from
//! the manual's example, and cover failures, points, checkers and mistakes in the set-up.

use indoc::indoc;

use crate::support::{Desk, code_block, earns_hint, has, jack, repository_text};

fn guessing() -> Desk {
    let desk = Desk::new();
    for name in ["interactor.py", "bisection.py"] {
        desk.write(
            name,
            repository_text(&format!("contestant/examples/guess/{name}")),
        );
    }
    desk
}

#[test]
fn the_manuals_example_is_the_one_that_ships_and_works() {
    if !has("python3") {
        return;
    }
    let desk = guessing();
    assert_eq!(
        code_block("docs/interactors.md", "```python\n"),
        desk.read("interactor.py")
    );
    let report = desk.run("bisection.py --interactor interactor.py");
    assert_eq!(
        report.is("AC").scores(100).has("problem", "interactor")["tests"]
            .as_array()
            .unwrap()
            .len(),
        20
    );
    assert!(
        ["max_queries", "histogram", "seed"]
            .iter()
            .all(|key| report.json.get(key).is_none())
    );

    desk.write(
        "wrong.py",
        desk.read("bisection.py")
            .replace("guess + 1", "guess")
            .replace("1, 1000", "1, 500"),
    );
    let shown = code_block("docs/interactors.md", "The report then ends:\n\n```\n");
    desk.shell("PATH=${JUDGE%/*}:$PATH; cluedo-judge run wrong.py --interactor interactor.py")
        .exits(1)
        .says(&shown);
}

#[test]
fn a_failure_shows_both_sides_and_can_be_repeated() {
    if !has("python3") {
        return;
    }
    let desk = guessing();
    desk.write(
        "chatty.py",
        indoc! {"
            import sys
            print('mine', file=sys.stderr)
            print('five', flush=True)
            input()
        "},
    );
    let report = desk
        .run("chatty.py --interactor interactor.py --seeds 7..9 --html r.html --transcript out");
    report.is("WA").scores(0).has("message", "ValueError");
    report
        .ran
        .says("the interactor's stderr:\n    the secret is")
        .says("the solution's stderr:\n    mine");
    assert_eq!(
        (
            desk.read("out/seed-7.interaction"),
            &report["skipped_tests"]
        ),
        (">five\n".into(), &2.into())
    );
    assert!(desk.read("r.html").contains("<code>five</code>"));
    desk.shell(report.text("reproduce")).exits(1).says("seed-7");

    desk.shell("mkdir class; mv *.py class").exits(0);
    let board = desk.json("grade", "class --interactor class/interactor.py --seeds 2");
    let scores: Vec<_> = board["submissions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| &it["score"])
        .collect();
    assert_eq!(scores, [100, 0]);
}

#[test]
fn the_dialogue_is_that_of_a_run_which_failed_even_with_a_random_secret() {
    let desk = Desk::with(indoc! {r#"
        for (int number; (number = hear());) {
            printf("%d\n", number % 4 ? number : 0);
            say("");
        }
    "#});
    // The first test is long, so the later ones are not recorded as they are played.
    let body = indoc! {r#"
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        srand(now.tv_nsec);
        for (int left = atoi(argv[1]) == 1 ? 4000 : 1, secret; left--;) {
            printf("%d\n", secret = atoi(argv[1]) == 1 ? 1 : rand() % 100000 + 100000);
            say("");
            if (hear() != secret) {
                return fprintf(stderr, "wanted %d\n", secret), 1;
            }
        }
    "#};
    let report = desk.run(&format!(
        "jill {} --seeds 200 --jobs 1",
        jack(&desk, "plain", body)
    ));
    let secret = report.is("WA").text("message").rsplit(' ').next().unwrap();
    report.ran.says(&format!("  1  {secret}\n"));
}

#[test]
fn a_model_makes_the_answers_that_a_checker_reads() {
    let desk = Desk::new();
    desk.write("interactor.sh", "read -r number; echo $number >$2");
    desk.write(
        "checker.sh",
        "[ -s $3 ] || exit 3; (($(<$2) <= $(<$3))) || exit 1",
    );
    desk.write("five.sh", "echo 5");
    desk.write("six.sh", "echo 6");
    let problem = "--interactor interactor.sh --convention testlib --checker checker.sh --seeds 2";

    desk.judge(&format!("run five.sh {problem}"))
        .exits(3)
        .says("name the jury's solution with --model");
    desk.run(&format!("five.sh {problem} --model five.sh"))
        .is("AC");
    desk.run(&format!("six.sh {problem} --model five.sh"))
        .is("WA");
    desk.judge("run five.sh --interactor interactor.sh --model five.sh")
        .exits(2)
        .says("--model is only for --convention testlib");
}

#[test]
fn points_are_averaged_and_a_checker_has_the_last_word() {
    let desk = Desk::with("");
    let scored = indoc! {r#"
        int seed;
        fscanf(fopen(argv[1], "r"), "%d", &seed);
        fprintf(fopen(argv[2], "w"), "%d", seed);
        if (seed == 1) {
            getchar();
            rule(1, "wrong answer");
        }
        fprintf(stderr, "points %d\n", seed);
        return 7;
    "#};
    let call = format!("jill {} --seeds", jack(&desk, "testlib", scored));
    let report = desk.run(&format!("{call} 4 --test-points 4"));
    let verdicts: Vec<_> = report["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| &test["verdict"])
        .collect();
    assert_eq!(
        (verdicts == ["WA", "PA", "PA", "AC"], &report["score"]),
        (true, &56.25.into())
    );
    desk.run(&format!("{call} 2..4 --test-points 4"))
        .is("PA")
        .scores(75);
    desk.judge(&format!("run {call} 4"))
        .exits(2)
        .says("--test-points");

    desk.compile(
        "checker",
        r#"return fputs("wrong answer too many\n", stderr), getc(fopen(argv[2], "r")) == '3';"#,
    );
    desk.run(&format!("{call} 3..4 --test-points 4 --checker checker"))
        .is("WA")
        .scores(50)
        .has("message", "the checker rejected it");
}

#[test]
fn a_test_gets_the_answer_beside_it_or_an_empty_one() {
    let desk = Desk::with("");
    let body = r#"rule(getc(fopen(argv[1], "r")) != (getc(fopen(argv[2], "r")) & 127), "");"#;
    for (name, contents) in [
        ("1.in", "a"),
        ("1.ans", "a"),
        ("../other/02", "b"),
        ("../other/02.a", "b"),
        ("../other/3.txt", "c"),
        ("../other/3.out", "c"),
        ("4.in", "\x7f"),
    ] {
        desk.write(&format!("tests/{name}"), contents);
    }
    let report = desk.run(&format!(
        "jill {} --tests tests --tests other",
        jack(&desk, "kattis", body)
    ));
    assert_eq!(report.is("AC")["tests"].as_array().unwrap().len(), 4);
}

#[test]
fn a_wrong_set_up_is_exit_2_with_its_cause() {
    let desk = Desk::with("solve();");
    jack(&desk, "kattis", "play();");
    desk.write("broken.c", "int main() { oops; }");
    desk.write("needy.cpp", "#include \"testlib.h\"\nint main() {}");
    desk.write("orphan", "#!/no/such/interpreter");
    for (words, cause) in [
        ("--interactor broken.c", "broken.c:1"),
        ("--interactor missing.py", "missing.py"),
        ("--interactor orphan", "interpreter"),
        (
            "--interactor needy.cpp",
            "github.com/MikeMirzayanov/testlib",
        ),
        ("--interactor jack", "--convention kattis"),
        ("--interactor jack --checker jack", "--checker"),
        ("--interactor jack --test-points 5", "--test-points"),
        ("--interactor jack --seeds 9..3", "--seeds"),
        ("--interactor jack --jack last", "--jack"),
        ("--interactor broken.c --json broken.c", "broken.c"),
        ("--seeds 3", "--seeds"),
    ] {
        desk.judge(&format!("run jill {words}"))
            .exits(2)
            .says(cause);
        desk.judge(&format!("grade jill {words}"))
            .exits(2)
            .says(cause);
    }
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn cluedos_exported_interactors_agree_with_the_referee() {
    earns_hint("flush its output");
    earns_hint("no theory was stated");
    earns_hint("debug text");
    earns_hint("kept from the previous case");
    if !has("g++") {
        return;
    }
    let desk = Desk::new();
    let solutions = [
        "solve();",
        indoc! {"
            for (int cases = hear(); cases--;) {
                for (int i = 0; ask(i / 60 + 1, i / 6 % 10 + 1, i % 6 + 1); i++) {
                }
            }
        "},
        indoc! {"
            int v[] = {0, 1, 1, 1};
            for (int cases = hear(); cases--;) {
                eliminate(v);
            }
        "},
        r#"solve(); say("done\n");"#,
        "solve(); return 1;",
        "hear(); hear();",
        "",
    ];
    desk.write("class/.keep", "");
    solutions
        .iter()
        .zip(1..)
        .for_each(|(body, number)| desk.compile(&format!("class/{number}"), body));
    let passes = |options: &str| -> Vec<_> {
        let board = desk.json(
            "grade",
            &format!("class --tests kattis/data/secret/subtask2 --only 1 {options}"),
        );
        board["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|report| report["verdict"] == "AC")
            .collect()
    };
    for (host, convention, source) in [
        ("kattis", "kattis", "output_validators/interactor"),
        ("dmoj", "testlib", "interactor.cpp"),
        ("cms", "cms", "check/manager"),
    ] {
        desk.judge(&format!("export {host} --output {host}"))
            .exits(0);
        let theirs = passes(&format!(
            "--interactor {host}/{source} --convention {convention}"
        ));
        assert_eq!((&theirs, theirs[0]), (&passes(""), true), "{host}");
    }
}

#[test]
fn the_systems_python_starts_without_a_complaint_when_runs_are_kept_apart() {
    if !has("/usr/bin/python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("jury.sh", "echo 1; read line; [ \"$line\" = 2 ]");
    desk.write("s.py", "print(input())");
    let ran = desk.shell("PATH=/usr/bin:$PATH \"$JUDGE\" run s.py --interactor jury.sh --passes 2");
    assert!(
        !ran.exits(1).stdout.contains("the solution's stderr"),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_remark_that_only_repeats_the_points_is_left_out() {
    let desk = Desk::new();
    desk.write("s.sh", "echo 7");
    let call = r"run s.sh --interactor jury.sh --seeds 1 --score '(\d+)'";

    desk.write("jury.sh", "read -r points; echo $points >&2");
    desk.judge(call).exits(0).says("scored 7\n");

    desk.write("jury.sh", "read -r points; echo $points coins >&2");
    desk.judge(call).exits(0).says("scored 7  7 coins\n");
}

#[test]
fn an_average_is_called_one() {
    let desk = Desk::new();
    desk.write("s.sh", "echo 1");
    desk.write("jury.sh", "read -r; echo $1 >&2");
    let call = r"run s.sh --interactor jury.sh --seeds 2 --score '(\d+)' --test-points 2";
    desk.judge(call)
        .exits(1)
        .says("the average of the tests, with no subtasks\nScore 75/100");
}

#[test]
fn under_pass_fail_a_test_needs_all_of_its_points() {
    let desk = Desk::new();
    desk.write(
        "jury.sh",
        r#"read -r points; echo "$points" >"$3/score.txt"; exit 42"#,
    );
    let problem = "--interactor jury.sh --convention kattis --pass-fail --test-points 20";

    desk.write("s.sh", "echo 20");
    desk.run(&format!("s.sh {problem}")).is("AC").scores(100);
    desk.write("s.sh", "echo 19");
    desk.judge(&format!("run s.sh {problem}"))
        .exits(1)
        .says("scored 19")
        .says("all or nothing, with no subtasks\nScore 0/100  PA");
    desk.write("s.sh", "echo 0");
    desk.judge(&format!("run s.sh {problem}"))
        .says("the interactor gave no points");
    desk.write("s.sh", "echo 21");
    desk.judge(&format!("run s.sh {problem}"))
        .exits(2)
        .says("--test-points");
}

#[test]
fn a_score_is_called_all_or_nothing_unless_its_author_chose_that() {
    let desk = Desk::new();
    desk.write("s.sh", "echo 1");
    desk.write("jury.sh", r#"read -r answer; [ "$answer" = "$1" ]"#);
    desk.judge("run s.sh --interactor jury.sh --seeds 2")
        .exits(1)
        .says("the score is all or nothing, with no subtasks\nScore 0/100");

    desk.write(
        "judge.toml",
        "format = 1\ninteractor = 'jury.sh'\nseeds = 2\n",
    );
    let stated = desk.judge("run s.sh");
    assert!(!stated.exits(1).stdout.contains("subtasks"));
}

#[test]
fn a_figure_that_the_pattern_misses_gives_no_score() {
    let desk = Desk::new();
    desk.write("s.sh", "echo 1");
    desk.write("jury.sh", "read -r; echo 'Total Cost = 57' >&2");
    let call = r"s.sh --interactor jury.sh --seeds 1 --score 'Score = (\d+)'";
    desk.judge(&format!("run {call}"))
        .exits(2)
        .says("ended with `Total Cost = 57`");
    desk.run(&format!("{call} --convention plain")).is("WA");
}

#[test]
fn a_small_score_without_a_maximum_is_not_shown_as_0() {
    let desk = Desk::new();
    desk.write("s.sh", "echo 1");
    desk.write("jury.sh", "read -r; echo 0.002 >&2");
    desk.judge("run s.sh --interactor jury.sh --seeds 2 --score '([0-9.]+)'")
        .exits(0)
        .says("Score 0.004  AC");
}
