//! The MLIR ops that one variant becomes, as data. The builders create them and the generated
//! tests print them, so the two cannot differ.

mod asm;
mod guard;
mod inputs;
mod print;
mod statement;

pub use guard::{BLOCK_TAG, CONVERGENCE_MARKER, Guard, Guards, TAG_HOLDER};
pub use inputs::{Source, in_words};
pub use print::quote;

use crate::{
    error::{Error, ErrorKind, Result},
    op::{Expr, Form, Packing, Scalar, Ty, Value, Variant},
    support::comma_list,
};

/// An SSA value: an index into `Plan::types`.
pub type Id = usize;

pub type Attributes = Vec<(&'static str, String)>;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The MLIR type of each value: the inputs first, then each step's results in turn.
    pub types: Vec<String>,
    pub inputs: usize,
    pub steps: Vec<Step>,
    /// The index of the step that is the op itself.
    pub main: usize,
    /// The values of each field, operands and results alike.
    pub fields: Vec<Vec<Id>>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub name: &'static str,
    pub operands: Vec<Id>,
    pub attributes: Attributes,
    pub results: std::ops::Range<Id>,
}

/// The op itself, before guards go round it.
struct Main {
    name: &'static str,
    operands: Vec<Id>,
    attributes: Attributes,
    registers: Vec<Ty>,
    packing: Packing,
}

impl Plan {
    /// A plan with inputs of these MLIR types and no step yet.
    pub fn with_inputs(types: Vec<String>) -> Self {
        Self { inputs: types.len(), types, ..Self::default() }
    }

    /// Plans a resolved variant with the guards that it needs.
    pub fn new(variant: &Variant) -> Result<Self> {
        Self::guarded(variant, variant.guards())
    }

    /// Plans a resolved variant with just these guards.
    pub fn guarded(variant: &Variant, guards: Guards) -> Result<Self> {
        let index = variant.lowering_index().ok_or_else(|| {
            Error::new(ErrorKind::Argument, format!("no lowering applies to {variant}"))
                .with_help("end the definition's lowerings with one that has no condition")
        })?;
        Ok(Self::lowered(variant, &variant.op.lowerings[index].form, guards))
    }

    /// Plans a resolved variant in one of its forms.
    pub fn lowered(variant: &Variant, form: &Form, guards: Guards) -> Self {
        let mut plan = Self::default();
        for (field, value) in variant.fields() {
            let first = plan.types.len();
            if field.is_operand() {
                plan.types.extend(value.types().iter().map(|ty| ty.mlir()));
            }
            plan.fields.push((first..plan.types.len()).collect());
        }
        plan.inputs = plan.types.len();
        let (name, groups, attributes, packing) = match *form {
            Form::Asm { ref text, ref assume } => {
                plan.lower_asm(variant, text, assume, guards);
                return plan;
            }
            Form::Dialect { name, operands, attributes, segments, packing } => {
                let groups = plan.operand_groups(variant, operands);
                let mut attributes: Attributes = attributes
                    .iter()
                    .filter_map(|(name, expr)| Some((*name, attribute_text(&variant.eval(expr))?)))
                    .collect();
                if segments {
                    attributes.push(segment_sizes(groups.iter().map(Vec::len)));
                }
                (name, groups, attributes, packing)
            }
            Form::Intrinsic { ref name, operands } => {
                let groups = plan.operand_groups(variant, operands);
                let mut attributes = call_attributes(groups.iter().map(Vec::len).sum());
                attributes.insert(0, ("intrin", quote(&variant.text(name))));
                ("llvm.call_intrinsic", groups, attributes, Packing::Auto)
            }
        };
        let main = Main { name, operands: groups.concat(), attributes, registers: result_types(variant), packing };
        let mut values = plan.push_main(main, guards).into_iter();
        for (index, (_, value)) in variant.fields().enumerate().filter(|(_, (field, _))| field.is_result()) {
            plan.fields[index] = values.by_ref().take(value.types().len()).collect();
        }
        plan
    }

    fn operand_groups(&mut self, variant: &Variant, operands: &[Expr]) -> Vec<Vec<Id>> {
        let mut group = |expr: &Expr| match variant.eval(expr) {
            Value::Regs(regs) => self.fields[regs.field].clone(),
            Value::Constant(ty, value) => vec![self.constant(ty, value)],
            _ => Vec::new(),
        };
        operands.iter().map(&mut group).collect()
    }

    /// Adds the op between its guards, and gives one value for each of its registers.
    fn push_main(&mut self, mut main: Main, guards: Guards) -> Vec<Id> {
        let types = main.packing.mlir_results(&main.registers);
        if let Some(anchored) = self.guard_before(guards, main.operands.first().copied()) {
            main.operands[0] = anchored;
        }
        self.main = self.steps.len();
        let results = self.push(main.name, main.operands, main.attributes, types);
        self.guard_after(guards, main.registers.first().map(|ty| (results.start, *ty)));
        if !main.packing.packs(main.registers.len()) {
            return results.collect();
        }
        main.registers.iter().enumerate().map(|(index, ty)| self.extract_member(results.start, index, *ty)).collect()
    }

    pub fn push(
        &mut self,
        name: &'static str,
        operands: Vec<Id>,
        attributes: Attributes,
        types: Vec<String>,
    ) -> std::ops::Range<Id> {
        let results = self.types.len()..self.types.len() + types.len();
        self.types.extend(types);
        self.steps.push(Step { name, operands, attributes, results: results.clone() });
        results
    }

    /// Adds a step with one result.
    pub fn value(&mut self, name: &'static str, operands: &[Id], attributes: Attributes, ty: Ty) -> Id {
        self.push(name, operands.to_vec(), attributes, vec![ty.mlir()]).start
    }

    pub fn constant(&mut self, ty: Ty, value: i64) -> Id {
        let text = attribute_text(&Value::Constant(ty, value)).unwrap_or_default();
        self.value("llvm.mlir.constant", &[], vec![("value", text)], ty)
    }

    pub fn extract_member(&mut self, from: Id, index: usize, ty: Ty) -> Id {
        self.value("llvm.extractvalue", &[from], vec![position(index)], ty)
    }

    /// Builds a struct from its members.
    pub fn pack(&mut self, members: &[Id], ty: &str) -> Id {
        let empty = self.push("llvm.mlir.poison", vec![], vec![], vec![ty.into()]).start;
        members.iter().enumerate().fold(empty, |whole, (index, member)| {
            self.push("llvm.insertvalue", vec![whole, *member], vec![position(index)], vec![ty.into()]).start
        })
    }

    /// Makes the steps' operands and the fields name each value by its entry in `numbers`.
    pub fn renumber_uses(&mut self, numbers: &[Id]) {
        let used = self.steps.iter_mut().map(|step| &mut step.operands).chain(&mut self.fields);
        used.flatten().for_each(|id| *id = numbers[*id]);
    }

    /// The values of the results, in order.
    pub fn outputs(&self, variant: &Variant) -> Vec<Id> {
        let results = variant.op.fields.iter().zip(&self.fields).filter(|(field, _)| field.is_result());
        results.flat_map(|(_, ids)| ids.iter().copied()).collect()
    }
}

impl Packing {
    fn packs(self, registers: usize) -> bool {
        match self {
            Self::Auto => registers > 1,
            Self::Packed => registers > 0,
            Self::Unpacked => false,
        }
    }

    /// The MLIR result types of an op that gives these registers.
    pub fn mlir_results(self, registers: &[Ty]) -> Vec<String> {
        if self.packs(registers.len()) {
            vec![Ty::mlir_struct(registers)]
        } else {
            registers.iter().map(|ty| ty.mlir()).collect()
        }
    }
}

/// The type of each value that a resolved variant gives.
pub fn result_types(variant: &Variant) -> Vec<Ty> {
    variant
        .fields()
        .filter(|(field, _)| field.is_result())
        .flat_map(|(_, value)| value.types().iter().copied())
        .collect()
}

/// A value as an MLIR attribute; `None` to leave the attribute out.
pub fn attribute_text(value: &Value) -> Option<String> {
    Some(match value {
        Value::Case(info, index) => info.cases[*index].mlir.to_string(),
        Value::Int(value) => format!("{value} : i32"),
        Value::Constant(Ty::I1, value) => (*value != 0).to_string(),
        Value::Constant(ty @ Ty::Scalar(Scalar::F32 | Scalar::F64), bits) => format!("{bits:#X} : {ty}"),
        Value::Constant(ty @ Ty::Scalar(half @ (Scalar::F16 | Scalar::Bf16)), bits) => {
            format!("{} : {ty}", inputs::half_text(*half, f64::from_bits(bits.cast_unsigned())))
        }
        Value::Constant(ty, value) => format!("{value} : {ty}"),
        Value::Bool(value) => value.to_string(),
        Value::Text(text) => text.to_string(),
        Value::Word(word) => word.to_string(),
        Value::Type(ty) => ty.mlir(),
        _ => return None,
    })
    .filter(|text| !text.is_empty())
}

fn position(index: usize) -> (&'static str, String) {
    ("position", format!("array<i64: {index}>"))
}

fn segment_sizes(sizes: impl IntoIterator<Item = usize>) -> (&'static str, String) {
    ("operandSegmentSizes", format!("array<i32: {}>", comma_list(sizes)))
}

/// What a call with so many arguments and no operand bundle must carry.
pub fn call_attributes(arguments: usize) -> Attributes {
    vec![segment_sizes([arguments, 0]), ("op_bundle_sizes", "array<i32>".into())]
}
