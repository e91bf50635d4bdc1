//! Random programs keep their meaning, and the judge notices when they do not.

mod built;
mod built_ops;

use crate::support::{TOOLS, path};
use nvvm_model::pipeline::Protection;
use nvvm_ops::{Error, ErrorKind, Result, Target};
use nvvm_proof::programs::{Catalogue, Compilers, Dress, Fault, FaultKind, Judge, Program, Survey, Way};
use std::{env, fs};

/// Enough to meet each shape many times. `nvvm-opgen verify --programs` runs more.
const QUICK_BATCH: u64 = 200;

const WAITED_LOAD: &str = "\
//| (target sm_100a 9.0)
//| (variant tcgen05.ld (addr !llvm.ptr<6>) (shape 32x32b) (num 1))
//| (variant tcgen05.wait (kind load) (pending i32))
//| (kernel ((async 0 built (input0) () () 1 built (pending0) (v0 0 0)) (store (global 0 volatile) v0)))";

pub fn compilers(without: Option<Protection>) -> Compilers {
    let nvvm_opt = env::current_exe().unwrap().parent().unwrap().with_file_name("nvvm-opt");
    Compilers::new(&TOOLS, nvvm_ops::registry().platform().unwrap(), nvvm_opt, &[], without)
}

fn judge() -> Judge<'static> {
    Judge::new(&TOOLS, nvvm_ops::registry())
}

fn catalogue(seed: u64) -> Catalogue {
    let registry = nvvm_ops::registry();
    Catalogue::new(registry.ops(), registry.ops(), seed)
}

fn kept(name: &str) -> Program {
    let text = fs::read_to_string(path("programs").join(name)).unwrap();
    Program::from_case(&text, nvvm_ops::registry().ops()).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The name of each kept case, and its program.
fn all_kept() -> (Vec<String>, Vec<Program>) {
    let names = path("programs").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.map(|name| (name.clone(), kept(&name))).unzip()
}

fn stock(target: Target, body: &str) -> Result<String> {
    TOOLS.compile(nvvm_ops::registry().platform()?, target, body)
}

/// The judge's verdict on a load that is waited for and then stored, once `spoil` has changed its PTX.
fn verdict(spoil: impl Fn(String) -> Result<String> + Sync) -> Option<Fault> {
    let compile = |target: Target, body: &str| spoil(stock(target, body)?);
    let program = Program::from_case(WAITED_LOAD, nvvm_ops::registry().ops()).unwrap();
    judge().faults(&[program], Way { name: "spoilt", dress: Dress::Guarded, compile: &compile }).remove(0)
}

#[track_caller]
fn assert_fault(fault: Option<Fault>, kind: FaultKind, message: &str) {
    let fault = fault.expect("the judge found nothing");
    assert!(fault.kind == kind && fault.message.contains(message), "{fault}");
}

#[test]
fn new_programs_keep_their_meaning() {
    let (compilers, mut judge) = (compilers(None), judge());
    let catalogue = catalogue(0);
    let failures =
        judge.survey(|number| catalogue.program(number), 0..QUICK_BATCH, &compilers.ways(), |_, _| ()).unwrap();
    let cases: String = judge.distinct(&failures, 1).unwrap().iter().map(|failure| failure.case().unwrap()).collect();
    assert!(failures.is_empty(), "{cases}");
}

#[test]
fn programs_built_through_the_typed_api_keep_their_meaning() {
    let count = env::var("NVVM_BUILT_PROGRAMS").map_or(QUICK_BATCH / 2, |count| count.parse().unwrap());
    let (catalogue, (_, mut programs)) = (catalogue(1), all_kept());
    programs.extend((0..count).map(|number| catalogue.program(number).unwrap()));
    let (context, compilers, mut judge) = (nvvm_ops::context(), compilers(None), judge());
    for way in compilers.ways().into_iter().filter(|way| way.dress == Dress::Guarded) {
        let faults =
            judge.faults_when_written(&programs, |program, name| built::text(&context, program, name), way.compile);
        let case =
            |(program, fault): (&Program, Option<Fault>)| Some(program.case(&fault?.to_string(), way.dress).unwrap());
        let cases: Vec<String> = programs.iter().zip(faults).filter_map(case).collect();
        assert!(cases.is_empty(), "{}: {} faults\n{}", way.name, cases.len(), cases.concat());
    }
}

#[test]
fn kept_cases_keep_their_meaning() {
    let ((names, programs), mut judge) = (all_kept(), judge());
    for way in compilers(None).ways() {
        let faults = names.iter().zip(judge.faults(&programs, way));
        let faults: Vec<String> = faults.filter_map(|(name, fault)| Some(format!("{name}: {}", fault?))).collect();
        assert!(faults.is_empty(), "{}: {faults:#?}", way.name);
    }
}

#[test]
fn the_judge_finds_a_fault_when_a_protection_is_off() {
    let ((_, programs), mut judge) = (all_kept(), judge());
    let mut goes_unnoticed = |protection: &Protection| {
        let compilers = compilers(Some(*protection));
        let [ours, ..] = compilers.ways();
        !judge.faults(&programs, ours).iter().flatten().any(|fault| fault.kind != FaultKind::Unreadable)
    };
    let unnoticed: Vec<Protection> =
        Protection::NAMED.iter().map(|(_, one)| *one).filter(&mut goes_unnoticed).collect();
    assert_eq!(unnoticed, []);
}

#[test]
fn stock_mlir_miscompiles_bare_programs_and_a_failure_shrinks() {
    let (way, mut judge) = (Way { name: "unguarded", dress: Dress::Bare, compile: &stock }, judge());
    let registry = nvvm_ops::registry();
    let catalogue = Catalogue::new(&[registry.get("ldmatrix").unwrap()], registry.ops(), 0);
    let mut failures = judge.survey(|number| catalogue.program(number), 0..30, &[way], |_, _| ()).unwrap();
    failures.retain(|failure| failure.fault.kind == FaultKind::Split);
    let smallest = failures.iter().map(|failure| failure.program.statements().len()).min().unwrap();
    let shrunk = judge.distinct(&failures, 1).unwrap().remove(0);
    assert!(shrunk.program.statements().len() < smallest.min(8), "{}", shrunk.case().unwrap());
    let reread = Program::from_case(&shrunk.case().unwrap(), registry.ops()).unwrap();
    assert_fault(judge.faults(&[reread], way).remove(0), FaultKind::Split, "meet at `ldmatrix");
}

#[test]
fn each_kind_of_wrong_ptx_is_named() {
    let replacing = |old: &'static str, new: &'static str| move |ptx: String| Ok(ptx.replace(old, new));
    assert!(verdict(Ok).is_none());
    assert_fault(verdict(replacing("st.volatile", "st")), FaultKind::Effects, "`a volatile store` is missing");
    assert_fault(verdict(replacing("%laneid", "7")), FaultKind::Values, "a volatile store");
    assert_fault(verdict(replacing("ret;", "ret; nonsense.b32;")), FaultKind::Unreadable, "`nonsense.b32`");
    assert_fault(verdict(replacing("ret;", "add.u32 %lost, %lost, 1; ret;")), FaultKind::Unreadable, "%lost");
    assert_fault(verdict(|_| Ok(".version 8.0\n.target sm_80\n".into())), FaultKind::Unreadable, "has no kernel");
    assert_fault(verdict(|_| Err(Error::new(ErrorKind::Ir, "too hard"))), FaultKind::Refused, "too hard");
    let wait = "tcgen05.wait::ld.sync.aligned;";
    let late = |ptx: String| Ok(ptx.replace(wait, "").replace("ret;", &format!("{wait} ret;")));
    assert_fault(verdict(late), FaultKind::Early, "before its wait");
}

#[test]
fn a_seed_names_its_programs_and_their_files_read_back() {
    let (one, again, other) = (catalogue(5), catalogue(5), catalogue(6));
    for number in 0..50 {
        let case = |catalogue: &Catalogue| catalogue.program(number).unwrap().case("", Dress::Bare).unwrap();
        assert_eq!(case(&one), case(&again));
        assert_ne!(case(&one), case(&other));
        let reread = Program::from_case(&case(&one), nvvm_ops::registry().ops()).unwrap();
        assert_eq!(reread.case("", Dress::Bare).unwrap(), case(&one));
    }
    let error = Program::from_case("//| (target sm_90 8.0) (variant gone)", nvvm_ops::registry().ops()).unwrap_err();
    assert!(error.kind() == ErrorKind::Argument && error.message().contains("at `gone`"), "{error}");
}

#[test]
fn a_case_that_names_what_it_lacks_is_refused() {
    for statement in ["op 0 built () ()", "call v0 3 lane"] {
        let case = format!("//| (target sm_80 8.0) (kernel (({statement})))");
        let error = nvvm_proof::programs::Program::from_case(&case, nvvm_ops::OPS).map(drop).unwrap_err();
        assert!(error.message().contains("that it lacks"), "{error}");
    }
}

#[test]
fn volatile_loads_in_both_arms_stay_above_a_clock() {
    let case = "//| (target sm_90 8.0) (variant read.ptx.sreg.clock64) (kernel (
//| (if structured overlaps lane 1 ((load v0 (shared 2 volatile))) else ((load v0 (shared 2 volatile)) (op 0 built () ())))
//| (store (global 0 volatile) v0)))";
    let (program, compilers) = (Program::from_case(case, nvvm_ops::OPS).unwrap(), compilers(None));
    let [ours, ..] = compilers.ways();
    let fault = judge().faults(&[program], ours).remove(0);
    assert_eq!(fault.map(|fault| fault.to_string()), None);
}
