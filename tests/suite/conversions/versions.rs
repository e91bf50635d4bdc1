//! The PTX version follows what LLVM's own instructions need, and stays one that the GPU's ptxas reads.

use super::compiled;

const DEBUG: &str = r#"define ptx_kernel void @k(ptr addrspace(1) %out) !dbg !3 {
  store i32 1, ptr addrspace(1) %out, !dbg !5
  ret void, !dbg !5
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", scope: !1, file: !1, line: 1, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocation(line: 2, scope: !3)"#;

pub fn llvm_kernel(parameters: &str, body: &str) -> String {
    format!("define ptx_kernel void @k({parameters}) {{\n{body}\nret void\n}}\n")
}

pub fn mlir_kernel(parameters: &str, body: &str) -> String {
    format!("llvm.func @k({parameters}) attributes {{nvvm.kernel}} {{\n{body}\nllvm.return\n}}\n")
}

#[test]
fn the_version_is_the_lowest_that_llvms_instructions_need() {
    let growing = "%p = llvm.alloca %n x i32 : (i32) -> !llvm.ptr\nllvm.store volatile %n, %p : i32, !llvm.ptr";
    for (gpu, input, version) in [
        ("sm_80", DEBUG.into(), "7.5"),
        ("sm_70", llvm_kernel("i32 %n", "%p = alloca i32, i32 %n\nstore volatile i32 1, ptr %p"), "7.3"),
        ("sm_70", llvm_kernel("", r#"call void asm sideeffect ".pragma \22nounroll\22;", ""()"#), "8.8"),
        ("sm_60", mlir_kernel("%n: i32", growing), "7.3"),
        ("sm_80", llvm_kernel("i128 %v", r#"call void asm sideeffect "// $0", "q"(i128 %v)"#), "8.3"),
    ] {
        let ptx = compiled(gpu, &[], &input).unwrap();
        assert!(ptx.contains(&format!(".version {version}\n")), "{ptx}");
    }
}

#[test]
fn what_the_target_lacks_is_refused_though_llvm_writes_it() {
    let error = compiled("sm_80", &["--ptx-version", "7.0"], DEBUG).unwrap_err();
    assert!(error.contains("debug information is not available on sm_80 with PTX 7.0"), "{error}");
    let error = compiled("sm_80", &[], &llvm_kernel("ptr addrspace(7) %p", "store i32 1, ptr addrspace(7) %p"));
    assert!(error.unwrap_err().contains("sm_90"));
}

#[test]
fn code_is_told_the_gpu_that_the_header_names() {
    for query in ["__nvvm_reflect", "llvm.nvvm.reflect"] {
        let kernel =
            llvm_kernel("ptr %out", &format!("%gpu = call i32 @{query}(ptr @question)\nstore i32 %gpu, ptr %out"));
        let input =
            format!("@question = private constant [12 x i8] c\"__CUDA_ARCH\\00\"\ndeclare i32 @{query}(ptr)\n{kernel}");
        for (gpu, answer) in [("sm_107a", ", 1070;"), ("sm_103a", ", 1030;")] {
            assert!(compiled(gpu, &[], &input).unwrap().contains(answer), "{query} on {gpu}");
        }
    }
}
