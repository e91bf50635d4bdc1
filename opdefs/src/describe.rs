//! Puts an op into words, for rustdoc, the reference and `explain`.

use crate::{Definitions, OpDef, names};
use nvvm_model::{
    EffectSet, OpInfo,
    op::{Expr, Field, Form, Func, Lack, Role, Scalar, Search, UNKNOWN_MARK, Value, Variant},
    plan::Guard,
    support::comma_list,
};

/// An expression longer than this is shown by the fields that decide it.
const LONGEST_SHOWN: usize = 72;

/// An expression, much as it was written.
pub fn expr(op: &'static OpInfo, expr: &Expr) -> String {
    let text = spelled(op, expr);
    if !text.contains("by(") && text.len() <= LONGEST_SHOWN {
        return text;
    }
    let mut deciding = vec![false; op.fields.len()];
    expr.each_field(op, &mut |index| deciding[index] = true);
    let names: Vec<&str> =
        op.fields.iter().zip(deciding).filter(|(_, decides)| *decides).map(|(field, _)| field.name).collect();
    if names.is_empty() { text } else { format!("by({})", names.join(", ")) }
}

fn spelled(op: &'static OpInfo, expr: &Expr) -> String {
    let show = |inner: &Expr| spelled(op, inner);
    let nested = |inner: &Expr| {
        let text = show(inner);
        if text.contains(" || ") || text.contains(" ? ") { format!("({text})") } else { text }
    };
    match (Variant::unknown(op).eval(expr), *expr) {
        (Value::Unknown, Expr::Field(index)) => op.fields[index].name.into(),
        (Value::Unknown, Expr::Let(index)) => show(&op.lets[index]),
        (Value::Unknown, Expr::Column(..)) => "by(its table)".into(),
        (Value::Unknown, Expr::List(items)) => format!("[{}]", comma_list(items.iter().map(show))),
        (Value::Unknown, Expr::If([condition, then, Expr::Absent])) => {
            format!("{} ? {}", nested(condition), nested(then))
        }
        (Value::Unknown, Expr::If([condition, then, otherwise])) => {
            format!("{} ? {} : {}", nested(condition), nested(then), show(otherwise))
        }
        (Value::Unknown, Expr::Call(Func::Not, [Expr::Call(Func::Eq, [left, right])])) => {
            format!("{} != {}", show(left), show(right))
        }
        (Value::Unknown, Expr::Call(Func::Not, [inner])) => match show(inner) {
            text if text.contains(' ') => format!("!({text})"),
            text => format!("!{text}"),
        },
        (Value::Unknown, Expr::Call(func, args)) => match (operator(func), args) {
            (Some("||"), [left, right]) => format!("{} || {}", show(left), show(right)),
            (Some(operator), [left, right]) => format!("{} {operator} {}", nested(left), nested(right)),
            _ => {
                let name = format!("{func:?}").to_ascii_lowercase();
                let (open, close) =
                    if matches!(func, Func::Vector | Func::Struct | Func::Ptr) { ('<', '>') } else { ('(', ')') };
                format!("{}{open}{}{close}", name.trim_end_matches("of"), comma_list(args.iter().map(show)))
            }
        },
        (Value::Unknown, _) => "text".into(),
        (list @ Value::List(_), _) => format!("[{list}]"),
        (value, _) => value.to_string(),
    }
}

fn operator(func: Func) -> Option<&'static str> {
    use Func::*;
    let operators = [
        (And, "&&"),
        (Or, "||"),
        (Eq, "=="),
        (Lt, "<"),
        (Le, "<="),
        (In, "in"),
        (Add, "+"),
        (Sub, "-"),
        (Mul, "*"),
        (Div, "/"),
        (Rem, "%"),
        (Range, "..="),
    ];
    operators.iter().find(|(known, _)| *known == func).map(|(_, text)| *text)
}

/// A field's declaration, less its name.
pub fn field(op: &'static OpInfo, field: &Field) -> String {
    let clause = |before: &str, value: &Expr, unset: Expr| {
        if *value == unset { String::new() } else { format!("{before}{}", expr(op, value)) }
    };
    let ty = match field.role {
        Role::Enum(info) => info.name.into(),
        Role::Operand | Role::Result => expr(op, &field.ty),
        Role::Tied(operand) => return format!("as {}", op.fields[operand].name),
        other => format!("{other:?}").to_ascii_lowercase(),
    };
    let count = if field.is_variadic() {
        {
            let count = expr(op, &field.count);
            if count.contains(" ? ") { format!("({count}) x ") } else { format!("{count} x ") }
        }
    } else {
        String::new()
    };
    let clauses = [
        clause(" in ", &field.domain, Expr::Absent),
        clause(" = ", &field.default, Expr::Absent),
        clause(" if ", &field.when, Expr::Bool(true)),
    ];
    format!("{count}{ty}{}", clauses.concat())
}

/// How a caller meets a field.
pub fn place(field: &Field) -> &'static str {
    match (field.is_result(), field.is_required()) {
        (true, _) => "result",
        (_, true) => "argument",
        _ => "method",
    }
}

/// The indices of the builder's arguments: the required operands, then the required attributes.
pub fn arguments(op: &OpInfo) -> Vec<usize> {
    let mut required: Vec<usize> = (0..op.fields.len()).filter(|index| op.fields[*index].is_required()).collect();
    required.sort_by_key(|index| op.fields[*index].is_attribute());
    required
}

/// A field's doc comment, or else that of its enum.
pub fn field_doc<'a>(definitions: &'a Definitions, op: &'a OpDef, index: usize) -> &'a str {
    let of_enum = definitions.enums.iter().find(|declared| Role::Enum(declared.info) == op.info.fields[index].role);
    of_enum.filter(|_| op.field_docs[index].is_empty()).map_or(&op.field_docs[index], |declared| &declared.doc)
}

/// What follows from a set of effects.
pub fn consequences(effects: EffectSet) -> String {
    let answers = [
        ("mergeable", effects.is_mergeable()),
        ("removable", effects.is_removable()),
        ("speculatable", effects.is_speculatable()),
    ];
    let allowed: Vec<&str> = answers.iter().filter(|(_, allowed)| *allowed).map(|(name, _)| *name).collect();
    if allowed.is_empty() { "never merged, removed or speculated".into() } else { allowed.join(", ") }
}

/// The effects, and whether some variants have fewer.
pub fn effects(op: &'static OpInfo) -> String {
    let varies = op.effect_rules.iter().any(|(_, when)| *when != Expr::Bool(true));
    format!("`{}`{} ({})", op.effects(), if varies { ", at most" } else { "" }, consequences(op.effects()))
}

/// Each target rule, with its condition.
pub fn targets(op: &'static OpInfo) -> Vec<String> {
    let mut lines = vec![Variant::unknown(op).needs().describe(op.platform)];
    for rule in op.requirements {
        let by_table = [rule.ptx, rule.sm].iter().any(|number| Variant::unknown(op).eval(number) == Value::Unknown);
        if rule.when == Expr::Bool(true) && !by_table {
            continue;
        }
        let known = |number: &Expr| Variant::unknown(op).eval(number).int();
        let parts = [
            known(&rule.ptx).map(|version| format!("PTX {}.{}", version / 10, version % 10)),
            known(&rule.sm).map(|sm| format!("sm_{sm} or later")),
            (!rule.among.is_empty()).then(|| comma_list(rule.among)),
            by_table.then(|| "more, by its attributes".into()),
        ];
        let condition =
            if rule.when == Expr::Bool(true) { String::new() } else { format!(" if `{}`", expr(op, &rule.when)) };
        lines.push(format!("{}{condition}", comma_list(parts.into_iter().flatten())));
    }
    lines
}

/// Each guard that some variant gets, and why.
pub fn guards(op: &OpDef) -> Vec<(Guard, String)> {
    let variant = Variant::unknown(op.info);
    let needed = |guard: &Guard| {
        op.info.lowerings.iter().any(|lowering| lowering.built && variant.guards_of(lowering).has(*guard))
    };
    let why = |guard: Guard| {
        let lack = Lack::NAMED.iter().find(|(name, _)| *name == guard.name()).map(|(_, lack)| *lack);
        let stated = op.lack_reasons.iter().find(|(own, _)| Some(*own) == lack).map(|(_, reason)| format!("{reason} "));
        (guard, format!("{}Without it, {}.", stated.unwrap_or_default(), guard.danger()))
    };
    Guard::ALL.into_iter().filter(needed).map(why).collect()
}

/// What the op is built as.
pub fn lowerings(op: &'static OpInfo) -> String {
    let mut forms: Vec<String> = Vec::new();
    for lowering in op.lowerings.iter().filter(|lowering| lowering.built) {
        let form = match lowering.form {
            Form::Dialect { name, .. } => format!("`{name}`"),
            Form::Intrinsic { .. } => "an intrinsic".into(),
            Form::Asm { .. } => "inline assembly".into(),
        };
        forms.extend((!forms.contains(&form)).then_some(form));
    }
    forms.join(" or ")
}

/// The start of the instruction's name that all variants share.
pub fn ptx_stem(op: &'static OpInfo) -> String {
    let name = Variant::unknown(op).ptx();
    let shared = name.split([UNKNOWN_MARK, '*']).next().unwrap_or_default();
    let stem = match Search::new(op).first().map(|first| first.ptx()) {
        Some(whole) if shared.is_empty() => {
            whole.split('.').take(3).take_while(|part| Scalar::from_name(part).is_none()).collect::<Vec<_>>().join(".")
        }
        Some(whole) if whole.get(shared.len()..).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')) => {
            shared.into()
        }
        _ => shared.rsplit_once('.').map_or(shared, |(stem, _)| stem).into(),
    };
    if stem.chars().all(|c| c.is_ascii_alphanumeric() || "_.:%".contains(c)) { stem } else { String::new() }
}

/// Rust that starts the builder for a variant. `operand` writes the values of the field at an index.
pub fn rust_call(variant: &Variant, mut operand: impl FnMut(usize) -> String) -> String {
    let op = variant.op;
    let mut argument = |index: usize| match (&variant.values[index], op.fields[index].role) {
        (_, Role::Operand) => operand(index),
        (Value::Case(info, case), _) => {
            format!("{}::{}", info.name, names::case_name(info.name, info.cases[*case].name))
        }
        (Value::Range(first, last, _), _) => format!("{first}..{}", last.saturating_add(1)),
        (Value::Int(value), _) if i32::try_from(*value).is_err() => format!("{value}_i64"),
        (Value::Effects(effects), _) => {
            format!("EffectSet::{}", if *effects == EffectSet::UNKNOWN { "UNKNOWN" } else { "VOLATILE" })
        }
        (_, Role::Types) => "&[b.builder().type_of::<kind::I32>()]".into(),
        (value, _) => value.to_string(),
    };
    let mut call = format!(
        "b.{}({})",
        names::rust_spelling(op.rust_name),
        comma_list(arguments(op).into_iter().map(&mut argument))
    );
    for (index, (field, value)) in variant.fields().enumerate() {
        let by_default = field.default != Expr::Absent && variant.eval(&field.default).same(value);
        if place(field) == "method" && value.truth() == Some(true) && !by_default {
            call += &format!(".{}({})", names::rust_spelling(field.name), argument(index));
        }
    }
    call
}

/// A whole statement that builds a variant from values named after its operands.
pub fn rust_example(variant: &Variant) -> String {
    let name = |index: usize| {
        let field = &variant.op.fields[index];
        format!("{}{}", if field.is_variadic() { "&" } else { "" }, names::rust_spelling(field.name))
    };
    format!("{}.build()?", rust_call(variant, name))
}

/// A definition's prose as Markdown that stays prose: no code block, link or HTML.
pub fn markdown(text: &str) -> String {
    let visible = |c: char| {
        if c.is_control() || ('\u{202a}'..='\u{202e}').contains(&c) || ('\u{2066}'..='\u{2069}').contains(&c) {
            ' '
        } else {
            c
        }
    };
    let line = |line: &str| {
        let words: String = line.chars().map(visible).collect();
        let line = words
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .replace("```", "\\`\\`\\`")
            .replace("~~~", "\\~\\~\\~");
        let balanced = line.matches('`').count() % 2 == 0 && !line.contains("\\`") && !line.contains("``");
        let piece = |(index, piece): (usize, &str)| match balanced && index % 2 == 1 {
            true => piece.to_string(),
            false => piece.replace('[', "\\[").replace(']', "\\]").replace('<', "&lt;"),
        };
        line.split('`').enumerate().map(piece).collect::<Vec<_>>().join("`")
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// Text that fits one cell of a Markdown table.
pub fn cell(text: &str) -> String {
    markdown(text).replace('\n', " ").replace('|', "\\|")
}

/// An op's documentation, as Markdown with no heading.
pub fn entry(definitions: &Definitions, op: &OpDef) -> String {
    let info = op.info;
    let mut text = markdown(if op.doc.is_empty() { info.name } else { &op.doc }) + "\n";
    if !info.fields.is_empty() {
        text += "\n| Field | Is | Takes | Note |\n|---|---|---|---|\n";
    }
    let others = (0..info.fields.len()).filter(|index| !info.fields[*index].is_required());
    for index in arguments(info).into_iter().chain(others) {
        let own = &info.fields[index];
        text += &format!(
            "| `{}` | {} | {} | {} |\n",
            own.name,
            place(own),
            cell(&format!("`{}`", field(info, own))),
            cell(field_doc(definitions, op, index))
        );
    }
    let stem = ptx_stem(info);
    let instruction = if stem.is_empty() { stem } else { format!("; in PTX, `{stem}`") };
    let mut points = vec![
        format!("Effects: {}.", effects(info)),
        format!("Needs {}.", targets(info).join("; ")),
        format!("Built as {}{instruction}.", lowerings(info)),
    ];
    points.extend(info.constraints.iter().map(|constraint| {
        format!("Checked: {}.", Variant::unknown(info).text(&constraint.message).replace(UNKNOWN_MARK, "…"))
    }));
    points.extend(guards(op).into_iter().map(|(guard, why)| format!("Has the {} guard. {why}", guard.name())));
    points.iter().fold(text + "\n", |text, point| format!("{text}- {}\n", markdown(point).replace('\n', " ")))
}
