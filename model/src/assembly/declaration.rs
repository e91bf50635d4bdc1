//! Reads the declarations of variables, registers and parameters.

use super::{Literal, operand::split};

/// What is wrong with a part of the text.
#[derive(Clone, Debug)]
pub struct Syntax<'t> {
    pub at: &'t str,
    pub message: String,
}

pub type Parsed<'t, T> = Result<T, Syntax<'t>>;

impl<'t> Syntax<'t> {
    pub fn new(at: &'t str, message: impl Into<String>) -> Self {
        Self { at, message: message.into() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Variable<'t> {
    pub name: &'t str,
    /// Without its dot, as is `ty`.
    pub space: &'t str,
    pub ty: &'t str,
    /// Of one element.
    pub bits: u32,
    /// The `4` of `.v4`.
    pub vector: u32,
    pub align: u64,
    /// The `5` of `%r<5>`.
    pub numbered: Option<u64>,
    /// An open one is 0.
    pub dimensions: Vec<u64>,
    pub initialiser: Option<&'t str>,
}

const SPACES: [&str; 7] = ["reg", "param", "local", "shared", "global", "const", "tex"];
const IGNORED: [&str; 5] = ["extern", "visible", "weak", "common", "ptr"];

/// Splits off the name that `text` starts with, after any white space.
pub fn split_identifier(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !"_$%".contains(c)).unwrap_or(text.len()))
}

/// Splits off what stands in the brackets that `text` starts with.
pub(super) fn split_bracketed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let (inside, mut depth) = (text.trim_start().strip_prefix(open)?, 1);
    let end = inside.find(|c: char| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })?;
    Some((&inside[..end], &inside[end + 1..]))
}

pub(super) fn count(text: &str) -> Parsed<'_, u64> {
    let value = Literal::parse(text).and_then(Literal::integer).and_then(|value| value.try_into().ok());
    value.ok_or_else(|| Syntax::new(text, format!("expected a count, found `{:.40}`", text.trim())))
}

fn type_bits(ty: &str) -> Option<u32> {
    Some(match ty {
        "pred" => 1,
        "b8" | "u8" | "s8" => 8,
        "b16" | "u16" | "s16" | "f16" | "bf16" => 16,
        "b32" | "u32" | "s32" | "f32" | "f16x2" | "bf16x2" => 32,
        "b64" | "u64" | "s64" | "f64" | "texref" | "samplerref" | "surfref" => 64,
        "b128" => 128,
        _ => return None,
    })
}

impl<'t> Variable<'t> {
    /// The variables of one directive, such as `.reg .b32 a, b`.
    pub fn parse(text: &'t str) -> Parsed<'t, Vec<Self>> {
        let (mut shared, mut rest) = (Self { vector: 1, ..Self::default() }, text);
        while let Some((word, after)) = rest.trim_start().strip_prefix('.').map(split_identifier) {
            rest = after.strip_prefix("::").map_or(after, |after| split_identifier(after).1);
            match (word, type_bits(word)) {
                (_, Some(bits)) => (shared.ty, shared.bits) = (word, bits),
                ("v2" | "v4" | "v8", _) => shared.vector = count(&word[1..])? as u32,
                ("align", _) => {
                    let number;
                    (number, rest) = split_identifier(rest);
                    // After the type, it is the alignment of what a pointer leads to.
                    if !text.contains(".ptr") || shared.bits == 0 {
                        shared.align = Some(count(number)?)
                            .filter(|align| align.is_power_of_two() && *align <= 1 << 24)
                            .ok_or_else(|| Syntax::new(number, "an alignment must be a power of two, up to 2^24"))?;
                    }
                }
                ("attribute", _) => rest = split_bracketed(rest, '(', ')').map_or(rest, |(_, after)| after),
                _ if SPACES.contains(&word) && shared.space.is_empty() => shared.space = word,
                _ if SPACES.contains(&word) || IGNORED.contains(&word) => {}
                _ => return Err(Syntax::new(word, format!("unknown directive or type `.{word:.40}`"))),
            }
        }
        if shared.space.is_empty() || shared.bits == 0 || rest.trim().is_empty() {
            return Err(Syntax::new(text, "a declaration needs a state space, a type and a name"));
        }
        shared.align = shared.align.max(u64::from(shared.bits.div_ceil(8) * shared.vector));
        split(rest, ',').map(|one| shared.clone().named(one)).collect()
    }

    fn named(mut self, text: &'t str) -> Parsed<'t, Self> {
        let mut rest;
        (self.name, rest) = split_identifier(text);
        if let Some((number, after)) = split_bracketed(rest, '<', '>') {
            (self.numbered, rest) = (Some(count(number)?), after);
        }
        while let Some((length, after)) = split_bracketed(rest, '[', ']') {
            self.dimensions.push(if length.trim().is_empty() { 0 } else { count(length)? });
            rest = after;
        }
        self.initialiser = rest.trim_start().strip_prefix('=').map(str::trim);
        if self.name.is_empty() || (self.initialiser.is_none() && !rest.trim().is_empty()) {
            return Err(Syntax::new(
                rest.trim_start(),
                format!("expected `;` or `,`, found `{:.20}`", rest.trim().escape_debug().to_string()),
            ));
        }
        Ok(self)
    }

    /// Its size, which for an open array is 0.
    pub fn bytes(&self) -> u64 {
        self.dimensions
            .iter()
            .fold(u64::from(self.bits.div_ceil(8) * self.vector), |size, length| size.saturating_mul(*length))
    }
}
