//! What an optimiser learns from an instruction's operands: its result types, its results, and which may swap.

mod constant;
mod symmetry;

pub use constant::ConstantValue;

use crate::{
    error::Result,
    interfaces::Effects,
    op::{Regs, Value, Variant},
    query::Query,
    specialise::{Ports, specialise},
    value_type::ValueType,
    visit::{ValueRole, VisitValues},
};

/// Questions that depend on an instruction's operands. Every type that has `Effects` and `VisitValues` has this too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be folded",
    note = "derive both `Effects` and `VisitValues` for it"
)]
pub trait Fold: Effects + VisitValues {
    /// Its results in the order declared, exactly as a GPU gives them.
    ///
    /// `None` unless it is an op that only computes and has a `does`, and `constant_of` knows every operand. It also
    /// declines a result that is approximate, or that PTX or LLVM leaves open, such as that of a division by zero.
    fn fold(&self, mut constant_of: impl FnMut(&Self::Id) -> Option<ConstantValue>) -> Option<Vec<ConstantValue>> {
        let query = self.query()?;
        let operands = by_field(self, &query, &mut constant_of);
        let operands: Vec<Vec<ConstantValue>> =
            operands.into_iter().map(|values| values.into_iter().collect()).collect::<Option<_>>()?;
        let variant = typed(query, &operands, |value| (value.ty(), value.to_i64())).ok()?;
        let ports = Ports::of(&variant);
        let program = specialise(&variant, &ports).ok().filter(|_| variant.effects().is_removable())?;
        let mut registers = vec![0; ports.first(operands.len()) as usize];
        for (field, values) in operands.iter().enumerate() {
            let places = &mut registers[ports.first(field) as usize..];
            places
                .iter_mut()
                .zip(values.iter().flat_map(ConstantValue::registers))
                .for_each(|(place, bits)| *place = bits);
        }
        program.evaluate(&mut registers)?;
        let results =
            variant.fields().enumerate().filter(|(_, (field, _))| field.is_result()).flat_map(|(field, (_, value))| {
                let mut own = registers[ports.first(field) as usize..].iter().copied();
                value.types().iter().map(move |ty| ConstantValue::from_registers(*ty, &mut own))
            });
        Some(results.collect())
    }

    /// The types of its results in the order declared, or `None` if it is not an op. It refuses the operands that a
    /// builder would.
    fn result_types(&self, mut type_of: impl FnMut(&Self::Id) -> ValueType) -> Result<Option<Vec<ValueType>>> {
        let Some(variant) = with_types(self, &mut type_of).transpose()? else { return Ok(None) };
        let results = variant.fields().filter(|(field, _)| field.is_result());
        Ok(Some(results.flat_map(|(_, value)| value.types()).copied().map(ValueType).collect()))
    }

    /// The pairs of operands, by the op's names for them, that may change places with no change to any result but
    /// which NaN it is. It may leave out a pair whose symmetry the op's `does` hides.
    fn commuting(&self, mut type_of: impl FnMut(&Self::Id) -> ValueType) -> Vec<[&'static str; 2]> {
        let mut pairs = || {
            let variant = with_types(self, &mut type_of)?.ok()?;
            let ports = Ports::of(&variant);
            let pairs = symmetry::commuting(&variant, &ports, &specialise(&variant, &ports).ok()?);
            Some(pairs.into_iter().map(|pair| pair.map(|field| variant.op.fields[field].name)).collect())
        };
        pairs().unwrap_or_default()
    }
}

#[diagnostic::do_not_recommend]
impl<T: Effects + VisitValues + ?Sized> Fold for T {}

/// The variant that an instruction is with operands of these types, if it is an op.
fn with_types<I: Fold + ?Sized>(
    instruction: &I,
    type_of: &mut impl FnMut(&I::Id) -> ValueType,
) -> Option<Result<Variant>> {
    let query = instruction.query()?;
    let operands = by_field(instruction, &query, type_of);
    Some(typed(query, &operands, |ty| (*ty, None)))
}

/// For each field of the op, what is known of its operands.
fn by_field<I: VisitValues + ?Sized, T>(
    instruction: &I,
    query: &Query,
    known: &mut impl FnMut(&I::Id) -> T,
) -> Vec<Vec<T>> {
    let fields = query.op().fields;
    let mut all = Vec::from_iter(fields.iter().map(|_| Vec::new()));
    instruction.visit_values(|role, id| {
        if let Some(index) =
            fields.iter().position(|field| field.is_operand() && role == ValueRole::Operand(field.name))
        {
            all[index].push(known(id));
        }
    });
    all
}

fn typed<T>(mut query: Query, operands: &[Vec<T>], known: impl Fn(&T) -> (ValueType, Option<i64>)) -> Result<Variant> {
    for (field, values) in operands.iter().enumerate().filter(|(_, values)| !values.is_empty()) {
        let types = values.iter().map(|value| known(value).0.0).collect();
        query = query.set(field, Value::Regs(Regs::new(field, types, values.iter().map(|value| known(value).1))));
    }
    query.resolved()
}
