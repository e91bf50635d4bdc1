//! Reads the descriptor of a product in tensor memory.

use super::cells::{LANES, QUARTER};
use crate::product::{Manners, Product};
use nvvm_model::does::{Format, Inputs, Manner, Rounding, Type};

/// What the descriptor says.
pub struct Described {
    /// That of one quarter of a block's lanes, but for its columns.
    pub product: Product,
    /// Of one block.
    pub rows: usize,
    pub n: usize,
    /// B's columns are shared among so many groups of lanes, each of which has all the rows.
    pub parts: usize,
    pub transposes: [bool; 2],
    /// The bytes at which A's and B's scale factors start.
    pub first_factors: [usize; 2],
    /// Which column has the indices of a sparse A.
    pub selector: usize,
}

fn input(inputs: Inputs, code: u32) -> Option<Type> {
    use Format::*;
    Some(Type::Float(match (inputs, code) {
        (Inputs::Bytes, 0) => return Some(Type::Unsigned(8)),
        (Inputs::Bytes, 1) => return Some(Type::Signed(8)),
        (Inputs::Halves, 0) => F16,
        (Inputs::Halves, 1) => Bf16,
        (Inputs::Tf32, 2) => Tf32,
        (Inputs::SmallFloats | Inputs::ScaledBytes, 0..=1) => [E4m3, E5m2][code as usize],
        (Inputs::SmallFloats | Inputs::ScaledBytes, 3..=5) => [E2m3, E3m2, E2m1][code as usize - 3],
        (Inputs::ScaledNibbles | Inputs::FinelyScaledNibbles, 1) => E2m1,
        _ => return None,
    }))
}

impl Described {
    /// The bits to which sm_107 gives a meaning: a longer K, and new formats of indices and of scale factors.
    pub fn later_bits(inputs: Inputs) -> u32 {
        match inputs {
            Inputs::ScaledBytes => 1 << 31 | 1 << 24 | 1 << 3,
            Inputs::ScaledNibbles | Inputs::FinelyScaledNibbles => 1 << 24 | 1 << 12 | 1 << 3,
            _ => 1 << 29,
        }
    }

    /// `block` is how many stored elements share a scale factor. An error completes the words "the descriptor".
    pub fn new(word: u32, sm: u32, inputs: Inputs, manner: Manners, block: Option<u32>) -> Result<Self, String> {
        let field = |low: u32, bits: u32| word >> low & ((1 << bits) - 1);
        let (is_scaled, is_paired, is_stationary) =
            (block.is_some(), manner.has(Manner::Paired), manner.has(Manner::Stationary));
        let width = match inputs {
            Inputs::Tf32 => 32,
            Inputs::Halves => 16,
            Inputs::SmallFloats | Inputs::Bytes | Inputs::ScaledBytes => 8,
            Inputs::ScaledNibbles | Inputs::FinelyScaledNibbles => 4,
        };
        let d = match (inputs, if is_scaled { 1 } else { field(4, 2) }) {
            (Inputs::Bytes, code) => (code == 2).then_some(Type::Signed(32)),
            (Inputs::Halves | Inputs::SmallFloats, 0) => Some(Type::Float(Format::F16)),
            (_, code) => (code == 1).then_some(Type::Float(Format::F32)),
        };
        let types = (input(inputs, field(7, 3)), input(inputs, field(10, if width == 4 { 2 } else { 3 })), d);
        let (Some(a), Some(b), Some(d)) = types else {
            return Err(format!("has types that are not of the kind `{}`", inputs.name()));
        };
        let (m, n) =
            (if is_scaled { 128 * field(27, 2) } else { 16 * field(24, 5) } as usize, 8 * field(17, 6) as usize);
        let (rows, is_sparse) = (m >> usize::from(is_paired), field(2, 1) == 1);
        let parts = if is_stationary || (is_paired && !is_sparse) { LANES / rows.max(1) } else { 1 };
        let transposes = [15, 16].map(|bit| field(bit, 1) == 1);
        let fits_rows = [64, 128].contains(&rows) || (is_stationary && rows == 32);
        if !fits_rows || !(8..=256).contains(&n) || n % (8 * parts.max(1 + usize::from(is_paired))) != 0 {
            return Err(format!("asks for {m} rows and {n} columns, which this instruction cannot have"));
        } else if is_sparse != manner.has(Manner::Sparse) {
            return Err("and the instruction differ on whether A is sparse".into());
        } else if [a, b].iter().zip(transposes).any(|(ty, is_transposed)| is_transposed && ty.bits() < 8) {
            return Err("transposes elements of less than a byte".into());
        }
        let k = if width == 4 && field(31, 1) == 1 { 96 } else { 256 / width as usize };
        let format =
            if inputs == Inputs::FinelyScaledNibbles && field(23, 1) == 0 { Format::Ue4m3 } else { Format::Ue8m0 };
        let more = [(field(13, 1) != field(14, 1), Manner::Negated), (field(3, 1) == 1, Manner::Saturated)];
        let product = Product {
            sm,
            m: QUARTER.min(rows * parts / 4),
            columns: 0..n / parts,
            k,
            width,
            a,
            b,
            c: d,
            d,
            manner: more.into_iter().filter(|(holds, _)| *holds).fold(manner, |set, (_, one)| set.with(one)),
            rounding: Rounding::Nearest,
            scales: block.map(|block| (format, k / block.max(1) as usize)),
            halvings: 0,
            is_in_cells: true,
        };
        let first_factors = [29, 4].map(|low| field(low, 2) as usize);
        Ok(Self { product, rows, n, parts, transposes, first_factors, selector: field(0, 2) as usize })
    }

    /// Whether a descriptor of zero columns has this one count as zero.
    pub fn is_zeroed(&self, descriptor: u64, column: usize) -> bool {
        let (part, within) = (column / (self.n / self.parts), column % (self.n / self.parts));
        let byte = |index: usize| usize::from(descriptor.to_le_bytes()[index]);
        let (zeroed, used) = (byte(5) + 1, byte(6) + 1);
        let phase = (within + byte(part)) % (zeroed + used);
        descriptor >> 39 & 1 == 1 && if byte(4) >> part & 1 == 1 { phase < zeroed } else { phase >= used }
    }
}
