//! Clears away what no optimiser would keep, and puts the rest in order.

use super::Draft;
use crate::{
    description::{Kind, Node},
    graph::postorder,
};

/// Gives the same function without blocks that cannot be reached, needless jumps, other names for a value, or unused
/// arithmetic and loads. Each block comes after those that dominate it, and the nodes of a block come together, in the
/// order of their `rank`, with the constants first.
pub(super) fn tidy(Draft { successors, mut nodes }: Draft, rank: impl Fn(usize) -> usize) -> Draft {
    let (places, successors) = join_blocks(&successors);
    let mut order = Vec::from_iter((0..nodes.len()).filter(|node| places[nodes[*node].block].is_some()));
    order.sort_by_key(|node| (places[nodes[*node].block], !nodes[*node].is_constant(), rank(*node)));
    for phi in nodes.iter_mut().filter(|node| !node.from.is_empty()) {
        let ways = phi.operands.iter().zip(&phi.from);
        (phi.operands, phi.from) = ways.filter_map(|(operand, from)| Some((*operand, places[*from]?.0))).unzip();
    }
    nodes.iter_mut().for_each(|node| node.block = places[node.block].map_or(usize::MAX, |(block, _)| block));
    forward(&mut nodes, &order);

    let ends_block = |at: usize| order.get(at + 1).is_none_or(|next| nodes[*next].block != nodes[order[at]].block);
    let stays = |at: &usize| match &nodes[order[*at]] {
        Node { kind: Kind::Branch, .. } => ends_block(*at),
        Node { kind: Kind::Return | Kind::Parameter, .. } | Node { used: Some(_), .. } => true,
        node => !node.told.deletes || node.told.convergent,
    };
    let mut open = Vec::from_iter((0..order.len()).filter(stays).map(|at| order[at]));
    let mut live = vec![false; nodes.len()];
    while let Some(node) = open.pop() {
        if !std::mem::replace(&mut live[node], true) {
            open.extend(&nodes[node].operands);
        }
    }
    order.retain(|node| live[*node]);
    let mut numbers = vec![0; nodes.len()];
    order.iter().enumerate().for_each(|(number, node)| numbers[*node] = number);
    let moved = |node: &usize| {
        let mut node = std::mem::replace(&mut nodes[*node], Node::pure(Kind::Same, 0, Vec::new()));
        node.operands.iter_mut().for_each(|operand| *operand = numbers[*operand]);
        node
    };
    Draft { successors, nodes: order.iter().map(moved).collect() }
}

type Place = Option<(usize, usize)>;

/// Makes one block of each chain with no other way in or out. Gives each old block's new block with its place in that,
/// and the new blocks' successors.
fn join_blocks(successors: &[Vec<usize>]) -> (Vec<Place>, Vec<Vec<usize>>) {
    let (order, mut ways_in) = (postorder(successors), vec![0; successors.len()]);
    order.iter().flat_map(|block| &successors[*block]).chain([&0]).for_each(|next| ways_in[*next] += 1);
    let follower =
        |block: &usize| if let [next] = successors[*block][..] { (ways_in[next] == 1).then_some(next) } else { None };
    let (mut places, mut ends): (Vec<Place>, _) = (vec![None; successors.len()], Vec::new());
    for &first in order.iter().rev() {
        if places[first].is_none() {
            let chain = Vec::from_iter(std::iter::successors(Some(first), follower));
            chain.iter().enumerate().for_each(|(place, block)| places[*block] = Some((ends.len(), place)));
            ends.extend(chain.last().copied());
        }
    }
    let onward = |end: usize| successors[end].iter().filter_map(|next| Some(places[*next]?.0)).collect();
    let joined = ends.into_iter().map(onward).collect();
    (places, joined)
}

/// Makes each node use values by their first names.
fn forward(nodes: &mut [Node], order: &[usize]) {
    let mut names = Vec::from_iter(0..nodes.len());
    // A phi's operands can come after it, and have their names only the second time.
    for &index in order.iter().chain(order) {
        for operand in &mut nodes[index].operands {
            while names[*operand] != *operand {
                *operand = names[*operand];
            }
        }
        names[index] = same_value(nodes, index).unwrap_or(index);
    }
}

fn same_value(nodes: &[Node], index: usize) -> Option<usize> {
    let node = &nodes[index];
    match node.kind {
        Kind::Same => node.operands.first().copied(),
        Kind::Phi if !node.from.is_empty() => {
            let mut others = node.operands.iter().copied().filter(|operand| *operand != index);
            others.next().filter(|first| *first != index && others.all(|other| other == *first))
        }
        Kind::Extract(Some(wanted)) => {
            // No value has more members than this, so a longer chain sets some twice.
            const MAX_INSERTS: usize = 256;
            let mut whole = &nodes[node.operands[0]];
            for _ in 0..MAX_INSERTS {
                let Kind::Insert { part: Some(part), .. } = whole.kind else { break };
                if part == wanted {
                    return Some(whole.operands[1]);
                }
                whole = &nodes[whole.operands[0]];
            }
            None
        }
        _ => None,
    }
}
