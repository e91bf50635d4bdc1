//! Reads the files beside an open one. One that cannot be read must not cause errors in the others.

use nvvm_opdefs::{Checked, Diagnostic, Source, Span, limits::MAX_FILE_BYTES, source};
use std::{fs, path::Path};

/// The `.ops` files of a folder, each with the reason why `check` would refuse to read it, if there is one.
pub fn read(folder: &Path) -> Vec<(Source, Option<String>)> {
    let read = |path: &Path| match source::refuse_special(path).and_then(|()| Source::read(path)) {
        Ok(source) => (source, None),
        Err(why) => (what_can_be_read(path), Some(why)),
    };
    Source::in_folder(folder).unwrap_or_default().iter().map(|path| read(path)).collect()
}

/// Names are ASCII, so they survive in any usual encoding once the other bytes are left out.
fn what_can_be_read(path: &Path) -> Source {
    let is_small = path.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_FILE_BYTES);
    let bytes = is_small.then(|| fs::read(path).ok()).flatten().unwrap_or_default();
    let text = String::from_iter(bytes.into_iter().filter(|byte| (1..128).contains(byte)).map(char::from));
    Source { path: Some(path.into()), ..Source::new(&path.display().to_string(), &text) }
}

/// Makes `why` the only error of the file at `path`.
pub fn blame(checked: &mut Checked, path: Option<&Path>, why: String) {
    if let Some(file) = checked.definitions.sources.iter().position(|source| source.path.as_deref() == path) {
        checked.errors.retain(|error| error.span.file != file);
        checked.errors.push(Diagnostic::new(why, Span { file, start: 0, end: 0 }));
    }
}
