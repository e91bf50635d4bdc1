//! The integer instructions that LLVM makes of a program's own arithmetic. The judge computes these
//! for real, since LLVM is free to rewrite them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Type {
    pub bits: u32,
    pub signed: bool,
}

impl Type {
    /// Any of PTX's scalar types. A float counts as its bits.
    pub fn parse(word: &str) -> Option<Self> {
        let bits = match word {
            "pred" => 1,
            "f16x2" | "bf16x2" => 32,
            "bf16" => 16,
            _ => word
                .strip_prefix(['b', 'u', 's', 'f'])?
                .parse()
                .ok()
                .filter(|bits| [8, 16, 32, 64, 128].contains(bits))?,
        };
        Some(Self { bits, signed: word.starts_with('s') })
    }

    fn integer(word: &str) -> Option<Self> {
        Self::parse(word).filter(|ty| !word.contains('f') && ty.bits <= 64)
    }

    pub fn cut(self, value: u128) -> u128 {
        low_bits(value, self.bits)
    }

    /// The number that the low bits of `value` stand for.
    pub fn read(self, value: u128) -> i128 {
        let spare = 128 - self.bits;
        if self.signed { (value << spare) as i128 >> spare } else { self.cut(value) as i128 }
    }
}

pub fn low_bits(value: u128, bits: u32) -> u128 {
    value & u128::MAX.checked_shr(128 - bits.min(128)).unwrap_or(0)
}

/// Takes the type and the sources. The caller cuts the result to its register.
type Formula = fn(Type, [u128; 4]) -> i128;

#[derive(Clone, Copy, Debug)]
pub struct Computation {
    ty: Type,
    formula: Formula,
    /// The type that a conversion gives.
    converts_to: Option<Type>,
}

impl Computation {
    pub fn parse(name: &str) -> Option<Self> {
        let (operation, ty) = name.rsplit_once('.')?;
        if operation == "selp" {
            let formula: Formula = |_, [a, b, c, _]| (if c & 1 == 1 { a } else { b }) as i128;
            return Some(Self { ty: Type::parse(ty)?, formula, converts_to: None });
        }
        let ty = Type::integer(ty)?;
        match operation.strip_prefix("cvt.") {
            Some(to) => Some(Self { ty, formula: |ty, [a, ..]| ty.read(a), converts_to: Some(Type::integer(to)?) }),
            None => Some(Self { ty, formula: formula(operation)?, converts_to: None }),
        }
    }

    pub fn apply(self, sources: [u128; 4]) -> u128 {
        let result = (self.formula)(self.ty, sources) as u128;
        self.converts_to.map_or(result, |ty| ty.read(result) as u128)
    }
}

fn formula(operation: &str) -> Option<Formula> {
    Some(match operation {
        "add" => |ty, [a, b, ..]| ty.read(a) + ty.read(b),
        "sub" => |ty, [a, b, ..]| ty.read(a) - ty.read(b),
        "neg" => |ty, [a, ..]| -ty.read(a),
        "abs" => |ty, [a, ..]| ty.read(a).abs(),
        "mul.lo" | "mul.wide" => |ty, [a, b, ..]| ty.read(a).wrapping_mul(ty.read(b)),
        "mul.hi" => |ty, [a, b, ..]| ty.read(a).wrapping_mul(ty.read(b)) >> ty.bits,
        "mad.lo" | "mad.wide" => |ty, [a, b, c, _]| ty.read(a).wrapping_mul(ty.read(b)).wrapping_add(c as i128),
        "div" => |ty, [a, b, ..]| ty.read(a).checked_div(ty.read(b)).unwrap_or(-1),
        "rem" => |ty, [a, b, ..]| ty.read(a).checked_rem(ty.read(b)).unwrap_or(-1),
        "min" => |ty, [a, b, ..]| ty.read(a).min(ty.read(b)),
        "max" => |ty, [a, b, ..]| ty.read(a).max(ty.read(b)),
        "and" => |_, [a, b, ..]| (a & b) as i128,
        "or" => |_, [a, b, ..]| (a | b) as i128,
        "xor" => |_, [a, b, ..]| (a ^ b) as i128,
        "not" => |_, [a, ..]| !a as i128,
        "popc" => |ty, [a, ..]| ty.cut(a).count_ones().into(),
        "clz" => |ty, [a, ..]| (ty.cut(a).leading_zeros() - (128 - ty.bits)).into(),
        "brev" => |ty, [a, ..]| (a.reverse_bits() >> (128 - ty.bits)) as i128,
        "shl" => |ty, [a, b, ..]| ty.read(a) << (b as u32).min(ty.bits),
        "shr" => |ty, [a, b, ..]| ty.read(a) >> (b as u32).min(ty.bits),
        "shf.l.wrap" => |_, [a, b, c, _]| pair(a, b) << (c & 31) >> 32,
        "shf.r.wrap" => |_, [a, b, c, _]| pair(a, b) >> (c & 31),
        "shf.l.clamp" => |_, [a, b, c, _]| pair(a, b) << (c as u32).min(32) >> 32,
        "shf.r.clamp" => |_, [a, b, c, _]| pair(a, b) >> (c as u32).min(32),
        "bfe" => extract_field,
        "bfi" => insert_field,
        "prmt" => permute,
        "setp.eq" => |ty, [a, b, ..]| (ty.read(a) == ty.read(b)).into(),
        "setp.ne" => |ty, [a, b, ..]| (ty.read(a) != ty.read(b)).into(),
        "setp.lt" | "setp.lo" => |ty, [a, b, ..]| (ty.read(a) < ty.read(b)).into(),
        "setp.le" | "setp.ls" => |ty, [a, b, ..]| (ty.read(a) <= ty.read(b)).into(),
        "setp.gt" | "setp.hi" => |ty, [a, b, ..]| (ty.read(a) > ty.read(b)).into(),
        "setp.ge" | "setp.hs" => |ty, [a, b, ..]| (ty.read(a) >= ty.read(b)).into(),
        _ => return None,
    })
}

fn pair(low: u128, high: u128) -> i128 {
    (low_bits(high, 32) << 32 | low_bits(low, 32)) as i128
}

fn extract_field(ty: Type, [value, start, length, _]: [u128; 4]) -> i128 {
    let shifted = ty.read(value) >> u32::from(start as u8).min(ty.bits);
    match u32::from(length as u8).min(ty.bits) {
        0 => 0,
        bits => Type { bits, ..ty }.read(shifted as u128),
    }
}

fn insert_field(ty: Type, [field, base, start, length]: [u128; 4]) -> i128 {
    let start = u32::from(start as u8).min(ty.bits);
    let mask = low_bits(u128::MAX, u32::from(length as u8).min(ty.bits)) << start;
    (base & !mask | field << start & mask) as i128
}

fn permute(_: Type, [low, high, selectors, _]: [u128; 4]) -> i128 {
    let byte = |place: u32| {
        let selector = selectors >> (4 * place);
        let byte = pair(low, high) >> (8 * (selector & 7)) & 0xff;
        // The selector's top bit asks for the byte's sign instead.
        (if selector & 8 == 0 { byte } else { (byte >> 7) * 0xff }) << (8 * place)
    };
    (0..4).map(byte).sum()
}
