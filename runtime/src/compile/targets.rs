//! Honours the options of an `#nvvm.target`, or refuses them.

use super::options::CompileOptions;
use crate::{
    ffi::mlir::Ctx,
    passes::check::Unit,
    read::targets::{items, unquoted},
    toolkit::OptLevel,
};
use nvvm_model::{Error, ErrorKind, Result};

fn refusal(what: &str, help: &str) -> Error {
    Error::new(ErrorKind::Target, format!("cannot honour {what} of this `#nvvm.target`")).with_help(help)
}

/// The caller's options, with those of the unit's target added.
pub fn with_own_options(unit: &Unit, given: &CompileOptions) -> Result<CompileOptions> {
    let mut options = given.clone();
    for (key, value) in unit.settings.all() {
        let inside = value.get(1..value.len().saturating_sub(1)).unwrap_or_default();
        match (key, value) {
            // MLIR does not show its default, which is 2, so only a lower level can be told from none.
            ("O", "0") => options.level = OptLevel::O0,
            ("O", "1") if options.level != OptLevel::O0 => options.level = OptLevel::O1,
            ("O" | "chip" | "verifyTarget", _) => {}
            ("features", _) => {
                let is_version = |feature: &str| feature.strip_prefix("+ptx").is_some_and(|n| n.parse::<u16>().is_ok());
                let is_gpu = |feature: &str| unit.target.is_some_and(|target| feature == format!("+{target}"));
                if let Some(other) = items(inside).into_iter().find(|feature| !is_version(feature) && !is_gpu(feature))
                {
                    return Err(refusal(
                        &format!("the feature `{other}`"),
                        "keep only the PTX version, as in `+ptx88`",
                    ));
                }
            }
            ("flags", _) => items(inside).into_iter().try_for_each(|flag| set_flag(flag, &mut options))?,
            ("link", _) => {
                for library in items(inside) {
                    let path = unquoted(Ctx::of(unit.module), library);
                    let path =
                        path.ok_or_else(|| refusal("an embedded library", "name a file of bitcode in `link`"))?;
                    options.libraries.push(path.into());
                }
            }
            ("triple", _) => {
                return Err(refusal(&format!("the triple {value}"), "only nvptx64-nvidia-cuda is compiled"));
            }
            _ => return Err(refusal(&format!("`{key}`"), "remove it")),
        }
    }
    Ok(options)
}

fn set_flag(flag: &str, options: &mut CompileOptions) -> Result<()> {
    match flag.strip_suffix(" = true").unwrap_or(flag) {
        "fast" => options.fast_math = true,
        "ftz" => options.flush_to_zero = true,
        "fast = false" | "ftz = false" => {}
        _ => {
            let help = "only `fast` and `ftz` bear on PTX; give ptxas its own options when you assemble";
            return Err(refusal(&format!("the flag `{flag}`"), help));
        }
    }
    Ok(())
}
