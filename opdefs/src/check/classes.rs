//! Checks classes, and expands them into the members of an op.

use super::{
    Checker,
    scope::{Binding, Env},
};
use crate::{
    diagnostic::Diagnostic,
    limits::{MAX_FIELDS, MAX_MEMBERS, MAX_NESTING},
    source::Span,
    syntax::ast::{self, Member, Word},
};
use nvvm_model::support::counted;
use rustc_hash::FxHashSet;

/// An op's members, with each class replaced by its own.
struct Expansion<'a> {
    members: Vec<(&'a Member, Env<'a>)>,
    weight: usize,
    /// The names of the classes being expanded.
    path: Vec<Span>,
    op: Span,
}

/// How many members this one counts as.
fn weight(member: &Member) -> usize {
    match member {
        Member::Effects(effects) => effects.iter().map(|effect| effect.places.len().max(1)).sum(),
        Member::Lacks { kinds, .. } => kinds.len(),
        Member::Means(line) => line.fields.len(),
        Member::Note(_, args) => args.len(),
        Member::Table(table) => table.keys.len().max(table.columns.len()),
        _ => 1,
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(format!("classes nest more than {MAX_NESTING} deep"), span).help("list the parents side by side")
}

impl<'a> Checker<'a> {
    pub(super) fn declare_class(&mut self, class: &'a ast::Class) {
        if let Some((extra, _)) = class.params.get(MAX_FIELDS) {
            let error = Diagnostic::new(format!("a class may have at most {MAX_FIELDS} parameters"), extra.span)
                .help("split the class");
            self.broken.to_mut().insert(class.name.text, error.clone());
            return self.error(error);
        }
        for (index, (param, _)) in class.params.iter().enumerate() {
            if let Some((first, _)) = class.params[..index].iter().find(|(first, _)| first.text == param.text) {
                let diagnostic =
                    Diagnostic::new(format!("the parameter `{}` is declared twice", param.text), param.span);
                self.error(diagnostic.related(first.span, "first declared here").help("rename one of them"));
            }
        }
        if self.claim("class", class.name.text, class.name.span) {
            let owner = self.owner(class.name.span);
            self.classes.to_mut().insert((owner, class.name.text), class);
        }
    }

    fn class(&self, name: Word) -> Option<&'a ast::Class> {
        self.visible(name.span, |owner| self.classes.get(&(owner, name.text)).copied())
    }

    pub(super) fn check_class_cycles(&mut self) {
        let mut classes: Vec<&ast::Class> = self.classes.values().copied().collect();
        classes.sort_by_key(|class| class.name.span);
        let mut done = FxHashSet::default();
        classes.into_iter().for_each(|class| self.visit_class(class, &mut Vec::new(), &mut done));
    }

    fn visit_class(&mut self, class: &'a ast::Class, path: &mut Vec<Word>, done: &mut FxHashSet<Span>) {
        if self.has_given_up() || !done.insert(class.name.span) {
            return;
        }
        path.push(class.name);
        for member in &class.members {
            match member {
                Member::Use(parent, _) => self.visit_parent(*parent, path, done),
                Member::Lower(lower) if class.is_trait => {
                    self.error(
                        Diagnostic::new("a trait cannot hold a lowering", lower.keyword.span).help("make it a `class`"),
                    );
                }
                _ => {}
            }
        }
        path.pop();
    }

    fn visit_parent(&mut self, parent: Word, path: &mut Vec<Word>, done: &mut FxHashSet<Span>) {
        let Some(found) = self.class(parent) else { return self.unknown_class(parent) };
        if let Some(start) = path.iter().position(|name| name.span == found.name.span) {
            let cycle: Vec<&str> = path[start..].iter().chain([&parent]).map(|name| name.text).collect();
            self.error(
                Diagnostic::new(format!("the classes form a cycle: {}", cycle.join(" -> ")), parent.span)
                    .help("move what they share to a third class"),
            );
        } else if path.len() >= MAX_NESTING {
            // Stopping in silence could hide a cycle further down.
            self.error(too_deep(parent.span));
        } else {
            self.link(parent.span, |_| Some(found.name.span));
            self.visit_class(found, path, done);
        }
    }

    fn unknown_class(&mut self, name: Word) {
        let diagnostic = Diagnostic::new(format!("unknown class `{}`", name.text), name.span);
        self.missing(
            name,
            diagnostic
                .suggest(name.text, self.classes.keys().map(|(_, name)| *name))
                .help("declare it, or include the file that does"),
        );
    }

    /// Lists an op's members, each with the arguments that it sees. `None` after an error.
    pub(super) fn members(&mut self, op: &'a ast::Op, env: &Env<'a>) -> Option<Vec<(&'a Member, Env<'a>)>> {
        let mut out = Expansion { members: Vec::new(), weight: 0, path: Vec::new(), op: op.name.span };
        let expanded = self.expand(&op.members, env, &mut out);
        self.spend(out.weight, out.op);
        expanded.map(|()| out.members)
    }

    fn expand(&mut self, members: &'a [Member], env: &Env<'a>, out: &mut Expansion<'a>) -> Option<()> {
        for member in members {
            out.members.push((member, env.clone()));
            out.weight += weight(member);
            if out.weight > MAX_MEMBERS {
                let message = format!("with its classes expanded, this op has more than {MAX_MEMBERS} members");
                self.error(Diagnostic::new(message, out.op).help("split it into several ops"));
                return None;
            }
            let Member::Use(name, args) = member else { continue };
            let Some(class) = self.class(*name) else {
                self.unknown_class(*name);
                return None;
            };
            self.link(name.span, |_| Some(class.name.span));
            // The cycle has been reported.
            if out.path.contains(&class.name.span) {
                return None;
            }
            if out.path.len() >= MAX_NESTING {
                self.error(too_deep(name.span));
                return None;
            }
            let required = class.params.iter().rposition(|(_, default)| default.is_none()).map_or(0, |last| last + 1);
            if !(required..=class.params.len()).contains(&args.len()) {
                let params: Vec<&str> = class.params.iter().map(|(name, _)| name.text).collect();
                let message =
                    format!("`{}<{}>` is given {}", name.text, params.join(", "), counted(args.len(), "argument"));
                self.error(Diagnostic::new(message, name.span).related(class.name.span, "the class is declared here"));
                return None;
            }
            let mut inner = Env::default();
            for (index, (param, default)) in class.params.iter().enumerate() {
                let given = args.get(index).map(|arg| Binding::Argument(arg, env.clone()));
                inner =
                    inner.with(*param, given.or_else(|| Some(Binding::Argument(default.as_ref()?, inner.clone())))?);
            }
            out.path.push(class.name.span);
            self.expand(&class.members, &inner, out)?;
            out.path.pop();
        }
        Some(())
    }
}
