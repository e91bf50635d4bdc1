//! Pending results keep their type, and are followed, through branches, loops and helpers.

use super::{add_kernel, assert_refused, both_ways, compiled, module, show};
use crate::support::keep;
use nvvm_ops::{
    Cursor, ErrorKind, MinMax, MmaType, PendingOn, Result, Scalar, StructureOps, TmemAccess, TmemShape, Value,
    kind::{Awaited, F32, Global, I1, I32, Ptr, Struct, Tensor, Vector},
    ops::{Tcgen05Wait, WgmmaWait},
    prelude::*,
};

type Sums<'c, 'a> = PendingOn<'c, 'a, WgmmaWait>;

fn zeros<'c, 'a>(b: &Cursor<'c, 'a>) -> Result<Sums<'c, 'a>> {
    b.wgmma_fence().through(Sums::from(b.pack(&[0.0_f32; 4])?))
}

fn multiply<'c, 'a>(b: &Cursor<'c, 'a>, sums: Sums<'c, 'a>) -> Result<Sums<'c, 'a>> {
    let sums = b.wgmma_mma_async(sums, 1_i64, 2_i64, 8, MmaType::F16, MmaType::F16, MmaType::F32).start()?;
    b.wgmma_commit().build().map(|()| sums)
}

fn keep_all<'c, 'a>(b: &Cursor<'c, 'a>, sums: Value<'c, 'a>, out: Value<'c, 'a>) -> Result<()> {
    b.unpack(sums).map(|members| members.into_iter().for_each(|member| keep(b, member, out)))
}

type Loaded<'c, 'a> = PendingOn<'c, 'a, Tcgen05Wait>;

fn reduce_row<'c, 'a>(
    b: &Cursor<'c, 'a>,
    rows: Value<'c, 'a>,
    kind: MinMax,
) -> Result<(Loaded<'c, 'a>, Loaded<'c, 'a>)> {
    b.tcgen05_ld_red(rows, TmemShape::S32x32b, 4, kind, Scalar::F32).start()
}

#[track_caller]
fn assert_stores_follow(wait: &str, ptx: &str) {
    assert!(ptx.rfind(wait).unwrap() < ptx.find("st.volatile").unwrap(), "{ptx}");
}

#[test]
fn an_accumulator_stays_pending_through_a_loop_a_branch_and_a_break() {
    let all = compiled("sm_90a", |b, (out, n, flag)| {
        let sums = b.for_(0, n, 1).fold(zeros(b)?, |b, index, sums| {
            let sums = b.if_else(flag, |b| multiply(b, sums), |_| Ok(sums))?;
            b.if_(super::below(b, index, -5)?, |b| b.break_(sums))?;
            b.wgmma_wait(1).through(sums)
        })?;
        keep_all(b, b.wgmma_wait(0).release(sums)?, out)
    });
    all.iter().for_each(|ptx| assert_stores_follow("wgmma.wait_group", ptx));
}

#[test]
fn pending_vectors_are_carried_lane_by_lane_and_released_in_their_shape() {
    let context = nvvm_ops::context();
    let module = module(&context, "sm_103a");
    let either = module.function("either").signature::<(Ptr<Tensor>, I1), Awaited<Tcgen05Wait, Vector<2, I32>>>();
    let either = either.body(|b, (rows, flag)| {
        b.if_(flag, |b| b.return_(b.tcgen05_ld(rows, TmemShape::S16x128b, 1).start()?))?;
        b.tcgen05_ld(rows, TmemShape::S32x32b, 2).start()
    });
    let either = either.unwrap();
    let kernel = module.kernel("k").params::<(Ptr<Tensor>, Ptr<Global>, I1)>().body(|b, (rows, out, flag)| {
        let read = |b: &_, kind| reduce_row(b, rows.value(), kind);
        let loaded = b.if_else(flag, |b| read(b, MinMax::Max), |b| read(b, MinMax::Min))?;
        let loaded = b.while_(loaded, |b, _| super::below(b, b.clock().build()?, 9), |b, _| read(b, MinMax::Max))?;
        let loaded = b
            .for_(0, 2, 1)
            .fold(loaded, |b, _, old| b.if_(flag, |b| b.break_(old)).and_then(|()| read(b, MinMax::Min)))?;
        let other = b.invoke(&either, (rows, flag))?;
        let ((values, reduced), other) = b.tcgen05_wait(TmemAccess::Load).release((loaded, other))?;
        keep(b, other, out.value());
        assert!(format!("{values:?}").contains("vector<4xf32>"));
        keep(b, reduced, out.value());
        show(b, values, out.value())
    });
    kernel.unwrap();
    both_ways(module).iter().for_each(|ptx| assert_stores_follow("tcgen05.wait", ptx));
}

#[test]
fn a_read_before_the_wait_is_found_through_a_helper_and_an_early_return() {
    type Accumulator = Awaited<WgmmaWait, Struct<4, F32>>;
    for reads_early in [false, true] {
        let context = nvvm_ops::context();
        let module = module(&context, "sm_90a");
        let step =
            module.function("step").signature::<(Accumulator, I1), (I1, Accumulator)>().body(|b, (sums, flag)| {
                let sums = multiply(b, sums)?;
                b.if_(flag, |b| b.return_((true, sums)))?;
                Ok((false, multiply(b, sums)?))
            });
        let step = step.unwrap();
        add_kernel(&module, |b, (out, _, flag)| {
            let (_, sums) = b.invoke(&step, (zeros(b)?, flag))?;
            if reads_early {
                // An unknown call might hold the wait, but the driver's does not.
                b.printf("started\n", ())?;
                keep_all(b, sums.in_flight(), out)?;
            }
            keep_all(b, b.wgmma_wait(0).release(sums)?, out)
        })
        .unwrap();
        if reads_early {
            let error = module.compile_to_ptx().unwrap_err();
            assert!(error.kind() == ErrorKind::Ir && error.message().contains("before `wgmma.wait"), "{error}");
        } else {
            both_ways(module).iter().for_each(|ptx| assert_stores_follow("wgmma.wait_group", ptx));
        }
    }
}

#[test]
fn an_exit_or_a_print_cannot_pass_a_pending_value_off_as_ready() {
    let message = "`break_` gives a pending value where the loop carries a ready one";
    assert_refused(ErrorKind::Argument, message, |b, (_, n, _)| {
        let first = b.pack(&[0.0_f32; 4])?;
        b.for_(0, n, 1).fold(first, |b, _, sums| b.break_(multiply(b, sums.into())?).map(|()| sums)).map(drop)
    });
    assert_refused(ErrorKind::Argument, "`%f` cannot print a pending value", |b, _| b.printf("%f", zeros(b)?));
}
