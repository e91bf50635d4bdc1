//! Lists the ops under the opcodes that they can have, without visiting their variants.

use super::{pattern::Pattern, synonym::Synonym, vocabulary::Vocabulary};
use crate::op::{Expr, OpInfo, Role, Search, UNKNOWN_MARK, Variant, instruction_name};
use std::{
    collections::{BTreeSet, HashMap},
    sync::OnceLock,
};

/// A template that can start in more ways than this is tried for every opcode.
const MAX_STARTS: usize = 256;

/// One way to write an op.
pub(super) struct Spelling {
    pub op: &'static OpInfo,
    pub template: &'static Expr,
    /// Whether it comes from a `spelt` line, and is not what the op lowers to.
    pub is_spelt: bool,
    vocabulary: OnceLock<Vocabulary>,
}

impl Spelling {
    pub fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::new(self.op, self.template))
    }
}

#[derive(Default)]
pub(super) struct Index {
    pub registers: HashMap<String, Variant>,
    spellings: Vec<Spelling>,
    /// For each opcode, indices into `spellings`.
    opcodes: HashMap<String, Vec<usize>>,
    /// Those whose opcode is computed.
    open: Vec<usize>,
    pub synonyms: Vec<Synonym>,
}

impl Index {
    pub fn new(infos: impl Iterator<Item = &'static OpInfo>) -> Self {
        let mut index = Self::default();
        // An op that takes the caller's text could be any instruction.
        for op in infos.filter(|op| op.fields.iter().all(|field| field.role != Role::Text)) {
            match Synonym::new(op) {
                Some(synonym) => index.synonyms.push(synonym),
                None => op.spellings().enumerate().for_each(|(number, template)| index.add(op, template, number > 0)),
            }
        }
        index
    }

    fn add(&mut self, op: &'static OpInfo, template: &'static Expr, is_spelt: bool) {
        let spelling = self.spellings.len();
        self.spellings.push(Spelling { op, template, is_spelt, vocabulary: OnceLock::new() });
        let starts = starts(op, template);
        if starts.iter().any(|start| start.starts_with('%')) {
            for variant in Search::new(op).deciding([*template]).all() {
                for name in Pattern::new(instruction_name(&variant.text(template))).names() {
                    self.registers.entry(name).or_insert_with(|| variant.clone());
                }
            }
        }
        let patterns: Vec<Pattern> = starts.iter().map(|start| Pattern::new(instruction_name(start))).collect();
        let opcodes: BTreeSet<&str> =
            patterns.iter().flat_map(Pattern::opcodes).filter(|opcode| !opcode.starts_with('%')).collect();
        if starts.iter().any(|start| start.starts_with('@')) || opcodes.iter().any(|name| name.contains(UNKNOWN_MARK)) {
            return self.open.push(spelling);
        }
        opcodes.into_iter().for_each(|opcode| self.opcodes.entry(opcode.into()).or_default().push(spelling));
    }

    /// The ops that are certain to have this opcode in some variant.
    pub fn ops_of(&self, opcode: &str) -> Vec<&'static OpInfo> {
        self.opcodes.get(opcode).into_iter().flatten().map(|index| self.spellings[*index].op).collect()
    }

    pub fn candidates(&self, opcode: &str) -> impl Iterator<Item = &Spelling> {
        self.opcodes.get(opcode).into_iter().flatten().chain(&self.open).map(|index| &self.spellings[*index])
    }
}

/// The ways in which a template's text can start. Each holds a whole opcode, or ends where the text is computed.
pub fn starts(op: &'static OpInfo, template: &Expr) -> Vec<String> {
    let mut starts = Starts { op, ended: BTreeSet::new() };
    let unended = starts.extend(BTreeSet::from([String::new()]), template);
    starts.ended.into_iter().chain(unended).collect()
}

/// Follows every branch of a template as far as the end of its opcode.
struct Starts {
    op: &'static OpInfo,
    /// The texts that hold a whole opcode.
    ended: BTreeSet<String>,
}

impl Starts {
    /// Appends what `expr` can give to each text, and returns those whose opcode may still go on.
    fn extend(&mut self, open: BTreeSet<String>, expr: &Expr) -> BTreeSet<String> {
        let op = self.op;
        match *expr {
            _ if open.is_empty() => open,
            _ if open.len() > MAX_STARTS => self.undecided(open),
            Expr::Absent | Expr::Affix("@", ..) => open,
            Expr::Text(text) | Expr::Word(text) => self.append(&open, text),
            Expr::Let(index) => self.extend(open, &op.lets[index]),
            Expr::Concat(parts) => parts.iter().fold(open, |open, part| self.extend(open, part)),
            Expr::If([_, branches @ ..]) => self.any(&open, branches.iter()),
            Expr::Column(table, column) => self.any(&open, op.tables[table].rows.iter().map(|row| &row.1[column])),
            Expr::Affix(before, inner, _) => {
                let given = self.append(&open, before);
                &self.extend(given, inner) | &open
            }
            Expr::Field(index) => match op.fields[index].role {
                Role::Enum(info) => {
                    let cases = info.cases.iter().map(|case| case.ptx).chain([""]);
                    cases.flat_map(|case| self.append(&open, case)).collect()
                }
                _ => self.undecided(open),
            },
            _ => self.undecided(open),
        }
    }

    fn any<'e>(&mut self, open: &BTreeSet<String>, branches: impl Iterator<Item = &'e Expr>) -> BTreeSet<String> {
        branches.flat_map(|branch| self.extend(open.clone(), branch)).collect()
    }

    fn append(&mut self, open: &BTreeSet<String>, text: &str) -> BTreeSet<String> {
        let texts = open.iter().map(|start| format!("{start}{text}").trim_start().to_string());
        let (ended, open): (BTreeSet<String>, _) = texts.partition(|text| text.contains(['.', ' ', ';']));
        self.ended.extend(ended);
        open
    }

    fn undecided(&mut self, open: BTreeSet<String>) -> BTreeSet<String> {
        self.ended.extend(open.into_iter().map(|start| format!("{start}{UNKNOWN_MARK}")));
        BTreeSet::new()
    }
}
