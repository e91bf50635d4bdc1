//! Which of the dialect's ops, operands, attributes and enum cases the definitions can give.

use super::Inventory;
use crate::upstream::{Facts, Op, Part, PartKind, Presence, dialect_op};
use nvvm_model::{
    OpInfo,
    op::{Expr, Form, Lowering, Search, Step, Value, Variant},
    plan::attribute_text,
    support::parallel,
};
use nvvm_opdefs::Definitions;
use std::collections::{BTreeSet, HashSet};

/// A kind of thing, and its name in an `omit`.
type Reached = HashSet<(&'static str, String)>;

pub fn inventories(definitions: &Definitions, facts: &Facts) -> [(&'static str, Inventory); 4] {
    let reached: Reached = parallel(&definitions.infos(), |op| reached_by(op, facts)).into_iter().flatten().collect();
    let inventory = |kind: &'static str, names: Vec<String>| {
        (kind, names.into_iter().map(|name| (name.clone(), reached.contains(&(kind, name)).into())).collect())
    };
    // The parts of an op that is itself missing or omitted would only repeat that.
    let present = || facts.ops.iter().filter(|(name, _)| reached.contains(&("op", name.to_string())));
    let parts = |kind: PartKind| {
        let names = present().flat_map(|(name, op)| op.parts_of(kind).map(move |part| format!("{name}:{}", part.name)));
        inventory(kind.name(), names.collect())
    };
    let cases =
        facts.enums.iter().flat_map(|(name, found)| found.cases.iter().map(move |case| format!("{name}:{case}")));
    [
        inventory("op", facts.ops.keys().cloned().collect()),
        parts(PartKind::Operand),
        parts(PartKind::Attribute),
        inventory("case", cases.collect()),
    ]
}

/// A form counts even where assembly is built in its place: IR that holds it is read through it.
fn reached_by(op: &'static OpInfo, facts: &Facts) -> Reached {
    let mut reached = Reached::new();
    for lowering in op.lowerings {
        let Form::Dialect { operands, attributes, .. } = lowering.form else { continue };
        let Some((name, upstream)) = dialect_op(&lowering.form).and_then(|name| facts.ops.get_key_value(name)) else {
            continue;
        };
        if !values_of(op, lowering, &Expr::Bool(true), Value::truth).is_empty() {
            reached.insert(("op", name.clone()));
        }
        for (part, operand) in pair_operands(upstream, operands) {
            if values_of(op, lowering, operand, Value::truth).contains(&Some(true)) {
                reached.insert(("operand", format!("{name}:{}", part.name)));
            }
        }
        for part in upstream.parts_of(PartKind::Attribute) {
            let expr = attributes.iter().find(|(given, _)| *given == part.name).map_or(&Expr::Absent, |(_, expr)| expr);
            let texts = values_of(op, lowering, expr, attribute_text);
            if texts.iter().any(Option::is_some) {
                reached.insert(("attribute", format!("{name}:{}", part.name)));
            }
            let Some((mnemonic, found)) = facts.enum_of(part) else { continue };
            let given = found.cases.iter().filter(|case| {
                let by_default = part.presence == Presence::Default(case.to_string()) && texts.contains(&None);
                by_default || texts.contains(&Some(found.attribute(mnemonic, case)))
            });
            reached.extend(given.map(|case| ("case", format!("{mnemonic}:{case}"))));
        }
    }
    reached
}

/// Pairs a lowering's operands with MLIR's in order. A variadic operand takes any surplus.
fn pair_operands<'a>(upstream: &'a Op, given: &'static [Expr]) -> impl Iterator<Item = (&'a Part, &'static Expr)> {
    let mut surplus = given.len().saturating_sub(upstream.parts_of(PartKind::Operand).count());
    let slots = upstream.parts_of(PartKind::Operand).flat_map(move |part| {
        std::iter::repeat_n(
            part,
            1 + if part.presence == Presence::Variadic { std::mem::take(&mut surplus) } else { 0 },
        )
    });
    slots.zip(given)
}

/// What `view` makes of an expression, over the variants that a lowering applies to.
fn values_of<T: Ord>(op: &'static OpInfo, lowering: &Lowering, expr: &Expr, view: fn(&Value) -> T) -> BTreeSet<T> {
    let mut seen = BTreeSet::new();
    Search::new(op).walk(&mut |variant: &Variant, whole| match variant.eval(expr) {
        _ if variant.holds(&lowering.when) == Some(false) => Step::Skip,
        Value::Unknown => Step::Descend,
        value if seen.contains(&view(&value)) => Step::Skip,
        value => {
            seen.extend(whole.then(|| view(&value)));
            Step::Descend
        }
    });
    seen
}
