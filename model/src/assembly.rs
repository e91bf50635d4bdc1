//! Splits PTX text into instructions, however it is laid out.

/// One instruction, without its predicate.
#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// The opcode with its modifiers.
    pub name: String,
    pub operands: Vec<String>,
}

impl Instruction {
    /// The `%name`s among the operands that could be special registers.
    pub fn registers(&self) -> impl Iterator<Item = &str> {
        let is_part = |c: char| c.is_ascii_alphanumeric() || "%_.".contains(c);
        let words = self.operands.iter().flat_map(move |operand| operand.split(move |c| !is_part(c)));
        // GCC-style assembly doubles the sign.
        let words = words.map(|word| word.strip_prefix('%').filter(|rest| rest.starts_with('%')).unwrap_or(word));
        words.filter(|word| {
            word.strip_prefix('%').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))
        })
    }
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

/// What follows the label or register that `text` starts with.
fn after_name(mut text: &str) -> &str {
    loop {
        // GCC writes `%=` to make a label unique, and LLVM `${:uid}`, as it does `${0}` for an operand.
        text = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_%=".contains(c));
        let Some(rest) = text.strip_prefix('$') else { return text };
        text = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or(rest, |(_, rest)| rest);
    }
}

/// Drops the scope braces, line directives, labels and predicate in front of a statement.
fn without_preamble(mut statement: &str) -> &str {
    loop {
        statement = statement.trim_start_matches(|c: char| c.is_whitespace() || c == '{' || c == '}');
        let after_label = after_name(statement).trim_start().strip_prefix(':').filter(|rest| !rest.starts_with(':'));
        statement = if let Some(predicate) = statement.strip_prefix('@') {
            after_name(predicate.trim_start_matches(|c: char| c == '!' || c.is_whitespace()))
        } else if matches!(statement.split(char::is_whitespace).next(), Some(".loc" | ".file")) {
            // These end with their line, and take no semicolon.
            statement.split_once('\n').map_or("", |(_, rest)| rest)
        } else if let Some(rest) = after_label {
            rest
        } else {
            return statement;
        };
    }
}

fn split_operands(text: &str) -> Vec<String> {
    let mut depth = 0usize;
    let operands = text.split(|c| {
        match c {
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ',' && depth == 0
    });
    operands.map(|operand| operand.trim().to_string()).filter(|operand| !operand.is_empty()).collect()
}

/// The instructions in `text`. Declarations and other directives are left out.
pub fn instructions(text: &str) -> Vec<Instruction> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
    let text = without_comments(text);
    let statements = text.split(';').map(without_preamble);
    statements
        .filter(|statement| !statement.is_empty() && !statement.starts_with('.'))
        .map(|statement| {
            let (first, mut rest) = statement.split_at(statement.find(|c| !is_name(c)).unwrap_or(statement.len()));
            let mut name = first.to_string();
            // ptxas takes white space before a modifier.
            while rest.trim_start().starts_with('.') {
                let trimmed = rest.trim_start();
                let (modifier, after) = trimmed.split_at(trimmed.find(|c| !is_name(c)).unwrap_or(trimmed.len()));
                name += modifier;
                rest = after;
            }
            Instruction { name, operands: split_operands(rest) }
        })
        .collect()
}

/// How many statements `text` has, declarations included.
pub fn statement_count(text: &str) -> usize {
    without_comments(text).split(';').filter(|statement| !without_preamble(statement).is_empty()).count()
}
