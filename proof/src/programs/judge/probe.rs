//! Learns what an op is in PTX, by compiling it alone in a kernel with no branch.
//!
//! The judge runs that kernel wherever the source uses the op. So it needs to know neither how the
//! op's operands are ordered and packed, nor any instruction by name.

use super::{
    fault::Fault,
    machine::{Access, Machine, Meaning, Meanings, is_simulated},
};
use crate::programs::{
    ast::operand_types,
    layout::{Region, size_of},
};
use nvvm_model::{
    EffectSet, Result,
    op::{Role, Ty, Variant},
    plan::{Plan, result_types},
};
use nvvm_sim::{
    Argument, Kernel, Reader,
    surroundings::{Leaf, StandIn},
};
use std::fmt::Write;

pub struct Probe {
    kernel: Kernel,
    pub operands: Vec<Ty>,
    pub results: Vec<Ty>,
    pub effects: EffectSet,
    /// The instructions that the judge stands in for.
    instructions: Vec<(String, Meaning)>,
}

/// Where the kernel finds each operand, and then where it leaves each result.
fn offsets(types: impl IntoIterator<Item = Ty>) -> impl Iterator<Item = usize> {
    types.into_iter().scan(0, |end, ty| Some(std::mem::replace(end, *end + size_of(ty).next_multiple_of(16))))
}

impl Probe {
    pub fn kernel(name: &str, variant: &Variant) -> Result<String> {
        let (plan, operands, results) = (Plan::new(variant)?, operand_types(variant), result_types(variant));
        let mut body = String::new();
        for (index, offset) in offsets(operands.iter().chain(&results).copied()).enumerate() {
            let _ =
                writeln!(body, "  %at{index} = llvm.getelementptr %io[{offset}] : (!llvm.ptr<1>) -> !llvm.ptr<1>, i8");
        }
        let aligned = "{alignment = 16 : i64}";
        for (index, ty) in operands.iter().enumerate() {
            let _ = writeln!(
                body,
                "  %in{index} = llvm.load volatile %at{index} {aligned} : !llvm.ptr<1> -> {}",
                ty.mlir()
            );
        }
        let inputs: Vec<String> = (0..operands.len()).map(|index| format!("%in{index}")).collect();
        let names = plan.print(&inputs, "op", &mut body);
        for (index, id) in (operands.len()..).zip(plan.outputs(variant)) {
            let (name, ty) = (&names[id], &plan.types[id]);
            let _ = writeln!(body, "  llvm.store volatile {name}, %at{index} {aligned} : {ty}, !llvm.ptr<1>");
        }
        Ok(format!("llvm.func @{name}(%io: !llvm.ptr<1>) attributes {{nvvm.kernel}} {{\n{body}  llvm.return\n}}\n"))
    }

    /// Reads the kernel that [`Self::kernel`] became.
    pub fn read(reader: &mut Reader, name: &str, variant: &Variant) -> Result<Self> {
        let mut code = Vec::new();
        let kernel = reader.kernel(
            name,
            Some(&mut |instruction, only_computes| {
                let is_op = !is_simulated(instruction, only_computes);
                code.push((instruction.clone(), is_op));
                is_op
            }),
        )?;
        let (operands, results) = (operand_types(variant), result_types(variant));
        Ok(Self { kernel, operands, results, effects: variant.effects(), instructions: instructions(&code, variant) })
    }

    /// Adds its instructions to those of a program's other ops.
    pub fn teach(&self, meanings: &mut Meanings, is_wait: bool) {
        for (name, new) in &self.instructions {
            let known = meanings.entry(name.clone()).or_default();
            let Some(old) = known.iter_mut().find(|old| old.accesses.len() == new.accesses.len()) else {
                known.push(Meaning { is_wait, ..new.clone() });
                continue;
            };
            (old.effects, old.is_wait) = (old.effects.and(new.effects), old.is_wait || is_wait);
            for (old, new) in old.accesses.iter_mut().zip(&new.accesses) {
                *old = Access { reads: old.reads.min(new.reads), writes: old.writes || new.writes };
            }
        }
    }

    /// Runs the op on the bytes of its operands, and gives those of its results.
    pub fn run(&self, machine: &mut Machine, operands: &[Vec<u8>], context: u64) -> Result<Vec<Vec<u8>>, Fault> {
        let start = Region::Scratch.start();
        let mut addresses = offsets(self.operands.iter().chain(&self.results).copied()).map(|at| start + at as u64);
        for (bytes, address) in operands.iter().zip(&mut addresses) {
            machine.lane.store(address, bytes, false);
        }
        machine.run(&self.kernel, vec![Argument::Integer(start.to_le_bytes().into())], context)?;
        let result = |(ty, address): (&Ty, u64)| {
            let mut bytes = vec![0; size_of(*ty)];
            machine.lane.load(address, &mut bytes, false);
            bytes
        };
        Ok(self.results.iter().zip(addresses).map(result).collect())
    }
}

/// Each instruction that is marked as an op's, with what it reads and writes.
fn instructions(code: &[(StandIn, bool)], variant: &Variant) -> Vec<(String, Meaning)> {
    let ops: Vec<usize> = (0..code.len()).filter(|at| code[*at].1).collect();
    let mentions =
        |range: std::ops::Range<usize>, leaf: &Leaf| code[range].iter().any(|(one, _)| one.leaves.contains(leaf));
    let has_tie =
        variant.fields().any(|(field, value)| matches!(field.role, Role::Tied(_)) && !value.types().is_empty());
    let afterwards = ops.last().map_or(0, |last| last + 1)..code.len();
    let declared = variant.ptx();
    let names_one = ops.iter().any(|at| code[*at].0.name == declared);
    let meaning = |at: usize| {
        let access = |leaf: &Leaf| match *leaf {
            Leaf::Register { bits, .. } if mentions(0..at, leaf) => {
                Access { reads: bits, writes: has_tie && mentions(afterwards.clone(), leaf) }
            }
            // A register that nothing has mentioned yet can only be a result.
            Leaf::Register { .. } | Leaf::Sink => Access { reads: 0, writes: true },
            Leaf::Value(bits) => Access { reads: bits.unwrap_or(32), writes: false },
        };
        let StandIn { name, leaves } = &code[at].0;
        // Beside the op's own instruction there may be conversions of its values.
        let effects = if names_one && *name != declared { EffectSet::PURE } else { variant.effects() };
        (name.clone(), Meaning { effects, accesses: leaves.iter().map(access).collect(), is_wait: false })
    };
    ops.iter().copied().map(meaning).collect()
}
