//! `explain`: all that is known of one op. It runs no tool.

use crate::{
    console::{self, Outcome},
    project,
};
use nvvm_model::{
    op::{Form, Search, Variant, readable},
    plan::Plan,
};
use nvvm_opdefs::{OpDef, describe};
use std::{fmt::Write, path::PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// The op, by its own, its MLIR or its Rust name
    op: String,
    /// The definitions: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    defs: Vec<PathBuf>,
}

pub fn run(options: Options) -> Outcome {
    let definitions = project::load(&options.defs)?;
    let op = project::find_op(&definitions, &options.op)?;
    let info = op.info;
    let mut text = format!("{} (in Rust, {})\n", info.name, info.rust_name);
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            let _ = writeln!(text, "{}", if title.is_empty() { String::new() } else { format!("\n{title}") });
            text.extend(lines.iter().flat_map(|line| line.lines()).map(|line| format!("  {}\n", line.trim())));
        }
    };
    section("", vec![op.doc.clone()]);
    let field = |(index, field)| {
        let doc = describe::field_doc(&definitions, op, index).replace('\n', " ");
        format!(
            "{:8} {}: {}{}{doc}",
            describe::place(field),
            field.name,
            describe::field(info, field),
            if doc.is_empty() { "" } else { "  // " }
        )
    };
    section("Signature", info.fields.iter().enumerate().map(field).collect());
    section(
        "Effects",
        [describe::effects(info).replace('`', "")].into_iter().chain(op.differences.iter().cloned()).collect(),
    );
    section("Targets", describe::targets(info));
    section("Guards", guards(op));
    let variant = Search::new(info).first().ok_or("the op has no variant")?;
    section("Rust", vec![describe::rust_example(&variant)]);
    section("IR", vec![ir(&variant)?]);
    section("PTX", vec![ptx(&variant)]);
    console::print(text)
}

fn guards(op: &OpDef) -> Vec<String> {
    let guards: Vec<String> =
        describe::guards(op).iter().map(|(guard, why)| format!("{}: {why}", guard.name())).collect();
    if guards.is_empty() { vec!["None: its lowering already promises all that it needs.".into()] } else { guards }
}

fn ir(variant: &Variant) -> Outcome<String> {
    let operands = variant.fields().filter(|(field, _)| field.is_operand());
    let names = operands.flat_map(|(field, value)| {
        (0..value.types().len())
            .map(|n| if field.is_variadic() { format!("%{}{n}", field.name) } else { format!("%{}", field.name) })
    });
    let mut text = String::new();
    Plan::new(variant)?.print(&names.collect::<Vec<_>>(), "", &mut text);
    Ok(text)
}

fn ptx(variant: &Variant) -> String {
    match (variant.lowering().map(|lowering| lowering.form), variant.ptx()) {
        (Some(Form::Asm { text, .. }), _) => readable(&variant.text(&text), variant.op),
        (_, name) if name.is_empty() => "None of its own.".into(),
        (_, name) => name,
    }
}
