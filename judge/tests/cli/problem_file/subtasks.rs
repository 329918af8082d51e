//! The tests that `judge.toml` and the flags describe, and how subtasks score them.

use indoc::indoc;

use super::*;

/// It sends the test's first number. The solution's reply is its share of the test, in percent.
const INTERACTOR: &str = indoc! {r#"
    from referee import *
    send(test.integer())
    accept(read_int(1, 100) / 100)
"#};

const SUBTASKS: &str = indoc! {r#"
    format = 1
    interactor = "jury.py"

    [sample]
    input = "1 {seed}"

    [[subtask]]
    name = "large"
    points = 70
    includes = ["small"]
    generator = ["gen.sh {seed} 1000", "gen.sh {seed} 999"]
    seeds = 2
    tests = ["edge/"]

    [[subtask]]
    name = "small"
    points = 30
    input = "10 {seed}"
    seeds = 2
"#};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("jury.py", INTERACTOR);
    desk.write("gen.sh", "echo $2 $1");
    desk.write("edge/one.in", "5\n");
    desk.write("judge.toml", SUBTASKS);
    desk
}

/// A solution that gives `reply` to the test whose number is `number`, and 100 to the others.
fn write_solution(desk: &Desk, number: u32, reply: u32) {
    desk.write(
        "s.sh",
        format!("read n; if [ $n = {number} ]; then echo {reply}; else echo 100; fi"),
    );
}

#[test]
fn a_subtask_earns_its_points_times_the_share_of_its_worst_test() {
    if !has("python3") {
        return;
    }
    let desk = desk();
    for (number, reply, score) in [
        (0, 0, 100),
        (999, 50, 65),
        (5, 0, 30),
        // The large subtask includes the small one.
        (10, 50, 50),
        // The sample earns nothing.
        (1, 0, 100),
    ] {
        write_solution(&desk, number, reply);
        desk.run("s.sh").scores(score);
    }
}

#[test]
fn tests_are_named_by_their_subtasks_and_a_failure_can_be_repeated() {
    if !has("python3") {
        return;
    }
    let desk = desk();
    write_solution(&desk, 999, 0);
    let report = desk.run("s.sh --keep-going");
    assert_eq!(
        test_names(&report),
        [
            "sample",
            "large/one",
            "large/generator-1/seed-1",
            "large/generator-1/seed-2",
            "large/generator-2/seed-1",
            "large/generator-2/seed-2",
            "small/seed-1",
            "small/seed-2",
        ]
    );
    desk.shell(report.text("reproduce"))
        .exits(1)
        .says("test large/generator-2/seed-1: ");

    let report = desk.run("s.sh --seeds 8..9");
    desk.shell(report.text("reproduce"))
        .exits(1)
        .says("test large/generator-2/seed-8: ");
}

#[test]
fn part_of_the_tests_never_earns_a_subtasks_points() {
    if !has("python3") {
        return;
    }
    let desk = desk();
    write_solution(&desk, 0, 0);
    desk.run("s.sh --only small/").scores(30);
    desk.run("s.sh --only large/one").scores(0);
    desk.run("s.sh --only large/").scores(100);
    desk.judge("run s.sh --input 7").says("not the whole suite");
}

#[test]
fn the_flags_for_tests_can_be_combined() {
    if !has("python3") {
        return;
    }
    let desk = desk();
    write_solution(&desk, 5, 0);
    let report =
        desk.run("s.sh --interactor jury.py --tests edge --input 7 --input '8 {seed}' --seeds 2 --keep-going");
    assert_eq!(test_names(&report), ["one", "input-1", "seed-1", "seed-2"]);

    let repeated = desk.shell(report.text("reproduce"));
    assert!(!repeated.exits(1).stdout.contains("seed-"));

    desk.judge("run s.sh --interactor jury.py --input 7 --seeds 5")
        .exits(2)
        .says("would all be the same");
}

#[test]
fn a_repeat_plays_no_other_test_of_its_seed() {
    if !has("python3") {
        return;
    }
    let desk = desk();
    desk.write("s.sh", "echo 0");
    desk.write(
        "judge.toml",
        indoc! {r#"
            format = 1
            interactor = "jury.py"
            input = ["1 {seed}", "2 {seed}"]
            [sample]
        "#},
    );
    let report = desk.run("s.sh --only input-2/seed-2 --seeds 3");
    let repeated = desk.shell(report.text("reproduce"));
    repeated.exits(1).says("test input-2/seed-2: ");
    assert!(!repeated.stdout.contains("input-1") && !repeated.stdout.contains("sample"));
}

#[test]
fn without_subtasks_a_worse_solution_never_scores_more() {
    if !has("python3") {
        return;
    }
    let desk = desk();
    desk.write("better.sh", "read n; echo $((n == 1 ? 0 : 100))");
    desk.write("worse.sh", "read n; echo $((n == 1 ? 0 : 50))");
    let options = "--interactor jury.py --input 1 --input 2";
    for (solution, average) in [("better.sh", 50), ("worse.sh", 25)] {
        desk.run(&format!("{solution} {options}")).scores(0);
        desk.run(&format!("{solution} {options} --test-points 1"))
            .scores(average);
    }
    let partial = desk.run("worse.sh --interactor jury.py --input 2");
    partial.is("PA").scores(50);
    assert!(!partial.ran.stderr.contains("all or nothing"));
}
