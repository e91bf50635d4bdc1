//! Writes the reference page.

use super::budget::Budget;
use crate::{Definitions, Diagnostics, OpDef, describe};
use nvvm_model::{
    Target,
    op::{Expr, Needs, Search, Variant},
    support::comma_list,
    target::Gpu,
};
use std::{collections::BTreeMap, fmt::Write};

pub fn page(definitions: &Definitions) -> Result<String, Diagnostics> {
    let mut families: BTreeMap<String, Vec<&OpDef>> = BTreeMap::new();
    definitions.ops.iter().for_each(|op| families.entry(definitions.family(op)).or_default().push(op));
    let contents = comma_list(families.keys().map(|family| format!("[{family}](#{family})")));
    let mut page = format!(
        "# Reference\n\n{} ops. In a field's table, an argument is given to the op's method, a method is called on its\n\
         builder, and `by(..)` means that those fields decide.\n\n\
         [Targets](#targets), [differences from MLIR and LLVM](#differences-from-mlir-and-llvm), [left out](#left-out).\n\
         Families: {contents}.\n",
        definitions.ops.len()
    );
    page += &support(definitions)?;
    page += &differences(definitions);
    page += "\n## Left out\n\n| Kind | Name | Why |\n|---|---|---|\n";
    for omission in &definitions.omissions {
        let class = omission.class.map(|class| format!("{class}: ")).unwrap_or_default();
        let _ = writeln!(
            page,
            "| {} | {} | {class}{} |",
            omission.kind,
            describe::cell(&format!("`{}`", omission.pattern)),
            describe::cell(&omission.reason)
        );
    }
    for (family, ops) in families {
        let _ = write!(page, "\n## {family}\n");
        ops.into_iter().for_each(|op| page += &entry(definitions, op));
    }
    Ok(page)
}

fn entry(definitions: &Definitions, op: &OpDef) -> String {
    let info = op.info;
    let example = Search::new(info).first().map(|variant| describe::rust_example(&variant)).unwrap_or_default();
    let mut text = format!(
        "\n### {}\n\n{}\n\n{}",
        info.name,
        describe::markdown(&format!("`{example}`")),
        describe::entry(definitions, op)
    );
    for table in info.tables {
        let keys: Vec<String> = table.keys.iter().map(|key| format!("`{}`", info.fields[*key].name)).collect();
        let _ = write!(text, "\n| {} |\n|{}\n", keys.join(" | "), "---|".repeat(keys.len()));
        for row in table.rows {
            let cell = |pattern: &Expr| {
                if *pattern == Expr::Absent {
                    "any".into()
                } else {
                    describe::cell(&Variant::unknown(info).eval(pattern).to_string())
                }
            };
            let _ = writeln!(text, "| {} |", row.0.iter().map(cell).collect::<Vec<_>>().join(" | "));
        }
    }
    text
}

/// The op-by-target table. Targets that agree on every op share a column.
fn support(definitions: &Definitions) -> Result<String, Diagnostics> {
    let platform = definitions.platform;
    let (mut budget, mut needs) = (Budget::new(definitions), Vec::<Vec<Needs>>::new());
    for op in &definitions.ops {
        let classes = budget.classes(op, "targets", |steps| Variant::unknown(op.info).target_classes_within(steps))?;
        needs.push(classes.iter().map(Variant::needs).collect());
    }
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
    let heads: Vec<String> = columns.iter().map(|(targets, _)| comma_list(targets).replace("sm_", "")).collect();
    let mut text = format!(
        "\n## Targets\n\n● every variant, ◐ some variants.\n\n| Op | {} |\n|---|{}\n",
        heads.join(" | "),
        "---|".repeat(heads.len())
    );
    for (row, op) in definitions.ops.iter().enumerate() {
        let _ = writeln!(
            text,
            "| `{}` |{}|",
            op.info.name,
            columns.iter().map(|(_, marks)| marks[row]).collect::<Vec<_>>().join("|")
        );
    }
    Ok(text)
}

fn differences(definitions: &Definitions) -> String {
    let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
    for op in &definitions.ops {
        for reason in op.differences.iter().chain(op.lack_reasons.iter().map(|(_, reason)| reason)) {
            match reasons.iter_mut().find(|(known, _)| known == reason) {
                Some((_, ops)) if ops.contains(&op.info.name) => {}
                Some((_, ops)) => ops.push(op.info.name),
                None => reasons.push((reason, vec![op.info.name])),
            }
        }
    }
    let row = |(reason, ops): &(&str, Vec<&str>)| {
        format!("| {} | {} |\n", comma_list(ops.iter().map(|name| format!("`{name}`"))), describe::cell(reason))
    };
    format!(
        "\n## Differences from MLIR and LLVM\n\n| Ops | Difference |\n|---|---|\n{}",
        reasons.iter().map(row).collect::<String>()
    )
}
