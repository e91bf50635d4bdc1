//! A finding is an error just where stock MLIR and LLVM do get the kernel wrong.

use crate::support::stock_ptx;
use nvvm_ops::{FindingKind, Severity, context, harden, lint, parse_module, registry};

const HELPER: &str = r#"llvm.func internal @peek(%at: i32) -> i32 {
  %v = llvm.inline_asm "ld.shared.b32 $0, [$1];", "=r,r" %at : (i32) -> i32
  llvm.return %v : i32 }"#;

/// In a body, `PEEK` is a bare load, `SYNC` a bare barrier, `MMA` a product and `KEEP x` a store.
fn kernel(body: &str) -> String {
    let keep = |(number, part): (usize, &str)| match part.split_once(' ').filter(|_| number > 0) {
        Some((value, rest)) => format!("llvm.store volatile {value}, %out : i32, !llvm.ptr<1>\n{rest}"),
        None => part.into(),
    };
    let body = String::from_iter(format!("{body} ").split("KEEP ").enumerate().map(keep))
        .replace("PEEK", r#"llvm.inline_asm "ld.shared.b32 $0, [$1];", "=r,r""#)
        .replace("SYNC", r#"llvm.inline_asm has_side_effects "bar.sync 1;", "" : () -> ()"#)
        .replace("MMA", "nvvm.mma.sync A[%n] B[%n] C[%n, %n] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>,
            multiplicandAPtxType = #nvvm.mma_type<s8>, multiplicandBPtxType = #nvvm.mma_type<s8>, intOverflowBehavior = #nvvm.mma_int_overflow<wrapped>,
            shape = #nvvm.shape<m = 8, n = 8, k = 16>} : (i32, i32, i32) -> !llvm.struct<(i32, i32)>
            %x = llvm.extractvalue %d[0] : !llvm.struct<(i32, i32)>");
    format!(
        "{}\nllvm.func @k(%out: !llvm.ptr<1>, %s: !llvm.ptr<3>, %n: i32, %m: i32) attributes {{nvvm.kernel}} {{
          %lane = nvvm.read.ptx.sreg.laneid : i32  %block = nvvm.read.ptx.sreg.ctaid.x : i32
          %one = arith.constant 1 : i32
          %some = arith.cmpi eq, %lane, %one : i32  %all = arith.cmpi eq, %block, %one : i32
          {body}
          llvm.return }}\n",
        if body.contains("@peek") { HELPER } else { "" }
    )
}

fn worst(kernel: &str) -> Option<Severity> {
    let context = context();
    lint(&parse_module(&context, kernel, "k.mlir").unwrap(), &registry())
        .findings
        .iter()
        .map(|found| found.severity)
        .max()
}

/// Each body, with the order in which its PTX must have some words, and whether stock tools break that.
const CASES: [(&str, &str, bool); 15] = [
    (
        "%a = PEEK %n : (i32) -> i32 nvvm.barrier %b = PEEK %n : (i32) -> i32 KEEP %a KEEP %b",
        "ld.shared bar.sync ld.shared",
        true,
    ),
    (
        "%a = PEEK %n : (i32) -> i32 nvvm.barrier %b = PEEK %m : (i32) -> i32 KEEP %a KEEP %b",
        "ld.shared bar.sync ld.shared",
        false,
    ),
    (
        "%a = PEEK %n : (i32) -> i32 %b = PEEK %n : (i32) -> i32 nvvm.barrier KEEP %a KEEP %b",
        "ld.shared bar.sync",
        false,
    ),
    (
        "%p = arith.addi %n, %m : i32 %a = PEEK %p : (i32) -> i32 nvvm.barrier %q = arith.addi %n, %m : i32 %b = PEEK %q : (i32) -> i32 KEEP %a KEEP %b",
        "ld.shared bar.sync ld.shared",
        true,
    ),
    ("%a = llvm.call @peek(%n) : (i32) -> i32 nvvm.barrier KEEP %a", "ld.shared bar.sync", false),
    (
        "%a = llvm.call @peek(%n) : (i32) -> i32 nvvm.barrier %b = llvm.call @peek(%n) : (i32) -> i32 KEEP %a KEEP %b",
        "ld.shared bar.sync ld.shared",
        true,
    ),
    (
        "scf.for %i = %one to %m step %n : i32 { %a = PEEK %n : (i32) -> i32 nvvm.barrier KEEP %a }",
        "$L__BB0_2: ld.shared bar.sync",
        true,
    ),
    (
        "scf.for %i = %one to %m step %n : i32 { %a = PEEK %i : (i32) -> i32 nvvm.barrier KEEP %a }",
        "$L__BB0_2: ld.shared bar.sync",
        false,
    ),
    ("scf.if %some { KEEP %n } SYNC scf.if %some { KEEP %m }", "bar.sync", true),
    ("scf.if %some { KEEP %n } SYNC KEEP %m", "bar.sync", false),
    ("%v = llvm.load %s : !llvm.ptr<3> -> i32 SYNC scf.if %all { KEEP %v }", "ld.shared bar.sync", true),
    ("%d = MMA scf.if %some { KEEP %x }", "mma.sync bra", false),
    ("scf.if %some { KEEP %n } %d = MMA KEEP %x scf.if %some { KEEP %m }", "mma.sync", true),
    (
        "scf.for %i = %one to %m step %n : i32 { nvvm.barrier %a = PEEK %n : (i32) -> i32 KEEP %a }",
        "bar.sync ld.shared",
        false,
    ),
    (
        "%three = arith.constant 3 : i32 scf.for %i = %one to %three step %one : i32 { nvvm.barrier %a = PEEK %n : (i32) -> i32 KEEP %a }",
        "bar.sync ld.shared bar.sync ld.shared",
        true,
    ),
];

#[test]
fn the_severity_agrees_with_what_stock_tools_do() {
    for (body, order, goes_wrong) in CASES {
        let (kernel, wanted) = (kernel(body), Vec::from_iter(order.split(' ')));
        let ptx = stock_ptx("sm_80", &kernel);
        let seen =
            ptx.split_whitespace().filter_map(|word| wanted.iter().copied().find(|start| word.starts_with(start)));
        assert_eq!(Vec::from_iter(seen) != wanted, goes_wrong, "{body}\n{ptx}");
        assert_eq!(worst(&kernel), Some(if goes_wrong { Severity::Error } else { Severity::Warning }), "{body}");
    }
}

#[test]
fn a_test_that_a_whole_block_passes_or_fails_parts_no_lanes() {
    for body in [
        "scf.if %all { KEEP %n } SYNC scf.if %all { KEEP %m }",
        "scf.if %all { KEEP %n } %d = MMA scf.if %all { KEEP %x }",
    ] {
        assert_eq!(worst(&kernel(body)), Some(Severity::Warning), "{body}");
    }
}

#[test]
fn a_tensor_memory_load_as_assembly_needs_no_tie_and_an_imported_wait_counts() {
    let kinds = |load: &str| {
        let body = format!(
            "{load} llvm.call_intrinsic \"llvm.nvvm.tcgen05.wait.ld\"() : () -> () %w = llvm.add %v, %v : i32 KEEP %w"
        );
        let context = context();
        let mut module = parse_module(&context, &kernel(&body), "k.mlir").unwrap();
        let untied =
            |module: &_| lint(module, &registry()).findings.iter().any(|found| found.kind == FindingKind::UntiedResult);
        let before = untied(&module);
        harden(&mut module, &registry()).unwrap();
        [before, untied(&module)]
    };
    let assembly = r#"llvm.inline_asm has_side_effects "tcgen05.ld.sync.aligned.32x32b.x1.b32 { $0 }, [$1 + 0];", "=r,r" %n : (i32) -> i32"#;
    let native = "llvm.inttoptr %n : i32 to !llvm.ptr<6>  %v = nvvm.tcgen05.ld %t {shape = #nvvm.tcgen05_ldst_shape<shape_32x32b>} : i32";
    assert_eq!((kinds(&format!("%v = {assembly}")), kinds(&format!("%t = {native}"))), ([false; 2], [true, false]));
}

#[test]
fn nothing_can_call_a_kernel_however_it_is_marked() {
    let function = |convention: &str| format!("llvm.func {convention} @k() {{ nvvm.barrier llvm.return }}");
    assert_eq!((worst(&function("ptx_kernelcc")), worst(&function(""))), (None, Some(Severity::Warning)));
}
