//! From a surveyed module to PTX, or to the instruction that keeps it from compiling.

use super::{
    calls::Callee,
    check::{Checked, check},
    harden::{self, Purpose},
    survey::Survey,
    trial,
};
use crate::compile::{api::CompileOptions, completed, crashed, no_target, steps::Step, version};
use nvvm_model::{
    Error, ErrorKind, Result, Target,
    pipeline::{LLVM_MAJOR, LLVM_NEWEST_PTX, llvm_target},
};
use rustc_hash::FxHashSet;

pub fn compile(survey: &Survey, options: &CompileOptions) -> Result<String> {
    let options = completed(options)?;
    let Checked { target, errors } = check(survey, options.target);
    if let Some(error) = errors.into_iter().next().or_else(|| too_new(survey)) {
        return Err(error);
    }
    let target = target.ok_or_else(|| {
        no_target("give a target, or a `\"target-cpu\"` attribute on each kernel").at(survey.place_of_function(0))
    })?;
    let text = harden::edits(survey, Purpose::Ours, trial::judge(survey, false)?.repairs()).finish();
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
            None => error.at(survey.place_of_function(0)),
        }
    })
}

/// LLVM takes a call to an intrinsic that it does not have for one to a function that is linked in later.
fn too_new(survey: &Survey) -> Option<Error> {
    survey.sites.iter().enumerate().find_map(|(index, site)| {
        let name = site.instruction.callee().filter(|callee| !callee.is_intrinsic())?.name();
        let error = name
            .starts_with("llvm.")
            .then(|| Error::new(ErrorKind::Ir, format!("LLVM {LLVM_MAJOR} has no intrinsic `{name}`")))?;
        Some(error.with_help("it is misspelt, or too new; inline assembly can stand in for it").at(survey.place(index)))
    })
}

/// Finds an instruction that does not compile alone, by halving the list of those that differ.
fn culprit(survey: &Survey, target: Target, options: &CompileOptions) -> Option<usize> {
    let mut seen = FxHashSet::default();
    let is_candidate = |index: &usize| {
        let site = survey.sites[*index];
        site.tag.is_some()
            && site.instruction.callee().is_none_or(|callee| callee.is_intrinsic())
            && seen.insert(site.instruction.form())
    };
    let candidates: Vec<usize> = (0..survey.sites.len()).filter(is_candidate).collect();
    let tagged = super::reading::tagged(survey.text);
    let fails = |sites: &[usize]| {
        let tags = sites.iter().filter_map(|site| survey.sites[*site].tag).collect();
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

fn blamed(survey: &Survey, site: usize, error: &Error) -> Error {
    let name = match survey.call(site).map(|call| &*call.callee) {
        Some(Callee::Assembly(assembly)) => {
            assembly.instructions.first().map_or("asm".into(), |first| first.instruction.name.clone())
        }
        _ => survey.sites[site].instruction.callee().map(|callee| callee.name()).unwrap_or_else(|| {
            let words =
                survey.sites[site].tag.map(|tag| survey.text.tokens(&survey.text.statements[tag])).unwrap_or_default();
            words
                .iter()
                .find(|word| word.text.starts_with(|c: char| c.is_ascii_lowercase()))
                .map_or("", |word| word.text)
                .into()
        }),
    };
    let source = survey.sites[site]
        .instruction
        .sources()
        .pop()
        .map(|source| format!("; it comes from {source}"))
        .unwrap_or_default();
    Error::new(error.kind(), error.message().replacen("compile this", &format!("compile `{name}`"), 1))
        .with_help(format!(
            "{}{source}",
            error.help().unwrap_or("choose a target that has it, or write it another way")
        ))
        .at(survey.place(site))
}
