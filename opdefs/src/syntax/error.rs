//! Words a syntax error, and finds where to go on after it.

use super::{ITEM_KEYWORDS, MEMBER_KEYWORDS, Rule};
use crate::{
    diagnostic::Diagnostic,
    limits::MAX_NESTING,
    source::{FileId, Span},
};
use pest::error::ErrorVariant;

pub(super) const TOO_LARGE: &str = "the item that reaches here is too large to parse";

/// The class, enum or function that a broken item was to declare.
pub(super) fn declared_name(item: &'static str) -> Option<&'static str> {
    item.lines().find_map(|line| {
        let mut words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let declares = !line.trim_start().starts_with('/');
        words.next().filter(|word| declares && ["class", "trait", "enum", "fn"].contains(word)).and(words.next())
    })
}

/// The first line from the error on that starts an item, and is indented no deeper than the broken one.
pub(super) fn next_item_start(text: &str, broken: usize, error: usize) -> usize {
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
        Rule::lbrace | Rule::body | Rule::block => "`{`",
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
        Rule::term | Rule::application | Rule::evaluation => "a value",
        Rule::field | Rule::kw_field => "a member, such as `operand` or `effects`",
        Rule::op | Rule::documented | Rule::kw_op => "an item, such as `op` or `class`",
        _ => return None,
    })
}

pub(super) fn syntax_error(file: FileId, text: &str, at: usize, error: &ErrorVariant<Rule>) -> Diagnostic {
    let rules = match error {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        // pest's only error of its own is that it has run out of steps.
        ErrorVariant::CustomError { .. } => {
            return Diagnostic::new(TOO_LARGE, Span { file, start: at, end: at }).help("split it into several");
        }
    };
    if rules.contains(&Rule::too_deep) {
        let message = format!("this nests more than {MAX_NESTING} deep");
        return Diagnostic::new(message, Span { file, start: at, end: at }).help("name its parts with `let`");
    }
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
        diagnostic.suggest(found, MEMBER_KEYWORDS.iter().copied())
    } else if rules.iter().any(|rule| matches!(rule, Rule::op | Rule::documented | Rule::kw_op)) {
        diagnostic.suggest(found, ITEM_KEYWORDS.iter().copied())
    } else {
        diagnostic
    }
}
