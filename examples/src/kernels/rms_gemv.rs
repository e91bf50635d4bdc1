//! One step of decoding: `y = W * (gain * x / rms(x))`, where W has weights of 4 bits.
//!
//! Each block normalises `x` into shared memory, which costs less than a second launch. Then each warp takes one row
//! of W, and unpacks its weights as it reads them.

use nvvm_ops::{
    IntTest, ShflKind,
    kernel::*,
    launch::{Declaration, In, Out, f16},
};

/// The GPU that it is written for.
pub const TARGET: &str = "sm_80";
/// `([x, gain], weights, scales, y, rows, epsilon)`
pub type Params = ([In<f16>; 2], In<u32>, In<f16>, Out<f16>, u32, f32);

/// The length of `x`, and of a row of W.
pub const WIDTH: u32 = 4096;
/// So many weights share a scale.
pub const GROUP: u32 = 128;
/// The rows of one block, which has a warp for each.
pub const ROWS: u32 = 8;
const THREADS: u32 = 32 * ROWS;

type Float<'c, 'a> = Typed<'c, 'a, F32>;

/// The grid is `rows / 8`, rounded up. A word of `weights` has eight numbers, the first in its low bits. A weight is
/// its number less 8, times its group's scale. `x` and `gain` are aligned to 16 bytes.
pub fn define(module: &GpuModule) -> Result<Declaration<Params>> {
    let (normalised, squares) =
        (module.shared_memory("normalised", 2 * WIDTH, 16)?, module.shared_memory("squares", 4 * ROWS, 4)?);
    let kernel = module.kernel("rms_gemv").threads([THREADS, 1, 1]).params::<Params>();
    let kernel = kernel.named(&[
        "x[4096]",
        "gain[4096]",
        "weights[rows * 512]",
        "scales[rows * 32]",
        "y[rows]",
        "rows",
        "epsilon",
    ]);
    kernel.body(|b, ([x, gain], weights, scales, y, rows, epsilon)| {
        let thread = b.tid_x().range(0..THREADS.into()).build()?;
        let (warp, lane) = (b.udiv(thread, 32)?, b.urem(thread, 32)?);
        let (normalised, squares) = (b.address_of(&normalised)?, b.address_of(&squares)?);
        let is_lane_zero = b.icmp(lane, 0, IntTest::Eq)?;

        // A thread keeps its part of `x` in registers, in pieces of eight.
        let pieces =
            (0..WIDTH / 8 / THREADS).map(|round| b.add(thread, round * THREADS)).collect::<Result<Vec<_>>>()?;
        let own = pieces.iter().map(|piece| eight(b, x.value(), *piece)).collect::<Result<Vec<_>>>()?;
        let square = warp_sum(b, dot(b, own.iter().flatten().map(|value| (*value, *value)))?)?;
        b.if_(is_lane_zero, |b| b.store(b.element(squares, warp, ty::F32)?, square))?;
        b.sync_threads().build()?;

        let add_square = |sum, warp| b.add(sum, b.load(b.element(squares, warp, ty::F32)?, ty::F32)?);
        let mean = b.div((0..ROWS).try_fold(b.constant(0.0_f32)?, add_square)?, WIDTH as f32)?;
        let factor = b.rsqrt_approx(b.add(mean, epsilon)?).build()?;
        for (piece, values) in pieces.into_iter().zip(own) {
            let scale = |(value, gain)| b.mul(b.mul(value, factor)?, gain);
            let scaled =
                values.into_iter().zip(eight(b, gain.value(), piece)?).map(scale).collect::<Result<Vec<_>>>()?;
            b.store(b.element(normalised, b.mul(piece, 8)?, ty::F16)?, b.vector(&b.words(&scaled, ty::F16)?)?)?;
        }
        b.sync_threads().build()?;

        let row = b.add(b.mul(b.ctaid_x().build()?, ROWS)?, warp)?;
        b.if_(b.icmp(row, rows, IntTest::Uge)?, |b| b.return_(()))?;
        let wide_row = b.convert_unsigned(row, ty::I64)?;
        let weights = b.element(weights, b.mul(wide_row, WIDTH / 8)?, ty::I32)?;
        let scales = b.element(scales, b.mul(wide_row, WIDTH / GROUP)?, ty::F16)?;
        let sum = b.for_(lane, WIDTH / 8, 32).unroll(4).fold(0.0_f32, |b, piece, sum| {
            let word = b.load(b.element(weights, piece, ty::I32)?, ty::I32)?;
            let unpack = |index: u32| b.convert_signed(b.sub(b.and(b.lshr(word, 4 * index)?, 15)?, 8)?, ty::F32);
            let numbers = (0..8).map(unpack).collect::<Result<Vec<_>>>()?;
            let product = dot(b, numbers.into_iter().zip(eight(b, normalised.value(), piece)?))?;
            let scale = b.load(b.element(scales, b.udiv(piece, GROUP / 8)?, ty::F16)?, ty::F16)?;
            b.mul_add(product, b.convert(scale, ty::F32)?, sum)
        })?;
        let sum = b.convert(warp_sum(b, sum)?, ty::F16)?;
        b.if_(is_lane_zero, |b| b.store(b.element(y, row, ty::F16)?, sum))
    })
}

/// Loads the eight halves of one piece of an array at once, and widens them.
fn eight<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    array: Value<'c, 'a>,
    piece: Typed<'c, 'a, I32>,
) -> Result<Vec<Float<'c, 'a>>> {
    let halves = b.load(b.element(array, piece, ty::of::<Vector<8, F16>>())?, ty::of::<Vector<8, F16>>())?;
    b.elements(&[halves], ty::F16)?.into_iter().map(|half| b.convert(half, ty::F32)).collect()
}

fn dot<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    mut pairs: impl Iterator<Item = (Float<'c, 'a>, Float<'c, 'a>)>,
) -> Result<Float<'c, 'a>> {
    pairs.try_fold(b.constant(0.0_f32)?, |sum, (left, right)| b.mul_add(left, right, sum))
}

/// Every lane gets the sum over the warp.
fn warp_sum<'c: 'a, 'a>(b: &Cursor<'c, 'a>, value: Float<'c, 'a>) -> Result<Float<'c, 'a>> {
    let exchange = |sum, distance: u32| b.add(sum, b.shfl_sync(-1, sum, distance, 31, ShflKind::Bfly).build()?.res);
    [16, 8, 4, 2, 1].into_iter().try_fold(value, exchange)
}
