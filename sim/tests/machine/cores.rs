//! Sharing a grid between the cores changes nothing that a run reports.

use crate::support::{Case, kernel};
use nvvm_sim::Kind;

const BLOCKS: u32 = 64;

/// Each block works for long enough to be worth a core, and leaves a number in `x`. `at` is its word of the buffer.
fn grid(end: &str) -> Case {
    let body = format!(
        "mov.u32 x, block;  mov.u32 y, 0;
        again: mad.lo.u32 x, x, 3, 1;  add.u32 y, y, 1;  setp.lt.u32 p, y, 2000;  @p bra again;
        mad.wide.u32 at, block, 4, out;  {end}"
    );
    kernel(32, &body).blocks(BLOCKS)
}

/// A traced run stays on one core.
#[track_caller]
fn assert_same_on_one_core(mut case: Case) -> Case {
    for seed in 0..3 {
        let [one, all] = [true, false].map(|trace| {
            case.options.trace = trace;
            let (report, words) = case.run(seed).unwrap();
            (Vec::from_iter(report.findings.iter().map(ToString::to_string)), report.steps, report.printed, words)
        });
        assert_eq!(one, all);
    }
    case
}

#[test]
fn independent_blocks_all_leave_their_results() {
    let result = |block| (0..2000).fold(block, |x: u32, _| x.wrapping_mul(3).wrapping_add(1));
    assert_same_on_one_core(grid("@first st.global.u32 [at], x;")).gives(&Vec::from_iter((0..BLOCKS).map(result)));
}

#[test]
fn a_race_between_the_first_block_and_the_last_is_found() {
    for access in ["st.global.u32 [out], x;", "ld.global.u32 x, [out];"] {
        let end = format!("@first st.global.u32 [at], x;  setp.eq.and.u32 p, block, 63, first;  @p {access}");
        assert_same_on_one_core(grid(&end)).finds(Kind::DataRace);
    }
}

#[test]
fn a_fault_of_a_late_block_alone_is_found() {
    let late = |fault: &str| assert_same_on_one_core(grid(&format!("setp.eq.u32 p, block, 50;  @p {fault}")));
    late("st.shared.u32 [tile], id;").finds(Kind::DataRace);
    late("st.global.u32 [out+1000000], x;").finds(Kind::OutOfBounds);
}
