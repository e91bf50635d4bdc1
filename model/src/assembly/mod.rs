//! Splits PTX text into instructions, however it is laid out.

mod constant;
mod declaration;
mod module;
mod operand;
pub mod statement;
mod tree;

pub use constant::Literal;
pub use declaration::{Parsed, Syntax, Variable, split_identifier};
pub use module::{Function, Module, split_directive};
pub use operand::{Shape, references};
pub use tree::{Group, Tree};

use statement::{Statement, split_name, statements, without_comments};
use std::collections::HashSet;

/// One instruction.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// The opcode with its modifiers.
    pub name: String,
    pub operands: Vec<String>,
    /// The register that decides whether it runs.
    pub predicate: Option<String>,
    /// The labels that lead to it.
    pub labels: Vec<String>,
}

impl Instruction {
    /// The `%name`s among the operands that could be special registers.
    pub fn registers(&self) -> impl Iterator<Item = &str> {
        let words = self.operands.iter().flat_map(|operand| names(operand));
        words.filter(|word| {
            word.strip_prefix('%').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
        })
    }
}

/// A piece of PTX, read.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub instructions: Vec<Instruction>,
    /// The words of its register declarations, among which are the registers' names.
    declared: HashSet<String>,
    /// How many of its statements declare registers.
    declarations: usize,
    /// How many of its statements are any other directive.
    pub directives: usize,
}

impl Listing {
    pub fn new(text: &str) -> Self {
        let (mut listing, mut labels, mut predicate) = (Self::default(), Vec::new(), None);
        for statement in statements(&without_comments(text)) {
            match statement {
                Statement::Open(_) | Statement::Close(_) | Statement::Place(_) => {}
                Statement::Label(label) => labels.push(label.into()),
                Statement::Guard(register, _) => predicate = Some(register.into()),
                Statement::Directive(text) if text.starts_with(".reg") => {
                    listing.declarations += 1;
                    listing.declared.extend(names(text).map(String::from));
                }
                Statement::Directive(_) => listing.directives += 1,
                Statement::Instruction(text) => {
                    let (name, operands) = split_name(text);
                    let (predicate, labels) = (predicate.take(), std::mem::take(&mut labels));
                    listing.instructions.push(Instruction {
                        name,
                        operands: self::operands(operands),
                        predicate,
                        labels,
                    });
                }
            }
        }
        listing
    }

    /// Whether the text declares this register: by its name, or as one of `name<count>`.
    pub fn declares(&self, register: &str) -> bool {
        let name = register.split('.').next().unwrap_or(register);
        self.declared.contains(name) || self.declared.contains(name.trim_end_matches(|c: char| c.is_ascii_digit()))
    }
}

/// The instructions in `text`. Declarations and other directives are left out.
pub fn instructions(text: &str) -> Vec<Instruction> {
    Listing::new(text).instructions
}

/// The operands in the text that follows an instruction's name.
pub fn operands(text: &str) -> Vec<String> {
    operand::split(text, ',').map(String::from).collect()
}

/// How many statements `text` has, declarations included.
pub fn statement_count(text: &str) -> usize {
    let listing = Listing::new(text);
    listing.instructions.len() + listing.declarations + listing.directives
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"%_.".contains(c));
    // GCC-style assembly doubles the sign.
    words.map(|word| word.strip_prefix('%').filter(|rest| rest.starts_with('%')).unwrap_or(word))
}
