//! Why a source did not build, and what would cure it.

use tokio_util::sync::CancellationToken;

use super::compile::Caching;
use super::language::Toolchain;
use super::{Builder, Source, Stubs, diagnostics, hints, tokens};
use crate::fault::{CompileError, Fault, Result};
use crate::flag::Flag;

const OLDER_STANDARDS: [&str; 2] = ["-std=gnu++14", "-std=gnu++11"];

/// Words of the errors that a newer standard brings. A typing slip should not wait for more builds.
const SIGNS_OF_AGE: [&str; 8] =
    ["ambiguous", "C++17", "C++20", "concept", "requires", "char8_t", "gets", "redeclared"];

impl Builder {
    pub(super) async fn explain(
        &self,
        source: &Source,
        stubs: Stubs,
        error: CompileError,
        cancel: &CancellationToken,
    ) -> Result<CompileError> {
        let error = CompileError { language: Some(source.language.name.clone()), ..error };
        let Some(printed) = error.diagnostics.as_deref() else { return Ok(error) };
        let companion = hints::missing_companion(source, printed);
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
                self.older_standard(source, &stubs, cancel).await?
            }
            hint => hint,
        };
        Ok(CompileError { first_error: diagnostics::first_error(printed), hint, ..error })
    }

    async fn older_standard(
        &self,
        source: &Source,
        stubs: &Stubs,
        cancel: &CancellationToken,
    ) -> Result<Option<String>> {
        if source.language.id != "cpp" || source.language.toolchain != Some(Toolchain::Gcc) {
            return Ok(None);
        }
        for standard in OLDER_STANDARDS {
            let mut recipe = self.recipe(source, stubs);
            recipe.flags.push(standard.into());
            match self.compile(&recipe, Caching::On, cancel).await {
                Err(Fault::Solution(_)) => {}
                built => {
                    let option = format!("{}={standard}", Flag::BuildArg);
                    return built
                        .map(|_| Some(format!("an older standard builds it: add {option}")));
                }
            }
        }
        Ok(None)
    }
}

fn misspelling(source: &Source, wanted: &str) -> Option<String> {
    let text = source.text();
    let code = tokens::lex(&text);
    let found = code.iter().find(|word| word.eq_ignore_ascii_case(wanted))?;
    (*found != wanted && tokens::body(&code, found).is_some())
        .then(|| format!("letter case matters: rename `{found}` to `{wanted}`"))
}
