//! The dominator tree of a region.

use crate::ffi::mlir;
use melior::ir::{BlockLike, BlockRef, operation::OperationLike};
use rustc_hash::FxHashMap;

/// The blocks that each block immediately dominates. Block 0 is the entry; unreachable ones are nobody's.
pub fn dominator_tree(blocks: &[BlockRef]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); blocks.len()];
    if blocks.len() < 2 {
        return children;
    }
    let numbers: FxHashMap<usize, usize> =
        blocks.iter().enumerate().map(|(number, block)| (block.to_raw().ptr as usize, number)).collect();
    let successors_of = |block: &BlockRef| -> Vec<usize> {
        let Some(last) = mlir::ops(*block).last() else { return Vec::new() };
        (0..last.successor_count())
            .filter_map(|index| numbers.get(&(last.successor(index).ok()?.to_raw().ptr as usize)).copied())
            .collect()
    };
    let successors: Vec<Vec<usize>> = blocks.iter().map(successors_of).collect();
    let order = postorder(&successors);
    let (mut rank, mut predecessors) = (vec![0; blocks.len()], vec![Vec::new(); blocks.len()]);
    for (position, &block) in order.iter().enumerate() {
        rank[block] = position;
        successors[block].iter().for_each(|successor| predecessors[*successor].push(block));
    }

    // Refine each block's parent to the common ancestor of its predecessors, until nothing changes.
    let mut parents: Vec<Option<usize>> = vec![None; blocks.len()];
    parents[0] = Some(0);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in order.iter().rev().skip(1) {
            let common = predecessors[block].iter().copied().filter(|known| parents[*known].is_some()).reduce(
                |mut left, mut right| {
                    while left != right {
                        let lower = if rank[left] < rank[right] { &mut left } else { &mut right };
                        *lower = parents[*lower].unwrap_or(0);
                    }
                    left
                },
            );
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
    }
    for (block, parent) in parents.into_iter().enumerate().skip(1) {
        parent.into_iter().for_each(|parent| children[parent].push(block));
    }
    children
}

fn postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen, mut stack) = (Vec::new(), vec![false; successors.len()], vec![(0, 0)]);
    seen[0] = true;
    while let Some((block, next)) = stack.pop() {
        match successors[block].get(next) {
            None => order.push(block),
            Some(&successor) => {
                stack.push((block, next + 1));
                if !std::mem::replace(&mut seen[successor], true) {
                    stack.push((successor, 0));
                }
            }
        }
    }
    order
}
