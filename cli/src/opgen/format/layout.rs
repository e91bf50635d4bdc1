//! Chooses the white space between tokens. Line breaks stay where the author put them.

use super::tokens::Token;

const INDENT: usize = 4;
/// The statements whose braces hold more statements.
const BLOCKS: [&str; 5] = ["op", "class", "trait", "foreach", "table"];
const FIELDS: [&str; 3] = ["attr", "operand", "result"];
const SPACED_OPERATORS: [&str; 9] = ["=", "==", "!=", "<=", ">=", "&&", "||", "->", "=>"];

/// The file, or the inside of a pair of brackets.
#[derive(Default)]
struct Scope<'a> {
    /// That of its closing bracket.
    outer_indent: usize,
    indent: usize,
    /// Whether it holds items with commas between, and not statements.
    is_list: bool,
    is_in_table: bool,
    /// The first token of the statement or item that is under way.
    first: Option<&'a str>,
    /// How many `match`es still await their braces.
    matches: usize,
    has_colon: bool,
}

#[derive(Default)]
struct Layout<'a> {
    out: String,
    scope: Scope<'a>,
    outer: Vec<Scope<'a>>,
    line_indent: usize,
}

fn opens(text: &str) -> bool {
    matches!(text, "{" | "(" | "[")
}

fn closes(text: &str) -> bool {
    matches!(text, "}" | ")" | "]")
}

pub fn layout(tokens: &[Token]) -> String {
    let mut layout = Layout::default();
    let mut previous = None;
    for token in tokens {
        match previous {
            None => {}
            Some(previous) if token.space.contains('\n') => layout.break_line(previous, token),
            Some(previous) => layout.out += layout.space_between(previous, token),
        }
        layout.out += token.text;
        if !token.is_comment() {
            layout.advance(token.text);
        }
        previous = Some(token);
    }
    layout.out + if tokens.is_empty() { "" } else { "\n" }
}

impl<'a> Layout<'a> {
    fn break_line(&mut self, previous: &Token, token: &Token) {
        let keeps_blank = token.space.matches('\n').count() > 1 && !opens(previous.text) && !closes(token.text);
        self.line_indent = match token.text {
            text if closes(text) => self.scope.outer_indent,
            "{" if self.scope.first.is_some_and(|first| BLOCKS.contains(&first) || first == "enum") => {
                self.scope.indent
            }
            _ => self.scope.indent + if self.scope.first.is_some() { INDENT } else { 0 },
        };
        self.out += if keeps_blank { "\n\n" } else { "\n" };
        self.out += &" ".repeat(self.line_indent);
    }

    fn space_between(&self, previous: &Token, token: &Token<'a>) -> &'a str {
        let is_field = self.scope.first.is_some_and(|first| FIELDS.contains(&first));
        match (previous.text, token.text) {
            // Columns that were lined up by hand.
            _ if !token.space.is_empty() && (self.scope.is_in_table || token.is_comment()) => token.space,
            _ if token.is_comment() => " ",
            ("{", "}") | ("(" | "[", _) | (_, "," | ";" | ")" | "]") => "",
            (_, ":") if is_field && !self.scope.has_colon => "",
            ("," | ";" | ":" | "{", _) | (_, "{" | "}") => " ",
            (left, right) if SPACED_OPERATORS.contains(&left) || SPACED_OPERATORS.contains(&right) => " ",
            _ if token.space.is_empty() => "",
            _ => " ",
        }
    }

    /// Follows the statements and brackets past a token.
    fn advance(&mut self, text: &'a str) {
        if closes(text) {
            let closed = std::mem::replace(&mut self.scope, self.outer.pop().unwrap_or_default());
            // An enum's braces hold a list, yet end the statement.
            if !closed.is_list || text == "}" && self.scope.first == Some("enum") {
                self.end_item();
            }
        } else if text == if self.scope.is_list { "," } else { ";" } {
            self.end_item();
        } else {
            let first = *self.scope.first.get_or_insert(text);
            self.scope.has_colon |= text == ":";
            self.scope.matches += usize::from(text == "match" && !BLOCKS[..3].contains(&first));
            if opens(text) {
                self.open(text, first);
            }
        }
    }

    fn end_item(&mut self) {
        (self.scope.first, self.scope.matches, self.scope.has_colon) = (None, 0, false);
    }

    fn open(&mut self, bracket: &str, first: &str) {
        let is_match = bracket == "{" && self.scope.matches > 0;
        self.scope.matches -= usize::from(is_match);
        let is_block = bracket == "{" && !is_match && !self.scope.is_list && BLOCKS.contains(&first);
        // A header that takes several lines does not push its body further in.
        let outer_indent = if is_block { self.scope.indent } else { self.line_indent };
        let inner = Scope {
            outer_indent,
            indent: outer_indent + INDENT,
            is_list: !is_block,
            is_in_table: self.scope.is_in_table || is_block && first == "table",
            ..Scope::default()
        };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
    }
}
