//! Reads printed types.

/// The `4x` and the `f32` of `vector<4xf32>`. A scalar has no shape.
fn split(ty: &str) -> Option<(&str, &str)> {
    let inside = ty.strip_prefix("vector<")?.strip_suffix('>')?;
    Some(inside.split_at(inside.find(|c: char| !c.is_ascii_digit() && c != 'x')?))
}

pub fn element(ty: &str) -> &str {
    split(ty).map_or(ty, |(_, element)| element)
}

/// A type of the same shape.
pub fn with_element(ty: &str, element: &str) -> String {
    split(ty).map_or(element.into(), |(shape, _)| format!("vector<{shape}{element}>"))
}

/// The length of a vector that has one dimension.
pub fn lanes(ty: &str) -> Option<u32> {
    split(ty)?.0.strip_suffix('x')?.parse().ok()
}

/// The width of a scalar number.
pub fn bits(ty: &str) -> Option<u32> {
    let digits = ["i", "si", "ui", "f", "bf"].iter().find_map(|kind| ty.strip_prefix(kind))?;
    if ty == "index" { Some(64) } else { digits.split('E').next()?.parse().ok() }
}

pub fn is_float(ty: &str) -> bool {
    element(ty).starts_with(['f', 'b', 't'])
}

/// The type that the conversions give a scalar: integers have no sign, and small floats are integers.
pub fn lowered(ty: &str) -> String {
    let is_kept = is_float(ty) && !ty.contains('E');
    bits(ty).filter(|_| !is_kept).map_or(ty.into(), |bits| format!("i{bits}"))
}
