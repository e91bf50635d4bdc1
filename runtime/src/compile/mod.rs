//! From text to a module, and from a module to PTX.

pub mod blame;
#[doc(hidden)]
pub mod diagnostics;
#[doc(hidden)]
pub mod effects;
mod gpu_module;
mod isolated;
#[cfg(feature = "launch")]
mod kernel;
pub mod labels;
mod link;
mod lower;
mod math;
mod operands;
mod options;
#[doc(hidden)]
pub mod parse;
mod pipeline;
mod prepare;
mod reflect;
mod request;
mod spare;
#[doc(hidden)]
pub mod steps;
mod targets;
#[doc(hidden)]
pub mod version;

use crate::{
    build::{emit, module::GpuModule},
    expand,
    ffi::{
        mlir,
        printing::{Style, op_text},
        stack,
        worker::Death,
    },
    passes::check::{self, Unit},
    read::Reader,
};
use melior::ir::{Module, Operation};
use nvvm_model::{Error, ErrorKind, Registry, Result, Target};
use options::{CompileOptions, Isolation};
use pipeline::cannot_compile;

pub mod api {
    #[cfg(feature = "launch")]
    pub use super::kernel::compile_kernel;
    pub use super::{
        compile_to_llvm, compile_to_ptx, compile_with,
        options::{CompileOptions, Isolation},
        parse::parse_module,
    };
}

/// Checks and compiles a copy of a module, and gives the PTX of each `gpu.module` in it for each of
/// its targets, or of its bare functions. It never aborts.
///
/// `target` overrides the one that a `gpu.module` names. Unless that fixes the PTX version, it is
/// the lowest that the ops need, or the newest if there is assembly that no definition describes.
pub fn compile_to_ptx(module: &Module, registry: &Registry, target: Option<Target>) -> Result<Vec<String>> {
    compile_with(module, registry, &CompileOptions { target, ..CompileOptions::new() })
}

/// [`compile_to_ptx`] with options.
pub fn compile_with<'c>(module: &Module<'c>, registry: &Registry, options: &CompileOptions) -> Result<Vec<String>> {
    let options = completed(options)?;
    stack::with_handles(|| {
        let reader = Reader::new(registry);
        let units = check::units(module.as_operation(), &reader, options.target);
        let placed = |unit: Unit<'c, '_>| {
            compile_or_blame(&unit, &reader, &options).map_err(|error| error.at(mlir::place(unit.module)))
        };
        units.into_iter().map(placed).collect()
    })
}

/// Like [`compile_with`], but gives LLVM IR as text: linked, not yet optimised, and with every effect stated.
pub fn compile_to_llvm(module: &Module, registry: &Registry, options: &CompileOptions) -> Result<Vec<String>> {
    compile_with(module, registry, &CompileOptions { stops_at_llvm: true, ..options.clone() })
}

/// Checks the options, and finds what they leave open.
pub fn completed(options: &CompileOptions) -> Result<CompileOptions> {
    if let Some(registers) = options.max_registers.filter(|registers| !(1..=255).contains(registers)) {
        let error = Error::new(ErrorKind::Argument, format!("a kernel cannot have `max_registers` = {registers}"));
        return Err(error.with_help("`max_registers` may be 1..=255").with_field("max_registers"));
    }
    Ok(CompileOptions { libdevice: options.libdevice.clone().or_else(nvvm_toolkit::libdevice), ..options.clone() })
}

/// The error for a module that names no GPU.
pub fn no_target(help: &str) -> Error {
    Error::new(ErrorKind::Target, "nothing says which GPU to compile for").with_help(help)
}

/// What LLVM says of `sin` and its kin, which it would take from a C library.
const NEEDS_LIBRARY: [&str; 5] = ["no libcall available", "= NVPTXISD::CALL", "= fsin ", "= fcos ", "= ftanh "];

/// Words the death of a worker that was compiling.
pub fn crashed(target: Target, Death { status, said }: &Death) -> Error {
    let reason = said.lines().find(|line| line.contains("ERROR") || line.contains("error"));
    if reason.is_some_and(|line| NEEDS_LIBRARY.iter().any(|sign| line.contains(sign))) {
        return cannot_compile(target, "the GPU has no instruction for it, and no C library")
            .with_help("call libdevice, such as `__nv_sinf`; MLIR's `math` ops do that");
    }
    cannot_compile(target, &reason.map_or_else(|| format!("its process ended ({status})"), String::from))
}

fn compile_or_blame<'c>(unit: &Unit<'c, '_>, reader: &Reader<'c>, options: &CompileOptions) -> Result<String> {
    let options = targets::with_own_options(unit, options)?;
    blame::refuse_unknown_ops(unit.module)?;
    compile(unit, reader, &options).map_err(|error| {
        if !unit.errors.is_empty() || unit.target.is_none() {
            return error;
        }
        let options = options.isolation(Isolation::Isolated);
        blame::with_culprit(error, unit.module, |module| {
            compile(
                &Unit { module, settings: unit.settings.clone(), errors: Vec::new(), ..*unit },
                &Reader::new(reader.registry()),
                &options,
            )
        })
    })
}

fn compile<'c>(unit: &Unit<'c, '_>, reader: &Reader<'c>, options: &CompileOptions) -> Result<String> {
    if let Some(error) = unit.errors.first() {
        return Err(error.clone());
    }
    let target = unit.target.ok_or_else(|| no_target("give a target, or a `gpu.module` with an `#nvvm.target`"))?;
    let given = options.target.or_else(|| unit.settings.target().ok().flatten()).unwrap_or(target);
    if !expand::is_needed(unit.module) {
        return compile_checked(unit, (target, given), reader, options);
    }
    // The new ops have needs of their own, so the copy is checked again.
    let (copy, reader) = (Operation::clone(&unit.module), Reader::new(reader.registry()));
    expand::all(mlir::op_ref(&copy), target)?;
    let expanded = check::units(mlir::op_ref(&copy), &reader, Some(given)).into_iter().next();
    let expanded = expanded.ok_or_else(|| Error::new(ErrorKind::Ir, "the module is empty"))?;
    match expanded.errors.first() {
        Some(error) => Err(error.clone()),
        None => compile_checked(&expanded, (expanded.target.unwrap_or(target), given), &reader, options),
    }
}

/// `target` is the one that was `given`, with a PTX version chosen.
fn compile_checked<'c>(
    unit: &Unit<'c, '_>,
    (target, given): (Target, Target),
    reader: &Reader<'c>,
    options: &CompileOptions,
) -> Result<String> {
    let options = &options.clone().target(target);
    version::compile_for(target, given.ptx().is_some(), reader.registry().platform()?, |for_llvm| {
        let copy = prepare::marked_copy(unit.module, for_llvm, reader, options)?;
        match options.isolation {
            Isolation::InProcess => {
                diagnostics::verify(copy.as_operation()).and_then(|()| pipeline::run(&copy, for_llvm, options))
            }
            Isolation::Isolated => {
                // Only the generic form can be printed safely before the module has been verified.
                let text = op_text(copy.as_operation(), Style { generic: true, locations: true });
                isolated::compile(text, for_llvm, options, |death| crash(unit, target, &death))
            }
        }
    })
}

fn crash(unit: &Unit, target: Target, death: &Death) -> Error {
    let named = death.said.split_once("In function: ").and_then(|(_, rest)| rest.lines().next());
    let function = named.and_then(|name| emit::find_symbol(unit.module, name.trim()));
    crashed(target, death).at(function.and_then(mlir::place))
}

impl GpuModule<'_> {
    /// Checks and compiles the module. See [`compile_to_ptx`].
    pub fn compile_to_ptx(&self) -> Result<String> {
        self.compile_with(&CompileOptions::new())
    }

    /// [`compile_to_ptx`](Self::compile_to_ptx) with options.
    pub fn compile_with(&self, options: &CompileOptions) -> Result<String> {
        let (target, line_info) = (options.target.or(Some(self.builder().target())), options.line_info.or(Some(true)));
        let options = CompileOptions { target, line_info, ..options.clone() };
        compile_with(self.module(), &self.registry, &options).map(|pieces| pieces.concat())
    }
}
