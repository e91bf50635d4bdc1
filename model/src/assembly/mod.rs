//! Splits PTX text into instructions, however it is laid out.

mod operand;

pub use operand::{Shape, references};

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
        let (mut listing, mut labels) = (Self::default(), Vec::new());
        for statement in without_comments(text).split(';') {
            let (predicate, statement) = split_preamble(statement, &mut labels);
            if statement.starts_with(".reg") {
                listing.declarations += 1;
                listing.declared.extend(names(statement).map(String::from));
            } else if statement.starts_with('.') {
                listing.directives += 1;
            } else if !statement.is_empty() {
                let (name, operands) = split_name(statement);
                listing.instructions.push(Instruction {
                    name,
                    operands: self::operands(operands),
                    predicate: predicate.map(String::from),
                    labels: std::mem::take(&mut labels),
                });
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

/// Drops comments, and what strings hold, since either may look like anything.
fn without_comments(mut text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    while let Some(start) = text.find(['/', '"']) {
        out += &text[..start];
        let rest = &text[start + 1..];
        text = if text[start..].starts_with('"') {
            out += "\"\"";
            rest.find(['"', '\n']).map_or("", |end| rest[end..].strip_prefix('"').unwrap_or(&rest[end..]))
        } else if rest.starts_with('/') {
            rest.find('\n').map_or("", |end| &rest[end..])
        } else if let Some(comment) = rest.strip_prefix('*') {
            out.push(' ');
            comment.split_once("*/").map_or("", |(_, after)| after)
        } else {
            out.push('/');
            rest
        };
    }
    out + text
}

/// Splits off the label or register that `text` starts with.
fn split_word(text: &str) -> (&str, &str) {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = text;
    loop {
        // GCC writes `%=` to make a label unique, and LLVM `${:uid}`, as it does `${0}` for an operand.
        rest = rest.trim_start_matches(|c: char| is_letter(c) || "%=#\u{1}\u{2}".contains(c));
        let braced = rest.strip_prefix("${").or_else(|| rest.strip_prefix("{$"));
        let closed = braced.and_then(|name| name.trim_start_matches(|c| is_letter(c) || c == ':').strip_prefix('}'));
        match closed.or_else(|| rest.strip_prefix('$')) {
            Some(after) => rest = after,
            None => return text.split_at(text.len() - rest.len()),
        }
    }
}

/// Takes off the scope braces, line directives, labels and predicate in front of a statement.
/// Gives the predicate and the rest.
fn split_preamble<'t>(mut statement: &'t str, labels: &mut Vec<String>) -> (Option<&'t str>, &'t str) {
    let mut predicate = None;
    loop {
        statement = statement.trim_start_matches(|c: char| c.is_whitespace() || c == '{' || c == '}');
        let (word, rest) = split_word(statement);
        let is_line_directive =
            |name: &&str| statement.strip_prefix(name).is_some_and(|rest| rest.starts_with(char::is_whitespace));
        statement = if let Some(guard) = statement.strip_prefix('@') {
            let (register, rest) = split_word(guard.trim_start_matches(|c: char| c == '!' || c.is_whitespace()));
            predicate = Some(register);
            rest
        } else if [".loc", ".file"].iter().any(is_line_directive) {
            // These end with their line, and take no semicolon.
            statement.split_once('\n').map_or("", |(_, rest)| rest)
        } else if let Some(rest) = rest.trim_start().strip_prefix(':').filter(|rest| !rest.starts_with(':')) {
            labels.push(word.into());
            rest
        } else {
            return (predicate, statement);
        };
    }
}

/// A statement's opcode with its modifiers, and the text of its operands.
fn split_name(statement: &str) -> (String, &str) {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
    let (mut name, mut rest) = (String::new(), statement);
    loop {
        let (part, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
        name += part;
        rest = after.trim_start();
        // ptxas takes white space before a modifier.
        if !rest.starts_with('.') {
            return (name, rest);
        }
    }
}
