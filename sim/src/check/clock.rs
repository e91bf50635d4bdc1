//! Vector clocks. They are trees that share what they have in common, since nearly all of one is like another.

use crate::lanes::{self, LaneSet};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Agent {
    pub block: u32,
    pub slot: u16,
}

/// The time of one agent: that of all its lanes, and then of those that are known for longer.
#[derive(Clone, Default)]
struct Times(u32, Option<Rc<[u32; 32]>>);

#[derive(Clone, Default)]
struct Node {
    /// Of one block's agents.
    times: Rc<Vec<Times>>,
    /// The other blocks, by the digits of their numbers.
    children: [Clock; 8],
}

#[derive(Clone, Default)]
pub struct Clock(Option<Rc<Node>>);

impl Times {
    fn of(&self, lane: usize) -> u32 {
        self.1.as_ref().map_or(self.0, |lanes| lanes[lane].max(self.0))
    }

    fn covers(&self, other: &Self) -> bool {
        match (&self.1, &other.1) {
            (_, None) => self.0 >= other.0,
            (Some(own), Some(others)) if Rc::ptr_eq(own, others) => self.0 >= other.0,
            _ => self.0 >= other.0 && (0..32).all(|lane| self.of(lane) >= other.of(lane)),
        }
    }

    fn join(&mut self, other: &Self) {
        if other.covers(self) {
            self.clone_from(other);
        } else if !self.covers(other) {
            let lanes: [u32; 32] = std::array::from_fn(|lane| self.of(lane).max(other.of(lane)));
            *self = Self(self.0.max(other.0), Some(lanes.into()));
        }
    }
}

fn digits(mut block: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let rest = block.checked_sub(1)?;
        block = rest / 8;
        Some(rest as usize % 8)
    })
}

impl Clock {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    /// The lanes of an agent whose accesses up to this time are known.
    #[inline]
    pub fn lanes_known(&self, agent: Agent, time: u32) -> LaneSet {
        let node = self
            .0
            .as_deref()
            .and_then(|root| digits(agent.block).try_fold(root, |node, digit| node.children[digit].0.as_deref()));
        match node.and_then(|node| node.times.get(agent.slot as usize)) {
            Some(Times(all, _)) if *all >= time => LaneSet::MAX,
            Some(Times(_, Some(each))) => {
                each.iter().enumerate().fold(0, |set, (lane, own)| set | LaneSet::from(*own >= time) << lane)
            }
            _ => 0,
        }
    }

    pub fn raise(&mut self, agent: Agent, set: LaneSet, time: u32) {
        let root = Rc::make_mut(self.0.get_or_insert_default());
        let node =
            digits(agent.block).fold(root, |node, digit| Rc::make_mut(node.children[digit].0.get_or_insert_default()));
        let (all, slot) = (Rc::make_mut(&mut node.times), agent.slot as usize);
        all.resize(all.len().max(slot + 1), Times::default());
        if set == LaneSet::MAX {
            all[slot].join(&Times(time, None));
        } else {
            let each = Rc::make_mut(all[slot].1.get_or_insert_default());
            lanes::each(set).for_each(|lane| each[lane] = each[lane].max(time));
        }
    }

    fn covers(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (_, None) => true,
            (None, _) => false,
            (Some(own), Some(others)) => {
                let children = || own.children.iter().zip(&others.children).all(|(own, others)| own.covers(others));
                Rc::ptr_eq(own, others) || (covers(&own.times, &others.times) && children())
            }
        }
    }

    /// Where the other clock knows all that this one does, its tree is taken as it is.
    pub fn join(&mut self, other: &Self) {
        let Some(others) = &other.0 else { return };
        if other.covers(self) {
            return self.clone_from(other);
        } else if self.covers(other) {
            return;
        }
        let own = Rc::make_mut(self.0.get_or_insert_default());
        own.children.iter_mut().zip(&others.children).for_each(|(own, others)| own.join(others));
        if covers(&others.times, &own.times) {
            own.times.clone_from(&others.times);
        } else if !covers(&own.times, &others.times) {
            let all = Rc::make_mut(&mut own.times);
            all.resize(all.len().max(others.times.len()), Times::default());
            all.iter_mut().zip(&*others.times).for_each(|(own, others)| own.join(others));
        }
    }
}

fn covers(own: &Rc<Vec<Times>>, others: &Rc<Vec<Times>>) -> bool {
    Rc::ptr_eq(own, others)
        || (own.len() >= others.len() && own.iter().zip(&**others).all(|(own, others)| own.covers(others)))
}
