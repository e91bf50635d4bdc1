//! The primitives: every way in which an instruction can touch the machine. The simulator gives each its behaviour.
//!
//! One that waits makes its instruction start again, so it must come before every other effect of the instruction.

mod argument;
mod table;

pub use argument::{Argument, Data, In, Pointer, Source};
pub use table::{Action, Primitive};

use super::Type;

/// What a primitive gives.
pub enum Gives {
    Nothing,
    One(Type),
    Many(Type, u32),
}

/// How the reference lists a primitive.
pub struct Description {
    pub primitive: Primitive,
    pub name: &'static str,
    /// Each with its kind.
    pub parameters: &'static [(&'static str, &'static str)],
    pub doc: &'static str,
}

/// Each line has a primitive's name and parameters, what it gives, and its effects.
macro_rules! primitives {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident => $variant:ident($($parameter:ident: $kind:ty),*) -> $gives:expr, $effects:expr;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Primitive { $($variant),* }

        /// A primitive with its arguments.
        #[derive(Clone, Debug)]
        pub enum Action { $($(#[doc = $doc])+ $variant { $($parameter: $kind),* }),* }

        impl Primitive {
            pub const ALL: &[Description] = &[$(Description {
                primitive: Self::$variant,
                name: stringify!($name),
                parameters: &[$((stringify!($parameter), stringify!($kind))),*],
                doc: concat!($($doc),+),
            }),*];

            pub fn action<S: Source>(self, source: &mut S) -> Result<(Action, Gives), S::Error> {
                match self {
                    $(Self::$variant => {
                        $(let $parameter: $kind = Argument::read(source)?;)*
                        let gives = $gives;
                        Ok((Action::$variant { $($parameter),* }, gives))
                    })*
                }
            }
        }

        impl Action {
            pub fn each_slot(&mut self, visit: &mut dyn FnMut(&mut Slot)) {
                match self {
                    $(Self::$variant { $($parameter),* } => { $($parameter.each_slot(visit);)* })*
                }
            }

            #[allow(unused_variables)]
            pub fn effects(&self) -> EffectSet {
                match self {
                    $(Self::$variant { $($parameter),* } => $effects.into_iter().fold(EffectSet::PURE, EffectSet::and),)*
                }
            }
        }
    };
}

use primitives;
