//! CPU time, memory and stack, of the whole process tree.

use crate::support::Desk;

#[test]
fn untouched_address_space_is_free() {
    let desk = Desk::with(
        "if (mmap(0, 1024 * MIB, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) abort(); solve();",
    );
    desk.sample("").is("AC");
}

#[test]
fn racy_touching_too_much_is_mle_even_if_it_is_freed_at_once() {
    let desk = Desk::with("munmap(touch(300 * MIB), 300 * MIB); solve();");
    desk.race("--memory-limit 64").is("MLE").has("message", "64 MiB");
}

#[test]
fn racy_a_peak_between_two_samples_is_mle() {
    Desk::with("solve(); munmap(touch(10 * MIB), 10 * MIB);").race("--memory-limit 8").is("MLE");
}

#[test]
fn a_runaway_allocator_is_stopped_near_the_limit() {
    let report = Desk::with("for (int i = 0; i < 2048; i++) touch(MIB); doze();")
        .sample("--memory-limit 64");
    assert!(report.is("MLE").figure("memory_kib") < 1 << 20);
}

#[test]
fn childrens_memory_adds_up() {
    let desk =
        Desk::with("for (int i = 0; i < 4; i++) if (!fork()) touch(30 * MIB), doze(); doze();");
    desk.sample("--memory-limit 64 --idle-limit 100").is("MLE");
}

#[test]
fn the_figures_are_the_contestants_own() {
    // A million cases make the judge large.
    let desk = Desk::with("");
    desk.write("large.in", "1 1 1 : 1\n".repeat(1_000_000));
    assert!(desk.run("jill --tests large.in").is("WA").figure("memory_kib") < 4 << 10);

    let report = Desk::with("touch(50 * MIB); compute(200); solve();").sample("");
    assert!((50 << 10..56 << 10).contains(&report.is("AC").figure("memory_kib")));
    assert!((200..=report.figure("wall_ms") + 1).contains(&report.figure("cpu_ms")));
}

#[test]
fn sixteen_threads_are_ac_and_their_time_adds_up() {
    let desk = Desk::with(
        "static void *work(void *_) {
            for (struct timespec t = {0}; t.tv_nsec < 20000000;) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
            return 0;
        }
        --- pthread_t threads[16];
        for (int i = 0; i < 16; i++) if (pthread_create(threads + i, 0, work, 0)) abort();
        for (int i = 0; i < 16; i++) pthread_join(threads[i], 0);
        solve();",
    );
    assert!(desk.sample("").is("AC").figure("cpu_ms") >= 320);
    desk.sample("--time-limit 0.2").is("TLE");
}

#[test]
fn cpu_burnt_in_children_is_tle() {
    let waited = "if (!fork()) spin(); wait(0);";
    let orphaned = "if (!fork()) { if (!fork()) spin(); _exit(0); } doze();";
    let in_turn =
        "for (int i = 0; i < 50; i++) { if (!fork()) compute(20), _exit(0); wait(0); } solve();";
    for body in [waited, orphaned, in_turn] {
        Desk::with(body).sample("--time-limit 0.3").is("TLE").has("message", "CPU time");
    }
}

#[test]
fn the_stack_limit_is_the_memory_limit() {
    let desk = Desk::with(
        "static int dive(int depth) { volatile char frame[1024] = {1}; return depth ? dive(depth - 1) + frame[0] : 0; }
        --- if (dive(100 * 1024)) solve();",
    );
    desk.sample("").is("AC");
    desk.sample("--memory-limit 32").is("MLE");
}
