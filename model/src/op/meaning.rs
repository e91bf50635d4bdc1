//! What an op takes a field's value for, beyond its type. The builders hold a call to it.

use super::{Effect, Expr, Field, OpInfo, Place, Value, Variant};

/// What one `means` line says of a field.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    pub meaning: Meaning,
    pub argument: Expr,
    pub when: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Signed,
    Unsigned,
    /// No lane may be zero.
    Divisor,
    /// `known` sees a constant value here, as it does a Rust number.
    Inspected,
    /// Its type decides how many bytes the op writes.
    Stored,
    /// Registers that hold elements of the type that the argument names.
    Packed,
    WgmmaMatrix,
    Tcgen05Matrix,
    /// A matrix that must be swizzled in pieces of 32 bytes.
    Atom32,
    /// A matrix that must not be.
    NoAtom32,
    /// A range of the index of a thread in its block, along the argument's axis.
    Thread,
    /// A range of the number of those threads.
    Threads,
    /// A range of the index of a block in its cluster, along the argument's axis or else over all three.
    ClusterBlock,
    /// A range of the number of those blocks.
    ClusterBlocks,
    /// A range of the index of a thread in its warp.
    Lane,
    /// A range of something that is the argument in some thread of every launch.
    Reaches,
}

impl Meaning {
    /// Each under its name in a definition.
    pub const NAMED: [(&'static str, Self); 16] = [
        ("signed", Self::Signed),
        ("unsigned", Self::Unsigned),
        ("divisor", Self::Divisor),
        ("inspected", Self::Inspected),
        ("stored", Self::Stored),
        ("packed", Self::Packed),
        ("wgmma_matrix", Self::WgmmaMatrix),
        ("tcgen05_matrix", Self::Tcgen05Matrix),
        ("atom32", Self::Atom32),
        ("no_atom32", Self::NoAtom32),
        ("thread", Self::Thread),
        ("threads", Self::Threads),
        ("cluster_block", Self::ClusterBlock),
        ("cluster_blocks", Self::ClusterBlocks),
        ("lane", Self::Lane),
        ("reaches", Self::Reaches),
    ];

    /// Whether it is said of a `range` attribute, and not of values.
    pub fn is_of_range(self) -> bool {
        matches!(
            self,
            Self::Thread | Self::Threads | Self::ClusterBlock | Self::ClusterBlocks | Self::Lane | Self::Reaches
        )
    }
}

impl Field {
    /// Whether it has this meaning in some variant.
    #[inline]
    pub fn may_mean(&self, meaning: Meaning) -> bool {
        self.means.iter().any(|means| means.meaning == meaning)
    }
}

impl OpInfo {
    /// The operand through which it first writes.
    pub fn written_address(&self) -> Option<usize> {
        self.effect_rules
            .iter()
            .find_map(|(effect, _)| if let Effect::Writes(Place(_, at)) = effect { *at } else { None })
    }
}

impl Variant {
    /// The meanings that a field surely has, each with its argument.
    pub fn meanings(&self, field: usize) -> impl Iterator<Item = (Meaning, Value)> {
        let applying = self.op.fields[field].means.iter().filter(|means| self.holds(&means.when) == Some(true));
        applying.map(|means| (means.meaning, self.eval(&means.argument)))
    }

    /// The name of the type of the elements in a field's registers.
    pub fn packed_element(&self, field: usize) -> Option<&'static str> {
        self.meanings(field).find(|(meaning, _)| *meaning == Meaning::Packed)?.1.word()
    }
}
