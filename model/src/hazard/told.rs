//! What the optimiser believes of an op.

use crate::{
    effects::EffectSet,
    plan::{Guard, Guards},
};

/// The liberties that an op's declaration and guards leave to the optimiser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Told {
    /// Two that are alike may become one whatever lies between, and one may leave a loop.
    pub merges: bool,
    /// Two that are alike may become one if nothing between them is known to write.
    pub merges_when_near: bool,
    /// Even so, it is merged only with one in its own block, and stays in its loop. The call itself is convergent.
    pub keeps_its_block: bool,
    /// It may go if its results are unused.
    pub deletes: bool,
    /// It may move down to the block that uses its results.
    pub sinks: bool,
    /// The optimiser knows all the memory that it touches.
    pub ordered: bool,
    /// So does the code generator.
    pub ordered_in_machine_code: bool,
    pub convergent: bool,
    pub convergent_in_machine_code: bool,
}

impl Told {
    /// For an op that is declared as it is.
    pub fn truth(effects: EffectSet) -> Self {
        let is_free = effects.is_pure();
        Self {
            merges: is_free,
            merges_when_near: effects.is_mergeable(),
            keeps_its_block: false,
            deletes: effects.is_removable(),
            sinks: is_free,
            ordered: true,
            ordered_in_machine_code: true,
            convergent: effects.is_convergent(),
            convergent_in_machine_code: effects.is_convergent(),
        }
    }

    /// For inline assembly with these flags. LLVM takes assembly with neither of the first two to touch no memory.
    pub fn assembly(side_effects: bool, clobbers_memory: bool, convergent: bool) -> Self {
        let is_bare = !side_effects && !clobbers_memory;
        Self {
            merges: is_bare,
            merges_when_near: is_bare,
            keeps_its_block: false,
            deletes: is_bare,
            sinks: false,
            ordered: !is_bare,
            ordered_in_machine_code: clobbers_memory,
            convergent,
            convergent_in_machine_code: convergent,
        }
    }

    /// For an intrinsic that is `missing` these guards.
    pub fn intrinsic(effects: EffectSet, missing: Guards) -> Self {
        let (truth, lacks_memory) = (Self::truth(effects), missing.has(Guard::Memory));
        let convergent = truth.convergent && !missing.has(Guard::Convergence);
        Self {
            merges: truth.merges || (missing.has(Guard::Anchor) && !effects.touches_memory()),
            merges_when_near: truth.merges_when_near || lacks_memory,
            // LLVM moves down only what it knows to return, and it does not know that of the matrix products.
            sinks: truth.sinks || (missing.has(Guard::Anchor) && effects.touches_memory()),
            ordered: !lacks_memory,
            ordered_in_machine_code: !lacks_memory,
            convergent,
            convergent_in_machine_code: convergent && !missing.has(Guard::Padding),
            ..truth
        }
    }
}
