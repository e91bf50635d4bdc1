//! What one variant does, as a straight line of steps.

use super::{Action, Lanes, Operation, Slot};
use crate::effects::EffectSet;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Same(u64),
    ByLane(Box<Lanes>),
}

#[derive(Clone, Debug)]
pub enum Step {
    Compute {
        operation: Operation,
        to: Slot,
        /// An operation with fewer operands has its first one again.
        from: [Slot; 3],
    },
    Act {
        action: Box<Action>,
        /// The temporaries that get its results.
        to: Range<u32>,
        /// Only the lanes where this is set take part.
        guard: Option<Slot>,
    },
}

/// No step reads a register after one has written a register.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub steps: Vec<Step>,
    pub constants: Vec<Constant>,
    pub temporaries: u32,
    /// Each is set for the operands on which PTX does not define the result. Only `Ports::of` asks for them.
    pub undefined_if: Vec<Slot>,
    pub is_approximate: bool,
    pub depends_on_lane: bool,
}

impl Constant {
    pub fn lane(&self, lane: usize) -> u64 {
        match self {
            Self::Same(value) => *value,
            Self::ByLane(values) => values[lane],
        }
    }
}

impl Step {
    pub fn each_input(&mut self, visit: &mut dyn FnMut(&mut Slot)) {
        match self {
            Self::Compute { from, .. } => from.iter_mut().for_each(visit),
            Self::Act { action, guard, .. } => {
                action.each_slot(visit);
                guard.iter_mut().for_each(visit);
            }
        }
    }
}

impl Program {
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps.iter().filter_map(|step| if let Step::Act { action, .. } = step { Some(&**action) } else { None })
    }

    /// The least that an op which does this must declare.
    pub fn effects(&self) -> EffectSet {
        self.actions().map(Action::effects).fold(EffectSet::PURE, EffectSet::and)
    }

    /// Runs it on one value for each port, and overwrites those of the results. `None` unless every GPU gives
    /// exactly these results, in every thread.
    pub fn evaluate(&self, ports: &mut [u64]) -> Option<()> {
        let mut temporaries = vec![0; self.temporaries as usize];
        let read = |slot: Slot, ports: &[u64], temporaries: &[u64]| match slot {
            Slot::Register(port) => ports[port as usize],
            Slot::Temporary(index) => temporaries[index as usize],
            Slot::Constant(index) => self.constants[index as usize].lane(0),
        };
        for step in &self.steps {
            let Step::Compute { operation, to, from } = step else { return None };
            let value = operation.apply(from.map(|slot| read(slot, ports, &temporaries)));
            match *to {
                Slot::Register(port) => ports[port as usize] = value,
                Slot::Temporary(index) | Slot::Constant(index) => temporaries[index as usize] = value,
            }
        }
        let is_defined = self.undefined_if.iter().all(|slot| read(*slot, ports, &temporaries) == 0);
        (is_defined && !self.is_approximate && !self.depends_on_lane).then_some(())
    }
}
