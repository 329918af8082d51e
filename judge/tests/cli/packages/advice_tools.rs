//! The next step for tools whose exit code is no verdict, and for files that are named after a task.

use indoc::{formatdoc, indoc};

use super::advice::{advised, assert_advice_scores_100};
use super::package;
use crate::support::{Desk, has, zip};

/// A tool that catches every exception and exits with 0. `ending` is the last statement of its `try`.
fn tool(functions: &str, ending: &str) -> Desk {
    let source = formatdoc! {r#"
        import subprocess
        import sys
        import traceback

        {functions}
        try:
            reply = subprocess.check_output(sys.argv[1:], input="21\n", text=True).strip()
            {ending}
        except Exception:
            traceback.print_exc()
        print("Program ended")
    "#};
    let desk = Desk::new();
    desk.write("p/testing_tool.py", source);
    desk
}

const WRONG_ANSWER: &str = indoc! {r#"
    def wrong_answer(reason):
        print(reason)
"#};

fn assert_advice_tells_right_from_wrong(desk: &Desk) {
    assert_advice_scores_100(desk, "p");
    desk.write("w.sh", "read -r number\necho 7\n");
    let script = advised(desk, "p").replace("cluedo-judge run SOLUTION", "\"$JUDGE\" run w.sh");
    desk.shell(&script).exits(1).says("WA");
}

#[test]
fn the_advice_finds_the_rejections_that_a_tool_prints() {
    let ending = "if reply != '42':\n        wrong_answer(f'Program gave {reply}')";
    let desk = tool(WRONG_ANSWER, ending);
    assert!(advised(&desk, "p").contains("--reject '^(Traceback|Program gave)'"));
    assert_advice_tells_right_from_wrong(&desk);
}

#[test]
fn the_advice_prefers_a_line_of_success() {
    let desk = tool("", "assert reply == '42'\n    print('\\nSuccess')");
    assert!(advised(&desk, "p").contains("--accept '^Success'"));
}

#[test]
fn the_advice_has_no_command_if_a_rejection_could_be_missed() {
    for ending in ["wrong_answer(reply)", "wrong_answer(f'Program {reply}')"] {
        let desk = tool(WRONG_ANSWER, ending);
        assert_eq!(advised(&desk, "p"), "");
        desk.judge("run s.sh --problem p")
            .says("how every rejection starts");
    }
}

#[test]
fn the_advice_for_code_jam_gives_the_judge_its_results_file() {
    let judge = indoc! {r#"
        import sys

        print(21 + int(sys.argv[1]), flush=True)
        status = "VALID" if sys.stdin.readline() == "42\n" else "INVALID"
        with open(sys.argv[2], "w") as results:
            results.write(f"status: {status}\n")
    "#};
    let desk = package(&["problem.yaml validation: custom interactive"]);
    desk.write("p/output_validators/validator/judge.py", judge);
    assert!(advised(&desk, "p").contains("--seeds 0..LAST"));

    desk.write("p/problem.html", "<h4>Test Set 1 (Visible)</h4>");
    assert_advice_tells_right_from_wrong(&desk);
}

#[test]
fn the_advice_finds_a_checker_and_a_zip_by_the_name_of_the_task() {
    let desk = package(&[
        "checker/maze_grader.cpp ",
        "checker/cave.cpp registerTestlibCmd()",
        "checker/maze.cpp registerTestlibCmd()",
        "generator/maze.cpp registerGen()",
        "testdata/maze/0.in 1",
    ]);
    let tests = [("maze/0.in", "1"), ("maze/1.in", "2"), ("maze/1.out", "4")];
    desk.write("p/release/cave.zip", zip(&tests));
    desk.write("p/release/maze.zip", zip(&tests));
    assert_eq!(
        advised(&desk, "p"),
        "unzip p/release/maze.zip -d p/release/maze -x 'maze/0.*'\n\
        cluedo-judge run SOLUTION --grader p/checker/maze_grader.cpp --checker p/checker/maze.cpp \
        --pass-fail --tests p/testdata --tests p/release/maze"
    );
}

#[test]
fn the_advice_has_no_command_for_the_driver_of_uoj() {
    let desk = package(&[
        "checker/judger.cpp #include \"uoj_judger.h\"\nargv endl",
        "graders/communicator.cpp ",
        "tests/1.in 1",
    ]);
    assert_eq!(advised(&desk, "p"), "");
    desk.judge("run s.sh --problem p").says("a problem of UOJ");
}

#[test]
fn the_advice_knows_the_jar_of_a_marathon() {
    let desk = Desk::new();
    let classes = [("com/topcoder/marathon/MarathonController.class", "")];
    desk.write("p/tester.jar", zip(&classes));
    let tester = "--tester 'p/tester.jar -novis -seed {seed} -exec {solution}' --score";
    assert!(advised(&desk, "p").contains(tester));
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn a_jar_may_be_an_interactor_but_no_solution() {
    if !has("javac") {
        return;
    }
    let interactor = indoc! {r#"
        public class Ask {
            public static void main(String[] words) {
                System.out.println(21);
                System.exit(new java.util.Scanner(System.in).nextInt() == 42 ? 0 : 1);
            }
        }
    "#};
    let desk = Desk::new();
    desk.write("Ask.java", interactor);
    desk.write("s.sh", "read -r number\necho $((2 * number))\n");
    desk.shell("javac Ask.java && jar cfe ask.jar Ask Ask.class")
        .exits(0);
    desk.judge("run s.sh --interactor ask.jar --seeds 1")
        .says("Score 100");
    desk.judge("run ask.jar --interactor ask.jar --seeds 1")
        .says("a compiled file");
}

#[test]
fn the_advice_knows_python_2_by_a_name_that_only_it_has() {
    for (source, is_old) in [
        ("print(raw_input())", true),
        ("raw_input = input\nprint(raw_input())", false),
    ] {
        let desk = package(&[&format!("interactor.py {source}")]);
        assert_eq!(advised(&desk, "p").contains("python2"), is_old);
    }
}

#[test]
fn the_advice_builds_a_tester_where_its_command_looks_for_it() {
    let desk = package(&["src/bin/tester.rs ", "in/0000.txt 1"]);
    let commands = advised(&desk, "p");
    assert!(commands.contains("cargo build --release --target-dir target"));
    assert!(commands.contains("p/target/release/tester"));
}

const MARKED_REJECTION: &str = "if reply != '42':\n        print('[*] Wrong Answer: no')";

#[test]
fn the_advice_takes_no_warning_for_a_rejection() {
    let warns = indoc! {"
        def grow(pipe):
            if pipe is None:
                print('Warning: failed to grow the pipe')
                return
    "};
    assert_eq!(advised(&tool(warns, MARKED_REJECTION), "p"), "");
}

#[test]
fn a_rejection_that_the_pattern_misses_gives_no_score() {
    let desk = tool("", MARKED_REJECTION);
    desk.write("w.sh", "read -r number\necho 7\n");
    // It rejects the judge's stand-ins, so only the words of this run can raise a doubt.
    let call = "run w.sh --tester 'p/testing_tool.py {solution}' --seeds 1 --reject '^Traceback'";
    desk.write(
        "p/testing_tool.py",
        desk.read("p/testing_tool.py").replace(
            "if reply != '42'",
            "assert reply.isdigit()\n    if reply != '42'",
        ),
    );
    desk.judge(call).exits(2).says("and yet exited with 0");
}
