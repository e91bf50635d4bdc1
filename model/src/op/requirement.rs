//! Which targets a variant runs on.

use super::{MAX_SEARCH_STEPS, Requirement, Search, Value, Variant, frontier::Question};
use crate::{
    error::{Error, ErrorKind, Result},
    support::comma_list,
    target::{Gpu, Platform, PtxVersion, Target},
};

/// The target rules that apply to a variant, with their numbers filled in.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Needs {
    pub ptx: PtxVersion,
    pub sm: u16,
    /// The last PTX version that has the instruction, if it was removed.
    pub last_ptx: Option<PtxVersion>,
    /// The last GPU that has it, if later ones dropped it.
    pub last_sm: Option<u16>,
    /// The target must match an entry of each list.
    among: Vec<&'static [Target]>,
}

/// The lower and the upper bound in one of a rule's numbers. A plain number is a lower bound.
fn bounds(value: &Value) -> (u16, Option<u16>) {
    let small = |number: i64| number.try_into().unwrap_or(u16::MAX);
    match *value {
        Value::Range(first, last, _) => (small(first), Some(small(last.max(0)))),
        _ => (value.int().map_or(0, small), None),
    }
}

impl Needs {
    /// The lowest PTX version that works on `gpu`, if any does.
    pub fn version_on(&self, gpu: &'static Gpu, platform: &Platform) -> Option<PtxVersion> {
        let has_it = (self.sm..=self.last_sm.unwrap_or(u16::MAX)).contains(&gpu.target.sm)
            && self.among.iter().all(|list| list.iter().any(|pattern| platform.covers(*pattern, gpu)));
        // The versions rise, so only the first that is new enough can be the answer.
        let first = platform.versions.partition_point(|version| *version < self.ptx.max(gpu.since));
        let suits = |version: &PtxVersion| self.allows(*version) && gpu.until.is_none_or(|last| *version <= last);
        platform.versions.get(first).copied().filter(|version| has_it && suits(version))
    }

    /// Whether `version` lies within the bounds on PTX.
    pub fn allows(&self, version: PtxVersion) -> bool {
        version >= self.ptx && self.last_ptx.is_none_or(|last| version <= last)
    }

    /// Every usable target that works, each with its lowest PTX version.
    pub fn targets(&self, platform: &Platform) -> Vec<Target> {
        platform.usable().filter_map(|gpu| Some(gpu.target.with_ptx(self.version_on(gpu, platform)?))).collect()
    }

    /// The rule in words.
    pub fn describe(&self, platform: &Platform) -> String {
        let targets = self.targets(platform);
        let Some(version) = targets.iter().filter_map(|target| target.ptx).min() else {
            return "a target that the toolchain lacks".into();
        };
        let version = self.last_ptx.map_or(version.to_string(), |last| format!("{version} to {last}"));
        let lowest = targets.iter().map(|target| target.sm).min().unwrap_or(self.sm);
        if targets.len() == platform.usable().filter(|gpu| gpu.target.sm >= lowest).count() {
            format!("PTX {version} and sm_{lowest} or later")
        } else {
            format!("PTX {version} and one of {}", comma_list(targets))
        }
    }
}

impl Variant {
    /// The rules that are known to apply, and whether those are all.
    fn known_needs(&self) -> (Needs, bool) {
        let mut needs = Needs { ptx: PtxVersion(0), sm: 0, last_ptx: None, last_sm: None, among: Vec::new() };
        let mut decided = true;
        for rule in self.op.requirements {
            let applies = self.holds(&rule.when);
            decided &= applies.is_some();
            if applies == Some(true) {
                let (ptx, sm) = (self.eval(&rule.ptx), self.eval(&rule.sm));
                decided &= ptx != Value::Unknown && sm != Value::Unknown;
                let ((ptx, last_ptx), (sm, last_sm)) = (bounds(&ptx), bounds(&sm));
                needs.ptx = needs.ptx.max(PtxVersion(ptx));
                needs.sm = needs.sm.max(sm);
                needs.last_ptx = needs.last_ptx.into_iter().chain(last_ptx.map(PtxVersion)).min();
                needs.last_sm = needs.last_sm.into_iter().chain(last_sm).min();
                needs.among.extend((!rule.among.is_empty()).then_some(rule.among));
            }
        }
        (needs, decided)
    }

    /// The target rules. One that hangs on an unknown field is left out.
    pub fn needs(&self) -> Needs {
        self.known_needs().0
    }

    /// Whether every target rule is settled by the fields that are known.
    pub fn needs_are_decided(&self) -> bool {
        self.known_needs().1
    }

    /// One completion of this variant for each distinct target rule.
    pub fn target_classes(&self) -> Vec<Variant> {
        self.target_classes_within(&mut { MAX_SEARCH_STEPS })
    }

    pub fn target_classes_within(&self, steps: &mut usize) -> Vec<Variant> {
        let questions =
            |rule: &Requirement| vec![Question::whether(rule.when), Question::what(rule.ptx), Question::what(rule.sm)];
        let groups: Vec<Vec<Question>> = self.op.requirements.iter().map(questions).collect();
        Search::from(self.clone()).classes_by(steps, &groups, Self::known_needs)
    }

    /// Where the GPU has the op, and an option that was left out is all that is missing, says so in `error`.
    pub(crate) fn naming_option(&self, error: Error, target: Target) -> Error {
        if self.check_target(Target { ptx: None, ..target }).is_ok() {
            return error;
        }
        for (index, (field, value)) in self.fields().enumerate() {
            let is_left_out = value.truth() == Some(false) || self.eval(&field.default).same(value);
            if !field.is_attribute() || !is_left_out {
                continue;
            }
            for option in self.options(index) {
                let mut trial = self.clone();
                trial.values[index] = option.clone();
                if trial.resolve().is_ok() && trial.check_target(target).is_ok() {
                    let help = format!("on {target} it needs `{}` = {option}", field.name);
                    return error.with_help(help).with_field(field.name);
                }
            }
        }
        error
    }

    /// Checks the target, and gives the PTX version to write for it.
    pub fn check_target(&self, target: Target) -> Result<PtxVersion> {
        let platform = self.op.platform;
        let needs = self.needs();
        let place = match (needs.version_on(platform.gpu(target)?, platform), target.ptx) {
            (Some(lowest), None) => return Ok(lowest),
            (Some(lowest), Some(fixed)) if fixed >= lowest && needs.allows(fixed) => return Ok(fixed),
            (Some(_), Some(fixed)) => format!("{target} with PTX {fixed}"),
            (None, _) => target.to_string(),
        };
        let mut involved = vec![false; self.values.len()];
        for rule in self.op.requirements.iter().filter(|rule| self.holds(&rule.when) == Some(true)) {
            for expr in [rule.when, rule.ptx, rule.sm] {
                expr.each_field(self.op, &mut |index| involved[index] = true);
            }
        }
        let causes =
            self.fields().zip(involved).filter(|((_, value), involved)| *involved && value.truth() == Some(true));
        let causes = comma_list(causes.map(|((field, value), _)| format!("`{}` = {value}", field.name)));
        let with = if causes.is_empty() { causes } else { format!(" with {causes}") };
        let message = format!("`{}`{with} is not available on {place}", self.op.name);
        Err(Error::new(ErrorKind::Target, message).with_help(format!("it needs {}", needs.describe(platform))))
    }
}
