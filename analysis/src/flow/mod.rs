//! Makes of a function what the optimiser will see, before it has had a chance to break anything.
//!
//! A front end's output hides its data flow in calls and stack slots. So helpers are inlined, and slots become values.

mod body;
mod calls;
mod inline;
mod lists;
mod order;
mod slots;
mod tidy;

pub use body::Body;
pub use calls::Calls;

use crate::description::{Module, Node};

/// Each round frees the slots whose addresses were kept only in the slots of the round before.
const SLOT_ROUNDS: usize = 12;

/// A function that is being changed.
#[derive(Default)]
struct Draft {
    successors: Vec<Vec<usize>>,
    nodes: Vec<Node>,
}

/// The body of a function, with the calls that are followed inlined if `inlines`.
pub fn body(module: &Module, calls: &Calls, function: usize, inlines: bool) -> Body {
    let mut draft = tidy::tidy(inline::expand(module, calls, function, inlines), |node| node);
    for _ in 0..SLOT_ROUNDS {
        let Some(ranks) = slots::promote(&mut draft) else { break };
        draft = tidy::tidy(draft, |node| ranks[node]);
    }
    Body::new(function, module.functions[function].is_kernel, draft)
}

impl Draft {
    /// Where the nodes of each block start, and then where the last end. It must be tidy.
    fn starts(&self) -> Vec<usize> {
        (0..=self.successors.len()).map(|block| self.nodes.partition_point(|node| node.block < block)).collect()
    }
}
