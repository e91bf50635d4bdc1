//! Checks an op's tables.

use super::{
    op::Draft,
    scope::{Env, Kind, Size},
    types::{Type, Want},
};
use crate::{
    diagnostic::Diagnostic,
    syntax::ast::{self, ExprKind},
};
use nvvm_model::{
    op::{Expr, Row, Table},
    support::counted,
};

impl<'a> Draft<'_, 'a> {
    pub(super) fn table(&mut self, table: &'a ast::Table, env: &Env<'a>) {
        let keys: Vec<Option<usize>> = table.keys.iter().map(|key| self.field_index(*key, env)).collect();
        let mut wants = Vec::new();
        for (key, index) in table.keys.iter().zip(&keys) {
            if index.is_some_and(|index| !self.fields[index].is_attribute()) {
                self.error(
                    Diagnostic::new("a table's keys are attributes", key.span)
                        .help("use `check` or `match` on an operand"),
                );
            }
            let name = index.and_then(|index| self.names.iter().find(|name| name.expr == Expr::Field(index)));
            let kind = name.map(|name| name.ty.kind()).filter(|kind| !matches!(kind, Kind::Any | Kind::Values));
            wants.push(kind.map_or(Kind::Word.into(), |kind| Want::compared_with(kind, key.span)));
        }
        let mut columns: Vec<(Option<Type>, Size)> = vec![(None, Size::default()); table.columns.len()];
        let mut rows = Vec::new();
        for (patterns, values, span) in &table.rows {
            self.checker.spend(patterns.len(), *span);
            if self.checker.has_given_up() {
                break;
            }
            if (patterns.len(), values.len()) != (keys.len(), columns.len()) {
                let message = format!(
                    "this row has {} and {}, but the table has {} and {}",
                    counted(patterns.len(), "key"),
                    counted(values.len(), "value"),
                    keys.len(),
                    columns.len()
                );
                self.error(Diagnostic::new(message, *span));
                continue;
            }
            let patterns: Vec<Expr> =
                patterns.iter().zip(&wants).map(|(pattern, want)| self.pattern(pattern, *want, env)).collect();
            let mut value = |(value, (all, total)): (&'a ast::Expr, &mut (Option<Type>, Size))| {
                let (value, ty, size) = self.checker.resolve(value, env, &self.names, Kind::Any);
                *all = Some(all.map_or(ty, |all| all.or(ty)));
                *total = Size { terms: total.terms + size.terms, depth: total.depth.max(size.depth) };
                value
            };
            let values: Vec<Expr> = values.iter().zip(&mut columns).map(&mut value).collect();
            rows.push(Row(patterns.leak(), values.leak()));
        }
        for (column, (name, (ty, size))) in table.columns.iter().zip(columns).enumerate() {
            // Finding the row is part of the cost, and of the depth.
            let size = Size { terms: size.terms + rows.len(), depth: size.depth + 1 };
            self.bind(
                *name,
                Expr::Column(self.tables.len(), column),
                ty.filter(|ty| !is_mixed(*ty)).unwrap_or(Type::one(Kind::Any, name.span)),
                size,
            );
        }
        self.tables.push(Table { keys: keys.into_iter().flatten().collect::<Vec<_>>().leak(), rows: rows.leak() });
    }

    fn pattern(&mut self, pattern: &'a ast::Expr, want: Want, env: &Env<'a>) -> Expr {
        match &pattern.kind {
            ExprKind::Word("_") => Expr::Absent,
            ExprKind::Word("absent") => Expr::Word("absent"),
            ExprKind::List(items) => {
                self.checker.spend(items.len(), pattern.span);
                Expr::List(items.iter().map(|item| self.pattern(item, want, env)).collect::<Vec<_>>().leak())
            }
            // A pattern sees no field, so a row can be judged from its keys alone.
            _ => self.checker.resolve(pattern, env, &[], want).0,
        }
    }
}

/// Whether a column's cells are of several kinds. Each use then means some of the rows, and only the keys tell which.
fn is_mixed(column: Type) -> bool {
    // A whole number among PTX versions is one of them.
    let kinds = column.outcomes().filter(|cell| cell.kind != Kind::Absent && !cell.is_false());
    let mut kinds = kinds.map(|cell| if cell.kind == Kind::Version { Kind::Int } else { cell.kind });
    kinds.next().is_some_and(|first| kinds.any(|kind| kind != first))
}
