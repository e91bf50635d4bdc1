//! The types that ops take and give, without MLIR.

use crate::effects::Resource;
use std::fmt;

/// An address space, numbered as LLVM numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Generic = 0,
    Global = 1,
    Shared = 3,
    Constant = 4,
    Local = 5,
    Tensor = 6,
    Cluster = 7,
}

impl Space {
    pub const NAMED: [(&'static str, Self); 7] = [
        ("generic", Self::Generic),
        ("global", Self::Global),
        ("shared", Self::Shared),
        ("constant", Self::Constant),
        ("local", Self::Local),
        ("tensor", Self::Tensor),
        ("cluster", Self::Cluster),
    ];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| *known == name).map(|(_, space)| *space)
    }

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, space)| *space == self).map_or("", |(name, _)| name)
    }

    /// What a pointer into this space may lead to.
    pub fn resource(self) -> Resource {
        match self {
            Self::Generic => Resource::Memory,
            Self::Global => Resource::Global,
            Self::Shared => Resource::Shared,
            Self::Constant => Resource::Constant,
            Self::Local => Resource::Local,
            Self::Tensor => Resource::Tensor,
            Self::Cluster => Resource::Cluster,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Int(u8),
    F16,
    Bf16,
    F32,
    F64,
    Ptr(Space),
}

impl Scalar {
    /// Reads MLIR's names, and PTX's for integers: `u32`, `s32` and `b32` all mean `i32`.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name {
            "f16" => Self::F16,
            "bf16" => Self::Bf16,
            "f32" => Self::F32,
            "f64" => Self::F64,
            "i1" => Self::Int(1),
            _ => match name.strip_prefix(['i', 'u', 's', 'b'])?.parse() {
                Ok(bits @ (8 | 16 | 32 | 64 | 128)) => Self::Int(bits),
                _ => return None,
            },
        })
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) => bits.into(),
            Self::F16 | Self::Bf16 => 16,
            Self::F32 | Self::Ptr(Space::Tensor) => 32,
            Self::F64 | Self::Ptr(_) => 64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Scalar(Scalar),
    Vector(u16, Scalar),
    /// A count of equal members, each a scalar or a vector of so many lanes.
    Struct(u16, Option<u16>, Scalar),
    /// A type that no op takes.
    Other,
    /// The caller has a value but has not said of which type.
    Unknown,
}

impl Ty {
    pub const I1: Self = Self::int(1);
    pub const I32: Self = Self::int(32);

    pub const fn int(bits: u8) -> Self {
        Self::Scalar(Scalar::Int(bits))
    }

    pub const fn ptr(space: Space) -> Self {
        Self::Scalar(Scalar::Ptr(space))
    }

    pub fn space(self) -> Option<Space> {
        match self {
            Self::Scalar(Scalar::Ptr(space)) => Some(space),
            _ => None,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Scalar(scalar) => scalar.bits(),
            Self::Vector(lanes, scalar) => u32::from(lanes) * scalar.bits(),
            Self::Struct(count, ..) => u32::from(count).saturating_mul(self.member().bits()),
            Self::Other | Self::Unknown => 0,
        }
    }

    /// A struct's member type; any other type itself.
    pub fn member(self) -> Self {
        match self {
            Self::Struct(_, Some(lanes), scalar) => Self::Vector(lanes, scalar),
            Self::Struct(_, None, scalar) => Self::Scalar(scalar),
            other => other,
        }
    }

    /// A vector's lanes or a struct's members; otherwise 1.
    pub fn lanes(self) -> u16 {
        if let Self::Vector(count, _) | Self::Struct(count, ..) = self { count } else { 1 }
    }

    /// The type of a vector's lanes or a struct's members; any other type itself.
    pub fn element(self) -> Self {
        if let Self::Vector(_, scalar) = self { Self::Scalar(scalar) } else { self.member() }
    }

    pub fn struct_of(count: u16, member: Self) -> Self {
        match member {
            Self::Scalar(scalar) => Self::Struct(count, None, scalar),
            Self::Vector(lanes, scalar) => Self::Struct(count, Some(lanes), scalar),
            _ => Self::Other,
        }
    }

    /// Whether a value of this type can be split into whole PTX registers.
    pub fn fits_registers(self) -> bool {
        match self.member() {
            Self::Scalar(_) => true,
            Self::Vector(_, Scalar::Int(1) | Scalar::Ptr(_)) => false,
            vector @ Self::Vector(..) => vector.bits() == 16 || (vector.bits() > 0 && vector.bits() % 32 == 0),
            _ => false,
        }
    }

    /// A constant of this type, as a message shows it. One of a 16-bit float has the bits of an `f64`.
    pub fn number(self, bits: i64) -> String {
        match self {
            Self::Scalar(Scalar::F32) => format!("{:?}", f32::from_bits(bits as u32)),
            Self::Scalar(Scalar::F16 | Scalar::Bf16 | Scalar::F64) => {
                format!("{:?}", f64::from_bits(bits.cast_unsigned()))
            }
            _ => bits.to_string(),
        }
    }

    /// The type as MLIR spells it.
    pub fn mlir(self) -> String {
        match self {
            Self::Scalar(Scalar::Ptr(Space::Generic)) => "!llvm.ptr".into(),
            Self::Scalar(Scalar::Ptr(space)) => format!("!llvm.ptr<{}>", space as u8),
            Self::Vector(lanes, scalar) => format!("vector<{lanes}x{}>", Self::Scalar(scalar).mlir()),
            Self::Struct(count, ..) => Self::mlir_struct(&vec![self.member(); count.into()]),
            _ => self.to_string(),
        }
    }

    /// A struct of any members, as MLIR spells it.
    pub fn mlir_struct(members: &[Self]) -> String {
        let members: Vec<String> = members.iter().map(|member| member.mlir()).collect();
        format!("!llvm.struct<({})>", members.join(", "))
    }

    /// Reads a type as MLIR prints it.
    pub fn from_mlir(text: &str) -> Self {
        let text = text.strip_prefix("!llvm.").unwrap_or(text);
        let inside = |open: &str, close: &str| text.strip_prefix(open)?.strip_suffix(close);
        let read = || {
            if let Some(members) = inside("struct<(", ")>") {
                let first = members.split(", ").next()?;
                let count = members.split(", ").count().try_into().ok()?;
                let uniform = !first.contains("struct") && members.split(", ").all(|member| member == first);
                return uniform.then(|| Self::struct_of(count, Self::from_mlir(first)));
            }
            if let Some((lanes, element)) = inside("vector<", ">").and_then(|shape| shape.split_once('x')) {
                return Some(Self::Vector(lanes.parse().ok()?, Scalar::from_name(element)?));
            }
            if let Some(number) = inside("ptr<", ">").or((text == "ptr").then_some("0")) {
                let (_, space) = Space::NAMED.iter().find(|(_, space)| number.parse() == Ok(*space as u8))?;
                return Some(Self::ptr(*space));
            }
            Scalar::from_name(text).map(Self::Scalar)
        };
        read().unwrap_or(Self::Other)
    }
}

/// The type as a definition spells it.
impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Scalar(Scalar::Int(bits)) => write!(f, "i{bits}"),
            Self::Scalar(Scalar::F16) => f.write_str("f16"),
            Self::Scalar(Scalar::Bf16) => f.write_str("bf16"),
            Self::Scalar(Scalar::F32) => f.write_str("f32"),
            Self::Scalar(Scalar::F64) => f.write_str("f64"),
            Self::Scalar(Scalar::Ptr(space)) => write!(f, "ptr<{}>", space.name()),
            Self::Vector(lanes, scalar) => write!(f, "vector<{lanes}, {}>", Self::Scalar(scalar)),
            Self::Struct(count, ..) => write!(f, "struct<{count}, {}>", self.member()),
            Self::Other => f.write_str("a type that no op takes"),
            Self::Unknown => f.write_str("a value"),
        }
    }
}
