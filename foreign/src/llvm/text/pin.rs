//! Keeps an instruction from moving up.

use super::edit::Edits;

/// The constraint of each type that fits one register, spelt without spaces.
const REGISTERS: [(&str, char); 13] = [
    ("bfloat", 'h'),
    ("<4xi8>", 'r'),
    ("<2xi16>", 'r'),
    ("<2xfloat>", 'l'),
    ("<2xi32>", 'l'),
    ("float", 'f'),
    ("double", 'd'),
    ("half", 'h'),
    ("i16", 'h'),
    ("i32", 'r'),
    ("i64", 'l'),
    ("<2xhalf>", 'r'),
    ("<2xbfloat>", 'r'),
];

impl Edits<'_> {
    /// Passes an instruction's operands through empty assembly, which stays where it is.
    pub fn pin_operands(&mut self, tag: usize) {
        let (all, source) = (self.statement(tag), &self.text.source);
        let (mut start, mut ty) = (0, "");
        for (index, token) in all.iter().enumerate().skip(2) {
            start = if token.text == "<" { token.start } else { start };
            if token.text.starts_with('%') {
                let before = all[index - 1];
                let spelt = || {
                    all[..index].iter().rev().take(4).find(|word| REGISTERS.iter().any(|(name, _)| *name == word.text))
                };
                ty = match before.text {
                    "," => ty,
                    ">" => &source[start..before.end()],
                    "noundef" => spelt().map_or("", |word| word.text),
                    other => other,
                };
                let Some((_, register)) = REGISTERS.iter().find(|(name, _)| *name == ty.replace(' ', "")) else {
                    continue;
                };
                let name = format!("%nvvm_ops.tied.{}", token.start);
                self.add_before(
                    tag,
                    &format!(r#"{name} = call {ty} asm sideeffect "", "={register},0"({ty} {})"#, token.text),
                );
                self.changes.push((token.span(), name));
            }
        }
    }
}
