//! Finds the lowerings that an op of the IR could have come from.

use super::{Expr, Field, Form, OpInfo, Role, Variant, literal_pieces};
use rustc_hash::{FxHashMap, FxHashSet};

/// An op, and the index of one of its lowerings.
pub type Candidate = (&'static OpInfo, usize);

/// The lowerings that give one MLIR op.
#[derive(Default)]
pub struct Namesakes {
    pub candidates: Vec<Candidate>,
    /// Whether it can matter to any of them which constant an operand is.
    pub heed_constants: bool,
    /// Whether any of them carries a caller's assembly.
    pub take_text: bool,
}

#[derive(Default)]
pub struct Lowerings {
    pub dialect: FxHashMap<&'static str, Namesakes>,
    /// The MLIR ops that pure ordinary ops become.
    pub pure: FxHashSet<&'static str>,
    /// Each with the fixed start of its name or text.
    pub intrinsics: Vec<(String, Candidate)>,
    pub assembly: Vec<(String, Candidate)>,
}

impl OpInfo {
    /// Whether its caller writes its assembly.
    #[doc(hidden)]
    pub fn takes_text(&self) -> bool {
        self.fields.iter().any(|field| field.role == Role::Text)
    }
}

/// An operand's range may be limited, and any operand that is no field's own may be made from an attribute.
fn heeds_constants(op: &OpInfo, operands: &[Expr]) -> bool {
    let is_numeric = |field: &Field| match field.role {
        Role::Operand => field.domain != Expr::Absent,
        role => matches!(role, Role::Int | Role::Range),
    };
    let is_given = |operand: &Expr| matches!(*operand, Expr::Field(index) if op.fields[index].is_operand());
    op.fields.iter().any(is_numeric) || !operands.iter().all(is_given)
}

impl Lowerings {
    pub fn of(ops: &[&'static OpInfo]) -> Self {
        let mut all = Self::default();
        for &op in ops {
            let unknown = Variant::unknown(op);
            let start = |template| literal_pieces(&unknown.text(template)).next().unwrap_or_default().to_string();
            for (index, lowering) in op.lowerings.iter().enumerate() {
                match &lowering.form {
                    Form::Dialect { name, .. } if op.is_ordinary() => {
                        all.pure.extend(unknown.effects().is_pure().then_some(*name));
                    }
                    Form::Dialect { name, operands, .. } => {
                        let namesakes = all.dialect.entry(*name).or_default();
                        namesakes.candidates.push((op, index));
                        namesakes.heed_constants |= heeds_constants(op, operands);
                        namesakes.take_text |= op.takes_text();
                    }
                    Form::Intrinsic { name, .. } => all.intrinsics.push((start(name), (op, index))),
                    // The caller's own text would match any assembly.
                    Form::Asm { .. } if op.takes_text() => {}
                    Form::Asm { text, .. } => all.assembly.push((start(text), (op, index))),
                }
            }
        }
        all
    }
}
