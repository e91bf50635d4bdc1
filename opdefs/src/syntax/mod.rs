//! Parses a file into items, going on after each broken one.

pub mod ast;
mod expr;
mod item;
mod nesting;

use crate::{
    diagnostic::Diagnostic,
    limits::{MAX_ERRORS, MAX_REREAD_BYTES},
    source::{FileId, Span},
};
use pest::{
    Parser as _,
    error::{ErrorVariant, InputLocation},
    iterators::Pair,
};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

type Node = Pair<'static, Rule>;

const ITEM_KEYWORDS: [&str; 11] =
    ["op", "class", "trait", "enum", "foreach", "include", "target", "ptx_versions", "omit", "instruction", "synonym"];
const MEMBER_KEYWORDS: [&str; 18] = [
    "attr",
    "operand",
    "result",
    "effects",
    "requires",
    "lower",
    "replaces",
    "lacks",
    "table",
    "let",
    "check",
    "use",
    "ptx",
    "spelt",
    "differs",
    "alias",
    "fragments",
    "unknown",
];

/// Places the nodes of one item in their file.
#[derive(Clone, Copy)]
struct Reader {
    file: FileId,
    offset: usize,
}

impl Reader {
    fn span(&self, node: &Node) -> Span {
        let span = node.as_span();
        Span {
            file: self.file,
            start: self.offset + span.start(),
            end: self.offset + span.start() + span.as_str().trim_ascii_end().len(),
        }
    }

    fn word(&self, node: &Node) -> ast::Word {
        ast::Word { text: node.as_str(), span: self.span(node) }
    }
}

pub fn parse(file: FileId, text: &'static str, diagnostics: &mut Vec<Diagnostic>) -> Vec<ast::Item> {
    let mut items = Vec::new();
    let (mut offset, mut reread) = (0, 0);
    while offset < text.len() && diagnostics.len() < MAX_ERRORS && reread <= MAX_REREAD_BYTES {
        let stretch = nesting::next_stretch(file, text, offset);
        let Some((start, error)) = parse_items(Reader { file, offset }, text, &stretch, &mut items) else {
            offset = stretch.end;
            continue;
        };
        let name = declared_name(&text[start..error.span.start]);
        items.extend(name.map(|name| ast::Item::Broken { name, error: error.clone() }));
        offset = next_item_start(text, start, error.span.start);
        reread += stretch.end.saturating_sub(offset);
        diagnostics.push(error);
    }
    items
}

/// Parses a stretch up to its first broken item, and gives that item's start and its error.
fn parse_items(
    mut reader: Reader,
    text: &'static str,
    stretch: &nesting::Stretch,
    items: &mut Vec<ast::Item>,
) -> Option<(usize, Diagnostic)> {
    loop {
        let Reader { file, offset } = reader;
        let rest = &text[offset..stretch.end];
        // Saves starting the parser only to find the end.
        let parsed = (!rest.trim_ascii().is_empty()).then(|| Grammar::parse(Rule::next_item, rest));
        let error = match parsed.transpose().map(|nodes| nodes.and_then(|mut nodes| nodes.next())) {
            Ok(Some(node)) if node.as_rule() != Rule::EOI => {
                let span = reader.span(&node);
                let Some(item) = reader.item(node) else {
                    return Some((offset, Diagnostic::new("this item cannot be read", span)));
                };
                items.push(item);
                reader.offset = span.end;
                continue;
            }
            Ok(_) => stretch.excess.clone()?,
            Err(error) => {
                let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                // The cut may fall inside an operator such as `..=`.
                let at_cut = at + "..".len() >= rest.len();
                let excess = stretch.excess.clone().filter(|_| at_cut);
                excess.unwrap_or_else(|| syntax_error(file, text, offset + at, &error.variant))
            }
        };
        return Some((offset, error));
    }
}

/// The class or enum that a broken item was to declare.
fn declared_name(item: &'static str) -> Option<&'static str> {
    item.lines().find_map(|line| {
        let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let declares = !line.trim_start().starts_with('/');
        words.next().filter(|word| declares && ["class", "trait", "enum"].contains(word)).and(words.next())
    })
}

/// The first line from the error on that starts an item, and is indented no deeper than the broken one.
fn next_item_start(text: &str, broken: usize, error: usize) -> usize {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let starts_item = |line: &str| line.split_whitespace().next().is_some_and(|word| ITEM_KEYWORDS.contains(&word));
    let mut at = broken;
    let mut broken_indent = None;
    for line in text[broken..].split_inclusive('\n') {
        if starts_item(line) {
            if at + indent(line) >= error && broken_indent.map_or(at > broken, |depth| indent(line) <= depth) {
                return at;
            }
            broken_indent = broken_indent.or(Some(indent(line)));
        }
        at += line.len();
    }
    text.len()
}

fn describe(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::semi => "`;`",
        Rule::comma => "`,`",
        Rule::colon => "`:`",
        Rule::equals => "`=`",
        Rule::quote => "a closing `\"`",
        Rule::lbrace | Rule::body => "`{`",
        Rule::rbrace => "`}`",
        Rule::rbracket => "`]`",
        Rule::rparen => "`)`",
        Rule::rangle => "`>`",
        Rule::kw_in => "`in`",
        Rule::kw_else => "`else` and a message",
        Rule::word | Rule::name | Rule::parent | Rule::param | Rule::words | Rule::case => "a name",
        Rule::effect => "an effect",
        Rule::demand => "`ptx >=`, `ptx <=`, `sm >=`, `sm <=` or `sm in`",
        Rule::string => "a string",
        Rule::list | Rule::among => "a list",
        Rule::expr | Rule::argument | Rule::hole_expr | Rule::call_or_word | Rule::not => "a value",
        Rule::field | Rule::kw_field => "a member, such as `operand` or `effects`",
        Rule::op | Rule::documented | Rule::kw_op => "an item, such as `op` or `class`",
        _ => return None,
    })
}

fn syntax_error(file: FileId, text: &str, at: usize, error: &ErrorVariant<Rule>) -> Diagnostic {
    let rules = match error {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let mut expected: Vec<&str> = rules.iter().filter_map(|rule| describe(*rule)).collect();
    if expected.contains(&"a value") {
        expected.retain(|one| !["a list", "a name", "a string"].contains(one));
    }
    expected.sort_unstable();
    expected.dedup();
    let rest = text[at..].trim_ascii_start();
    let at = text.len() - rest.len();
    if rest.strip_prefix("/*").is_some_and(|comment| !comment.contains("*/")) {
        let span = Span { file, start: at, end: at + "/*".len() };
        return Diagnostic::new("this comment is never closed", span).help("end it with `*/`");
    }
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
    let found = &rest[..word.max(rest.chars().next().map_or(0, char::len_utf8))];
    let shown = match found {
        "" => "the end of the file".into(),
        "\"" | "'" | "\\" => format!("`{found}`"),
        _ => format!("`{:.40}`", found.escape_debug().to_string()),
    };
    let message = if expected.is_empty() {
        format!("unexpected {shown}")
    } else {
        format!("expected {}, found {shown}", expected.join(" or "))
    };
    let diagnostic = Diagnostic::new(message, Span { file, start: at, end: at + found.len() });
    if rules.iter().any(|rule| matches!(rule, Rule::field | Rule::kw_field)) {
        diagnostic.suggest(found, MEMBER_KEYWORDS)
    } else if rules.iter().any(|rule| matches!(rule, Rule::op | Rule::documented | Rule::kw_op)) {
        diagnostic.suggest(found, ITEM_KEYWORDS)
    } else {
        diagnostic
    }
}
