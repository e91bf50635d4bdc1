//! Loads, stores, fences and the other ops that reach or order memory.

use crate::support::{keep, kernel, ptx_as_built, target};
use nvvm_model::op::{Search, Variant};
use nvvm_ops::{
    CancelQuery, EffectSet, GpuModule, L1Eviction, MemScope, OpKind, Resource, Scalar, context, prelude::*, registry,
};
use nvvm_proof::Grid;
use std::collections::HashSet;

fn effects(op: &str, fields: &[(&str, &str)]) -> EffectSet {
    let query = registry().get(op).unwrap().query();
    fields.iter().fold(query, |query, (field, value)| query.with(field, *value).unwrap()).effects()
}

#[test]
fn a_relaxed_cluster_arrival_keeps_its_place_beside_fences() {
    let arrive = OpKind::ClusterArriveRelaxed.info().effects();
    for fence in ["fence", "membar", "fence_mbarrier_init", "fence_sync_restrict", "fence_proxy", "mbarrier_init"] {
        assert!(arrive.conflicts_with(effects(fence, &[])), "{fence}");
    }
    assert!(!arrive.conflicts_with(EffectSet::reading(Resource::Global)), "it orders no plain load");
}

#[test]
fn ops_that_wait_for_other_threads_keep_their_order() {
    let barriers = ["sync_threads", "barrier", "barrier_arrive", "cluster_arrive_relaxed", "cluster_wait"];
    let others = ["mbarrier_arrive", "mbarrier_try_wait", "sync_warp"];
    for other in barriers.iter().chain(&others) {
        assert!(effects("setmaxregister", &[]).conflicts_with(effects(other, &[])), "{other}");
    }
    for barrier in barriers {
        for exchange in ["shfl_sync", "vote_sync", "elect_sync", "redux_sync"] {
            assert!(effects(barrier, &[]).conflicts_with(effects(exchange, &[])), "{barrier} and {exchange}");
        }
    }
}

#[test]
fn only_an_acquire_or_a_release_orders_other_memory() {
    let store_to_shared = EffectSet::writing(Resource::Shared);
    for op in ["ld_acquire", "st_release"] {
        let variants = Search::new(registry().get(op).unwrap()).all();
        assert!(variants.iter().all(|variant| variant.effects().writes(Resource::Local)), "{op}");
    }
    assert!(!effects("ld_relaxed", &[]).writes(Resource::Memory) && !effects("ld_relaxed", &[]).is_mergeable());
    assert!(effects("ld", &[("cache", "cg")]).is_mergeable() && !effects("ld", &[("cache", "cv")]).is_mergeable());
    assert!(!effects("ld_readonly", &[]).conflicts_with(store_to_shared));
}

#[test]
fn what_is_undefined_for_some_operands_is_pure_but_not_speculatable() {
    assert!(effects("cluster_query_cancel", &[("query", "is_canceled")]).is_speculatable());
    let block_x = effects("cluster_query_cancel", &[("query", "first_block_x")]);
    for partial in [block_x, effects("cluster_query_first_block", &[]), effects("create_policy", &[])] {
        assert!(partial.is_pure() && partial.is_removable() && !partial.is_speculatable(), "{partial}");
    }
    assert_eq!(block_x.to_string(), "pure, partial");

    let context = context();
    let module = kernel(&context, "sm_100", &["i128", "!llvm.ptr<1>"], |b, p| {
        keep(b, b.cluster_query_cancel(p[0], CancelQuery::FirstBlockX).build()?, p[1]);
        Ok(())
    });
    // LLVM calls the dialect op's intrinsic speculatable.
    let ir = module.unwrap().module().as_operation().to_string();
    assert!(ir.contains("has_side_effects") && !ir.contains("nvvm.clusterlaunchcontrol"), "{ir}");
}

#[test]
fn a_tensor_map_in_a_parameter_is_prefetched_once() {
    let context = context();
    for param in [false, true] {
        let module = GpuModule::new(&context, &registry(), target("sm_90")).unwrap();
        let kernel = module.kernel("k").grid_constant(128, 64);
        kernel.body(|b, p| b.prefetch(p[0]).tensormap(true).param(param).build()).unwrap();
        let ptx = ptx_as_built(&module);
        assert_eq!(ptx.matches("prefetch.").count(), 1, "{ptx}");
        assert!(!ptx.contains(".local"), "the map was copied: {ptx}");
    }
}

#[test]
fn the_everyday_accesses_are_one_call_each() {
    let context = context();
    let module = kernel(&context, "sm_80", &["!llvm.ptr<1>"; 2], |b, p| {
        let flag = b.ld_acquire(p[0], Scalar::U32).build()?;
        let data = b.ld(p[1], Scalar::F32).lanes(4).l1(L1Eviction::NoAllocate).build()?;
        b.st(p[0], data).build()?;
        b.st_release(p[1], flag).scope(MemScope::Sys).build()
    });
    let ptx = ptx_as_built(&module.unwrap());
    let names = [
        "ld.acquire.gpu.global.b32",
        "ld.global.L1::no_allocate.v4.b32",
        "st.global.v4.b32",
        "st.release.sys.global.b32",
    ];
    assert!(names.map(|name| ptx.find(name).unwrap_or_else(|| panic!("no {name} in {ptx}"))).is_sorted());
}

/// Each three fields' values that some variant holds together.
fn triples(variants: &[Variant]) -> HashSet<[(usize, String); 3]> {
    let mut found = HashSet::new();
    for variant in variants {
        let shown: Vec<(usize, String)> = variant.values.iter().map(ToString::to_string).enumerate().collect();
        for (third, last) in shown.iter().enumerate() {
            for (second, middle) in shown[..third].iter().enumerate() {
                found.extend(shown[..second].iter().map(|first| [first, middle, last].map(Clone::clone)));
            }
        }
    }
    found
}

#[test]
fn the_variants_tried_of_a_huge_op_hold_every_triple_and_every_target_rule() {
    let all = Search::new(OpKind::StRelease.info()).all();
    let grid = Grid::new(&all);
    let few = grid.covering(3);
    assert!(triples(&few) == triples(&all));
    assert!(few.len() * 4 < all.len(), "{} of {}", few.len(), all.len());
    let rules = |variants: &[Variant]| variants.iter().map(Variant::needs).collect::<HashSet<_>>();
    assert!(rules(&grid.covering(1)) == rules(&all));
}
