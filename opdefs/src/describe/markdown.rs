//! Writes Markdown in which a definition's text stays text: no heading, code block, link or HTML.

use std::borrow::Cow;

/// Prose is wrapped to this many bytes.
const WIDTH: usize = 108;

/// A table's row cannot be wrapped, so a table with a longer one becomes a list.
const WIDEST_ROW: usize = 192;

/// Text on one line, without the characters that would reorder or hide source code.
fn one_line(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~')) && !text.contains("  ") {
        return text.trim_ascii().into();
    }
    let is_gap =
        |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").into()
}

/// Text in which only emphasis, web addresses and simple `code` keep their meaning.
fn inline(text: &str) -> String {
    let (line, mut out) = (one_line(text), String::with_capacity(text.len()));
    if line.bytes().filter(|byte| *byte == b'`').count() % 2 == 1 || line.contains("``") {
        push_escaped(&line, &mut out);
        return out;
    }
    for (index, piece) in line.split('`').enumerate() {
        if index % 2 == 1 { out.extend(["`", piece, "`"]) } else { push_escaped(piece, &mut out) }
    }
    out
}

fn push_escaped(mut text: &str, out: &mut String) {
    while let Some(at) = text.bytes().position(|byte| matches!(byte, b'h' | b'<' | b'\\' | b'[' | b']' | b'`' | b'~')) {
        out.push_str(&text[..at]);
        text = &text[at..];
        let (next, mut taken) = (char::from(text.as_bytes()[0]), 1);
        match next {
            // rustdoc warns of an address that is not in angle brackets.
            'h' if text.starts_with("http://") || text.starts_with("https://") => {
                let word = text.split([' ', '<', '>', '`', '|']).next().unwrap_or(text);
                let address = word.trim_end_matches(['.', ',', ';', ':', ')', ']']);
                out.extend(["<", address, ">"]);
                taken = address.len();
            }
            '<' => out.push_str("&lt;"),
            '\\' | '[' | ']' | '`' | '~' => out.extend(['\\', next]),
            _ => out.push(next),
        }
        text = &text[taken..];
    }
    out.push_str(text);
}

fn is_list_number(word: &str) -> bool {
    word.strip_suffix(['.', ')']).is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()))
}

/// Whether this word, first on a line, could start a heading, a rule, a quotation, a list or a table.
fn starts_block(word: &str) -> bool {
    word.starts_with(['#', '>', '|', '~']) || word.bytes().all(|b| b"-+*=_:|".contains(&b)) || is_list_number(word)
}

/// One paragraph, or with a `marker`, one item of a list. It ends with a newline.
pub fn block(marker: &str, text: &str) -> String {
    let (text, mut out) = (inline(text), marker.to_string());
    out.reserve(text.len() + text.len() / 16 + 1);
    if marker.len() + text.len() < WIDTH && text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '`')
    {
        return out + &text + "\n";
    }
    let mut line_start = 0;
    for (index, word) in text.split(' ').enumerate() {
        if index == 0 && !word.is_empty() && starts_block(word) {
            let digits = word.bytes().take_while(u8::is_ascii_digit).count();
            out.extend([&word[..digits], "\\", &word[digits..]]);
            continue;
        }
        // Inside code, `<` is not escaped, and HTML at the start of a line would end the paragraph.
        if index > 0 && out.len() - line_start + word.len() >= WIDTH && !starts_block(word) && !word.starts_with('<') {
            out.push('\n');
            line_start = out.len();
            out.extend(marker.chars().map(|_| ' '));
        } else if index > 0 {
            out.push(' ');
        }
        out += word;
    }
    out + "\n"
}

/// A doc comment, with its paragraphs and its simple lists.
pub fn prose(text: &str) -> String {
    let (mut blocks, mut is_open) = (Vec::<(String, String)>::new(), false);
    for line in text.lines().map(str::trim) {
        let item = line
            .split_once(' ')
            .filter(|(first, _)| matches!(*first, "-" | "*") || (first.len() < 4 && is_list_number(first)));
        match (item, blocks.last_mut()) {
            _ if line.is_empty() => {}
            (Some((marker, rest)), _) => blocks.push((format!("{marker} "), rest.into())),
            (None, Some((_, words))) if is_open => words.extend([" ", line]),
            _ => blocks.push((String::new(), line.into())),
        }
        is_open = !line.is_empty();
    }
    blocks.iter().map(|(marker, words)| block(marker, words)).collect::<Vec<_>>().join("\n")
}

/// Lines of code in a fence that none of them can close.
pub fn fenced(language: &str, code: &str) -> String {
    let line = |line: &str| {
        let (indent, words) = (&line[..line.len() - line.trim_start_matches(' ').len()], one_line(line));
        format!("{indent}{}\n", words.replace("```", "` ` ` "))
    };
    format!("```{language}\n{}```\n", code.lines().map(line).collect::<String>())
}

/// A table, whose first row is its head.
pub fn table(rows: &[Vec<String>]) -> String {
    let line = |cells: &Vec<String>| {
        cells.iter().flat_map(|cell| ["| ".into(), inline(cell).replace('|', "\\|"), " ".into()]).collect::<String>()
            + "|\n"
    };
    let (mut lines, Some((head, body))) = (rows.iter().map(line).collect::<Vec<_>>(), rows.split_first()) else {
        return String::new();
    };
    if lines.iter().all(|line| line.len() <= WIDEST_ROW) {
        lines.insert(1, format!("|{}\n", "---|".repeat(head.len())));
        return lines.concat();
    }
    let item = |cells: &Vec<String>| {
        block(
            "- ",
            &head.iter().zip(cells).map(|(head, cell)| format!("{head}: {cell}")).collect::<Vec<_>>().join("; "),
        )
    };
    body.iter().map(item).collect()
}
