//! Lists a file's tokens and comments, from its parse tree.

use super::{Grammar, Node, Rule, next_node};
use crate::diagnostic::Diagnostic;
use pest::Parser as _;

/// A token or a comment. A whole string is one token, and so is an op's name.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub text: &'static str,
    pub start: usize,
    pub role: Role,
}

/// What a token does in the grammar, where its text does not tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    /// A doc comment too.
    Comment,
    /// The brace before items or members.
    OpensBlock,
    /// The brace before a table's rows.
    OpensTable,
    /// The brace before an enum's cases.
    OpensEnum,
    /// The colon between a field's name and its type.
    FieldColon,
}

struct Listing {
    text: &'static str,
    /// Where the text of the current item starts.
    offset: usize,
    tokens: Vec<Token>,
}

/// A file's tokens and comments in order, or its syntax errors.
pub fn tokens(text: &'static str) -> Result<Vec<Token>, Vec<Diagnostic>> {
    let mut listing = Listing { text, offset: 0, tokens: Vec::new() };
    while let Some(item) = next_node(0, text, listing.offset).map_err(|_| super::parse(0, text).1)? {
        listing.add(item, Rule::item);
        listing.offset = listing.end();
    }
    listing.fill_to(text.len());
    Ok(listing.tokens)
}

impl Listing {
    fn end(&self) -> usize {
        self.tokens.last().map_or(0, |last| last.start + last.text.len())
    }

    fn add(&mut self, node: Node, outer: Rule) {
        let (rule, children) = (node.as_rule(), node.clone().into_inner());
        if !children.is_empty() && !matches!(rule, Rule::string | Rule::name) {
            return children.for_each(|child| self.add(child, rule));
        }
        let role = match (rule, outer) {
            (Rule::doc, _) => Role::Comment,
            (Rule::lbrace, Rule::body | Rule::foreach | Rule::block) => Role::OpensBlock,
            (Rule::lbrace, Rule::table) => Role::OpensTable,
            (Rule::lbrace, Rule::enumeration) => Role::OpensEnum,
            (Rule::colon, Rule::field) => Role::FieldColon,
            _ => Role::Plain,
        };
        let start = self.offset + node.as_span().start();
        self.fill_to(start);
        self.tokens.push(Token { text: node.as_str(), start, role });
    }

    /// Adds the comments and symbols before `end`, which have no node in the tree.
    fn fill_to(&mut self, end: usize) {
        let from = self.end();
        let found =
            Grammar::parse(Rule::between, &self.text[from..end]).into_iter().flatten().flat_map(Node::into_inner);
        self.tokens.extend(found.filter(|node| node.as_rule() != Rule::EOI).map(|node| Token {
            text: node.as_str(),
            start: from + node.as_span().start(),
            role: if node.as_rule() == Rule::comment { Role::Comment } else { Role::Plain },
        }));
    }
}
