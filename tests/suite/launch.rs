//! A kernel's launch attributes and parameters, and where an op may stand: in the builders and on parsed IR.

use crate::support::{kernel, target};
use nvvm_ops::{melior::dialect::llvm, melior::ir::BlockLike, prelude::*, *};

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, kind: ErrorKind, words: &str) {
    let error = outcome.err().unwrap_or_else(|| panic!("accepted, where `{words}` was expected"));
    assert!(error.kind() == kind && error.to_string().contains(words), "{:?}: {error}", error.kind());
}

/// The PTX of some MLIR text, once ptxas has accepted it.
fn compiled(gpu: Target, text: &str) -> Result<String> {
    let context = context();
    let ptx = compile_to_ptx(&parse_module(&context, text, "k.mlir")?, &registry(), Some(gpu))?.concat();
    assemble(&ptx, gpu).unwrap();
    Ok(ptx)
}

fn with_attributes(gpu: Target, attributes: &str) -> Result<String> {
    compiled(gpu, &format!("llvm.func @k() attributes {{nvvm.kernel, {attributes}}} {{ llvm.return }}"))
}

type Setting = for<'m, 'c> fn(KernelBuilder<'m, 'c>) -> KernelBuilder<'m, 'c>;

fn built(gpu: Target, setting: Setting) -> Result<String> {
    let context = context();
    let module = GpuModule::new(&context, &registry(), gpu)?;
    setting(module.kernel("k")).body(|_, _| Ok(()))?;
    let ptx = module.compile_to_ptx().unwrap();
    assemble(&ptx, gpu).unwrap();
    Ok(ptx)
}

#[test]
fn the_builders_and_check_refuse_the_same_bounds() {
    let cases: [(Setting, &str, &str); 8] = [
        (|k| k.threads([1, 1, 65]), "nvvm.reqntid = array<i32: 1, 1, 65>", "at most 64 in z"),
        (|k| k.threads([32, 33, 1]), "nvvm.reqntid = array<i32: 32, 33>", "1 to 1024 in all"),
        (|k| k.max_threads([0, 1, 1]), "nvvm.maxntid = array<i32: 0>", "1 to 1024 in all"),
        (|k| k.threads([u32::MAX, u32::MAX, 1]), "nvvm.reqntid = array<i32: -1, -1>", "1 to 1024 in all"),
        (|k| k.cluster([4, 4, 2]), "nvvm.cluster_dim = array<i32: 4, 4, 2>", "1 to 16 in all"),
        (|k| k.cluster([2, 0, 1]), "nvvm.cluster_dim = array<i32: 2, 0, 1>", "1 to 16 in all"),
        (|k| k.max_registers(256), "nvvm.maxnreg = 257 : i32", "may be 1..=255"),
        (|k| k.min_blocks(0), "nvvm.minctasm = 0 : i32", "may be 1..=32"),
    ];
    for (setting, attribute, help) in cases {
        assert_refused(built(target("sm_90"), setting), ErrorKind::Argument, help);
        assert_refused(with_attributes(target("sm_90"), attribute), ErrorKind::Argument, help);
    }
}

#[test]
fn bounds_at_their_limits_compile() {
    let ptx = built(target("sm_90"), |k| k.threads([16, 1, 64]).cluster([4, 2, 2])).unwrap();
    assert!(ptx.contains(".reqntid 16, 1, 64") && ptx.contains(".reqnctapercluster 4, 2, 2"), "{ptx}");
    // This bound is on the product alone.
    assert!(built(target("sm_90"), |k| k.max_threads([1, 1, 128])).unwrap().contains(".maxntid 1, 1, 128"));
}

#[test]
fn attributes_that_ptxas_refuses_together_are_refused() {
    for both in [
        "nvvm.reqntid = array<i32: 32>, nvvm.maxntid = array<i32: 32>",
        "nvvm.cluster_dim = array<i32: 2>, nvvm.cluster_max_blocks = 2 : i32",
    ] {
        assert_refused(with_attributes(target("sm_90"), both), ErrorKind::Argument, "k.mlir:1:1: `k` has both");
    }
}

#[test]
fn cluster_attributes_need_their_gpu_and_version() {
    for attribute in ["nvvm.cluster_dim = array<i32: 2>", "nvvm.cluster_max_blocks = 2 : i32"] {
        assert_refused(with_attributes(target("sm_80"), attribute), ErrorKind::Target, "PTX 7.8 and sm_90");
    }
    let as_clusters = "nvvm.blocksareclusters, nvvm.reqntid = array<i32: 32>, nvvm.cluster_dim = array<i32: 2>";
    let too_old = target("sm_90").with_ptx(PtxVersion::new(8, 8));
    assert_refused(with_attributes(too_old, as_clusters), ErrorKind::Target, "PTX 9.0");
    assert!(with_attributes(target("sm_90"), as_clusters).unwrap().contains(".version 9.0"));
}

#[test]
fn large_parameters_raise_the_version_up_to_a_limit() {
    let version =
        |setting: Setting| built(target("sm_80"), setting).unwrap().split(".version ").nth(1).unwrap()[..3].to_string();
    assert_eq!(version(|k| k.grid_constant(4096, 4).grid_constant(256, 4)), "7.7");
    assert_eq!(version(|k| k.grid_constant(4096, 4).grid_constant(257, 4)), "8.1");
    let too_many = built(target("sm_80"), |k| (0..8).fold(k, |k, _| k.grid_constant(4096, 4)));
    assert_refused(too_many, ErrorKind::Argument, "`k` has 32768 bytes of parameters");
    let padded =
        "llvm.func @k(%a: i8, %b: !llvm.ptr {llvm.byval = !llvm.array<1024 x struct<(i8, ptr<1>, vector<4xf32>)>>})
        attributes {nvvm.kernel} { llvm.return }";
    assert_refused(compiled(target("sm_80"), padded), ErrorKind::Argument, "`k` has 32784 bytes of parameters");
}

#[test]
fn nothing_is_built_after_a_terminator() {
    let context = context();
    let module = kernel(&context, "sm_80", &[], |b, _| {
        b.tid_x().build()?;
        b.block().append_operation(llvm::r#return(None, b.location()));
        assert_refused(
            b.tid_x().build(),
            ErrorKind::Ir,
            "`read.ptx.sreg.tid.x` after the block's terminator, `llvm.return`",
        );
        assert_refused(b.constant(1), ErrorKind::Ir, "after the block's terminator");
        Ok(())
    });
    assert!(module.unwrap().compile_to_ptx().unwrap().contains(".entry k"));
}

#[test]
fn an_op_outside_a_function_is_named() {
    let outcome = compiled(target("sm_80"), "llvm.func @f()\nnvvm.barrier0");
    assert_refused(outcome, ErrorKind::Ir, "k.mlir:2:1: `nvvm.barrier0` is outside any function");
}

#[test]
fn the_full_range_is_no_range_and_the_empty_one_is_refused() {
    let context = context();
    let module = kernel(&context, "sm_80", &[], |b, _| {
        assert_refused(b.tid_x().range(5..5).build(), ErrorKind::Argument, "cannot have `range`");
        b.tid_x().range(0..1 << 32).build().map(drop)
    });
    assert!(!module.unwrap().to_string().contains("range"));
    let read = |register: &str, end: u32| {
        let read = format!("%v = nvvm.read.ptx.sreg.{register} range <i32, {end}, {end}> : i32");
        compiled(target("sm_80"), &format!("llvm.func @k() -> i32 {{ {read} llvm.return %v : i32 }}"))
    };
    assert!(read("tid.x", u32::MAX).unwrap().contains("%tid.x") && read("smid", u32::MAX).unwrap().contains("%smid"));
    assert_refused(read("tid.x", 0), ErrorKind::Argument, "cannot have `range`");
}

#[test]
fn registers_are_resized_only_where_ptxas_obeys() {
    let with = |attributes: &str| {
        let text = format!(
            "llvm.func internal @shrink() {{ nvvm.setmaxregister decrease 40 llvm.return }}
            llvm.func @k() attributes {{nvvm.kernel{attributes}}} {{ llvm.call @shrink() : () -> () llvm.return }}"
        );
        compiled(target("sm_90a"), &text)
    };
    for ignored in ["", ", nvvm.reqntid = array<i32: 128>", ", nvvm.minctasm = 1 : i32"] {
        assert_refused(with(ignored), ErrorKind::Argument, "ptxas ignores `setmaxregister`, since `k` does not fix");
    }
    for obeyed in [", nvvm.maxnreg = 64 : i32", ", nvvm.maxntid = array<i32: 128>, nvvm.minctasm = 1 : i32"] {
        assert!(with(obeyed).unwrap().contains("setmaxnreg.dec"));
    }
}
