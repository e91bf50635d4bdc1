//! Checks the ops of several files at once.
//!
//! Files bear on each other only through the names that they take and the limits that they share. So each is tried
//! on its own, and one that meets another in either way is checked again in its turn. The outcome is the same.

use super::{Checker, budget::Spent, namespaces::Names, scope::Env};
use crate::{
    definitions::{Omission, OpDef},
    diagnostic::Diagnostic,
    source::Span,
    syntax::ast::{Item, Word},
};
use nvvm_model::support::parallel;
use std::{
    borrow::Cow,
    sync::{Mutex, PoisonError},
};

/// What one file adds to a checker.
struct Trial {
    diagnostics: Vec<Diagnostic>,
    ops: Vec<OpDef>,
    notation: Vec<OpDef>,
    omissions: Vec<Omission>,
    taken: Names,
    waits: Vec<Word>,
    links: Option<Vec<(Span, Span)>>,
    spent: Spent,
}

impl<'a> Checker<'a> {
    /// Call it once the targets, enums and classes are declared.
    pub(super) fn check_files(&mut self, files: &[&'a [Item]]) {
        let spent = Mutex::new(self.spent);
        let spend = |more: Spent| {
            let mut spent = spent.lock().unwrap_or_else(PoisonError::into_inner);
            *spent = spent.plus(more);
            spent.is_within_limits()
        };
        let trials = parallel(files, |items| {
            let trial = (!self.has_given_up() && spend(Spent::default())).then(|| self.trial(items))?;
            let is_whole = Spent::BEFORE_TRIAL.plus(trial.spent).is_within_limits();
            (spend(trial.spent) && is_whole).then_some(trial)
        });
        for (items, trial) in files.iter().zip(trials) {
            match trial.filter(|trial| self.has_room_for(trial)) {
                Some(trial) => self.adopt(trial),
                None => items.iter().for_each(|item| self.item(item, &Env::default())),
            }
        }
    }

    fn trial(&self, items: &'a [Item]) -> Trial {
        let mut own = Checker {
            platform: self.platform,
            is_trusted: self.is_trusted,
            classes: Cow::Borrowed(&*self.classes),
            enums: Cow::Borrowed(&self.enums),
            functions: Cow::Borrowed(&*self.functions),
            broken: Cow::Borrowed(&*self.broken),
            taken_before: Some(&self.taken),
            spent: Spent::BEFORE_TRIAL,
            ..Checker::new(self.sources, self.llvm, self.links.is_some())
        };
        items.iter().for_each(|item| own.item(item, &Env::default()));
        let Checker { diagnostics, ops, notation, omissions, taken, waits, links, spent, .. } = own;
        Trial { diagnostics, ops, notation, omissions, taken, waits, links, spent: spent.since(Spent::BEFORE_TRIAL) }
    }

    fn has_room_for(&self, trial: &Trial) -> bool {
        self.spent.plus(trial.spent).is_within_limits()
            && !Self::are_too_many(self.diagnostics.len() + trial.diagnostics.len())
            && !trial.taken.keys().any(|name| self.taken.contains_key(name))
    }

    fn adopt(&mut self, trial: Trial) {
        self.diagnostics.extend(trial.diagnostics);
        self.ops.extend(trial.ops);
        self.notation.extend(trial.notation);
        self.omissions.extend(trial.omissions);
        self.taken.extend(trial.taken);
        self.waits.extend(trial.waits);
        self.links.iter_mut().zip(trial.links).for_each(|(links, more)| links.extend(more));
        self.spent = self.spent.plus(trial.spent);
    }
}
