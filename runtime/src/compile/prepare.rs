//! Readies a copy of a module for lowering: mends its ops, and swaps their guards for marks that
//! tell [`effects`](super::effects) what to state.

use super::{
    effects::{MARK, Statement},
    options::CompileOptions,
};
use crate::{
    build::{dialects, emit, module::with_gpu_module},
    ffi::{
        Trash,
        mlir::{self, Ctx, Op},
    },
    passes::harden,
    read::{Guarded, Reader},
};
use melior::ir::{
    Attribute, BlockLike, Module, Operation,
    operation::{OperationLike, OperationMutLike},
};
use nvvm_model::{
    EffectSet, Resource, Result, Target,
    plan::{Guard, Guards, quote},
};
use rustc_hash::FxHashMap;

/// A marked copy of `source`'s contents, in a `gpu.module` for `target`.
pub fn marked_copy<'c>(
    source: Op<'c, '_>,
    target: Target,
    reader: &Reader<'c>,
    options: &CompileOptions,
) -> Result<Module<'c>> {
    let context = Ctx::of(source);
    context.load_dialects();
    let copy = with_gpu_module(source.location(), target)?;
    if let Some(body) = mlir::all_blocks(copy.as_operation()).last() {
        for op in mlir::own_blocks(source).into_iter().flat_map(mlir::ops) {
            body.append_operation(Operation::clone(&op));
        }
    }
    harden::mend(copy.as_operation(), reader, options.without)?;

    let (mut trash, mut marks) = (Trash::default(), FxHashMap::<String, Operation>::default());
    for block in mlir::all_blocks(copy.as_operation()) {
        for guarded in reader.guarded(block) {
            let (op, statement) = (guarded.op, statement(&guarded, reader));
            guarded.discard_guards(&mut trash);
            if statement == Statement::default() {
                continue;
            }
            for (text, before) in [(statement.mark(), Some(op)), (MARK.into(), mlir::next(op))] {
                let mut mark = match marks.get(&text) {
                    Some(known) => known.clone(),
                    None => marks.entry(text.clone()).or_insert(mark(context, &text, op)?).clone(),
                };
                mark.set_location(op.location());
                mlir::insert((block, before), mark);
            }
        }
    }
    drop(trash);
    Ok(copy)
}

fn mark<'c>(context: Ctx<'c>, text: &str, op: Op<'c, '_>) -> Result<Operation<'c>> {
    let attribute = |name: &str, value: &str| -> Result<(_, Attribute)> {
        Ok((context.identifier(name), emit::parse_attribute(context, value)?))
    };
    let attributes = [
        attribute("asm_string", &quote(text))?,
        attribute("constraints", "\"\"")?,
        attribute("has_side_effects", "unit")?,
    ];
    Ok(mlir::create(op.location(), dialects::INLINE_ASM, &[], &attributes, &[]))
}

fn statement<'c>(guarded: &Guarded<'c, '_>, reader: &Reader<'c>) -> Statement {
    let op = guarded.op;
    let effects = match reader.foreign_assembly(op) {
        Some(assembly) if assembly.instructions.iter().all(|instruction| instruction.exact) => assembly.all_effects,
        // Like any unknown op, it may be convergent.
        Some(_) => return Statement { lacks: guarded.needed.with(Guard::Convergence, true), only_reads: None },
        None if mlir::name(op) == dialects::INLINE_ASM => reader.own_effects(op),
        None => EffectSet::UNKNOWN,
    };
    // An author who asks for side effects or a clobber gets them, whatever the instructions are.
    let is_free = !effects.needs_side_effects()
        && guarded.needed == Guards::NONE
        && mlir::attribute(op, "has_side_effects").is_none()
        && mlir::text_of(op, "constraints").is_some_and(|constraints| !constraints.contains('~'));
    let reads = effects.contains(EffectSet::INVARIANT) || effects.reads(Resource::Memory);
    Statement { lacks: guarded.needed, only_reads: is_free.then_some(reads) }
}
