//! A PTX function, in the form that the judge runs.

use super::integer::{Computation, Type};

#[derive(Debug, Default)]
pub struct Function {
    /// The width of each register. Parameters count as registers.
    pub widths: Vec<u32>,
    pub parameters: Vec<usize>,
    pub result: Option<usize>,
    pub code: Vec<Instruction>,
}

#[derive(Debug)]
pub struct Instruction {
    /// For a read of a special register, that register's name.
    pub name: String,
    pub guard: Option<Atom>,
    /// Each operand, which braces or brackets may fill with several atoms.
    pub operands: Vec<Vec<Atom>>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Atom {
    /// A register, and an offset to add to it.
    Register(usize, i64),
    Negated(usize),
    Number(u128),
    /// A label, a function, a special register, or `_`.
    Name(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// Copies a value, packs several into one, or unpacks one.
    Move(Type),
    Compute(Computation),
    Load(Transfer),
    Store(Transfer),
    LaneNumber,
    /// To the instruction at this index.
    Jump(usize),
    Call,
    Return,
    /// Means whatever an op's definition says.
    Op,
}

#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    pub ty: Type,
    pub volatile: bool,
    pub is_parameter: bool,
}

impl Instruction {
    pub fn new(mut name: String, guard: Option<Atom>, mut operands: Vec<Vec<Atom>>) -> Self {
        if let [_, source] = &operands[..]
            && let [Atom::Name(register)] = &source[..]
            && register.starts_with('%')
            && name.starts_with("mov.")
        {
            name = register.clone();
            operands.pop();
        }
        let action = Action::of(&name).unwrap_or(Action::Op);
        Self { name, guard, operands, action }
    }

    pub fn atoms(&self) -> impl Iterator<Item = &Atom> {
        self.operands.iter().flatten()
    }
}

impl Atom {
    pub fn register(&self) -> Option<usize> {
        match self {
            Self::Register(register, _) | Self::Negated(register) => Some(*register),
            _ => None,
        }
    }
}

impl Action {
    fn of(name: &str) -> Option<Self> {
        let words: Vec<&str> = name.split('.').collect();
        Some(match words[..] {
            ["%laneid"] => Self::LaneNumber,
            ["bra"] | ["bra", "uni"] => Self::Jump(0),
            ["call"] | ["call", "uni"] => Self::Call,
            ["ret"] => Self::Return,
            // Every buffer has one address, in whichever space.
            ["mov", ty] | ["cvta", .., ty] => Self::Move(Type::parse(ty)?),
            ["ld", ref modifiers @ .., ty] => Self::Load(Transfer::of(modifiers, ty)?),
            ["st", ref modifiers @ .., ty] => Self::Store(Transfer::of(modifiers, ty)?),
            _ => Self::Compute(Computation::parse(name)?),
        })
    }
}

impl Transfer {
    /// `None` for anything but the loads and stores that LLVM makes of plain ones.
    fn of(modifiers: &[&str], ty: &str) -> Option<Self> {
        const PLAIN: [&str; 10] = ["volatile", "global", "shared", "local", "const", "param", "nc", "v2", "v4", "v8"];
        let (volatile, is_parameter) = (modifiers.contains(&"volatile"), modifiers.contains(&"param"));
        let is_plain = modifiers.iter().all(|modifier| PLAIN.contains(modifier));
        is_plain.then_some(Self { ty: Type::parse(ty)?, volatile, is_parameter })
    }
}
