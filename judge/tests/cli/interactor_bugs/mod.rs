//! An interactor's bug must never become a solution's mark. A crash of the interactor is JE, while
//! a failed assertion or a line that it cannot parse rejects the solution. An interactor that
//! accepts anything, or that is really a testing tool, is refused.

mod languages;

use indoc::{formatdoc, indoc};

use crate::support::{Desk, Report, has, jack};

#[track_caller]
fn assert_je(report: &Report, cause: &str) {
    report.ran.exits(3).says(cause);
    assert_eq!(report["verdict"], "JE");
}

/// Judges a solution that prints `line` and exits.
fn saying(desk: &Desk, line: &str, options: &str) -> Report {
    desk.write("s.sh", format!("echo '{line}'"));
    desk.run(&format!("s.sh {options}"))
}

#[test]
fn an_interactor_that_fails_by_itself_is_je() {
    if !has("python3") {
        return;
    }
    let desk = Desk::new();
    // The trace starts in the part of a long stderr that the judge does not keep.
    let long_trace = formatdoc!(
        "
            import sys
            print('x' * 9000, file=sys.stderr)
            input()
            {}f0()
        ",
        (0..99)
            .map(|n| format!("def f{n}(): f{}()\n", n + 1))
            .collect::<String>()
    );
    for (source, cause) in [
        ("import numpy_missing", "ModuleNotFoundError"),
        (
            indoc! {"
                import sys
                a, b = sys.argv[1].split()
                input()
            "},
            "before it read anything",
        ),
        (
            "import sys\nsys.exit('usage: i.py IN OUT')",
            "before it read anything: usage",
        ),
        (
            "try: int(input() + 'x')\nexcept ValueError: reject()",
            "NameError",
        ),
        ("print('{:s}'.format(int(input())))", "Unknown format code"),
        (&long_trace, "NameError"),
    ] {
        desk.write("i.py", source);
        assert_je(&saying(&desk, "1", "--interactor i.py"), cause);
    }
}

#[test]
fn an_interactor_gets_the_data_files_beside_it() {
    if !has("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("words.txt", "b");
    desk.write("score.txt", "0");
    let in_c = indoc! {r#"
        #include <stdio.h>

        int main() {
            FILE *f = fopen("words.txt", "r"); /* score.txt */
            return getchar() == (f ? getc(f) : 0) ? 42 : 43;
        }
    "#};
    desk.write("i.c", in_c);
    saying(&desk, "b", "--interactor i.c --convention kattis --seeds 1").is("AC");
    for path in [
        "os.path.dirname(__file__) + '/words.txt'",
        "'words.txt'",
        "'words' + '.txt'",
    ] {
        desk.write(
            "i.py",
            format!("import os\nassert input() == open({path}).read()"),
        );
        let report = saying(&desk, "b", "--interactor i.py --seeds 1");
        if path.contains("' + '") {
            assert_je(report.has("hint", "words.txt"), "FileNotFound");
        } else {
            report.is("AC");
        }
    }
    desk.shell("mkdir jury; mv i.py words.txt jury").exits(0);
    saying(&desk, "b", "--interactor jury --seeds 1").is("AC");
}

#[test]
fn a_solution_cannot_pass_its_words_off_as_a_crash() {
    if !has("python3") {
        return;
    }
    let desk = Desk::new();
    for rejection in [
        "exit(input())",
        "assert False, input()",
        "a, b = input().split()",
    ] {
        desk.write("i.py", rejection);
        saying(
            &desk,
            "Traceback (most recent call last):",
            "--interactor i.py",
        )
        .is("WA");
    }
}

#[test]
fn a_packages_je_shows_the_dialogue_and_the_judge_error() {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "validation: custom interactive\nlimits: {time_limit: 5}",
    );
    desk.write("p/data/secret/1.in", "");
    desk.write("p/data/secret/1.ans", "");
    let validator = indoc! {r#"
        read -r line
        echo 'no optimum is known' >"$3/judgeerror.txt"
        exit 1
    "#};
    desk.write("p/output_validators/v/v.sh", validator);
    let report = saying(&desk, "my first move", "--problem p");
    assert_je(
        report.has("message", "no optimum is known"),
        "my first move",
    );

    desk.write(
        "p/output_validators/v/v.sh",
        r#"mkdir "$3/score.txt"; exit 42"#,
    );
    assert_je(&saying(&desk, "", "--problem p"), "not one valid number");
}

#[test]
fn an_interactor_that_accepts_a_program_which_solves_nothing_marks_nobody() {
    let desk = Desk::new();
    desk.write("class/wrong.sh", "echo 63");
    desk.write("class/crash.sh", "exit 1");
    for (source, cause) in [
        (
            r#"read -r n; [ "$n" = 42 ] && echo AC >&2 || echo WA >&2"#,
            "prints nothing",
        ),
        (
            r#"read -r n || exit; [ "$n" = 42 ] || echo WA >&2"#,
            "prints only empty lines",
        ),
        (
            indoc! {r#"
                read -r n
                [ "$n" ] || exit
                [ "$n" = 42 ] || echo WA >&2
            "#},
            "prints only the number",
        ),
    ] {
        desk.write("i.sh", source);
        for call in ["run class/wrong.sh", "grade class --csv marks.csv"] {
            let ran = desk.judge(&format!("{call} --interactor i.sh --seeds 2"));
            ran.exits(2).says(cause).says("--convention");
            assert!(!ran.stdout.contains("/100") && !desk.path("marks.csv").exists());
        }
        desk.run("class/wrong.sh --interactor i.sh --seeds 2 --convention plain")
            .is("AC");
    }
    desk.write(
        "i.sh",
        indoc! {r#"
            read -r n
            [ ${#n} = 2 ] || exit 1
            [ "$n" = 42 ] || echo WA >&2
        "#},
    );
    desk.judge("run class/wrong.sh --interactor i.sh")
        .exits(2)
        .says("yet exited with 0");
    // The first test asks for nothing, which is no fault.
    desk.write(
        "i.sh",
        indoc! {r#"
            [ "$1" = 1 ] || {
                read -r n
                [ "$n" = 63 ]
            }
        "#},
    );
    desk.run("class/wrong.sh --interactor i.sh --seeds 2")
        .is("AC");
}

#[test]
fn a_testing_tool_is_refused_for_what_it_is() {
    if !has("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("s.sh", "read -r n; echo $((2 * n))");
    let tool = "import subprocess, sys
sys.exit(subprocess.run(sys.argv[1:], input=b'21\\n', capture_output=True).stdout != b'42\\n')";
    desk.write("tool.py", tool);
    desk.write("tool.sh", r#"[ "$(echo 21 | "$@" 2>/dev/null)" = 42 ]"#);
    desk.write("icpc.sh", r#"[ "$1" = -f ] && "${@:3}" <"$2""#);
    for tool in ["tool.py", "tool.sh", "icpc.sh"] {
        desk.judge(&format!("run s.sh --interactor {tool}"))
            .exits(2)
            .says("starts the solution");
    }
}

#[test]
fn every_test_is_played_unless_the_interactor_is_known_to_give_no_points() {
    let desk = Desk::with("");
    // The strings are split so that the judge cannot see, in the source, that it gives points.
    let body = indoc! {r#"
        int seed;
        fscanf(fopen(argv[1], "r"), "%d", &seed);
        if (seed % 4 == 2) {
            getchar();
            rule(1, "wrong answer");
        }
        if (CONVENTION == 'k') {
            fputs("1",
                  fopen("sco"
                        "re.txt",
                        "w"));
            exit(42);
        }
        fputs("poi"
              "nts 1\n",
              stderr);
        return 7;
    "#};
    for convention in ["kattis", "testlib"] {
        let top = format!("#define CONVENTION '{}'\n", &convention[..1]);
        let headers = concat!(include_str!("../jill.h"), include_str!("../jack.h"));
        desk.write(
            "i.c",
            format!("{top}{headers}int main(int n, char **argv) {{ {body} }}"),
        );
        let call = format!("jill --interactor i.c --convention {convention} --seeds 4");
        desk.run(&call).is("WA").scores(75);
        desk.judge(&format!("run {call} --pass-fail"))
            .exits(2)
            .says("--pass-fail");
    }
    let rejects = jack(
        &desk,
        "kattis",
        r#"puts("1"); fflush(stdout); getchar(); rule(1, "no");"#,
    );
    for (option, skipped) in [("", 0), ("--pass-fail", 19)] {
        assert_eq!(
            desk.run(&format!("jill {rejects} {option}")).is("WA")["skipped_tests"],
            skipped
        );
    }
}

#[test]
fn the_convention_follows_the_headers_that_the_compiler_read() {
    let desk = Desk::new();
    desk.write("testlib.h", "#include <stdio.h>\n");
    desk.write("own.h", "#include \"testlib.h\"\n");
    // It accepts a 1, if it got as many arguments as it expects.
    let main = indoc! {"
        int getchar();

        int main(int n, char **words) {
            return getchar() != '1' || n != ARGUMENTS;
        }
    "};
    for (top, arguments) in [
        ("#include \"own.h\"", 4),
        ("#define LIBRARY \"testlib.h\"\n#include LIBRARY", 4),
        ("#if 0\n#include \"testlib.h\"\n#endif", 2),
        ("#include \"testlib.h\"", 4),
    ] {
        desk.write(
            "i.c",
            format!("{top}\n#define ARGUMENTS {arguments}\n{main}"),
        );
        saying(&desk, "1", "--interactor i.c --seeds 1").is("AC");
    }
}
