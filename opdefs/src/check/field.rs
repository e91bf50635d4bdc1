//! Checks what declares a name in an op: fields, lets and tables.

use super::{
    condition::is_literal,
    expr::call,
    op::Draft,
    scope::{Env, Kind, NO_OP, Name, Size},
};
use crate::{
    diagnostic::Diagnostic,
    limits::MAX_FIELDS,
    names,
    syntax::ast::{self, ExprKind, Member, Word},
};
use nvvm_model::op::{Expr, Field, Func, Role, Row, Table, Variant};

/// A builder's and a view's own members.
const RESERVED_FIELDS: [&str; 2] = ["build", "operation"];
const BUILT_IN_ATTRIBUTES: [(&str, Role); 6] = [
    ("flag", Role::Flag),
    ("int", Role::Int),
    ("range", Role::Range),
    ("text", Role::Text),
    ("effects", Role::Effects),
    ("types", Role::Types),
];

/// Splits `int in 0..=7` into the type and the domain.
fn split_domain(ty: &ast::Expr) -> (&ast::Expr, Option<&ast::Expr>) {
    match &ty.kind {
        ExprKind::Call(Word { text: "in", .. }, sides) => (&sides[0], sides.get(1)),
        _ => (ty, None),
    }
}

fn kind_of(role: Role) -> Kind {
    match role {
        Role::Flag => Kind::Bool,
        Role::Int => Kind::Int,
        Role::Text => Kind::Text,
        Role::Types => Kind::Type,
        Role::Enum(info) => Kind::Enum(info),
        Role::Range | Role::Effects => Kind::Any,
        Role::Operand | Role::Result | Role::Tied(_) => Kind::Values,
    }
}

impl<'a> Draft<'_, 'a> {
    pub(super) fn declare(&mut self, member: &'a Member, env: &Env<'a>) {
        match member {
            Member::Field(field) => self.field(field, env),
            Member::Table(table) => self.table(table, env),
            Member::Let(name, value) => {
                let (value, kind, size) = self.checker.resolve(value, env, &self.names, Kind::Any);
                self.bind(*name, Expr::Let(self.lets.len()), kind, size);
                self.lets.push(value);
            }
            _ => {}
        }
    }

    fn bind(&mut self, name: Word, expr: Expr, kind: Kind, size: Size) {
        if self.names.iter().any(|known| names::same_in_rust(known.text, name.text)) {
            let diagnostic =
                Diagnostic::new(format!("`{}` has two things named `{}`", self.name, name.text), name.span);
            self.error(diagnostic.help("rename one; a class that the op uses may declare the other"));
        }
        self.names.push(Name { text: name.text, expr, kind, size });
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
        let mut kind = Kind::Values;
        match declared.keyword.text {
            "attr" => {
                let role = self.attribute_role(ty, &mut field, env);
                field.role = role.unwrap_or(Role::Flag);
                kind = role.map_or(Kind::Word, kind_of);
            }
            "result" if declared.tied => field = self.tied_result(field, ty, env),
            keyword => {
                field.role = if keyword == "result" { Role::Result } else { Role::Operand };
                field.ty = self.expr(ty, env, Kind::Type);
            }
        }
        let value_kind = if field.is_attribute() && field.role != Role::Range { kind } else { Kind::Int };
        field.domain = match (domain, field.role) {
            (Some(domain), _) => self.expr(domain, env, value_kind),
            (None, Role::Int | Role::Range) => call(Func::Range, vec![Expr::Int(0), Expr::Int(i32::MAX.into())]),
            _ => Expr::Absent,
        };
        if let Some(default) = &declared.default {
            field.default = self.expr(default, env, value_kind);
            self.check_default(&field, default);
        }
        if let Some(count) = &declared.count {
            field.count = self.expr(count, env, Kind::Int);
        }
        if let Some(when) = &declared.when {
            field.when = self.expr(when, env, Kind::Bool);
        }
        self.check_clauses(declared, &field, domain.is_some());
        self.bind(name, Expr::Field(self.fields.len()), kind, Size::default());
        self.fields.push(field);
        self.def.field_docs.push(self.checker.doc_text(&declared.doc, env, name.span));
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

    fn check_clauses(&mut self, declared: &ast::Field, field: &Field, has_domain: bool) {
        let choosable = matches!(field.role, Role::Int | Role::Enum(_));
        let problem = if declared.tied && !field.is_result() {
            "only a result can be tied with `=`; give this field a type after `:`"
        } else if declared.count.is_some() && field.is_attribute() {
            "an attribute has no count"
        } else if declared.default.is_some() && (!choosable || declared.optional) {
            "only an `int` or enum attribute that is not optional takes a default"
        } else if has_domain && !choosable && field.role != Role::Range && (!field.is_operand() || field.is_variadic())
        {
            "`in` goes with an `int`, `range` or enum attribute, or a single integer operand"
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
            self.error(
                Diagnostic::new("expected an attribute type", ty.span)
                    .help("write `flag`, `int`, `range`, `text(\"example\")`, `effects`, `types` or an enum's name"),
            );
            return None;
        };
        if let Some(super::scope::Binding::Argument(argument, env)) = env.get(word.text) {
            return self.attribute_role(argument, field, env);
        }
        let enums = self.checker.enums.iter().map(|declared| (declared.info.name, Role::Enum(declared.info)));
        let mut known = BUILT_IN_ATTRIBUTES.into_iter().chain(enums);
        if let Some((_, role)) = known.clone().find(|(name, _)| *name == word.text) {
            return Some(role);
        }
        let diagnostic = Diagnostic::new(format!("unknown attribute type `{}`", word.text), word.span)
            .suggest(word.text, known.by_ref().map(|(name, _)| name));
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

    fn table(&mut self, table: &'a ast::Table, env: &Env<'a>) {
        let keys: Vec<Option<usize>> = table.keys.iter().map(|key| self.field_index(*key, env)).collect();
        let mut kinds = Vec::new();
        for (key, index) in table.keys.iter().zip(&keys) {
            if index.is_some_and(|index| !self.fields[index].is_attribute()) {
                self.error(
                    Diagnostic::new("a table's keys are attributes", key.span)
                        .help("use `check` or `match` on an operand"),
                );
            }
            kinds.push(
                index
                    .and_then(|index| self.names.iter().find(|name| name.expr == Expr::Field(index)))
                    .map_or(Kind::Word, |name| name.kind),
            );
        }
        let mut columns: Vec<(Option<Kind>, Size)> = vec![(None, Size::default()); table.columns.len()];
        let mut rows = Vec::new();
        for (patterns, values, span) in &table.rows {
            self.checker.spend(patterns.len(), *span);
            if self.checker.has_given_up() {
                break;
            }
            if (patterns.len(), values.len()) != (keys.len(), columns.len()) {
                let message = format!(
                    "this row has {} keys and {} values, but the table has {} and {}",
                    patterns.len(),
                    values.len(),
                    keys.len(),
                    columns.len()
                );
                self.error(Diagnostic::new(message, *span));
                continue;
            }
            let patterns: Vec<Expr> =
                patterns.iter().zip(&kinds).map(|(pattern, kind)| self.pattern(pattern, *kind, env)).collect();
            let mut value = |(value, (all, total)): (&'a ast::Expr, &mut (Option<Kind>, Size))| {
                let (value, kind, size) = self.checker.resolve(value, env, &self.names, Kind::Any);
                *all = Some(if all.is_none_or(|all| all == kind) { kind } else { Kind::Any });
                *total = Size { terms: total.terms + size.terms, depth: total.depth.max(size.depth) };
                value
            };
            let values: Vec<Expr> = values.iter().zip(&mut columns).map(&mut value).collect();
            rows.push(Row(patterns.leak(), values.leak()));
        }
        for (column, (name, (kind, size))) in table.columns.iter().zip(columns).enumerate() {
            // Finding the row is part of the cost, and of the depth.
            let size = Size { terms: size.terms + rows.len(), depth: size.depth + 1 };
            self.bind(*name, Expr::Column(self.tables.len(), column), kind.unwrap_or(Kind::Any), size);
        }
        self.tables.push(Table { keys: keys.into_iter().flatten().collect::<Vec<_>>().leak(), rows: rows.leak() });
    }

    fn pattern(&mut self, pattern: &'a ast::Expr, kind: Kind, env: &Env<'a>) -> Expr {
        match &pattern.kind {
            ExprKind::Word("_") => Expr::Absent,
            ExprKind::Word("absent") => Expr::Word("absent"),
            ExprKind::List(items) => {
                self.checker.spend(items.len(), pattern.span);
                Expr::List(items.iter().map(|item| self.pattern(item, kind, env)).collect::<Vec<_>>().leak())
            }
            // A pattern sees no field, so a row can be judged from its keys alone.
            _ => self.checker.resolve(pattern, env, &[], kind).0,
        }
    }
}
