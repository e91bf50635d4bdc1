//! Arithmetic, memory and control flow written with melior, to test the builders among ops that they did not make.

use nvvm_ops::{
    Cursor, Result,
    kind::Kind,
    melior::{
        dialect::{arith, llvm, scf},
        ir::{
            Block, BlockLike, Location, Operation, Region, RegionLike, Value, ValueLike, operation::OperationBuilder,
        },
    },
};

/// One of melior's `arith` functions on two values.
pub type Binary<'c, 'a> = fn(Value<'c, 'a>, Value<'c, 'a>, Location<'c>) -> Operation<'c>;

fn append<'c, 'a>(b: &Cursor<'c, 'a>, op: Operation<'c>) -> Result<Value<'c, 'a>> {
    Ok(b.block().append_operation(op).result(0)?.into())
}

/// `op(left, right)`.
pub fn apply<'c, 'a>(
    b: &Cursor<'c, 'a>,
    op: Binary<'c, 'a>,
    left: Value<'c, 'a>,
    right: Value<'c, 'a>,
) -> Result<Value<'c, 'a>> {
    append(b, op(left, right, b.location()))
}

/// Whether an unsigned `value` is less than `limit`.
pub fn below<'c, 'a>(b: &Cursor<'c, 'a>, value: Value<'c, 'a>, limit: u32) -> Result<Value<'c, 'a>> {
    append(
        b,
        arith::cmpi(b.builder().context(), arith::CmpiPredicate::Ult, value, b.constant(limit)?.into(), b.location()),
    )
}

/// The address of element `index` of an array of `K`.
pub fn element<'c, 'a, K: Kind>(
    b: &Cursor<'c, 'a>,
    array: Value<'c, 'a>,
    index: impl Into<Value<'c, 'a>>,
) -> Result<Value<'c, 'a>> {
    let builder = b.builder();
    append(
        b,
        llvm::get_element_ptr_dynamic(
            builder.context(),
            array,
            &[index.into()],
            builder.type_of::<K>(),
            array.r#type(),
            b.location(),
        ),
    )
}

/// Loads a `K`.
pub fn load<'c, 'a, K: Kind>(b: &Cursor<'c, 'a>, address: Value<'c, 'a>) -> Result<Value<'c, 'a>> {
    append(b, llvm::load(b.builder().context(), address, b.builder().type_of::<K>(), b.location(), Default::default()))
}

/// Stores a value.
pub fn store<'c, 'a>(b: &Cursor<'c, 'a>, value: impl Into<Value<'c, 'a>>, address: Value<'c, 'a>) {
    b.block().append_operation(llvm::store(
        b.builder().context(),
        value.into(),
        address,
        b.location(),
        Default::default(),
    ));
}

/// Runs `body` in the threads where `condition` holds.
pub fn when<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    condition: Value<'c, 'a>,
    body: impl FnOnce(&Cursor<'c, 'a>) -> Result<()>,
) -> Result<()> {
    let region = Region::new();
    let block = region.append_block(Block::new(&[]));
    b.block().append_operation(scf::r#if(condition, &[], region, Region::new(), b.location()));
    body(&b.at_ref(block, b.location()))?;
    block.append_operation(scf::r#yield(&[], b.location()));
    Ok(())
}

/// Folds `body` over `start`, `start + step` and so on below `end`. It gets the index and the total so far.
pub fn fold<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    [start, end, step]: [Value<'c, 'a>; 3],
    initial: Value<'c, 'a>,
    body: impl FnOnce(&Cursor<'c, 'a>, Value<'c, 'a>, Value<'c, 'a>) -> Result<Value<'c, 'a>>,
) -> Result<Value<'c, 'a>> {
    let (region, at) = (Region::new(), b.location());
    let block = region.append_block(Block::new(&[(start.r#type(), at), (initial.r#type(), at)]));
    let op = OperationBuilder::new("scf.for", at)
        .add_operands(&[start, end, step, initial])
        .add_results(&[initial.r#type()]);
    let total = append(b, op.add_regions([region]).build()?)?;
    let next = body(&b.at_ref(block, at), block.argument(0)?.into(), block.argument(1)?.into())?;
    block.append_operation(scf::r#yield(&[next], at));
    Ok(total)
}
