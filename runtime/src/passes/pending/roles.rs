//! What the definitions say of an op and of asynchronous results: whether it starts one, waits or reads.

use crate::{
    build::{dialects, value::type_of},
    ffi::mlir::Op,
    read::Reader,
};
use nvvm_model::op::{Expr, Role, Space, Ty, Value, Variant};

/// An op whose results are ready only after a wait.
#[derive(Clone, Copy)]
pub struct Source {
    pub name: &'static str,
    pub wait: &'static str,
    /// It works in the registers of an operand, as on an accumulator.
    pub in_place: bool,
    /// It is in assembly that no builder wrote.
    pub hand_written: bool,
}

/// The definitions behind one op: its own, or those of the instructions in its assembly.
pub struct Roles {
    variants: Vec<Variant>,
    /// It is not assembly, or a builder wrote it.
    native: bool,
    /// It has no instruction that the definitions do not know.
    known: bool,
}

fn tied_operand(variant: &Variant) -> Option<usize> {
    variant.op.fields.iter().find_map(|field| if let Role::Tied(operand) = field.role { Some(operand) } else { None })
}

/// A variant of a wait finishes results unless its definition forbids giving it any.
fn finishes_results(wait: &Variant) -> bool {
    tied_operand(wait).is_none_or(|operand| {
        let mut given = wait.clone();
        given.values[operand] = Value::regs(operand, [Ty::I32]);
        given.holds(&wait.op.fields[operand].when) != Some(false) && given.check_constraints().is_ok()
    })
}

impl Roles {
    pub fn of<'c>(op: Op<'c, '_>, reader: &Reader<'c>) -> Option<Self> {
        let Some(assembly) = reader.foreign_assembly(op) else {
            let own = reader.matched(op).map(|found| vec![found.variant.clone()]);
            let variants = own.or_else(|| Some(reader.intrinsic(op)?.variants.clone()))?;
            return Some(Self { variants, native: true, known: true });
        };
        let variants = assembly.instructions.iter().flat_map(|found| found.variants.iter().cloned()).collect();
        Some(Self {
            variants,
            native: false,
            known: assembly.instructions.iter().all(|found| !found.variants.is_empty()),
        })
    }

    /// Assembly that has its own wait gives results that are ready.
    pub fn source(&self) -> Option<Source> {
        self.variants.iter().enumerate().find_map(|(index, variant)| {
            let wait = variant.wait().filter(|_| variant.op.fields.iter().any(|field| field.is_result()))?;
            let waited = self.variants[index..].iter().any(|later| later.op.name == wait && finishes_results(later));
            (!waited).then(|| Source {
                name: variant.op.name,
                wait,
                in_place: tied_operand(variant).is_some(),
                hand_written: !self.native,
            })
        })
    }

    /// The names of its ops.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.variants.iter().map(|variant| variant.op.name)
    }

    /// Whether it finishes the results that need `wait`.
    pub fn finishes(&self, wait: &str) -> bool {
        self.variants.iter().any(|variant| variant.op.name == wait && finishes_results(variant))
    }

    /// Whether it gives its operands back unread, as a fence or empty assembly does.
    pub fn hands_back(&self) -> bool {
        self.known && self.variants.iter().all(|variant| variant.wait().is_none() && takes_anything(variant))
    }

    /// How it reads its operands. The next product on an accumulator needs no wait.
    pub fn reading(&self) -> Option<Reading> {
        let variant =
            self.variants.first().filter(|_| self.native && !self.source().is_some_and(|own| own.in_place))?;
        Some(if variant.effects().is_speculatable() { Reading::Movable } else { Reading::Ordered })
    }
}

fn takes_anything(variant: &Variant) -> bool {
    tied_operand(variant).is_some_and(|operand| variant.op.fields[operand].ty == Expr::Word("any"))
}

/// How an op that reads a value stands to a wait.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// Arithmetic, which the optimiser may move above the wait.
    Movable,
    /// It stays on its own side of the wait.
    Ordered,
}

/// How an op of another dialect reads its operands, if it is known to.
pub fn plain_reading(op: Op) -> Option<Reading> {
    if dialects::is_pure(op) || dialects::is_arithmetic(op) {
        return Some(Reading::Movable);
    }
    // Any other pointer may lead to a local variable, which the optimiser turns back into registers.
    let space = type_of(dialects::accessed(op)?).space()?;
    matches!(space, Space::Global | Space::Shared | Space::Cluster).then_some(Reading::Ordered)
}
