//! What is shown of a dialogue with an interactor.

use crate::conventions::jack;
use crate::support::Desk;

#[test]
fn racy_the_dialogue_ends_at_the_line_that_was_rejected() {
    // It stops reading at the second line, and the solution writes on before it has gone.
    let body = r#"say("first\n"); hear(); say("second\n"); hear();
        say("go on\n"); usleep(100000); rule(1, "wrong");"#;
    for more in [0, 20, 50_000] {
        let desk = Desk::with(&format!(
            r#"char line[99]; fgets(line, 99, stdin); say("7001\n");
            fgets(line, 99, stdin); say("7002\n"); fgets(line, 99, stdin);
            for (int i = 0; i < {more}; i++) puts("unread");"#
        ));
        for convention in ["kattis", "cms"] {
            let report = desk.run(&format!("jill {} --seeds 1", jack(&desk, convention, body)));
            let said = &report.is("WA").ran.says("7001").says("7002").says("5  go on").stderr;
            assert!(!said.contains("unread"), "{said}");
        }
    }
}
