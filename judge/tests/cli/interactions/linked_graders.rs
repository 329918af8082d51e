//! Tasks with a linked grader, in which a wrong solution must not get full marks.

use super::*;
use crate::support::zip;

const GRADER: &str = indoc! {"
    import t

    words = input().split()
    if words[0].isdigit():
        print(t.double(int(words[0])))
"};

const RIGHT: &str = "right.py\ndef double(n):\n    return n + n\n";
const SQUARE: &str = "square.py\ndef double(n):\n    return n * n\n";

fn attachment() -> Desk {
    desk(&[
        &format!("p/grader.py\n{GRADER}"),
        "p/t.py pass",
        RIGHT,
        SQUARE,
    ])
}

#[test]
fn tps_unquotes_arguments_and_an_empty_answer_is_refused() {
    let desk = desk(&[
        r#"p/problem.json {"name": "t", "type": "Batch", "time_limit": 5, "has_checker": false, "ignore_checker": true}"#,
        r#"p/subtasks.json {"subtasks": {"all": {"index": 0, "score": 100}}}"#,
        r#"p/solutions.json {"right.py": {"verdict": "model_solution"}}"#,
        "p/gen/data\n@subtask all\nsay \"3 #4\"",
        r#"p/gen/say.sh echo "$1""#,
        &format!("p/grader/py/grader.py\n{GRADER}"),
        &format!("p/solution/{RIGHT}"),
        RIGHT,
        SQUARE,
    ]);
    desk.run("right.py --problem p").scores(100);
    desk.run("square.py --problem p").scores(0);

    desk.write("p/gen/data", "@subtask all\nsay nonsense\n");
    desk.judge("run square.py --problem p")
        .exits(2)
        .says("empty answer");
}

#[test]
fn a_jury_s_folder_is_no_attachment() {
    let desk = attachment();
    desk.write("p/1.in", "2\n");
    desk.write("p/1.out", "4\n");
    desk.run("square.py --problem p")
        .has("partial", "only the attachment's examples");

    desk.write("p/grader_server.py", GRADER);
    desk.judge("run square.py --problem p")
        .exits(2)
        .says("grader_server.py");

    desk.write("p/spec.cpp", "#include <tcframe/spec.hpp>\n");
    desk.judge("run square.py --problem p")
        .exits(2)
        .says("task for tcframe")
        .says("`tcframe build` and `(ulimit -s unlimited; ./runner)`");
}

#[test]
fn a_checker_that_prints_its_verdict_needs_a_named_convention() {
    let desk = attachment();
    let words = "square.py --grader p/grader.py --tests 1.in --checker c.sh";
    for checker in [
        "echo WA",
        "echo OK; echo 15",
        "echo AC",
        "echo 0.5",
        "echo Wrong answer >&2",
    ] {
        desk.write("c.sh", checker);
        desk.judge(&format!("run {words}"))
            .exits(2)
            .says("--convention testlib");
    }
    desk.run(&format!("{words} --convention testlib")).is("AC");

    desk.write("c.sh", "echo ok 3 numbers >&2");
    desk.run(words).is("AC");
}

#[test]
fn an_archive_is_no_test_but_may_hold_an_attachment_s_examples() {
    let desk = attachment();
    desk.write("p/tests.zip", zip(&[("input00", "3"), ("output00", "6")]));
    desk.run("right.py --problem p").is("AC");
    desk.run("square.py --problem p --checker tokens").is("WA");

    for problem in ["--problem p", "--interactor s.sh"] {
        desk.judge(&format!("run right.py {problem} --tests p/tests.zip"))
            .exits(2)
            .says("unzip it");
    }
}

#[test]
fn an_example_s_empty_answer_decides_nothing() {
    let desk = attachment();
    desk.write("p/1.in", "nonsense\n");
    desk.write("p/1.out", "\n");
    desk.judge("run square.py --problem p")
        .exits(4)
        .says("the answer is empty");
}
