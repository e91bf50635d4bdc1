//! Breaks the long lines of a generated MLIR test.

const WIDTH: usize = 120;

/// MLIR reads a newline as a space, except in a string, which stays whole, as FileCheck's directives do.
pub fn mlir(text: &str) -> String {
    let mut out = String::with_capacity(text.len() * 9 / 8);
    for line in text.lines() {
        match line {
            _ if line.len() <= WIDTH => out += line,
            _ if line.starts_with("// Variant: ") => push_wrapped(line.split_inclusive(", "), "\n//   ", &mut out),
            _ if line.starts_with("// RUN: mlir-opt ") => {
                push_wrapped(line.split_inclusive(' '), " \\\n// RUN:   ", &mut out)
            }
            _ if line.trim_start().starts_with("//") => out += line,
            _ => push_wrapped(pieces(line), "\n      ", &mut out),
        }
        out.push('\n');
    }
    out
}

/// A line of code in pieces, each of which but the last ends with a space.
fn pieces(line: &str) -> impl Iterator<Item = &str> {
    let (mut in_string, mut escaped, mut previous) = (false, false, ' ');
    line.split_inclusive(move |next: char| {
        in_string ^= next == '"' && !escaped;
        escaped = next == '\\' && !escaped;
        let ends_piece = !in_string && next == ' ' && matches!(previous, ',' | ')' | '}' | '>');
        previous = next;
        ends_piece
    })
}

/// `gap` ends a line and starts the next.
fn push_wrapped<'a>(pieces: impl Iterator<Item = &'a str>, gap: &str, out: &mut String) {
    let mut used = 0;
    for piece in pieces {
        if used > 0 && used + piece.len() > WIDTH && piece != "\\" {
            out.pop();
            *out += gap;
            used = gap.len();
        }
        *out += piece;
        used += piece.len();
    }
}
