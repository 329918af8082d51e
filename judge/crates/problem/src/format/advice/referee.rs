//! Recognises the program that judges a solution, by its name and by words in its source.

use std::path::{Path, PathBuf};

use cluedo_base::{files, text};
use cluedo_program::imports;
use regex_lite::Regex;

use super::contents::{Contents, is_below, stem};
use super::{domjudge, foreign, inputs};
use crate::format::grader;
use crate::grading::code::{OpenedFiles, OtherInput, without_comments};

/// The most sources that are read.
const MAX_SOURCES: usize = 200;

/// Of two programs that differ only in their language, the one that is listed first is taken.
const SOURCES: [&str; 11] = [
    "cpp", "cc", "cxx", "c", "py", "py3", "py2", "java", "rs", "go", "sh",
];

/// Parts of the names of programs that talk to a solution.
const ROLES: [&str; 8] = [
    "communicator",
    "interact",
    "judge",
    "jury",
    "manager",
    "reactive",
    "tester",
    "tool",
];

/// The folders in which a jury keeps what it gives to contestants.
pub const HANDOUTS: [&str; 8] = [
    "att",
    "attachment",
    "attachments",
    "dlazaw",
    "down",
    "handout",
    "public",
    "zaw",
];

const STARTS_PROGRAMS: &str =
    r"subprocess|Popen|os\.fork|execvp|ProcessBuilder|getRuntime\(\)\s*\.exec|Command::new";

/// The jury's own programs come first, since a contestant's tool checks less.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Manager,
    Testlib,
    Kattis,
    /// It writes a file that DOMjudge compares with the answer.
    Runjury,
    /// The same, and it starts the solution itself.
    RunScript,
    /// It prints `AC` or `WA`.
    Tcframe,
    /// A tester that Cargo must build.
    AtCoder,
    Plain,
    /// Its argument is the number of a test set.
    CodeJam,
    /// The jar of a marathon, which is built on Topcoder's library.
    Topcoder,
    Tester,
    Grader,
}

pub struct Referee {
    pub kind: Kind,
    pub path: PathBuf,
    pub source: String,
}

impl Referee {
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The source without its comments.
    pub fn code(&self) -> String {
        without_comments(&self.path, &self.source)
    }

    pub fn opened_files(&self) -> OpenedFiles {
        OpenedFiles::of(&self.path, &self.source)
    }

    pub fn is_for_contestants(&self) -> bool {
        is_below(&self.path, &HANDOUTS) || matches("sample|local|public", &stem(&self.path))
    }

    /// Orders a folder's graders. The jury's comes first, since it suits the jury's tests and checker.
    /// Where the only tests are the contestants' examples, theirs does, since the formats may differ.
    /// One with a longer name, such as `data_grader.cpp`, is often only a tool of the setter's.
    fn rank_as_grader(&self, has_only_examples: bool) -> [bool; 3] {
        if self.kind != Kind::Grader {
            return [false; 3];
        }
        let needs_manager = self.opened_files().input == Some(OtherInput::Arguments);
        [
            needs_manager,
            self.is_for_contestants() != has_only_examples,
            stem(&self.path) != "grader",
        ]
    }
}

/// The likeliest comes first.
pub fn find(contents: &Contents) -> Vec<Referee> {
    let mut referees = domjudge::referees(contents);
    for path in sources(contents) {
        let source = contents.text(path);
        let is_known = referees.iter().any(|referee| referee.path == *path);
        if is_known || foreign::is_driver(&source) || foreign::system(path, &source).is_some() {
            continue;
        }
        if let Some(kind) = kind(contents, path, &source) {
            let path = path.clone();
            referees.push(Referee { kind, path, source });
        }
    }
    referees.extend(topcoder_jars(contents));
    if referees.iter().all(|referee| referee.kind == Kind::Grader) {
        referees.extend(built_managers(contents));
    }
    if referees.is_empty() {
        referees.extend(lone_stub(contents));
    }
    if referees.is_empty() {
        referees.extend(libraries(contents));
    }

    let has_only_examples = inputs::are_all_handed_out(contents);
    referees.sort_by_cached_key(|referee| {
        (
            referee.kind,
            language_rank(&referee.path),
            referee.rank_as_grader(has_only_examples),
        )
    });
    referees
}

fn topcoder_jars(contents: &Contents) -> impl Iterator<Item = Referee> {
    let controller = PathBuf::from("com/topcoder/marathon/MarathonController.class");
    let jars = contents
        .files
        .iter()
        .filter(|file| files::has_extension(file, &["jar"]));
    jars.take(MAX_SOURCES)
        .filter(move |jar| contents.entries(jar).contains(&controller))
        .map(|jar| Referee {
            kind: Kind::Topcoder,
            path: jar.clone(),
            source: String::new(),
        })
}

/// Those that come without their source.
fn built_managers(contents: &Contents) -> impl Iterator<Item = Referee> {
    let named = contents
        .files
        .iter()
        .filter(|file| file.ends_with("manager"));
    named
        .take(MAX_SOURCES)
        .filter(|file| is_program(contents, file))
        .map(|file| Referee {
            kind: Kind::Manager,
            path: file.clone(),
            source: String::new(),
        })
}

/// A stub that is no sample grader, since it does not read stdin.
fn lone_stub(contents: &Contents) -> Option<Referee> {
    let path = sources(contents)
        .into_iter()
        .find(|file| stem(file) == "stub")?;
    let stub = Referee {
        kind: Kind::Grader,
        path: path.clone(),
        source: contents.text(path),
    };
    stub.opened_files().input.is_some().then_some(stub)
}

/// Many files are called a library, so these count only where nothing else could judge.
fn libraries(contents: &Contents) -> Vec<Referee> {
    let named = contents
        .files
        .iter()
        .filter(|file| grader::is_library(file));
    let mut found: Vec<_> = named.take(MAX_SOURCES).collect();

    // In C and C++, one that has no source is all in its header.
    let is_in_c = |file: &&PathBuf| files::has_extension(file, &["c", "cc", "cpp"]);
    let is_header = |file: &&PathBuf| imports::is_header(file);
    if found.iter().any(is_in_c) {
        found.retain(is_in_c);
    } else if found.iter().any(is_header) {
        found.retain(is_header);
    } else {
        found.retain(|file| is_source(file));
    }

    let referees = found.into_iter().map(|path| Referee {
        kind: Kind::Grader,
        path: path.clone(),
        source: contents.text(path),
    });
    referees.collect()
}

/// An executable or a script, whatever its name is.
pub fn is_program(contents: &Contents, file: &Path) -> bool {
    let start = contents.text(file);
    start.starts_with("\x7fELF") || start.starts_with("#!")
}

/// The sources that are worth reading.
pub fn sources(contents: &Contents) -> Vec<&PathBuf> {
    let mut sources: Vec<_> = contents.files.iter().collect();
    sources.retain(|file| is_source(file) && !is_bystander(file));
    sources.sort_by_cached_key(|file| !has_role(file) && !is_grader(file) && !is_validator(file));
    sources.truncate(MAX_SOURCES);
    sources
}

fn kind(contents: &Contents, path: &Path, source: &str) -> Option<Kind> {
    let stem = stem(path);
    if matches(r"registerInteraction\s*\(", source) {
        return Some(Kind::Testlib);
    }
    // Some packages call their checker an interactor.
    if matches(r"registerTestlibCmd\s*\(", source) && !flushes(source) {
        return None;
    }
    if matches(r"registerManager\s*\(", source) || stem.starts_with("manager") {
        return Some(Kind::Manager);
    }
    if path.ends_with("src/bin/tester.rs") {
        return Some(Kind::AtCoder);
    }
    if is_grader(path) || (is_included(path) && matches(r"\bmain\s*\(", source)) {
        return Some(Kind::Grader);
    }
    if is_validator(path) && !has_role(path) {
        let is_interactor = has_kattis_codes(source) && is_interactive(contents, source);
        return is_interactor.then_some(Kind::Kattis);
    }
    // DOMjudge calls a validator `run` if it is interactive.
    if stem == "run" && has_kattis_codes(source) {
        return Some(Kind::Kattis);
    }
    // Some juries call their manager a checker.
    if stem == "checker" && matches("(?i)fifo", source) && source.contains("argv[2]") {
        return Some(Kind::Manager);
    }

    let starts_programs = matches(STARTS_PROGRAMS, source);
    if !has_role(path) {
        // Topcoder's tester is named after its problem, as in `SnakeVis.java`.
        let is_tester = starts_programs && stem.ends_with("vis") && source.contains("\"-exec\"");
        return is_tester.then_some(Kind::Tester);
    }

    let code = without_comments(path, source);
    if starts_programs {
        Some(Kind::Tester)
    } else if has_kattis_codes(source) {
        Some(Kind::Kattis)
    } else if stem.starts_with("runjury") {
        Some(Kind::Runjury)
    } else if is_manager(contents, source) {
        Some(Kind::Manager)
    } else if matches(r#"["']AC(\\n)?["']"#, &code) && matches(r#"["']WA\b"#, &code) {
        Some(Kind::Tcframe)
    } else if stem.contains("interactor") || stem.contains("communicator") {
        Some(Kind::Plain)
    } else if source.contains("int(sys.argv[1])") || writes_status(source) {
        Some(Kind::CodeJam)
    } else if flushes(source) && matches(r"argv|args\[0\]", source) {
        Some(Kind::Plain)
    } else {
        None
    }
}

pub fn is_source(file: &Path) -> bool {
    language_rank(file) < SOURCES.len()
}

pub fn language_rank(file: &Path) -> usize {
    let rank = SOURCES
        .iter()
        .position(|extension| files::has_extension(file, &[extension]));
    rank.unwrap_or(SOURCES.len())
}

/// A solution, or a program that serves a referee and is named much like one.
fn is_bystander(file: &Path) -> bool {
    if is_included(file) {
        return false;
    }
    let name = text::name(file).to_lowercase();
    is_below(file, &["solution", "solutions", "submissions"])
        || ["input_valid", "input_format", "runner", "testdata_tools"]
            .iter()
            .any(|word| name.contains(word))
}

/// Whether Kattis adds the file to a solution, as it does `include/cpp/runner.cpp`.
fn is_included(file: &Path) -> bool {
    file.starts_with("include") && file.iter().count() == 3
}

pub fn has_role(file: &Path) -> bool {
    let stem = stem(file);
    ROLES.iter().any(|role| stem.contains(role))
}

pub fn is_grader(file: &Path) -> bool {
    let stem = stem(file);
    stem.contains("grader") || stem == "implementer"
}

fn is_validator(file: &Path) -> bool {
    text::name(file).to_lowercase().contains("validat")
}

/// pisek, for one, calls a manager a judge, and says in its `config` how that is run.
fn is_manager(contents: &Contents, source: &str) -> bool {
    let setting = r"(?m)cms-communication|^task_type *= *(interactive|communication)";
    let has_signs = matches(r"(?i:fifo)|translate:(success|wrong)", source)
        || matches(setting, &contents.text("config"));
    has_signs && source.contains("argv[2]")
}

/// Whether it writes Code Jam's `status: VALID` or `status: INVALID`.
pub fn writes_status(source: &str) -> bool {
    matches(r#"["']status: "#, source) && matches(r"\bVALID\b", source)
}

pub fn has_kattis_codes(source: &str) -> bool {
    let exit = r"(?i)(exit|return|AC\w*\s*=?)[\s(]*42\b";
    let header = r#"include\s*"validat(e|ion)\.h""#;
    matches(header, source) || (matches(exit, source) && source.contains("43"))
}

/// The validator of a batch problem has the same name and the same exit codes.
fn is_interactive(contents: &Contents, validator: &str) -> bool {
    if contents.has("problem.yaml") {
        return matches(r"(?im)^[^#\n]*interactive", &contents.text("problem.yaml"));
    }
    flushes(validator)
}

fn flushes(source: &str) -> bool {
    matches(r"flush|endl|System\.out\.println", source)
}

pub fn matches(pattern: &str, source: &str) -> bool {
    regex(pattern).is_match(source)
}

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is our own")
}
