//! Chooses the white space between the parser's tokens. Line breaks stay where the author put them.

use nvvm_opdefs::syntax::{Role, Token};

const INDENT: usize = 4;
const SPACED_OPERATORS: [&str; 9] = ["=", "==", "!=", "<=", ">=", "&&", "||", "->", "=>"];

/// The file, or the inside of a pair of brackets.
#[derive(Default)]
struct Scope {
    /// The indent of its closing bracket.
    outer_indent: usize,
    indent: usize,
    /// Whether it holds items with commas between, and not statements.
    is_list: bool,
    /// Whether its closing bracket ends the statement that it is in.
    ends_statement: bool,
    is_in_table: bool,
    /// Whether a statement or an item has begun, so that a new line continues it.
    is_under_way: bool,
}

#[derive(Default)]
struct Layout {
    out: String,
    scope: Scope,
    outer: Vec<Scope>,
    line_indent: usize,
}

fn opens(text: &str) -> bool {
    matches!(text, "{" | "(" | "[")
}

fn closes(text: &str) -> bool {
    matches!(text, "}" | ")" | "]")
}

fn opens_body(role: Role) -> bool {
    matches!(role, Role::OpensBlock | Role::OpensTable | Role::OpensEnum)
}

pub fn layout(text: &str, tokens: &[Token]) -> String {
    let mut layout = Layout::default();
    let mut previous: Option<&Token> = None;
    for token in tokens {
        if let Some(previous) = previous {
            let space = &text[previous.start + previous.text.len()..token.start];
            if space.contains('\n') {
                layout.break_line(previous, space, token);
            } else {
                layout.out += layout.space_between(previous, space, token);
            }
        }
        layout.out += token.text.trim_end();
        if token.role != Role::Comment {
            layout.advance(token);
        }
        previous = Some(token);
    }
    layout.out + if tokens.is_empty() { "" } else { "\n" }
}

impl Layout {
    fn break_line(&mut self, previous: &Token, space: &str, token: &Token) {
        let keeps_blank = space.matches('\n').count() > 1 && !opens(previous.text) && !closes(token.text);
        let continues = self.scope.is_under_way && !opens_body(token.role);
        self.line_indent = if closes(token.text) {
            self.scope.outer_indent
        } else {
            self.scope.indent + if continues { INDENT } else { 0 }
        };
        self.out += if keeps_blank { "\n\n" } else { "\n" };
        self.out += &" ".repeat(self.line_indent);
    }

    fn space_between<'a>(&self, previous: &Token, space: &'a str, token: &Token) -> &'a str {
        match (previous.text, token.text) {
            // Columns that were lined up by hand.
            _ if !space.is_empty() && (self.scope.is_in_table || token.role == Role::Comment) => space,
            _ if token.role == Role::Comment => " ",
            _ if token.role == Role::FieldColon => "",
            ("{", "}") | ("(" | "[", _) | (_, "," | ";" | ")" | "]") => "",
            ("," | ";" | ":" | "{", _) | (_, "{" | "}") => " ",
            (left, right) if SPACED_OPERATORS.contains(&left) || SPACED_OPERATORS.contains(&right) => " ",
            _ if space.is_empty() => "",
            _ => " ",
        }
    }

    /// Follows the statements and brackets past a token.
    fn advance(&mut self, token: &Token) {
        if closes(token.text) {
            let closed = std::mem::replace(&mut self.scope, self.outer.pop().unwrap_or_default());
            self.scope.is_under_way = !closed.ends_statement;
        } else {
            self.scope.is_under_way = token.text != if self.scope.is_list { "," } else { ";" };
            if opens(token.text) {
                self.open(token.role);
            }
        }
    }

    fn open(&mut self, role: Role) {
        let is_block = matches!(role, Role::OpensBlock | Role::OpensTable);
        // A header that takes several lines does not push its body further in.
        let outer_indent = if is_block { self.scope.indent } else { self.line_indent };
        let inner = Scope {
            outer_indent,
            indent: outer_indent + INDENT,
            is_list: !is_block,
            ends_statement: opens_body(role),
            is_in_table: self.scope.is_in_table || role == Role::OpensTable,
            is_under_way: false,
        };
        self.outer.push(std::mem::replace(&mut self.scope, inner));
    }
}
