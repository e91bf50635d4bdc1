//! Reads the dialect's ops and enums from TableGen's records.

use super::{
    Enum, Op, Part, PartKind, Presence,
    tablegen::{Record, Records, word},
};
use crate::console::Outcome;
use nvvm_model::op::Space;
use std::collections::{BTreeMap, BTreeSet};

/// A record can refer to itself, so every walk has an end.
const MAX_DEPTH: usize = 16;

pub fn read(records: &Records) -> Outcome<(BTreeMap<String, Op>, BTreeMap<String, Enum>)> {
    let is_ours = |record: Record, field| record.record(field).is_some_and(|dialect| dialect.text("name") == "nvvm");
    let ops = records.instances("Op").filter(|record| is_ours(*record, "opDialect"));
    let ops: BTreeMap<String, Op> = ops.map(|record| (word(record.text("opName")), op(record))).collect();
    if ops.is_empty() {
        return Err(format!("{} defines no op of the NVVM dialect", records.path.display()).into());
    }
    let enums = records.instances("EnumAttr").filter(|record| is_ours(*record, "dialect")).map(|record| {
        let cases = cases(record).map(|case| word(case.text("str"))).collect();
        (word(record.text("mnemonic")), Enum { bracketed: record.text("assemblyFormat").contains('<'), cases })
    });
    Ok((ops, enums.collect()))
}

fn cases(attribute: Record<'_>) -> impl Iterator<Item = Record<'_>> {
    attribute.record("enum").into_iter().flat_map(|info| info.list("enumerants"))
}

fn op(record: Record) -> Op {
    let arguments = record.arguments("arguments").map(|argument| (argument, false));
    let all = arguments.chain(record.arguments("results").map(|result| (result, true))).enumerate();
    let parts = all.map(|(index, ((constraint, name), is_result))| {
        part(constraint, name.map_or(format!("unnamed{index}"), word), is_result)
    });
    let mut traits = BTreeSet::new();
    record.list("traits").for_each(|found| add_trait(found, MAX_DEPTH, &mut traits));
    Op { parts: parts.collect(), traits }
}

fn part(constraint: Record, name: String, is_result: bool) -> Part {
    let wrapped = std::iter::successors(Some(constraint), |outer| {
        ["constraint", "baseType", "baseAttr"].iter().find_map(|field| outer.record(field))
    });
    let layers: Vec<Record> = wrapped.take(MAX_DEPTH).collect();
    let core = layers.last().copied().unwrap_or(constraint);
    let any = |class: &str| layers.iter().any(|layer| layer.is_a(class));
    let default = layers.iter().map(|layer| layer.text("defaultValue")).find(|value| !value.is_empty());
    let kind = match (is_result, core.is_a("TypeConstraint")) {
        (true, _) => PartKind::Result,
        (_, true) => PartKind::Operand,
        _ => PartKind::Attribute,
    };
    let ty = if kind == PartKind::Attribute { attribute_type(core) } else { value_type(core, MAX_DEPTH) };
    let presence = match default {
        _ if ty == "unit" => Presence::Optional,
        Some(value) => {
            let symbol = value.rsplit("::").next().unwrap_or(value);
            let case = cases(core).find(|case| case.text("symbol") == symbol);
            Presence::Default(word(case.map_or(symbol, |case| case.text("str"))))
        }
        None if any("Variadic") => Presence::Variadic,
        None if any("Optional") || any("OptionalAttr") => Presence::Optional,
        None => Presence::Required,
    };
    Part { kind, name, ty, presence }
}

fn attribute_type(record: Record) -> String {
    match (record.text("mnemonic"), record.name()) {
        ("", "StrAttr") => "string".into(),
        ("", name) => word(&name.strip_suffix("Attr").unwrap_or(name).to_ascii_lowercase()),
        (mnemonic, _) => format!("#{}", word(mnemonic)),
    }
}

/// A type as a definition spells it, where the language has one like it.
fn value_type(record: Record, depth: usize) -> String {
    if record.is_a("AnyTypeOf") && depth > 0 {
        return word(&record.list("allowedTypes").map(|ty| value_type(ty, depth - 1)).collect::<Vec<_>>().join("|"));
    }
    // A constraint's parameters survive only in its generated summary.
    let summary = record.text("summary");
    let vector = || {
        let (element, lengths) = summary.split_once("vector of ")?.1.split_once(" values of length ")?;
        let element = scalar_type(element)?;
        Some(lengths.split('/').map(|length| format!("vector<{length},{element}>")).collect::<Vec<_>>().join("|"))
    };
    word(&vector().or_else(|| scalar_type(summary)).unwrap_or_else(|| record.name().into()))
}

fn scalar_type(summary: &str) -> Option<String> {
    if let Some(number) = summary.strip_prefix("LLVM pointer in address space ") {
        let space = Space::NAMED.iter().find(|(_, space)| number.parse() == Ok(*space as u8));
        return Some(format!("ptr<{}>", space.map_or(number, |(name, _)| name)));
    }
    Some(match (summary.split_once("-bit "), summary) {
        (Some((bits, "signless integer")), _) => format!("i{bits}"),
        (Some((bits, "float")), _) => format!("f{bits}"),
        (_, "bfloat16 type") => "bf16".into(),
        (_, "LLVM pointer type") => "ptr".into(),
        (_, "LLVM struct type" | "LLVM structure type") => "struct".into(),
        (_, "any type" | "LLVM dialect-compatible type") => "any".into(),
        _ => return None,
    })
}

/// Keeps the traits that bear on effects, targets or lowering.
fn add_trait(record: Record, depth: usize, traits: &mut BTreeSet<String>) {
    if record.is_a("TraitList") && depth > 0 {
        record.list("traits").for_each(|inner| add_trait(inner, depth - 1, traits));
    } else if record.is_a("MemoryEffects") {
        let effects: Vec<&str> = record.list("effects").map(Record::name).collect();
        traits.insert(if effects.is_empty() {
            Op::PURE.into()
        } else {
            word(&format!("effects<{}>", effects.join(",")))
        });
    } else if let Some(rule) = record.text("trait").strip_prefix("NVVMRequiresSM") {
        traits.insert(word(&format!("{}{}", Op::TARGETS, rule.trim_end_matches("::Impl"))));
    } else if record.text("trait") == "AttrSizedOperandSegments" {
        traits.insert(Op::SEGMENTS.into());
    } else if record.text("cppInterfaceName") == "BasicPtxBuilderInterface" {
        traits.insert("assembly".into());
    }
}
