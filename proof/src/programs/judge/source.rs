//! Runs a program's source on one lane.

use super::{fault::Fault, machine::Machine, probe::Probe};
use crate::programs::{
    ast::{Block, Cell, Leave, OpUse, Operand, Operator, PARAMETERS, Program, Relation, Statement, VARIABLES, Value},
    layout::{CELL_BYTES, Region, input_offset, part_of, size_of},
    random::mix,
};
use nvvm_model::op::Ty;
use std::{collections::HashMap, sync::Arc};

/// Where and when a statement runs. Lanes that run it at the same site meet there.
#[derive(Clone, Default)]
pub struct Site {
    /// The statement, and the calls that led to it.
    pub statement: u64,
    /// Each loop around it from the outermost in, and the round that the loop is in.
    pub rounds: Vec<(u64, u32)>,
}

impl Site {
    fn within(&self, step: usize) -> Self {
        Self { statement: mix(self.statement, step as u64), rounds: self.rounds.clone() }
    }

    fn key(&self) -> u64 {
        self.rounds.iter().fold(self.statement, |key, (_, round)| mix(key, (*round).into()))
    }
}

pub struct Source<'a, 'l, 'p> {
    pub machine: Machine<'a, 'l>,
    pub program: &'p Program,
    /// One for each of the program's variants.
    pub probes: &'p [Arc<Probe>],
    pub parameters: [u32; PARAMETERS],
    /// The site that each event's context stands for.
    pub sites: &'p mut HashMap<u64, Site>,
}

struct Frame {
    variables: [u32; VARIABLES],
    counter: u32,
}

/// How a statement ended: `None` if the next one runs.
type Ended = Result<Option<Leave>, Fault>;

impl Source<'_, '_, '_> {
    pub fn run(&mut self) -> Result<(), Fault> {
        let variables = [self.machine.lane.number, self.parameters[0], self.parameters[1]];
        self.block(&self.program.kernel, &mut Frame { variables, counter: 0 }, &Site::default()).map(drop)
    }

    fn block(&mut self, block: &Block, frame: &mut Frame, site: &Site) -> Ended {
        for (index, statement) in block.iter().enumerate() {
            let left = self.statement(statement, frame, &site.within(index))?;
            if self.machine.lane.exited {
                return Ok(Some(Leave::Return));
            } else if left.is_some() {
                return Ok(left);
            }
        }
        Ok(None)
    }

    fn value(&self, value: Value, frame: &Frame) -> u32 {
        match value {
            Value::Constant(constant) => constant,
            Value::Lane => self.machine.lane.number,
            Value::Parameter(index) => self.parameters[index],
            Value::Counter => frame.counter,
            Value::Variable(index) => frame.variables[index],
        }
    }

    fn address(&self, cell: Cell) -> u64 {
        let region = if cell.shared { Region::Shared } else { Region::Global };
        region.start() + (self.machine.lane.number as usize * CELL_BYTES + 4 * cell.index) as u64
    }

    fn statement(&mut self, statement: &Statement, frame: &mut Frame, site: &Site) -> Ended {
        match statement {
            Statement::Compute { to, operator, left, right } => {
                let (left, right) = (self.value(*left, frame), self.value(*right, frame));
                frame.variables[*to] = match operator {
                    Operator::Add => left.wrapping_add(right),
                    Operator::Xor => left ^ right,
                    Operator::Multiply => left.wrapping_mul(right),
                };
            }
            Statement::Load { to, cell } => {
                let mut bytes = [0; 4];
                self.machine.lane.load(self.address(*cell), &mut bytes, cell.volatile);
                frame.variables[*to] = u32::from_le_bytes(bytes);
            }
            Statement::Store { cell, value } => {
                let bytes = self.value(*value, frame).to_le_bytes();
                self.machine.lane.store(self.address(*cell), &bytes, cell.volatile);
            }
            Statement::Op(op) => drop(self.op(op, &[], frame, site)?),
            Statement::Async { start, meanwhile, wait } => {
                let pending = self.op(start, &[], frame, &site.within(0))?;
                self.block(meanwhile, frame, &site.within(1))?;
                self.op(wait, &pending, frame, &site.within(2))?;
            }
            Statement::Call { to, helper, argument } => {
                let variables = [self.value(*argument, frame), self.machine.lane.number, self.parameters[1]];
                let mut inner = Frame { variables, counter: 0 };
                self.block(&self.program.helpers[*helper].body, &mut inner, site)?;
                frame.variables[*to] = inner.variables[0];
            }
            Statement::If { test, then, leave, otherwise, .. } => {
                let (left, right) = (self.value(test.left, frame), self.value(test.right, frame));
                let holds = match test.relation {
                    Relation::Below => left < right,
                    Relation::Equal => left == right,
                    Relation::Overlaps => left & right != 0,
                };
                return match holds {
                    true => Ok(self.block(then, frame, &site.within(0))?.or(*leave)),
                    false => self.block(otherwise, frame, &site.within(1)),
                };
            }
            Statement::Loop { times, head, body, .. } => {
                let times = self.value(*times, frame) & if times.is_uniform() { u32::MAX } else { 3 };
                let outer = frame.counter;
                let left = self.repeat(times, [head, body], frame, site)?;
                frame.counter = outer;
                return Ok(left.filter(|left| *left == Leave::Return));
            }
        }
        Ok(None)
    }

    fn repeat(&mut self, times: u32, [head, body]: [&Block; 2], frame: &mut Frame, site: &Site) -> Ended {
        for round in 0..=times {
            let mut inside = site.clone();
            inside.rounds.push((site.statement, round));
            frame.counter = round;
            for (index, part) in [head, body].into_iter().enumerate().take(if round < times { 2 } else { 1 }) {
                if let Some(left) = self.block(part, frame, &inside.within(index))? {
                    return Ok(Some(left));
                }
            }
        }
        Ok(None)
    }

    fn op(&mut self, op: &OpUse, pending: &[Vec<u8>], frame: &mut Frame, site: &Site) -> Result<Vec<Vec<u8>>, Fault> {
        let probe = &self.probes[op.variant];
        let mut operands = Vec::new();
        for (operand, ty) in op.operands.iter().zip(&probe.operands) {
            let mut bytes = vec![0; size_of(*ty)];
            match *operand {
                Operand::Input(number) => {
                    let address = Region::Inputs.start() + input_offset(*ty, number, probe.effects) as u64;
                    self.machine.lane.load(address, &mut bytes, false);
                }
                Operand::Value(value) => bytes = self.value(value, frame).to_le_bytes().into(),
                Operand::Constant(constant) => bytes = i128::from(constant).to_le_bytes().into(),
                Operand::Pending(index) => bytes.clone_from(&pending[index]),
            }
            bytes.resize(size_of(*ty), 0);
            if *ty == Ty::I1 {
                bytes[0] &= 1;
            }
            operands.push(bytes);
        }
        self.sites.entry(site.key()).or_insert_with(|| site.clone());
        let results = probe.run(&mut self.machine, &operands, site.key())?;
        if let Some(taken) = op.result {
            let (offset, bits) = part_of(probe.results[taken.result], taken.part);
            let bytes = results[taken.result].iter().skip(offset).take(4).rev();
            frame.variables[taken.to] =
                bytes.fold(0, |word, byte| word << 8 | u32::from(*byte)) & u32::MAX >> (32 - bits);
        }
        Ok(results)
    }
}
