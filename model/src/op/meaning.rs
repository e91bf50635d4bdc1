//! What an op takes a field's value for, beyond its type. The builders hold a call to it.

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
