//! What an op does, and what follows from that for an optimiser.

use crate::support::comma_list;
use std::fmt;

/// Something that an op can read or write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// Global memory.
    Global,
    /// The block's shared memory.
    Shared,
    /// The shared memory of any block in the cluster, the thread's own included.
    Cluster,
    /// The thread's local memory.
    Local,
    /// Constant and parameter memory.
    Constant,
    /// Tensor memory.
    Tensor,
    /// The state of the hardware barriers.
    Barrier,
    /// The groups of asynchronous work in flight.
    AsyncGroup,
    /// The meeting point of a warp's lanes.
    Warp,
    /// The progress of the grids that run before and after this one.
    Grid,
    /// Every kind of memory.
    Memory,
    /// The thread's carry flag, which one instruction of a carry chain hands to the next.
    Carry,
}

impl Resource {
    /// Each resource under its name in a definition.
    #[doc(hidden)]
    pub const NAMED: [(&'static str, Self); 12] = [
        ("memory", Self::Memory),
        ("global", Self::Global),
        ("cluster", Self::Cluster),
        ("shared", Self::Shared),
        ("local", Self::Local),
        ("constant", Self::Constant),
        ("tensor", Self::Tensor),
        ("barrier", Self::Barrier),
        ("async_group", Self::AsyncGroup),
        ("warp", Self::Warp),
        ("grid", Self::Grid),
        ("carry", Self::Carry),
    ];

    const fn bits(self) -> u16 {
        match self {
            Self::Cluster => 1 << Self::Cluster as u16 | 1 << Self::Shared as u16,
            Self::Memory => (1 << Self::Barrier as u16) - 1,
            _ => 1 << self as u16,
        }
    }
}

/// The effects of an op. Combine them with [`and`](Self::and).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EffectSet {
    reads: u16,
    writes: u16,
    flags: u8,
}

impl EffectSet {
    /// Depends on its operands alone.
    pub const PURE: Self = Self::flag(0);
    /// May differ each time, with no visible write.
    pub const VOLATILE: Self = Self::flag(1);
    /// Reads memory that nothing writes during the kernel.
    pub const INVARIANT: Self = Self::flag(2);
    /// The set of threads that reach it together must not change.
    pub const CONVERGENT: Self = Self::flag(4);
    /// Its results or writes are ready only after a wait.
    pub const ASYNC: Self = Self::flag(8);
    /// Ends the thread.
    pub const EXITS: Self = Self::flag(16);
    /// Undefined for some operands, so it may run only where the program runs it. It is still pure.
    pub const PARTIAL: Self = Self::flag(32);
    /// Everything that an op can do and still return: the answer for an op that nobody declared.
    pub const UNKNOWN: Self = {
        let all = ((1 << Resource::Memory as u16) - 1) | Resource::Carry.bits();
        Self { reads: all, writes: all, flags: Self::VOLATILE.flags | Self::CONVERGENT.flags }
    };

    /// Each effect that takes no resource, under its name in a definition.
    #[doc(hidden)]
    pub const NAMED: [(&'static str, Self); 6] = [
        ("volatile", Self::VOLATILE),
        ("invariant", Self::INVARIANT),
        ("convergent", Self::CONVERGENT),
        ("async", Self::ASYNC),
        ("exits", Self::EXITS),
        ("partial", Self::PARTIAL),
    ];

    const fn flag(flags: u8) -> Self {
        Self { reads: 0, writes: 0, flags }
    }

    /// Reads `resource`.
    pub const fn reading(resource: Resource) -> Self {
        Self { reads: resource.bits(), writes: 0, flags: 0 }
    }

    /// Writes `resource`.
    pub const fn writing(resource: Resource) -> Self {
        Self { reads: 0, writes: resource.bits(), flags: 0 }
    }

    /// The effects of both.
    #[must_use]
    pub const fn and(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes, flags: self.flags | other.flags }
    }

    /// These effects, less those of `other`.
    #[must_use]
    pub const fn without(self, other: Self) -> Self {
        Self { reads: self.reads & !other.reads, writes: self.writes & !other.writes, flags: self.flags & !other.flags }
    }

    /// Whether every effect of `other` is among these.
    pub const fn contains(self, other: Self) -> bool {
        other.reads & !self.reads == 0 && other.writes & !self.writes == 0 && other.flags & !self.flags == 0
    }

    /// Whether it may read any part of `resource`.
    pub const fn reads(self, resource: Resource) -> bool {
        self.reads & resource.bits() != 0
    }

    /// Whether it may write any part of `resource`.
    pub const fn writes(self, resource: Resource) -> bool {
        self.writes & resource.bits() != 0
    }

    /// Whether it has no effect at all, convergence included. It may still be [`PARTIAL`](Self::PARTIAL).
    pub const fn is_pure(self) -> bool {
        Self::PARTIAL.contains(self)
    }

    /// Whether it may differ each time, with no visible write.
    pub const fn is_volatile(self) -> bool {
        self.contains(Self::VOLATILE)
    }

    /// Whether the set of threads that reach it together must not change.
    pub const fn is_convergent(self) -> bool {
        self.contains(Self::CONVERGENT)
    }

    /// Whether two identical uses, with no conflicting op between, may become one.
    /// Convergent uses must also be reached by the same threads.
    pub const fn is_mergeable(self) -> bool {
        !self.is_observable()
    }

    /// Whether it may go when its results are unused.
    pub const fn is_removable(self) -> bool {
        !self.is_observable()
    }

    /// Whether it may run where the program would not have run it.
    pub const fn is_speculatable(self) -> bool {
        Self::PURE.contains(self)
    }

    /// Whether two ops must keep their order.
    pub const fn conflicts_with(self, other: Self) -> bool {
        self.disturbs(other) || other.disturbs(self)
    }

    const fn disturbs(self, other: Self) -> bool {
        let keeps_place = self.is_volatile() || self.contains(Self::EXITS);
        self.writes & (other.reads | other.writes) != 0 || (keeps_place && other.is_observable())
    }

    const fn is_observable(self) -> bool {
        self.writes != 0 || self.flags & (Self::VOLATILE.flags | Self::ASYNC.flags | Self::EXITS.flags) != 0
    }

    #[doc(hidden)]
    pub const fn touches_memory(self) -> bool {
        self.reads(Resource::Memory) || self.writes(Resource::Memory)
    }
}

fn resource_names(mut bits: u16) -> Vec<&'static str> {
    let mut names = Vec::new();
    for (name, resource) in Resource::NAMED {
        if bits & resource.bits() == resource.bits() {
            bits &= !resource.bits();
            names.push(name);
        }
    }
    names
}

impl fmt::Display for EffectSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words: Vec<String> = Vec::new();
        if Self::CONVERGENT.and(Self::PARTIAL).contains(*self) {
            words.push("pure".into());
        }
        for (verb, bits) in [("reads", self.reads), ("writes", self.writes)] {
            if bits != 0 {
                words.push(format!("{verb}({})", comma_list(resource_names(bits))));
            }
        }
        let flags = Self::NAMED.iter().filter(|(_, flag)| self.contains(*flag));
        words.extend(flags.map(|(name, _)| name.to_string()));
        f.write_str(&words.join(", "))
    }
}

impl fmt::Debug for EffectSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
