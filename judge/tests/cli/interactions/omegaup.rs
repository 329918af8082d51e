//! Problems of omegaUp. In the task here, `add` gets pairs of numbers, and reports their sum through `tell`.

use indoc::indoc;

use crate::support::{Desk, has};

const IDL: &str = indoc! {"
    // A comment.
    interface Main {
        bool tell(long sum, double half);
    };

    interface pairs {
        int add([Range(0, 9)] int n, int[n][2] numbers);
    };
"};

/// It is both C and C++. It prints the solution's result as a percentage, if the sum is right.
const MAIN: &str = indoc! {r#"
    #include <stdio.h>
    #include "pairs.h"

    int numbers[1][2];
    long long total;

    bool tell(long long sum, double half) {
        total = half == sum / 2.0 ? sum : -1;
        return true;
    }

    int main(int count, char **arguments) {
        if (count != 3 || arguments[1][1] != '.') return 1;
        if (scanf("%d %d", &numbers[0][0], &numbers[0][1]) != 2) return 1;
        int result = add(1, numbers);
        printf("%g\n", total == numbers[0][0] + numbers[0][1] ? result / 100.0 : 0.0);
        return 0;
    }
"#};

/// It would fail in the process of Main: it has a global of the same name, prints, and changes the array.
const SOLUTION: &str = indoc! {r#"
    #include <stdio.h>
    #include <stdlib.h>
    #include "pairs.h"

    long long total;

    int add(int n, int numbers[][2]) {
        int first = numbers[0][0];
        if (first < 0) exit(0);
        total = first + numbers[n - 1][1];
        numbers[0][0] = -7;
        puts("0");
        return tell(total, total / 2.0) ? first : 0;
    }
"#};

/// The solution's shares are 1 and 0.5 in the group `a`, and 1 in `b`.
fn problem() -> Desk {
    let desk = Desk::new();
    desk.write("p/interactive/pairs.idl", IDL);
    desk.write("p/interactive/Main.c", MAIN);
    for (name, first) in [("a.1", 100), ("a.2", 50), ("b.1", 100)] {
        desk.write(&format!("p/cases/{name}.in"), format!("{first} 3\n"));
        desk.write(&format!("p/cases/{name}.out"), "1\n");
    }
    desk.write("p/testplan", "a.1 1\na.2 3\nb.1 1\n");
    desk.write("s.c", SOLUTION);
    desk
}

fn set_validator(desk: &Desk, keys: &str) {
    let limits = r#""Limits": {"TimeLimit": "1m0s", "MemoryLimit": 67108864}"#;
    let settings = format!(r#"{{{limits}, "Validator": {{{keys}}}}}"#);
    desk.write("p/settings.json", settings);
}

#[test]
fn omegaup_scores_by_its_validator_weights_and_policy() {
    if !has("gcc") {
        return;
    }
    let desk = problem();
    desk.judge("run s.c --problem p")
        .exits(2)
        .says("name it in settings.json");

    for (keys, score) in [
        (r#""Name": "literal""#, 70),
        (r#""Name": "literal", "GroupScorePolicy": "min""#, 60),
        (r#""Name": "token""#, 20),
        (r#""Name": "token-numeric", "Tolerance": 0.4"#, 100),
    ] {
        set_validator(&desk, keys);
        desk.run("s.c --problem p").scores(score);
    }

    set_validator(&desk, r#""Name": "custom""#);
    let validator = indoc! {"
        read -r said
        grep -q 3 data.in && grep -q 1 data.out || exit 1
        if [ $1 = b.1 ]; then echo 0; else echo $said; fi
    "};
    desk.write("p/validator.sh", validator);
    desk.run("s.c --problem p").scores(50);
}

#[test]
fn omegaup_takes_an_exit_within_a_call_for_a_crash() {
    if !has("g++") {
        return;
    }
    let desk = problem();
    set_validator(&desk, r#""Name": "literal""#);
    desk.write("p/cases/a.1.in", "-1 3\n");
    desk.write("s.cpp", SOLUTION);
    desk.run("s.cpp --problem p").is("RE").scores(20);
}

#[test]
fn omegaup_gives_no_score_where_its_total_time_may_have_run_out() {
    if !has("gcc") {
        return;
    }
    let desk = problem();
    let settings = indoc! {r#"
        {
          "limits": {"TimeLimit": 200, "OverallWallTimeLimit": 300},
          "validator": {"name": "literal", "limits": {"TimeLimit": 5000}},
          "misc": {"alias": "pairs"}
        }
    "#};
    desk.write("p/settings.json", settings);
    desk.write("p/cases/a.1.in", "-1 3\n");
    desk.write("s.c", SOLUTION.replace("exit(0);", "for (;;) {}"));
    desk.judge("run s.c --problem p")
        .exits(2)
        .says("before the group b");

    desk.write("p/settings.json", settings.replace("300", "60000"));
    desk.run("s.c --problem p").is("TLE").scores(20);
}

#[test]
fn omegaup_problems_that_cannot_be_judged_exactly_are_refused() {
    let desk = problem();
    desk.write("p/testplan", "a.1 1\na.2 3\n");
    desk.judge("run s.c --problem p")
        .exits(2)
        .says("b.1.in has no weight");

    let second = "interface other { void more(); };";
    desk.write("p/interactive/pairs.idl", format!("{IDL}{second}"));
    desk.judge("run s.c --problem p")
        .exits(2)
        .says("several interfaces");
}

#[test]
fn a_main_that_does_not_build_shows_its_own_error() {
    let desk = problem();
    desk.write("p/interactive/Main.c", format!("{MAIN}\nint x = missing;"));
    let ran = desk.judge("run s.c --problem p");
    ran.exits(2).says("missing");
    assert!(!ran.stderr.contains("this machine"), "{}", ran.stderr);
}

#[test]
fn omegaup_s_settings_may_be_the_parameters_of_an_upload() {
    if !has("gcc") {
        return;
    }
    let desk = problem();
    let config = indoc! {"
        alias: pairs
        params:
          time_limit: 1000
          memory_limit: 65536
          validator: literal
    "};
    desk.write("p/config.yaml", config);
    desk.run("s.c --problem p").scores(70);

    desk.write("slow.c", SOLUTION.replace("puts(\"0\");", "for (;;);"));
    desk.run("slow.c --problem p --only b").is("TLE");
}

#[test]
fn omegaup_is_named_as_the_place_for_another_language() {
    if !has("gcc") {
        return;
    }
    let desk = problem();
    desk.write("s.sh", "echo 1");
    desk.judge("run s.sh --problem p")
        .exits(2)
        .says("only with a solution in C or C++");
}
