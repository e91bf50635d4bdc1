//! Barriers, tensor copies and matrix products: the limits that no tool checks, and the forms beside the dialect's.

use crate::support::{keep, kernel, ptx_as_built};
use nvvm_ops::{prelude::*, *};

const GENERIC: &str = "!llvm.ptr";
const GLOBAL: &str = "!llvm.ptr<1>";
const SHARED: &str = "!llvm.ptr<3>";

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, kind: ErrorKind, text: &str) {
    let error = result.err().expect("it was accepted");
    assert!(error.kind() == kind && error.to_string().contains(text), "{error}");
}

/// The operands of the first instruction that starts so.
fn operands_of<'p>(ptx: &'p str, start: &str) -> Vec<&'p str> {
    let line = ptx.lines().find(|line| line.contains(start)).unwrap_or_else(|| panic!("no {start} in {ptx}"));
    line.trim_end_matches(';').split(", ").collect()
}

#[test]
fn a_pending_count_is_not_speculatable() {
    let effects = registry().ops().iter().find(|op| op.name() == "mbarrier.pending_count").unwrap().effects();
    assert!(effects.is_mergeable() && !effects.is_speculatable(), "{effects}");
}

#[test]
fn a_commit_names_no_window_for_a_generic_pointer() {
    let context = context();
    for (pointer, name) in [(GENERIC, "arrive::one.b64"), (SHARED, "arrive::one.shared::cluster.b64")] {
        let module = kernel(&context, "sm_100a", &[pointer], |b, p| b.tcgen05_commit(p[0]).build()).unwrap();
        assert!(ptx_as_built(&module).contains(name));
    }
}

#[test]
fn a_parity_is_zero_or_one_but_a_state_is_anything() {
    let context = context();
    let built = kernel(&context, "sm_90a", &[SHARED], |b, p| {
        for parity in [2, -1] {
            let text = format!("`phase` = {parity}");
            assert_refused(b.mbarrier_test_wait(p[0], parity).build(), ErrorKind::Argument, &text);
            assert_refused(b.mbarrier_try_wait(p[0], b.constant(parity)?).build(), ErrorKind::Argument, &text);
            assert_refused(b.mbarrier_try_wait_report(p[0], parity).build(), ErrorKind::Argument, &text);
            assert_refused(b.mbarrier_wait(p[0], parity).build(), ErrorKind::Argument, "`parity`");
        }
        b.mbarrier_try_wait(p[0], 1).build()?;
        b.mbarrier_try_wait(p[0], 2_i64).build().map(drop)
    });
    ptx_as_built(&built.unwrap());
}

#[test]
fn each_offset_of_a_tensor_copy_has_its_own_range() {
    use TmaLoadMode::*;
    let cases: [(TmaLoadMode, usize, &[u16], &[u16]); 7] = [
        (Im2col, 4, &[255, 255], &[0, 256]),
        (Im2col, 4, &[255, 255], &[256, 0]),
        (Im2col, 5, &[31, 31, 31], &[0, 0, 32]),
        (Im2colW, 3, &[511, 31], &[512, 0]),
        (Im2colW, 3, &[511, 31], &[0, 32]),
        (Im2colW128, 3, &[31, 31], &[32, 0]),
        (Im2colW128, 3, &[31, 31], &[0, 32]),
    ];
    let context = context();
    let built = kernel(&context, "sm_100a", &[SHARED, GENERIC], |b, p| {
        for (mode, rank, greatest, beyond) in cases {
            let coords = &[-1; 5][..rank];
            let load = |offsets: &[u16]| b.tma_load(p[0], p[1], coords, p[0]).mode(mode).offsets(offsets).build();
            load(greatest)?;
            assert_refused(load(beyond), ErrorKind::Argument, "`offsets`");
            let constants = beyond.iter().map(|offset| b.constant(*offset)).collect::<Result<Vec<_>>>()?;
            let prefetch = b.tma_prefetch(p[1], coords).mode(mode).offsets(&constants).build();
            assert_refused(prefetch, ErrorKind::Argument, "`offsets`");
        }
        b.tma_prefetch(p[1], &[0; 3]).mode(Im2col).offsets(&[u16::MAX]).build()
    });
    ptx_as_built(&built.unwrap());
}

#[test]
fn a_tensor_store_takes_no_negative_coordinate() {
    let context = context();
    for gpu in ["sm_100a", "sm_107a"] {
        let built = kernel(&context, gpu, &[GENERIC, SHARED, "i32"], |b, p| {
            assert_refused(b.tma_store(p[0], p[1], &[0, -1]).build(), ErrorKind::Argument, "`coords` = [0, -1]");
            let mixed = [p[2], b.constant(-8)?.into()];
            let reduce = b.tma_reduce(p[0], p[1], &mixed, AsyncReduction::Add).build();
            assert_refused(reduce, ErrorKind::Argument, "`coords` = [i32, -8]");
            b.tma_store(p[0], p[1], &[0, i32::MAX]).build()?;
            b.tma_store(p[0], p[1], &[0, 1, 2, 3, -1]).mode(TmaStoreMode::Scatter4).build()
        });
        match gpu {
            "sm_107a" => drop(built.unwrap()),
            _ => assert_refused(built, ErrorKind::Target, "sm_107"),
        }
    }
}

#[test]
fn a_copy_that_overrides_the_sizes_starts_at_the_origin() {
    let context = context();
    let built = kernel(&context, "sm_107a", &[GENERIC, GLOBAL], |b, p| {
        let prefetch = |coord: i32| b.tma_prefetch(p[0], &[coord]).base(p[1]).sizes(&[8]).build();
        for coord in [1, -1] {
            assert_refused(prefetch(coord), ErrorKind::Argument, "every coordinate must be 0");
        }
        prefetch(0)
    });
    assert!(built.unwrap().compile_to_ptx().unwrap().contains(".override::global_address.override::global_dim "));
}

#[test]
fn an_arrival_can_be_predicated() {
    let context = context();
    let built = kernel(&context, "sm_90a", &[SHARED, "i1"], |b, p| {
        assert!(b.mbarrier_arrive(p[0]).count(2).predicate(p[1]).build()?.is_none());
        Ok(())
    });
    let ptx = ptx_as_built(&built.unwrap());
    assert!(operands_of(&ptx, "mbarrier.arrive.shared.b64 _")[0].trim().starts_with("@%p"), "{ptx}");
}

#[test]
fn a_warpgroup_product_decides_at_run_time_whether_it_accumulates() {
    let context = context();
    let built = kernel(&context, "sm_90a", &["i64", "i1", GLOBAL], |b, p| {
        let acc = b.pack(&[0.0_f32; 4])?;
        let product = || b.wgmma_mma_async(acc, p[0], p[0], 8, MmaType::F16, MmaType::F16, MmaType::F32);
        let both = product().scale_d(WgmmaScaleOut::Zero).accumulate(p[1]).start();
        assert_refused(both, ErrorKind::Argument, "takes no `accumulate`");
        b.wgmma_fence().build()?;
        let sum = product().accumulate(p[1]).scale_b(WgmmaScaleIn::Neg).layout_a(MmaLayout::Col).start()?;
        b.wgmma_commit().build()?;
        keep(b, b.wgmma_wait(0).release(sum)?, p[2]);
        Ok(())
    });
    let ptx = ptx_as_built(&built.unwrap());
    let operands = operands_of(&ptx, "wgmma.mma_async");
    assert!(operands[6].starts_with("%p") && operands[7..] == ["1", "-1", "1", "0"], "{operands:?}");
}
