//! Finds and loads the definitions that a command works on.

use crate::console::{self, Failure, Outcome};
use nvvm_model::{
    Registry,
    support::{counted, nearest},
};
use nvvm_opdefs::{Definitions, Diagnostics, OpDef, Source, limits::MAX_ERRORS};
use std::path::{Path, PathBuf};

/// Where a checkout keeps its definitions.
pub const DEFINITIONS: &str = "opdefs/nvvm";

/// The checkout that holds the current folder, as a relative path.
pub fn checkout() -> Option<PathBuf> {
    let current = std::env::current_dir().ok()?;
    let depth = current.ancestors().position(|folder| folder.join(DEFINITIONS).is_dir())?;
    Some(std::iter::repeat_n("..", depth).collect())
}

/// The files at `paths`; with none, the checkout's, or the embedded ones.
pub fn sources(paths: &[PathBuf]) -> Outcome<Vec<Source>> {
    if paths.is_empty() {
        return Ok(checkout().map_or_else(|| Ok(Source::embedded()), |root| Source::read_all(&root.join(DEFINITIONS)))?);
    }
    let (mut sources, mut failed) = (Vec::new(), false);
    for found in paths.iter().map(Path::new).map(Source::read_all) {
        failed |= found.map(|found| sources.extend(found)).map_err(console::error).is_err();
    }
    if failed { Err(Failure::Reported) } else { Ok(sources) }
}

pub fn report(diagnostics: Diagnostics) -> Failure {
    console::note(diagnostics.render(console::colour()));
    let count = diagnostics.list.len();
    let more = if count < MAX_ERRORS { "" } else { ", and there may be more" };
    console::note(format_args!("\n{} in the definitions{more}", counted(count, "error")));
    Failure::Reported
}

pub fn load(paths: &[PathBuf]) -> Outcome<Definitions> {
    nvvm_opdefs::check(sources(paths)?).map_err(report)
}

pub fn find_op<'a>(definitions: &'a Definitions, name: &str) -> Outcome<&'a OpDef> {
    definitions.find(name).ok_or_else(|| {
        let names = definitions.ops.iter().flat_map(|op| [op.info.name, op.info.rust_name]);
        let help = nearest(name, names)
            .map_or("`nvvm-opgen list` shows them all".into(), |near| format!("did you mean `{near}`?"));
        format!("no op is named `{name}`\n  = help: {help}").into()
    })
}

/// What the simulator must know. A user's ops compile to the built-in instructions.
pub fn instructions(definitions: &Definitions) -> Outcome<Registry> {
    if definitions.owns_platform {
        return Ok(definitions.registry());
    }
    let own = Vec::from_iter(definitions.notation.iter().map(|item| item.info));
    Ok(nvvm_opdefs::check(Source::embedded())?.registry().with(&own))
}
