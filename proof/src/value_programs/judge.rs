//! Compiles programs, runs their PTX in the simulator with every check on, and holds the results against the host's.

use super::{
    THREADS,
    case::Case,
    host::{SELECTORS, Twins},
    inputs::TABLE,
    plan::Plan,
};
use crate::{
    Tools, batch,
    programs::{Compiler, Compilers, Fault, FaultKind},
};
use nvvm_model::{Error, Registry, Result, Target, support::parallel};
use nvvm_sim::{Argument, Buffer, Launch, Options, Reader};
use std::{collections::BTreeMap, ops::Range};

/// So many programs are held in memory at once.
const PROGRAMS_AT_ONCE: usize = 4000;
/// So many times the usual text goes into one run of the tools, since five must start for each.
const BATCH_FACTOR: usize = 3;
const MAX_STEPS: u64 = 2_000_000;

/// A way from a program to PTX.
#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub name: &'a str,
    /// Whether it is given the twin as LLVM IR, in place of the program's MLIR.
    pub is_from_llvm: bool,
    pub compile: Compiler<'a>,
}

pub struct Judge<'a> {
    pub tools: &'a Tools,
    pub registry: Registry,
}

pub struct Failure<'a> {
    pub number: u64,
    pub route: Route<'a>,
    pub plan: Plan,
    pub fault: Fault,
}

impl<'a> Route<'a> {
    pub const NAMES: [&'static str; 2] = ["values-mlir", "values-llvm"];

    /// Through our pipeline, from each IR.
    pub fn both(compilers: &'a Compilers) -> [Self; 2] {
        [0, 1].map(|at| Self { name: Self::NAMES[at], is_from_llvm: at == 1, compile: compilers.ours()[at] })
    }
}

impl Judge<'_> {
    /// For each case, its fault on each route.
    pub fn faults(&self, cases: &[Case], routes: &[Route]) -> Vec<Vec<Option<Fault>>> {
        let mut all = self.faults_with(SELECTORS[0], cases, routes);
        let is_in_doubt = |fault: &Fault| matches!(fault.kind, FaultKind::Values | FaultKind::Unreadable);
        let doubted = cases.iter().zip(&mut all).filter(|(_, faults)| faults.iter().flatten().any(is_in_doubt));
        let (cases, doubted): (Vec<Case>, Vec<_>) = doubted.map(|(case, faults)| (case.clone(), faults)).unzip();
        for (faults, again) in doubted.into_iter().zip(self.faults_with(SELECTORS[1], &cases, routes)) {
            faults.iter_mut().zip(again).filter(|(_, again)| again.is_none()).for_each(|(fault, _)| *fault = None);
        }
        all
    }

    fn faults_with(&self, selector: &str, cases: &[Case], routes: &[Route]) -> Vec<Vec<Option<Fault>>> {
        let size = |case: &Case| (case.target, case.text.len() / BATCH_FACTOR);
        let verdicts = batch::run(cases, size, &|_| (), |target, cases| self.batch(target, cases, routes, selector));
        let unjudged = |error: Error| FaultKind::Unreadable.because(format!("the host cannot run it: {error}"));
        verdicts.into_iter().map(|all| all.unwrap_or_else(|error| vec![Some(unjudged(error)); routes.len()])).collect()
    }

    /// Fails if the host does, or if any of several cases is refused.
    fn batch(
        &self,
        target: Target,
        cases: &[&Case],
        routes: &[Route],
        selector: &str,
    ) -> Result<Vec<Vec<Option<Fault>>>> {
        let kernels = Vec::from_iter((0..).zip(cases).map(|(number, case)| (format!("k{number}"), case.bytes())));
        let joined = |text: fn(&Case, &str) -> String| -> String {
            cases.iter().zip(&kernels).map(|(case, (name, _))| text(case, name)).collect()
        };
        let twins = Twins::lower(self.tools, &joined(Case::twin))?;
        let mut compiled = Vec::new();
        for route in routes {
            let source = if route.is_from_llvm { twins.for_gpu() } else { joined(Case::named) };
            let assembled = |ptx: String| {
                self.tools.assembler(target).map_or(Ok(()), |ptxas| ptxas.check(target, &ptx)).map(|()| ptx)
            };
            match (route.compile)(target, &source).and_then(assembled) {
                Err(error) if cases.len() > 1 => return Err(error),
                outcome => compiled.push(outcome),
            }
        }
        let (wanted, mut verdicts) = (twins.results(self.tools, &kernels, selector)?, vec![Vec::new(); cases.len()]);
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

    /// Takes the programs of a seed along each route. `progress` hears how many are done.
    pub fn survey<'r>(
        &self,
        seed: u64,
        numbers: Range<u64>,
        routes: &[Route<'r>],
        progress: &dyn Fn(u64),
    ) -> Result<Vec<Failure<'r>>> {
        let mut failures = Vec::new();
        for first in numbers.clone().step_by(PROGRAMS_AT_ONCE) {
            let plans =
                Vec::from_iter((first..numbers.end).take(PROGRAMS_AT_ONCE).map(|number| Plan::new(seed, number)));
            let cases = parallel(&plans, Plan::case).into_iter().collect::<Result<Vec<_>>>()?;
            for ((number, plan), faults) in (first..).zip(&plans).zip(self.faults(&cases, routes)) {
                let failure = |(&route, fault): (_, Option<Fault>)| {
                    Some(Failure { number, route, fault: fault?, plan: plan.clone() })
                };
                failures.extend(routes.iter().zip(faults).filter_map(failure));
            }
            progress(first - numbers.start + plans.len() as u64);
        }
        Ok(failures)
    }

    /// Shrinks the smallest failures of each route and kind, at most `each` of them, and gives those that still differ.
    pub fn distinct<'r>(&self, failures: &[Failure<'r>], each: usize) -> Result<Vec<Failure<'r>>> {
        let mut groups: BTreeMap<(&str, FaultKind), Vec<&Failure>> = BTreeMap::new();
        failures.iter().for_each(|one| groups.entry((one.route.name, one.fault.kind)).or_default().push(one));
        groups.values_mut().for_each(|group| group.sort_by_key(|failure| failure.plan.outline().len()));
        let smallest = Vec::from_iter(groups.values().flat_map(|group| group.iter().take(each)));
        let mut shrunk = parallel(&smallest, |failure| self.shrink(failure)).into_iter().collect::<Result<Vec<_>>>()?;
        let mut seen = std::collections::BTreeSet::new();
        shrunk.retain(|failure| seen.insert((failure.fault.kind, failure.plan.outline())));
        Ok(shrunk)
    }

    fn shrink<'r>(&self, failure: &Failure<'r>) -> Result<Failure<'r>> {
        let Failure { number, route, .. } = *failure;
        let (mut plan, mut fault) = (failure.plan.clone(), failure.fault.clone());
        loop {
            let plans = plan.simpler();
            let cases = plans.iter().map(Plan::case).collect::<Result<Vec<_>>>()?;
            // One refusal spoils a whole run of the tools, so there is no gain in sharing runs.
            let at_once =
                if matches!(fault.kind, FaultKind::Refused | FaultKind::Unreadable) { 1 } else { cases.len().max(1) };
            let faults =
                cases.chunks(at_once).flat_map(|some| self.faults(some, &[route])).map(|mut one| one.pop().flatten());
            match plans
                .into_iter()
                .zip(faults)
                .find_map(|(plan, new)| Some((plan, new.filter(|new| new.kind == fault.kind)?)))
            {
                Some(simpler) => (plan, fault) = simpler,
                None => return Ok(Failure { number, route, plan, fault }),
            }
        }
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

impl Failure<'_> {
    /// The program as a `.mlir` file that says what went wrong.
    pub fn case(&self) -> Result<String> {
        let said = format!("{}: {}", self.route.name, self.fault);
        Ok(said.lines().map(|line| format!("// {line}\n")).chain([self.plan.case()?.text]).collect())
    }
}
