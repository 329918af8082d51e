//! Unpacks a stranger's zip: within limits, and never outside the folder that it is given.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;
use zip::ZipArchive;

use crate::fault::{Blame, Fault, Result, require};
use crate::units::Bytes;
use crate::{files, text};

const MAX_NAME_BYTES: u64 = 4096;

/// For a package, or the work of a whole class.
const LARGE: Allowance = Allowance { files: 200_000, size: Bytes::mib(4096) };

/// How much may still be unpacked.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub files: usize,
    pub size: Bytes,
}

pub struct Zip {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    /// Relative, and free of `..`.
    pub name: PathBuf,
    pub is_folder: bool,
    index: usize,
    size: u64,
}

pub fn is_zip(path: &Path) -> bool {
    files::has_extension(path, &["zip"]) && path.is_file()
}

pub fn temporary_folder() -> Result<TempDir> {
    TempDir::with_prefix("cluedo-").or_setup("cannot make a folder; check TMPDIR")
}

/// Unpacks all of a large zip into a new folder.
pub fn unpack_all(path: &Path) -> Result<TempDir> {
    let (zip, folder) = (Zip::open(path)?, temporary_folder()?);
    zip.unpack(&zip.entries, folder.path(), &mut { LARGE })?;
    Ok(folder)
}

impl Zip {
    pub fn open(path: &Path) -> Result<Self> {
        let file = BufReader::new(File::open(path).map_err(Fault::setup)?);
        let mut archive = ZipArchive::new(file).or_setup("not a readable zip")?;
        require!(archive.len() <= LARGE.files, "the zip has more than {} entries", LARGE.files);
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).or_setup("not a readable zip")?;
            // Many tools write UTF-8 without saying so, and Windows writes backslashes.
            let stated = entry.name().or_setup("not a readable zip")?;
            let name = str::from_utf8(entry.name_raw()).unwrap_or(&stated).replace('\\', "/");
            let parts = Path::new(&name).components().filter(|&part| part != Component::CurDir);
            require!(
                parts.clone().all(|part| matches!(part, Component::Normal(_))),
                "the entry {} reaches outside the zip",
                text::quote(name.as_bytes())
            );
            entries.push(Entry {
                name: parts.collect(),
                is_folder: name.ends_with('/'),
                index,
                size: entry.size(),
            });
        }
        Ok(Self { archive: Mutex::new(archive), entries })
    }

    /// Links are made as they are: whoever reads the folder must check where they lead.
    pub fn unpack(&self, entries: &[Entry], into: &Path, allowance: &mut Allowance) -> Result<()> {
        let size = entries.iter().fold(0u64, |sum, entry| sum.saturating_add(entry.size));
        require!(
            entries.len() <= allowance.files,
            "the zip holds more than {} files",
            allowance.files
        );
        require!(size <= allowance.size.0, "the zip unpacks to more than {}", allowance.size);
        *allowance = Allowance {
            files: allowance.files - entries.len(),
            size: Bytes(allowance.size.0 - size),
        };
        // Every folder is made before any link, so nothing is ever written through one.
        for entry in entries {
            let place = into.join(&entry.name);
            let folder = if entry.is_folder { &place } else { files::parent(&place) };
            fs::create_dir_all(folder).or_setup(text::name(&entry.name))?;
        }
        entries.iter().filter(|entry| !entry.is_folder).try_for_each(|entry| {
            self.unpack_file(entry, &into.join(&entry.name)).or_setup(text::name(&entry.name))
        })
    }

    fn unpack_file(&self, entry: &Entry, place: &Path) -> io::Result<()> {
        let mut archive = self.archive.lock().expect("a panic ends the judge");
        let mut packed = archive.by_index(entry.index)?;
        if packed.is_symlink() {
            return symlink(io::read_to_string(packed.take(MAX_NAME_BYTES))?, place);
        }
        let mode = 0o600 | packed.unix_mode().unwrap_or_default() & 0o100;
        let mut file = File::options().write(true).create_new(true).mode(mode).open(place)?;
        if io::copy(&mut (&mut packed).take(entry.size + 1), &mut file)? > entry.size {
            return Err(io::Error::other("it is larger than the zip says"));
        }
        Ok(())
    }
}
