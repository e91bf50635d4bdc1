//! Checks a call once, and keeps what is needed to build it again.

use super::Call;
use crate::build::{
    checked::{CheckedCall, Given, What},
    emit::Prepared,
    value::Input,
};
use nvvm_model::{
    Error, ErrorKind, Result,
    op::{Regs, Role, Scalar, Ty, Value as FieldValue, Variant},
    plan::{Guard, Plan},
};

/// What one operand was last given.
#[derive(Clone, Default)]
struct Inputs<'c, 'a> {
    all: Vec<Input<'c, 'a>>,
    /// Where those that are not literals are among the call's values.
    places: Vec<usize>,
    /// The constant that each one is, if it is known.
    constants: Vec<Option<i64>>,
}

impl<'c> CheckedCall<'c> {
    pub(super) fn new(call: &Call<'_, 'c, '_>) -> Result<Self> {
        let (mut variant, operands) = call.sorted();
        let mut literals = Vec::new();
        for (field, inputs) in operands.iter().enumerate() {
            if !inputs.all.is_empty() {
                let types = inputs.all.iter().map(|input| call.operand_type(&variant, field, *input));
                let types = types.collect::<Result<Vec<Ty>>>()?;
                let typed = inputs.all.iter().zip(&types);
                literals.extend(typed.map(|(input, ty)| input.literal().map(|(bits, _)| (bits, *ty))));
                variant.values[field] = FieldValue::Regs(Regs::new(field, types.into(), inputs.constants.clone()));
            }
            if call.op.fields[field].optional && is_full_range(&variant.values[field]) {
                variant.values[field] = FieldValue::Absent;
            }
            variant.complete(field);
        }
        variant.resolve().map_err(|refusal| variant.explain(refusal))?;
        let (state, context) = (&call.cursor.builder.0, call.cursor.context());
        let mut versions = state.ptx.get();
        versions.admit(&variant, state.target)?;
        if let Some(assembly) = call.known.and_then(|registry| registry().given_assembly(&variant)) {
            assembly.check_call(&variant)?;
            assembly.admit(&mut versions, state.target)?;
        }
        let mut plan = Plan::new(&variant)?;
        plan.with_literals(&literals);
        let inputs = operands.into_iter().flat_map(|inputs| inputs.places);
        let numbers: Vec<usize> = inputs.chain(call.values.len()..).take(plan.types.len()).collect();
        plan.renumber_uses(&numbers);
        let needs_tag = variant.lowering().is_some_and(|lowering| variant.needs_block_tag(lowering));
        let prepared = Prepared::new(context, &plan)?
            .tagging(context, needs_tag.then_some(plan.main))?
            .reusable(context, call.cursor.location);
        state.ptx.set(versions);
        let needs_marker = variant.guards().has(Guard::Convergence);
        Ok(Self {
            op: call.op,
            given: call.given[..].into(),
            prepared,
            fields: plan.fields,
            needs_marker,
            needs_tag,
            is_convergent: variant.effects().is_convergent(),
        })
    }
}

impl<'c, 'a> Call<'_, 'c, 'a> {
    /// The attributes as a variant, and each field's inputs.
    fn sorted(&self) -> (Variant, Vec<Inputs<'c, 'a>>) {
        let (mut variant, mut operands) = (Variant::empty(self.op), vec![Inputs::default(); self.op.fields.len()]);
        let mut next_value = 0;
        for &Given { field, continues, what, number } in &self.given {
            let field = usize::from(field);
            let (attribute, inputs) = (&mut variant.values[field], &mut operands[field]);
            if !continues {
                *inputs = Inputs::default();
            }
            match what {
                What::Absent => *attribute = FieldValue::Absent,
                What::Flag => *attribute = FieldValue::Bool(number != 0),
                What::Case => {
                    if let Role::Enum(info) = self.op.fields[field].role {
                        *attribute = FieldValue::Case(info, number as usize);
                    }
                }
                What::Int => *attribute = FieldValue::Int(number),
                What::Bound => match attribute {
                    FieldValue::Range(_, last, _) if continues => *last = number,
                    _ => *attribute = FieldValue::Range(number, number, 1),
                },
                What::Other => *attribute = self.others.as_deref().unwrap_or_default()[number as usize].clone(),
                What::Value => {
                    inputs.all.push(Input::Value(self.values[next_value]));
                    inputs.places.push(next_value);
                    next_value += 1;
                }
                What::Literal(scalar) => inputs.all.push(Input::Literal(number, scalar)),
                What::Faulty => inputs.all.extend(self.faulty.map(Input::Faulty)),
                What::Constant => {}
            }
            inputs.constants.resize(inputs.all.len(), None);
            if let (What::Literal(_) | What::Constant, Some(last)) = (what, inputs.constants.last_mut()) {
                *last = Some(number);
            }
        }
        (variant, operands)
    }

    /// A value's type. A Rust integer takes the operand's, if it fits.
    fn operand_type(&self, variant: &Variant, field: usize, input: Input) -> Result<Ty> {
        let own = self.cursor.input_type(input)?;
        let Some((value, _)) = input.literal().filter(|_| is_integer(own)) else { return Ok(own) };
        let allowed = variant.eval(&self.op.fields[field].ty);
        let adopted = allowed.samples().iter().filter_map(FieldValue::ty).find(|ty| is_integer(*ty));
        let ty = adopted.filter(|_| !allowed.admits(&FieldValue::Type(own))).unwrap_or(own);
        if ty.bits() >= 64 || (-1 << (ty.bits() - 1)..1 << ty.bits()).contains(&value) {
            return Ok(ty);
        }
        let name = self.op.fields[field].name;
        let error = Error::new(ErrorKind::Argument, format!("`{}` cannot have `{name}` = {value}", self.op.name));
        Err(error.with_help(format!("`{name}` may be any number that fits in {ty}")).with_field(name))
    }
}

fn is_integer(ty: Ty) -> bool {
    matches!(ty, Ty::Scalar(Scalar::Int(8..)))
}

/// Whether a range holds every 32-bit number, and so promises nothing. LLVM spells that with both ends at the top.
fn is_full_range(value: &FieldValue) -> bool {
    const TOP: i64 = u32::MAX as i64;
    matches!(*value, FieldValue::Range(first, last, _) if [(0, TOP), (TOP, TOP - 1)].contains(&(first, last)))
}
