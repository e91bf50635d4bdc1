//! Finds the one variant with a `does` that an instruction is, and ties each operand to its field.

use super::{
    finder::{Judge, Match, find},
    index::{Index, Spelling},
    part::Part,
    pattern::{is_type, parts},
};
use crate::{
    assembly::{self, Group, Tree},
    op::{Form, MARK_CLOSE, MARK_OPEN, Role, Space, Ty, Variant},
};
use std::{cmp::Reverse, ops::Range};

/// All that matters of a single operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Given {
    /// A register that is no predicate, a name, or a float.
    Value,
    /// A register with a minus sign or a selector.
    Part(Part),
    Predicate,
    Integer(i64),
    /// `_`
    Sink,
    /// `(a, b)`
    List,
}

/// An instruction as a variant.
#[derive(Clone, Debug)]
pub struct Tied {
    /// All its fields are decided.
    pub variant: Variant,
    /// For each field, which of the instruction's single operands it has, counted from the left.
    pub leaves: Vec<Range<usize>>,
    /// Whether another integer in the place of one of its operands could give another variant.
    pub depends_on_integers: bool,
}

/// Greater is better: few synonyms, few fields in an unusual number of registers, pointers that reach far, a
/// stated order of operands, and modifiers in their order.
type Rank = (Reverse<usize>, Reverse<u32>, usize, bool, Reverse<u32>);

struct Binder<'a> {
    besides: Option<&'a str>,
    operands: &'a [Tree<Given>],
    /// With `.v4.b16`, a vector of 4 registers has 16 bits in each.
    vector: Option<(usize, u32)>,
    best: Option<(Rank, Tied)>,
    has_met_integers: bool,
}

/// One attempt to tie the operands to a variant.
struct Tying<'a> {
    variant: &'a Variant,
    vector: Option<(usize, u32)>,
    leaves: Vec<Range<usize>>,
    next: usize,
    unusual: u32,
    has_met_integers: bool,
}

pub(super) fn bind(index: &Index, name: &str, operands: &[Tree<Given>], besides: Option<&str>) -> Option<Tied> {
    let digits = |part: &str| part.trim_start_matches(char::is_alphabetic).parse::<u32>().ok();
    let length = parts(name).find_map(|part| part.strip_prefix('v')?.parse().ok());
    let vector = length.zip(parts(name).filter(|part| is_type(part)).last().and_then(digits));
    let integers =
        operands.iter().filter_map(|one| if let Tree::Leaf(Given::Integer(n)) = one { Some(*n) } else { None });
    let mut binder = Binder { operands, besides, vector, best: None, has_met_integers: false };
    let parts = std::array::from_fn(|place| match operands.get(place) {
        Some(Tree::Leaf(Given::Part(part))) => *part,
        _ => Part::default(),
    });
    find(index, name, integers.chain(Part::numbers(parts)), &mut binder);
    binder.best.map(|(_, bound)| Tied { depends_on_integers: binder.has_met_integers, ..bound })
}

/// The operands of the variant's own `spelt` line or assembly, unless that has none, or goes through registers of
/// its own.
fn stated_operands(spelling: &Spelling, variant: &Variant) -> Option<String> {
    if spelling.is_spelt {
        return variant.text(spelling.template).trim().split_once(' ').map(|(_, operands)| operands.into());
    }
    let name = variant.ptx();
    let own_first = variant.lowering().into_iter().chain(variant.op.lowerings);
    let mut texts =
        own_first.filter_map(|lowering| if let Form::Asm { text, .. } = lowering.form { Some(text) } else { None });
    texts.find_map(|text| match &assembly::instructions(&variant.text(&text))[..] {
        [only] if only.name == name && !only.operands.iter().any(|operand| operand.starts_with('%')) => {
            Some(only.operands.join(", "))
        }
        _ => None,
    })
}

/// A builder may convert its pointer to the window that the instruction names, so several variants can share a name.
/// Of those, the instruction is the one with the widest named window.
fn reach(variant: &Variant) -> usize {
    let spaces = variant.values.iter().flat_map(|value| value.types()).filter_map(|ty| ty.space());
    spaces.map(|space| usize::from(space != Space::Generic) + usize::from(space == Space::Cluster)).sum()
}

impl Judge for Binder<'_> {
    fn wants(&self, spelling: &Spelling) -> bool {
        spelling.op.does.is_some() && Some(spelling.op.name) != self.besides
    }

    fn whole(&mut self, spelling: &Spelling, variant: &Variant, found: Match) {
        let reach = reach(variant);
        let rank = |unusual: u32, is_stated: bool| {
            (Reverse(found.synonyms.len()), Reverse(unusual), reach, is_stated, Reverse(found.swaps))
        };
        let beats = |rank: Rank, best: &Option<(Rank, Tied)>| best.as_ref().is_none_or(|(best, _)| rank > *best);
        if !beats(rank(0, true), &self.best) {
            return;
        }
        let leaves = vec![0..0; variant.values.len()];
        let mut tying = Tying { variant, vector: self.vector, leaves, next: 0, unusual: 0, has_met_integers: false };
        let stated = stated_operands(spelling, variant);
        let is_tied = match &stated {
            Some(text) => tying.all(&Tree::operands(text), self.operands),
            None => tying.by_rule(self.operands),
        };
        self.has_met_integers |= tying.has_met_integers;
        let is_tied = is_tied.and_then(|()| tying.complete()).is_some();
        let rank = rank(tying.unusual, stated.is_some());
        if is_tied && beats(rank, &self.best) {
            self.best =
                Some((rank, Tied { variant: variant.clone(), leaves: tying.leaves, depends_on_integers: false }));
        }
    }
}

impl Tying<'_> {
    fn all(&mut self, declared: &[Tree<&str>], given: &[Tree<Given>]) -> Option<()> {
        (declared.len() == given.len()).then_some(())?;
        declared.iter().zip(given).try_for_each(|(declared, given)| self.one(declared, given))
    }

    fn one(&mut self, declared: &Tree<&str>, given: &Tree<Given>) -> Option<()> {
        let text = match (declared, given) {
            (Tree::Group(kind, declared), Tree::Group(same, given)) if kind == same => {
                return self.all(declared, given);
            }
            (Tree::Leaf(text), _) => text.trim_start_matches('='),
            _ => return None,
        };
        let listed = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
        let (register, part) = Part::split(listed.unwrap_or(text));
        let mark = register.strip_prefix(MARK_OPEN).and_then(|inner| inner.strip_suffix(MARK_CLOSE));
        if let Some(field) = mark {
            (listed.is_some() == (*given == Tree::Leaf(Given::List))).then_some(())?;
            return self.field(field.parse().ok()?, part, given);
        }
        self.next += 1;
        match (given, text.parse()) {
            (Tree::Leaf(Given::Integer(given)), Ok(declared)) => {
                self.has_met_integers = true;
                (*given == declared).then_some(())
            }
            (Tree::Leaf(Given::Sink), _) => (text == "_").then_some(()),
            _ => None,
        }
    }

    /// PTX's rule: the results come first, and then the operands.
    fn by_rule(&mut self, given: &[Tree<Given>]) -> Option<()> {
        let variant = self.variant;
        let present = |results: bool| {
            let fields = variant.fields().enumerate();
            let fields =
                fields.filter(move |(_, (field, value))| field.is_result() == results && !value.types().is_empty());
            fields.map(|(index, _)| index)
        };
        let mut given = given.iter().flat_map(|operand| match operand {
            Tree::Group(Group::Pair | Group::Address, parts) => &parts[..],
            single => std::slice::from_ref(single),
        });
        present(true).chain(present(false)).try_for_each(|field| self.field(field, Part::default(), given.next()?))?;
        given.next().is_none().then_some(())
    }

    fn field(&mut self, index: usize, part: Part, given: &Tree<Given>) -> Option<()> {
        matches!(given, Tree::Leaf(_) | Tree::Group(Group::Vector, _)).then_some(())?;
        let (field, types, leaves) =
            (self.variant.op.fields.get(index)?, self.variant.values[index].types(), given.leaves());
        let fits = |leaf: &&Given| match leaf {
            Given::Part(given) => given.shortest(self.next) == part.shortest(self.next),
            _ if part.shortest(self.next) != Part::default() => false,
            Given::Sink => field.is_result(),
            Given::Integer(_) => !field.is_result(),
            Given::Predicate => types.first() == Some(&Ty::I1),
            Given::Value | Given::List => types.first() != Some(&Ty::I1),
        };
        let bits: u32 = types.iter().map(|ty| ty.bits()).sum();
        let usual: usize = types.iter().map(|ty| ty.constraints().len()).sum();
        let share = bits.checked_div(leaves.len() as u32).filter(|share| share * leaves.len() as u32 == bits)?;
        let breaks_vector = self.vector.is_some_and(|(length, each)| length == leaves.len() && each != share);
        (leaves.iter().all(fits) && !breaks_vector && (leaves.len() == usual || !field.is_variadic())).then_some(())?;
        let is_literal_predicate = types == [Ty::I1] && matches!(given, Tree::Leaf(Given::Integer(_)));
        self.unusual += u32::from(leaves.len() != usual || is_literal_predicate);
        self.leaves[index] = self.next..self.next + leaves.len();
        self.next += leaves.len();
        Some(())
    }

    /// Fails if the variant has an operand that the instruction lacks.
    fn complete(&mut self) -> Option<()> {
        for (index, field) in self.variant.op.fields.iter().enumerate() {
            if let Role::Tied(operand) = field.role {
                self.leaves[operand] = self.leaves[index].clone();
            }
        }
        for ((field, value), leaves) in self.variant.fields().zip(&self.leaves) {
            if leaves.is_empty() && !value.types().is_empty() {
                self.unusual += field.is_result().then_some(1)?;
            }
        }
        Some(())
    }
}
