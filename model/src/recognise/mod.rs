//! Finds the ops behind the instructions of hand-written assembly, from the definitions' PTX forms.

mod bind;
mod finder;
mod index;
mod inline;
mod operands;
mod part;
mod pattern;
mod search;
mod synonym;
mod vocabulary;

pub use bind::{Given, Tied};
pub use index::starts;
pub use inline::{
    Bound, Fault, FaultKind, InlineAssembly, Mending, NamedValues, Overlap, Scoping, check_values, scopings,
};
pub use operands::Access;
pub use part::Part;
pub use vocabulary::Vocabulary;

use crate::{
    assembly::{Instruction, Listing, Shape, Tree},
    effects::EffectSet,
    error::{Error, ErrorKind, Result},
    op::{OpInfo, Variant, VersionWindow},
    target::Target,
};
use index::Index;
use search::{Candidate, Identity};
use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

/// The recogniser forgets its answers when it holds this many.
const MAX_REMEMBERED: usize = 16_384;

/// Every name that a pattern of a `spelt` line stands for.
pub fn names_of(pattern: &str) -> Vec<String> {
    pattern::Pattern::new(pattern).names()
}

/// One instruction of some assembly, and what the definitions know of it.
#[derive(Clone, Debug)]
pub struct Recognised {
    /// The instruction.
    pub instruction: Instruction,
    /// The variants that it can be, and then its special registers. Unless it is `exact`, the first
    /// is only the nearest, and some of its fields are unknown.
    pub variants: Vec<Variant>,
    /// Whether a definition accounts for every modifier and every special register.
    pub exact: bool,
    identity: Arc<Identity>,
    /// Where the special registers start in `variants`.
    first_register: usize,
}

impl Recognised {
    /// What the instruction is known to do.
    pub fn effects(&self) -> EffectSet {
        self.variants.iter().map(Variant::effects).fold(EffectSet::PURE, EffectSet::and)
    }

    /// What it does with the operand at this index.
    pub fn access(&self, operand: usize) -> Access {
        self.identity.accesses.get(operand).copied().unwrap_or(Access::Unknown)
    }

    /// Whether a definition accounts for its operands too.
    pub fn is_fully_known(&self) -> bool {
        self.exact && self.identity.operands_fit
    }

    /// The name of its special register if that has an effect, or else its own.
    pub fn subject(&self) -> String {
        let mut registers = self.variants[self.first_register..].iter();
        let register = registers.find(|register| !register.effects().is_pure()).map(Variant::ptx);
        register.filter(|name| !name.is_empty()).unwrap_or_else(|| self.instruction.name.clone())
    }

    /// Checks the target, and narrows the window to the PTX versions that are known to work.
    /// Unless the instruction [is fully known](Self::is_fully_known), it may need any newer one.
    pub fn admit(&self, window: &mut VersionWindow, target: Target) -> Result<()> {
        self.check_opcode(target)?;
        let admit = |mut window: VersionWindow, variant: &Variant| match window.admit(variant, target) {
            Ok(_) => Ok(window),
            Err(error) if variant.op.lowerings.is_empty() => Err(self.unavailable(target, &error)),
            Err(error) => Err(error),
        };
        let narrowed = |candidate: &Candidate| {
            let mut synonyms = candidate.synonyms.iter().map(|synonym| Variant::empty(synonym));
            synonyms.try_fold(admit(*window, &candidate.variant)?, |window, synonym| admit(window, &synonym))
        };
        // Where nothing tells the candidates apart, one that runs is enough, and the newest sets the version.
        let outcomes = self.identity.candidates.iter().rev().map(narrowed);
        let best = outcomes.max_by_key(|outcome| outcome.as_ref().ok().map(VersionWindow::first));
        *window = self.variants[self.first_register..].iter().try_fold(best.unwrap_or(Ok(*window))?, admit)?;
        Ok(())
    }

    /// A new modifier is unlikely to bring an opcode to a GPU that has no form of it.
    fn check_opcode(&self, target: Target) -> Result<()> {
        let mut outcomes = self.identity.relatives.iter().map(|op| Variant::unknown(op).check_target(target));
        match outcomes.next() {
            Some(Err(error)) if outcomes.all(|outcome| outcome.is_err()) => Err(self.unavailable(target, &error)),
            _ => Ok(()),
        }
    }

    /// Words a refusal by the instruction's name, since the definition's own is no use to a reader.
    fn unavailable(&self, target: Target, refusal: &Error) -> Error {
        let version = target.ptx().map(|version| format!(" with PTX {version}")).unwrap_or_default();
        let message = format!("`{}` is not available on {target}{version}", self.instruction.name);
        Error::new(ErrorKind::Target, message).with_help(refusal.help().unwrap_or_default())
    }
}

/// All that identifying an instruction depends on: its name and the shapes of its operands.
type Key = (String, Vec<Shape>);

pub(crate) struct Recogniser {
    index: Index,
    remembered: Mutex<HashMap<Key, Arc<Identity>>>,
}

impl Recogniser {
    pub(crate) fn new(infos: impl Iterator<Item = &'static OpInfo>) -> Self {
        Self { index: Index::new(infos), remembered: Mutex::default() }
    }

    pub(crate) fn recognise(&self, mut listing: Listing) -> Vec<Recognised> {
        let instructions = std::mem::take(&mut listing.instructions);
        instructions.into_iter().map(|instruction| self.instruction(instruction, &listing)).collect()
    }

    pub(crate) fn bind(&self, name: &str, operands: &[Tree<Given>], besides: Option<&str>) -> Option<Tied> {
        bind::bind(&self.index, name, operands, besides)
    }

    pub(crate) fn special_register(&self, name: &str) -> Option<&Variant> {
        self.index.registers.get(name)
    }

    fn instruction(&self, instruction: Instruction, listing: &Listing) -> Recognised {
        let identity = self.identity(&instruction);
        let candidates = identity.candidates.iter().map(|candidate| &candidate.variant);
        let mut variants: Vec<Variant> = candidates.chain(&identity.nearest).cloned().collect();
        // With no type that is known, as in `ld.shared.u$2`, an access may be any op of its opcode.
        if variants.is_empty() && instruction.operands.iter().any(|operand| operand.starts_with('[')) {
            variants.extend(identity.relatives.iter().map(|op| Variant::unknown(op)));
        }
        let (first_register, mut exact) = (variants.len(), !identity.candidates.is_empty());
        for name in instruction.registers().filter(|name| !listing.declares(name)) {
            match self.index.registers.get(name) {
                Some(register) => variants.push(register.clone()),
                None => exact &= is_ordinary_register(name),
            }
        }
        Recognised { instruction, variants, exact, identity, first_register }
    }

    /// It never waits for the lock, which a thread that a fork left behind may hold for good.
    fn identity(&self, instruction: &Instruction) -> Arc<Identity> {
        let shapes: Vec<Shape> = instruction.operands.iter().map(|operand| Shape::of(operand)).collect();
        let key = (instruction.name.clone(), shapes);
        if let Some(known) = self.remembered.try_lock().ok().and_then(|all| all.get(&key).cloned()) {
            return known;
        }
        let identity = Arc::new(search::identify(&self.index, &key.0, &key.1));
        if let Ok(mut all) = self.remembered.try_lock() {
            if all.len() >= MAX_REMEMBERED {
                all.clear();
            }
            all.insert(key, identity.clone());
        }
        identity
    }
}

/// Whether a name is like those that compilers give their own registers: `%p`, `%r1`, `%rd12`.
fn is_ordinary_register(name: &str) -> bool {
    let name = name.split('.').next().unwrap_or(name);
    name.trim_end_matches(|c: char| c.is_ascii_digit()).len() <= "%rd".len()
}
