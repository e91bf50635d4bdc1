//! What several rewrites ask of a module, or write into it.

use super::Outcome;
use crate::ffi::llvm::{
    Attribute, Builder, Function, Instruction, Layout, Machine, Module, Op, Shape, Side, Type, Value,
};
use nvvm_model::op::Space;
use rustc_hash::{FxHashMap, FxHashSet};

pub const FAKE_USE: &str = "llvm.fake.use";

/// Gives a value a use that emits no instruction.
pub fn add_fake_use<'m>(b: &Builder<'m>, value: Value<'m>) {
    b.intrinsic(FAKE_USE, &[], &[value]);
}

const FENCE: &str = "llvm.arithmetic.fence";

/// Hides from an instruction how a float operand was computed. That emits no instruction.
pub fn fence_operand<'m>(b: &Builder<'m>, user: Instruction<'m>, index: u32) {
    if let Some(operand) = user.value().operand(index).filter(|operand| !operand.is_constant()) {
        let fenced = b.place(Side::Before, user).intrinsic(FENCE, &[operand.llvm_type()], &[operand]);
        user.set_operand(index, fenced.value());
    }
}

/// Before a widening or a comparison, a fence would only hide constants and patterns from the code generator.
pub fn remove_idle_fences(module: &mut Module, _: &Machine) -> Outcome {
    module.replace(&[Op::CALL], |_, call| {
        let is_idle = call.intrinsic().is_some_and(|name| name == FENCE)
            && call.value().users().iter().all(|user| [Op::FPEXT, Op::FCMP].contains(&user.op()));
        call.value().operand(0).filter(|_| is_idle)
    });
    Ok(())
}

pub fn points_into(pointer: Value, space: Space) -> bool {
    pointer.lane_shape() == Shape::Pointer(space as u32)
}

pub fn is_16_bit_float(value: Value) -> bool {
    matches!(value.lane_shape(), Shape::Half | Shape::BFloat)
}

/// Whether the type, or anything in its arrays and structs, passes the test. A vector is tested whole.
pub fn holds(ty: Type, test: &impl Fn(Type) -> bool) -> bool {
    match ty.shape() {
        Shape::Array(element, _) => holds(element, test),
        Shape::Struct(fields) => (0..fields).any(|field| holds(ty.part(field), test)),
        _ => test(ty),
    }
}

/// The calls to the function of this name.
pub fn calls_to<'m>(module: &'m Module, name: &str) -> Vec<Instruction<'m>> {
    module.functions().filter(|function| function.name() == name).flat_map(Function::call_sites).collect()
}

/// Takes a promise from these functions, from all that call them however deeply, and from the calls between.
pub fn withdraw_upwards<'m>(functions: impl IntoIterator<Item = Function<'m>>, promise: Attribute) {
    let (mut waiting, mut seen) = (Vec::from_iter(functions), FxHashSet::default());
    while let Some(function) = waiting.pop() {
        if seen.insert(function.value()) {
            function.remove(promise);
            for call in function.call_sites() {
                call.withdraw(promise);
                waiting.push(call.function());
            }
        }
    }
}

/// Where a value ends up: each instruction that is not one of the `carriers`, with the operand that brings it there.
pub fn destinations<'m>(value: Value<'m>, carriers: &[Op]) -> Vec<(Instruction<'m>, Value<'m>)> {
    let (mut waiting, mut seen, mut found) = (vec![value], FxHashSet::default(), Vec::new());
    while let Some(value) = waiting.pop() {
        for user in value.users() {
            if !carriers.contains(&user.op()) {
                found.push((user, value));
            } else if seen.insert(user.value()) {
                waiting.push(user.value());
            }
        }
    }
    found
}

/// What makes an address from another in the same object.
pub const ADDRESSING: &[Op] = &[Op::GEP, Op::ADDRSPACECAST, Op::BITCAST, Op::PHI, Op::SELECT];

/// What addresses start from, before all offsets and casts. Each step is followed once.
#[derive(Default)]
pub struct Origins<'m>(FxHashMap<Value<'m>, Value<'m>>);

impl<'m> Origins<'m> {
    pub fn of(&mut self, mut address: Value<'m>) -> Value<'m> {
        let mut path = Vec::new();
        // Code that is never reached may go in a circle, which ends at its own first entry.
        while !self.0.contains_key(&address) {
            self.0.insert(address, address);
            path.push(address);
            address = address.base().unwrap_or(address);
        }
        let origin = self.0[&address];
        self.0.extend(path.into_iter().map(|step| (step, origin)));
        origin
    }
}

/// The address and the alignment of what lies `offset` bytes into an access.
pub fn inside<'m>(b: &Builder<'m>, access: Instruction<'m>, offset: u64) -> (Value<'m>, u32) {
    let whole = access.argument_alignment(0).unwrap_or(access.alignment());
    let alignment = 1 << (offset | u64::from(whole)).trailing_zeros();
    (b.offset(access.address().unwrap_or(access.operands()[0]), b.index(offset)), alignment)
}

/// What a `getelementptr` gives when it starts from `base`.
pub fn address_in_bytes<'m>(b: &Builder<'m>, layout: &Layout, steps: Value<'m>, base: Value<'m>) -> Option<Value<'m>> {
    let (mut address, mut ty) = (base, steps.pointee()?.array(0));
    for index in (1..).map_while(|position| steps.operand(position)) {
        let wide = index.llvm_type().with_lane(b.int(64));
        let field = if matches!(ty.shape(), Shape::Struct(_)) { index.largest() } else { None };
        let bytes = wide.number((layout.start(ty, field.unwrap_or(1)) / 8) as i64);
        let bytes = if field.is_some() { bytes } else { b.binary(Op::MUL, b.resize(index, wide), bytes) };
        (address, ty) = (b.offset(address, bytes), ty.part(field.unwrap_or(0)));
    }
    Some(address)
}

/// An `f32` that rounds to any narrower float as the exact result would: of the two beside that, the odd one.
/// `rounded` computes it with one of PTX's rounding modes.
pub fn rounded_to_odd<'m>(b: &Builder<'m>, rounded: impl Fn(&str) -> Value<'m>) -> Value<'m> {
    let (below, above) = (rounded("rm"), rounded("rp"));
    b.select(b.cast(Op::TRUNC, b.cast(Op::BITCAST, below, b.int(32)), b.int(1)), below, above)
}

/// The `f32` that a 16-bit float stands for, whether or not its function flushes subnormal numbers.
pub fn widened<'m>(b: &Builder<'m>, value: Value<'m>) -> Value<'m> {
    if value.lane_shape() != Shape::BFloat {
        return b.cast(Op::FPEXT, value, b.float());
    }
    let bits = b.cast(Op::ZEXT, b.cast(Op::BITCAST, value, b.int(16)), b.int(32));
    b.cast(Op::BITCAST, b.binary(Op::SHL, bits, b.int(32).number(16)), b.float())
}

/// The constraint of inline assembly for a register of this type.
fn register(ty: Type) -> char {
    match ty.shape() {
        Shape::Int(1) => 'b',
        Shape::Int(16) | Shape::Half | Shape::BFloat => 'h',
        Shape::Float => 'f',
        Shape::Double => 'd',
        Shape::Int(64) | Shape::Pointer(_) => 'l',
        _ => 'r',
    }
}

/// One PTX instruction with no effect, which LLVM passes through unread.
pub fn instruction<'m>(b: &Builder<'m>, name: &str, result: Type<'m>, operands: &[Value<'m>]) -> Value<'m> {
    let places: String = (1..=operands.len()).map(|index| format!(", ${index}")).collect();
    let inputs: String = operands.iter().flat_map(|operand| [',', register(operand.llvm_type())]).collect();
    b.assembly(&format!("{name} $0{places};"), &format!("={}{inputs}", register(result)), result, operands)
}

/// The same address or word, of which LLVM then knows nothing.
pub fn hidden<'m>(b: &Builder<'m>, value: Value<'m>) -> Value<'m> {
    let ty = value.llvm_type();
    instruction(b, if register(ty) == 'l' { "mov.b64" } else { "mov.b32" }, ty, &[value])
}

/// Whether a setting of a function flushes subnormal numbers to zero, if the function has it.
pub fn flushes(function: Function, setting: &str) -> Option<bool> {
    function.setting(setting).map(|modes| modes.starts_with("preserve-sign"))
}

pub fn flushes_floats(function: Function) -> bool {
    flushes(function, "denormal-fp-math-f32").or_else(|| flushes(function, "denormal-fp-math")).unwrap_or(false)
}
