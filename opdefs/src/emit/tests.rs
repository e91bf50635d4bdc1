//! Writes the tests that follow from the definitions.

use super::{Entry, budget::Budget};
use crate::{
    Definitions, Diagnostics, code,
    describe::example::{Call, Example},
    names::rust_spelling,
    signature::{Kind, Takes},
};
use nvvm_model::{
    Target,
    op::{Scalar, Space, Ty, Variant, test_classes_within},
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
        "\nuse nvvm_ops::{kernel::*, melior::ir::Value, *};\n\n\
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
        let call = Call::new(variant, operand).built(2);
        let values = if (0..variant.values.len()).any(|index| {
            variant.op.fields[index].is_required() && variant.op.fields[index].is_operand() || width(index) > 0
        }) {
            "v"
        } else {
            "_"
        };
        let _ = writeln!(text, "    ({file:?}, \"{target}\", |b, {values}| {{\n        {call}.map(drop)\n    }}),");
    }
    text + "];\n"
}

/// Rust that runs the example in each op's documentation, and hands back the values that it gives.
pub fn documented_examples(entries: &[Entry]) -> String {
    let mut text = String::from(
        "\nuse super::{Example, Kept};\nuse nvvm_ops::{kernel::*, *};\n\n\
         pub const EXAMPLES: &[Example] = &[\n",
    );
    for (entry, example) in entries.iter().filter_map(|entry| Some((entry, entry.description.example.as_ref()?))) {
        let (variant, mut types, mut body) = (&example.variant, Vec::new(), String::new());
        for index in example.operands() {
            let (first, name) = (types.len(), Example::variable(variant, index));
            types.extend(variant.values[index].types().iter().map(|ty| code::string(&ty.mlir(), 3)));
            body += &match variant.op.fields[index].is_variadic() {
                true => format!("            let {name} = _inputs[{first}..{}].to_vec();\n", types.len()),
                false => format!("            let {name} = _inputs[{first}];\n"),
            };
        }
        let kept: Vec<String> = match (example.output(), &entry.signature.results[..]) {
            (Some(output), [_]) => vec![format!("{output}.kept()")],
            (Some(output), several) if entry.signature.is_started => {
                (0..several.len()).map(|index| format!("{output}.{index}.kept()")).collect()
            }
            (Some(output), several) => {
                several.iter().map(|result| format!("{output}.{}.kept()", rust_spelling(result.name))).collect()
            }
            (None, _) => vec!["Vec::new()".into()],
        };
        let _ = write!(
            text,
            "    Example {{\n        op: {:?},\n        {},\n        build: |b, _inputs| {{\n\
             {body}            {}\n            {}\n        }},\n    }},\n",
            entry.op.info.name,
            code::list("inputs: &[", &types, "]", 2),
            example.statement(3),
            code::list("Ok([", &kept, "].concat())", 3),
        );
    }
    text + "];\n"
}

/// Rust that must not compile: for each family that has a typed operand, a call that gives it a wrong one.
pub fn wrong_operands(entries: &[Entry]) -> String {
    let mut cases: BTreeMap<&str, String> = BTreeMap::new();
    for Entry { op, signature, description, .. } in entries {
        let typed = signature.arguments.iter().find_map(|argument| match &argument.takes {
            Takes::Operand { kind: Kind::OneOf(allowed), variadic: false } => Some((argument.index, allowed)),
            _ => None,
        });
        let (Some((wrong, allowed)), Some(example)) = (typed, &description.example) else { continue };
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
        let call = Call::new(&example.variant, operand).on_one_line();
        let (family, any) = (&signature.family, if call.contains("any") { "any" } else { "_" });
        let case = format!(
            "\nfn {family}<'c, 'a>(b: &Cursor<'c, 'a>, {any}: Value<'c, 'a>, wrong: Typed<'c, 'a, {kind}>) {{\n    let _ = {call};\n}}\n"
        );
        cases.entry(family).or_insert(case);
    }
    format!(
        "\nuse nvvm_ops::{{kernel::*, melior::ir::Value, *}};\n{}\nfn main() {{}}\n",
        cases.into_values().collect::<String>()
    )
}
