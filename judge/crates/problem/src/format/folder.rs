//! A package's files, through which every reader goes.
//!
//! A `Folder` is a folder on the disk or an unpacked zip. It refuses any path that leads outside the
//! package, but for those that `shape` allows. It also remembers which files a reader took so that
//! forgotten tests can be found, and holds the temporary files and the warnings of the reading.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Component, Path, PathBuf};

use cluedo_base::fault::{Blame, Fault, Result, refuse, require};
use cluedo_base::litter::is_litter;
use cluedo_base::units::Bytes;
use cluedo_base::{archive, files, line_ends, text};
use cluedo_program::imports;
use indexmap::IndexSet;
use itertools::Itertools;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{judge_toml, shape};
use crate::validator::Validator;
use crate::{Package, Problem, Warning};

const MAX_CONFIG: Bytes = Bytes::mib(16);
/// The most that is copied of a program's folder.
const MAX_PROGRAM: Bytes = Bytes::mib(64);

#[derive(Default)]
pub struct Folder {
    /// A real path, with no links in it.
    root: PathBuf,
    /// The path to `root` from the folder or the zip that the user named.
    way_in: PathBuf,
    zip: Option<PathBuf>,
    /// The real paths outside `root` that belong to the package through its links.
    linked: HashSet<PathBuf>,
    temporary: RefCell<Vec<TempDir>>,
    /// The temporary folder that holds what `make` wrote.
    made: OnceCell<PathBuf>,
    /// The real paths of the files that a reader has asked for.
    used: RefCell<HashSet<PathBuf>>,
    /// For each folder that lacked a file of settings, its entries by `normal_spelling`.
    spellings: RefCell<HashMap<PathBuf, HashMap<String, PathBuf>>>,
    warnings: RefCell<IndexSet<Warning>>,
}

impl Folder {
    /// Also returns the index of the first of `markers` that the package has. If there is none, and
    /// only one folder, as in many zips, the package is looked for in there. If no folder has any, the
    /// result is the outermost one.
    pub fn open(path: &Path, markers: &[&str]) -> Result<(Self, Option<usize>)> {
        let mut folder = Self::default();
        if path.is_file() && files::has_extension(path, &["zip", "kpp"]) {
            folder.root = folder.keep(archive::unpack_all(path)?)?;
            folder.zip = Some(files::resolve(path));
        } else {
            folder.root = path.canonicalize().map_err(Fault::setup)?;
        }
        require!(
            folder.root.is_dir(),
            "a package is a folder or a zip; name the folder that holds all of the problem's files"
        );

        let outermost = folder.root.clone();
        let mut depth = 0;
        loop {
            if let Some(index) = markers.iter().position(|marker| folder.has(marker)) {
                folder.linked = shape::check(&folder.root)?;
                require!(
                    folder.zip.is_none() || folder.linked.is_empty(),
                    "a link leads outside the package; unpack the zip, and name the package's folder"
                );
                folder.way_in = folder.root.iter().skip(outermost.iter().count()).collect();
                return Ok((folder, Some(index)));
            }
            require!(
                !folder.has(judge_toml::FILE_NAME),
                "a problem with a {} is read from its own folder; unpack it, and name that folder",
                judge_toml::FILE_NAME
            );
            let Some(inner) = folder.only_subfolder()? else {
                folder.root = outermost;
                return Ok((folder, None));
            };
            folder.root = inner;
            depth += 1;
            shape::check_depth(depth)?;
        }
    }

    fn only_subfolder(&self) -> Result<Option<PathBuf>> {
        let paths = self.list("")?.into_iter().map(|name| self.root.join(name));
        let subfolders = paths.filter(|path| path.is_dir() && !path.is_symlink());
        Ok(subfolders.exactly_one().ok())
    }

    /// Makes this the problem's package.
    pub fn hand_over(mut self, problem: &mut Problem) {
        let linked = std::mem::take(&mut self.linked);
        problem.set_package(self.into_package());

        // The cache would not see a change within a linked folder.
        if linked.iter().any(|path| path.is_dir()) {
            problem.policy.cached_by = None;
        }
        let files = linked.into_iter().filter(|path| path.is_file());
        problem.other_files.extend(files.sorted());
    }

    pub fn into_package(self) -> Package {
        Package {
            place: self.zip.unwrap_or(self.root),
            _temporary: self.temporary.into_inner(),
        }
    }

    /// Notes something that the user should know. A warning that is repeated is kept once.
    pub fn warn(&self, warning: Warning) {
        self.warnings.borrow_mut().insert(warning);
    }

    pub fn take_warnings(&self) -> Vec<Warning> {
        self.warnings.take().into_iter().collect()
    }

    pub fn name(&self) -> String {
        text::file_name(&self.root)
    }

    pub fn has(&self, name: impl AsRef<Path>) -> bool {
        self.root.join(name).symlink_metadata().is_ok()
    }

    pub fn has_folder(&self, name: impl AsRef<Path>) -> bool {
        self.root.join(name).is_dir()
    }

    /// The real path of a file or a folder that must be there.
    pub fn find(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.root.join(&name);
        let name = text::name(name.as_ref());
        let real = path
            .canonicalize()
            .map_err(|_| Fault::Setup(format!("{name} is missing")))?;
        require!(
            shape::is_within(&real, &self.root) || self.linked.contains(&real),
            "{name} leads outside the package"
        );
        require!(
            real.is_file() || real.is_dir(),
            "{name} is not a regular file"
        );
        Ok(real)
    }

    /// The real path of a file that must be there. It then counts as used.
    pub fn file(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let real = self.find(&name)?;
        require!(real.is_file(), "{} is a folder", text::name(name.as_ref()));
        self.used.borrow_mut().insert(real.clone());
        Ok(real)
    }

    /// The same, for a file that may be absent.
    pub fn optional_file(&self, name: impl AsRef<Path>) -> Result<Option<PathBuf>> {
        if !self.has(&name) {
            return Ok(None);
        }
        self.file(name).map(Some)
    }

    /// The files at any depth of a folder: those that a reader has asked for, and the others.
    pub fn by_use(&self, name: impl AsRef<Path>) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
        let name = name.as_ref();
        let mut used = Vec::new();
        let mut others = Vec::new();
        if !self.has_folder(name) {
            return Ok((used, others));
        }

        let place = self.find(name)?;
        for entry in files::walk(&place).or_setup(text::name(name))? {
            let path = name.join(entry.path().strip_prefix(&place).unwrap_or(entry.path()));
            let real = if entry.path_is_symlink() {
                files::resolve(entry.path())
            } else {
                entry.into_path()
            };
            if self.used.borrow().contains(&real) {
                used.push(path);
            } else if !path.iter().any(is_litter) && !real.is_dir() {
                others.push(path);
            }
        }
        Ok((used, others))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn way_in(&self) -> &Path {
        &self.way_in
    }

    /// A link is not followed here, since a program's name and the files beside it matter.
    pub fn program(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let name = name.as_ref();
        let real = self.find(name)?;

        // The files beside it must be among those whose links were checked.
        let place = name.parent().unwrap_or(name);
        self.find(place)?;
        require!(
            !place.components().any(is_hidden),
            "{}: a program must not lie in a hidden folder; rename the folder",
            text::name(name)
        );

        if real.is_dir() && has_outward_link(&real) {
            return self.copy_program(name, &real);
        }
        Ok(self.root.join(name))
    }

    /// A copy of a program's folder with files in place of its links, since a build takes nothing
    /// from outside the folder.
    fn copy_program(&self, name: &Path, real: &Path) -> Result<PathBuf> {
        let copy = self
            .keep(archive::temporary_folder()?)?
            .join(name.file_name().unwrap_or_default());
        let walk = WalkDir::new(real).follow_links(true).into_iter();

        let mut total = 0;
        for entry in walk.filter_entry(|it| it.depth() == 0 || !is_litter(it.file_name())) {
            let entry = entry.or_setup(text::name(name))?;
            let inner = entry.path().strip_prefix(real).unwrap_or(entry.path());
            let source = self.find(name.join(inner))?;

            // Even an empty file takes a block.
            let size = source.metadata().or_setup(text::name(name))?.len();
            total += size.max(4096);
            require!(
                total <= MAX_PROGRAM.0,
                "{} is larger than {MAX_PROGRAM}",
                text::name(name)
            );

            if source.is_dir() {
                fs::create_dir(copy.join(inner)).or_setup(archive::CANNOT_WRITE)?;
            } else {
                fs::copy(source, copy.join(inner)).or_setup(archive::CANNOT_WRITE)?;
            }
        }
        Ok(copy)
    }

    /// A small text file, with Unix line ends.
    pub fn read(&self, name: impl AsRef<Path>) -> Result<String> {
        let contents = File::open(self.file(&name)?)
            .and_then(|file| files::read_text(file, MAX_CONFIG))
            .or_setup(text::name(name.as_ref()))?;
        Ok(line_ends::to_unix(&contents))
    }

    /// A missing file sets nothing. An empty one is refused, since its settings may have been lost.
    pub fn read_settings(&self, name: impl AsRef<Path>) -> Result<String> {
        if !self.has(&name) {
            self.refuse_misspelt(name.as_ref())?;
            return Ok(String::new());
        }
        let text = self.read(&name)?;
        require!(
            !text.trim().is_empty(),
            "{} is empty; if it is meant to set nothing, write a comment in it",
            text::name(name.as_ref())
        );
        Ok(text)
    }

    /// Refuses a file of settings whose name differs from `name` only in case, or by `.yml`. The
    /// contest system would ignore it, and give a score that its author did not mean.
    fn refuse_misspelt(&self, name: &Path) -> Result<()> {
        // Each test may have settings, so a folder is listed only once.
        let place = name.parent().unwrap_or(name);
        let mut spellings = self.spellings.borrow_mut();
        if !spellings.contains_key(place) {
            let entries = self.list(place)?.into_iter();
            let meant = entries.map(|path| (normal_spelling(&path), path));
            spellings.insert(place.to_owned(), meant.collect());
        }

        let wanted = text::file_name(name);
        match spellings[place].get(&wanted.to_lowercase()) {
            Some(other) => refuse!("{} must be called {wanted}", text::name(other)),
            None => Ok(()),
        }
    }

    /// A file that the package's host would make. It lasts as long as the package.
    pub fn make(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<PathBuf> {
        self.make_with(name, |file| file.write_all(bytes))
    }

    /// The same, for a file that is too large to hold in memory.
    pub fn make_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<PathBuf> {
        let made = match self.made.get() {
            Some(made) => made,
            None => {
                let new = self.keep(archive::temporary_folder()?)?;
                self.made.get_or_init(|| new)
            }
        };
        let path = made.join(name);
        fs::create_dir_all(files::parent(&path)).or_setup(archive::CANNOT_WRITE)?;
        let mut file = BufWriter::new(File::create(&path).or_setup(archive::CANNOT_WRITE)?);
        fill(&mut file)
            .and_then(|()| file.flush())
            .or_setup(archive::CANNOT_WRITE)?;
        Ok(path)
    }

    /// A zip within the package.
    pub fn unpack(&self, name: &str) -> Result<Self> {
        let zip = self.file(name)?;
        let unpacked = archive::unpack_all(&zip).map_err(|fault| fault.about(text::name(name)))?;
        Ok(Self {
            root: self.keep(unpacked)?,
            ..Self::default()
        })
    }

    fn keep(&self, folder: TempDir) -> Result<PathBuf> {
        let real = folder.path().canonicalize().map_err(Fault::setup);
        self.temporary.borrow_mut().push(folder);
        real
    }

    /// What is in a folder, by its path in the package and in the order of the names' bytes.
    pub fn list(&self, name: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let name = name.as_ref();
        if !self.has_folder(name) {
            return Ok(Vec::new());
        }
        let entries = fs::read_dir(self.find(name)?)
            .or_setup(text::name(name))?
            .flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.file_name())
            .filter(|own| !is_litter(own))
            .collect();
        names.sort();
        Ok(names.into_iter().map(|own| name.join(own)).collect())
    }

    /// The input validators in these folders, for a format whose validators only `host` can call.
    pub fn validators_of(&self, host: &str, places: &[&str]) -> Vec<Validator> {
        let mut validators = Vec::new();
        for place in places {
            for path in self.list(place).unwrap_or_default() {
                if is_validator(&path) {
                    validators.push(Validator::of_host(text::name(path), host));
                }
            }
        }
        validators
    }
}

fn is_hidden(part: Component) -> bool {
    matches!(part, Component::Normal(name) if is_litter(name))
}

/// `folder` is a real path.
fn has_outward_link(folder: &Path) -> bool {
    let entries = files::walk(folder).unwrap_or_default();
    entries
        .iter()
        .any(|it| it.path_is_symlink() && !files::resolve(it.path()).starts_with(folder))
}

/// The file's name in lower case, with `.yaml` for `.yml`.
fn normal_spelling(path: &Path) -> String {
    text::file_name(path)
        .to_lowercase()
        .replace(".yml", ".yaml")
}

fn is_validator(path: &Path) -> bool {
    text::name(path).to_lowercase().contains("valida")
        && !imports::is_header(path)
        && path.extension().is_some_and(|extension| extension != "exe")
}
