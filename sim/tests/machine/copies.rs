//! Copies of a tensor's boxes.

use crate::support::{Case, WORDS, kernel};
use nvvm_sim::{Argument, Buffer, Kind, MapElement, TensorMap};

const WAIT: &str = "wait: mbarrier.try_wait.parity.shared.b64 p, [full], 0;  @!p bra wait;";

/// `map` is a map of a tensor with 12 rows of 40 words, each of which holds 100 times its row plus its column.
fn with_map(threads: u32, body: &str, box_dims: [u32; 2], swizzle: u32) -> Case {
    let mut case = kernel(threads, &format!(".reg .b64 map;  cvta.param.u64 map, given;  {body}"));
    let words = (0..12).flat_map(|row| (0..40).map(move |column| 100 * row + column));
    let map = TensorMap {
        element: MapElement::U32,
        dims: vec![40, 12],
        strides: vec![160],
        box_dims: box_dims.into(),
        swizzle,
    };
    case.launch.buffers.push(Buffer {
        name: "tensor".into(),
        bytes: words.flat_map(u32::to_le_bytes).collect(),
        is_written: true,
    });
    case.launch.arguments.push(Argument::TensorMap(1, map));
    case.replacing("buffer)", "buffer, .param .align 64 .b8 given[128])")
}

/// Loads a box of 8 rows, and gives shared memory as it then is.
fn load(columns: u32, swizzle: u32, [x, y]: [i32; 2]) -> Case {
    let body = format!(
        "@first mbarrier.init.shared.b64 [full], 1;  bar.sync 0;  @first mbarrier.arrive.expect_tx.shared.b64 _, [full], {};
        @first cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [map, {{{x}, {y}}}], [full];
        {WAIT}  ld.shared.u32 x, [cell];  st.global.u32 [own], x;",
        32 * columns
    );
    with_map(8 * columns, &body, [columns, 8], swizzle)
}

#[test]
fn a_box_is_zero_outside_its_tensor() {
    let wanted = (-2..6).flat_map(|row| {
        (36..44).map(move |column| if row < 0 || column >= 40 { 0 } else { 100 * row as u32 + column })
    });
    load(8, 0, [36, -2]).gives(&Vec::from_iter(wanted));
}

#[test]
fn a_swizzle_permutes_chunks_of_16_bytes() {
    // The first column of each chunk, as in the ISA's figures, from the second stretch of 128 bytes on.
    let cases: [(u32, &[u32]); 3] = [
        (32, &[404, 400, 504, 500]),
        (64, &[204, 200, 212, 208, 304]),
        (128, &[104, 100, 112, 108, 120, 116, 128, 124, 208, 212, 200]),
    ];
    for (swizzle, firsts) in cases {
        let (_, words) = load(swizzle / 4, swizzle, [0, 0]).run(0).unwrap();
        assert_eq!(Vec::from_iter(words[32..].iter().step_by(4).take(firsts.len()).copied()), firsts, "{swizzle}");
    }
}

#[test]
fn a_box_needs_its_alignment_its_wait_and_all_its_bytes() {
    load(8, 0, [0, 0]).replacing("bytes [tile]", "bytes [tile+64]").finds(Kind::Misaligned);
    load(8, 0, [1, 0]).finds(Kind::Misaligned);
    load(8, 0, [0, 0]).replacing("[full], 256", "[full], 128").finds(Kind::Deadlock);
    let (report, _) = load(8, 0, [0, 0]).without(WAIT).run(0).unwrap();
    assert!(report.errors().any(|finding| [Kind::UnfinishedAsync, Kind::DataRace].contains(&finding.kind)));
}

#[test]
fn a_reduction_adds_only_inside_its_tensor() {
    let body = "st.shared.u32 [cell], 1;  fence.proxy.async;  bar.sync 0;  @!first ret;
        cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [map, {4, 1}], [tile];
        cp.async.bulk.commit_group;  cp.async.bulk.wait_group 0;";
    let mut case = with_map(32, body, [8, 4], 0).blocks(3);
    let map =
        TensorMap { element: MapElement::U32, dims: vec![6, 2], strides: vec![32], box_dims: vec![8, 4], swizzle: 0 };
    case.launch.arguments[1] = Argument::TensorMap(0, map);
    let mut wanted = vec![0; WORDS];
    wanted[12..14].fill(3);
    case.gives(&wanted);
}

#[test]
fn a_multicast_reaches_each_block_of_its_mask() {
    let body = format!(
        "mbarrier.init.shared.b64 [full], 1;  mbarrier.arrive.expect_tx.shared.b64 _, [full], 16;
        barrier.cluster.arrive;  barrier.cluster.wait;  setp.eq.u32 q, block, 1;
        @q cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [tile], [map, {{4, 3}}], [full], 7;
        {WAIT}  mad.lo.u32 cell, block, 4, cell;  ld.shared.u32 x, [cell];  mad.wide.u32 at, block, 4, out;  st.global.u32 [at], x;"
    );
    let case = || with_map(1, &body, [4, 1], 0).cluster(3);
    case().gives(&[304, 305, 306]);
    // The peers' mbarriers are then set up in time, but nothing says so.
    case().replacing("cluster.arrive;", "cluster.arrive.relaxed;").finds(Kind::DataRace);
}

#[test]
fn a_map_that_the_kernel_wrote_needs_its_fence_and_a_store_its_wait() {
    let (fence, wait) = ("fence.proxy.tensormap::generic.acquire.gpu [at], 128;", "cp.async.bulk.wait_group.read 0;");
    let body = format!(
        "mad.wide.u32 at, id, 4, map;  ld.u32 x, [at];  st.shared.u32 [cell], x;  fence.proxy.async;  bar.sync 0;  add.u64 at, out, 1024;
        tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [at], [tile], 128;  {fence}
        @first cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [at, {{0, 0}}], [tile];  cp.async.bulk.commit_group;  {wait}"
    );
    let case = || with_map(32, &body, [4, 1], 0);
    let kinds = |case: Case| Vec::from_iter(case.run(0).unwrap().0.findings.iter().map(|finding| finding.kind));
    assert_eq!(kinds(case()), []);
    assert_eq!(kinds(case().without(fence)), [Kind::MissingProxyFence]);
    assert_eq!(kinds(case().without(wait)), [Kind::UnfinishedAsync]);
}

#[test]
fn a_map_must_fit_its_buffer_and_the_drivers_rules() {
    with_map(1, "", [3, 1], 0).is_refused("a row of the box must be a multiple of 16 bytes");
    with_map(1, "", [16, 1], 32).is_refused("must fit its swizzle");
    let mut case = with_map(1, "", [4, 1], 0);
    case.launch.buffers[1].bytes.truncate(1000);
    case.is_refused("the tensor takes 1920 bytes, and its buffer has 1000");
}
