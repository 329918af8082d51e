//! An interactive problem of omegaUp. It is only read.
//!
//! Such a task is a function. An IDL file lists the functions of the solution and those of the jury's
//! program, `Main`. The two run as separate processes, so they share no names, arrays, streams or random
//! numbers. `glue` writes the code that carries their calls, which makes `Main` an interactor and gives
//! the solution a stub. What `Main` prints is then scored by a validator.

mod cases;
mod glue;
mod idl;
mod params;
mod settings;

use std::path::{Path, PathBuf};

use cluedo_base::fault::{Fault, Result, refuse, require, require_supported, unsupported};
use cluedo_base::{files, text};

use super::folder::Folder;
use super::host::Format;
use crate::additions::{Main, StubSet};
use crate::building::Build;
use crate::tokens::{OutputRule, TokenRule};
use crate::{Convention, Problem};
use idl::Idl;
use settings::{Settings, ValidatorName};

const INTERACTIVE: &str = "interactive";
const OTHER_LANGUAGE: &str = "the judge plays a problem of omegaUp only with a solution in C or C++; judge this one on omegaUp";
const DEFAULT_TOLERANCE: f64 = 1e-6;

/// A problem is known by its `Main`, since older ones have no settings.
pub const fn with_main(marker: &'static str) -> Format {
    Format {
        marker,
        read,
        hosts: &[],
    }
}

fn read(folder: &Folder) -> Result<Problem> {
    read_problem(folder).map_err(|fault| match fault {
        Fault::Unsupported(cause) => Fault::Setup(format!("{cause}\nJudge it on omegaUp instead.")),
        other => other,
    })
}

fn read_problem(folder: &Folder) -> Result<Problem> {
    let settings = if folder.has(params::FILE) && !folder.has(settings::FILE) {
        params::read(folder)?
    } else {
        Settings::read(folder)?
    };
    let idl = read_idl(folder)?;
    let (interactor, entry) = make_interactor(folder, &idl)?;

    let mut problem = Problem::new(folder.name(), Convention::Runjury, interactor.clone());
    let build = Build {
        entry: Some(entry),
        arguments: vec![glue::WRAP_MAIN.into()],
        ..Build::default()
    };
    problem.building.declared.insert(interactor, build);
    for extension in ["cpp", "c"] {
        let set = make_stubs(folder, &idl, extension)?;
        problem.additions.sets.push(set);
    }
    problem.additions.sets.push(StubSet {
        refusal: Some(OTHER_LANGUAGE.into()),
        ..StubSet::default()
    });

    problem.time_limit = settings.time_limit()?;
    problem.total_time_limit = settings.total_time_limit()?;
    problem.memory_limit = settings.memory_limit()?;
    problem.programs.time_limit = settings.jury_time_limit()?;
    problem.decimals = Some(2);
    add_validator(folder, &settings, &mut problem)?;
    cases::add(folder, &settings, &mut problem)?;
    Ok(problem)
}

fn read_idl(folder: &Folder) -> Result<Idl> {
    let mut paths = folder.list(INTERACTIVE)?;
    paths.retain(|path| files::has_extension(path, &["idl"]));
    let [path] = &paths[..] else {
        refuse!("{INTERACTIVE} must have one .idl file, which lists the task's functions")
    };

    let header = text::file_name(&path.with_extension("h"));
    Idl::parse(header, &folder.read(path)?).map_err(|fault| fault.about(text::name(path)))
}

/// The files of a folder whose names are `stem` and one extension.
fn with_stem(folder: &Folder, place: &str, stem: &str) -> Result<Vec<PathBuf>> {
    let mut paths = folder.list(place)?;
    paths.retain(|path| path.extension().is_some() && path.file_stem() == Some(stem.as_ref()));
    Ok(paths)
}

/// Returns a folder that has `Main` with its glue, and `Main` in it.
fn make_interactor(folder: &Folder, idl: &Idl) -> Result<(PathBuf, PathBuf)> {
    let [main] = &with_stem(folder, INTERACTIVE, "Main")?[..] else {
        refuse!("{INTERACTIVE} must have one Main, and has several")
    };
    let extension = match main.extension().and_then(|it| it.to_str()) {
        Some(extension @ ("c" | "cpp")) => extension,
        _ => unsupported!("{} is not supported, only C and C++", text::name(main)),
    };

    let place = Path::new(INTERACTIVE);
    let calls = place.join(glue::STEM).with_extension(extension);
    folder.make(calls, glue::for_main(idl).as_bytes())?;
    folder.make(place.join(&idl.header), glue::header(idl).as_bytes())?;
    let entry = folder.make(main, folder.read(main)?.as_bytes())?;
    Ok((files::parent(&entry).to_owned(), entry))
}

fn make_stubs(folder: &Folder, idl: &Idl, extension: &str) -> Result<StubSet> {
    let stub = Path::new(glue::STEM).with_extension(extension);
    let texts = [
        (stub.clone(), glue::for_solution(idl)),
        (PathBuf::from(&idl.header), glue::header(idl)),
    ];

    let mut files = Vec::new();
    for (name, text) in texts {
        let path = folder.make(Path::new("stubs").join(&name), text.as_bytes())?;
        files.push((name, path));
    }
    Ok(StubSet {
        extension: Some(extension.into()),
        files,
        main: Some(Main {
            name: stub,
            solution_name: None,
        }),
        refusal: None,
    })
}

fn add_validator(folder: &Folder, settings: &Settings, problem: &mut Problem) -> Result<()> {
    let sources = with_stem(folder, "", "validator")?;
    let name = settings.validator.name;
    if !sources.is_empty() || name == Some(ValidatorName::Custom) {
        require!(
            matches!(name, None | Some(ValidatorName::Custom)),
            "there is a validator.*, and the settings name another validator than `custom`"
        );
        let [source] = &sources[..] else {
            refuse!("a custom validator must be one file, validator.*")
        };
        require_supported!(
            !folder.read(source)?.contains("meta.in"),
            "{} reads meta.in, which is not supported",
            text::name(source)
        );
        problem.programs.checker = Some(folder.program(source)?);
        problem.programs.output_rule = Some(OutputRule::Share);
        return Ok(());
    }

    let tolerance = settings.tolerance().unwrap_or(DEFAULT_TOLERANCE);
    let rule = match name {
        Some(ValidatorName::Token) => OutputRule::Compare(TokenRule::Exact),
        Some(ValidatorName::TokenCaseless) => OutputRule::Compare(TokenRule::Caseless),
        Some(ValidatorName::TokenNumeric) => OutputRule::Compare(TokenRule::Numeric { tolerance }),
        Some(ValidatorName::Literal | ValidatorName::Custom) => OutputRule::Share,
        None => OutputRule::Compare(TokenRule::Unstated),
    };
    problem.programs.output_rule = Some(rule);
    Ok(())
}
