//! Cuts a file that parses into tokens, each with the white space before it.

/// A run of these is one token, so that no space can split an operator.
const OPERATOR_CHARACTERS: &str = "=!<>&|-";

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub space: &'a str,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn is_comment(&self) -> bool {
        self.text.starts_with("//") || self.text.starts_with("/*")
    }
}

pub fn tokens(mut rest: &str) -> Vec<Token<'_>> {
    let (mut all, mut starts_name) = (Vec::new(), false);
    loop {
        let start = rest.trim_start_matches([' ', '\t', '\n']);
        if start.is_empty() {
            return all;
        }
        let (text, after) = start.split_at(token_length(start, starts_name));
        let is_plain_comment = text.starts_with("//") && (!text.starts_with("///") || text.starts_with("////"));
        let token = Token {
            space: &rest[..rest.len() - start.len()],
            text: if is_plain_comment { text.trim_end() } else { text },
        };
        starts_name = matches!(text, "op" | "as") || starts_name && token.is_comment();
        all.push(token);
        rest = after;
    }
}

fn is_name_character(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '.'
}

fn token_length(text: &str, starts_name: bool) -> usize {
    let until = |is_part: &dyn Fn(char) -> bool| text.find(|letter| !is_part(letter)).unwrap_or(text.len());
    let first = text.chars().next().unwrap_or_default();
    match first {
        '/' if text.starts_with("//") => until(&|letter| letter != '\n'),
        '/' if text.starts_with("/*") => text[2..].find("*/").map_or(text.len(), |end| end + 4),
        '"' => string_length(text),
        _ if OPERATOR_CHARACTERS.contains(first) => until(&|letter| OPERATOR_CHARACTERS.contains(letter)),
        _ if is_name_character(first) || starts_name && hole_length(text, true).is_some() => {
            name_length(text, starts_name)
        }
        _ => first.len_utf8(),
    }
}

/// A word, a number, a range, or a name such as `tid.{axis}`, in which no space may stand.
fn name_length(text: &str, names_op: bool) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_name_character);
        let is_inclusive_range = rest.starts_with('=') && text[..text.len() - rest.len()].ends_with("..");
        match hole_length(rest, names_op).or(is_inclusive_range.then_some(1)) {
            Some(length) => rest = &rest[length..],
            None => return text.len() - rest.len(),
        }
    }
}

/// Braces that may be part of a name. Taking others for such only leaves them as they are.
fn hole_length(text: &str, names_op: bool) -> Option<usize> {
    let length = text.starts_with('{').then(|| braces_length(text))?;
    let inside = text[1..length].trim_end_matches('}').trim();
    let is_block = inside.is_empty()
        || inside.ends_with(';')
        || text[..length].contains('\n') && (!names_op || inside.contains(';'));
    (!is_block).then_some(length)
}

/// From a `{` to its `}`.
fn braces_length(text: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    while let Some(letter) = text[at..].chars().next() {
        at += match letter {
            '"' | '/' => token_length(&text[at..], false),
            _ => letter.len_utf8(),
        };
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        if depth == 0 {
            break;
        }
    }
    at
}

/// A string can hold expressions, and those can hold strings. The parser has limited the depth.
fn string_length(text: &str) -> usize {
    let mut at = 1;
    while let Some(letter) = text[at..].chars().next() {
        at += match letter {
            '"' => return at + 1,
            '\\' => 1 + text[at + 1..].chars().next().map_or(0, char::len_utf8),
            '{' if text[at..].starts_with("{{") => 2,
            '{' => braces_length(&text[at..]),
            _ => letter.len_utf8(),
        };
    }
    at
}
