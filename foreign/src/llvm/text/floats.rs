//! Writes the float constants of newer LLVMs in the hexadecimal forms that every LLVM reads.

use super::tokens::tokens;
use std::cmp::Ordering;

#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
    prefix: &'static str,
}

const FORMATS: [Format; 4] = [
    Format { name: "half", exponent_bits: 5, fraction_bits: 10, prefix: "0xH" },
    Format { name: "bfloat", exponent_bits: 8, fraction_bits: 7, prefix: "0xR" },
    Format { name: "float", exponent_bits: 8, fraction_bits: 23, prefix: "0x" },
    Format { name: "double", exponent_bits: 11, fraction_bits: 52, prefix: "0x" },
];

/// `text` with the same bits in each constant, and each line where it was.
pub fn respelled(text: &str) -> String {
    let (mut out, mut copied, mut format) = (String::with_capacity(text.len()), 0, None);
    for token in tokens(text, 0..text.len()) {
        // A constant has the last type that was named before it.
        if let Some(named) = FORMATS.iter().find(|format| format.name == token.text) {
            format = Some(*named);
        } else if ["fp128", "x86_fp80", "ppc_fp128"].contains(&token.text) {
            format = None;
        } else if let Some(format) = format.filter(|_| token.start >= copied && !text[token.end()..].starts_with(':')) {
            let after = text[token.end()..].strip_prefix("(0x").filter(|_| token.text.ends_with("nan"));
            let payload = after.and_then(|after| Some(&after[..after.bytes().take(20).position(|byte| byte == b')')?]));
            if let Some(bits) = format.read(token.text, payload) {
                out += &text[copied..token.start];
                out += &format.write(bits);
                copied = token.end() + payload.map_or(0, |digits| digits.len() + "(0x)".len());
            }
        }
    }
    out + &text[copied..]
}

impl Format {
    fn infinity(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    /// The bits of a constant, unless it is not one, or LLVM reads it as it is.
    fn read(self, word: &str, payload: Option<&str>) -> Option<u64> {
        let (sign_bit, quiet) = (self.exponent_bits + self.fraction_bits, 1 << (self.fraction_bits - 1));
        if let Some(digits) = word.strip_prefix("f0x") {
            return u64::from_str_radix(digits, 16).ok().filter(|bits| bits >> sign_bit <= 1);
        }
        let unsigned = word.strip_prefix(['+', '-']);
        let payload = || u64::from_str_radix(payload?, 16).ok().filter(|payload| *payload < quiet);
        let magnitude = match unsigned {
            Some("inf") => self.infinity(),
            Some("qnan") => self.infinity() | quiet,
            Some("nan") => self.infinity() | quiet | payload()?,
            Some("snan") => self.infinity() | payload().filter(|payload| *payload != 0)?,
            _ => {
                let number = unsigned.unwrap_or(word);
                number.strip_prefix("0x").map_or_else(|| self.decimal(number), |digits| self.hexadecimal(digits))?
            }
        };
        Some(u64::from(word.starts_with('-')) << sign_bit | magnitude)
    }

    /// Reads the like of `1.8p-3`.
    fn hexadecimal(self, number: &str) -> Option<u64> {
        let (digits, exponent) = number.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.')?;
        let significand = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
        self.round(significand, i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64)
    }

    fn decimal(self, number: &str) -> Option<u64> {
        let is_decimal = number.starts_with(|c: char| c.is_ascii_digit()) && number.contains('.');
        let double: f64 = number.parse().ok().filter(|_| is_decimal && self.name != "double")?;
        let (biased, fraction) = (double.to_bits() >> 52, u128::from(double.to_bits()) & ((1 << 52) - 1));
        let (significand, exponent) = (fraction | u128::from(biased > 0) << 52, biased.max(1) as i64 - 1075);
        let lowest_bit = exponent + i64::from(significand.trailing_zeros());
        if significand == 0 || lowest_bit >= self.unit(significand, exponent) {
            return None;
        }
        // The double may lie just halfway between two values, where the decimal itself does not.
        let digits =
            |text: &str| text.split(['e', 'E']).next().unwrap_or("").replace('.', "").trim_matches('0').to_string();
        let nudged = match digits(number).cmp(&digits(&format!("{double:.200e}"))) {
            Ordering::Less => 4 * significand - 1,
            Ordering::Equal => 4 * significand,
            Ordering::Greater => 4 * significand + 1,
        };
        self.round(nudged, exponent - 2)
    }

    /// The power of two that the last bit stands for, in values near `significand * 2^exponent`.
    fn unit(self, significand: u128, exponent: i64) -> i64 {
        let least_normal = 2 - (1 << (self.exponent_bits - 1));
        (exponent + 127 - i64::from(significand.leading_zeros())).max(least_normal) - i64::from(self.fraction_bits)
    }

    /// The nearest value to `significand * 2^exponent`, and of two the even one. `None` if it is too large.
    fn round(self, significand: u128, exponent: i64) -> Option<u64> {
        let unit = self.unit(significand, exponent);
        let units = match unit - exponent {
            _ if significand == 0 => return Some(0),
            shift @ ..=0 => significand << -shift,
            128.. => 0,
            shift => {
                let (kept, rest, half) = (significand >> shift, significand & ((1 << shift) - 1), 1 << (shift - 1));
                kept + u128::from(rest > half || (rest == half && kept & 1 == 1))
            }
        };
        // The leading bit of a normal number carries into the exponent.
        let bits = (((unit - self.unit(1, i64::from(i32::MIN))) as u128) << self.fraction_bits) + units;
        u64::try_from(bits).ok().filter(|bits| *bits < self.infinity())
    }

    fn write(self, bits: u64) -> String {
        let single = f32::from_bits(bits as u32);
        match self.name {
            // A `float` is written as the `double` of the same value. Converting a NaN could change its bits.
            "float" if single.is_nan() => {
                format!("0x{:016X}", bits >> 31 << 63 | 0x7FF << 52 | (bits & 0x7F_FFFF) << 29)
            }
            "float" => format!("0x{:016X}", f64::from(single).to_bits()),
            "double" => format!("0x{bits:016X}"),
            _ => format!("{}{bits:04X}", self.prefix),
        }
    }
}
