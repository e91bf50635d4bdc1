//! Cursors before and after an op of finished code.

use super::{add_kernel, assert_error, both_ways, module, show};
use crate::support::{keep, ops, target};
use nvvm_ops::{
    Builder,
    ErrorKind::*,
    GpuModule, OpKind, Reader, StructureOps,
    melior::ir::{OperationRef, RegionLike, operation::OperationLike},
    prelude::*,
};

/// Every op inside `op`, in the order written.
fn inside<'c: 'a, 'a>(op: OperationRef<'c, 'a>) -> Vec<OperationRef<'c, 'a>> {
    let blocks = (0..op.region_count()).filter_map(|index| op.region(index).unwrap().first_block());
    blocks.flat_map(ops).flat_map(|op| [vec![op], inside(op)].concat()).collect()
}

/// Two ops with guards on each side, back to back.
fn guarded_pair(module: &GpuModule) {
    add_kernel(module, |b, (out, _, flag)| {
        b.if_(flag, |b| {
            let [first, second] = [0, 1].map(|_| b.movmatrix(b.constant(7)?).build());
            keep(b, first?, out);
            show(b, second?, out)
        })
    })
    .unwrap();
}

#[test]
fn nothing_is_put_between_an_op_and_its_guards() {
    let context = nvvm_ops::context();
    let (module, reader) = (module(&context, "sm_80"), Reader::new(&nvvm_ops::registry()));
    guarded_pair(&module);
    let builder = Builder::new(&context, target("sm_80"));
    let code = inside(module.module().as_operation());
    let moves: Vec<_> =
        code.iter().filter(|op| reader.op(op).and_then(OpKind::of) == Some(OpKind::Movmatrix)).collect();
    let guard = moves[0].next_in_block().unwrap();
    assert!(guard.to_string().contains("sideeffect"), "{module}");
    builder.before(*moves[0], &reader).unwrap().pmevent().mask(1).build().unwrap();
    builder.before(guard, &reader).unwrap().pmevent().mask(2).build().unwrap();
    let between = builder.after(*moves[0], &reader).unwrap();
    between.pmevent().mask(3).build().unwrap();
    between.for_(0, 2, 1).each(|b, _| b.pmevent().mask(4).build()).unwrap();
    builder.before(*moves[1], &reader).unwrap().pmevent().mask(5).build().unwrap();
    builder.after(*moves[1], &reader).unwrap().pmevent().mask(6).build().unwrap();
    for ptx in both_ways(module) {
        let name = |line: &str| match line.split_once("pmevent.mask") {
            Some((_, number)) => number.trim().chars().next(),
            None => line.contains("movmatrix").then_some('M'),
        };
        assert_eq!(ptx.lines().filter_map(name).collect::<String>(), "12M3445M6", "{ptx}");
    }
}

#[test]
fn a_new_builder_does_not_reuse_the_tag_of_another_arm() {
    let context = nvvm_ops::context();
    let (module, reader) = (module(&context, "sm_80"), Reader::new(&nvvm_ops::registry()));
    add_kernel(&module, |b, (_, _, flag)| b.if_else(flag, |b| b.activemask().build().map(drop), |_| Ok(()))).unwrap();
    let end = inside(module.module().as_operation()).into_iter().rfind(|op| op.to_string().contains("scf.yield"));
    Builder::new(&context, target("sm_80")).before(end.unwrap(), &reader).unwrap().activemask().build().unwrap();
    both_ways(module);
}

#[test]
fn a_cursor_in_the_middle_refuses_later_values_and_bare_exits() {
    let context = nvvm_ops::context();
    let (module, reader) = (module(&context, "sm_80"), Reader::new(&nvvm_ops::registry()));
    add_kernel(&module, |b, _| b.clock().build().map(drop)).unwrap();
    let code = inside(module.module().as_operation());
    let clock = *code.iter().find(|op| op.result_count() == 1).unwrap();
    let (time, builder) = (clock.result(0).unwrap(), module.builder());
    let b = builder.before(clock, &reader).unwrap();
    assert_error(b.sync_warp(time).build(), Argument, "a value is used before the op that makes it");
    assert_error(b.if_(true, |b| b.sync_warp(time).build()), Argument, "a value is used before the op that makes it");
    assert_error(b.return_(()), Ir, "`return_` would cut off the ops after it");
    let outcome = builder.after(*code.last().unwrap(), &reader).unwrap().clock().build();
    assert_error(outcome, Ir, "cannot build `read.ptx.sreg.clock` after the block's terminator, `llvm.return`");
    assert_error(builder.before(module.module().as_operation(), &reader), Ir, "`builtin.module` is in no block");
    builder.after(clock, &reader).unwrap().sync_warp(time).build().unwrap();
}
