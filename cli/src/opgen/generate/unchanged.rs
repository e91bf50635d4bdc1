//! Tells, without checking the definitions again, that a folder holds just what they give.

use super::output::{self, File};
use crate::{cache::Cache, project::DEFINITIONS, upstream::lock};
use nvvm_model::support::{digest, parallel};
use nvvm_opdefs::Source;
use std::{fs, path::Path};

/// How many ops there are, the path of each file and whether the user owns it, and a digest of the others' texts.
type Record = (usize, Vec<(String, bool)>, u64);

/// All that the generated files depend on, provided that these sources include no others.
pub fn key(sources: &[Source], root: &Path) -> u64 {
    let own = root.join(DEFINITIONS);
    let sources = Vec::from_iter(sources.iter().map(|source| (&source.name, source.text)));
    digest((env!("NVVM_OPGEN_BUILD"), sources, own.is_dir(), fs::read(own.join(lock::FILE_NAME)).ok()))
}

fn texts(files: &[File]) -> u64 {
    digest(parallel(files, |file| (!file.starter).then(|| digest(&file.text))))
}

pub fn remember(cache: &Cache, key: u64, ops: usize, files: &[File]) {
    let record: Record = (ops, files.iter().map(|file| (file.path.clone(), file.starter)).collect(), texts(files));
    cache.put(key, &record);
}

/// How many ops and files there are, if nothing in `root` must change.
pub fn counts(cache: &Cache, key: u64, root: &Path) -> Option<(usize, usize)> {
    let (ops, paths, wanted): Record = cache.get(key)?;
    let read = |(path, starter): &(String, bool)| {
        let found = Some(root.join(path)).filter(|found| found.symlink_metadata().is_ok_and(|it| it.is_file()))?;
        Some(File { path: path.clone(), text: fs::read_to_string(found).ok()?, starter: *starter })
    };
    let files: Vec<File> = parallel(&paths, read).into_iter().collect::<Option<_>>()?;
    (texts(&files) == wanted && output::orphans(root, &files).is_empty()).then_some((ops, files.len()))
}
