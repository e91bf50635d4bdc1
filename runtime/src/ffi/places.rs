//! Lets an op have two places: one in the file that was read, and its own, in the user's program.
//!
//! MLIR gives an op one location. So the op's own is wrapped in a named location, which MLIR's
//! translation looks through, and the name spells the place in the file.

use super::mlir::{self, INPUT_PLACE, Op};
use melior::{
    Context,
    ir::{Location, operation::OperationLike},
};
use nvvm_model::SourceLocation;

/// The op's own location, if it has two.
fn own_location<'c>(op: Op<'c, '_>) -> Option<Location<'c>> {
    let location = op.location();
    let has_two = location.is_name() && mlir::identifier(location.name_value()).starts_with(INPUT_PLACE);
    has_two.then(|| location.name_child_location())
}

/// Where the op is in the user's program. Line 0 is how debug information says that it does not know.
pub fn source(op: Op) -> Option<SourceLocation> {
    mlir::source_location(own_location(op)?).filter(|place| place.line > 0)
}

/// Gives an op a place in the input, and keeps its own location beside that.
pub fn add_input_place<'c>(context: &'c Context, op: Op<'c, '_>, place: &SourceLocation) {
    mlir::set_location(op, Location::name(context, &format!("{INPUT_PLACE}{place}"), op.location()));
}

/// Leaves an op only its own location.
pub fn remove_input_place(op: Op) {
    own_location(op).into_iter().for_each(|own| mlir::set_location(op, own));
}
