//! A task whose sample grader is linked with the solution: one that the user names, or that of a contest's
//! *attachment*, which is the folder or the zip that contestants are handed.
//!
//! A grader is a main program that reads the test, calls the solution's function and prints what happened.
//! An attachment has one for each language, with a header, a skeleton of the solution and a few examples.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use cluedo_base::archive;
use cluedo_base::fault::{Blame, Result, refuse, require};
use cluedo_base::files;
use cluedo_base::flag::Flag;
use cluedo_base::litter::is_litter;
use cluedo_base::text::{self, regex};
use cluedo_base::units::Bytes;
use cluedo_program::imports;
use itertools::Itertools;
use walkdir::WalkDir;

use super::bare::Bare;
use super::folder::Folder;
use super::test_set::TestSet;
use super::{examples, file_kind, shape, tcframe};
use crate::additions::{Main, StubSet};
use crate::grading::code::{OpenedFiles, included_sources};
use crate::grading::{Comparison, GraderFiles, Grading};
use crate::{Convention, Coverage, Origin, Problem};

/// The value of `--checker` that compares the output with the answer.
pub const TOKENS: &str = "tokens";
const EXTENSIONS: [&str; 7] = ["cpp", "cc", "c", "java", "py", "pas", "rs"];
const MAX_GRADER: Bytes = Bytes::mib(4);
/// A folder with more is no attachment.
const MAX_ENTRIES: usize = 20_000;

/// `options.interactor` is the grader.
pub fn read(options: &Bare) -> Result<Problem> {
    let grader = options.interactor;
    require!(
        grader.is_file(),
        "{}: there is no such file",
        text::name(grader)
    );
    require!(
        options.tests.has_sources(),
        "a grader reads a test; name some with {} or --generator",
        Flag::Tests
    );
    let mut problem = with_graders(options, &[files::resolve(grader)], options.tests.clone())?;

    let headers = problem.additions.sets[0]
        .paths()
        .filter(|path| imports::is_header(path));
    if let Ok(header) = headers.exactly_one() {
        problem.name = stem(header);
    }
    Ok(problem)
}

/// `None` unless the folder has a sample grader, and nothing with which a jury would talk to a solution.
pub fn read_attachment(folder: &Folder, options: &Bare) -> Result<Option<Problem>> {
    let root = folder.root();
    let Some(paths) = files_in(root)? else {
        return Ok(None);
    };
    let talks = regex!(r"(?i)manager|interactor|testing_?tool|communicator");
    if paths.iter().any(|path| talks.is_match(&stem(path))) {
        return Ok(None);
    }
    // In a task of pisek, the stub talks to a program that is called a judge.
    if folder.has("config") && paths.iter().any(|path| stem(path).contains("judge")) {
        return Ok(None);
    }

    // A jury's folder in Kattis's layout has a grader of its own.
    if folder.has_folder("data/secret") {
        return Ok(None);
    }

    let graders = graders_among(&paths);
    let has_one_a_language = graders.iter().map(|path| path.extension()).all_unique();
    if graders.is_empty() || !has_one_a_language {
        return Ok(None);
    }
    // The advice names the files that such a grader opens, or finds the manager that it talks to.
    let in_first_language = EXTENSIONS.iter().find_map(|extension| {
        graders
            .iter()
            .find(|path| files::has_extension(path, &[extension]))
    });
    let opens_files =
        in_first_language.is_some_and(|grader| OpenedFiles::in_file(grader).input.is_some());
    if opens_files && options.grader_files.input.is_none() {
        return Ok(None);
    }
    shape::check(root)?;
    refuse_jury_s_folder(folder, &paths)?;

    let has_own_tests = options.tests.has_sources();
    let mut tests = options.tests.clone();
    if !has_own_tests {
        tests.files = vec![place_of_examples(folder, &paths, &graders)?];
    }

    let mut problem = with_graders(options, &graders, tests)?;
    if !has_own_tests {
        for test in &mut problem.tests {
            test.origin = Origin::Suite;
        }
        problem.coverage = Some(Coverage::Examples);
    }
    Ok(Some(problem))
}

/// A jury keeps the sample grader too, but scores a solution by other programs and other tests.
fn refuse_jury_s_folder(folder: &Folder, paths: &[PathBuf]) -> Result<()> {
    let names = regex!(
        r"(?ix) ^ ( scorer
          | grader [-_.]? (server|jury|judge|secret|private|real|official)
          | (server|jury|judge|secret|private|real|official) [-_.]? grader ) $"
    );
    let programs = paths
        .iter()
        .filter(|path| names.is_match(&stem(path)) && files::has_extension(path, &EXTENSIONS))
        .map(|path| text::file_name(path))
        .join(" and ");

    require!(
        !tcframe::is_task(folder)?,
        "this is a jury's task for tcframe, but it does not show which grader is the jury's, or what its subtasks are worth\n{}",
        tcframe::way_to_pass_or_fail(folder)
    );
    require!(
        programs.is_empty(),
        "this is no package, and no attachment either, since it has the jury's {programs}\nTo try a solution on some tests, which does not give the contest's score, name a grader with --grader FILE and the tests with {} PATH, in the place of --problem.",
        Flag::Tests
    );
    Ok(())
}

/// The task's part of the attachment, or else its only archive, unpacked.
fn place_of_examples(folder: &Folder, paths: &[PathBuf], graders: &[PathBuf]) -> Result<PathBuf> {
    let root = folder.root();
    if let Some(own) = folder_of_task(root, paths, graders)? {
        return Ok(own.to_owned());
    }
    if !examples::in_folder(root)?.is_empty() {
        return Ok(root.to_owned());
    }

    let archives: Vec<_> = paths
        .iter()
        .filter(|path| archive::is_archive(path))
        .filter_map(|path| path.strip_prefix(root).ok()?.to_str())
        .collect();
    require!(
        archives.len() <= 1,
        "the attachment has no examples, unless they are in {}; unzip them into a folder, and add {} FOLDER",
        archives.iter().map(text::name).join(" or "),
        Flag::Tests
    );
    if let Some(name) = archives.first() {
        let unpacked = folder.unpack(name)?;
        shape::check(unpacked.root())?;
        if !examples::in_folder(unpacked.root())?.is_empty() {
            return Ok(unpacked.root().to_owned());
        }
    }
    refuse!(
        "the attachment has a grader, but no examples; type one from the statement into a file, and add {} FILE",
        Flag::Tests
    )
}

/// A contest may hand out all the tasks of a day together, each in a folder with its examples. A folder
/// beside the graders' is another task's, unless it is named for tests.
fn folder_of_task<'a>(
    root: &Path,
    paths: &[PathBuf],
    graders: &'a [PathBuf],
) -> Result<Option<&'a Path>> {
    let for_tests = regex!(r"(?i)^(in|data)$|input|test|sample|example");
    let above = graders[0].ancestors().skip(1);
    for own in above.take_while(|own| *own != root) {
        let holds_graders = graders.iter().all(|grader| grader.starts_with(own));
        if !holds_graders || examples::in_folder(own)?.is_empty() {
            continue;
        }

        let others = paths.iter().filter(|path| !path.starts_with(own));
        let mut beside = others.filter_map(|path| path.strip_prefix(own.parent()?).ok());
        let shares_tests = beside.any(|path| {
            let first = path.iter().next().unwrap_or_default();
            file_kind::is_input(first.as_ref()) || for_tests.is_match(&text::name(first))
        });
        return Ok((!shares_tests).then_some(own));
    }
    Ok(None)
}

/// `None` if there are too many. The folder may be anything, such as a whole disk.
fn files_in(root: &Path) -> Result<Option<Vec<PathBuf>>> {
    let walk = WalkDir::new(root).min_depth(1).into_iter();
    let entries = walk.filter_entry(|entry| !is_litter(entry.file_name()));

    let mut paths = Vec::new();
    for (entry, count) in entries.zip(1..) {
        if count > MAX_ENTRIES {
            return Ok(None);
        }
        let entry = entry.or_setup("cannot be read")?;
        if !entry.file_type().is_dir() {
            shape::check_depth(entry.depth())?;
            paths.push(entry.into_path());
        }
    }
    paths.sort();
    Ok(Some(paths))
}

fn stem(path: &Path) -> String {
    text::name(path.file_stem().unwrap_or_default())
}

/// Where the jury has a manager, contestants' graders are often called stubs, and UOJ calls them
/// implementers. At the CEOI the solution has the `main`, and they are called libraries.
fn graders_among(paths: &[PathBuf]) -> Vec<PathBuf> {
    let names = [
        regex!(
            r"(?i)^((sample|local|public|my)[-_]?)?(grader|stub|implementer)([-_]?(sample|local|public))?$"
        ),
        regex!(r"(?i)lib[-_]?(sample|local|public)$"),
    ];
    for name in names {
        let mut found = paths.to_vec();
        found.retain(|path| {
            name.is_match(&stem(path)) && files::has_extension(path, &EXTENSIONS) && path.is_file()
        });
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

fn with_graders(options: &Bare, graders: &[PathBuf], mut tests: TestSet) -> Result<Problem> {
    let interaction = &options.interaction;
    require!(
        interaction.passes == 1 && interaction.processes == 1 && options.arguments.is_empty(),
        "a grader runs once, in the solution's own process, so {}, {} and --interactor-arg do not go with it",
        Flag::Passes,
        Flag::Processes
    );

    let compares = options.checker == Some(TOKENS.as_ref());
    let checker = if compares { None } else { options.checker };
    require!(
        !interaction.has_pattern() || options.checker.is_none(),
        "{} judges the output by itself, so a pattern does not go with it",
        Flag::Checker
    );
    let convention = match (checker, options.convention) {
        (None, None) => Convention::Plain,
        (Some(_), None) => Convention::Testlib,
        (Some(_), Some(named @ (Convention::Testlib | Convention::Cms))) => named,
        _ => refuse!(
            "with a grader, {} is that of a checker: testlib or cms",
            Flag::Convention
        ),
    };

    tests.has_examples = true;
    let bare = Bare {
        checker,
        model: None,
        convention: Some(convention),
        grader_files: GraderFiles::default(),
        tests: &tests,
        ..options.clone()
    };
    let mut problem = bare.read(|| Ok(convention))?;
    problem.programs.interactor = None;
    problem.programs.model = options.model.map(Path::to_owned);
    problem.programs.is_convention_assumed = options.convention.is_none();
    problem.programs.grading = Some(Grading {
        comparison: if compares {
            Comparison::Tokens
        } else {
            Comparison::AcceptIfEqual
        },
        files: options.grader_files.clone(),
        is_sample: true,
    });

    for grader in graders {
        problem
            .additions
            .sets
            .push(stub_set(grader, &text::file_name(grader))?);
    }
    // A grader in C serves C++ too.
    if let Some(in_c) = graders
        .iter()
        .find(|path| files::has_extension(path, &["c"]))
    {
        problem.additions.sets.push(stub_set(in_c, "grader.cpp")?);
    }
    problem.other_files.extend_from_slice(graders);
    Ok(problem)
}

/// The grader under the file name `name`, with the headers that lie beside it.
pub(super) fn stub_set(grader: &Path, name: &str) -> Result<StubSet> {
    let folder = files::parent(grader);
    let entries = fs::read_dir(folder).or_setup(text::name(folder))?;
    let mut beside: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    beside.retain(|path| path.is_file() && path != grader);
    beside.sort();

    let name = PathBuf::from(name);
    let is_header = imports::is_header(&name);
    let extension = if is_header {
        "cpp".to_owned()
    } else {
        text::name(name.extension().unwrap_or_default())
    };
    let mut set = StubSet {
        extension: Some(extension.clone()),
        files: vec![(name.clone(), grader.to_owned())],
        ..StubSet::default()
    };
    let mut solution_name = None;

    if is_header || files::has_extension(&name, &["c", "cc", "cpp"]) {
        // Any other source that it includes is the skeleton of the solution.
        let mut parts = included_sources(grader);
        parts.retain(|path| is_library(path));
        beside.retain(|path| imports::is_header(path) || parts.contains(path));
    } else if is_library(&name) {
        // The solution is the main program, and imports it.
        return Ok(set);
    } else {
        beside.retain(|path| files::has_extension(path, &[&extension]));
        keep_those_named_in(grader, &mut beside)?;
        // The grader looks for the solution under the skeleton's name. Any other file is its helper.
        let is_helper = |path: &PathBuf| regex!(r"(?i)lib|grader").is_match(&stem(path));
        if let Some(place) = beside.iter().position(|path| !is_helper(path)) {
            solution_name = Some(text::file_name(&beside.remove(place)).into());
        }
    }

    for path in beside {
        set.files.push((text::file_name(&path).into(), path));
    }
    set.main = Some(Main {
        name,
        solution_name,
    });
    Ok(set)
}

/// Whether a file is named as the Polish olympiad names a grader that the solution calls, as in `cavelib.c`.
pub(super) fn is_library(path: &Path) -> bool {
    let stem = stem(path).to_lowercase();
    stem.ends_with("lib") && !["lib", "stdlib", "testlib", "zlib"].contains(&&*stem)
}

fn keep_those_named_in(grader: &Path, paths: &mut Vec<PathBuf>) -> Result<()> {
    let code = File::open(grader).and_then(|file| files::read_text(file, MAX_GRADER));
    let code = code.or_setup(text::name(grader))?;
    let words: Vec<_> = code
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    paths.retain(|path| words.contains(&stem(path).as_str()));
    Ok(())
}
