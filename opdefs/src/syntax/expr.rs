//! Builds expressions from parse nodes, applying precedence.

use super::{
    Node, Reader, Rule,
    ast::{Expr, ExprKind, Word},
};
use crate::source::Span;
use std::iter::Peekable;

fn precedence(operator: &str) -> u8 {
    match operator {
        "||" => 1,
        "&&" => 2,
        "step" => 4,
        ".." | "..=" => 5,
        "|" => 6,
        "^" => 7,
        "&" => 8,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => 3,
    }
}

/// A node's children, less its punctuation.
pub(super) fn parts(node: Node) -> impl Iterator<Item = Node> {
    use Rule::*;
    node.into_inner().filter(|part| {
        !matches!(
            part.as_rule(),
            semi | comma
                | colon
                | equals
                | quote
                | lbrace
                | rbrace
                | rbracket
                | rparen
                | rangle
                | kw_as
                | kw_in
                | kw_if
                | kw_else
                | kw_match
                | kw_for
        )
    })
}

/// Collects items with no room to spare, which would be half of the syntax's memory.
pub(super) fn tight<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    let mut all = items.collect::<Option<Vec<T>>>()?;
    all.shrink_to_fit();
    Some(all)
}

impl Reader {
    pub(super) fn exprs(&self, node: Node) -> Option<Vec<Expr>> {
        tight(parts(node).map(|part| self.expr(part)))
    }

    pub(super) fn expr(&self, node: Node) -> Option<Expr> {
        let rule = node.as_rule();
        if matches!(rule, Rule::expr | Rule::argument | Rule::term) {
            return self.operation(node);
        }
        self.values.set(self.values.get() + 1);
        let span = self.span(&node);
        let kind = match rule {
            Rule::number | Rule::literal => ExprKind::Number(node.as_str()),
            Rule::word | Rule::lone_word | Rule::plain_word => ExprKind::Word(self.word(&node).text),
            Rule::string_text | Rule::name_text => ExprKind::Text(node.as_str()),
            Rule::escape => ExprKind::Text(match node.as_str() {
                "\\n" => "\n",
                "\\t" => "\t",
                text => &text[1..],
            }),
            Rule::string | Rule::name => ExprKind::Template(self.exprs(node)?),
            Rule::list => ExprKind::List(self.exprs(node)?),
            Rule::hole => {
                let mut parts = parts(node).peekable();
                let affix = parts.next_if(|part| part.as_rule() == Rule::affix).map_or("", |affix| affix.as_str());
                ExprKind::Hole(affix, self.expr(parts.next()?)?.into())
            }
            Rule::generic | Rule::call_or_word | Rule::application => {
                let mut parts = node.into_inner();
                let name = self.word(&parts.next()?);
                match parts.next() {
                    Some(arguments) => ExprKind::Call(name, self.exprs(arguments)?),
                    None => return Some(Expr { kind: ExprKind::Word(name.text), span: name.span }),
                }
            }
            Rule::matching | Rule::cases => {
                let mut parts = parts(node);
                let subject = self.expr(parts.next()?)?;
                let arm = |arm: Node| {
                    let mut sides = self.exprs(arm)?.into_iter();
                    sides.next().zip(sides.next())
                };
                ExprKind::Match(subject.into(), parts.map(arm).collect::<Option<_>>()?)
            }
            Rule::quoted => ExprKind::Text(node.as_str().trim_matches('"')),
            Rule::block | Rule::variable | Rule::branch | Rule::repetition | Rule::evaluation | Rule::items => {
                self.statement(node)?
            }
            _ => return self.expr(parts(node).next()?),
        };
        Some(Expr { kind, span })
    }

    /// Values with the operators between them.
    fn operation(&self, node: Node) -> Option<Expr> {
        let mut inner = node.clone().into_inner();
        if inner.len() == 1 {
            return self.expr(inner.next()?);
        }
        let span = self.span(&node);
        let mut parts = parts(node).peekable();
        let first = self.binary(&mut parts, 0)?;
        let Some(then) = parts.next() else { return Some(first) };
        let otherwise = parts.next().and_then(|node| self.expr(node));
        Some(Expr { kind: ExprKind::If(first.into(), self.expr(then)?.into(), otherwise.map(Box::new)), span })
    }

    fn binary(&self, parts: &mut Peekable<impl Iterator<Item = Node>>, above: u8) -> Option<Expr> {
        let call = |name: Word, start: usize, args: Vec<Expr>| {
            let span = Span { start, end: args.last().map_or(start, |last| last.span.end), ..name.span };
            Expr { kind: ExprKind::Call(name, args), span }
        };
        let nots: Vec<Word> =
            std::iter::from_fn(|| parts.next_if(|part| matches!(part.as_rule(), Rule::not | Rule::prefix)))
                .map(|not| self.operator(&not))
                .collect::<Option<_>>()?;
        let mut value = self.expr(parts.next()?)?;
        while let Some(subscript) = parts.next_if(|part| part.as_rule() == Rule::subscript) {
            self.count_operator(&subscript)?;
            let span = Span { start: value.span.start, ..self.span(&subscript) };
            value = Expr { kind: ExprKind::Call(Word { text: "[]", span }, vec![value, self.expr(subscript)?]), span };
        }
        let mut left = nots.into_iter().rfold(value, |inner, not| call(not, not.span.start, vec![inner]));
        let binds = |part: &Node| {
            matches!(part.as_rule(), Rule::operator | Rule::arithmetic | Rule::infix)
                && precedence(part.as_str()) > above
        };
        while let Some(operator) = parts.next_if(binds) {
            let (operator, right) = (self.operator(&operator)?, self.binary(parts, precedence(operator.as_str()))?);
            left = call(operator, left.span.start, vec![left, right]);
        }
        Some(left)
    }
}
