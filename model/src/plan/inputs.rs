//! Makes a plan's inputs from what a caller gave in their place.

use super::{Id, Plan};
use crate::op::{Scalar, Ty};

/// Where one input comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// A value of the right type.
    Given,
    /// A constant with these bits. One of a 16-bit float has those of an `f64`, which MLIR rounds.
    Literal(i64, Ty),
    /// An `i32`, or a struct of them, that holds the bits of this type.
    Words(Ty),
}

/// A number as a 16-bit float's attribute, less the type.
pub(super) fn half_text(half: Scalar, number: f64) -> String {
    let infinity: u16 = if half == Scalar::F16 { 0x7c00 } else { 0x7f80 };
    match number {
        _ if number.is_finite() => format!("{number:.17e}"),
        _ if number.is_nan() => "0x7FFF".into(),
        _ => format!("{:#X}", infinity | u16::from(number < 0.0) << 15),
    }
}

/// The type that holds the bits of `ty` in plain words.
pub fn in_words(ty: Ty) -> Ty {
    if let Ty::Struct(count, ..) = ty { Ty::struct_of(count, Ty::I32) } else { Ty::I32 }
}

impl Plan {
    /// Puts the steps that make the inputs in front. Gives each value's new number.
    pub fn with_sources(&mut self, sources: &[Source]) -> Vec<Id> {
        let given = self.types.iter().zip(sources).filter_map(|(ty, source)| match source {
            Source::Given => Some(ty.clone()),
            Source::Words(ty) => Some(in_words(*ty).mlir()),
            Source::Literal(..) => None,
        });
        let (mut front, mut inputs) = (Self::with_inputs(given.collect()), 0..);
        let mut make = |source: &Source| match *source {
            Source::Given => inputs.next().unwrap_or_default(),
            Source::Words(ty) => front.retyped(inputs.next().unwrap_or_default(), ty),
            Source::Literal(bits, ty) => front.constant(ty, bits),
        };
        let mut numbers: Vec<Id> = sources.iter().map(&mut make).collect();
        let added = front.types.len() - self.inputs;
        numbers.extend(self.inputs + added..self.types.len() + added);
        self.renumber_uses(&numbers);
        self.steps.iter_mut().for_each(|step| step.results = step.results.start + added..step.results.end + added);
        self.types.splice(..self.inputs, front.types);
        self.inputs = front.inputs;
        self.main += front.steps.len();
        self.steps.splice(..0, front.steps);
        numbers
    }

    fn retyped(&mut self, words: Id, ty: Ty) -> Id {
        let Ty::Struct(count, ..) = ty else { return self.value("llvm.bitcast", &[words], vec![], ty) };
        let member = |index: usize| {
            let word = self.extract_member(words, index, Ty::I32);
            self.retyped(word, ty.member())
        };
        let members: Vec<Id> = (0..count.into()).map(member).collect();
        self.pack(&members, &ty.mlir())
    }
}
