//! `explain`: all that is known of one op. It runs no tool.

mod narrow;

use crate::{
    console::{self, Outcome},
    project,
};
use nvvm_model::{
    op::{Field, Value, Variant},
    plan::Plan,
    support::comma_list,
};
use nvvm_opdefs::{
    Definitions, OpDef,
    describe::{self, Description, Table, targets},
    names::rust_spelling,
    signature::{Parameter, Signature},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    /// The op, by its own, its MLIR or its Rust name
    op: String,
    /// Shows only the variants with these attributes, such as shape=m16n8k16
    #[arg(value_name = "FIELD=VALUE", value_parser = narrow::setting)]
    settings: Vec<narrow::Setting>,
    /// The definitions: an .ops file, or a folder of them
    #[arg(long, value_name = "PATH")]
    defs: Vec<PathBuf>,
}

pub fn run(options: Options) -> Outcome {
    let definitions = project::load(&options.defs)?;
    let op = project::find_op(&definitions, &options.op)?;
    let variant = narrow::narrowed(op.info, &options.settings)?;
    let description = Description::new(op, &variant);
    let example = description.example.as_ref().ok_or("no target runs the plainest of these variants")?;
    let tables: Vec<String> = description.tables.iter().map(table).collect();
    let sections = [
        ("", vec![op.doc.lines().map(str::trim).collect::<Vec<_>>().join("\n")]),
        ("Signature", fields(&definitions, op, &variant, &description)),
        ("Table", vec![tables.join("\n")]),
        ("Effects", [vec![describe::effects_of(&variant).replace('`', "")], op.differences.clone()].concat()),
        ("Semantics", describe::does::whole(&definitions, op)),
        ("Targets", target_lines(&variant, &description)),
        ("Guards", guards(op)),
        ("Rust", [rust_signature(&Signature::of(&definitions, op)), vec![format!("\n{}", example.rust())]].concat()),
        ("IR", ir(&example.variant)?.lines().map(|line| line.trim().into()).collect()),
        ("PTX", vec![describe::example::ptx(&example.variant).unwrap_or("None of its own.".into())]),
    ];
    let mut text = format!("{} (in Rust, {})\n", op.info.name, op.info.rust_name);
    for (title, lines) in sections.iter().filter(|(_, lines)| lines.iter().any(|line| !line.is_empty())) {
        text += &if title.is_empty() { "\n".into() } else { format!("\n{title}\n") };
        text.extend(
            lines.iter().flat_map(|line| line.lines()).map(|line| format!("  {line}").trim_end().to_string() + "\n"),
        );
    }
    console::print(text)
}

fn fields(definitions: &Definitions, op: &OpDef, variant: &Variant, description: &Description) -> Vec<String> {
    let line = |(index, (field, value)): (usize, (&Field, &Value))| {
        let doc = describe::field_doc(definitions, op, index).replace('\n', " ");
        let takes = match value {
            Value::Unknown => description.takes[index].replace('`', ""),
            given => given.to_string(),
        };
        format!(
            "{:8} {}: {takes}{}{doc}",
            describe::place(op.info, index),
            field.name,
            if doc.is_empty() { "" } else { "  // " }
        )
    };
    variant.fields().enumerate().map(line).collect()
}

/// A table in aligned columns.
fn table(table: &Table) -> String {
    let rows: Vec<Vec<String>> =
        table.rows.iter().map(|row| row.iter().map(|cell| cell.replace('`', "")).collect()).collect();
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>() + "\n"
    };
    let note = if table.assumes_defaults { format!("{}\n", Table::DEFAULTS_NOTE) } else { String::new() };
    note + &rows.iter().map(line).collect::<String>()
}

fn target_lines(variant: &Variant, description: &Description) -> Vec<String> {
    let (platform, mut lines) = (variant.op.platform, description.targets.clone());
    if lines[0] == targets::BY_TABLE {
        lines[0] = "As the table shows.".into();
    }
    let too_new = variant.needs().targets(platform).into_iter().filter(|target| !targets::stock_writes(*target));
    let too_new = comma_list(too_new);
    let on_some = (!too_new.is_empty()).then(|| format!("A stock pipeline cannot compile for {too_new}."));
    lines.extend(description.stock.clone().or(on_some));
    lines
}

/// The method, then the builder's own.
fn rust_signature(signature: &Signature) -> Vec<String> {
    let declared = |parameter: &Parameter| format!("{}: {}", rust_spelling(parameter.name), parameter.rust(""));
    let mut lines = vec![format!("b.{}(", rust_spelling(signature.method))];
    lines.extend(signature.arguments.iter().map(|argument| format!("    {},", declared(argument))));
    if signature.arguments.is_empty() {
        lines[0].push(')')
    } else {
        lines.push(")".into())
    }
    lines.extend(signature.methods().map(|setter| format!(".{}({})", rust_spelling(setter.name), setter.rust(""))));
    lines.push(format!(".{}() -> Result<{}>", signature.ending(), signature.output("")));
    lines.extend(signature.passed.map(|_| "or .release(pending), or .through(values), which give them back".into()));
    lines.iter().map(|line| line.replace("<'c, 'a>", "").replace("'c, 'a, ", "")).collect()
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
