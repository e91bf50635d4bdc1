//! MLIR numbers the operands of `nvvm.inline_ptx` wrongly beside a predicate, or when the text leaves one out. It
//! gives no output an early clobber, and drops what is written to a lone read-write operand.

use super::{
    Expansion, Need, Outcome,
    code::{Code, Named},
    refusal,
};
use crate::{
    build::value::type_of,
    ffi::mlir::{self, Op},
};
use melior::ir::{Value, ValueLike, operation::OperationLike};
use nvvm_model::{Result, op::Space, plan::quote, support::comma_list};

// The lint has a finding of its own for these.
pub const INLINE_PTX: Expansion = Expansion { need: |op| is_faulty(op)?.then_some(Need::Incomplete), apply };

/// How many operands are read, updated, and a predicate.
fn counts(op: Op) -> Option<[usize; 3]> {
    let printed = mlir::attribute(op, "operandSegmentSizes")?.to_string();
    Vec::from_iter(printed.split([':', ',', '>']).filter_map(|word| word.trim().parse().ok())).try_into().ok()
}

fn is_faulty(op: Op) -> Option<bool> {
    let ([reads, updates, predicates], text) = (counts(op)?, mlir::text_of(op, "ptxCode")?);
    let lacks = |group: &str, count: usize| (0..count).any(|index| !text.contains(&format!("{{${group}{index}}}")));
    let leaves_one_out =
        text.contains("{$") && (lacks("r", reads) || lacks("rw", updates) || lacks("w", op.result_count()));
    Some(match (updates, op.result_count()) {
        (0, 0) => leaves_one_out,
        (0, _) => mlir::each_result(op).chain(mlir::operands(op)).all(|value| register(value).is_some()),
        (1, 0) => true,
        _ => leaves_one_out || predicates > 0,
    })
}

/// The constraint of a value that fits one register. As in MLIR, an address of shared memory has 32 bits.
fn register(value: Value) -> Option<String> {
    if type_of(value).space() == Some(Space::Shared) {
        return Some("r".into());
    }
    let codes = Vec::from_iter(type_of(value).constraints());
    (codes.len() == 1 && type_of(value).fits_registers()).then(|| codes[0].to_string())
}

fn apply(code: &Code) -> Result<Outcome> {
    let (op, help) =
        (code.op, "use `llvm.inline_asm`, with each read-write operand as a result that is tied to an input");
    let Some([reads, 0, predicates]) = counts(op) else {
        return Err(refusal(op, "MLIR loses what it writes to a read-write operand, or binds another", help));
    };
    let is_immediate = |value: Value| {
        let is_constant = |op| mlir::name(op) == "llvm.mlir.constant";
        mlir::defining_op(value).is_some_and(is_constant)
            && ["i16", "i32", "i64"].contains(&&*value.r#type().to_string())
    };
    let outputs = mlir::each_result(op).map(|result| Some(format!("=&{}", register(result)?)));
    let inputs =
        mlir::operands(op).into_iter().map(|own| if is_immediate(own) { Some("n".into()) } else { register(own) });
    let constraints: Option<Vec<String>> = outputs.chain(inputs).collect();
    let constraints = constraints.ok_or_else(|| refusal(op, "one of its values does not fit a register", help))?;

    let results = Vec::from_iter(mlir::each_result(op).map(|result| result.r#type().to_string()));
    let names = (0..results.len())
        .map(|index| format!("{{$w{index}}}"))
        .chain((0..reads).map(|index| format!("{{$r{index}}}")));
    let written = mlir::text_of(op, "ptxCode").unwrap_or_default().replace('%', "$");
    let mut text =
        names.enumerate().fold(written, |text, (number, name)| text.replace(&name, &format!("${{{number}}}")));
    if predicates > 0 {
        text.insert_str(0, &format!("@${} ", results.len() + reads));
    }
    Ok(Outcome::Replaced(assembly(code, &text, &constraints.join(","), &results)))
}

/// Runs `text` on the op's operands.
fn assembly(code: &Code, text: &str, constraints: &str, results: &[String]) -> Vec<Named> {
    let operands = code.all_operands();
    let types = comma_list(operands.iter().map(|operand| &operand.ty));
    let call = format!(
        "llvm.inline_asm has_side_effects {}, \"{constraints}\" {} : ({types})",
        quote(text),
        comma_list(&operands)
    );
    match results {
        [] => {
            code.line(format!("{call} -> ()"));
            Vec::new()
        }
        [only] => vec![code.value(only, format!("{call} -> {only}"))],
        _ => {
            let ty = format!("!llvm.struct<({})>", comma_list(results));
            let all = code.value(&ty, format!("{call} -> {ty}"));
            let member =
                |(index, own): (usize, &String)| code.value(own, format!("llvm.extractvalue {all}[{index}] : {ty}"));
            results.iter().enumerate().map(member).collect()
        }
    }
}
