//! The checked form of a definition, and the one evaluator of it.
//!
//! The generator builds these tables from `.ops` files and prints them as statics, so the
//! builders, the passes and the generated tests all judge an op with the same code.

mod classes;
mod eval;
mod frontier;
mod lowerings;
mod marks;
mod meaning;
mod refusal;
mod requirement;
mod search;
mod sets;
mod spelling;
mod table;
mod ty;
mod value;
mod variant;
mod window;

pub use classes::{PREFERRED_SM, test_classes, test_classes_within};
pub use lowerings::{Candidate, Lowerings};
pub(crate) use marks::{MARK_CLOSE, MARK_OPEN};
pub use marks::{UNKNOWN_MARK, literal_pieces, readable, register_mark};
pub use meaning::Meaning;
pub use refusal::Refusal;
pub use requirement::Needs;
pub use search::{MAX_SEARCH_STEPS, Search, Step};
pub use sets::TypeSet;
pub use spelling::instruction_name;
pub use table::*;
pub use ty::{Scalar, Space, Ty};
pub use value::{Regs, Value};
pub use variant::Variant;
pub(crate) use variant::as_case;
pub use window::VersionWindow;
