//! Runs PTX on one lane.

use super::{
    code::{Action, Atom, Function, Instruction, Transfer},
    integer::{Type, low_bits},
    parse::Module,
};
use crate::programs::{
    judge::{
        fault::{Fault, FaultKind},
        lane::Lane,
    },
    random::{hash, mix},
};
use nvvm_model::EffectSet;
use std::{collections::HashMap, ops::Range};

/// Programs have no recursion, and few helpers.
const MAX_CALL_DEPTH: usize = 16;

/// What an op's instruction does with one of its atoms.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Access {
    /// How many bits it reads; 0 if it only writes.
    pub reads: u32,
    pub writes: bool,
}

/// All that the judge knows of an op's instruction.
#[derive(Clone, Debug)]
pub struct Meaning {
    pub effects: EffectSet,
    pub accesses: Vec<Access>,
    /// It makes the results of earlier asynchronous ops ready.
    pub is_wait: bool,
}

/// By the instruction's name. One name may take several counts of operands.
pub type Meanings = HashMap<String, Vec<Meaning>>;

pub struct Machine<'a, 'l> {
    pub meanings: &'a Meanings,
    pub lane: &'l mut Lane<'a>,
    /// Whether using a result before its wait is a fault.
    pub checks_waits: bool,
}

#[derive(Clone, Copy, Default)]
struct Register {
    bits: u128,
    /// It may be used once the lane has run this many waits.
    ready_after: u32,
}

/// The addresses of a function's own stack, far from every buffer.
const STACK: Range<u64> = 0x7fff_0000_0000..0x7fff_0010_0000;

struct Frame<'f> {
    function: &'f Function,
    registers: Vec<Register>,
    /// By address, the bytes of the arrays that LLVM keeps in local memory, as it does to index a vector.
    stack: HashMap<u64, u8>,
}

impl Frame<'_> {
    fn read(&self, atom: &Atom) -> u128 {
        match atom {
            Atom::Register(register, offset) => self.registers[*register].bits.wrapping_add_signed((*offset).into()),
            Atom::Negated(register) => !self.registers[*register].bits & 1,
            Atom::Number(number) => *number,
            Atom::Name(name) if name.starts_with("__local_depot") => STACK.start.into(),
            Atom::Name(name) => hash(name.as_bytes()).into(),
        }
    }

    fn write(&mut self, atom: &Atom, bits: u128, ready_after: u32) {
        if let Some(register) = atom.register() {
            self.registers[register] = Register { bits: low_bits(bits, self.function.widths[register]), ready_after };
        }
    }

    fn ready_after<'t>(&self, atoms: impl IntoIterator<Item = &'t Atom>) -> u32 {
        atoms.into_iter().filter_map(Atom::register).map(|at| self.registers[at].ready_after).max().unwrap_or(0)
    }

    /// A copy is no use of a value: ptxas gives both ends the same register.
    fn copy(&mut self, ty: Type, to: &[Atom], from: &[Atom]) {
        let share = |atoms: &[Atom]| ty.bits / atoms.len().max(1) as u32;
        let parts =
            (0..).zip(from).map(|(index, atom)| low_bits(self.read(atom), share(from)) << (index * share(from)));
        let (whole, ready_after) = (parts.sum::<u128>(), self.ready_after(from));
        (0..).zip(to).for_each(|(index, atom)| self.write(atom, whole >> (index * share(to)), ready_after));
    }
}

fn unreadable(message: String) -> Fault {
    FaultKind::Unreadable.because(message)
}

impl<'a> Machine<'a, '_> {
    /// Runs a function to its end, and gives its result. `context` names the calls that led to it.
    pub fn call(&mut self, module: &Module, name: &str, arguments: &[u128], context: u64) -> Result<u128, Fault> {
        self.run(module, module.function(name).map_err(unreadable)?, arguments, context, 0)
    }

    fn run(
        &mut self,
        module: &Module,
        function: &Function,
        arguments: &[u128],
        context: u64,
        depth: usize,
    ) -> Result<u128, Fault> {
        let mut frame =
            Frame { function, registers: vec![Register::default(); function.widths.len()], stack: HashMap::new() };
        function.parameters.iter().zip(arguments).for_each(|(at, bits)| frame.registers[*at].bits = *bits);
        let mut next = 0;
        while let Some(instruction) = function.code.get(next).filter(|_| !self.lane.exited) {
            let at = next;
            next += 1;
            self.lane.step()?;
            self.check_ready(&frame, instruction, &instruction.guard)?;
            if instruction.guard.as_ref().is_some_and(|guard| frame.read(guard) & 1 == 0) {
                continue;
            }
            match (instruction.action, &instruction.operands[..]) {
                (Action::Jump(to), _) => next = to,
                (Action::Return, _) => break,
                (Action::Call, operands) => {
                    let named = operands.iter().position(|operand| matches!(operand[..], [Atom::Name(_)]));
                    let (results, rest) = operands.split_at(named.unwrap_or(operands.len()));
                    let (Some(Atom::Name(name)), ..MAX_CALL_DEPTH) = (rest.iter().flatten().next(), depth) else {
                        return Err(unreadable("cannot follow a call".into()));
                    };
                    let arguments: Vec<u128> = rest.iter().flatten().skip(1).map(|atom| frame.read(atom)).collect();
                    let callee = module.function(name).map_err(unreadable)?;
                    let result = self.run(module, callee, &arguments, mix(context, at as u64), depth + 1)?;
                    results.iter().flatten().for_each(|atom| frame.write(atom, result, 0));
                }
                (Action::Op, _) => self.op(&mut frame, instruction, (context, at))?,
                _ => self.plain(&mut frame, instruction)?,
            }
        }
        Ok(function.result.map_or(0, |result| frame.registers[result].bits))
    }

    fn check_ready<'t>(
        &self,
        frame: &Frame,
        user: &Instruction,
        atoms: impl IntoIterator<Item = &'t Atom>,
    ) -> Result<(), Fault> {
        if self.checks_waits && frame.ready_after(atoms) > self.lane.waits {
            return Err(FaultKind::Early.because(format!("`{}` uses a result before its wait", user.name)));
        }
        Ok(())
    }

    fn plain(&mut self, frame: &mut Frame, instruction: &Instruction) -> Result<(), Fault> {
        match (instruction.action, &instruction.operands[..]) {
            (Action::Move(ty), [to, from]) => frame.copy(ty, to, from),
            (Action::LaneNumber, [to]) if to.len() == 1 => frame.write(&to[0], self.lane.number.into(), 0),
            (Action::Compute(computation), [to, sources @ ..]) if !to.is_empty() => {
                self.check_ready(frame, instruction, sources.iter().flatten())?;
                let mut sources = sources.iter().flatten().map(|atom| frame.read(atom));
                let result = computation.apply(std::array::from_fn(|_| sources.next().unwrap_or(0)));
                frame.write(&to[0], result, 0);
                // A comparison may give its opposite too.
                to[1..].iter().for_each(|atom| frame.write(atom, !result, 0));
            }
            (Action::Load(transfer), [to, address]) if address.len() == 1 => {
                self.check_ready(frame, instruction, address)?;
                self.load(frame, transfer, to, &address[0]);
            }
            (Action::Store(transfer), [address, from]) if address.len() == 1 => {
                self.check_ready(frame, instruction, instruction.atoms())?;
                self.store(frame, transfer, &address[0], from)?;
            }
            _ => return Err(unreadable(format!("cannot read the operands of `{}`", instruction.name))),
        }
        Ok(())
    }

    fn load(&mut self, frame: &mut Frame, transfer: Transfer, to: &[Atom], address: &Atom) {
        let size = transfer.ty.bits.div_ceil(8) as usize;
        let mut bytes = vec![0; size * to.len()];
        let start = frame.read(address) as u64;
        if let (true, Atom::Register(parameter, offset)) = (transfer.is_parameter, address) {
            let held = frame.registers[*parameter].bits.to_le_bytes().into_iter().skip(*offset as usize);
            bytes.iter_mut().zip(held).for_each(|(byte, held)| *byte = held);
        } else if STACK.contains(&start) {
            (start..).zip(&mut bytes).for_each(|(at, byte)| *byte = frame.stack.get(&at).copied().unwrap_or(0));
        } else {
            self.lane.load(start, &mut bytes, transfer.volatile);
        }
        for (atom, bytes) in to.iter().zip(bytes.chunks(size)) {
            let bits = bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u128::from(*byte));
            frame.write(atom, transfer.ty.read(bits) as u128, 0);
        }
    }

    fn store(&mut self, frame: &mut Frame, transfer: Transfer, address: &Atom, from: &[Atom]) -> Result<(), Fault> {
        if transfer.is_parameter {
            let (Atom::Register(_, 0), [value]) = (address, from) else {
                return Err(unreadable("cannot follow a parameter that is written in parts".into()));
            };
            frame.write(address, frame.read(value), 0);
            return Ok(());
        }
        let size = transfer.ty.bits.div_ceil(8) as usize;
        let bytes: Vec<u8> =
            from.iter().flat_map(|atom| frame.read(atom).to_le_bytes().into_iter().take(size)).collect();
        match frame.read(address) as u64 {
            start if STACK.contains(&start) => frame.stack.extend((start..).zip(bytes)),
            start => self.lane.store(start, &bytes, transfer.volatile),
        }
        Ok(())
    }

    fn op(&mut self, frame: &mut Frame, instruction: &Instruction, place: (u64, usize)) -> Result<(), Fault> {
        let count = instruction.atoms().count();
        let known = self.meanings.get_key_value(&instruction.name).and_then(|(name, meanings)| {
            Some((name, meanings.iter().find(|meaning| meaning.accesses.len() == count)?))
        });
        let Some((name, meaning)) = known else {
            return Err(unreadable(format!("`{}` belongs to none of the program's ops", instruction.name)));
        };
        self.lane.waits += u32::from(meaning.is_wait);
        let atoms = || instruction.atoms().zip(&meaning.accesses);
        let sources = || atoms().filter(|(_, access)| access.reads > 0);
        // An asynchronous op may take over the registers of one that is still running.
        let handed_on = |access: &Access| access.writes && meaning.effects.contains(EffectSet::ASYNC);
        self.check_ready(frame, instruction, sources().filter(|(_, access)| !handed_on(access)).map(|(atom, _)| atom))?;
        let operands = sources().fold(0, |hash, (atom, access)| {
            let bits = low_bits(frame.read(atom), access.reads);
            mix(mix(hash, bits as u64), (bits >> 64) as u64)
        });
        let outcome = self.lane.perform(name, meaning.effects, operands, place);
        let ready_after = if meaning.effects.contains(EffectSet::ASYNC) { self.lane.waits + 1 } else { 0 };
        // LLVM knows that a narrow load clears the rest of its register.
        let width = name.rsplit('.').next().and_then(Type::parse).map(|ty| ty.bits);
        let width = width.filter(|bits| matches!(bits, 8 | 16)).unwrap_or(128);
        for (index, (atom, _)) in (0..).zip(atoms()).filter(|(_, (_, access))| access.writes) {
            let bits = u128::from(mix(outcome, index)) << 64 | u128::from(mix(index, outcome));
            frame.write(atom, low_bits(bits, width), ready_after);
        }
        Ok(())
    }
}
