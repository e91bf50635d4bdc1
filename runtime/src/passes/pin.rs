//! Keeps LLVM from reading an asynchronous result before its wait.

use super::describe::edges::edges;
use crate::{
    build::{
        emit::{emit_once, invalid},
        lanes::{from_struct, lanes, struct_for, to_struct, vector_of},
        value::type_of,
    },
    ffi::mlir::{self, Ctx, Op},
};
use melior::ir::{BlockLike, Value, ValueLike, operation::OperationLike};
use nvvm_model::{
    Result,
    op::{Scalar, Ty},
    plan::{Id, Plan, quote},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A comment, so that it adds no instruction and is not taken for a guard.
const PIN: &str = "// after the wait";

/// Builds a plan on one value, just before `op`. Gives what `write` picks, if it picks anything.
fn before<'c: 'a, 'a>(
    op: Op<'c, 'a>,
    value: Value<'c, 'a>,
    write: impl FnOnce(&mut Plan) -> Option<Id>,
) -> Result<Option<Value<'c, 'a>>> {
    let mut plan = Plan::with_inputs(vec![value.r#type().to_string()]);
    let Some((picked, block)) = write(&mut plan).zip(mlir::block_of(op)) else { return Ok(None) };
    Ok(Some(emit_once(Ctx::of(op), &plan, (block, Some(op)), op.location(), &[value])?[picked]))
}

/// Passes each register of a value through assembly that has side effects, and so stays below the wait.
fn pin(plan: &mut Plan, value: Id, ty: Ty) -> Option<Id> {
    let constraint = match (ty, ty.bits()) {
        (Ty::Vector(count, lane), _) if lane.bits() >= 32 => {
            let pinned = lanes(plan, value, count, lane).into_iter().map(|id| pin(plan, id, Ty::Scalar(lane)));
            let pinned: Vec<Id> = pinned.collect::<Option<_>>()?;
            return Some(vector_of(plan, &pinned, ty));
        }
        (Ty::Scalar(Scalar::Ptr(_)) | Ty::Struct(..), _) => return None,
        (Ty::Vector(_, _), bits @ 33..) if bits % 32 == 0 => {
            return pin_as(plan, value, ty, Ty::Vector((bits / 32).try_into().ok()?, Scalar::Int(32)));
        }
        (Ty::Scalar(Scalar::F32), _) => "=f,0",
        (Ty::Scalar(Scalar::Int(16)), _) => "=h,0",
        (Ty::Scalar(Scalar::Int(32)), _) => "=r,0",
        (Ty::Scalar(Scalar::Int(64)), _) => "=l,0",
        (_, bits @ (16 | 32 | 64)) => return pin_as(plan, value, ty, Ty::int(bits as u8)),
        _ => return None,
    };
    let attributes =
        vec![("asm_string", quote(PIN)), ("constraints", quote(constraint)), ("has_side_effects", "unit".into())];
    Some(plan.value("llvm.inline_asm", &[value], attributes, ty))
}

fn pin_as(plan: &mut Plan, value: Id, own: Ty, registers: Ty) -> Option<Id> {
    let cast = plan.value("llvm.bitcast", &[value], vec![], registers);
    let pinned = pin(plan, cast, registers)?;
    Some(plan.value("llvm.bitcast", &[pinned], vec![], own))
}

/// Ties arithmetic that stands after a wait to that wait. Gives how many values it tied.
pub fn pin_reads<'c: 'a, 'a>(reads: &[(Op<'c, 'a>, usize)]) -> Result<usize> {
    let mut pinned = FxHashMap::default();
    for &(op, operand) in reads {
        let Some(&value) = mlir::operands(op).get(operand) else { continue };
        let key = (mlir::value_id(value), mlir::block_of(op).map(|block| block.to_raw().ptr));
        let earlier = pinned.get(&key).filter(|(first, _): &&(Op, Value)| first == &op || first.is_before_in_block(op));
        let tied = match earlier {
            Some((_, tied)) => Some(*tied),
            None => before(op, value, |plan| pin(plan, 0, type_of(value)))?,
        };
        if let Some(tied) = tied {
            pinned.entry(key).or_insert((op, tied));
            mlir::set_operand(op, operand, tied);
        }
    }
    Ok(pinned.len())
}

/// Makes branches and loops carry a vector that is still being written as a struct of its lanes.
/// `phis` has the ids of the values that do. Gives how many it changed.
pub fn carry_lanes<'c: 'a, 'a>(module: Op<'c, 'a>, phis: &FxHashSet<usize>) -> Result<usize> {
    if phis.is_empty() {
        return Ok(0);
    }
    // Each operand that an edge takes along, the value that it becomes, and the first op that can use that.
    let mut handed: Vec<(Op, usize, Value, Op)> = Vec::new();
    for op in mlir::walk(module) {
        for edge in edges(op).into_iter().flatten() {
            let values = (edge.first_operand..).zip(edge.values);
            let carried = values.filter(|(_, value)| phis.contains(&mlir::value_id(*value)));
            handed.extend(carried.filter_map(|(operand, value)| Some((op, operand, value, edge.to?))));
        }
    }
    handed.retain(|(_, _, value, _)| struct_for(type_of(*value)).is_some());
    let mut changed = FxHashSet::default();
    for &(_, _, value, first) in &handed {
        let vector = type_of(value);
        let Some(members) = struct_for(vector) else { continue };
        let users: Vec<Op> = mlir::users(value).collect();
        value.set_type(Ctx::of(module).ty(&members.mlir()).ok_or_else(|| invalid("type", &members.mlir()))?);
        let rebuilt = before(first, value, |plan| Some(from_struct(plan, 0, vector)))?;
        for user in users {
            let uses = mlir::operands(user).into_iter().enumerate().filter(|(_, used)| *used == value);
            uses.zip(rebuilt.into_iter().cycle())
                .for_each(|((operand, _), rebuilt)| mlir::set_operand(user, operand, rebuilt));
        }
        changed.insert(mlir::value_id(value));
    }
    for &(op, operand, ..) in &handed {
        let vector = mlir::operands(op)[operand];
        let ty = type_of(vector);
        let packed = before(op, vector, |plan| struct_for(ty).map(|_| to_struct(plan, 0, ty)))?;
        packed.into_iter().for_each(|packed| mlir::set_operand(op, operand, packed));
    }
    Ok(changed.len())
}
