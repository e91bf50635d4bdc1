//! The words that a template can give. Most ops of an opcode lack a word of the instruction at hand,
//! and this rules them out with no search.

use crate::op::{Expr, OpInfo, Role};
use std::collections::BTreeSet;

/// The letters of the types and truth values that a template can print.
const BUILT_IN: [&str; 4] = ["i", "f", "bf", "true"];

pub struct Vocabulary {
    all: Words,
    /// For each hole of the template: the last field that it depends on, and its words.
    holes: Vec<(usize, Words)>,
}

#[derive(Default)]
struct Words(BTreeSet<&'static str>);

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty())
}

impl Vocabulary {
    pub fn new(op: &OpInfo, template: &Expr) -> Self {
        let mut vocabulary = Self { all: Words::default(), holes: Vec::new() };
        vocabulary.add(op, template);
        vocabulary
    }

    fn add(&mut self, op: &OpInfo, piece: &Expr) {
        match *piece {
            Expr::Concat(pieces) => pieces.iter().for_each(|piece| self.add(op, piece)),
            Expr::Let(index) => self.add(op, &op.lets[index]),
            _ => {
                let (mut words, mut last_field) = (Words(BUILT_IN.into()), None);
                words.add(op, piece, &mut vec![false; op.fields.len()]);
                piece.each_field(op, &mut |field| last_field = last_field.max(Some(field)));
                self.all.0.extend(&words.0);
                self.holes.extend(last_field.map(|field| (field, words)));
            }
        }
    }

    /// Whether each run of letters in a modifier is one of the words, or several of them joined.
    pub fn may_spell(&self, modifier: &str) -> bool {
        words(modifier).all(|word| self.all.0.contains(word) || self.all.may_join(word))
    }

    /// Once so many fields are decided, no hole is left that could start this modifier.
    pub fn fields_to_settle(&self, modifier: &str) -> usize {
        let is_number = !modifier.starts_with(|c: char| c.is_ascii_alphabetic());
        let starts = |words: &Words| is_number || words.0.iter().any(|word| modifier.starts_with(word));
        self.holes.iter().filter(|(_, words)| starts(words)).map(|(field, _)| field + 1).max().unwrap_or(0)
    }
}

impl Words {
    fn add(&mut self, op: &OpInfo, expr: &Expr, seen_fields: &mut [bool]) {
        match *expr {
            Expr::Absent | Expr::Bool(_) | Expr::Int(_) => {}
            Expr::Text(text) | Expr::Word(text) => self.0.extend(words(text)),
            Expr::Let(index) => self.add(op, &op.lets[index], seen_fields),
            Expr::If([_, branches @ ..]) => branches.iter().for_each(|branch| self.add(op, branch, seen_fields)),
            Expr::List(parts) | Expr::Concat(parts) | Expr::Call(_, parts) => {
                parts.iter().for_each(|part| self.add(op, part, seen_fields));
            }
            Expr::Column(table, column) => {
                op.tables[table].rows.iter().for_each(|row| self.add(op, &row.1[column], seen_fields));
            }
            Expr::Affix(before, inner, _) => {
                self.0.extend(words(before));
                self.add(op, inner, seen_fields);
            }
            Expr::Field(index) if std::mem::replace(&mut seen_fields[index], true) => {}
            Expr::Field(index) => match op.fields[index].role {
                Role::Enum(info) => {
                    self.0.extend(info.cases.iter().flat_map(|case| [case.name, case.ptx]).flat_map(words))
                }
                Role::Tied(operand) => self.add(op, &Expr::Field(operand), seen_fields),
                _ => self.add(op, &op.fields[index].ty, seen_fields),
            },
        }
    }

    fn may_join(&self, letters: &str) -> bool {
        let mut ends = BTreeSet::from([0]);
        while let Some(end) = ends.pop_first() {
            if end == letters.len() {
                return true;
            }
            ends.extend(self.0.iter().filter(|word| letters[end..].starts_with(**word)).map(|word| end + word.len()));
        }
        false
    }
}
