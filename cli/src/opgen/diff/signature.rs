//! Compares what Rust's type checker sees of an op: its arguments, methods, results and traits.

use super::Changes;
use nvvm_model::{
    EffectSet, OpInfo,
    op::{Expr, Field, Role, Variant},
    support::comma_list,
};
use nvvm_opdefs::OpDef;

/// A marker trait, and which effects earn it.
type Marker = (&'static str, fn(EffectSet) -> bool);

const MARKERS: [Marker; 5] = [
    ("Pure", EffectSet::is_pure),
    ("Mergeable", EffectSet::is_mergeable),
    ("Removable", EffectSet::is_removable),
    ("Volatile", EffectSet::is_volatile),
    ("Convergent", EffectSet::is_convergent),
];

/// The builder's arguments, in order.
fn arguments(op: &OpInfo) -> Vec<&'static str> {
    let required = || op.fields.iter().filter(|field| field.is_required());
    let operands = required().filter(|field| field.is_operand());
    operands.chain(required().filter(|field| field.is_attribute())).map(|field| field.name).collect()
}

/// All that decides a field's Rust type.
fn kind(op: &'static OpInfo, field: &Field) -> String {
    let kind = match field.role {
        Role::Enum(info) => return format!("a `{}`", info.name),
        Role::Flag => return "a flag".into(),
        Role::Int => return "an integer".into(),
        Role::Range => return "a range".into(),
        Role::Text => return "text".into(),
        Role::Effects => return "a set of effects".into(),
        Role::Types => return "a list of types".into(),
        Role::Operand => "operand",
        Role::Result | Role::Tied(_) => "result",
    };
    let count = if field.is_variadic() { "a variadic" } else { "a single" };
    if field.is_operand() {
        return format!("{count} {kind}");
    }
    let ty = Variant::unknown(op).eval(&field.ty).ty().map_or("varying type".into(), |ty| format!("type {ty}"));
    format!("{count} {kind} of {ty}{}", if field.when == Expr::Bool(true) { "" } else { " in some variants" })
}

pub fn compare(before: &OpDef, after: &OpDef, changes: &mut Changes) {
    let (old, new) = (before.info, after.info);
    let find = |op: &OpInfo, name: &str| op.fields.iter().find(|field| field.name == name);
    for was in old.fields {
        let Some(is) = find(new, was.name) else {
            changes.breaks(format!("loses the field `{}`", was.name));
            continue;
        };
        if kind(old, was) != kind(new, is) {
            changes.breaks(format!("`{}` was {}, and is {}", was.name, kind(old, was), kind(new, is)));
        }
    }
    for field in new.fields.iter().filter(|field| find(old, field.name).is_none()) {
        match (field.is_result(), field.is_required()) {
            (true, _) => changes.breaks(format!("gains the result `{}`", field.name)),
            (_, true) => changes.breaks(format!("gains the required field `{}`", field.name)),
            _ => changes.keeps(format!("gains the field `{}`", field.name)),
        }
    }
    if arguments(old) != arguments(new) {
        changes.breaks(format!(
            "its arguments were ({}), and are ({})",
            comma_list(arguments(old)),
            comma_list(arguments(new))
        ));
    }
    let shared_results = |op: &OpInfo, other: &OpInfo| {
        comma_list(
            op.fields
                .iter()
                .filter(|field| field.is_result() && find(other, field.name).is_some())
                .map(|field| field.name),
        )
    };
    if shared_results(old, new) != shared_results(new, old) {
        changes.breaks(format!("its results are now in the order {}", shared_results(new, old)));
    }

    let (was, is) = (Variant::unknown(old), Variant::unknown(new));
    if was.wait().is_some() != is.wait().is_some() && old.fields.iter().any(Field::is_result) {
        changes.breaks(if is.wait().is_some() {
            "its results are now `Pending`"
        } else {
            "its results are no longer `Pending`"
        });
    }
    for (marker, earns) in MARKERS {
        match (earns(old.effects()), earns(new.effects())) {
            (true, false) => changes.breaks(format!("is no longer `{marker}`")),
            (false, true) => changes.keeps(format!("is now `{marker}`")),
            _ => {}
        }
    }
    let fragments = |op: &OpDef| op.fragments.iter().map(|index| op.info.fields[*index].name).collect::<Vec<_>>();
    if fragments(before) != fragments(after) {
        let lost = fragments(before).iter().any(|name| !fragments(after).contains(name));
        changes.note(lost, format!("its fragments are now ({})", comma_list(fragments(after))));
    }
}
