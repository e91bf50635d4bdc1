//! Builds a random program's use of an op, with the conversions between its types and the program's `i32`.

use nvvm_model::{
    op::{Scalar, Ty, Variant},
    plan::result_types,
};
use nvvm_ops::{
    __private::Call,
    IntTest, ValueType,
    kernel::*,
    melior::{
        dialect::llvm::{self, LoadStoreOptions},
        ir::Type,
    },
};
use nvvm_proof::programs::{
    Program,
    ast::{self, Block, OpUse, Operand, Statement, is_known_to_llvm, operand_types, walk},
    layout::{input_offset, part_of},
};
use std::collections::{HashMap, hash_map::Entry};

pub type Int<'c, 'a> = Typed<'c, 'a, I32>;

// The ordinary ops have no volatile access, so these two are melior's.
pub fn volatile_load<'c, 'a>(b: &Cursor<'c, 'a>, address: Value<'c, 'a>, ty: Ty) -> Result<Value<'c, 'a>> {
    let (context, volatile) = (b.builder().context(), LoadStoreOptions::new().volatile(true));
    let load = llvm::load(context, address, Type::parse(context, &ty.mlir()).unwrap(), b.location(), volatile);
    Ok(b.insert(load)?.result(0)?.into())
}

pub fn volatile_store<'c, 'a>(b: &Cursor<'c, 'a>, address: Value<'c, 'a>, value: Value<'c, 'a>) -> Result<()> {
    let volatile = LoadStoreOptions::new().volatile(true);
    b.insert(llvm::store(b.builder().context(), value, address, b.location(), volatile)).map(drop)
}

/// The values that a function loads at its start, by their offsets and types.
pub struct Inputs<'c, 'a>(HashMap<(usize, Ty), Value<'c, 'a>>);

impl<'c: 'a, 'a> Inputs<'c, 'a> {
    pub fn load(b: &Cursor<'c, 'a>, program: &Program, body: &Block, from: Typed<'c, 'a, Ptr<Global>>) -> Result<Self> {
        let mut inputs = HashMap::new();
        for op in walk(body).into_iter().flat_map(Statement::ops) {
            let variant = &program.variants[op.variant];
            for (operand, ty) in op.operands.iter().zip(operand_types(variant)) {
                let Operand::Input(number) = operand else { continue };
                let offset = input_offset(ty, *number, variant.effects());
                let Entry::Vacant(entry) = inputs.entry((offset, ty)) else { continue };
                let loaded =
                    volatile_load(b, b.offset(from, offset as i32)?.into(), if ty == Ty::I1 { I8::TYPE } else { ty })?;
                entry.insert(if ty == Ty::I1 { lowest_bit(b, loaded)? } else { loaded });
            }
        }
        Ok(Self(inputs))
    }
}

fn lowest_bit<'c, 'a>(b: &Cursor<'c, 'a>, value: Value<'c, 'a>) -> Result<Value<'c, 'a>> {
    Ok(b.icmp(b.and(value, 1)?, 0, IntTest::Ne)?.into())
}

fn constant<'c, 'a>(b: &Cursor<'c, 'a>, number: i64, ty: Ty) -> Result<Value<'c, 'a>> {
    Ok(match ty.bits() {
        1 => b.constant(number != 0)?.into(),
        8 => b.constant(number as i8)?.into(),
        16 => b.constant(number as i16)?.into(),
        32 => b.constant(number as i32)?.into(),
        _ => b.constant(number)?.into(),
    })
}

/// Up to 32 bits of a result.
fn part<'c, 'a>(b: &Cursor<'c, 'a>, value: Value<'c, 'a>, ty: Ty, index: usize) -> Result<Int<'c, 'a>> {
    let integer = Ty::int(ty.bits() as u8);
    match ty {
        Ty::Struct(..) => part(b, b.member(value, index as i64)?, ty.member(), 0),
        Ty::Scalar(Scalar::Ptr(_)) => part(b, b.ptr_to_int(value, ValueType(integer))?, integer, index),
        Ty::Scalar(Scalar::Int(..=32)) => b.convert_unsigned(value, ty::I32),
        _ if ty.bits() <= 32 => part(b, b.bitcast(value, ValueType(integer))?, integer, 0),
        _ => {
            let words = ValueType(Ty::Vector((ty.bits() / 32) as u16, Scalar::Int(32)));
            b.lane(b.bitcast(value, words)?, index as i32)?.try_into()
        }
    }
}

impl<'c: 'a, 'a> Inputs<'c, 'a> {
    /// Gives the op's results. A program's ops are chosen at run time, so this makes the call that each typed builder makes.
    pub fn op(
        &self,
        b: &Cursor<'c, 'a>,
        (op, variant): (&OpUse, &Variant),
        pending: &[Value<'c, 'a>],
        scratch: Value<'c, 'a>,
        value_of: impl Fn(ast::Value) -> Result<Int<'c, 'a>>,
        variables: &mut [Int<'c, 'a>],
    ) -> Result<Vec<Value<'c, 'a>>> {
        let operand = |(operand, ty): (&Operand, Ty)| match *operand {
            Operand::Input(number) => Ok(self.0[&(input_offset(ty, number, variant.effects()), ty)]),
            Operand::Value(value) if ty == Ty::I1 => lowest_bit(b, value_of(value)?.into()),
            Operand::Value(value) if ty.bits() == 32 => b.bitcast(value_of(value)?, ValueType(ty)),
            Operand::Value(value) => b.convert_unsigned(value_of(value)?, ValueType(ty)),
            Operand::Constant(number) => constant(b, number, ty),
            Operand::Pending(index) => Ok(pending[index]),
        };
        let mut operands = op.operands.iter().zip(operand_types(variant)).map(operand);
        let mut call = Call::new(b, variant.op).knowing(nvvm_ops::registry);
        for (index, (field, value)) in (0..).zip(variant.fields()).filter(|(_, (field, _))| !field.is_result()) {
            if field.is_operand() {
                call.operand::<Any>(index, &operands.by_ref().take(value.types().len()).collect::<Result<Vec<_>>>()?);
            } else {
                call.attribute(index, value.clone());
            }
        }
        let results = call.build(|built| Ok(built.all()))?;
        if let Some(taken) = op.result {
            let (result, ty) = (results[taken.result], result_types(variant)[taken.result]);
            variables[taken.to] = if is_known_to_llvm(variant) {
                let (offset, bits) = part_of(ty, taken.part);
                volatile_store(b, scratch, result)?;
                b.convert_unsigned(volatile_load(b, b.offset(scratch, offset as i32)?, Ty::int(bits as u8))?, ty::I32)?
            } else {
                part(b, result, ty, taken.part)?
            };
        }
        Ok(results)
    }
}
