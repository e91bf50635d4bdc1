//! LLVM prints only variables of the common types rightly. An `f16` is printed as a double, `true` as 255, an `i2` is
//! declared `.u2`, and a vector of three lacks its padding. So the others become arrays of bytes.
//!
//! It also drops the initial value of a shared array without a word. That is refused.

use super::{Outcome, support::points_into};
use crate::ffi::llvm::{Builder, Layout, Machine, Module, Op, Shape, Type, Value, Variable};
use nvvm_model::op::Space;

pub fn rewrite(module: &mut Module, _: &Machine) -> Outcome {
    for variable in module.variables() {
        let is_filled = variable.initial_value().is_some_and(|value| !is_blank(value));
        if is_filled && [Space::Shared, Space::Local].into_iter().any(|space| points_into(variable.value(), space)) {
            let name = variable.value().name();
            return Err(format!("`{name}` has an initial value, which only global and constant memory can; store it"));
        }
    }
    as_bytes(module, &module.layout(), |variable| {
        let ty = variable.content_type();
        matches!(ty.shape(), Shape::Half | Shape::BFloat) || !is_common(ty)
    })
}

fn is_blank(value: Value) -> bool {
    value.is_zero() || value.is_undefined()
}

fn is_common(ty: Type) -> bool {
    match ty.shape() {
        Shape::Int(bits) => matches!(bits, 8 | 16 | 32 | 64),
        Shape::Quad => false,
        Shape::Vector(lane, count) => count.is_power_of_two() && is_common(lane),
        Shape::Array(element, _) => is_common(element),
        _ => (0..ty.parts()).all(|index| is_common(ty.part(index))),
    }
}

/// Replaces each chosen variable with its bytes in `layout`.
pub fn as_bytes(module: &mut Module, layout: &Layout, chosen: impl Fn(Variable) -> bool) -> Outcome {
    let mut outcome = Ok(());
    module.merge_variables(|module| {
        let b = module.builder();
        let pairs = module.variables().into_iter().filter(|old| chosen(*old));
        let pairs: Outcome<_> = pairs.map(|old| Ok([old, successor(&b, layout, old)?])).collect();
        pairs.map_err(|why| outcome = Err(why)).unwrap_or_default()
    });
    outcome
}

fn successor<'m>(b: &Builder<'m>, layout: &Layout, old: Variable<'m>) -> Outcome<Variable<'m>> {
    let size = layout.size(old.content_type());
    let blank = b.int(8).array(size);
    let value = old.initial_value().map(|value| {
        if is_blank(value) {
            return Ok(if value.is_zero() { blank.zero() } else { blank.poison() });
        }
        let mut image = Image { b, layout, bytes: vec![0; size as usize], addresses: Vec::new() };
        image.write(value, 0).map(|()| image.constant()).ok_or_else(|| {
            format!("`{}` starts with an address in fewer than 64 bits; store it there", old.value().name())
        })
    });
    let value = value.transpose()?;
    let new = old.successor(value.map_or(blank, Value::llvm_type), value);
    new.set_alignment(old.alignment().unwrap_or(layout.alignment(old.content_type())));
    Ok(new)
}

/// The bytes of a constant, and the addresses among them, which only the linker knows.
struct Image<'a, 'm> {
    b: &'a Builder<'m>,
    layout: &'a Layout,
    bytes: Vec<u8>,
    addresses: Vec<(usize, Value<'m>)>,
}

impl<'m> Image<'_, 'm> {
    /// `start` counts bits. It fails on an address that PTX cannot write.
    fn write(&mut self, value: Value<'m>, start: u64) -> Option<()> {
        let (b, ty) = (self.b, value.llvm_type());
        let bits = self.layout.bits(ty);
        if is_blank(value) {
            return Some(());
        }
        if value.is_symbolic() {
            return (bits == 64).then(|| self.addresses.push((start as usize / 8, value)));
        }
        if ty.parts() > 0 {
            let mut parts = 0..ty.parts();
            return parts.try_for_each(|at| self.write(value.constant_part(at)?, start + self.layout.start(ty, at)));
        }
        let number = b.cast(Op::BITCAST, value, b.int(bits as u32));
        for first in (0..bits).step_by(64) {
            let shifted = b.binary(Op::LSHR, number, number.llvm_type().number(first as i64));
            let word = b.resize(shifted, b.int(64)).number()?;
            for bit in (first..bits.min(first + 64)).filter(|bit| word >> (bit - first) & 1 == 1) {
                self.bytes[(start + bit) as usize / 8] |= 1 << ((start + bit) % 8);
            }
        }
        Some(())
    }

    fn constant(&self) -> Value<'m> {
        let (mut fields, mut done) = (Vec::new(), 0);
        for (start, address) in &self.addresses {
            fields.extend([self.b.bytes(&self.bytes[done..*start]), *address]);
            done = start + 8;
        }
        fields.push(self.b.bytes(&self.bytes[done..]));
        self.b.packed(&fields)
    }
}
