//! Checks `means` lines.

use super::{
    op::Draft,
    scope::{Env, Kind},
};
use crate::{diagnostic::Diagnostic, syntax::ast};
use nvvm_model::op::{Expr, Meaning, Means, Role};

impl<'a> Draft<'_, 'a> {
    pub(super) fn means(&mut self, line: &'a ast::Means, env: &Env<'a>) {
        let (name, when) = (line.meaning, self.condition(line.when.as_ref(), env));
        let Some(meaning) = self.checker.one_of("meaning", name, &Meaning::NAMED) else { return };
        let argument = match (meaning, &line.argument) {
            (Meaning::Packed, Some(element)) => self.expr(element, env, Kind::Any),
            (_, Some(number)) if meaning.is_of_range() && meaning != Meaning::Lane => self.expr(number, env, Kind::Int),
            (Meaning::Packed | Meaning::Reaches | Meaning::Thread | Meaning::Threads, None) | (_, Some(_)) => {
                let help = "write `packed(type)`, `thread(axis)` and its kin, `reaches(number)`, or the others bare";
                return self
                    .error(Diagnostic::new(format!("wrong arguments for `{}`", name.text), name.span).help(help));
            }
            (_, None) => Expr::Absent,
        };
        for field in &line.fields {
            let Some(index) = self.field_index(*field, env) else { continue };
            let declared = &mut self.fields[index];
            let (fits, subject) = match meaning {
                Meaning::Packed => (!declared.is_attribute(), "an operand or a result"),
                _ if meaning.is_of_range() => (declared.role == Role::Range, "a `range` attribute"),
                _ => (declared.is_operand(), "an operand"),
            };
            declared.means = [declared.means, &[Means { meaning, argument, when }]].concat().leak();
            if !fits {
                self.error(Diagnostic::new(format!("`{}` is said only of {subject}", name.text), field.span));
            }
        }
    }
}
