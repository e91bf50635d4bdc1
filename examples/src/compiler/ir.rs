//! The compiler's own IR. The derives give it effects and a lowering.
#![allow(missing_docs)]

use nvvm_ops::{Effects, Lower, Scalar, ShflKind};

/// The value that the statement at this position gives.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq, Effects, Lower)]
pub enum Inst {
    #[nvvm(tid_x)]
    Thread,
    #[nvvm(clock64)]
    Now,
    #[nvvm(ldg, elem = Scalar::F32)]
    Load { addr: Id },
    #[nvvm(shfl_sync)]
    Shuffle { kind: ShflKind, mask: Id, value: Id, offset: Id, clamp: Id },
    #[nvvm(effects(pure))]
    Int(i32),
    #[nvvm(effects(pure))]
    Float(f32),
    /// The address of an element of one of the kernel's parameters.
    #[nvvm(effects(pure))]
    Element { parameter: usize, index: Id },
    #[nvvm(effects(pure))]
    Add(Id, Id),
    #[nvvm(effects(pure))]
    Mul(Id, Id),
    #[nvvm(effects(pure))]
    Elapsed { from: Id, to: Id },
    #[nvvm(effects(writes(global)))]
    Store { value: Id, addr: Id },
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub inst: Inst,
    pub line: usize,
}

impl Inst {
    pub fn operands(&mut self) -> Vec<&mut Id> {
        match self {
            Self::Thread | Self::Now | Self::Int(_) | Self::Float(_) => vec![],
            Self::Load { addr: only } | Self::Element { index: only, .. } => vec![only],
            Self::Add(a, b)
            | Self::Mul(a, b)
            | Self::Elapsed { from: a, to: b }
            | Self::Store { value: a, addr: b } => vec![a, b],
            Self::Shuffle { mask, value, offset, clamp, .. } => vec![mask, value, offset, clamp],
        }
    }
}
