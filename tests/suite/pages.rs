//! The Rust in the docs compiles, and builds kernels that assemble.

#[allow(dead_code)]
mod blocks {
    include!(concat!(env!("OUT_DIR"), "/pages.rs"));
}

use crate::support::{kernel, read, target};
use blocks::*;
use nvvm_ops::{Cursor, Result, Value, prelude::*};

#[track_caller]
fn assert_builds(
    gpu: &str,
    types: &[&str],
    instruction: &str,
    body: impl for<'c, 'a> FnOnce(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<()>,
) {
    let ptx = kernel(&nvvm_ops::context(), gpu, types, body).unwrap().compile_to_ptx().unwrap();
    assert!(ptx.contains(instruction), "{ptx}");
    nvvm_ops::assemble(&ptx, target(gpu)).unwrap();
}

#[test]
fn whole_kernels() {
    let ptx = kernels_1::norms().unwrap();
    assert!(ptx.contains(".entry norms") && ptx.contains("mul.rn.f32"), "{ptx}");
    nvvm_ops::assemble(&ptx, target("sm_80")).unwrap();
}

#[test]
fn parts_of_kernels() {
    let [global, shared, tensor] = ["!llvm.ptr<1>", "!llvm.ptr<3>", "!llvm.ptr<6>"];
    assert_builds("sm_103a", &[global, tensor], "tcgen05.ld.red", |b, p| {
        b.store(p[0], getting_started_1::row_peak(b, p[1])?)
    });
    assert_builds("sm_90a", &[global, "i64", "i32"], "wgmma.mma_async", |b, p| {
        b.store(p[0], kernels_2::multiply(b, p[1], p[1], p[2])?)
    });
    assert_builds("sm_80", &[global, "i32"], "ex2", |b, p| {
        b.store(p[0], ordinary_ops_1::weight(b, p[0].try_into()?, p[1].try_into()?)?)
    });
    assert_builds("sm_80", &[global, shared], "mma.sync", |b, p| {
        b.store(p[0], ordinary_ops_2::scores(b, p[1], p[1])?[0])
    });
    assert_builds("sm_100a", &[tensor, "i64"], "block16", |b, p| descriptors_1::products(b, p[0], p[1], p[0]));
}

#[test]
fn launches() {
    readme_1::main().unwrap();
    launching_1::scale_doubles().unwrap();
}

#[test]
fn mending() {
    let weak = read("hazards/merged-ld-red.mlir");
    assert!(!weak.contains("has_side_effects") && nvvm_opt_1::mended(&weak).unwrap().contains("has_side_effects"));
}
