//! Offers the words that can stand at the cursor. The editor narrows them by what is typed.

use super::{
    offers::{Items, Scope, keywords, named, plain},
    outline::Symbol,
    surroundings::{Surroundings, Within, is_in_word, words},
};
use lsp_types::{CompletionItemKind as Kind, SymbolKind};
use nvvm_opdefs::{
    Source, Span,
    syntax::{ITEM_KEYWORDS, MEMBER_KEYWORDS},
    vocabulary,
};

pub fn complete(outline: &[Symbol], text: &str, cursor: Span) -> Items {
    let (scope, around) = (&Scope { outline, cursor }, Surroundings::after(&text[..cursor.start]));
    let Surroundings { within, block, statement, is_in_does } = around;
    let subject = block.rsplit_once("match ").map(|(_, subject)| subject.trim());
    let mut items = match (within, words(block).next(), subject) {
        (Within::String, ..) if statement.starts_with("include") => {
            plain(Source::embedded().iter().map(|source| source.name.as_str()), Kind::FILE)
        }
        (Within::Comment | Within::String, ..) => Vec::new(),
        _ if is_in_does => compared(scope, statement).unwrap_or_else(|| scope.terms()),
        (Within::Hole, ..) => compared(scope, statement).unwrap_or_else(|| scope.values()),
        (_, _, Some(subject)) if !last_clause(statement).contains("=>") => {
            [scope.cases_of_field(subject).unwrap_or_else(|| scope.types()), keywords(&["_"])].concat()
        }
        (_, _, Some(_)) => [expression(scope, statement), scope.types()].concat(),
        (_, Some("enum"), _) if last_clause(statement).is_empty() => Vec::new(),
        (_, Some("enum"), _) => keywords(&["ptx", "mlir"]),
        (_, Some("table"), _) => cell(scope, block, statement),
        (_, None | Some("foreach"), _) => item(scope, statement),
        (_, Some("op" | "instruction" | "synonym" | "class" | "trait"), _) => member(scope, statement),
        _ => expression(scope, statement),
    };
    items.sort_by(|left, right| left.label.cmp(&right.label));
    items.dedup_by(|later, earlier| later.label == earlier.label);
    items
}

/// The text before the innermost bracket that is still open, and that bracket.
fn open_bracket(statement: &str) -> Option<(&str, char)> {
    let mut open = Vec::new();
    for (at, sign) in statement.char_indices() {
        match sign {
            '(' | '[' => open.push((&statement[..at], sign)),
            '<' if statement[..at].ends_with(is_in_word) => open.push((&statement[..at], sign)),
            '>' if open.last().is_none_or(|(_, last)| *last != '<') => {}
            ')' | ']' | '>' => drop(open.pop()),
            _ => {}
        }
    }
    open.pop()
}

/// The parts between the commas that are in no bracket.
fn clauses(statement: &str) -> Vec<&str> {
    let ends = statement.match_indices(',').map(|(at, _)| at).filter(|at| open_bracket(&statement[..*at]).is_none());
    let mut start = 0;
    ends.chain([statement.len()]).map(|end| statement[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

fn last_clause(statement: &str) -> &str {
    clauses(statement).pop().unwrap_or_default()
}

/// After `field ==`, `field !=` or `field in [`: that field's cases, and the names that may hold one.
fn compared(scope: &Scope, statement: &str) -> Option<Items> {
    let before = open_bracket(statement).filter(|(_, sign)| *sign == '[').map_or(statement, |(before, _)| before);
    let left = ["==", "!=", " in"].iter().find_map(|operator| before.trim_end().strip_suffix(operator))?.trim_end();
    let known =
        match open_bracket(left.strip_suffix(')').unwrap_or_default()).and_then(|(call, _)| words(call).next_back()) {
            Some("space") => plain(vocabulary::spaces(), Kind::CONSTANT),
            Some("type" | "element") => scope.types(),
            _ => scope.cases_of_field(words(left).next_back()?)?,
        };
    Some([known, scope.names()].concat())
}

fn expression(scope: &Scope, statement: &str) -> Items {
    match open_bracket(statement).map(|(before, sign)| (words(before).next_back(), sign)) {
        Some((Some("ptr"), '<')) => [plain(vocabulary::spaces(), Kind::CONSTANT), scope.static_names()].concat(),
        Some((_, '<')) => scope.types(),
        Some((Some("type" | "space" | "count" | "known"), '(')) => {
            [scope.fields_of("operand"), scope.fields_of("result")].concat()
        }
        Some((Some("bits" | "lanes" | "element"), '(')) => scope.types(),
        _ => compared(scope, statement).unwrap_or_else(|| scope.values()),
    }
}

fn cell(scope: &Scope, header: &str, row: &str) -> Items {
    if row.contains("->") {
        return [expression(scope, row), scope.types()].concat();
    }
    let key = words(header.split("->").next().unwrap_or_default()).nth(clauses(row).len());
    [key.and_then(|key| scope.cases_of_field(key)).unwrap_or_default(), keywords(&["_", "absent"])].concat()
}

fn parent(scope: &Scope, statement: &str) -> Items {
    match open_bracket(statement) {
        Some(_) => expression(scope, statement),
        None => named(scope.declared(SymbolKind::CLASS), Kind::CLASS),
    }
}

fn item(scope: &Scope, statement: &str) -> Items {
    match words(statement).next() {
        None => keywords(ITEM_KEYWORDS),
        Some("op" | "instruction" | "class" | "trait") if statement.contains(':') => parent(scope, statement),
        Some("target") if statement != "target" => keywords(&["ptx", "until", "family", "unsupported"]),
        Some("foreach") if statement.contains(" in") => scope.types(),
        _ => Vec::new(),
    }
}

fn member(scope: &Scope, statement: &str) -> Items {
    let (bracket, clause) = (open_bracket(statement), last_clause(statement));
    let has_condition = words(clause).any(|word| word == "if");
    match words(statement).next() {
        None => keywords(MEMBER_KEYWORDS),
        _ if has_condition => expression(scope, statement),
        Some("use") => parent(scope, statement),
        Some("attr" | "operand" | "result") => field(scope, statement),
        Some("let") if !statement.contains('=') => Vec::new(),
        Some("let") => {
            [expression(scope, statement), if statement.ends_with(" =") { scope.types() } else { Vec::new() }].concat()
        }
        Some("table") if !statement.contains("->") => scope.fields_of("attr"),
        Some("table" | "alias") => Vec::new(),
        Some("fragments") => [scope.fields_of("operand"), scope.fields_of("result")].concat(),
        Some("effects") => match bracket.and_then(|(before, _)| words(before).next_back()) {
            None => keywords(&vocabulary::effects()),
            Some("async") => named(scope.declared(SymbolKind::FUNCTION), Kind::FUNCTION),
            Some("declared") => scope.fields_of("attr"),
            Some(_) if statement.ends_with(':') => scope.fields_of("operand"),
            Some(_) => [plain(vocabulary::resources(), Kind::CONSTANT), scope.fields_of("operand")].concat(),
        },
        Some("lacks") => keywords(&vocabulary::lacks()),
        Some(first @ ("lower" | "replaces")) if statement == first => keywords(&["dialect", "intrinsic", "asm"]),
        Some("requires") if bracket.is_some_and(|(_, sign)| sign == '[') => plain(
            scope.declared(SymbolKind::CONSTANT).map(|target| target.name.trim_start_matches("sm_")),
            Kind::CONSTANT,
        ),
        Some("requires") if clause.is_empty() || clause == "requires" => keywords(&["ptx", "sm"]),
        Some("requires") => scope.static_names(),
        _ => expression(scope, statement),
    }
}

fn field(scope: &Scope, statement: &str) -> Items {
    let Some((_, ty)) = statement.split_once(':') else {
        return match open_bracket(statement) {
            Some(_) => expression(scope, statement),
            None if statement.ends_with('=') => scope.fields_of("operand"),
            // A new name.
            None => Vec::new(),
        };
    };
    match (statement.starts_with("attr"), words(ty).next()) {
        (true, None) => {
            [keywords(&vocabulary::attribute_types()), named(scope.declared(SymbolKind::ENUM), Kind::ENUM)].concat()
        }
        (true, Some(name)) if ty.trim() == name => keywords(&["in", "if"]),
        (true, Some(name)) => [scope.cases_of_type(name).unwrap_or_default(), scope.static_names()].concat(),
        (false, _) if open_bracket(ty).is_some_and(|(_, sign)| sign != '[') || ty.ends_with("==") => {
            expression(scope, statement)
        }
        (false, _) => scope.types(),
    }
}
