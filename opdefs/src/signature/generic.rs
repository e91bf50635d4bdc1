//! How the Rust types of an ordinary op follow from those of its arguments.

use nvvm_model::{
    OpInfo,
    op::{Expr, Func, Role},
};

/// The type parameters of a method that builds its op at once.
#[derive(PartialEq)]
pub struct Generics {
    /// The fields whose Rust types have a name, each with the earlier operand whose type it must have.
    pub named: Vec<(usize, Option<usize>)>,
    /// The result's type in terms of those names, if it has the type of a field.
    pub output: Option<String>,
}

/// The operand whose type an expression is.
fn typed_like(ty: Expr) -> Option<usize> {
    if let Expr::Call(Func::TypeOf, [Expr::Field(operand)]) = ty { Some(*operand) } else { None }
}

impl Generics {
    /// The type parameter of a field.
    pub fn name(field: usize) -> String {
        format!("T{field}")
    }

    /// `None` unless the op is ordinary, takes every field as an argument, and gives at most one value.
    pub fn of(op: &OpInfo) -> Option<Self> {
        let mut results = op.fields.iter().filter(|field| field.is_result());
        let result = results.next();
        let is_plain = op.fields.iter().all(|field| {
            !field.is_variadic()
                && field.when == Expr::Bool(true)
                && (field.is_required() || field.role == Role::Result)
        });
        if !op.is_ordinary() || !is_plain || results.next().is_some() {
            return None;
        }
        let leader = |index: usize| typed_like(op.fields[index].ty).filter(|leader| op.fields[*leader].is_operand());
        let all = || 0..op.fields.len();
        let is_named = |index: &usize| match op.fields[*index].role {
            Role::Operand => leader(*index).is_some() || all().any(|other| leader(other) == Some(*index)),
            role => role == Role::Type,
        };
        let named: Vec<_> = all().filter(is_named).map(|index| (index, leader(index))).collect();
        let output = result.and_then(|result| match (result.ty, typed_like(result.ty)) {
            (Expr::Field(ty), _) if op.fields[ty].role == Role::Type => Some(format!("{}::Value", Self::name(ty))),
            // The first of these operands that is no Rust number decides.
            (_, Some(first)) if named.contains(&(first, None)) => {
                let alike = named.iter().filter(|(index, leader)| *index == first || *leader == Some(first));
                let own = format!("{}::Value", Self::name(first));
                Some(alike.rev().fold(own, |later, (index, _)| format!("{}::Or<{later}>", Self::name(*index))))
            }
            _ => None,
        });
        Some(Self { named, output })
    }
}
