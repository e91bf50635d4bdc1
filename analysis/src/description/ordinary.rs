//! The ordinary ops and the variables that LLVM is known to compile wrongly in some of their forms.

pub use super::lane::Lane;
use super::{Site, atomic::Ordering};
use nvvm_model::SourceLocation;

#[derive(Clone, Copy, Debug)]
pub enum Ordinary {
    /// A fence, or an access that is volatile or atomic.
    Ordered(Ordering),
    /// An `atomicrmw`. It is also listed as ordered.
    Update { name: &'static str, value: Lane, address: Lane, ordering: Ordering, is_system_wide: bool },
    /// A store of so many bytes, which were loaded as one value.
    Copy(u64),
    /// A `memmove`, with its length if that is constant.
    Move { to: Lane, from: Lane, bytes: Option<u64> },
    /// Between an integer and a float.
    Convert { from: Lane, to: Lane, is_signed: bool },
    /// LLVM's own float remainder.
    Remainder,
    /// MLIR's `math.fma`.
    LibraryFma(Lane),
    /// To the left, or logically to the right.
    Shift { value: Lane, cannot_wrap: bool },
    /// An integer sum, difference or product.
    Arithmetic(Lane),
    /// Assembly that clobbers memory.
    Clobber,
}

pub struct Variable {
    pub name: String,
    pub place: Option<SourceLocation>,
    /// Tells apart the modules of one input.
    pub module: usize,
    /// It is an external shared array with no size.
    pub is_dynamic: bool,
    pub is_private: bool,
    /// LLVM prints its type or its initial value wrongly.
    pub is_unusual: bool,
    /// The functions that name it, by any number that tells them apart.
    pub users: Vec<usize>,
}

#[derive(Default)]
pub struct Ordinaries {
    /// In the order of their sites.
    pub ops: Vec<(Site, Ordinary)>,
    pub variables: Vec<Variable>,
}

/// How a stock pipeline is kept from one of LLVM's faults.
#[derive(Clone, Debug, PartialEq)]
pub enum Fix {
    /// An `atomicrmw` becomes relaxed, between fences of its scope that give it this ordering. With `assembly`, which
    /// is a text and its constraints, that takes its place.
    Fences { ordering: Ordering, assembly: Option<(String, String)> },
    /// Empty assembly that clobbers memory goes before it.
    Clobber,
    /// A function or a call loses what it promises of memory.
    DropPromises,
    /// The function's parameter with this index loses `noalias`.
    DropNoalias(usize),
    /// The value of a store gets a second use.
    SecondUse,
    /// Both addresses of a `memmove` become generic.
    GenericAddresses,
    /// A conversion to `i1` becomes a comparison.
    Compare { is_signed: bool },
    /// A conversion of 0 or -1 becomes a `select`.
    SelectMinusOne,
    /// `math.fma` becomes LLVM's own.
    OwnFma,
    /// A shift loses `nsw`.
    MayWrap,
    /// The count of a 64-bit shift passes through empty assembly.
    HideCount,
}

/// All that a stock pipeline needs.
#[derive(Default)]
pub struct Workarounds {
    pub fixes: Vec<(Site, Fix)>,
    /// The uses of each first variable go to the second. Both are indices in [`Ordinaries::variables`].
    pub merges: Vec<(usize, usize)>,
}
