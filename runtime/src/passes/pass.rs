//! The passes in the form that melior's `PassManager` takes.

use super::{cse, dce, describe::describe, harden::harden_op};
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
    read::Reader,
};
use melior::{
    ir::{OperationRef, r#type::TypeId},
    pass::{ExternalPass, Pass, create_external},
};
use nvvm_model::{Error, ErrorKind, Registry, Result};

/// MLIR tells passes apart by an aligned address.
#[repr(align(8))]
struct PassId(#[allow(dead_code)] u8);

fn pass(
    id: &'static PassId,
    name: &str,
    summary: &str,
    registry: &Registry,
    run: fn(Op, &Registry) -> Result<()>,
) -> Pass {
    let registry = registry.clone();
    let run = move |op: OperationRef, pass: ExternalPass| {
        if let Err(error) = run(op, &registry) {
            mlir::emit_error(op, &error.to_string());
            pass.signal_failure();
        }
    };
    create_external(run, TypeId::create(id), name, name, summary, "", &[])
}

/// Merges identical ops where their effects allow, and removes the spare one's guards.
///
/// An op is merged only with one that dominates it. One that reads memory or is convergent is
/// merged only within its block, and not across a conflicting write.
pub fn cse_pass(registry: &Registry) -> Pass {
    static ID: PassId = PassId(0);
    pass(&ID, "nvvm-cse", "Merges ops by their declared effects", registry, |op, registry| {
        cse::run(op, &Reader::for_one_pass(registry));
        Ok(())
    })
}

/// Removes unused ops where their effects allow, with their guards.
pub fn dce_pass(registry: &Registry) -> Pass {
    static ID: PassId = PassId(1);
    pass(&ID, "nvvm-dce", "Removes unused ops by their declared effects", registry, |op, registry| {
        dce::run(op, &Reader::for_one_pass(registry));
        Ok(())
    })
}

/// [`harden`](crate::harden) as a pass. Run it on a module, since it may add a declaration.
///
/// If it fails, the reason is a diagnostic of the context.
pub fn harden_pass(registry: &Registry) -> Pass {
    static ID: PassId = PassId(2);
    pass(&ID, "nvvm-harden", "Adds the guards and flags that ops need", registry, |op, registry| {
        if !dialects::is_module(op) {
            let message = format!("`harden_pass` cannot run on `{}`", mlir::name(op));
            return Err(Error::new(ErrorKind::Ir, message).with_help("add it to a module's pass manager"));
        }
        let reader = Reader::for_one_pass(registry);
        harden_op(op, describe(op, &reader), &reader).map(drop)
    })
}
