//! Which ops and instructions say what they compute, and which of their variants do not.

use super::Inventory;
use nvvm_model::specialise::{Ports, samples, specialise};
use nvvm_opdefs::Definitions;
use std::collections::BTreeSet;

pub fn inventory(definitions: &Definitions) -> Inventory {
    let mut inventory = Inventory::new();
    for item in definitions.ops.iter().chain(&definitions.notation).filter(|item| item.info.synonym().is_none()) {
        // An op and an instruction may share a name.
        let name = if inventory.contains_key(item.info.name) { item.info.rust_name } else { item.info.name };
        inventory.insert(name.into(), item.does.is_some().into());
    }
    inventory
}

/// The ops whose `does` leaves some variants out, each with its reason.
pub fn gaps(definitions: &Definitions) -> BTreeSet<(&'static str, String)> {
    let items = definitions.ops.iter().chain(&definitions.notation).filter(|item| item.does.is_some());
    let variants = items.flat_map(|item| samples(item.info));
    variants
        .filter_map(|variant| Some((variant.op.name, specialise(&variant, &Ports::of(&variant)).err()?.message)))
        .collect()
}
