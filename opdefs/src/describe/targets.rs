//! Puts target rules into words, and says which of them a stock LLVM cannot meet.

use super::expr::spell;
use nvvm_model::{
    PtxVersion, Target,
    op::{Expr, Needs, Requirement, Value, Variant},
    pipeline::{LLVM_MAJOR, LLVM_NEWEST_PTX},
    support::comma_list,
    target::Platform,
};

/// Follows a rule that only the project's own pipeline can meet.
pub const NOT_STOCK: &str = " (not with stock LLVM)";

/// Stands for the needs of an op whose table has them.
pub const BY_TABLE: &str = "what the table shows";

/// Whether a stock LLVM can write the PTX version that a target fixes.
pub fn stock_writes(target: Target) -> bool {
    target.ptx() <= Some(LLVM_NEWEST_PTX)
}

/// Whether a stock LLVM can write PTX for any target that meets these needs.
pub fn stock_compiles(needs: &Needs, platform: &Platform) -> bool {
    platform.usable().any(|gpu| needs.version_on(gpu, platform).is_some_and(|version| version <= LLVM_NEWEST_PTX))
}

/// What a stock LLVM cannot write, and what to use for it.
pub fn stock_limits(platform: &Platform) -> String {
    let unknown = comma_list(platform.usable().filter(|gpu| gpu.since > LLVM_NEWEST_PTX).map(|gpu| gpu.target));
    let unknown = if unknown.is_empty() { unknown } else { format!(", and does not know {unknown}") };
    format!(
        "LLVM {LLVM_MAJOR} writes PTX up to {LLVM_NEWEST_PTX}{unknown}. Beyond that, compile with `compile_to_ptx` or \
         `nvvm-opt`."
    )
}

/// What all these variants need.
pub fn needs(needs: &Needs, platform: &Platform) -> String {
    needs.describe(platform) + if stock_compiles(needs, platform) { "" } else { NOT_STOCK }
}

/// Whether these variants leave open if a rule applies, or what it asks for.
pub fn is_open(variant: &Variant, rule: &Requirement) -> bool {
    match variant.holds(&rule.when) {
        Some(applies) => applies && [rule.ptx, rule.sm].iter().any(|number| variant.eval(number) == Value::Unknown),
        None => true,
    }
}

/// One of a rule's numbers in `words`, with each side of a choice that is still open.
fn bound(variant: &Variant, number: &Expr, words: &dyn Fn(&Value) -> String) -> String {
    let side = |inner: &Expr| bound(variant, inner, words);
    match (variant.eval(number), *number) {
        (Value::Unknown, Expr::Let(index)) => side(&variant.op.lets[index]),
        (Value::Unknown, Expr::If([condition, then, otherwise])) => match variant.holds(condition) {
            Some(holds) => side(if holds { then } else { otherwise }),
            None => format!("{} ({} where `{}`)", side(otherwise), side(then), spell(variant, condition)),
        },
        (value, _) => words(&value),
    }
}

/// An open rule, with its condition.
pub fn rule(variant: &Variant, rule: &Requirement) -> String {
    let platform = variant.op.platform;
    let version = |number: i64| PtxVersion::from_number(number.try_into().unwrap_or(u16::MAX));
    let ptx = bound(variant, &rule.ptx, &|value| match *value {
        Value::Int(first) => format!("PTX {}", version(first)),
        Value::Range(0, last, _) => format!("PTX {} at most", version(last)),
        Value::Range(first, last, _) => format!("PTX {} to {}", version(first), version(last)),
        Value::Unknown => format!("a tenth of `{}` as its PTX version", spell(variant, &rule.ptx)),
        _ => String::new(),
    });
    let sm = bound(variant, &rule.sm, &|value| match *value {
        Value::Int(first) => format!("sm_{first} or later"),
        Value::Range(0, last, _) => format!("sm_{last} or earlier"),
        Value::Range(first, last, _) => format!("sm_{first} to sm_{last}"),
        Value::Unknown => format!("`{}` as its sm", spell(variant, &rule.sm)),
        _ => String::new(),
    });
    let parts = [ptx, sm, comma_list(rule.among)].into_iter().filter(|part| !part.is_empty());
    let first_version = variant.eval(&rule.ptx).samples().first().and_then(Value::int).map(version);
    let is_new = |target| platform.gpus.iter().any(|gpu| gpu.target == target && gpu.since > LLVM_NEWEST_PTX);
    let beyond_stock =
        first_version > Some(LLVM_NEWEST_PTX) || (!rule.among.is_empty() && rule.among.iter().copied().all(is_new));
    let condition = match variant.holds(&rule.when) {
        Some(_) => String::new(),
        None => format!(" if `{}`", spell(variant, &rule.when)),
    };
    format!("{}{condition}{}", comma_list(parts), if beyond_stock { NOT_STOCK } else { "" })
}
