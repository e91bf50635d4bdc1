//! `dump`: the whole checked model as JSON. docs/dump.md is its schema.

use crate::{
    console::{self, Outcome},
    project,
};
use nvvm_model::{
    EffectSet, Resource,
    op::{Expr, Field, Needs, Role, Search, Step, Value, Variant},
    target::{Gpu, Platform},
};
use nvvm_opdefs::{
    Definitions, EnumDef, OpDef,
    describe::{self, example::ptx, targets},
    names,
    signature::Signature,
};
use serde_json::{Map, Value as Json, json};
use std::{
    collections::HashMap,
    fmt::{self, Formatter},
    hash::Hash,
    path::PathBuf,
};

/// Rises when a key goes or changes its meaning, and not when one is added.
const SCHEMA: u32 = 1;

#[derive(clap::Args)]
pub struct Options {
    /// Prints JSON, which is the one format
    #[arg(long, required = true)]
    json: bool,
    /// Writes each variant as a row of numbers, which takes a quarter of the room
    #[arg(long)]
    compact: bool,
    /// Dumps only this op; may be repeated
    #[arg(long, value_name = "NAME")]
    op: Vec<String>,
    /// .ops files, or folders of them
    paths: Vec<PathBuf>,
}

pub fn run(options: Options) -> Outcome {
    let definitions = project::load(&options.paths)?;
    let named = options.op.iter().map(|name| project::find_op(&definitions, name)).collect::<Outcome<Vec<_>>>()?;
    let is_wanted = |op: &&OpDef| named.is_empty() || named.iter().any(|wanted| wanted.info == op.info);
    let ops = definitions.ops.iter().filter(is_wanted).collect();
    console::print(Dump { definitions: &definitions, ops, is_compact: options.compact })
}

/// Written as it is worked out, a variant on each line, since an op may have a million variants.
struct Dump<'a> {
    definitions: &'a Definitions,
    ops: Vec<&'a OpDef>,
    is_compact: bool,
}

impl fmt::Display for Dump<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let platform = self.definitions.platform;
        let versions: Json = platform.versions.iter().map(ToString::to_string).collect();
        write!(
            f,
            "{{\"schema\":{SCHEMA},\"version\":\"{}\",\n\"ptx_versions\":{versions},\n",
            env!("CARGO_PKG_VERSION")
        )?;
        write_list(f, "targets", platform.gpus.iter().map(gpu))?;
        f.write_str(",\n")?;
        write_list(f, "enums", self.definitions.enums.iter().map(enumeration))?;
        f.write_str(",\n\"ops\":[")?;
        for (index, op) in self.ops.iter().enumerate() {
            f.write_str(if index == 0 { "\n{" } else { ",\n{" })?;
            write_op(f, self.definitions, op, self.is_compact)?;
            f.write_str("}")?;
        }
        f.write_str("\n]}\n")
    }
}

fn write_list(f: &mut Formatter, key: &str, items: impl Iterator<Item = Json>) -> fmt::Result {
    write!(f, "\"{key}\":[")?;
    for (index, item) in items.enumerate() {
        write!(f, "{}\n  {item}", if index == 0 { "" } else { "," })?;
    }
    f.write_str("]")
}

/// Numbers values in the order that they are first met.
struct Numbered<T> {
    numbers: HashMap<T, usize>,
    in_order: Vec<T>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn new() -> Self {
        Self { numbers: HashMap::new(), in_order: Vec::new() }
    }

    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.in_order.push(value.clone());
            self.in_order.len() - 1
        })
    }
}

fn write_op(f: &mut Formatter, definitions: &Definitions, op: &OpDef, is_compact: bool) -> fmt::Result {
    let (info, signature) = (op.info, Signature::of(definitions, op));
    let head = [
        ("name", json!(info.name)),
        ("rust_name", json!(info.rust_name)),
        ("aliases", json!(op.aliases)),
        ("family", json!(signature.family)),
        ("doc", json!(op.doc)),
        ("effects", effects(info.effects())),
        ("does", describe::does::block(definitions, op).into()),
        ("arguments", signature.arguments.iter().map(|argument| argument.name).collect()),
        ("fragments", json!(signature.fragments)),
    ];
    head.iter().try_for_each(|(key, value)| writeln!(f, "\"{key}\":{value},"))?;
    write_list(f, "fields", (0..info.fields.len()).map(|index| field(definitions, op, index)))?;

    f.write_str(if is_compact { ",\n\"rows\":[" } else { ",\n\"variants\":[" })?;
    let mut parts = Numbered::new();
    let (mut effect_sets, mut target_sets, mut separator, mut written) = (Numbered::new(), Numbered::new(), "", Ok(()));
    let mut search = Search::new(info);
    search.steps_left = usize::MAX;
    search.walk(&mut |variant, whole| {
        if whole {
            let sets = [effect_sets.number(variant.effects()), target_sets.number(variant.needs())];
            let item = if is_compact { row(variant, sets, &mut parts) } else { self::variant(variant, sets) };
            written = write!(f, "{}\n  {item}", std::mem::replace(&mut separator, ","));
        }
        if written.is_ok() { Step::Descend } else { Step::Stop }
    });
    written?;
    f.write_str("],\n")?;
    if is_compact {
        write_list(f, "parts", parts.in_order.iter().map(value))?;
        f.write_str(",\n")?;
    }
    write_list(f, "effect_sets", effect_sets.in_order.into_iter().map(effects))?;
    f.write_str(",\n")?;
    write_list(f, "target_sets", target_sets.in_order.iter().map(|needs| target_set(needs, info.platform)))
}

fn gpu(gpu: &Gpu) -> Json {
    json!({
        "name": gpu.target.to_string(),
        "first_ptx": gpu.since.to_string(),
        "last_ptx": gpu.until.map(|last| last.to_string()),
        "family": gpu.family,
        "unsupported": gpu.unsupported,
    })
}

fn enumeration(declared: &EnumDef) -> Json {
    let info = declared.info;
    let cases = info.cases.iter().zip(&declared.case_docs).map(|(case, doc)| {
        json!({"name": case.name, "rust_name": names::case_name(info.name, case.name), "ptx": case.ptx, "mlir": case.mlir, "doc": doc})
    });
    json!({"name": info.name, "doc": declared.doc, "cases": cases.collect::<Json>()})
}

fn field(definitions: &Definitions, op: &OpDef, index: usize) -> Json {
    let (field, unknown): (&Field, _) = (&op.info.fields[index], Variant::unknown(op.info));
    let spelled = |expr: &Expr| (*expr != Expr::Absent).then(|| describe::spell(&unknown, expr));
    let (role, named, tied_to) = match field.role {
        Role::Enum(info) => ("enum".into(), Some(info.name), None),
        Role::Tied(operand) => ("result".into(), None, Some(op.info.fields[operand].name)),
        other => (format!("{other:?}").to_ascii_lowercase(), None, None),
    };
    json!({
        "name": field.name,
        "role": role,
        "enum": named,
        "tied_to": tied_to,
        "required": field.is_required(),
        "variadic": field.is_variadic(),
        "type": spelled(&field.ty).filter(|_| !field.is_attribute()),
        "count": spelled(&field.count),
        "domain": spelled(&field.domain),
        "default": spelled(&field.default),
        "when": spelled(&field.when).filter(|_| field.when != Expr::Bool(true)),
        "doc": describe::field_doc(definitions, op, index),
    })
}

fn value(value: &Value) -> Json {
    match value {
        Value::Absent => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Int(number) => json!(number),
        Value::Range(first, last, _) => json!([first, last]),
        Value::Text(text) => json!(**text),
        Value::Regs(regs) => regs.types.iter().map(|ty| ty.mlir()).collect(),
        Value::List(types) => types.iter().filter_map(Value::ty).map(|ty| ty.mlir()).collect(),
        other => json!(other.to_string()),
    }
}

/// A variant as its instruction, its two sets, and places among `parts`.
fn row(variant: &Variant, sets: [usize; 2], parts: &mut Numbered<Value>) -> Json {
    let (instruction, text) = (variant.ptx(), |text: &str| Value::Text(text.into()));
    let form =
        ptx(variant).map(|ptx| if instruction.is_empty() { ptx } else { ptx.replace(&instruction, "<instruction>") });
    let texts = [variant.wait(), form.as_deref()].map(|own| own.map_or(Value::Absent, text));
    let numbers = texts.into_iter().chain(variant.values.iter().cloned()).map(|part| parts.number(part));
    [json!(instruction)].into_iter().chain(sets.into_iter().chain(numbers).map(Json::from)).collect()
}

fn variant(variant: &Variant, [effects, targets]: [usize; 2]) -> Json {
    let given = variant.fields().filter(|(_, value)| **value != Value::Absent);
    json!({
        "fields": given.map(|(field, given)| (field.name.to_string(), value(given))).collect::<Map<_, _>>(),
        "effects": effects,
        "targets": targets,
        "wait": variant.wait(),
        "instruction": variant.ptx(),
        "ptx": ptx(variant),
    })
}

fn effects(effects: EffectSet) -> Json {
    let resources = |has: fn(Resource) -> EffectSet| -> Json {
        let single = Resource::NAMED.into_iter().filter(|(_, resource)| *resource != Resource::Memory);
        single.filter(|(_, resource)| effects.contains(has(*resource))).map(|(name, _)| name).collect()
    };
    json!({
        "text": effects.to_string(),
        "reads": resources(EffectSet::reading),
        "writes": resources(EffectSet::writing),
        "flags": EffectSet::NAMED.iter().filter(|(_, flag)| effects.contains(*flag)).map(|(name, _)| *name).collect::<Json>(),
        "mergeable": effects.is_mergeable(),
        "removable": effects.is_removable(),
        "speculatable": effects.is_speculatable(),
    })
}

fn target_set(needs: &Needs, platform: &Platform) -> Json {
    let lowest = needs
        .targets(platform)
        .into_iter()
        .map(|target| (target.to_string(), json!(target.ptx().map(|ptx| ptx.to_string()))));
    json!({
        "text": needs.describe(platform),
        "first_ptx": lowest.collect::<Map<_, _>>(),
        "last_ptx": needs.last_ptx.map(|last| last.to_string()),
        "stock_llvm": targets::stock_compiles(needs, platform),
    })
}
