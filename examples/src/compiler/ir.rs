//! The compiler's own IR. The derives give it effects, a lowering and a visitor.
#![allow(missing_docs)]

use nvvm_ops::{Effects, Lower, ShflKind, ValueType, VisitValues, ty};

/// The value that the statement at this position gives.
pub type Id = usize;

#[derive(Clone, Debug, PartialEq, Effects, Lower, VisitValues)]
pub enum Inst {
    #[nvvm(tid_x)]
    Thread,
    #[nvvm(clock64)]
    Now,
    #[nvvm(ldg, elem = ty::F32)]
    Load { addr: Id },
    #[nvvm(shfl_sync)]
    Shuffle { kind: ShflKind, mask: Id, value: Id, offset: Id, clamp: Id },
    #[nvvm(element)]
    Element { base: Id, index: Id, of: ValueType },
    #[nvvm(add)]
    Add { a: Id, b: Id },
    #[nvvm(sub)]
    Sub { a: Id, b: Id },
    #[nvvm(mul)]
    Mul { a: Id, b: Id },
    #[nvvm(store)]
    Store { addr: Id, value: Id },
    #[nvvm(effects(pure))]
    Int(#[nvvm(skip)] i32),
    #[nvvm(effects(pure))]
    Float(#[nvvm(skip)] f32),
    #[nvvm(effects(pure))]
    Parameter(#[nvvm(skip)] usize),
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub inst: Inst,
    pub line: u32,
}
