//! Makes branches and loops, among them the shapes that tempt an optimiser.

use super::{Maker, Place, catalogue::same_types};
use crate::programs::ast::{
    Block, Leave, Operand, Statement, Style, Test, Value, change_each, is_known_to_llvm, needs_every_lane,
};

const MAX_DEPTH: usize = 3;

impl Place {
    fn inside(self, style: Style) -> Self {
        let structured = style == Style::Structured;
        Self { structured, enclosed: self.enclosed || structured, depth: self.depth + 1, ..self }
    }

    fn under(self, style: Style, test: Test) -> Self {
        Self { together: self.together && test.is_uniform(), ..self.inside(style) }
    }
}

fn branch(style: Style, test: Test, then: Block, otherwise: Block) -> Statement {
    Statement::If { style, test, then, leave: None, otherwise }
}

impl Maker<'_> {
    /// One statement, or a few that make a shape together.
    pub(super) fn statements(&mut self, place: Place) -> Block {
        if self.budget == 0 || place.depth >= MAX_DEPTH || self.random.below(5) < place.depth.max(1) {
            return match self.random.below(8) {
                0 | 1 => vec![self.compute()],
                2 | 3 => vec![self.access(false)],
                4 => vec![self.access(true)],
                _ => self.op(place),
            };
        }
        self.budget -= 1;
        match self.random.below(12) {
            0 | 1 => self.any_branch(place),
            2 | 3 => self.alike_arms(place),
            4 | 5 => self.any_loop(place),
            6 | 7 => self.short_join(place),
            8 => self.between_tests(place),
            9 => self.used_under_test(place),
            _ => self.among_accesses(place),
        }
    }

    fn block(&mut self, place: Place, most: usize) -> Block {
        (0..self.random.below(most + 1)).flat_map(|_| self.statements(place)).collect()
    }

    /// What runs between an op and its wait.
    pub(super) fn meanwhile(&mut self, place: Place) -> Block {
        if place.depth >= MAX_DEPTH {
            return Vec::new();
        }
        self.block(Place { enclosed: true, depth: place.depth + 1, ..place }, 1)
    }

    fn style(&mut self, place: Place) -> Style {
        if place.structured || self.random.one_in(4) { Style::Structured } else { Style::Plain }
    }

    fn any_branch(&mut self, place: Place) -> Block {
        let (style, test) = (self.style(place), self.test());
        let inner = place.under(style, test);
        let mut then = [self.statements(inner), self.block(inner, 1)].concat();
        if place.in_kernel && place.returns_apart && !place.enclosed {
            then.extend(self.exit());
        }
        vec![Statement::If { style, test, then, leave: self.leave(inner), otherwise: self.block(inner, 2) }]
    }

    /// Perhaps an early way out of an arm, where that parts no lanes that a later op needs.
    fn leave(&mut self, arm: Place) -> Option<Leave> {
        match self.random.below(4) {
            _ if arm.enclosed => None,
            0 | 1 => arm.breaks_apart.filter(|apart| *apart || arm.together).map(|_| Leave::Break),
            2 => (arm.returns_apart || arm.together && self.random.one_in(3)).then_some(Leave::Return),
            _ => None,
        }
    }

    /// Two arms that are the same, or differ only in constants and attributes.
    fn alike_arms(&mut self, place: Place) -> Block {
        let (style, test) = (self.style(place), self.test());
        let inner = place.under(style, test);
        let then = [self.block(inner, 1), self.op(inner), self.block(inner, 1)].concat();
        let mut otherwise = then.clone();
        if !self.random.one_in(3) {
            change_each(&mut otherwise, &mut |statement| self.vary(statement));
        }
        vec![branch(style, test, then, otherwise)]
    }

    fn vary(&mut self, statement: &mut Statement) {
        let op = match statement {
            Statement::Op(op) | Statement::Async { start: op, .. } => op,
            Statement::Compute { right: value, .. }
            | Statement::Store { value, .. }
            | Statement::Call { argument: value, .. } => {
                if let Value::Constant(constant) = value {
                    *constant += 1;
                }
                return;
            }
            _ => return,
        };
        let variants = &self.program.variants;
        let stands_in = |other: &usize| {
            let (one, other) = (&variants[op.variant], &variants[*other]);
            let same_rules = |rule: fn(&_) -> bool| rule(one) == rule(other);
            one.values != other.values
                && same_types(one, other)
                && same_rules(needs_every_lane)
                && same_rules(is_known_to_llvm)
        };
        if let Some(twin) = (0..self.palette).find(stands_in) {
            op.variant = twin;
            // The twin may allow other constants.
            for (number, operand) in op.operands.iter_mut().enumerate() {
                if matches!(operand, Operand::Constant(_)) {
                    *operand = Operand::Input(number);
                }
            }
        }
    }

    /// The start of a loop, and the place inside it.
    fn loop_start(&mut self, place: Place) -> (Style, Value, Place) {
        let style = match self.style(place) {
            Style::Plain if self.random.one_in(3) => Style::Polled,
            style => style,
        };
        let apart = !place.together || self.random.one_in(4);
        let times = match self.random.below(6) {
            0 | 1 if apart => Value::Variable(self.variable()),
            2 if apart => Value::Lane,
            3 => Value::Constant(1 + self.random.below(4) as u32),
            _ => self.parameter(),
        };
        (style, times, Place { together: !apart, breaks_apart: Some(apart), ..place.inside(style) })
    }

    fn any_loop(&mut self, place: Place) -> Block {
        let (style, times, inner) = self.loop_start(place);
        let head = if self.random.one_in(2) { self.block(inner, 2) } else { Vec::new() };
        let mut body = [self.statements(inner), self.block(inner, 2)].concat();
        if self.random.one_in(2) {
            body.splice(..0, self.any_branch(inner));
        }
        vec![Statement::Loop { style, times, head, body }]
    }

    /// A lone op between a lane test and a back edge, which code generation likes to copy into the
    /// arms. An op in the head keeps LLVM from moving the loop's own test down beside it.
    fn short_join(&mut self, place: Place) -> Block {
        let (style, times, inner) = self.loop_start(place);
        let style = if style == Style::Plain && !self.random.one_in(4) { Style::Polled } else { style };
        let lone = Place { wants_lone_op: true, ..inner };
        let head = self.op(lone);
        let (shown, to, cell) = (self.show(Value::Lane), self.variable(), self.cell(true));
        let arms = branch(self.style(inner), self.lane_test(), vec![shown], vec![Statement::Load { to, cell }]);
        vec![Statement::Loop { style, times, head, body: [vec![arms], self.op(lone)].concat() }]
    }

    /// An op between two branches on one test, which jump threading would join up.
    fn between_tests(&mut self, place: Place) -> Block {
        let (test, to) = (self.lane_test(), self.variable());
        let before = branch(self.style(place), test, vec![self.show(Value::Lane)], Vec::new());
        let after = branch(self.style(place), test, vec![self.show(Value::Variable(to))], Vec::new());
        [vec![before], self.op_into(place, Some(to)), vec![after]].concat()
    }

    /// A result that only some lanes use, so that the op could sink to them.
    fn used_under_test(&mut self, place: Place) -> Block {
        let (test, to) = (self.lane_test(), self.variable());
        let used = branch(self.style(place), test, vec![self.show(Value::Variable(to))], Vec::new());
        let forget = Statement::Load { to, cell: self.cell(false) };
        [self.op_into(place, Some(to)), self.block(Place { depth: place.depth + 1, ..place }, 1), vec![used, forget]]
            .concat()
    }

    /// Plain accesses to one cell on both sides of an op, which could be merged, dropped or moved.
    fn among_accesses(&mut self, place: Place) -> Block {
        let cell = self.cell(false);
        let (first, second) = self.random.among([(0, 1), (1, 2), (2, 0)]);
        let mut access = |to: usize| match self.random.one_in(2) {
            true => Statement::Load { to, cell },
            false => Statement::Store { cell, value: self.value() },
        };
        let (before, after) = (access(first), access(second));
        let (style, test) = (self.style(place), self.lane_test());
        let middle = match self.exit() {
            Some(exit) if place.in_kernel && place.returns_apart && !place.enclosed => {
                vec![branch(style, test, vec![exit], Vec::new())]
            }
            _ => self.op_into(place, Some(3 - first - second)),
        };
        let shown = vec![self.show(Value::Variable(first)), self.show(Value::Variable(second))];
        let shown = if self.random.one_in(2) { vec![branch(style, test, shown, Vec::new())] } else { shown };
        [vec![before], middle, vec![after], shown].concat()
    }
}
