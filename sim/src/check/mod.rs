//! What the checks remember. They watch a run, and change none of its values.
//!
//! An access is stamped with its *agent* and that agent's time. An agent is a warp, one of a warp's queues of
//! asynchronous work, or the copies that end on one mbarrier. Each thread knows, for every agent, the latest time
//! that happens before its own present. Two accesses race if the later one's thread does not know of the earlier.

mod clock;
mod knowledge;
mod shadow;
mod unknown;

pub use clock::{Agent, Clock};
pub use knowledge::{Knowledge, Published, Views};
pub use shadow::{Access, Conflict, Entry, LINE, Problem, Shadow, Via};
pub use unknown::unknown_result;
