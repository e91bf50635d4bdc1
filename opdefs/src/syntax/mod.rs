//! Parses a file into items, going on after each broken one. `grammar.pest` is the one grammar:
//! the checker, the formatter and the language server all read text through it.

pub mod ast;
mod does;
mod error;
mod expr;
mod item;
mod tokens;

pub use tokens::{Role, Token, tokens};

use crate::{
    diagnostic::Diagnostic,
    limits::{MAX_ERRORS, MAX_FILE_VALUES, MAX_NAME_BYTES, MAX_OPERATORS, MAX_PARSER_STEPS, MAX_REREAD_BYTES},
    source::{FileId, Span},
};
use error::{TOO_LARGE, declared_name, next_item_start, syntax_error};
use pest::{Parser as _, error::InputLocation, iterators::Pair};
use std::{
    cell::{Cell, OnceCell},
    num::NonZero,
};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

type Node = Pair<'static, Rule>;

pub const ITEM_KEYWORDS: &[&str] = &[
    "op",
    "class",
    "trait",
    "enum",
    "foreach",
    "include",
    "target",
    "ptx_versions",
    "omit",
    "instruction",
    "synonym",
    "fn",
];
pub const MEMBER_KEYWORDS: &[&str] = &[
    "attr",
    "operand",
    "result",
    "effects",
    "does",
    "requires",
    "lower",
    "replaces",
    "lacks",
    "means",
    "table",
    "let",
    "check",
    "use",
    "ptx",
    "spelt",
    "differs",
    "alias",
    "fragments",
    "unknown",
];

/// Turns the nodes of one item into syntax.
#[derive(Default)]
struct Reader {
    file: FileId,
    /// Where the item's text starts in the file.
    offset: usize,
    /// How many operators the current statement has had.
    operators: Cell<usize>,
    /// How many values the item has had.
    values: Cell<usize>,
    /// The first limit that the item passes.
    excess: OnceCell<Diagnostic>,
}

impl Reader {
    fn span(&self, node: &Node) -> Span {
        let span = node.as_span();
        Span {
            file: self.file,
            start: self.offset + span.start(),
            end: self.offset + span.start() + span.as_str().trim_ascii_end().len(),
        }
    }

    fn word(&self, node: &Node) -> ast::Word {
        let word = ast::Word { text: node.as_str(), span: self.span(node) };
        if word.text.len() > MAX_NAME_BYTES {
            self.exceed(format!("this name is longer than {MAX_NAME_BYTES} characters"), word.span, "shorten it");
        }
        word
    }

    fn operator(&self, node: &Node) -> Option<ast::Word> {
        self.count_operator(node).map(|()| self.word(node))
    }

    /// The grammar gives a chain of operators flat, but its tree is as deep as the chain is long.
    fn count_operator(&self, node: &Node) -> Option<()> {
        let is_within = self.operators.replace(self.operators.get() + 1) < MAX_OPERATORS;
        if !is_within {
            let message = format!("this statement has more than {MAX_OPERATORS} operators");
            self.exceed(message, self.span(node), "name its parts with `let`");
        }
        is_within.then_some(())
    }

    fn start_statement(&self) {
        self.operators.set(0);
    }

    fn exceed(&self, message: String, span: Span, help: &str) {
        self.excess.get_or_init(|| Diagnostic::new(message, span).help(help));
    }
}

/// A file's items, and its syntax errors.
pub fn parse(file: FileId, text: &'static str) -> (Vec<ast::Item>, Vec<Diagnostic>) {
    let (mut items, mut errors) = (Vec::new(), Vec::new());
    let (mut offset, mut reread, mut values) = (0, 0, 0);
    while errors.len() < MAX_ERRORS && reread <= MAX_REREAD_BYTES {
        match parse_item(file, text, offset, &mut values) {
            Ok(None) => break,
            Ok(Some((item, end))) => {
                items.push(item);
                offset = end;
            }
            Err(error) => {
                let name = declared_name(&text[offset..error.span.start]);
                items.extend(name.map(|name| ast::Item::Broken { name, error: (*error).clone() }));
                let gives_up = values > MAX_FILE_VALUES || error.message == TOO_LARGE;
                offset = if gives_up { text.len() } else { next_item_start(text, offset, error.span.start) };
                reread += text.len() - offset;
                errors.push(*error);
            }
        }
    }
    (items, errors)
}

/// The node of the first item from `offset` on; `None` at the end of the file.
fn next_node(file: FileId, text: &'static str, offset: usize) -> Result<Option<Node>, Box<Diagnostic>> {
    // pest keeps a whole item's tree, which can take over a hundred times the memory of its text.
    pest::set_call_limit(NonZero::new(MAX_PARSER_STEPS));
    match Grammar::parse(Rule::next_item, &text[offset..]) {
        Ok(mut nodes) => Ok(nodes.next().filter(|node| node.as_rule() != Rule::EOI)),
        Err(error) => {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            Err(syntax_error(file, text, offset + at, &error.variant).into())
        }
    }
}

/// The first item from `offset` on, and its end. `values` grows by those in it.
fn parse_item(
    file: FileId,
    text: &'static str,
    offset: usize,
    values: &mut usize,
) -> Result<Option<(ast::Item, usize)>, Box<Diagnostic>> {
    let Some(node) = next_node(file, text, offset)? else { return Ok(None) };
    let reader = Reader { file, offset, ..Reader::default() };
    let (span, item) = (reader.span(&node), reader.item(node));
    *values += reader.values.get();
    if *values > MAX_FILE_VALUES {
        let start = Span { end: span.start, ..span };
        return Err(Diagnostic::new(format!("the file passes {MAX_FILE_VALUES} values here"), start)
            .help("split it")
            .into());
    }
    match (item, reader.excess.into_inner()) {
        (Some(item), None) => Ok(Some((item, span.end))),
        (_, excess) => Err(excess.unwrap_or_else(|| Diagnostic::new("this item cannot be read", span)).into()),
    }
}
