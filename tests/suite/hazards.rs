//! The hazard cases as written: on stock MLIR, through our pipeline, and hardened for a stock one.
//!
//! A case's header names its `TARGET`, and may say:
//! - `REJECT`: the right result is an error that holds this text.
//! - `BUILDER-ONLY`: a builder must avoid it, and no pass can repair it.
//! - `STOCK-FAILS`: stock MLIR gives no PTX, and an error that holds this text.
//! - `STOCK-IS-RIGHT`: only a check of ours could get it wrong.
//! - `OURS-ONLY`: why hardening cannot make it right in a stock pipeline.
//! - `LINT`: the kind of its finding, if it has one.

use crate::support::{Hazard, TOOLS, opt, target};
use nvvm_model::Result;

fn on_stock_mlir(hazard: &Hazard, text: &str) -> Result<String> {
    let gpu = target(hazard.target()).with_ptx("8.8".parse().unwrap());
    TOOLS.compile(nvvm_ops::registry().platform().unwrap(), gpu, text)
}

#[test]
fn control_stock_mlir_gets_each_case_wrong_in_the_way_that_it_says() {
    let wrong_otherwise = |hazard: &Hazard| {
        let module = format!(
            "gpu.module @m [#nvvm.target<O = 3, chip = \"{}\", features = \"+ptx88\">] {{\n{}\n}}",
            hazard.target(),
            hazard.text
        );
        let verified = TOOLS.llvm_tool("mlir-opt", &["-o", "-"], &module);
        if hazard.header("REJECT").is_some() {
            return verified.err().map(|error| format!("MLIR refuses it by itself: {error}"));
        }
        match (verified.and_then(|_| on_stock_mlir(hazard, &hazard.text)), hazard.header("STOCK-FAILS")) {
            (Err(error), Some(expected)) if error.message().contains(expected) => None,
            (Ok(ptx), None) if hazard.complaint(&ptx).is_none() == hazard.header("STOCK-IS-RIGHT").is_some() => None,
            (outcome, _) => Some(outcome.unwrap_or_else(|error| error.to_string())),
        }
    };
    assert_each(Hazard::all(), wrong_otherwise);
}

fn assert_each(hazards: Vec<Hazard>, fault: impl Fn(&Hazard) -> Option<String>) {
    assert!(hazards.len() >= 13);
    let faults: Vec<String> =
        hazards.iter().filter_map(|hazard| Some(format!("{}: {}", hazard.name, fault(hazard)?))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn without(headers: &[&str]) -> Vec<Hazard> {
    Hazard::all().into_iter().filter(|hazard| headers.iter().all(|key| hazard.header(key).is_none())).collect()
}

#[test]
fn nvvm_opt_gets_every_repairable_case_right() {
    assert_each(without(&["BUILDER-ONLY"]), |hazard| {
        let ran = opt(&["--emit", "ptx", "--target", hazard.target(), "-"], &hazard.text);
        match (hazard.header("REJECT"), ran.status) {
            (Some(expected), Some(1)) if ran.err.contains(expected) && ran.err.contains("<stdin>:") => None,
            (None, Some(0)) => hazard
                .complaint(&ran.out)
                .or_else(|| nvvm_ops::assemble(&ran.out, target(hazard.target())).err().map(|error| error.to_string())),
            (_, status) => Some(format!("{status:?}: {}", ran.err)),
        }
    });
}

#[test]
fn hardened_cases_are_right_in_a_stock_pipeline_too() {
    assert_each(without(&["BUILDER-ONLY", "REJECT", "OURS-ONLY"]), |hazard| {
        let hardened = opt(&["--harden", "--target", hazard.target(), "-"], &hazard.text).out;
        let (aliases, module) = hardened.split_once("module {\n").unwrap();
        assert_eq!(aliases, "");
        let ptx = on_stock_mlir(hazard, module.trim_end().strip_suffix('}').unwrap());
        ptx.map_or_else(|error| Some(error.to_string()), |ptx| hazard.complaint(&ptx))
    });
}

#[test]
fn lint_reports_each_hazard_by_its_kind() {
    assert_each(Hazard::all(), |hazard| {
        let ran = opt(&["--lint", "--target", hazard.target(), "-"], &hazard.text);
        let expected =
            hazard.header("LINT").map(|kind| format!("[{kind}]")).or(hazard.header("REJECT").map(String::from));
        let is_faulty = expected.is_some();
        let is_right = match expected {
            // Stock MLIR gets each case wrong, so none is only a warning.
            Some(expected) => {
                ran.err.lines().any(|line| line.starts_with("error: ") && line.contains(&expected))
                    || (hazard.header("LINT").is_none() && ran.err.contains(&expected))
            }
            None => ran.err.is_empty(),
        };
        (!is_right || ran.status != Some(is_faulty.into())).then_some(ran.err)
    });
}

#[test]
fn a_helper_is_convergent_by_the_gpu_dialects_ops_too() {
    for (body, is_convergent) in [
        ("gpu.barrier", true),
        ("%value, %valid = gpu.shuffle xor %x, %x, %x : i32", true),
        ("%sum = gpu.subgroup_reduce add %x : (i32) -> i32", true),
        ("%lane = gpu.lane_id", false),
    ] {
        let hardened = opt(&["--harden", "-"], format!("func.func @helper(%x: i32) {{ {body}\n return }}"));
        assert_eq!((hardened.status, hardened.out.contains("convergent")), (Some(0), is_convergent), "{body}");
    }
}

#[test]
fn a_mended_helper_loses_only_its_false_promises() {
    let hardened = opt(&["--harden", "-"], &Hazard::named("merged-helper-calls").text).out;
    assert!(
        hardened.contains(r#"passthrough = [["own", "mark"]]"#) && !hardened.contains("memory_effects"),
        "{hardened}"
    );
}

#[test]
fn hardening_twice_changes_nothing_more() {
    let (context, registry) = (nvvm_ops::context(), nvvm_ops::registry());
    for hazard in Hazard::all() {
        let mut module = nvvm_ops::parse_module(&context, &hazard.text, &hazard.name).unwrap();
        nvvm_ops::harden(&mut module, &registry).unwrap();
        let once = module.as_operation().to_string();
        let mut again = nvvm_ops::parse_module(&context, &once, &hazard.name).unwrap();
        assert_eq!(nvvm_ops::harden(&mut again, &registry).unwrap(), 0, "{}", hazard.name);
        assert_eq!(again.as_operation().to_string(), once);
    }
}
