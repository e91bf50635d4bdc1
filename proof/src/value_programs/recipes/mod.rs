//! The steps that programs are made of. Each keeps its operands within what MLIR defines, so one result is right.

mod atomics;
mod conversions;
mod exchanges;
mod floats;
mod flow;
mod integers;
mod memory;
mod signals;
mod variables;
mod vectors;

use super::writer::{Kind, Recipe};
use fastrand::Rng;

macro_rules! recipes {
    ($($weight:literal $kind:ident $function:path,)*) => {
        static RECIPES: &[Recipe] =
            &[$(Recipe { name: stringify!($function), weight: $weight, kind: Kind::$kind($function) },)*];
    };
}

recipes! {
    40 Alone integers::arithmetic,
    10 Alone integers::division,
    20 Alone integers::shift,
    12 Alone integers::without_overflow,
    10 Alone integers::of_bits,
    6 Alone integers::extended,
    3 Alone integers::of_indices,
    20 Alone integers::comparison,
    24 Alone floats::arithmetic,
    10 Alone floats::fused,
    10 Alone floats::of_one,
    8 Alone floats::extreme,
    8 Alone floats::class,
    1 Alone floats::remainder,
    1 Alone floats::approximate,
    20 Alone conversions::resize,
    12 Alone conversions::to_float,
    12 Alone conversions::to_integer,
    3 Alone conversions::directed,
    10 Alone conversions::reinterpret,
    14 Alone vectors::lane,
    12 Alone vectors::rearrange,
    6 Alone vectors::reduce,
    4 Alone vectors::mask,
    12 Alone memory::load,
    12 Alone memory::store,
    8 Alone memory::transfer,
    8 Alone memory::bulk,
    1 Alone memory::dynamic,
    8 Alone variables::lookup,
    10 Alone atomics::update,
    4 Alone atomics::access,
    1 Alone atomics::of_input,
    8 Around flow::branch,
    6 Around flow::repeat,
    8 Around flow::call,
    3 Together exchanges::through_memory,
    3 Together exchanges::shuffle,
    2 Together exchanges::reduction,
    2 Together signals::counter,
    1 Together signals::lock,
    1 Together signals::pipeline,
    1 Together signals::question,
}

pub fn draw(random: &mut Rng, is_together: bool, may_nest: bool) -> &'static Recipe {
    let fitting = RECIPES.iter().filter(|recipe| match recipe.kind {
        Kind::Alone(_) => true,
        Kind::Together(_) => is_together,
        Kind::Around(_) => may_nest,
    });
    let mut tickets = fitting.flat_map(|recipe| std::iter::repeat_n(recipe, recipe.weight as usize));
    let count = tickets.clone().count();
    tickets.nth(random.usize(..count)).unwrap_or(&RECIPES[0])
}
