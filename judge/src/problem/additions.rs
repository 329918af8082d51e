//! What a package does to a solution's sources: the files that it adds, and its constants.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::fault::{Fault, Result, refuse, require};
use crate::program::{Bundle, Language, Part, Source, Stubs, Style, Submission, imports};
use crate::text;

/// The format's code for the language that has each extension.
const KATTIS_LANGUAGES: [(&str, &str); 11] = [
    ("c", "c"),
    ("cpp", "cpp"),
    ("cs", "csharp"),
    ("go", "go"),
    ("java", "java"),
    ("js", "javascript"),
    ("kt", "kotlin"),
    ("pas", "pascal"),
    ("py", "python3"),
    ("rs", "rust"),
    ("sh", "bash"),
];

/// So that a small source cannot grow without bound.
const MAX_CONSTANT_BYTES: usize = 256;

#[derive(Default)]
pub enum Additions {
    #[default]
    None,
    /// Kattis: a folder for each language, copied over the solution.
    Includes { folder: PathBuf, has_default: bool },
    /// CMS: a main program for each language, which finds the solution under the task's name.
    Stubs { stubs: Vec<PathBuf>, headers: Vec<PathBuf>, task: String },
    /// Polygon's resources.
    ForCpp(Vec<PathBuf>),
    /// Files that are part of the judge. The style is the user's choice, if there is one.
    BuiltIn(fn(&Source, Option<Style>) -> Result<Stubs>),
}

/// Names, and what `{{name}}` stands for.
#[derive(Default, Clone)]
pub struct Constants(HashMap<Vec<u8>, String>);

impl Additions {
    pub fn stubs(
        &self,
        source: &Source,
        style: Option<Style>,
        constants: &Constants,
    ) -> Result<Stubs> {
        let (language, mut stubs) = (&source.language, Stubs::default());
        let by_name = |paths: &[&PathBuf]| {
            paths
                .iter()
                .map(|&path| (path.file_name().unwrap_or_default().into(), path.clone()))
                .collect()
        };
        let files: Vec<(PathBuf, PathBuf)> = match self {
            Self::None => Vec::new(),
            Self::BuiltIn(stubs) => return stubs(source, style),
            Self::Includes { folder, has_default } => includes(folder, *has_default, language)?,
            Self::ForCpp(paths) => {
                by_name(&paths.iter().filter(|_| language.is_cpp()).collect::<Vec<_>>())
            }
            Self::Stubs { stubs: all, headers, task } => {
                let Some(stub) = all.iter().find(|stub| is_in(language, stub)) else {
                    let names: Vec<_> = all
                        .iter()
                        .map(|stub| text::name(stub.file_name().unwrap_or_default()))
                        .collect();
                    refuse!(
                        "the package has no stub for {}, only {}",
                        language.name,
                        names.join(", ")
                    )
                };
                if !language.is_c_family() {
                    stubs.entry = stub.file_name().map(PathBuf::from);
                    stubs.solution_name =
                        Some(Path::new(task).with_extension(stub.extension().unwrap_or_default()));
                }
                by_name(&headers.iter().chain([stub]).collect::<Vec<_>>())
            }
        };
        for (name, path) in files {
            if is_in(language, &name) {
                let is_main = name.file_stem().is_some_and(|stem| {
                    stem.to_string_lossy().trim_matches('_').eq_ignore_ascii_case("main")
                });
                stubs.entry =
                    stubs.entry.or((is_main && !language.is_c_family()).then(|| name.clone()));
                stubs.compiled.push(name.clone());
                stubs.style = Style::Function;
            }
            // Data keeps its line ends.
            let bytes = match is_in(language, &name) || imports::is_header(&name) {
                true => Part::read(&path, &name)?.bytes,
                false => crate::program::read_bytes(&path, &name).map_err(Fault::setup)?,
            };
            stubs.files.push((name, constants.apply(&bytes)));
        }
        let is_left_out = language.is_c_family()
            && !stubs.compiled.is_empty()
            && !language.takes_several_sources();
        require!(
            !is_left_out,
            "the package adds sources, so the `build` of {} must have `{{sources}}`",
            language.name
        );
        Ok(stubs)
    }
}

fn is_in(language: &Language, file: &Path) -> bool {
    file.extension().is_some_and(|extension| language.claims(&extension.to_string_lossy()))
}

/// Each file's name in the solution, and its path.
fn includes(
    folder: &Path,
    has_default: bool,
    language: &Language,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let own = KATTIS_LANGUAGES
        .iter()
        .filter(|(extension, _)| language.claims(extension))
        .map(|&(_, code)| code);
    let Some(found) = own
        .chain(has_default.then_some("default"))
        .map(|code| folder.join(code))
        .find(|path| path.is_dir())
    else {
        return Ok(Vec::new());
    };
    let mut bundle = Bundle::new(&[]);
    bundle.add(&found, "".as_ref())?;
    Ok(bundle.files.iter().map(|file| (file.name.clone(), file.path.clone())).collect())
}

impl Constants {
    pub fn new(constants: Vec<(String, String)>) -> Result<Self> {
        require!(
            constants.iter().all(|(_, value)| value.len() <= MAX_CONSTANT_BYTES),
            "problem.yaml: a constant is longer than {MAX_CONSTANT_BYTES} bytes"
        );
        Ok(Self(constants.into_iter().map(|(name, value)| (name.into(), value)).collect()))
    }

    pub fn apply(&self, mut bytes: &[u8]) -> Vec<u8> {
        let mut done = Vec::with_capacity(bytes.len());
        while let [first, rest @ ..] = bytes {
            let constant = bytes.strip_prefix(b"{{").and_then(|inner| {
                let end = inner
                    .iter()
                    .position(|byte| !(byte.is_ascii_alphanumeric() || b"_.".contains(byte)))?;
                Some((self.0.get(&inner[..end])?, inner[end..].strip_prefix(b"}}")?))
            });
            let (taken, after) = constant
                .map_or((std::slice::from_ref(first), rest), |(value, after)| {
                    (value.as_bytes(), after)
                });
            done.extend(taken);
            bytes = after;
        }
        done
    }

    pub fn apply_to(&self, submission: &mut Submission) {
        let apply = |bytes: &mut Vec<u8>| *bytes = self.apply(bytes);
        match submission {
            _ if self.0.is_empty() => {}
            Submission::Source(source) => {
                let companions = source.companions.iter_mut().map(|file| &mut file.bytes);
                companions.chain([&mut source.bytes]).for_each(apply);
            }
            Submission::Several(parts) => parts.own.iter_mut().for_each(|it| apply(&mut it.bytes)),
            Submission::Executable(_) => {}
        }
    }
}
