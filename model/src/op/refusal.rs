//! Checks a variant's fields, and explains a refusal.

use super::{Expr, Regs, Role, Ty, Value, Variant};
use crate::{
    error::{Error, ErrorKind},
    support::comma_list,
};

/// Why a variant is refused. Cheap, since a search meets many; `Variant::explain` words it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Refusal {
    pub field: usize,
    rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Rule {
    Missing,
    Inapplicable,
    Domain,
    Type,
    Count,
    Table,
    Constraint(usize),
}

impl Variant {
    /// Fills in defaults and result types, and checks everything but the target.
    pub fn resolve(&mut self) -> Result<(), Refusal> {
        for index in 0..self.values.len() {
            self.complete(index);
            self.check_field(index)?;
        }
        self.check_constraints()
    }

    /// Checks one field against the fields before it.
    pub fn check_field(&self, index: usize) -> Result<(), Refusal> {
        let refuse = |rule: Rule| Err(Refusal { field: index, rule });
        let (field, value) = (&self.op.fields[index], &self.values[index]);
        let rejects = |allowed: &Expr, value: &Value| self.rejects(allowed, value);
        if field.is_result() {
            // A result that is tied to an operand of unknown type has that type too.
            return if value.types().iter().all(|ty| *ty == Ty::Unknown || ty.fits_registers()) {
                Ok(())
            } else {
                refuse(Rule::Type)
            };
        }
        match (self.holds(&field.when), value) {
            (_, Value::Unknown) => {}
            (Some(false), _) if value.truth() == Some(true) => return refuse(Rule::Inapplicable),
            (Some(true), Value::Absent)
                if !field.optional && (!field.is_variadic() || rejects(&field.count, &Value::Int(0))) =>
            {
                return refuse(Rule::Missing);
            }
            (_, Value::Absent | Value::Bool(_)) => {}
            (_, Value::Regs(regs @ Regs { types, .. })) => {
                let count = Value::Int(types.len() as i64);
                if if field.is_variadic() { rejects(&field.count, &count) } else { types.len() != 1 } {
                    return refuse(Rule::Count);
                }
                let mut distinct = types.chunk_by(Ty::eq).map(|run| run[0]);
                if distinct.any(|ty| ty != Ty::Unknown && rejects(&field.ty, &Value::Type(ty))) {
                    return refuse(Rule::Type);
                }
                if field.domain != Expr::Absent
                    && regs.constants().flatten().any(|value| rejects(&field.domain, &Value::Int(value)))
                {
                    return refuse(Rule::Domain);
                }
            }
            _ if field.domain != Expr::Absent && rejects(&field.domain, value) => return refuse(Rule::Domain),
            _ => {}
        }
        let mut keyed = self.op.tables.iter().filter(|table| table.keys.contains(&index));
        if keyed.any(|table| !table.rows.iter().any(|row| self.row_fits(table, row, index + 1))) {
            return refuse(Rule::Table);
        }
        Ok(())
    }

    pub fn check_constraints(&self) -> Result<(), Refusal> {
        match self.op.constraints.iter().position(|constraint| self.holds(&constraint.holds) == Some(false)) {
            Some(index) => Err(Refusal { field: self.op.constraints[index].blames, rule: Rule::Constraint(index) }),
            None => Ok(()),
        }
    }

    /// Whether the definition says that no tool would refuse this.
    pub fn is_unenforced(&self, refusal: Refusal) -> bool {
        match refusal.rule {
            Rule::Constraint(index) => self.op.constraints[index].unenforced,
            _ => self.op.fields[refusal.field].unenforced,
        }
    }

    /// Words a refusal: the op, the field, the value given and what is allowed.
    pub fn explain(&self, refusal: Refusal) -> Error {
        let (field, value) = (&self.op.fields[refusal.field], &self.values[refusal.field]);
        let (op, name) = (self.op.name, field.name);
        let problem = match refusal.rule {
            Rule::Missing => format!("`{op}` needs `{name}`"),
            Rule::Inapplicable => format!("`{op}` takes no `{name}`, but it is {value}"),
            Rule::Constraint(index) => {
                format!("`{op}` cannot have `{name}` = {value}: {}", self.text(&self.op.constraints[index].message))
            }
            _ => format!("`{op}` cannot have `{name}` = {value}"),
        };
        let context = self.context(refusal);
        let message = if context.is_empty() { problem } else { format!("{problem} (with {context})") };
        let help = match refusal.rule {
            Rule::Inapplicable => format!("leave `{name}` out"),
            _ => match self.allowed(refusal) {
                Some(allowed) => format!("`{name}` may be {allowed}"),
                None => "change one of the other fields".into(),
            },
        };
        Error::new(ErrorKind::Argument, message).with_help(help).with_field(name)
    }

    /// The other fields that the broken rule depends on, with their values.
    fn context(&self, refusal: Refusal) -> String {
        let field = &self.op.fields[refusal.field];
        let mut involved = vec![false; self.values.len()];
        let rule = match refusal.rule {
            Rule::Missing | Rule::Inapplicable => field.when,
            Rule::Domain => field.domain,
            Rule::Type => field.ty,
            Rule::Count => field.count,
            Rule::Constraint(index) => self.op.constraints[index].holds,
            Rule::Table => {
                let keyed = self.op.tables.iter().filter(|table| table.keys.contains(&refusal.field));
                keyed.flat_map(|table| table.keys).for_each(|&key| involved[key] = key < refusal.field);
                Expr::Absent
            }
        };
        rule.each_field(self.op, &mut |index| involved[index] = index != refusal.field);
        let others = self.fields().zip(involved).filter(|((field, _), involved)| *involved && !field.is_result());
        comma_list(others.map(|((field, value), _)| format!("`{}` = {value}", field.name)))
    }

    fn allowed(&self, refusal: Refusal) -> Option<String> {
        let field = &self.op.fields[refusal.field];
        let declared = self.eval(&field.domain);
        let narrowed = matches!(refusal.rule, Rule::Table | Rule::Constraint(_));
        match field.role {
            Role::Operand if refusal.rule == Rule::Domain => return Some(declared.to_string()),
            Role::Int | Role::Range | Role::Type if !narrowed && declared != Value::Absent => {
                return Some(declared.to_string());
            }
            Role::Operand | Role::Result if !narrowed => {
                let ty = self.eval(&field.ty);
                return Some(if field.is_variadic() {
                    format!("{} x {ty}", self.eval(&field.count))
                } else {
                    ty.to_string()
                });
            }
            Role::Text | Role::Effects | Role::Types | Role::Result | Role::Tied(_) => return None,
            _ => {}
        }
        let mut trial = self.clone();
        let mut fitting = self.options(refusal.field);
        fitting.retain(|option| {
            trial.values[refusal.field] = option.clone();
            let mended = match refusal.rule {
                Rule::Constraint(index) => trial.holds(&self.op.constraints[index].holds) != Some(false),
                _ => true,
            };
            mended && trial.check_field(refusal.field).is_ok()
        });
        (!fitting.is_empty()).then(|| comma_list(fitting))
    }
}
