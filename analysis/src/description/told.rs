//! What the optimiser believes of an op.

use super::{Declared, Ir};
use crate::intrinsic::Claim;
use nvvm_model::{
    EffectSet, Resource,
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

    /// For inline assembly. LLVM takes assembly with neither side effects nor a memory clobber to touch no memory.
    pub(super) fn assembly(declared: &Declared, effects: EffectSet, clobbers: bool) -> Self {
        let Declared { ir, side_effects, access: (may_read, may_write), missing, .. } = *declared;
        let clobbers = clobbers && (side_effects || ir == Ir::Llvm);
        let is_bare = !side_effects && !clobbers;
        // LLVM keeps assembly that may never return, unless it has a result that goes unused. MLIR does not.
        let (is_free, returns) = (is_bare && (declared.has_result || ir == Ir::Mlir), !may_write && declared.returns);
        let convergent = declared.convergent || (effects.is_convergent() && !missing.has(Guard::Convergence));
        Self {
            merges: is_bare || !(may_read || may_write),
            merges_when_near: is_free || !may_write,
            keeps_its_block: declared.convergent,
            deletes: is_free || returns,
            sinks: returns,
            ordered: !is_bare && may_read && (may_write || effects.is_mergeable()),
            ordered_in_machine_code: clobbers,
            convergent,
            convergent_in_machine_code: convergent && !missing.has(Guard::Padding),
        }
    }

    /// For an intrinsic that is `missing` these guards. If it claims any memory, only the code generator is misled.
    pub(super) fn intrinsic(effects: EffectSet, missing: Guards, claim: Claim) -> Self {
        let is_limited = claim != Claim::Any;
        let (truth, lacks_memory) = (Self::truth(effects), missing.has(Guard::Memory));
        let orders_memory =
            [EffectSet::reading, EffectSet::writing].iter().any(|all| effects.contains(all(Resource::Memory)));
        let convergent = truth.convergent && !missing.has(Guard::Convergence);
        Self {
            merges: truth.merges || (missing.has(Guard::Anchor) && !effects.touches_memory()),
            merges_when_near: if lacks_memory { claim == Claim::Store } else { truth.merges_when_near },
            // LLVM moves down only what it knows to return, and it does not know that of the matrix products.
            sinks: truth.sinks || (missing.has(Guard::Anchor) && effects.touches_memory()),
            ordered: !(lacks_memory && is_limited && orders_memory),
            ordered_in_machine_code: !lacks_memory || (is_limited && !orders_memory),
            convergent,
            convergent_in_machine_code: convergent && !missing.has(Guard::Padding),
            ..truth
        }
    }
}
