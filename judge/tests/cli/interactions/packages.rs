//! Packages that ask for several passes or processes, in the formats of Kattis, Polygon, CMS and
//! TPS. The judge must take the flow from the package's own settings, and refuse where they leave
//! it in doubt.

use indoc::{formatdoc, indoc};

use super::*;
use crate::support::has;

#[track_caller]
fn assert_verdicts(desk: &Desk, second: &str) {
    desk.run("s.sh --problem p --transcript said")
        .is("AC")
        .scores(100);
    desk.shell(r#""$JUDGE" play --problem p --dialogue $(find said -type f)"#)
        .exits(0);
    desk.write("typed", "caba\n---\n7\n");
    desk.judge("play --problem p --replies typed")
        .exits(1)
        .says("< decode caba");
    desk.write("s.sh", solution("echo 7"));
    desk.judge("run s.sh --problem p")
        .exits(1)
        .says("WA")
        .says("decode caba")
        .says(second);
    desk.write("s.sh", solution("exit 1"));
    desk.run("s.sh --problem p").is("RE").has("message", second);
}

#[test]
fn a_kattis_problem_in_several_passes_need_not_be_interactive() {
    let validator = indoc! {r#"
        p/output_validator/v.sh
        read -r job _ <"$1"
        read -r said
        if [[ $job == encode ]]; then
            echo "decode $said" >"$3/nextpass.in"
        else
            [[ $said == 2010 ]]
        fi
        exit $((42 + $?))
    "#};
    let about = indoc! {"
        p/problem.yaml
        problem_format_version: 2025-09
        type: multi-pass
        limits: {time_limit: 5, output: 1}
    "};
    let desk = desk(&[
        about,
        validator,
        "p/data/secret/1.in encode 2010",
        "p/data/secret/1.ans ",
    ]);
    assert_verdicts(&desk, "pass 2");
    desk.write("s.sh", "head -c 2M /dev/zero");
    desk.run("s.sh --problem p")
        .is("WA")
        .has("message", "pass 1: the output is longer than 1 MiB");
    desk.write("flood", format!(">{}\n--- for ever", "a".repeat(1000)));
    desk.judge("play --problem p --dialogue flood")
        .exits(1)
        .says("longer than 1 MiB");

    desk.write("s.sh", solution(DECODES));
    desk.judge("probe s.sh --problem p").exits(0);
    let sound = desk.read("p/output_validator/v.sh");
    desk.write(
        "p/output_validator/v.sh",
        sound.replace("[[ $said == 2010 ]]", "set -u; ((said == 2010))"),
    );
    let ran = desk.judge("probe s.sh --problem p");
    ran.exits(1)
        .says("a word for a number: `x` in line 2 of pass 2");
    assert!(!ran.stdout.contains("stops reading"), "{}", ran.stdout);
}

#[test]
fn polygon_s_second_run_has_a_dialogue_only_if_the_package_says_so() {
    let interactor = indoc! {r#"
        p/i.sh
        read -r n code <"$1"
        if [[ $n != decode ]]; then
            encode 0 1 && echo "decode $code" >"$2"
        else
            echo "decode $code"
            read -r back
            echo "$back in a dialogue" >"$2"
        fi
    "#};
    struct Package<'a> {
        count: &'a str,
        runs: &'a str,
        tag: &'a str,
        answer: &'a str,
    }
    let packages = [
        Package {
            count: r#"run-count="2""#,
            runs: "",
            tag: "",
            answer: "2010",
        },
        Package {
            count: r#"run-count="2""#,
            runs: "<runs><run>1</run><run>2</run></runs>",
            tag: "",
            answer: "2010 in a dialogue",
        },
        Package {
            count: "",
            runs: "",
            tag: "run-twice",
            answer: "2010 in a dialogue",
        },
    ];
    for Package {
        count,
        runs,
        tag,
        answer,
    } in packages
    {
        let xml = formatdoc! {r#"
            p/problem.xml
            <problem>
              <judging {count}>
                <testset name="tests">
                  <time-limit>5000</time-limit>
                  <tests>
                    <test/>
                  </tests>
                </testset>
              </judging>
              <assets>
                <interactor>
                  <source path="i.sh"/>
                  {runs}
                </interactor>
                <checker>
                  <source path="c.sh"/>
                </checker>
              </assets>
              <tags>
                <tag value="{tag}"/>
              </tags>
            </problem>
        "#};
        let checker = r#"p/c.sh cmp -s "$2" "$3""#;
        let answer = format!("p/tests/01.a {answer}");
        assert_verdicts(
            &desk(&[&xml, interactor, checker, "p/tests/01 2010", &answer]),
            "pass 2",
        );
    }
}

#[test]
fn a_cms_task_and_the_ioi_s_export_may_have_two_processes() {
    let about = "p/task.yaml time_limit: 5\nnum_processes: 2";
    let manager = format!("p/check/manager.sh {MANAGER}");
    assert_verdicts(
        &desk(&[about, &manager, "p/input/input0.txt 2010"]),
        "process 1",
    );
    let about = indoc! {r#"
        p/problem.json
        {
          "task_type": "Communication",
          "time_limit": 5,
          "task_type_params": [2, "alone", "std_io"]
        }
    "#};
    let manager = format!("p/graders/manager.sh {MANAGER}");
    assert_verdicts(&desk(&[about, &manager, "p/tests/a.in 2010"]), "process 1");
}

#[test]
fn a_task_of_tps_gets_the_tests_of_its_list() {
    let manager = indoc! {r#"
        p/grader/manager.sh
        read -r number
        exec 4>"$2" 3<"$1"
        echo "$number" >&4
        read -r answer <&3
        if [ "$answer" = "$number" ]; then echo 1; else echo 0; fi
    "#};
    let desk = desk(&[
        r#"p/problem.json {"type": "Communication", "time_limit": 5, "has_grader": false}"#,
        indoc! {r#"
            p/subtasks.json
            {
              "subtasks": {"small": {"index": 0, "score": 30}, "big": {"index": 1, "score": 70}}
            }
        "#},
        indoc! {"
            p/gen/data
            @testset shared
            manual one.in
            @subtask small
            # A comment
            @include shared
            add 1 1
            @subtask big
            @include small
            add\t50 50
        "},
        "p/gen/manual/one.in 1",
        "p/gen/add.sh echo $(($1 + $2))",
        "p/solutions.json {}",
        manager,
        "right.sh read -r a; echo $a",
        "small.sh read -r a; echo $((a % 10))",
        "not_one.sh read -r a; echo $((a == 1 ? 0 : a))",
    ]);
    desk.run("right.sh --problem p").scores(100);
    desk.run("small.sh --problem p")
        .scores(30)
        .has("message", "1-01");
    desk.run("not_one.sh --problem p")
        .scores(0)
        .has("message", "shared-01");

    desk.write("p/gen/data", "@subtask small\n@include big\n");
    desk.judge("run right.sh --problem p")
        .exits(2)
        .says("gen/data, line 2");
}

#[test]
fn a_task_of_tps_gives_each_stub_its_fifos_and_its_number() {
    let stub = indoc! {r#"
        p/grader/cpp/stub.cpp
        #include <cstdio>

        const char *answer(int process, const char *text);

        int main(int count, char **words) {
            char job[9], text[9];
            if (count != 4 || fscanf(fopen(words[1], "r"), "%s %s", job, text) != 2) {
                return 1;
            }
            fprintf(fopen(words[2], "w"), "%s\n", answer(*words[3] - '0', text));
        }
    "#};
    let answering = |back| {
        formatdoc! {r#"
            const char *answer(int process, const char *) {{
                return process ? "{back}" : "a";
            }}
        "#}
    };
    let desk = desk(&[
        indoc! {r#"
            p/problem.json
            {
              "name": "t",
              "type": "Communication",
              "time_limit": 5,
              "num_processes": 2,
              "grader_name": "stub"
            }
        "#},
        indoc! {r#"
            p/subtasks.json
            {
              "subtasks": {"big": {"index": 1, "score": 70}, "small": {"index": 0, "score": 30}}
            }
        "#},
        indoc! {r#"
            p/solutions.json
            {
              "a.cpp": {"verdict": "model_solution", "except": {"big": "incorrect"}}
            }
        "#},
        &format!("p/solution/a.cpp {}", answering("1")),
        &format!("p/grader/manager.sh {MANAGER}"),
        stub,
        "p/tests/mapping small 1-01\nbig 1-01\nbig 2-01",
        "p/tests/1-01.in 1",
        "p/tests/2-01.in 2010",
    ]);
    if has("g++") {
        desk.run("p/solution/a.cpp --problem p").is("WA").scores(30);
        desk.judge("check p").exits(0);
        desk.write(
            "p/solutions.json",
            r#"{"a.cpp": {"verdict": "model_solution"}}"#,
        );
        desk.judge("check p").exits(1);
    }
    desk.write("p/checker/checker.sh", "echo 1");
    desk.judge("check p").exits(2).says("`has_checker`");
    desk.write(
        "p/scripts/internal/problem_data.sh",
        r#"Communicat*) HAS_CHECKER="false" ;;"#,
    );
    if has("g++") {
        desk.run("p/solution/a.cpp --problem p").scores(30);
    }
}

#[test]
fn the_refusal_of_a_code_jam_problem_gives_a_command_that_works() {
    let judge = indoc! {"
        p/output_validators/validator/judge.py
        import sys
        print('encode', sys.argv[1])
        assert input() == 'a'
    "};
    let desk = desk(&[
        "p/problem.yaml validation: custom interactive",
        "p/problem_statement/problem.html <h4>Test set 1</h4> <h4>Test set 2</h4>",
        judge,
    ]);
    let refusal = desk.judge("run s.sh --problem p");
    let (_, options) = refusal.exits(2).stderr.split_once("run SOLUTION ").unwrap();
    let options = options.trim_end();
    if has("python3") {
        desk.write("both.sh", "read -r _; echo a");
        desk.run(&format!("both.sh {options}")).is("AC");
        // It passes only the first test set.
        desk.run(&format!("s.sh {options}")).is("WA");
    }
}

#[test]
fn how_the_stubs_of_several_processes_talk_is_never_guessed() {
    let stub = indoc! {"
        p/graders/stub.c
        #include <stdio.h>

        const char *answer(int process);

        int main(int count, char **words) {
            if (count == 2) {
                puts(answer(*words[1] - '0'));
            }
        }
    "};
    let about = indoc! {r#"
        p/problem.json
        {
          "task_type": "Communication",
          "time_limit": 5,
          "task_type_params": {"num_processes": 2}
        }
    "#};
    let desk = desk(&[
        about,
        &format!("p/graders/manager.sh {MANAGER}"),
        stub,
        "p/tests/a.in 2010",
    ]);
    desk.write(
        "s.c",
        indoc! {r#"
            const char *answer(int process) {
                return process ? "2010" : "a";
            }
        "#},
    );
    desk.judge("run s.c --problem p").exits(2).says("`user_io`");
    desk.write("p/solutions/correct/a.c", desk.read("s.c"));
    desk.run("s.c --problem p").is("AC");
}
