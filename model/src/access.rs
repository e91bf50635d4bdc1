//! What an instruction reads and writes, and through which operands.

use crate::effects::{EffectSet, Resource};

/// One read or write by an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    /// The name of the pointer operand that it goes through. With none, it may touch any part of the resource.
    pub operand: Option<&'static str>,
    /// The address space or other state. It is [`Resource::Memory`] where the space is generic or not known.
    pub resource: Resource,
    /// Whether it is a write. An instruction that both reads and writes has one access of each sort.
    pub writes: bool,
}

impl Access {
    /// A read of any part of `resource`.
    pub const fn reading(resource: Resource) -> Self {
        Self { operand: None, resource, writes: false }
    }

    /// A write to any part of `resource`.
    pub const fn writing(resource: Resource) -> Self {
        Self { operand: None, resource, writes: true }
    }

    /// The same access, only where this operand points.
    #[must_use]
    pub const fn through(self, operand: &'static str) -> Self {
        Self { operand: Some(operand), ..self }
    }

    /// The access as a set of effects, which forgets its operand.
    pub const fn effects(self) -> EffectSet {
        if self.writes { EffectSet::writing(self.resource) } else { EffectSet::reading(self.resource) }
    }

    /// The fewest accesses that make up the reads and writes of `effects`. None of them has an operand.
    pub fn all_in(effects: EffectSet) -> Vec<Self> {
        let (mut all, mut covered) = (Vec::new(), EffectSet::PURE);
        // Each resource is named before its parts.
        for access in
            [Self::reading, Self::writing].into_iter().flat_map(|make| Resource::NAMED.map(|(_, named)| make(named)))
        {
            if effects.contains(access.effects()) && !covered.contains(access.effects()) {
                covered = covered.and(access.effects());
                all.push(access);
            }
        }
        all
    }
}
