//! Walks the operands and results of a compiler's own instruction.

/// What a value is to its instruction, with the name of the field that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueRole {
    /// The instruction uses it. The name is the one that an [`Access`](crate::Access) gives.
    Operand(&'static str),
    /// The instruction defines it.
    Result(&'static str),
}

/// An instruction of a compiler's own IR whose values can be listed and replaced. Derive it.
pub trait VisitValues {
    /// How the compiler names a value.
    type Id;

    /// Shows `visit` each operand and result, in the order of the instruction's fields.
    fn visit_values<'s>(&'s self, visit: impl FnMut(ValueRole, &'s Self::Id));

    /// Like [`visit_values`](Self::visit_values), and `visit` may replace each one.
    fn visit_values_mut(&mut self, visit: impl FnMut(ValueRole, &mut Self::Id));

    /// The values that it uses.
    fn operands(&self) -> Vec<&Self::Id> {
        those(self, |role| matches!(role, ValueRole::Operand(_)))
    }

    /// The values that it defines.
    fn results(&self) -> Vec<&Self::Id> {
        those(self, |role| matches!(role, ValueRole::Result(_)))
    }

    /// The value of the operand of this name, or its first if it has several.
    fn operand(&self, name: &str) -> Option<&Self::Id> {
        those(self, |role| matches!(role, ValueRole::Operand(own) if own == name)).into_iter().next()
    }
}

fn those<T: VisitValues + ?Sized>(instruction: &T, wanted: impl Fn(ValueRole) -> bool) -> Vec<&T::Id> {
    let mut found = Vec::new();
    instruction.visit_values(|role, id| found.extend(wanted(role).then_some(id)));
    found
}
