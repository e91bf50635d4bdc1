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
    model::{Expr, OpInfo, Regs, Role, Scalar, Ty, Value as FieldValue, Variant},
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
    /// Where the plan's inputs are among the call's fields.
    inputs: Vec<usize>,
    /// The plan's values for each field.
    fields: Vec<Vec<usize>>,
    needs_marker: bool,
}

/// One field that a call gives. Of two for the same field, the later counts.
#[derive(Clone, Copy)]
enum Given<'c, 'a> {
    /// Starts an operand of so many values, which follow.
    Operand(u8, u32),
    Input(Input<'c, 'a>),
    Flag(u8, bool),
    Case(u8, u32),
    Int(u8, i64),
    /// Its place among the call's other attributes.
    Other(u8, u32),
}

/// The fields of one call, in the order given.
pub struct Call<'b, 'c, 'a> {
    cursor: &'b Cursor<'c, 'a>,
    op: &'static OpInfo,
    given: SmallVec<[Given<'c, 'a>; 12]>,
    others: Vec<FieldValue>,
}

/// The values of an op that has been built.
pub struct Built<'r, 'c, 'a> {
    op: &'static OpInfo,
    fields: &'r [Vec<usize>],
    values: &'r [Value<'c, 'a>],
}

impl<'b, 'c, 'a> Call<'b, 'c, 'a> {
    /// A call with no field given.
    #[inline]
    pub fn new(cursor: &'b Cursor<'c, 'a>, op: &'static OpInfo) -> Self {
        Self { cursor, op, given: SmallVec::new(), others: Vec::new() }
    }

    /// Gives an attribute.
    #[inline]
    pub fn attribute(&mut self, field: u8, value: FieldValue) {
        self.given.push(match value {
            FieldValue::Bool(flag) => Given::Flag(field, flag),
            FieldValue::Case(_, case) => Given::Case(field, case as u32),
            FieldValue::Int(value) => Given::Int(field, value),
            other => {
                self.others.push(other);
                Given::Other(field, self.others.len() as u32 - 1)
            }
        });
    }

    /// Gives an attribute that lists types.
    pub fn types(&mut self, field: u8, types: &[Type<'c>]) {
        let types: Vec<FieldValue> = types.iter().map(|ty| FieldValue::Type(Ty::from_mlir(&ty.to_string()))).collect();
        self.attribute(field, if types.is_empty() { FieldValue::Absent } else { FieldValue::List(types.into()) });
    }

    /// Gives an operand's values.
    #[inline]
    pub fn operand<K>(&mut self, field: u8, values: &[impl Operand<'c, 'a, K>]) {
        self.given.push(Given::Operand(field, values.len() as u32));
        values.iter().for_each(|value| self.given.push(Given::Input(value.input())));
    }

    /// Gives an operand's values by a compiler's names for them.
    pub fn mapped<Id>(&mut self, field: u8, ids: &[Id], value_of: &mut impl FnMut(&Id) -> Value<'c, 'a>) {
        self.operand::<()>(field, &ids.iter().map(value_of).collect::<Vec<_>>());
    }

    /// The constant behind an operand whose range is limited.
    #[inline]
    fn limited_constant(&self, field: usize, input: Input) -> Option<i64> {
        match input {
            _ if matches!(self.op.fields[field].domain, Expr::Absent) => None,
            Input::Literal(bits, _) => Some(bits),
            Input::Value(value) => upstream::integer_constant(value),
        }
    }

    /// All that the checks and the plan depend on. False where that includes the caller's text.
    #[inline]
    fn write_key(&self, key: &mut SmallVec<[u64; 32]>) -> bool {
        // A type is an aligned pointer, so it cannot be mistaken for one of these odd words.
        let head = |kind: u64, field: u8, small: u32| u64::from(small) << 32 | u64::from(field) << 8 | kind << 1 | 1;
        let mut operand = 0;
        key.push(std::ptr::from_ref(self.op) as u64);
        for given in &self.given {
            match *given {
                Given::Operand(field, count) => {
                    operand = field.into();
                    key.push(head(0, field, count));
                }
                Given::Input(input @ Input::Value(value)) => {
                    if let Some(constant) = self.limited_constant(operand, input) {
                        key.extend_from_slice(&[head(1, 0, 0), constant as u64]);
                    }
                    key.push(raw::type_id(value.r#type()) as u64);
                }
                Given::Input(Input::Literal(bits, ty)) => {
                    key.extend_from_slice(&[head(2, is_integer(ty).into(), ty.bits()), bits as u64])
                }
                Given::Flag(field, flag) => key.push(head(3, field, flag.into())),
                Given::Case(field, case) => key.push(head(4, field, case)),
                Given::Int(field, value) => key.extend_from_slice(&[head(5, field, 0), value as u64]),
                Given::Other(field, index) => match self.others[index as usize] {
                    FieldValue::Absent => key.push(head(6, field, 0)),
                    FieldValue::Range(first, last, _) => {
                        key.extend_from_slice(&[head(7, field, 0), first as u64, last as u64])
                    }
                    _ => return false,
                },
            }
        }
        true
    }

    /// Checks the call, builds it, and gives `results` its values.
    #[inline]
    pub fn build<T>(&self, results: impl FnOnce(&Built<'_, 'c, 'a>) -> Result<T>) -> Result<T> {
        let mut values = Values::new();
        let recipe = self.emit(&mut values)?;
        results(&Built { op: self.op, fields: &recipe.fields, values: &values })
    }

    #[inline]
    fn emit(&self, values: &mut Values<'c, 'a>) -> Result<Rc<Recipe<'c>>> {
        let recipes = &self.cursor.builder.0.recipes;
        let mut key = SmallVec::new();
        let cacheable = self.write_key(&mut key);
        let known = if cacheable { recipes.borrow().get(&key[..]).cloned() } else { None };
        let recipe = match known {
            Some(recipe) => recipe,
            None => {
                let recipe =
                    Rc::new(self.prepare().map_err(|error| error.at(raw::source_location(self.cursor.location)))?);
                if cacheable {
                    recipes.borrow_mut().insert(key[..].into(), recipe.clone());
                }
                recipe
            }
        };
        if recipe.needs_marker {
            self.cursor.declare_marker()?;
        }
        for at in &recipe.inputs {
            if let Given::Input(Input::Value(value)) = self.given[*at] {
                values.push(value);
            }
        }
        recipe.prepared.emit((self.cursor.block, None), self.cursor.location, values);
        Ok(recipe)
    }

    #[cold]
    fn prepare(&self) -> Result<Recipe<'c>> {
        let mut variant = Variant::empty(self.op);
        // Where each operand's values are among those given.
        let mut places = vec![0..0; self.op.fields.len()];
        for (at, given) in self.given.iter().enumerate() {
            let (field, value) = match *given {
                Given::Operand(field, count) => {
                    places[usize::from(field)] = at + 1..at + 1 + count as usize;
                    continue;
                }
                Given::Input(_) => continue,
                Given::Flag(field, flag) => (field, FieldValue::Bool(flag)),
                Given::Int(field, value) => (field, FieldValue::Int(value)),
                Given::Other(field, index) => (field, self.others[index as usize].clone()),
                Given::Case(field, case) => match self.op.fields[usize::from(field)].role {
                    Role::Enum(info) => (field, FieldValue::Case(info, case as usize)),
                    _ => continue,
                },
            };
            variant.values[usize::from(field)] = value;
        }
        let mut literals = Vec::new();
        for (field, place) in places.iter().enumerate() {
            let inputs = self.given[place.clone()]
                .iter()
                .filter_map(|given| if let Given::Input(input) = given { Some(*input) } else { None });
            if let Some(first) = inputs.clone().next() {
                let types = inputs
                    .clone()
                    .map(|input| self.operand_type(&variant, field, input))
                    .collect::<Result<Vec<Ty>>>()?;
                literals.extend(inputs.zip(&types).map(|(input, ty)| input.literal().map(|(bits, _)| (bits, *ty))));
                variant.values[field] = FieldValue::Regs(Regs {
                    field,
                    types: types.into(),
                    constant: self.limited_constant(field, first),
                });
            }
            variant.complete(field);
        }
        variant.resolve().map_err(|refusal| variant.explain(refusal))?;
        let state = &self.cursor.builder.0;
        let version = variant.check_target(state.target)?;
        let mut plan = Plan::new(&variant)?;
        plan.with_literals(&literals);
        let prepared = Prepared::new(self.cursor.context(), &plan)?.reusable(self.cursor.location);
        state.ptx.set(state.ptx.get().max(Some(version)));
        let inputs = places.into_iter().flatten().collect();
        Ok(Recipe { prepared, inputs, fields: plan.fields, needs_marker: variant.guards().has(Guard::Convergence) })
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

impl<'c, 'a> Built<'_, 'c, 'a> {
    /// One result.
    #[inline]
    pub fn get<T: FromValues<'c, 'a>>(&self, field: usize) -> Result<T> {
        T::from_values(&mut self.fields[field].iter().map(|id| self.values[*id])).ok_or_else(|| {
            Error::new(
                ErrorKind::Argument,
                format!("the definition of `{}` gives `{}` no value", self.op.name, self.op.fields[field].name),
            )
        })
    }

    /// Every result's values, in order.
    pub fn all(&self) -> Vec<Value<'c, 'a>> {
        let results = self.op.fields.iter().zip(self.fields).filter(|(field, _)| field.is_result());
        results.flat_map(|(_, ids)| ids).map(|id| self.values[*id]).collect()
    }
}
