//! Compares what Rust's type checker sees of an op: its names, arguments, methods, results, view and traits.

use super::Changes;
use nvvm_model::support::comma_list;
use nvvm_opdefs::signature::{Member, Parameter, Signature, family_trait};

/// A Rust type without the lifetimes that all of them have.
fn short(ty: String) -> String {
    ty.replace("<'c, 'a>", "").replace("'c, 'a, ", "")
}

/// The names and Rust types of some fields.
type Fields = Vec<(&'static str, String)>;

fn parameters(signature: &Signature) -> Fields {
    signature.parameters().map(|parameter: &Parameter| (parameter.name, short(parameter.rust("")))).collect()
}

fn members(members: &[Member]) -> Fields {
    members.iter().map(|member| (member.name, short(member.rust("")))).collect()
}

fn type_of<'a>(fields: &'a Fields, name: &str) -> Option<&'a String> {
    fields.iter().find(|(own, _)| *own == name).map(|(_, ty)| ty)
}

pub fn compare(old: &Signature, new: &Signature, changes: &mut Changes) {
    inputs(old, new, changes);
    let given = |signature: &Signature| -> Fields {
        signature.results.iter().map(|result| (result.name, short(signature.result_type(result, "")))).collect()
    };
    results(&given(old), &given(new), changes);
    match (&old.generics, &new.generics) {
        (Some(_), None) => changes.breaks("now needs `build()`"),
        (None, Some(_)) => changes.breaks("is now built at once, with no `build()`"),
        (Some(was), Some(is)) if was.named != is.named => changes.breaks("its type parameters change"),
        _ => {}
    }
    if old.passed.is_some() != new.passed.is_some() {
        changes.breaks(format!(
            "{} values through `release` and `through`",
            if new.passed.is_some() { "now takes" } else { "no longer takes" }
        ));
    }
    for name in old.traits.iter().filter(|name| !new.traits.contains(name)) {
        changes.breaks(format!("is no longer `{name}`"));
    }
    for name in new.traits.iter().filter(|name| !old.traits.contains(name)) {
        changes.keeps(format!("is now `{name}`"));
    }
    fragments(old, new, changes);
}

/// For an op whose former Rust name still works.
pub fn renamed_types(old: &Signature, new: &Signature, changes: &mut Changes) {
    let (was, is) = (&old.marker, &new.marker);
    if was != is {
        changes.breaks(format!(
            "an alias does not keep `{was}Builder`, `OpKind::{was}` or `View::{was}`, which now have `{is}`"
        ));
    }
}

pub fn moved(from: &str, to: &str, changes: &mut Changes) {
    changes.breaks(format!("its method moves from the trait `{}` to `{}`", family_trait(from), family_trait(to)));
}

fn inputs(old: &Signature, new: &Signature, changes: &mut Changes) {
    let (before, after) = (parameters(old), parameters(new));
    let (old_view, new_view) = (members(&old.view), members(&new.view));
    for (name, was) in &before {
        // A wider operand breaks callers too: a helper that passes one on names its kind.
        match (type_of(&after, name), type_of(&old_view, name).zip(type_of(&new_view, name))) {
            (None, _) => changes.breaks(format!("loses the field `{name}`")),
            (Some(is), _) if is != was => changes.breaks(format!("`{name}` took `{was}`, and takes `{is}`")),
            (_, Some((was, is))) if is != was => {
                changes.breaks(format!("in its view, `{name}` was `{was}`, and is `{is}`"))
            }
            _ => {}
        }
    }
    let arguments =
        |signature: &Signature| signature.arguments.iter().map(|argument| argument.name).collect::<Vec<_>>();
    let (was, is) = (arguments(old), arguments(new));
    for (name, _) in after.iter().filter(|(name, _)| type_of(&before, name).is_none()) {
        let is_required = is.contains(name);
        changes.note(is_required, format!("gains the {}field `{name}`", if is_required { "required " } else { "" }));
    }
    if was != is {
        changes.breaks(format!("its arguments were ({}), and are ({})", comma_list(was), comma_list(is)));
    }
}

fn results(before: &Fields, after: &Fields, changes: &mut Changes) {
    for (name, was) in before {
        match type_of(after, name) {
            None => changes.breaks(format!("loses the field `{name}`")),
            Some(is) if is != was => changes.breaks(format!("`{name}` was a `{was}`, and is a `{is}`")),
            Some(_) => {}
        }
    }
    for (name, _) in after.iter().filter(|(name, _)| type_of(before, name).is_none()) {
        changes.breaks(format!("gains the result `{name}`"));
    }
    // `Lower` gives the results by their order.
    let shared = |ours: &Fields, theirs: &Fields| {
        comma_list(ours.iter().map(|(name, _)| name).filter(|name| type_of(theirs, name).is_some()))
    };
    if shared(before, after) != shared(after, before) {
        changes.breaks(format!("its results are now in the order {}", shared(after, before)));
    }
}

fn fragments(old: &Signature, new: &Signature, changes: &mut Changes) {
    if old.fragments != new.fragments {
        let lost = old.fragments.iter().any(|name| !new.fragments.contains(name));
        changes.note(lost, format!("its fragments are now ({})", comma_list(&new.fragments)));
    }
    let arguments = |signature: &Signature| {
        comma_list(members(&signature.fragment_arguments).iter().map(|(name, ty)| format!("{name}: {ty}")))
    };
    if !old.fragments.is_empty() && !new.fragments.is_empty() && arguments(old) != arguments(new) {
        changes.breaks(format!("`fragments` took ({}), and takes ({})", arguments(old), arguments(new)));
    }
}
