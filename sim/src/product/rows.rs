//! Takes a product from its tiles, and back into them.

use super::{Multiplier, Product, Tiles, adder::Adder, operand::Term};
use nvvm_model::does::{Format, Manner, Rounding, Tile, Type, float};
use std::array::from_fn;

pub fn multiply_doubles(product: &Product, tiles: &mut Tiles) {
    for (row, column) in (0..product.m).flat_map(|row| product.columns.clone().map(move |column| (row, column))) {
        let at = |tile: Tile, row: usize, column: usize| u64::from_le_bytes(tiles[tile].get(row, column));
        let sum = (0..product.k).fold(at(Tile::Sums, row, column), |sum, k| {
            let (a, b) = (at(Tile::Left, row, k), at(Tile::Right, column, k));
            let nearest = f64::from_bits(a).mul_add(f64::from_bits(b), f64::from_bits(sum));
            if product.rounding == Rounding::Nearest && !nearest.is_nan() {
                nearest.to_bits()
            } else {
                float::fused(Format::F64, product.rounding, a, b, sum)
            }
        });
        tiles[Tile::Sums].set(row, column, sum.to_le_bytes());
    }
}

fn convert(from: Format, to: Format, bits: u64) -> u64 {
    to.pack(from.unpack(bits), Rounding::Nearest, false)
}

#[inline(always)]
fn read_sums(product: &Product, bytes: &[u8], sums: &mut [f32]) {
    if product.c == Type::Float(Format::F32) {
        sums.iter_mut().zip(bytes.as_chunks().0).for_each(|(sum, bytes)| *sum = f32::from_le_bytes(*bytes));
    } else {
        for (sum, bytes) in sums.iter_mut().zip(bytes.chunks(product.sum_bytes(product.c))) {
            let half = u16::from_le_bytes([bytes[0], bytes[1]]);
            *sum = f32::from_bits(convert(Format::F16, Format::F32, half.into()) as u32);
        }
    }
    if product.halvings > 0 {
        sums.iter_mut().for_each(|sum| *sum *= 0.5f32.powi(product.halvings as i32));
    }
}

#[inline(always)]
fn write_sums(product: &Product, sums: &[f32], bytes: &mut [u8]) {
    if product.d == Type::Float(Format::F32) {
        for (sum, bytes) in sums.iter().zip(bytes.as_chunks_mut().0) {
            *bytes = if sum.is_nan() { Format::F32.nan() as u32 } else { sum.to_bits() }.to_le_bytes();
        }
    } else {
        for (sum, bytes) in sums.iter().zip(bytes.chunks_mut(product.sum_bytes(product.d))) {
            let half = convert(Format::F32, Format::F16, sum.to_bits().into());
            bytes.copy_from_slice(&half.to_le_bytes()[..bytes.len()]);
        }
    }
}

impl Multiplier {
    /// Single bits stay together in their words.
    #[inline(always)]
    fn read(&mut self, product: &Product, tiles: &Tiles) {
        let (width, each) = if product.width == 1 { (32, 32) } else { (product.width, 1) };
        self.left.read(&tiles[Tile::Left], 0..product.m, product.k / each, width, product.a);
        self.right.read(&tiles[Tile::Right], product.columns.clone(), product.depth() / each, width, product.b);
    }

    #[inline(always)]
    fn list_terms(&mut self, product: &Product, tiles: &Tiles) {
        let k = if product.width == 1 { product.k / 32 } else { product.k };
        self.terms.resize(product.m * k, Term::default());
        for (row, terms) in self.terms.chunks_exact_mut(k).enumerate() {
            let panel = self.left.panel(row / 8);
            terms.iter_mut().enumerate().for_each(|(at, term)| *term = panel.term(row % 8, at as u32));
        }
        if product.is(Manner::Negated) && product.width == 4 {
            self.terms.iter_mut().for_each(|term| term.mantissa = -term.mantissa);
        } else if product.is(Manner::Negated) {
            self.terms.iter_mut().for_each(|term| term.sign = !term.sign);
        }
        if product.is(Manner::Sparse) {
            // Two bits place each stored unit among four. A unit is one element, two of 4 bits, or half of one of 32.
            let width = product.width;
            let unit_bits = width.clamp(8, 16);
            for (row, terms) in self.terms.chunks_mut(product.k).enumerate() {
                for term in terms {
                    let (unit, within) = (term.meets * width / unit_bits, term.meets * width % unit_bits);
                    let index = u32::from(tiles[Tile::Kept].row(row)[unit as usize / 4] >> (unit % 4 * 2) & 3);
                    term.meets = ((unit / 2 * 4 + index) * unit_bits + within) / width;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn multiply_integers(&mut self, product: &Product, tiles: &mut Tiles) {
        self.read(product, tiles);
        self.list_terms(product, tiles);
        let (differs, saturates) = (product.is(Manner::BitsDiffer), product.is(Manner::Saturated));
        for (row, terms) in self.terms.chunks(self.terms.len() / product.m).enumerate() {
            let sums = &mut tiles[Tile::Sums].row_mut(row).as_chunks_mut().0[..product.columns.len()];
            for (index, sums) in sums.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                let (panel, mut totals) = (self.right.panel(index), [0i32; 8]);
                for term in terms {
                    let pairs = totals.iter_mut().zip(panel.mantissas[term.meets as usize]);
                    let own = term.mantissa;
                    match (product.width, differs) {
                        (1, true) => pairs.for_each(|(total, other)| *total += (own ^ other).count_ones() as i32),
                        (1, false) => pairs.for_each(|(total, other)| *total += (own & other).count_ones() as i32),
                        _ => pairs.for_each(|(total, other)| *total = total.wrapping_add(own.wrapping_mul(other))),
                    }
                }
                for (bytes, total) in sums.iter_mut().zip(totals) {
                    let sum = i32::from_le_bytes(*bytes);
                    *bytes = if saturates { sum.saturating_add(total) } else { sum.wrapping_add(total) }.to_le_bytes();
                }
            }
        }
    }

    /// Powers of two for whole rows go into the elements. Factors for blocks of 4-bit floats are kept apart.
    fn read_scales(&mut self, product: &Product, tiles: &Tiles, format: Format, count: usize) {
        let (n, blocks) = (product.columns.len(), product.k.div_ceil(Adder::OF_BLOCKS.group));
        let factor = |tile: Tile, row, block: usize| Term::factor(format, tiles[tile].row(row)[block * count / blocks]);
        if product.width != 4 {
            self.left.scale(|row| factor(Tile::LeftScales, row, 0));
            return self.right.scale(|column| factor(Tile::RightScales, column, 0));
        }
        self.left.count_halves();
        self.right.count_halves();
        self.factors.0 = (0..product.m * blocks).map(|at| factor(Tile::LeftScales, at / blocks, at % blocks)).collect();
        self.factors.1.clear();
        self.factors.1.extend((0..n / 8 * blocks).map(|at| {
            let all: [Term; 8] = from_fn(|column| factor(Tile::RightScales, at / blocks * 8 + column, at % blocks));
            [all.map(|one| one.mantissa), all.map(|one| one.exponent)]
        }));
    }

    /// From sm_90 until sm_120, a single warp has no products of 8-bit floats. It widens them to `f16`, multiplies the
    /// even pairs and then the odd ones, and adds C afterwards.
    #[inline(always)]
    fn add_widened(&mut self, product: &Product, format: Format, tiles: &Tiles) {
        let n = product.columns.len();
        for (operand, ty) in [(&mut self.left, product.a), (&mut self.right, product.b)] {
            if ty == Type::Float(Format::E4m3) {
                operand.normalise();
            }
        }
        self.list_terms(product, tiles);
        self.terms.chunks_mut(product.k).for_each(|row| row.sort_by_key(|term| term.meets / 2 % 2));
        let before = std::mem::replace(&mut self.sums.values, vec![0.0; product.m * n]);
        self.sums.add_products(Adder::of(product.sm, 16, format), &self.terms, product.k, &self.right, n);
        self.sums.values.iter_mut().zip(before).for_each(|(sum, before)| *sum += before);
    }

    #[inline(always)]
    pub(super) fn multiply_floats(&mut self, product: &Product, format: Format, tiles: &mut Tiles) {
        let (n, k) = (product.columns.len(), product.k);
        self.read(product, tiles);
        if let Some((format, count)) = product.scales {
            self.read_scales(product, tiles, format, count);
        }
        self.sums.values.resize(product.m * n, 0.0);
        for (row, sums) in self.sums.values.chunks_mut(n).enumerate() {
            read_sums(product, tiles[Tile::Sums].row(row), sums);
        }
        let is_for_warp = !product.is_in_cells && !product.is(Manner::Warpgroup);
        if product.width == 8 && is_for_warp && (90..120).contains(&product.sm) {
            self.add_widened(product, format, tiles);
        } else if product.width == 4 {
            self.list_terms(product, tiles);
            self.sums.add_blocks(&self.terms, k, &self.right, n, (&self.factors.0, &self.factors.1));
        } else {
            // The smallest product of `f16` keeps the ways of the GPU that brought it.
            let sm = if product.width == 16 && k == 4 { 70 } else { product.sm };
            self.list_terms(product, tiles);
            self.sums.add_products(Adder::of(sm, product.width, format), &self.terms, k, &self.right, n);
        }
        for (row, sums) in self.sums.values.chunks(n).enumerate() {
            write_sums(product, sums, tiles[Tile::Sums].row_mut(row));
        }
    }
}
