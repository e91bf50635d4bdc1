//! Writes the tests that follow from the definitions.

use super::{budget::Budget, types::fixed_types};
use crate::{Definitions, Diagnostics, describe};
use nvvm_model::{
    Target,
    op::{Scalar, Search, Space, Ty, Variant, test_classes_within},
    plan::Plan,
};
use std::{collections::BTreeMap, fmt::Write};

/// A variant that gets a FileCheck test.
pub struct Tested {
    pub file: String,
    pub variant: Variant,
    pub target: Target,
}

/// The variants of every op that differ in their effects or lowering.
pub fn all(definitions: &Definitions) -> Result<Vec<Tested>, Diagnostics> {
    let (mut budget, mut tests) = (Budget::new(definitions), Vec::new());
    for op in &definitions.ops {
        let classes = budget.classes(op, "effects or lowering", |steps| test_classes_within(op.info, steps))?;
        for (index, variant) in classes.iter().enumerate() {
            let suffix = if index == 0 { String::new() } else { format!("-{}", index + 1) };
            let target = Plan::new(variant).and_then(|_| variant.usual_target()).map_err(|error| {
                budget.refusal(op, error.message().into(), error.help().unwrap_or("correct the definition"))
            })?;
            tests.push(Tested { file: format!("{}{suffix}.mlir", op.info.name), variant: variant.clone(), target });
        }
    }
    Ok(tests)
}

/// Rust that builds each test's variant through its typed builder, from the test's own inputs.
pub fn builder_calls(tests: &[Tested]) -> String {
    let mut text = String::from(
        "\nuse nvvm_ops::{melior::ir::Value, prelude::*, *};\n\n\
         pub type Call = for<'c, 'a> fn(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<()>;\n\n\
         /// Each test's file, its target, and its op through the typed builder.\n\
         pub const CALLS: &[(&str, &str, Call)] = &[\n",
    );
    for Tested { file, variant, target } in tests {
        let width =
            |index: usize| if variant.op.fields[index].is_operand() { variant.values[index].types().len() } else { 0 };
        let operand = |index: usize| {
            let first: usize = (0..index).map(width).sum();
            if variant.op.fields[index].is_variadic() {
                format!("&v[{first}..{}]", first + width(index))
            } else {
                format!("v[{first}]")
            }
        };
        let call = describe::rust_call(variant, operand);
        let values = if (0..variant.values.len()).any(|index| {
            variant.op.fields[index].is_required() && variant.op.fields[index].is_operand() || width(index) > 0
        }) {
            "v"
        } else {
            "_"
        };
        let _ = writeln!(text, "    ({file:?}, \"{target}\", |b, {values}| {call}.build().map(drop)),");
    }
    text + "];\n"
}

/// Rust that must not compile: for each family that has a typed operand, a call that gives it a wrong one.
pub fn wrong_operands(definitions: &Definitions) -> String {
    let mut cases: BTreeMap<String, String> = BTreeMap::new();
    for op in &definitions.ops {
        let typed = |index: &usize| op.info.fields[*index].is_operand() && !op.info.fields[*index].is_variadic();
        let typed = describe::arguments(op.info)
            .into_iter()
            .filter(typed)
            .find_map(|index| Some((index, fixed_types(op.info, &op.info.fields[index])?)));
        let Some(((wrong, allowed), variant)) = typed
            .filter(|_| !cases.contains_key(&definitions.family(op)))
            .and_then(|typed| Some((typed, Search::new(op.info).first()?)))
        else {
            continue;
        };
        let candidates = [
            (Ty::ptr(Space::Local), "kind::Ptr<kind::Local>"),
            (Ty::Scalar(Scalar::F64), "kind::F64"),
            (Ty::I1, "kind::I1"),
        ];
        let mut usable =
            candidates.iter().skip(usize::from(allowed[0].space().is_none())).filter(|(ty, _)| !allowed.contains(ty));
        let Some((_, kind)) = usable.next() else { continue };
        let operand = |index: usize| {
            if index == wrong {
                "wrong"
            } else if op.info.fields[index].is_variadic() {
                "&[any]"
            } else {
                "any"
            }
            .to_string()
        };
        let call = describe::rust_call(&variant, operand);
        let (family, any) = (definitions.family(op), if call.contains("any") { "any" } else { "_" });
        let case = format!(
            "\nfn {family}<'c, 'a>(b: &Cursor<'c, 'a>, {any}: Value<'c, 'a>, wrong: Typed<'c, 'a, {kind}>) {{\n    let _ = {call};\n}}\n"
        );
        cases.insert(family, case);
    }
    format!(
        "\nuse nvvm_ops::{{melior::ir::Value, prelude::*, *}};\n{}\nfn main() {{}}\n",
        cases.into_values().collect::<String>()
    )
}
