//! One run of `verify`: compiles variants in batches, and gathers the faults.

use crate::{Fault, Kernel, Progress, Report, Stage, Tools, Tried, batch, module_text};
use nvvm_model::{
    Error, ErrorKind, Result, Target, assembly,
    op::{Value, Variant},
    plan::Plan,
};
use std::{
    collections::BTreeMap,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

/// How ptxas, LLVM and `verify` itself speak of a target that is wrong.
const SIGNS: [&str; 6] =
    [".target", "PTX ISA", "for architecture", "Cannot select", "is refused on", "is accepted, but on no target"];

/// After this many faults in one op, its other variants are skipped: each would cost a tool run.
const FAULTS_PER_OP: usize = 4;

/// A variant to compile for a target.
pub(super) struct Trial {
    pub variant: Variant,
    pub target: Target,
}

pub(super) struct Run<'a> {
    pub tools: &'a Tools,
    pub report: Report,
    /// The faults that a wrong `requires` may have caused, by their places in the report.
    pub misplaced: Vec<(usize, Variant)>,
    progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Run<'a> {
    pub fn new(tools: &'a Tools, progress: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { tools, report: Report::default(), misplaced: Vec::new(), progress }
    }

    pub fn fault(&mut self, variant: &Variant, message: String) {
        let is_about_targets = SIGNS.iter().any(|sign| message.contains(sign));
        self.misplaced.extend(is_about_targets.then(|| (self.report.faults.len(), variant.clone())));
        self.report.faults.push(Fault { op: variant.op.name, message: format!("{variant} {message}") });
    }

    /// A tool that gave no answer has proved nothing. One fault for an op is enough to say so.
    pub fn unanswered(&mut self, variant: &Variant, error: &Error) {
        if self.report.faults.iter().all(|fault| fault.op != variant.op.name) {
            self.fault(variant, format!("is not proved: {error}"));
        }
    }

    fn tried(&mut self, variant: &Variant) -> &mut Tried {
        self.report.ops.entry(variant.op.name).or_default()
    }

    /// Notes if no ptxas is there to judge a case.
    pub fn note_target(&mut self, variant: &Variant, target: Target) {
        if self.tools.assembler(target).is_none() {
            self.tried(variant).unassembled.insert(target.to_string());
        }
    }

    /// Starts a stage, and gives the function that counts its finished cases.
    pub fn stage<'v, I: Iterator<Item = &'v Variant>>(
        &mut self,
        stage: Stage,
        cases: I,
    ) -> impl Fn(usize) + Sync + use<'a, I> {
        let total =
            cases.inspect(|variant| self.tried(variant).cases[stage as usize] += 1).fold(0, |count, _| count + 1);
        let (done, progress) = (AtomicUsize::new(0), self.progress);
        move |more| progress(Progress { stage, done: done.fetch_add(more, Ordering::Relaxed) + more, total })
    }

    /// Takes each trial through MLIR, LLVM and ptxas, and gives the PTX of each that passed.
    pub fn expect_success(&mut self, stage: Stage, trials: &[Trial]) -> Vec<Option<String>> {
        let (progress, tools) = (self.stage(stage, trials.iter().map(|trial| &trial.variant)), self.tools);
        let faults: Mutex<BTreeMap<&str, usize>> = Mutex::default();
        let count = |trial: &Trial, more: usize| {
            let mut faults = faults.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            let count = faults.entry(trial.variant.op.name).or_default();
            *count += more;
            *count
        };
        let outcomes = batch::run(
            trials,
            |trial| (trial.target, ir_bytes(&trial.variant)),
            &progress,
            |target, trials| {
                let live: Vec<bool> = trials.iter().map(|trial| count(trial, 0) < FAULTS_PER_OP).collect();
                let variants: Vec<&Variant> =
                    trials.iter().zip(&live).filter(|(_, live)| **live).map(|(trial, _)| &trial.variant).collect();
                let entries = compile(tools, target, &variants).inspect_err(|_| {
                    count(trials[0], usize::from(trials.len() == 1));
                })?;
                let mut entries = entries.into_iter();
                Ok(live.iter().map(|live| live.then(|| entries.next()).flatten()).collect())
            },
        );
        let mut entries = Vec::new();
        for (Trial { variant, target }, outcome) in trials.iter().zip(outcomes) {
            self.note_target(variant, *target);
            entries.push(outcome.unwrap_or_else(|error| {
                self.fault(variant, format!("on {}: {error}", describe(*target)));
                None
            }));
        }
        entries
    }
}

/// About how much IR a variant's kernel has.
pub(super) fn ir_bytes(variant: &Variant) -> usize {
    600 + variant.values.iter().flat_map(Value::types).map(|ty| 100 + 4 * ty.bits() as usize).sum::<usize>()
}

pub(super) fn describe(target: Target) -> String {
    target.ptx().map_or(target.to_string(), |version| format!("{target} with PTX {version}"))
}

/// Compiles and assembles one kernel for each variant, and gives each kernel's PTX from its
/// parameter list on. Fails unless each holds the instruction that its definition names.
pub fn compile(tools: &Tools, target: Target, variants: &[&Variant]) -> Result<Vec<String>> {
    if variants.is_empty() {
        return Ok(Vec::new());
    }
    let kernel =
        |(index, variant): (usize, &&Variant)| Ok(Kernel::once(format!("k{index}"), variant, &Plan::new(variant)?));
    let kernels = variants.iter().enumerate().map(kernel).collect::<Result<Vec<Kernel>>>()?;
    let ptx = tools.compile(variants[0].op.platform, target, &module_text(&kernels.iter().collect::<Vec<_>>()))?;
    let entries = batch::pieces(&ptx, batch::ENTRY);
    let mut bodies = Vec::new();
    for (index, variant) in variants.iter().enumerate() {
        let head = format!("{}k{index}(", batch::ENTRY);
        let body = entries.iter().find_map(|entry| entry.strip_prefix(&head)).unwrap_or_default();
        let body = body.rfind('}').map_or(body, |end| &body[..=end]).replace(&format!("k{index}_param"), "param");
        let name = variant.ptx();
        let is_named = |word: &str| name.strip_suffix('*').map_or(word == name, |start| word.starts_with(start));
        if !name.is_empty() && !body.split(|c: char| c.is_whitespace() || ";,".contains(c)).any(is_named) {
            return Err(Error::new(ErrorKind::Ir, format!("expected `{name}`, but the PTX has {}", notable(&body))));
        }
        bodies.push(body);
    }
    if let Some(assembler) = tools.assembler(target) {
        assembler.assemble(target, &ptx)?;
    }
    Ok(bodies)
}

/// A kernel's instructions other than the harness's own.
fn notable(body: &str) -> String {
    let instructions = assembly::instructions(body.split_once('{').map_or(body, |(_, code)| code));
    let own = instructions.iter().filter(|found| {
        !["ld.param", "ld.volatile", "st.volatile", "ret"].iter().any(|harness| found.name.starts_with(harness))
    });
    let mut names: Vec<String> = own
        .map(|found| {
            found
                .operands
                .last()
                .filter(|_| found.name.starts_with("mov"))
                .map_or(found.name.clone(), |source| format!("{} {source}", found.name))
        })
        .collect();
    names.dedup();
    names.truncate(12);
    if names.is_empty() { "nothing".into() } else { names.join(", ") }
}
