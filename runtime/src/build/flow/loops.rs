//! `for` and `while`.

use super::{
    carried::{Carried, Fits, Given},
    construct::Construct,
};
use crate::{
    build::{
        builder::{Cursor, argument_error},
        dialects,
        emit::parse_attribute,
        kind::{I1, Kind},
        scope::Shape,
        value::{Input, Operand, Typed},
    },
    ffi::mlir,
};
use nvvm_model::{Result, op::Ty};
use std::marker::PhantomData;

pub(super) const GIVES_BACK: [&str; 2] = ["the loop's body gives", "the loop carries"];

/// A counted loop whose counter is a `K`. [`each`](Self::each) or [`fold`](Self::fold) builds it.
#[must_use = "nothing is built until `each` or `fold` is called"]
pub struct For<'b, 'c, 'a, K> {
    cursor: &'b Cursor<'c, 'a>,
    bounds: [Input<'c, 'a>; 3],
    unroll: Option<u16>,
    counter: PhantomData<K>,
}

impl<'c, 'a> Cursor<'c, 'a> {
    pub(in crate::build) fn build_while<T: Carried<'c, 'a>, C: Operand<'c, 'a, I1>, U: Fits<'c, 'a, T::Values>>(
        &self,
        initial: T,
        condition: impl FnOnce(&Self, T::Values) -> Result<C>,
        body: impl FnOnce(&Self, T::Values) -> Result<U>,
    ) -> Result<T::Values> {
        let (shape, inputs) = self.starting_with(&initial)?;
        let repeat = Construct::open(self, (dialects::WHILE, 2), &inputs, &shape)?;
        let types = shape.carried_types(self.context());
        let (head, carried) = repeat.arm(0, &types);
        let goes_on = condition(&head, initial.take(&mut head.arriving(carried.clone(), &shape)?))?;
        if !head.has_left()? {
            let goes_on = head.of_type(goes_on.input(), Ty::I1, "the condition")?;
            let inputs = [goes_on].into_iter().chain(carried.into_iter().map(Input::Value));
            head.end_with(dialects::CONDITION, &Vec::from_iter(inputs), &Shape::default())?;
        }
        let (round, carried) = repeat.arm(1, &types);
        round.hand_on(&body(&round, initial.take(&mut round.arriving(carried, &shape)?))?, &shape, GIVES_BACK)?;
        Ok(initial.take(&mut repeat.finish(&shape)?))
    }

    pub(super) fn starting_with(&self, initial: &impl Carried<'c, 'a>) -> Result<(Shape<'c>, Vec<Input<'c, 'a>>)> {
        let given = Given::of(initial);
        Ok((self.shape_of(&given)?, given.inputs.iter().map(|(input, _)| *input).collect()))
    }
}

impl<'b, 'c, 'a, K: Kind> For<'b, 'c, 'a, K> {
    pub(in crate::build) fn new(cursor: &'b Cursor<'c, 'a>, bounds: [Input<'c, 'a>; 3]) -> Self {
        Self { cursor, bounds, unroll: None, counter: PhantomData }
    }

    /// Asks LLVM to unroll the loop so many times. With 1, neither it nor ptxas unrolls the loop.
    pub fn unroll(self, times: u16) -> Self {
        Self { unroll: Some(times), ..self }
    }

    /// Builds the loop. `body` gets the counter. On an error the block is left as it was.
    pub fn each(self, body: impl FnOnce(&Cursor<'c, 'a>, Typed<'c, 'a, K>) -> Result<()>) -> Result<()> {
        self.fold((), |cursor, counter, ()| body(cursor, counter))
    }

    /// Builds a loop that carries values, and gives the last. `body` gets the counter and the values, and gives the next.
    pub fn fold<T: Carried<'c, 'a>, U: Fits<'c, 'a, T::Values>>(
        self,
        initial: T,
        body: impl FnOnce(&Cursor<'c, 'a>, Typed<'c, 'a, K>, T::Values) -> Result<U>,
    ) -> Result<T::Values> {
        let bounds = self.checked_bounds()?;
        let hint = self.hint()?.map(|hint| parse_attribute(self.cursor.context(), &hint)).transpose()?;
        if self.may_overflow(bounds) {
            let body = |round: &_, counter, carried| body(round, Typed::new(counter), carried);
            return self.cursor.build_wide_for(bounds, hint, initial, body);
        }
        let (shape, inputs) = self.cursor.starting_with(&initial)?;
        let repeat = Construct::open(self.cursor, (dialects::FOR, 1), &[&bounds[..], &inputs].concat(), &shape)?;
        hint.into_iter().for_each(|hint| mlir::set_attribute(repeat.op, dialects::LOOP_HINT, hint));
        let (round, arguments) = repeat
            .arm(0, &[vec![self.cursor.builder.type_of::<K>()], shape.carried_types(self.cursor.context())].concat());
        let mut arguments = round.arriving(arguments, &shape)?;
        round.hand_on(&body(&round, arguments.next(), initial.take(&mut arguments))?, &shape, GIVES_BACK)?;
        Ok(initial.take(&mut repeat.finish(&shape)?))
    }

    fn most() -> i128 {
        (1 << (K::TYPE.bits() - 1)) - 1
    }

    /// Whether a step from the last counter might not fit.
    fn may_overflow(&self, bounds: [Input<'c, 'a>; 3]) -> bool {
        let [start, end, step] = bounds.map(|input| match input {
            Input::Literal(number, _) => (number, number),
            Input::Value(value) => self.cursor.bounds(value),
        });
        let is_fixed = start.0 == start.1 && step.0 == step.1 && step.0 > 0;
        let last = if is_fixed { end.1 - 1 - (end.1 - 1 - start.0).rem_euclid(step.0) } else { end.1 - 1 };
        last + step.1 > Self::most()
    }

    fn checked_bounds(&self) -> Result<[Input<'c, 'a>; 3]> {
        let most = Self::most();
        let checked = |input: Input<'c, 'a>, name: &str| {
            let least = if name == "step" { 1 } else { -most - 1 };
            let number = input
                .literal()
                .map(|(bits, _)| bits)
                .or_else(|| dialects::integer_constant(input.value()?).map(i128::from));
            match number.filter(|number| !(least..=most).contains(number)) {
                Some(number) => Err(self.cursor.placed(argument_error(
                    format!("a loop cannot have `{name}` = {number}"),
                    &format!("`{name}` may be {least}..={most}; `while_` makes any other loop"),
                ))),
                None => self.cursor.of_type(input, K::TYPE, &format!("the loop's `{name}`")),
            }
        };
        let [start, end, step] = self.bounds;
        Ok([checked(start, "start")?, checked(end, "end")?, checked(step, "step")?])
    }

    fn hint(&self) -> Result<Option<String>> {
        let setting = match self.unroll {
            None => return Ok(None),
            Some(0) => {
                let error =
                    argument_error("a loop cannot be unrolled 0 times".into(), "1 keeps it from being unrolled");
                return Err(self.cursor.placed(error));
            }
            Some(1) => "disable = true".into(),
            Some(times) => format!("count = {times} : i32"),
        };
        Ok(Some(format!("#llvm.loop_annotation<unroll = <{setting}>>")))
    }
}
