//! `printf` and `assert` on the device.
//!
//! They are calls to the driver's functions. `gpu.printf` and `cf.assert` become the same calls, but
//! only in a pipeline that runs `convert-gpu-to-nvvm`, and then without the marks that a call needs
//! after a convergent op.

mod declare;
pub mod format;

use super::{
    builder::{Cursor, argument_error},
    dialects,
    flow::carried::{Carried, Given},
    kind::I1,
    value::{Input, Operand},
};
use crate::ffi::mlir;
use declare::POINTER;
use format::{Wanted, conversions};
use nvvm_model::{
    Result, SourceLocation,
    op::{Scalar, Space, Ty},
    plan::Id,
};

/// The driver prints no more than this.
const MAX_ARGUMENTS: usize = 32;
const PRINT: (&str, &str) = (dialects::PRINT, "!llvm.func<i32 (ptr, ptr)>");
const FAIL: (&str, &str) = (dialects::FAIL, "!llvm.func<void (ptr, ptr, i32, ptr, i64)>");

/// The op that widens an argument as C does, if it needs one, and the type that it is passed in.
type Passed = (Option<&'static str>, Ty);

fn passed_as(wanted: Wanted, ty: Ty) -> Option<Passed> {
    let Ty::Scalar(scalar) = ty else { return None };
    let (op, passed) = match (wanted, scalar) {
        (Wanted::Int { signed: true }, Scalar::Int(8..=32)) => ("llvm.sext", Ty::I32),
        (Wanted::Int { .. }, Scalar::Int(..=32)) => ("llvm.zext", Ty::I32),
        (Wanted::Long, Scalar::Int(64)) => return Some((None, ty)),
        (Wanted::Float, Scalar::F16 | Scalar::Bf16 | Scalar::F32 | Scalar::F64) => {
            ("llvm.fpext", Ty::Scalar(Scalar::F64))
        }
        (Wanted::Pointer, Scalar::Ptr(space)) if space != Space::Tensor => ("llvm.addrspacecast", POINTER),
        _ => return None,
    };
    Some(((passed != ty).then_some(op), passed))
}

fn check_text(what: &str, text: &str) -> Result<()> {
    if text.contains('\0') {
        return Err(argument_error(
            format!("{what} cannot hold a NUL character"),
            "it would end the text, so remove it",
        ));
    }
    Ok(())
}

impl<'c, 'a> Cursor<'c, 'a> {
    pub(super) fn build_printf(&self, format: &str, arguments: impl Carried<'c, 'a>) -> Result<()> {
        let (inputs, passed) = self.printed(format, &Given::of(&arguments)).map_err(|error| self.placed(error))?;
        let (function, module) = self.prepare_call("printf", PRINT, &inputs)?;
        let buffer = self.buffer(function, inputs.len())?;
        let count = inputs.len();
        self.planned(&[inputs, vec![Input::Value(buffer)]].concat(), |plan, _| {
            let widen = |(id, (op, ty)): (Id, &Passed)| op.map_or(id, |op| plan.value(op, &[id], vec![], *ty));
            let members: Vec<Id> = passed.iter().enumerate().map(widen).collect();
            if count > 0 {
                let all = plan.pack(&members, &Ty::mlir_struct(&Vec::from_iter(passed.iter().map(|(_, ty)| *ty))));
                plan.push("llvm.store", vec![all, count], vec![("alignment", "8 : i64".into())], vec![]);
            }
            let format = self.text(plan, module, format)?;
            self.plan_call(plan, PRINT.0, vec![format, count], Some("i32".into()), false);
            Ok(Vec::new())
        })
        .map(drop)
    }

    #[track_caller]
    pub(super) fn build_assert(&self, condition: impl Operand<'c, 'a, I1>, message: &str) -> Result<()> {
        let caller = std::panic::Location::caller();
        let place = mlir::source_location(self.location)
            .unwrap_or_else(|| SourceLocation::new(caller.file(), caller.line() as usize, 0));
        check_text("a message", message).map_err(|error| self.placed(error))?;
        let fail = |arm: &Self| {
            let (function, module) = arm.prepare_call("assert", FAIL, &[])?;
            let name = mlir::text_of(function, "sym_name").unwrap_or_default();
            arm.planned(&[], |plan, _| {
                let (message, file) = (arm.text(plan, module, message)?, arm.text(plan, module, &place.file)?);
                let (line, name) = (plan.constant(Ty::I32, place.line as i64), arm.text(plan, module, &name)?);
                let character_bytes = plan.constant(Ty::int(64), 1);
                arm.plan_call(plan, FAIL.0, vec![message, file, line, name, character_bytes], None, false);
                Ok(Vec::new())
            })
            .map(drop)
        };
        self.build_if_else(condition, |_| Ok(()), fail)
    }

    /// Holds the arguments against the format, and says how each is passed.
    fn printed(&self, format: &str, given: &Given<'c, 'a>) -> Result<(Vec<Input<'c, 'a>>, Vec<Passed>)> {
        check_text("a format", format)?;
        let (wanted, count) = (conversions(format)?, given.inputs.len());
        if wanted.len() != count || count > MAX_ARGUMENTS {
            let message = format!("`printf` is given {count} values for a format that takes {}", wanted.len());
            return Err(argument_error(message, &format!("give one for each conversion, and at most {MAX_ARGUMENTS}")));
        }
        let one = |((text, wanted), &(input, is_pending)): ((&str, Wanted), &(Input<'c, 'a>, bool))| {
            if is_pending {
                let help = "give the value to its wait, and use what the wait returns";
                return Err(argument_error(format!("`{text}` cannot print a pending value"), help));
            }
            // A Rust integer keeps its value in the wider type.
            let input = match (input, wanted) {
                (Input::Literal(bits, Scalar::Int(8..)), Wanted::Long) => Input::Literal(bits, Scalar::Int(64)),
                (Input::Literal(bits, Scalar::Int(8..=32)), _) => Input::Literal(bits, Scalar::Int(32)),
                _ => input,
            };
            let ty = self.input_type(input)?;
            let refuse =
                || argument_error(format!("`{text}` cannot print {ty}"), &format!("it takes {}", wanted.describe()));
            Ok((input, passed_as(wanted, ty).ok_or_else(refuse)?))
        };
        wanted.into_iter().zip(&given.inputs).map(one).collect()
    }
}
