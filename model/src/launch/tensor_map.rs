//! Tensor maps. A real one's 128 bytes are opaque, so here they have a layout of the simulator's own.

use crate::{
    Error, ErrorKind, Result,
    does::{Format, MapField, Type, little_endian},
};

pub const MAP_BYTES: usize = 128;

/// The type of a tensor's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum MapElement {
    U8 = 0,
    U16 = 1,
    U32 = 2,
    I32 = 3,
    U64 = 4,
    I64 = 5,
    F16 = 6,
    F32 = 7,
    F64 = 9,
    Bf16 = 10,
}

/// The arguments of `cuTensorMapEncodeTiled`. What lies outside the tensor reads as zero.
#[derive(Clone, Debug, PartialEq)]
pub struct TensorMap {
    /// The type of the elements.
    pub element: MapElement,
    /// The tensor's size in elements, the innermost dimension first.
    pub dims: Vec<u64>,
    /// In bytes, for all dimensions but the innermost.
    pub strides: Vec<u64>,
    /// The size in elements of what one copy moves.
    pub box_dims: Vec<u32>,
    /// In bytes: 32, 64 or 128, or 0 for none.
    pub swizzle: u32,
}

/// A map as a kernel sees it.
#[derive(Clone, Copy)]
pub struct Encoded(pub [u8; MAP_BYTES]);

/// The fewest elements that fill whole bytes, and how many bytes they take in global and in shared memory.
#[derive(Clone, Copy)]
pub struct Unit {
    pub elements: u64,
    pub global: usize,
    pub shared: usize,
}

impl Encoded {
    /// Where a field lies, and its bytes. The rank is one less than the number of dimensions.
    pub fn place(field: MapField, dimension: usize) -> (usize, usize) {
        match field {
            MapField::Address => (0, 8),
            MapField::Stride => (8 + 8 * dimension, 8),
            MapField::Size => (48 + 4 * dimension, 4),
            MapField::Box => (68 + 4 * dimension, 4),
            MapField::ElementStride => (88 + 4 * dimension, 4),
            _ => (108 + field as usize, 1),
        }
    }

    pub fn get(&self, field: MapField, dimension: usize) -> u64 {
        let (start, length) = Self::place(field, dimension);
        little_endian(&self.0[start..start + length])
    }

    fn set(&mut self, field: MapField, dimension: usize, value: u64) {
        let (start, length) = Self::place(field, dimension);
        self.0[start..start + length].copy_from_slice(&value.to_le_bytes()[..length]);
    }

    pub fn rank(&self) -> usize {
        self.get(MapField::Rank, 0) as usize + 1
    }

    pub fn element(&self) -> Type {
        match self.get(MapField::Element, 0) {
            1 => Type::Unsigned(16),
            2 => Type::Unsigned(32),
            3 => Type::Signed(32),
            4 => Type::Unsigned(64),
            5 => Type::Signed(64),
            6 => Type::Float(Format::F16),
            7 | 8 => Type::Float(Format::F32),
            9 => Type::Float(Format::F64),
            10 => Type::Float(Format::Bf16),
            11 | 12 => Type::Float(Format::Tf32),
            _ => Type::Unsigned(8),
        }
    }

    pub fn unit(&self) -> Unit {
        let bytes = self.element().bits() as usize / 8;
        let (elements, global, shared) = match self.get(MapField::Element, 0) {
            13 => (2, 1, 1),
            14 => (16, 8, 16),
            15 => (16, 12, 16),
            _ => (1, bytes, bytes),
        };
        Unit { elements, global, shared }
    }

    /// The bytes of a row that the swizzle permutes, or 0.
    pub fn swizzle(&self) -> usize {
        [0, 32, 64, 128].get(self.get(MapField::Swizzle, 0) as usize).copied().unwrap_or(0)
    }

    /// The bytes of one row of the box in shared memory.
    pub fn row_bytes(&self) -> usize {
        (self.get(MapField::Box, 0) / self.unit().elements) as usize * self.unit().shared
    }

    /// The first of the driver's rules that it breaks.
    pub fn fault(&self) -> Option<&'static str> {
        let all = |field: MapField, count: usize, test: fn(u64) -> bool| {
            (0..count.min(5)).all(|at| test(self.get(field, at)))
        };
        let rank = self.rank();
        let rules = [
            (rank <= 5, "a tensor has 1 to 5 dimensions"),
            (all(MapField::Size, rank, |size| size > 0), "each dimension must have 1 to 2^32 - 1 elements"),
            (all(MapField::Box, rank, |size| (1..=256).contains(&size)), "each side of the box must be 1 to 256"),
            (all(MapField::Address, 1, |address| address % 16 == 0), "the address must be a multiple of 16"),
            (
                all(MapField::Stride, rank - 1, |stride| stride % 16 == 0 && stride < 1 << 40),
                "each stride must be a multiple of 16 bytes, below 2^40",
            ),
            (all(MapField::ElementStride, rank, |step| step <= 8), "each element stride must be 1 to 8"),
            (
                self.row_bytes().is_multiple_of(16) && self.row_bytes() > 0,
                "a row of the box must be a multiple of 16 bytes",
            ),
            (self.swizzle() == 0 || self.row_bytes() <= self.swizzle(), "a row of the box must fit its swizzle"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, rule)| rule)
    }
}

impl TensorMap {
    /// Checks it as the driver would, and that the tensor lies inside a buffer of so many bytes.
    pub fn check(&self, buffer_bytes: usize) -> Result<()> {
        let refuse = |rule: &str| Err(Error::new(ErrorKind::Argument, format!("the tensor map is not valid: {rule}")));
        let rank = self.dims.len();
        if !(1..=5).contains(&rank) || self.box_dims.len() != rank || self.strides.len() != rank - 1 {
            return refuse(
                "it needs 1 to 5 dimensions, a side of the box for each, and a stride for all but the first",
            );
        } else if ![0, 32, 64, 128].contains(&self.swizzle) {
            return refuse("the swizzle must be 0, 32, 64 or 128");
        }
        let encoded = self.encode(0);
        encoded.fault().map_or(Ok(()), refuse)?;
        let element = encoded.unit().global as u64;
        let steps = self.dims.iter().zip([&element].into_iter().chain(&self.strides));
        let end = steps.fold(element, |end, (size, stride)| end.saturating_add((size - 1).saturating_mul(*stride)));
        if end > buffer_bytes as u64 {
            return refuse(&format!("the tensor takes {end} bytes, and its buffer has {buffer_bytes}"));
        }
        Ok(())
    }

    #[doc(hidden)]
    pub fn encode(&self, address: u64) -> Encoded {
        let mut map = Encoded([0; MAP_BYTES]);
        map.set(MapField::Address, 0, address);
        map.set(MapField::Rank, 0, self.dims.len() as u64 - 1);
        map.set(MapField::Element, 0, self.element as u64);
        map.set(MapField::Swizzle, 0, (self.swizzle / 16).checked_ilog2().unwrap_or(0).into());
        for (at, (size, side)) in self.dims.iter().zip(&self.box_dims).enumerate() {
            map.set(MapField::Size, at, u32::try_from(*size).unwrap_or(0).into());
            map.set(MapField::Box, at, (*side).into());
            map.set(MapField::ElementStride, at, 1);
        }
        self.strides.iter().enumerate().for_each(|(at, stride)| map.set(MapField::Stride, at, *stride));
        map
    }
}
