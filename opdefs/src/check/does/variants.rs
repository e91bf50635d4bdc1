//! Specialises a `does` block for an op's variants, which finds its type errors and its least effects.

use crate::{check::op::Draft, diagnostic::Diagnostic};
use nvvm_model::{
    does::Term,
    op::Variant,
    specialise::{Failure, Ports, samples, specialise, unclaimed},
};

impl Draft<'_, '_> {
    pub(in crate::check) fn check_does(&mut self) {
        if self.does.is_none() {
            return;
        }
        for variant in samples(self.def.info) {
            match specialise(&variant, &Ports::of(&variant)) {
                Err(failure) if failure.is_unmodelled => {}
                Err(failure) => return self.report(&failure, &variant),
                Ok(program) => {
                    self.checker.spend(program.steps.len() / STEPS_PER_TERM, self.span);
                    if let Some(missing) = unclaimed(&variant, &program) {
                        let diagnostic = Diagnostic::new(format!("`{variant}` claims less than it does"), self.span);
                        let diagnostic = diagnostic.related(self.def.does.unwrap_or(self.span), "this is what it does");
                        return self.error(diagnostic.help(format!("add to its effects: {missing}")));
                    }
                }
            }
            if self.checker.has_given_up() {
                return;
            }
        }
    }

    fn report(&mut self, failure: &Failure, variant: &Variant) {
        let known = self.does.iter().flat_map(|resolved| &resolved.spans).chain(&self.checker.functions.spans);
        let place = |term: &&Term| known.clone().find(|(address, _)| *address == std::ptr::from_ref(*term).addr());
        let mut places = failure.terms.iter().filter_map(place).map(|(_, span)| *span);
        let first = places.next().or(self.def.does).unwrap_or(self.span);
        let diagnostic = Diagnostic::new(&failure.message, first).label(format!("in {variant}"));
        let diagnostic = match places.next_back() {
            Some(call) => diagnostic.related(call, "called from here"),
            None => diagnostic,
        };
        self.error(diagnostic);
    }
}

/// So many steps of a program count as one term towards the limit on all definitions.
const STEPS_PER_TERM: usize = 4;
