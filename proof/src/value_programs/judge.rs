//! Compiles programs, runs their PTX in the simulator with every check on, and holds the results against the host's.

use super::{
    THREADS,
    case::Case,
    host::{Route, Twins},
    inputs::TABLE,
    plan::Plan,
};
use crate::{
    Tools, batch,
    programs::{Dress, Fault, FaultKind, Survey, Way},
};
use nvvm_model::{Error, Registry, Result, Target, support::parallel};
use nvvm_sim::{Argument, Buffer, Launch, Options, Reader};

/// So many times the usual text goes into one run of the tools, since five must start for each.
const BATCH_FACTOR: usize = 3;
const MAX_STEPS: u64 = 2_000_000;

pub struct Judge<'a> {
    pub tools: &'a Tools,
    pub registry: Registry,
}

impl Judge<'_> {
    /// For each case, its fault on each way.
    pub fn faults(&self, cases: &[Case], ways: &[Way]) -> Vec<Vec<Option<Fault>>> {
        let mut all = self.faults_with(Route::Direct, cases, ways);
        let is_in_doubt = |fault: &Fault| matches!(fault.kind, FaultKind::Values | FaultKind::Unreadable);
        let doubted = cases.iter().zip(&mut all).filter(|(_, faults)| faults.iter().flatten().any(is_in_doubt));
        let (cases, doubted): (Vec<Case>, Vec<_>) = doubted.map(|(case, faults)| (case.clone(), faults)).unzip();
        for (faults, again) in doubted.into_iter().zip(self.faults_with(Route::Plain, &cases, ways)) {
            faults.iter_mut().zip(again).filter(|(_, again)| again.is_none()).for_each(|(fault, _)| *fault = None);
        }
        all
    }

    fn faults_with(&self, route: Route, cases: &[Case], ways: &[Way]) -> Vec<Vec<Option<Fault>>> {
        let size = |case: &Case| (case.target, case.text.len() / BATCH_FACTOR);
        let verdicts = batch::run(cases, size, &|_| (), |target, cases| self.batch(target, cases, ways, route));
        let unjudged = |error: Error| FaultKind::Unreadable.because(format!("the host cannot run it: {error}"));
        verdicts.into_iter().map(|all| all.unwrap_or_else(|error| vec![Some(unjudged(error)); ways.len()])).collect()
    }

    /// Fails if the host does, or if any of several cases is refused.
    fn batch(&self, target: Target, cases: &[&Case], ways: &[Way], route: Route) -> Result<Vec<Vec<Option<Fault>>>> {
        let kernels = Vec::from_iter((0..).zip(cases).map(|(number, case)| (format!("k{number}"), case.bytes())));
        let joined = |text: fn(&Case, &str) -> String| -> String {
            cases.iter().zip(&kernels).map(|(case, (name, _))| text(case, name)).collect()
        };
        let twins = Twins::lower(self.tools, &joined(Case::twin))?;
        let mut compiled = Vec::new();
        for way in ways {
            let source = if way.dress == Dress::Twin { twins.for_gpu() } else { joined(Case::named) };
            let assembled = |ptx: String| {
                self.tools.assembler(target).map_or(Ok(()), |ptxas| ptxas.check(target, &ptx)).map(|()| ptx)
            };
            match (way.compile)(target, &source).and_then(assembled) {
                Err(error) if cases.len() > 1 => return Err(error),
                outcome => compiled.push(outcome),
            }
        }
        let (wanted, mut verdicts) = (twins.results(self.tools, &kernels, route)?, vec![Vec::new(); cases.len()]);
        for ptx in compiled {
            let judge = |reader: &mut Reader| {
                let each = cases.iter().zip(&kernels).zip(&wanted);
                Vec::from_iter(each.map(|((case, (name, _)), wanted)| run(reader, case, name, wanted).err()))
            };
            let faults = ptx.and_then(|ptx| Reader::with(&ptx, "the PTX", &self.registry, judge));
            let faults =
                faults.unwrap_or_else(|error| vec![Some(FaultKind::Refused.because(error.to_string())); cases.len()]);
            verdicts.iter_mut().zip(faults).for_each(|(all, fault)| all.push(fault));
        }
        Ok(verdicts)
    }
}

impl Survey<Plan> for Judge<'_> {
    fn verdicts(&mut self, plans: &[Plan], ways: &[Way]) -> Result<Vec<Vec<Option<Fault>>>> {
        Ok(self.faults(&parallel(plans, Plan::case).into_iter().collect::<Result<Vec<_>>>()?, ways))
    }
}

fn run(reader: &mut Reader, case: &Case, name: &str, wanted: &[u8]) -> Result<(), Fault> {
    let buffer = |name: &str, bytes: Vec<u8>| Buffer { name: name.into(), bytes, is_written: true };
    let mut launch = Launch {
        grid: [1; 3],
        block: [THREADS, 1, 1],
        cluster: None,
        shared: 4 * THREADS,
        buffers: vec![buffer("inputs", TABLE.clone()), buffer("results", vec![0; wanted.len()])],
        arguments: vec![Argument::Buffer(0), Argument::Buffer(1)],
    };
    let mut options = Options::default();
    options.max_steps = MAX_STEPS;
    let report = reader.kernel(name, None).and_then(|kernel| kernel.run(&mut launch, &options));
    let report = report.map_err(|error| FaultKind::Unreadable.because(error.message()))?;
    if let Some(finding) = report.errors().next() {
        return Err(FaultKind::Finding.because(&finding.message));
    }
    case.difference(&launch.buffers[1].bytes, wanted).map_or(Ok(()), |how| Err(FaultKind::Values.because(how)))
}
