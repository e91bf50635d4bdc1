//! How much room types take. MLIR's C API cannot say, so this reads the printed types.

use super::dialects;
use crate::ffi::mlir::{self, Op};
use melior::ir::{BlockLike, ValueLike};

/// Types nested deeper than this count as empty.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy)]
struct Layout {
    bytes: u64,
    align: u64,
}

impl Layout {
    const EMPTY: Self = Self { bytes: 0, align: 1 };

    fn aligned_to_itself(bytes: u64) -> Self {
        let bytes = bytes.checked_next_power_of_two().unwrap_or(bytes);
        Self { bytes, align: bytes }
    }

    fn padded_to(self, align: u64) -> u64 {
        self.bytes.checked_next_multiple_of(align).unwrap_or(u64::MAX)
    }

    fn then(self, next: Self) -> Self {
        Self { bytes: self.padded_to(next.align).saturating_add(next.bytes), align: self.align.max(next.align) }
    }
}

/// The bytes of a function's parameters. A type that is not understood counts as empty.
pub fn parameter_bytes(function: Op) -> u64 {
    let Some(entry) = mlir::own_blocks(function).first().copied() else { return 0 };
    let attributes = dialects::parameter_attributes(function);
    let parameter = |index: usize| {
        let setting = |name: &str| Some(attributes.get(index)?.split_once(name)?.1);
        let Some(by_value) = setting("llvm.byval = ") else {
            return layout(&entry.argument(index).ok()?.r#type().to_string(), 0);
        };
        let own = layout(first_item(by_value).0, 0)?;
        let stated = setting("llvm.align = ").and_then(|rest| rest.split(' ').next()?.parse().ok());
        Some(Layout { align: own.align.max(stated.unwrap_or(1)), ..own })
    };
    (0..entry.argument_count()).filter_map(parameter).fold(Layout::EMPTY, Layout::then).bytes
}

/// The size of a type that is printed so.
pub fn bytes(ty: &str) -> Option<u64> {
    Some(layout(ty, 0)?.bytes)
}

/// How far into an array of a type these indices lead.
pub fn offset(mut ty: &str, indices: &[i64]) -> Option<i64> {
    let mut total = 0_i64;
    for (depth, &index) in indices.iter().enumerate() {
        let step = match ty.trim().trim_start_matches("!llvm.").split_once('<').filter(|_| depth > 0) {
            Some(("struct", inside)) => {
                let (head, mut members) = inside.split_once('(')?;
                let (mut start, mut end) = (0, Layout::EMPTY);
                for _ in 0..=index {
                    (ty, members) = first_item(members);
                    let member = layout(ty, 0)?;
                    end =
                        end.then(Layout { align: if head.ends_with("packed ") { 1 } else { member.align }, ..member });
                    start = end.bytes - member.bytes;
                }
                start.try_into().ok()?
            }
            repeated => {
                ty = repeated.map_or(Some(ty), |(_, inside)| Some(first_item(inside).0.split_once('x')?.1))?;
                index.checked_mul(bytes(ty)?.try_into().ok()?)?
            }
        };
        total = total.checked_add(step)?;
    }
    Some(total)
}

/// The first item of a list with commas, and what follows its comma.
fn first_item(list: &str) -> (&str, &str) {
    let mut depth = 0;
    for (at, sign) in list.char_indices() {
        match sign {
            '<' | '(' => depth += 1,
            ',' if depth == 0 => return (&list[..at], &list[at + 1..]),
            '>' | ')' | '}' if depth == 0 => return (&list[..at], ""),
            '>' | ')' => depth -= 1,
            _ => {}
        }
    }
    (list, "")
}

fn layout(ty: &str, depth: usize) -> Option<Layout> {
    let ty = ty.trim().trim_start_matches("!llvm.");
    let repeated = |inside: &str| {
        let (count, element) = first_item(inside).0.split_once('x')?;
        Some((count.trim().parse::<u64>().ok()?, layout(element, depth + 1)?))
    };
    match ty.split_once('<').unwrap_or((ty, "")) {
        _ if depth > MAX_DEPTH => None,
        ("ptr", _) => Some(Layout::aligned_to_itself(8)),
        ("array", inside) => {
            repeated(inside).map(|(count, one)| Layout { bytes: one.bytes.saturating_mul(count), ..one })
        }
        ("vector", inside) => {
            repeated(inside).map(|(count, one)| Layout::aligned_to_itself(one.bytes.saturating_mul(count)))
        }
        ("struct", inside) => {
            let (head, mut members) = inside.split_once('(')?;
            let mut whole = Layout::EMPTY;
            while !members.is_empty() {
                let (member, rest) = first_item(members);
                let member = layout(member, depth + 1)?;
                whole =
                    whole.then(Layout { align: if head.ends_with("packed ") { 1 } else { member.align }, ..member });
                members = rest;
            }
            Some(Layout { bytes: whole.padded_to(whole.align), ..whole })
        }
        (scalar, _) => {
            let bits: u64 = scalar.trim_start_matches(['i', 'b', 'f']).parse().ok()?;
            Some(Layout::aligned_to_itself(bits.div_ceil(8)))
        }
    }
}
