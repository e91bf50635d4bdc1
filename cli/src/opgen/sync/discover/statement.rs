//! One guess at how an instruction is written.

use crate::{
    console::Outcome,
    sync::oracle::{Oracle, REGISTERS},
};
use nvvm_model::support::comma_list;
use std::{collections::BTreeSet, fmt};

/// The widths of the registers that are offered.
pub const WIDTHS: [u32; 4] = [32, 64, 16, 1];

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    /// Of so many bits.
    Register(u32),
    /// So many bits in each of so many registers.
    Vector(u32, usize),
    Immediate(u64),
    /// `[address]`
    Address,
    /// `[number, offset]`
    Handle,
}

#[derive(Clone, Default)]
pub struct Statement {
    pub opcode: String,
    pub modifiers: Vec<String>,
    pub types: Vec<String>,
    pub operands: Vec<Operand>,
}

pub type Complaints = BTreeSet<String>;

/// Whether a modifier is like `b32`, `f16x2` or `e4m3`.
pub fn is_type(word: &str) -> bool {
    let kind = word.split(|letter: char| letter.is_ascii_digit()).next().filter(|kind| kind.len() < word.len());
    word == "pred"
        || word.ends_with("ref")
        || kind.is_some_and(|kind| ["b", "u", "s", "f", "bf", "tf", "e", "ue"].contains(&kind))
}

pub fn is_about_size(complaint: &str) -> bool {
    complaint.contains("vector size mismatch")
}

/// What ptxas has against each statement, other than its target.
pub fn ask(oracle: &Oracle, statements: &[Statement]) -> Outcome<Vec<Complaints>> {
    oracle.complaints(&Vec::from_iter(statements.iter().map(Statement::to_string)))
}

impl Statement {
    pub fn with_modifier(&self, slot: usize, word: &str) -> Self {
        let mut changed = self.clone();
        changed.modifiers.splice(slot..self.modifiers.len().min(slot + 1), [word.into()]);
        changed
    }

    pub fn adding(&self, word: &str) -> Self {
        self.with_modifier(self.modifiers.len(), word)
    }

    pub fn with_operand(&self, place: usize, operand: Operand) -> Self {
        let mut changed = self.clone();
        changed.operands[place] = operand;
        changed
    }

    /// The words after its opcode.
    pub fn words(&self) -> impl Iterator<Item = &String> {
        self.modifiers.iter().chain(&self.types)
    }

    /// A kernel that holds it, from the parameter list on.
    pub fn kernel(&self) -> String {
        format!(") {{ {REGISTERS}\n{self};\n}}")
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbers = 0..;
        let mut register = |bits: u32| {
            let family =
                [(1, "p"), (16, "rs"), (32, "r")].iter().find(|(own, _)| *own == bits).map_or("rd", |own| own.1);
            format!("%{family}{}", numbers.next().unwrap_or(0))
        };
        let operands = self.operands.iter().map(|operand| match *operand {
            Operand::Register(bits) => register(bits),
            Operand::Vector(bits, count) => format!("{{{}}}", comma_list((0..count).map(|_| register(bits)))),
            Operand::Immediate(value) => value.to_string(),
            Operand::Address => format!("[{}]", register(64)),
            Operand::Handle => format!("[{}, {}]", register(32), register(64)),
        });
        f.write_str(&self.opcode)?;
        self.words().try_for_each(|word| write!(f, ".{word}"))?;
        write!(f, " {}", comma_list(operands))
    }
}
