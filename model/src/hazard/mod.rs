//! Tells a miscompile that can happen in some code from a weak declaration that is harmless there.
//!
//! The caller describes one function as plain data, whatever IR holds it. Each rule is something that stock
//! LLVM does to an op when it is [told](Told) less than the op's effects.

mod body;
mod graph;
mod lanes;
mod memory;
mod parameters;
mod told;

pub use body::Body;
pub use graph::Graph;
pub use parameters::{PARAMETER_PROMISES, broken_promises};
pub use told::Told;

use crate::effects::EffectSet;

/// The part that a node plays.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Constant,
    /// It costs no instruction: a parameter, a cast, or a part of a larger value.
    Free,
    /// A phi, or a block's argument. Its operands are all that may arrive.
    Phi,
    /// An ordinary load or store that is not volatile. Its first operand is the address.
    Access,
    /// The end of a block. Its first operand, if it has any, is the condition.
    Branch,
    /// Any other op.
    Op,
}

/// An op, or a value that no op defines. Nodes are named by their index.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// Parameters and constants belong to block 0.
    pub block: usize,
    /// Two nodes with the same key and the same operands are alike. Each parameter has a key of its own.
    pub key: usize,
    pub operands: Vec<usize>,
    /// What it really does.
    pub effects: EffectSet,
    pub told: Told,
    /// All the memory that it touches is in this object, such as a variable, which overlaps no other.
    pub object: Option<usize>,
    /// Its result may differ between the lanes of a warp even where its operands do not.
    pub varies: bool,
}

impl Node {
    /// A node of which the optimiser is told the truth.
    pub fn new(kind: Kind, block: usize, key: usize, effects: EffectSet) -> Self {
        Self {
            kind,
            block,
            key,
            operands: Vec::new(),
            effects,
            told: Told::truth(effects),
            object: None,
            varies: false,
        }
    }
}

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
        }
    }
}
