//! How each GPU rounds. Every element of A is the same, and so is every element of B.

use crate::support::kernel;

/// The first register of `op`'s result. `d` stands for its sums, `a` for a register of A, and `b` for one of B.
#[track_caller]
fn check(target: &str, op: &str, [a, b, c]: [u32; 3], wanted: u32) {
    let body = format!(
        ".reg .b32 a, b, c, d<4>;  mov.b32 a, {a};  mov.b32 b, {b};  mov.b32 c, {c};  mov.b32 x, 0x38403c00;
        mma.sync.aligned.{op};  st.u32 [own], d0;"
    );
    kernel(32, &body).replacing("sm_100a", target).gives(&[wanted]);
}

const ONE: u32 = 0x3f80_0000;
const HALVES: &str = "m16n8k16.row.col.f32.f16.f16.f32 {d0, d1, d2, d3}, {a, a, a, a}, {b, b}, {c, c, c, c}";

#[test]
fn terms_are_cut_below_the_largest() {
    // Sixteen products of 2^-25 meet a one.
    let inputs = [0x0c00_0c00, 0x0800_0800, ONE];
    check("sm_80", HALVES, inputs, ONE);
    check("sm_90", HALVES, inputs, ONE + 4);
    check("sm_90", HALVES, [0x0800_0800, 0x0800_0800, ONE], ONE);
}

#[test]
fn sums_of_f32_are_rounded_to_zero_and_those_of_f16_to_the_nearest() {
    // The sum lies halfway between two floats, of which the larger is even.
    check("sm_90", HALVES, [0x0c00_0c00, 0x0800_0800, 0x3fff_ffff], 0x4000_0001);
    let halves = "m16n8k8.row.col.f16.f16.f16.f16 {d0, d1}, {a, a}, {b}, {c, c}";
    // Eight products of 3 * 2^-15 are three quarters of the last place of a one.
    check("sm_80", halves, [0x3c00_3c00, 0x0600_0600, 0x3c00_3c00], 0x3c01_3c01);
    check("sm_80", halves, [0x7800_7800, 0x3c00_3c00, 0], 0x7c00_7c00);
}

#[test]
fn infinities_nans_and_zeros() {
    check("sm_80", HALVES, [0xfc00_3c00, 0x3c00_3c00, ONE], 0xff80_0000);
    check("sm_80", HALVES, [0x7c00_3c00, 0x0000_3c00, ONE], 0x7fff_ffff);
    check("sm_80", HALVES, [0x7c00_3c00, 0x3c00_3c00, 0xff80_0000], 0x7fff_ffff);
    check("sm_80", HALVES, [0x3c00_3c00, 0x3c00_3c00, 0xff80_0000], 0xff80_0000);
    check("sm_80", HALVES, [0x8000_8000, 0x3c00_3c00, 0x8000_0000], 0);
    check("sm_80", HALVES, [0, 0, 5], 5);
}

#[test]
fn floats_of_8_bits_keep_few_bits_on_sm_89() {
    // Thirty-two products of 2^-14.
    let op = "m16n8k32.row.col.f32.e5m2.e5m2.f32 {d0, d1, d2, d3}, {a, a, a, a}, {b, b}, {c, c, c, c}";
    for (target, wanted) in [("sm_89", ONE), ("sm_90", ONE + (1 << 14)), ("sm_120a", ONE + (1 << 14))] {
        check(target, op, [0x2020_2020, 0x2020_2020, ONE], wanted);
    }
}

#[test]
fn integers_wrap_or_saturate_and_bits_are_counted() {
    let op = |how: &str| format!("m8n8k16.row.col{how}.s32.s8.u8.s32 {{d0, d1}}, {{a}}, {{b}}, {{c, c}}");
    check("sm_80", &op(""), [u32::MAX, u32::MAX, 1 << 31], (1 << 31) - 16 * 255);
    check("sm_80", &op(".satfinite"), [u32::MAX, u32::MAX, 1 << 31], 1 << 31);
    check("sm_80", "m8n8k128.row.col.s32.b1.b1.s32.xor.popc {d0, d1}, {a}, {b}, {c, c}", [0b1110, 0b0011, 1], 13);
}

#[test]
fn blocks_take_their_own_factors() {
    // The factors are 0, 1.5, 2 and 1 for both; the elements are 1.5 and -2.
    let op = "m16n8k64.row.col.kind::mxf4nvf4.block_scale.scale_vec::4X.f32.e2m1.e2m1.f32.ue4m3
        {d0, d1, d2, d3}, {a, a, a, a}, {b, b}, {c, c, c, c}, x, {0, 1}, x, {0, 3}";
    check("sm_120a", op, [0x3333_3333, 0xcccc_cccc, ONE], (1.0 - 48.0 * 7.25f32).to_bits());
}
