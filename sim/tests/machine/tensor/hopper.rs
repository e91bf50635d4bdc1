//! The products of a warpgroup.

use super::*;
use nvvm_sim::Kind;

const FENCE: &str = "wgmma.fence.sync.aligned;";
const COMMIT: &str = "wgmma.commit_group.sync.aligned;";
const WAIT: &str = "wgmma.wait_group.sync.aligned 0;";
const MULTIPLY: &str = "wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {d0, d1, d2, d3, d4, d5, d6, d7},";

/// B is transposed and has no swizzle. The product is made twice, and negated the second time, and then once more.
fn product() -> Case {
    let transposed = (B_START / 16) | (256 / 16) << 16 | (128 / 16) << 32;
    let body = format!(
        "add.u64 left, base, {SWIZZLED};  add.u64 right, base, {transposed};
        {FENCE}  {MULTIPLY} left, right, 0, 1, 1, 0, 1;  {MULTIPLY} left, right, 1, -1, 1, 0, 1;
        {MULTIPLY} left, right, 1, 1, 1, 0, 1;  {COMMIT}  {WAIT}
        {STORE_RESULTS}"
    );
    let across = |column: usize, k: usize| B_START + k / 8 * 256 + column / 8 * 128 + k % 8 * 16 + column % 8 * 2;
    filled("sm_90a", 128, &body).with_matrix([64, 16], Format::F16, a, swizzled).with_matrix(
        [16, 16],
        Format::F16,
        b,
        across,
    )
}

fn sum(index: usize) -> f32 {
    let (row, column) = place_of_sum(index);
    dot(row, column, 16)
}

#[test]
fn descriptors_lay_the_matrices_out() {
    product().gives_results(1024, sum);
}

#[test]
fn the_sums_need_a_fence_a_commit_and_a_wait() {
    assert!(product().without(FENCE).finds(Kind::UnfinishedAsync).contains("no `wgmma.fence`"));
    for case in [product().without(COMMIT), product().without(WAIT), product().replacing("aligned 0;", "aligned 1;")] {
        assert!(case.finds(Kind::UnfinishedAsync).contains("a register is used"));
    }
    let again = |between: &str| format!("{WAIT} {between} {MULTIPLY} left, right, 0, 1, 1, 0, 1; {COMMIT} {WAIT}");
    product().replacing(WAIT, &again("")).gives_results(1024, sum);
    product().replacing(WAIT, &again("add.f32 d0, d0, d0;")).finds(Kind::UnfinishedAsync);
}

#[test]
fn lent_registers_must_not_be_written() {
    let case = product().replacing(WAIT, &format!("mov.b32 d3, 0; {WAIT}"));
    assert!(case.finds(Kind::UnfinishedAsync).contains("a register is written"));
    let from_registers = |change: &str| {
        let more = format!("{MULTIPLY} {{r0, r0, r0, r0}}, right, 1, 1, 1, 1; {COMMIT} {change}");
        product().replacing(FENCE, &format!("mov.b32 r0, 0; {FENCE}")).replacing(COMMIT, &more)
    };
    from_registers("").gives_results(1024, sum);
    from_registers("add.u32 r0, id, 1;").finds(Kind::UnfinishedAsync);
}

#[test]
fn shared_memory_is_read_through_the_async_proxy_until_the_wait() {
    product().without("fence.proxy.async;").finds(Kind::MissingProxyFence);
    // One thread may overwrite what another warp's part of the product read.
    let overwrite = "@first st.shared.u32 [start+2000], 7;";
    product().replacing(WAIT, &format!("{WAIT} {overwrite}")).gives_results(1024, sum);
    product().replacing(WAIT, &format!("bar.sync 0; {overwrite} {WAIT}")).finds(Kind::UnfinishedAsync);
    product()
        .replacing("add.u64 left, base,", "add.u64 base, base, 4000; add.u64 left, base,")
        .finds(Kind::OutOfBounds);
}
