//! The ops that a command knows.

use crate::console::Outcome;
use nvvm_model::Registry;
use nvvm_opdefs::Source;
use std::path::PathBuf;

/// The built-in ops and those of `paths`; or if those declare the targets too, they alone.
pub fn registry(built_in: Registry, paths: &[PathBuf]) -> Outcome<Registry> {
    if paths.is_empty() {
        return Ok(built_in);
    }
    let sources = paths.iter().map(|path| Source::read_all(path)).collect::<Result<Vec<_>, _>>()?;
    let definitions =
        nvvm_opdefs::check(sources.concat()).map_err(|errors| errors.to_string().replacen("error: ", "", 1))?;
    let own: Vec<_> = definitions.ops.iter().chain(&definitions.notation).map(|item| item.info).collect();
    Ok(if definitions.owns_platform { Registry::new(&own) } else { built_in.with(&own) })
}
