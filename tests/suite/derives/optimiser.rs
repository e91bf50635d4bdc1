//! What the derives give an optimiser: accesses, a visitor over values, and pending results.

use crate::support::{kernel, ops};
use nvvm_ops::{
    Access, AtomicKind, EffectSet, Effects, ErrorKind, Lower, Lowered, OPS, Resource, Scalar, TmemAccess, TmemShape,
    ValueRole, VisitValues, prelude::*,
};

#[derive(Debug, PartialEq, Effects, Lower, VisitValues)]
enum Inst {
    #[nvvm(atom, kind = AtomicKind::Add, elem = Scalar::U32)]
    Add {
        #[nvvm(addr)]
        counter: usize,
        value: usize,
        l2_hint: Option<usize>,
        #[nvvm(result)]
        old: usize,
    },
    #[nvvm(tcgen05_ld, shape = TmemShape::S32x32b, num = 1)]
    Fetch(#[nvvm(addr)] usize, #[nvvm(result)] usize),
    #[nvvm(tcgen05_wait, kind = TmemAccess::Load)]
    Wait {
        pending: Vec<usize>,
        #[nvvm(result)]
        ready: Vec<usize>,
    },
    #[nvvm(nanosleep)]
    Sleep { nanoseconds: usize },
    #[nvvm(effects(reads(shared: from), writes(global: to, local)))]
    Move {
        from: usize,
        to: [usize; 1],
        #[nvvm(skip)]
        bytes: u32,
    },
    #[nvvm(effects(writes(global: 0)))]
    Store(usize, usize),
    #[nvvm(effects(unknown))]
    Call,
}

const ADD: Inst = Inst::Add { counter: 1, value: 2, l2_hint: None, old: 3 };

#[test]
fn an_access_names_its_operand_and_its_space() {
    let both = |resource| [Access::reading(resource).through("addr"), Access::writing(resource).through("addr")];
    assert_eq!(ADD.accesses(), both(Resource::Memory));
    assert_eq!(ADD.operand("addr"), Some(&1));
    let in_shared = ADD.query().unwrap().pointing("addr", Resource::Shared).unwrap();
    assert_eq!(in_shared.accesses(), both(Resource::Shared));
    assert_eq!(in_shared.effects().to_string(), "reads(shared), writes(shared)");
    assert_eq!(Inst::Fetch(0, 1).accesses(), [Access::reading(Resource::Tensor).through("addr")]);

    let moved = Inst::Move { from: 4, to: [5], bytes: 8 };
    let expected = [
        Access::reading(Resource::Shared).through("from"),
        Access::writing(Resource::Global).through("to"),
        Access::writing(Resource::Local),
    ];
    assert_eq!((moved.accesses(), moved.operand("to")), (expected.to_vec(), Some(&5)));
    assert_eq!(Inst::Store(6, 7).operand(Inst::Store(6, 7).accesses()[0].operand.unwrap()), Some(&6));
    assert_eq!(Inst::Call.accesses(), Access::all_in(EffectSet::UNKNOWN));
}

#[test]
fn a_space_that_the_operand_cannot_have_is_refused() {
    for (operand, space, message) in [
        ("addr", Resource::Tensor, "`atom` cannot have `addr` = ptr<tensor>"),
        ("addr", Resource::Barrier, "`Barrier` is not an address space"),
        ("adr", Resource::Global, "`atom` has no operand `adr`"),
    ] {
        let error = ADD.query().unwrap().pointing(operand, space).unwrap_err();
        assert!(error.kind() == ErrorKind::Argument && error.message().contains(message), "{error}");
    }
}

#[test]
fn the_accesses_of_each_op_are_its_reads_and_writes() {
    for op in OPS {
        let sum =
            |accesses: Vec<Access>| accesses.iter().fold(EffectSet::PURE, |all, access| all.and(access.effects()));
        assert_eq!(sum(op.query().accesses()), sum(Access::all_in(op.effects())), "{op:?}");
    }
}

#[test]
fn values_can_be_listed_and_replaced() {
    let mut seen = Vec::new();
    ADD.visit_values(|role, id| seen.push((role, *id)));
    assert_eq!(
        seen,
        [(ValueRole::Operand("addr"), 1), (ValueRole::Operand("value"), 2), (ValueRole::Result("old"), 3)]
    );
    let mut wait = Inst::Wait { pending: vec![1, 2], ready: vec![3, 4] };
    wait.visit_values_mut(|role, id| *id += if matches!(role, ValueRole::Operand(_)) { 10 } else { 20 });
    assert_eq!((wait.operands(), wait.results()), (vec![&11, &12], vec![&23, &24]));
    assert_eq!(Inst::Move { from: 4, to: [5], bytes: 8 }.operands(), [&4, &5]);
}

#[test]
fn an_asynchronous_result_stays_pending_until_its_wait() {
    let context = nvvm_ops::context();
    let built = kernel(&context, "sm_100a", &["!llvm.ptr<6>"], |b, p| {
        let mut values = vec![Lowered::Ready(p[0])];
        let mut lower = |inst: Inst| inst.lower_pending(b, |id| values[*id]).map(|new| values.extend(new.unwrap()));
        lower(Inst::Fetch(0, 1))?;
        let before = ops(b.block()).len();
        let error = lower(Inst::Sleep { nanoseconds: 1 }).unwrap_err();
        assert_eq!(error.message(), "`nanosleep` cannot have a pending value as `nanoseconds`");
        assert_eq!((error.kind(), ops(b.block()).len()), (ErrorKind::Argument, before));
        lower(Inst::Wait { pending: vec![1], ready: vec![2] })?;
        lower(Inst::Sleep { nanoseconds: 2 })?;
        assert!(matches!(values[..], [_, Lowered::Pending(_), Lowered::Ready(_)]));
        assert!(Inst::Call.lower_pending(b, |id| values[*id])?.is_none());
        Ok(())
    });
    assert!(built.unwrap().compile_to_ptx().unwrap().contains("tcgen05.wait::ld"));
}

/// Written as it was before there were accesses.
struct ByHand;

impl Effects for ByHand {
    fn effects(&self) -> EffectSet {
        EffectSet::reading(Resource::Cluster).and(EffectSet::writing(Resource::Memory))
    }
}

#[test]
fn a_hand_written_impl_gets_cautious_accesses() {
    assert_eq!(ByHand.accesses(), [Access::reading(Resource::Cluster), Access::writing(Resource::Memory)]);
}
