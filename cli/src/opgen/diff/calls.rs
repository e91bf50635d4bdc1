//! Replays each call that one version of an op accepts on the other version.

use super::Changes;
use nvvm_model::{
    OpInfo, Target,
    op::{Expr, Form, Regs, Role, Search, Value, Variant},
    support::comma_list,
};
use nvvm_proof::covering;
use std::{collections::BTreeMap, mem::discriminant};

/// A numeric range up to this long is replayed in full, so that a new hole in it is seen.
const LISTED_RANGE: i64 = 1024;

/// The first example of each kind of change, and whether it breaks callers.
#[derive(Default)]
struct Examples(BTreeMap<String, (bool, String)>);

impl Examples {
    fn note(&mut self, kind: &str, breaking: bool, text: impl FnOnce() -> String) {
        self.0.entry(kind.into()).or_insert_with(|| (breaking, text()));
    }
}

fn fingerprint(op: &OpInfo) -> String {
    let OpInfo { fields, lets, tables, constraints, effect_rules, requirements, lowerings, written, platform, .. } = op;
    format!("{:?}", (fields, lets, tables, constraints, effect_rules, requirements, lowerings, written, platform))
}

pub fn compare(old: &'static OpInfo, new: &'static OpInfo, changes: &mut Changes) {
    if fingerprint(old) == fingerprint(new) {
        return;
    }
    let mut examples = Examples::default();
    let mut targets_seen = Vec::new();
    for was in calls(old) {
        // A call that no longer compiles is reported with the signature.
        let Some(mut is) = translate(&was, new) else { continue };
        if is.resolve().is_err() {
            examples.note("narrowed", true, || format!("no longer accepts {}", show(&was)));
            continue;
        }
        compare_call(&was, &is, &mut examples);
        let needs = (was.needs(), is.needs());
        if !targets_seen.contains(&needs) {
            targets_seen.push(needs);
            compare_targets(&was, &is, &mut examples);
        }
    }
    let is_refused = |is: &Variant| translate(is, old).is_some_and(|mut was| was.resolve().is_err());
    if let Some(is) = calls(new).into_iter().find(is_refused) {
        examples.note("widened", false, || format!("now accepts {}", show(&is)));
    }
    examples.0.into_values().for_each(|(breaking, text)| changes.note(breaking, text));
}

fn show(variant: &Variant) -> String {
    format!("`{variant}`")
}

/// Every variant, and copies of a few with each value of a short range.
fn calls(op: &'static OpInfo) -> Vec<Variant> {
    let mut all = Search::new(op).all();
    for variant in covering(&all) {
        for (index, (field, value)) in variant.fields().enumerate() {
            let numbers: Vec<i64> = match variant.eval(&field.domain) {
                Value::Range(first, last, _) if last.saturating_sub(first) <= LISTED_RANGE => (first..=last).collect(),
                // An operand with no domain takes any constant, and a new domain is unlikely to hold all of these.
                Value::Absent if field.is_operand() => vec![i32::MIN.into(), -1, 0, 1, i32::MAX.into()],
                domain => domain.samples().iter().filter_map(Value::int).collect(),
            };
            for number in numbers {
                let mut copy = variant.clone();
                copy.values[index] = match value {
                    Value::Int(_) => Value::Int(number),
                    Value::Regs(regs)
                        if field.is_operand() && !field.is_variadic() && regs.types[0].to_string().starts_with('i') =>
                    {
                        Value::Regs(Regs { constant: Some(number), ..regs.clone() })
                    }
                    _ => break,
                };
                all.extend(copy.resolve().is_ok().then_some(copy));
            }
        }
    }
    all
}

/// The same call to another version of the op; `None` if it cannot be written for that one.
fn translate(variant: &Variant, op: &'static OpInfo) -> Option<Variant> {
    let mut other = Variant::empty(op);
    for (field, value) in variant.fields().filter(|(field, value)| !field.is_result() && value.truth() == Some(true)) {
        let position = op.fields.iter().position(|known| known.name == field.name);
        let Some(index) = position.filter(|index| discriminant(&op.fields[*index].role) == discriminant(&field.role))
        else {
            // A caller who left a field at its default never named it.
            if field.default != Expr::Absent && variant.eval(&field.default).same(value) {
                continue;
            }
            return None;
        };
        other.values[index] = match (value, op.fields[index].role) {
            (Value::Case(..), Role::Enum(info)) => {
                Value::Case(info, info.cases.iter().position(|case| Some(case.name) == value.word())?)
            }
            (Value::Regs(regs), _) => Value::Regs(Regs { field: index, ..regs.clone() }),
            _ => value.clone(),
        };
    }
    let is_new = |name: &str| !variant.op.fields.iter().any(|field| field.name == name);
    (!op.fields.iter().any(|field| field.is_required() && is_new(field.name))).then_some(other)
}

fn compare_call(was: &Variant, is: &Variant, examples: &mut Examples) {
    for (field, value) in was.fields() {
        let Some((now, new_value)) = is.fields().find(|(other, _)| other.name == field.name) else { continue };
        let name = field.name;
        if field.is_result() && value.types() != new_value.types() {
            examples.note(name, true, || format!("`{name}` was {value}, and is {new_value}, in {}", show(was)));
        }
        let (default, new_default) = (was.eval(&field.default), is.eval(&now.default));
        let could_be_left_out = *value != Value::Absent && field.default != Expr::Absent || field.optional;
        if could_be_left_out && !default.same(&new_default) {
            examples.note(name, true, || format!("the default of `{name}` was {default}, and is {new_default}"));
        }
    }
    let mut differs = |kind: &str, before: String, after: String| {
        if before != after {
            examples.note(kind, false, || format!("its {kind}: {before} before, {after} now, in {}", show(was)));
        }
    };
    differs("effects", format!("`{}`", was.effects()), format!("`{}`", is.effects()));
    differs("instruction", format!("`{}`", was.ptx()), format!("`{}`", is.ptx()));
    differs("lowering", lowering(was), lowering(is));
    let guards = |variant: &Variant| format!("[{}]", comma_list(variant.guards().iter().map(|guard| guard.name())));
    differs("guards", guards(was), guards(is));
}

fn lowering(variant: &Variant) -> String {
    match variant.lowering().map(|lowering| &lowering.form) {
        Some(Form::Dialect { name, .. }) => name.to_string(),
        Some(Form::Intrinsic { name, .. }) => variant.text(name),
        _ => "assembly".into(),
    }
}

/// A target that only one side declares is reported once, not for each op.
fn compare_targets(was: &Variant, is: &Variant, examples: &mut Examples) {
    let (mut lost, mut gained, mut later, mut earlier) = (Vec::new(), Vec::new(), None, None);
    let (old, new) = (was.op.platform, is.op.platform);
    for gpu in old.usable() {
        let Some(same) = new.usable().find(|other| other.target == gpu.target) else { continue };
        let target: Target = gpu.target;
        match (was.needs().version_on(gpu, old), is.needs().version_on(same, new)) {
            (Some(_), None) => lost.push(target),
            (None, Some(_)) => gained.push(target),
            (Some(before), Some(after)) if after > before && was.needs().ptx < is.needs().ptx => {
                later = later.or(Some((target, after)))
            }
            (Some(before), Some(after)) if after < before && was.needs().ptx > is.needs().ptx => {
                earlier = earlier.or(Some((target, after)))
            }
            _ => {}
        }
    }
    let (last, new_last) = (was.needs().last_ptx, is.needs().last_ptx);
    if last != new_last {
        let is_earlier = new_last.is_some_and(|new_last| last.is_none_or(|last| new_last < last));
        let bound =
            new_last.map_or("has no last PTX version now".into(), |version| format!("now ends with PTX {version}"));
        examples.note("last version", is_earlier, || format!("{} {bound}", show(was)));
    }
    for (targets, breaking, verb) in [(lost, true, "no longer runs"), (gained, false, "now runs")] {
        if !targets.is_empty() {
            examples.note(verb, breaking, || format!("{} {verb} on {}", show(was), comma_list(targets)));
        }
    }
    for (found, breaking, verb) in [(later, true, "now needs"), (earlier, false, "now needs only")] {
        if let Some((target, version)) = found {
            examples.note(verb, breaking, || format!("{} {verb} PTX {version} on {target}", show(was)));
        }
    }
}
