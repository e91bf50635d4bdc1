//! Narrows an op to the variants that `field=value` arguments name.

use crate::console::Outcome;
use nvvm_model::{
    OpInfo,
    op::{Role, Search, Value, Variant},
    support::{comma_list, nearest},
};

/// One `field=value` argument.
#[derive(Clone)]
pub struct Setting {
    field: String,
    value: String,
}

pub fn setting(text: &str) -> Result<Setting, &'static str> {
    let (field, value) = text.split_once('=').ok_or("write it as FIELD=VALUE, such as shape=m16n8k16")?;
    Ok(Setting { field: field.trim().into(), value: value.trim().into() })
}

pub fn narrowed(op: &'static OpInfo, settings: &[Setting]) -> Outcome<Variant> {
    let mut variant = Variant::unknown(op);
    for (count, Setting { field, value }) in settings.iter().enumerate() {
        let index = attribute(op, field)?;
        if variant.values[index] != Value::Unknown {
            return Err(format!("`{field}` is given twice\n  = help: keep one value").into());
        }
        let exists = |value: &Value| {
            let mut trial = variant.clone();
            trial.values[index] = value.clone();
            // A search would replace an absent value by its default.
            Search::from(trial).first().is_some_and(|found| found.values[index] == *value)
        };
        let parsed = parse(op.fields[index].role, value);
        if let Some(parsed) = parsed.clone().filter(exists) {
            variant.values[index] = parsed;
            continue;
        }
        let earlier = comma_list(settings[..count].iter().map(|other| format!("`{}` = {}", other.field, other.value)));
        let with = if earlier.is_empty() || parsed.is_none() { String::new() } else { format!(" with {earlier}") };
        return Err(format!(
            "`{}` cannot have `{field}` = {value}{with}\n  = help: {}",
            op.name,
            allowed(&variant, index, exists)
        )
        .into());
    }
    Ok(variant)
}

/// The index of a field that an argument can set.
fn attribute(op: &OpInfo, name: &str) -> Outcome<usize> {
    let can_be_set = |role: Role| matches!(role, Role::Enum(_) | Role::Flag | Role::Int);
    let names = || op.fields.iter().filter(|field| can_be_set(field.role)).map(|field| field.name);
    let problem = match op.fields.iter().position(|field| field.name == name) {
        Some(index) if can_be_set(op.fields[index].role) => return Ok(index),
        Some(_) => format!("`{name}` of `{}` is not an enum, a flag or an integer attribute", op.name),
        None => format!("`{}` has no attribute `{name}`", op.name),
    };
    let help = match nearest(name, names()) {
        Some(near) if name.len() > 2 => format!("did you mean `{near}`?"),
        _ if names().next().is_none() => "it has nothing to narrow it by".into(),
        _ => format!("narrow it by {}", comma_list(names())),
    };
    Err(format!("{problem}\n  = help: {help}").into())
}

fn parse(role: Role, text: &str) -> Option<Value> {
    match role {
        Role::Flag => text.parse().ok().map(Value::Bool),
        Role::Enum(info) => {
            let position = |same: fn(&str, &str) -> bool| info.cases.iter().position(|case| same(case.name, text));
            let case = position(str::eq).or_else(|| position(str::eq_ignore_ascii_case));
            case.map(|case| Value::Case(info, case)).or((text == "absent").then_some(Value::Absent))
        }
        _ => text.parse().ok().map(Value::Int).or((text == "absent").then_some(Value::Absent)),
    }
}

/// Says which values of a field some variant has.
fn allowed(variant: &Variant, index: usize, exists: impl Fn(&Value) -> bool) -> String {
    let field = &variant.op.fields[index];
    let mut values = match field.role {
        Role::Enum(info) => (0..info.cases.len()).map(|case| Value::Case(info, case)).collect(),
        Role::Flag => vec![Value::Bool(false), Value::Bool(true)],
        _ => {
            let first = Search::from(variant.clone()).first();
            match first.map(|first| first.eval(&field.domain)) {
                Some(Value::Range(first, last, 1)) => vec![Value::Range(first, last, 1)],
                domain => domain.map(|domain| domain.samples()).unwrap_or_default(),
            }
        }
    };
    values.retain(|value| match value {
        Value::Range(first, last, _) => exists(&Value::Int(*first)) || exists(&Value::Int(*last)),
        value => exists(value),
    });
    if values.is_empty() {
        format!("leave `{}` out", field.name)
    } else {
        format!("`{}` may be {}", field.name, comma_list(values))
    }
}
