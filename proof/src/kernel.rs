//! Writes small kernels around a plan.

use crate::libdevice;
use nvvm_model::{
    op::{Effect, Space, Ty, Value, Variant},
    plan::{CONVERGENCE_MARKER, Plan},
};
use std::collections::BTreeSet;

/// Marks the body of a kernel that must say how many registers it starts with.
const RESIZES_REGISTERS: &str = "// This kernel resizes its registers.";

/// A kernel whose one parameter, `%io`, is the source of all inputs and the sink of all results.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    pub name: String,
    pub body: String,
}

impl Kernel {
    /// One use of the op, with every result stored.
    pub fn once(name: String, variant: &Variant, plan: &Plan) -> Self {
        let mut writer = Writer::new(variant, plan);
        let results = writer.op();
        writer.keep(&results);
        writer.finish(&name)
    }

    pub fn text(&self) -> String {
        let limit = if self.body.contains(RESIZES_REGISTERS) { ", nvvm.maxnreg = 255 : i32" } else { "" };
        format!("llvm.func @{}(%io: !llvm.ptr<1>) attributes {{nvvm.kernel{limit}}} {{\n{}}}\n", self.name, self.body)
    }

    pub(super) fn declarations(kernels: &[&Self]) -> String {
        let guarded = kernels.iter().any(|kernel| kernel.body.contains(CONVERGENCE_MARKER));
        let calling = kernels.iter().filter(|kernel| libdevice::is_needed(&kernel.body));
        let mut declarations: BTreeSet<String> =
            calling.flat_map(|kernel| kernel.body.lines()).filter_map(libdevice::declaration).collect();
        declarations.extend(guarded.then(|| format!("llvm.func @{CONVERGENCE_MARKER}()\n")));
        declarations.into_iter().collect()
    }
}

/// The kernels, after the declarations that they need.
pub fn module_text(kernels: &[&Kernel]) -> String {
    kernels.iter().fold(Kernel::declarations(kernels), |text, kernel| text + &kernel.text())
}

/// An SSA name and its MLIR type.
pub(super) type Named = (String, String);

pub(super) struct Writer<'a> {
    variant: &'a Variant,
    plan: &'a Plan,
    inputs: Vec<String>,
    body: String,
    uses: u8,
    /// How many blocks have been started after the first.
    block: usize,
    names: usize,
}

impl<'a> Writer<'a> {
    pub fn without_inputs(variant: &'a Variant, plan: &'a Plan) -> Self {
        Self { variant, plan, inputs: Vec::new(), body: String::with_capacity(2048), uses: 0, block: 0, names: 0 }
    }

    /// Names the next value of the op's operands.
    pub fn push_input(&mut self, name: String) {
        self.inputs.push(name);
    }

    /// Starts with the op's operands, loaded so that no optimiser can know them.
    pub fn new(variant: &'a Variant, plan: &'a Plan) -> Self {
        let mut writer = Self::without_inputs(variant, plan);
        if variant.effect_rules().any(|effect| effect == Effect::ResizesRegisters) {
            writer.line(RESIZES_REGISTERS);
        }
        for (_, value) in variant.fields().filter(|(field, _)| field.is_operand()) {
            let Value::Regs(regs) = value else { continue };
            for (ty, constant) in regs.types.iter().zip(regs.constants()) {
                let input = match constant {
                    Some(constant) => writer.define(&format!("llvm.mlir.constant({constant} : {ty}) : {ty}")),
                    None => writer.opaque(*ty),
                };
                writer.push_input(input);
            }
        }
        writer
    }

    pub fn line(&mut self, text: &str) {
        self.block += usize::from(text.starts_with('^'));
        let indent = if text.starts_with('^') { "" } else { "  " };
        self.body.extend([indent, text, "\n"]);
    }

    pub fn define(&mut self, op: &str) -> String {
        let name = format!("%v{}", self.names);
        self.names += 1;
        self.body.extend(["  ", &name, " = ", op, "\n"]);
        name
    }

    pub fn opaque(&mut self, ty: Ty) -> String {
        self.define(&format!("llvm.load volatile %io : !llvm.ptr<1> -> {}", ty.mlir()))
    }

    /// The operand's pointer, or with none, a new one into `space`.
    pub fn pointer(&mut self, operand: Option<usize>, space: Space) -> Named {
        let name = match operand {
            Some(field) => self.inputs[self.plan.fields[field][0]].clone(),
            None => self.opaque(Ty::ptr(space)),
        };
        (name, Ty::ptr(space).mlir())
    }

    /// Makes the op's generic pointers lead to global memory, so that LLVM sees they miss shared memory.
    pub fn point_away_from_shared(&mut self) {
        for input in (0..self.plan.inputs).filter(|input| self.plan.types[*input] == "!llvm.ptr") {
            let global = self.opaque(Ty::ptr(Space::Global));
            self.inputs[input] = self.define(&format!("llvm.addrspacecast {global} : !llvm.ptr<1> to !llvm.ptr"));
        }
    }

    pub fn op(&mut self) -> Vec<Named> {
        let prefix = char::from(b'a' + self.uses).to_string();
        self.uses += 1;
        let needs_tag =
            self.block > 0 && self.variant.lowering().is_some_and(|lowering| self.variant.needs_block_tag(lowering));
        let tagged = needs_tag.then(|| self.plan.clone().tagged(self.block));
        let names = tagged.as_ref().unwrap_or(self.plan).print(&self.inputs, &prefix, &mut self.body);
        self.plan.outputs(self.variant).into_iter().map(|id| (names[id].clone(), self.plan.types[id].clone())).collect()
    }

    pub fn first_result_type(&self) -> Option<String> {
        self.plan.outputs(self.variant).first().map(|id| self.plan.types[*id].clone())
    }

    pub fn keep(&mut self, values: &[Named]) {
        for (name, ty) in values {
            self.body.extend(["  llvm.store volatile ", name, ", %io : ", ty, ", !llvm.ptr<1>\n"]);
        }
    }

    /// Stores a number that shows in the PTX where this point ended up.
    pub fn mark(&mut self, number: u32) {
        let name = self.define(&format!("llvm.mlir.constant({number} : i32) : i32"));
        self.keep(&[(name, "i32".into())]);
    }

    /// A condition that differs between lanes.
    pub fn lane_test(&mut self) -> String {
        let lane = self.opaque(Ty::I32);
        let zero = self.define("llvm.mlir.constant(0 : i32) : i32");
        self.define(&format!("llvm.icmp \"eq\" {lane}, {zero} : i32"))
    }

    pub fn when(&mut self, condition: &str, label: &str, body: impl FnOnce(&mut Self)) {
        self.line(&format!("llvm.cond_br {condition}, ^{label}, ^{label}_end"));
        self.line(&format!("^{label}:"));
        body(self);
        self.line(&format!("llvm.br ^{label}_end"));
        self.line(&format!("^{label}_end:"));
    }

    /// A loop that runs at least once, and cannot be unrolled.
    pub fn repeat(&mut self, body: impl FnOnce(&mut Self)) {
        self.line("llvm.br ^loop");
        self.line("^loop:");
        body(self);
        let again = self.lane_test();
        self.line(&format!("llvm.cond_br {again}, ^loop, ^loop_end"));
        self.line("^loop_end:");
    }

    pub fn finish(mut self, name: &str) -> Kernel {
        self.line("llvm.return");
        Kernel { name: name.into(), body: self.body }
    }
}
