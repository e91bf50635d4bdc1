//! The code that takes an op's place. It is written as MLIR text, which is easier to read than calls that build ops.

use super::{Outcome, refusal};
use crate::{
    build::emit,
    ffi::{
        Trash, blocks,
        mlir::{self, Ctx, Op},
    },
};
use melior::ir::{Value, ValueLike, operation::OperationLike};
use nvvm_model::{Result, Target, support::comma_list};
use std::{
    cell::{Cell, RefCell},
    fmt::Display,
};

const CAST: &str = "builtin.unrealized_conversion_cast";

pub struct Code<'c, 'a> {
    pub op: Op<'c, 'a>,
    /// `None` if the code must suit any GPU.
    pub target: Option<Target>,
    globals: RefCell<String>,
    body: RefCell<String>,
    names: Cell<usize>,
}

/// A value in the text.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub ty: String,
}

impl Display for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

impl<'c: 'a, 'a> Code<'c, 'a> {
    pub fn new(op: Op<'c, 'a>, target: Option<Target>) -> Self {
        Self { op, target, globals: RefCell::default(), body: RefCell::default(), names: Cell::default() }
    }

    pub fn all_operands(&self) -> Vec<Named> {
        let named =
            |(index, value): (usize, Value)| Named { name: format!("%in#{index}"), ty: value.r#type().to_string() };
        mlir::operands(self.op).into_iter().enumerate().map(named).collect()
    }

    pub fn operands<const N: usize>(&self) -> Result<[Named; N]> {
        self.all_operands().try_into().map_err(|_| self.malformed())
    }

    pub fn result_type(&self) -> Result<String> {
        mlir::each_result(self.op).next().map(|result| result.r#type().to_string()).ok_or_else(|| self.malformed())
    }

    /// The case of an enum attribute: `up` of `#gpu<shuffle_mode up>`.
    pub fn case(&self, attribute: &str) -> Result<String> {
        case(self.op, attribute).ok_or_else(|| self.malformed())
    }

    pub fn malformed(&self) -> nvvm_model::Error {
        refusal(self.op, "it is malformed", "run MLIR's verifier")
    }

    /// Adds a global to the module, unless that has one of its name.
    pub fn global(&self, text: impl Display) {
        *self.globals.borrow_mut() += &format!("{text}\n");
    }

    pub fn line(&self, text: impl Display) {
        *self.body.borrow_mut() += &format!("{text}\n");
    }

    /// Adds an op that has one result of type `ty`.
    pub fn value(&self, ty: &str, text: impl Display) -> Named {
        let name = format!("%v{}", self.names.replace(self.names.get() + 1));
        self.line(format_args!("{name} = {text}"));
        Named { name, ty: ty.into() }
    }

    /// A number, or a vector of it.
    pub fn constant(&self, number: impl Display, ty: &str) -> Named {
        let number = if ty.starts_with("vector") { format!("dense<{number}>") } else { number.to_string() };
        self.value(ty, format_args!("\"arith.constant\"() <{{value = {number} : {ty}}}> : () -> {ty}"))
    }

    pub fn int(&self, number: i64) -> Named {
        self.constant(number as i32, "i32")
    }

    /// An op of `arith` on two values of one type.
    pub fn arith(&self, name: &str, left: &Named, right: &Named) -> Named {
        self.value(&left.ty, format_args!("arith.{name} {left}, {right} : {}", left.ty))
    }

    /// `test` is such as `cmpi ult`.
    pub fn compare(&self, test: &str, left: &Named, right: &Named) -> Named {
        let ty = super::types::with_element(&left.ty, "i1");
        self.value(&ty, format_args!("arith.{test}, {left}, {right} : {}", left.ty))
    }

    pub fn select(&self, test: &Named, yes: &Named, no: &Named) -> Named {
        self.value(&yes.ty, format_args!("arith.select {test}, {yes}, {no} : {}, {}", test.ty, yes.ty))
    }

    /// Applies a cast such as `arith.extsi`, unless the value has the type already.
    pub fn cast(&self, name: &str, value: &Named, ty: &str) -> Named {
        if value.ty == ty {
            value.clone()
        } else {
            self.value(ty, format_args!("{name} {value} : {} to {ty}", value.ty))
        }
    }

    /// Passes between a type and the one that the conversions will give it.
    pub fn retype(&self, value: &Named, ty: &str) -> Named {
        self.cast(CAST, value, ty)
    }

    pub fn if_(&self, test: &Named, then: impl FnOnce() -> Result<()>) -> Result<()> {
        self.line(format_args!("scf.if {test} {{"));
        then().map(|()| self.line("}"))
    }

    pub fn if_else(
        &self,
        (test, ty): (&Named, &str),
        then: impl FnOnce() -> Result<Named>,
        otherwise: impl FnOnce() -> Result<Named>,
    ) -> Result<Named> {
        let result = self.value(ty, format_args!("scf.if {test} -> ({ty}) {{"));
        self.line(format!("scf.yield {} : {ty}\n}} else {{", then()?));
        self.line(format!("scf.yield {} : {ty}\n}}", otherwise()?));
        Ok(result)
    }

    /// Parses the text, and puts its ops beside the op.
    pub(super) fn insert(&self, outcome: Outcome, trash: &mut Trash) -> Result<()> {
        let (op, context) = (self.op, Ctx::of(self.op));
        let given = match &outcome {
            Outcome::Replaced(values) | Outcome::Operands(values) => &values[..],
            Outcome::Followed => &[],
        };
        let (parsed, report) = context.catching_errors(|| context.parse_module(self.text(given).as_bytes()));
        let why = || report.map(|(message, _)| message).unwrap_or_default();
        let parsed = parsed.ok_or_else(|| refusal(op, &why(), "give it values of another type"))?;
        mlir::walk(parsed.as_operation()).for_each(|new| mlir::set_location(new, op.location()));

        let children = |parent| Vec::from_iter(mlir::own_blocks(parent).into_iter().flat_map(mlir::ops));
        let mut globals = children(parsed.as_operation());
        let body = globals.pop().map(children).unwrap_or_default();
        let ([inputs, new @ .., outputs, _], Some(block)) = (&body[..], mlir::block_of(op)) else {
            return Err(self.malformed());
        };
        for global in globals {
            let module = emit::enclosing_module(block).ok_or_else(|| self.malformed())?;
            if emit::find_symbol(module, &mlir::text_of(global, "sym_name").unwrap_or_default()).is_none() {
                blocks::move_before(global, children(module)[0]);
            }
        }
        mlir::each_result(*inputs).zip(mlir::operands(op)).for_each(|(named, value)| mlir::replace_uses(named, value));
        let place = if matches!(outcome, Outcome::Followed) { mlir::next(op) } else { Some(op) };
        place.into_iter().for_each(|place| new.iter().for_each(|new| blocks::move_before(*new, place)));
        let values = mlir::operands(*outputs).into_iter();
        match outcome {
            Outcome::Replaced(_) => {
                mlir::each_result(op).zip(values).for_each(|(old, new)| mlir::replace_uses(old, new));
                trash.discard(op);
            }
            Outcome::Operands(_) => values.enumerate().for_each(|(index, new)| mlir::set_operand(op, index, new)),
            Outcome::Followed => {}
        }
        Ok(())
    }

    /// A function whose first op makes the inputs and whose last takes the outputs. A cast may have any types.
    fn text(&self, outputs: &[Named]) -> String {
        let inputs = Vec::from_iter(self.all_operands().into_iter().map(|input| input.ty).chain(["i1".into()]));
        let (count, inputs) = (inputs.len(), comma_list(inputs));
        let (types, outputs) = (comma_list(outputs.iter().map(|output| &output.ty)), comma_list(outputs));
        format!(
            "{}llvm.func @code() {{\n%in:{count} = \"{CAST}\"() : () -> ({inputs})\n\
             {}%out = \"{CAST}\"({outputs}) : ({types}) -> i1\nllvm.return\n}}",
            self.globals.borrow(),
            self.body.borrow()
        )
    }
}

/// See [`Code::case`].
pub fn case(op: Op, attribute: &str) -> Option<String> {
    Some(mlir::attribute(op, attribute)?.to_string().trim_end_matches('>').rsplit([' ', '<']).next()?.into())
}

pub fn number(op: Op, attribute: &str) -> Option<i64> {
    mlir::integer(mlir::attribute(op, attribute)?)
}
