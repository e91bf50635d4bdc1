//! The arithmetic that programs are made of. A value has at most 64 bits, and the bits above its own are clear.

use super::{Curve, Format, Rounding, Type, float, mask, sign_extend};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
}

/// A function of up to three values. A plain number is the width of the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Move,
    Extract {
        offset: u32,
        bits: u32,
    },
    /// Puts the second value above the first, from this bit up.
    Insert(u32),
    SignExtend {
        from: u32,
        to: u32,
    },
    /// The first value chooses the second, or else the third.
    Select,
    Add(u32),
    Subtract(u32),
    Multiply(u32),
    /// Twice as wide as its operands.
    SignedProduct(u32),
    HighProduct(Type),
    Divide(Type),
    Remainder(Type),
    And,
    Or,
    Xor,
    ShiftLeft(u32),
    ShiftRight,
    ShiftRightSigned(u32),
    Compare(Type, Relation),
    Min(Type),
    Max(Type),
    CountOnes,
    LeadingZeros(u32),
    ReverseBits(u32),
    Sum(Format, Rounding),
    Product(Format, Rounding),
    Fused(Format, Rounding),
    Quotient(Format, Rounding),
    Root(Format, Rounding),
    Integral(Format, Rounding),
    Convert {
        from: Type,
        to: Type,
        rounding: Rounding,
        stays_finite: bool,
    },
    Flush(Format),
    Estimate(Format, Curve),
}

/// Applies an operation's function, to one lane or to many. Each function gets its own copy of the loop.
pub trait Runner {
    type Output;

    fn run(self, function: impl Fn(u64, u64, u64) -> u64) -> Self::Output;
}

impl Runner for [u64; 3] {
    type Output = u64;

    #[inline(always)]
    fn run(self, function: impl Fn(u64, u64, u64) -> u64) -> u64 {
        function(self[0], self[1], self[2])
    }
}

fn whole(ty: Type, value: u64) -> i128 {
    if ty.is_signed() { sign_extend(value, ty.bits()).into() } else { value.into() }
}

/// Gives a float as an integer of the same order in which both zeros are 0, and whether it is a NaN.
#[inline(always)]
fn ranker(format: Format) -> impl Fn(u64) -> (i64, bool) + Copy {
    let (sign, last) = (format.sign(), format.last_number() as i64);
    move |bits| {
        let magnitude = (bits & !sign) as i64;
        (if bits & sign == 0 { magnitude } else { -magnitude }, magnitude > last)
    }
}

/// What to flip so that integers of this type compare as unsigned ones.
#[inline(always)]
fn bias(ty: Type) -> u64 {
    u64::from(ty.is_signed()) << (ty.bits() - 1)
}

impl Operation {
    /// Whether its first two operands may change places.
    pub fn commutes(self) -> bool {
        matches!(
            self,
            Self::Add(_)
                | Self::Multiply(_)
                | Self::SignedProduct(_)
                | Self::HighProduct(_)
                | Self::And
                | Self::Or
                | Self::Xor
                | Self::Compare(_, Relation::Equal | Relation::NotEqual)
                | Self::Min(_)
                | Self::Max(_)
                | Self::Sum(..)
                | Self::Product(..)
                | Self::Fused(..)
        )
    }

    pub fn apply(self, operands: [u64; 3]) -> u64 {
        self.with(operands)
    }

    #[inline(always)]
    pub fn with<R: Runner>(self, runner: R) -> R::Output {
        let runner = match self.on_host(runner) {
            Ok(output) => return output,
            Err(runner) => runner,
        };
        match self {
            Self::Move => runner.run(|a, _, _| a),
            Self::Extract { offset, bits } => runner.run(|a, _, _| a >> (offset & 63) & mask(bits)),
            Self::Insert(offset) => runner.run(|a, b, _| a | b << (offset & 63)),
            Self::SignExtend { from, to } => runner.run(|a, _, _| sign_extend(a, from) as u64 & mask(to)),
            Self::Select => runner.run(|a, b, c| if a != 0 { b } else { c }),
            Self::Add(bits) => runner.run(|a, b, _| a.wrapping_add(b) & mask(bits)),
            Self::Subtract(bits) => runner.run(|a, b, _| a.wrapping_sub(b) & mask(bits)),
            Self::Multiply(bits) => runner.run(|a, b, _| a.wrapping_mul(b) & mask(bits)),
            Self::SignedProduct(bits) => {
                runner.run(|a, b, _| sign_extend(a, bits).wrapping_mul(sign_extend(b, bits)) as u64 & mask(2 * bits))
            }
            Self::HighProduct(ty) => {
                runner.run(|a, b, _| (whole(ty, a).wrapping_mul(whole(ty, b)) >> ty.bits()) as u64 & mask(ty.bits()))
            }
            Self::Divide(ty) => {
                runner.run(|a, b, _| whole(ty, a).checked_div(whole(ty, b)).unwrap_or(-1) as u64 & mask(ty.bits()))
            }
            Self::Remainder(ty) => {
                runner.run(|a, b, _| whole(ty, a).checked_rem(whole(ty, b)).unwrap_or(-1) as u64 & mask(ty.bits()))
            }
            Self::And => runner.run(|a, b, _| a & b),
            Self::Or => runner.run(|a, b, _| a | b),
            Self::Xor => runner.run(|a, b, _| a ^ b),
            Self::ShiftLeft(bits) => runner.run(|a, b, _| if b < 64 { a << b & mask(bits) } else { 0 }),
            Self::ShiftRight => runner.run(|a, b, _| if b < 64 { a >> b } else { 0 }),
            Self::ShiftRightSigned(bits) => {
                runner.run(|a, b, _| (sign_extend(a, bits) >> b.min(63)) as u64 & mask(bits))
            }
            Self::Compare(Type::Float(format), relation) => {
                let (rank, [less, equal, greater, unordered]) = (ranker(format), relation.answers());
                runner.run(|a, b, _| match (rank(a), rank(b)) {
                    ((a, false), (b, false)) => u64::from((a < b) & less | (a == b) & equal | (a > b) & greater),
                    _ => unordered.into(),
                })
            }
            Self::Compare(_, Relation::Equal) => runner.run(|a, b, _| (a == b).into()),
            Self::Compare(_, Relation::NotEqual) => runner.run(|a, b, _| (a != b).into()),
            Self::Compare(ty, relation) => {
                let (bias, equal) = (bias(ty), relation == Relation::LessOrEqual);
                runner.run(|a, b, _| ((a ^ bias < b ^ bias) | (a == b) & equal).into())
            }
            Self::Min(Type::Float(format)) | Self::Max(Type::Float(format)) => {
                let (rank, nan, is_min) = (ranker(format), format.nan(), matches!(self, Self::Min(_)));
                runner.run(|a, b, _| match (rank(a), rank(b)) {
                    ((_, true), (_, true)) => nan,
                    ((_, true), _) => b,
                    (_, (_, true)) => a,
                    // Only two zeros rank alike and differ, and then the negative one has more bits.
                    ((x, _), (y, _)) if (x < y || (x == y && a > b)) == is_min => a,
                    _ => b,
                })
            }
            Self::Min(ty) | Self::Max(ty) => {
                let (bias, is_min) = (bias(ty), matches!(self, Self::Min(_)));
                runner.run(|a, b, _| if (a ^ bias < b ^ bias) == is_min { a } else { b })
            }
            Self::CountOnes => runner.run(|a, _, _| a.count_ones().into()),
            Self::LeadingZeros(bits) => runner.run(|a, _, _| a.leading_zeros().wrapping_sub(64 - bits).into()),
            Self::ReverseBits(bits) => runner.run(|a, _, _| a.reverse_bits() >> (64 - bits)),

            Self::Sum(format, rounding) => runner.run(|a, b, _| float::sum(format, rounding, a, b)),
            Self::Product(format, rounding) => runner.run(|a, b, _| float::product(format, rounding, a, b)),
            Self::Fused(format, rounding) => runner.run(|a, b, c| float::fused(format, rounding, a, b, c)),
            Self::Quotient(format, rounding) => runner.run(|a, b, _| float::quotient(format, rounding, a, b)),
            Self::Root(format, rounding) => runner.run(|a, _, _| float::root(format, rounding, a)),
            Self::Integral(format, rounding) => runner.run(|a, _, _| float::integral(format, rounding, a)),
            Self::Estimate(format, curve) => runner.run(|a, _, _| float::estimate(format, curve, a)),
            Self::Convert { from, to, rounding, stays_finite } => {
                runner.run(|a, _, _| float::convert(from, to, rounding, stays_finite, a))
            }
            Self::Flush(format) => {
                let (exponent, sign) = (format.exponent_mask(), format.sign());
                runner.run(|a, _, _| if a & exponent == 0 { a & sign } else { a })
            }
        }
    }
}

impl Relation {
    /// Whether it holds of values that are less, equal, greater or unordered.
    #[inline(always)]
    fn answers(self) -> [bool; 4] {
        match self {
            Self::Equal => [false, true, false, false],
            Self::NotEqual => [true, false, true, true],
            Self::Less => [true, false, false, false],
            Self::LessOrEqual => [true, true, false, false],
        }
    }
}
