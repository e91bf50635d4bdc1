//! Checks a call once, and keeps what is needed to build it again.

use super::Call;
use crate::build::{
    checked::{CheckedCall, Given, What},
    demand::Demand,
    emit::Prepared,
    launch, libdevice, literal,
    value::{Input, type_of},
};
use nvvm_model::{
    Error, ErrorKind, Result,
    op::{Expr, Form, Func, Meaning, Regs, Role, Ty, Value as FieldValue, Variant},
    plan::{Guard, Plan, Source, in_words},
};

/// What one operand was last given.
#[derive(Clone, Default)]
struct Inputs<'c, 'a> {
    all: Vec<Input<'c, 'a>>,
    /// Where those that are not literals are among the call's values.
    places: Vec<usize>,
    /// The constant that each value is, if it is known.
    constants: Vec<Option<i64>>,
}

impl<'c> CheckedCall<'c> {
    pub(super) fn new(call: &Call<'_, 'c, '_>) -> Result<Self> {
        let (mut variant, operands) = call.sorted();
        let mut sources = Vec::new();
        for (field, inputs) in operands.iter().enumerate() {
            if !inputs.all.is_empty() {
                let allowed = call.allowed_types(&variant, &operands, field)?;
                let sign = sign_of(&variant, field);
                let fitted = inputs.all.iter().map(|input| call.fitted(field, &allowed, sign, *input));
                let (types, own): (Vec<Ty>, Vec<Source>) = fitted.collect::<Result<_>>()?;
                let constants = own.iter().zip(&inputs.constants).map(|(source, known)| match source {
                    Source::Literal(bits, _) => Some(*bits),
                    _ => *known,
                });
                variant.values[field] = FieldValue::Regs(Regs::new(field, types.into(), constants));
                sources.extend(own);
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
        plan.with_sources(&sources);
        let places: Vec<Vec<usize>> = operands.into_iter().map(|inputs| inputs.places).collect();
        let demands = Demand::all(&variant, &places, &Vec::from_iter(call.values.iter().map(|value| type_of(*value))));
        let inputs = places.into_iter().flatten();
        let numbers: Vec<usize> = inputs.chain(call.values.len()..).take(plan.types.len()).collect();
        plan.renumber_uses(&numbers);
        let needs_tag = variant.lowering().is_some_and(|lowering| variant.needs_block_tag(lowering));
        let prepared = Prepared::new(context, &plan)?
            .tagging(context, needs_tag.then_some(plan.main))?
            .reusable(context, call.cursor.location);
        state.ptx.set(versions);
        state.register_limits.borrow_mut().extend(register_limit(&variant));
        let needs_marker = variant.guards().has(Guard::Convergence);
        Ok(Self {
            op: call.op,
            given: call.given[..].into(),
            prepared,
            demands,
            calls_libdevice: libdevice::is_called_by(&plan),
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
                What::Literal(scalar) => inputs.all.push(Input::Literal(number.into(), scalar)),
                What::Large(scalar) => inputs.all.push(Input::Literal(number.cast_unsigned().into(), scalar)),
                What::Constant => {}
            }
            inputs.constants.resize(inputs.all.len(), None);
            if let (What::Constant, Some(last)) = (what, inputs.constants.last_mut()) {
                *last = Some(number);
            }
        }
        (variant, operands)
    }

    /// The types that an operand may have. Where it is a Rust number that a later value must match, that value's.
    fn allowed_types(&self, variant: &Variant, operands: &[Inputs], field: usize) -> Result<FieldValue> {
        let follows = |ty: Expr| matches!(ty, Expr::Call(Func::TypeOf, [Expr::Field(leader)]) if *leader == field);
        let followers = self.op.fields.iter().zip(operands).filter(|(other, _)| follows(other.ty));
        match followers.flat_map(|(_, inputs)| &inputs.all).find(|input| input.value().is_some()) {
            Some(value) if operands[field].places.is_empty() => self.cursor.input_type(*value).map(FieldValue::Type),
            _ => Ok(variant.eval(&self.op.fields[field].ty)),
        }
    }

    /// The type that an input has as this operand. A Rust number takes the operand's, if it fits. So does
    /// an `i32` among the packed registers of a matrix.
    fn fitted(&self, field: usize, allowed: &FieldValue, sign: Option<Meaning>, input: Input) -> Result<(Ty, Source)> {
        let (own, declared) = (self.cursor.input_type(input)?, &self.op.fields[field]);
        let others = if allowed.admits(&FieldValue::Type(own)) { Vec::new() } else { allowed.sample_types() };
        let Some((bits, _)) = input.literal() else {
            let is_packed = |ty: &Ty| matches!(ty.member(), Ty::Vector(..)) && ty.member().bits() == 32;
            let is_fragment = declared.is_variadic() || matches!(own, Ty::Struct(..));
            let packed = others.into_iter().find(|ty| is_fragment && is_packed(ty) && in_words(*ty) == own);
            return Ok(packed.map_or((own, Source::Given), |ty| (ty, Source::Words(ty))));
        };
        // An index that is too large for its own type may take a wider one, unless another field has its type.
        let mut is_free = sign.is_some();
        self.op.fields.iter().for_each(|other| other.ty.each_field(self.op, &mut |index| is_free &= index != field));
        let wider = allowed.sample_types().into_iter().filter(|ty| is_free && ty.bits() > own.bits());
        let mut types: Vec<Ty> = if others.is_empty() { [own].into_iter().chain(wider).collect() } else { others };
        types.retain(|ty| literal::may_become(own, *ty));
        types.extend(types.is_empty().then_some(own));
        let fitting = types.iter().find_map(|&ty| Some((ty, literal::converted(bits, own, ty, sign)?)));
        fitting.map(|(ty, bits)| (ty, Source::Literal(bits as i64, ty))).ok_or_else(|| {
            let (name, value) = (declared.name, literal::shown(bits, own));
            let widest = types.iter().copied().max_by_key(|ty| ty.bits()).unwrap_or(own);
            let error = Error::new(ErrorKind::Argument, format!("`{}` cannot have `{name}` = {value}", self.op.name));
            error.with_help(format!("`{name}` may be {}", literal::allowed(widest, sign))).with_field(name)
        })
    }
}

/// Whether the op reads an operand as signed, or as unsigned. That may hang on a later attribute.
fn sign_of(variant: &Variant, field: usize) -> Option<Meaning> {
    let mut variant = variant.clone();
    let op = variant.op;
    (field..op.fields.len()).filter(|later| op.fields[*later].is_attribute()).for_each(|later| variant.complete(later));
    let mut meanings = variant.meanings(field).map(|(meaning, _)| meaning);
    meanings.find(|meaning| matches!(meaning, Meaning::Signed | Meaning::Unsigned))
}

/// For a register that counts a block's threads, its MLIR op and the most that it holds.
fn register_limit(variant: &Variant) -> Option<(&'static str, i128)> {
    let Form::Dialect { name, .. } = variant.lowering()?.form else { return None };
    let mut meanings = (0..variant.values.len()).flat_map(|field| variant.meanings(field));
    meanings
        .any(|(meaning, _)| matches!(meaning, Meaning::Thread | Meaning::Threads | Meaning::Lane))
        .then_some((name, launch::MOST_THREADS.into()))
}

/// Whether a range holds every 32-bit number, and so promises nothing. LLVM spells that with both ends at the top.
fn is_full_range(value: &FieldValue) -> bool {
    const TOP: i64 = u32::MAX as i64;
    matches!(*value, FieldValue::Range(first, last, _) if [(0, TOP), (TOP, TOP - 1)].contains(&(first, last)))
}
