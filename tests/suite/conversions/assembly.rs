//! Assembly that LLVM would pass on wrongly, or that ptxas is sure to refuse.

use super::{
    compiled,
    versions::{llvm_kernel, mlir_kernel},
};
use crate::support::{TOOLS, opt};

/// A kernel in each IR that runs `text` on a global pointer and a word.
fn in_both(text: &str, constraints: &str) -> [String; 2] {
    [
        llvm_kernel(
            "ptr addrspace(1) %p, i32 %v",
            &format!("call void asm sideeffect \"{text}\", \"{constraints}\"(ptr addrspace(1) %p, i32 %v)"),
        ),
        mlir_kernel(
            "%p: !llvm.ptr<1>, %v: i32",
            &format!(
                "llvm.inline_asm has_side_effects \"{text}\", \"{constraints}\" %p, %v : (!llvm.ptr<1>, i32) -> ()"
            ),
        ),
    ]
}

#[test]
fn what_ptxas_would_refuse_is_an_error_at_the_assembly() {
    for (text, constraints, expected) in [
        ("fence.proxy.async", "l,r", "no semicolon"),
        ("{ st.global.b32 [$0], $1 } // done;", "l,r", "no semicolon"),
        ("st.global.b32 [$0], $1;", "r,r", "needs a 64-bit address"),
        ("cp.async.ca.shared.global [$1], [$1+4], 4;", "l,r", "needs a 64-bit address"),
        ("frobnicate.b32 [$0], $1;", "l,r", "ptxas refuses"),
        ("st.global.sideways.b32 [$0], $1;", "l,r", "ptxas refuses"),
        ("st.global.b32 [$0], $1, $1, $1;", "l,r", "ptxas refuses"),
    ] {
        for input in in_both(text, constraints) {
            let error = compiled("sm_90", &[], &input).unwrap_err();
            assert!(error.contains(expected) && error.contains("<stdin>:2:"), "{text}: {error}");
        }
    }
}

#[test]
fn a_label_or_a_comment_needs_no_semicolon() {
    for input in
        ["st.global.b32 [$0], $1; done:", "// $0 $1", "{ st.global.b32 [$0], $1; }"].map(|text| in_both(text, "l,r"))
    {
        input.iter().for_each(|input| drop(compiled("sm_90", &[], input).unwrap()));
    }
}

#[test]
fn a_load_whose_type_is_an_operand_is_not_merged_across_a_barrier() {
    let load = |name: &str| {
        format!(
            "%{name} = call i32 asm \"ld.shared.u$2 $0, [$1];\", \"=r,r,n\"(i32 %at, i32 32) nounwind memory(none)\n\
             store volatile i32 %{name}, ptr %out\ncall void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)\n"
        )
    };
    let ptx = compiled("sm_80", &[], &llvm_kernel("ptr %out, i32 %at", &(load("a") + &load("b")))).unwrap();
    assert_eq!(ptx.matches("ld.shared.u32").count(), 2, "{ptx}");
}

#[test]
fn a_value_that_its_register_would_cut_is_refused() {
    for input in in_both("mov.b32 _, $0;", "r,r") {
        let error = compiled("sm_80", &[], &input).unwrap_err();
        assert!(error.contains("`$0` of `mov.b32` has 64 bits"), "{error}");
    }
    let result = "%r = call i64 asm \"mov.u32 $0, %tid.x;\", \"=r\"()\nstore i64 %r, ptr %out";
    assert!(compiled("sm_80", &[], &llvm_kernel("ptr %out", result)).unwrap_err().contains("has 64 bits"));
}

#[test]
fn an_address_must_lie_in_the_memory_that_its_instruction_names() {
    for (space, named, is_right) in
        [(4, "global", false), (3, "global", false), (1, "shared", false), (1, "global", true)]
    {
        let text = format!("\"ld.{named}.u32 $0, [$1];\", \"=r,l\"");
        let llvm =
            format!("%g = addrspacecast ptr addrspace({space}) %p to ptr\n%v = call i32 asm sideeffect {text}(ptr %g)");
        let mlir = format!(
            "%g = llvm.addrspacecast %p : !llvm.ptr<{space}> to !llvm.ptr\n\
             %v = llvm.inline_asm has_side_effects {text} %g : (!llvm.ptr) -> i32"
        );
        for input in [
            llvm_kernel(&format!("ptr addrspace({space}) %p"), &llvm),
            mlir_kernel(&format!("%p: !llvm.ptr<{space}>"), &mlir),
        ] {
            let error = compiled("sm_80", &[], &input).err();
            assert_eq!(
                error.as_ref().map(|error| error.contains("address space")),
                (!is_right).then_some(true),
                "{error:?}"
            );
        }
    }
}

#[test]
fn hardened_llvm_ir_keeps_a_volatile_load_above_the_clock() {
    let body = "br i1 %timed, label %left, label %right
        left:\n%x = load volatile i64, ptr %p\n%now = call i64 @llvm.nvvm.read.ptx.sreg.clock64()\nbr label %join
        right:\n%y = load volatile i64, ptr %q\nbr label %join
        join:\n%v = phi i64 [%x, %left], [%y, %right]\n%when = phi i64 [%now, %left], [0, %right]
        %r = add i64 %v, %when\nstore i64 %r, ptr %p";
    let harden = |text: &str| opt(&["--harden", "--input-format", "llvm", "-"], text).out;
    let loads = |text: &str| {
        let optimised = TOOLS.llvm_tool("opt", &["-O3", "-S", "-mtriple=nvptx64-nvidia-cuda"], text).unwrap();
        optimised.matches("load volatile").count()
    };
    let written = llvm_kernel("ptr %p, ptr %q, i1 %timed", body);
    let hardened = harden(&written);
    assert_eq!((loads(&written), loads(&hardened)), (1, 2));
    assert_eq!(harden(&hardened), hardened);
}
