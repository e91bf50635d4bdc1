//! The steps that run LLVM: lower, translate, state the effects, link, optimise, avoid and write PTX.

use super::{
    diagnostics::diagnosed,
    effects::{Stated, make_functions_convergent},
    link, lower, operands,
    options::CompileOptions,
    reflect,
};
use crate::{
    avoid::{Avoid, Before},
    ffi::{
        llvm::{self, Function, Machine},
        mlir::Ctx,
    },
};
use melior::ir::Module;
use nvvm_model::{Error, ErrorKind, Result, Target, pipeline::Protection};

/// Compiles a module that [`prepare`](super::prepare) made. `target` is one that LLVM knows.
pub fn run(module: &Module, target: Target, options: &CompileOptions) -> Result<String> {
    let refused = |why: String| cannot_compile(target, &why);
    let machine = Machine::new(target, options.level as u8).map_err(refused)?;
    let lowered = lower::to_llvm_dialect(module, &machine, options)?;
    let (mlir_context, context) = (Ctx::of(lowered), llvm::Context::default());
    mlir_context.register_translations();
    let mut module = diagnosed(mlir_context, || llvm::Module::translate(&context, lowered))?;

    let stated = Stated::from_marks(&mut module, options);
    finish(module, &stated, &machine, target, options)
}

/// The steps that LLVM IR goes through, wherever it came from.
pub fn finish(
    mut module: llvm::Module,
    stated: &Stated,
    machine: &Machine,
    target: Target,
    options: &CompileOptions,
) -> Result<String> {
    let refused = |why: String| cannot_compile(target, &why);
    operands::check(&module)?;
    if options.fast_math {
        allow_fast_math(&module);
    }
    let avoid = Avoid::new(machine, options.without);
    let rewrite = |stage: Before, module: &mut llvm::Module| avoid.rewrite(stage, module).map_err(refused);
    link::libraries(&mut module, options, |module| rewrite(Before::Libdevice, module))?;
    options
        .target
        .into_iter()
        .filter(|real| real.sm() != target.sm())
        .for_each(|real| reflect::name_gpu(&mut module, real));
    if options.has(Protection::Functions) {
        make_functions_convergent(&module);
    }
    apply_settings(&module, options);
    rewrite(Before::Optimiser, &mut module)?;
    if !options.stops_at_llvm {
        machine.optimise(&mut module).map_err(refused)?;
    }
    rewrite(Before::CodeGenerator, &mut module)?;
    stated.hold(&module, options);
    if options.stops_at_llvm {
        name_target(&module, target);
        return Ok(module.text());
    }
    Ok(avoid.mend_ptx(machine.emit_ptx(module).map_err(refused)?))
}

pub fn cannot_compile(target: Target, why: &str) -> Error {
    Error::new(ErrorKind::Ir, format!("LLVM cannot compile this for {target}: {why}"))
}

fn apply_settings(module: &llvm::Module, options: &CompileOptions) {
    for function in module.functions().filter(|function| function.has_body()) {
        if options.flush_to_zero {
            function.set_default("denormal-fp-math-f32", "preserve-sign,preserve-sign");
        }
        if let Some(registers) = options.max_registers.filter(|_| function.is_kernel()) {
            function.set_default("nvvm.maxnreg", &registers.to_string());
        }
    }
}

fn name_target(module: &llvm::Module, target: Target) {
    for function in module.functions().filter(|function| function.has_body()) {
        function.set_default("target-cpu", &target.to_string());
        target
            .ptx()
            .into_iter()
            .for_each(|version| function.set_default("target-features", &format!("+ptx{}", version.number())));
    }
}

/// Call it before linking: libdevice's functions depend on the order of their arithmetic.
fn allow_fast_math(module: &llvm::Module) {
    module.functions().flat_map(Function::instructions).for_each(|instruction| instruction.allow_fast_math());
}
