//! Reads the stubs that a problem has for the language of one solution.

use std::path::PathBuf;

use crate::fault::{Fault, Result, require};
use crate::problem::Problem;
use crate::program::{Part, Source, Stubs, Style, imports, is_named_main, read_bytes};
use crate::text;

/// `style` is the user's choice, if there is one.
pub fn stubs(problem: &Problem, source: &Source, style: Option<Style>) -> Result<Stubs> {
    if let Some(stubs) = problem.additions.built_in {
        return stubs(source, style);
    }
    let (language, sets, mut stubs) = (&source.language, &problem.additions.sets, Stubs::default());
    let Some(set) =
        sets.iter().find(|set| set.extension.as_ref().is_none_or(|it| language.claims(it)))
    else {
        let mains: Vec<_> =
            sets.iter().filter_map(|set| set.main_path()).map(|it| text::file_name(it)).collect();
        require!(
            mains.is_empty(),
            "the package has no stub for {}, only {}",
            language.name,
            mains.join(", ")
        );
        return Ok(stubs);
    };
    // In C and C++ the linker finds the main program and the solution, whatever their files are called.
    let main = set.main.clone().filter(|_| !language.is_c_family());
    (stubs.entry, stubs.solution_name) = main.map(|main| (main.name, main.solution_name)).unzip();
    for (name, path) in &set.files {
        let is_source = language.claims_file(name);
        if is_source {
            let is_entry = is_named_main(name) && !language.is_c_family();
            stubs.entry = stubs.entry.or(is_entry.then(|| PathBuf::from(name)));
            stubs.compiled.push(name.clone());
            stubs.style = Style::Function;
        }
        // Code gets Unix line ends, and data keeps its own.
        let bytes = match is_source || imports::is_header(name) {
            true => Part::read(path, name)?.bytes,
            false => read_bytes(path, name).map_err(Fault::setup)?,
        };
        stubs.files.push((name.clone(), problem.constants.apply(&bytes)));
    }
    let is_left_out =
        language.is_c_family() && !stubs.compiled.is_empty() && !language.takes_several_sources();
    require!(
        !is_left_out,
        "the package adds sources, so the `build` of {} must have `{{sources}}`",
        language.name
    );
    Ok(stubs)
}
