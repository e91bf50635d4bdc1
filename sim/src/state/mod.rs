//! The state of a launch: the machine, the clusters that are running, and their warps.

mod cluster;
mod footprint;
mod machine;
mod memory;
mod registers;
mod shape;
mod spot;
pub mod tensor;
mod warp;

pub use cluster::{Block, Cluster, Mbarrier, Round, World};
pub use footprint::Footprint;
pub use machine::{Flow, Global, Halt, Machine, Reported};
pub use memory::{Address, Area, Region, line_masks};
pub use registers::{File, Status};
pub use shape::Shape;
pub use spot::Spot;
pub use warp::{Frame, Group, Path, Readiness, Wait, Warp};
