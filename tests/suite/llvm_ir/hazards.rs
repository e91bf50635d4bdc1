//! Stock LLVM is the judge of the severities: it breaks each case of `tests/llvm` that has an error, and no other.

use super::{compile, kernel, parse};
use crate::support::{TOOLS, opt, path, target};
use nvvm_model::support::parallel;
use nvvm_ops::{FindingKind, Severity};
use std::fs;

pub fn stock_ptx(text: &str, gpu: &str) -> String {
    let gpu = format!("-mcpu={gpu}");
    let optimised = TOOLS.llvm_tool("opt", &["-O3", "-S", "-mtriple=nvptx64-nvidia-cuda", &gpu], text).unwrap();
    TOOLS.llvm_tool("llc", &["-O3", "-mattr=+ptx88", &gpu], &optimised).unwrap()
}

fn gpu_of(case: &str) -> &str {
    case.lines().find_map(|line| line.strip_prefix("; TARGET: ")).unwrap_or("sm_90a")
}

fn complaint_of(case: &str, ptx: &str) -> Option<String> {
    let code: Vec<&str> = ptx.lines().filter_map(|line| line.split("//").next()).collect();
    TOOLS.file_check(&case.replace("; CHECK", "; PTX"), &code.join("\n")).unwrap()
}

fn each_case(judge: fn(&str, &str)) {
    let files: Vec<_> = fs::read_dir(path("llvm")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() > 20);
    parallel(&files, |file| judge(&file.display().to_string(), &fs::read_to_string(file).unwrap()));
}

fn judge(name: &str, text: &str) {
    let (gpu, complaint) = (gpu_of(text), |ptx: &str| complaint_of(text, ptx));
    let (registry, mut module) = (nvvm_ops::registry(), parse(text));
    let findings = module.lint(&registry).unwrap().findings;
    let found = findings.iter().map(|found| {
        (found.location.as_ref().unwrap().line, format!("{}: {}", found.severity.name(), found.kind.name()))
    });
    let marked =
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once(" ; ")?.1.to_string())));
    let marked: Vec<_> =
        marked.filter(|(_, mark)| mark.starts_with("error: ") || mark.starts_with("warning: ")).collect();
    assert_eq!(found.collect::<Vec<_>>(), marked, "{name}");
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    assert_eq!(complaint(&stock_ptx(text, gpu)).is_some(), has_error, "{name}: whether stock LLVM breaks it");

    let ours = compile(text, gpu).unwrap();
    assert_eq!(complaint(&ours), None, "{name}: our pipeline");
    nvvm_ops::assemble(&ours, target(gpu)).unwrap();

    assert_eq!(module.harden(&registry).unwrap() > 0, !findings.is_empty(), "{name}");
    let hardened = module.to_string();
    assert_eq!(complaint(&stock_ptx(&hardened, gpu)), None, "{name}: hardened");
    assert_eq!(module.lint(&registry).unwrap().findings.len(), 0, "{name}: {hardened}");
    assert_eq!((module.harden(&registry).unwrap(), module.to_string()), (0, hardened), "{name}");
}

#[test]
fn errors_are_what_stock_llvm_breaks_and_both_repairs_hold() {
    each_case(judge);
}

#[test]
fn each_case_is_found_and_mended_once_imported_into_mlir_too() {
    each_case(|name, text| {
        let (gpu, imported) = (gpu_of(text), TOOLS.llvm_tool("mlir-translate", &["--import-llvm"], text).unwrap());
        let stock =
            |mlir: &str| stock_ptx(&TOOLS.llvm_tool("mlir-translate", &["--mlir-to-llvmir"], mlir).unwrap(), gpu);
        let run = |flags: &[&str], mlir: &str| opt(&[flags, &["--target", gpu, "-"]].concat(), mlir);
        if complaint_of(text, &stock(&imported)).is_some() {
            assert_eq!(run(&["--lint"], &imported).status, Some(1), "{name}: lint");
        }
        let (ours, hardened) = (run(&["--emit", "ptx"], &imported).out, run(&["--harden"], &imported).out);
        assert_eq!(complaint_of(text, &ours), None, "{name}: our pipeline");
        nvvm_ops::assemble(&ours, target(gpu)).unwrap();
        assert_eq!(complaint_of(text, &stock(&hardened)), None, "{name}: hardened");
        assert_eq!(run(&["--lint"], &hardened).err, "", "{name}");
    });
}

#[test]
fn a_false_claim_is_dropped_from_calls_through_a_pointer() {
    let text = r#"%word = type { i32 }
        @helpers = addrspace(1) global [1 x ptr] [ptr @peek]

        define internal %word @peek(i32 %at) #0 {
          %seen = call i32 asm "ld.shared.b32 $0, [$1];", "=r,r"(i32 %at) #0
          %whole = insertvalue %word poison, i32 %seen, 0
          ret %word %whole
        }

        define ptx_kernel void @k(ptr addrspace(1) %out, i32 %at, ptr %helper) {
          %a = call %word (i32) %helper(i32 %at) "own"="mark" #0
          store volatile %word %a, ptr addrspace(1) %out
          call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
          %b = call %word %helper(i32 %at) "own"="mark" nounwind memory(none)
          store volatile %word %b, ptr addrspace(1) %out
          ret void
        }

        attributes #0 = { nounwind memory(none) }"#;
    let mut module = parse(text);
    module.harden(&nvvm_ops::registry()).unwrap();
    let ways = [stock_ptx(text, "sm_80"), stock_ptx(&module.to_string(), "sm_80"), compile(text, "sm_80").unwrap()];
    assert_eq!(ways.map(|ptx| ptx.matches(".callprototype").count()), [1, 2, 2]);
}

#[test]
fn hardening_changes_only_flags_and_attributes() {
    let text = |flag: &str, clobber: &str, group: u8| {
        let body = format!(
            "  ; asm \"kept\"\n  %seen = tail call i32 asm{flag} \"ld.shared.b32 $0, [$1];\",\n      \"=r,r{clobber}\"(i32 %n) #{group}, !note !0\n  \
             %same = call i32 asm \"add.s32 $0, $1, 1;\", \"=r,r\"(i32 %seen) #4"
        );
        kernel(&body) + "attributes #4 = { nounwind memory(none) \"own\"=\"memory\" }\n!0 = !{}\n"
    };
    let mut module = parse(&text("", "", 4));
    module.harden(&nvvm_ops::registry()).unwrap();
    assert_eq!(
        module.to_string(),
        text(" sideeffect", ",~{memory}", 5) + "\nattributes #5 = { nounwind \"own\"=\"memory\" }\n"
    );
}

#[test]
fn a_finding_points_at_the_input_and_at_the_users_own_file() {
    let text = kernel("  %old = call i32 asm \"atom.shared.inc.u32 $0, [$1], 9;\", \"=r,r\"(i32 %n), !dbg !6")
        .replacen(" {", " !dbg !3 {", 1)
        + r#"!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "count.py", directory: "/app")
!3 = distinct !DISubprogram(name: "k", file: !2, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIFile(filename: "library.py", directory: "/lib")
!5 = distinct !DISubprogram(name: "inc", file: !4, spFlags: DISPFlagDefinition, unit: !1)
!6 = !DILocation(line: 300, column: 1, scope: !5, inlinedAt: !DILocation(line: 12, column: 5, scope: !3))
"#;
    let findings = parse(&text).lint(&nvvm_ops::registry()).unwrap().findings;
    let [finding] = &findings[..] else { panic!("{findings:?}") };
    assert_eq!(finding.location.as_ref().unwrap().to_string(), "k.ll:2:3");
    assert_eq!(finding.source.as_ref().unwrap().to_string(), "/app/count.py:12:5");
    assert_eq!(finding.function.as_deref(), Some("k"));
}

#[test]
fn an_accumulator_may_be_read_once_it_has_passed_through_its_wait() {
    let kinds = |between: &str, value: &str| {
        let body = format!(
            "  %d = call {{ i32, i32 }} asm sideeffect \"wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {{$0, $1}}, $4, $4, 1, 1, 1, 0, 0;\", \
             \"=r,=r,0,1,l,~{{memory}}\"(i32 0, i32 0, i64 0) convergent\n  %x = extractvalue {{ i32, i32 }} %d, 0\n{between}\n  \
             %sum = add i32 {value}, %n\n  store i32 %sum, ptr addrspace(1) %out"
        );
        let findings = parse(&kernel(&body)).lint(&nvvm_ops::registry()).unwrap().findings;
        findings.into_iter().map(|finding| (finding.kind, finding.severity)).collect::<Vec<_>>()
    };
    let wait = "  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)\n";
    let tie = "  %y = call i32 asm sideeffect \"\", \"=r,0\"(i32 %x)\n";
    assert_eq!(kinds("", "%x"), [(FindingKind::UntiedResult, Severity::Error)]);
    assert_eq!(kinds(wait, "%x"), [(FindingKind::UntiedResult, Severity::Warning)]);
    assert_eq!(kinds(&format!("{tie}{wait}"), "%y"), [(FindingKind::UntiedResult, Severity::Warning)]);
    assert_eq!(kinds(&format!("{wait}{tie}"), "%y"), []);
}
