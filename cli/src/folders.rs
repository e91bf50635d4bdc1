//! Searches a folder at every depth.

use crate::{console, files::identity};
use std::{
    collections::{HashSet, VecDeque},
    path::{Path, PathBuf},
};
use walkdir::{DirEntry, WalkDir};

/// A file that was found, or a path with the reason why it cannot be read.
pub type Found = Result<PathBuf, (PathBuf, String)>;

/// The files below `folder` that are `wanted`, without hidden ones and those below `skipped`.
///
/// Links to folders are followed last, so a folder is searched once, and under its own name if it has one here.
pub fn search(folder: &Path, wanted: impl Fn(&Path) -> bool, skipped: Option<&Path>) -> Vec<Found> {
    let mut searched: HashSet<_> =
        skipped.and_then(identity).filter(|it| Some(*it) != identity(folder)).into_iter().collect();
    let (mut found, mut waiting) = (Vec::new(), VecDeque::from([folder.to_path_buf()]));
    while let Some(root) = waiting.pop_front() {
        if identity(&root).is_some_and(|root| !searched.insert(root)) {
            continue;
        }
        let is_new = |entry: &DirEntry| {
            !entry.file_name().as_encoded_bytes().starts_with(b".")
                && (!entry.file_type().is_dir() || identity(entry.path()).is_none_or(|it| searched.insert(it)))
        };
        for entry in WalkDir::new(&root).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_new) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => {
                    found.push(Err((error.path().unwrap_or(&root).into(), error.to_string())));
                    continue;
                }
            };
            match path.metadata() {
                Ok(about) if about.is_dir() => waiting.push_back(path),
                Ok(_) if !wanted(&path) => {}
                Ok(about) if about.is_file() => found.push(Ok(path)),
                // Reading it could wait for ever.
                Ok(_) => found.push(Err((path, "it is a pipe or a device, and not a plain file".into()))),
                Err(error) if wanted(&path) => found.push(Err((path, error.to_string()))),
                Err(error) => console::note(format_args!("note: the link {} is skipped: {error}", path.display())),
            }
        }
    }
    found
}
