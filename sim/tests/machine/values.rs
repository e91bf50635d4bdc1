//! What memory, calls and exchanges between lanes give.

use crate::support::{kernel, module};

#[test]
fn a_narrow_load_is_extended_as_its_type_says() {
    kernel(
        1,
        "st.shared.u32 [tile], 0x8001ff80;
        ld.shared.s8 x, [tile];  ld.shared.u8 y, [tile];  ld.shared.b16 z, [tile+2];  st.global.v4.u32 [out], {x, y, z, 0};
        ld.shared.v2.s16 {x, y}, [tile];  st.global.v2.u32 [out+16], {x, y};
        st.global.v4.u8 [out+24], {x, y, 3, 4};",
    )
    .gives(&[0xffff_ff80, 0x80, 0x8001, 0, 0xffff_ff80, 0xffff_8001, 0x0403_0180]);
}

#[test]
fn a_generic_address_leads_back_to_its_window() {
    module(
        1,
        ".const .u32 table[2][2] = {{1}, {3, 4}};  .global .u64 pointer = generic(table) + 8;",
        ".local .b32 stack[2];
        cvta.local.u64 at, stack;  st.u32 [at+4], 5;  ld.local.u32 x, [stack+4];
        cvta.shared.u64 at, tile;  st.u32 [at], 6;  ld.shared.u32 y, [tile];  isspacep.shared p, at;  isspacep.global q, at;
        ld.global.u64 at, [pointer];  ld.u32 z, [at];  st.global.v4.u32 [out], {x, y, z, 0};
        selp.u32 x, 1, 0, p;  selp.u32 y, 1, 0, q;  st.global.v2.u32 [out+16], {x, y};",
    )
    .gives(&[5, 6, 3, 0, 1, 0]);
}

#[test]
fn atomics_on_one_address_take_turns() {
    let body = "atom.global.add.u32 x, [out], 1;  red.global.max.u32 [out+4], x;  red.global.inc.u32 [out+8], 6;
        red.global.add.f32 [out+12], 0.5;  atom.global.cas.b32 x, [out+16], 0, 9;";
    kernel(50, body).blocks(2).gives(&[100, 99, 100 % 7, 50f32.to_bits(), 9]);
}

#[test]
fn shuffles_follow_their_segments() {
    let shuffle =
        |text: &str| kernel(8, &format!("shfl.sync.{text}, 0xff;  @!p add.u32 x, x, 100;  st.global.u32 [own], x;"));
    shuffle("up.b32 x|p, id, 1, 0x1c00").gives(&[100, 0, 1, 2, 104, 4, 5, 6]);
    shuffle("down.b32 x|p, id, 2, 0x1c1f").gives(&[2, 3, 102, 103, 6, 7, 106, 107]);
    shuffle("idx.b32 x|p, id, 5, 0x1c1f").gives(&[1, 1, 1, 1, 5, 5, 5, 5]);
    shuffle("bfly.b32 x|p, id, 3, 31").gives(&[3, 2, 1, 0, 7, 6, 5, 4]);
}

#[test]
fn lanes_meet_from_different_branches_and_do_not_wait_for_those_that_exit() {
    kernel(
        5,
        "setp.eq.u32 p, id, 4;  @p ret;  setp.lt.u32 p, id, 2;  @p bra low;
        redux.sync.add.u32 x, id, -1;  bra done;
        low: redux.sync.add.u32 x, 10, -1;
        done: vote.sync.ballot.b32 y, p, -1;  mad.lo.u32 x, y, 100, x;  st.global.u32 [own], x;",
    )
    .gives(&[325, 325, 325, 325, 0]);
}

#[test]
fn lanes_come_together_after_a_branch_that_lies_out_of_line() {
    kernel(32, "@first bra cold;  back: activemask.b32 x;  st.global.u32 [own], x;  ret;  cold: bra back;")
        .gives(&[u32::MAX; 32]);
}

#[test]
fn a_barrier_counts_votes() {
    kernel(96, "setp.lt.u32 p, id, 40;  bar.red.popc.u32 x, 1, p;  barrier.red.and.pred q, 2, 96, !p;  @!q st.global.u32 [own], x;").gives(&[40; 96]);
}

#[test]
fn each_lane_recurses_to_its_own_depth_through_a_pointer() {
    let triangle = ".func (.reg .b32 sum) triangle(.reg .b32 n) {
        .reg .pred done;  .reg .b32 less;  mov.u32 sum, 0;  setp.eq.u32 done, n, 0;  @done ret;
        sub.u32 less, n, 1;  call (sum), triangle, (less);  add.u32 sum, sum, n; }";
    let body = "mov.u64 at, triangle;  shape: .callprototype (.reg .b32 _) _ (.reg .b32 _);  call (x), at, (id), shape;  st.global.u32 [own], x;";
    module(5, triangle, body).gives(&[0, 1, 3, 6, 10]);
}

#[test]
fn a_kernel_prints() {
    let format = Vec::from_iter(b"%3d %.2f %llx %c%%\n\0".map(|byte| byte.to_string())).join(", ");
    let before = format!(
        ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);  .global .b8 text[] = {{{format}}};"
    );
    let body = ".local .align 8 .b8 values[32];  .param .b64 a;  .param .b64 b;  .param .b32 count;
        st.local.u32 [values], -4;  st.local.f64 [values+8], 0.125;  st.local.u64 [values+16], 0xabcdef0123;  st.local.u32 [values+24], 65;
        cvta.global.u64 at, text;  st.param.b64 [a], at;  cvta.local.u64 at, values;  st.param.b64 [b], at;
        call.uni (count), vprintf, (a, b);";
    assert_eq!(module(1, &before, body).run(0).unwrap().0.printed, " -4 0.12 abcdef0123 A%\n");
}

#[test]
fn a_block_reads_its_peer() {
    kernel(
        1,
        "add.u32 x, block, 7;  st.shared.u32 [tile], x;  barrier.cluster.arrive;  barrier.cluster.wait;
        xor.b32 y, block, 1;  mapa.shared::cluster.u32 z, cell, y;  ld.shared::cluster.u32 x, [z];
        mad.wide.u32 at, block, 4, out;  st.global.u32 [at], x;  barrier.cluster.arrive;  barrier.cluster.wait;",
    )
    .cluster(2)
    .gives(&[8, 7]);
}

#[test]
fn a_bulk_store_takes_its_size_in_either_width() {
    for size in
        ["mov.u32 y, 8;  st.bulk.shared::cta [tile], y, 0;", "mov.u64 at, 8;  st.bulk.shared::cta [tile], at, 0;"]
    {
        let copy =
            "ld.shared.v2.u32 {x, y}, [tile];  ld.shared.u32 z, [tile+8];  st.global.v4.u32 [out], {x, y, z, z};";
        kernel(1, &format!("st.shared.v4.u32 [tile], {{1, 2, 3, 4}};  {size}  {copy}")).gives(&[0, 0, 3]);
    }
}
