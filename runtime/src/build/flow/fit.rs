//! Holds the values that are given against those that are expected.

use super::carried::{Given, Supply};
use crate::build::{
    builder::{Cursor, argument_error},
    lanes, literal,
    scope::Shape,
    value::Input,
};
use melior::ir::{Type, Value, ValueLike};
use nvvm_model::{
    Result,
    op::{Scalar, Ty},
    plan::{Id, Plan},
    support::comma_list,
};

/// A Rust number as a constant of another type of its class, if it fits.
fn retyped<'c, 'a>(bits: i128, own: Scalar, wanted: Type) -> Option<Input<'c, 'a>> {
    let (own, wanted) = (Ty::Scalar(own), Ty::from_mlir(&wanted.to_string()));
    let Ty::Scalar(scalar) = wanted else { return None };
    let bits =
        (own == wanted || literal::may_become(own, wanted)).then(|| literal::converted(bits, own, wanted, None))??;
    Some(Input::Literal(bits, scalar))
}

impl<'c, 'a> Cursor<'c, 'a> {
    fn own_type(&self, input: Input<'c, 'a>) -> Result<Type<'c>> {
        let ty = self.input_type(input).map_err(|error| self.placed(error))?;
        Ok(input.value().map_or_else(|| self.builder.parse_type(ty), |value| value.r#type()))
    }

    pub(in crate::build) fn shape_of(&self, given: &Given<'c, 'a>) -> Result<Shape<'c>> {
        let slots = given.inputs.iter().map(|(input, pending)| Ok((self.own_type(*input)?, *pending)));
        Ok(Shape { slots: slots.collect::<Result<_>>()?, lengths: given.lengths.clone() })
    }

    /// The inputs, with each number in the type that is expected of it. A mismatch reads
    /// "`giver` (types), but `taker` (types)".
    pub(in crate::build) fn fit(
        &self,
        given: &Given<'c, 'a>,
        expected: &Shape<'c>,
        [giver, taker]: [&str; 2],
    ) -> Result<Vec<Input<'c, 'a>>> {
        let own = self.shape_of(given)?;
        let refuse = |message: String, help: &str| Err(self.placed(argument_error(message, help)));
        let fitted = given.inputs.iter().zip(&expected.slots).map(|((input, _), (ty, _))| match *input {
            Input::Literal(bits, scalar) => retyped(bits, scalar, *ty),
            _ => input.value().filter(|value| value.r#type() == *ty).map(Input::Value),
        });
        let fitted = fitted.collect::<Option<Vec<Input>>>().filter(|_| own.slots.len() == expected.slots.len());
        let Some(fitted) = fitted else {
            let [own, expected] = [&own, expected].map(|shape| comma_list(shape.types()));
            let help = "give as many values, of the same types; a number must fit its type";
            return refuse(format!("{giver} ({own}), but {taker} ({expected})"), help);
        };
        if own.lengths.len() == expected.lengths.len() && own.lengths != expected.lengths {
            let message =
                format!("{giver} lists of {:?} values, but {taker} lists of {:?}", own.lengths, expected.lengths);
            return refuse(message, "each `Vec` must keep its length");
        }
        if own.slots.iter().zip(&expected.slots).any(|((_, is_pending), (_, may_be))| *is_pending && !may_be) {
            let help = "give the value to its wait, and use what the wait returns";
            return refuse(format!("{giver} a pending value where {taker} a ready one"), help);
        }
        Ok(fitted)
    }

    /// The inputs as an op here can take them. The last have the shape `carried`.
    pub(super) fn departing(&self, inputs: &[Input<'c, 'a>], carried: &Shape<'c>) -> Result<Vec<Value<'c, 'a>>> {
        self.converted(inputs, carried, lanes::to_struct)
    }

    /// Undoes [`departing`](Self::departing), for the arguments of a block or the results of an op.
    pub(in crate::build) fn arriving(&self, values: Vec<Value<'c, 'a>>, carried: &Shape<'c>) -> Result<Supply<'c, 'a>> {
        if carried.split_vectors().iter().all(Option::is_none) {
            return Ok(Supply::new(values));
        }
        self.converted(&Vec::from_iter(values.into_iter().map(Input::Value)), carried, lanes::from_struct)
            .map(Supply::new)
    }

    fn converted(
        &self,
        inputs: &[Input<'c, 'a>],
        carried: &Shape<'c>,
        convert: fn(&mut Plan, Id, Ty) -> Id,
    ) -> Result<Vec<Value<'c, 'a>>> {
        let split = std::iter::repeat_n(None, inputs.len() - carried.slots.len()).chain(carried.split_vectors());
        self.planned(inputs, |plan, _| {
            Ok(split.enumerate().map(|(id, ty)| ty.map_or(id, |ty| convert(plan, id, ty))).collect())
        })
    }

    /// Checks an operand that a melior value may stand for. `what` names it.
    pub(super) fn of_type(&self, input: Input<'c, 'a>, ty: Ty, what: &str) -> Result<Input<'c, 'a>> {
        let expected = Shape { slots: vec![(self.builder.parse_type(ty), false)], lengths: Vec::new() };
        Ok(self.fit(&Given::ready(&[input]), &expected, [&format!("{what} is"), "it must be"])?[0])
    }
}
