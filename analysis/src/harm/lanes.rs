//! What goes wrong when the optimiser does not know that an op is convergent.

use super::Harm;
use crate::{
    description::{Kind, Told},
    flow::Body,
};
use rustc_hash::FxHashSet;

/// The most instructions that LLVM copies to get rid of a test whose answer it knows on one way in.
const THREADED: usize = 10;

/// The most that the code generator copies to save a jump.
const DUPLICATED: usize = 1;
/// The most that LLVM copies along with a call, to give each copy a constant argument.
const SPLIT: usize = 5;

impl Body {
    /// What can go wrong here for want of convergence, an anchor or padding.
    pub fn lane_harm(&self, node: usize) -> Option<Harm> {
        let own = Some(&self.nodes[node]).filter(|own| own.effects.is_convergent())?;
        let tests_lanes = self.condition(own.block).is_some_and(|condition| self.varies[condition]);
        let mut later = self.after(&self.lists.effectful, node).iter().take_while(|_| self.step());
        let mut is_held =
            || own.effects.touches_memory() && later.any(|other| !self.nodes[*other].told.merges_when_near);
        if own.told.sinks && !own.told.convergent && tests_lanes && !is_held() && self.sinks_to(node).is_some() {
            return Some(Harm::Sunk);
        }
        (self.is_threaded(own.block) || self.is_duplicated(own.block)).then_some(Harm::Copied)
    }

    /// The convergent op that LLVM copies into the arms of a lane test along with a call that is not convergent. It does
    /// so where the test, or a phi, makes an argument a constant in one arm.
    pub fn split_with(&self, call: usize) -> Option<usize> {
        let (own, block) = (&self.nodes[call], self.nodes[call].block);
        let is_near =
            (self.block(block).start..call).rev().filter(|node| self.nodes[*node].costs()).nth(SPLIT - 1).is_none();
        if !is_near || self.graph.predecessors[block].len() != 2 || self.graph.is_header(block) {
            return None;
        }
        let is_tested = |test: usize| {
            let subject = self.values[self.subject(test)];
            self.nodes[test].kind == Kind::Equality
                && subject != self.values[test]
                && own.operands.iter().any(|argument| self.values[*argument] == subject)
        };
        let has_constant = own.operands.iter().any(|argument| self.arrives_as_constant(*argument, block));
        let splits = self.lane_tests(block).any(|test| has_constant || is_tested(test));
        (self.block(block).start..call).find(|node| splits && self.nodes[*node].converges())
    }

    fn arrives_as_constant(&self, node: usize, block: usize) -> bool {
        let node = &self.nodes[node];
        node.kind == Kind::Phi
            && node.block == block
            && node.operands.iter().any(|operand| self.nodes[*operand].is_constant())
    }

    /// The arm of its block's branch that holds every use of a node, once the arithmetic on it has moved there.
    pub(super) fn sinks_to(&self, node: usize) -> Option<usize> {
        let block = self.nodes[node].block;
        let arms = Some(&self.graph.successors[block]).filter(|arms| arms.len() > 1)?;
        let (mut open, mut seen, mut found) = (self.users[node].clone(), FxHashSet::default(), None);
        while let Some(index) = open.pop().filter(|_| self.step()) {
            let user = &self.nodes[index];
            if user.block == block && user.told.sinks && !matches!(user.kind, Kind::Phi | Kind::Branch | Kind::Return) {
                open.extend(self.users[index].iter().filter(|next| seen.insert(**next)));
                continue;
            }
            let is_entered_here = |arm: &usize| self.graph.predecessors[*arm].len() == 1;
            let arm =
                arms.iter().copied().filter(is_entered_here).find(|arm| self.graph.dominates(*arm, user.block))?;
            if *found.get_or_insert(arm) != arm {
                return None;
            }
        }
        found
    }

    /// Whether a block of at most `limit` instructions is where the arms of a lane test meet.
    fn is_short_join(&self, block: usize, limit: usize) -> bool {
        self.graph.predecessors[block].len() > 1
            && !self.graph.is_header(block)
            && self.block(block).filter(|node| self.nodes[*node].costs()).nth(limit).is_none()
            && self.lane_tests(block).next().is_some()
    }

    /// The conditions that differ between lanes, among those that decide the way into a block.
    fn lane_tests(&self, block: usize) -> impl Iterator<Item = usize> {
        let fork = self.graph.parents[block];
        let upward = move |from: &usize| {
            std::iter::successors(Some(*from), move |at| self.graph.parents[*at].filter(|_| Some(*at) != fork))
        };
        let deciding = self.graph.predecessors[block].iter().flat_map(upward).take_while(|_| self.step());
        deciding.filter_map(|block| self.condition(block)).filter(|condition| self.varies[*condition])
    }

    fn is_threaded(&self, block: usize) -> bool {
        let Some(condition) = self.condition(block).filter(|_| self.is_short_join(block, THREADED)) else {
            return false;
        };
        let forms = |test: usize| [test, self.subject(test)].map(|node| self.values[node]);
        let is_repeated = |earlier: usize| forms(earlier).iter().any(|form| forms(condition).contains(form));
        self.block(block).all(|node| !self.nodes[node].told.convergent)
            && (self.arrives_as_constant(self.subject(condition), block) || self.lane_tests(block).any(is_repeated))
    }

    /// Only a loop's last block keeps its jump, and only if the loop is not turned round to end with its test.
    fn is_duplicated(&self, block: usize) -> bool {
        let [header] = self.graph.successors[block][..] else { return false };
        let has = |block: usize, told: fn(&Told) -> bool| self.block(block).any(|node| told(&self.nodes[node].told));
        let leaves = self.graph.successors[header].iter().any(|next| !self.graph.is_in_loop(*next, header));
        (self.graph.is_header(header) && self.is_short_join(block, DUPLICATED))
            && (!leaves || has(header, |told| told.convergent))
            && self.graph.predecessors[block].iter().filter(|arm| self.graph.successors[**arm].len() == 1).count() > 1
            && !has(block, |told| told.convergent_in_machine_code)
    }

    /// The one value that a condition tests, where the rest of it is constant.
    fn subject(&self, condition: usize) -> usize {
        let node = &self.nodes[condition];
        let mut tested = node.operands.iter().filter(|operand| !self.nodes[**operand].is_constant());
        match (tested.next(), tested.next()) {
            (Some(only), None) if node.costs() && node.effects.is_pure() => *only,
            _ => condition,
        }
    }
}
