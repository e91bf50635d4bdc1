//! Typed parameters, helpers, and the module that each thing belongs to.

use super::{add_kernel, assert_error, below, both_ways, module, sum};
use crate::support::keep;
use nvvm_ops::{
    ErrorKind::*,
    GpuModule, StructureOps, Typed,
    kind::{Awaited, F32, Generic, Global, GridConstant, I16, I32, I64, Ptr, TensorMap},
    ops::WgmmaWait,
    prelude::*,
};

#[test]
fn a_kernel_gets_its_parameters_in_their_declared_shape() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_90");
    let kernel = module.kernel("k").threads([32, 1, 1]).params::<(TensorMap, [Ptr<Global>; 2], (F32, I64))>();
    kernel
        .body(|b, (map, [first, second], (x, n))| {
            let _: (Typed<Ptr<Generic>>, Typed<Ptr<Global>>) = (map, first);
            let _: (Typed<F32>, Typed<I64>) = (x, n);
            keep(b, x, second.value());
            Ok(())
        })
        .unwrap();
    for ptx in both_ways(module) {
        let loaded: Vec<bool> = (0..5).map(|index| ptx.contains(&format!("[k_param_{index}]"))).collect();
        assert!(ptx.contains(".align 64 .b8 k_param_0[128]") && loaded == [false, false, true, true, false], "{ptx}");
    }
}

#[test]
fn a_helper_returns_several_values_early_or_late() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_80");
    let search = module.function("search").signature::<(I32, I16), (I32, [I16; 1])>().body(|b, (start, tag)| {
        b.for_(0, 4, 1)
            .each(|b, step| b.if_else(below(b, sum(b, start, step)?, 10)?, |_| Ok(()), |b| b.return_((step, [tag]))))?;
        Ok((-1, [0]))
    });
    let search = search.unwrap();
    add_kernel(&module, |b, (out, ..)| {
        for start in [8, 0] {
            let (step, [tag]) = b.invoke(&search, (start, 77))?;
            keep(b, step, out);
            keep(b, tag, out);
        }
        Ok(())
    })
    .unwrap();
    assert!(!search.is_convergent());
    both_ways(module).iter().for_each(|ptx| assert_eq!(super::stored(ptx), Some(vec![2, 77, -1, 0]), "{ptx}"));
}

#[test]
fn a_helper_is_convergent_if_its_contents_are_and_may_stay_a_call() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_80");
    let inner = module.function("inner").never_inline().signature::<(), ()>().body(|b, ()| b.sync_threads().build());
    let inner = inner.unwrap();
    let outer = module.function("outer").signature::<(), ()>().body(|b, ()| b.invoke(&inner, ())).unwrap();
    add_kernel(&module, |b, (_, _, flag)| b.if_else(flag, |b| b.invoke(&outer, ()), |b| b.invoke(&outer, ()))).unwrap();
    assert!(inner.is_convergent() && outer.is_convergent());
    both_ways(module)
        .iter()
        .for_each(|ptx| assert!(ptx.contains("call") && ptx.matches("bar.sync").count() == 1, "{ptx}"));
}

#[test]
fn a_signature_that_cannot_be_is_refused() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_90a");
    let outcome = module.kernel("k").param::<I32>().params::<I32>().body(|_, _| Ok(()));
    assert_error(outcome, Argument, "`k` declares parameters or a result before `params`");
    let outcome = module.kernel("k").params::<Awaited<WgmmaWait, F32>>().body(|_, _| Ok(()));
    assert_error(outcome, Argument, "`k` cannot take a pending value");
    let outcome = module.kernel("k").params::<GridConstant<8, 3>>().body(|_, _| Ok(()));
    assert_error(outcome, Argument, "`k` cannot be aligned to 3");
    let outcome = module.function("f").signature::<TensorMap, ()>().body(|_, _| Ok(()));
    assert_error(outcome, Argument, "`f` cannot have a grid constant");
    let outcome = module.function("f").signature::<I32, F32>().body(|_, n| Ok(n.value()));
    assert_error(outcome, Argument, "the function is given (i32), but it returns (f32)");
    let helper = module.function("f").signature::<F32, ()>().body(|_, _| Ok(())).unwrap();
    let outcome = add_kernel(&module, |b, (_, n, _)| b.invoke(&helper, n.value()));
    assert_error(outcome, Argument, "`f` is given (i32), but it takes (f32)");
}

#[test]
fn nothing_can_be_used_in_a_module_that_does_not_declare_it() {
    let context = nvvm_ops::context();
    let declare = |module: &GpuModule, bytes: u32| {
        let helper = module.function("helper").signature::<(), ()>().body(|_, ()| Ok(())).unwrap();
        (
            helper,
            module.function("plain").body(|_, _| Ok(None)).unwrap(),
            module.shared_memory("tile", bytes, 4).unwrap(),
        )
    };
    let (helper, plain, tile) = declare(&module(&context, "sm_80"), 64);
    let other = module(&context, "sm_80");
    let refused =
        |name: &str, outcome| assert_error::<()>(outcome, Argument, &format!("`{name}` belongs to another module"));
    refused("helper", add_kernel(&other, |b, _| b.invoke(&helper, ())));
    refused("plain", add_kernel(&other, |b, _| b.call(&plain, &[]).map(drop)));
    refused("tile", add_kernel(&other, |b, _| b.address_of(&tile).map(drop)));

    declare(&other, 32);
    refused("helper", add_kernel(&other, |b, _| b.invoke(&helper, ())));
    refused("tile", add_kernel(&other, |b, _| b.address_of(&tile).map(drop)));
    // The release took these by name, so one that is declared just the same here keeps working.
    add_kernel(&other, |b, _| b.call(&plain, &[]).map(drop)).unwrap();
}
