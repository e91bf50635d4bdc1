//! A baseline hides the findings that it lists, and no others.

use super::{
    ci::{reads, write},
    json,
};
use crate::support::{Hazard, opt};
use std::fs;
use tempfile::{TempDir, tempdir};

/// Replaces the dumps with these: for each folder, a `k.mlir` with a comment and so many reads.
fn dump(folder: &TempDir, files: &[(&str, &str, usize)]) -> String {
    let dumps = folder.path().join("dumps");
    if dumps.exists() {
        fs::remove_dir_all(&dumps).unwrap();
    }
    for (hash, comment, count) in files {
        write(folder, &format!("dumps/{hash}/k.mlir"), format!("{} // {comment}", reads(*count)));
    }
    dumps.to_str().unwrap().into()
}

#[test]
fn files_of_one_name_are_told_apart() {
    let folder = tempdir().unwrap();
    let known = write(&folder, "known.json", "");
    assert_eq!(opt(&["--write-baseline", &known, &dump(&folder, &[("m", "1", 2), ("n", "2", 0)])], "").status, Some(0));
    for (files, blamed) in [
        (&[("m", "edited", 2), ("n", "2", 0)][..], ""),
        (&[("m", "1", 0), ("n", "1", 2)], "nn"),
        (&[("n", "2", 2)], "nn"),
        (&[("a", "1", 2), ("m", "1", 2)], "aa"),
        (&[("a", "new", 2), ("z", "1", 2)], "aa"),
        (&[("a", "3", 0), ("z", "4", 2)], ""),
        (&[("a", "3", 0), ("z", "4", 3)], "z"),
    ] {
        let report = json(&["--baseline", &known, &dump(&folder, files)], "");
        let hash = |found: &serde_json::Value| found["file"].as_str().unwrap().rsplit('/').nth(1).unwrap().to_string();
        assert_eq!(String::from_iter(report["findings"].as_array().unwrap().iter().map(hash)), blamed, "{files:?}");
    }
}

#[test]
fn a_baseline_without_paths_still_holds() {
    let folder = tempdir().unwrap();
    let dumps = dump(&folder, &[("m", "", 2), ("n", "", 1)]);
    let found = &json(&["--lint", &dumps], "")["findings"][0];
    let entry = serde_json::json!({
        "file": "k.mlir", "function": "k", "kind": "unsound-op", "message": found["message"], "errors": 1, "warnings": 2
    });
    let known = write(&folder, "known.json", format!(r#"{{ "version": 1, "findings": [{entry}] }}"#));
    let ran = opt(&["--baseline", &known, &dumps], "");
    assert!(ran.status == Some(0) && ran.err.contains("cannot tell the files named k.mlir apart"), "{}", ran.err);
    assert_eq!(opt(&["--baseline", &known, &dump(&folder, &[("m", "", 3)])], "").status, Some(1));
}

#[test]
fn a_denied_warning_that_becomes_a_miscompile_is_new() {
    let folder = tempdir().unwrap();
    let known = write(&folder, "known.json", "");
    let apart =
        reads(2).replace("%v1 =", "llvm.return }\nllvm.func @other(%p: !llvm.ptr) attributes {nvvm.kernel} {\n%v1 =");
    let in_loop =
        apart.replacen("%v0 =", "llvm.br ^again ^again: %v0 =", 1).replacen("llvm.return", "llvm.br ^again", 1);
    let status = |flag: &str, text: &str| opt(&["--deny", "unsound-op", flag, &known, "-"], text).status;
    let severities = [&apart, &in_loop].map(|text| json(&["--lint", "-"], text)["findings"][0]["severity"].clone());
    assert_eq!(severities, ["warning", "error"]);
    assert_eq!(status("--write-baseline", &apart), Some(0));
    assert_eq!([status("--baseline", &apart), status("--baseline", &in_loop)], [Some(0), Some(1)]);
}

#[test]
fn a_finding_that_stops_compiling_can_be_allowed_or_known() {
    let folder = tempdir().unwrap();
    let mlir = Hazard::named("asm-reads-its-output").text;
    let llvm =
        "define void @k(i32 %a) {\n  call void asm sideeffect \"add.u32 $0, $0, 1;\", \"r\"(i32 %a)\n  ret void\n}";
    for (name, text, kind) in [("k.mlir", &*mlir, "unset-output"), ("k.ll", llvm, "result-as-input")] {
        let (file, known) = (write(&folder, name, text), write(&folder, "known.json", ""));
        let status = |flags: &[&str]| opt(&[flags, &[&file]].concat(), "").status.unwrap();
        assert_eq!([status(&[]), status(&["--lint"]), status(&["--allow", kind])], [1, 1, 0], "{kind}");
        assert_eq!([status(&["--write-baseline", &known]), status(&["--baseline", &known])], [0, 0], "{kind}");
        assert_eq!(status(&["--baseline", &known, "--harden"]), 1, "{kind}");
        assert_eq!(status(&["--allow", kind, "--emit=ptx", "--target=sm_80"]), 1, "{kind}");
    }
}
