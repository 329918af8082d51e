//! A class in which each student has one submission. Nothing is unpacked until that student's turn,
//! so one student's zip cannot spoil another's mark.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::download::{self, Label};
use super::{Entrant, LeftOut, Work};
use crate::archive::{self, Entry, Zip};
use crate::assessment::Student;
use crate::fault::{Fault, Result, require};
use crate::program::Bundle;
use crate::{files, text};

/// What file managers leave beside the students' work, besides names that start with a dot.
const LITTER: [&str; 3] = ["__MACOSX", "Thumbs.db", "desktop.ini"];

/// Leaves room for a number and an extension in a file's name.
const MAX_PAGE_NAME_BYTES: usize = 230;

/// A file or a folder at the top of a download.
pub struct Item {
    /// As the coach knows it.
    pub path: PathBuf,
    is_folder: bool,
    /// Its name within the solution. Empty for a folder.
    name: PathBuf,
    /// Named from the item down, if it is in a zip.
    packed: Option<(Arc<Zip>, Vec<Entry>)>,
}

impl Item {
    pub fn add_to(&self, bundle: &mut Bundle) -> Result<()> {
        let Some((zip, entries)) = &self.packed else {
            // It could lead to another student's work, or to any file of the coach's.
            require!(!self.path.is_symlink(), "{} is a symbolic link", text::name(self.own_name()));
            return bundle.add(&self.path, &self.name);
        };
        let mut entries = entries.clone();
        for entry in &mut entries {
            entry.name = self.name.iter().chain(&entry.name).collect();
        }
        bundle.add_entries(zip, &entries)
    }

    /// Whether `run` takes it as it is.
    pub fn can_be_run(&self) -> bool {
        self.packed.is_none() && !files::has_extension(&self.path, &["txt"])
    }

    /// The coach's name for one of its files.
    pub fn path_of(&self, file: &Path) -> Option<PathBuf> {
        Some(self.path.iter().chain(file.strip_prefix(&self.name).ok()?).collect())
    }

    fn own_name(&self) -> &OsStr {
        self.path.file_name().unwrap_or_default()
    }

    fn label(&self) -> Option<Label> {
        download::label(&self.own_name().to_string_lossy(), self.is_folder)
    }
}

/// Every student once, in a fixed order. `excluded` has the real paths of what is nobody's work.
pub fn list_students(
    paths: &[PathBuf],
    excluded: &[PathBuf],
    skipped: &mut Vec<LeftOut>,
) -> Result<Vec<Entrant>> {
    let (mut entrants, mut seen, mut pages) = (Vec::new(), HashSet::new(), HashSet::new());
    for path in paths.iter().filter(|path| seen.insert(files::resolve(path))) {
        let mut works: Vec<(Student, Vec<Item>)> = Vec::new();
        let mut places = HashMap::new();
        for item in items(path).map_err(|fault| fault.about(text::name(path)))? {
            if excluded.contains(&files::resolve(&item.path)) {
                skipped.push(LeftOut::new(&item.path, "part of the problem, or an output"));
                continue;
            }
            let label = item.label().unwrap_or_else(|| by_hand(&item));
            let place =
                *places.entry((label.student.clone(), label.id.clone())).or_insert(works.len());
            if place == works.len() {
                let page = unique_page(&label.page, &mut pages);
                works.push((
                    Student {
                        name: text::name(&label.student),
                        id: label.id,
                        page,
                        ..Student::default()
                    },
                    Vec::new(),
                ));
            }
            works[place].0.is_late |= label.is_late;
            works[place].1.push(item);
        }
        entrants.extend(works.into_iter().map(|(student, mut items)| {
            restore_names(&mut items);
            Entrant { name: items[0].path.clone(), work: Work::Student(student, items) }
        }));
    }
    Ok(entrants)
}

fn by_hand(item: &Item) -> Label {
    let name = item.own_name();
    let page = format!("{}.html", name.to_string_lossy());
    Label { student: name.to_string_lossy().into(), page, ..Label::default() }
}

/// Gives each file the name that the student gave it, unless another has that name.
fn restore_names(items: &mut [Item]) {
    let labels: Vec<_> = items.iter().map(Item::label).collect();
    let mut taken: HashSet<_> = labels.iter().flatten().map(|label| label.file.clone()).collect();
    let mut used = HashSet::new();
    // From the last upload, which is the one that the student's other files mean.
    for (item, label) in items.iter_mut().zip(labels).rev().filter(|(item, _)| !item.is_folder) {
        let name = label.map(|label| {
            label.first_name.filter(|name| taken.insert(name.clone())).unwrap_or(label.file)
        });
        let is_usable =
            |name: &String| Path::new(name).file_name().is_some() && used.insert(name.clone());
        item.name = name.filter(is_usable).map_or(item.own_name().into(), PathBuf::from);
    }
}

/// Unique even on a disk that ignores letter case, and never the name of another's partial page.
fn unique_page(wanted: &str, taken: &mut HashSet<String>) -> PathBuf {
    let (folder, file) = wanted.rsplit_once('/').unwrap_or(("", wanted));
    let mut stem = file.strip_suffix(".html").unwrap_or(file).to_owned();
    while stem.len() > MAX_PAGE_NAME_BYTES {
        stem.pop();
    }
    let numbered = (1..).map(|n| {
        Path::new(folder).join(if n == 1 {
            format!("{stem}.html")
        } else {
            format!("{stem}-{n}.html")
        })
    });
    numbered
        .into_iter()
        .filter(|page| !page.to_string_lossy().to_lowercase().ends_with(".partial.html"))
        .find(|page| taken.insert(page.to_string_lossy().to_lowercase()))
        .unwrap_or_default()
}

fn items(path: &Path) -> Result<Vec<Item>> {
    let is_folder = path.metadata().map_err(Fault::setup)?.is_dir();
    let alone = on_disk(path.to_owned(), is_folder);
    if alone.label().is_some() && (is_folder || !archive::is_zip(path)) {
        return Ok(vec![alone]);
    }
    if archive::is_zip(path) {
        let zip = Arc::new(Zip::open(path)?);
        return Ok(in_zip(path, &zip, zip.entries.clone()));
    }
    if !is_folder {
        return Ok(vec![alone]);
    }
    let mut found = Vec::new();
    for entry in path.read_dir().map_err(Fault::setup)? {
        let entry = entry.map_err(Fault::setup)?;
        found.push(on_disk(entry.path(), entry.path().is_dir()));
    }
    found.retain(is_work);
    found.sort_by(|a, b| a.path.cmp(&b.path));
    // Unpacking often puts the download in one more folder.
    if let [only] = &*found
        && only.is_folder
        && !only.path.is_symlink()
        && let Ok(inner) = items(&only.path)
        && inner.iter().any(|item| item.label().is_some())
    {
        return Ok(inner);
    }
    Ok(found)
}

fn on_disk(path: PathBuf, is_folder: bool) -> Item {
    Item { path, is_folder, name: PathBuf::new(), packed: None }
}

fn in_zip(path: &Path, zip: &Arc<Zip>, entries: Vec<Entry>) -> Vec<Item> {
    let mut tops = BTreeMap::<OsString, Vec<Entry>>::new();
    for mut entry in entries {
        let Some(top) = entry.name.iter().next().map(OsString::from) else { continue };
        entry.name = entry.name.iter().skip(1).collect();
        tops.entry(top).or_default().push(entry);
    }
    let item = |(top, entries): (OsString, Vec<Entry>)| {
        let is_folder = entries.iter().any(|entry| entry.is_folder || entry.name != Path::new(""));
        Item { packed: Some((zip.clone(), entries)), ..on_disk(path.join(top), is_folder) }
    };
    let found: Vec<_> = tops.into_iter().map(item).filter(is_work).collect();
    match &*found {
        // The zip of a folder holds that folder.
        [only @ Item { is_folder: true, packed: Some((_, entries)), .. }]
            if only.label().is_none() && archive::is_zip(path) =>
        {
            in_zip(&only.path, zip, entries.clone())
        }
        _ => found,
    }
}

fn is_work(item: &Item) -> bool {
    let name = item.own_name().to_string_lossy();
    let is_hidden = name.starts_with("._") || (name.starts_with('.') && item.label().is_none());
    !is_hidden && !LITTER.contains(&&*name)
}
