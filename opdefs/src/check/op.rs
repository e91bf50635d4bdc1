//! Checks one op, member by member.

use super::{
    Checker,
    condition::{NEVER, simplified},
    scope::{Binding, Env, Kind, NO_OP, Name},
    types::Want,
};
use crate::{
    definitions::OpDef,
    diagnostic::Diagnostic,
    limits::MIN_OP_TERMS,
    names,
    source::Span,
    syntax::ast::{self, Member, OpKind, Word},
};
use nvvm_model::{
    OpInfo,
    op::{Constraint, Effect, Expr, Field, Lowering, Requirement, Table},
};

/// What each synonym's table is called until it is numbered.
pub(super) const SYNONYM: &str = "synonym";

/// An op's `does`, with where each of its terms is written, by the term's address.
pub(super) struct Resolved {
    pub does: &'static nvvm_model::op::Does,
    pub spans: Vec<(usize, Span)>,
}

/// An op as far as it has been checked.
pub(super) struct Draft<'d, 'a> {
    pub checker: &'d mut Checker<'a>,
    pub kind: OpKind,
    pub name: &'static str,
    /// The op's name in its file.
    pub span: Span,
    pub names: Vec<Name>,
    pub fields: Vec<Field>,
    pub lets: Vec<Expr>,
    pub tables: Vec<Table>,
    pub constraints: Vec<Constraint>,
    pub effects: Vec<(Effect, Expr, Span)>,
    pub requirements: Vec<Requirement>,
    pub lowerings: Vec<Lowering>,
    pub ptx: Option<Expr>,
    pub spellings: Vec<Expr>,
    pub does: Option<Resolved>,
    pub def: OpDef,
}

impl<'a> Checker<'a> {
    pub(super) fn op(&mut self, op: &'a ast::Op, env: &Env<'a>) {
        let errors = self.diagnostics.len();
        let name: &'static str = self.constant_name(&op.name, env).leak();
        let rust_name = match &op.rust_name {
            Some(given) => self.constant_name(given, env),
            None if op.kind == OpKind::Synonym => SYNONYM.into(),
            None if op.kind != OpKind::Op => format!("ptx_{}", name.replace('.', "_").to_ascii_lowercase()),
            None => name.replace('.', "_").to_ascii_lowercase(),
        };
        let is_part = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if self.diagnostics.len() > errors {
            // A part of the name is missing, and that has been reported.
        } else if !name.split('.').all(is_part) || name.len() > 128 {
            let message = format!("`{:.140}` cannot name an op", name.escape_debug().to_string());
            self.error(
                Diagnostic::new(message, op.name.span)
                    .help("use up to 128 letters, digits and `_`, with single dots between the parts"),
            );
        } else if !names::is_snake_case(&rust_name) {
            let span = op.rust_name.as_ref().unwrap_or(&op.name).span;
            self.error(
                Diagnostic::new(format!("`{}` cannot name a Rust method", rust_name.escape_debug()), span)
                    .help("after `as`, give a snake_case name that starts with a letter"),
            );
        } else if op.kind == OpKind::Instruction {
            self.claim("instruction", &rust_name["ptx_".len()..], op.name.span);
        } else if op.kind == OpKind::Op {
            self.claim_op_names(name, &rust_name, op.name.span);
        }
        let Some(members) = self.members(op, env) else { return };

        let def = OpDef {
            info: &NO_OP,
            doc: self.doc_text(&op.doc, env, op.name.span),
            field_docs: Vec::new(),
            differences: Vec::new(),
            insists: false,
            lack_reasons: Vec::new(),
            aliases: Vec::new(),
            fragments: Vec::new(),
            does: None,
            terms: 1,
            span: op.span,
            name_span: op.name.span,
        };
        let terms_before = self.spent.expanding;
        let mut draft = Draft {
            checker: self,
            kind: op.kind,
            name,
            span: op.name.span,
            names: Vec::new(),
            fields: Vec::new(),
            lets: Vec::new(),
            tables: Vec::new(),
            constraints: Vec::new(),
            effects: Vec::new(),
            requirements: Vec::new(),
            lowerings: Vec::new(),
            ptx: None,
            spellings: Vec::new(),
            does: None,
            def,
        };
        // A field sees only what is above it, which fixes the order of checking and of search.
        members.iter().for_each(|(member, env)| draft.declare(member, env));
        members.iter().for_each(|(member, env)| draft.describe(member, env));
        if draft.checker.has_given_up() {
            return;
        }
        draft.def.terms = (draft.checker.spent.expanding - terms_before).max(MIN_OP_TERMS);
        draft.lowerings.retain(|lowering| lowering.when != NEVER);
        match op.kind {
            OpKind::Op => draft.require_essentials(&members),
            _ => draft.check_notation_members(&members),
        }
        draft.finish(rust_name.leak(), errors);
    }
}

impl<'a> Draft<'_, 'a> {
    pub fn error(&mut self, diagnostic: Diagnostic) {
        self.checker.error(diagnostic);
    }

    pub fn expr(&mut self, expr: &'a ast::Expr, env: &Env<'a>, want: impl Into<Want>) -> Expr {
        self.checker.resolve(expr, env, &self.names, want).0
    }

    pub fn condition(&mut self, when: Option<&'a ast::Expr>, env: &Env<'a>) -> Expr {
        when.map_or(Expr::Bool(true), |when| self.expr(when, env, Kind::Condition))
    }

    /// The condition of a lowering, a lack or a requirement. `NEVER` if no call can meet it.
    pub fn simplified_condition(&mut self, when: Option<&'a ast::Expr>, env: &Env<'a>) -> Expr {
        let condition = self.condition(when, env);
        simplified(condition, &self.lets)
    }

    /// The index of the field that a word names, itself or through a class's parameter.
    pub fn field_index(&mut self, word: Word, env: &Env<'a>) -> Option<usize> {
        let field = || self.names.iter().find(|name| name.text == word.text).map(|name| name.span);
        self.checker.link(word.span, |_| env.declaration(word.text).or_else(field));
        if let Some(Binding::Argument(argument, env)) = env.get(word.text)
            && let Some(word) = argument.word()
        {
            return self.field_index(word, env);
        }
        let known: Vec<(&'static str, usize)> = self.fields.iter().map(|field| field.name).zip(0..).collect();
        self.checker.one_of("field", word, &known)
    }

    fn describe(&mut self, member: &'a Member, env: &Env<'a>) {
        match member {
            Member::Use(..) | Member::Field(_) | Member::Let(..) | Member::Table(_) => {}
            Member::Check { holds, message, unenforced } => self.constraint(holds, message, *unenforced, env),
            Member::Effects(effects) => effects.iter().for_each(|effect| self.effect(effect, env)),
            Member::Requires { demands, when } => self.requirement(demands, when.as_ref(), env),
            Member::Does(body) => self.does(body, env),
            Member::Lower(lower) => self.lowering(lower, env),
            Member::Lacks { kinds, when, reason } => self.lacks(kinds, when.as_ref(), reason.as_ref(), env),
            Member::Means(line) => self.means(line, env),
            Member::Note(keyword, args) => args.iter().for_each(|arg| self.note(*keyword, arg, env)),
        }
    }

    fn note(&mut self, keyword: Word, arg: &'a ast::Expr, env: &Env<'a>) {
        match (keyword.text, arg.word()) {
            ("ptx", _) => self.ptx = Some(self.expr(arg, env, Kind::Text)),
            ("spelt", _) => self.spelling(arg, env),
            ("differs", _) => {
                self.def.differences.push(self.checker.constant_text(arg, env));
                self.def.insists |= !self.checker.sources[keyword.span.file].imported;
            }
            ("unknown", _) => {
                let message = format!("`{}` is a draft: {}", self.name, self.checker.constant_text(arg, env));
                self.error(Diagnostic::new(message, arg.span).help("state it, then delete this line"));
            }
            ("alias", Some(alias)) if names::is_snake_case(alias.text) => {
                self.checker.claim("Rust name", alias.text, alias.span);
                self.checker.claim("Rust type", &names::camel_case(alias.text), alias.span);
                self.def.aliases.push(alias.text.into());
            }
            ("fragments", Some(field)) => {
                let index = self.field_index(field, env);
                if index.is_some_and(|index| self.fields[index].is_attribute() || self.def.fragments.contains(&index)) {
                    self.error(Diagnostic::new("a fragment is an operand or a result, named once", field.span));
                }
                self.def.fragments.extend(index);
            }
            _ => self.error(Diagnostic::new(format!("`{}` takes snake_case names", keyword.text), arg.span)),
        }
    }

    fn constraint(&mut self, holds: &'a ast::Expr, message: &'a ast::Expr, unenforced: bool, env: &Env<'a>) {
        let errors = self.checker.diagnostics.len();
        let (resolved, message) = (self.expr(holds, env, Kind::Condition), self.expr(message, env, Kind::Text));
        if self.fields.is_empty() && errors == self.checker.diagnostics.len() {
            self.error(Diagnostic::new("an op with no field has nothing to check", holds.span));
        }
        self.constraints.push(Constraint { holds: resolved, message, blames: 0, unenforced });
    }

    fn finish(mut self, rust_name: &'static str, errors_before: usize) {
        if self.checker.diagnostics.len() > errors_before {
            return self.check_unconditional_effects();
        }
        let mut info = OpInfo {
            name: self.name,
            rust_name,
            fields: self.fields.clone().leak(),
            lets: self.lets.clone().leak(),
            tables: std::mem::take(&mut self.tables).leak(),
            constraints: &[],
            effect_rules: self.effects.iter().map(|(effect, when, _)| (*effect, *when)).collect::<Vec<_>>().leak(),
            requirements: std::mem::take(&mut self.requirements).leak(),
            lowerings: self.lowerings.clone().leak(),
            written: self.written(),
            does: self.does.as_ref().map(|resolved| resolved.does),
            platform: self.checker.platform,
        };
        for Constraint { holds, blames, .. } in &mut self.constraints {
            holds.each_field(&info, &mut |index| {
                *blames = if info.fields[index].is_result() { *blames } else { index.max(*blames) }
            });
        }
        info.constraints = std::mem::take(&mut self.constraints).leak();
        self.def.info = Box::leak(Box::new(info));
        let is_trusted = self.checker.is_trusted || self.checker.sources[self.span.file].imported;
        if self.kind != OpKind::Synonym && !is_trusted {
            self.check_sanity();
        }
        if self.checker.diagnostics.len() == errors_before && !is_trusted {
            self.check_does();
        }
        match self.kind {
            OpKind::Op => self.checker.ops.push(self.def),
            _ => self.checker.notation.push(self.def),
        }
    }
}
