//! The words of a definition that stand for many types, such as `any_float`.

use super::{Scalar, Space, Ty};

pub struct TypeSet {
    pub name: &'static str,
    has: fn(Ty) -> bool,
    /// The members that tests and examples try, plainest first.
    pub(super) samples: &'static [Ty],
}

const F16: Ty = Ty::Scalar(Scalar::F16);
const BF16: Ty = Ty::Scalar(Scalar::Bf16);
const F32: Ty = Ty::Scalar(Scalar::F32);
const F64: Ty = Ty::Scalar(Scalar::F64);
const F16X2: Ty = Ty::Vector(2, Scalar::F16);
const F32X2: Ty = Ty::Vector(2, Scalar::F32);
const I16X2: Ty = Ty::Vector(2, Scalar::Int(16));
const I32X2: Ty = Ty::Vector(2, Scalar::Int(32));
const I8X4: Ty = Ty::Vector(4, Scalar::Int(8));

fn lane(ty: Ty) -> Option<Scalar> {
    if let Ty::Scalar(scalar) | Ty::Vector(_, scalar) = ty { Some(scalar) } else { None }
}

/// Not `i128`, on which LLVM would call a library that no GPU has.
fn is_integer(ty: Ty) -> bool {
    matches!(lane(ty), Some(Scalar::Int(8..=64)))
}

fn is_float(ty: Ty) -> bool {
    matches!(lane(ty), Some(Scalar::F16 | Scalar::Bf16 | Scalar::F32 | Scalar::F64))
}

impl TypeSet {
    pub const ALL: [Self; 7] = [
        Self { name: "any", has: |_| true, samples: &[Ty::I32] },
        Self {
            name: "any_integer",
            has: is_integer,
            samples: &[Ty::I32, Ty::int(64), Ty::int(16), Ty::int(8), I16X2, I8X4],
        },
        Self { name: "any_float", has: is_float, samples: &[F32, F64, F16, BF16, F16X2, F32X2] },
        Self {
            name: "any_number",
            has: |ty| is_integer(ty) || is_float(ty),
            samples: &[Ty::I32, Ty::int(64), Ty::int(16), Ty::int(8), F32, F64, F16, BF16, F16X2, F32X2, I16X2, I32X2],
        },
        Self { name: "any_vector", has: |ty| matches!(ty, Ty::Vector(..)), samples: &[F16X2, F32X2, I8X4] },
        Self {
            name: "any_struct",
            has: |ty| matches!(ty, Ty::Struct(..)),
            samples: &[Ty::Struct(2, None, Scalar::F32), Ty::Struct(2, Some(2), Scalar::F16)],
        },
        Self {
            name: "any_pointer",
            has: |ty| ty.space().is_some(),
            samples: &[Ty::ptr(Space::Global), Ty::ptr(Space::Generic), Ty::ptr(Space::Shared), Ty::ptr(Space::Tensor)],
        },
    ];

    pub fn named(name: &str) -> Option<&'static Self> {
        name.starts_with("any").then(|| Self::ALL.iter().find(|set| set.name == name)).flatten()
    }

    pub fn contains(&self, ty: Ty) -> bool {
        ty.fits_registers() && (self.has)(ty)
    }
}
