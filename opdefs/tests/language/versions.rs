//! Upper bounds on PTX and on the GPU, and conditions on the LLVM version.

use crate::support::{REST, accepted, errors, op};
use nvvm_model::{
    ErrorKind, PtxVersion, Target,
    op::{Form, Variant, VersionWindow},
};
use nvvm_opdefs::Source;

fn on(name: &str) -> Target {
    name.parse().unwrap()
}

#[test]
fn an_upper_bound_rules_out_later_versions_and_the_gpus_that_need_them() {
    let old = Variant::unknown(op(&format!("op a {{ requires ptx >= 6.1, ptx <= 6.3, sm >= 70; {REST} }}")));
    assert_eq!(old.check_target(on("sm_70")).unwrap(), PtxVersion::new(6, 1));
    assert_eq!(old.check_target(on("sm_70").with_ptx(PtxVersion::new(6, 3))).unwrap(), PtxVersion::new(6, 3));
    for (target, place) in [(on("sm_70").with_ptx(PtxVersion::new(6, 4)), "sm_70 with PTX 6.4"), (on("sm_80"), "sm_80")]
    {
        let error = old.check_target(target).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Target, &*format!("`a` is not available on {place}")));
        assert_eq!(error.help(), Some("it needs PTX 6.1 to 6.3 and one of sm_70, sm_72, sm_75"));
    }
}

#[test]
fn a_gpu_can_be_too_new() {
    let old = Variant::unknown(op(&format!("op a {{ requires sm >= 60, sm <= 61; {REST} }}")));
    assert_eq!(old.needs().describe(old.op.platform), "PTX 5.0 and one of sm_60, sm_61");
}

#[test]
fn bounds_that_leave_no_version_are_refused() {
    assert!(errors(&format!("op a {{ requires ptx >= 7.0, ptx <= 6.3; {REST} }}"))[0].contains("runs on no target"));
}

#[test]
fn ops_of_one_module_must_share_a_version() {
    let text = format!("op old {{ requires ptx <= 6.3; {REST} }} op new {{ requires ptx >= 7.0; {REST} }}");
    let [old, new] = [0, 1].map(|index| Variant::unknown(accepted(&text).ops[index].info));
    for (first, second) in [(&old, &new), (&new, &old)] {
        let mut window = VersionWindow::default();
        let version = window.admit(first, on("sm_70")).unwrap();
        let error = window.admit(second, on("sm_70")).unwrap_err();
        assert_eq!(error.message(), "`old` ends with PTX 6.3, but `new` in the same module needs PTX 7.0");
        assert_eq!(window.first(), Some(version));
        assert_eq!(window.contains(PtxVersion::new(9, 0)), first.op.name == "new");
    }
}

#[test]
fn one_file_serves_two_llvm_versions() {
    let text = r#"
        op a {
            attr f: flag;
            let has_op = llvm >= 23;
            effects volatile;
            ptx "nop";
            requires sm >= 90 if llvm == 22;
            lower dialect if has_op && !f;
            lacks memory "Only the new op lacks it.";
            lower intrinsic "llvm.nvvm.nop";
            lacks convergence if llvm in 20..23;
        }
        omit op "gone" "It was removed." if llvm < 23;"#;
    for (llvm, is_new) in [(22, false), (23, true)] {
        let definitions = nvvm_opdefs::check_for_llvm(vec![Source::new("test.ops", text)], llvm).unwrap();
        let op = definitions.ops[0].info;
        let forms: Vec<(bool, usize)> =
            op.lowerings.iter().map(|one| (matches!(one.form, Form::Dialect { .. }), one.lacks.len())).collect();
        assert_eq!(forms, if is_new { vec![(true, 1), (false, 0)] } else { vec![(false, 1)] });
        assert_eq!(definitions.ops[0].lack_reasons.len(), usize::from(is_new));
        assert_eq!(Variant::unknown(op).needs().sm, if is_new { 0 } else { 90 });
        assert_eq!(definitions.omissions.len(), usize::from(!is_new));
    }
}

#[test]
fn a_lowering_for_another_llvm_is_still_checked() {
    let found = errors(&format!("op a {{ lower asm \"x {{y}};\" if llvm >= 99; {REST} }}"));
    assert!(found[0].contains("unknown field `y`"), "{found:?}");
}

#[test]
fn a_field_may_still_be_named_llvm() {
    let op = op(&format!("op a {{ attr llvm: flag; lower asm \"x;\" if llvm; {REST} }}"));
    assert_eq!(Variant::unknown(op).lowering_index(), None);
}
