//! What can be seen of an op in the IR, and the values that its fields could therefore have.

use crate::{
    build::{dialects, value::type_of},
    ffi::mlir::{self, Ctx, Op},
};
use melior::ir::{Attribute, ValueLike, operation::OperationLike};
use nvvm_model::op::{Role, Ty, Value as FieldValue, Variant};

/// More numbers than any op's attributes hold; the rest of a long text is not searched.
const MAX_NUMBERS: usize = 64;

pub(super) struct Observed<'c, 't> {
    pub context: Ctx<'c>,
    /// The intrinsic's name, or the assembly.
    pub text: &'t str,
    pub attributes: Vec<(&'c str, Attribute<'c>)>,
    /// The attributes that the op does not define, and that belong to no dialect.
    pub stray: Vec<&'c str>,
    pub operands: Vec<Ty>,
    pub constants: Vec<Option<i64>>,
    pub results: Vec<String>,
    pub segments: Option<Vec<usize>>,
    /// Each number in its attributes, constants and text, in order.
    numbers: Vec<i64>,
}

fn numbers_in(text: &str) -> impl Iterator<Item = i64> {
    let words =
        text.split(|c: char| !c.is_ascii_alphanumeric() && !"-$".contains(c)).filter(|word| !word.starts_with('$'));
    words.flat_map(|word| word.split(|c: char| c.is_ascii_alphabetic())).filter_map(|digits| digits.parse().ok())
}

/// To LLVM, a range with both ends at the top holds every number, so it is the same as no range.
fn is_full_range(attribute: Attribute) -> bool {
    let printed = attribute.to_string();
    printed.starts_with("#llvm.constant_range<") && printed.ends_with(", -1, -1>")
}

impl<'c, 't> Observed<'c, 't> {
    /// Makes an op's signature equal only for two ops that must read the same.
    pub fn add_operands(signature: &mut Vec<usize>, op: Op, heeds_constants: bool) {
        for operand in mlir::operands(op) {
            signature.push(mlir::type_id(operand.r#type()));
            if heeds_constants {
                let constant = dialects::integer_constant(operand);
                signature.extend([constant.is_some().into(), constant.unwrap_or(0) as usize]);
            }
        }
    }

    pub fn new(op: Op<'c, '_>, text: &'t str) -> Self {
        let attributes: Vec<(&str, Attribute)> =
            mlir::attributes(op).filter(|(_, value)| !is_full_range(*value)).collect();
        let operands = mlir::operands(op);
        let constants: Vec<Option<i64>> = operands.iter().map(|operand| dialects::integer_constant(*operand)).collect();
        let is_segments = |name: &str| name == "operandSegmentSizes";
        let printed: Vec<String> =
            attributes.iter().filter(|(name, _)| !is_segments(name)).map(|(_, value)| value.to_string()).collect();
        let numbers = printed.iter().flat_map(|text| numbers_in(text)).chain(constants.iter().flatten().copied());
        let sizes =
            |(_, sizes): &(&str, Attribute)| numbers_in(&sizes.to_string()).skip(1).map(|size| size as usize).collect();
        Self {
            context: Ctx::of(op),
            text,
            stray: attributes
                .iter()
                .map(|(name, _)| *name)
                .filter(|name| !name.contains('.') && !op.has_inherent_attribute(name))
                .collect(),
            operands: operands.into_iter().map(type_of).collect(),
            results: mlir::results(op).iter().map(|result| result.r#type().to_string()).collect(),
            segments: attributes.iter().find(|(name, _)| is_segments(name)).map(sizes),
            numbers: numbers.take(MAX_NUMBERS).collect(),
            constants,
            attributes,
        }
    }

    pub fn attribute(&self, name: &str) -> Option<Attribute<'c>> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| *value)
    }

    /// Every value that an attribute could have here, allowed or not.
    pub fn attribute_options(&self, variant: &Variant, index: usize) -> Vec<FieldValue> {
        let mut options = variant.options(index);
        let mut more: Vec<FieldValue> = match variant.op.fields[index].role {
            Role::Flag => vec![FieldValue::Bool(true)],
            Role::Enum(info) => (0..info.cases.len()).map(|case| FieldValue::Case(info, case)).collect(),
            Role::Int => self.numbers.iter().copied().map(FieldValue::Int).collect(),
            // MLIR prints the bounds of a range as signed.
            Role::Range => {
                let unsigned = |number: i64| if number < 0 { number.saturating_add(1 << 32) } else { number };
                self.numbers
                    .windows(2)
                    .map(|pair| FieldValue::Range(unsigned(pair[0]), unsigned(pair[1]) - 1, 1))
                    .collect()
            }
            Role::Text => {
                options.clear();
                self.attributes.iter().filter_map(|(_, value)| Some(FieldValue::text(&mlir::text(*value)?))).collect()
            }
            Role::Type => self.results.iter().map(|text| FieldValue::Type(Ty::from_mlir(text))).collect(),
            Role::Types if !self.results.is_empty() => {
                options.clear();
                vec![FieldValue::List(self.results.iter().map(|text| FieldValue::Type(Ty::from_mlir(text))).collect())]
            }
            _ => Vec::new(),
        };
        more.push(FieldValue::Absent);
        for option in more {
            if !options.contains(&option) {
                options.push(option);
            }
        }
        options
    }
}
