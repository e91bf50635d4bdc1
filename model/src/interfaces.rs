//! Effects as traits.

use crate::{access::Access, effects::EffectSet, error::Result, op::OpInfo, query::Query, target::Target};

/// An op: its marker type, or its builder.
pub trait Op {
    /// Its description, to query at run time.
    fn info() -> &'static OpInfo;
}

/// An op that depends on its operands alone, in every variant. It may be merged, removed and moved.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pure op",
    label = "it may read, write, converge or differ each time",
    note = "its documentation lists its effects; `Mergeable` and `Removable` ask for less"
)]
pub trait Pure: Op {}

/// An op of which two identical uses, with no conflicting op between, may become one.
#[diagnostic::on_unimplemented(
    message = "two uses of `{Self}` cannot be merged",
    label = "it writes, or may differ each time"
)]
pub trait Mergeable: Op {}

/// An op that may go when its results are unused.
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be removed", label = "it writes, or may differ each time")]
pub trait Removable: Op {}

/// An op that, in some variant, the same set of threads must keep reaching together.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a convergent op")]
pub trait Convergent: Op {}

/// An op that, in some variant, may differ each time with no visible write.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a volatile op")]
pub trait Volatile: Op {}

/// An op's builder, with its fields given.
pub trait Build {
    /// The op's marker type.
    type Op: Op;
    /// What the op gives.
    type Output;

    /// Checks the fields and the target, then appends the op and its guards.
    /// On an error the block is left as it was.
    fn build(self) -> Result<Self::Output>;
}

impl<B: Build> Op for B {
    fn info() -> &'static OpInfo {
        B::Op::info()
    }
}

macro_rules! like_its_op {
    ($($interface:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<B: Build<Op: $interface>> $interface for B {}
    )*};
}

like_its_op!(Pure, Mergeable, Removable, Convergent, Volatile);

/// An instruction of a compiler's own IR. Derive it.
pub trait Effects {
    /// What it does, given the values of its fields.
    fn effects(&self) -> EffectSet;

    /// The op that it stands for, with its fields; `None` if it is not an NVVM op.
    fn query(&self) -> Option<Query> {
        None
    }

    /// Each thing that it reads or writes, with the operand through which it does.
    fn accesses(&self) -> Vec<Access> {
        self.query().map_or_else(|| Access::all_in(self.effects()), |query| query.accesses())
    }

    /// See [`EffectSet::is_mergeable`].
    fn is_mergeable(&self) -> bool {
        self.effects().is_mergeable()
    }

    /// See [`EffectSet::is_removable`].
    fn is_removable(&self) -> bool {
        self.effects().is_removable()
    }

    /// See [`EffectSet::is_speculatable`].
    fn is_speculatable(&self) -> bool {
        self.effects().is_speculatable()
    }

    /// See [`EffectSet::is_convergent`].
    fn is_convergent(&self) -> bool {
        self.effects().is_convergent()
    }

    /// Checks its fields and the target, as far as that is possible without its operands' types.
    fn check(&self, target: Target) -> Result<()> {
        self.query().map_or(Ok(()), |query| query.check(target).map(drop))
    }

    /// Whether [`check`](Self::check) passes.
    fn supports(&self, target: Target) -> bool {
        self.check(target).is_ok()
    }
}
