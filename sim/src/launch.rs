//! What a run is given, and what it gives back.

use crate::{Finding, Severity, Span, TensorMap};

/// One launch of a kernel.
#[derive(Clone, Debug)]
pub struct Launch {
    /// In blocks.
    pub grid: [u32; 3],
    /// In threads.
    pub block: [u32; 3],
    /// In blocks. Without it, the kernel's own, or else one block.
    pub cluster: Option<[u32; 3]>,
    /// The bytes of dynamic shared memory.
    pub shared: u32,
    /// The global memory. A run leaves its results here.
    pub buffers: Vec<Buffer>,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
}

/// A piece of global memory, aligned to 256 bytes.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// What findings call it.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// If not, reading a byte before the kernel writes it is a mistake.
    pub is_written: bool,
}

/// The value of one parameter. Numbers are little-endian.
#[derive(Clone, Debug)]
pub enum Argument {
    /// The address of the buffer at this index.
    Buffer(usize),
    /// The bytes of an integer.
    Integer(Vec<u8>),
    /// The bytes of a float.
    Float(Vec<u8>),
    /// The bytes of anything, such as a struct.
    Bytes(Vec<u8>),
    /// A map of the buffer at this index. A parameter of 8 bytes gets the address of a copy in global memory.
    TensorMap(usize, TensorMap),
}

/// How to run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Decides the order of warps and of asynchronous work. One seed always gives one result.
    pub seed: u64,
    /// Whether to look for races and unwritten values. What stops a kernel on a GPU is always found.
    pub checks: bool,
    /// How many instructions the warps may run while no block finishes.
    pub max_steps: u64,
    /// Whether to record the [timeline](Report::timeline).
    pub trace: bool,
    /// Is told how far the run has come, every few million instructions.
    pub progress: Option<fn(Progress)>,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 0, checks: true, max_steps: 200_000_000, trace: false, progress: None }
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How many blocks have finished.
    pub finished: u64,
    /// How many there are.
    pub blocks: u64,
    /// How many instructions the warps have run.
    pub steps: u64,
}

/// What a run found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// In the order in which they were noticed.
    pub findings: Vec<Finding>,
    /// What the kernel wrote with `printf`.
    pub printed: String,
    /// How many instructions the warps ran.
    pub steps: u64,
    /// Empty unless [asked for](Options::trace). Only its first million spans are kept.
    pub timeline: Vec<Span>,
    /// Whether every thread ran to its end. If not, the last finding says why.
    pub is_complete: bool,
}

impl Report {
    /// The findings of the higher severity.
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error)
    }
}
