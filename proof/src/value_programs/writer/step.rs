//! One step of a program: a recipe, and the seed of its choices.

use super::Writer;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Step {
    pub seed: u64,
    pub recipe: &'static Recipe,
    /// For a recipe with a body.
    pub inner: Vec<Step>,
}

pub struct Recipe {
    pub name: &'static str,
    /// How often it is drawn, beside the others. What is slow to compile is rare.
    pub weight: u32,
    pub kind: Kind,
}

pub enum Kind {
    Alone(fn(&mut Writer)),
    /// Every thread must reach it, just once.
    Together(fn(&mut Writer)),
    Around(fn(&mut Writer, &[Step])),
}

impl Recipe {
    pub fn has_body(&self) -> bool {
        matches!(self.kind, Kind::Around(_))
    }

    pub fn write(&self, writer: &mut Writer, inner: &[Step]) {
        match self.kind {
            Kind::Alone(write) | Kind::Together(write) => write(writer),
            Kind::Around(write) => write(writer, inner),
        }
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
