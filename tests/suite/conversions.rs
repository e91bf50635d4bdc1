//! What MLIR's conversions get wrong or lack: on stock MLIR, through our pipeline, and hardened for a stock one.
//!
//! A case in `tests/conversions` names its `TARGET`, and may say:
//! - `STOCK-FAILS`: stock MLIR gives no PTX, and an error that holds this text.
//! - `LINT`: the kind of its finding. Hardening then makes it right in a stock pipeline.

mod assembly;
mod rounding;
mod values;
mod versions;

use crate::support::{Hazard, TOOLS, opt, path, target};
use nvvm_model::Result;

const CONVERSIONS: &str = "-pass-pipeline=builtin.module(convert-scf-to-cf,convert-vector-to-llvm,\
    gpu.module(convert-gpu-to-nvvm),convert-nvvm-to-llvm,reconcile-unrealized-casts)";

fn cases() -> Vec<Hazard> {
    let files = std::fs::read_dir(path("conversions")).unwrap().map(|entry| entry.unwrap().path());
    let case = |file: std::path::PathBuf| Hazard {
        name: file.display().to_string(),
        text: std::fs::read_to_string(file).unwrap(),
    };
    files.map(case).collect()
}

fn assert_each(cases: impl Iterator<Item = Hazard>, fault: impl Fn(&Hazard) -> Option<String>) {
    let outcomes = Vec::from_iter(cases.map(|case| Some(format!("{}: {}", case.name, fault(&case)?))));
    assert!(outcomes.len() >= 10);
    let faults = Vec::from_iter(outcomes.into_iter().flatten());
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn on_stock_mlir(case: &Hazard, text: &str) -> Result<String> {
    let converted = TOOLS.llvm_tool("mlir-opt", &[CONVERSIONS], text)?;
    let body = converted.split_once("gpu.module @m {").unwrap().1.trim_end().strip_suffix("}\n}").unwrap();
    TOOLS.compile_text(target(case.target()).with_ptx("8.8".parse().unwrap()), body)
}

/// The PTX that `nvvm-opt` writes, once ptxas has accepted it, or its complaint.
fn compiled(gpu: &str, arguments: &[&str], input: &str) -> std::result::Result<String, String> {
    let format = if input.contains("define ") { "llvm" } else { "mlir" };
    let ran = opt(&[&["--emit", "ptx", "--target", gpu, "--input-format", format, "-"], arguments].concat(), input);
    if ran.status != Some(0) {
        assert_eq!(ran.status, Some(1), "{}", ran.err);
        return Err(ran.err);
    }
    nvvm_ops::assemble(&ran.out, target(gpu)).unwrap_or_else(|error| panic!("{error}\n{}", ran.out));
    Ok(ran.out)
}

#[test]
fn control_stock_mlir_still_has_each_fault() {
    assert_each(cases().into_iter(), |case| match (on_stock_mlir(case, &case.text), case.header("STOCK-FAILS")) {
        (Err(error), Some(expected)) if error.message().contains(expected) => None,
        (Ok(ptx), None) if case.complaint(&ptx).is_some() => None,
        (outcome, _) => Some(outcome.unwrap_or_else(|error| error.to_string())),
    });
}

#[test]
fn our_pipeline_gets_each_case_right() {
    assert_each(cases().into_iter(), |case| {
        compiled(case.target(), &[], &case.text).map_or_else(Some, |ptx| case.complaint(&ptx))
    });
}

#[test]
fn what_the_lint_reports_is_right_in_a_stock_pipeline_once_hardened() {
    assert_each(cases().into_iter().filter(|case| case.header("LINT").is_some()), |case| {
        let (kind, lint) = (format!("[{}]", case.header("LINT")?), |text: &str| opt(&["--lint", "-"], text).err);
        let hardened = opt(&["--harden", "-"], &case.text).out;
        if !lint(&case.text).contains(&kind) || lint(&hardened).contains(&kind) {
            return Some(format!("{}\nand once hardened:\n{}", lint(&case.text), lint(&hardened)));
        }
        let again = opt(&["--harden", "-"], &hardened).out;
        let ptx = on_stock_mlir(case, &hardened);
        (again != hardened)
            .then_some(again)
            .or(ptx.map_or_else(|error| Some(error.to_string()), |ptx| case.complaint(&ptx)))
    });
}

#[test]
fn what_cannot_be_right_is_refused_at_its_op() {
    for (op, expected) in [
        ("%r = gpu.subgroup_reduce add %v cluster(size = 16, stride = 4) : (i128) -> i128", "no room for 16 lanes"),
        ("%r, %valid = gpu.rotate %v, 1, 64 : i128", "no 64 lanes"),
        ("gpu.printf \"%d\", %v : i128", "cannot print an i128"),
        ("%r = memref.alloc() : memref<4xf32, 3>", "only global memory has a heap"),
        ("%w = llvm.trunc %v : i128 to i32 nvvm.inline_ptx \"not.b32 {$rw0}, {$rw0};\" rw(%w : i32)", "read-write"),
    ] {
        let text = format!("gpu.module @m {{ gpu.func @k(%v: i128) kernel {{\n{op}\ngpu.return }} }}");
        let error = compiled("sm_80", &[], &text).unwrap_err();
        assert!(error.contains(expected) && error.contains("<stdin>:2:"), "{error}");
    }
}
