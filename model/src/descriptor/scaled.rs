//! The shapes and types of a fifth-generation product with block scaling.

use super::{
    instruction::{Product, Tcgen05Input},
    refuse,
};
use crate::{enums::named_cases, error::Result, target::Target};

/// The type of the scale factors of A and of B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tcgen05Scale {
    /// A power of two.
    Ue8m0,
    /// Only for `mxf4nvf4`, and before sm_107 only with blocks of 16.
    Ue4m3,
    /// Only for `mxf4nvf4` on sm_107.
    Ue5m3,
}

named_cases!(Tcgen05Scale: Ue8m0 "ue8m0", Ue4m3 "ue4m3", Ue5m3 "ue5m3");

/// The instruction descriptor of a fifth-generation matrix multiply with block scaling. It accumulates as `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tcgen05ScaledInstruction {
    product: Product,
    /// Whether two elements share a byte, as in the kinds `mxf4` and `mxf4nvf4`.
    packed: bool,
}

impl Tcgen05ScaledInstruction {
    /// An `m` by `n` product of the kind `mxf8f6f4`: floats of 8, 6 or 4 bits, with `Ue8m0` factors.
    pub fn mxf8f6f4(m: u32, n: u32, a: Tcgen05Input, b: Tcgen05Input) -> Result<Self> {
        let code = |field: &'static str, input: Tcgen05Input| match input.group_and_code() {
            (group, code) if group == Tcgen05Input::E4m3.group_and_code().0 => Ok(code),
            _ => refuse(field, format!("{input:?}"), "E4m3, E5m2, E2m3, E3m2 or E2m1"),
        };
        let types = code("a", a)? << 7 | code("b", b)? << 10;
        Ok(Self { product: scaled(m, n, [a, b], Tcgen05Scale::Ue8m0)?.with(0, types), packed: false })
    }

    /// An `m` by `n` product of the kind `mxf4` or `mxf4nvf4`: `E2m1` floats, two to a byte.
    pub fn mxf4(m: u32, n: u32, scale: Tcgen05Scale) -> Result<Self> {
        Ok(Self { product: scaled(m, n, [Tcgen05Input::E2m1; 2], scale)?.with(0, 1 << 7 | 1 << 10), packed: true })
    }

    /// Takes A as sparse. The target decides the format of the metadata, which for `mxf4` changed with sm_107.
    #[must_use]
    pub fn sparse(self, target: Target) -> Self {
        let product = self.product.sparse();
        let product = if self.packed { product.with(1 << 12, u32::from(target.sm() == 107) << 12) } else { product };
        Self { product, ..self }
    }

    /// Chooses at which byte of each word of tensor memory the factors of A and of B start. Without it, at 0.
    /// Which bytes a product can use depends on its K and its `block`, so the product checks that.
    pub fn factor_offsets(self, a: u32, b: u32) -> Result<Self> {
        for (field, offset) in [("a", a), ("b", b)] {
            if offset > 3 {
                return refuse(field, offset, "0..=3");
            }
        }
        Ok(Self { product: self.product.with(3 << 29 | 3 << 4, a << 29 | b << 4), ..self })
    }

    /// Chooses K, as it would be for a dense A. Without it, K is 32 for `mxf8f6f4` and 64 for `mxf4`.
    /// 96 needs sm_103a or sm_107a, and the doubled ones sm_107.
    pub fn k(self, k: u32) -> Result<Self> {
        const LOW: u32 = 1 << 31;
        const HIGH: u32 = 1 << 3;
        let bits = match (self.packed, k) {
            (false, 32) | (true, 64) => 0,
            (false, 64) | (true, 96) => LOW,
            (true, 128) => HIGH,
            (false, _) => return refuse("k", k, "32 or 64"),
            (true, _) => return refuse("k", k, "64, 96 or 128"),
        };
        Ok(Self { product: self.product.with(LOW | HIGH, bits), ..self })
    }

    /// Negates A, B or both.
    #[must_use]
    pub fn negate(self, a: bool, b: bool) -> Self {
        Self { product: self.product.negate(a, b), ..self }
    }

    /// Takes A, B or both as laid out along M or N, in place of K. With `mxf4`, neither can be.
    pub fn transpose(self, a: bool, b: bool) -> Result<Self> {
        if (a || b) && self.packed {
            return self.product.refuse_transpose(a);
        }
        self.product.transpose(a, b).map(|product| Self { product, ..self })
    }

    /// The descriptor's bits.
    pub fn bits(self) -> u32 {
        self.product.bits
    }
}

fn scaled(m: u32, n: u32, [a, b]: [Tcgen05Input; 2], scale: Tcgen05Scale) -> Result<Product> {
    if ![128, 256].contains(&m) {
        return refuse("m", m, "128 or 256");
    }
    let code: u32 = match scale {
        Tcgen05Scale::Ue4m3 => 0,
        Tcgen05Scale::Ue8m0 => 1,
        Tcgen05Scale::Ue5m3 => 2,
    };
    Ok(Product::new(m, n, a, b)?.with(0, code << 23))
}
