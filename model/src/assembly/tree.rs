//! An operand as a tree of its brackets.

use super::operand::{MAX_DEPTH, split};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Group {
    /// `{a, b}`
    Vector,
    /// `[a]` or `[a, {b, c}]`
    Address,
    /// `a|b`
    Pair,
}

/// A list in round brackets is one leaf.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree<T> {
    Leaf(T),
    Group(Group, Vec<Tree<T>>),
}

impl<'t> Tree<&'t str> {
    /// The operands in the text that follows an instruction's name.
    pub fn operands(text: &'t str) -> Vec<Self> {
        split(text, ',').map(|operand| Self::read(operand, 0)).collect()
    }

    fn read(text: &'t str, depth: usize) -> Self {
        let group = |group: Group, inner: &'t str, separator: char| {
            Self::Group(group, split(inner, separator).map(|part| Self::read(part, depth + 1)).collect())
        };
        if depth > MAX_DEPTH {
            Self::Leaf(text)
        } else if text.contains('|') && split(text, '|').nth(1).is_some() {
            group(Group::Pair, text, '|')
        } else if let Some((address, _suffix)) = text.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            group(Group::Address, address, ',')
        } else if let Some(elements) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            group(Group::Vector, elements, ',')
        } else {
            Self::Leaf(text)
        }
    }
}

impl<T> Tree<T> {
    pub fn try_map<U, E>(&self, map: &mut impl FnMut(&T) -> Result<U, E>) -> Result<Tree<U>, E> {
        Ok(match self {
            Self::Leaf(leaf) => Tree::Leaf(map(leaf)?),
            Self::Group(group, parts) => {
                Tree::Group(*group, parts.iter().map(|part| part.try_map(map)).collect::<Result<_, E>>()?)
            }
        })
    }

    pub fn leaves(&self) -> Vec<&T> {
        match self {
            Self::Leaf(leaf) => vec![leaf],
            Self::Group(_, parts) => parts.iter().flat_map(Self::leaves).collect(),
        }
    }
}
