//! Puts an op into words, for rustdoc, the reference and `explain`.

pub mod does;
pub mod example;
mod expr;
pub mod markdown;
mod table;
pub mod targets;

pub use crate::signature::arguments;
pub use expr::{field, spell};
pub use table::Table;

use crate::{Definitions, OpDef};
use example::Example;
use nvvm_model::{
    EffectSet, OpInfo,
    op::{Field, Form, Lack, Role, Scalar, Search, UNKNOWN_MARK, Variant},
    plan::Guard,
};

/// How a caller meets a field.
pub fn place(op: &'static OpInfo, index: usize) -> &'static str {
    match (op.fields[index].is_result(), op.fields[index].is_required()) {
        _ if crate::signature::passed_operand(op) == Some(index) => "passed",
        (true, _) => "result",
        (_, true) => "argument",
        _ => "method",
    }
}

/// A field's doc comment, or else that of its enum.
pub fn field_doc<'a>(definitions: &'a Definitions, op: &'a OpDef, index: usize) -> &'a str {
    let of_enum = if let Role::Enum(info) = op.info.fields[index].role { definitions.enumeration(info) } else { None };
    of_enum.filter(|_| op.field_docs[index].is_empty()).map_or(&op.field_docs[index], |declared| &declared.doc)
}

/// What follows from a set of effects.
pub fn consequences(effects: EffectSet) -> String {
    let answers = [
        ("mergeable", effects.is_mergeable()),
        ("removable", effects.is_removable()),
        ("speculatable", effects.is_speculatable()),
    ];
    let allowed: Vec<&str> = answers.iter().filter(|(_, allowed)| *allowed).map(|(name, _)| *name).collect();
    if allowed.is_empty() { "never merged, removed or speculated".into() } else { allowed.join(", ") }
}

/// The effects, and whether some variants have fewer.
pub fn effects(op: &'static OpInfo) -> String {
    effects_of(&Variant::unknown(op))
}

/// The effects of these variants, and whether some of them have fewer.
pub fn effects_of(variant: &Variant) -> String {
    let (varies, all) =
        (variant.op.effect_rules.iter().any(|(_, when)| variant.holds(when).is_none()), variant.effects());
    format!("`{all}`{} ({})", if varies { ", at most" } else { "" }, consequences(all))
}

/// Each guard that some variant gets, and why.
pub fn guards(op: &OpDef) -> Vec<(Guard, String)> {
    let variant = Variant::unknown(op.info);
    let needed = |guard: &Guard| {
        op.info.lowerings.iter().any(|lowering| lowering.built && variant.guards_of(lowering).has(*guard))
    };
    let why = |guard: Guard| {
        let lack = Lack::NAMED.iter().find(|(name, _)| *name == guard.name()).map(|(_, lack)| *lack);
        let stated = op.lack_reasons.iter().find(|(own, _)| Some(*own) == lack).map(|(_, reason)| format!("{reason} "));
        (guard, format!("{}Without it, {}.", stated.unwrap_or_default(), guard.danger()))
    };
    Guard::ALL.into_iter().filter(needed).map(why).collect()
}

/// What the op is built as.
pub fn lowerings(op: &'static OpInfo) -> String {
    let mut forms: Vec<String> = Vec::new();
    for lowering in op.lowerings.iter().filter(|lowering| lowering.built) {
        let form = match lowering.form {
            Form::Dialect { name, .. } => format!("`{name}`"),
            Form::Intrinsic { .. } => "an intrinsic".into(),
            Form::Asm { .. } => "inline assembly".into(),
        };
        forms.extend((!forms.contains(&form)).then_some(form));
    }
    forms.join(" or ")
}

/// The start of the instruction's name that all variants share.
fn ptx_stem(op: &'static OpInfo, first: Option<&Variant>) -> String {
    let name = Variant::unknown(op).ptx();
    let shared = name.split([UNKNOWN_MARK, '*']).next().unwrap_or_default();
    let stem = match first.map(Variant::ptx) {
        Some(whole) if shared.is_empty() => {
            whole.split('.').take(3).take_while(|part| Scalar::from_name(part).is_none()).collect::<Vec<_>>().join(".")
        }
        Some(whole) if whole.get(shared.len()..).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')) => {
            shared.into()
        }
        _ => shared.rsplit_once('.').map_or(shared, |(stem, _)| stem).into(),
    };
    if stem.chars().all(|c| c.is_ascii_alphanumeric() || "_.:%".contains(c)) { stem } else { String::new() }
}

/// What is said of some variants of an op, in words that suit both Markdown and a terminal.
pub struct Description {
    /// What each field takes.
    pub takes: Vec<String>,
    pub tables: Vec<Table>,
    /// What all the variants need, then each rule for some of them that no table shows.
    pub targets: Vec<String>,
    /// Says so if a stock pipeline cannot compile some of the variants.
    pub stock: Option<String>,
    /// The start of the instruction's name that all the op's variants share; may be empty.
    pub ptx_stem: String,
    /// The plainest of the variants.
    pub example: Option<Example>,
}

impl Description {
    pub fn new(op: &OpDef, variant: &Variant) -> Self {
        let (info, tables) = (op.info, table::tables(op, variant));
        let takes = |(index, field): (usize, &Field)| match tables.iter().any(|table| table.fields.contains(&index)) {
            _ if variant.holds(&field.when) == Some(false) => "not in these variants".into(),
            true if field.is_attribute() => format!("`{}`, as the table shows", expr::sort(variant, field)),
            true => "as the table shows".into(),
            false => format!("`{}`", expr::declaration(variant, field)),
        };
        let is_tabled = |rule: &usize| tables.iter().any(|table| table.rules.contains(rule));
        let rules = (0..info.requirements.len()).filter(|rule| !is_tabled(rule)).map(|rule| &info.requirements[rule]);
        let mut lines: Vec<String> =
            rules.filter(|rule| targets::is_open(variant, rule)).map(|rule| targets::rule(variant, rule)).collect();
        let by_table = tables
            .iter()
            .flat_map(|table| &table.rules)
            .any(|rule| targets::is_open(variant, &info.requirements[*rule]));
        let common = variant.needs();
        lines.insert(0, if by_table { targets::BY_TABLE.into() } else { targets::needs(&common, info.platform) });

        let mut said = lines.iter().chain(tables.iter().flat_map(|table| table.rows.iter().flatten()));
        let which = match targets::stock_compiles(&common, info.platform) {
            true => said.any(|text| text.contains(targets::NOT_STOCK)).then_some("the variants so marked"),
            false => Some("it"),
        };
        let first = Search::from(variant.clone()).first();
        Self {
            takes: info.fields.iter().enumerate().map(takes).collect(),
            stock: which.map(|which| {
                format!("A stock pipeline cannot compile {which}: {}", targets::stock_limits(info.platform))
            }),
            targets: lines,
            ptx_stem: ptx_stem(info, first.as_ref()),
            example: first.and_then(Example::new),
            tables,
        }
    }

    /// The op's documentation, as Markdown with no heading and no example.
    pub fn markdown(&self, definitions: &Definitions, op: &OpDef) -> String {
        let info = op.info;
        let mut parts = vec![markdown::prose(if op.doc.trim().is_empty() { info.name } else { &op.doc })];
        let others = (0..info.fields.len()).filter(|index| !info.fields[*index].is_required());
        let field = |index: usize| {
            let (own, doc) = (&info.fields[index], field_doc(definitions, op, index));
            markdown::block("- ", &format!("`{}` ({}): {}. {doc}", own.name, place(op.info, index), self.takes[index]))
        };
        parts.push(arguments(info).into_iter().chain(others).map(field).collect());
        for table in &self.tables {
            parts.extend(table.assumes_defaults.then(|| format!("{}\n", Table::DEFAULTS_NOTE)));
            parts.push(markdown::table(&table.rows));
        }
        let instruction =
            if self.ptx_stem.is_empty() { String::new() } else { format!("; in PTX, `{}`", self.ptx_stem) };
        parts.push(markdown::block(
            "",
            &format!("Its effects are {}. It is built as {}{instruction}.", effects(info), lowerings(info)),
        ));
        let mut points = self.targets.iter().map(|rule| format!("Needs {rule}.")).collect::<Vec<_>>();
        points.extend(self.stock.clone());
        points.extend(info.constraints.iter().map(|constraint| {
            format!("Checked: {}.", Variant::unknown(info).text(&constraint.message).replace(UNKNOWN_MARK, "…"))
        }));
        points.extend(guards(op).into_iter().map(|(guard, why)| format!("Has the {} guard. {why}", guard.name())));
        parts.push(points.iter().map(|point| markdown::block("- ", point)).collect());
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    /// The example and its PTX, as Markdown. `language` marks the Rust.
    pub fn example_markdown(&self, language: &str) -> String {
        let Some(example) = &self.example else { return String::new() };
        let ptx = example::ptx(&example.variant)
            .map(|ptx| format!("\nIn PTX:\n\n{}", markdown::fenced("text", &example::wrapped(&ptx))));
        markdown::fenced(language, &example.rust()) + &ptx.unwrap_or_default()
    }
}
