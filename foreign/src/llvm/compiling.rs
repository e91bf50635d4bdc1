//! From a surveyed module to PTX, or to the instruction that keeps it from compiling.

use super::{
    repair::{self, Purpose},
    survey::Survey,
    target::check,
};
use nvvm_analysis::{
    Checked,
    description::{Places, Site},
};
use nvvm_model::{
    Error, ErrorKind, Result, Target,
    pipeline::{LLVM_MAJOR, LLVM_NEWEST_PTX, llvm_target},
};
use nvvm_runtime::{
    CompileOptions,
    toolbox::{completed, crashed, llvm::Instruction, no_target, steps::Step, version},
};
use rustc_hash::FxHashSet;

pub fn compile(survey: &Survey, options: &CompileOptions) -> Result<String> {
    let options = completed(options)?;
    let Checked { target, errors } = check(survey, options.target);
    if let Some(error) = errors.into_iter().next().or_else(|| too_new(survey)) {
        return Err(error);
    }
    let target = target.ok_or_else(|| {
        no_target("give a target, or a `\"target-cpu\"` attribute on each kernel")
            .at(survey.input.place(Site::whole(0)))
    })?;
    let text = repair::edits(survey, Purpose::Ours).finish();
    let platform = survey.registry.platform()?;
    let (is_fixed, options) = (options.target.is_some_and(|given| given.ptx().is_some()), options.target(target));
    let outcome = version::compile_for(target, is_fixed, platform, |for_llvm| {
        Step::Compile.run_for(text.as_bytes(), for_llvm, &options, |death| crashed(target, &death))
    });
    let newest = if is_fixed { target } else { target.with_ptx(LLVM_NEWEST_PTX) };
    outcome.map_err(|error| {
        let site =
            (error.kind() == ErrorKind::Ir).then(|| culprit(survey, llvm_target(newest, platform), &options)).flatten();
        match site {
            Some(site) => blamed(survey, site, &error),
            None => error.at(survey.input.place(Site::whole(0))),
        }
    })
}

/// An instruction, with the index of its function and its own index in that.
type Placed<'m> = (Instruction<'m>, usize, usize);

fn instructions<'m>(survey: &Survey<'m>) -> impl Iterator<Item = Placed<'m>> {
    let functions = survey.input.functions.iter().enumerate();
    functions
        .flat_map(|(number, own)| own.instructions.iter().enumerate().map(move |(index, one)| (*one, number, index)))
}

/// LLVM takes a call to an intrinsic that it does not have for one to a function that is linked in later.
fn too_new(survey: &Survey) -> Option<Error> {
    instructions(survey).find_map(|(instruction, function, index)| {
        let name = instruction.callee().filter(|callee| !callee.is_intrinsic())?.name();
        let error = name
            .starts_with("llvm.")
            .then(|| Error::new(ErrorKind::Ir, format!("LLVM {LLVM_MAJOR} has no intrinsic `{name}`")))?;
        let error = error.with_help("it is misspelt, or too new; inline assembly can stand in for it");
        Some(error.at(survey.input.place_of(function, index)))
    })
}

/// Finds an instruction that does not compile alone, by halving the list of those that differ.
fn culprit<'m>(survey: &Survey<'m>, target: Target, options: &CompileOptions) -> Option<Placed<'m>> {
    let mut seen = FxHashSet::default();
    let is_candidate = |(own, ..): &Placed| {
        survey.input.tag(*own).is_some()
            && own.callee().is_none_or(|callee| callee.is_intrinsic())
            && seen.insert(own.form())
    };
    let candidates: Vec<Placed> = instructions(survey).filter(is_candidate).collect();
    let tagged = super::reading::tagged(survey.input.text);
    let fails = |sites: &[Placed]| {
        let tags = sites.iter().filter_map(|(own, ..)| survey.input.tag(*own)).collect();
        let outcome =
            Step::CompileAlone(tags).run_for(tagged.as_bytes(), target, options, |death| crashed(target, &death));
        Error::answer(outcome).ok().map(|answer| answer.is_none())
    };
    let mut suspects = (fails(&candidates)? && !fails(&[])?).then_some(&candidates[..])?;
    while suspects.len() > 1 {
        let (first, second) = suspects.split_at(suspects.len() / 2);
        suspects = if fails(first)? { first } else { second };
    }
    suspects.first().copied()
}

fn blamed(survey: &Survey, (instruction, function, index): Placed, error: &Error) -> Error {
    let first = |text: String| {
        survey.registry.recognise(&text).first().map_or("asm".into(), |own| own.instruction.name.clone())
    };
    let name = instruction.assembly().map_or_else(|| survey.input.name_of(instruction), first);
    let source = instruction.sources().pop().map(|source| format!("; it comes from {source}")).unwrap_or_default();
    Error::new(error.kind(), error.message().replacen("compile this", &format!("compile `{name}`"), 1))
        .with_help(format!(
            "{}{source}",
            error.help().unwrap_or("choose a target that has it, or write it another way")
        ))
        .at(survey.input.place_of(function, index))
}
