//! Bounds the searches for the variants that differ in their tests or their targets.
//!
//! The checker cannot: those searches cost many times what it does.

use crate::{
    Definitions, Diagnostic, Diagnostics, OpDef,
    limits::{MAX_CLASSES, MAX_CLASSIFYING_TERMS},
};
use nvvm_model::op::{MAX_SEARCH_STEPS, Variant};

pub(super) struct Budget<'a> {
    definitions: &'a Definitions,
    terms_left: usize,
}

impl<'a> Budget<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        Self { definitions, terms_left: MAX_CLASSIFYING_TERMS }
    }

    /// Runs a search that counts its steps down. `what` names what the variants that it finds differ in.
    pub fn classes(
        &mut self,
        op: &OpDef,
        what: &str,
        search: impl FnOnce(&mut usize) -> Vec<Variant>,
    ) -> Result<Vec<Variant>, Diagnostics> {
        let allowed = (self.terms_left / op.terms).min(MAX_SEARCH_STEPS);
        let mut steps_left = allowed;
        let classes = search(&mut steps_left);
        self.terms_left -= (allowed - steps_left) * op.terms;
        let problem = match classes.len() {
            count if count > MAX_CLASSES => format!("has more than {MAX_CLASSES} variants that differ in their {what}"),
            _ if steps_left == 0 => format!("and the ops before it have too many combinations to sort by their {what}"),
            _ => return Ok(classes),
        };
        let help = "let fewer fields decide, or list the allowed combinations in a `table`";
        Err(self.refusal(op, format!("`{}` {problem}", op.info.name), help))
    }

    pub fn refusal(&self, op: &OpDef, message: String, help: &str) -> Diagnostics {
        let list = vec![Diagnostic::new(message, op.span).help(help)];
        Diagnostics { sources: self.definitions.sources.clone(), list }
    }
}
