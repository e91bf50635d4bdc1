//! A module has the same findings in MLIR as once it is translated to LLVM IR.

use super::{lowered, translated};
use crate::support::Hazard;
use nvvm_model::support::parallel;
use nvvm_ops::{Lint, LlvmModule, MlirDump, context, registry};
use nvvm_proof::programs::{Catalogue, Dress};

/// The function, the kind and the severity of each finding.
fn summary(lint: Lint) -> Vec<String> {
    let findings = lint.findings.into_iter();
    let mut all = Vec::from_iter(
        findings.map(|own| format!("{} {} {}", own.function.unwrap(), own.kind.name(), own.severity.name())),
    );
    all.sort();
    all
}

/// The findings in each IR, unless stock MLIR cannot translate it.
fn findings(mlir: &str) -> Option<[Vec<String>; 2]> {
    let (context, lowered) = (context(), lowered(mlir).ok()?);
    let llvm = LlvmModule::parse(translated(&lowered).ok()?.as_bytes(), "k.ll").unwrap();
    let dump = MlirDump::parse(&context, lowered.as_bytes(), "k.mlir").unwrap();
    Some([summary(dump.lint(&registry())), summary(llvm.lint(&registry()).unwrap())])
}

#[test]
fn every_hazard_has_the_same_findings_in_both_irs() {
    let hazards = Hazard::all();
    let both = parallel(&hazards, |hazard| findings(&hazard.text));
    let mut differing = Vec::new();
    for (hazard, both) in hazards.iter().zip(both) {
        let is_translated = hazard.header("REJECT").or(hazard.header("STOCK-FAILS")).is_none();
        assert!(both.is_some() || !is_translated, "{}", hazard.name);
        differing.extend(both.filter(|[mlir, llvm]| mlir != llvm).map(|both| format!("{}: {both:?}", hazard.name)));
    }
    assert!(differing.is_empty(), "{}", differing.join("\n"));
}

#[test]
fn random_programs_have_the_same_findings_in_both_irs() {
    let registry = registry();
    let catalogue = Catalogue::new(registry.ops(), registry.ops(), 2);
    let program = |number: u64| catalogue.program(number).unwrap().mlir(&format!("k{number}"), Dress::Bare).unwrap();
    let module = String::from_iter((0..100).map(program));
    let [mlir, llvm] = findings(&module).unwrap();
    assert!(mlir.len() > 50 && mlir.iter().any(|finding| finding.ends_with("error")), "{mlir:?}");
    assert_eq!(mlir, llvm);
}
