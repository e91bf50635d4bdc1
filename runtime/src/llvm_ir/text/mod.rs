//! The text of a module. Repairs are edits to it, so that all else stays as it was written.

mod edit;
mod floats;
mod outline;
mod tokens;

pub use edit::{Edits, PROMISES};
pub use floats::respelled;
pub use outline::Text;
pub use tokens::tokens;
