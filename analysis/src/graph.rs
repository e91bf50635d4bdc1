//! The blocks of a function: which dominate which, and the loops that they form.

/// A control-flow graph. Block 0 is the entry.
pub struct Graph {
    pub successors: Vec<Vec<usize>>,
    /// Without the blocks that cannot be reached.
    pub predecessors: Vec<Vec<usize>>,
    /// The blocks that can be reached, each before its successors unless a loop leads back to it.
    pub order: Vec<usize>,
    /// Each block's immediate dominator. The entry has none, nor has a block that cannot be reached.
    pub parents: Vec<Option<usize>>,
    /// The numbers of each block's part of the dominator tree.
    subtrees: Vec<std::ops::Range<usize>>,
    /// The header of the innermost loop that holds each block.
    headers: Vec<Option<usize>>,
    /// For a header: that of the loop round its own.
    outer: Vec<Option<usize>>,
}

impl Graph {
    pub fn new(successors: Vec<Vec<usize>>) -> Self {
        let count = successors.len();
        let mut order = postorder(&successors);
        order.reverse();
        let mut predecessors = vec![Vec::new(); count];
        for &block in &order {
            successors[block].iter().for_each(|successor| predecessors[*successor].push(block));
        }
        let parents = dominators(&order, &predecessors);
        let subtrees = subtrees(&order, &parents);
        let (headers, outer) = (vec![None; count], vec![None; count]);
        let mut graph = Self { successors, predecessors, order, parents, subtrees, headers, outer };
        graph.find_loops();
        graph
    }

    /// Whether every path to `block` passes `first`. A block dominates itself.
    pub fn dominates(&self, first: usize, block: usize) -> bool {
        !self.subtrees[block].is_empty() && self.subtrees[first].contains(&self.subtrees[block].start)
    }

    /// The headers of the loops that hold a block, innermost first.
    pub fn loops(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.headers[block], |header| self.outer[*header])
    }

    /// The blocks that can be reached, each directly before all those that it dominates.
    pub fn dominance_order(&self) -> Vec<usize> {
        let mut order = self.order.clone();
        order.sort_unstable_by_key(|block| self.subtrees[*block].start);
        order
    }

    /// For each block: those where its ways first meet ways that do not pass it.
    pub(crate) fn frontiers(&self) -> Vec<Vec<usize>> {
        let mut frontiers = vec![Vec::new(); self.parents.len()];
        for &join in &self.order {
            for &from in &self.predecessors[join] {
                let upward = std::iter::successors(Some(from), |block| self.parents[*block]);
                for block in upward.take_while(|block| Some(*block) != self.parents[join]) {
                    if frontiers[block].last() == Some(&join) {
                        break;
                    }
                    frontiers[block].push(join);
                }
            }
        }
        frontiers
    }

    pub fn is_in_loop(&self, block: usize, header: usize) -> bool {
        self.loops(block).any(|own| own == header)
    }

    pub fn is_header(&self, block: usize) -> bool {
        self.headers[block] == Some(block)
    }

    /// Walks back from each loop's back edges, inner loops first, so that an outer one can step over them.
    fn find_loops(&mut self) {
        for header in self.order.clone().into_iter().rev() {
            let mut open = self.predecessors[header].clone();
            while let Some(block) = open.pop() {
                if !self.dominates(header, block) {
                    continue;
                }
                self.headers[header] = Some(header);
                let outermost = self.loops(block).last();
                match outermost {
                    Some(own) if own == header => continue,
                    Some(inner) => self.outer[inner] = Some(header),
                    None => self.headers[block] = Some(header),
                }
                open.extend(&self.predecessors[outermost.unwrap_or(block)]);
            }
        }
    }
}

/// The blocks that can be reached from block 0, each after those that it leads to.
pub(crate) fn postorder(successors: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; successors.len()]);
    let mut stack = Vec::from_iter(successors.first().map(|_| (0, 0)));
    while let Some((block, next)) = stack.pop() {
        seen[block] = true;
        match successors[block].get(next) {
            None => order.push(block),
            Some(&successor) => {
                stack.push((block, next + 1));
                stack.extend((!seen[successor]).then_some((successor, 0)));
            }
        }
    }
    order
}

/// Refines each block's parent to the common ancestor of its predecessors, until nothing changes.
fn dominators(order: &[usize], predecessors: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut rank = vec![0; predecessors.len()];
    order.iter().enumerate().for_each(|(position, block)| rank[*block] = position);
    let (mut parents, mut changed) = (vec![None; predecessors.len()], true);
    while std::mem::take(&mut changed) {
        for &block in order.iter().skip(1) {
            let known = predecessors[block].iter().copied().filter(|known| *known == 0 || parents[*known].is_some());
            let common = known.reduce(|mut left, mut right| {
                while left != right {
                    let lower = if rank[left] > rank[right] { &mut left } else { &mut right };
                    *lower = parents[*lower].unwrap_or(0);
                }
                left
            });
            changed |= std::mem::replace(&mut parents[block], common) != common;
        }
    }
    parents
}

fn subtrees(order: &[usize], parents: &[Option<usize>]) -> Vec<std::ops::Range<usize>> {
    let mut sizes = vec![1; parents.len()];
    for &block in order.iter().rev() {
        parents[block].into_iter().for_each(|parent| sizes[parent] += sizes[block]);
    }
    let (mut subtrees, mut next_free) = (vec![0..0; parents.len()], vec![0; parents.len()]);
    for &block in order {
        let start = parents[block].map_or(0, |parent| next_free[parent]);
        parents[block].into_iter().for_each(|parent| next_free[parent] += sizes[block]);
        (subtrees[block], next_free[block]) = (start..start + sizes[block], start + 1);
    }
    subtrees
}
