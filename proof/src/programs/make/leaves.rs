//! Makes values, tests and the statements that hold no branch of their own.

use super::{Maker, Place, catalogue::tied_operand};
use crate::programs::{
    ast::{
        Block, CELLS, Cell, OpUse, Operand, Operator, PARAMETERS, Relation, Spelling, Statement, Taken, Test,
        VARIABLES, Value, is_known_to_llvm, needs_every_lane,
    },
    layout::part_count,
};
use nvvm_model::{
    EffectSet,
    op::{self, Expr, Scalar, Ty},
    plan::result_types,
};

impl Maker<'_> {
    pub(super) fn variable(&mut self) -> usize {
        self.random.below(VARIABLES)
    }

    pub(super) fn parameter(&mut self) -> Value {
        Value::Parameter(self.random.below(PARAMETERS))
    }

    pub(super) fn value(&mut self) -> Value {
        match self.random.below(8) {
            0 => Value::Lane,
            1 => self.parameter(),
            2 => Value::Counter,
            3 => Value::Constant(1 + self.random.below(99) as u32),
            _ => Value::Variable(self.variable()),
        }
    }

    pub(super) fn uniform_test(&mut self) -> Test {
        let (parameter, small) = (self.parameter(), Value::Constant(1 + self.random.below(3) as u32));
        let (left, right) =
            self.random.among([(parameter, small), (Value::Counter, parameter), (Value::Counter, small)]);
        Test { relation: self.random.among([Relation::Below, Relation::Equal, Relation::Overlaps]), left, right }
    }

    pub(super) fn lane_test(&mut self) -> Test {
        let (parameter, variable) = (self.parameter(), Value::Variable(self.variable()));
        let small = Value::Constant(self.random.among([1, 2, 4]));
        let (relation, left, right) = self.random.among([
            (Relation::Equal, Value::Lane, Value::Constant(0)),
            (Relation::Below, Value::Lane, parameter),
            (Relation::Below, Value::Lane, Value::Counter),
            (Relation::Overlaps, Value::Lane, small),
            (Relation::Overlaps, Value::Lane, variable),
            (Relation::Overlaps, variable, small),
        ]);
        Test { relation, left, right }
    }

    pub(super) fn test(&mut self) -> Test {
        if self.random.one_in(3) { self.uniform_test() } else { self.lane_test() }
    }

    pub(super) fn cell(&mut self, volatile: bool) -> Cell {
        Cell { shared: self.random.one_in(2), index: self.random.below(CELLS), volatile }
    }

    /// A store that must stay where it is.
    pub(super) fn show(&mut self, value: Value) -> Statement {
        Statement::Store { cell: self.cell(true), value }
    }

    pub(super) fn access(&mut self, volatile: bool) -> Statement {
        let cell = self.cell(volatile);
        if self.random.one_in(2) {
            Statement::Load { to: self.variable(), cell }
        } else {
            Statement::Store { cell, value: self.value() }
        }
    }

    pub(super) fn compute(&mut self) -> Statement {
        let operator = self.random.among([Operator::Add, Operator::Xor, Operator::Multiply]);
        Statement::Compute {
            to: self.variable(),
            operator,
            left: Value::Variable(self.variable()),
            right: self.value(),
        }
    }

    /// An op or a call, whose result may be used.
    pub(super) fn op(&mut self, place: Place) -> Block {
        let to = (!self.random.one_in(4)).then(|| self.variable());
        self.op_into(place, to)
    }

    /// An op or a call that may stand at `place`; nothing if the program has none.
    pub(super) fn op_into(&mut self, place: Place, to: Option<usize>) -> Block {
        let callable =
            (0..self.needs_every_lane.len()).filter(|helper| place.together || !self.needs_every_lane[*helper]);
        if let Some(&helper) = self.random.pick(&callable.collect::<Vec<_>>())
            && self.random.one_in(3)
        {
            return vec![Statement::Call { to: to.unwrap_or(0), helper, argument: self.value() }];
        }
        let fits = |index: &usize| {
            let variant = &self.program.variants[*index];
            !variant.effects().contains(EffectSet::EXITS) && (place.together || !needs_every_lane(variant))
        };
        let mut fitting: Vec<usize> = (0..self.palette).filter(fits).collect();
        let is_convergent = |index: &usize| self.program.variants[*index].effects().is_convergent();
        if place.wants_lone_op && fitting.iter().any(is_convergent) {
            fitting.retain(is_convergent);
        }
        let Some(&index) = self.random.pick(&fitting) else { return Vec::new() };
        let variant = &self.program.variants[index];
        if !variant.effects().contains(EffectSet::ASYNC) || result_types(variant).is_empty() {
            let mut op = self.op_use(index, to);
            if place.wants_lone_op {
                op.operands = (0..op.operands.len()).map(Operand::Input).collect();
            }
            return vec![Statement::Op(op)];
        }
        let wait = self.catalogue.wait_for(variant, self.program.target);
        let Some(wait) = wait.filter(|wait| place.together || !needs_every_lane(wait)) else {
            return vec![Statement::Op(self.op_use(index, None))];
        };
        let variants = &mut self.program.variants;
        let known = variants.iter().position(|known| std::ptr::eq(known.op, wait.op) && known.values == wait.values);
        let wait = known.unwrap_or_else(|| {
            variants.push(wait);
            variants.len() - 1
        });
        let meanwhile = self.meanwhile(place);
        vec![Statement::Async { start: self.op_use(index, None), meanwhile, wait: self.wait_use(wait, to) }]
    }

    /// An op that ends the thread, if the program has one.
    pub(super) fn exit(&mut self) -> Option<Statement> {
        let index = self.program.variants.iter().position(|variant| variant.effects().contains(EffectSet::EXITS))?;
        Some(Statement::Op(self.op_use(index, None)))
    }

    fn wait_use(&mut self, index: usize, to: Option<usize>) -> OpUse {
        let mut wait = self.op_use(index, to);
        let variant = &self.program.variants[index];
        if let Some(tied) = tied_operand(variant.op) {
            let earlier = variant.fields().take(tied).filter(|(field, _)| field.is_operand());
            let first: usize = earlier.map(|(_, value)| value.types().len()).sum();
            for result in 0..variant.values[tied].types().len() {
                wait.operands[first + result] = Operand::Pending(result);
            }
        }
        wait
    }

    fn op_use(&mut self, index: usize, to: Option<usize>) -> OpUse {
        let variant = self.program.variants[index].clone();
        // With inputs alone, the op needs no instruction beside it, and its block stays short.
        let only_inputs = is_known_to_llvm(&variant) || self.random.one_in(3);
        let (mut operands, mut chosen) = (Vec::new(), variant.clone());
        for (place, (field, value)) in variant.fields().enumerate().filter(|(_, (field, _))| field.is_operand()) {
            let first = operands.len();
            let allowed: Vec<i64> = variant.eval(&field.domain).samples().iter().filter_map(op::Value::int).collect();
            for ty in value.types() {
                let input = Operand::Input(operands.len());
                operands.push(match ty {
                    _ if only_inputs || self.random.one_in(3) => input,
                    Ty::Scalar(Scalar::Int(_)) if field.domain != Expr::Absent => {
                        self.random.pick(&allowed).map_or(input, |constant| Operand::Constant(*constant))
                    }
                    Ty::Scalar(Scalar::Int(..=64) | Scalar::F32) => Operand::Value(Value::Variable(self.variable())),
                    _ => input,
                });
            }
            // Each constant is allowed alone, but a `check` may refuse them together, or the target may.
            let constant =
                |operand: &Operand| if let Operand::Constant(number) = operand { Some(*number) } else { None };
            if operands[first..].iter().all(|operand| constant(operand).is_none()) {
                continue;
            }
            let mut trial = chosen.clone();
            trial.values[place] =
                op::Value::Regs(op::Regs::new(place, value.types().into(), operands[first..].iter().map(constant)));
            match trial.resolve() {
                Ok(()) if trial.check_target(self.program.target).is_ok() => chosen = trial,
                _ => (first..operands.len()).for_each(|number| operands[number] = Operand::Input(number)),
            }
        }
        let results = result_types(&variant);
        let result = to.filter(|_| !results.is_empty()).map(|to| {
            let result = self.random.below(results.len());
            Taken { to, result, part: self.random.below(part_count(results[result])) }
        });
        // Text that a caller wrote means nothing without the effects that were stated for it.
        let has_text = variant.op.fields.iter().any(|field| field.role == op::Role::Text);
        let spelling = self.random.among([Spelling::Built, Spelling::Built, Spelling::Replaced, Spelling::Unflagged]);
        OpUse { variant: index, operands, result, spelling: if has_text { Spelling::Built } else { spelling } }
    }
}
