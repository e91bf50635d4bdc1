//! What can be wrong with how hand-written assembly binds its operands. The model judges the text.

use super::Judge;
use crate::{
    description::{Form, Known, Site, Use},
    finding::{Finding, FindingKind},
};
use nvvm_model::{
    Error, ErrorKind,
    op::Variant,
    recognise::{Fault, FaultKind, InlineAssembly, NamedValues, Overlap},
};

const SHARED_REGISTER: &str = "LLVM may give both one register, so that the input is overwritten before it is read";

/// What keeps it from being compiled for any target.
pub fn errors(known: &Known) -> Vec<Error> {
    let Form::Assembly(assembly, wrapper) = &known.form else { return Vec::new() };
    let percent = wrapper.as_ref().zip(named_register(assembly)).map(|(wrapper, register)| {
        let message =
            format!("MLIR rewrites `{register}` in `{}` to an operand, and LLVM then aborts", wrapper.op.name);
        Error::new(ErrorKind::Argument, message).with_help("use the register's own op, or `llvm.inline_asm`")
    });
    percent.into_iter().chain(assembly.faults.iter().map(Fault::error)).collect()
}

/// MLIR's own op for assembly turns every `%` into `$`, after which LLVM aborts on a register's name.
fn named_register(assembly: &InlineAssembly) -> Option<&str> {
    assembly.instructions.iter().find_map(|found| found.instruction.registers().next())
}

/// `shared` says why an output would get the register of an input, if it would.
pub fn findings(judge: &Judge, site: Site, used: &Use, may_branch: bool, shared: Option<String>) -> Vec<Finding> {
    let Form::Assembly(assembly, wrapper) = &used.known.form else { return Vec::new() };
    let fault = |fault: &Fault| {
        let kind = match fault.kind {
            FaultKind::ReadsOutput => FindingKind::UnsetOutput,
            FaultKind::WritesInput => FindingKind::ResultAsInput,
        };
        Finding::new(kind, fault.message(), fault.danger(), fault.fix())
    };
    let mut findings = Vec::from_iter(assembly.faults.iter().map(fault));
    let overlap = assembly.overlaps.iter().find(|overlap| overlap.is_tied || may_branch || shared.is_some());
    if let Some(wrapper) = wrapper {
        let faults = wrapper_faults(wrapper, assembly, used.declared.has_result, overlap.is_some());
        findings.extend(faults.map(|(problem, danger)| {
            let fix = format!("use `llvm.inline_asm`, or the `{}` builder", wrapper.op.rust_name);
            Finding::new(
                FindingKind::FaultyInlinePtx,
                format!("this `{}` {problem}", judge.places.name(site)),
                danger,
                fix,
            )
        }));
    } else if let Some(Overlap { output, input, .. }) = overlap {
        let message =
            format!("assembly writes `${output}` while it still needs `${input}`, and lacks an early clobber");
        let fix = "start the output's constraint with `=&`, or run `--harden`";
        findings.push(Finding::new(FindingKind::MissingEarlyClobber, message, SHARED_REGISTER, fix).judged(shared));
    }
    findings
}

/// The ways in which MLIR's own op for assembly binds operands wrongly, each with what comes of it.
fn wrapper_faults(
    variant: &Variant,
    assembly: &InlineAssembly,
    has_result: bool,
    overlaps: bool,
) -> impl Iterator<Item = (String, &'static str)> + use<> {
    let (values, text) = (NamedValues::new(variant), variant.given_text().unwrap_or_default());
    let [updates, ..] = values.counts;
    let predicated = variant
        .fields()
        .any(|(field, value)| field.is_operand() && !field.is_variadic() && value.truth() == Some(true));
    let unnamed = values.unnamed(text).filter(|_| text.contains("{$r") || text.contains("{$w"));
    let faults = [
        (updates == 1 && !has_result)
            .then(|| ("has one read-write operand and no result".into(), "MLIR drops what the assembly writes to it")),
        (predicated && (has_result || updates > 0))
            .then(|| ("has a predicate and a result".into(), "MLIR gives the predicate another operand's number")),
        unnamed.map(|name| (format!("never names `{name}`"), "MLIR shifts the numbers of the operands after it")),
        named_register(assembly)
            .map(|_| ("names a register with `%`".into(), "MLIR rewrites it to an operand, and LLVM aborts")),
        overlaps.then(|| ("writes a result while it still needs an input".into(), SHARED_REGISTER)),
    ];
    faults.into_iter().flatten()
}
