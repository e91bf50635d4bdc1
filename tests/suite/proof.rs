//! Every op against the real tools, and the checks that keep its generated tests honest.

use crate::support::{OURS, TOOLS, ops, path, read};
use nvvm_model::{
    op::{Search, Variant, test_classes},
    plan::{BLOCK_TAG, Guards, Plan},
};
use nvvm_ops::{OPS, OpInfo, melior::ir::operation::OperationLike};
use nvvm_proof::{Depth, Kernel, Test, module_text};
use std::{collections::BTreeSet, process::Command};

fn classes() -> impl Iterator<Item = Variant> {
    OPS.iter().flat_map(|op| test_classes(op))
}

/// The ops that a section of a page lists in the first column of its table.
fn listed(page: &str, heading: &str) -> BTreeSet<String> {
    let page = read(&format!("../docs/{page}.md"));
    let section = page.split(heading).nth(1).unwrap().split("\n#").next().unwrap();
    let cells = section.lines().filter_map(|line| line.strip_prefix("| ")?.split('|').next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(String::from).collect()
}

#[test]
fn stock_lit_passes_the_generated_tests() {
    let output =
        Command::new(TOOLS.llvm.join("lit")).args(["-v", "--no-progress-bar", "-s"]).arg(path("cse")).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && said.contains(&format!("Passed: {} (100", classes().count())), "{said}");
}

#[test]
fn a_seeded_sample_of_every_ops_variants_compiles_and_assembles() {
    let report = nvvm_proof::verify(&OURS, OPS, Depth::Sample { seed: 22, extra: 8 });
    assert!(report.faults.is_empty() && report.unassembled().is_empty(), "{report:#?}");
    assert!(OPS.iter().all(|op| report.ops[op.name].cases[..3].iter().all(|count| *count > 0)), "{report:?}");
}

/// Rules from the PTX ISA that no definition can alter.
fn breaks_a_fixed_rule(variant: &Variant) -> bool {
    let (name, effects) = (variant.ptx(), variant.effects());
    let parts: Vec<&str> = name.split('.').collect();
    let collective = parts.contains(&"sync")
        || parts.contains(&"aligned")
        || ["bar", "barrier", "activemask", "shfl", "vote", "ldu", "exit"].contains(&parts[0]);
    let never_merged =
        ["%clock", "%globaltimer", "%pm", "%smid", "%warpid", "tcgen05.ld"].iter().any(|start| name.starts_with(start));
    (collective && !effects.is_convergent()) || (never_merged && effects.is_mergeable())
}

#[test]
fn every_variant_keeps_the_fixed_rules() {
    for op in OPS {
        let broken = Search::new(op).all().into_iter().find(breaks_a_fixed_rule);
        assert!(broken.is_none(), "{broken:?}");
    }
}

#[test]
fn a_wrong_effect_or_a_removed_guard_turns_a_test_red() {
    let (count, survivors) = nvvm_proof::surviving_mutants(&TOOLS, OPS).unwrap();
    assert!(count > OPS.len());
    let unnoticed: Vec<_> = survivors.iter().filter(|survivor| !breaks_a_fixed_rule(&survivor.variant)).collect();
    let names: BTreeSet<String> = unnoticed.iter().map(|survivor| survivor.variant.op.name().into()).collect();
    assert_eq!(names, listed("verification", "## What no tool can show"), "{unnoticed:#?}");
}

#[test]
fn a_guard_changes_no_machine_code() {
    let guarded: Vec<Variant> = classes().filter(|variant| variant.guards() != Guards::NONE).collect();
    assert!(guarded.len() > 20);
    let costly = guarded.iter().filter(|variant| {
        let target = variant.usual_target().unwrap();
        let [with, without] = [variant.guards(), Guards::NONE].map(|guards| {
            let kernel = Kernel::once("k".into(), variant, &Plan::guarded(variant, guards).unwrap());
            let ptx = TOOLS.compile(variant.op.platform, target, &module_text(&[&kernel])).unwrap();
            machine_code(&TOOLS.assembler(target).unwrap().assemble(target, &ptx).unwrap().0)
        });
        assert_eq!(with.len(), without.len(), "{variant}");
        with != without
    });
    assert_eq!(
        costly.map(|variant| variant.op.name().into()).collect::<BTreeSet<String>>(),
        listed("effects", "## What a guard costs")
    );
}

/// The bytes of a cubin's code section.
fn machine_code(cubin: &[u8]) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, cubin).unwrap();
    let dump = TOOLS.llvm_tool("llvm-readobj", &["--hex-dump=.text.k", file.path().to_str().unwrap()], "").unwrap();
    let code = dump.split_once("Hex dump").unwrap().1;
    assert!(code.len() > 200);
    code.into()
}

/// The test with no guard, no flag on its assembly, and the same tag in every block.
fn unguarded(variant: Variant) -> Test {
    let mut test = Test::guarded(&variant, Guards::NONE).unwrap();
    for check in &mut test.checks {
        check.kernel.body = check
            .kernel
            .body
            .replace(", has_side_effects = unit", "")
            .replace(",~{memory}", "")
            .replace("~{memory}", "");
        for block in 1..10 {
            check.kernel.body =
                check.kernel.body.replace(&format!("{BLOCK_TAG} = {block} "), &format!("{BLOCK_TAG} = 0 "));
        }
    }
    test
}

/// A test in each unsound form that an op replaces, of the first variant that the form can express.
fn in_replaced_forms(op: &'static OpInfo) -> impl Iterator<Item = Test> {
    op.lowerings.iter().filter(|lowering| !lowering.built).map(move |lowering| {
        let variants = Search::new(op).all().into_iter().filter(|variant| variant.holds(&lowering.when) == Some(true));
        let mut tests = variants.map(|variant| Test::in_form(&variant, &lowering.form).unwrap());
        tests
            .find(|test| TOOLS.llvm_tool("mlir-opt", &["-"], &module_text(&test.kernels())).is_ok())
            .unwrap_or_else(|| panic!("{op:?}"))
    })
}

#[test]
fn every_unguarded_test_passes_once_hardened() {
    let (context, registry) = (nvvm_ops::context(), nvvm_ops::registry());
    // Only the caller knows what its own text does.
    let known = || OPS.iter().filter(|op| op.name() != "inline_ptx");
    let mut tests: Vec<Test> = known()
        .flat_map(|op| test_classes(op))
        .map(unguarded)
        .chain(known().flat_map(|op| in_replaced_forms(op)))
        .collect();
    let mut changes = 0;
    for test in &mut tests {
        // This check is about the bare op, which hardening would guard.
        test.checks.retain(|check| check.kernel.name != "twice_bare");
        let mut module = nvvm_ops::melior::ir::Module::parse(&context, &module_text(&test.kernels()))
            .unwrap_or_else(|| panic!("{}", test.variant));
        assert_eq!(nvvm_ops::check(&module, &registry, Some(test.target)), [], "{}", test.variant);
        changes += nvvm_ops::harden(&mut module, &registry).unwrap();
        let functions = ops(module.body()).into_iter().filter(|function| function.has_attribute("nvvm.kernel"));
        for (check, function) in test.checks.iter_mut().zip(functions) {
            let text = function.to_string();
            let body = text.split_once("} {").unwrap().1.rsplit_once('}').unwrap().0;
            check.kernel.body = body.replace("%arg0", "%io");
        }
    }
    assert!(changes > 200);
    let complaints = nvvm_proof::run_tests(&TOOLS, &tests, &|_| {});
    let failed: Vec<String> = tests
        .iter()
        .zip(complaints)
        .filter_map(|(test, complaint)| Some(format!("{}: {}", test.variant, complaint?)))
        .collect();
    assert!(failed.is_empty(), "{}", failed.join("\n"));
}
