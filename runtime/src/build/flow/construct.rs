//! An `scf` op while its closures fill it.

use super::carried::{Carried, Given, Supply};
use crate::{
    build::{
        builder::Cursor,
        dialects,
        emit::invalid,
        scope::{self, Entered, Shape},
        value::Input,
    },
    ffi::{
        Trash, blocks,
        mlir::{self, Op},
    },
};
use melior::ir::{
    Block, BlockLike, Region, RegionLike, Type, Value,
    operation::{OperationBuilder, OperationLike},
};
use nvvm_model::Result;

/// Unless it is finished, dropping it leaves the block as it was.
pub(super) struct Construct<'b, 'c, 'a> {
    cursor: &'b Cursor<'c, 'a>,
    pub op: Op<'c, 'a>,
    /// The op and those that made its operands for it, until it is finished.
    provisional: Vec<Op<'c, 'a>>,
    _entered: Entered<'b, 'c>,
}

fn create<'c: 'a, 'a>(
    cursor: &Cursor<'c, 'a>,
    name: &str,
    operands: &[Value<'c, 'a>],
    results: &[Type<'c>],
    regions: usize,
) -> Result<Op<'c, 'a>> {
    let op = OperationBuilder::new(name, cursor.location).add_operands(operands).add_results(results);
    let op = op.add_regions_vec((0..regions).map(|_| Region::new()).collect()).build()?;
    Ok(mlir::insert(cursor.position(), op))
}

impl<'b, 'c, 'a> Construct<'b, 'c, 'a> {
    /// The op goes into its block at once, so that what is built inside can see its function and module.
    pub fn open(
        cursor: &'b Cursor<'c, 'a>,
        op: (&str, usize),
        inputs: &[Input<'c, 'a>],
        gives: &Shape<'c>,
    ) -> Result<Self> {
        Self::open_with(cursor, op, inputs, gives, |_| Ok(()))
    }

    /// `derive` may replace operands with values that it builds from them.
    pub fn open_with(
        cursor: &'b Cursor<'c, 'a>,
        (name, regions): (&str, usize),
        inputs: &[Input<'c, 'a>],
        gives: &Shape<'c>,
        derive: impl FnOnce(&mut [Value<'c, 'a>]) -> Result<()>,
    ) -> Result<Self> {
        cursor.check_open(format_args!("`{name}`"))?;
        cursor.context().load_flow_dialects();
        if !cursor.context().can_create(name) {
            return Err(invalid("op", name));
        }
        let mut operands = cursor.departing(inputs, gives)?;
        derive(&mut operands)?;
        let op = create(cursor, name, &operands, &gives.carried_types(cursor.context()), regions)?;
        let mut provisional = vec![op];
        let mut made: Vec<Value> = operands;
        while let Some(value) = made.pop() {
            let maker = mlir::defining_op(value).filter(|_| inputs.iter().all(|input| input.value() != Some(value)));
            let maker = maker.filter(|maker| provisional.iter().all(|op| mlir::id(*op) != mlir::id(*maker)));
            made.extend(maker.into_iter().flat_map(mlir::operands));
            provisional.extend(maker);
        }
        let _entered = cursor.builder.0.nesting.enter(op, Some(cursor.position()), gives.clone());
        Ok(Self { cursor, op, provisional, _entered })
    }

    /// Starts the block of one region, and gives a cursor for it and its arguments.
    pub fn arm(&self, region: usize, arguments: &[Type<'c>]) -> (Cursor<'c, 'a>, Vec<Value<'c, 'a>>) {
        let location = self.cursor.location;
        let block = Block::new(&Vec::from_iter(arguments.iter().map(|ty| (*ty, location))));
        let block = mlir::regions(self.op)[region].append_block(block);
        (self.cursor.inside(block), blocks::arguments(block))
    }

    /// Gives the op's results.
    pub fn finish(mut self, gives: &Shape<'c>) -> Result<Supply<'c, 'a>> {
        let (cursor, results) = (self.cursor, mlir::results(self.op));
        self.provisional.clear();
        drop(self);
        cursor.arriving(results, gives)
    }

    /// For a branch, whose results are known only from its arms. An op cannot gain results, so a new one takes over.
    pub fn finish_giving(mut self, gives: &Shape<'c>) -> Result<Supply<'c, 'a>> {
        let (old, results) = (self.op, gives.carried_types(self.cursor.context()));
        if results.is_empty() {
            return self.finish(gives);
        }
        let new = create(self.cursor, mlir::name(old), &mlir::operands(old), &results, old.region_count())?;
        for (from, to) in mlir::regions(old).into_iter().zip(mlir::regions(new)) {
            mlir::blocks(from).into_iter().for_each(|block| blocks::move_block(block, to, None));
        }
        self.op = new;
        let results = self.finish(gives);
        Trash::default().discard(old);
        results
    }
}

impl Drop for Construct<'_, '_, '_> {
    /// Nothing is freed, since the caller may have kept a value from inside.
    fn drop(&mut self) {
        for &op in &self.provisional {
            mlir::walk(op).chain([op]).for_each(blocks::sever);
            mlir::detach(op);
            scope::mark_discarded(op);
        }
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// Ends an arm with `scf.yield`. `who` is as for [`Cursor::fit`].
    pub(super) fn hand_on(&self, values: &impl Carried<'c, 'a>, expected: &Shape<'c>, who: [&str; 2]) -> Result<()> {
        if self.has_left()? {
            return Ok(());
        }
        self.end_with(dialects::YIELD, &self.fit(&Given::of(values), expected, who)?, expected).map(drop)
    }

    /// Whether the arm has ended already: by an early exit, or with a terminator that the caller wrote.
    pub(super) fn has_left(&self) -> Result<bool> {
        let Some(terminator) = self.block.terminator() else { return Ok(false) };
        if dialects::ends_function(terminator) {
            self.prepare_exit(mlir::name(terminator))?;
        }
        Ok(true)
    }

    pub(super) fn end_with(
        &self,
        terminator: &str,
        inputs: &[Input<'c, 'a>],
        carried: &Shape<'c>,
    ) -> Result<Op<'c, 'a>> {
        create(self, terminator, &self.departing(inputs, carried)?, &[], 0)
    }
}
