//! What a call to the driver needs around it: the callee's declaration, its texts, and a buffer.

use crate::{
    build::{
        builder::Cursor,
        dialects,
        emit::{self, emit_once},
        scope,
        value::Input,
    },
    ffi::mlir::{self, Op},
};
use melior::ir::{BlockLike, Value};
use nvvm_model::{
    Error, ErrorKind, Result,
    op::{Space, Ty},
    plan::{Id, Plan, quote},
};
use std::hash::BuildHasher;

pub const POINTER: Ty = Ty::ptr(Space::Generic);

impl<'c, 'a> Cursor<'c, 'a> {
    /// Checks that the call can be built, and declares its callee. Gives the function and the module around it.
    pub(super) fn prepare_call(
        &self,
        what: &str,
        (callee, ty): (&str, &str),
        inputs: &[Input<'c, 'a>],
    ) -> Result<(Op<'c, 'a>, Op<'c, 'a>)> {
        let refuse = |message: String, help: &str| self.placed(Error::new(ErrorKind::Ir, message).with_help(help));
        self.check_open(format_args!("`{what}`"))?;
        self.check_visible(&Vec::from_iter(inputs.iter().filter_map(|input| input.value())))?;
        let (function, module) =
            scope::function_of(self.block).zip(emit::enclosing_module(self.block)).ok_or_else(|| {
                refuse(format!("`{what}` is not in a function of a module"), "attach the block before you fill it")
            })?;
        let is_drivers = |op: Op| {
            mlir::own_blocks(op).is_empty()
                && mlir::attribute(op, "function_type").is_some_and(|own| own.to_string() == ty)
        };
        match emit::find_symbol(module, callee) {
            Some(declared) if is_drivers(declared) => {}
            Some(_) => {
                return Err(refuse(format!("`{what}` needs the name `{callee}`, which is taken"), "rename yours"));
            }
            None => {
                let attributes = [("sym_name", quote(callee)), ("function_type", ty.into())];
                emit::declare(module, true, dialects::FUNCTION, self.location, &attributes)?;
            }
        }
        Ok((function, module))
    }

    /// The address of a constant that holds `text`. Equal texts share one.
    pub(super) fn text(&self, plan: &mut Plan, module: Op<'c, 'a>, text: &str) -> Result<Id> {
        let (bytes, mut number) = (format!("{text}\0"), rustc_hash::FxBuildHasher.hash_one(text));
        // No name that a caller may choose has a `$`.
        let name = loop {
            let name = format!("_$_text_{number:x}");
            match emit::find_symbol(module, &name) {
                Some(global) if mlir::text_of(global, "value").is_some_and(|own| own == bytes) => break name,
                Some(_) => number = number.wrapping_add(1),
                None => {
                    let attributes = [
                        ("sym_name", quote(&name)),
                        ("global_type", format!("!llvm.array<{} x i8>", bytes.len())),
                        ("value", quote(&bytes)),
                        ("constant", "unit".into()),
                        ("linkage", "#llvm.linkage<internal>".into()),
                        ("addr_space", "0 : i32".into()),
                    ];
                    emit::declare(module, true, "llvm.mlir.global", self.location, &attributes)?;
                    break name;
                }
            }
        };
        Ok(plan.value("llvm.mlir.addressof", &[], vec![("global_name", format!("@{}", quote(&name)))], POINTER))
    }

    /// Room for so many arguments, or a null pointer for none. It is taken at the function's start, since
    /// anywhere else the stack would grow with each round of a loop.
    pub(super) fn buffer(&self, function: Op<'c, 'a>, arguments: usize) -> Result<Value<'c, 'a>> {
        let mut plan = Plan::default();
        let buffer = if arguments == 0 {
            plan.value("llvm.mlir.zero", &[], vec![], POINTER)
        } else {
            let count = plan.constant(Ty::I32, arguments as i64);
            let attributes = vec![("elem_type", "i64".into()), ("alignment", "8 : i64".into())];
            plan.value("llvm.alloca", &[count], attributes, POINTER)
        };
        let entry = mlir::own_blocks(function).first().copied().unwrap_or(self.block);
        Ok(emit_once(self.context(), &plan, (entry, entry.first_operation()), self.location, &[])?[buffer])
    }
}
