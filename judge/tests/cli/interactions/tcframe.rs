//! Tasks of tcframe, whose subtasks are in either form of `config.json`, or in `spec.cpp`.

use indoc::indoc;

use super::*;
use crate::support::has;

/// A solution must repeat the test's number. With any other answer, it chooses what follows `OK`.
const COMMUNICATOR: &str = indoc! {r#"
    p/communicator.sh
    read -r number <"$1"
    echo "$number"
    read -r answer
    case $answer in
        "$number") echo AC >&2 ;;
        ok*) printf 'OK\n%s nearly\n' "${answer#ok}" >&2 ;;
        *) echo WA >&2 ;;
    esac
"#};

const SPEC: &str = indoc! {r#"
    p/spec.cpp
    void GradingConfig() { TimeLimit(5); }
    void Subtask1() {
        // Points(99);
        Points(30);
    }
    void Subtask2() { Points(70); }

    void SampleTestCase1() {
        Subtasks({2});
        Input({"20", "a // b"});
    }
    void TestGroup1() { Subtasks({1, 2}); }
    void TestGroup2() { Subtasks({2}); }
"#};

fn task(settings: &str) -> Desk {
    desk(&[
        settings,
        COMMUNICATOR,
        "p/tc/t_sample_1.in 20",
        "p/tc/t_1_1.in 1",
        "p/tc/t_2_1.in 2",
        "right.sh read -r a; echo $a",
        "small.sh read -r a; echo $((a % 10))",
        "not_one.sh read -r a; echo $((a == 1 ? 0 : a))",
    ])
}

#[test]
fn a_task_of_tcframe_has_the_subtasks_of_its_test_groups() {
    let newer = indoc! {r#"
        p/config.json
        {"time_limit": 5, "samples": [[2]], "test_groups": [[1, 2], [2]], "points": [30, 70]}
    "#};
    let older = indoc! {r#"
        p/config.json
        {
          "time_limit_ms": 5000,
          "sample_cases": [[false, true]],
          "test_groups": [[true, true], [false, true]],
          "points": [30, 70]
        }
    "#};
    for settings in [newer, older, SPEC] {
        let desk = task(settings);
        desk.run("right.sh --problem p").scores(100);
        desk.run("small.sh --problem p").scores(30);
        desk.run("not_one.sh --problem p").scores(0);
    }
}

#[test]
fn tcframe_gives_each_subtask_the_points_or_the_percentage_after_ok() {
    let desk = task(SPEC);
    for (said, score) in [("20", 40), ("50", 80), ("10%", 10)] {
        desk.write("s.sh", format!("read -r a; echo ok{said}"));
        desk.run("s.sh --problem p").is("PA").scores(score);
    }
}

#[test]
fn the_tests_of_tcframe_may_be_in_a_zip() {
    let desk = task(SPEC);
    desk.shell(
        "cd p && mkdir generated && python3 -m zipfile -c generated/testcases.zip tc && rm -r tc",
    )
    .exits(0);
    desk.run("small.sh --problem p").scores(30);
}

#[test]
fn a_task_of_tcframe_without_tests_offers_the_samples_of_its_spec() {
    let desk = task(SPEC);
    desk.shell("rm -r p/tc").exits(0);
    desk.judge("run right.sh --problem p")
        .exits(2)
        .says("tcframe build")
        .says("TCFRAME_HOME")
        .says("--only sample");
    desk.run("right.sh --problem p --only sample").is("AC");
    desk.run("small.sh --problem p --only sample").is("WA");
}

#[test]
fn a_spec_of_tcframe_that_computes_its_subtasks_gives_no_score() {
    let desk = task(&SPEC.replace("Subtasks({1, 2})", "Subtasks(all())"));
    desk.judge("run right.sh --problem p")
        .exits(2)
        .says("--interactor");
}

/// The solution's function gets the test's number, and must return it.
fn task_with_grader() -> Desk {
    let jurys = indoc! {r#"
        p/grader.cpp
        #include "t.h"
        #include <cstdio>
        int main() {
            int number;
            scanf("%d", &number);
            printf("secret %d\n", same(number));
        }
    "#};
    desk(&[
        SPEC,
        jurys,
        "p/attachment/grader.cpp int main() {}",
        "p/attachment/t.h int same(int);",
        "p/solution.cpp int same(int a) { return a; }",
        "small.cpp int same(int a) { return a % 10; }",
    ])
}

#[test]
fn a_task_of_tcframe_is_linked_with_the_jury_s_grader() {
    if !has("g++") {
        return;
    }
    let desk = task_with_grader();
    desk.judge("run small.cpp --problem p")
        .exits(2)
        .says("`g++ -O2 -I attachment -o solution solution.cpp grader.cpp`, `tcframe build`");

    for (name, number) in [("sample_1", 20), ("1_1", 1), ("2_1", 2)] {
        desk.write(&format!("p/tc/t_{name}.in"), number.to_string());
    }
    desk.run("p/solution.cpp --problem p").scores(100);
    desk.run("small.cpp --problem p").scores(30);

    desk.write(
        "p/scorer.sh",
        r"grep -q secret $2 || exit 1; cmp -s $2 $3 && echo AC || printf 'OK\n15\n'",
    );
    desk.run("small.cpp --problem p").is("PA").scores(45);

    desk.write("p/scorer.sh", "echo AC; exit 1");
    desk.judge("run small.cpp --problem p").exits(3);
}

#[test]
fn a_task_of_tcframe_without_the_scorer_that_it_asks_for_is_refused() {
    let desk = task_with_grader();
    let spec = desk.read("p/spec.cpp") + "\nvoid StyleConfig() { CustomScorer(); }";
    desk.write("p/spec.cpp", spec);
    desk.judge("run small.cpp --problem p")
        .exits(2)
        .says("asks for a scorer");
}

#[test]
fn the_only_subtask_of_a_task_of_tcframe_needs_no_points() {
    let desk = desk(&[
        "p/spec.cpp void Subtask1() {} void TestGroup1() { Subtasks({1}); }",
        COMMUNICATOR,
        "p/tc/t_1_1.in 1",
        "s.sh read -r a; echo ok15",
    ]);
    desk.run("s.sh --problem p").is("PA").scores(15);
}

#[test]
fn a_subtask_that_earns_nothing_has_the_verdict_of_its_rejected_test() {
    let desk = task(SPEC);
    desk.write("p/tc/t_1_2.in", "5");
    desk.write("s.sh", "read -r a; ((a == 5)) && echo no || echo ok10");
    let report = desk.run("s.sh --problem p");
    report.is("WA").scores(0).has("message", "t_1_2");
}

#[test]
fn a_task_of_tcframe_without_subtasks_is_passed_or_failed_within_its_limits() {
    let desk = task(indoc! {"
        p/spec.cpp
        class ProblemSpec : public BaseProblemSpec {
            void GradingConfig() { TimeLimit(1); }
        };
    "});
    desk.write("slow.sh", "while :; do :; done");
    desk.run("right.sh --problem p").scores(100);
    desk.run("small.sh --problem p").scores(0);
    desk.run("slow.sh --problem p").is("TLE");
}

#[test]
fn tcframe_may_join_the_cases_of_a_test_group() {
    let desk = task(&format!("{SPEC}void MultipleTestCasesConfig() {{}}"));
    desk.shell("cd p/tc && for test in sample 1 2; do mv t_${test}_1.in t_$test.in; done")
        .exits(0);
    desk.run("right.sh --problem p").scores(100);
    desk.run("small.sh --problem p").scores(30);
}

#[test]
fn the_tests_that_a_crash_of_tcframe_leaves_give_no_score() {
    let desk = task(SPEC);
    desk.write("p/tc/t_2_2.in", "");
    desk.judge("run right.sh --problem p")
        .exits(2)
        .says("test t_2_2 is empty");
}
