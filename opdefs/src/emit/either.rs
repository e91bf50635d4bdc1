//! Emits a kind for each set of types that some operand chooses from.

use super::{Entry, RT, prose, spaced};
use crate::signature::{Kind, Takes, either_name, kind_of};
use nvvm_model::{
    op::{Scalar, Ty},
    support::comma_list,
};
use std::collections::BTreeMap;

pub(super) fn kinds(entries: &[Entry]) -> String {
    let choices =
        entries.iter().flat_map(|entry| entry.signature.parameters()).filter_map(|parameter| match &parameter.takes {
            Takes::Operand { kind: Kind::OneOf(types), .. } if types.len() > 1 => {
                Some((either_name(types), &types[..]))
            }
            _ => None,
        });
    let kinds: BTreeMap<String, &[Ty]> = choices.collect();
    let import = (!kinds.is_empty()).then(|| "use ::nvvm_ops::__private as rt;\n".into());
    spaced(import.into_iter().chain(kinds.iter().map(|(name, types)| kind(name, types))))
}

fn kind(name: &str, types: &[Ty]) -> String {
    let listed = comma_list(types.iter().map(|ty| format!("`{ty}`")));
    let mut text = prose(&format!("An operand that takes any of {listed}."), "", 0);
    text += &format!("#[derive(Debug)]\npub enum {name} {{}}\n\n");
    for ty in types {
        text += &format!("#[diagnostic::do_not_recommend]\nimpl rt::Accepts<{}> for {name} {{}}\n", kind_of(*ty, RT));
    }
    if types.iter().any(|ty| matches!(ty, Ty::Scalar(Scalar::Int(8..)))) {
        text += &format!("impl rt::AcceptsInteger for {name} {{}}\n");
    }
    text
}
