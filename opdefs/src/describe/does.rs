//! Shows what ops compute, as their definitions write it.

use super::markdown;
use crate::{Definitions, FunctionDef, OpDef, source::Span};
use nvvm_model::{
    does::{Builtin, Primitive, Term, WORD_SETS},
    support::comma_list,
};

/// The text of a span, without the indent of its first line.
fn source(definitions: &Definitions, span: Span) -> String {
    let text = definitions.sources[span.file].text;
    let line = &text[text[..span.start].rfind('\n').map_or(0, |newline| newline + 1)..];
    let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
    Vec::from_iter(text[span.start..span.end].lines().map(|line| line.strip_prefix(indent).unwrap_or(line))).join("\n")
}

/// An op's `does` block.
pub fn block(definitions: &Definitions, op: &OpDef) -> Option<String> {
    op.does.map(|span| format!("does {}", source(definitions, span)))
}

/// An op's `does` block and the functions that it leads to, or else why it has none.
pub fn whole(definitions: &Definitions, op: &OpDef) -> Vec<String> {
    let mut called: Vec<&FunctionDef> = Vec::new();
    let mut open = Vec::from_iter(op.info.does.map(|does| &does.body));
    while let Some(term) = open.pop() {
        if let Term::Call(function, _) = *term
            && !called.iter().any(|known| std::ptr::eq(known.info, function))
        {
            called.extend(definitions.functions.iter().find(|declared| std::ptr::eq(declared.info, function)));
            open.push(&function.body);
        }
        open.extend(term.parts());
    }
    let own = block(definitions, op).unwrap_or_else(|| {
        let gap = definitions.omissions.iter().find(|gap| gap.kind == "semantics" && gap.matches(op.info.name));
        format!("Not stated. {}", gap.map_or("", |gap| &gap.reason))
    });
    [own].into_iter().chain(called.iter().map(|function| format!("\n{}", source(definitions, function.span)))).collect()
}

/// The reference's lists of all that a `does` block can call.
pub fn vocabulary(definitions: &Definitions) -> String {
    let mut page = String::from("\n## What `does` can call\n\nFunctions with no effect:\n\n");
    for (_, name, parameters, doc) in Builtin::ALL.iter().filter(|(builtin, ..)| !builtin.is_operator()) {
        page += &markdown::block("- ", &format!("`{name}({})`: {doc}", comma_list(*parameters)));
    }
    page +=
        "\nPrimitives. `In<N>` is an integer of up to N bits that each lane holds, and `Data` one value or a list:\n\n";
    for primitive in Primitive::ALL {
        let parameters = primitive.parameters.iter().map(|(name, kind)| format!("{name}: {}", kind.replace(' ', "")));
        page += &markdown::block("- ", &format!("`{}({})`: {}", primitive.name, comma_list(parameters), primitive.doc));
    }
    page += "\nTheir settings:\n\n";
    page.extend(
        WORD_SETS.iter().map(|(set, words)| markdown::block("- ", &format!("{set}: `{}`", words.join("`, `")))),
    );
    let functions = Vec::from_iter(definitions.functions.iter().map(|function| source(definitions, function.span)));
    page + "\nThe functions of the definitions:\n\n" + &markdown::fenced("text", &functions.join("\n\n"))
}
