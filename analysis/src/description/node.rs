//! One op, or one value that no op defines.

use super::{Known, Site, Told, Use};
use nvvm_model::{EffectSet, Resource};
use std::rc::Rc;

/// The part that a node plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// With its value, if it is an integer. An address in a global variable is one too, with that as its operand.
    Constant(Option<i64>),
    Parameter,
    /// The address of a stack slot.
    Slot,
    /// A phi, or a block's argument.
    Phi,
    /// An address in the same object as its first operand, so many bytes further if that is known.
    Offset(Option<i64>),
    /// Another name for its operand. With no operand it stands for nothing.
    Same,
    /// The bits of its operand as another type.
    Cast,
    /// A member or a lane of its first operand, by its index if that is known.
    Extract(Option<usize>),
    /// Its first operand, which has `of` members or lanes, with the second in place of one.
    Insert {
        part: Option<usize>,
        of: usize,
    },
    /// Some of the bits of each operand.
    Mix,
    /// Its second operand or its third, as the first says.
    Select,
    /// A test of whether two integers or addresses are equal, or unequal.
    Equality,
    /// Of so many bytes, if that is known. Its operand is the address.
    Load(Option<u64>),
    /// Likewise. Its operands are the address and then the value.
    Store(Option<u64>),
    /// An atomic update. Its first operand is the address.
    Atomic,
    /// Of the module's function with this index, or else through a pointer. Its operands are the arguments.
    Call(Option<usize>),
    /// The end of a block. Its operand, if it has one, is the condition.
    Branch,
    /// The end of a function. Its operand, if it has one, is the result.
    Return,
    /// Any other op.
    Op,
}

/// What the IR promises of the memory that one node touches.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marks {
    /// Nothing changes what it loads.
    pub invariant: bool,
    /// The alias scopes that it is in, which is what inlining leaves of a `noalias` parameter.
    pub scopes: Vec<usize>,
    /// The scopes that it does not touch.
    pub excluded: Vec<usize>,
}

/// Nodes are named by their index.
#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub block: usize,
    /// Two nodes of a module with the same key and the same operands are alike.
    pub key: usize,
    pub operands: Vec<usize>,
    /// For a phi: the block that each operand comes from. It is empty if the IR does not say.
    pub from: Vec<usize>,
    /// What it really does.
    pub effects: EffectSet,
    pub told: Told,
    /// What the definitions know of it.
    pub used: Option<Rc<Use>>,
    pub marks: Option<Rc<Marks>>,
    /// If it gives an address: the memory that its type names.
    pub space: Option<Resource>,
    /// It is the address of an object that overlaps no other: a variable, or a `noalias` parameter.
    pub is_apart: bool,
    /// Its result may differ between the lanes of a warp even where its operands do not.
    pub varies: bool,
    /// It runs code that cannot be seen, which may hold a wait.
    pub is_opaque: bool,
    /// What it is a copy of. Readers leave this empty.
    pub site: Option<Site>,
}

fn when(holds: bool, effects: EffectSet) -> EffectSet {
    if holds { effects } else { EffectSet::PURE }
}

impl Node {
    /// A node of which the optimiser is told the truth.
    pub fn new(kind: Kind, key: usize, effects: EffectSet) -> Self {
        let (block, operands, from, used, marks, space, is_apart, varies, is_opaque, site) = Default::default();
        let told = Told::truth(effects);
        Self { kind, block, key, operands, from, effects, told, used, marks, space, is_apart, varies, is_opaque, site }
    }

    /// A node with no effects.
    pub fn pure(kind: Kind, key: usize, operands: Vec<usize>) -> Self {
        Self { operands, ..Self::new(kind, key, EffectSet::PURE) }
    }

    /// A load, a store or an atomic update. `is_ordered` says that it is volatile or atomic.
    pub fn access(kind: Kind, key: usize, memory: Resource, is_ordered: bool) -> Self {
        Self { varies: kind == Kind::Atomic, ..Self::new(kind, key, Self::effects_of_access(kind, memory, is_ordered)) }
    }

    pub(crate) fn effects_of_access(kind: Kind, memory: Resource, is_ordered: bool) -> EffectSet {
        when(!matches!(kind, Kind::Store(_)), EffectSet::reading(memory))
            .and(when(!matches!(kind, Kind::Load(_)), EffectSet::writing(memory)))
            .and(when(is_ordered, EffectSet::VOLATILE))
    }

    /// The call that is a convergence guard.
    pub fn marker(key: usize) -> Self {
        Self::new(Kind::Op, key, EffectSet::VOLATILE.and(EffectSet::CONVERGENT))
    }

    /// An op, an intrinsic or assembly.
    pub fn of(used: Use, key: usize) -> Self {
        let (told, varies) = (used.told(), used.known.varies);
        let node = Self::new(Kind::Op, key, used.effects());
        Self { told, varies, used: Some(Rc::new(used)), ..node }
    }

    pub(crate) fn known(&self) -> Option<&Known> {
        self.used.as_ref().map(|used| &*used.known)
    }

    /// Whether it is a load or a store that is neither volatile nor atomic.
    pub(crate) fn is_access(&self) -> bool {
        matches!(self.kind, Kind::Load(_) | Kind::Store(_)) && !self.effects.is_volatile()
    }

    pub(crate) fn is_load(&self) -> bool {
        self.is_access() && matches!(self.kind, Kind::Load(_))
    }

    pub(crate) fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Constant(_))
    }

    /// Whether it becomes an instruction of its own.
    pub(crate) fn costs(&self) -> bool {
        use Kind::*;
        matches!(self.kind, Offset(_) | Select | Equality | Load(_) | Store(_) | Atomic | Call(_) | Op)
            && self.kind != Offset(Some(0))
    }

    /// Whether the threads that run it together must not change, as far as it says by itself.
    pub(crate) fn converges(&self) -> bool {
        match self.known() {
            Some(known) => known.assembly().map_or(known.effects, |assembly| assembly.all_effects).is_convergent(),
            None => self.told.convergent && !self.is_opaque,
        }
    }

    /// Whether it is a wait or a barrier, after which this thread sees what others wrote.
    pub(crate) fn orders_memory(&self) -> bool {
        self.known().is_some_and(|known| known.effects.contains(EffectSet::writing(Resource::Memory)))
    }
}
