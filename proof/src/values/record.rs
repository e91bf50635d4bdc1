//! The parts of one thread's record.

use nvvm_model::{
    ConstantValue, ValueType,
    does::{Type, little_endian, mask},
    op::Ty,
};
use std::ops::Range;

/// Up to 64 bits of a record.
pub(super) struct Part {
    pub field: usize,
    pub ty: Type,
    pub offset: usize,
    /// Its register in the variant's program. Memory has none.
    pub port: Option<usize>,
}

/// Where one operand or result lies.
pub(super) struct Place {
    pub field: usize,
    pub is_operand: bool,
    pub ty: Ty,
    pub offset: usize,
}

impl Part {
    fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.ty.bits().div_ceil(8) as usize
    }

    pub fn get(&self, record: &[u8]) -> u64 {
        little_endian(&record[self.bytes()]) & mask(self.ty.bits())
    }

    pub fn set(&self, record: &mut [u8], value: u64) {
        record[self.bytes()].copy_from_slice(&value.to_le_bytes()[..self.bytes().len()]);
    }
}

impl Place {
    /// The bytes of each of its numbers.
    fn elements(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let each = self.ty.member().element().bits().div_ceil(8) as usize;
        (self.offset..self.offset + self.ty.bits().div_ceil(8) as usize)
            .step_by(each)
            .map(move |start| start..start + each)
    }

    pub fn get(&self, record: &[u8]) -> Option<ConstantValue> {
        let number = |bytes: Range<usize>| record[bytes].iter().rfold(0, |all, byte| all << 8 | u128::from(*byte));
        ConstantValue::new(ValueType(self.ty), self.elements().map(number)).ok()
    }

    pub fn set(&self, record: &mut [u8], value: &ConstantValue) {
        for (bytes, number) in self.elements().zip(value.elements()) {
            record[bytes.clone()].copy_from_slice(&number.to_le_bytes()[..bytes.len()]);
        }
    }
}
