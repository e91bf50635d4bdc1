//! The target, the PTX version, failures, and LLVM IR from MLIR.

use super::{compile, kernel, line, parse};
use crate::support::{Hazard, TOOLS, opt, target};
use nvvm_ops::{CompileOptions, ErrorKind};

fn header(ptx: &str) -> Vec<&str> {
    ptx.lines().filter_map(|line| line.strip_prefix(".version ").or(line.strip_prefix(".target "))).collect()
}

#[test]
fn the_target_is_the_irs_own_and_its_version_is_raised_to_what_the_code_needs() {
    let own = |body: &str| {
        let text = kernel(body).replacen(" {", " \"target-cpu\"=\"sm_80\" \"target-features\"=\"+ptx72,+sm_80\" {", 1);
        let ptx = parse(&text).compile_with(&nvvm_ops::registry(), &CompileOptions::new()).unwrap();
        nvvm_ops::assemble(&ptx, target("sm_80")).unwrap();
        header(&ptx).join(" ")
    };
    assert_eq!(own(""), "7.2 sm_80");
    assert_eq!(
        own("  %a = call i32 asm sideeffect \"ld.global.L2::128B.b32 $0, [$1];\", \"=r,l\"(ptr addrspace(1) %out)"),
        "7.4 sm_80"
    );
    // A stack that grows needs PTX 7.3, which only LLVM knows.
    assert_eq!(own("  %a = alloca i32, i32 %n\n  store volatile ptr %a, ptr addrspace(1) %out"), "7.3 sm_80");

    let error = parse(&kernel("")).compile_with(&nvvm_ops::registry(), &CompileOptions::new()).unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Target, "nothing says which GPU to compile for"));
    let error = compile(&format!("target triple = \"x86_64-unknown-linux-gnu\"\n{}", kernel("")), "sm_80").unwrap_err();
    assert!(error.kind() == ErrorKind::Target && error.message().contains("x86_64"), "{error}");
}

#[test]
fn a_failure_names_its_instruction_and_its_line() {
    let cases = [
        (
            "%a = call i32 @llvm.nvvm.read.ptx.sreg.clusterid.x()",
            ErrorKind::Target,
            "`read.ptx.sreg.clusterid.x` is not available",
        ),
        (
            "%a = call i32 asm \"mapa.shared::cluster.u32 $0, $1, 0;\", \"=r,r\"(i32 %n)",
            ErrorKind::Target,
            "is not available on sm_80",
        ),
        ("%a = call i32 @llvm.amdgcn.workitem.id.x()", ErrorKind::Ir, "cannot compile `llvm.amdgcn.workitem.id.x`"),
        ("%a = call i32 asm \"mov.b32 $0, $1;\", \"=r,n\"(i32 %n)", ErrorKind::Ir, "cannot compile `mov.b32`"),
        ("%a = call i32 @llvm.nvvm.next.year()", ErrorKind::Ir, "has no intrinsic `llvm.nvvm.next.year`"),
    ];
    for (call, kind, message) in cases {
        let body =
            format!("  store volatile i32 %n, ptr addrspace(1) %out\n  {call}\n  store i32 %a, ptr addrspace(1) %out");
        let error = compile(&(kernel(&body) + "declare i32 @llvm.nvvm.next.year()\n"), "sm_80").unwrap_err();
        assert!(error.kind() == kind && error.message().contains(message) && line(&error) == 3, "{error}");
    }
}

#[test]
fn an_intrinsic_has_the_needs_of_its_own_form_of_the_op() {
    let errors = |form: &str, offsets: &str, gpu: &str| {
        let operands = format!("ptr null, i32 %n, i32 %n, i32 %n, {offsets}, i64 0, i1 0");
        let call = format!("  call void @llvm.nvvm.cp.async.bulk.tensor.prefetch.{form}.3d({operands})");
        parse(&kernel(&call)).check(&nvvm_ops::registry(), Some(target(gpu)))
    };
    assert!(errors("im2col", "i16 0", "sm_90").is_empty());
    for (form, mode) in [("im2col.w", "im2col_w"), ("im2col.w.128", "im2col_w_128")] {
        assert!(errors(form, "i16 0, i16 0", "sm_100a").is_empty());
        let message = errors(form, "i16 0, i16 0", "sm_90")[0].to_string();
        assert!(message.contains(&format!("`mode` = {mode} is not available on sm_90")), "{message}");
    }
}

#[test]
fn a_short_pointer_keeps_its_size_in_memory() {
    let body = "  %p = load volatile ptr addrspace(3), ptr addrspace(1) %out\n  store volatile ptr addrspace(3) %p, ptr addrspace(3) %p";
    let ptx = compile(&format!("target datalayout = \"e-p3:32:32-i64:64\"\n{}", kernel(body)), "sm_80").unwrap();
    assert!(ptx.contains("ld.volatile.global.b32") && ptx.contains("st.volatile.shared.b32"), "{ptx}");
    nvvm_ops::assemble(&ptx, target("sm_80")).unwrap();
}

#[test]
fn llvm_ir_from_mlir_lints_clean_and_is_right_in_stock_llvm() {
    for name in ["duplicated-mma", "merged-asm-shared-load", "deleted-tcgen05-mma", "duplicated-ldmatrix-in-loop"] {
        let hazard = Hazard::named(name);
        let ran = opt(&["--emit", "llvm", "--target", hazard.target(), "-"], &hazard.text);
        assert_eq!(ran.status, Some(0), "{name}: {}", ran.err);
        let linted = opt(&["--lint", "--input-format", "llvm", "-"], &ran.out);
        assert_eq!((linted.status, linted.err.as_str()), (Some(0), ""), "{name}");
        let gpu = format!("-mcpu={}", hazard.target());
        let optimised = TOOLS.llvm_tool("opt", &["-O3", "-S", &gpu], &ran.out).unwrap();
        assert_eq!(
            hazard.complaint(&TOOLS.llvm_tool("llc", &["-mattr=+ptx88", &gpu], &optimised).unwrap()),
            None,
            "{name}"
        );
    }
}

#[test]
fn a_modules_own_question_about_precision_gets_stock_llvms_answer() {
    let body = "  %exact = call i32 @__nvvm_reflect(ptr @asked)\n  %code = add i32 %exact, 700\n  store i32 %code, ptr addrspace(1) %out";
    let declared = "@asked = private constant [17 x i8] c\"__CUDA_PREC_SQRT\\00\"\ndeclare i32 @__nvvm_reflect(ptr)\n";
    let ptx = compile(&(kernel(body) + declared), "sm_80").unwrap();
    assert!(ptx.contains(", 700;"), "{ptx}");
}
