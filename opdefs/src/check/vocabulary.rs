//! The words that the checker knows, for an editor to offer.

use super::{effects::EFFECTS, field::BUILT_IN_ATTRIBUTES, functions::function_names, word::type_names};
use nvvm_model::{
    Resource,
    op::{Lack, Space},
};

pub fn effects() -> Vec<&'static str> {
    EFFECTS.iter().map(|(name, _)| *name).collect()
}

pub fn resources() -> Vec<&'static str> {
    Resource::NAMED.iter().map(|(name, _)| *name).collect()
}

pub fn lacks() -> Vec<&'static str> {
    Lack::NAMED.iter().map(|(name, _)| *name).collect()
}

pub fn attribute_types() -> Vec<&'static str> {
    BUILT_IN_ATTRIBUTES.iter().map(|(name, _)| *name).collect()
}

pub fn types() -> Vec<&'static str> {
    type_names().chain(["ptr", "vector", "struct"]).collect()
}

pub fn spaces() -> Vec<&'static str> {
    Space::NAMED.map(|(name, _)| name).into()
}

pub fn functions() -> Vec<&'static str> {
    function_names().collect()
}

/// The functions and the primitives of `does` blocks.
pub fn does_functions() -> Vec<&'static str> {
    super::does::built_in_names().collect()
}

/// The settings that those take.
pub fn does_words() -> Vec<&'static str> {
    nvvm_model::does::WORD_SETS.iter().flat_map(|(_, words)| *words).copied().collect()
}
