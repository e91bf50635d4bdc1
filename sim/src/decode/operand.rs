//! Resolves an instruction's single operands.

use super::{
    body::{Body, Named},
    code::{Passed, SINK_REGISTER},
    data::{Address, literal_bits},
};
use nvvm_model::{
    assembly::{Group, Literal, Parsed, Syntax, Tree, split_identifier},
    does::{Operation, Slot, Step, Type, Window, mask},
    recognise::{Given, Part},
    support::nearest,
};

#[derive(Clone, Copy)]
pub(super) enum Operand {
    /// A register that the instruction may write. One of 128 bits has its high half in the next.
    Register(u32, u32),
    /// A register of 32 bits with a minus sign or a selector.
    Part(u32, Part),
    /// Anything else that has a value when the instruction starts, and its bits.
    Value(Slot, u32),
    /// The address of a variable in its window.
    Variable(Slot, Window),
    Literal(Literal),
    /// The number of a call's list.
    List(u64),
    Sink,
}

impl Operand {
    pub fn given(self) -> Given {
        match self {
            Self::Register(_, 1) | Self::Value(_, 1) => Given::Predicate,
            Self::Literal(Literal::Integer(value)) => Given::Integer(value),
            Self::Part(_, part) => Given::Part(part),
            Self::List(_) => Given::List,
            Self::Sink => Given::Sink,
            _ => Given::Value,
        }
    }

    /// Its bits, unless it takes as many as are wanted.
    pub fn width(self) -> Option<u32> {
        match self {
            Self::Register(_, bits) | Self::Value(_, bits) => Some(bits),
            Self::Variable(..) => Some(64),
            _ => None,
        }
    }
}

impl<'t> Body<'_, 't> {
    pub(super) fn tree(&mut self, tree: &Tree<&'t str>) -> Parsed<'t, Tree<Operand>> {
        match tree {
            Tree::Leaf(text) => self.operand(text),
            Tree::Group(group, parts) => {
                Ok(Tree::Group(*group, parts.iter().map(|part| self.tree(part)).collect::<Parsed<_>>()?))
            }
        }
    }

    fn operand(&mut self, text: &'t str) -> Parsed<'t, Tree<Operand>> {
        let negated = text.strip_prefix('!');
        let (name, rest) = split_identifier(negated.unwrap_or(text));
        let fail = || Syntax::new(text, format!("cannot read the operand `{:.40}`", text.escape_debug().to_string()));
        if text == "_" {
            return Ok(Tree::Leaf(Operand::Sink));
        } else if let Some(literal) = Literal::parse(text).filter(|_| !text.starts_with('%')) {
            return Ok(Tree::Leaf(Operand::Literal(literal)));
        } else if let Some(inside) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            return self.list(inside).map(Tree::Leaf);
        } else if let Some(part) = self.part(text)? {
            return Ok(Tree::Leaf(part));
        } else if name.is_empty() {
            return Err(fail());
        }
        let (component, rest) = rest.strip_prefix('.').map_or(("", rest), split_identifier);
        let step = |element: u64| match rest.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            _ if rest.trim().is_empty() => Ok(0),
            Some(index) => Literal::parse(index)
                .and_then(Literal::integer)
                .map(|index| (index as u64).wrapping_mul(element))
                .ok_or_else(fail),
            None if rest.trim_start().starts_with(['+', '-']) => {
                Literal::parse(rest).and_then(Literal::integer).map(|step| step as u64).ok_or_else(fail)
            }
            None => Err(fail()),
        };
        let address = match self.find(name)? {
            Some(Named::Register { first, bits, vector }) => {
                let register = |index: u32| Tree::Leaf(Operand::Register(first + index * bits.div_ceil(64), bits));
                let picked = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|known| *known == component);
                return match (picked, step(1)?) {
                    (Some(index), 0) if index as u32 % 4 < vector => Ok(register(index as u32 % 4)),
                    _ if !component.is_empty() => Err(fail()),
                    (_, 0) if vector > 1 => Ok(Tree::Group(Group::Vector, (0..vector).map(register).collect())),
                    (_, 0) if negated.is_none() => Ok(register(0)),
                    (_, 0) if bits == 1 => Ok(Tree::Leaf(Operand::Value(self.sum(Slot::Register(first), 1, 1), 1))),
                    (_, step) if negated.is_none() && bits <= 64 => {
                        Ok(Tree::Leaf(Operand::Value(self.sum(Slot::Register(first), step, bits), bits)))
                    }
                    _ => Err(fail()),
                };
            }
            Some(Named::Number(number)) => return Ok(Tree::Leaf(Operand::Value(self.decoder.constant(number), 64))),
            Some(Named::Own(address, _)) => address,
            Some(Named::Variable(variable)) => self.decoder.variable_address(&variable, 0)?,
            _ if name.starts_with('%') => return self.special(&text[..text.len() - rest.len()]).map(Tree::Leaf),
            _ => self.decoder.module_address(name, 0)?,
        };
        let Address { window, base, offset, element } = address;
        let offset = offset.wrapping_add(step(element)?);
        let slot = match base {
            Some(base) => self.sum(Slot::Register(base), offset, 64),
            None => self.decoder.constant(offset),
        };
        Ok(Tree::Leaf(Operand::Variable(slot, window)))
    }

    fn part(&mut self, text: &'t str) -> Parsed<'t, Option<Operand>> {
        let (name, part) = Part::split(text);
        let named = if part == Part::default() { None } else { self.find(name)? };
        Ok(match named {
            Some(Named::Register { first, bits: 32, vector: 1 }) => Some(Operand::Part(first, part)),
            _ => None,
        })
    }

    pub(super) fn temporary(&mut self) -> Slot {
        self.temporaries += 1;
        Slot::Temporary(self.temporaries - 1)
    }

    /// A value plus a constant. With one bit, adding 1 negates it.
    fn sum(&mut self, base: Slot, step: u64, bits: u32) -> Slot {
        let (to, step) = (self.temporary(), self.decoder.constant(step & mask(bits)));
        self.decoder.code.steps.push(Step::Compute { operation: Operation::Add(bits), to, from: [base, step, step] });
        to
    }

    fn list(&mut self, inside: &'t str) -> Parsed<'t, Operand> {
        let one = |text: &'t str| match Literal::parse(text).filter(|_| !text.starts_with('%')) {
            Some(literal) => Ok(vec![Passed::Value(self.decoder.constant(literal_bits(literal, Type::U64)), 8)]),
            None => self.passed(text),
        };
        let list =
            inside.split(',').map(str::trim).filter(|text| !text.is_empty()).map(one).collect::<Parsed<Vec<_>>>()?;
        self.decoder.code.passed.push(list.concat());
        Ok(Operand::List(self.decoder.code.passed.len() as u64 - 1))
    }

    fn special(&mut self, name: &'t str) -> Parsed<'t, Operand> {
        let registry = self.decoder.registry;
        let Some(variant) = registry.special_register(name) else {
            let known = ["%tid.x", "%ntid.x", "%ctaid.x", "%nctaid.x", "%laneid"];
            let hint = nearest(name, known).map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
            return Err(Syntax::new(name, format!("`{name:.60}` is neither declared nor a special register{hint}")));
        };
        self.read_special(variant, name)
    }

    /// The slots of an operand, for a share of `bits` bits of values of type `ty`.
    pub(super) fn slots(&mut self, operand: Operand, bits: u32, ty: Type) -> impl Iterator<Item = Slot> + use<> {
        let [low, high] = match operand {
            Operand::Register(first, 128) => [first, first + 1].map(Slot::Register),
            Operand::Register(first, _) | Operand::Part(first, _) => [Slot::Register(first); 2],
            // Where an instruction takes a generic address, a variable stands for its own.
            Operand::Variable(slot, window) if ty == Type::Pointer(Window::Generic) => {
                [self.sum(slot, window.start(), 64); 2]
            }
            Operand::Value(slot, _) | Operand::Variable(slot, _) => [slot; 2],
            Operand::Sink => [Slot::Register(SINK_REGISTER); 2],
            Operand::List(number) => [self.decoder.constant(number); 2],
            Operand::Literal(literal) => {
                let ty = Some(ty).filter(|ty| ty.bits() == bits).unwrap_or(Type::Unsigned(bits));
                [literal_bits(literal, ty), 0].map(|value| self.decoder.constant(value))
            }
        };
        [low, high].into_iter().take(bits.div_ceil(64) as usize)
    }
}
