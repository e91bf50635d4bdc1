//! No distance and no number of calls hides a fault.

use crate::support::read;
use nvvm_ops::{Error, FindingKind, MlirDump, Severity, context, registry};

/// The errors of the check, and the kinds of the lint's.
fn errors(mlir: &str) -> (Vec<Error>, Vec<FindingKind>) {
    let context = context();
    let dump = MlirDump::parse(&context, mlir.as_bytes(), "k.mlir").unwrap();
    let findings = dump.lint(&registry()).findings.into_iter().filter(|found| found.severity == Severity::Error);
    (dump.check(&registry(), None), findings.map(|found| found.kind).collect())
}

#[test]
fn a_tree_of_helpers_hides_no_fault_in_their_caller() {
    let call = |level: usize| format!("llvm.call @f{level}(%out) : (!llvm.ptr<1>) -> ()\n");
    let helper = |level: usize, body: String| {
        format!("llvm.func internal @f{level}(%out: !llvm.ptr<1>) {{ {body} llvm.return }}\n")
    };
    let tree = String::from_iter((1..=30).map(|level| helper(level, call(level - 1).repeat(5))));
    let kernel = read("analysis/wgmma-result-through-stack.mlir").replace("^done:", &format!("^done: {}", call(30)));
    let leaf = helper(0, "%v = llvm.load volatile %out : !llvm.ptr<1> -> i32".into());
    let (errors, kinds) = errors(&(kernel + &leaf + &tree));
    assert!(errors.is_empty() && kinds == [FindingKind::UntiedResult], "{errors:?} {kinds:?}");
}

#[test]
fn a_stale_load_is_found_far_below_its_wait() {
    let stores = "llvm.store volatile %early, %out : i32, !llvm.ptr<1>\n".repeat(3_000);
    let kernel = read("hazards/merged-load-across-wait.mlir").replace("  %late =", &format!("{stores}%late ="));
    assert_eq!(errors(&kernel).1, [FindingKind::StaleLoad]);
}

#[test]
fn a_result_that_cannot_be_followed_to_its_wait_is_an_error() {
    let helper = "llvm.func internal @again(%d: !acc, %more: i1) attributes {convergent} {
        nvvm.wgmma.wait.group.sync.aligned 0
        llvm.return
    }
    llvm.func internal @round(%d: !acc, %more: i1) attributes {convergent} {
        llvm.cond_br %more, ^round, ^wait
    ^round:
        llvm.call @round(%d, %more) : (!acc, i1) -> ()
        llvm.return
    ^wait:
        llvm.call @again(%d, %more) : (!acc, i1) -> ()
        llvm.return
    }";
    let call = "%c = llvm.load volatile %out : !llvm.ptr<1> -> i1  llvm.call @round(%d, %c) : (!acc, i1) -> ()  llvm.br ^loop\n^loop:";
    let (errors, _) =
        errors(&(read("analysis/wgmma-result-through-stack.mlir").replace("llvm.br ^loop\n^loop:", call) + helper));
    assert!(errors.len() == 1 && errors[0].message().contains("cannot be followed"), "{errors:?}");
}
