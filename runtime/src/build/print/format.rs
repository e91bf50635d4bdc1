//! Reads a `printf` format, as CUDA's device library does.

use crate::build::builder::argument_error;
use nvvm_model::Result;

/// What one conversion takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// An integer of at most 32 bits.
    Int {
        signed: bool,
    },
    Long,
    Float,
    Pointer,
}

impl Wanted {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Int { .. } => "an integer of at most 32 bits; for an i64, put `ll` before the letter",
            Self::Long => "an i64",
            Self::Float => "an f16, bf16, f32 or f64",
            Self::Pointer => "a pointer that is not into tensor memory",
        }
    }
}

/// Each argument that a format takes, with the text that asks for it.
pub fn conversions(format: &str) -> Result<Vec<(&str, Wanted)>> {
    let (mut all, mut rest) = (Vec::new(), format);
    while let Some(start) = rest.find('%').map(|at| &rest[at..]) {
        let digits = |text: &'_ str| text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        rest = start[1..].trim_start_matches(['#', ' ', '0', '+', '-']);
        let takes_width = rest.starts_with('*');
        rest = &rest[if takes_width { 1 } else { digits(rest) }..];
        rest = rest.strip_prefix('.').map_or(rest, |precision| &precision[digits(precision)..]);
        let size = ["ll", "l", "h"].into_iter().find(|size| rest.starts_with(size)).unwrap_or_default();
        let mut letters = rest[size.len()..].chars();
        let letter = letters.next();
        rest = letters.as_str();
        let text = &start[..start.len() - rest.len()];
        let wanted = match (size, letter) {
            _ if text == "%%" => continue,
            ("" | "h", Some('d' | 'i')) => Wanted::Int { signed: true },
            ("" | "h", Some('o' | 'u' | 'x' | 'X')) | ("", Some('c')) => Wanted::Int { signed: false },
            (_, Some('d' | 'i' | 'o' | 'u' | 'x' | 'X')) => Wanted::Long,
            ("" | "l", Some('a' | 'A' | 'e' | 'E' | 'f' | 'g' | 'G')) => Wanted::Float,
            ("", Some('p' | 's')) => Wanted::Pointer,
            _ => {
                let help = "a conversion ends in one of `cdiouxXpeEfgGaAs`, and `%%` prints a percent sign";
                return Err(argument_error(format!("`printf` does not know the conversion {text:?}"), help));
            }
        };
        all.extend(takes_width.then_some((text, Wanted::Int { signed: true })));
        all.push((text, wanted));
    }
    Ok(all)
}
