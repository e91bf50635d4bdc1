//! From text to a module, and from a module to PTX, without ever aborting.

use crate::{
    build::{
        builder, dialects, emit,
        module::{GpuModule, with_gpu_module},
    },
    ffi::{
        isolate,
        mlir::{self, Ctx, Op},
    },
    passes::{
        check::{self, Unit},
        harden::harden_op,
    },
    read::Reader,
};
use melior::{
    Context,
    diagnostic::DiagnosticSeverity,
    ir::{
        BlockLike, Location, Module, Operation,
        operation::{OperationLike, OperationPrintingFlags},
    },
    pass::PassManager,
    utility,
};
use nvvm_model::{
    Error, ErrorKind, Registry, Result, SourceLocation, Target,
    pipeline::{LOWERING_PASSES, llvm_target, with_header},
};
use std::{cell::RefCell, rc::Rc};

/// Dialects that the builders never write, but that code beside theirs often does.
const OTHER_DIALECT_PASSES: &str =
    "convert-vector-to-llvm,convert-func-to-llvm,convert-index-to-llvm,convert-ub-to-llvm";
/// Separates the parts of an answer that comes back from the child process.
const SEPARATOR: char = '\u{1f}';

/// Runs `work`, and turns its failure into the first error that MLIR reported.
fn diagnosed<T>(context: &Context, work: impl FnOnce() -> Option<T>) -> Result<T> {
    let first: Rc<RefCell<Option<Error>>> = Rc::default();
    let sink = first.clone();
    let handler = context.attach_diagnostic_handler(move |diagnostic| {
        if matches!(diagnostic.severity(), DiagnosticSeverity::Error) {
            sink.borrow_mut().get_or_insert_with(|| {
                Error::new(ErrorKind::Ir, diagnostic.to_string()).at(mlir::source_location(diagnostic.location()))
            });
        }
        true
    });
    let result = work();
    context.detach_diagnostic_handler(handler);
    result.ok_or_else(|| first.take().unwrap_or_else(|| Error::new(ErrorKind::Ir, "MLIR failed, and did not say why")))
}

/// Runs `work` in a child process, on a context of its own. `crashed` words a death from what LLVM said.
fn isolated(work: impl Fn(&Context) -> Result<String> + Sync, crashed: impl FnOnce(&str) -> Error) -> Result<String> {
    let outcome = isolate::on_large_stack(|| {
        // Set up before the fork, so that the child meets as few of MLIR's global locks as it can.
        let context = builder::context();
        utility::register_all_llvm_translations(&context);
        utility::register_all_passes();
        isolate::run(|| match work(&context) {
            Ok(text) => format!("{SEPARATOR}{text}"),
            Err(error) => {
                let place = error.location().map(|at| (at.file.as_str(), at.line, at.column)).unwrap_or_default();
                format!("{}{SEPARATOR}{}{SEPARATOR}{}{SEPARATOR}{}", place.1, place.2, place.0, error.message())
            }
        })
    })??;
    let answer = outcome.map_err(|said| crashed(said.split("PLEASE submit").next().unwrap_or_default().trim()))?;
    if let Some(text) = answer.strip_prefix(SEPARATOR) {
        return Ok(text.into());
    }
    let mut parts = answer.splitn(4, SEPARATOR);
    let mut number = || parts.next().and_then(|number| number.parse().ok()).unwrap_or(0);
    let (line, column) = (number(), number());
    let place = parts.next().filter(|file| !file.is_empty()).map(|file| SourceLocation::new(file, line, column));
    Err(Error::new(ErrorKind::Ir, parts.next().unwrap_or_default()).at(place))
}

fn parse<'c>(context: &'c Context, text: &str, file: &str) -> Result<Module<'c>> {
    // MLIR cannot be told the name of a text that may hold several ops, so its locations are renamed.
    let named = |place: Option<SourceLocation>| {
        let place = place.filter(|place| ["", "-", "<unknown>"].contains(&place.file.as_str()))?;
        Some(SourceLocation::new(file, place.line.max(1), place.column.max(1)))
    };
    let module = diagnosed(context, || mlir::parse_module(context, text)).map_err(|error| {
        match named(error.location().cloned()) {
            Some(place) => Error::new(ErrorKind::Ir, error.message()).at(Some(place)),
            None => error,
        }
    })?;
    for op in mlir::walk(module.as_operation()).chain([module.as_operation()]) {
        if let Some(place) = named(mlir::place(op)) {
            mlir::set_location(op, Location::new(context, file, place.line, place.column));
        }
    }
    Ok(module)
}

/// Parses and verifies MLIR text, naming its locations after `file`.
///
/// Unlike melior's parser it reports where the text is wrong, survives a verifier that crashes, and
/// accepts the targets that MLIR's own table wrongly refuses.
pub fn parse_module<'c>(context: &'c Context, text: &str, file: &str) -> Result<Module<'c>> {
    let start = || Some(SourceLocation::new(file, 1, 1));
    let written = text.strip_prefix('\u{feff}').unwrap_or(text);
    let unchecked = dialects::without_target_check(written);
    // The trial only picks the text. The caller's context reports any fault, since it may know more dialects.
    let trial = |context: &Context| {
        context.set_allow_unregistered_dialects(true);
        let parses = |text: &str| diagnosed(context, || mlir::parse_module(context, text)).is_ok();
        let needs_change = !parses(written) && unchecked != written;
        if needs_change {
            parses(&unchecked);
        }
        Ok(needs_change.to_string())
    };
    let crashed = |said: &str| {
        let message = format!("MLIR crashed while it read or verified this file {said}");
        Error::new(ErrorKind::Ir, message.trim_end()).at(start())
    };
    let text = if isolated(trial, crashed)? == "true" { &unchecked } else { written };
    builder::prepare_context(context);
    let module = parse(context, text, file).map_err(|error| error.at(start()))?;
    match module.body().first_operation() {
        Some(_) => Ok(module),
        None => Err(Error::new(ErrorKind::Ir, "there is no operation here")
            .with_help("give `llvm.func`s or a `gpu.module`")
            .at(start())),
    }
}

/// Checks, hardens and compiles a copy of a module, and gives the PTX of each `gpu.module` in it, or
/// of its bare functions. It never aborts.
///
/// `target` overrides the one that a `gpu.module` names. Unless that fixes the PTX version, it is
/// the lowest that the ops need, or the newest if there is assembly that no definition describes.
pub fn compile_to_ptx(module: &Module, registry: &Registry, target: Option<Target>) -> Result<Vec<String>> {
    check::units(module.as_operation(), registry, target).into_iter().map(|unit| compile(unit, registry)).collect()
}

fn compile(unit: Unit, registry: &Registry) -> Result<String> {
    let place = || mlir::place(unit.module);
    if let Some(error) = unit.errors.first() {
        return Err(error.clone());
    }
    let target = unit.target.ok_or_else(|| {
        Error::new(ErrorKind::Target, "nothing says which GPU to compile for")
            .with_help("give a target, or a `gpu.module` with an `#nvvm.target`")
            .at(place())
    })?;
    let copy = standalone(unit.module, llvm_target(target, registry.platform()?))?;
    harden_op(copy.as_operation(), &Reader::new(registry))?;
    let flags = OperationPrintingFlags::new().print_generic_operation_form().enable_debug_info(true, false);
    let text = copy.as_operation().to_string_with_flags(flags)?;

    let (last, first) = LOWERING_PASSES.split_last().unwrap_or((&"", &[]));
    let pipeline =
        format!("builtin.module({},{OTHER_DIALECT_PASSES},{last},gpu-module-to-binary{{format=isa}})", first.join(","));
    let lower = |context: &Context| {
        let mut module = diagnosed(context, || mlir::parse_module(context, &text))?;
        let manager = PassManager::new(context);
        utility::parse_pass_pipeline(manager.as_operation_pass_manager(), &pipeline)?;
        diagnosed(context, || {
            manager.run(&mut module).ok()?;
            mlir::gpu_object(module.body().first_operation()?)
        })
    };
    let crashed = |said: &str| {
        let function = said
            .split_once("In function: ")
            .and_then(|(_, rest)| emit::find_symbol(unit.module, rest.lines().next()?.trim()));
        let reason = said.lines().find(|line| line.contains("ERROR") || line.contains("error")).unwrap_or("it crashed");
        Error::new(ErrorKind::Ir, format!("LLVM cannot compile this for {target}: {reason}"))
            .at(function.and_then(mlir::place))
    };
    isolated(lower, crashed).map(|ptx| with_header(&ptx, target)).map_err(|error| error.at(place()))
}

/// A copy of `source`'s contents, in a `gpu.module` for `target`.
fn standalone<'c>(source: Op<'c, '_>, target: Target) -> Result<Module<'c>> {
    Ctx::of(source).load_dialects();
    let module = with_gpu_module(source.location(), target)?;
    if let Some(body) = mlir::all_blocks(module.as_operation()).last() {
        for op in mlir::own_blocks(source).into_iter().flat_map(mlir::ops) {
            body.append_operation(Operation::clone(&op));
        }
    }
    Ok(module)
}

impl GpuModule<'_> {
    /// Checks, hardens and compiles the module. See [`compile_to_ptx`].
    pub fn compile_to_ptx(&self) -> Result<String> {
        compile_to_ptx(self.module(), &self.registry, Some(self.builder().target())).map(|pieces| pieces.concat())
    }
}

pub mod api {
    pub use super::{compile_to_ptx, parse_module};
}
