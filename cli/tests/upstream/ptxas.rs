//! `sync --ptxas` with two real assemblers.

use crate::support::*;
use serde_json::Value;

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
    assert_eq!(named(&report["versions"], "9.5")["declared"], false);
}

const OLD_PLATFORM: &str = r#"omit op "*" "Not under test.";
ptx_versions [7.0, 8.6, 8.7];
target sm_90 ptx 7.8;
target sm_100a ptx 8.6;
op wait { effects volatile; requires sm in [100a]; lower asm "tcgen05.wait::ld.sync.aligned;"; }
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
        .prints("    of those that name their targets: wait\n  sm_103f:")
        .prints("  sm_80: from PTX 7.0, accepts 0 ops, not in the definitions\n")
        .prints("  8.8, not in the definitions\n    brings to more targets: load\n  9.0, not in the definitions\n  9.1")
        .prints("Ops that ptxas newly accepts (1)\n  load\n");
}

#[test]
fn a_program_that_is_not_ptxas_is_refused() {
    let (definitions, mlir) = (Folder::with(&[("old.ops", OLD_PLATFORM)]), Folder::only_mlir());
    let sync = |ptxas: &str| opgen(&["sync", "--include", mlir.path(), "--defs", definitions.path(), "--ptxas", ptxas]);
    sync(&definitions.file("none")).fails_with("cannot run");
    sync(env!("CARGO_BIN_EXE_nvvm-opgen")).fails_with("so it is not ptxas");
}
