//! Evaluates expressions. Evaluation is total: what makes no sense gives `Absent`.

use super::{Expr, Func, Row, Space, Table, Ty, UNKNOWN_MARK, Value, Variant, register_mark};
use crate::assembly;
use std::fmt::Write;

/// The most lanes or members that a type may have.
const MAX_LANES: i64 = 1024;

impl Variant {
    pub fn eval(&self, expr: &Expr) -> Value {
        match *expr {
            Expr::Absent => Value::Absent,
            Expr::Bool(value) => Value::Bool(value),
            Expr::Int(value) => Value::Int(value),
            Expr::Word(word) => Value::Word(word),
            Expr::Text(text) => Value::text(text),
            Expr::Field(index) => self.values[index].clone(),
            Expr::Let(index) => self.eval(&self.op.lets[index]),
            Expr::Column(table, column) => self.column(&self.op.tables[table], column),
            Expr::List(items) => match self.eval_all(items) {
                Some(values) => Value::List(values.into_iter().filter(|value| *value != Value::Absent).collect()),
                None => Value::Unknown,
            },
            Expr::Concat(_) | Expr::Affix(..) => {
                let mut text = String::new();
                if self.write_text(expr, &mut text) { Value::text(&text) } else { Value::Unknown }
            }
            Expr::If([condition, then, otherwise]) => match self.holds(condition) {
                Some(holds) => self.eval(if holds { then } else { otherwise }),
                None => Value::Unknown,
            },
            Expr::Call(func @ (Func::And | Func::Or), args) => {
                self.connect(args, func == Func::Or).map_or(Value::Unknown, Value::Bool)
            }
            Expr::Call(Func::Eq | Func::In, [_, _]) => self.holds(expr).map_or(Value::Unknown, Value::Bool),
            Expr::Call(func, [_, _]) if is_arithmetic(func) => {
                self.integer(expr).map_or(Value::Unknown, |result| result.map_or(Value::Absent, Value::Int))
            }
            Expr::Call(func, [only]) => apply(func, &[self.eval(only)]),
            Expr::Call(func, [left, right]) => apply(func, &[self.eval(left), self.eval(right)]),
            Expr::Call(func, args) => self.eval_all(args).map_or(Value::Unknown, |args| apply(func, &args)),
        }
    }

    /// Whether a condition holds; `None` while that is unknown.
    pub fn holds(&self, condition: &Expr) -> Option<bool> {
        // The usual shapes are answered without making a value, as searches ask this millions of times.
        match *condition {
            Expr::Bool(value) => Some(value),
            Expr::Field(index) => self.values[index].truth(),
            Expr::Let(index) => self.holds(&self.op.lets[index]),
            Expr::Call(Func::Not, [inner]) => self.holds(inner).map(|holds| !holds),
            Expr::Call(func @ (Func::And | Func::Or), args) => self.connect(args, func == Func::Or),
            Expr::Call(Func::Eq, [left, right]) => {
                self.with_known(left, |left| self.with_known(right, |right| Some(left.same(right))))
            }
            Expr::Call(Func::In, [value, set]) => self.with_known(value, |value| self.admits(set, value)),
            _ => self.eval(condition).truth(),
        }
    }

    /// `None` while the value is unknown, and then the integer that it is, if any. No value is made on the way.
    fn integer(&self, expr: &Expr) -> Option<Option<i64>> {
        match *expr {
            Expr::Int(value) => Some(Some(value)),
            Expr::Call(func, [left, right]) if is_arithmetic(func) => {
                // A long sum is deep on its left, and a search reaches the fields on its right last.
                let (right, left) = (self.integer(right)?, self.integer(left)?);
                Some(left.zip(right).and_then(|(left, right)| calculate(func, left, right)))
            }
            _ => self.with_known(expr, |value| Some(value.int())),
        }
    }

    /// Asks a question of an expression's value, unless that is unknown. A field's value is not copied.
    fn with_known<T>(&self, expr: &Expr, question: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let computed;
        let value = match *expr {
            Expr::Field(index) => &self.values[index],
            _ => {
                computed = self.eval(expr);
                &computed
            }
        };
        if matches!(value, Value::Unknown) { None } else { question(value) }
    }

    /// Whether `value` is in a set; `None` while any of the set is unknown.
    pub(super) fn admits(&self, set: &Expr, value: &Value) -> Option<bool> {
        let Expr::List(items) = *set else { return self.with_known(set, |set| Some(set.admits(value))) };
        items.iter().try_fold(false, |found, item| {
            self.with_known(item, |item| Some(found || (!matches!(item, Value::Absent) && item.admits(value))))
        })
    }

    /// Whether `value` is surely outside a set.
    pub(super) fn rejects(&self, set: &Expr, value: &Value) -> bool {
        let Expr::List(items) = *set else { return self.admits(set, value) == Some(false) };
        let is_other = |item: &Value| Some(matches!(item, Value::Absent) || !item.admits(value));
        items.iter().all(|item| self.with_known(item, is_other) == Some(true))
    }

    /// A template's text. Undecided parts are left out.
    pub fn text(&self, template: &Expr) -> String {
        let mut text = String::new();
        self.write_text(template, &mut text);
        text
    }

    /// Appends a template's text, with `UNKNOWN_MARK` for each undecided part. True if there is none.
    pub fn write_text(&self, template: &Expr, out: &mut String) -> bool {
        let (before, value, after) = match *template {
            Expr::Text(text) => {
                out.push_str(text);
                return true;
            }
            Expr::Concat(parts) => {
                return parts.iter().filter(|part| !self.write_text(part, out)).count() == 0;
            }
            Expr::Let(index) => return self.write_text(&self.op.lets[index], out),
            Expr::If([condition, then, otherwise]) => match self.holds(condition) {
                Some(holds) => return self.write_text(if holds { then } else { otherwise }, out),
                None => ("", Value::Unknown, ""),
            },
            Expr::Affix(before, inner, after) => (before, self.eval(inner), after),
            _ => ("", self.eval(template), ""),
        };
        let text = match &value {
            Value::Unknown => {
                out.push(UNKNOWN_MARK);
                return false;
            }
            Value::Absent | Value::Bool(false) => return true,
            Value::Case(info, index) => info.cases[*index].ptx.to_string(),
            Value::Text(text) => text.to_string(),
            Value::Type(ty) => ty.mlir(),
            Value::Regs(regs) => register_mark(regs.field, None),
            other => other.to_string(),
        };
        if !text.is_empty() {
            let _ = write!(out, "{before}{text}{after}");
        }
        true
    }

    /// Whether an expression reads a table of which no row matches.
    pub fn lacks_row_for(&self, expr: &Expr) -> bool {
        match *expr {
            Expr::Column(table, _) => {
                let table = &self.op.tables[table];
                !table.rows.iter().any(|row| self.row_fits(table, row, usize::MAX))
            }
            Expr::Let(index) => self.lacks_row_for(&self.op.lets[index]),
            Expr::Affix(_, inner, _) => self.lacks_row_for(inner),
            Expr::If(parts) => parts.iter().any(|part| self.lacks_row_for(part)),
            Expr::List(parts) | Expr::Concat(parts) | Expr::Call(_, parts) => {
                parts.iter().any(|part| self.lacks_row_for(part))
            }
            _ => false,
        }
    }

    /// Whether a row could match, judging by the keys that are fields before `end` and known.
    pub(super) fn row_fits(&self, table: &Table, row: &Row, end: usize) -> bool {
        table.keys.iter().zip(row.0).all(|(&key, pattern)| key >= end || self.matches(pattern, &self.values[key]))
    }

    pub(super) fn matches(&self, pattern: &Expr, value: &Value) -> bool {
        match (pattern, value) {
            (Expr::Absent, _) | (_, Value::Unknown) => true,
            (Expr::List(items), _) => items.iter().any(|item| self.matches(item, value)),
            (Expr::Word("absent"), _) => *value == Value::Absent,
            (Expr::Word(word), Value::Case(..)) => value.word() == Some(word),
            _ => self.admits(pattern, value) != Some(false),
        }
    }

    /// The column's value in the first matching row; with unknown keys, the value all rows agree on.
    fn column(&self, table: &Table, column: usize) -> Value {
        let decided = table.keys.iter().all(|&key| !matches!(self.values[key], Value::Unknown));
        let rows = table.rows.iter().filter(|row| self.row_fits(table, row, usize::MAX));
        let mut values = rows.map(|row| self.eval(&row.1[column]));
        let first = values.next().unwrap_or(Value::Absent);
        if decided || values.all(|value| value == first) { first } else { Value::Unknown }
    }

    fn eval_all(&self, exprs: &[Expr]) -> Option<Vec<Value>> {
        exprs.iter().map(|expr| Some(self.eval(expr)).filter(|value| *value != Value::Unknown)).collect()
    }

    /// `and` and `or`: one side that is `decisive` settles the answer, whatever is unknown.
    fn connect(&self, args: &[Expr], decisive: bool) -> Option<bool> {
        let mut answer = Some(!decisive);
        for arg in args {
            match self.holds(arg) {
                Some(truth) if truth == decisive => return Some(decisive),
                Some(_) => {}
                None => answer = None,
            }
        }
        answer
    }
}

fn is_arithmetic(func: Func) -> bool {
    matches!(func, Func::Add | Func::Sub | Func::Mul | Func::Div | Func::Rem | Func::Min | Func::Max)
}

fn calculate(func: Func, left: i64, right: i64) -> Option<i64> {
    match func {
        Func::Add => left.checked_add(right),
        Func::Sub => left.checked_sub(right),
        Func::Mul => left.checked_mul(right),
        Func::Div => left.checked_div(right),
        Func::Rem => left.checked_rem(right),
        Func::Min => Some(left.min(right)),
        Func::Max => Some(left.max(right)),
        _ => None,
    }
}

fn apply(func: Func, args: &[Value]) -> Value {
    if args.iter().any(|arg| matches!(arg, Value::Unknown)) {
        Value::Unknown
    } else {
        try_apply(func, args).unwrap_or(Value::Absent)
    }
}

fn try_apply(func: Func, args: &[Value]) -> Option<Value> {
    let int = |index: usize| args.get(index)?.int();
    let lanes = || u16::try_from(int(0).filter(|lanes| (1..=MAX_LANES).contains(lanes))?).ok();
    Some(match (func, args) {
        (Func::Not, [value]) => Value::Bool(!value.truth()?),
        (Func::Lt, _) => Value::Bool(int(0)? < int(1)?),
        (Func::Le, _) => Value::Bool(int(0)? <= int(1)?),
        (Func::Range, _) => Value::Range(int(0)?, int(1)?, int(2).unwrap_or(1)),
        (Func::Start, [Value::Range(first, ..)]) => Value::Int(*first),
        (Func::End, [Value::Range(_, last, _)]) => Value::Int(last.checked_add(1)?),
        (Func::Vector, [_, element]) => match element.ty()? {
            Ty::Scalar(scalar) => Value::Type(Ty::Vector(lanes()?, scalar)),
            _ => return None,
        },
        (Func::Struct, [_, member]) => Value::Type(Ty::struct_of(lanes()?, member.ty()?)),
        (Func::Ptr, [space]) => Value::Type(Ty::ptr(Space::from_name(space.word()?)?)),
        (Func::TypeOf | Func::SpaceOf, [value]) if value.types().first() == Some(&Ty::Unknown) => Value::Unknown,
        (Func::TypeOf, [value]) => Value::Type(*value.types().first()?),
        (Func::SpaceOf, [value]) => Value::Word(value.types().first()?.space()?.name()),
        (Func::Count, [Value::List(items)]) => Value::Int(items.len().try_into().ok()?),
        (Func::Count, [value]) => Value::Int(value.types().len().try_into().ok()?),
        (Func::Known, [Value::Regs(regs), _]) => Value::Int(regs.constants().nth(int(1)?.try_into().ok()?)??),
        (Func::Bits, [ty]) => Value::Int(ty.ty()?.bits().into()),
        (Func::Lanes, [ty]) => Value::Int(ty.ty()?.lanes().into()),
        (Func::Element, [ty]) => Value::Type(ty.ty()?.element()),
        (Func::Name, [case]) => Value::Word(case.word()?),
        (Func::Number, [case, _]) => {
            let mut numbers = case.word()?.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
            Value::Int(numbers.nth(int(1)?.try_into().ok()?)?.parse().ok()?)
        }
        (Func::Decimal, [Value::Int(tenths)]) => {
            let (sign, size) = (if *tenths < 0 { "-" } else { "" }, tenths.unsigned_abs());
            Value::text(&format!("{sign}{}.{}", size / 10, size % 10))
        }
        (Func::Unit, [flag]) if flag.truth()? => Value::text("unit"),
        (Func::Constant, [ty, _]) => Value::Constant(ty.ty()?, int(1)?),
        (Func::Splice, [Value::Text(code), inputs, outputs, updates]) => {
            Value::text(&splice(code, [("rw", updates), ("r", inputs), ("w", outputs)])?)
        }
        (Func::Statements, [Value::Text(code)]) => Value::Int(assembly::statement_count(code).try_into().ok()?),
        _ => return None,
    })
}

/// Binds `{$r0}`, `{$w0}` and `{$rw0}` in a caller's assembly. `None` if one names no value.
fn splice(code: &str, groups: [(&str, &Value); 3]) -> Option<String> {
    if code.chars().any(|c| c.is_control() && !c.is_ascii_whitespace()) {
        return None;
    }
    let mut pieces = code.split("{$");
    let mut out = pieces.next()?.to_string();
    for piece in pieces {
        let (name, rest) = piece.split_once('}')?;
        let (number, group) = groups.iter().find_map(|(prefix, group)| Some((name.strip_prefix(prefix)?, group)))?;
        let Value::Regs(regs) = group else { return None };
        let element = number.parse().ok().filter(|element| *element < regs.types.len())?;
        out += &register_mark(regs.field, Some(element));
        out += rest;
    }
    Some(out)
}
