//! A vector that is still being written goes through a branch or a loop as a struct of its lanes.
//! LLVM keeps a vector's lanes in pairs, and the move that pairs them would read them.

use nvvm_model::{
    op::{Scalar, Ty},
    plan::{Id, Plan},
};

/// The struct in which a pending value of this type is carried, if it needs one.
pub fn struct_for(ty: Ty) -> Option<Ty> {
    match ty {
        Ty::Vector(count @ 2.., lane) if lane.bits() == 32 => Some(Ty::Struct(count, None, lane)),
        _ => None,
    }
}

pub fn lanes(plan: &mut Plan, vector: Id, count: u16, lane: Scalar) -> Vec<Id> {
    let one = |index: u16| {
        let index = plan.constant(Ty::I32, index.into());
        plan.value("llvm.extractelement", &[vector, index], vec![], Ty::Scalar(lane))
    };
    (0..count).map(one).collect()
}

pub fn vector_of(plan: &mut Plan, lanes: &[Id], ty: Ty) -> Id {
    let empty = plan.value("llvm.mlir.poison", &[], vec![], ty);
    (0..).zip(lanes).fold(empty, |vector, (index, lane)| {
        let index = plan.constant(Ty::I32, index);
        plan.value("llvm.insertelement", &[vector, *lane, index], vec![], ty)
    })
}

/// A value of type `ty` as it is carried while it is pending.
pub fn to_struct(plan: &mut Plan, value: Id, ty: Ty) -> Id {
    let Some(members @ Ty::Struct(count, _, lane)) = struct_for(ty) else { return value };
    let lanes = lanes(plan, value, count, lane);
    plan.pack(&lanes, &members.mlir())
}

/// The value of type `ty` that [`to_struct`] was given.
pub fn from_struct(plan: &mut Plan, carried: Id, ty: Ty) -> Id {
    let Some(members @ Ty::Struct(count, ..)) = struct_for(ty) else { return carried };
    let lanes: Vec<Id> = (0..count.into()).map(|index| plan.extract_member(carried, index, members.member())).collect();
    vector_of(plan, &lanes, ty)
}
