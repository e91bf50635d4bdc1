//! What a user has written or saved keeps working.

#[path = "../released/program.rs"]
mod program;

use crate::support::{opt, path, target};

#[test]
fn a_program_that_follows_the_docs_gives_its_kernel() {
    let ptx = program::sums().unwrap();
    for instruction in ["mul.rn.f32", "shfl.sync.bfly", "tcgen05.ld", "tcgen05.wait::ld", "shf.r.wrap.b32"] {
        assert!(ptx.contains(instruction), "no {instruction} in {ptx}");
    }
    nvvm_ops::assemble(&ptx, target("sm_100a")).unwrap();
}

#[test]
fn a_baseline_of_version_1_still_hides_its_findings() {
    let [baseline, kernel] = ["baseline.json", "kernel.mlir"].map(|name| path("released/baseline-1").join(name));
    let [baseline, kernel] = [&baseline, &kernel].map(|path| path.to_str().unwrap());
    assert_eq!(opt(&["--lint", kernel], "").status, Some(1));
    let ran = opt(&["--lint", "--json", "--baseline", baseline, kernel], "");
    let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!((ran.status, &report["in_baseline"]), (Some(0), &2.into()), "{report}");
}

mod own_names {
    use nvvm_ops::{Cursor, prelude::*};

    nvvm_ops::opdefs! {
        include "nvvm/core.ops";

        op own.clock as clock : SpecialRegister<"pm0">;
    }

    trait Own {
        fn if_(&self) -> u8 {
            1
        }

        fn tid_x(&self) -> u8 {
            2
        }
    }

    impl Own for Cursor<'_, '_> {}

    #[test]
    fn win_over_built_in_ones() {
        use self::prelude::*;
        let context = nvvm_ops::context();
        let module = crate::support::kernel(&context, "sm_80", &[], |b, _| {
            assert_eq!((b.if_(), b.tid_x()), (1, 2));
            b.clock().build()?;
            b.clock64().build().map(drop)
        });
        let ptx = module.unwrap().compile_to_ptx().unwrap();
        assert!(ptx.contains("%pm0") && ptx.contains("%clock64") && !ptx.contains("%clock;"), "{ptx}");
    }
}
