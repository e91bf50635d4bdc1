//! Judges one piece of inline assembly by its text and its constraints, whatever IR holds it.

mod constraints;
mod fault;
mod flow;
mod named;
mod scope;
mod values;

pub use fault::{Fault, FaultKind};
pub use flow::Overlap;
pub use named::NamedValues;
pub use scope::{Scoping, scopings};
pub use values::{Bound, check_values};

use super::{Recognised, Recogniser};
use crate::{
    assembly::Listing,
    effects::{EffectSet, Resource},
    error::{Error, ErrorKind, Result},
    op::VersionWindow,
    target::Target,
};
use constraints::Constraints;

/// Assembly that starts with this comment has just the effects that its flags state.
const INSISTS: &str = "/* differs */";

const CARRY: EffectSet = EffectSet::reading(Resource::Carry).and(EffectSet::writing(Resource::Carry));

/// A load whose address the threads must agree on. A copy of it keeps that true, and LLVM never joins two
/// pieces of assembly that have different operands. So as assembly it is no finding.
const UNIFORM_LOAD: EffectSet = EffectSet::INVARIANT.and(EffectSet::CONVERGENT);

/// What the definitions know of some inline assembly.
#[derive(Clone, Debug)]
pub struct InlineAssembly {
    pub instructions: Vec<Recognised>,
    /// What its known instructions do that can be seen from outside it.
    pub effects: EffectSet,
    /// Those, and what they do that is too slight to report, such as changing the carry. Repairs go by these.
    pub all_effects: EffectSet,
    /// What is wrong with how it uses its operands, and cannot be mended.
    pub faults: Vec<Fault>,
    /// The outputs that need an early clobber, and lack it.
    pub overlaps: Vec<Overlap>,
    lifetimes: flow::Lifetimes,
    constraints: Constraints,
    has_directives: bool,
    is_unterminated: bool,
}

/// The flags that some assembly lacks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mending {
    pub side_effects: bool,
    pub memory_clobber: bool,
    /// Its constraints with the memory clobber and the early clobbers added, if it lacks any.
    pub constraints: Option<String>,
}

impl InlineAssembly {
    pub(crate) fn new(recogniser: &Recogniser, text: &str, constraints: &str) -> Self {
        let (listing, constraints) = (Listing::new(text), Constraints::new(constraints));
        let has_directives = listing.directives > 0;
        let instructions = recogniser.recognise(listing);
        let (faults, overlaps, lifetimes) = flow::follow(&instructions, &constraints);
        let judged = if text.starts_with(INSISTS) { &[] } else { &instructions[..] };
        let (effects, all_effects) =
            (visible_effects(judged), judged.iter().map(Recognised::effects).fold(EffectSet::PURE, EffectSet::and));
        let is_unterminated = scope::is_unterminated(text);
        Self {
            instructions,
            effects,
            all_effects,
            faults,
            overlaps,
            lifetimes,
            constraints,
            has_directives,
            is_unterminated,
        }
    }

    /// The first instruction whose effects can be seen and are picked by `is_missed`.
    pub fn culprit(&self, is_missed: impl Fn(EffectSet) -> bool) -> Option<&Recognised> {
        let is_shown = |effects: EffectSet| !effects.is_pure() && self.effects.contains(effects);
        self.instructions.iter().find(|found| is_shown(found.effects()) && is_missed(found.effects()))
    }

    /// The name of the first instruction, or special register, that has an effect.
    pub fn subject(&self) -> String {
        self.culprit(|_| true).map(Recognised::subject).unwrap_or_default()
    }

    /// The inputs that are still needed when an output is first written.
    pub fn inputs_outliving(&self, output: usize) -> impl Iterator<Item = usize> {
        let (written, reads) = (self.lifetimes.first_writes[output], &self.lifetimes.last_reads);
        (0..reads.len()).filter(move |input| written.is_some() && written < reads[*input])
    }

    /// How many of its instructions match no definition.
    pub fn unidentified(&self) -> usize {
        self.instructions.iter().filter(|found| !found.exact).count()
    }

    /// Whether the definitions tell which PTX version it needs. Otherwise it may need the newest.
    pub fn is_fully_known(&self) -> bool {
        !self.has_directives && self.instructions.iter().all(Recognised::is_fully_known)
    }

    /// Refuses what ptxas would on this target, and narrows the window to the PTX versions that its known
    /// instructions allow.
    pub fn admit(&self, window: &mut VersionWindow, target: Target) -> Result<()> {
        if self.is_unterminated {
            let error = Error::new(ErrorKind::Argument, "the last statement of this assembly has no semicolon");
            return Err(error.with_help("end it with `;`, or it runs into the instruction that follows"));
        }
        self.instructions
            .iter()
            .try_for_each(|found| values::check_addresses(&found.instruction, &self.constraints))?;
        self.instructions.iter().try_for_each(|found| found.admit(window, target))
    }

    /// What it lacks, given whether it is marked as having side effects.
    pub fn mending(&self, has_side_effects: bool) -> Mending {
        let memory_clobber = self.effects.touches_memory() && !self.constraints.clobbers_memory();
        let early = self.overlaps.iter().map(|overlap| overlap.output);
        Mending {
            side_effects: self.all_effects.needs_side_effects() && !has_side_effects,
            memory_clobber,
            constraints: (memory_clobber || !self.overlaps.is_empty())
                .then(|| self.constraints.with_clobbers(early, memory_clobber)),
        }
    }
}

/// The instructions' effects. A carry is not among them if the chain starts and ends here.
fn visible_effects(instructions: &[Recognised]) -> EffectSet {
    let (chain, others): (Vec<EffectSet>, Vec<EffectSet>) = instructions
        .iter()
        .map(Recognised::effects)
        .map(|effects| if effects == UNIFORM_LOAD { EffectSet::INVARIANT } else { effects })
        .filter(|effects| *effects != EffectSet::PURE)
        .partition(|effects| CARRY.contains(*effects));
    let takes_carry = chain.first().is_some_and(|first| first.reads(Resource::Carry));
    // A whole chain often ends with an instruction that sets a carry which nobody reads. But so does
    // the first half of a chain that goes on in other assembly, and the text cannot tell which it is.
    let leaves_carry = chain.last().is_some_and(|last| last.writes(Resource::Carry));
    let shown = chain.iter().filter(|_| takes_carry || leaves_carry);
    others.iter().chain(shown).copied().fold(EffectSet::PURE, EffectSet::and)
}
