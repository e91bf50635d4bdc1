//! Bounds the searches for the variants that differ in their tests or their targets.
//!
//! The checker cannot: those searches cost many times what it does.

use crate::{
    Definitions, Diagnostic, Diagnostics, OpDef,
    limits::{MAX_CLASSES, MAX_CLASSIFYING_STEPS, MAX_CLASSIFYING_TERMS, MAX_FURTHER_CLASSES},
};
use nvvm_model::op::Variant;

/// A search this short comes first, so that an op with far too many classes is refused before they fill memory.
const TRIAL_STEPS: usize = 50_000;

pub(super) struct Budget<'a> {
    definitions: &'a Definitions,
    further_classes: usize,
    steps_left: usize,
    terms_left: usize,
}

impl<'a> Budget<'a> {
    pub fn new(definitions: &'a Definitions) -> Self {
        Self { definitions, further_classes: 0, steps_left: MAX_CLASSIFYING_STEPS, terms_left: MAX_CLASSIFYING_TERMS }
    }

    /// Runs a search that counts its steps down. `what` names what the variants that it finds differ in.
    pub fn classes(
        &mut self,
        op: &OpDef,
        what: &str,
        search: impl Fn(&mut usize) -> Vec<Variant>,
    ) -> Result<Vec<Variant>, Diagnostics> {
        let allowed = (self.terms_left / op.terms).min(self.steps_left);
        let run = |steps: usize| {
            let mut steps_left = steps;
            (search(&mut steps_left), steps - steps_left, steps_left)
        };
        let (classes, steps_taken, steps_left) = match run(allowed.min(TRIAL_STEPS)) {
            (classes, _, 0) if classes.len() <= MAX_CLASSES && allowed > TRIAL_STEPS => run(allowed),
            settled => settled,
        };
        self.further_classes += classes.len().saturating_sub(1);
        self.steps_left -= steps_taken;
        self.terms_left -= steps_taken * op.terms;
        let problem = match classes.len() {
            count if count > MAX_CLASSES => format!("has more than {MAX_CLASSES} variants that differ in their {what}"),
            _ if steps_left == 0 => format!("and the ops before it have too many combinations to sort by their {what}"),
            _ if self.further_classes > MAX_FURTHER_CLASSES => {
                format!("and the ops before it have over {MAX_FURTHER_CLASSES} variants that differ in their {what}")
            }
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
