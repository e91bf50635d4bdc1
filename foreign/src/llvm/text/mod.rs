//! The text of a module. Repairs are edits to it, so that all else stays as it was written.

mod attributes;
mod edit;
mod floats;
mod outline;
mod pin;
mod tokens;
mod workarounds;

pub use attributes::PROMISES;
pub use edit::Edits;
pub use floats::respelled;
pub use outline::Text;
pub use tokens::tokens;
pub use workarounds::Operand;
