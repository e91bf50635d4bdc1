//! Check and lint on IR that no builder wrote.

use crate::support::target;
use nvvm_ops::{FindingKind::*, *};

fn function(body: &str) -> String {
    format!(
        "llvm.func @k(%g: !llvm.ptr<1>, %s: !llvm.ptr<3>, %t: !llvm.ptr<6>, %r: i32, %l: i64, %f: f32) attributes {{nvvm.kernel}} {{\n{body}\nllvm.return }}"
    )
}

fn linted(text: &str) -> (Vec<FindingKind>, usize) {
    let context = context();
    let lint = lint(&parse_module(&context, text, "k.mlir").unwrap(), &registry());
    assert!(
        lint.findings
            .iter()
            .all(|finding| finding.location.is_some() && !finding.danger.is_empty() && !finding.fix.is_empty())
    );
    (lint.findings.iter().map(|finding| finding.kind).collect(), lint.unidentified)
}

fn asm(flags: &str, text: &str, constraints: &str) -> (Vec<FindingKind>, usize) {
    linted(&function(&format!("%a = llvm.inline_asm {flags} \"{text}\", \"{constraints}\" %r : (i32) -> i32")))
}

#[test]
fn assembly_is_recognised_however_it_is_written() {
    for text in [
        "mov.u32 $0, %clock;",
        "\\09mov.u32\\0A\\09$0 ,\\0A %smid ;",
        "{ .reg .pred p; setp.ne.u32 p, $1, 0; /* ; */ @!p mov.u32 $0, %globaltimer_lo; } // done",
        "again: cvt.u32.u64 $0, %clock64;",
    ] {
        assert_eq!(asm("", text, "=r,r").0, [WeakFlags], "{text}");
        assert_eq!(asm("has_side_effects", text, "=r,r").0, [], "{text}");
    }
    for text in
        ["tcgen05.ld.sync.aligned.32x32b.x1.b32 {$0}, [$1];", "tcgen05.ld.aligned.sync.x1.32x32b.b32\\09{$0},[$1];"]
    {
        assert_eq!(asm("has_side_effects", text, "=r,r").0, [WeakFlags, MissingGuard], "{text}");
        assert_eq!(asm("has_side_effects", text, "=r,r,~{memory}").0, [MissingGuard], "{text}");
    }
}

#[test]
fn harmless_and_unknown_assembly_is_not_flagged() {
    assert_eq!(asm("", "mov.u32 $0, %laneid; // mov.u32 $0, %clock;", "=r,r"), (vec![], 0));
    assert_eq!(asm("", "frobnicate.b32 $0, $1; brev.b32 $0, $0; brev.new.b32 $0, $0;", "=&r,r"), (vec![], 2));
}

#[test]
fn a_result_bound_as_an_input_is_found() {
    assert_eq!(asm("has_side_effects", "mov.u32 $1, %clock;", "=r,r").0, [ResultAsInput]);
    assert_eq!(asm("has_side_effects", "mov.u32 $1, %clock;", "=r,0").0, []);
}

#[test]
fn promised_loads_are_found_round_a_barrier_but_not_beside_one() {
    const KEEP: &str = "llvm.store %a, %s : i32, !llvm.ptr<3> llvm.store volatile %b, %s : i32, !llvm.ptr<3>";
    let load = |name: &str, mark: &str| format!("%{name} = llvm.load %g {mark} : !llvm.ptr<1> -> i32\n");
    let store = "llvm.store %r, %g : i32, !llvm.ptr<1>";
    let around =
        |mark: &str| function(&format!("{}{store}\nnvvm.barrier0\n{}{KEEP}", load("a", mark), load("b", mark)));
    assert_eq!(linted(&around("invariant")).0, [StaleLoad]);
    assert_eq!(linted(&around("").replace("%g: !llvm.ptr<1>", "%g: !llvm.ptr<1> {llvm.noalias}")).0, [StaleLoad]);
    assert_eq!(linted(&around("")).0, []);
    assert_eq!(linted(&around("invariant").replace(store, "")).0, []);
    assert_eq!(linted(&function(&format!("nvvm.barrier0\n{}", load("a", "invariant")))).0, []);
}

fn checked(gpu: &str, body: &str) -> Vec<String> {
    let context = context();
    let module = parse_module(&context, &function(body), "k.mlir").unwrap();
    check(&module, &registry(), Some(target(gpu))).iter().map(ToString::to_string).collect()
}

#[test]
fn check_names_the_place_and_what_is_allowed() {
    for (gpu, body, expected) in [
        (
            "sm_100a",
            "%v = nvvm.tcgen05.ld %t, %l {shape = #nvvm.tcgen05_ldst_shape<shape_16x32bx2>} : i32",
            "needs a constant for `offset`",
        ),
        (
            "sm_100a",
            "%n = llvm.mlir.constant(48 : i32) : i32 nvvm.tcgen05.alloc %s, %n : !llvm.ptr<3>, i32",
            "may be 32, 64, 128, 256, 512",
        ),
        (
            "sm_100a",
            "nvvm.tcgen05.shift %t {ctaGroup = #nvvm.cta_group<cta_2>} : !llvm.ptr<6>",
            "did you mean `group`?",
        ),
        ("sm_80", "%v = nvvm.read.ptx.sreg.tid.x : i64", "it gives i32"),
        ("sm_75", "%v = nvvm.redux.sync add %r, %r : i32 -> i32", "sm_80 or later"),
        ("sm_80", "llvm.inline_asm has_side_effects \"wgmma.fence.sync.aligned;\", \"\" : () -> ()", "sm_90a"),
    ] {
        let errors = checked(gpu, body);
        assert!(
            errors.len() == 1 && errors[0].starts_with("k.mlir:2:") && errors[0].contains(expected),
            "{body}: {errors:?}"
        );
    }
    assert_eq!(checked("sm_100a", "nvvm.tcgen05.alloc %s, %r : !llvm.ptr<3>, i32"), [""; 0]);
}

#[test]
fn an_op_that_leaves_its_types_for_mlir_to_infer_still_needs_its_guards() {
    let body = "%h = llvm.bitcast %r : i32 to vector<2xf16>
        %d = nvvm.mma.sync A[%h, %h] B[%h] C[%h, %h] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
            shape = #nvvm.shape<m = 16, n = 8, k = 8>} : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>";
    assert_eq!(linted(&function(body)).0, [MissingGuard]);
}

#[test]
fn a_module_with_no_hazard_is_not_changed() {
    let context = context();
    let body = "%a = nvvm.read.ptx.sreg.clock : i32 nvvm.barrier0 %b = nvvm.shfl.sync bfly %r, %f, %r, %r : f32 -> f32
        %c = llvm.inline_asm \"brev.b32 $0, $1;\", \"=r,r\" %r : (i32) -> i32";
    let mut module = parse_module(&context, &function(body), "k.mlir").unwrap();
    let before = module.as_operation().to_string();
    assert_eq!(harden(&mut module, &registry()).unwrap(), 0);
    assert_eq!(module.as_operation().to_string(), before);
}
