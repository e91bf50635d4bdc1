//! The products of a single warp.

use super::*;
use nvvm_sim::Kind;

/// A lies by rows and B by rows of K, so that B needs `.trans`.
fn by_ldmatrix() -> Case {
    let body = format!(
        "and.b32 x, id, 15;  shr.u32 y, id, 4;  mad.lo.u32 x, x, 32, start;  mad.lo.u32 x, y, 16, x;
        ldmatrix.sync.aligned.m8n8.x4.shared.b16 {{r0, r1, r2, r3}}, [x];
        ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {{r4, r5, r6, r7}}, [x+{B_START}];  mov.b32 z, 0;
        mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
            {{d0, d1, d2, d3}}, {{r0, r1, r2, r3}}, {{r4, r5}}, {{z, z, z, z}};
        mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
            {{d4, d5, d6, d7}}, {{r0, r1, r2, r3}}, {{r6, r7}}, {{z, z, z, z}};
        {STORE_RESULTS}"
    );
    filled("sm_90", 32, &body).with_matrix([16, 16], Format::F16, a, |row, k| 32 * row + 2 * k).with_matrix(
        [16, 16],
        Format::F16,
        b,
        |column, k| B_START + 32 * k + 2 * column,
    )
}

fn product(index: usize) -> f32 {
    let (row, column) = place_of_sum(index);
    dot(row, column, 16)
}

#[test]
fn ldmatrix_feeds_mma() {
    by_ldmatrix().gives_results(256, product);
}

#[test]
fn stmatrix_and_movmatrix_transpose() {
    let swap = "movmatrix.sync.aligned.m8n8.trans.b16 r4, r4;  and.b32 y, id, 7;  mad.lo.u32 y, y, 16, start;
        stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [y+1024], {r4};  bar.warp.sync -1;
        ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r4}, [y+1024];  mov.b32 z, 0;";
    by_ldmatrix().replacing("mov.b32 z, 0;", swap).gives_results(256, product);
}

#[test]
fn the_whole_warp_takes_part() {
    assert!(
        by_ldmatrix()
            .replacing("mov.b32 z, 0;", "mov.b32 z, 0; @first ret;")
            .finds(Kind::BarrierMisuse)
            .contains("gone")
    );
    // So its own lanes' stores come before its loads with no barrier, but another warp's do not.
    by_ldmatrix().without("bar.sync 0;").gives_results(256, product);
    let mut two_warps = by_ldmatrix().without("bar.sync 0;").replacing("x, x, 128", "x, x, 256");
    two_warps.launch.block[0] = 64;
    two_warps.finds(Kind::DataRace);
}

#[test]
fn an_unwritten_row_spoils_only_its_own_sums() {
    // The rows of A from 8 on are left unwritten.
    let skip = "shr.u32 r0, x, 8;  setp.ne.u32 q, r0, 1;  @q st.shared.u32 [z], y;";
    let padded = || by_ldmatrix().replacing("st.shared.u32 [z], y;", skip);
    padded().finds(Kind::UninitialisedRead);
    let upper = "st.v2.b32 [result], {d0, d1};  st.v2.b32 [result+16], {d4, d5};";
    padded()
        .replacing(STORE_RESULTS, upper)
        .gives_results(256, |index| if index % 4 < 2 { product(index) } else { 0.0 });
}

#[test]
fn wmma_takes_every_shape_and_layout() {
    let list = |name: &str, count: usize| Vec::from_iter((0..count).map(|index| format!("{name}{index}"))).join(", ");
    let shapes =
        [(16, 16, 16, "f16"), (32, 8, 16, "f16"), (8, 32, 16, "bf16"), (32, 8, 16, "bf16"), (16, 16, 8, "tf32")];
    for ((m, n, k, ty), layout) in shapes.into_iter().flat_map(|shape| [(shape, "row"), (shape, "col")]) {
        let (format, is_by_rows) = (Format::named(ty).unwrap(), layout == "row");
        let (size, shape) = (format.bits() as usize / 8, format!("m{m}n{n}k{k}"));
        let [left, right] = [("r", m), ("s", n)].map(|(name, rows)| list(name, if ty == "f16" { 8 } else { rows / 4 }));
        let (sums, types) = (list("d", 8), if ty == "f16" { "f32.f32".into() } else { format!("f32.{ty}.{ty}.f32") });
        let body = format!(
            ".reg .b32 s<8>;
            wmma.load.a.sync.aligned.{layout}.{shape}.shared.{ty} {{{left}}}, [start], 32;
            wmma.load.b.sync.aligned.{layout}.{shape}.{ty} {{{right}}}, [out+{B_START}], 32;
            wmma.load.c.sync.aligned.row.{shape}.global.f32 {{{sums}}}, [out+8192];
            wmma.mma.sync.aligned.{layout}.{layout}.{shape}.{types} {{{sums}}}, {{{left}}}, {{{right}}}, {{{sums}}};
            wmma.store.d.sync.aligned.{layout}.{shape}.f32 [out+4096], {{{sums}}};"
        );
        let place = |row: usize, column: usize| size * if is_by_rows { 32 * row + column } else { 32 * column + row };
        filled("sm_90", 32, &body)
            .with_matrix([m, k], format, a, place)
            .with_matrix([n, k], format, b, |column, k| B_START + place(k, column))
            .gives_results(m * n, |at| if is_by_rows { dot(at / n, at % n, k) } else { dot(at % m, at / m, k) });
    }
}

#[test]
fn sparse_indices_come_from_the_selected_threads() {
    // Thread 2 of each four keeps the elements 0 and 3 in the upper rows, and 1 and 2 in the lower ones.
    let sparse = "mov.b32 z, 0;  and.b32 y, id, 3;  setp.eq.u32 p, y, 2;  selp.b32 y, 0x9999cccc, 0x44444444, p;
        mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {d0, d1, d2, d3}, {r0, r1}, {r4, r5}, {z, z, z, z}, y, 2;
        st.v4.b32";
    by_ldmatrix().replacing("st.v4.b32", sparse).gives_results(256, |index| match place_of_sum(index) {
        (row, column @ ..8) => {
            let meets = |stored: usize| stored / 2 * 4 + [[0, 3], [1, 2]][row / 8][stored % 2];
            (0..8).fold(0.0, |sum, stored| sum + a(row, stored) * b(column, meets(stored))) as f32
        }
        _ => product(index),
    });
}
