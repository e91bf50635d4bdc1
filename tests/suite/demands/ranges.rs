//! A register's `range` agrees with the launch.

use super::{assembled, module, refused};
use nvvm_ops::{context, kernel::*};

#[test]
fn a_range_holds_all_that_the_launch_gives() {
    let context = context();
    let module = module(&context, "sm_90");
    let built = module.kernel("k").threads([256, 2, 1]).cluster([2, 2, 1]).body(|b, _| {
        refused(b.tid_x().range(0..128).build(), "includes 0..256");
        refused(b.tid_x().range(1..256).build(), "is 0 in some thread");
        refused(b.tid_y().range(0..1).build(), "includes 0..2");
        refused(b.ntid_x().range(1..256).build(), "includes 256..257");
        refused(b.laneid().range(0..16).build(), "includes 0..32");
        refused(b.warpsize().range(0..32).build(), "is 32");
        refused(b.ctaid_x().range(0..1).build(), "includes 0..2");
        refused(b.clusterid_y().range(1..4).build(), "is 0");
        refused(b.cluster_ctarank().range(0..2).build(), "includes 0..4");
        refused(b.cluster_nctaid_z().range(2..3).build(), "includes 1..2");
        b.tid_x().range(0..256).build()?;
        b.tid_z().range(0..1).build()?;
        b.ntid_y().range(2..3).build()?;
        b.cluster_nctarank().range(1..5).build().map(drop)
    });
    built.unwrap();
    // The launch may have fewer threads than the limit.
    let built = module.kernel("at_most").max_threads([256, 1, 1]).body(|b, _| {
        refused(b.ntid_x().range(512..1025).build(), "every launch");
        b.laneid().range(0..16).build()?;
        b.tid_x().range(0..128).build().map(drop)
    });
    built.unwrap();
    assembled(&module);
}

#[test]
fn a_range_in_a_helper_is_held_against_each_kernel_that_calls_it() {
    let context = context();
    let module = module(&context, "sm_80");
    let index = module.function("index").signature::<(), I32>().body(|b, ()| b.tid_x().range(0..128).build()).unwrap();
    let outer = module.function("outer").body(|b, _| b.invoke(&index, ()).map(|_| None)).unwrap();
    let calling =
        |name, threads| module.kernel(name).threads([threads, 1, 1]).body(|b, _| b.call(&outer, &[]).map(drop));
    calling("small", 128).unwrap();
    refused(calling("large", 256), "in `outer`, `read.ptx.sreg.tid.x` cannot have `range` = 0..128");
}
