//! A program as a tree of seeds. Each step makes up whatever operands it lacks, so any part of the tree is a program.

use super::{
    case::Case,
    recipes,
    writer::{Step, Writer},
};
use crate::programs::{Dress, Sample};
use fastrand::Rng;
use nvvm_model::{Result, Target, target::Suffix};

/// The first has no arithmetic on `bf16`, and each later one brings instructions that LLVM chooses.
const GPUS: [u16; 4] = [75, 80, 90, 100];
const MOST_DEPTH: usize = 2;

#[derive(Clone, Debug)]
pub struct Plan {
    seed: u64,
    target: Target,
    steps: Vec<Step>,
}

fn steps(random: &mut Rng, count: usize, depth: usize) -> Vec<Step> {
    let step = |_| {
        let recipe = recipes::draw(random, depth == 0, depth < MOST_DEPTH);
        let count = if recipe.has_body() { random.usize(1..=3) } else { 0 };
        Step { seed: random.u64(..), recipe, inner: steps(random, count, depth + 1) }
    };
    (0..count).map(step).collect()
}

/// Every list that lacks one step, or has its body in its place.
fn shorter(steps: &[Step]) -> Vec<Vec<Step>> {
    let mut all = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let trimmed = shorter(&step.inner).into_iter().map(|inner| vec![Step { inner, ..step.clone() }]);
        let unwrapped = (!step.inner.is_empty()).then(|| step.inner.clone());
        let replacements = [Vec::new()].into_iter().chain(unwrapped).chain(trimmed);
        all.extend(replacements.map(|new| [&steps[..index], &new, &steps[index + 1..]].concat()));
    }
    all
}

impl Plan {
    /// The program with this number.
    pub fn new(seed: u64, number: u64) -> Self {
        let random = &mut Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number);
        let (target, count) =
            (Target::from_parts(GPUS[random.usize(..GPUS.len())], Suffix::Plain), random.usize(2..=8));
        Self { seed: random.u64(..), target, steps: steps(random, count, 0) }
    }

    pub fn case(&self) -> Result<Case> {
        Case::read(Writer::program(self.seed, self.target, &self.steps))
    }
}

impl Sample for Plan {
    fn simpler(&self) -> Vec<Self> {
        shorter(&self.steps).into_iter().map(|steps| Self { steps, ..self.clone() }).collect()
    }

    /// The names of its recipes, in order.
    fn outline(&self) -> Vec<String> {
        fn names(steps: &[Step]) -> Vec<String> {
            steps.iter().flat_map(|step| [step.recipe.name.into()].into_iter().chain(names(&step.inner))).collect()
        }
        names(&self.steps)
    }

    fn file(&self, said: &str, _: Dress) -> Result<String> {
        Ok(said.lines().map(|line| format!("// {line}\n")).chain([self.case()?.text]).collect())
    }
}
