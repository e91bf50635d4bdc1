//! Holds what ops compute against their `does`, and the simulator against a GPU.
//!
//! Each variant is compiled into a kernel, in which every thread runs it once on operands of its own.

mod folding;
pub(crate) mod inputs;
mod record;
mod trial;

pub use folding::folds_as_llvm;

use crate::{Tools, batch, covering, module_text};
use nvvm_model::{Error, OpInfo, Registry, Result, Target, op::Variant, specialise::samples};
use nvvm_sim::{Kernel, Launch, Options};
use trial::Trial;

/// Runs the kernel of this name in the PTX, and leaves the results in the launch.
pub type Run<'a> = &'a (dyn Fn(&str, &str, &mut Launch) -> Result<()> + Sync);

/// What the simulator's results are held against.
#[derive(Clone, Copy)]
pub enum Against<'a> {
    /// What `fold` makes of the op's own `does`. The simulator runs that of whatever instructions the op became.
    Definition,
    /// Something that runs PTX for this target.
    Device(Target, Run<'a>),
}

#[derive(Default)]
pub struct Values {
    /// How many variants were compared.
    pub compared: usize,
    /// The ops of which no variant could be.
    pub left_out: Vec<&'static str>,
    pub differences: Vec<String>,
}

impl Values {
    /// Each verdict says whether its trial could be compared.
    fn of(ops: &[&'static OpInfo], trials: &[Trial], verdicts: Vec<Result<Result<bool>>>) -> Self {
        let mut values = Self { left_out: ops.iter().map(|op| op.name).collect(), ..Self::default() };
        for (trial, verdict) in trials.iter().zip(verdicts) {
            match verdict.and_then(|verdict| verdict) {
                Ok(false) => continue,
                Ok(true) => {}
                Err(error) => values.differences.push(format!("{}: {error}", trial.variant)),
            }
            values.compared += 1;
            values.left_out.retain(|name| *name != trial.variant.op.name);
        }
        values
    }
}

/// Trials that between them give each field each value, of the variants that have a `target`.
fn trials(ops: &[&'static OpInfo], target: impl Fn(&Variant) -> Option<Target>) -> Vec<Trial> {
    let variants = ops.iter().filter(|op| op.does.is_some()).flat_map(|op| covering(&samples(op)));
    (0..)
        .zip(variants)
        .filter_map(|(number, variant)| Trial::new(format!("k{number}"), target(&variant)?, variant))
        .collect()
}

/// Runs PTX in the simulator. A finding of the higher severity is an error.
pub fn simulate(registry: &Registry, ptx: &str, name: &str, launch: &mut Launch) -> Result<()> {
    let report = Kernel::decode(ptx, name, "the PTX", registry)?.run(launch, &Options::default())?;
    report.errors().next().map_or(Ok(()), |finding| Err(Error::custom(finding)))
}

/// `registry` has the instructions that the ops compile to.
pub fn compare(tools: &Tools, registry: &Registry, ops: &[&'static OpInfo], against: Against, seed: u64) -> Values {
    let target = |variant: &Variant| match against {
        Against::Definition => variant.usual_target().ok(),
        Against::Device(target, _) => variant.check_target(target).ok().map(|version| target.with_ptx(version)),
    };
    let mut trials = trials(ops, target);
    trials.retain(|trial| matches!(against, Against::Device(..)) || trial.is_foldable());
    let verdicts = batch::run(
        &trials,
        |trial| (trial.target, trial.kernel.body.len()),
        &|_| (),
        |target, batch| {
            let body =
                trial::SHARED.to_string() + &module_text(&Vec::from_iter(batch.iter().map(|trial| &trial.kernel)));
            let ptx = tools.compile(batch[0].variant.op.platform, target, &body)?;
            Ok(batch.iter().map(|trial| judge(trial, &ptx, registry, against, seed)).collect())
        },
    );
    Values::of(ops, &trials, verdicts)
}

/// Gives whether the variant could be compared.
fn judge(trial: &Trial, ptx: &str, registry: &Registry, against: Against, seed: u64) -> Result<bool> {
    let given = trial.launch(seed);
    let mut simulated = given.clone();
    match simulate(registry, ptx, &trial.kernel.name, &mut simulated) {
        // It needs an address, a barrier or a state that this kernel does not set up, so no GPU gets to run it.
        Err(error) if !trial.is_foldable() && error.kind() == nvvm_model::ErrorKind::Custom => return Ok(false),
        outcome => outcome?,
    }
    let (found, before) = (&simulated.buffers[0].bytes, &given.buffers[0].bytes);
    let ((wanted, is_compared), origin) = match against {
        Against::Definition => (trial.evaluated(before), "by its `does`"),
        Against::Device(_, run) => {
            let mut launch = given.clone();
            run(ptx, &trial.kernel.name, &mut launch)?;
            ((std::mem::take(&mut launch.buffers[0].bytes), true), "by the GPU")
        }
    };
    let difference = trial.difference(before, [(found, "in the simulator"), (&wanted, origin)]);
    difference.map_or(Ok(is_compared), |difference| Err(Error::custom(difference)))
}
