//! `nvvm-opt` as a command.

mod baselines;
mod ci;
mod dumps;
mod files;
mod killed;
mod pages;
mod severity;
mod targets;

use crate::support::{Hazard, TOOLS, opt, read, target};
use serde_json::Value;

fn json(arguments: &[&str], input: impl AsRef<[u8]>) -> Value {
    let ran = opt(&[&["--json"], arguments].concat(), input);
    serde_json::from_str(&ran.out).unwrap_or_else(|error| panic!("{error}: {}", ran.err))
}

/// The line, severity and kind of each finding.
fn findings(report: &Value) -> Vec<String> {
    let described =
        |found: &Value| format!("{} {} {}", found["line"], found["severity"], found["kind"]).replace('"', "");
    report["findings"].as_array().unwrap().iter().map(described).collect()
}

#[test]
fn what_mlirs_own_passes_lower_goes_through_to_ptxas() {
    let passes = "--pass-pipeline=builtin.module(convert-nvgpu-to-nvvm,convert-vector-to-llvm,gpu.module(convert-gpu-to-nvvm),reconcile-unrealized-casts)";
    let lowered = TOOLS.llvm_tool("mlir-opt", &[passes], &read("data/foreign.mlir")).unwrap();
    let ran = opt(&["--emit", "ptx", "--cse", "--target", "sm_90a", "-"], &lowered);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    for instruction in ["shfl.sync.bfly", "wmma.mma.sync", "\tmma.sync", "cp.async.bulk.tensor", "wgmma.mma_async"] {
        assert!(ran.out.contains(instruction), "{instruction}");
    }
    nvvm_ops::assemble(&ran.out, target("sm_90a")).unwrap();
}

#[test]
fn a_gpu_module_brings_its_own_target_even_one_that_mlir_refuses() {
    let hazard = Hazard::named("target-tcgen05-on-sm103");
    let module = |settings: &str| format!("gpu.module @m [#nvvm.target<{settings}>] {{\n{}\n}}", hazard.text);
    let chosen = opt(&["--emit", "ptx", "-"], module("chip = \"sm_103a\""));
    assert!(chosen.out.contains(".version 8.8\n.target sm_103a"), "{}", chosen.err);
    assert!(
        opt(&["--emit", "ptx", "-"], module("chip = \"sm_103a\", features = \"+ptx90\"")).out.contains(".version 9.0")
    );
    assert!(
        opt(&["--emit", "ptx", "--target", "100F", "-"], module("chip = \"sm_103a\"")).out.contains(".target sm_100f")
    );
    assert!(opt(&["--harden", "-"], module("chip = \"sm_100a\"")).out.contains("[#nvvm.target<chip = \"sm_100a\">]"));
    assert!(opt(&["-"], module("chip = \"sm_90a\"")).err.contains("not available on sm_90a"));
    assert!(opt(&["--emit", "ptx", "-"], &hazard.text).err.contains("nothing says which GPU"));
}

#[test]
fn bad_input_gets_a_located_message_and_status_1() {
    let whole = Hazard::named("duplicated-mma").text;
    let deep = format!("llvm.func @k() attributes {{a = {}}}", "[".repeat(3_000_000));
    let utf16: Vec<u8> = whole.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let inputs: [&[u8]; 8] = [
        b"",
        b"// only a comment\n",
        b"not mlir",
        &whole.as_bytes()[..whole.len() / 2],
        b"llvm.func @k(\0",
        b"// caf\xe9\n",
        &utf16,
        deep.as_bytes(),
    ];
    for input in inputs {
        let ran = opt(&["--emit", "ptx", "--target", "sm_90a", "-"], input);
        assert!(ran.status == Some(1) && ran.out.is_empty() && ran.err.starts_with("error: <stdin>:"), "{}", ran.err);
    }
    assert_eq!(opt(&["no such file.mlir"], "").status, Some(1));
    for usage in [&["--emit", "elf", "-"][..], &["--target", "hopper", "-"], &[]] {
        assert_eq!(opt(usage, "").status, Some(2));
    }
}

#[test]
fn a_file_as_people_save_it_gives_the_same_ptx() {
    let clean = Hazard::named("merged-smid").text;
    let saved =
        format!("\u{feff}// caf\u{e9} \u{2713}\n{}", clean.trim_end().replace("  ", "\t")).replace('\n', "\r\n");
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("my kernel.mlir");
    std::fs::write(&file, saved).unwrap();
    let expected = opt(&["--emit", "ptx", "--target", "sm_90a", "-"], clean).out;
    assert!(expected.contains("%smid"));
    assert_eq!(opt(&["--emit", "ptx", "--target", "compute_90a", file.to_str().unwrap()], "").out, expected);
}

#[test]
fn json_holds_each_finding_with_its_place() {
    let ran = opt(&["--lint", "--json", "-"], Hazard::named("merged-smid").text);
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.status, &report["errors"], &report["unidentified"]), (Some(1), &serde_json::json!([]), &0.into()));
    let finding = &report["findings"][1];
    assert_eq!(
        (&finding["kind"], &finding["line"], &finding["file"]),
        (&"unsound-op".into(), &9.into(), &"<stdin>".into())
    );
    assert!(finding["danger"].is_string() && finding["fix"].is_string());
}

#[test]
fn hardened_output_lints_clean() {
    let hardened = opt(&["--harden", "-"], Hazard::named("merged-ld-red").text);
    let linted = opt(&["--lint", "-"], &hardened.out);
    assert_eq!((hardened.status, linted.status, linted.out.as_str(), linted.err.as_str()), (Some(0), Some(0), "", ""));
}
