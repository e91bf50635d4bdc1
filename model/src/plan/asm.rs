//! Lowers to `llvm.inline_asm`: numbers the operands, and derives the constraints and flags.

use super::{
    Guards, Id, Main, Plan, call_attributes,
    statement::{asm_attributes, constraint},
};
use crate::{
    assembly,
    effects::EffectSet,
    op::{Expr, MARK_CLOSE, MARK_OPEN, Packing, Role, Scalar, Space, Ty, Value, Variant},
    support::comma_list,
};

impl EffectSet {
    /// Whether assembly with these effects needs `has_side_effects`: all that may not be merged freely.
    #[doc(hidden)]
    pub fn needs_side_effects(self) -> bool {
        !Self::INVARIANT.contains(self)
    }
}

/// One step from a type towards PTX registers.
enum Split {
    Register,
    /// Converts to this type with the first op, and back with the second.
    Convert(Ty, &'static str, &'static str),
    Lanes(u16, Ty),
    Members(u16, Ty),
}

fn split(ty: Ty) -> Split {
    let bitcast = |to: Ty| Split::Convert(to, "llvm.bitcast", "llvm.bitcast");
    match ty {
        Ty::Scalar(Scalar::Ptr(Space::Tensor)) => Split::Convert(Ty::I32, "llvm.ptrtoint", "llvm.inttoptr"),
        Ty::Scalar(Scalar::Int(8)) => Split::Convert(Ty::int(16), "llvm.zext", "llvm.trunc"),
        Ty::Scalar(Scalar::F16 | Scalar::Bf16) => bitcast(Ty::int(16)),
        Ty::Vector(lanes, scalar) if scalar.bits() >= 32 => Split::Lanes(lanes, Ty::Scalar(scalar)),
        Ty::Vector(..) if ty.bits() <= 32 => bitcast(Ty::int(ty.bits() as u8)),
        Ty::Vector(..) => bitcast(Ty::Vector((ty.bits() / 32) as u16, Scalar::Int(32))),
        Ty::Struct(count, ..) => Split::Members(count, ty.member()),
        _ => Split::Register,
    }
}

/// The registers that hold a value of this type.
pub fn registers(ty: Ty) -> Vec<Ty> {
    match split(ty) {
        Split::Register => vec![ty],
        Split::Convert(to, ..) => registers(to),
        Split::Lanes(count, part) | Split::Members(count, part) => registers(part).repeat(count.into()),
    }
}

impl Ty {
    /// LLVM's constraint for each register that holds a value of this type.
    #[doc(hidden)]
    pub fn constraints(self) -> Vec<&'static str> {
        registers(self).into_iter().map(constraint).collect()
    }
}

impl Plan {
    pub(super) fn lower_asm(&mut self, variant: &Variant, template: &Expr, assume: &Expr, guards: Guards) {
        let text = variant.text(template);
        let effects = variant.effects();
        let fields = || variant.fields().enumerate();
        // For each field, the operand numbers of each of its values.
        let mut numbers: Vec<Vec<Vec<usize>>> = vec![Vec::new(); variant.values.len()];
        let mut constraints: Vec<String> = Vec::new();
        let mut outputs: Vec<Ty> = Vec::new();
        let mut operands: Vec<Id> = Vec::new();

        for (index, (_, value)) in fields().filter(|(_, (field, _))| field.is_result()) {
            // A later statement may read an input after an earlier one has written a result. Braces ask for the same.
            let early = text.starts_with('{') || assembly::statement_count(&text) > 1;
            for ty in value.types() {
                let first = outputs.len();
                outputs.extend(registers(*ty));
                let sign = if early { "=&" } else { "=" };
                constraints.extend(outputs[first..].iter().map(|register| format!("{sign}{}", constraint(*register))));
                numbers[index].push((first..outputs.len()).collect());
            }
        }
        for (index, (_, value)) in fields().filter(|(_, (field, _))| field.is_operand()) {
            let tied = variant.op.fields.iter().position(|field| field.role == Role::Tied(index));
            for (element, ty) in value.types().iter().enumerate() {
                self.split_value(self.fields[index][element], *ty, &mut operands);
                let own = match tied {
                    Some(result) => {
                        constraints.extend(numbers[result][element].iter().map(usize::to_string));
                        numbers[result][element].clone()
                    }
                    None => {
                        let first = constraints.len();
                        constraints.extend(registers(*ty).into_iter().map(|register| constraint(register).to_string()));
                        (first..constraints.len()).collect()
                    }
                };
                numbers[index].push(own);
            }
        }
        constraints.extend(effects.touches_memory().then(|| "~{memory}".to_string()));

        let attributes =
            asm_attributes(&bind(&text, variant, &numbers), &constraints.join(","), effects.needs_side_effects());
        let main = Main { name: "llvm.inline_asm", operands, attributes, registers: outputs, packing: Packing::Auto };
        let mut registers = self.push_main(main, guards).into_iter();
        for (index, (_, value)) in fields().filter(|(_, (field, _))| field.is_result()) {
            self.fields[index] = value.types().iter().map(|ty| self.join_value(*ty, &mut registers)).collect();
        }
        if let (Value::Range(first, last, _), Some(&result)) = (variant.eval(assume), self.outputs(variant).first()) {
            self.assume_range(result, first, last);
        }
    }

    fn split_value(&mut self, value: Id, ty: Ty, out: &mut Vec<Id>) {
        match split(ty) {
            Split::Register => out.push(value),
            Split::Convert(to, op, _) => {
                let converted = self.value(op, &[value], vec![], to);
                self.split_value(converted, to, out);
            }
            Split::Lanes(count, lane) => {
                for index in 0..count {
                    let index = self.constant(Ty::I32, index.into());
                    out.push(self.value("llvm.extractelement", &[value, index], vec![], lane));
                }
            }
            Split::Members(count, member) => {
                for index in 0..count {
                    let part = self.extract_member(value, index.into(), member);
                    self.split_value(part, member, out);
                }
            }
        }
    }

    fn join_value(&mut self, ty: Ty, registers: &mut dyn Iterator<Item = Id>) -> Id {
        match split(ty) {
            Split::Register => registers.next().unwrap_or_default(),
            Split::Convert(from, _, op) => {
                let value = self.join_value(from, registers);
                self.value(op, &[value], vec![], ty)
            }
            Split::Lanes(count, lane) => {
                (0..count).fold(self.value("llvm.mlir.poison", &[], vec![], ty), |whole, index| {
                    let lane = self.join_value(lane, registers);
                    let index = self.constant(Ty::I32, index.into());
                    self.value("llvm.insertelement", &[whole, lane, index], vec![], ty)
                })
            }
            Split::Members(count, member) => {
                let members: Vec<Id> = (0..count).map(|_| self.join_value(member, registers)).collect();
                self.pack(&members, &ty.mlir())
            }
        }
    }

    /// Assembly cannot carry a range, so an assumption states it.
    fn assume_range(&mut self, value: Id, first: i64, last: i64) {
        const UNSIGNED_AT_MOST: &str = "7 : i64";
        let ty = Ty::from_mlir(&self.types[value]);
        let (start, span) = (self.constant(ty, first), self.constant(ty, last.wrapping_sub(first)));
        let offset = self.value("llvm.sub", &[value, start], vec![], ty);
        let inside = self.value("llvm.icmp", &[offset, span], vec![("predicate", UNSIGNED_AT_MOST.into())], Ty::I1);
        self.push("llvm.intr.assume", vec![inside], call_attributes(1).split_off(1), vec![]);
    }
}

/// Replaces each mark with LLVM's operand numbers. Any `$` of the text's own stays text.
fn bind(text: &str, variant: &Variant, numbers: &[Vec<Vec<usize>>]) -> String {
    let text = text.replace('$', "$$");
    let mut pieces = text.split(MARK_OPEN);
    let mut out = pieces.next().unwrap_or_default().to_string();
    for (mark, rest) in pieces.filter_map(|piece| piece.split_once(MARK_CLOSE)) {
        let (field, element) = mark.split_once('#').unwrap_or((mark, ""));
        let field: usize = field.parse().unwrap_or_default();
        let (registers, braced) = match element.parse::<usize>() {
            Ok(element) => (numbers[field][element].clone(), false),
            Err(_) => (numbers[field].concat(), variant.op.fields[field].is_variadic()),
        };
        // `${1}` keeps a digit that follows out of the number.
        let fenced = rest.starts_with(|c: char| c.is_ascii_digit());
        let list = comma_list(
            registers.iter().map(|number| if fenced { format!("${{{number}}}") } else { format!("${number}") }),
        );
        out += &if braced || registers.len() > 1 { format!("{{{list}}}") } else { list };
        out += rest;
    }
    out
}
