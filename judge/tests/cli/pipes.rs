//! The end of a pipe is an event, never a verdict.

use crate::support::{Desk, earns_hint};

#[test]
fn racy_exiting_without_reading_the_last_0_is_ac() {
    Desk::with(r#"say("? 2 3 4\n"); _exit(0);"#).race("").is("AC");
}

#[test]
fn racy_a_last_line_without_a_newline_counts_before_a_clean_exit() {
    Desk::with(r#"say("? 2 3 4");"#).race("").is("AC");
}

#[test]
fn racy_closing_stdin_then_asking_is_judged_by_the_output() {
    earns_hint("stopped before the 0");
    Desk::with(r#"close(0); say("? 1 1 1\n"); say("? 2 3 4\n");"#).race("").is("AC");
    Desk::with(r#"close(0); say("? 1 1 1\n");"#).race("").is("WA");
}

#[test]
fn racy_a_blank_line_after_solving_is_ac() {
    Desk::with(r#"solve(); usleep(2000); say("\n");"#).race("").is("AC");
}

#[test]
fn racy_reading_to_the_end_after_solving_is_ac() {
    Desk::with("solve(); while (getchar() != EOF) {}").race("").is("AC");
}

#[test]
fn racy_anything_else_after_solving_is_pe() {
    earns_hint("debug text");
    Desk::with(r#"solve(); say("done\n");"#).race("").is("PE").has("message", "trailing");
}

#[test]
fn never_reading_cannot_block_the_judge() {
    let desk = Desk::with(r#"for (;;) puts("? 1 1 1");"#);
    desk.flood("--max-queries 1000000").is("QLE");
    desk.sample("--max-queries 1000000000 --idle-limit 300ms")
        .is("ILE")
        .has("hint", "read the reply");
}

#[test]
fn a_flood_of_stderr_is_ac() {
    let desk = Desk::with(
        "static char noise[MIB];
        for (int i = 0; i < MIB; i++) noise[i] = rand();
        for (int i = 0; i < 100; i++) fwrite(noise, 1, MIB, stderr);
        solve();",
    );
    desk.flood("").is("AC");
}

#[test]
fn stderr_that_fills_in_mid_dialogue_is_drained() {
    let desk =
        Desk::with("for (int cases = hear(); cases--;) solve_case(), write(2, touch(MIB), MIB);");
    desk.run("jill --only first-1").is("AC");
}
