//! Tensor memory, and the products that lie in it.

use super::*;
use nvvm_sim::Kind;

const LOAD: &str = "tcgen05.ld.sync.aligned.32x32b.x8.b32 {d0, d1, d2, d3, d4, d5, d6, d7}, [mine];";
const WAIT: &str = "again: mbarrier.try_wait.parity.shared.b64 p, [full], 0;  @!p bra again;";
const FREE: &str = "@leads tcgen05.dealloc.cta_group::1.sync.aligned.b32 cells, 32;";

/// Thread 0 starts `work`, and then every thread stores the first eight columns of its lane.
fn in_tensor_memory(work: &str) -> Case {
    let body = format!(
        ".reg .b32 cells, mine;  .reg .pred leads;  .shared .b32 slot;  setp.lt.u32 leads, id, 32;
        @leads tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [slot], 32;
        @first mbarrier.init.shared.b64 [full], 1;  bar.sync 1;
        ld.shared.u32 cells, [slot];  and.b32 x, id, 96;  mad.lo.u32 mine, x, 0x10000, cells;  mov.b32 z, 0;
        tcgen05.st.sync.aligned.32x32b.x8.b32 [mine], {{z, z, z, z, z, z, z, z}};  tcgen05.wait::st.sync.aligned;
        add.u64 left, base, {SWIZZLED};  add.u64 right, left, {};  bar.sync 2;
        or.b32 x, id, block;  setp.ne.u32 q, x, 0;  @q bra started;
        {work}
        tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [full];
        started: {WAIT}
        {LOAD}  tcgen05.wait::ld.sync.aligned;  bar.sync 3;
        {FREE}
        {STORE_RESULTS}",
        B_START / 16
    );
    filled("sm_100a", 128, &body).with_matrix([64, 16], Format::F16, a, swizzled).with_matrix(
        [64, 16],
        Format::F16,
        b,
        |column, k| B_START + swizzled(column, k),
    )
}

/// With 128 rows, A goes on into B.
fn multiply(m: usize, n: usize, a: &str) -> String {
    format!("tcgen05.mma.cta_group::1.kind::f16 [cells], {a}, right, {}, q;", 1 << 4 | (n / 8) << 17 | (m / 16) << 24)
}

fn tall_dot(row: usize, column: usize) -> f32 {
    let left = |k: usize| if row < 64 { a(row, k) } else { b(row - 64, k) };
    (0..16).fold(0.0, |sum, k| sum + left(k) * b(column, k)) as f32
}

#[test]
fn rows_lie_in_lanes() {
    in_tensor_memory(&multiply(128, 8, "left")).gives_results(1024, |at| tall_dot(at / 8, at % 8));
    in_tensor_memory(&multiply(64, 8, "left")).gives_results(1024, |at| match (at / 256, at / 8 % 32) {
        (quarter, lane @ ..16) => dot(16 * quarter + lane, at % 8, 16),
        _ => 0.0,
    });
    // Stationary weights spread B's columns over the lanes.
    let stationary = multiply(32, 64, "left").replace("mma", "mma.ws");
    in_tensor_memory(&stationary).gives_results(1024, |at| dot(at / 8 % 32, at / 256 * 16 + at % 8, 16));
}

#[test]
fn a_may_be_copied_and_shifted() {
    let work = "tcgen05.cp.cta_group::1.128x256b [cells+8], left;  tcgen05.shift.cta_group::1.down [cells+8];";
    let row = |lane: usize| if lane < 31 { lane + 1 } else { lane };
    in_tensor_memory(&(work.to_owned() + &multiply(128, 8, "[cells+8]")))
        .gives_results(1024, |at| tall_dot(row(at / 8), at % 8));
}

#[test]
fn a_pair_shares_the_columns_of_b() {
    let mut case = in_tensor_memory(&multiply(128, 16, "left"))
        .cluster(2)
        .replacing("bar.sync 2;", "barrier.cluster.arrive; barrier.cluster.wait;")
        .replacing("cluster.b64 [full]", "cluster.multicast::cluster.b64 [full], 3");
    case.ptx = case.ptx.replace("cta_group::1", "cta_group::2");
    case.gives_results(2048, |at| dot(at / 8 % 64, at % 8, 16));
    case.cluster(1).finds(Kind::BarrierMisuse);
}

#[test]
fn a_load_can_reduce() {
    let reduce =
        LOAD.replace("ld", "ld.red").replace("b32", "max.abs.f32").replace("[mine]", "y, [mine]") + "mov.b32 d0, y;";
    let largest = |row: usize| (0..8).map(|column| tall_dot(row, column).abs()).fold(0.0, f32::max);
    in_tensor_memory(&multiply(128, 8, "left"))
        .replacing(LOAD, &reduce)
        .gives_results(1024, |at| if at % 8 == 0 { largest(at / 8) } else { tall_dot(at / 8, at % 8) });
}

#[test]
fn every_wait_is_needed() {
    let case = || in_tensor_memory(&multiply(128, 8, "left"));
    for wait in ["tcgen05.wait::st.sync.aligned;", "tcgen05.wait::ld.sync.aligned;"] {
        case().without(wait).finds(Kind::UnfinishedAsync);
    }
    // Here the columns are freed before the other warps' loads, or while those may still run.
    let (report, _) = case().without("bar.sync 3;").run(0).unwrap();
    assert!(report.errors().any(|finding| [Kind::OutOfBounds, Kind::UnfinishedAsync].contains(&finding.kind)));
    case().replacing(WAIT, "bar.sync 4;").finds(Kind::UnfinishedAsync);
    case().without("fence.proxy.async;").finds(Kind::MissingProxyFence);
}

#[test]
fn only_allocated_and_written_cells_may_be_used() {
    let case = || in_tensor_memory(&multiply(128, 8, "left"));
    assert!(in_tensor_memory(&multiply(128, 40, "left")).finds(Kind::OutOfBounds).contains("columns 0 to 39"));
    assert!(case().replacing("x, 0x10000", "x, 0").finds(Kind::OutOfBounds).contains("lanes 0 to 31"));
    assert!(case().without(FREE).finds(Kind::BarrierMisuse).contains("has not freed 32 columns"));
    assert!(case().replacing(FREE, &FREE.repeat(2)).finds(Kind::OutOfBounds).contains("no allocation"));
    case().replacing(LOAD, &LOAD.replace("[mine]", "[mine+1]")).finds(Kind::UninitialisedRead);
    in_tensor_memory(&multiply(128, 8, "[cells+8]")).finds(Kind::UninitialisedRead);
    assert!(in_tensor_memory(&multiply(48, 8, "left")).finds(Kind::BarrierMisuse).contains("48 rows"));
    let more = "@leads tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [slot], 512;";
    assert!(case().replacing(FREE, more).finds(Kind::Deadlock).contains("free columns"));
}
