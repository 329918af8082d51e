//! Packages as their authors write them, read into problems. No process is started.

use std::fs;
use std::time::Duration;

use super::read;
use crate::fault::Result;
use crate::problem::Problem;
use crate::problem::group::Combine;
use crate::units::Bytes;

const LEGACY: &str = "type: scoring\nvalidation: custom interactive";
const NEW: &str = "problem_format_version: 2025-09\ntype: [scoring, interactive]";

/// Each of `files` is a name, a space and the contents. Contents that start with `-> ` are a link.
fn package(files: &[&str]) -> Result<Problem> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("outside"), "").unwrap();
    for file in files {
        let (name, contents) = file.split_once(' ').unwrap();
        let path = folder.path().join("p").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match contents.strip_prefix("-> ") {
            Some(target) => std::os::unix::fs::symlink(target, path).unwrap(),
            None => fs::write(path, format!("{contents}\n")).unwrap(),
        }
    }
    read(&folder.path().join("p"))
}

fn kattis(settings: &str, files: &[&str]) -> Result<Problem> {
    let tests = ["data/secret/a/1.in 1", "data/secret/a/1.ans "];
    let settings = format!("problem.yaml {settings}");
    package(&[&[&*settings, "output_validators/v.sh exit 42"], &tests, files].concat())
}

fn cms(settings: &str) -> Result<Problem> {
    let task = format!("task.yaml {settings}");
    package(&[&task, "check/manager.sh :", "input/input0.txt 0", "input/input1.txt 1"])
}

fn polygon(tests: &str, groups: &str) -> Result<Problem> {
    let xml = format!(
        r#"problem.xml <problem><judging><testset name="tests"><tests>{tests}</tests><groups>{groups}</groups></testset></judging>
        <assets><interactor><source path="i.sh"/></interactor></assets></problem>"#
    );
    package(&[&xml, "i.sh :", "tests/01 0", "tests/01.a 0", "tests/02 1", "tests/02.a 1"])
}

#[track_caller]
fn assert_refused(problem: Result<Problem>, cause: &str) {
    let fault = problem.err().unwrap_or_else(|| panic!("not refused: {cause}"));
    let is_setup = matches!(fault, crate::fault::Fault::Setup(_));
    assert!(is_setup && fault.to_string().contains(cause), "{fault:?} does not say {cause}");
}

#[test]
fn what_could_change_the_score_and_is_not_implemented_is_refused_by_name() {
    for (settings, file, cause) in [
        ("validation: custom interactive multi-pass", "x y", "multi-pass"),
        ("validation: custom", "x y", "batch problems"),
        (&format!("{LEGACY}\nscoring: {{objective: min}}"), "x y", "objective"),
        (
            LEGACY,
            "data/testdata.yaml grader_flags: median",
            "data/testdata.yaml: `grader_flags` has `median`",
        ),
        (LEGACY, "data/testdata.yaml acept_score: 3", "acept_score"),
        (LEGACY, "data/testdata.yaml bonus: 3", "`bonus` is not supported"),
        (NEW, "data/secret/test_group.yaml args: [x]", "`args`"),
        (NEW, "data/secret/a/1.files/x y", "files for one test"),
    ] {
        assert_refused(kattis(settings, &[file]), cause);
    }
    assert_refused(cms("num_processes: 2"), "several solution processes");
    assert_refused(package(&["init.yml interactive: {}"]), "DMOJ's packages are not supported");
}

#[test]
fn a_broken_package_is_refused_with_the_file_and_the_cause() {
    for (file, cause) in [
        ("data/secret/a/9.in -> ../../../../outside", "data/secret/a/9.in leads outside"),
        ("data/secret/a/9.in 1", "data/secret/a/9.ans is missing"),
        ("data/secret/a/9.ans 1", "data/secret/a/9.in is missing"),
        ("data/secret/a/again -> ..", "a link leads in a circle"),
        ("data/testdata.yaml on_reject: [", "data/testdata.yaml"),
    ] {
        assert_refused(kattis(LEGACY, &[file]), cause);
    }
    let needs = |name, other| {
        format!(
            r#"<group name="{name}"><dependencies><dependency group="{other}"/></dependencies></group>"#
        )
    };
    let tests = r#"<test group="a" points="10"/><test group="b" points="20"/>"#;
    assert_refused(polygon(tests, &(needs("a", "b") + &needs("b", "a"))), "cycle");
    assert_refused(polygon(&"<test/>".repeat(3), ""), "tests/03 is missing");
}

#[test]
fn settings_are_bounded_in_size_and_depth() {
    let levels = (1..12).map(|n| format!("\nk{n}: &k{n} [{}]", format!("*k{},", n - 1).repeat(9)));
    let long = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(30));
    let deep = format!("a: {}{}", "[".repeat(40), "]".repeat(40));
    // CMS ignores keys that it does not know, so only a bound can refuse these.
    for text in [format!("k0: &k0 [x]{}", levels.collect::<String>()), long, deep] {
        assert_refused(cms(&text), "task.yaml");
    }
}

#[test]
fn a_bad_setting_is_named() {
    for (settings, cause) in [
        ("time_limit: soon", "task.yaml: `time_limit` must be a number"),
        ("time_limit: 0", "task.yaml: `time_limit` is no possible time limit"),
        ("memory_limit: [1]", "task.yaml: `memory_limit` must be one value"),
        ("time_limt: 1", "`time_limt` is unknown; is it `time_limit`?"),
        ("time_limit: 1\nTime_Limit: 2", "`time_limit` is given twice"),
        ("time_limit: 1\ntime_limit: 2", "time_limit"),
        ("user_io: pigeon", "task.yaml: `user_io` is"),
        ("a: &a {b: 1}\n<<: *a", "merge"),
        ("a: 1\n---\nb: 2", "several YAML documents"),
        ("just words", "key: value"),
        ("score_type: GroupMin\nscore_type_parameters: [[100, 3]]", "`score_type_parameters`"),
    ] {
        assert_refused(cms(settings), cause);
    }
}

#[test]
fn settings_are_read_as_people_type_them() {
    for settings in [
        "title: no\ntime_limit: 1.5\nmemory_limit: 64\nuser_io: fifo_io",
        "\u{feff}Title: no\r\nTIME_LIMIT: ' 1.5'\r\nmemlimit: \"64\"\r\nuser_io: FIFO_IO\r\nname:\r",
        "---\n# Ours\ntitle: no\nx: &x 1.50\ntimeout: *x\nmemory_limit: 64.0\nuser_io: fifo_io\n7: .inf\n---",
    ] {
        let problem = cms(settings).unwrap();
        assert_eq!(problem.time_limit, Some(Duration::from_millis(1500)), "{settings}");
        assert_eq!(problem.memory_limit, Some(Bytes::mib(64)));
        assert!(problem.name == "no" && problem.programs.passes_fifos);
    }
    assert_eq!(cms("# Nothing").unwrap().tests.len(), 2);
}

#[test]
fn domjudge_s_time_limit_is_read_as_people_type_it() {
    for line in ["timelimit='0.2'", "; timelimit = 9\r\nTimeLimit = 0.2  # checked\r"] {
        let problem = kattis(LEGACY, &[&format!("domjudge-problem.ini {line}")]).unwrap();
        assert_eq!(problem.time_limit, Some(Duration::from_millis(200)));
    }
}

#[test]
fn a_number_reaches_the_validator_as_it_was_typed() {
    let settings = format!("{NEW}\nconstants: {{N: 7, eps: 1e-6, n: {{value: 2.50, tex: x}}}}");
    let group = "data/secret/test_group.yaml output_validator_args: [1.0, '{{eps}}', '{{n}}', '{{n.tex}}', '{{N}}', 3]";
    let problem = kattis(&settings, &[group]).unwrap();
    assert_eq!(problem.tests[0].arguments, ["1.0", "1e-6", "2.50", "x", "7", "3"]);
}

#[test]
fn every_name_of_a_kattis_version_or_choice_is_known() {
    for version in ["2023-07", "2023-07-Draft", "2025-09-draft", "legacy-icpc"] {
        kattis(&format!("problem_format_version: {version}\ntype: interactive"), &[]).unwrap();
    }
    let problem =
        kattis(LEGACY, &["data/testdata.yaml On_Reject: Grade\nrange: -inf +inf"]).unwrap();
    assert!(problem.scoring.groups().iter().all(|group| !group.stops_at_rejection));
}

#[test]
fn a_cms_subtask_takes_a_count_or_a_pattern() {
    let problem =
        cms("score_type: groupmul\nscore_type_parameters: [[40, 2], ['60', '001']]").unwrap();
    let groups = problem.scoring.groups();
    let seen: Vec<_> =
        groups[1..].iter().map(|it| (it.combine.clone(), it.tests().len())).collect();
    assert_eq!(seen, [(Combine::Product(40.0), 2), (Combine::Product(60.0), 1)]);
}

#[test]
fn settings_within_a_list_are_read_as_people_type_them() {
    #[derive(serde::Deserialize)]
    struct Subtask {
        points: super::settings::Number,
    }
    let file: std::collections::HashMap<String, Vec<Subtask>> =
        super::settings::parse("groups: [{Points: 30}, {points: '70'}]", "a.yaml").unwrap();
    assert_eq!(file["groups"].iter().map(|it| it.points.0).collect::<Vec<_>>(), [30.0, 70.0]);
}
