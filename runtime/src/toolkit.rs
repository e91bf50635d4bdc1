//! What compiling and assembling share: how hard to optimise.

/// How hard LLVM or ptxas optimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// Not at all.
    O0,
    /// A little.
    O1,
    /// Fully, but for what grows the code most.
    O2,
    /// Fully.
    #[default]
    O3,
}
