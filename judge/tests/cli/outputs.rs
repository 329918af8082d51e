//! No output costs the user a file, and no failure to write goes unnoticed.

use crate::support::{Desk, starter};

#[test]
fn no_output_replaces_somebodys_work() {
    let desk = Desk::with("abort();");
    desk.write("class/bob.c", starter("solution.c"));
    desk.shell("cp jill binary; chmod -x binary; echo old > locked.csv; chmod a-w locked.csv; echo ls > tool; chmod +x tool; ln -s class/ada.c link.csv").exits(0);
    for (name, contents) in [
        ("class/ada.c", "int main() {}"),
        ("ada.CPP.txt", "int main() {}"),
        ("lib.h", "int x;"),
        ("script", "#!/bin/sh"),
        ("class.zip", "PK\x03\x04"),
    ] {
        desk.write(name, contents);
    }
    let contents = || {
        desk.shell("cat class/* ada* lib.h script class.zip binary locked.csv tool | cksum").stdout
    };
    let before = contents();
    desk.shell(r#""$JUDGE" grade --csv class/*.c"#).exits(2).says("class/ada.c is a source");
    for name in
        ["ada.CPP.txt", "lib.h", "script", "class.zip", "binary", "locked.csv", "tool", "link.csv"]
    {
        for call in [
            "grade jill --html",
            "run jill --json",
            "run jill --save-failure",
            "verify jill --json",
        ] {
            desk.judge(&format!("{call} {name}")).exits(2).says(name);
        }
    }
    assert_eq!(contents(), before);
}

#[test]
fn last_weeks_report_is_replaced_even_among_the_submissions() {
    let desk = Desk::new();
    desk.write("class/ada.sh", starter("solution.sh"));
    desk.write("class/marks.csv", "old");
    desk.make_executable("class/marks.csv");
    desk.judge("grade class --only sample --csv class/marks.csv").exits(0);
    assert!(desk.read("class/marks.csv").contains("ada.sh"));
}

#[test]
fn a_full_stdout_is_exit_2() {
    let desk = Desk::with("solve();");
    for call in ["run jill", "run jill -q", "grade jill", "export dmoj --output p"] {
        desk.shell(&format!(r#""$JUDGE" {call} > /dev/full"#)).exits(2).says("No space");
    }
}

#[test]
fn a_score_on_part_of_the_suite_says_so_everywhere() {
    let desk = Desk::with("solve();");
    for (options, note) in [
        ("--only sample", "1 of its 17 tests"),
        ("--jack last", "9 of its 17 tests"),
        ("--secret 1,2,3", "not the whole suite"),
    ] {
        for command in ["run", "grade"] {
            let reports = "--json r.json --csv r.csv --junit r.xml --html r.html";
            desk.judge(&format!("{command} jill -q {options} {reports}")).exits(0).says(note);
            for name in ["r.json", "r.csv", "r.xml", "r.html"] {
                assert!(desk.read(name).contains(note), "{command} {options}: {name}");
            }
        }
    }
    assert!(desk.run("jill")["partial"].is_null());
}

#[test]
fn a_test_file_of_one_huge_line_is_refused_in_flat_memory() {
    let desk = Desk::with("solve();");
    desk.write("huge.in", "1,".repeat(30_000_000));
    let ran = desk.shell(r#"ulimit -d 20000; "$JUDGE" run jill --tests huge.in"#);
    ran.exits(2).says("line 1: expected a secret");
}
