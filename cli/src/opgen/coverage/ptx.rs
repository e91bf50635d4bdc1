//! Which of PTX's instructions and modifiers the definitions have.

use super::{Inventory, Reach};
use crate::upstream::{
    isa::{Isa, modifier_name},
    spelt::Spelt,
};
use nvvm_opdefs::Definitions;

pub fn inventories(definitions: &Definitions, isa: &Isa) -> [(&'static str, Inventory); 2] {
    let spelt = Spelt::by(definitions, isa);
    let (declared, plain) = (isa.used_by(&spelt.declared), isa.used_by(&spelt.plain));
    let reach = |instruction: &str, modifier: Option<&str>| match declared.has(instruction, modifier) {
        true => Reach::ByOp,
        false if plain.has(instruction, modifier) => Reach::Plain,
        false => Reach::Not,
    };
    let instructions = isa.0.keys().map(|name| (name.clone(), reach(name, None)));
    // The modifiers of an instruction that is itself missing or omitted would only repeat that.
    let present = isa.0.iter().filter(|(name, _)| reach(name, None) != Reach::Not);
    let modifiers = present.flat_map(|(name, modifiers)| {
        modifiers.iter().map(|modifier| (modifier_name(name, modifier), reach(name, Some(modifier))))
    });
    [("instruction", instructions.collect()), ("modifier", modifiers.collect())]
}
