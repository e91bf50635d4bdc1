//! `return`, `break` and `continue`.
//!
//! `scf` has no early exit. So each stands in its arm as a terminator that MLIR would refuse there,
//! until its function ends and is [flattened](super::flatten).

use super::{
    carried::{Carried, Given},
    wide,
};
use crate::{
    build::{
        builder::Cursor,
        dialects::{self, BREAK},
        scope::{self, Shape},
        value::Input,
    },
    ffi::mlir::{self, Ctx, Op},
};
use nvvm_model::{Error, ErrorKind, Result, support::comma_list};

/// The type in which a function returns values of these types. LLVM's functions have one result at most.
pub fn returned_type<'c>(context: Ctx<'c>, results: &Shape<'c>) -> Option<String> {
    match &results.carried_types(context)[..] {
        [] => None,
        [only] => Some(only.to_string()),
        several => Some(format!("!llvm.struct<({})>", comma_list(several))),
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    pub(in crate::build) fn build_return(&self, values: impl Carried<'c, 'a>) -> Result<()> {
        self.check_can_end("return_")?;
        let results = self.prepare_exit("return_")?;
        let inputs = self.fit(&Given::of(&values), &results, ["the function is given", "it returns"])?;
        let inputs: Vec<Input> = self.departing(&inputs, &results)?.into_iter().map(Input::Value).collect();
        let packed = returned_type(self.context(), &results).filter(|_| inputs.len() > 1);
        self.planned(&inputs, |plan, _| {
            let all = Vec::from_iter(0..inputs.len());
            let returned = packed.map(|ty| vec![plan.pack(&all, &ty)]).unwrap_or(all);
            plan.push(dialects::RETURN, returned, vec![], vec![]);
            Ok(Vec::new())
        })
        .map(drop)
    }

    pub(in crate::build) fn leave_round(&self, name: &str, mark: &str, given: &Given<'c, 'a>) -> Result<()> {
        self.check_can_end(name)?;
        let innermost = scope::enclosing(self.block).find(|op| dialects::is_loop(*op));
        let carried = innermost.and_then(|op| self.builder.0.nesting.gives(op)).ok_or_else(|| {
            self.misplaced(format!("`{name}` is not in a loop"), "the innermost loop must be a `for_` or a `while_`")
        })?;
        let inputs: Vec<Input> = self.fit(given, &carried, [&format!("`{name}` gives"), "the loop carries"])?;
        self.prepare_exit(name)?;
        let own =
            innermost.filter(|op| self.builder.0.nesting.counts(*op)).map(|op| wide::own_values(op, mark == BREAK));
        let inputs = Vec::from_iter(own.into_iter().flatten().map(Input::Value).chain(inputs));
        mlir::set_attribute(self.end_with(dialects::YIELD, &inputs, &carried)?, mark, self.context().number(1));
        Ok(())
    }

    fn check_can_end(&self, name: &str) -> Result<()> {
        self.check_open(format_args!("`{name}`"))?;
        match self.position().1 {
            Some(_) => Err(self.misplaced(format!("`{name}` would cut off the ops after it"), "put it in an `if_`")),
            None => Ok(()),
        }
    }

    /// Checks that all that is around the cursor can be flattened, and gives what its function returns.
    pub(super) fn prepare_exit(&self, name: &str) -> Result<Shape<'c>> {
        let nesting = &self.builder.0.nesting;
        let results = scope::function_of(self.block).and_then(|function| nesting.gives(function)).ok_or_else(|| {
            let message = format!("`{name}` is not in a function that this builder is filling");
            self.misplaced(message, "use it in the `body` of a `GpuModule`'s kernel or function")
        })?;
        let can_be_left =
            |op: &Op| dialects::is_function(*op) || dialects::is_loop(*op) || mlir::name(*op) == dialects::IF;
        if let Some(op) = scope::enclosing(self.block).find(|op| !can_be_left(op)) {
            let message = format!("`{name}` cannot leave `{}`", mlir::name(op));
            return Err(self.misplaced(message, "only `scf.if`, `scf.for` and `scf.while` may be around it"));
        }
        nesting.exits.set(nesting.exits.get() + 1);
        Ok(results)
    }

    fn misplaced(&self, message: String, help: &str) -> Error {
        self.placed(Error::new(ErrorKind::Ir, message).with_help(help))
    }
}
