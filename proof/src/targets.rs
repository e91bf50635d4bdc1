//! Holds each target rule against every target, and against the PTX versions just outside its bounds.

use crate::{
    Pipeline, Stage, batch,
    run::{Run, Trial, compile, describe},
};
use nvvm_model::{Error, ErrorKind, Result, Target, op::Variant, support::parallel};
use std::collections::BTreeMap;

pub(super) fn check(run: &mut Run, variants: &[Variant]) {
    let allowed = |variant: &Variant| {
        let (needs, platform) = (variant.needs(), variant.op.platform);
        let mut targets = needs.targets(platform);
        // An upper bound on PTX must itself work, on the newest GPU that has that version.
        let at_bound = needs.last_ptx.and_then(|last| {
            targets.iter().map(|target| target.with_ptx(last)).rfind(|target| platform.gpu(*target).is_ok())
        });
        targets.extend(at_bound);
        targets
    };
    let trials: Vec<Trial> = variants
        .iter()
        .flat_map(|variant| allowed(variant).into_iter().map(|target| Trial { variant: variant.clone(), target }))
        .collect();
    let mut entries = run.expect_success(Stage::AllowedTargets, &trials).into_iter();

    let mut newest = BTreeMap::new();
    let mut refused: BTreeMap<Target, Vec<(&Variant, String)>> = BTreeMap::new();
    for variant in variants {
        let (allowed, platform) = (allowed(variant), variant.op.platform);
        let own: Vec<String> = entries.by_ref().take(allowed.len()).flatten().collect();
        let Some(entry) = own.first() else { continue };
        if let Some(target) = just_past_last_version(variant) {
            refused.entry(target).or_default().push((variant, entry.clone()));
        }
        let mut tried_older_version = false;
        for gpu in platform.usable() {
            let versions = platform.versions_of(gpu);
            let version = match allowed.iter().find(|target| target.without_ptx() == gpu.target) {
                Some(_) if tried_older_version => None,
                Some(target) => versions
                    .filter(|version| Some(*version) < target.ptx())
                    .last()
                    .inspect(|_| tried_older_version = true),
                None => {
                    let read = newest.entry(gpu.target).or_insert_with(|| match run.tools.assembler(gpu.target) {
                        Some(ptxas) => ptxas.newest_read(versions),
                        None => Ok(versions.last()),
                    });
                    read.as_ref().map_err(|error| run.unanswered(variant, error)).ok().and_then(|version| *version)
                }
            };
            if let Some(version) = version {
                refused.entry(gpu.target.with_ptx(version)).or_default().push((variant, entry.clone()));
            }
        }
    }

    let refused: Vec<_> = refused.into_iter().collect();
    // Our pipeline refuses these by the same definitions, so only the stock one is an outside judge.
    let (progress, tools) = (
        run.stage(Stage::RefusedTargets, refused.iter().flat_map(|(_, cases)| cases).map(|(variant, _)| *variant)),
        &run.tools.through(Pipeline::Stock),
    );
    let too_strict = parallel(&refused, |(target, cases)| {
        let suspects = match tools.assembler(*target) {
            Some(assembler) => accepted_when_relabelled(
                &|ptx| assembler.assemble(*target, ptx).map(drop),
                *target,
                cases.iter().collect(),
            ),
            None => Ok(Vec::new()),
        };
        progress(cases.len());
        // Where ptxas would take the instruction, the rule stands only if LLVM cannot write it.
        let written = |variant| Error::answer(compile(tools, *target, &[variant]).map(|_| variant)).transpose();
        suspects?.into_iter().filter_map(written).collect::<Result<Vec<_>>>()
    });
    for ((target, cases), variants) in refused.iter().zip(too_strict) {
        cases.iter().for_each(|(variant, _)| run.note_target(variant, *target));
        let variants = variants.unwrap_or_else(|error| {
            cases.iter().for_each(|(variant, _)| run.unanswered(variant, &error));
            Vec::new()
        });
        // An older ptxas forgets some checks. The newest one's refusal of a later GPU outranks it.
        let newest_knows =
            tools.assemblers.first().and_then(|newest| newest.targets.first()).map_or(0, |oldest| oldest.sm());
        let outranked = |variant: &&Variant| target.sm() < newest_knows && variant.needs().sm > newest_knows;
        for variant in variants.into_iter().filter(|variant| !outranked(variant)) {
            run.fault(variant, format!("is refused on {}, but compiles and assembles there", describe(*target)));
        }
    }
}

/// The variant's newest GPU, with the first PTX version after the variant's last.
fn just_past_last_version(variant: &Variant) -> Option<Target> {
    let (needs, platform) = (variant.needs(), variant.op.platform);
    let (last, target) = (needs.last_ptx?, *needs.targets(platform).last()?);
    let next = platform.versions_of(platform.gpu(target).ok()?).find(|version| *version > last)?;
    Some(target.with_ptx(next))
}

/// The cases that `ptxas` accepts once their PTX is relabelled for `target`.
pub fn accepted_when_relabelled<T: Copy>(
    ptxas: &dyn Fn(&str) -> Result<()>,
    target: Target,
    mut cases: Vec<&(T, String)>,
) -> Result<Vec<T>> {
    while !cases.is_empty() {
        let mut ptx = format!(
            ".version {}\n.target {target}\n.address_size 64\n",
            target.ptx().map(|v| v.to_string()).unwrap_or_default()
        );
        let mut first_lines = Vec::new();
        let mut line = 4;
        for (index, (_, body)) in cases.iter().enumerate() {
            first_lines.push(line);
            line += body.lines().count();
            ptx += &format!("{}k{index}({body}\n", batch::ENTRY);
        }
        let Err(error) = ptxas(&ptx) else { break };
        if error.kind() == ErrorKind::Interrupted {
            return Err(error);
        }
        let mut blamed = vec![false; cases.len()];
        for said in error.message().lines().filter(|said| said.contains("; error") || said.contains("; fatal")) {
            let line = said.split_once(", line ").and_then(|(_, rest)| rest.split(';').next()?.parse::<usize>().ok());
            if let Some(index) =
                line.and_then(|line| first_lines.partition_point(|first| *first <= line).checked_sub(1))
            {
                blamed[index] = true;
            }
        }
        if !blamed.contains(&true) {
            if cases.len() == 1 {
                return Ok(Vec::new());
            }
            let halves = cases.chunks(cases.len().div_ceil(2));
            let halves = halves.map(|half| accepted_when_relabelled(ptxas, target, half.to_vec()));
            return Ok(halves.collect::<Result<Vec<_>>>()?.concat());
        }
        let mut blamed = blamed.into_iter();
        cases.retain(|_| blamed.next() == Some(false));
    }
    Ok(cases.iter().map(|(case, _)| *case).collect())
}
