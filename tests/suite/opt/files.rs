//! No run loses a file, skips one in silence, or waits on one.

use super::{
    ci::{reads, write},
    findings, json,
};
use crate::support::{Ran, TOOLS, opt, target};
use std::{
    fs,
    os::unix::fs::{FileTypeExt, symlink},
    path::Path,
    process::Command,
};
use tempfile::{TempDir, tempdir};

const LLVM: &str = "; mine\ndefine ptx_kernel void @k() { ret void }\n";

fn at(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().into()
}

fn pipe(path: &str) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}

#[track_caller]
fn fails(ran: Ran, why: &str) {
    assert!(ran.status == Some(1) && ran.err.contains(why), "{:?}: {}", ran.status, ran.err);
}

#[test]
fn a_baseline_replaces_only_a_baseline() {
    let folder = tempdir().unwrap();
    let input = write(&folder, "k.mlir", reads(1));
    for (name, text) in [
        ("a.ll", LLVM),
        ("empty.ll", ""),
        ("dump.txt", LLVM),
        ("package.json", r#"{ "version": 1 }"#),
        ("report.json", &opt(&["--lint", "--json", &input], "").out),
    ] {
        let other = write(&folder, name, text);
        fails(opt(&["--write-baseline", &other, &input], ""), "put the baseline's own name first");
        assert_eq!(fs::read_to_string(other).unwrap(), text);
    }
    let known = at(&folder, "known.json");
    assert_eq!(opt(&["--write-baseline", &known, &input], "").status, Some(0));
    let whole = fs::read_to_string(&known).unwrap();
    for old in [&whole, &whole[..60], r#"{ "findings": [], "version": 1 }"#] {
        fs::write(&known, old).unwrap();
        assert_eq!(opt(&["--write-baseline", &known, &input], "").status, Some(0));
        assert_eq!(fs::read_to_string(&known).unwrap(), whole);
    }
}

#[test]
fn no_result_replaces_an_input_or_a_file_of_another_kind() {
    let folder = tempdir().unwrap();
    let (text, inputs, out) = (write(&folder, "d/k.ll", LLVM), at(&folder, "d"), at(&folder, "out"));
    TOOLS.llvm_tool("llvm-as", &["-o", &at(&folder, "d/k.bc")], &LLVM.replace("@k", "@other")).unwrap();
    fails(opt(&["--harden", "--out-dir", &inputs, &inputs], ""), "k.ll: it is the input");
    symlink(&inputs, &out).unwrap();
    fails(opt(&["--harden", "--out-dir", &out, &text], ""), "it is the input");
    assert_eq!(fs::read_to_string(&text).unwrap(), LLVM);

    let notes = write(&folder, "notes.txt", "mine");
    symlink(&notes, at(&folder, "d/k.ptx")).unwrap();
    fails(opt(&["--emit=ptx", "--target=sm_80", "--out-dir", &inputs, &text], ""), "a file of another kind");
    assert_eq!(fs::read_to_string(notes).unwrap(), "mine");
}

#[test]
fn a_pipe_is_neither_replaced_nor_waited_for() {
    let folder = tempdir().unwrap();
    let (input, result, known) = (write(&folder, "in/k.mlir", reads(1)), at(&folder, "k.mlir"), at(&folder, "b.json"));
    [&result, &known, &at(&folder, "in/a.ll")].into_iter().for_each(|path| pipe(path));
    fails(opt(&["--harden", "--out-dir", &at(&folder, ""), &input], ""), "not a plain file");
    fails(opt(&["--write-baseline", &known, &input], ""), "not a plain file");
    assert!([result, known].iter().all(|path| fs::metadata(path).unwrap().file_type().is_fifo()));
    let report = json(&["--lint", &at(&folder, "in")], "");
    assert_eq!(findings(&report), ["2 warning unsound-op"]);
    assert!(report["errors"][0]["message"].as_str().unwrap().contains("not a plain file"), "{report}");
}

#[test]
fn a_linked_folder_is_searched_once() {
    let folder = tempdir().unwrap();
    let own = write(&folder, "in/real/k.mlir", reads(1));
    write(&folder, "elsewhere/k.mlir", reads(1));
    for (link, to) in [("in/a", "real"), ("in/far", "../elsewhere"), ("in/real/up", ".."), ("in/gone", "nowhere")] {
        symlink(to, at(&folder, link)).unwrap();
    }
    let report = json(&["--lint", &at(&folder, "in")], "");
    let files = Vec::from_iter(report["findings"].as_array().unwrap().iter().map(|found| found["file"].as_str()));
    assert_eq!(files, [Some(&*own), Some(&at(&folder, "in/far/k.mlir"))]);
    assert_eq!(report["errors"], serde_json::json!([]));
    assert!(opt(&["--lint", &at(&folder, "in")], "").err.contains("in/gone is skipped"));
}

#[test]
fn each_module_and_target_gets_its_own_file() {
    let module = |name: &str, chips: &[&str]| {
        let targets = Vec::from_iter(chips.iter().map(|chip| format!("#nvvm.target<chip = \"{chip}\">"))).join(", ");
        format!(
            "gpu.module @\"{name}\" [{targets}] {{ llvm.func @k() attributes {{nvvm.kernel}} {{ llvm.return }} }}\n"
        )
    };
    let folder = tempdir().unwrap();
    let text = module("a", &["sm_80", "sm_90a"]) + &module("x/y", &["sm_80"]) + &module("x y", &["sm_80"]);
    let input = write(&folder, "k.mlir", text);
    for (emit, ending) in [("ptx", "ptx"), ("llvm", "ll")] {
        let printed = opt(&["--emit", emit, &input], "");
        assert_eq!(printed.out, "");
        fails(printed, "--out-dir");
        let out = at(&folder, emit);
        assert_eq!(opt(&["--emit", emit, "--out-dir", &out, &input], "").status, Some(0));
        assert_eq!(fs::read_dir(&out).unwrap().count(), 4);
        for (name, gpu) in
            [("a.sm_80", "sm_80"), ("a.sm_90a", "sm_90a"), ("x_y.sm_80", "sm_80"), ("x_y.sm_80.2", "sm_80")]
        {
            let text = fs::read_to_string(Path::new(&out).join(format!("k.{name}.{ending}"))).unwrap();
            if emit == "ptx" {
                assert!(text.contains(&format!(".target {gpu}\n")));
                nvvm_ops::assemble(&text, target(gpu)).unwrap();
            } else {
                TOOLS.llvm_tool("llvm-as", &["--disable-output"], &text).unwrap();
            }
        }
    }
}
