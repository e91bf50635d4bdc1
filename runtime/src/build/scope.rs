//! Which branches, loops and functions are being filled, and which values an op may use there.

use super::{dialects, emit::Position, lanes};
use crate::ffi::{
    blocks,
    mlir::{self, Ctx, Op},
};
use melior::ir::{BlockLike, BlockRef, Type, Value, operation::OperationLike};
use nvvm_model::{Error, ErrorKind, Result, op::Ty};
use std::cell::{Cell, RefCell};

/// Marks an op that has been taken out of the program, but whose values a caller may still hold.
const DISCARDED: &str = "nvvm_ops.discarded";

/// What a branch or a loop carries, or a function takes or returns.
#[derive(Clone, Default)]
pub struct Shape<'c> {
    /// Each value's type, and whether it may be pending.
    pub slots: Vec<(Type<'c>, bool)>,
    /// The length of each `Vec` and `Option` among them.
    pub lengths: Vec<usize>,
}

impl<'c> Shape<'c> {
    pub fn types(&self) -> Vec<Type<'c>> {
        self.slots.iter().map(|(ty, _)| *ty).collect()
    }

    /// For each value, its type if it is a pending vector that is carried [lane by lane](lanes).
    pub fn split_vectors(&self) -> Vec<Option<Ty>> {
        let split = |(ty, is_pending): &(Type, bool)| is_pending.then(|| Ty::from_mlir(&ty.to_string()));
        self.slots.iter().map(|slot| split(slot).filter(|ty| lanes::struct_for(*ty).is_some())).collect()
    }

    /// The types that the IR has.
    pub fn carried_types(&self, context: Ctx<'c>) -> Vec<Type<'c>> {
        let members = |split: Option<Ty>| context.ty(&lanes::struct_for(split?)?.mlir());
        self.types().into_iter().zip(self.split_vectors()).map(|(ty, split)| members(split).unwrap_or(ty)).collect()
    }
}

struct Open<'c> {
    op: usize,
    /// Where the cursor that started it builds.
    from: Option<(usize, Option<usize>)>,
    gives: Shape<'c>,
    /// Whether it is a loop that carries its own counter, in front of `gives`.
    counts: bool,
}

/// The ops whose closures are running, outermost first.
#[derive(Default)]
pub struct Nesting<'c> {
    open: RefCell<Vec<Open<'c>>>,
    /// How many early exits the function that is being built has so far.
    pub exits: Cell<usize>,
}

/// Its op counts as open until this is dropped.
pub struct Entered<'n, 'c>(&'n Nesting<'c>);

impl Drop for Entered<'_, '_> {
    fn drop(&mut self) {
        self.0.open.borrow_mut().pop();
    }
}

fn key((block, before): Position) -> (usize, Option<usize>) {
    (blocks::id(block), before.map(mlir::id))
}

impl<'c> Nesting<'c> {
    pub fn enter(&self, op: Op, from: Option<Position>, gives: Shape<'c>) -> Entered<'_, 'c> {
        self.open.borrow_mut().push(Open { op: mlir::id(op), from: from.map(key), gives, counts: false });
        Entered(self)
    }

    /// Says that the innermost loop carries its own counter, and then these values.
    pub fn count(&self, gives: Shape<'c>) {
        if let Some(open) = self.open.borrow_mut().last_mut() {
            (open.gives, open.counts) = (gives, true);
        }
    }

    pub fn counts(&self, op: Op) -> bool {
        self.open.borrow().iter().any(|open| open.op == mlir::id(op) && open.counts)
    }

    /// Whether an op built here would land behind a branch or a loop that is still being filled.
    #[inline]
    pub fn is_suspended(&self, position: Position) -> bool {
        self.open.borrow().iter().any(|open| open.from == Some(key(position)))
    }

    /// What an open loop carries, or an open function returns.
    pub fn gives(&self, op: Op) -> Option<Shape<'c>> {
        self.open.borrow().iter().find(|open| open.op == mlir::id(op)).map(|open| open.gives.clone())
    }
}

pub fn mark_discarded(op: Op) {
    mlir::set_attribute(op, DISCARDED, Ctx::of(op).number(1));
}

fn is_discarded(op: Op) -> bool {
    mlir::attribute(op, DISCARDED).is_some()
}

/// The ops around a block, innermost first, up to its function.
pub fn enclosing<'c: 'a, 'a>(block: BlockRef<'c, 'a>) -> impl Iterator<Item = Op<'c, 'a>> {
    std::iter::successors(block.parent_operation(), |op| mlir::parent(*op).filter(|_| !dialects::is_function(*op)))
}

pub fn function_of<'c: 'a, 'a>(block: BlockRef<'c, 'a>) -> Option<Op<'c, 'a>> {
    enclosing(block).last().filter(|op| dialects::is_function(*op))
}

/// The outermost block around one that is in no function yet.
fn outermost<'c: 'a, 'a>(block: BlockRef<'c, 'a>) -> BlockRef<'c, 'a> {
    enclosing(block).filter_map(mlir::block_of).last().unwrap_or(block)
}

/// Refuses a value of the block `home` that certainly cannot be used at `position`. Blocks that are filled first
/// and attached later get the benefit of the doubt. Order counts only `in_the_middle` of finished code.
pub fn check_visible<'c: 'a, 'a>(
    value: Value<'c, 'a>,
    home: Option<BlockRef<'c, 'a>>,
    position: Position<'c, 'a>,
    in_the_middle: bool,
) -> Result<()> {
    match fault(value, home, position, in_the_middle) {
        Some((message, help)) => Err(Error::new(ErrorKind::Argument, message).with_help(help)),
        None => Ok(()),
    }
}

fn fault<'c: 'a, 'a>(
    value: Value<'c, 'a>,
    home: Option<BlockRef<'c, 'a>>,
    position: Position<'c, 'a>,
    in_the_middle: bool,
) -> Option<(&'static str, &'static str)> {
    const LATER: (&str, &str) = ("a value is used before the op that makes it", "use a cursor after that op");
    const FOREIGN: (&str, &str) =
        ("a value is used outside the function that made it", "pass it as an argument, or return it");
    const INNER: (&str, &str) = (
        "a value is used outside the branch or loop that made it",
        "give it as the closure's result, and use what `if_else`, `fold` or `while_` returns",
    );
    let maker = mlir::defining_op(value);
    let Some(home) = home else { return maker.is_some_and(is_discarded).then_some(FOREIGN) };
    let outer = enclosing(position.0).filter_map(|op| Some((mlir::block_of(op)?, Some(op))));
    for (block, user) in std::iter::once(position).chain(outer) {
        if block == home {
            let is_later = |(maker, user): (Op, Op)| maker == user || !maker.is_before_in_block(user);
            return (in_the_middle && maker.zip(user).is_some_and(is_later)).then_some(LATER);
        }
        if block.parent_region().is_some() && block.parent_region() == home.parent_region() {
            return None;
        }
    }
    match (function_of(home), function_of(position.0)) {
        (Some(own), Some(other)) => Some(if mlir::id(own) == mlir::id(other) { INNER } else { FOREIGN }),
        _ => (enclosing(home).any(is_discarded) || outermost(home) == outermost(position.0)).then_some(INNER),
    }
}
