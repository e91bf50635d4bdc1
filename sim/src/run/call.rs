//! Calls, returns and the threads' stacks.

use super::Turn;
use crate::{
    decode::{
        DYNAMIC_REGISTER, FRAME_REGISTER, FUNCTIONS_START, LOCAL_START, MAX_STACK_BYTES, Passed, RANK_SHIFT,
        SHARED_REGISTER, STAND_INS_START,
    },
    finding::Kind,
    lanes,
    state::{Flow, Frame, Path},
};
use nvvm_model::does::{In, LANES, Lanes, Slot};
use std::rc::Rc;

const MAX_DEPTH: u32 = 1024;
/// Of all the frames of one warp.
const MAX_REGISTERS: usize = 1 << 19;

/// For each lane, the bytes of a value, each with whether it is unwritten.
pub(super) type Value = [Vec<(u8, bool)>; LANES];

impl Turn<'_, '_> {
    fn overflow(&mut self, problem: &str) -> Flow {
        let (here, message) = (self.here(), format!("the stack overflows: {problem}"));
        Err(self.world.machine.stop(
            Kind::OutOfBounds,
            message,
            "make sure that the recursion ends",
            &[(here, "needs more")],
        ))
    }

    /// What the stacks gain is unwritten.
    pub(super) fn move_stack_tops(&mut self, tops: &Lanes) -> Flow {
        for lane in lanes::each(self.lanes) {
            let [old, new] = [self.warp.stack_tops[lane], tops[lane]].map(|top| top.wrapping_sub(LOCAL_START) as usize);
            if new as u64 > MAX_STACK_BYTES {
                return self.overflow(&format!("a thread has {} KiB", MAX_STACK_BYTES >> 10));
            } else if new > old {
                let (checks, stack) = (self.world.checks(), self.world.region(self.stack_of(lane)));
                stack.bytes.resize(stack.bytes.len().max(new), 0);
                stack.mark_unwritten(if checks { old..new } else { 0..0 });
            }
            self.warp.stack_tops[lane] = tops[lane];
        }
        Ok(())
    }

    /// Gives the running lanes the registers and the stack of their path's frame.
    pub(super) fn enter(&mut self) -> Flow {
        let (code, base) = (self.world.machine.code, self.path.frame.base);
        let routine = &code.routines[self.path.frame.routine];
        let (starts, own_block) = (
            self.warp.stack_tops.map(|top| top.next_multiple_of(routine.frame_align)),
            u64::from(self.warp.rank) << RANK_SHIFT,
        );
        let used = self.warp.file.values.len().min(base + routine.registers as usize);
        // An earlier frame may have left wider values in these rows.
        for row in self.warp.file.values.get_mut(base..used).unwrap_or_default() {
            lanes::each(self.lanes).for_each(|lane| row[lane] = 0);
        }
        self.warp.file.status.iter_mut().take(used).skip(base).for_each(|status| status.clear(self.lanes));
        self.warp.file.grow(base + routine.registers as usize, self.world.checks());
        self.set(Slot::Register(FRAME_REGISTER), &starts);
        self.set(Slot::Register(SHARED_REGISTER), &[own_block; LANES]);
        self.set(Slot::Register(DYNAMIC_REGISTER), &[own_block + code.dynamic_start(); LANES]);
        self.move_stack_tops(&starts.map(|start| start + routine.frame_bytes))
    }

    fn set(&mut self, slot: Slot, values: &Lanes) {
        let (set, (file, index)) = (self.lanes, self.file_mut(slot));
        lanes::each(set).for_each(|lane| file.values[index][lane] = values[lane]);
        file.status.get_mut(index).into_iter().for_each(|status| status.clear(set));
    }

    fn frame_offset(&self, lane: usize, offset: u64) -> usize {
        (self.value(Slot::Register(FRAME_REGISTER))[lane] + offset - LOCAL_START) as usize
    }

    pub(super) fn take(&mut self, from: Passed) -> Value {
        std::array::from_fn(|lane| match from {
            _ if self.lanes >> lane & 1 == 0 => Vec::new(),
            Passed::Value(slot, size) => {
                self.value(slot)[lane].to_le_bytes()[..size].iter().map(|byte| (*byte, false)).collect()
            }
            Passed::InFrame(offset, size) => {
                let (start, stack) = (self.frame_offset(lane, offset), self.world.region(self.stack_of(lane)));
                (start..start + size).map(|at| (stack.bytes[at], stack.unwritten(at, 1) != 0)).collect()
            }
        })
    }

    pub(super) fn give(&mut self, to: Passed, value: &Value) {
        match to {
            Passed::Value(Slot::Constant(_), _) => {}
            Passed::Value(slot, size) => {
                self.set(slot, &value.each_ref().map(|bytes| number(&bytes[..size.min(bytes.len())])))
            }
            Passed::InFrame(offset, size) => {
                for lane in lanes::each(self.lanes) {
                    let (start, stack) = (self.frame_offset(lane, offset), self.world.region(self.stack_of(lane)));
                    for (at, &(byte, is_unwritten)) in (start..start + size).zip(&value[lane]) {
                        stack.bytes[at] = byte;
                        if is_unwritten {
                            stack.mark_unwritten(at..at + 1)
                        } else {
                            stack.mark_written_in(at / 64, 1 << (at % 64))
                        }
                    }
                }
            }
        }
    }

    pub(super) fn invoke(&mut self, function: In<64>, arguments: Option<In<64>>, results: Option<In<64>>) -> Flow {
        let (code, functions, caller) = (self.world.machine.code, self.input(function), self.path.frame.clone());
        if let Some((stand_in, slots)) = code.stand_ins.get(functions[0].wrapping_sub(STAND_INS_START) as usize) {
            return self.stand_in(stand_in, slots);
        }
        let [arguments, results] = [arguments, results].map(|list| list.map(|list| self.uniform(list) as usize));
        let [passed, taken] =
            [arguments, results].map(|list| list.and_then(|list| code.passed.get(list)).map_or(&[][..], Vec::as_slice));
        for (function, set) in lanes::groups(self.lanes, |lane| functions[lane]) {
            self.lanes = set;
            let number = function.wrapping_sub(FUNCTIONS_START) as usize;
            let fits = |routine: &&crate::decode::Routine| number > 0 && routine.parameters.len() == passed.len();
            let Some(routine) = code.routines.get(number).filter(fits) else {
                let (here, message) =
                    (self.here(), format!("{function:#x} is not a function that takes {} arguments", passed.len()));
                return Err(self.world.machine.stop(
                    Kind::OutOfBounds,
                    message,
                    "check the pointer and its prototype",
                    &[(here, "calls it")],
                ));
            };
            let values = Vec::from_iter(passed.iter().map(|from| self.take(*from)));
            let Some(entry) = routine.entry else {
                let answer = self.call_library(&routine.name, &values)?;
                taken.iter().for_each(|to| {
                    self.give(*to, &answer.map(|number| number.to_le_bytes().map(|byte| (byte, false)).into()))
                });
                continue;
            };
            let (base, depth) = (caller.base + code.routines[caller.routine].registers as usize, caller.depth + 1);
            if depth > MAX_DEPTH || base > MAX_REGISTERS {
                return self.overflow(&format!("calls nest {depth} deep"));
            }
            let link = Some((caller.clone(), self.path.site, results));
            self.path.frame =
                Rc::new(Frame { routine: number, base, depth, caller: link, stack_tops: self.warp.stack_tops });
            self.enter()?;
            routine.parameters.iter().zip(&values).for_each(|(to, value)| self.give(*to, value));
            self.part(Path { site: entry, lanes: set, ..self.path.clone() });
            self.path.frame = caller.clone();
        }
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Flow {
        let (code, own) = (self.world.machine.code, self.path.frame.clone());
        let Some((caller, site, results)) = own.caller.clone() else { return self.exit() };
        let values = Vec::from_iter(code.routines[own.routine].results.iter().map(|from| self.take(*from)));
        self.move_stack_tops(&own.stack_tops)?;
        self.path.frame = caller;
        results
            .and_then(|list| code.passed.get(list))
            .into_iter()
            .flatten()
            .zip(&values)
            .for_each(|(to, value)| self.give(*to, value));
        self.part(Path { site: site + 1, lanes: self.lanes, ..self.path.clone() });
        self.path.frame = own;
        Ok(())
    }
}

/// The number in a value's first bytes.
pub(super) fn number(bytes: &[(u8, bool)]) -> u64 {
    bytes.iter().take(8).rfold(0, |value, (byte, _)| value << 8 | u64::from(*byte))
}
