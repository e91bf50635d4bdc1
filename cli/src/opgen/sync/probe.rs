//! Asks a ptxas which targets and PTX versions it knows, and which ops it takes on each.

use super::{
    forms::{self, Sources},
    oracle::{Oracle, check},
    report::{Named, NewTarget, NewVersion, Probed},
};
use crate::{
    console::{self, Outcome},
    upstream::Ptxas,
};
use nvvm_model::{
    Error, PtxVersion, Result, Target,
    op::Variant,
    support::{comma_list, parallel},
    target::{Platform, Suffix},
};
use nvvm_opdefs::Definitions;
use nvvm_proof::{Assembler, Tools, accepted_when_relabelled, batch, compile};
use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

/// How far past the definitions' newest PTX version to look, in tenths.
const VERSIONS_AHEAD: u16 = 30;
/// Makes `batch::run` put about 400 kernels in each run of the tools.
const KERNEL_BYTES: usize = 1000;

type Ops = BTreeSet<&'static str>;

/// A variant and its kernel's PTX.
type Sample<'a> = (&'a Variant, String);

struct Probe<'a> {
    assembler: Assembler,
    samples: &'a [Sample<'a>],
    /// In rising order, and never empty.
    versions: Vec<PtxVersion>,
    /// What each target takes in the newest version.
    accepted: BTreeMap<Target, Ops>,
    facts: Ptxas,
}

/// Compares the ptxas at `path` with the definitions, and with an older one or else the lock's. Also gives
/// the drafts of its new instructions, if those are wanted.
pub fn compare(
    definitions: &Definitions,
    sources: &Sources,
    locked: Option<&Ptxas>,
    old_path: Option<&Path>,
    path: &Path,
) -> Outcome<(Probed, Ptxas, String)> {
    let (assembler, old_assembler) = (Assembler::at(path)?, old_path.map(Assembler::at).transpose()?);
    let platform = definitions.platform;
    let variants = parallel(&definitions.infos(), |op| Variant::unknown(op).target_classes()).concat();
    let samples = samples(&variants)?;
    let old_probe = old_assembler.map(|old| Probe::new(old, platform, &samples)).transpose()?;
    let old = old_probe.as_ref().map(|old| &old.facts).or(locked);
    let probe = Probe::new(assembler, platform, &samples)?;
    let new = &probe.facts;

    let is_declared = |target: &Target| platform.gpus.iter().any(|gpu| gpu.target == *target);
    let is_new = |target: &&Target| !is_declared(target) || old.is_some_and(|old| !old.targets.contains(target));
    let names_targets = |op: &&str| {
        definitions.find(op).is_some_and(|op| op.info.requirements.iter().any(|rule| !rule.among.is_empty()))
    };
    let everywhere = |op: &&str| probe.accepted.values().all(|ops| ops.contains(op));
    let new_targets: Vec<&Target> = new.targets.iter().filter(is_new).collect();
    let targets = parallel(&new_targets, |target| {
        let accepts: Vec<&str> = probe.accepted.get(target).into_iter().flatten().copied().collect();
        let first = first_read(&probe.assembler, **target, probe.versions.iter())?.unwrap_or(new.newest_ptx);
        let [too_strict, too_lax] =
            if is_declared(target) { probe.disagreements(**target)? } else { Default::default() };
        Ok(NewTarget {
            declaration: probe.declaration(**target, first)?,
            too_strict,
            too_lax,
            name: target.to_string(),
            declared: is_declared(target),
            ptx: first.to_string(),
            specific: accepts.iter().copied().filter(|op| names_targets(op) && !everywhere(op)).collect(),
            accepts,
        })
    });
    let targets = targets.into_iter().collect::<Result<_>>()?;

    let known = platform.versions.last().copied().into_iter().chain(old.map(|old| old.newest_ptx)).min();
    let new_versions: Vec<PtxVersion> =
        probe.versions.iter().copied().filter(|version| Some(*version) > known).collect();
    let unlocked = probe.unlocked_after(known)?;
    let versions = new_versions.iter().map(|version| NewVersion {
        name: version.to_string(),
        declared: platform.versions.contains(version),
        unlocks: unlocked.iter().filter(|(first, _)| first == version).map(|(_, op)| *op).collect(),
    });

    let is_taken = |op: &&String| probe.accepted.values().any(|ops| ops.contains(op.as_str()));
    let kernels: Vec<&str> = samples.iter().map(|(_, kernel)| kernel.as_str()).collect();
    let old_oracle = old_probe.as_ref().map(Probe::oracle).transpose()?;
    let (forms, drafts) = forms::undeclared(definitions, sources, &kernels, &probe.oracle()?, old_oracle.as_ref())?;
    let report = Probed {
        forms,
        old_version: old.map(|old| old.version.clone()),
        version: new.version.clone(),
        targets,
        dropped_targets: old.iter().flat_map(|old| old.targets.difference(&new.targets)).map(Named::new).collect(),
        versions: versions.collect(),
        arrived: old.iter().flat_map(|old| &old.refused).filter(is_taken).map(Named::new).collect(),
        refused: new.refused.iter().map(Named::new).collect(),
    };
    Ok((report, probe.facts, drafts))
}

/// Compiles each variant for its lowest target. LLVM need not know the targets that are probed.
fn samples(variants: &[Variant]) -> Outcome<Vec<Sample<'_>>> {
    let tools = Tools::with_assemblers(Vec::new())?;
    let lowest = |variant: &Variant| variant.needs().targets(variant.op.platform).first().copied();
    let trials: Vec<(&Variant, Target)> =
        variants.iter().filter_map(|variant| Some((variant, lowest(variant)?))).collect();
    let bodies = batch::run(
        &trials,
        |(_, target)| (*target, KERNEL_BYTES),
        &|_| {},
        |target, trials| compile(&tools, target, &trials.iter().map(|(variant, _)| *variant).collect::<Vec<_>>()),
    );
    let (mut samples, mut failed) = (Vec::new(), Ops::new());
    for ((variant, _), body) in trials.into_iter().zip(bodies) {
        match Error::answer(body)? {
            Some(body) => samples.push((variant, body)),
            None => failed.extend([variant.op.name]),
        }
    }
    if !failed.is_empty() {
        console::note(format_args!("note: not probed in full, since they do not compile: {}", comma_list(failed)));
    }
    Ok(samples)
}

fn has(assembler: &Assembler, target: Target, version: PtxVersion) -> Result<bool> {
    let header = format!(".version {version}\n.target {target}\n.address_size 64\n");
    Ok(Error::answer(assembler.check(target, &header))?.is_some())
}

/// The first of `versions` that the target has.
fn first_read<'v>(
    assembler: &Assembler,
    target: Target,
    mut versions: impl Iterator<Item = &'v PtxVersion>,
) -> Result<Option<PtxVersion>> {
    versions
        .find_map(|version| has(assembler, target, *version).map(|has| has.then_some(*version)).transpose())
        .transpose()
}

fn accepted(assembler: &Assembler, target: Target, version: PtxVersion, samples: Vec<&Sample>) -> Result<Ops> {
    let variants = accepted_when_relabelled(&|ptx| check(assembler, target, ptx), target.with_ptx(version), samples)?;
    Ok(variants.into_iter().map(|variant| variant.op.name).collect())
}

impl<'a> Probe<'a> {
    fn new(assembler: Assembler, platform: &Platform, samples: &'a [Sample<'a>]) -> Outcome<Self> {
        let number = |version: Option<&PtxVersion>| version.map_or(0, |version| version.number());
        let numbers =
            number(platform.versions.first())..=number(platform.versions.last()).saturating_add(VERSIONS_AHEAD);
        let mut versions: Vec<PtxVersion> = numbers.map(PtxVersion::from_number).collect();
        let oldest = assembler.targets.first().copied();
        let read = parallel(&versions, |version| oldest.map_or(Ok(false), |target| has(&assembler, target, *version)));
        let mut read = read.into_iter().collect::<Result<Vec<bool>>>()?.into_iter();
        versions.retain(|_| read.next() == Some(true));
        let newest_ptx =
            *versions.last().ok_or_else(|| format!("{} reads no version of PTX", assembler.path.display()))?;

        let taken = parallel(&assembler.targets, |target| {
            // A target that was renamed ends before the newest version.
            let newest = first_read(&assembler, *target, versions.iter().rev())?;
            newest.map_or(Ok(Ops::new()), |version| accepted(&assembler, *target, version, samples.iter().collect()))
        });
        let taken = taken.into_iter().collect::<Result<Vec<Ops>>>()?;
        let ops = samples.iter().map(|(variant, _)| variant.op.name);
        let facts = Ptxas {
            version: assembler.version()?.unwrap_or("unknown".into()),
            newest_ptx,
            targets: assembler.targets.iter().copied().collect(),
            refused: ops.filter(|op| !taken.iter().any(|ops| ops.contains(op))).map(String::from).collect(),
        };
        let accepted = assembler.targets.iter().copied().zip(taken).collect();
        Ok(Self { assembler, samples, versions, accepted, facts })
    }

    /// The newest version, on the target that takes the most ops.
    fn oracle(&self) -> Result<Oracle<'_>> {
        let richest = self.accepted.iter().max_by_key(|(_, ops)| ops.len());
        let target = richest.map_or(Target::from_parts(0, Suffix::Plain), |(target, _)| *target);
        let version = first_read(&self.assembler, target, self.versions.iter().rev())?;
        Ok(Oracle { assembler: &self.assembler, target, version: version.unwrap_or(self.facts.newest_ptx) })
    }

    /// A target's line for `targets.ops`. Its family is that of the oldest GPU whose `f` code it runs.
    fn declaration(&self, target: Target, first: PtxVersion) -> Result<String> {
        let specific = Target::from_parts(target.sm(), Suffix::Arch);
        let runs = |older: &Target| {
            let header = format!(".version {}\n.target {older}\n.address_size 64\n", self.facts.newest_ptx);
            Error::answer(self.assembler.check(specific, &header).map(|()| format!(" family {}", older.sm())))
                .transpose()
        };
        let is_older_family = |older: &&Target| older.suffix() == Suffix::Family && older.sm() < target.sm();
        let family = self.assembler.targets.iter().filter(is_older_family).find_map(runs).transpose()?;
        Ok(format!("target {target} ptx {first}{};", family.unwrap_or_default()))
    }

    /// The ops with a variant that only ptxas takes on a declared target, and those with one that only they allow.
    fn disagreements(&self, target: Target) -> Result<[Vec<&'static str>; 2]> {
        let labelled = target.with_ptx(self.facts.newest_ptx);
        let is_among = |all: &[&Variant], one: &Variant| all.iter().any(|other| std::ptr::eq(*other, one));
        let (allowed, refused): (Vec<&Sample>, Vec<&Sample>) =
            self.samples.iter().partition(|(variant, _)| variant.check_target(labelled).is_ok());
        let checked = |samples| accepted_when_relabelled(&|ptx| check(&self.assembler, target, ptx), labelled, samples);

        // Some instructions pass the check and fail only when machine code is made.
        let passing = checked(refused.clone())?;
        let passing = refused.into_iter().filter(|(variant, _)| is_among(&passing, variant)).collect();
        let strict =
            accepted_when_relabelled(&|ptx| self.assembler.assemble(target, ptx).map(drop), labelled, passing)?;
        let taken = checked(allowed.clone())?;
        let lax = allowed.iter().map(|(variant, _)| *variant).filter(|variant| !is_among(&taken, variant)).collect();
        Ok([strict, lax]
            .map(|variants| Vec::from_iter(variants.iter().map(|variant| variant.op.name).collect::<Ops>())))
    }

    /// The ops that a target of version `known` takes only in a later one, each with the first such.
    fn unlocked_after(&self, known: Option<PtxVersion>) -> Result<BTreeSet<(PtxVersion, &'static str)>> {
        let unlocked = parallel(&self.assembler.targets, |target| {
            let mut waiting = self.accepted.get(target).cloned().unwrap_or_default();
            let mut found = Vec::new();
            let versions = self.versions.iter().filter(|version| Some(**version) >= known);
            let read =
                versions.filter_map(|version| first_read(&self.assembler, *target, [version].into_iter()).transpose());
            for (index, version) in read.enumerate() {
                let version = version?;
                let samples = self.samples.iter().filter(|(variant, _)| waiting.contains(variant.op.name));
                let taken = accepted(&self.assembler, *target, version, samples.collect())?;
                waiting.retain(|op| !taken.contains(op));
                found.extend(taken.into_iter().filter(|_| index > 0).map(|op| (version, op)));
                if waiting.is_empty() {
                    break;
                }
            }
            Ok(found)
        });
        Ok(unlocked.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
