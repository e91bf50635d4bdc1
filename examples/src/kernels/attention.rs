//! Attention's forward pass, `softmax(Q * transpose(K) / sqrt(64)) * V`, fused so that no score leaves the registers.
//!
//! A block takes 64 queries, and each warp 16 of them. It goes through the keys 64 at a time, and copies the next
//! keys and values while it works on these. Each row keeps its largest score so far, and scales its sums down
//! whenever that grows.

use nvvm_ops::{
    CopyCache, IntTest, MmaShape, ShflKind,
    kernel::*,
    launch::{Declaration, In, Out, f16},
};

/// The GPU that it is written for.
pub const TARGET: &str = "sm_80";
/// `([q, k, v], out, length)`
pub type Params = ([In<f16>; 3], Out<f16>, u32);

/// The elements of a query, a key or a value; and how many of each a tile holds.
const WIDTH: u32 = 64;
const ROWS: u32 = 64;
/// In shared memory a row has 16 spare bytes, so that eight rows lie in different banks.
const ROW_BYTES: u32 = WIDTH * 2 + 16;
const TILE_BYTES: u32 = ROWS * ROW_BYTES;
const THREADS: u32 = 128;
/// The scale of the scores, for powers of 2 in place of e.
const SCALE: f32 = std::f32::consts::LOG2_E / WIDTH.isqrt() as f32;

type Int<'c, 'a> = Typed<'c, 'a, I32>;
type Float<'c, 'a> = Typed<'c, 'a, F32>;
type SharedPtr<'c, 'a> = Typed<'c, 'a, Ptr<Shared>>;
/// A lane's part of 16 rows by 64 columns. For each 8 columns, it has two neighbours in two rows that are 8 apart.
type Sums<'c, 'a> = Vec<Float<'c, 'a>>;

/// Each array is heads by `length` by 64, and aligned to 16 bytes. `length` is a positive multiple of 64.
/// The grid is `length / 64` by the number of heads.
pub fn define(module: &GpuModule) -> Result<Declaration<Params>> {
    let query_tile = module.shared_memory("queries", TILE_BYTES, 16)?;
    let key_tiles = module.shared_memory("keys", 2 * TILE_BYTES, 16)?;
    let value_tiles = module.shared_memory("values", 2 * TILE_BYTES, 16)?;
    let kernel = module.kernel("attention").threads([THREADS, 1, 1]).params::<Params>();
    let kernel = kernel.named(&[
        "q[grid.y * length * 64]",
        "k[grid.y * length * 64]",
        "v[grid.y * length * 64]",
        "out[grid.y * length * 64]",
        "length",
    ]);
    kernel.body(|b, ([q, k, v], out, length)| {
        let thread = b.tid_x().range(0..THREADS.into()).build()?;
        let (warp_rows, lane) = (b.mul(b.udiv(thread, 32)?, 16)?, b.urem(thread, 32)?);
        let tiles = b.udiv(length, ROWS)?;
        let first_tile = b.mul(b.ctaid_y().build()?, tiles)?;
        let (own_tile, end_tile) = (b.add(first_tile, b.ctaid_x().build()?)?, b.add(first_tile, tiles)?);
        let [queries, keys, values] =
            [b.address_of(&query_tile)?, b.address_of(&key_tiles)?, b.address_of(&value_tiles)?];

        copy(b, queries, tile_of(b, q, own_tile)?, thread)?;
        copy(b, buffer(b, keys, first_tile)?, tile_of(b, k, first_tile)?, thread)?;
        copy(b, buffer(b, values, first_tile)?, tile_of(b, v, first_tile)?, thread)?;
        finish_copies(b)?;
        // For an A, and for a transposed B, the lanes point at 16 rows and then at the same rows 8 columns on.
        let square = b.add(b.mul(b.urem(lane, 16)?, ROW_BYTES)?, b.mul(b.udiv(lane, 16)?, 16)?)?;
        let own_queries = b.offset(queries, b.add(b.mul(warp_rows, ROW_BYTES)?, square)?)?;
        let load = |step: u32| b.ldmatrix(b.offset(own_queries, step * 32)?, 4).build();
        let queries = (0..WIDTH / 16).map(load).collect::<Result<Vec<_>>>()?;

        let start = (vec![0.0_f32; 32], [f32::NEG_INFINITY; 2], [0.0_f32; 2]);
        let walk = b.for_(first_tile, end_tile, 1).unroll(1);
        let (mut sums, _, totals) = walk.fold(start, |b, tile, (mut sums, mut peaks, mut totals)| {
            let next = b.add(tile, 1)?;
            b.if_(b.icmp(next, end_tile, IntTest::Ne)?, |b| {
                copy(b, buffer(b, keys, next)?, tile_of(b, k, next)?, thread)?;
                copy(b, buffer(b, values, next)?, tile_of(b, v, next)?, thread)
            })?;
            let mut scores = scores(b, &queries, buffer(b, keys, tile)?, lane)?;
            for row in 0..2 {
                let shrink = weigh(b, &mut scores, row, &mut peaks[row])?;
                totals[row] =
                    in_row(&mut scores, row).try_fold(b.mul(totals[row], shrink)?, |sum, x| b.add(sum, *x))?;
                scale(b, &mut sums, row, shrink)?;
            }
            let sums = add_values(b, sums, &scores, b.offset(buffer(b, values, tile)?, square)?)?;
            finish_copies(b)?;
            Ok((sums, peaks, totals))
        })?;

        for (row, total) in totals.into_iter().enumerate() {
            let total = across_row(b, total, |x, y| b.add(x, y))?;
            scale(b, &mut sums, row, b.div(1.0, total)?)?;
        }
        let first = b.add(b.mul(b.add(warp_rows, b.udiv(lane, 4)?)?, WIDTH)?, b.mul(b.urem(lane, 4)?, 2)?)?;
        let first = b.element(tile_of(b, out, own_tile)?, first, ty::F16)?;
        for (index, pair) in (0..).zip(b.words(&sums, ty::F16)?) {
            b.store(b.element(first, index % 2 * 8 * WIDTH + index / 2 * 8, ty::F16)?, pair)?;
        }
        Ok(())
    })
}

/// Where a tile starts, counted through all the heads.
fn tile_of<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    array: Typed<'c, 'a, Ptr<Global>>,
    tile: Int<'c, 'a>,
) -> Result<Typed<'c, 'a, Ptr<Global>>> {
    b.element(array, b.mul(b.convert_unsigned(tile, ty::I64)?, ROWS * WIDTH)?, ty::F16)
}

/// The tiles take turns in two buffers.
fn buffer<'c: 'a, 'a>(b: &Cursor<'c, 'a>, both: SharedPtr<'c, 'a>, tile: Int<'c, 'a>) -> Result<SharedPtr<'c, 'a>> {
    b.offset(both, b.mul(b.urem(tile, 2)?, TILE_BYTES)?)
}

/// Starts the thread's share of a tile's copy: 16 bytes of every 16th row.
fn copy<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    to: SharedPtr<'c, 'a>,
    from: Typed<'c, 'a, Ptr<Global>>,
    thread: Int<'c, 'a>,
) -> Result<()> {
    let to = b.offset(to, b.add(b.mul(b.udiv(thread, 8)?, ROW_BYTES)?, b.mul(b.urem(thread, 8)?, 16)?)?)?;
    let from = b.offset(from, b.mul(thread, 16)?)?;
    for row in (0..ROWS).step_by(16) {
        let (to, from) = (b.offset(to, row * ROW_BYTES)?, b.element(from, row * WIDTH, ty::F16)?);
        b.cp_async(to, from, 16).cache(CopyCache::Cg).build()?;
    }
    Ok(())
}

/// Afterwards every thread sees the new tiles, and none still reads the old ones.
fn finish_copies(b: &Cursor) -> Result<()> {
    b.cp_async_wait_all().build()?;
    b.sync_threads().build()
}

/// Adds the product of 16 by 16 elements of `left` and 16 by 8 of `right` to a lane's four `sums`.
fn multiply<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    left: &[Int<'c, 'a>],
    right: &[Int<'c, 'a>],
    sums: &mut [Float<'c, 'a>],
) -> Result<()> {
    let product = b.mma_sync(left, right, sums, MmaShape::M16n8k16, ty::F16, ty::F16, ty::F32);
    sums.copy_from_slice(&b.elements(&product.build()?, ty::F32)?);
    Ok(())
}

/// Each of the warp's queries times each key of a tile.
fn scores<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    queries: &[Vec<Int<'c, 'a>>],
    keys: SharedPtr<'c, 'a>,
    lane: Int<'c, 'a>,
) -> Result<Sums<'c, 'a>> {
    // One load takes 32 elements of 8 keys, which is two steps of the product.
    let keys = b.offset(keys, b.add(b.mul(b.urem(lane, 8)?, ROW_BYTES)?, b.mul(b.udiv(lane, 8)?, 16)?)?)?;
    let mut scores = vec![b.constant(0.0_f32)?; 32];
    for (eight, sums) in (0..).zip(scores.chunks_mut(4)) {
        for (half, queries) in (0..).zip(queries.chunks(2)) {
            let loaded = b.ldmatrix(b.offset(keys, eight * 8 * ROW_BYTES + half * 64)?, 4).build()?;
            queries.iter().zip(loaded.chunks(2)).try_for_each(|(left, right)| multiply(b, left, right, sums))?;
        }
    }
    Ok(scores)
}

/// The lane's elements in the upper of its rows, or the lower.
fn in_row<'s, 'c, 'a>(sums: &'s mut Sums<'c, 'a>, row: usize) -> impl Iterator<Item = &'s mut Float<'c, 'a>> {
    sums.chunks_mut(2).skip(row).step_by(2).flatten()
}

fn scale<'c: 'a, 'a>(b: &Cursor<'c, 'a>, sums: &mut Sums<'c, 'a>, row: usize, factor: Float<'c, 'a>) -> Result<()> {
    for sum in in_row(sums, row) {
        *sum = b.mul(*sum, factor)?;
    }
    Ok(())
}

/// Combines a value over the four lanes that share a row.
fn across_row<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    value: Float<'c, 'a>,
    combine: impl Fn(Float<'c, 'a>, Value<'c, 'a>) -> Result<Float<'c, 'a>>,
) -> Result<Float<'c, 'a>> {
    let exchange =
        |value, distance: u32| combine(value, b.shfl_sync(-1, value, distance, 31, ShflKind::Bfly).build()?.res);
    [1, 2].into_iter().try_fold(value, exchange)
}

/// Turns one row's scores into weights, relative to its new `peak`. Gives the factor by which earlier weights shrink.
fn weigh<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    scores: &mut Sums<'c, 'a>,
    row: usize,
    peak: &mut Float<'c, 'a>,
) -> Result<Float<'c, 'a>> {
    let old_peak = *peak;
    let own_peak = in_row(scores, row).try_fold(old_peak, |peak, score| b.max(peak, *score))?;
    *peak = across_row(b, own_peak, |x, y| b.max(x, y))?;
    let shift = b.mul(*peak, -SCALE)?;
    let weight = |score| b.ex2_approx(b.mul_add(score, SCALE, shift)?).ftz(true).build()?.try_into();
    for score in in_row(scores, row) {
        *score = weight(*score)?;
    }
    weight(old_peak)
}

/// Adds the weighted values of a tile to the sums. The weights of two products side by side are one A.
fn add_values<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    mut sums: Sums<'c, 'a>,
    weights: &Sums<'c, 'a>,
    values: SharedPtr<'c, 'a>,
) -> Result<Sums<'c, 'a>> {
    for (sixteen, weights) in (0..).zip(b.words(weights, ty::F16)?.chunks(4)) {
        for (columns, sums) in (0..).zip(sums.chunks_mut(8)) {
            let rows = b.offset(values, sixteen * 16 * ROW_BYTES + columns * 32)?;
            let loaded = b.ldmatrix(rows, 4).transpose(true).build()?;
            loaded.chunks(2).zip(sums.chunks_mut(4)).try_for_each(|(right, sums)| multiply(b, weights, right, sums))?;
        }
    }
    Ok(sums)
}
