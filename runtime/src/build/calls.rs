//! Calls to device functions.

use super::{
    builder::{Cursor, argument_error},
    dialects,
    symbol::Symbol,
    value::Input,
};
use melior::ir::{Value, ValueLike};
use nvvm_model::{
    Result,
    plan::{BLOCK_TAG, Id, Plan, call_attributes},
};

/// A device function, for [`Cursor::call`].
#[derive(Clone, Debug)]
pub struct Function {
    pub(super) symbol: Symbol,
    pub(super) parameters: Vec<String>,
    pub(super) result: Option<String>,
    pub(super) convergent: bool,
}

impl Function {
    /// Whether it holds a convergent op, and so is convergent itself.
    pub fn is_convergent(&self) -> bool {
        self.convergent
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// Calls a device function of this module, and gives its result, if it has one.
    pub fn call(&self, function: &Function, arguments: &[Value<'c, 'a>]) -> Result<Option<Value<'c, 'a>>> {
        let name = &function.symbol.name;
        let given: Vec<String> = arguments.iter().map(|argument| argument.r#type().to_string()).collect();
        if given != function.parameters {
            let message = format!("`{name}` cannot take ({})", given.join(", "));
            return Err(argument_error(message, &format!("it takes ({})", function.parameters.join(", "))));
        }
        self.check_open("a call")?;
        self.check_declared(&function.symbol)?;
        self.meet_callee(name, |index| arguments.get(index).copied())?;
        let inputs: Vec<Input> = arguments.iter().copied().map(Input::Value).collect();
        let call = |plan: &mut Plan, _: &[_]| {
            let arguments = Vec::from_iter(0..inputs.len());
            Ok(Vec::from_iter(self.plan_call(plan, name, arguments, function.result.clone(), function.convergent)))
        };
        Ok(self.planned(&inputs, call)?.pop())
    }

    /// Checks what a helper demands of its arguments and of the launch.
    pub(super) fn meet_callee(&self, name: &str, arguments: impl Fn(usize) -> Option<Value<'c, 'a>>) -> Result<()> {
        self.builder.0.deferred.meet_callee(self.block, name, arguments).map_err(|error| self.placed(error))
    }

    /// Adds a call with the marks that it needs here, and gives its result.
    pub(super) fn plan_call(
        &self,
        plan: &mut Plan,
        callee: &str,
        arguments: Vec<Id>,
        result: Option<String>,
        is_convergent: bool,
    ) -> Option<Id> {
        let mut attributes = call_attributes(arguments.len());
        attributes.push(("callee", format!("@{callee}")));
        // LLVM copies a call that is not convergent into the predecessors of its block, with all that is before it.
        let state = &self.builder.0.follows_convergent_op;
        state.set(state.get() || is_convergent);
        if state.get() || self.in_the_middle {
            attributes.push(("convergent", "unit".into()));
            attributes.extend(self.tag().map(|number| (BLOCK_TAG, format!("{number} : i64"))));
        }
        plan.push(dialects::CALL, arguments, attributes, Vec::from_iter(result)).next()
    }
}
