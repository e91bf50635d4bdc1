//! When the optimiser folds a `bitcast` between vectors, it takes the one's lanes to be a whole number of the other's.
//! So a `<2 x i24>` becomes two `i16` in place of three. It also makes such casts itself, when it cuts an `i24` out of
//! the `i48` that a vector was cast to.
//!
//! The bits pass through an annotation, which the optimiser cannot see through and the code generator drops. The same
//! fold is reached in three more ways:
//! - A cast that is a constant expression is worked out here.
//! - A variable that holds such a vector becomes bytes, since a load from it is folded as a cast.
//! - A struct or an array that holds one is loaded and stored part by part, so that the vector is annotated too.

use super::{
    Outcome,
    initial_values::as_bytes,
    support::{holds, inside},
};
use crate::ffi::llvm::{Builder, Instruction, Layout, Machine, Module, Op, Shape, Type, Value};
use nvvm_model::op::Space;

fn is_vector(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Vector(..))
}

fn has_odd_width(ty: Type) -> bool {
    matches!(ty.lane().shape(), Shape::Int(bits) if !bits.is_power_of_two())
}

fn holds_odd_lanes(ty: Type) -> bool {
    holds(ty, &|part| is_vector(part) && has_odd_width(part))
}

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let layout = module.layout();
    fold_constant_casts(module, &layout);
    as_bytes(module, &layout, |variable| holds_odd_lanes(variable.content_type()))?;
    split_aggregates(module, &layout);
    module.replace(&[Op::BITCAST, Op::LOAD, Op::STORE], |b, old| {
        let (first, to) = (old.value().operand(0)?, old.value().llvm_type());
        let types = [first.llvm_type(), to];
        let vector = types.into_iter().find(|ty| is_vector(*ty)).filter(|_| types.into_iter().any(has_odd_width))?;
        let whole = b.int(layout.bits(vector) as u32);
        Some(match old.op() {
            Op::STORE => b.store(hidden(b, first, whole), old.address()?, old.alignment()).behave_like(old).value(),
            Op::LOAD => {
                let loaded = b.load(whole, first, old.alignment()).behave_like(old).value();
                b.cast(Op::BITCAST, hidden(b, loaded, whole), to)
            }
            _ => b.cast(Op::BITCAST, hidden(b, first, whole), to),
        })
    });
    Ok(())
}

fn hidden<'m>(b: &Builder<'m>, value: Value<'m>, whole: Type<'m>) -> Value<'m> {
    let (bits, text) = (b.cast(Op::BITCAST, value, whole), b.pointer(Space::Generic as u32));
    b.intrinsic("llvm.annotation", &[whole, text], &[bits, text.zero(), text.zero(), b.int(32).zero()]).value()
}

fn fold_constant_casts(module: &Module, layout: &Layout) {
    let b = module.builder();
    let casts = module.constant_expressions().into_iter().filter(|cast| cast.op() == Some(Op::BITCAST));
    // Only casts of plain numbers are folded, so none of them holds another, which replacing would free.
    let pairs = Vec::from_iter(casts.filter_map(|cast| Some((cast, folded(&b, layout, cast)?))));
    pairs.into_iter().for_each(|(cast, value)| cast.replace_uses(value));
}

fn folded<'m>(b: &Builder<'m>, layout: &Layout, cast: Value<'m>) -> Option<Value<'m>> {
    let (source, to) = (cast.operand(0)?, cast.llvm_type());
    let from = source.llvm_type();
    if !(is_vector(from) && is_vector(to) && (has_odd_width(from) || has_odd_width(to))) {
        return None;
    }
    let [whole, old_lane, new_lane] = [to, from.lane(), to.lane()].map(|ty| b.int(layout.bits(ty) as u32));
    let start = |ty, index| whole.number(layout.start(ty, index) as i64);
    let bits = (0..from.parts()).try_fold(whole.zero(), |bits, index| {
        let lane = source.constant_part(index).filter(|lane| !lane.is_symbolic())?;
        let own = if lane.is_undefined() { old_lane.zero() } else { b.cast(Op::BITCAST, lane, old_lane) };
        Some(b.binary(Op::OR, bits, b.binary(Op::SHL, b.cast(Op::ZEXT, own, whole), start(from, index))))
    })?;
    let lane = |index| b.cast(Op::BITCAST, b.resize(b.binary(Op::LSHR, bits, start(to, index)), new_lane), to.lane());
    Some(b.gather(to, (0..to.parts()).map(lane)))
}

fn split_aggregates(module: &mut Module, layout: &Layout) {
    module.replace(&[Op::LOAD, Op::STORE], |b, old| {
        let stored = old.value().operand(0).filter(|_| old.op() == Op::STORE);
        let ty = stored.unwrap_or(old.value()).llvm_type();
        (!is_vector(ty) && holds_odd_lanes(ty)).then(|| by_parts(b, layout, old, (ty, stored), 0))
    });
}

/// Does what `old` does to the part of type `ty` at this offset. Gives the loaded part, or the last store.
fn by_parts<'m>(
    b: &Builder<'m>,
    layout: &Layout,
    old: Instruction<'m>,
    (ty, stored): (Type<'m>, Option<Value<'m>>),
    offset: u64,
) -> Value<'m> {
    if is_vector(ty) || !holds_odd_lanes(ty) || ty.parts() == 0 {
        let (address, alignment) = inside(b, old, offset);
        let new = stored.map_or_else(|| b.load(ty, address, alignment), |value| b.store(value, address, alignment));
        return new.behave_like(old).value();
    }
    let parts = Vec::from_iter((0..ty.parts()).map(|index| {
        let part = (ty.part(index), stored.map(|whole| b.part(whole, index)));
        by_parts(b, layout, old, part, offset + layout.start(ty, index) / 8)
    }));
    if stored.is_some() { parts[parts.len() - 1] } else { b.gather(ty, parts) }
}
