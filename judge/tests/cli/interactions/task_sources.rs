//! Tasks of TPS and task-maker as their repositories hold them, with neither tests nor answers.

use indoc::{formatdoc, indoc};

use super::*;
use crate::support::has;

const ECHO_MANAGER: &str = indoc! {r#"
    read -r number
    exec 4>"$2" 3<"$1"
    echo "$number" >&4
    read -r answer <&3
    if [ "$answer" = "$number" ]; then echo 1; else echo 0; fi
"#};

const RIGHT: &str = "right.sh read -r a; echo $a";
const SMALL: &str = "small.sh read -r a; echo $((a % 10))";

const TPS_SUBTASKS: &str = indoc! {r#"
    p/subtasks.json
    {"subtasks": {"small": {"index": 0, "score": 30}, "big": {"index": 1, "score": 70}}}
"#};

const TPS_DATA: &str = indoc! {"
    p/gen/data
    @subtask small
    manual one.in
    @subtask big
    add 50 5
"};

#[test]
fn tps_joins_a_header_and_a_footer_and_makes_a_checkers_answers() {
    let desk = desk(&[
        r#"p/problem.json {"type": "Communication", "time_limit": 5, "has_grader": false, "has_checker": true}"#,
        TPS_SUBTASKS,
        TPS_DATA,
        "p/gen/manual/one.in 1",
        "p/gen/add.sh echo $(($1 + $2))",
        "p/gen/input.header head",
        "p/gen/input.footer foot",
        indoc! {r#"
            p/grader/manager.sh
            read -r header && read -r number && read -r footer
            [ "$header $footer" = "head foot" ] || exit 1
            exec 4>"$2" 3<"$1"
            echo "$number" >&4
            read -r answer <&3
            echo "$answer"
        "#},
        r#"p/checker/checker.sh if [ "$(cat "$2")" = "$(cat "$3")" ]; then echo 1; else echo 0; fi"#,
        r#"p/solutions.json {"model.sh": {"verdict": "model_solution"}}"#,
        "p/solution/model.sh read -r a; echo $a",
        RIGHT,
        SMALL,
    ]);
    desk.run("right.sh --problem p").scores(100);
    desk.run("small.sh --problem p").scores(30);

    desk.write("p/solutions.json", "{}");
    desk.judge("run right.sh --problem p")
        .exits(2)
        .says("names no `model_solution`");
}

#[test]
fn the_model_solution_makes_the_answers_of_a_batch_task_of_task_maker() {
    let desk = desk(&[
        "p/task.yaml {name: t, time_limit: 5, infile: '', outfile: ''}",
        "p/gen/GEN\n#ST: 30\n1 1\n#ST: 70\n50 5\n",
        "p/gen/generator.sh echo $(($1 + $2))",
        indoc! {"
            p/sol/grader.py
            import t
            print(t.double(int(input())))
        "},
        "p/sol/solution.py\ndef double(n):\n    return 2 * n\n",
        "right.py\ndef double(n):\n    return n + n\n",
        "square.py\ndef double(n):\n    return n * n\n",
    ]);
    desk.run("right.py --problem p").scores(100);
    desk.run("square.py --problem p").scores(30);
}

#[test]
fn a_task_of_task_maker_gets_the_tests_of_its_cases() {
    let desk = desk(&[
        "p/task.yaml.orig time_limit: 5",
        &format!("p/check/manager.sh\n{ECHO_MANAGER}"),
        indoc! {"
            p/gen/cases.gen
            : GEN times gen/times.sh
            : GEN default gen/add.sh A B
            : CONSTRAINT 1 <= $A

            : SUBTASK 20 small
            : COPY gen/one.txt
            : GEN times
            1 9  # Their sum is not small.
            : SUBTASK 30 also small
            4 4
            : SUBTASK 50 big
            : RUN times 4 '4'
        "},
        "p/gen/one.txt 1",
        "p/gen/add.sh echo $(($1 + $2))",
        "p/gen/times.sh echo $(($1 * $2))",
        RIGHT,
        SMALL,
    ]);
    desk.run("right.sh --problem p").scores(100);
    desk.run("small.sh --problem p").scores(50);
}

#[test]
fn under_pass_fail_a_managers_share_is_a_failure() {
    let manager = ECHO_MANAGER.replace("echo 0", "echo 0.5");
    let desk = desk(&[
        &format!("m.sh\n{manager}"),
        "t/1.in 1",
        "t/2.in 20",
        RIGHT,
        SMALL,
    ]);
    let problem = "--interactor m.sh --convention cms --tests t --pass-fail";
    desk.run(&format!("right.sh {problem}")).scores(100);
    desk.run(&format!("small.sh {problem}")).is("PA").scores(0);
}

#[test]
fn a_test_that_git_lfs_has_not_fetched_gives_no_score() {
    let pointer = format!(
        "t/1.in version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 12345",
        "0".repeat(64)
    );
    let desk = desk(&[&format!("m.sh\n{ECHO_MANAGER}"), &pointer, RIGHT]);
    desk.judge("run right.sh --interactor m.sh --convention cms --tests t")
        .exits(2)
        .says("git lfs pull");
}

/// A task of TPS that has a checker, no answers, and no word on how its stub talks. The stub starts
/// with `opening`.
fn task_without_answers(opening: &str) -> Desk {
    let stub = formatdoc! {r#"
        p/grader/cpp/stub.cpp
        #include <cstdio>

        int solve(int);

        int main(int count, char **words) {{
            {opening}
            int number;
            if (scanf("%d", &number) != 1) {{
                return 1;
            }}
            printf("%d\n", solve(number));
        }}
    "#};
    desk(&[
        r#"p/problem.json {"type": "Communication", "time_limit": 5, "grader_name": "stub", "has_checker": true}"#,
        TPS_SUBTASKS,
        TPS_DATA,
        "p/gen/manual/one.in 1",
        "p/gen/add.sh echo $(($1 + $2))",
        indoc! {r#"
            p/grader/manager.sh
            read -r number
            exec 4>"$2" 3<"$1"
            echo "$number" >&4
            read -r answer <&3
            echo "got $answer"
        "#},
        &stub,
        r#"p/checker/checker.sh if [ "$(cat "$2")" = "$(cat "$3")" ]; then echo 1; else echo 0; fi"#,
        r#"p/solutions.json {"model.cpp": {"verdict": "model_solution"}}"#,
        "p/solution/model.cpp int solve(int a) { return a; }",
        "small.cpp int solve(int a) { return a % 10; }",
    ])
}

const OPENS_FIFOS: &str = r#"
    if (count < 3) return 1;
    freopen(words[1], "r", stdin);
    freopen(words[2], "w", stdout);
"#;

#[test]
fn a_model_shows_how_its_stub_talks_before_it_has_made_an_answer() {
    if !has("g++") {
        return;
    }
    for opening in ["", OPENS_FIFOS] {
        let desk = task_without_answers(opening);
        desk.run("p/solution/model.cpp --problem p").scores(100);
        desk.run("small.cpp --problem p").scores(30);
    }
}

#[test]
fn an_answer_that_was_made_the_wrong_way_gives_no_score() {
    if !has("g++") {
        return;
    }
    // Without FIFOs it ends quietly, and every solution would match what the manager then prints.
    let desk = task_without_answers(&OPENS_FIFOS.replace("return 1", "return 0"));
    desk.judge("run small.cpp --problem p")
        .exits(2)
        .says("--user-io");
    desk.run("small.cpp --problem p --user-io fifo_io")
        .scores(30);
}

#[test]
fn the_answers_are_kept_until_the_package_changes() {
    let desk = desk(&[
        r#"p/problem.json {"type": "Communication", "time_limit": 5, "has_grader": false, "has_checker": true}"#,
        r#"p/subtasks.json {"subtasks": {"all": {"index": 0, "score": 100}}}"#,
        "p/gen/data @subtask all\ncount\nmanual two.in",
        "p/gen/manual/two.in 2",
        "p/gen/input.header head",
        "p/gen/count.sh echo 1",
        indoc! {r#"
            p/grader/manager.sh
            exec 4>"$2" 3<"$1"
            read -r answer <&3
            echo "$answer"
        "#},
        r#"p/checker/checker.sh echo 1; cat "$2" >&2"#,
        r#"p/solutions.json {"model.sh": {"verdict": "model_solution"}}"#,
        "p/solution/model.sh date +made-%s%N",
        "s.sh echo 1",
    ]);
    let answer = || {
        let ran = desk.judge("run s.sh --problem p");
        let mut words = ran.exits(0).stdout.split_whitespace();
        words.find(|it| it.starts_with("made-")).unwrap().to_owned()
    };

    let first = answer();
    assert_eq!(answer(), first);
    desk.write("p/gen/count.sh", "echo 2");
    assert_ne!(answer(), first);
}

#[test]
fn a_test_that_the_interactor_cannot_read_is_no_verdict_under_any_convention() {
    let manager = indoc! {r#"
        cms.sh
        exec 4>"$2" 3<"$1"
        echo "cannot read the test" >&2
        echo 0
    "#};
    let desk = desk(&[manager, "kattis.sh exit 43", RIGHT]);
    for convention in ["cms", "kattis"] {
        let interactor = format!("--interactor {convention}.sh --convention {convention}");
        desk.judge(&format!("run right.sh {interactor} --seeds 2 --keep-going"))
            .exits(3)
            .says("1 test skipped\n")
            .says("gave up before it read anything");
    }
}
