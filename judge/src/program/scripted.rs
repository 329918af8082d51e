//! A problem's program that comes with its own `build` and `run` scripts, as the problem package
//! format allows. A solution's scripts are never run.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;
use walkdir::WalkDir;

use super::bundle::Bundle;
use super::compile::COMPILER_LIMITS;
use super::key::Key;
use super::toolchain::Tool;
use super::{Builder, Program, diagnostics, encoding, submission};
use crate::fault::{Blame, Result, require};
use crate::process::{Folder, Spec};
use crate::units::Bytes;
use crate::{files, text};

const MAX_SIZE: Bytes = Bytes::mib(256);

/// A binary that lost its run bit in a zip counts too, since it needs the same copying.
pub fn is_scripted(path: &Path) -> bool {
    path.join("build").is_file()
        || path.join("run").is_file()
        || submission::is_binary_without_run_bit(path)
}

impl Builder {
    /// Runs `build`, if there is one, in a copy of the folder. The program is then `run`.
    pub async fn scripted(&self, path: &Path, cancel: &CancellationToken) -> Result<Program> {
        let files = read_all(path)?;
        let key = Key::of(("scripted", &files, self.settings.sandbox));
        let entry = match self.cache.find(&key)? {
            Some(entry) => entry,
            None => {
                let entry = self.cache.draft()?;
                let copies = files.iter().map(|(name, bytes)| (name, &**bytes));
                super::compile::copy_files(copies, &entry.files())
                    .and_then(|()| set_run_bits(&entry.files()))
                    .or_setup("cannot write in the build cache")?;
                if entry.files().join("build").is_file() {
                    let mut sandbox = self.policy([]);
                    // The script's `chmod +x` must not fail. Every file gets the run bit from us.
                    sandbox.iter_mut().for_each(|policy| policy.pretends_chmod = true);
                    let spec = Spec {
                        program: entry.files().join("build").into(),
                        folder: Folder::Lent(entry.files().into()),
                        limits: Some(COMPILER_LIMITS),
                        sandbox,
                        ..Spec::default()
                    };
                    let ending = crate::process::Child::run(&spec, cancel).await?;
                    require!(
                        ending.is_clean(),
                        "{} failed:\n{}",
                        text::name(path.join("build")),
                        diagnostics::output(&ending)
                    );
                    set_run_bits(&entry.files()).or_setup("cannot finish the build")?;
                }
                require!(
                    entry.files().join("run").is_file(),
                    "{} left no file `run`",
                    text::name(path.join("build"))
                );
                self.cache.store(entry, &key, Vec::new())?
            }
        };
        let tool = Tool { path: entry.files().join("run"), readable: vec![entry.files()] };
        Ok(Program { built: Some(entry), ..self.plain(tool, &[], Folder::Scratch) })
    }
}

fn read_all(path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let (mut bundle, mut room, mut all) = (Bundle::new(&[]), MAX_SIZE, Vec::new());
    bundle.add(path, Path::new(if path.is_dir() { "" } else { "run" }))?;
    for file in &bundle.files {
        let bytes = File::open(&file.path)
            .and_then(|file| files::read(file, room))
            .or_setup(text::name(&file.path))?;
        room.0 -= bytes.len() as u64;
        // The kernel would take a CR for a part of the interpreter's name.
        let is_script = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).starts_with(b"#!");
        let is_script = is_script && !bytes.contains(&0);
        all.push((
            file.name.clone(),
            if is_script { encoding::prepare(&bytes, None) } else { bytes },
        ));
    }
    Ok(all)
}

fn set_run_bits(folder: &Path) -> std::io::Result<()> {
    let mut files =
        WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.try_for_each(|file| fs::set_permissions(file.path(), Permissions::from_mode(0o700)))
}
