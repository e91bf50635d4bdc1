//! `if`, with and without `else`.

use super::{
    carried::{Carried, Fits, Given},
    construct::Construct,
};
use crate::build::{builder::Cursor, dialects, kind::I1, scope::Shape, value::Operand};
use nvvm_model::{Result, op::Ty};

impl<'c, 'a> Cursor<'c, 'a> {
    fn branch(&self, condition: impl Operand<'c, 'a, I1>) -> Result<Construct<'_, 'c, 'a>> {
        let condition = self.of_type(condition.input(), Ty::I1, "the condition")?;
        Construct::open(self, (dialects::IF, 2), &[condition], &Shape::default())
    }

    pub(in crate::build) fn build_if(
        &self,
        condition: impl Operand<'c, 'a, I1>,
        then: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<()> {
        let branch = self.branch(condition)?;
        let (arm, _) = branch.arm(0, &[]);
        then(&arm)?;
        arm.hand_on(&(), &Shape::default(), ["", ""])?;
        branch.finish(&Shape::default()).map(drop)
    }

    pub(in crate::build) fn build_if_else<T: Carried<'c, 'a>, U: Fits<'c, 'a, T::Values>>(
        &self,
        condition: impl Operand<'c, 'a, I1>,
        then: impl FnOnce(&Self) -> Result<T>,
        otherwise: impl FnOnce(&Self) -> Result<U>,
    ) -> Result<T::Values> {
        const WHO: [&str; 2] = ["the second arm gives", "the first gives"];
        let branch = self.branch(condition)?;
        let (arm, _) = branch.arm(0, &[]);
        let first = then(&arm)?;
        let shape = arm.shape_of(&Given::of(&first))?;
        arm.hand_on(&first, &shape, WHO)?;
        let (arm, _) = branch.arm(1, &[]);
        arm.hand_on(&otherwise(&arm)?, &shape, WHO)?;
        Ok(first.take(&mut branch.finish_giving(&shape)?))
    }
}
