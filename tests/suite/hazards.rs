//! The hazard cases as written, on stock MLIR and through `nvvm-opt`.

use crate::support::{Hazard, TOOLS, opt, target};

#[test]
fn control_stock_mlir_gets_every_case_wrong() {
    for hazard in Hazard::all() {
        let module = format!(
            "gpu.module @m [#nvvm.target<O = 3, chip = \"{}\", features = \"+ptx88\">] {{\n{}\n}}",
            hazard.target(),
            hazard.text
        );
        let verified = TOOLS.llvm_tool("mlir-opt", &["-o", "-"], &module);
        let compiled = TOOLS.compile_text(target(hazard.target()).with_ptx("8.8".parse().unwrap()), &hazard.text);
        let right = match (hazard.header("REJECT"), verified, compiled) {
            (Some(_), verified, _) => verified.is_err(),
            (None, Ok(_), Ok(ptx)) => hazard.complaint(&ptx).is_none(),
            _ => false,
        };
        assert!(!right, "{}", hazard.name);
    }
}

#[test]
fn nvvm_opt_gets_every_repairable_case_right() {
    let repairable: Vec<Hazard> =
        Hazard::all().into_iter().filter(|hazard| hazard.header("BUILDER-ONLY").is_none()).collect();
    assert!(repairable.len() >= 13);
    for hazard in repairable {
        let ran = opt(&["--emit", "ptx", "--target", hazard.target(), "-"], &hazard.text);
        if let Some(expected) = hazard.header("REJECT") {
            assert!(
                ran.status == Some(1) && ran.err.contains(expected) && ran.err.contains("<stdin>:"),
                "{}: {}",
                hazard.name,
                ran.err
            );
        } else {
            assert_eq!((ran.status, hazard.complaint(&ran.out)), (Some(0), None), "{}: {}", hazard.name, ran.err);
            nvvm_ops::assemble(&ran.out, target(hazard.target())).unwrap();
        }
    }
}

#[test]
fn lint_reports_each_hazard_by_its_kind() {
    for hazard in Hazard::all() {
        let expected = match hazard.name.as_str() {
            "lost-ldg-hint" | "target-tcgen05-on-sm103" => "",
            "duplicated-helper" => "[non-convergent-function]",
            "hoisted-wgmma-result" => "[untied-result]",
            "merged-ld-red" => "[weak-flags]",
            "merged-load-across-wait" => "[stale-load]",
            "merged-smid" | "sunk-load-past-barrier" | "merged-mapa-store" => "[unsound-op]",
            name if name.starts_with("inline-ptx") => "[faulty-inline-ptx]",
            _ if hazard.header("REJECT").is_some() => "error: ",
            _ => "[missing-guard]",
        };
        let ran = opt(&["--lint", "--target", hazard.target(), "-"], &hazard.text);
        assert!(
            ran.status == Some(i32::from(!expected.is_empty())) && ran.err.contains(expected),
            "{}: {}",
            hazard.name,
            ran.err
        );
    }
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
