//! What the IR says of one use of an op.

use nvvm_model::plan::Guards;

/// The IR that was read. Messages use its spellings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ir {
    Mlir,
    Llvm,
}

#[derive(Clone, Copy)]
pub struct Declared {
    pub ir: Ir,
    /// The flag of assembly.
    pub side_effects: bool,
    /// Whether its attributes let it read memory, and whether they let it write.
    pub access: (bool, bool),
    /// It is marked as certain to return.
    pub returns: bool,
    /// The call itself is marked convergent.
    pub convergent: bool,
    pub has_result: bool,
    /// The guards that it needs and does not have, in any form.
    pub missing: Guards,
}
