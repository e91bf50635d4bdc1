//! Splits PTX into statements. All reading of PTX starts here, for a whole module and for inline assembly alike.

/// These end with their line, and take no semicolon.
const LINE_DIRECTIVES: [&str; 2] = [".loc", ".file"];
/// These end with their value or their list of values.
const VALUE_DIRECTIVES: [&str; 3] = [".version", ".target", ".address_size"];

/// Each text is a part of the text that was split.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statement<'t> {
    Open(&'t str),
    Close(&'t str),
    Label(&'t str),
    /// The register of `@p` or `@!p`, and whether it is negated.
    Guard(&'t str, bool),
    /// `.loc` or `.file`.
    Place(&'t str),
    /// Any other directive, without what ends it. The header of a function ends before its body.
    Directive(&'t str),
    Instruction(&'t str),
}

impl<'t> Statement<'t> {
    pub fn text(self) -> &'t str {
        let (Self::Open(text)
        | Self::Close(text)
        | Self::Label(text)
        | Self::Guard(text, _)
        | Self::Place(text)
        | Self::Directive(text)
        | Self::Instruction(text)) = self;
        text
    }
}

/// Blanks comments, and what strings hold, since either may look like anything. Every byte keeps its place.
pub fn without_comments(mut text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    while let Some(start) = text.find(['/', '"']) {
        let (before, rest) = text.split_at(start + usize::from(text[start..].starts_with('"')));
        let length = if before.len() > start {
            let mut is_escaped = false;
            let ends = |c: char| {
                let was_escaped = std::mem::replace(&mut is_escaped, c == '\\');
                is_escaped &= !was_escaped;
                c == '\n' || (c == '"' && !was_escaped)
            };
            rest.find(ends).unwrap_or(rest.len())
        } else if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            rest.strip_prefix("/*").map_or(0, |comment| comment.find("*/").map_or(rest.len(), |end| end + 4))
        };
        out += before;
        out.extend(rest.bytes().take(length).map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        // The quote that closes a string, or a slash that starts no comment.
        let kept = usize::from(if before.len() > start { rest[length..].starts_with('"') } else { length == 0 });
        out += &rest[length..length + kept];
        text = &rest[length + kept..];
    }
    out + text
}

/// Splits off the label or register that `text` starts with.
fn split_word(text: &str) -> (&str, &str) {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = text;
    loop {
        // GCC writes `%=` to make a label unique, and LLVM `${:uid}`, as it does `${0}` for an operand.
        rest = rest.trim_start_matches(|c: char| is_letter(c) || "%=#\u{1}\u{2}".contains(c));
        let braced = rest.strip_prefix("${").or_else(|| rest.strip_prefix("{$"));
        let closed = braced.and_then(|name| name.trim_start_matches(|c| is_letter(c) || c == ':').strip_prefix('}'));
        match closed.or_else(|| rest.strip_prefix('$')) {
            Some(after) => rest = after,
            None => return text.split_at(text.len() - rest.len()),
        }
    }
}

fn directive(text: &str) -> (Statement<'_>, &str) {
    let name = &text[..1 + split_word(&text[1..]).0.len()];
    if LINE_DIRECTIVES.contains(&name) {
        let (line, rest) = text.split_once('\n').unwrap_or((text, ""));
        return (Statement::Place(line), rest);
    }
    let end = if VALUE_DIRECTIVES.contains(&name) {
        let is_value = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
        let mut rest = text[name.len()..].trim_start().trim_start_matches(is_value);
        while let Some(more) = rest.trim_start().strip_prefix(',') {
            rest = more.trim_start().trim_start_matches(is_value);
        }
        text.len() - rest.len()
    } else {
        let end = text.find([';', '{', '=']).unwrap_or(text.len());
        let has_body =
            text[..end].split(|c: char| c.is_whitespace() || c == '(').any(|word| [".entry", ".func"].contains(&word));
        match name {
            ".section" => text.find('}').map_or(text.len(), |brace| brace + 1),
            _ if has_body => end,
            _ => text.find(';').unwrap_or(text.len()),
        }
    };
    (Statement::Directive(&text[..end]), &text[end..])
}

/// The statements of a text that is [without comments](without_comments).
pub fn statements(mut text: &str) -> impl Iterator<Item = Statement<'_>> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ';');
        let (statement, rest) = match text.chars().next()? {
            '{' => (Statement::Open(&text[..1]), &text[1..]),
            '}' => (Statement::Close(&text[..1]), &text[1..]),
            '.' => directive(text),
            '@' => {
                let guard = text[1..].trim_start();
                let (register, rest) = split_word(guard.trim_start_matches(|c: char| c == '!' || c.is_whitespace()));
                (Statement::Guard(register, guard.starts_with('!')), rest)
            }
            _ => {
                let (word, rest) = split_word(text);
                match rest.trim_start().strip_prefix(':').filter(|rest| !rest.starts_with(':')) {
                    Some(rest) => (Statement::Label(word), rest),
                    None => {
                        let (instruction, rest) = text.split_at(text.find(';').unwrap_or(text.len()));
                        (Statement::Instruction(instruction), rest)
                    }
                }
            }
        };
        text = rest;
        Some(statement)
    })
}

/// An instruction's opcode with its modifiers, and the text of its operands.
pub fn split_name(instruction: &str) -> (String, &str) {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_.:".contains(c);
    let (mut name, mut rest) = (String::new(), instruction);
    loop {
        let (part, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
        name += part;
        rest = after.trim_start();
        // ptxas takes white space before a modifier.
        if !rest.starts_with('.') {
            return (name, rest);
        }
    }
}
