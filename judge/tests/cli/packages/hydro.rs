//! Packages in Hydro's format, which `config.yaml` describes. The tests cover how its subtasks
//! share the points, and that the verdict is read from the start of the interactor's stderr.

use indoc::{formatdoc, indoc};

use super::*;

fn hydro(settings: &str, files: &[&str]) -> Desk {
    let config = formatdoc! {"
        config.yaml
        type: interactive
        interactor: i.sh
        time: 5s
        {settings}
    "};
    let interactor = indoc! {r#"
        i.sh
        cat "$1"
        read -r share
        echo "points $share of them" >&2
        exit 7
    "#};
    package(&[&[&*config, interactor], files].concat())
}

#[test]
fn subtasks_share_what_is_left_and_part_of_a_case_is_rounded_down() {
    let subtasks = indoc! {"
        subtasks:
        - {id: 1, score: 33, cases: [{input: a}]}
        - {id: 2, type: sum, if: [1], cases: [{input: b}, {input: c}]}
        - {id: 3, type: max, cases: [{input: d}, {input: a}]}
    "};
    let desk = hydro(subtasks, &["a 0", "b 1", "c 2", "d 3"]);
    // The subtasks are worth 33, 33 and 34, and the cases of the second 16 and 17.
    assert_scores(
        &desk,
        &[
            ("1 1 100 0", 100.0),
            ("1 0 0.5 0", 75.0),
            ("50 1 1 0.1", 33.0),
            ("0 1 1 0", 0.0),
        ],
    );
}

#[test]
fn without_a_list_the_names_of_the_files_make_the_subtasks() {
    let desk = hydro(
        "",
        &[
            "1-1.in 0", "1-1.out ", "1-2.in 1", "1-2.ans ", "2-1.in 2", "2-1.out ",
        ],
    );
    assert_scores(&desk, &[("1 1 1", 100.0), ("1 0 1", 50.0)]);
}

#[test]
fn the_ruling_is_the_start_of_stderr_whatever_the_exit_code() {
    let desk = hydro("cases: [{input: a}]", &["a 0"]);
    desk.write("s.sh", ":");
    for (words, code) in [
        ("ok fine", 0),
        ("wrong answer no", 1),
        ("thinking\nok fine", 3),
        ("FAIL", 3),
        ("wrong answer score(5)", 2),
    ] {
        desk.write("p/i.sh", format!("read -r; echo '{words}' >&2; exit 1"));
        assert_eq!(desk.judge("run s.sh --problem p").code, code, "{words}");
    }
}

#[test]
fn a_language_may_get_more_time() {
    let desk = hydro(
        "cases: [{input: a}]\ntime_limit_rate: {bash: 1.5}",
        &["a 0"],
    );
    edit(&desk, "config.yaml", "5s", "200m");
    desk.write("s.sh", "while :; do :; done");
    desk.judge("run s.sh --problem p")
        .exits(1)
        .says("more than 0.3 s");
}
