//! `compare`, and scores of which the lower is better.

use indoc::{formatdoc, indoc};
use serde_json::{Value, json};

use crate::support::{Desk, starter};

/// The interactor sends its seed, and a test's score is the solution's reply.
pub const SCORED: &str = "--interactor scorer.sh --score 'Score = (.+)'";

pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "scorer.sh",
        indoc! {r#"
            echo "$1"
            read -r reply || exit 1
            [ "$reply" = abort ] && kill -SEGV $$
            echo "Score = $reply" >&2
        "#},
    );
    desk
}

/// Writes a solution that gives these replies to the seeds from 1 on. `x` is a crash.
fn replying(desk: &Desk, name: &str, replies: &str) {
    let script = formatdoc! {r#"
        read -r seed
        replies=(- {replies})
        [ "${{replies[seed]}}" = x ] && exit 3
        echo "${{replies[seed]}}"
    "#};
    desk.write(name, script);
}

fn compare(desk: &Desk, words: &str) -> Value {
    let ran = desk.judge(&format!("compare {words} --json -"));
    serde_json::from_str(&ran.exits(0).stdout).unwrap()
}

/// Each solution's path, total, relative, wins, losses and failures, best first.
fn ranking(report: &Value) -> Value {
    let keys = ["path", "total", "relative", "wins", "losses", "failures"];
    let solutions = report["solutions"].as_array().unwrap();
    solutions
        .iter()
        .map(|solution| json!(keys.map(|key| &solution[key])))
        .collect()
}

#[test]
fn the_direction_decides_who_is_first() {
    let desk = desk();
    replying(&desk, "low.sh", "10 20 30 40");
    replying(&desk, "high.sh", "20 40 30 20");
    let both = format!("low.sh high.sh {SCORED} --seeds 4");

    assert_eq!(
        ranking(&compare(&desk, &both)),
        json!([
            ["high.sh", 110, 0.875, 2, 1, 0],
            ["low.sh", 100, 0.75, 1, 2, 0]
        ])
    );
    assert_eq!(
        ranking(&compare(&desk, &format!("{both} --minimize"))),
        json!([
            ["low.sh", 100, 0.875, 2, 1, 0],
            ["high.sh", 110, 0.75, 1, 2, 0]
        ])
    );
}

#[test]
fn a_failure_is_worst_where_lower_is_better() {
    let desk = desk();
    replying(&desk, "crashes.sh", "10 x");
    replying(&desk, "steady.sh", "20 20");
    replying(&desk, "costly.sh", "40 40");
    let options = format!("{SCORED} --seeds 2 --minimize");

    assert_eq!(
        ranking(&compare(&desk, &format!("crashes.sh steady.sh {options}"))),
        json!([
            ["steady.sh", 40, 0.75, 1, 1, 0],
            ["crashes.sh", null, 0.5, 1, 1, 1]
        ])
    );
    desk.judge(&format!("run crashes.sh {options}"))
        .exits(1)
        .says("No score");
    let graded = desk.judge(&format!("grade crashes.sh costly.sh steady.sh {options}"));
    graded
        .says("1  steady.sh")
        .says("2  costly.sh")
        .says("3  crashes.sh");
}

#[test]
fn negative_scores_and_ties_have_shares() {
    let desk = desk();
    replying(&desk, "a.sh", "7 -10 5 -1 x");
    replying(&desk, "b.sh", "7 -20 -5 x x");
    let report = compare(&desk, &format!("b.sh a.sh {SCORED} --seeds 5"));
    let shares = |place: usize| -> Value {
        let tests = report["solutions"][place]["tests"].as_array().unwrap();
        tests.iter().map(|test| test["relative"].clone()).collect()
    };
    assert_eq!(shares(0), json!([1, 1, 1, 1, 0]));
    assert_eq!(shares(1), json!([1, 0.5, 0, 0, 0]));

    desk.judge(&format!("compare a.sh a.sh {SCORED} --seeds 5"))
        .exits(0)
        .says("a.sh and a.sh do equally well on every test.");
}

#[test]
fn it_says_whether_a_difference_is_noise_and_where_it_is_largest() {
    let desk = desk();
    replying(&desk, "old.sh", "90 90 46 90 90 90 90 90");
    replying(&desk, "new.sh", "100 100 100 100 100 100 100 100");
    let both = format!("compare old.sh new.sh {SCORED}");

    desk.judge(&format!("{both} --seeds 3"))
        .says("which could be noise");
    let ran = desk.judge(&format!("{both} --seeds 8 --csv all.csv --html page.html"));
    ran.says("new.sh is better than old.sh by 15.50%, which is more than noise.")
        .says("46, where the best is 100");

    let (_, rest) = ran.stdout.split_once("repeat: ").unwrap();
    desk.shell(rest.lines().next().unwrap()).says("Score 46 ");

    let table = desk.read("all.csv");
    assert_eq!(table.lines().count(), 17);
    assert!(table.contains(",46,0.46\n"), "{table}");
    assert_eq!(desk.read("page.html").matches("<circle").count(), 8);
}

#[test]
fn one_that_does_not_build_is_listed_and_a_judge_error_gives_no_ranking() {
    let desk = desk();
    replying(&desk, "a.sh", "1 2");
    replying(&desk, "b.sh", "2 3");
    replying(&desk, "aborts.sh", "1 abort");
    desk.write("typo.c", "int main( {");

    let report = compare(&desk, &format!("typo.c a.sh b.sh {SCORED} --seeds 2"));
    assert_eq!(ranking(&report)[0][0], "b.sh");
    assert_eq!(report["solutions"][2]["verdict"], "CE");

    desk.judge(&format!(
        "compare aborts.sh a.sh {SCORED} --seeds 2 --csv c"
    ))
    .exits(3)
    .says("No ranking");
    assert!(!desk.path("c").exists());
    desk.judge(&format!("compare a.sh missing.sh {SCORED}"))
        .exits(2)
        .says("missing.sh");
}

#[test]
fn queries_are_compared_where_all_are_accepted() {
    let desk = Desk::new();
    desk.write(
        "jury.sh",
        indoc! {r#"
            while read -r mark; do
                [ "$mark" = '!' ] && exit 0
                echo no
            done
            exit 1
        "#},
    );
    desk.write("one.sh", "echo '? 1'; read -r; echo '!'");
    desk.write(
        "two.sh",
        "echo '? 1'; read -r; echo '? 2'; read -r; echo '!'",
    );

    let report = compare(&desk, "two.sh one.sh --interactor jury.sh --seeds 3");
    assert_eq!(report["measure"], "queries");
    assert_eq!(
        ranking(&report),
        json!([["one.sh", 3, 1, 3, 0, 0], ["two.sh", 6, 0.5, 0, 3, 0]])
    );
    desk.judge("run one.sh --interactor jury.sh --minimize")
        .exits(2)
        .says("no maximum");
}

#[test]
fn a_tie_that_is_a_mistake_says_so() {
    let desk = desk();
    replying(&desk, "a.sh", "1 2");
    replying(&desk, "b.sh", "2 x");
    let both = "compare a.sh b.sh --interactor scorer.sh";

    let mistyped = format!("{both} --seeds 2 --score 'Scor = (.+)'");
    desk.judge(&mistyped).exits(2).says("change the pattern");
    desk.judge(&format!("{mistyped} --convention plain"))
        .says("Neither a.sh nor b.sh passed a test.")
        .says("repeat: ");
    desk.judge(&format!("{both} --seeds 1 --convention plain"))
        .says("add --score");
    desk.judge(&format!("compare a.sh b.sh {SCORED} --seeds 2 -q"))
        .says("b.sh failed 1 test.");
}

#[test]
fn cluedo_compares_theories() {
    let desk = Desk::new();
    desk.write(
        "every.sh",
        indoc! {r#"
            read -r
            for theory in {1..6}\ {1..10}\ {1..6}; do
                echo "? $theory"
                read -r reply
                [ "$reply" = 0 ] && exit
            done
        "#},
    );
    desk.write("good.sh", starter("solution.sh"));
    let report = compare(&desk, "every.sh good.sh --subtask 1 --secret 2,1,1");
    let totals = [0, 1].map(|place| report["solutions"][place]["total"].clone());
    assert_eq!(totals, [2, 61]);
}

#[test]
fn a_package_or_a_judge_toml_can_say_that_lower_is_better() {
    let desk = desk();
    replying(&desk, "low.sh", "1 2");
    replying(&desk, "high.sh", "2 4");
    desk.write(
        "p/problem.yaml",
        "type: scoring\nvalidation: custom interactive score\ngrading: {objective: min}\n",
    );
    desk.write("p/data/testdata.yaml", "range: 0 6\non_reject: continue\n");
    desk.write(
        "p/output_validators/v/v.sh",
        "cat $1\nread -r reply || exit 43\necho $reply > $3/score.txt\nexit 42\n",
    );
    for seed in ["1", "2"] {
        desk.write(&format!("p/data/secret/{seed}.in"), format!("{seed}\n"));
        desk.write(&format!("p/data/secret/{seed}.ans"), "");
    }
    let expected = json!([["low.sh", 3, 1, 2, 0, 0], ["high.sh", 6, 0.5, 0, 2, 0]]);
    assert_eq!(
        ranking(&compare(&desk, "high.sh low.sh --problem p")),
        expected
    );

    desk.write(
        "judge.toml",
        "format = 1\ninteractor = 'scorer.sh'\nscore = 'Score = (.+)'\nseeds = 2\nminimize = true\n",
    );
    assert_eq!(ranking(&compare(&desk, "high.sh low.sh")), expected);
}
