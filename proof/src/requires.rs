//! Asks ptxas where code is available, and writes the answer as a `requires` line.

use crate::{Assembler, targets::accepted_when_relabelled};
use nvvm_model::{
    PtxVersion, Result, Target,
    support::{comma_list, parallel},
    target::{Gpu, Platform, Suffix},
};

/// Offers PTX to an assembler for a target.
pub type Offer<'a> = &'a (dyn Fn(&Assembler, Target, &str) -> Result<()> + Sync);

/// For each GPU that some assembler knows, the first PTX version that has the code there, if any does.
#[derive(Clone)]
pub struct Availability(pub Vec<(&'static Gpu, Option<PtxVersion>)>);

/// Gives each of `cases` the first of `versions` that accepts it. The last does, and so does any after one that does.
fn bisect(
    accepted: &impl Fn(PtxVersion, &[usize]) -> Result<Vec<usize>>,
    versions: &[PtxVersion],
    cases: Vec<usize>,
    firsts: &mut [Option<PtxVersion>],
) -> Result<()> {
    if versions.len() <= 1 || cases.is_empty() {
        cases.into_iter().for_each(|case| firsts[case] = versions.first().copied());
        return Ok(());
    }
    let (early, late) = versions.split_at(versions.len() / 2);
    let taken = accepted(early[early.len() - 1], &cases)?;
    bisect(accepted, late, cases.into_iter().filter(|case| !taken.contains(case)).collect(), firsts)?;
    bisect(accepted, early, taken, firsts)
}

impl Availability {
    /// `bodies` are kernels from their parameter lists on. The first assembler that knows a GPU answers for it.
    pub fn of(bodies: &[String], assemblers: &[Assembler], platform: &Platform, offer: Offer) -> Result<Vec<Self>> {
        let mut readers = Vec::new();
        for assembler in assemblers {
            readers.push((assembler, assembler.newest_read(platform.versions.iter().copied())?));
        }
        let reader = |gpu: &'static Gpu| Some((gpu, *readers.iter().find(|(ptxas, _)| ptxas.knows(gpu.target))?));
        let gpus = Vec::from_iter(platform.usable().filter_map(reader));
        let cases = Vec::from_iter(bodies.iter().cloned().enumerate());
        let firsts = parallel(&gpus, |&(gpu, (assembler, newest))| {
            let accepted = |version: PtxVersion, among: &[usize]| {
                let among = among.iter().map(|case| &cases[*case]).collect();
                accepted_when_relabelled(&|ptx| offer(assembler, gpu.target, ptx), gpu.target.with_ptx(version), among)
            };
            let versions = Vec::from_iter(platform.versions_of(gpu).filter(|version| Some(*version) <= newest));
            let (all, mut firsts) = (Vec::from_iter(0..cases.len()), vec![None; cases.len()]);
            let taken = versions.last().map_or(Ok(Vec::new()), |last| accepted(*last, &all))?;
            bisect(&accepted, &versions, taken, &mut firsts).map(|()| firsts)
        });
        let firsts = firsts.into_iter().collect::<Result<Vec<_>>>()?;
        let of_case = |case: usize| {
            let mut all = Vec::from_iter(gpus.iter().zip(&firsts).map(|((gpu, _), firsts)| (*gpu, firsts[case])));
            // An older ptxas forgets some checks. The newest one's refusal of a later GPU outranks it.
            let oldest = assemblers.first().and_then(|newest| newest.targets.first()).copied();
            if all.iter().any(|(gpu, first)| Some(gpu.target) == oldest && first.is_none()) {
                all.iter_mut().filter(|(gpu, _)| Some(gpu.target) < oldest).for_each(|(_, first)| *first = None);
            }
            Self(all)
        };
        Ok((0..bodies.len()).map(of_case).collect())
    }

    /// What follows `requires`; `None` if no GPU has the code.
    pub fn rule(&self, platform: &Platform) -> Option<String> {
        let having = || self.0.iter().filter_map(|(gpu, first)| Some((*gpu, (*first)?)));
        let later = having().filter(|(gpu, first)| *first > gpu.since).map(|(_, first)| first).max();
        let version = later.or(having().map(|(_, first)| first).min())?;
        let lacking =
            self.0.iter().filter(|(gpu, first)| first.is_none() && gpu.until.is_none_or(|last| last >= version));
        let lacking = Vec::from_iter(lacking.map(|(gpu, _)| *gpu));
        let lowest = having().map(|(gpu, _)| gpu.target.sm()).min()?;
        if lacking.iter().all(|gpu| gpu.target.sm() < lowest) {
            return Some(format!("ptx >= {version}, sm >= {lowest}"));
        }
        let mut patterns: Vec<Target> = Vec::new();
        for (gpu, _) in having() {
            let is_exact = |pattern: &Target| {
                platform.covers(*pattern, gpu) && !lacking.iter().any(|other| platform.covers(*pattern, other))
            };
            if !patterns.iter().any(|pattern| platform.covers(*pattern, gpu)) {
                let widest_first = [Suffix::Plain, Suffix::Family, Suffix::Arch];
                patterns.extend(
                    widest_first.map(|suffix| Target::from_parts(gpu.target.sm(), suffix)).into_iter().find(is_exact),
                );
            }
        }
        let patterns = comma_list(patterns.iter().map(|pattern| pattern.to_string().replace("sm_", "")));
        Some(format!("ptx >= {version}, sm in [{patterns}]"))
    }
}
