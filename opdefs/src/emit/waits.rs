//! Emits `Start` for the builder of an asynchronous op, and `PassThrough` for that of a wait or a fence.

use super::{Emitter, Entry, spaced};
use crate::{
    code,
    names::{camel_case, rust_spelling},
    signature::{Count, Kind, Member, Parameter, Signature, Takes},
};
use nvvm_model::op::{Effect, Role};

impl Emitter<'_> {
    pub(super) fn waiting(&self, entry: &Entry) -> String {
        spaced([self.start(entry), pass_through(entry)].into_iter().flatten().map(|item| self.mlir.gate(&item)))
    }

    /// The path of the marker type of the op's wait, if every variant has the same one and it can release results.
    fn wait_marker(&self, entry: &Entry) -> Option<String> {
        let rules = entry.op.info.effect_rules.iter();
        let mut waits =
            rules.filter_map(|(effect, _)| if let Effect::Async(wait) = effect { Some(*wait) } else { None });
        let name = waits.next().filter(|first| waits.all(|other| other == *first))?;
        let own = self.definitions.ops.iter().find(|op| op.info.name == name);
        let wait = own.or_else(|| self.definitions.imported_ops.iter().find(|op| op.info.name == name))?;
        passed_operand(wait.info.fields, &Signature::of(self.definitions, wait))?;
        let module = own.map_or("::nvvm_ops::ops".into(), |own| format!("super::{}", self.definitions.family(own)));
        Some(format!("{module}::{}", camel_case(wait.info.rust_name)))
    }

    fn start(&self, entry: &Entry) -> Option<String> {
        let Signature { marker, results, .. } = &entry.signature;
        let wait = self.wait_marker(entry).filter(|_| !results.is_empty())?;
        let started = |result: &Member| match (result.count, format!("rt::PendingOn<'c, 'a, {wait}>")) {
            (Count::One, one) => one,
            (Count::Optional, one) => format!("Option<{one}>"),
            (Count::Many, one) => format!("Vec<{one}>"),
        };
        let get = |result: &Member| format!("built.get({})?", result.index);
        let (ty, gather) = match &results[..] {
            [only] => (
                format!("type Started = {};", started(only)),
                format!("self.0.build(|built| built.get({}))", only.index),
            ),
            several => (
                code::list("type Started = (", &Vec::from_iter(several.iter().map(started)), ");", 1),
                code::list("self.0.build(|built| Ok((", &Vec::from_iter(several.iter().map(get)), ")))", 2),
            ),
        };
        Some(format!(
            "\
impl<'c, 'a> rt::Start for {marker}Builder<'_, 'c, 'a> {{
    {ty}

    fn start(mut self) -> rt::Result<Self::Started> {{
        {gather}
    }}
}}
"
        ))
    }
}

/// The optional list of any values that the op hands back as its only result.
fn passed_operand<'s>(fields: &[nvvm_model::op::Field], signature: &'s Signature) -> Option<&'s Parameter> {
    let [result] = &signature.results[..] else { return None };
    signature.setters.iter().find(|setter| {
        fields[result.index].role == Role::Tied(setter.index)
            && result.count == Count::Many
            && setter.takes == Takes::Operand { kind: Kind::InFlight, variadic: true }
    })
}

fn pass_through(entry: &Entry) -> Option<String> {
    let setter = rust_spelling(passed_operand(entry.op.info.fields, &entry.signature)?.name);
    Some(format!(
        "\
impl<'c, 'a> rt::PassThrough<'c, 'a> for {marker}Builder<'_, 'c, 'a> {{
    fn tie(self, values: &[rt::Value<'c, 'a>]) -> rt::Result<Vec<rt::Value<'c, 'a>>> {{
        self.{setter}(values).0.build(|built| built.get({result}))
    }}
}}
",
        marker = entry.signature.marker,
        result = entry.signature.results[0].index,
    ))
}
