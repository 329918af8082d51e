//! Tests that a generator makes.

use super::*;

const INTERACTOR: &str = r#"i.sh read -r n <"$1"; encode 0 1"#;

#[test]
fn each_seed_gets_the_test_that_the_generator_prints() {
    let desk = desk(&[INTERACTOR, r#"g.sh echo "${1#--seed=}$2""#]);
    desk.write("s.sh", r#"read -r _ n; [[ $n == 35 ]] || echo a"#);
    let report = desk.run("s.sh --interactor i.sh --generator 'g.sh --seed={seed} 5' --seeds 4");
    report.is("WA").has("message", "seed-3");
    desk.shell(report.text("reproduce")).exits(1).says("encode 35");
}

#[test]
fn a_generator_s_failure_is_no_verdict() {
    for (script, words) in [
        ("echo oops >&2; exit 1", "exited with code 1\noops"),
        ("sleep 60", "idle"),
        ("exec dd if=/dev/zero bs=1 seek=600M count=1", "files took more than"),
        ("echo 1 >../outside", "exited with code 1"),
    ] {
        let desk = desk(&[INTERACTOR, &format!("g.sh {script}")]);
        let limit = if script.starts_with("sleep") { "--interactor-time-limit 0.3" } else { "" };
        let ran =
            desk.judge(&format!("run s.sh --interactor i.sh --generator g.sh --seeds 1 {limit}"));
        ran.exits(2).says("test seed-1: the generator failed").says(words);
    }
}

#[test]
fn the_tests_of_a_standard_polygon_package_are_made_once() {
    let xml = r#"p/problem.xml <problem><judging><testset name="tests"><tests>
        <test method="manual"/><test method="generated" cmd="g 35"/><test method="generated" cmd="g" from-file="3"/>
        </tests></testset></judging>
        <files><executables><executable><source path="files/g.sh"/></executable></executables></files>
        <assets><interactor><source path="i.sh"/></interactor>
        <solutions><solution tag="main"><source path="main.sh"/></solution></solutions></assets></problem>"#;
    let generator = r#"p/files/g.sh echo "${1-0}"; echo "$RANDOM$RANDOM" >3"#;
    let desk =
        desk(&[xml, &format!("p/{INTERACTOR}"), generator, "p/main.sh echo a", "p/tests/01 1"]);
    let questions = || {
        desk.run("s.sh --problem p --transcript said").is("AC");
        ["02", "03"].map(|test| desk.read(&format!("said/{test}.interaction")))
    };
    let first = questions();
    assert!(first[0].starts_with("<encode 35\n") && !first[1].starts_with("<encode 0\n"));
    assert_eq!(questions(), first);
    desk.write("p/files/g.sh", "echo 36; echo 1 >3");
    assert!(questions()[0].starts_with("<encode 36\n"));
}
