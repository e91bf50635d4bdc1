//! Prints a use of an op, with the conversions between its types and the program's `i32`.

use super::{Dress, Function, GLOBAL};
use crate::programs::{
    ast::{OpUse, Operand, Spelling, is_known_to_llvm, operand_types},
    layout::{input_offset, part_of},
};
use nvvm_model::{
    EffectSet, Result,
    op::{Effect, Form, Lowering, Scalar, Ty, Value, Variant},
    plan::{Guards, Plan, result_types},
};
use std::cmp::Ordering;

/// Whether a form can stand for the variant. One that is never built need not have a place for
/// every field, and may need an operand that the variant leaves out.
fn says_all(lowering: &Lowering, variant: &Variant) -> bool {
    let (operands, attributes) = match lowering.form {
        Form::Dialect { operands, attributes, .. } => (operands, attributes),
        Form::Intrinsic { operands, .. } => (operands, &[][..]),
        Form::Asm { .. } => return false,
    };
    let mut mentioned = vec![false; variant.values.len()];
    for expr in operands.iter().chain(attributes.iter().map(|(_, expr)| expr)).chain([&lowering.when]) {
        expr.each_field(variant.op, &mut |field| mentioned[field] = true);
    }
    let is_plainest = |field: usize| variant.options(field).first() == Some(&variant.values[field]);
    let is_said = |field: usize| mentioned[field] || variant.op.fields[field].is_result() || is_plainest(field);
    variant.holds(&lowering.when) == Some(true)
        && (0..mentioned.len()).all(is_said)
        && operands.iter().all(|operand| variant.eval(operand) != Value::Absent)
}

/// The variant in an unsound form that its definition replaces, if it has one.
pub fn replaced_form(variant: &Variant) -> Option<Plan> {
    let lowering = variant.op.lowerings.iter().find(|lowering| !lowering.built && says_all(lowering, variant))?;
    Some(Plan::lowered(variant, &lowering.form, Guards::NONE))
}

fn bare(variant: &Variant, spelling: Spelling) -> Result<Plan> {
    // Effects that a caller states leave no trace but their guards, so without those it would be another program.
    if variant.effect_rules().any(|effect| matches!(effect, Effect::Declared(_))) {
        return Plan::new(variant);
    }
    let replaced = (spelling == Spelling::Replaced).then(|| replaced_form(variant)).flatten();
    let mut plan = replaced.map_or_else(|| Plan::guarded(variant, Guards::NONE), Ok)?;
    if spelling == Spelling::Unflagged {
        let attributes = &mut plan.steps[plan.main].attributes;
        attributes.retain(|(name, _)| *name != "has_side_effects");
        for (_, list) in attributes.iter_mut().filter(|(name, _)| *name == "constraints") {
            *list = list.replace(",~{memory}", "").replace("~{memory}", "");
        }
    }
    Ok(plan)
}

impl Function<'_> {
    /// Gives the names of the op's results.
    pub(super) fn op(&mut self, op: &OpUse, pending: &[String]) -> Result<Vec<String>> {
        let variant = &self.program.variants[op.variant];
        let mut plan = if self.dress == Dress::Bare { bare(variant, op.spelling) } else { Plan::new(variant) }?;
        if self.block_tag().is_some() && variant.lowering().is_some_and(|lowering| variant.needs_block_tag(lowering)) {
            plan = plan.tagged(self.block);
        }
        let operands = op.operands.iter().zip(operand_types(variant)).map(|(operand, ty)| match *operand {
            Operand::Input(number) => self.input(ty, number, variant.effects()),
            Operand::Value(value) => {
                let value = self.value(value);
                self.convert(value, Ty::I32, ty)
            }
            Operand::Constant(constant) => self.hoist(format!("llvm.mlir.constant({constant} : {ty}) : {ty}")),
            Operand::Pending(index) => pending[index].clone(),
        });
        let operands: Vec<String> = operands.collect();
        let names = plan.print(&operands, &(self.fresh("o") + "_"), &mut self.text);
        let results: Vec<String> = plan.outputs(variant).into_iter().map(|id| names[id].clone()).collect();
        if let Some(taken) = op.result {
            let (result, ty) = (results[taken.result].clone(), result_types(variant)[taken.result]);
            self.variables[taken.to] = match is_known_to_llvm(variant) {
                true => self.part_through_memory(&result, ty, taken.part),
                false => self.part(result, ty, taken.part),
            };
        }
        Ok(results)
    }

    fn input(&mut self, ty: Ty, number: usize, effects: EffectSet) -> String {
        if ty == Ty::I1 {
            let byte = self.input(Ty::int(8), number, effects);
            return self.hoist(format!("llvm.trunc {byte} : i8 to i1"));
        }
        let address = self.address("%inputs", GLOBAL, input_offset(ty, number, effects));
        self.hoist(format!("llvm.load volatile {address} : {GLOBAL} -> {} // input {number}", ty.mlir()))
    }

    /// Converts between two types of the same size, or cuts or widens an integer.
    fn convert(&mut self, value: String, from: Ty, to: Ty) -> String {
        let op = match from.bits().cmp(&to.bits()) {
            _ if from == to => return value,
            _ if from.space().is_some() => "ptrtoint",
            Ordering::Less => "zext",
            Ordering::Equal => "bitcast",
            Ordering::Greater => "trunc",
        };
        self.define(&format!("llvm.{op} {value} : {} to {}", from.mlir(), to.mlir()))
    }

    fn part(&mut self, value: String, ty: Ty, part: usize) -> String {
        if let Ty::Struct(..) = ty {
            let member = self.define(&format!("llvm.extractvalue {value}[{part}] : {}", ty.mlir()));
            return self.part(member, ty.member(), 0);
        }
        if ty.bits() <= 32 || ty.space().is_some() {
            let integer = Ty::int(ty.bits() as u8);
            let value = self.convert(value, ty, integer);
            return if ty.bits() > 32 {
                self.part(value, integer, part)
            } else {
                self.convert(value, integer, Ty::I32)
            };
        }
        let words = Ty::Vector((ty.bits() / 32) as u16, Scalar::Int(32));
        let (value, index) =
            (self.convert(value, ty, words), self.hoist(format!("llvm.mlir.constant({part} : i32) : i32")));
        self.define(&format!("llvm.extractelement {value}[{index} : i32] : {}", words.mlir()))
    }

    fn part_through_memory(&mut self, value: &str, ty: Ty, part: usize) -> String {
        self.line(&format!("llvm.store volatile {value}, %scratch : {}, {GLOBAL}", ty.mlir()));
        let (offset, bits) = part_of(ty, part);
        let address = self.address("%scratch", GLOBAL, offset);
        let loaded = self.define(&format!("llvm.load volatile {address} : {GLOBAL} -> i{bits}"));
        self.convert(loaded, Ty::int(bits as u8), Ty::I32)
    }
}
