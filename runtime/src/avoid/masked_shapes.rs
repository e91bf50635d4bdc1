//! LLVM keeps an aligned load with a constant mask whole, and aborts if it must then cut it down to one lane. Any other
//! masked access is taken apart as if its vector were an array, though a vector has no padding between its lanes.
//!
//! Lanes that an array would pad become bytes, and an unusual load with a constant mask is done lane by lane.

use super::{Outcome, support::inside};
use crate::ffi::llvm::{Builder, Machine, Module, Op, Value};

const LOAD: &str = "llvm.masked.load";
const STORE: &str = "llvm.masked.store";

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    let layout = module.layout();
    module.replace(&[Op::CALL], |b, access| {
        let name = access.intrinsic().filter(|name| name == LOAD || name == STORE)?;
        let [address, mask, lanes] = match access.operands()[..] {
            [address, mask, others] if name == LOAD => [address, mask, others],
            [values, address, mask] => [address, mask, values],
            _ => return None,
        };
        let ty = lanes.llvm_type();
        let width = Some(layout.bits(ty.lane())).filter(|bits| bits.is_multiple_of(8))? / 8;
        if !width.is_power_of_two() {
            return Some(in_bytes(b, &name, [address, mask, lanes], width));
        }
        let is_unusual = width > 8 || !ty.parts().is_power_of_two();
        let lane = |index: u64| {
            if b.part(mask, index).number() != Some(1) {
                return b.part(lanes, index);
            }
            let (address, alignment) = inside(b, access, index * width);
            b.load(ty.lane(), address, alignment).value()
        };
        (name == LOAD && mask.is_constant() && is_unusual).then(|| b.gather(ty, (0..ty.parts()).map(lane)))
    });
    Ok(())
}

/// The same access, with a lane of the mask for each byte.
fn in_bytes<'m>(b: &Builder<'m>, name: &str, [address, mask, lanes]: [Value<'m>; 3], width: u64) -> Value<'m> {
    let count = lanes.llvm_type().parts() * width;
    let mask = b.gather(b.int(1).vector(count), (0..count).map(|byte| b.part(mask, byte / width)));
    let bytes = b.cast(Op::BITCAST, lanes, b.int(8).vector(count));
    let types = [bytes.llvm_type(), address.llvm_type()];
    if name == STORE {
        return b.intrinsic(name, &types, &[bytes, address, mask]).value();
    }
    b.cast(Op::BITCAST, b.intrinsic(name, &types, &[address, mask, bytes]).value(), lanes.llvm_type())
}
