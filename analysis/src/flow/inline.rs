//! Copies a function, with the bodies of its helpers in place of their calls.

use super::{Calls, Draft};
use crate::description::{Kind, Marks, Module, Node, Site, Told};
use nvvm_model::EffectSet;
use std::rc::Rc;

/// A call whose callee is still to be copied. Its node is the first of the block where the caller goes on.
struct Call {
    callee: usize,
    node: usize,
    /// The block that ends with it.
    from: usize,
}

pub(super) fn expand(module: &Module, calls: &Calls, function: usize, inlines: bool) -> Draft {
    let (mut draft, mut open) = (Draft::default(), Vec::new());
    let is_followed = |site: Site| inlines && calls.followed.contains(&site);
    draft.copy(module, calls, function, &is_followed, &mut open);
    while let Some(Call { callee, node, from }) = open.pop() {
        let (entry, first) = (draft.successors.len(), draft.nodes.len());
        draft.successors[from] = vec![entry];
        draft.copy(module, calls, callee, &is_followed, &mut open);
        draft.connect(node, first);
    }
    draft
}

impl Draft {
    /// Adds the blocks and nodes of a function, and cuts a block in two at each call that is followed.
    fn copy(
        &mut self,
        module: &Module,
        calls: &Calls,
        number: usize,
        is_followed: &dyn Fn(Site) -> bool,
        open: &mut Vec<Call>,
    ) {
        let (function, entry, first) = (&module.functions[number], self.successors.len(), self.nodes.len());
        let mut last_pieces = Vec::from_iter(entry..entry + function.successors.len());
        self.successors.resize(entry + last_pieces.len(), Vec::new());
        for (index, written) in function.nodes.iter().enumerate() {
            let (site, piece) = (Site::at(number, index), &mut last_pieces[written.block]);
            let mut node = Node { site: Some(site), ..written.clone() };
            node.operands.iter_mut().for_each(|operand| *operand += first);
            match node.kind {
                Kind::Call(Some(callee)) if is_followed(site) => {
                    open.push(Call { callee, node: first + index, from: *piece });
                    *piece = self.successors.len();
                    self.successors.push(Vec::new());
                }
                Kind::Call(callee) => {
                    let callee = callee.map(|callee| (&module.functions[callee], calls.effects[callee]));
                    let convergent = node.told.convergent || callee.is_some_and(|(callee, _)| callee.is_convergent);
                    if let Some((_, effects)) = callee.filter(|(callee, _)| !callee.successors.is_empty()) {
                        (node.effects, node.is_opaque) = (effects, false);
                    } else if callee.is_none() {
                        node.effects = node.effects.and(EffectSet::CONVERGENT);
                    }
                    node.told =
                        Told { convergent, convergent_in_machine_code: convergent, ..Told::truth(node.effects) };
                }
                _ => {}
            }
            node.block = *piece;
            self.nodes.push(node);
        }
        for (block, onward) in function.successors.iter().enumerate() {
            self.successors[last_pieces[block]] = onward.iter().map(|next| entry + next).collect();
        }
        self.nodes[first..].iter_mut().flat_map(|node| &mut node.from).for_each(|from| *from = last_pieces[*from]);
    }

    /// Gives the copy that starts at the node `first` its arguments, and makes its call the phi of what it returns.
    fn connect(&mut self, call: usize, first: usize) {
        let Node { block, key, space, site, .. } = self.nodes[call];
        let mut result = Node { block, space, site, ..Node::pure(Kind::Phi, key, Vec::new()) };
        let mut arguments = std::mem::take(&mut self.nodes[call].operands).into_iter();
        let excluded = self.nodes[call].marks.as_ref().map(|marks| marks.excluded.clone()).unwrap_or_default();
        for node in &mut self.nodes[first..] {
            if node.kind == Kind::Parameter
                && let Some(argument) = arguments.next()
            {
                // A `noalias` parameter stays in sight, since its promise does.
                node.kind = if node.is_apart { Kind::Offset(Some(0)) } else { Kind::Same };
                node.operands = vec![argument];
            } else if node.kind == Kind::Return {
                result.from.extend(node.operands.first().map(|_| node.block));
                result.operands.append(&mut node.operands);
                (node.kind, self.successors[node.block]) = (Kind::Branch, vec![block]);
            } else if !excluded.is_empty() && !node.effects.is_pure() {
                Rc::<Marks>::make_mut(node.marks.get_or_insert_default()).excluded.extend(&excluded);
            }
        }
        self.nodes[call] = result;
    }
}
