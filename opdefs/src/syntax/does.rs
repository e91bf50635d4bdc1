//! Builds the statements of a `does` block or a function from parse nodes.

use super::{
    Node, Reader, Rule,
    ast::{ExprKind, Statement},
    expr::{parts, tight},
};

impl Reader {
    pub(super) fn statement(&self, node: Node) -> Option<ExprKind> {
        let rule = node.as_rule();
        if rule != Rule::items {
            self.start_statement();
        }
        let (words, others): (Vec<Node>, _) =
            parts(node).filter(|part| part.as_rule() != Rule::kw_let).partition(|part| part.as_rule() == Rule::word);
        let variable = words.first().map(|word| self.word(word));
        let terms = tight(others.into_iter().map(|part| self.expr(part)))?;
        let statement = match (rule, variable) {
            (Rule::block, _) => Statement::Block(terms),
            (Rule::items, None) => return Some(ExprKind::List(terms)),
            (Rule::items, Some(variable)) => {
                let [body, values] = terms.try_into().ok()?;
                Statement::For(variable, values, body)
            }
            _ => {
                let mut terms = terms.into_iter();
                match (rule, variable, terms.next()?, terms.next()) {
                    (Rule::branch, _, condition, then) => {
                        return Some(ExprKind::If(condition.into(), then?.into(), terms.next().map(Box::new)));
                    }
                    (_, Some(variable), values, Some(body)) => Statement::For(variable, values, body),
                    (_, Some(variable), value, None) => Statement::Let(variable, value),
                    (_, None, place, Some(value)) => Statement::Assign(place, value),
                    (_, None, term, None) => return Some(term.kind),
                }
            }
        };
        Some(ExprKind::Statement(statement.into()))
    }
}
