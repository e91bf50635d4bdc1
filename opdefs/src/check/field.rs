//! Checks what declares a name in an op: fields and lets.

use super::{
    condition::is_literal,
    expr::call,
    op::Draft,
    scope::{Env, Kind, NO_OP, Name, Size},
    types::{Type, Want},
};
use crate::{
    diagnostic::Diagnostic,
    limits::MAX_FIELDS,
    names,
    syntax::ast::{self, ExprKind, Member, Word},
};
use nvvm_model::op::{Expr, Field, Func, Role, Value, Variant};

/// A builder's and a view's own members.
const RESERVED_FIELDS: [&str; 2] = ["build", "operation"];
pub(super) const BUILT_IN_ATTRIBUTES: [(&str, Role); 7] = [
    ("flag", Role::Flag),
    ("int", Role::Int),
    ("range", Role::Range),
    ("text", Role::Text),
    ("effects", Role::Effects),
    ("type", Role::Type),
    ("types", Role::Types),
];

/// Splits `int in 0..=7` into the type and the domain.
fn split_domain(ty: &ast::Expr) -> (&ast::Expr, Option<&ast::Expr>) {
    match &ty.kind {
        ExprKind::Call(Word { text: "in", .. }, sides) => (&sides[0], sides.get(1)),
        _ => (ty, None),
    }
}

impl<'a> Draft<'_, 'a> {
    pub(super) fn declare(&mut self, member: &'a Member, env: &Env<'a>) {
        match member {
            Member::Field(field) => self.field(field, env),
            Member::Table(table) => self.table(table, env),
            Member::Let(name, value) => {
                let (value, ty, size) = self.checker.resolve(value, env, &self.names, Kind::Any);
                self.bind(*name, Expr::Let(self.lets.len()), ty, size);
                self.lets.push(value);
            }
            _ => {}
        }
    }

    pub(super) fn bind(&mut self, name: Word, expr: Expr, ty: Type, size: Size) {
        if self.names.iter().any(|known| names::same_in_rust(known.text, name.text)) {
            let diagnostic =
                Diagnostic::new(format!("`{}` has two things named `{}`", self.name, name.text), name.span);
            self.error(diagnostic.help("rename one; a class that the op uses may declare the other"));
        }
        self.names.push(Name { text: name.text, span: name.span, expr, ty, size });
    }

    fn field(&mut self, declared: &'a ast::Field, env: &Env<'a>) {
        let name = declared.name;
        if !names::is_snake_case(name.text) || RESERVED_FIELDS.contains(&name.text) {
            self.error(
                Diagnostic::new(format!("`{}` cannot name a field", name.text), name.span)
                    .help("use a snake_case name other than `build` and `operation`"),
            );
        }
        if self.fields.len() == MAX_FIELDS {
            self.error(
                Diagnostic::new(format!("an op may have at most {MAX_FIELDS} fields"), name.span)
                    .help("use a variadic operand, or split the op"),
            );
        }
        let (ty, domain) = split_domain(&declared.ty);
        let mut field =
            Field { name: name.text, optional: declared.optional, unenforced: declared.unenforced, ..Field::PLAIN };
        let mut own_type = Type::one(Kind::Values, name.span);
        match declared.keyword.text {
            "attr" => {
                let role = self.attribute_role(ty, &mut field, env);
                field.role = role.unwrap_or(Role::Flag);
                own_type = role.map_or(Type::one(Kind::Any, ty.span), |role| Type::of_field(role, ty.span));
            }
            "result" if declared.tied => field = self.tied_result(field, ty, env),
            keyword => {
                field.role = if keyword == "result" { Role::Result } else { Role::Operand };
                field.ty = self.expr(ty, env, Want::set(Kind::Type));
            }
        }
        let value_kind = match own_type.kind() {
            Kind::Values => Kind::Int,
            // The type is unknown, so any word may be one of its cases.
            Kind::Any => Kind::Word,
            kind => kind,
        };
        field.domain = match (domain, field.role) {
            (Some(domain), Role::Range) => self.expr(domain, env, Want::RANGE),
            (Some(domain), Role::Operand) => self.operand_domain(name, domain, env),
            (Some(domain), _) => self.expr(domain, env, Want::set(value_kind)),
            (None, Role::Type) => Expr::Word("any"),
            (None, Role::Int | Role::Range) => call(Func::Range, vec![Expr::Int(0), Expr::Int(i32::MAX.into())]),
            _ => Expr::Absent,
        };
        if let Some(default) = &declared.default {
            field.default = self.expr(default, env, value_kind);
        }
        if let Some(count) = &declared.count {
            // The caller chooses how many values to pass, but not how many come back.
            let want = if field.role == Role::Result { Kind::Bits.into() } else { Want::set(Kind::Int) };
            field.count = self.expr(count, env, want);
        }
        if let Some(when) = &declared.when {
            field.when = self.expr(when, env, Kind::Condition);
        }
        if let Some(default) = &declared.default {
            self.check_default(&field, default);
            self.check_borrowed_default(&field, default);
        }
        self.check_clauses(declared, &field, domain.is_some());
        self.bind(name, Expr::Field(self.fields.len()), own_type, Size::default());
        self.fields.push(field);
        self.def.field_docs.push(self.checker.doc_text(&declared.doc, env, name.span));
    }

    /// The domain may hang on which of its types the operand has, so it sees the operand too.
    fn operand_domain(&mut self, name: Word, domain: &'a ast::Expr, env: &Env<'a>) -> Expr {
        let above = self.names.len();
        if env.get(name.text).is_none() {
            let (expr, ty) = (Expr::Field(self.fields.len()), Type::one(Kind::Values, name.span));
            self.names.push(Name { text: name.text, span: name.span, expr, ty, size: Size::default() });
        }
        let domain = self.expr(domain, env, Want::set(Kind::Int));
        self.names.truncate(above);
        domain
    }

    /// A default outside the domain would fail every call that relies on it.
    fn check_default(&mut self, field: &Field, written: &ast::Expr) {
        if is_literal(&field.default) && is_literal(&field.domain) {
            let [default, domain] = [field.default, field.domain].map(|expr| Variant::unknown(&NO_OP).eval(&expr));
            if !domain.admits(&default) {
                let message = format!("the default of `{}` is not among its values", field.name);
                self.error(Diagnostic::new(message, written.span).help(format!("it may be {domain}")));
            }
        }
    }

    /// A default from an attribute of another enum goes by name. With no domain, nothing would refuse a strange one.
    fn check_borrowed_default(&mut self, field: &Field, written: &ast::Expr) {
        let (Role::Enum(own), Expr::Field(index)) = (field.role, field.default) else { return };
        let source = self.fields[index];
        let Role::Enum(other) = source.role else { return };
        if field.domain != Expr::Absent || field.when != Field::PLAIN.when {
            return;
        }
        let is_allowed = |name: &'static str| {
            source.domain == Expr::Absent
                || is_literal(&source.domain)
                    && Variant::unknown(&NO_OP).eval(&source.domain).admits(&Value::Word(name))
        };
        let mut names = other.cases.iter().map(|case| case.name);
        if let Some(name) = names.find(|name| is_allowed(name) && own.cases.iter().all(|case| case.name != *name)) {
            let message = format!("expected a case of `{}`, found a case of `{}`", own.name, other.name);
            self.error(
                Diagnostic::new(message, written.span)
                    .label(format!("this may be `{name}`, which `{}` lacks", own.name))
                    .help(format!(
                        "choose a case for it with `match`, or list the values of `{}` after `in`",
                        field.name
                    )),
            );
        }
    }

    fn check_clauses(&mut self, declared: &ast::Field, field: &Field, has_domain: bool) {
        let choosable = matches!(field.role, Role::Int | Role::Enum(_));
        let problem = if declared.tied && !field.is_result() {
            "only a result can be tied with `=`; give this field a type after `:`"
        } else if declared.count.is_some() && field.is_attribute() {
            "an attribute has no count"
        } else if declared.default.is_some() && (!choosable || declared.optional) {
            "only an `int` or enum attribute that is not optional takes a default"
        } else if has_domain && !choosable && !matches!(field.role, Role::Range | Role::Type | Role::Operand) {
            "`in` goes with an `int`, `range`, `type` or enum attribute, or an integer operand"
        } else if declared.optional && (field.is_result() || field.role == Role::Flag) {
            "`?` does not go with a flag, which is always optional, or a result, which takes `if`"
        } else {
            return;
        };
        self.error(Diagnostic::new(problem, declared.name.span));
    }

    fn attribute_role(&mut self, ty: &'a ast::Expr, field: &mut Field, env: &Env<'a>) -> Option<Role> {
        let word = match &ty.kind {
            // The example is what tests and the reference use.
            ExprKind::Call(word @ Word { text: "text", .. }, example) if example.len() == 1 => {
                field.ty = self.expr(&example[0], env, Kind::Text);
                return self.checker.one_of("attribute type", *word, &BUILT_IN_ATTRIBUTES);
            }
            _ => ty.word().filter(|word| word.text != "text"),
        };
        let Some(word) = word else {
            self.error(Diagnostic::new("expected an attribute type", ty.span).help(
                "write `flag`, `int`, `range`, `text(\"example\")`, `effects`, `type`, `types` or an enum's name",
            ));
            return None;
        };
        self.checker.link(word.span, |checker| {
            env.declaration(word.text).or_else(|| checker.declaration("Rust type", word.text, word.span))
        });
        if let Some(super::scope::Binding::Argument(argument, env)) = env.get(word.text) {
            return self.attribute_role(argument, field, env);
        }
        let built_in = BUILT_IN_ATTRIBUTES.into_iter().find(|(name, _)| *name == word.text);
        if let Some(role) = built_in.map(|(_, role)| role).or_else(|| self.checker.enumeration(word).map(Role::Enum)) {
            return Some(role);
        }
        let enums = self.checker.enums.iter().map(|declared| declared.info.name);
        let diagnostic = Diagnostic::new(format!("unknown attribute type `{}`", word.text), word.span)
            .suggest(word.text, BUILT_IN_ATTRIBUTES.into_iter().map(|(name, _)| name).chain(enums));
        let help = "write `flag`, `int`, `range` or the name of an enum that is declared or included";
        self.checker.missing(word, diagnostic.help(help));
        None
    }

    fn tied_result(&mut self, field: Field, operand: &ast::Expr, env: &Env<'a>) -> Field {
        let Some(index) = operand.word().and_then(|word| self.field_index(word, env)) else {
            return Field { role: Role::Result, ..field };
        };
        let source = self.fields[index];
        if !source.is_operand() || self.fields.iter().any(|field| field.role == Role::Tied(index)) {
            self.error(Diagnostic::new("a result is tied to an operand that has no other", operand.span));
        }
        let when = if source.is_required() { Expr::Bool(true) } else { Expr::Field(index) };
        Field { role: Role::Tied(index), ty: source.ty, count: source.count, when, ..field }
    }
}
