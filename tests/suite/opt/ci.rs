//! Many files in one run, and what makes the run fail.

use super::{findings, json};
use crate::support::{Hazard, opt};
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

pub fn write(folder: &TempDir, name: &str, text: impl AsRef<[u8]>) -> String {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

/// A kernel that reads `%smid` so many times. The first read is a warning, and each further one an error.
pub fn reads(count: usize) -> String {
    let read = |n| format!("%v{n} = nvvm.read.ptx.sreg.smid : i32  llvm.store volatile %v{n}, %p : i32, !llvm.ptr\n");
    format!(
        "llvm.func @k(%p: !llvm.ptr) attributes {{nvvm.kernel}} {{\n{}llvm.return }}",
        String::from_iter((0..count).map(read))
    )
}

#[test]
fn a_folder_is_searched_and_what_cannot_be_read_is_in_the_json() {
    let folder = tempfile::tempdir().unwrap();
    let good = write(&folder, "b/my kernel.MLIR", reads(1));
    let latin = write(&folder, "a.mlir", b"\n// caf\xe9");
    for skipped in ["b/k.ptx", ".git/k.mlir", "._a.mlir"] {
        write(&folder, skipped, "not IR");
    }
    let report = json(&["--lint", folder.path().to_str().unwrap(), &good, "gone.mlir"], "");
    assert_eq!(
        (findings(&report), &report["findings"][0]["file"]),
        (vec!["2 warning unsound-op".into()], &json!(good))
    );
    let [first, second] = &report["errors"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!((&first["file"], &first["line"], &first["column"]), (&json!(latin), &json!(2), &json!(7)));
    assert!(second["file"] == "gone.mlir" && second["message"].as_str().unwrap().contains("No such file"), "{second}");

    let nothing = tempfile::tempdir().unwrap();
    assert!(opt(&["--lint", nothing.path().to_str().unwrap()], "").err.contains("holds no file that ends in"));
}

#[test]
fn a_flag_overrides_the_ending() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(&folder, "k.ll", reads(0));
    assert_eq!(opt(&["--lint", &file], "").status, Some(1));
    assert_eq!(opt(&["--lint", "--input-format", "mlir", &file], "").status, Some(0));
}

#[test]
fn several_results_go_to_a_folder_and_none_overwrites_another() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (write(&folder, "a/k.mlir", reads(1)), write(&folder, "b/k.mlir", reads(2)));
    let (all, out) = (folder.path().to_str().unwrap(), folder.path().join("out"));
    assert_eq!(opt(&["--harden", all], "").status, Some(2));
    for _ in 0..2 {
        assert_eq!(opt(&["--harden", "--out-dir", out.to_str().unwrap(), all], "").status, Some(0));
    }
    assert_eq!(fs::read_to_string(out.join("b/k.mlir")).unwrap(), opt(&["--harden", &second], "").out);
    assert!(!out.join("out").exists());
    let clash = opt(&["--harden", "--out-dir", out.to_str().unwrap(), &first, &second], "");
    assert!(clash.status == Some(1) && clash.err.contains("is the result of"), "{}", clash.err);
}

#[test]
fn the_flags_decide_what_fails() {
    for (flags, count, status, shown) in [
        ("--lint", 1, 1, "warning: "),
        ("--fail-on error", 1, 0, "warning: "),
        ("--fail-on error", 2, 1, "error: "),
        ("--fail-on error --deny unsound-op", 1, 1, "error: "),
        ("--allow stale-load,unsound-op", 2, 0, ""),
        ("--allow weak-flags", 2, 1, "error: "),
        ("--allow unsound", 1, 2, "unsound-op"),
        ("--allow unsound-op --deny unsound-op", 1, 2, "both allowed and denied"),
    ] {
        let ran = opt(&Vec::from_iter(flags.split(' ').chain(["-"])), reads(count));
        assert!(ran.status == Some(status) && ran.err.contains(shown) && ran.out.is_empty(), "{flags}: {}", ran.err);
        assert_eq!(ran.err.is_empty(), shown.is_empty(), "{flags}");
    }
}

#[test]
fn a_baseline_survives_moves_and_lets_no_new_finding_through() {
    let folder = tempfile::tempdir().unwrap();
    let baseline = write(&folder, "known.json", "");
    assert_eq!(opt(&["--write-baseline", &baseline, &write(&folder, "1f/k.mlir", reads(2))], "").status, Some(0));
    let new = |text: String| findings(&json(&["--baseline", &baseline, &write(&folder, "2e/k.mlir", text)], ""));
    assert_eq!(new(format!("\n\n// moved\n{}", reads(2))), [""; 0]);
    assert_eq!(new(reads(1)), [""; 0]);
    assert_eq!(new(reads(3)), ["4 error unsound-op"]);
    assert_eq!(new(reads(1).replace("@k", "@other")), ["2 warning unsound-op"]);

    let saved = fs::read_to_string(&baseline).unwrap();
    assert_eq!(opt(&["--write-baseline", &baseline, "gone.mlir"], "").status, Some(1));
    assert_eq!(fs::read_to_string(&baseline).unwrap(), saved);
    fs::write(&baseline, format!("\u{feff}{}", saved.replace("\"errors\": 1", "\"errors\": 0").replace('\n', "\r\n")))
        .unwrap();
    assert_eq!(new(reads(2)), ["3 error unsound-op"]);
    for (text, why) in
        [(saved.replace("\"version\": 1", "\"version\": 2"), "has version 2"), (saved[..40].into(), "not a baseline")]
    {
        fs::write(&baseline, text).unwrap();
        let ran = opt(&["--baseline", &baseline, "-"], reads(0));
        assert!(ran.status == Some(1) && ran.err.contains(why) && ran.err.contains("--write-baseline"), "{}", ran.err);
    }
}

#[test]
fn sarif_has_each_finding_and_error_under_a_rule() {
    let folder = tempfile::tempdir().unwrap();
    let located = Hazard::named("merged-smid").text.replace("smid : i32", "smid : i32 loc(\"src/k.py\":3:0)");
    let file = write(&folder, "my k.mlir", located);
    let ran = opt(&["--sarif", &file, "gone.mlir"], "");
    let log: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.status, &log["version"]), (Some(1), &json!("2.1.0")));
    let (results, rules) = (log["runs"][0]["results"].as_array().unwrap(), &log["runs"][0]["tool"]["driver"]["rules"]);
    let kinds = Vec::from_iter(
        results.iter().map(|result| format!("{} {}", result["level"], result["ruleId"]).replace('"', "")),
    );
    assert_eq!(kinds, ["error invalid-input", "warning unsound-op", "error unsound-op"]);
    assert!(results.iter().all(|result| rules.as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"])));
    let (place, source) =
        (&results[2]["locations"][0]["physicalLocation"], &results[2]["relatedLocations"][0]["physicalLocation"]);
    assert_eq!(place["artifactLocation"]["uri"], format!("file://{}", file.replace(' ', "%20")));
    assert_eq!(place["region"]["startLine"], 9);
    assert_eq!(
        *source,
        json!({ "artifactLocation": { "uri": "src/k.py" }, "region": { "startLine": 3, "startColumn": 1 } })
    );
}

#[test]
fn sarif_counts_columns_in_utf16_units() {
    let folder = tempfile::tempdir().unwrap();
    let source = write(&folder, "k.py", "é = smid()");
    let mlir = reads(1).replace(
        "%v0 = nvvm.read.ptx.sreg.smid : i32",
        &format!("%s = llvm.mlir.zero {{a.b = \"é😀\"}} : i32 %v0 = nvvm.read.ptx.sreg.smid : i32 loc({source:?}:1:6)"),
    );
    let line = mlir.lines().nth(1).unwrap();
    let column = line[..line.find("nvvm.read").unwrap()].encode_utf16().count() + 1;
    for input in ["-", &write(&folder, "k.mlir", mlir.replace('\n', "\r"))] {
        let log: Value = serde_json::from_str(&opt(&["--sarif", input], &mlir).out).unwrap();
        let start =
            |places: &str| &log["runs"][0]["results"][0][places][0]["physicalLocation"]["region"]["startColumn"];
        assert_eq!((start("locations"), start("relatedLocations")), (&json!(column), &json!(5)));
        assert_eq!(log["runs"][0]["columnKind"], "utf16CodeUnits");
    }
}
