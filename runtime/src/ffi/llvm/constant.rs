//! Makes constants, and reads them.

use super::{
    Function, Module,
    operand::Value,
    sys,
    types::{Shape, Type},
};
use rustc_hash::FxHashSet;

pub(super) fn raw_values(values: &[Value]) -> Vec<sys::LLVMValueRef> {
    values.iter().map(|value| value.raw).collect()
}

impl<'m> Type<'m> {
    /// An integer of this type, in every lane of a vector.
    pub fn number(self, number: i64) -> Value<'m> {
        // SAFETY: see the module's note. The number is cut to the width, and the list has one for each lane.
        unsafe {
            let word = sys::LLVMInt64TypeInContext(sys::LLVMGetTypeContext(self.raw));
            let lane = match self.lane().shape() {
                Shape::Int(..64) => sys::LLVMConstTrunc(sys::LLVMConstInt(word, number as u64, 1), self.lane().raw),
                Shape::Int(_) => sys::LLVMConstInt(self.lane().raw, number as u64, 1),
                _ => return self.poison(),
            };
            let mut lanes = vec![lane; self.parts() as usize];
            Value::new(if lanes.is_empty() {
                lane
            } else {
                sys::LLVMConstVector(lanes.as_mut_ptr(), lanes.len() as u32)
            })
        }
    }

    /// A float of this type, in every lane of a vector.
    pub fn real(self, real: f64) -> Value<'m> {
        // SAFETY: see the module's note.
        Value::new(unsafe { sys::LLVMConstReal(self.raw, real) })
    }

    pub fn zero(self) -> Value<'m> {
        // SAFETY: see the module's note.
        Value::new(unsafe { sys::LLVMConstNull(self.raw) })
    }

    pub fn poison(self) -> Value<'m> {
        // SAFETY: see the module's note.
        Value::new(unsafe { sys::LLVMGetPoison(self.raw) })
    }
}

impl<'m> Value<'m> {
    pub fn is_constant(self) -> bool {
        self.is(sys::LLVMIsAConstant)
    }

    /// A constant as LLVM spells it after its type.
    pub fn spelling(self) -> Option<String> {
        // SAFETY: the text is the caller's to free.
        let text = self.is_constant().then(|| unsafe { sys::take_message(sys::LLVMPrintValueToString(self.raw)) })?;
        // A variable is printed with its whole definition.
        let name = text.split(" = ").next().filter(|_| self.is(sys::LLVMIsAGlobalValue));
        Some(name.or_else(|| text.strip_prefix(&self.llvm_type().to_string()))?.trim().into())
    }

    /// Whether it is undefined or poison.
    pub fn is_undefined(self) -> bool {
        self.is(sys::LLVMIsAUndefValue)
    }

    /// The text of an operand such as `metadata !"round.upward"`.
    pub fn metadata_text(self) -> Option<String> {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.is(sys::LLVMIsAMDString)
            .then(|| unsafe { sys::short_text(|length| sys::LLVMGetMDString(self.raw, length)) })
    }

    pub fn is_zero(self) -> bool {
        // SAFETY: see the module's note.
        unsafe { sys::LLVMIsNull(self.raw) != 0 }
    }

    /// Whether it is a constant that only the linker can work out: an address, or something made from one.
    pub fn is_symbolic(self) -> bool {
        self.is(sys::LLVMIsAGlobalValue) || self.is(sys::LLVMIsAConstantExpr) || self.is(sys::LLVMIsABlockAddress)
    }

    /// The bits of a constant integer that has at most 64.
    pub fn number(self) -> Option<u64> {
        let is_number = self.is(sys::LLVMIsAConstantInt) && matches!(self.llvm_type().shape(), Shape::Int(..=64));
        // SAFETY: see the module's note; the getter follows the test for its kind.
        is_number.then(|| unsafe { sys::LLVMConstIntGetZExtValue(self.raw) })
    }

    /// A constant float that is no vector.
    pub fn real(self) -> Option<f64> {
        // SAFETY: see the module's note; the getter follows the test for its kind.
        self.is(sys::LLVMIsAConstantFP).then(|| unsafe { sys::LLVMConstRealGetDouble(self.raw, &mut 0) })
    }

    /// A lane, an element or a field of a constant.
    pub fn constant_part(self, index: u64) -> Option<Self> {
        let has_it = self.is_constant() && index < self.llvm_type().parts();
        // SAFETY: see the module's note; the getter follows the test for its kind.
        let raw = has_it.then(|| unsafe { sys::LLVMGetAggregateElement(self.raw, index as u32) })?;
        (!raw.is_null()).then(|| Self::new(raw))
    }

    /// The largest lane of a constant integer or vector, as an unsigned number.
    pub fn largest(self) -> Option<u64> {
        let mut lanes = (0..self.llvm_type().parts()).map(|lane| self.constant_part(lane));
        match self.llvm_type().shape() {
            Shape::Vector(..) => lanes
                .try_fold(0, |most, lane| Some(if lane?.is_undefined() { most } else { most.max(lane?.number()?) })),
            _ => self.number(),
        }
    }
}

impl Module<'_> {
    /// Those in its instructions and initial values, however deep, each once.
    pub fn constant_expressions(&self) -> Vec<Value<'_>> {
        let users = self.functions().flat_map(Function::instructions).map(|instruction| instruction.value());
        let mut waiting = Vec::from_iter(users.chain(self.variables().into_iter().map(|variable| variable.value())));
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        while let Some(user) = waiting.pop() {
            // SAFETY: see the module's note. Instructions and constants have a count, and each index is below it.
            let operands = (0..unsafe { sys::LLVMGetNumOperands(user.raw) } as u32)
                .map(|index| Value::new(unsafe { sys::LLVMGetOperand(user.raw, index) }));
            for operand in operands.filter(|operand| operand.is_constant() && !operand.is(sys::LLVMIsAGlobalValue)) {
                if seen.insert(operand) {
                    waiting.push(operand);
                    found.extend(operand.op().map(|_| operand));
                }
            }
        }
        found
    }
}
