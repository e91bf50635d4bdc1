//! Reads PTX's literals and constant expressions.

/// Of brackets and signs inside one another.
const MAX_NESTING: u8 = 32;

/// The binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal {
    Integer(i64),
    /// Written as bits, like `0f3F800000`.
    Single(u32),
    Double(u64),
}

impl Literal {
    /// The value of `text`, if all of it is a constant.
    pub fn parse(mut text: &str) -> Option<Self> {
        binary(&mut text, 0, 0).filter(|_| text.trim().is_empty())
    }

    pub fn integer(self) -> Option<i64> {
        if let Self::Integer(value) = self { Some(value) } else { None }
    }
}

fn take(text: &mut &str, token: &str) -> bool {
    text.trim_start().strip_prefix(token).map(|rest| *text = rest).is_some()
}

fn binary(text: &mut &str, level: usize, nesting: u8) -> Option<Literal> {
    let Some(operators) = OPERATORS.get(level) else { return unary(text, nesting) };
    let mut left = binary(text, level + 1, nesting)?;
    while let Some(operator) = operators.iter().find(|operator| take(text, operator)) {
        let (a, b) = (left.integer()?, binary(text, level + 1, nesting)?.integer()?);
        left = Literal::Integer(match *operator {
            "|" => a | b,
            "^" => a ^ b,
            "&" => a & b,
            "<<" => a.checked_shl(b.try_into().ok()?)?,
            ">>" => a.checked_shr(b.try_into().ok()?)?,
            "+" => a.wrapping_add(b),
            "-" => a.wrapping_sub(b),
            "*" => a.wrapping_mul(b),
            "/" => a.checked_div(b)?,
            _ => a.checked_rem(b)?,
        });
    }
    Some(left)
}

fn unary(text: &mut &str, nesting: u8) -> Option<Literal> {
    let deeper = Some(nesting + 1).filter(|deeper| *deeper <= MAX_NESTING)?;
    Some(match ["(", "+", "-", "~", "!"].into_iter().find(|sign| take(text, sign)) {
        Some("(") => binary(text, 0, deeper).filter(|_| take(text, ")"))?,
        Some("+") => unary(text, deeper)?,
        Some("-") => match unary(text, deeper)? {
            Literal::Integer(value) => Literal::Integer(value.wrapping_neg()),
            Literal::Single(bits) => Literal::Single(bits ^ 1 << 31),
            Literal::Double(bits) => Literal::Double(bits ^ 1 << 63),
        },
        Some("~") => Literal::Integer(!unary(text, deeper)?.integer()?),
        Some(_) => Literal::Integer((unary(text, deeper)?.integer()? == 0).into()),
        None => number(text)?,
    })
}

fn number(text: &mut &str) -> Option<Literal> {
    let start = text.trim_start();
    let is_decimal = !start.get(1..).is_some_and(|rest| rest.starts_with(['x', 'X', 'f', 'F', 'd', 'D']));
    let mut previous = ' ';
    let ends = |c: char| {
        let follows_exponent = is_decimal && "eE".contains(std::mem::replace(&mut previous, c));
        !(c.is_ascii_alphanumeric() || "._".contains(c) || (follows_exponent && "+-".contains(c)))
    };
    let word;
    (word, *text) = start.split_at(start.find(ends).unwrap_or(start.len()));
    if word == "WARP_SZ" {
        return Some(Literal::Integer(32));
    }
    word.starts_with(|c: char| c.is_ascii_digit() || c == '.').then_some(())?;
    let integer = |digits: &str, radix: u32| {
        u64::from_str_radix(digits.trim_end_matches('U'), radix).ok().map(|value| Literal::Integer(value as i64))
    };
    match word.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => integer(digits, 16),
        Some(("0b" | "0B", digits)) => integer(digits, 2),
        Some(("0f" | "0F", digits)) => u32::from_str_radix(digits, 16).ok().map(Literal::Single),
        Some(("0d" | "0D", digits)) => u64::from_str_radix(digits, 16).ok().map(Literal::Double),
        _ if word.contains(['.', 'e', 'E']) => word.parse().ok().map(|value: f64| Literal::Double(value.to_bits())),
        _ => integer(word, if word.starts_with('0') { 8 } else { 10 }),
    }
}
