//! Waits that end, and waits that do not.

use crate::support::kernel;
use nvvm_sim::Kind;

const LOCKED_SUM: &str = "
    lock: atom.acquire.gpu.global.cas.b32 x, [out], 0, 1;  setp.ne.u32 p, x, 0;  @p bra lock;
    ld.global.u32 x, [out+4];  add.u32 x, x, 1;  st.global.u32 [out+4], x;
    st.release.gpu.global.u32 [out], 0;";

#[test]
fn lanes_of_one_warp_take_a_spin_lock_in_turn() {
    kernel(40, LOCKED_SUM).blocks(3).gives(&[0, 120]);
}

#[test]
fn a_lock_needs_its_acquire_its_release_and_its_scope() {
    for (old, new) in [
        (".acquire", ".relaxed"),
        (".release", ".relaxed"),
        ("st.release.gpu", "st.release.cta"),
        ("acquire.gpu", "acquire.cta"),
    ] {
        kernel(1, LOCKED_SUM).blocks(2).replacing(old, new).finds(Kind::DataRace);
    }
}

#[test]
fn blocks_wait_for_one_that_starts_later() {
    let body = "setp.eq.u32 p, block, 19;  @p st.relaxed.gpu.global.u32 [out], 1;
        wait: ld.relaxed.gpu.global.u32 x, [out];  setp.eq.u32 p, x, 0;  @p bra wait;  red.global.add.u32 [out+4], 1;";
    kernel(1, body).blocks(20).gives(&[1, 20]);
    let said = kernel(1, body).blocks(19).finds(Kind::Deadlock);
    assert!(said.contains("waits for byte 0 of `out` to change (19 threads"), "{said}");
}

#[test]
fn a_deadlock_shows_what_its_mbarrier_lacks() {
    let said = kernel(
        64,
        "@first mbarrier.init.shared.b64 [full], 3;  bar.sync 0;  @first mbarrier.arrive.expect_tx.shared.b64 _, [full], 48;
        wait: mbarrier.try_wait.parity.shared.b64 p, [full], 0;  @!p bra wait;",
    )
    .finds(Kind::Deadlock);
    assert!(said.contains("its phase 0 lacks 2 of 3 arrivals and 48 bytes (64 threads"), "{said}");
}

#[test]
fn a_warp_gets_only_the_registers_that_others_release() {
    let case = |most: u32| {
        let body = format!(
            "setp.lt.u32 p, id, 128;  @p setmaxnreg.dec.sync.aligned.u32 40;  @!p setmaxnreg.inc.sync.aligned.u32 {most};  bar.sync 0;"
        );
        kernel(256, &body).replacing("buffer) {", "buffer) .maxnreg 128 {")
    };
    case(216).gives(&[]);
    assert!(case(224).finds(Kind::Deadlock).contains("more registers"));
}

#[test]
fn an_endless_loop_ends_with_its_line() {
    let mut case = kernel(32, "again: add.u32 id, id, 1;  bra again;");
    case.options.max_steps = 100_000;
    assert_eq!(case.is_refused("no block finished").location().unwrap().line, 10);
}

#[test]
fn a_seed_decides_the_order() {
    let case = kernel(256, "atom.global.add.u32 x, [out], 1;  st.global.u32 [own+4], x;").blocks(1);
    let tickets = |seed: u64| case.run(seed).unwrap().1;
    assert_eq!(tickets(1), tickets(1));
    assert_ne!(tickets(1), tickets(2));
}

#[test]
fn a_cancelled_block_never_starts() {
    kernel(
        1,
        ".reg .b128 response;  mov.u32 y, 0;  mbarrier.init.shared.b64 [full], 1;
        work: mad.wide.u32 at, block, 4, out;  red.global.add.u32 [at], 1;
        mbarrier.arrive.expect_tx.shared.b64 _, [full], 16;
        clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 [tile], [full];
        wait: mbarrier.try_wait.parity.shared.b64 p, [full], y;  @!p bra wait;  xor.b32 y, y, 1;
        ld.shared.b128 response, [tile];  clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 p, response;  @!p ret;
        clusterlaunchcontrol.query_cancel.get_first_ctaid::x.b32.b128 block, response;  bra work;",
    )
    .blocks(9)
    .gives(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 0]);
}
