//! Integers of fewer than 64 bits.

/// So many low bits set.
#[inline(always)]
pub const fn mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// The number in up to 8 bytes, the lowest first.
#[inline(always)]
pub fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, byte| value << 8 | u64::from(*byte))
}

/// The value of the low 1 to 64 bits, with their sign.
#[inline(always)]
pub const fn sign_extend(value: u64, bits: u32) -> i64 {
    let sign = 1 << (bits - 1);
    ((value & mask(bits)) ^ sign).wrapping_sub(sign) as i64
}
