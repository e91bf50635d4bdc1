//! Float arithmetic that does not round to the nearest even number. LLVM 22 ignores the mode, so it is assembly.

/// Which way a result is rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Down,
    Up,
    TowardZero,
    /// To nearest, and away from zero on a tie.
    NearestAway,
}

/// The text and the constraints of one instruction.
pub type Assembly = (String, String);

fn register(ty: &str) -> Option<char> {
    match ty {
        "f16" | "bf16" | "s16" | "u16" => Some('h'),
        "f32" => Some('f'),
        "f64" => Some('d'),
        "s32" | "u32" => Some('r'),
        "s64" | "u64" => Some('l'),
        _ => None,
    }
}

impl Direction {
    fn modifier(self) -> Option<&'static str> {
        match self {
            Self::Down => Some("rm"),
            Self::Up => Some("rp"),
            Self::TowardZero => Some("rz"),
            Self::NearestAway => None,
        }
    }

    /// The conversion to a float, if a GPU of this `sm` has one. Types have PTX's names.
    pub fn conversion(self, to: &str, from: &str, sm: u16) -> Option<Assembly> {
        let first_with_bfloat = if (self, from) == (Self::TowardZero, "f32") { 80 } else { 90 };
        let text = format!("cvt.{}.{to}.{from} $0, $1;", self.modifier()?);
        (to != "bf16" || sm >= first_with_bfloat).then_some((text, format!("={},{}", register(to)?, register(from)?)))
    }

    /// An instruction such as `add` on so many operands, if PTX can round it this way.
    pub fn arithmetic(self, name: &str, ty: &str, operands: usize) -> Option<Assembly> {
        let (register, modifier) = (register(ty).filter(|register| *register != 'h')?, self.modifier()?);
        let list = String::from_iter((1..=operands).map(|number| format!(", ${number}")));
        Some((
            format!("{name}.{modifier}.{ty} $0{list};"),
            format!("={register}{}", format!(",{register}").repeat(operands)),
        ))
    }
}
