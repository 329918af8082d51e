//! Tasks whose grader is linked with the solution: a sample grader, a contest's attachment, and a Batch
//! package. In the task here, `Query(l, r)` says whether a hidden place is from `l` to `r`.

use indoc::indoc;

use crate::support::{Desk, has, zip};

const HEADER: &str = "int Find(int n);\nint Query(int l, int r);\n";

const GRADER: &str = indoc! {r#"
    #include "coins.h"
    #include <cstdio>

    static int hidden, queries;

    int Query(int l, int r) {
        queries++;
        return l <= hidden && hidden <= r;
    }

    int main() {
        int n;
        if (scanf("%d %d", &n, &hidden) != 2) return 1;
        if (Find(n) == hidden) {
            printf("Accepted: %d\n", queries);
        } else {
            puts("Wrong Answer [1]");
        }
    }
"#};

const BISECTION: &str = indoc! {r#"
    #include "coins.h"

    int Find(int n) {
        int low = 1;
        while (low < n) {
            int middle = (low + n) / 2;
            if (Query(low, middle)) {
                n = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
"#};

/// It is right only if the first place is hidden, and asks nothing.
const FIRST: &str = "int Find(int) { return 1; }";

fn desk() -> Option<Desk> {
    if !has("g++") {
        return None;
    }
    let desk = Desk::new();
    desk.write("given/coins.h", HEADER);
    desk.write("given/grader.cpp", GRADER);
    desk.write("given/in/sample-01-in.txt", "100 37\n");
    desk.write("given/in/sample-01-out.txt", "Accepted: 7\r\n");
    desk.write("right.cpp", BISECTION);
    desk.write("first.cpp", FIRST);
    Some(desk)
}

const FLAGS: &str = "--grader given/grader.cpp --tests given/in";

#[test]
fn a_pattern_gives_the_verdict_and_repeat_plays_the_failure() {
    let Some(desk) = desk() else { return };
    desk.write("given/in/sample-02-in.txt", "100 100\n");
    let report = desk.run(&format!("right.cpp {FLAGS} --accept ^Accepted"));
    assert_eq!(report.is("AC")["tests"].as_array().unwrap().len(), 2);

    let report = desk.run(&format!("first.cpp {FLAGS} --accept ^Accepted"));
    report.is("WA").has("message", "Wrong Answer [1]");
    desk.shell(report.text("reproduce"))
        .exits(1)
        .says("Accepted: 7");
}

#[test]
fn an_output_that_differs_has_no_score_unless_the_user_says_that_it_must_not() {
    let Some(desk) = desk() else { return };
    desk.run(&format!("right.cpp {FLAGS}")).is("AC");

    desk.judge(&format!("run first.cpp {FLAGS} --json report.json"))
        .exits(4)
        .says("Wrong Answer [1]  Accepted: 7")
        .says("No score")
        .says("--checker tokens");
    assert!(desk.read("report.json").contains(r#""score": null"#));
    desk.run(&format!("first.cpp {FLAGS} --checker tokens"))
        .is("WA");

    // A certain failure outranks a doubt that comes before it.
    desk.write("given/in/sample-02-in.txt", "no numbers\n");
    desk.run(&format!("first.cpp {FLAGS}")).is("RE");
}

#[test]
fn a_model_makes_the_answers_of_generated_tests() {
    let Some(desk) = desk() else { return };
    desk.write("gen.sh", "echo 64 $1");
    let made = "--grader given/grader.cpp --generator 'gen.sh {seed}' --seeds 3 --checker tokens";
    desk.run(&format!("right.cpp {made} --model right.cpp"))
        .is("AC");

    let report = desk.run(&format!("first.cpp {made} --model right.cpp"));
    desk.shell(report.is("WA").text("reproduce"))
        .exits(1)
        .says("Accepted: 6");
}

#[test]
fn generators_scores_checkers_and_limits_work_with_a_grader() {
    let Some(desk) = desk() else { return };
    desk.write("gen.sh", "echo 64 $1");
    let made = "--grader given/grader.cpp --generator 'gen.sh {seed}' --seeds 3";
    desk.judge(&format!(r"run right.cpp {made} --score 'Accepted: (\d+)'"))
        .exits(0)
        .says("Score 18 ");

    desk.write(
        "check.sh",
        "grep -q Accepted $2 || { echo wrong answer no >&2; exit 1; }",
    );
    let report = desk.run(&format!("first.cpp {made} --checker check.sh"));
    report
        .is("WA")
        .has("message", "seed-2: the checker rejected it");

    desk.write(
        "spins.cpp",
        "int Find(int) { for (volatile int never = 0; !never;) {} return 0; }",
    );
    desk.run(&format!("spins.cpp {made} --time-limit 0.1"))
        .is("TLE");
}

#[test]
fn a_solution_that_does_not_fit_the_grader_is_told_how() {
    let Some(desk) = desk() else { return };
    let run = |source: &str| {
        desk.write("mine.cpp", source);
        desk.run(&format!("mine.cpp {FLAGS} --checker tokens"))
    };

    run(&format!("{FIRST}\nint main() {{}}"))
        .is("CE")
        .has("message", "defines `main`");
    run("int Find(long) { return 1; }")
        .is("CE")
        .has("message", "`Find(int)`");
    run(&format!(
        "#include <cstdio>\n{}",
        BISECTION.replace("int low", "puts(\"here\");\nint low")
    ))
    .is("WA")
    .has("hint", "uses `puts`");

    desk.write("given/grader.cpp", format!("{GRADER} a slip"));
    desk.judge(&format!("run right.cpp {FLAGS}"))
        .exits(2)
        .says("the grader does not build");
}

#[test]
fn an_attachment_is_taken_as_it_comes_in_each_of_its_languages() {
    let Some(desk) = desk() else { return };
    let in_python = indoc! {r#"
        import coins

        n, hidden = map(int, input().split())
        print("Accepted: 7" if coins.find(n) == hidden else "Wrong Answer")
    "#};
    let files = [
        ("coins/cpp/coins.h", HEADER),
        ("coins/cpp/coins.cpp", FIRST),
        ("coins/cpp/grader.cpp", GRADER),
        ("coins/cpp/compile_cpp.sh", "g++ grader.cpp coins.cpp"),
        ("coins/py/coins.py", "def find(n): return 0"),
        ("coins/py/grader.py", in_python),
        ("coins/examples/01.in", "100 37"),
        ("coins/examples/01.out", "Accepted: 7"),
    ];
    desk.write("coins.zip", zip(&files));

    desk.run("right.cpp --problem coins.zip").is("AC");
    let report = desk.run("first.cpp --problem coins.zip --accept ^Accepted");
    desk.shell(report.is("WA").text("reproduce")).exits(1);
    desk.run("first.cpp --problem coins.zip --accept ^Accepted --input '9 1'")
        .is("AC");
    if has("python3") {
        desk.write("mine.py", "def find(n): return 37");
        desk.run("mine.py --problem coins.zip").is("AC");
    }

    desk.judge("grade right.cpp --problem coins.zip")
        .exits(2)
        .says("could read it");
    desk.judge(&format!("grade right.cpp {FLAGS}"))
        .exits(2)
        .says("could read it");
}

#[test]
fn a_grader_may_read_and_write_files_that_the_user_names() {
    let Some(desk) = desk() else { return };
    let redirections = r#"int n; freopen("coins.in", "r", stdin); freopen(OUT, "w", stdout);"#;
    let grader = GRADER.replace("int n;", redirections);
    desk.write(
        "given/grader.cpp",
        format!("#define OUT \"x.out\"\n{grader}"),
    );
    desk.write("right.cpp", BISECTION);
    desk.write("wrong.cpp", FIRST);

    let files = "--grader-input coins.in --grader-output x.out";
    desk.judge("run right.cpp --problem given")
        .exits(2)
        .says(files);
    desk.run(&format!("right.cpp --problem given {files}"))
        .is("AC");
    desk.run(&format!(
        "wrong.cpp --problem given {files} --reject ^Wrong"
    ))
    .is("WA");

    // The verdict would be in a file that nobody reads.
    desk.judge("run wrong.cpp --problem given --grader-input coins.in --reject ^Wrong")
        .exits(2)
        .says("add --grader-output x.out");
    desk.judge("run right.cpp --problem given --grader-input ../coins.in")
        .exits(2)
        .says("is no name for the task's input");
    desk.judge("run right.cpp --interactor given/grader.cpp --convention plain --grader-input a")
        .exits(2)
        .says("go only with a grader");
}

#[test]
fn an_attachment_cannot_reach_outside_itself() {
    let Some(desk) = desk() else { return };
    desk.write("private.txt", "100 37");
    desk.shell("ln -s ../../private.txt given/in/sample-02-in.txt")
        .exits(0);
    desk.judge("run right.cpp --problem given").exits(2);
}

#[test]
fn a_batch_package_with_a_grader_is_scored_as_its_host_scores_it() {
    let Some(desk) = desk() else { return };
    let settings = r#"{"code": "coins", "time_limit": 1, "memory_limit": 268435456, "task_type": "Batch",
        "task_type_params": ["grader", ["", ""], "diff"]}"#;
    desk.write("ioi/problem.json", settings);
    desk.write("ioi/graders/coins.h", HEADER);
    desk.write(
        "ioi/graders/grader.cpp",
        GRADER.replace(r#"Accepted: %d\n", queries"#, r#"OK\n""#),
    );
    for (name, test, points) in [("1", "9 1", 30), ("2", "9 5", 70)] {
        desk.write(&format!("ioi/tests/{name}.in"), test);
        desk.write(&format!("ioi/tests/{name}.out"), "OK");
        let subtask = format!(r#"{{"score": {points}, "testcases": ["{name}"]}}"#);
        desk.write(&format!("ioi/subtasks/{name}.json"), subtask);
    }
    desk.run("right.cpp --problem ioi").is("AC").scores(100);
    desk.run("first.cpp --problem ioi").is("WA").scores(30);
    desk.judge("run right.cpp --problem ioi --accept OK")
        .exits(2)
        .says("does not go with --problem");

    desk.write(
        "ioi/checker/checker.sh",
        "cmp -s <(xargs <$2) <(xargs <$3) && echo 1 || echo 0.5",
    );
    desk.run("first.cpp --problem ioi").is("PA").scores(65);

    desk.shell("rm ioi/graders/grader.cpp").exits(0);
    desk.judge("run right.cpp --problem ioi")
        .exits(2)
        .says("without a grader");
}

#[test]
fn a_cms_task_s_grader_uses_the_files_that_the_task_names() {
    let Some(desk) = desk() else { return };
    let on_files =
        r#"freopen("input.txt", "r", stdin); freopen("output.txt", "w", stdout); int n;"#;
    desk.write(
        "cms/task.yaml",
        "name: coins\ntime_limit: 1\nmemory_limit: 256\nn_input: 1\n",
    );
    desk.write("cms/sol/coins.h", HEADER);
    desk.write("cms/sol/grader.cpp", GRADER.replace("int n;", on_files));
    desk.write("cms/input/input0.txt", "100 37");
    desk.write("cms/output/output0.txt", "Accepted:  7\n\n");
    desk.run("right.cpp --problem cms").is("AC");

    // CMS compares line by line.
    desk.write("cms/output/output0.txt", "Accepted:\n7\n");
    desk.run("right.cpp --problem cms").is("WA");
}

#[test]
fn a_lost_score_says_that_a_grader_alone_knows_no_subtasks() {
    let Some(desk) = desk() else { return };
    let call = format!("{FLAGS} --checker tokens");
    desk.judge(&format!("run first.cpp {call}"))
        .exits(1)
        .says("the score is all or nothing, with no subtasks\nScore 0/100");
    let right = desk.judge(&format!("run right.cpp {call}"));
    assert!(!right.exits(0).stdout.contains("subtasks"));
}

#[test]
fn the_hint_for_an_undecided_test_offers_only_what_can_work() {
    let Some(desk) = desk() else { return };
    let grader = indoc! {r#"
        #include <cstdio>
        int main() { puts("OK 80"); }
    "#};
    desk.write("own/grader.cpp", grader);
    desk.write("own/1.in", "1\n");
    desk.write("s.cpp", "void play() {}");

    desk.judge("run s.cpp --grader own/grader.cpp --tests own/1.in")
        .exits(4)
        .says("--accept '^OK'")
        .says("--checker tokens --model FILE")
        .says("--checker FILE");
}

#[test]
fn the_examples_of_the_day_s_other_tasks_are_not_played() {
    let Some(desk) = desk() else { return };
    desk.shell("mkdir day && mv given day").exits(0);
    desk.write("day/jump/jump1.in", "no numbers\n");
    desk.write("day/jump/jump1.ans", "1\n");
    desk.run("right.cpp --problem day").is("AC");
}

#[test]
fn a_failure_names_the_variables_that_the_grader_reads() {
    let Some(desk) = desk() else { return };
    let grader = indoc! {r#"
        #include <cstdio>
        #include <cstdlib>
        int main() { puts(getenv("FULL") ? "Correct" : "Incorrect"); }
    "#};
    desk.write("own/grader.cpp", grader);
    desk.write("s.cpp", "void play() {}");

    let call = "s.cpp --grader own/grader.cpp --input 1 --accept ^Correct";
    desk.judge(&format!("run {call}"))
        .exits(1)
        .says("grader.cpp reads FULL from the environment");
    desk.run(&format!("{call} --env FULL=1")).is("AC");
}

#[test]
fn a_grader_may_be_a_library_that_the_solution_calls() {
    let Some(desk) = desk() else { return };
    let header = indoc! {r#"
        #include <cstdio>
        inline void answer(int number) { puts(number == 7 ? "OK" : "no"); }
    "#};
    desk.write("p/cavelib.hpp", header);
    desk.write(
        "p/cavelib.py",
        "def answer(number): print('OK' if number == 7 else 'no')",
    );
    desk.write("p/cave0.in", "1\n");
    desk.write("p/cave0.out", "OK\n");
    desk.write(
        "s.cpp",
        "#include \"cavelib.hpp\"\nint main() { answer(7); }",
    );
    desk.write("s.py", "from cavelib import answer\nanswer(8)");

    desk.judge("run s.cpp --problem p")
        .exits(2)
        .says("--grader p/cavelib.hpp --tests p\n");
    desk.run("s.cpp --grader p/cavelib.hpp --tests p").is("AC");
    if has("python3") {
        desk.run("s.py --grader p/cavelib.py --tests p --checker tokens")
            .is("WA");
    }
}

#[test]
fn a_grader_may_include_a_library_that_opens_the_test() {
    let Some(desk) = desk() else { return };
    let library = indoc! {r#"
        #include <stdio.h>
        static int read_test(void) {
            int number;
            fscanf(fopen("cave.in", "r"), "%d", &number);
            return number;
        }
    "#};
    let grader = indoc! {r#"
        #include "graderlib.c"
        int same(int);
        int main(void) { puts(same(read_test()) == 7 ? "CORRECT" : "INCORRECT"); }
    "#};
    desk.write("p/graderlib.c", library);
    desk.write("p/grader.c", grader);

    for solution in ["s.c", "s.cpp"] {
        desk.write(solution, "int same(int number) { return number; }");
        let call = format!("{solution} --grader p/grader.c --input 7 --accept ^CORRECT");
        desk.judge(&format!("run {call}"))
            .exits(2)
            .says("--grader-input cave.in");
        desk.run(&format!("{call} --grader-input cave.in")).is("AC");
    }
}
