//! The faults in a module's variables.

use super::finding;
use crate::{
    description::ordinary::Variable,
    finding::{Finding, Severity},
};
use nvvm_model::pipeline::Workaround;
use rustc_hash::FxHashMap;

/// Each dynamic array in use but the first of its module, with that first one.
pub fn merges(variables: &[Variable]) -> Vec<(usize, usize)> {
    let mut firsts = FxHashMap::default();
    let arrays = variables.iter().enumerate().filter(|(_, array)| array.is_dynamic && !array.users.is_empty());
    let paired = arrays.map(|(index, array)| (index, *firsts.entry(array.module).or_insert(index)));
    paired.filter(|(index, first)| index != first).collect()
}

pub fn findings(variables: &[Variable]) -> Vec<Finding> {
    let at = |variable: &Variable, found: Finding| Finding { location: variable.place.clone(), ..found };
    let mut findings = Vec::from_iter(merges(variables).into_iter().map(|(other, first)| {
        let (other, first) = (&variables[other], &variables[first]);
        let meet = other.users.iter().any(|user| first.users.contains(user));
        let severity = if meet { Severity::Error } else { Severity::Warning };
        let message = format!("`{}` is the same memory as `{}`", other.name, first.name);
        at(other, finding(Workaround::DynamicArrays, &message, severity, true))
    }));
    for variable in variables {
        let error = |fault, problem: &str| {
            at(variable, finding(fault, &format!("`{}` {problem}", variable.name), Severity::Error, false))
        };
        if variable.is_unusual {
            findings.push(error(Workaround::InitialValues, "gets the wrong type or initial value"));
        }
        if !variable.is_private
            && variable.name.contains(|c: char| !c.is_ascii_alphanumeric() && !"_$\u{1}".contains(c))
        {
            findings.push(error(Workaround::InvalidNames, "is not a name in PTX"));
        }
    }
    findings
}
