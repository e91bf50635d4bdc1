//! One call of a builder: gathers the fields, checks them once for each variant, and builds.

use super::{
    builder::Cursor,
    emit::{Prepared, Values},
    raw, upstream,
    value::{FromValues, Input, Operand},
};
use crate::{
    error::{Error, ErrorKind, Result},
    interfaces::{Convergent, Mergeable, Op, Pure, Removable, Volatile},
    model::{Expr, OpInfo, Regs, Scalar, Ty, Value as FieldValue, Variant},
    plan::{Guard, Plan},
};
use melior::ir::{Type, Value, ValueLike};
use smallvec::SmallVec;
use std::rc::Rc;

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

/// An instruction of a compiler's own IR that can emit itself. Derive it.
pub trait Lower {
    /// How the compiler names a value.
    type Id;

    /// Builds the op, asking `value_of` for each operand, and gives its results in the order
    /// declared. Gives `None`, and builds nothing, for a variant that is not an NVVM op.
    fn lower<'c, 'a>(
        &self,
        cursor: &Cursor<'c, 'a>,
        value_of: impl FnMut(&Self::Id) -> Value<'c, 'a>,
    ) -> Result<Option<Vec<Value<'c, 'a>>>>;
}

/// A checked variant, ready to build.
pub struct Recipe<'c> {
    prepared: Prepared<'c>,
    /// The plan's values for each field.
    fields: Vec<Vec<usize>>,
    needs_marker: bool,
}

#[derive(Clone, Copy)]
enum Slot {
    Absent,
    /// Where its values start among the inputs, and how many there are.
    Inputs(u32, u32),
    /// Its place among the attributes.
    Attribute(u32),
}

/// The fields of one call.
pub struct Call<'b, 'c, 'a> {
    cursor: &'b Cursor<'c, 'a>,
    op: &'static OpInfo,
    slots: SmallVec<[Slot; 16]>,
    inputs: SmallVec<[Input<'c, 'a>; 12]>,
    attributes: SmallVec<[FieldValue; 4]>,
}

/// The values of an op that has been built.
pub struct Built<'c, 'a> {
    op: &'static OpInfo,
    recipe: Rc<Recipe<'c>>,
    values: Values<'c, 'a>,
}

impl<'b, 'c, 'a> Call<'b, 'c, 'a> {
    /// A call with no field given.
    #[inline]
    pub fn new(cursor: &'b Cursor<'c, 'a>, op: &'static OpInfo) -> Self {
        let slots = SmallVec::from_elem(Slot::Absent, op.fields.len());
        Self { cursor, op, slots, inputs: SmallVec::new(), attributes: SmallVec::new() }
    }

    /// Gives an attribute.
    #[inline]
    pub fn attribute(&mut self, field: usize, value: FieldValue) {
        self.slots[field] = Slot::Attribute(self.attributes.len() as u32);
        self.attributes.push(value);
    }

    /// Gives an attribute that lists types.
    pub fn types(&mut self, field: usize, types: &[Type<'c>]) {
        let types: Vec<FieldValue> = types.iter().map(|ty| FieldValue::Type(Ty::from_mlir(&ty.to_string()))).collect();
        self.attribute(field, if types.is_empty() { FieldValue::Absent } else { FieldValue::List(types.into()) });
    }

    /// Gives an operand's values.
    #[inline]
    pub fn operand<K>(&mut self, field: usize, values: &[impl Operand<'c, 'a, K>]) {
        self.slots[field] = Slot::Inputs(self.inputs.len() as u32, values.len() as u32);
        self.inputs.extend(values.iter().map(|value| value.input()));
    }

    /// Gives an operand's values by a compiler's names for them.
    pub fn mapped<Id>(&mut self, field: usize, ids: &[Id], value_of: &mut impl FnMut(&Id) -> Value<'c, 'a>) {
        self.operand::<()>(field, &ids.iter().map(value_of).collect::<Vec<_>>());
    }

    fn inputs_of(&self, slot: Slot) -> &[Input<'c, 'a>] {
        match slot {
            Slot::Inputs(start, count) => &self.inputs[start as usize..][..count as usize],
            _ => &[],
        }
    }

    /// The constant behind an operand whose range is limited.
    fn limited_constant(&self, field: usize, input: Input) -> Option<i64> {
        match input {
            _ if matches!(self.op.fields[field].domain, Expr::Absent) => None,
            Input::Literal(bits, _) => Some(bits),
            Input::Value(value) => upstream::integer_constant(value),
        }
    }

    /// All that the checks and the plan depend on. False where that includes the caller's text.
    fn write_key(&self, key: &mut SmallVec<[u64; 48]>) -> bool {
        key.push(std::ptr::from_ref(self.op) as u64);
        for (field, slot) in self.slots.iter().enumerate() {
            let tag = (field as u64) << 56;
            match *slot {
                Slot::Absent => {}
                Slot::Attribute(index) => match self.attributes[index as usize] {
                    FieldValue::Absent => {}
                    FieldValue::Bool(flag) => key.push(tag | 1 << 48 | u64::from(flag)),
                    FieldValue::Case(_, case) => key.push(tag | 2 << 48 | case as u64),
                    FieldValue::Int(value) => key.extend([tag | 3 << 48, value as u64]),
                    FieldValue::Range(first, last, _) => key.extend([tag | 4 << 48, first as u64, last as u64]),
                    _ => return false,
                },
                Slot::Inputs(_, count) => {
                    key.push(tag | 5 << 48 | u64::from(count));
                    for &input in self.inputs_of(*slot) {
                        // Types are aligned pointers, so small odd numbers cannot be mistaken for one.
                        match input {
                            Input::Literal(bits, ty) => key
                                .extend([u64::from(ty.bits()) << 3 | u64::from(is_integer(ty)) << 2 | 1, bits as u64]),
                            Input::Value(value) => {
                                if let Some(constant) = self.limited_constant(field, input) {
                                    key.extend([3, constant as u64]);
                                }
                                key.push(raw::type_id(value.r#type()) as u64);
                            }
                        }
                    }
                }
            }
        }
        true
    }

    /// Checks the call and builds it.
    pub fn build(&self) -> Result<Built<'c, 'a>> {
        let state = &self.cursor.builder.0;
        let mut key = SmallVec::new();
        let cacheable = self.write_key(&mut key);
        let known = if cacheable { state.recipes.borrow().get(&key[..]).cloned() } else { None };
        let recipe = match known {
            Some(recipe) => recipe,
            None => {
                let recipe =
                    Rc::new(self.prepare().map_err(|error| error.at(raw::source_location(self.cursor.location)))?);
                if cacheable {
                    state.recipes.borrow_mut().insert(key[..].into(), recipe.clone());
                }
                recipe
            }
        };
        if recipe.needs_marker {
            self.cursor.declare_marker()?;
        }
        let mut values = Values::new();
        for slot in &self.slots {
            values.extend(self.inputs_of(*slot).iter().filter_map(|input| input.value()));
        }
        recipe.prepared.emit((self.cursor.block, None), self.cursor.location, &mut values);
        Ok(Built { op: self.op, recipe, values })
    }

    #[cold]
    fn prepare(&self) -> Result<Recipe<'c>> {
        let mut variant = Variant::empty(self.op);
        let mut literals = Vec::new();
        for (field, slot) in self.slots.iter().enumerate() {
            variant.values[field] = match (*slot, self.inputs_of(*slot)) {
                (Slot::Attribute(index), _) => self.attributes[index as usize].clone(),
                (_, []) => FieldValue::Absent,
                (_, inputs) => {
                    let types = inputs
                        .iter()
                        .map(|input| self.operand_type(&variant, field, *input))
                        .collect::<Result<Vec<Ty>>>()?;
                    literals.extend(
                        inputs.iter().zip(&types).map(|(input, ty)| input.literal().map(|(bits, _)| (bits, *ty))),
                    );
                    FieldValue::Regs(Regs {
                        field,
                        types: types.into(),
                        constant: self.limited_constant(field, inputs[0]),
                    })
                }
            };
            variant.complete(field);
        }
        variant.resolve().map_err(|refusal| variant.explain(refusal))?;
        let state = &self.cursor.builder.0;
        let version = variant.check_target(state.target)?;
        let mut plan = Plan::new(&variant)?;
        plan.with_literals(&literals);
        let prepared = Prepared::new(self.cursor.context(), &plan)?;
        state.ptx.set(state.ptx.get().max(Some(version)));
        Ok(Recipe { prepared, fields: plan.fields, needs_marker: variant.guards().has(Guard::Convergence) })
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

impl<'c, 'a> Built<'c, 'a> {
    /// One result.
    #[inline]
    pub fn get<T: FromValues<'c, 'a>>(&self, field: usize) -> Result<T> {
        T::from_values(&mut self.recipe.fields[field].iter().map(|id| self.values[*id])).ok_or_else(|| {
            Error::new(
                ErrorKind::Argument,
                format!("the definition of `{}` gives `{}` no value", self.op.name, self.op.fields[field].name),
            )
        })
    }

    /// Every result's values, in order.
    pub fn all(&self) -> Vec<Value<'c, 'a>> {
        let results = self.op.fields.iter().zip(&self.recipe.fields).filter(|(field, _)| field.is_result());
        results.flat_map(|(_, ids)| ids).map(|id| self.values[*id]).collect()
    }
}
