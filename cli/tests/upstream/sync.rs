//! What `sync` reports between releases.

use crate::support::*;
use serde_json::{Value, json};

fn sync(args: &[&str]) -> Value {
    opgen(&[&["sync", "--json"], args].concat()).exits(0).json()
}

fn changes<'a>(op: &'a Value, kind: &str) -> Vec<&'a str> {
    items(&op["changes"])
        .iter()
        .filter(|change| change["kind"] == kind)
        .map(|change| change["text"].as_str().unwrap())
        .collect()
}

/// The guards that have this verdict, each after its op.
fn guards(report: &Value, verdict: &str) -> Vec<String> {
    let found = items(&report["guards"]).iter().filter(|guard| guard["verdict"] == verdict);
    found.map(|guard| format!("{} {}", guard["name"].as_str().unwrap(), guard["guard"].as_str().unwrap())).collect()
}

#[test]
fn the_installed_release_shows_no_change_and_the_lock_is_current() {
    let definitions = Folder::definitions();
    let before = definitions.contents();
    let report = sync(&["--include", &installed(), "--write", "--defs", definitions.path()]);
    for list in ["added", "removed", "changed", "renamed", "guards", "native"] {
        assert_eq!(report[list], json!([]), "{list}");
    }
    assert_eq!(report["intrinsics"], json!({"added": [], "removed": [], "changed": []}));
    assert!(definitions.contents() == before, "run `nvvm-opgen sync --include {} --write`", installed());
    assert_eq!(report["written"], json!([]));
}

#[test]
fn mlir_21_lacks_38_ops_has_11_more_and_other_arguments_for_15() {
    let definitions = Folder::definitions();
    let before = definitions.contents();
    let report = sync(&["--include", &toolchain("mlir-21/include"), "--defs", definitions.path()]);
    assert!(definitions.contents() == before, "without --write, nothing changes");

    assert_eq!((names(&report["removed"]).len(), names(&report["added"]).len()), (38, 11));
    named(&report["removed"], "tcgen05.mma");
    named(&report["added"], "mbarrier.init.shared");
    let changed = &report["changed"];
    assert_eq!(items(changed).iter().filter(|op| !changes(op, "arguments").is_empty()).count(), 15);
    assert_eq!(
        changes(named(changed, "ldmatrix"), "arguments"),
        ["loses attribute `shape`", "loses attribute `eltType`"]
    );
    assert_eq!(changes(named(changed, "convert.float.to.tf32"), "cases"), ["attribute `rnd` loses rs"]);
    assert_eq!(
        changes(named(changed, "mbarrier.inval"), "type"),
        ["operand `addr` was ptr<generic>|ptr<shared>, is ptr"]
    );
    assert_eq!(named(&report["renamed"], "griddepcontrol")["to"], "griddepcontrol.wait");
    assert_eq!(report["intrinsics"], Value::Null);
}

#[test]
fn mlir_19_calls_the_clocks_pure() {
    let run = opgen(&["sync", "--include", &toolchain("mlir-19/include")]).exits(0);
    assert!(run.out.starts_with("GUARDS NEWLY NEEDED"), "{}", run.out);
    ["clock", "clock64"]
        .iter()
        .fold(run, |run, clock| {
            run.prints(&format!(
                "  read.ptx.sreg.{clock}: volatility, as MLIR now calls nvvm.read.ptx.sreg.{clock} pure\n"
            ))
            .prints(&format!("  read.ptx.sreg.{clock}\n    becomes pure\n"))
        })
        .prints("Intrinsics were not compared");
}

#[test]
fn from_19_to_22_the_clocks_stop_being_pure() {
    let definitions = Folder::with(&[(
        "clock.ops",
        r#"omit op "*" "Not under test.";
           op read.ptx.sreg.clock {
               result r: i32; effects volatile; lower asm "mov.u32 {r}, %clock;"; replaces dialect;
           }"#,
    )]);
    sync(&["--include", &toolchain("mlir-19/include"), "--write", "--defs", definitions.path()]);
    let report = sync(&["--include", &installed(), "--defs", definitions.path()]);
    assert_eq!(changes(named(&report["changed"], "read.ptx.sreg.clock"), "purity"), ["stops being pure"]);
    assert_eq!(guards(&report, "needless"), ["read.ptx.sreg.clock volatility"]);
}

const WARP_BARRIER: &str = r#"omit op "*" "Not under test.";
op bar.warp.sync {
    operand mask: i32;
    effects reads(memory), writes(memory), convergent;
    ptx "bar.warp.sync";
    lower dialect;
}
op mask { result res: i32; effects volatile; ptx "activemask.b32"; lower intrinsic "llvm.nvvm.activemask"; }"#;

#[test]
fn a_change_to_an_intrinsic_makes_guards_needed_or_needless() {
    let weaker = Folder::with(&[(INTRINSICS, &edited(&installed_file(INTRINSICS), "IntrConvergent", "IntrNoMem"))]);
    // As a user's own op, `mask` would be refused. With the two empty files it counts as built in.
    let definitions = Folder::with(&[("warp.ops", WARP_BARRIER), ("core.ops", ""), ("targets.ops", "")]);
    let report = sync(&["--include", weaker.path(), &installed(), "--write", "--defs", definitions.path()]);
    assert_eq!(
        guards(&report, "needed"),
        ["bar.warp.sync convergence", "bar.warp.sync memory", "bar.warp.sync volatility"]
    );
    assert_eq!(guards(&report, "needless"), [""; 0]);
    let expected = ["llvm.nvvm.bar.warp.sync gains NoMem and loses Convergent"];
    assert_eq!(changes(named(&report["changed"], "bar.warp.sync"), "intrinsics"), expected);

    definitions.write("warp.ops", &edited(WARP_BARRIER, "lower dialect;", "lower dialect; lacks convergence, memory;"));
    let report = sync(&["--include", &installed(), "--defs", definitions.path()]);
    let expected = ["llvm.nvvm.activemask gains Convergent and loses NoMem"];
    assert_eq!(changes(named(&report["changed"], "mask"), "intrinsics"), expected);
    assert_eq!(guards(&report, "needless"), ["bar.warp.sync convergence", "bar.warp.sync memory"]);
    assert_eq!(guards(&report, "needed"), [""; 0]);
}

#[test]
fn a_later_release_shows_renames_target_rules_and_native_ops() {
    let dialect = edited(&installed_file(DIALECT), r#""bar.warp.sync""#, r#""barrier.warp.sync""#);
    let dialect = edited(&dialect, "NVVMRequiresSM<30>", "NVVMRequiresSM<70>");
    let later = Folder::with(&[
        (DIALECT, &(dialect + r#"def : NVVM_Op<"tcgen05.ld.red">;"#)),
        (INTRINSICS, &(installed_file(INTRINSICS) + "def int_nvvm_tcgen05_ld_red_x2 : Intrinsic<[]>;")),
    ]);
    let report = sync(&["--include", later.path(), "--include", &installed()]);
    assert_eq!(report["renamed"], json!([{"name": "bar.warp.sync", "to": "barrier.warp.sync"}]));
    assert_eq!(changes(named(&report["changed"], "shfl.sync"), "targets"), ["its target rule was sm<30>, is sm<70>"]);
    let native =
        ["nvvm.tcgen05.ld.red", "llvm.nvvm.tcgen05.ld.red.x2"].map(|to| json!({"name": "tcgen05.ld.red", "to": to}));
    assert_eq!(report["native"], json!(native));
    assert_eq!(named(&report["added"], "tcgen05.ld.red")["declared"], true);
    assert_eq!(names(&report["intrinsics"]["added"]), ["llvm.nvvm.tcgen05.ld.red.x2"]);
}

#[test]
fn a_wrong_include_folder_is_named() {
    let folder = Folder::with(&[]);
    opgen(&["sync", "--include", &folder.file("none")]).fails_with("none is not a folder");
    opgen(&["sync", "--include", folder.path()]).fails_with(&format!("there is no {DIALECT} under {}", folder.path()));
    folder.write(DIALECT, "\ndef A : Missing;\n");
    opgen(&["sync", "--include", folder.path()]).fails_with("NVVMOps.td:2:9: error");
    folder.write(DIALECT, "def A;\n");
    opgen(&["sync", "--include", folder.path()]).fails_with("defines no op of the NVVM dialect");
    opgen(&["sync"]).exits(2);
}
