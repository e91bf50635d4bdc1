//! Random programs compute what LLVM computes on the host, and they notice each fault of LLVM that we work round.

use crate::{
    programs::compilers,
    support::{TOOLS, path},
};
use nvvm_model::pipeline::{Protection, Workaround};
use nvvm_proof::{
    programs::{FaultKind, Survey},
    value_programs::{Case, Judge, Plan},
};
use std::fs;

/// `nvvm-opgen verify --programs` runs more.
const QUICK_BATCH: u64 = 200;

fn judge() -> Judge<'static> {
    Judge { tools: &TOOLS, registry: nvvm_ops::registry() }
}

/// Each is named for the workaround without which it was drawn and shrunk.
fn kept() -> Vec<(String, Case)> {
    cases_in("values")
}

fn cases_in(folder: &str) -> Vec<(String, Case)> {
    let files = path(folder).read_dir().unwrap().map(|entry| entry.unwrap().path());
    let name = |file: &std::path::Path| file.file_stem().unwrap().to_str().unwrap().to_owned();
    files.map(|file| (name(&file), Case::read(fs::read_to_string(&file).unwrap()).unwrap())).collect()
}

#[test]
fn new_programs_keep_their_values() {
    let (compilers, mut judge) = (compilers(None), judge());
    let failures =
        judge.survey(|number| Ok(Plan::new(0, number)), 0..QUICK_BATCH, &compilers.value_ways(), |_, _| ()).unwrap();
    let cases: String = judge.distinct(&failures, 1).unwrap().iter().map(|failure| failure.case().unwrap()).collect();
    assert!(failures.is_empty(), "{cases}");
}

#[test]
fn kept_cases_keep_their_values() {
    assert_no_fault(kept());
}

#[test]
fn faults_of_the_host_are_not_taken_for_ours() {
    assert_no_fault(cases_in("data/host-faults"));
}

fn assert_no_fault(cases: Vec<(String, Case)>) {
    let ((names, cases), compilers): ((Vec<_>, Vec<_>), _) = (cases.into_iter().unzip(), compilers(None));
    for (name, faults) in names.iter().zip(judge().faults(&cases, &compilers.value_ways())) {
        assert_eq!(faults.iter().flatten().next().map(ToString::to_string), None, "{name}");
    }
}

#[test]
fn each_kept_case_goes_wrong_without_its_workaround() {
    let stays_right = |(name, case): (String, Case)| {
        let workaround = Workaround::ALL.iter().find(|workaround| name.split('.').next() == Some(workaround.name()));
        let compilers = compilers(Some(Protection::Avoid(*workaround.unwrap())));
        let faults = judge().faults(&[case], &compilers.value_ways()).remove(0);
        faults.iter().flatten().all(|fault| fault.kind == FaultKind::Unreadable).then_some(name)
    };
    let idle: Vec<String> = kept().into_iter().filter_map(stays_right).collect();
    assert!(idle.is_empty(), "{idle:?}");
}

#[test]
fn a_seed_and_a_number_name_a_program() {
    let text = |seed, number| Plan::new(seed, number).case().unwrap().text;
    assert_eq!(text(5, 1), text(5, 1));
    assert!(text(5, 1) != text(5, 2) && text(5, 1) != text(6, 1));
}
