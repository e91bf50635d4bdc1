//! Definitions and locks that users have saved still open, whole.

use crate::support::*;

const SAMPLE: &str = "tests/released/language-1";

#[test]
fn definitions_of_language_1_keep_their_meaning() {
    let ops = opgen(&["list", "--json", SAMPLE]).exits(0).json();
    assert_eq!(items(&ops).len(), 8);
    assert_eq!(named(&ops, "own.vote")["convergent"], true);
    opgen(&["explain", "rotate", "turn=right", "by=8", "clamp=true", "--defs", SAMPLE])
        .exits(0)
        .prints("shf.r.clamp.b32 res, value, value, 8;");
    opgen(&["explain", "own.load", "elem=f32", "count=2", "--defs", SAMPLE]).exits(0).prints("PTX 7.0 and sm_70");
}

#[test]
fn a_lock_of_format_1_gives_each_kind_of_fact() {
    let report = opgen(&["coverage", "--json", "--defs", SAMPLE]).json();
    let of =
        |kind: &str, list: &str| names(&items(&report["kinds"]).iter().find(|one| one["kind"] == kind).unwrap()[list]);
    assert_eq!(
        of("op", "missing"),
        ["barrier", "cp.async.bulk.tensor.prefetch", "mbarrier.arrive", "read.ptx.sreg.clock"]
    );
    assert_eq!(of("operand", "reached"), ["nanosleep:duration", "vote.sync:mask", "vote.sync:pred"]);
    assert_eq!(of("case", "missing"), ["reduction:and", "reduction:or", "reduction:popc", "vote_sync_kind:ballot"]);
    assert_eq!(of("intrinsic", "reached"), ["llvm.nvvm.nanosleep", "llvm.nvvm.vote.any.sync"]);
}
