//! Shows as tables what an op's attributes decide: the allowed combinations, the registers and the targets.

use super::{
    expr::{clause, condition, declaration, sort, tables_read},
    targets,
};
use crate::OpDef;
use nvvm_model::op::{Expr, Field, Needs, Role, Value, Variant};
use rustc_hash::FxHashMap;

/// A declaration longer than this is easier to read as a table.
const LONGEST_DECLARATION: usize = 100;
/// A cell longer than this is shown with the other attributes at their defaults.
const LONGEST_CELL: usize = 24;
/// The most work for one table, in the terms of its op for each value tried. Past it, the expressions are spelled out.
const MAX_TERMS: usize = 8_000_000;

pub struct Table {
    /// The head, then the rows. A key's cell lists the values that the row holds for.
    pub rows: Vec<Vec<String>>,
    /// The fields that have a column, other than the keys.
    pub fields: Vec<usize>,
    /// The target rules that the last column stands for.
    pub rules: Vec<usize>,
    /// Whether some cell holds only while the other attributes have their defaults.
    pub assumes_defaults: bool,
}

impl Table {
    /// Goes with a table that `assumes_defaults`.
    pub const DEFAULTS_NOTE: &str = "With the other attributes at their defaults:";
}

/// What one table is to show.
#[derive(Default)]
struct Outline {
    keys: Vec<usize>,
    fields: Vec<usize>,
    rules: Vec<usize>,
}

/// One table for each that the op declares, and for each declaration that is too long to read.
pub fn tables(op: &OpDef, variant: &Variant) -> Vec<Table> {
    outlines(op, variant).into_iter().filter_map(|outline| tabulate(op, variant, outline)).collect()
}

fn outlines(op: &OpDef, variant: &Variant) -> Vec<Outline> {
    let info = op.info;
    let keys_of = |exprs: &[Expr]| {
        let mut tables = Vec::new();
        exprs.iter().for_each(|expr| tables_read(info, expr, &mut tables));
        tables.iter().flat_map(|table| info.tables[*table].keys).copied().collect::<Vec<usize>>()
    };
    let mut all: Vec<Outline> = Vec::new();
    let mut add = |keys: Vec<usize>, field: Option<usize>, rule: Option<usize>| {
        if keys.is_empty() {
            return;
        }
        let found = all.iter().position(|outline| keys.iter().all(|key| outline.keys.contains(key)));
        let at = found.unwrap_or_else(|| {
            all.push(Outline {
                keys: (0..info.fields.len()).filter(|key| keys.contains(key)).collect(),
                ..Outline::default()
            });
            all.len() - 1
        });
        let outline = &mut all[at];
        outline.fields.extend(field.filter(|field| !outline.keys.contains(field)));
        outline.rules.extend(rule);
    };
    info.tables.iter().for_each(|table| add(table.keys.to_vec(), None, None));
    for (index, field) in info.fields.iter().enumerate().filter(|(_, field)| !matches!(field.role, Role::Tied(_))) {
        let exprs = [field.ty, field.count, field.domain, field.default, field.when];
        let mut keys = keys_of(&exprs);
        if let Some(table) = info.tables.first().filter(|_| keys.is_empty() && op.fragments.contains(&index)) {
            keys = table.keys.to_vec();
        }
        if keys.is_empty() && declaration(variant, field).len() > LONGEST_DECLARATION {
            exprs.iter().for_each(|expr| expr.each_field(info, &mut |key| keys.push(key)));
            keys.retain(|key| matches!(info.fields[*key].role, Role::Enum(_) | Role::Flag));
        }
        add(keys, Some(index), None);
    }
    for (index, rule) in info.requirements.iter().enumerate() {
        add(keys_of(&[rule.when, rule.ptx, rule.sm]), None, Some(index));
    }
    all
}

/// The values to try for a key, though its domain may hang on fields that are not keys.
fn candidates(variant: &Variant, index: usize) -> Vec<Value> {
    let field = &variant.op.fields[index];
    let mut values = match (&variant.values[index], field.role) {
        (Value::Unknown, Role::Enum(info)) => (0..info.cases.len()).map(|case| Value::Case(info, case)).collect(),
        (Value::Unknown, Role::Flag) => return vec![Value::Bool(false), Value::Bool(true)],
        // A whole range, since its ends alone would read as the only values allowed.
        (Value::Unknown, Role::Int) => match variant.eval(&field.domain) {
            Value::Range(first, last, step) if last.saturating_sub(first) / step.max(1) <= 256 => {
                (first..=last).step_by(step.max(1) as usize).map(Value::Int).collect()
            }
            domain @ (Value::List(_) | Value::Int(_)) => domain.samples(),
            _ => listed_in_tables(variant, index),
        },
        (given, _) => return vec![given.clone()],
    };
    let may_be_absent = (field.optional && field.default == Expr::Absent) || variant.holds(&field.when) != Some(true);
    values.extend(may_be_absent.then_some(Value::Absent));
    values
}

/// The numbers that the declared tables name for a key. If a row takes any number, it stays unknown.
fn listed_in_tables(variant: &Variant, key: usize) -> Vec<Value> {
    let mut values = Vec::new();
    for table in variant.op.tables {
        let Some(position) = table.keys.iter().position(|own| *own == key) else { continue };
        for pattern in table.rows.iter().map(|row| variant.eval(&row.0[position])) {
            if matches!(pattern, Value::Absent | Value::Unknown | Value::Range(..)) {
                return vec![Value::Unknown];
            }
            values.extend(pattern.samples().into_iter().filter(|value| value.int().is_some()));
        }
    }
    values.sort_by_key(Value::int);
    values.dedup();
    values
}

/// Every allowed choice of values for the keys; `None` if there are too many to try.
fn combinations(variant: &Variant, keys: &[usize], mut steps_left: usize) -> Option<Vec<Variant>> {
    let mut found = vec![variant.clone()];
    for &key in keys {
        for mut trial in std::mem::take(&mut found) {
            for value in candidates(&trial, key) {
                steps_left = steps_left.checked_sub(1)?;
                trial.values[key] = value;
                found.extend(
                    (trial.check_field(key).is_ok() && trial.check_constraints().is_ok()).then(|| trial.clone()),
                );
            }
        }
    }
    Some(found)
}

/// What a field takes in one row.
fn cell(row: &Variant, field: &Field) -> String {
    let (domain, default) =
        (clause(row, "", &field.domain, Value::Absent), clause(row, " = ", &field.default, Value::Absent));
    let takes = match field.is_attribute() {
        _ if row.holds(&field.when) == Some(false) => return "none".into(),
        true if !domain.is_empty() => domain + &default,
        true => sort(row, field) + &default,
        false => sort(row, field) + &clause(row, " in ", &field.domain, Value::Absent),
    };
    takes + &condition(row, field)
}

fn with_defaults(row: &Variant) -> Variant {
    let mut plain = row.clone();
    for (index, field) in row.op.fields.iter().enumerate() {
        if row.values[index] == Value::Unknown && (field.role == Role::Flag || field.default != Expr::Absent) {
            plain.values[index] = Value::Absent;
            plain.complete(index);
        }
    }
    plain
}

fn tabulate(op: &OpDef, variant: &Variant, Outline { keys, fields, rules }: Outline) -> Option<Table> {
    let info = op.info;
    let (mut rows, mut assumes_defaults) = (Vec::new(), false);
    let mut worded: FxHashMap<Needs, String> = FxHashMap::default();
    for row in combinations(variant, &keys, MAX_TERMS / op.terms)? {
        let key = |key: &usize| match &row.values[*key] {
            Value::Unknown => "any".into(),
            value => value.to_string(),
        };
        let mut cells: Vec<String> = keys.iter().map(key).collect();
        for field in fields.iter().map(|index| &info.fields[*index]) {
            let exact = cell(&row, field);
            let plain =
                (exact.len() > LONGEST_CELL && !field.is_attribute()).then(|| cell(&with_defaults(&row), field));
            assumes_defaults |= plain.as_ref().is_some_and(|plain| *plain != exact);
            cells.push(format!("`{}`", plain.unwrap_or(exact)));
        }
        let mut needs = worded
            .entry(row.needs())
            .or_insert_with_key(|needs| targets::needs(needs, info.platform).replace(" and one of ", " on "))
            .clone();
        for rule in rules.iter().map(|rule| &info.requirements[*rule]).filter(|rule| targets::is_open(&row, rule)) {
            needs += &format!("; {}", targets::rule(&row, rule));
        }
        cells.push(needs);
        rows.push(cells);
    }
    let mut head: Vec<String> =
        keys.iter().chain(&fields).map(|index| format!("`{}`", info.fields[*index].name)).collect();
    if rules.is_empty() && worded.len() < 2 {
        rows.iter_mut().for_each(|cells| drop(cells.pop()));
    } else {
        head.push("Needs".into());
    }
    let rows = (0..keys.len()).rev().fold(rows, merged);
    (!rows.is_empty()).then(|| Table { rows: [vec![head], rows].concat(), fields, rules, assumes_defaults })
}

/// Joins the rows that differ only in one column.
fn merged(rows: Vec<Vec<String>>, column: usize) -> Vec<Vec<String>> {
    let (mut places, mut merged) = (FxHashMap::default(), Vec::<Vec<String>>::new());
    for mut row in rows {
        let own = std::mem::take(&mut row[column]);
        let place = *places.entry(row).or_insert_with_key(|row| {
            merged.push(row.clone());
            merged.len() - 1
        });
        let cell = &mut merged[place][column];
        cell.extend([if cell.is_empty() { "" } else { ", " }, &own]);
    }
    merged
}
