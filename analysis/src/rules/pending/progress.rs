//! How far an asynchronous result has got between two places in the code.

use super::roles::Event;
use crate::flow::Body;
use rustc_hash::FxHashMap;

/// The stages that a result may be at, by the path taken. Bit `n` says that it is in flight, and has seen `n` commits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Stages(u16);

impl Stages {
    pub const STARTED: Self = Self(1);
    /// So many commits or more, after which any wait is taken to finish it.
    const OLDEST: u16 = 1 << 13;
    /// It is finished, but nothing keeps a use of the value from moving above the wait.
    const LOOSE: u16 = 1 << 14;
    /// It is finished, and the value has passed through assembly since.
    const TIED: u16 = 1 << 15;
    const FINISHED: u16 = Self::LOOSE | Self::TIED;

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn may_be_finished(self) -> bool {
        self.0 & Self::FINISHED != 0
    }

    pub fn may_be_loose(self) -> bool {
        self.0 & Self::LOOSE != 0
    }

    pub fn may_be_tied(self) -> bool {
        self.0 & Self::TIED != 0
    }

    pub fn is_tied(self) -> bool {
        self.0 == Self::TIED
    }

    /// After passing through assembly that has side effects.
    pub fn tied(self) -> Self {
        if self.may_be_loose() { Self(self.0 & !Self::LOOSE | Self::TIED) } else { self }
    }

    pub fn after(self, event: Event) -> Self {
        let (flying, finished) = (self.0 & !Self::FINISHED, self.0 & Self::FINISHED);
        let left = match event {
            Event::Commit => return Self((flying & !Self::OLDEST) << 1 | flying & Self::OLDEST | finished),
            Event::Wait(0) => 0,
            Event::Wait(groups) => flying & ((2 << groups.min(12)) - 1),
        };
        Self(left | finished | if left == flying { 0 } else { Self::LOOSE })
    }
}

/// The commits and waits of one kind in a body.
pub struct Progress<'b> {
    body: &'b Body,
    /// The nodes that have events, in order.
    pub nodes: Vec<usize>,
    events: FxHashMap<usize, Vec<Event>>,
    /// By a block and the stages at its end: those at the start of each later block that has been asked about.
    entries: FxHashMap<(usize, Stages), FxHashMap<usize, Stages>>,
}

impl<'b> Progress<'b> {
    pub fn new(body: &'b Body, events_of: impl Fn(usize) -> Vec<Event>) -> Self {
        let all = body.lists.effectful.iter().map(|node| (*node, events_of(*node)));
        let all = Vec::from_iter(all.filter(|(_, events)| !events.is_empty()));
        let nodes = all.iter().map(|(node, _)| *node).collect();
        Self { body, nodes, events: all.into_iter().collect(), entries: FxHashMap::default() }
    }

    pub fn waits(&self, node: usize) -> bool {
        self.events.get(&node).is_some_and(|events| events.iter().any(|event| *event != Event::Commit))
    }

    /// The stages after these nodes have run.
    pub fn across(&self, stages: Stages, nodes: std::ops::Range<usize>) -> Stages {
        let later = &self.nodes[self.nodes.partition_point(|node| *node < nodes.start)..];
        let events = later.iter().take_while(|node| **node < nodes.end).flat_map(|node| &self.events[node]);
        events.fold(stages, |stages, event| stages.after(*event))
    }

    /// Given the stages just after the node `from`: those in `block`, just before the node `end`.
    ///
    /// It looks only at the blocks between the two, and at each of those once for all the values of one block.
    pub fn advance(&mut self, stages: Stages, from: usize, block: usize, end: usize) -> Stages {
        let (body, home) = (self.body, self.body.nodes[from].block);
        if home == block {
            return self.across(stages, from + 1..end);
        }
        let left = self.across(stages, from + 1..body.block(home).end);
        let mut entries = self.entries.remove(&(home, left)).unwrap_or_default();
        let (mut open, mut new) = (vec![block], std::collections::BTreeSet::new());
        while let Some(own) = open.pop() {
            if own != home && !entries.contains_key(&own) {
                entries.insert(own, Stages::default());
                new.insert(own);
                open.extend(&body.graph.predecessors[own]);
            }
        }
        while let Some(own) = new.pop_first() {
            let exit = |from: &usize| if *from == home { left } else { self.across(entries[from], body.block(*from)) };
            let entry = body.graph.predecessors[own].iter().map(exit).fold(Stages::default(), Stages::or);
            if entries.insert(own, entry) != Some(entry) {
                new.extend(body.graph.successors[own].iter().filter(|next| entries.contains_key(next)));
            }
        }
        let entry = entries[&block];
        self.entries.insert((home, left), entries);
        self.across(entry, body.block(block).start..end)
    }
}
