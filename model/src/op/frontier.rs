//! Tells a search that it has been in an equivalent place before.
//!
//! Half way down a search, the rest depends on the fields so far only through a few expressions, such as
//! `size == 256`. Two places that agree on those lead to the same classes, so the second is skipped.

use super::{Expr, Func, OpInfo, Role, Value, Variant};
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// An expression that a search's outcome depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Question {
    pub expr: Expr,
    /// Whether only its truth matters.
    pub is_condition: bool,
}

impl Question {
    pub fn whether(expr: Expr) -> Self {
        Self { expr, is_condition: true }
    }

    pub fn what(expr: Expr) -> Self {
        Self { expr, is_condition: false }
    }

    /// The questions that answer this one.
    fn parts(self, op: &OpInfo) -> Vec<Self> {
        let like = |expr: &Expr| Self { expr: *expr, ..self };
        match self.expr {
            Expr::Let(index) => vec![like(&op.lets[index])],
            Expr::If([condition, then, otherwise]) => vec![Self::whether(*condition), like(then), like(otherwise)],
            Expr::Call(Func::And | Func::Or | Func::Not, sides) => sides.iter().copied().map(Self::whether).collect(),
            Expr::List(parts) | Expr::Concat(parts) | Expr::Call(_, parts) => {
                parts.iter().copied().map(Self::what).collect()
            }
            Expr::Affix(_, inner, _) => vec![Self::what(*inner)],
            Expr::Column(table, column) => {
                let cells = op.tables[table].rows.iter().map(|row| Self::what(row.1[column]));
                row_questions(op, table).chain(cells).collect()
            }
            Expr::Absent | Expr::Bool(_) | Expr::Int(_) | Expr::Word(_) | Expr::Text(_) | Expr::Field(_) => Vec::new(),
        }
    }
}

/// What decides which rows of a table match.
fn row_questions(op: &OpInfo, table: usize) -> impl Iterator<Item = Question> {
    let table = &op.tables[table];
    let patterns = table.rows.iter().flat_map(|row| row.0).copied();
    table.keys.iter().copied().map(Expr::Field).chain(patterns).map(Question::what)
}

pub(super) struct Frontier {
    /// For each count of fields that have a value: the largest settled parts of the questions that are still open.
    questions: Vec<Vec<Question>>,
    /// A number for each answer, so that a place is cheap to keep.
    numbers: FxHashMap<Value, u32>,
}

impl Frontier {
    /// Each of the `groups` stays open until all of it is settled. From then on the caller keeps track of it.
    pub fn new(op: &OpInfo, groups: &[Vec<Question>]) -> Self {
        let mut frontier = Self { questions: vec![Vec::new(); op.fields.len() + 1], numbers: FxHashMap::default() };
        for group in groups {
            frontier.settle(op, group, 0);
        }
        for constraint in op.constraints {
            frontier.settle(op, &[Question::whether(constraint.holds)], 0);
        }
        for table in 0..op.tables.len() {
            frontier.settle(op, &row_questions(op, table).collect::<Vec<_>>(), 0);
        }
        for (index, field) in op.fields.iter().enumerate() {
            let tied = if let Role::Tied(operand) = field.role { Expr::Field(operand) } else { Expr::Absent };
            let [a, b, c, d, e] = [field.default, field.domain, field.ty, field.count, tied].map(Question::what);
            frontier.settle(op, &[Question::whether(field.when), a, b, c, d, e], index + 1);
        }
        frontier
    }

    /// Gives how many fields it takes to settle all these, and at least `least`. Until then, each one that is
    /// settled sooner is part of the frontier.
    fn settle(&mut self, op: &OpInfo, questions: &[Question], least: usize) -> usize {
        let mut depth_of = |question: &Question| match question.expr {
            Expr::Field(index) => index + 1,
            _ => self.settle(op, &question.parts(op), 0),
        };
        let depths: Vec<usize> = questions.iter().map(&mut depth_of).collect();
        let all = depths.iter().copied().fold(least, usize::max);
        for (question, depth) in questions.iter().zip(depths).filter(|(_, depth)| (1..all).contains(depth)) {
            self.ask(*question, depth..=all - 1);
        }
        all
    }

    fn ask(&mut self, question: Question, depths: RangeInclusive<usize>) {
        /// Looking further back for a repeat would cost more than answering twice.
        const COMPARED: usize = 64;
        for asked in &mut self.questions[depths] {
            if !asked.iter().rev().take(COMPARED).any(|earlier| *earlier == question) {
                asked.push(question);
            }
        }
    }

    /// All that the rest of a search can see of the first `depth` fields.
    pub fn place(&mut self, variant: &Variant, depth: usize) -> Vec<u32> {
        let answer = |question: &Question| match question.is_condition {
            true => variant.holds(&question.expr).map_or(2, u32::from),
            false => {
                let next = self.numbers.len() as u32;
                *self.numbers.entry(variant.eval(&question.expr)).or_insert(next)
            }
        };
        self.questions[depth].iter().map(answer).collect()
    }
}
