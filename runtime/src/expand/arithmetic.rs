//! Arithmetic that MLIR's conversions get wrong for some types or values.

use super::{
    Expansion, Need, Outcome,
    code::{self, Code},
    refusal, types,
};
use crate::ffi::mlir::{self, Op};
use melior::ir::ValueLike;
use nvvm_model::Result;

fn operand_type(op: Op, index: usize) -> Option<String> {
    Some(mlir::operands(op).get(index)?.r#type().to_string())
}

/// MLIR passes the exponent of `math.fpowi` to libdevice as it is, and libdevice takes an `i32`.
pub const POWER: Expansion = Expansion {
    need: |op| {
        let is_right = types::element(&operand_type(op, 1)?) == "i32";
        (!is_right).then_some(Need::Wrong("its exponent goes to a function of libdevice that takes an `i32`"))
    },
    apply: power,
};

fn power(code: &Code) -> Result<Outcome> {
    let [base, exponent] = code.operands()?;
    let like = |element: &str| types::with_element(&base.ty, element);
    let exponent = match types::element(&exponent.ty) {
        "index" => code.cast("arith.index_cast", &exponent, &like("i64")),
        _ => exponent,
    };
    match types::bits(types::element(&exponent.ty)) {
        Some(..32) => {
            return Ok(Outcome::Operands(vec![base.clone(), code.cast("arith.extsi", &exponent, &like("i32"))]));
        }
        Some(..=64) => {}
        _ => return Err(refusal(code.op, "its exponent has more than 64 bits", "narrow the exponent")),
    }
    // A large exponent loses its last bit as a float, so the sign is found apart.
    let wide = code.cast("arith.extf", &base, &like("f64"));
    let (ty, count) = (&wide.ty, code.cast("arith.sitofp", &exponent, &wide.ty));
    let size = code.value(ty, format!("math.absf {wide} : {ty}"));
    let power = code.value(ty, format!("math.powf {size}, {count} : {ty}"));
    let signed = code.value(ty, format!("math.copysign {power}, {wide} : {ty}"));
    let result = code.select(&code.cast("arith.trunci", &exponent, &like("i1")), &signed, &power);
    Ok(Outcome::Replaced(vec![code.cast("arith.truncf", &result, &base.ty)]))
}

/// MLIR makes `math.sincos` of a vector an intrinsic that the GPU lacks.
pub const SINE_AND_COSINE: Expansion = Expansion {
    need: |op| operand_type(op, 0)?.starts_with("vector").then_some(Need::Incomplete),
    apply: |code| {
        let [angle] = code.operands()?;
        let each = |name| code.value(&angle.ty, format!("math.{name} {angle} : {}", angle.ty));
        Ok(Outcome::Replaced(["sin", "cos"].map(each).into()))
    },
};

/// MLIR negates the dividend of `index.ceildivs`, which overflows for the least index.
pub const CEILING: Expansion = Expansion {
    need: |_| Some(Need::Incomplete),
    apply: |code| {
        let [dividend, divisor] = code.operands()?;
        Ok(Outcome::Replaced(vec![code.arith("ceildivsi", &dividend, &divisor)]))
    },
};

/// MLIR starts the sum of `vector.reduction` at +0, so a sum of negative zeros loses its sign.
pub const SUM: Expansion = Expansion {
    need: |op| {
        let is_sum = code::case(op, "kind")? == "add" && types::is_float(&operand_type(op, 0)?);
        let is_masked = mlir::parent(op).is_some_and(|parent| mlir::name(parent) == "vector.mask");
        (is_sum && !is_masked && operand_type(op, 1).is_none()).then_some(Need::Incomplete)
    },
    apply: |code| {
        let ([values], ty) = (code.operands()?, code.result_type()?);
        let flags = mlir::attribute(code.op, "fastmath").map(|flags| flags.to_string().replace("#arith.", ""));
        let (start, flags) = (code.constant("-0.0", &ty), flags.unwrap_or_default());
        let sum = format!("vector.reduction <add>, {values}, {start} {flags} : {} into {ty}", values.ty);
        Ok(Outcome::Replaced(vec![code.value(&ty, sum)]))
    },
};
