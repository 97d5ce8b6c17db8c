//! Copying each submitter's sources apart from everybody else's.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::download::is_kept;
use super::people::SEPARATORS;
use super::submitters::SubmittedFile;
use crate::base::disk::{self, parent};
use crate::base::show;
use crate::cases::discover::is_hidden;
use crate::judging::Selector;
use crate::program;

/// Copies a submitter's sources into a folder of their own, which is all that their programs may read.
/// Its path goes by that of the first file, which is nobody else's. So the next run finds their builds again.
pub fn copy_apart(files: &mut [SubmittedFile], selector: &Selector) -> Result<(PathBuf, Option<TempDir>)> {
    let key = std::path::absolute(&files[0].shown)?;
    let mut kept: Vec<&mut SubmittedFile> = files
        .iter_mut()
        .filter(|file| is_kept(&file.path, selector) && !selector.is_checker(&file.path))
        .collect();
    let is_alone = kept.len() == 1;
    let mut copies: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    let mut taken: HashSet<String> = HashSet::new();
    for (number, file) in kept.iter().enumerate() {
        let given_name = Path::new(file.shown.file_name().unwrap_or_default());
        let folder: PathBuf = parent(&file.inside).iter().filter(|part| !is_hidden(part)).collect();
        // A site's name for a file would break an `#include` or an import, so it gets its own name again.
        let own_name = Path::new(file.inside.file_name().unwrap_or_default());
        let is_site_s_name =
            !is_alone && own_name != given_name && !own_name.to_string_lossy().starts_with(SEPARATORS);
        let mut names: Vec<PathBuf> =
            if is_site_s_name { vec![without_upload_number(own_name), own_name.into()] } else { Vec::new() };
        names.extend([given_name.into(), Path::new(&format!("copy {number}")).join(given_name)]);
        // Some file systems do not tell letter case apart.
        let free = names
            .into_iter()
            .map(|name| folder.join(name))
            .find(|name| taken.insert(show(name).to_lowercase()));
        let bytes = disk::read(&file.path).with_context(|| format!("cannot read {}", show(&file.shown)))?;
        copies.push((free.unwrap_or_default(), bytes));
    }
    let (folder, temporary) = program::unpack(key.as_os_str().as_encoded_bytes(), &copies)?;
    kept.iter_mut().zip(&copies).for_each(|(file, (name, _))| file.path = folder.join(name));
    Ok((folder, temporary))
}

/// Canvas calls a second upload of `twice.h` `twice-1.h`.
fn without_upload_number(name: &Path) -> PathBuf {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    match (stem.rsplit_once('-'), name.extension()) {
        (Some((own, number)), Some(extension)) if number.parse::<u8>().is_ok() => {
            format!("{own}.{}", extension.to_string_lossy()).into()
        }
        _ => name.to_owned(),
    }
}
