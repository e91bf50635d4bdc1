//! Tells a miscompile that can happen in some code from a weak declaration that is harmless there.
//!
//! Each rule is something that stock LLVM does to an op when it is [told](crate::description::Told) less than the op's
//! effects.

mod lanes;
mod memory;
mod registers;

/// How many of the nodes round an op are tried. LLVM's own searches are as short.
const NEIGHBOURS: usize = 32;

/// What the optimiser can do to an op. Each number is another node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Harm {
    /// It is replaced by the earlier `twin`, though it has effects of its own, or `across` writes what it reads.
    Merged { twin: usize, across: Option<usize> },
    /// It runs once, ahead of its loop.
    Hoisted { across: Option<usize> },
    /// It writes, and goes because nothing uses its results.
    Deleted,
    /// It moves down to its users, past something that writes what it reads.
    Delayed { across: usize },
    /// An ordinary load or store is moved across it, or dropped.
    Crossed { access: usize },
    /// It moves under a test that only some lanes pass.
    Sunk,
    /// It is copied into both arms of a test that only some lanes pass.
    Copied,
    /// One register holds both this output of its assembly and this input, by their numbers.
    Shared { output: usize, input: usize },
    /// The load misses the store, since LLVM takes the op's result for an address of other memory.
    Missed { load: usize, store: usize },
    /// It runs where the program would not have run it.
    Speculated,
    /// The function used up its steps before the answer was known.
    Unjudged,
}

impl Harm {
    /// Says what happens here. `name` words another node, as in "`bar.sync` on line 12".
    pub fn describe(self, name: impl Fn(usize) -> String) -> String {
        let though = |across: Option<usize>| {
            across.map(|write| format!(", though {} changes what it reads", name(write))).unwrap_or_default()
        };
        match self {
            Self::Merged { twin, across } => format!("it can be merged with {}{}", name(twin), though(across)),
            Self::Hoisted { across } => format!("it can run just once for its whole loop{}", though(across)),
            Self::Deleted => "it can be deleted, since nothing uses its results".into(),
            Self::Delayed { across } => format!("it can move below {}, which changes what it reads", name(across)),
            Self::Crossed { access } => format!("{} can be moved across it, or dropped", name(access)),
            Self::Sunk => "it can move under a test that only some lanes pass".into(),
            Self::Copied => "it can be copied into both arms of a test that only some lanes pass".into(),
            Self::Shared { output, input } => format!("one register saves a copy between `${output}` and `${input}`"),
            Self::Missed { load, store } => format!("{} can miss {}", name(load), name(store)),
            Self::Speculated => "it can run ahead of the test that guards it".into(),
            Self::Unjudged => "the function is too large to rule that out".into(),
        }
    }
}
