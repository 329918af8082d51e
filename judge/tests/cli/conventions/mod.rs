//! The faults that other files test against the built-in Cluedo, here played against an external
//! interactor. The interactor is `jack.h`, compiled for each convention (plain, testlib, Kattis and
//! CMS). The verdict must not depend on the convention, except that only testlib tells PE from WA.

mod endings;

use indoc::{formatdoc, indoc};

use crate::support::{Desk, Report, earns_hint, jack};

const CONVENTIONS: [&str; 4] = ["plain", "testlib", "kattis", "cms"];

/// An interactor and a solution, each the body of a C program, and the verdict that they must get.
#[derive(Clone, Copy)]
struct Game {
    interactor: &'static str,
    solution: &'static str,
    options: &'static str,
    verdict: &'static str,
}

/// Both sides are correct. Each test changes some of this.
const CORRECT: Game = Game {
    interactor: "play();",
    solution: "solve();",
    options: "",
    verdict: "AC",
};

impl Game {
    #[track_caller]
    fn play(self, convention: &str) -> Report {
        self.play_repeatedly(convention, 1)
    }

    /// Each of the runs must give the verdict, in the same words.
    #[track_caller]
    fn play_repeatedly(self, convention: &str, runs: usize) -> Report {
        let Self {
            solution, options, ..
        } = self;
        let desk = Desk::with(solution);
        let interactor = jack(&desk, convention, self.interactor);
        let report = desk.run(&format!(
            "jill {interactor} --seeds {runs} --keep-going {options}"
        ));

        // Only testlib has a word for a bad line.
        let verdict = if self.verdict == "PE" && convention != "testlib" {
            "WA"
        } else {
            self.verdict
        };
        let tests = report["tests"].as_array().unwrap();
        assert_eq!(
            tests.len(),
            runs,
            "{convention}: {solution}\n{}",
            report.ran.stderr
        );
        for test in tests {
            let expected = [verdict.into(), tests[0]["message"].clone()];
            assert_eq!(
                [&test["verdict"], &test["message"]],
                expected.each_ref(),
                "{convention}: {solution}"
            );
        }
        report.ran.exits(match verdict {
            "AC" => 0,
            "JE" => 3,
            _ => 1,
        });
        report
    }
}

const HANGS_LEFTOVERS_AND_RESOURCES: &[Game] = &[
    // Sleeps from the start.
    Game {
        solution: "doze();",
        options: "--idle-limit 100ms",
        verdict: "ILE",
        ..CORRECT
    },
    // Sleeps after the end.
    Game {
        solution: "solve(); doze();",
        options: "--idle-limit 100ms",
        verdict: "ILE",
        ..CORRECT
    },
    // Leaves out a newline, and waits for the reply.
    Game {
        solution: indoc! {r#"
            hear();
            say("? 1 1 1");
            hear();
        "#},
        options: "--idle-limit 100",
        verdict: "ILE",
        ..CORRECT
    },
    // Reads all its input first.
    Game {
        solution: "while (getchar() != EOF) {}",
        options: "--idle-limit 100",
        verdict: "ILE",
        ..CORRECT
    },
    // Keeps printing slowly after the end.
    Game {
        solution: indoc! {r#"
            solve();
            for (;;) {
                usleep(30000);
                say("\n");
            }
        "#},
        options: "--time-limit 0.05 --idle-limit 0.3",
        verdict: "TLE",
        ..CORRECT
    },
    // Computes for longer than the idle limit.
    Game {
        solution: "compute(150); solve();",
        options: "--idle-limit 100ms",
        verdict: "AC",
        ..CORRECT
    },
    // Floods stderr.
    Game {
        solution: indoc! {"
            for (int i = 0; i < 20; i++) {
                write(2, touch(MIB), MIB);
            }
            solve();
        "},
        verdict: "AC",
        ..CORRECT
    },
    // Leaves children in sessions of their own.
    Game {
        solution: indoc! {"
            for (int i = 0; i < 50; i++) {
                if (fork() == 0) {
                    setsid();
                    doze();
                }
            }
            solve();
        "},
        verdict: "AC",
        ..CORRECT
    },
    // Starts too many processes.
    Game {
        solution: indoc! {"
            for (int i = 0; i < 1500; i++) {
                if (fork() == 0) {
                    doze();
                }
            }
            doze();
        "},
        options: "--memory-limit 4GiB",
        verdict: "MLE",
        ..CORRECT
    },
    // Uses its CPU time in a child.
    Game {
        solution: indoc! {"
            if (fork() == 0) {
                spin();
            }
            wait(0);
        "},
        options: "--time-limit 0.1",
        verdict: "TLE",
        ..CORRECT
    },
    // Takes too much memory.
    Game {
        solution: "touch(100 * MIB); doze();",
        options: "--memory-limit 32",
        verdict: "MLE",
        ..CORRECT
    },
    // Makes too large a file.
    Game {
        solution: r#"ftruncate(creat("f", 0600), 200 * MIB);"#,
        verdict: "MLE",
        ..CORRECT
    },
];

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn hangs_leftovers_and_resources_have_their_verdicts() {
    earns_hint("has no newline");
    earns_hint("flush its output");
    for &game in HANGS_LEFTOVERS_AND_RESOURCES {
        for convention in CONVENTIONS {
            game.play(convention);
        }
    }
}

#[test]
fn a_slow_interactor_costs_the_solution_nothing() {
    let game = Game {
        interactor: indoc! {"
            usleep(300000);
            compute(100);
            play();
        "},
        options: "--idle-limit 50ms --time-limit 50ms",
        ..CORRECT
    };
    for convention in CONVENTIONS {
        game.play(convention);
    }
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn an_interactor_that_crashes_hangs_or_floods_is_je() {
    for (interactor, cause) in [
        ("raise(SIGSEGV);", "SIGSEGV"),
        (
            indoc! {r#"
                say("1\n");
                getchar();
                abort();
            "#},
            "SIGABRT",
        ),
        ("return 9;", "code 9"),
        ("doze();", "hung"),
        ("spin();", "CPU time"),
        (
            "for (char *block = touch(MIB);;) write(2, block, MIB);",
            "CPU time",
        ),
        ("for (char *block = touch(MIB);;) write(1, block, MIB);", ""),
    ] {
        let game = Game {
            interactor,
            options: "--interactor-time-limit 0.3",
            verdict: "JE",
            ..CORRECT
        };
        for convention in &CONVENTIONS[1..] {
            game.play(convention)
                .has("message", "the interactor")
                .has("message", cause);
        }
    }
}

#[test]
fn a_deadlock_says_which_side_wrote_last() {
    earns_hint("read the interactor's replies");
    earns_hint("flush its output");
    // The idle limit is so long that only deadlock detection can give the verdict.
    let deadlock = Game {
        options: "--idle-limit 100",
        verdict: "ILE",
        ..CORRECT
    };
    let never_flushes = Game {
        solution: indoc! {r#"
            hear();
            puts("? 1 1 1");
            hear();
        "#},
        ..deadlock
    };
    let never_answered = Game {
        interactor: r#"say("1\n"); while (getchar() != EOF) {}"#,
        ..deadlock
    };
    let both_only_write = Game {
        interactor: "for (int c; (c = getchar()) != EOF;) putchar(c);",
        solution: "for (;;) putchar('x');",
        ..deadlock
    };

    for convention in CONVENTIONS {
        never_flushes
            .play(convention)
            .has("message", "the interactor wrote last");
        never_answered
            .play(convention)
            .has("message", "the solution wrote last")
            .has("hint", "the interactor's turn");
        both_only_write.play(convention).has("message", "to read");
    }
}

#[test]
fn waiting_for_an_output_that_is_closed_is_no_deadlock() {
    earns_hint("flush its output");
    // It goes back to sleep at the end of its input, as if that had not reached it yet.
    let solution = indoc! {r#"
        #include <sys/epoll.h>
        ---
        struct epoll_event event = {EPOLLIN | EPOLLET};
        int poller = epoll_create1(0);
        epoll_ctl(poller, EPOLL_CTL_ADD, 0, &event);
        for (printf("?");;) {
            epoll_wait(poller, &event, 1, -1);
        }
    "#};
    let game = Game {
        interactor: "fclose(stdout); getchar();",
        solution,
        options: "--idle-limit 200ms",
        verdict: "ILE",
    };
    for convention in CONVENTIONS {
        game.play(convention).has("message", "0.2 s");
    }
}

#[test]
fn a_flood_that_a_slow_interactor_answers_is_tle() {
    let game = Game {
        interactor: indoc! {r#"
            for (char block[4096]; read(0, block, 100) > 0;) {
                usleep(2000);
                say("no\n");
            }
        "#},
        solution: "for (;;) putchar('x');",
        options: "--time-limit 0.2 --idle-limit 0.2",
        verdict: "TLE",
    };
    game.play("kattis");
}

#[test]
#[ignore = "slow: scripts/slow-tests.sh runs it"]
fn any_bytes_pass_unchanged_in_flat_memory() {
    let blocks = indoc! {"
        static unsigned char sent[4096], got[4096];
        for (int i = 0; i < 4096; i++) {
            sent[i] = i * 7;
        }
    "};
    let jack_body = formatdoc! {r#"
        {blocks}
        for (int i = 0; i < 20000; i++) {{
            fwrite(sent, 1, 4096, stdout);
            fflush(stdout);
            fread(got, 1, 4096, stdin);
            if (memcmp(sent, got, 4096)) {{
                rule(1, "changed");
            }}
        }}
        rule(0, "");
    "#};
    for convention in ["kattis", "cms"] {
        let desk = Desk::with(indoc! {"
            char block[4096];
            for (int n; (n = read(0, block, 4096)) > 0;) {
                write(1, block, n);
            }
        "});
        let interactor = jack(&desk, convention, &jack_body);
        desk.flood_with(&format!("{interactor} --seeds 2")).is("AC");
    }
}

#[test]
fn the_solution_cannot_read_the_test_the_answer_the_feedback_or_the_interactor() {
    // The interactor tells it where they are.
    let desk = Desk::with(indoc! {r#"
        char path[999];
        int found = 0;
        while (scanf("%s", path) == 1) {
            found += open(path, O_RDONLY) >= 0;
        }
        printf("%d\n", found);
    "#});
    let tell = indoc! {r#"
        printf("%s %s %s %s\n", argv[0], argv[1], argv[2], argv[3]);
        fclose(stdout);
        char found[9] = "found ";
        found[6] = getchar();
        rule(found[6] != '0', found);
    "#};
    let interactor = jack(&desk, "kattis", tell);
    desk.write("tests/1.in", "secret");
    desk.write("tests/1.ans", "secret");
    desk.run(&format!("jill {interactor} --tests tests"))
        .is("AC");
    desk.run(&format!("jill {interactor} --tests tests --sandbox off"))
        .is("WA")
        .has("message", "found 4");
}

#[test]
fn the_interactor_is_confined_too() {
    let desk = Desk::with("");
    desk.write("diary", "");
    let body = format!(
        r#"getchar(); symlink({0:?}, "judgemessage.txt"); rule(open({0:?}, O_RDONLY) < 0, "refused");"#,
        desk.path("diary")
    );
    let interactor = jack(&desk, "kattis", &body);
    desk.write("diary", "private");
    let report = desk.run(&format!("jill {interactor}"));
    report.is("WA").has("message", "refused");
    assert!(!report.ran.stderr.contains("private"));
    desk.run(&format!("jill {interactor} --sandbox off"))
        .is("AC");
}
