//! `sync --ptxas` with two real assemblers.

use crate::support::*;
use serde_json::{Value, json};

fn probe(definitions: &Folder, args: &[&str]) -> Run {
    opgen(&[&["sync", "--include", Folder::only_mlir().path(), "--defs", definitions.path()], args].concat()).exits(0)
}

fn accepts(report: &Value, target: &str, op: &str) -> bool {
    names(&named(&report["targets"], target)["accepts"]).contains(&op)
}

#[test]
fn from_12_8_to_13_5_three_gpus_and_a_load_arrive() {
    let definitions = Folder::definitions();
    probe(&definitions, &["--ptxas", &toolchain("ptxas-12.8.93/ptxas"), "--write"]);
    let report = &probe(&definitions, &["--ptxas", &toolchain("ptxas"), "--json"]).json()["ptxas"];
    assert_eq!(report["old_version"], "12.8.93");
    for (gpu, version) in [("sm_103", "8.8"), ("sm_107", "9.4"), ("sm_110", "9.0")] {
        assert_eq!(named(&report["targets"], gpu)["ptx"], version);
        assert!(accepts(report, gpu, "shfl.sync") && !accepts(report, gpu, "tcgen05.ld.red"));
        assert!(
            accepts(report, &format!("{gpu}a"), "tcgen05.ld.red")
                && accepts(report, &format!("{gpu}f"), "tcgen05.ld.red")
        );
    }
    assert!(!accepts(report, "sm_100f", "tcgen05.ld.red") && accepts(report, "sm_100f", "tcgen05.ld"));
    assert!(!names(&report["targets"]).contains(&"sm_90a"));
    assert!(
        names(&report["arrived"]).contains(&"tcgen05.ld.red") && !names(&report["arrived"]).contains(&"tcgen05.ld")
    );
    named(&report["dropped_targets"], "sm_70");
    assert_eq!(named(&report["versions"], "8.8")["declared"], true);
    assert_eq!(named(&report["versions"], "9.5")["declared"], true);
    assert_eq!(names(&report["forms"]), [""; 0], "each needs a definition or an `omit`, and a place in isa.txt");
    for target in items(&report["targets"]) {
        // ptxas takes FP8 products with a kind on more GPUs than LLVM 22 can write them for.
        let mut too_strict = names(&target["too_strict"]);
        too_strict.retain(|op| !["mma.sync", "mma.sp.sync"].contains(op));
        assert_eq!([too_strict, names(&target["too_lax"])], [[""; 0]; 2], "{}", target["name"]);
    }
}

const OLD_PLATFORM: &str = r#"omit op "*" "Not under test.";
ptx_versions [7.0, 8.6, 8.7];
target sm_90 ptx 7.8;
target sm_100a ptx 8.6;
op wait { effects reads(tensor), writes(tensor), convergent; requires sm in [100a]; lower asm "tcgen05.wait::ld.sync.aligned;"; }
op load {
    operand addr: ptr<global>;
    result values[8]: i32;
    effects reads(addr);
    requires sm >= 100;
    lower asm "ld.global.v8.b32 {values}, [{addr}];";
}"#;

#[test]
fn targets_and_versions_that_the_definitions_lack_are_probed() {
    let definitions = Folder::with(&[("old.ops", OLD_PLATFORM)]);
    probe(&definitions, &["--ptxas", &toolchain("ptxas"), "--old-ptxas", &toolchain("ptxas-12.8.93/ptxas")])
        .prints("  sm_103a: from PTX 8.8, accepts 2 ops, not in the definitions\n")
        .prints("    of those that name their targets: wait\n    declare it with: target sm_103a ptx 8.8 family 100;\n")
        .prints("    declare it with: target sm_110a ptx 9.0;\n")
        .prints("  sm_80: from PTX 7.0, accepts 0 ops, not in the definitions\n")
        .prints("  8.8, not in the definitions\n    brings to more targets: load\n  9.0, not in the definitions\n  9.1")
        .prints("Ops that ptxas newly accepts (1)\n  load\n");
}

const OUTDATED: &str = r#"omit op "*" "Not under test.";
ptx_versions [8.6, 8.7, 9.4, 9.5];
target sm_100a ptx 8.6;
target sm_107a ptx 9.4 family 100;
op wait { effects reads(tensor), writes(tensor), convergent; requires sm in [100a]; lower asm "tcgen05.wait::ld.sync.aligned;"; }
op sine { operand x: f32; result r: f32; effects pure; lower asm "sin.approx.ftz.f32 {r}, {x};"; }
op quads { operand x: i32; result r: i32; effects pure; requires ptx >= 9.4; lower asm "add.e4m3x4.e4m3x4 {r}, {x}, {x};"; }
omit instruction "spdecompress" "Not under test.";
"#;

const OUTDATED_ISA: &str = "sin = approx ftz f32\nadd = e4m3x4 u8x4 nonsense\nbrev mad24 = lo b32\nfrobnicate\n";

const HEADER: &str = r#"// st.global.b32 is only a comment.
asm("{\n\tadd.sat.s32 %0, %1, %2;\n\tadd.rubbish.s32 %0, %1, %2;\n}");
asm("mul.lo.s32 %0, %1, %2;");"#;

#[test]
fn forms_and_target_rules_that_the_definitions_lack_are_found() {
    let folder = Folder::with(&[("old.ops", OUTDATED), ("isa.txt", OUTDATED_ISA), ("include/ptx/add.h", HEADER)]);
    let (new, old) = (toolchain("ptxas"), toolchain("ptxas-12.8.93/ptxas"));
    let (isa, headers) = (folder.file("isa.txt"), folder.file("include"));
    let arguments = ["--ptxas", &new, "--old-ptxas", &old, "--isa", &isa, "--headers", &headers, "--json"];
    let report = &probe(&folder, &arguments).json()["ptxas"];
    for (name, kind, source, is_new) in [
        ("brev", "instruction", "inventory", false),
        ("mad24", "instruction", "inventory", false),
        ("add:u8x4", "modifier", "inventory", true),
        ("add:sat", "modifier", "headers", false),
        ("mul", "instruction", "headers", false),
        ("sin:2pi", "modifier", "ptxas", true),
        ("trace.mark", "instruction", "ptxas", true),
        ("bfe", "instruction", "ptxas", false),
    ] {
        assert_eq!(
            *named(&report["forms"], name),
            json!({ "name": name, "kind": kind, "source": source, "new": is_new })
        );
    }
    for absent in ["frobnicate", "add:nonsense", "add:rubbish", "sin", "sin:ftz", "brev:b32", "spdecompress"] {
        assert!(!names(&report["forms"]).contains(&absent), "{absent}");
    }
    let target = named(&report["targets"], "sm_107a");
    assert_eq!([names(&target["too_strict"]), names(&target["too_lax"])], [["wait"], ["quads"]]);
}

#[test]
fn ptxas_knows_every_instruction_of_the_inventory() {
    let folder =
        Folder::with(&[("none.ops", r#"omit op "*" "Not under test."; ptx_versions [9.0]; target sm_90 ptx 9.0;"#)]);
    let report = probe(&folder, &["--ptxas", &toolchain("ptxas"), "--json"]).json();
    let missing = opgen(&["coverage", "--no-intrinsics", "--json", "--defs", folder.path()]).json();
    let listed = items(&missing["kinds"]).iter().find(|tally| tally["kind"] == "instruction").unwrap();
    let mut unknown = names(&listed["missing"]);
    unknown.retain(|name| !names(&report["ptxas"]["forms"]).contains(name));
    // ptxas cannot parse it without operands.
    assert_eq!(unknown, ["call"]);
}

#[test]
fn a_program_that_is_not_ptxas_is_refused() {
    let (definitions, mlir) = (Folder::with(&[("old.ops", OLD_PLATFORM)]), Folder::only_mlir());
    let sync = |ptxas: &str| opgen(&["sync", "--include", mlir.path(), "--defs", definitions.path(), "--ptxas", ptxas]);
    sync(&definitions.file("none")).fails_with("cannot run");
    sync(env!("CARGO_BIN_EXE_nvvm-opgen")).fails_with("so it is not ptxas");
}
