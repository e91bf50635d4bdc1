//! The `Effects` and `Lower` derives.

mod folding;
mod optimiser;

use crate::support::{kernel, target};
use nvvm_model::op::{Role, Search, Step, Value, Variant};
use nvvm_ops::{Effects, GridDependency, Lower, MmaType, OPS, Query, ReduxKind, Resource, ShflKind};

#[derive(Clone, Copy)]
struct Id(usize);

#[derive(Effects, Lower)]
enum Inst {
    #[nvvm(shfl_sync)]
    Shuffle { kind: ShflKind, mask: Id, value: Id, offset: Id, clamp: Id, validity: bool },
    #[nvvm(clock64)]
    Now,
    #[nvvm(tid_x)]
    Thread {
        range: Option<std::ops::Range<i64>>,
        #[nvvm(skip)]
        _note: &'static str,
    },
    #[nvvm(redux_sync)]
    Reduce(#[nvvm(mask)] Id, #[nvvm(value)] Id, #[nvvm(kind)] ReduxKind),
    #[nvvm(griddepcontrol)]
    Grid { kind: GridDependency },
    #[nvvm(tma_load)]
    Copy { dst: Id, map: Id, coords: Vec<Id>, barrier: Id, multicast: Option<Id> },
    #[nvvm(effects(pure))]
    Add,
    #[nvvm(effects(reads(global), writes(shared, local), convergent))]
    Stage,
}

#[derive(Effects, Lower)]
#[nvvm(cp_async_wait, id = V)]
struct Wait<V> {
    pending: u32,
    #[nvvm(skip)]
    _after: V,
}

#[test]
fn effects_follow_the_op_and_its_fields() {
    let thread = Inst::Thread { range: None, _note: "" };
    assert!(
        thread.is_speculatable()
            && Inst::Add.is_speculatable()
            && !Inst::Now.is_mergeable()
            && !Inst::Now.is_removable()
    );
    assert!(Inst::Reduce(Id(0), Id(0), ReduxKind::Add).is_convergent());
    assert_eq!(Inst::Stage.effects().to_string(), "reads(global), writes(shared, local), convergent");
    let writes_memory = |kind| Inst::Grid { kind }.effects().writes(Resource::Global);
    assert!(writes_memory(GridDependency::Wait) && !writes_memory(GridDependency::LaunchDependents));
    assert!(!Wait { pending: 1, _after: () }.is_removable());
}

#[test]
fn target_support_follows_the_fields() {
    let reduce = |kind| Inst::Reduce(Id(0), Id(0), kind);
    assert!(reduce(ReduxKind::Add).supports(target("sm_120a")) && !reduce(ReduxKind::Add).supports(target("sm_75")));
    assert!(
        reduce(ReduxKind::Fmax).supports(target("sm_100a")) && !reduce(ReduxKind::Fmax).supports(target("sm_120a"))
    );
    assert!(Inst::Add.supports(target("sm_50")));
    let copy = |rank| Inst::Copy { dst: Id(0), map: Id(0), coords: vec![Id(0); rank], barrier: Id(0), multicast: None };
    assert!(copy(5).supports(target("sm_90")) && !copy(2).supports(target("sm_80")));
    assert_eq!(copy(6).check(target("sm_90")).unwrap_err().field(), Some("coords"));
}

#[derive(Effects)]
enum Hopper {
    #[nvvm(wgmma_mma_async, type_a = MmaType::F16, type_b = MmaType::F16, type_d = MmaType::F32)]
    Product { acc: Id, a: Id, b: Id, n: u32 },
    #[nvvm(wgmma_wait, groups = 0)]
    Wait { pending: Vec<Id> },
}

#[test]
fn an_op_with_a_tied_result_is_judged_like_any_other() {
    let product = |n| Hopper::Product { acc: Id(0), a: Id(1), b: Id(2), n };
    for inst in [product(64), Hopper::Wait { pending: vec![Id(3)] }] {
        inst.check(target("sm_90a")).unwrap();
        assert!(inst.check(target("sm_90")).unwrap_err().message().contains("is not available on sm_90"));
    }
    assert_eq!(product(63).check(target("sm_90a")).unwrap_err().field(), Some("n"));
}

/// The question that a derive asks for this call: it knows the attributes, and how many values each operand has.
fn as_derived(variant: &Variant) -> Query {
    variant.fields().enumerate().fold(Query::call(variant.op), |query, (index, (field, value))| match field.role {
        Role::Operand => query.operand(index, value.types().len()),
        _ if field.is_result() || variant.eval(&field.default).same(value) => query,
        _ => query.set(index, Value::clone(value)),
    })
}

#[test]
fn what_a_builder_accepts_a_derive_accepts() {
    nvvm_model::support::parallel(OPS, |op| {
        let mut targets = std::collections::HashMap::new();
        Search::new(op).walk(&mut |variant, whole| {
            if whole {
                let query = as_derived(variant);
                assert!(query.effects().contains(variant.effects()), "{variant}");
                // Every target for the first variant with these needs, and after that the oldest.
                let is_first = !targets.contains_key(&variant.needs());
                let all = targets.entry(variant.needs()).or_insert_with_key(|needs| needs.targets(op.platform));
                for gpu in all.iter().take(if is_first { usize::MAX } else { 1 }) {
                    query.check(*gpu).unwrap_or_else(|error| panic!("{variant} on {gpu}: {error}"));
                }
            }
            Step::Descend
        });
    });
}

#[test]
fn lower_builds_what_the_builders_do() {
    use nvvm_ops::prelude::*;
    let context = nvvm_ops::context();
    let types = ["i32", "f32", "!llvm.ptr<7>", "!llvm.ptr", "!llvm.ptr<3>", "i16"];
    let derived = kernel(&context, "sm_90", &types, |b, p| {
        let program = [
            Inst::Shuffle {
                kind: ShflKind::Up,
                mask: Id(0),
                value: Id(1),
                offset: Id(0),
                clamp: Id(0),
                validity: true,
            },
            Inst::Thread { range: Some(0..64), _note: "" },
            Inst::Copy { dst: Id(2), map: Id(3), coords: vec![Id(0); 2], barrier: Id(4), multicast: Some(Id(5)) },
            Inst::Add,
        ];
        let counts = program.map(|inst| inst.lower(b, |id| p[id.0]).unwrap().map(|results| results.len()));
        assert_eq!(counts, [Some(2), Some(1), Some(0), None]);
        assert_eq!(
            Inst::Reduce(Id(0), Id(1), ReduxKind::Add).lower(b, |id| p[id.0]).unwrap_err().field(),
            Some("value")
        );
        Wait { pending: 1, _after: 0 }.lower(b, |id| p[*id]).map(drop)
    });
    let direct = kernel(&context, "sm_90", &types, |b, p| {
        b.shfl_sync(p[0], p[1], p[0], p[0], ShflKind::Up).validity(true).build()?;
        b.tid_x().range(0..64).build()?;
        b.tma_load(p[2], p[3], &[p[0]; 2], p[4]).multicast(p[5]).build()?;
        b.cp_async_wait(1).build()
    });
    assert_eq!(derived.unwrap().to_string(), direct.unwrap().to_string());
}
