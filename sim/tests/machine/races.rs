//! What orders two accesses, and what an unwritten value may do.

use crate::support::kernel;
use nvvm_sim::{Kind, Severity};

/// Block 0 writes a message and raises a flag. Block 1 waits for the flag, and copies the message.
fn message(before_flag: &str, after_flag: &str) -> crate::support::Case {
    let body = format!(
        "setp.eq.u32 p, block, 0;  @!p bra reader;
        st.global.u32 [out], 42;  {before_flag}  st.relaxed.gpu.global.u32 [out+4], 1;  ret;
        reader: ld.relaxed.gpu.global.u32 x, [out+4];  setp.eq.u32 p, x, 0;  @p bra reader;
        {after_flag}  ld.global.u32 x, [out];  st.global.u32 [out+8], x;"
    );
    kernel(1, &body).blocks(2)
}

#[test]
fn fences_order_a_message_only_on_both_sides_and_at_the_right_scope() {
    let [block, cluster, device] = ["cta", "cluster", "gpu"].map(|scope| format!("fence.acq_rel.{scope};"));
    message(&device, &device).gives(&[42, 1, 42]);
    message("membar.gl;", "fence.acquire.sys;").gives(&[42, 1, 42]);
    message(&cluster, &cluster).cluster(2).gives(&[42, 1, 42]);
    for (before, after) in
        [("", &device[..]), (&device, ""), (&block, &device), (&device, &block), (&cluster, &cluster)]
    {
        message(before, after).finds(Kind::DataRace);
    }
}

#[test]
fn a_race_names_both_threads_and_their_source_lines() {
    let said = kernel(
        64,
        ".loc 1 7 3\n setp.eq.u32 p, id, 40;  @p st.global.u32 [out], 1;\n.loc 1 9 5\n @first ld.global.u32 x, [out];",
    )
    .replacing(".entry", ".file 1 \"/src/my; kernel.cu\"\n.entry")
    .finds(Kind::DataRace);
    for part in [
        "/src/my; kernel.cu:7:3, PTX line 12: block (0, 0, 0), thread (40, 0, 0) writes it",
        "kernel.cu:9:5",
        "thread (0, 0, 0) reads it",
        "bar.sync",
    ] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn a_write_must_wait_for_every_reader() {
    let body = |threads: u32| {
        format!(
            "@first st.shared.u32 [tile], 1;  bar.sync 0;  ld.shared.u32 x, [tile];
            setp.lt.u32 p, id, {threads};  @p bar.sync 1, {threads};  @first st.shared.u32 [tile], 2;"
        )
    };
    kernel(256, &body(256)).gives(&[]);
    kernel(256, &body(224)).finds(Kind::DataRace);
}

#[test]
fn neighbouring_bytes_do_not_race() {
    kernel(64, "cvt.u64.u32 at, id;  add.u64 at, at, out;  st.global.u8 [at], id;  ld.global.u8 x, [at];")
        .gives(&[0x0302_0100]);
}

#[test]
fn lanes_of_one_warp_race_without_a_warp_barrier() {
    let body = "st.shared.u32 [cell], id;  bar.warp.sync -1;  xor.b32 y, cell, 4;  ld.shared.u32 x, [y];  st.global.u32 [own], x;";
    kernel(32, body).gives(&[1, 0, 3, 2]);
    kernel(32, body).without("bar.warp.sync -1;").finds(Kind::DataRace);
    kernel(32, "st.global.u32 [out], id;").finds(Kind::DataRace);
}

#[test]
fn writes_of_one_value_are_one_warning() {
    let (report, words) = kernel(256, "st.shared.u32 [tile], 5;  ld.shared.u32 x, [tile];  st.global.u32 [own], x;")
        .blocks(1)
        .run(0)
        .unwrap();
    assert_eq!(
        Vec::from_iter(report.findings.iter().map(|finding| (finding.kind, finding.severity))),
        [(Kind::DataRace, Severity::Warning)]
    );
    assert_eq!(words[..256], [5; 256]);
}

#[test]
fn an_atomic_races_with_a_plain_access_and_outside_its_scope() {
    kernel(64, "@first st.global.u32 [out], 0;  red.global.add.u32 [out], 1;").finds(Kind::DataRace);
    kernel(1, "red.cta.global.add.u32 [out], 1;").blocks(2).finds(Kind::DataRace);
}

#[test]
fn a_block_may_not_exit_while_a_peer_reads_it() {
    let body = "st.shared.u32 [tile], 1;  barrier.cluster.arrive;  barrier.cluster.wait;
        xor.b32 y, block, 1;  mapa.shared::cluster.u32 z, cell, y;  ld.shared::cluster.u32 x, [z];";
    assert!(kernel(1, body).cluster(2).finds(Kind::DataRace).contains("may exit while a peer"));
}

#[test]
fn an_unwritten_value_matters_only_where_it_is_used() {
    let with = |use_of_x: &str| {
        kernel(1, &format!("st.shared.u16 [tile], 7;  ld.shared.u32 x, [tile];  {use_of_x}  st.global.u32 [out], y;"))
    };
    with("and.b32 y, x, 0xffff;").gives(&[7]);
    with("shl.b32 y, x, 16;").gives(&[7 << 16]);
    with("selp.b32 y, 3, x, first;").gives(&[3]);
    with("st.shared.u32 [tile+4], x;  ld.shared.u16 y, [tile+4];").gives(&[7]);
    let uses = [
        "add.u32 y, x, 1;",
        "st.shared.u32 [tile+4], x;  ld.shared.u16 y, [tile+6];",
        "setp.eq.u32 p, x, 7;  mov.u32 y, 0;  @p mov.u32 y, 1;",
    ];
    uses.into_iter().for_each(|wrong| drop(with(wrong).finds(Kind::UninitialisedRead)));
}

#[test]
fn a_sum_into_an_unwritten_buffer_is_found() {
    let mut case = kernel(1, "red.global.add.u32 [out], 1;");
    case.launch.buffers[0].is_written = false;
    case.finds(Kind::UninitialisedRead);
}

#[test]
fn without_checks_only_what_stops_a_gpu_is_found() {
    let mut case = kernel(64, "st.global.u32 [out], id;  ld.shared.u32 x, [tile];  st.global.u32 [own+-4], x;");
    case.options.checks = false;
    let (report, _) = case.run(0).unwrap();
    assert_eq!(Vec::from_iter(report.findings.iter().map(|finding| finding.kind)), [Kind::OutOfBounds]);
    assert!(!report.is_complete && report.findings[0].message.contains("offset -4 lie outside `out`, which has 16384"));
}

#[test]
fn volatile_data_needs_a_barrier_and_a_volatile_flag_does_not() {
    let trade = "st.volatile.shared.u32 [cell], id;  bar.warp.sync -1;  xor.b32 y, cell, 4;
        ld.volatile.shared.u32 x, [y];  st.global.u32 [own], x;";
    kernel(32, trade).gives(&[1, 0, 3, 2]);
    kernel(32, trade).without("bar.warp.sync -1;").finds(Kind::DataRace);
    let poll = "st.shared.u32 [cell], 0;  bar.sync 0;  st.volatile.shared.u32 [cell], 5;  xor.b32 y, cell, 128;
        again: ld.volatile.shared.u32 x, [y];  and.b32 z, x, 1;  setp.eq.u32 p, z, 0;  @p bra again;  st.global.u32 [own], x;";
    kernel(64, poll).gives(&[5; 64]);
}

#[test]
fn the_last_block_reads_what_all_have_fenced() {
    let body =
        "mad.lo.u32 y, block, 64, id;  mad.wide.u32 at, y, 4, out;  st.global.u32 [at+256], 1;  membar.gl;  bar.sync 0;
        @first atom.global.add.u32 x, [out], 1;  @first st.shared.u32 [tile], x;  bar.sync 0;
        ld.shared.u32 x, [tile];  setp.ne.u32 p, x, 2;  @p ret;  fence.sc.gpu;
        ld.global.u32 x, [own+256];  ld.global.u32 y, [own+512];  add.u32 x, x, y;  red.global.add.u32 [out+4], x;";
    kernel(64, body).blocks(3).gives(&[3, 128]);
    for fence in ["membar.gl;", "fence.sc.gpu;"] {
        kernel(64, body).blocks(3).without(fence).finds(Kind::DataRace);
    }
}

#[test]
fn a_plain_load_may_guess_for_a_swap() {
    let body = "ld.global.u32 x, [out];
        again: add.u32 y, x, 2;  atom.global.cas.b32 z, [out], x, y;  setp.ne.u32 p, z, x;  mov.u32 x, z;  @p bra again;";
    kernel(40, body).blocks(2).gives(&[160]);
    kernel(40, "ld.global.u32 x, [out];  add.u32 y, x, 2;  atom.global.exch.b32 z, [out], y;").finds(Kind::DataRace);
}

#[test]
fn only_a_kernel_that_asks_may_use_the_drivers_shared_memory() {
    let body = "mov.u32 y, %reserved_smem_offset_1;  red.shared.add.u32 [y], 9;  ld.shared.u32 x, [y];  st.global.u32 [out], x;";
    kernel(1, body).gives(&[9]);
    kernel(1, body).replacing("%reserved_smem_offset_1", "256").finds(Kind::OutOfBounds);
}

#[test]
fn a_widened_load_touches_only_the_bytes_that_the_compiler_says_are_used() {
    let widened = |mask: &str| {
        let body = format!(
            "setp.eq.u32 p, id, 1;  @p st.global.u8 [out+5], 9;  @!first ret;  st.global.u8 [out+6], 7;
            .pragma \"used_bytes_mask {mask}\";  ld.global.u32 x, [out+4];
            .pragma \"used_bytes_mask {mask}\";  ld.const.u32 y, [three];
            add.u32 x, x, y;  st.global.u32 [out], x;"
        );
        crate::support::module(2, ".const .align 4 .b8 three[3] = {1, 2, 3};", &body)
    };
    widened("0x5").gives(&[0x0a_0001]);
    widened("0x7").finds(Kind::DataRace);
    widened("0x9").finds(Kind::OutOfBounds);
}
