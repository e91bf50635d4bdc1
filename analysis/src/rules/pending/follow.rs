//! Follows asynchronous results from value to value, up to the ops that read them.

use super::{
    progress::{Progress, Stages},
    roles::{self, Start},
};
use crate::{description::Kind, flow::Body};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// One bit for each member of a struct, or lane of a vector.
type Parts = u128;
const WHOLE: Parts = Parts::MAX;

/// A value that holds a result on some path.
#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    /// The node that started the result.
    pub source: usize,
    pub stages: Stages,
    parts: Parts,
    /// It is not certain which of its bits are the result's, or whether any are.
    pub is_blurred: bool,
}

impl Held {
    fn and(self, more: Self) -> Self {
        let (stages, is_blurred) = (self.stages.or(more.stages), self.is_blurred || more.is_blurred);
        Self { source: self.source, stages, parts: self.parts | more.parts, is_blurred }
    }

    /// The same, as one part of a larger value.
    fn placed(self, part: Option<usize>) -> Self {
        let bit = part.and_then(|part| Parts::checked_shl(1, part as u32));
        Self {
            parts: bit.unwrap_or(WHOLE),
            is_blurred: self.is_blurred || bit.is_none() || self.parts != WHOLE,
            ..self
        }
    }
}

/// The results in one body that need one kind of wait.
pub struct Flow<'b> {
    pub body: &'b Body,
    pub wait: &'static str,
    pub progress: Progress<'b>,
    pub starts: BTreeMap<usize, Start>,
    pub held: BTreeMap<usize, Held>,
    /// Each use that does not just hand a result on: by its node and operand.
    pub reads: BTreeMap<(usize, usize), Held>,
    /// The sources whose results are given to a wait somewhere.
    pub tied: FxHashSet<usize>,
    /// The values that hold something else on some path.
    pub mixed: FxHashSet<usize>,
}

impl<'b> Flow<'b> {
    pub fn new(wait: &'static str, starts: BTreeMap<usize, Start>, progress: Progress<'b>, body: &'b Body) -> Self {
        let (held, reads, tied, mixed) = Default::default();
        let mut flow = Self { body, wait, progress, starts, held, reads, tied, mixed };
        let (mut open, mut hands_back) = (BTreeSet::from_iter(flow.starts.keys().copied()), FxHashMap::default());
        while let Some(node) = open.pop_first() {
            let known = body.nodes[node].known();
            let hands_back =
                known.is_some_and(|own| *hands_back.entry(&raw const *own).or_insert_with(|| roles::hands_back(own)));
            let (old, new) = (flow.held.get(&node).copied(), flow.evaluate(node, hands_back));
            let new =
                old.into_iter().chain(new.filter(|new| new.parts != 0 && (new.is_blurred || !new.stages.is_tied())));
            if let Some(new) = new.reduce(Held::and).filter(|new| Some(*new) != old) {
                flow.held.insert(node, new);
                open.extend(&body.users[node]);
            }
        }
        flow.find_mixed();
        flow
    }

    /// What an operand holds when its user gets it.
    pub fn arriving(&mut self, user: usize, operand: usize) -> Option<Held> {
        let node = &self.body.nodes[user];
        let (value, held) = (node.operands[operand], *self.held.get(&node.operands[operand])?);
        let (block, end) =
            node.from.get(operand).map_or((node.block, user), |from| (*from, self.body.block(*from).end));
        Some(Held { stages: self.progress.advance(held.stages, value, block, end), ..held })
    }

    /// Notes what a node reads, and gives what its own value holds.
    fn evaluate(&mut self, index: usize, hands_back: bool) -> Option<Held> {
        let (node, start) = (&self.body.nodes[index], self.starts.get(&index).copied());
        let ties = Vec::from_iter(node.known().filter(|_| hands_back).into_iter().flat_map(|known| known.ties()));
        let outputs = node.known().map_or(0, |known| known.outputs());
        let mut result: Option<Held> = None;
        for operand in 0..node.operands.len() {
            let Some(held) = self.arriving(index, operand) else { continue };
            let blurred = Held { parts: WHOLE, is_blurred: true, ..held };
            let moved = match (node.kind, operand) {
                (Kind::Phi, _) | (Kind::Select, 1..) => Some(held),
                (Kind::Cast | Kind::Extract(_), 0) if held.parts == WHOLE => Some(held),
                (Kind::Extract(Some(part @ ..128)), 0) => {
                    (held.parts >> part & 1 == 1).then_some(Held { parts: WHOLE, ..held })
                }
                (Kind::Insert { part: Some(part @ ..128), .. }, 0) => {
                    Some(Held { parts: held.parts & !(1 << part), ..held })
                }
                (Kind::Insert { part, .. }, 1) => Some(held.placed(part)),
                (Kind::Cast | Kind::Extract(_) | Kind::Insert { .. }, 0) | (Kind::Mix, _) => Some(blurred),
                _ if hands_back => {
                    if node.known().is_some_and(|known| known.variants().any(|variant| variant.op.name == self.wait)) {
                        self.tied.insert(held.source);
                    }
                    let stages = self.progress.across(held.stages, index..index + 1);
                    let held = Held { stages: if node.told.merges { stages } else { stages.tied() }, ..held };
                    let output = ties.get(operand).copied().flatten();
                    output.map(|output| if outputs == 1 { held } else { held.placed(Some(output)) })
                }
                // The next product on an accumulator needs no wait, and nor does assembly that has its own.
                _ if start.is_some_and(|start| start.in_place)
                    || (node.used.is_some() && self.progress.waits(index)) =>
                {
                    None
                }
                _ => {
                    self.reads.insert((index, operand), held);
                    None
                }
            };
            result = result.into_iter().chain(moved).reduce(Held::and);
        }
        if start.is_some() {
            let stages = self.progress.across(Stages::STARTED, index..index + usize::from(!self.progress.waits(index)));
            return Some(Held { source: index, stages, parts: WHOLE, is_blurred: false });
        }
        let count = if let Kind::Insert { of, .. } = node.kind { of } else { outputs };
        result.map(|held| {
            if count > 0 && held.parts.trailing_ones() as usize >= count { Held { parts: WHOLE, ..held } } else { held }
        })
    }

    fn find_mixed(&mut self) {
        let differs = |(node, held): (&usize, &Held)| {
            let own = &self.body.nodes[*node];
            let choices = match own.kind {
                Kind::Phi => &own.operands[..],
                Kind::Select => &own.operands[1..],
                _ => &[],
            };
            choices
                .iter()
                .any(|choice| self.held.get(choice).is_none_or(|other| other.parts != held.parts))
                .then_some(*node)
        };
        let mut open = Vec::from_iter(self.held.iter().filter_map(differs));
        while let Some(node) = open.pop() {
            if self.held.contains_key(&node) && !self.starts.contains_key(&node) && self.mixed.insert(node) {
                open.extend(&self.body.users[node]);
            }
        }
    }
}
