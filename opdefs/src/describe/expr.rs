//! Spells expressions and fields much as they were written, with all that a variant settles filled in.

use nvvm_model::{
    OpInfo,
    op::{Expr, Field, Func, Role, Value, Variant},
    support::comma_list,
};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binds {
    Choice,
    Or,
    And,
    Comparison,
    Range,
    Sum,
    Product,
    Atom,
}

fn operator(func: Func) -> Option<(&'static str, Binds)> {
    Some(match func {
        Func::Or => (" || ", Binds::Or),
        Func::And => (" && ", Binds::And),
        Func::Eq => (" == ", Binds::Comparison),
        Func::Lt => (" < ", Binds::Comparison),
        Func::Le => (" <= ", Binds::Comparison),
        Func::In => (" in ", Binds::Comparison),
        Func::Range => ("..=", Binds::Range),
        Func::Add => (" + ", Binds::Sum),
        Func::Sub => (" - ", Binds::Sum),
        Func::Mul => (" * ", Binds::Product),
        Func::Div => (" / ", Binds::Product),
        Func::Rem => (" % ", Binds::Product),
        _ => return None,
    })
}

/// An expression as text.
pub fn spell(variant: &Variant, expr: &Expr) -> String {
    spelled(variant, expr).0
}

/// An expression in parentheses, unless `is_tight` passes its loosest operator.
fn nested(variant: &Variant, expr: &Expr, is_tight: impl Fn(Binds) -> bool) -> String {
    match spelled(variant, expr) {
        (text, binds) if is_tight(binds) => text,
        (text, _) => format!("({text})"),
    }
}

fn spelled(variant: &Variant, expr: &Expr) -> (String, Binds) {
    let (op, show) = (variant.op, |inner: &Expr| spell(variant, inner));
    let side = |inner: &Expr| nested(variant, inner, |binds| binds > Binds::Or);
    let text = match (variant.eval(expr), *expr) {
        (Value::Unknown, Expr::Field(index)) => op.fields[index].name.into(),
        (Value::Unknown, Expr::Let(index)) => return spelled(variant, &op.lets[index]),
        (Value::Unknown, Expr::Column(table, column)) => return column_as_choice(variant, table, column),
        (Value::Unknown, Expr::List(items)) => {
            format!("[{}]", comma_list(items.iter().filter(|item| variant.eval(item) != Value::Absent).map(show)))
        }
        (Value::Unknown, Expr::If([condition, then, otherwise])) => {
            return match variant.holds(condition) {
                Some(holds) => spelled(variant, if holds { then } else { otherwise }),
                None if *otherwise == Expr::Absent => (format!("{} ? {}", side(condition), side(then)), Binds::Choice),
                None => (format!("{} ? {} : {}", side(condition), side(then), show(otherwise)), Binds::Choice),
            };
        }
        (Value::Unknown, Expr::Call(func, args)) => return call(variant, func, args),
        (Value::Unknown, _) => "text".into(),
        (list @ Value::List(_), _) => format!("[{list}]"),
        (value, _) => value.to_string(),
    };
    (text, Binds::Atom)
}

fn call(variant: &Variant, func: Func, args: &[Expr]) -> (String, Binds) {
    let is_neutral = |side: &Expr| match func {
        Func::And | Func::Or => variant.holds(side).is_some(),
        _ => matches!(func, Func::Mul | Func::Div) && variant.eval(side) == Value::Int(1),
    };
    let binary = |left: &Expr, sign: &str, right: &Expr, own: Binds| {
        let left = nested(variant, left, |binds| binds > own || (binds == own && own != Binds::Comparison));
        let right = nested(variant, right, |binds| binds > own || (binds == own && own <= Binds::And));
        (format!("{left}{sign}{right}"), own)
    };
    match (func, args, operator(func)) {
        (Func::Not, [Expr::Call(Func::Eq, [left, right])], _) => binary(left, " != ", right, Binds::Comparison),
        (Func::Not, [inner], _) => (format!("!{}", nested(variant, inner, |binds| binds == Binds::Atom)), Binds::Atom),
        // The checker turns `a > 1` round, and people read it better as it was written.
        (Func::Lt | Func::Le, [left, right], _) if variant.eval(left).int().is_some() => {
            binary(right, if func == Func::Lt { " > " } else { " >= " }, left, Binds::Comparison)
        }
        (_, [left, right], _) if is_neutral(right) => spelled(variant, left),
        (_, [left, right], _) if func != Func::Div && is_neutral(left) => spelled(variant, right),
        (_, [left, right], Some((sign, binds))) => binary(left, sign, right, binds),
        (Func::Range, [first, last, step], _) => {
            let (range, binds) = binary(first, "..=", last, Binds::Range);
            (format!("{range} step {}", spell(variant, step)), binds)
        }
        _ => {
            let name = format!("{func:?}").to_ascii_lowercase();
            let [open, close] =
                if matches!(func, Func::Vector | Func::Struct | Func::Ptr) { ['<', '>'] } else { ['(', ')'] };
            let args = comma_list(args.iter().map(|arg| spell(variant, arg)));
            (format!("{}{open}{args}{close}", name.trim_end_matches("of")), Binds::Atom)
        }
    }
}

/// A table's column as the choice between the rows that are still possible.
fn column_as_choice(variant: &Variant, table: usize, column: usize) -> (String, Binds) {
    let (table, mut arms) = (&variant.op.tables[table], Vec::new());
    for row in table.rows {
        let (mut tests, mut fits) = (Vec::new(), true);
        for (key, pattern) in table.keys.iter().zip(row.0).filter(|(_, pattern)| **pattern != Expr::Absent) {
            let (name, allowed) = (variant.op.fields[*key].name, variant.eval(pattern));
            match &variant.values[*key] {
                Value::Unknown if matches!(allowed, Value::Word(_) | Value::Int(_) | Value::Bool(_)) => {
                    tests.push(format!("{name} == {allowed}"));
                }
                Value::Unknown => tests.push(format!("{name} in {}", spell(variant, pattern))),
                Value::Absent => fits &= allowed.admits(&Value::Word("absent")),
                value => fits &= allowed.admits(value),
            }
        }
        match (fits, tests.is_empty()) {
            (true, true) if arms.is_empty() => return spelled(variant, &row.1[column]),
            (true, true) => {
                return (format!("{} : {}", arms.join(" : "), spell(variant, &row.1[column])), Binds::Choice);
            }
            (true, false) => {
                let value = nested(variant, &row.1[column], |binds| binds > Binds::Or);
                arms.push(format!("{} ? {value}", tests.join(" && ")));
            }
            _ => {}
        }
    }
    (arms.join(" : "), Binds::Choice)
}

/// What a field is, less its conditions: an attribute's sort, or an operand's count and type.
pub fn sort(variant: &Variant, field: &Field) -> String {
    let ty = match field.role {
        Role::Enum(info) => info.name.into(),
        Role::Operand | Role::Result => {
            variant.eval(&field.ty).ty().map_or_else(|| spell(variant, &field.ty), |ty| ty.to_string())
        }
        Role::Tied(operand) => return format!("as {}", variant.op.fields[operand].name),
        other => format!("{other:?}").to_ascii_lowercase(),
    };
    if field.is_variadic() {
        format!("{} x {ty}", nested(variant, &field.count, |binds| binds > Binds::Choice))
    } else {
        ty
    }
}

/// A clause of a field's declaration, or nothing if it has its usual value, `unset`.
pub fn clause(variant: &Variant, before: &str, expr: &Expr, unset: Value) -> String {
    if variant.eval(expr) == unset {
        String::new()
    } else {
        format!("{before}{}", nested(variant, expr, |binds| binds > Binds::Choice))
    }
}

/// The clause that says when a field exists, unless it surely does.
pub fn condition(variant: &Variant, field: &Field) -> String {
    if variant.holds(&field.when) == Some(true) {
        String::new()
    } else {
        format!(" if {}", spell(variant, &field.when))
    }
}

/// A field's declaration in these variants, less its name.
pub fn declaration(variant: &Variant, field: &Field) -> String {
    let domain = clause(variant, " in ", &field.domain, Value::Absent);
    [sort(variant, field), domain, clause(variant, " = ", &field.default, Value::Absent), condition(variant, field)]
        .concat()
}

/// A field's declaration, less its name.
pub fn field(op: &'static OpInfo, field: &Field) -> String {
    declaration(&Variant::unknown(op), field)
}

/// Adds the indices of the tables that an expression reads.
pub fn tables_read(op: &OpInfo, expr: &Expr, tables: &mut Vec<usize>) {
    match *expr {
        Expr::Column(table, _) if !tables.contains(&table) => tables.push(table),
        Expr::Let(index) => tables_read(op, &op.lets[index], tables),
        Expr::Affix(_, inner, _) => tables_read(op, inner, tables),
        Expr::If(parts) => parts.iter().for_each(|part| tables_read(op, part, tables)),
        Expr::List(parts) | Expr::Concat(parts) | Expr::Call(_, parts) => {
            parts.iter().for_each(|part| tables_read(op, part, tables));
        }
        _ => {}
    }
}
