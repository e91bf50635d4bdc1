//! Finds the pieces of MLIR text that can be told without knowing any dialect.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// The name of an op in generic form, without its quotes.
    Op,
    /// The name of a dialect's attribute or type, without its `#` or `!`.
    Dialect,
    /// The name of an alias, with its `#` or `!`.
    Alias,
    /// What may be the name of an attribute in a dictionary.
    Key,
    /// The `loc(..)` after an op or an argument.
    Location,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub kind: Kind,
    pub span: Range<usize>,
}

fn name_end(text: &[u8], start: usize) -> usize {
    start + text[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(byte)).count()
}

/// Just past the string or the comment that starts at `start`, if one does.
fn literal_end(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    match text[start..] {
        [b'/', b'/', ..] => return Some(start + text[start..].iter().take_while(|byte| **byte != b'\n').count()),
        [b'"', ..] => {}
        _ => return None,
    }
    while let Some(byte) = text.get(at).filter(|byte| !b"\"\n".contains(byte)) {
        at += if *byte == b'\\' { 2 } else { 1 };
    }
    Some(text.len().min(at + 1))
}

/// Where the item of a list that holds `start` ends: at a comma, or at the bracket that closes the list.
/// With `one_bracket`, just past the first bracket that it opens and closes.
fn end_of(text: &[u8], start: usize, one_bracket: bool) -> usize {
    let (mut at, mut depth) = (start, 0_usize);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b'>' if text[..at].ends_with(b"-") => {}
            b')' | b']' | b'}' | b'>' | b',' if depth == 0 => break,
            b')' | b']' | b'}' | b'>' if depth == 1 && one_bracket => return at + 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
        at = literal_end(text, at).unwrap_or(at + 1);
    }
    at
}

/// The entry of a dictionary that starts at `start`.
pub fn entry(text: &str, start: usize) -> &str {
    text[start..end_of(text.as_bytes(), start, false)].trim_end()
}

/// Whether the entry that starts at `start` is in a dictionary of properties, which ends with `}>`.
pub fn is_property(text: &str, start: usize) -> bool {
    let mut end = end_of(text.as_bytes(), start, false);
    while text[end..].starts_with(',') {
        end = end_of(text.as_bytes(), end + 1, false);
    }
    text[end..].starts_with("}>")
}

/// Just past the bracket that opens at `start` with the sign `open`; `start` if none does.
pub fn past_bracket(text: &str, start: usize, open: char) -> usize {
    if text[start..].starts_with(open) { end_of(text.as_bytes(), start, true) } else { start }
}

/// The entries of the properties of the op whose name ends at `name_end`, each as its key and its value.
pub fn properties(text: &str, name_end: usize) -> Vec<(&str, &str)> {
    let skip_space = |at: usize| text.len() - text[at..].trim_start().len();
    let past_operands = past_bracket(text, skip_space(name_end + 1), '(');
    let mut at = skip_space(past_bracket(text, skip_space(past_operands), '['));
    let mut entries = Vec::new();
    let mut separator = "<{";
    while text[at..].starts_with(separator) {
        let start = skip_space(at + separator.len());
        let whole = entry(text, start);
        let (key, value) = whole.split_once('=').unwrap_or((whole, "unit"));
        entries.extend((!whole.is_empty()).then(|| (key.trim().trim_matches('"'), value.trim())));
        (at, separator) = (skip_space(start + whole.len()), ",");
    }
    entries
}

/// The pieces in the order written.
pub fn pieces(text: &str) -> Vec<Piece> {
    let (bytes, mut pieces, mut at) = (text.as_bytes(), Vec::new(), 0);
    // The last byte that was no space or comment, and whether its line has ended.
    let (mut last, mut on_new_line) = (b'{', true);
    let next_sign = |at: usize| bytes[at..].trim_ascii_start();
    while let Some(&byte) = bytes.get(at) {
        let mut found = |kind: Kind, span: Range<usize>| pieces.push(Piece { kind, span });
        let literal = literal_end(bytes, at);
        let end = match byte {
            _ if byte.is_ascii_whitespace() || (byte == b'/' && literal.is_some()) => {
                on_new_line |= byte == b'\n';
                at = literal.unwrap_or(at + 1);
                continue;
            }
            b'"' => {
                let end = literal.unwrap_or(at + 1);
                let operands = next_sign(end).strip_prefix(b"(").map(<[u8]>::trim_ascii_start);
                let is_name = name_end(bytes, at + 1) + 1 == end && bytes[at..end].contains(&b'.');
                if is_name && matches!(operands, Some([b'%' | b')', ..])) && (on_new_line || b"={}:)>".contains(&last))
                {
                    found(Kind::Op, at + 1..end - 1);
                }
                end
            }
            b'#' | b'!' => {
                let end = name_end(bytes, at + 1);
                match bytes.get(at + 1) {
                    Some(first) if !first.is_ascii_alphabetic() && *first != b'_' => {}
                    _ if bytes[at..end].contains(&b'.') || bytes.get(end) == Some(&b'<') => {
                        found(Kind::Dialect, at + 1..end)
                    }
                    _ => found(Kind::Alias, at..end),
                }
                end
            }
            b'%' | b'@' | b'^' => name_end(bytes, at + 1),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                let end = name_end(bytes, at);
                if bytes[at..].starts_with(b"loc(") && !b"=,([<{".contains(&last) {
                    let end = past_bracket(text, end, '(');
                    found(Kind::Location, at..end);
                    end
                } else {
                    if b"{,".contains(&last) && matches!(next_sign(end), [b'=' | b',' | b'}', ..]) {
                        found(Kind::Key, at..end);
                    }
                    end
                }
            }
            _ => at + 1,
        };
        (at, last, on_new_line) = (end, bytes[end - 1], false);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_pieces_are_found() {
        let text = r#"#l = loc("a.b"(#m)) // "no.op"() loc(x)
            %0:2 = "x.y"(%1#0) <{a = #x.z<(i1) -> i1, "}">, b}> : (!t) -> () loc("n"("f(":1:2))
            llvm.call_intrinsic "llvm.x"(%0) {at = loc(unknown)}"#;
        let all = pieces(text);
        let of = |kind: Kind| Vec::from_iter(all.iter().filter(|p| p.kind == kind).map(|p| &text[p.span.clone()]));
        assert_eq!(of(Kind::Op), ["x.y"]);
        assert_eq!(of(Kind::Dialect), ["x.z"]);
        assert_eq!(of(Kind::Alias), ["#l", "#m", "!t"]);
        assert_eq!(of(Kind::Key), ["a", "b", "at"]);
        assert_eq!(of(Kind::Location), [r#"loc("n"("f(":1:2))"#]);
        let name_end = text.find("x.y").unwrap() + 3;
        assert_eq!(properties(text, name_end), [("a", r#"#x.z<(i1) -> i1, "}">"#), ("b", "unit")]);
    }

    #[test]
    fn text_cut_anywhere_is_scanned() {
        let text = "%é = \"x.y\"(%a) <{k = #x.z<\"\\é\">}> : () -> !t loc(\"é\":1:1)";
        for cut in (0..=text.len()).filter_map(|end| text.get(..end)) {
            for piece in pieces(cut) {
                assert!(cut.get(piece.span.clone()).is_some(), "{cut}");
                assert!(piece.kind != Kind::Op || properties(cut, piece.span.end).len() <= 1, "{cut}");
            }
        }
    }
}
