//! A counted loop whose counter might overflow on its way past the end.
//!
//! `scf.for` steps and then compares, so it would go on. This loop asks before it steps whether `counter < end - step`,
//! which takes the same instructions in each round.

use super::{
    carried::{Carried, Fits, Given, Supply},
    construct::Construct,
    loops::GIVES_BACK,
};
use crate::{
    build::{builder::Cursor, dialects, scope::Shape, value::Input},
    ffi::{
        blocks,
        mlir::{self, Op},
    },
};
use melior::ir::{Attribute, Value};
use nvvm_model::{
    Result,
    op::Ty,
    plan::{Id, Plan},
};

fn is_below(plan: &mut Plan, a: Id, b: Id) -> Id {
    const SIGNED_LESS: &str = "2 : i64";
    plan.value("llvm.icmp", &[a, b], vec![("predicate", SIGNED_LESS.into())], Ty::I1)
}

/// What goes in front of the caller's values in an early exit from such a loop: the counter for a `break`, and for a
/// `continue` the next one and whether to go on. The first two ops that use the counter make those.
pub(super) fn own_values<'c: 'a, 'a>(repeat: Op<'c, 'a>, is_break: bool) -> Vec<Value<'c, 'a>> {
    let round = mlir::own_blocks(repeat)[1];
    let counter = blocks::arguments(round)[0];
    let stepping = mlir::ops(round).filter(|op| mlir::operands(*op).first() == Some(&counter)).take(2);
    if is_break { vec![counter] } else { stepping.flat_map(mlir::results).collect() }
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// The loop carries its counter, whether to go on, and then the caller's values.
    pub(super) fn build_wide_for<T: Carried<'c, 'a>, U: Fits<'c, 'a, T::Values>>(
        &self,
        [start, end, step]: [Input<'c, 'a>; 3],
        hint: Option<Attribute<'c>>,
        initial: T,
        body: impl FnOnce(&Self, Value<'c, 'a>, T::Values) -> Result<U>,
    ) -> Result<T::Values> {
        let (shape, inputs) = self.starting_with(&initial)?;
        let ty = self.input_type(start)?;
        let [counter_type, flag_type] = [ty, Ty::I1].map(|ty| self.builder.parse_type(ty));
        let results = Shape { slots: [&[(counter_type, false)], &shape.slots[..]].concat(), ..shape.clone() };
        let inputs = [&[start, end], &inputs[..]].concat();
        let repeat = Construct::open_with(self, (dialects::WHILE, 2), &inputs, &results, |operands| {
            let bounds = [operands[0], operands[1]].map(Input::Value);
            operands[1] = self.computed(&bounds, |plan, _| Ok(is_below(plan, 0, 1)))?;
            Ok(())
        })?;
        hint.into_iter().for_each(|hint| mlir::set_attribute(repeat.op, dialects::LOOP_HINT, hint));

        let types = shape.carried_types(self.context());
        let (head, mut carried) = repeat.arm(0, &[&[counter_type, flag_type], &types[..]].concat());
        carried.swap(0, 1);
        head.end_with(dialects::CONDITION, &Vec::from_iter(carried.into_iter().map(Input::Value)), &Shape::default())?;

        let (round, mut carried) = repeat.arm(1, &[&[counter_type], &types[..]].concat());
        let current = carried.remove(0);
        let next = round.planned(&[Input::Value(current), end, step], |plan, _| {
            // `end - step`, or the least number where that would be less.
            let least = plan.constant(ty, i64::MIN >> (64 - ty.bits()));
            let floor = plan.value("llvm.add", &[least, 2], vec![], ty);
            let raised = plan.value("llvm.intr.smax", &[1, floor], vec![], ty);
            let limit = plan.value("llvm.sub", &[raised, 2], vec![], ty);
            // It overflows only after the last round, where nothing uses it.
            let stepped = plan.value("arith.addi", &[0, 2], vec![("overflowFlags", "#arith.overflow<nsw>".into())], ty);
            Ok(vec![stepped, is_below(plan, 0, limit)])
        })?;
        self.builder.0.nesting.count(shape.clone());
        let given = body(&round, current, initial.take(&mut round.arriving(carried, &shape)?))?;
        if !round.has_left()? {
            let given = round.fit(&Given::of(&given), &shape, GIVES_BACK)?;
            round.end_with(
                dialects::YIELD,
                &Vec::from_iter(next.into_iter().map(Input::Value).chain(given)),
                &shape,
            )?;
        }
        let mut results: Supply = repeat.finish(&results)?;
        results.next::<Value>();
        Ok(initial.take(&mut results))
    }
}
