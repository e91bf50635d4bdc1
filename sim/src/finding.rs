//! What a run finds wrong with a kernel.

use nvvm_model::SourceLocation;
use std::fmt;

macro_rules! kinds {
    ($(#[doc = $doc:literal] $variant:ident $name:literal,)*) => {
        /// What kind of mistake.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind { $(#[doc = $doc] $variant),* }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, such as `data-race`.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// What it means, in one sentence.
            pub fn summary(self) -> &'static str {
                [$($doc),*][self as usize].trim_start()
            }
        }
    };
}

kinds! {
    /// Two accesses, one a write, that nothing orders.
    DataRace "data-race",
    /// Memory or a register is used while an asynchronous op may still read or write it.
    UnfinishedAsync "unfinished-async",
    /// Two accesses are ordered, but go through different proxies with no fence between.
    MissingProxyFence "missing-proxy-fence",
    /// No thread can go on.
    Deadlock "deadlock",
    /// A barrier or a collective op has the wrong threads, count or state.
    BarrierMisuse "barrier-misuse",
    /// An access lies outside its memory.
    OutOfBounds "out-of-bounds",
    /// An address or a size lacks the alignment that its instruction needs.
    Misaligned "misaligned",
    /// A value that nothing wrote reaches a result, an address or a branch.
    UninitialisedRead "uninitialised-read",
    /// The kernel ran `trap`, or failed an `assert`.
    Trap "trap",
}

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The ISA forbids it, but working compilers do it.
    Warning,
    /// The kernel can give wrong results, crash or hang.
    Error,
}

/// An instruction, as one thread ran it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// What the thread does there.
    pub label: String,
    /// The line of the PTX, counted from 1.
    pub line: usize,
    /// The column, counted from 1.
    pub column: usize,
    /// The block's index in the grid.
    pub block: [u32; 3],
    /// The thread's index in its block.
    pub thread: [u32; 3],
    /// The line of the program that the PTX was compiled from, if the PTX names it.
    pub source: Option<SourceLocation>,
}

/// One mistake. It is reported once, however many threads make it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of mistake.
    pub kind: Kind,
    /// How much it matters.
    pub severity: Severity,
    /// What happened.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Where it was noticed, and then the other instructions that take part.
    pub places: Vec<Place>,
    /// When it was noticed, on the run's timeline.
    pub time: u64,
    /// The seed of the schedule that shows it.
    pub seed: u64,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Place {
    /// Who does what, such as "block (0, 0, 0), thread (3, 0, 0) writes it".
    pub fn describe(&self) -> String {
        let ([x, y, z], [i, j, k]) = (self.block, self.thread);
        format!("block ({x}, {y}, {z}), thread ({i}, {j}, {k}) {}", self.label)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        writeln!(f, "{severity}[{}]: {}", self.kind, self.message)?;
        for place in &self.places {
            let source = place.source.as_ref().map(|source| format!("{source}, ")).unwrap_or_default();
            writeln!(f, "  {source}PTX line {}: {}", place.line, place.describe())?;
        }
        write!(f, "  help: {}\n  seed {} shows it again", self.help, self.seed)
    }
}
