//! Takes an instruction's operands apart.

/// Brackets inside more brackets than this are not looked into. PTX has two levels.
pub(super) const MAX_DEPTH: usize = 3;

/// What an operand looks like, whichever registers it names.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// A register, a label, or a constant that is not a small integer.
    Single,
    /// An integer small enough to select a mode.
    Small(u8),
    /// `_`, which throws a result away.
    Sink,
    /// `{a, b}`, with its length.
    Vector(usize),
    /// `[a]` or `[a, {b, c}]`.
    Address(Vec<Shape>),
    /// `a|b`.
    Pair(Vec<Shape>),
    /// `(a, b)`, as in a call.
    List,
}

impl Shape {
    pub fn of(operand: &str) -> Self {
        Self::read(operand, &|_| None, 0)
    }

    /// As `of`, but `special` may give the shape of any part.
    pub fn with(operand: &str, special: &dyn Fn(&str) -> Option<Self>) -> Self {
        Self::read(operand, special, 0)
    }

    fn read(operand: &str, special: &dyn Fn(&str) -> Option<Self>, depth: usize) -> Self {
        let inside = |open: char, close: char| operand.strip_prefix(open)?.strip_suffix(close);
        let parts = |text: &str, separator: char| -> Vec<Self> {
            split(text, separator).map(|part| Self::read(part, special, depth + 1)).collect()
        };
        if depth > MAX_DEPTH {
            Self::Single
        } else if let Some(shape) = special(operand) {
            shape
        } else if split(operand, '|').nth(1).is_some() {
            Self::Pair(parts(operand, '|'))
        } else if let Some((address, _suffix)) = operand.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')) {
            Self::Address(parts(address, ','))
        } else if let Some(elements) = inside('{', '}') {
            Self::Vector(parts(elements, ',').iter().map(Self::length).sum())
        } else if inside('(', ')').is_some() {
            Self::List
        } else if operand == "_" {
            Self::Sink
        } else {
            let number = operand.strip_prefix("0x").map_or(operand.parse(), |hex| u8::from_str_radix(hex, 16));
            number.map_or(Self::Single, Self::Small)
        }
    }

    fn length(&self) -> usize {
        if let Self::Vector(length) = self { *length } else { 1 }
    }
}

/// The trimmed parts of `text` between the separators that are outside all brackets.
pub(super) fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    let parts = text.split(move |c| {
        match c {
            '{' | '[' | '(' => depth += 1,
            '}' | ']' | ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == separator && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

/// The numbers of the call's operands that `text` names, as `$0`, `${0}`, `${0:x}` or `%0`.
pub fn references(text: &str) -> impl Iterator<Item = usize> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let (sign, after) = rest[rest.find(['$', '%'])?..].split_at(1);
            // A doubled sign stands for itself.
            if let Some(after) = after.strip_prefix(sign) {
                rest = after;
                continue;
            }
            let number = after.strip_prefix('{').filter(|_| sign == "$").unwrap_or(after);
            rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
            if let Ok(number) = number[..number.len() - rest.len()].parse() {
                return Some(number);
            }
        }
    })
}
