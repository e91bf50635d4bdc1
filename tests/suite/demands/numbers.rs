//! A Rust number keeps its value, or is refused.

use super::{GLOBAL, ptx_of, refused, stored};
use crate::support::keep;
use nvvm_ops::{AtomicKind, IntTest, ReduxKind, Scalar, Signedness, kernel::*};

#[test]
fn a_distance_too_large_for_its_type_takes_a_wider_one() {
    let ptx = ptx_of("sm_80", &[GLOBAL], |b, p| {
        let places = [b.offset(p[0], 3_000_000_000_u32)?, b.element(p[0], u32::MAX, ty::F32)?, b.offset(p[0], 200_u8)?];
        for place in places.into_iter().chain([b.element(p[0], -3, ty::I16)?, b.offset(p[0], 5_usize)?]) {
            keep(b, b.sub(b.ptr_to_int(place, ty::I64)?, b.ptr_to_int(p[0], ty::I64)?)?, p[0]);
        }
        keep(b, b.convert_signed(200_u8, ty::I64)?, p[0]);
        keep(b, b.convert_signed(3_000_000_000_u32, ty::I64)?, p[0]);
        refused(b.offset(p[0], u64::MAX), "`bytes` = 18446744073709551615");
        Ok(())
    });
    assert_eq!(stored(&ptx), [3_000_000_000, 4 * i64::from(u32::MAX), 200, -6, 5, 200, 3_000_000_000]);
}

#[test]
fn a_number_must_fit_the_sign_that_its_op_reads() {
    ptx_of("sm_80", &[GLOBAL, "i16", "i32", "i64", "f32"], |b, p| {
        let (short, word, long) = (p[1], p[2], p[3]);
        refused(b.smin(short, 40_000), "may be -32768..=32767");
        refused(b.smax(40_000, short), "`a` = 40000");
        refused(b.sdiv(word, 1_u32 << 31), "signed i32");
        refused(b.srem(long, u64::MAX), "signed i64");
        refused(b.icmp(short, 40_000, IntTest::Slt), "signed i16");
        refused(b.abs(200_u8), "signed i8");
        refused(b.powi(p[4], u32::MAX), "`power`");
        refused(b.umin(short, -1), "may be 0..=65535");
        refused(b.udiv(long, -2), "unsigned i64");
        refused(b.icmp(word, -1_i64, IntTest::Ult), "unsigned i32");
        refused(b.add(word, u64::MAX), "fits in i32");
        refused(b.for_i64(0, u64::MAX, 1).each(|_, _| Ok(())), "`end` = 18446744073709551615");
        refused(b.mul_hi(word, u32::MAX, Signedness::Signed).build(), "signed i32");
        refused(b.atom(p[0], u32::MAX, AtomicKind::Max, Scalar::S32).build(), "signed i32");
        refused(b.redux_sync(-1, u32::MAX, ReduxKind::Min).build(), "signed i32");

        b.umin(short, 40_000)?;
        b.umin(word, -1)?;
        b.smin(short, -32768)?;
        b.udiv(long, u64::MAX)?;
        b.udiv(word, b.constant(u32::MAX)?)?;
        b.icmp(short, 40_000, IntTest::Eq)?;
        b.and(short, 0xff00)?;
        b.atom(p[0], -1, AtomicKind::Add, Scalar::U32).build().map(drop)
    });
}

#[test]
fn a_float_is_never_rounded_to_zero() {
    ptx_of("sm_80", &["f16", "bf16", "f32"], |b, p| {
        refused(b.add(p[0], 1e-8), "`b` = 1e-8");
        refused(b.max(-1e-8_f32, p[0]), "`a` = -1e-8");
        refused(b.mul(p[1], 1e-41), "rounded to zero");
        refused(b.mul(p[2], 1e-46_f64), "rounded to zero");
        refused(b.if_else(true, |_| Ok(p[0]), |_| Ok(1e-8)), "must fit");
        b.add(p[0], 6e-8)?;
        b.add(p[0], -0.0)?;
        b.mul(p[1], 1e-8).map(drop)
    });
}

#[test]
fn a_constant_zero_divides_nothing() {
    ptx_of("sm_80", &["i32", "i64", "vector<2xi32>"], |b, p| {
        refused(b.sdiv(p[0], b.constant(0)?), "divided by zero");
        refused(b.urem(p[1], b.zero(ty::I64)?), "divided by zero");
        refused(b.udiv(p[2], b.vector(&[0, 3])?), "divided by zero");
        b.udiv(p[2], b.with_lane(b.vector(&[0, 3])?, 0, 2)?)?;
        b.sdiv(p[0], b.constant(7)?)?;
        // A count that starts at zero may well be tested first.
        b.for_(0, p[0], 1).fold(0_i32, |b, _, count| {
            b.if_(b.icmp(count, 0, IntTest::Ne)?, |b| b.sdiv(p[0], count).map(drop))?;
            b.add(count, 1)
        })?;
        Ok(())
    });
}
