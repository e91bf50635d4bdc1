//! Finds out what can go wrong, on a copy that is mended, inlined and unrolled.
//!
//! A front end's output hides its data flow in calls and stack slots. The copy shows what the optimiser will
//! see, before the optimiser has had a chance to break anything.

use super::{
    assembly,
    calls::Callee,
    describe::{Described, describe},
    harden::{self, Purpose, Repair},
    lacks::Lacks,
    loads, pending,
    survey::Survey,
};
use crate::{
    compile::steps::{self, Step},
    ffi::{llvm::Context, worker::Death},
    passes::api::Finding,
};
use nvvm_model::{Error, ErrorKind, Result, hazard::Harm};
use rustc_hash::FxHashMap;

/// Each map says in words what can go wrong, by the index of an instruction of the input.
#[derive(Default)]
pub struct Verdicts {
    pub memory: FxHashMap<usize, String>,
    pub lanes: FxHashMap<usize, String>,
    pub registers: FxHashMap<usize, String>,
    /// By the index of a function that is not marked convergent.
    pub functions: FxHashMap<usize, String>,
    /// What only a whole function shows.
    pub findings: Vec<(Finding, Option<Repair>)>,
}

/// With `every_call`, it also judges the calls that lack something. Those are mended whatever the verdict.
pub fn judge(survey: &Survey, every_call: bool) -> Result<Verdicts> {
    let mut verdicts = Verdicts::default();
    let is_weak = survey.calls.iter().any(|(_, call)| call.lacks != Lacks::default())
        || survey.functions.unmarked.contains(&true);
    if !((every_call && is_weak) || loads::may_be_stale(survey) || pending::may_be_untied(survey)) {
        return Ok(verdicts);
    }
    let crashed = |Death { status, said }| {
        Error::new(ErrorKind::Ir, format!("LLVM crashed while it simplified this file ({status}) {said}"))
    };
    let mended = harden::edits(survey, Purpose::Trial, std::iter::empty()).finish();
    let simplified = Step::Simplify
        .run(mended.as_bytes(), survey.isolation, crashed)
        .map_err(|error| error.at(survey.place_of_function(0)))?;
    let context = Context::default();
    let copy = steps::parse(&context, simplified.as_bytes())?;
    for function in copy.functions().filter(|function| function.has_body()) {
        let Some(number) = survey.functions.number(function) else { continue };
        let described = describe(survey, number, function);
        verdicts
            .findings
            .extend(loads::findings(survey, &described).into_iter().chain(pending::findings(survey, &described)));
        (0..described.origins.len()).filter(|_| every_call).for_each(|node| verdicts.add(survey, &described, node));
    }
    Ok(verdicts)
}

impl Verdicts {
    pub fn repairs(&self) -> impl Iterator<Item = Repair> {
        self.findings.iter().filter_map(|(_, repair)| *repair)
    }

    fn add(&mut self, survey: &Survey, described: &Described, node: usize) {
        let (body, origin) = (&described.body, &described.origins[node]);
        let name = |other: usize| match described.origins[other].site == origin.site {
            true => "an earlier run of itself".into(),
            false => described.name(survey, other),
        };
        let worded = |harm: Option<Harm>| harm.map(|harm| harm.describe(name));
        let keep = |map: &mut FxHashMap<usize, String>, key: usize, find: &dyn Fn() -> Option<String>| {
            if !map.contains_key(&key) {
                map.extend(find().map(|harm| (key, harm)));
            }
        };
        if let Some(callee) = origin.value.instruction().and_then(|call| survey.functions.called(call)) {
            let call = described.name(survey, node);
            keep(&mut self.functions, callee, &|| {
                worded(body.lane_harm(node)).map(|harm| harm.replacen("it", &call, 1))
            });
        }
        let Some((site, call)) = origin.site.and_then(|site| Some((site, survey.call(site)?))) else { return };
        if call.lacks == Lacks::default() || origin.callee.is_none() {
            return;
        }
        let hidden = || call.lacks.replacement.as_ref().and_then(|_| assembly::hidden_alias(survey, described, node));
        keep(&mut self.memory, site, &|| worded(body.memory_harm(node)).or_else(hidden));
        keep(&mut self.lanes, site, &|| worded(body.lane_harm(node)));
        if let Callee::Assembly(written) = &*call.callee {
            keep(&mut self.registers, site, &|| assembly::shared_register(described, node, written));
        }
    }
}
