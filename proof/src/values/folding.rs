//! Holds `fold` against LLVM, wherever LLVM folds an op too.

use super::{
    Values,
    trial::{FOLDED_RECORDS, Trial},
};
use crate::{Tools, batch, module_text};
use nvvm_model::{
    Error, OpInfo, Result, Target,
    does::mask,
    op::{Form, Variant},
    pipeline::LOWERING_PASSES,
    target::Suffix,
};
use std::fmt::Write;

/// Folding is the same for every GPU, so all kernels can share a batch.
const ANY_TARGET: Target = Target::from_parts(0, Suffix::Plain);
const SINK: &str = ", ptr @sink";

/// An op is left out if LLVM folds none of its variants.
pub fn folds_as_llvm(tools: &Tools, ops: &[&'static OpInfo], seed: u64) -> Values {
    let is_native = |variant: &Variant| variant.lowering().is_some_and(|own| !matches!(own.form, Form::Asm { .. }));
    let mut trials = super::trials(ops, |variant| variant.usual_target().ok().filter(|_| is_native(variant)));
    trials.retain(Trial::is_foldable);
    let verdicts = batch::run(
        &trials,
        |trial| (ANY_TARGET, trial.kernel.body.len()),
        &|_| (),
        |_, batch| {
            let records = Vec::from_iter(batch.iter().map(|trial| trial.records(FOLDED_RECORDS, seed)));
            let ir = optimised(tools, batch, &records)?;
            let mut calls = batch::pieces(&ir, "\ndefine void @call").into_iter().skip(1);
            let judge = |(trial, records): (&&Trial, &Vec<u8>)| {
                let each = records.chunks(trial.record).zip(&mut calls).map(|(given, call)| agree(trial, given, call));
                Vec::from_iter(each).into_iter().try_fold(false, |any, one| Ok(any | one?))
            };
            Ok(batch.iter().zip(&records).map(judge).collect())
        },
    );
    Values::of(ops, &trials, verdicts)
}

/// Calls each kernel on each of its records, as constants, and lets LLVM fold that.
fn optimised(tools: &Tools, trials: &[&Trial], records: &[Vec<u8>]) -> Result<String> {
    let text = module_text(&Vec::from_iter(trials.iter().map(|trial| &trial.kernel)));
    let text = ["tid", "ctaid"]
        .iter()
        .fold(text, |text, register| text.replace(&format!("nvvm.read.ptx.sreg.{register}.x :"), "llvm.mlir.zero :"));
    let text = text.replace("nvvm.kernel", "always_inline").replace("!llvm.ptr<1>", "!llvm.ptr");
    let passes = ["convert-math-to-llvm"].iter().chain(&LOWERING_PASSES).map(|pass| format!("--{pass}"));
    let lowered = tools.llvm_tool("mlir-opt", &Vec::from_iter(passes), &text)?;
    let mut ir = tools.llvm_tool("mlir-translate", &["--mlir-to-llvmir"], &lowered)? + "@sink = external global i64\n";
    for (trial, records) in trials.iter().zip(records) {
        for (number, record) in records.chunks(trial.record).enumerate() {
            let name = &trial.kernel.name;
            let (mut before, mut after) = (String::new(), String::new());
            for (at, part) in trial.parts.iter().enumerate() {
                let (ty, place) = (format!("i{}", part.ty.bits()), format!("ptr %at{at}"));
                let _ = writeln!(before, "%at{at} = getelementptr i8, ptr %record, i32 {}", part.offset);
                let _ = match trial.is_operand(part) {
                    true => writeln!(before, "store {ty} u{:#x}, {place}", part.get(record)),
                    false => writeln!(after, "%r{at} = load {ty}, {place}\nstore volatile {ty} %r{at}{SINK}"),
                };
            }
            let _ = writeln!(
                ir,
                "define void @call{number}_{name}() {{\n%record = alloca [{} x i8], align 32",
                trial.record
            );
            let _ = writeln!(ir, "{before}call void @{name}(ptr %record)\n{after}ret void\n}}");
        }
    }
    let passes = "-passes=always-inline,function(sroa,instsimplify,instcombine<no-verify-fixpoint>)";
    tools.llvm_tool("opt", &["-S", "-mtriple=nvptx64-nvidia-cuda", passes], &ir)
}

/// Gives whether both have folded it. `call` is what LLVM has left.
fn agree(trial: &Trial, given: &[u8], call: &str) -> Result<bool> {
    let mut ours = given.to_vec();
    if !trial.fold(&mut ours) {
        return Ok(false);
    }
    let mut values = call.lines().filter_map(|line| line.split_once(SINK)?.0.rsplit(' ').next());
    let mut theirs = ours.clone();
    for part in trial.parts.iter().filter(|part| !trial.is_operand(part)) {
        let value = match values.next() {
            Some("true") => 1,
            Some("false") => 0,
            Some(name) if name.starts_with('%') => return Ok(false),
            // LLVM drops the store of a result that it leaves open.
            number => number.and_then(|number| number.parse::<i64>().ok()).ok_or_else(|| {
                Error::custom(format!("with {}, it folds, and LLVM leaves the result open", trial.operands(given)))
            })?,
        };
        part.set(&mut theirs, value as u64 & mask(part.ty.bits()));
    }
    trial
        .difference(given, [(&ours, "by `fold`"), (&theirs, "by LLVM")])
        .map_or(Ok(true), |how| Err(Error::custom(how)))
}
