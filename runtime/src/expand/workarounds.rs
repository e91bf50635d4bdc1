//! Writes the code that keeps a stock pipeline from LLVM's faults. The rules say where.

use super::{Outcome, code::Code, types};
use crate::ffi::{
    Trash,
    mlir::{self, Ctx, Op},
};
use nvvm_analysis::description::{atomic::Ordering, ordinary::Fix};
use nvvm_model::{Result, plan::quote};

/// Applies a fix that changes one op.
pub fn apply(op: Op, fix: &Fix, trash: &mut Trash) -> Result<()> {
    Ctx::of(op).load_dialects();
    let code = Code::new(op, None);
    let operands = code.all_operands();
    let outcome = match fix {
        Fix::Fences { ordering, assembly } => return with_fences(op, *ordering, assembly.as_ref(), trash),
        Fix::MayWrap => {
            let [value, count] = code.operands()?;
            Outcome::Replaced(vec![
                code.value(&value.ty, format!("{} {value}, {count} : {}", mlir::name(op), value.ty)),
            ])
        }
        Fix::DropPromises | Fix::DropNoalias(_) => return Ok(()),
        Fix::Clobber => {
            code.line("llvm.inline_asm has_side_effects \"\", \"~{memory}\" : () -> ()");
            Outcome::Operands(Vec::new())
        }
        Fix::SecondUse => {
            code.line(format!("llvm.call_intrinsic \"llvm.fake.use\"({}) : ({}) -> ()", operands[0], operands[0].ty));
            Outcome::Operands(Vec::new())
        }
        Fix::GenericAddresses => Outcome::Operands(
            operands[..2].iter().map(|address| code.cast("llvm.addrspacecast", address, "!llvm.ptr")).collect(),
        ),
        Fix::HideCount => {
            let count = code.by_lanes(&operands[1], "i64", |lane| {
                code.value("i64", format!("llvm.inline_asm \"\", \"=l,0\" {lane} : (i64) -> i64"))
            });
            Outcome::Operands(vec![operands[0].clone(), count])
        }
        Fix::Compare { is_signed } => {
            let ([float], (test, limit)) =
                (code.operands()?, if *is_signed { ("ole", "-1.0") } else { ("oge", "1.0") });
            let text = format!("llvm.fcmp \"{test}\" {float}, {} : {}", constant(&code, limit, &float.ty), float.ty);
            Outcome::Replaced(vec![code.value(&code.result_type()?, text)])
        }
        Fix::SelectMinusOne => {
            let ([integer], ty) = (code.operands()?, code.result_type()?);
            let bit = code.cast("llvm.trunc", &integer, &types::with_element(&integer.ty, "i1"));
            let (minus, zero) = (constant(&code, "-1.0", &ty), constant(&code, "0.0", &ty));
            Outcome::Replaced(vec![code.value(&ty, format!("llvm.select {bit}, {minus}, {zero} : {}, {ty}", bit.ty))])
        }
        Fix::OwnFma => {
            let ([x, y, z], ty) = (code.operands()?, code.result_type()?);
            let text = format!("llvm.call_intrinsic \"llvm.fma\"({x}, {y}, {z}) : ({ty}, {ty}, {ty}) -> {ty}");
            Outcome::Replaced(vec![code.value(&ty, text)])
        }
    };
    code.insert(outcome, trash)
}

/// In the LLVM dialect, which is all that a lowered module may hold.
fn constant(code: &Code, number: &str, ty: &str) -> String {
    let number = if ty.starts_with("vector") { format!("dense<{number}>") } else { number.into() };
    code.value(ty, format!("llvm.mlir.constant({number} : {ty}) : {ty}")).name
}

fn with_fences(op: Op, ordering: Ordering, assembly: Option<&(String, String)>, trash: &mut Trash) -> Result<()> {
    let scope = mlir::attribute(op, "syncscope").map(|scope| format!("syncscope({scope}) ")).unwrap_or_default();
    for (fence, outcome) in ordering.fences().into_iter().zip([Outcome::Operands(Vec::new()), Outcome::Followed]) {
        let code = Code::new(op, None);
        fence.into_iter().for_each(|fence| code.line(format!("llvm.fence {scope}{fence}")));
        code.insert(outcome, trash)?;
    }
    mlir::set_attribute(op, "ordering", Ctx::of(op).number(Ordering::Relaxed as i64));
    let Some((text, constraints)) = assembly else { return Ok(()) };
    let code = Code::new(op, None);
    let [address, value] = code.operands()?;
    let (ty, assembly) = (&value.ty, format!("{}, {}", quote(text), quote(constraints)));
    let call =
        format!("llvm.inline_asm has_side_effects {assembly} {address}, {value} : ({}, {ty}) -> {ty}", address.ty);
    code.insert(Outcome::Replaced(vec![code.value(ty, call)]), trash)
}
