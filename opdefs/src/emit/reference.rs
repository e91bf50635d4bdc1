//! Writes the reference page.

use super::{Entry, budget::Budget, entries};
use crate::{
    Definitions, Diagnostics,
    describe::{does, markdown, targets},
};
use nvvm_model::{
    Target,
    op::{Needs, Variant},
    support::{comma_list, counted},
    target::{Gpu, Platform},
};
use std::collections::{BTreeMap, HashMap};

pub fn page(definitions: &Definitions) -> Result<String, Diagnostics> {
    let needs = needs(definitions)?;
    Ok(page_of(definitions, &entries(definitions), &needs))
}

/// For each op, the different needs that its variants have.
pub fn needs(definitions: &Definitions) -> Result<Vec<Vec<Needs>>, Diagnostics> {
    let mut budget = Budget::new(definitions);
    let classes = definitions
        .ops
        .iter()
        .map(|op| budget.classes(op, "targets", |steps| Variant::unknown(op.info).target_classes_within(steps)));
    classes.map(|classes| Ok(classes?.iter().map(Variant::needs).collect())).collect()
}

/// Like [`page`], for a caller that has the entries and the needs already.
pub fn page_of(definitions: &Definitions, entries: &[Entry], needs: &[Vec<Needs>]) -> String {
    let mut families: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    entries.iter().for_each(|entry| families.entry(&entry.signature.family).or_default().push(entry));
    let links: Vec<String> = families.keys().map(|family| format!("[{family}](#{family})")).collect();
    let mut page = format!(
        "# Reference\n\n{}. An argument is given to the op's method, and a method is called on its builder. An example's PTX\n\
         has the fields' names in place of registers; where LLVM writes the instruction, only its name is shown.\n\n\
         [Targets](#targets), [differences from MLIR and LLVM](#differences-from-mlir-and-llvm), [left out](#left-out).\n\
         Families:\n{}.\n",
        counted(entries.len(), "op"),
        links.chunks(4).map(comma_list).collect::<Vec<_>>().join(",\n")
    );
    page += &support(definitions.platform, entries, needs);
    page += &differences(definitions);
    page += "\n## Left out\n\n";
    for omission in &definitions.omissions {
        let class = omission.class.map(|class| format!(" ({class})")).unwrap_or_default();
        page += &markdown::block(
            "- ",
            &format!("The {} `{}`{class}: {}", omission.kind, omission.pattern, omission.reason),
        );
    }
    if definitions.owns_platform && !definitions.functions.is_empty() {
        page += &does::vocabulary(definitions);
    }
    for (family, entries) in families {
        page += &format!("\n## {family}\n");
        for Entry { op, description, markdown, .. } in entries {
            page += &format!("\n### {}\n\n{markdown}\n{}", op.info.name, description.example_markdown("rust"));
            page.extend(does::block(definitions, op).map(|block| format!("\n{}", markdown::fenced("text", &block))));
        }
    }
    page
}

/// The op-by-target table. Targets that agree on every op share a column.
fn support(platform: &Platform, entries: &[Entry], needs: &[Vec<Needs>]) -> String {
    let column = |gpu: &'static Gpu| -> Vec<&str> {
        let mark = |classes: &Vec<Needs>| match classes
            .iter()
            .filter(|needs| needs.version_on(gpu, platform).is_some())
            .count()
        {
            0 => "",
            count if count == classes.len() => "●",
            _ => "◐",
        };
        needs.iter().map(mark).collect()
    };
    let mut columns: Vec<(Vec<Target>, Vec<&str>)> = Vec::new();
    for gpu in platform.usable() {
        let marks = column(gpu);
        match columns.iter_mut().find(|(_, known)| *known == marks) {
            Some((targets, _)) => targets.push(gpu.target),
            None => columns.push((vec![gpu.target], marks)),
        }
    }
    let short = |targets: &[Target]| comma_list(targets).replace("sm_", "");
    let shared = columns.iter().filter(|(targets, _)| targets.len() > 1);
    let shared: String = shared
        .map(|(targets, _)| format!(" {} also stands for {}.", short(&targets[..1]), short(&targets[1..])))
        .collect();
    let mut text = format!(
        "\n## Targets\n\n{}\n{}\n|Op|{}|\n|---|{}\n",
        markdown::block("", &format!("● every variant, ◐ some variants.{shared}")),
        markdown::block(
            "",
            &format!("† A stock pipeline cannot compile some or all variants: {}", targets::stock_limits(platform))
        ),
        columns.iter().map(|(targets, _)| short(&targets[..1])).collect::<Vec<_>>().join("|"),
        "-|".repeat(columns.len())
    );
    for (row, entry) in entries.iter().enumerate() {
        let mark = if needs[row].iter().all(|needs| targets::stock_compiles(needs, platform)) { "" } else { " †" };
        let marks: Vec<&str> = columns.iter().map(|(_, marks)| marks[row]).collect();
        text += &format!("| `{}`{mark} |{}|\n", entry.op.info.name, marks.join("|"));
    }
    text
}

fn differences(definitions: &Definitions) -> String {
    let (mut order, mut ops_with) = (Vec::new(), HashMap::<&str, Vec<String>>::new());
    for op in &definitions.ops {
        for reason in op.differences.iter().chain(op.lack_reasons.iter().map(|(_, reason)| reason)) {
            let (ops, name) = (ops_with.entry(reason).or_default(), format!("`{}`", op.info.name));
            order.extend(ops.is_empty().then_some(reason.as_str()));
            ops.extend((ops.last() != Some(&name)).then_some(name));
        }
    }
    let item = |reason: &str| markdown::block("- ", &format!("{}: {reason}", ops_with[reason].join(", ")));
    format!("\n## Differences from MLIR and LLVM\n\n{}", order.into_iter().map(item).collect::<String>())
}
