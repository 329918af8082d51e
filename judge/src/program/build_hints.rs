//! Why a source did not build, and what would cure it.

use super::builder::{Job, first_that_builds};
use super::language::Toolchain;
use super::recipe::Recipe;
use super::{Source, Stubs, diagnostics, hints, tokens};
use crate::fault::{CompileError, Result};
use crate::flag::Flag;
use crate::text::regex;

const OLDER_STANDARDS: [&str; 2] = ["-std=gnu++14", "-std=gnu++11"];

/// Old code under a newer standard gets errors with these words. Only then is an older standard
/// tried, so that the report of a typing slip does not wait for more builds.
const SIGNS_OF_AGE: [&str; 8] =
    ["ambiguous", "C++17", "C++20", "concept", "requires", "char8_t", "gets", "redeclared"];

impl Job<'_> {
    /// Adds to an error the line that says most, and a hint if there is one.
    pub async fn explain(
        &self,
        source: &Source,
        stubs: Stubs,
        error: CompileError,
    ) -> Result<CompileError> {
        let error = CompileError { language: Some(source.language.name.clone()), ..error };
        let Some(printed) = error.diagnostics.as_deref() else { return Ok(error) };
        let library = diagnostics::missing_headers(printed)
            .any(|header| regex!(r"atcoder/[\w.]+$").is_match(header))
            .then(|| {
                format!(
                    "add {} DIR, where DIR holds the folder `atcoder` of AtCoder's library",
                    Flag::Include
                )
            });
        let companion = library.or_else(|| hints::missing_companion(source, printed));
        let mut entry_points = stubs.interface.iter().map(|it| it.calls).chain(["main"]);
        if let Some(entry_point) = entry_points.find(|name| diagnostics::lacks(printed, name)) {
            // The linker's words are about files that the user has never seen.
            return Ok(CompileError {
                diagnostics: None,
                first_error: Some(format!("it has no function `{entry_point}`")),
                hint: companion.or_else(|| misspelling(source, entry_point)),
                ..error
            });
        }
        let hint = match companion.or(stubs.misfit.clone()) {
            None if SIGNS_OF_AGE.iter().any(|sign| printed.contains(sign)) => {
                self.older_standard(source, &stubs).await?
            }
            hint => hint,
        };
        Ok(CompileError { first_error: diagnostics::first_error(printed), hint, ..error })
    }

    async fn older_standard(&self, source: &Source, stubs: &Stubs) -> Result<Option<String>> {
        let is_gcc =
            source.language.id == "cpp" && source.language.toolchain == Some(Toolchain::Gcc);
        let build = async |standard: &str| {
            let mut recipe = Recipe::new(source, stubs, self.settings);
            recipe.flags.push(standard.into());
            self.make(&recipe).await?;
            Ok(format!("an older standard builds it: add {}={standard}", Flag::BuildArg))
        };
        Ok(first_that_builds(OLDER_STANDARDS.into_iter().filter(|_| is_gcc), build).await?.ok())
    }
}

fn misspelling(source: &Source, wanted: &str) -> Option<String> {
    let text = source.text();
    let code = tokens::lex(&text);
    let found = code.iter().find(|word| word.eq_ignore_ascii_case(wanted))?;
    (*found != wanted && tokens::body(&code, found).is_some())
        .then(|| format!("letter case matters: rename `{found}` to `{wanted}`"))
}
