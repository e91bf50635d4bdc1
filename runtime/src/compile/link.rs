//! Links libdevice and the caller's own bitcode.

use super::options::CompileOptions;
use crate::ffi::llvm::{Function, Module};
use nvvm_model::{Error, ErrorKind, Result, pipeline::LIBDEVICE_PREFIX};
use rustc_hash::FxHashSet;
use std::{fs, path::Path};

/// The module flag that tells libdevice to flush subnormal numbers to zero.
const FLUSH_FLAG: &str = "nvvm-reflect-ftz";

/// `before_libdevice` sees the module with the caller's bitcode in it, and may add calls to libdevice.
pub fn libraries(
    module: &mut Module,
    options: &CompileOptions,
    before_libdevice: impl FnOnce(&mut Module) -> Result<()>,
) -> Result<()> {
    if options.flush_to_zero {
        module.set_flag(FLUSH_FLAG, 1);
    }
    // What another compiler has linked keeps the answers that LLVM gives, since that compiler counts on them.
    let own = module.functions().filter(|function| options.is_foreign && function.has_body());
    let own: FxHashSet<String> = own.map(Function::name).collect();
    options.libraries.iter().try_for_each(|library| link(module, library))?;
    before_libdevice(module)?;
    let wanted = |module: &Module| {
        let undefined = module.functions().filter(|function| !function.has_body() && function.is_used());
        undefined.map(Function::name).find(|name| name.starts_with(LIBDEVICE_PREFIX))
    };
    if let Some(name) = wanted(module) {
        let libdevice = options.libdevice.as_deref().ok_or_else(|| {
            Error::new(ErrorKind::Tool, format!("cannot find libdevice, which `{name}` comes from"))
                .with_help(nvvm_toolkit::LIBDEVICE_HELP)
        })?;
        link(module, libdevice)?;
        if let Some(name) = wanted(module) {
            let error = Error::new(ErrorKind::Ir, format!("{} has no function `{name}`", libdevice.display()));
            return Err(error.with_help("correct the name, or link the bitcode that defines it"));
        }
    }
    answer_precision_queries(module, &own, options);
    Ok(())
}

fn link(module: &mut Module, file: &Path) -> Result<()> {
    let bitcode = fs::read(file).map_err(|error| error.to_string());
    bitcode.and_then(|bitcode| module.link(&bitcode, FLUSH_FLAG)).map_err(|why| {
        Error::new(ErrorKind::Tool, format!("cannot link {}: {why}", file.display()))
            .with_help("name a file of LLVM bitcode; `llvm-as` makes one from text")
    })
}

/// libdevice asks whether roots and quotients must be exact. Left to itself, LLVM always says no.
fn answer_precision_queries(module: &mut Module, except: &FxHashSet<String>, options: &CompileOptions) {
    module.remove(|module| {
        let calls = module.functions().filter(|function| !except.contains(&function.name())).flat_map(Function::calls);
        let queries = calls.filter(|call| call.callee().is_some_and(|callee| callee.name() == "__nvvm_reflect"));
        let precision =
            queries.filter(|query| query.string_argument().is_some_and(|asked| asked.starts_with("__CUDA_PREC_")));
        precision.inspect(|query| query.replace_with((!options.fast_math).into())).collect()
    });
}
