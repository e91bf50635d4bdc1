//! What functions inherit from the calls that they hold.

use super::calls::Call;
use crate::ffi::llvm::{Attribute, Function, Instruction};
use rustc_hash::FxHashMap;

/// Each list has an entry for each function with a body. One more, the last, stands for whatever a call through a
/// pointer runs, and so calls each function whose address is taken.
pub struct Functions {
    numbers: FxHashMap<String, usize>,
    /// It runs a convergent op, it can be called, and it is not marked.
    pub unmarked: Vec<bool>,
    /// It runs a call that touches more than LLVM was told, so what LLVM inferred of it is false too.
    pub tainted: Vec<bool>,
    /// Whether a call through a pointer can run a convergent op.
    pointers_converge: bool,
}

impl Functions {
    /// Each instruction and call comes with the index of the function that holds it.
    pub fn new<'m>(
        defined: &[Function],
        instructions: impl Iterator<Item = (usize, Instruction<'m>)>,
        calls: impl Iterator<Item = (usize, &'m Call)>,
    ) -> Self {
        let numbers = defined.iter().enumerate().map(|(number, function)| (function.name(), number)).collect();
        let (pointee, unset) = (defined.len(), vec![false; defined.len() + 1]);
        let mut own = Self { numbers, unmarked: unset.clone(), tainted: unset, pointers_converge: false };
        let through_pointer = |function: &Function| !function.is_kernel() && function.is_pointed_at();
        let mut callers: Vec<Vec<usize>> =
            defined.iter().map(|function| Vec::from_iter(through_pointer(function).then_some(pointee))).collect();
        callers.push(Vec::new());
        for (caller, instruction) in instructions {
            own.called(instruction).into_iter().for_each(|callee| callers[callee].push(caller));
        }
        for (holder, call) in calls {
            own.unmarked[holder] |= call.callee.effects().is_convergent();
            own.tainted[holder] |= call.misleads();
        }
        for marks in [&mut own.unmarked, &mut own.tainted] {
            let mut open: Vec<usize> = (0..marks.len()).filter(|function| marks[*function]).collect();
            while let Some(callee) = open.pop() {
                open.extend(callers[callee].iter().filter(|caller| !std::mem::replace(&mut marks[**caller], true)));
            }
        }
        for (number, function) in defined.iter().enumerate() {
            let is_callable = !function.is_kernel() && (function.is_used() || function.is_exported());
            own.unmarked[number] &= is_callable && function.get(Attribute::CONVERGENT).is_none();
            own.tainted[number] &= is_callable;
        }
        own.pointers_converge = own.unmarked[pointee];
        own.unmarked[pointee] = (0..pointee).any(|number| own.unmarked[number] && callers[number].contains(&pointee));
        own
    }

    pub fn number(&self, function: Function) -> Option<usize> {
        self.numbers.get(&function.name()).copied()
    }

    /// The index that stands for whatever a call through a pointer runs.
    pub fn pointee(&self) -> usize {
        self.unmarked.len() - 1
    }

    /// Whether it calls through a pointer, and must say itself that it is convergent.
    pub fn hides_convergence(&self, instruction: Instruction) -> bool {
        self.pointers_converge && instruction.is_indirect_call() && !instruction.has(Attribute::CONVERGENT)
    }

    pub fn calls_tainted(&self, instruction: Instruction) -> bool {
        self.called(instruction).is_some_and(|callee| self.tainted[callee])
    }

    /// The index of the function with a body that an instruction calls.
    pub fn called(&self, instruction: Instruction) -> Option<usize> {
        if instruction.is_indirect_call() {
            return Some(self.pointee());
        }
        self.number(instruction.callee().filter(|callee| callee.has_body())?)
    }
}
