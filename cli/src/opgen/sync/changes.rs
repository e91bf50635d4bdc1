//! What changed in an op or an intrinsic between the lock and another release.

use super::report::{Change, Changed, Intrinsics, Named};
use crate::upstream::{Facts, INTRINSIC_PREFIX, Intrinsic, Op, Part, PartKind};
use nvvm_model::support::comma_list;
use std::collections::{BTreeMap, BTreeSet};

/// Like `gains a, b and loses c`; `None` if the sets are equal.
fn gains_and_losses<'a>(
    old: impl IntoIterator<Item = &'a String>,
    new: impl IntoIterator<Item = &'a String>,
) -> Option<String> {
    let (old, new): (BTreeSet<_>, BTreeSet<_>) = (old.into_iter().collect(), new.into_iter().collect());
    let sides = [("gains", comma_list(new.difference(&old))), ("loses", comma_list(old.difference(&new)))];
    let said: Vec<String> =
        sides.iter().filter(|(_, names)| !names.is_empty()).map(|(verb, names)| format!("{verb} {names}")).collect();
    (!said.is_empty()).then(|| said.join(" and "))
}

fn find<'a>(op: &'a Op, part: &Part) -> Option<&'a Part> {
    op.parts_of(part.kind).find(|other| other.name == part.name)
}

/// What changed in the dialect's op of this name, and in the intrinsics that the declared one becomes.
pub fn of_op(name: &str, old: &Facts, new: &Facts) -> Option<Changed> {
    let mut changes = of_dialect_op(name, old, new);
    if !new.intrinsics.is_empty() {
        changes.extend(
            intrinsic_changes_under(name, old, new).into_iter().map(|text| Change { kind: "intrinsics", text }),
        );
    }
    (!changes.is_empty()).then(|| Changed { name: name.into(), changes })
}

fn of_dialect_op(name: &str, old: &Facts, new: &Facts) -> Vec<Change> {
    let Some((before, after)) = old.ops.get(name).zip(new.ops.get(name)) else { return Vec::new() };
    let mut changes = Vec::new();
    let mut note = |kind, text| changes.push(Change { kind, text });
    let group = |part: &Part| if part.kind == PartKind::Result { "results" } else { "arguments" };

    for part in before.parts.iter().filter(|part| find(after, part).is_none()) {
        note(group(part), format!("loses {part}"));
    }
    for part in &after.parts {
        let Some(was) = find(before, part) else {
            note(group(part), format!("gains {part}: {}", part.shape()));
            continue;
        };
        if was != part {
            note("type", format!("{part} was {}, is {}", was.shape(), part.shape()));
        }
        if let Some(((was_mnemonic, was), (mnemonic, now))) = old.enum_of(was).zip(new.enum_of(part)) {
            if let Some(text) = gains_and_losses(&was.cases, &now.cases) {
                note("cases", format!("{part} {text}"));
            }
            if was_mnemonic == mnemonic && was.bracketed != now.bracketed {
                note("type", format!("{part} is now spelt {}", now.attribute(mnemonic, "case")));
            }
        }
    }
    let shared = |op: &Op, other: &Op| {
        comma_list(op.parts_of(PartKind::Operand).filter(|part| find(other, part).is_some()).map(|part| &part.name))
    };
    if shared(before, after) != shared(after, before) {
        note("arguments", format!("orders its operands {}", shared(after, before)));
    }

    if before.is_pure() != after.is_pure() {
        note("purity", if after.is_pure() { "becomes pure" } else { "stops being pure" }.into());
    }
    let targets = |op: &Op| Some(op.target_traits().join(" ")).filter(|text| !text.is_empty()).unwrap_or("none".into());
    if targets(before) != targets(after) {
        note("targets", format!("its target rule was {}, is {}", targets(before), targets(after)));
    }
    let is_other = |name: &&String| *name != Op::PURE && !name.starts_with(Op::TARGETS);
    if let Some(text) = gains_and_losses(before.traits.iter().filter(is_other), after.traits.iter().filter(is_other)) {
        note("traits", format!("as to traits, {text}"));
    }
    changes
}

/// An op may have hundreds of intrinsics, so those that changed alike share a line.
fn intrinsic_changes_under(op: &str, old: &Facts, new: &Facts) -> Vec<String> {
    let mut alike: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (name, before) in old.intrinsics.iter().filter(|(_, intrinsic)| intrinsic.users.contains_key(op)) {
        let texts = match new.intrinsics.get(name) {
            Some(after) => of_intrinsic(before, after).into_iter().map(|change| change.text).collect(),
            None => vec!["is gone".to_string()],
        };
        texts.into_iter().for_each(|text| alike.entry(text).or_default().push(name));
    }
    alike.into_iter().map(|(text, names)| format!("{} {text}", first_of(&names))).collect()
}

/// Names the first intrinsic, and counts the rest.
pub fn first_of(names: &[&str]) -> String {
    match names {
        [first, rest @ ..] if !rest.is_empty() => format!("{INTRINSIC_PREFIX}{first} (with {} more)", rest.len()),
        _ => format!("{INTRINSIC_PREFIX}{}", names.concat()),
    }
}

fn of_intrinsic(before: &Intrinsic, after: &Intrinsic) -> Vec<Change> {
    let properties = gains_and_losses(&before.properties, &after.properties);
    let signature =
        (before.signature != after.signature).then(|| format!("was {}, is {}", before.signature, after.signature));
    let changes = [("properties", properties), ("signature", signature)];
    changes.into_iter().filter_map(|(kind, text)| Some(Change { kind, text: text? })).collect()
}

pub fn of_intrinsics(old: &Facts, new: &Facts) -> Option<Intrinsics> {
    let only_in = |ours: &Facts, theirs: &Facts| {
        let names = ours.intrinsics.keys().filter(|name| !theirs.intrinsics.contains_key(*name));
        names.map(|name| Named::new(format_args!("{INTRINSIC_PREFIX}{name}"))).collect()
    };
    let changed = old.intrinsics.iter().filter_map(|(name, before)| {
        let changes = of_intrinsic(before, new.intrinsics.get(name)?);
        (!changes.is_empty()).then(|| Changed { name: format!("{INTRINSIC_PREFIX}{name}"), changes })
    });
    (!old.intrinsics.is_empty() && !new.intrinsics.is_empty()).then(|| Intrinsics {
        added: only_in(new, old),
        removed: only_in(old, new),
        changed: changed.collect(),
    })
}
