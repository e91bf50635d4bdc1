//! Finds the intrinsics that ops really become, by taking their variants through MLIR.

use super::{Facts, INTRINSIC_PREFIX};
use crate::console::Outcome;
use nvvm_model::{
    Error, OpInfo, Result, Target,
    op::{Form, Lowering, Search, Variant},
    plan::{Guards, Plan},
    support::parallel,
    target::Suffix,
};
use nvvm_proof::{Kernel, Tools, batch, covering};
use std::{
    collections::{BTreeSet, HashSet},
    ptr::from_ref,
};

/// Lowering to LLVM IR is the same for every target, so all kernels can share a batch.
const ANY_TARGET: Target = Target::from_parts(0, Suffix::Plain);

/// Starting the tools costs more than a usual batch, and no ptxas limits its size here.
const BATCH_FACTOR: usize = 2;

/// So many kernels go to one run of MLIR's verifier.
const VERIFIED_AT_ONCE: usize = 200;

/// A variant in one of its forms.
pub struct Lowered {
    pub variant: Variant,
    pub lowering: &'static Lowering,
    /// The intrinsics that its LLVM IR calls.
    pub intrinsics: Result<BTreeSet<String>>,
}

type Case = (Variant, &'static Lowering);

/// Lowers each variant that is not assembly, and the forms that the ops replace.
pub fn lower(ops: &[&'static OpInfo], facts: &Facts) -> Outcome<Vec<Lowered>> {
    let tools = Tools::with_assemblers(Vec::new())?;
    let (samples, rests): (Vec<_>, Vec<_>) = parallel(ops, |op| sample_and_rest(op)).into_iter().unzip();
    let mut lowered = translate(&tools, facts, samples.concat())?;
    // MLIR turns some ops into assembly itself, and their many large variants would show nothing more.
    let calls = |found: &&Lowered| found.intrinsics.as_ref().is_ok_and(|names| !names.is_empty());
    let mut calling: HashSet<&str> = lowered.iter().filter(calls).map(|found| found.variant.op.name).collect();
    // Each failure costs several runs of the tools, so one in the sample is enough.
    for failed in lowered.iter().filter(|found| found.lowering.built && found.intrinsics.is_err()) {
        calling.remove(failed.variant.op.name);
    }
    // A form may be replaced because it crashes MLIR, so its own sample must show that it calls something.
    let forms: HashSet<*const Lowering> = lowered.iter().filter(calls).map(|found| from_ref(found.lowering)).collect();
    let rest = rests.into_iter().flatten().filter(|(variant, lowering)| {
        calling.contains(variant.op.name) && (lowering.built || forms.contains(&from_ref(*lowering)))
    });
    lowered.extend(translate(&tools, facts, rest.collect())?);
    Ok(lowered)
}

fn sample_and_rest(op: &'static OpInfo) -> (Vec<Case>, Vec<Case>) {
    let is_assembly = |lowering: &Lowering| matches!(lowering.form, Form::Asm { .. });
    if op.is_ordinary() || op.lowerings.iter().all(is_assembly) {
        return Default::default();
    }
    let all = Search::new(op).all();
    let (mut sample, mut rest) = (Vec::new(), Vec::new());
    for (index, lowering) in op.lowerings.iter().enumerate().filter(|(_, lowering)| !is_assembly(lowering)) {
        let applies = |variant: &&Variant| match lowering.built {
            true => variant.lowering_index() == Some(index),
            false => variant.holds(&lowering.when) == Some(true),
        };
        let mut variants: Vec<Variant> = all.iter().filter(applies).cloned().collect();
        if let Form::Intrinsic { name, .. } = &lowering.form {
            let mut seen = HashSet::new();
            variants.retain(|variant| seen.insert((variant.text(name), variant.effects(), variant.guards())));
            sample.extend(variants.into_iter().map(|variant| (variant, lowering)));
            continue;
        }
        let cover = covering(&variants);
        variants.retain(|variant| !cover.iter().any(|known| known.values == variant.values));
        sample.extend(cover.into_iter().map(|variant| (variant, lowering)));
        rest.extend(variants.into_iter().map(|variant| (variant, lowering)));
    }
    (sample, rest)
}

fn translate(tools: &Tools, facts: &Facts, cases: Vec<Case>) -> Outcome<Vec<Lowered>> {
    let numbered: Vec<(usize, &Case)> = cases.iter().enumerate().collect();
    let kernels = parallel(&numbered, |(index, (variant, lowering))| {
        Kernel::once(format!("k{index}"), variant, &Plan::lowered(variant, &lowering.form, Guards::NONE))
    });
    let kernels = writable(tools, &cases, kernels)?;
    let outcomes = batch::run(
        &Vec::from_iter(kernels.iter().flatten()),
        |kernel| (ANY_TARGET, kernel.body.len() / BATCH_FACTOR),
        &|_| {},
        |_, kernels| {
            let ir = tools.llvm_ir(&Vec::from_iter(kernels.iter().map(|kernel| **kernel)))?;
            let functions = batch::pieces(&ir, "\ndefine ");
            let calls = |function: &&str| calls(function.split("\n}").next().unwrap_or_default(), facts);
            Ok(functions
                .iter()
                .skip(1)
                .map(calls)
                .chain(std::iter::repeat(BTreeSet::new()))
                .take(kernels.len())
                .collect())
        },
    );
    outcomes.iter().try_for_each(|outcome| Error::answer(outcome.as_ref().map_err(Error::clone)).map(drop))?;
    let mut outcomes = outcomes.into_iter();
    let found =
        kernels.iter().map(|kernel| kernel.as_ref().and_then(|_| outcomes.next()).unwrap_or(Ok(BTreeSet::new())));
    let joined = cases.into_iter().zip(found);
    Ok(joined.map(|((variant, lowering), intrinsics)| Lowered { variant, lowering, intrinsics }).collect())
}

/// Drops the kernels of variants that a replaced form cannot express. To find each in a batch takes a dozen runs.
fn writable(tools: &Tools, cases: &[Case], kernels: Vec<Kernel>) -> Result<Vec<Option<Kernel>>> {
    let replaced = cases.iter().zip(&kernels).filter(|((_, lowering), _)| !lowering.built);
    let replaced = Vec::from_iter(replaced.map(|(_, kernel)| kernel));
    let verdicts = parallel(&Vec::from_iter(replaced.chunks(VERIFIED_AT_ONCE)), |group| tools.verified(group));
    let mut verdicts = verdicts.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten();
    let keep = |((_, lowering), kernel): (&Case, Kernel)| (lowering.built || verdicts.next()?).then_some(kernel);
    Ok(cases.iter().zip(kernels).map(keep).collect())
}

fn calls(function: &str, facts: &Facts) -> BTreeSet<String> {
    let callees = function.split('@').skip(1).filter_map(|rest| rest.strip_prefix(INTRINSIC_PREFIX)?.split('(').next());
    callees.filter_map(|callee| facts.intrinsic_called(callee)).map(String::from).collect()
}
