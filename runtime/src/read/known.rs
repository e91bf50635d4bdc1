//! What the rules are told of an op that the definitions know, in whichever form it is.

use super::Reader;
use crate::{
    build::dialects,
    ffi::mlir::{self, Op},
};
use nvvm_analysis::description::{Form, Known};
use std::rc::Rc;

impl<'c> Reader<'c> {
    /// It is the same for all the ops of one form.
    pub(crate) fn known(&self, op: Op<'c, '_>) -> Option<Rc<Known>> {
        let constraints = || mlir::text_of(op, "constraints").unwrap_or_default().into_owned();
        // The reader keeps each form for good, so its address can stand for it.
        let remembered = |form: usize, make: &dyn Fn() -> Known| {
            let known = self.known.borrow().get(&form).cloned().unwrap_or_else(|| Rc::new(make()));
            self.known.borrow_mut().entry(form).or_insert(known).clone()
        };
        if let Some(assembly) = self.foreign_assembly(op) {
            let wrapper = || assembly.dialect_op.as_ref().map(|found| found.variant.clone());
            let make = || Known::of_assembly(assembly.known.clone(), constraints(), wrapper());
            return Some(remembered(Rc::as_ptr(&assembly.known).addr(), &make));
        }
        if let Some(found) = self.matched(op) {
            return Some(remembered(Rc::as_ptr(&found).addr(), &|| {
                let form = Form::Lowering(found.variant.clone(), found.lowering);
                let mut known = Known::new(found.variant.op.name.into(), form, found.effects(), found.guards());
                known.is_unsound = found.must_be_replaced(op) && found.respelled().is_none();
                known.constraints = constraints();
                known
            }));
        }
        let intrinsic = self.intrinsic(op)?;
        let name = || dialects::called_name(op).unwrap_or_default().into();
        let make = || Known::of_intrinsic(name(), intrinsic.clone(), self.replacement(op).is_some());
        Some(remembered(Rc::as_ptr(&intrinsic).addr(), &make))
    }
}
