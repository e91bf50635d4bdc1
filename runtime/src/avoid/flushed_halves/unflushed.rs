//! One op on 16-bit floats, as PTX without `.ftz`.

use crate::{
    avoid::{
        double_rounding::{BFLOAT_ARITHMETIC_SINCE, BFLOAT_FMA_SINCE, HALF_ARITHMETIC_SINCE},
        support::{instruction, rounded_to_odd, widened},
    },
    ffi::llvm::{Builder, Instruction, Op, Shape, Type, Value},
};

const MIN_MAX_SINCE: u16 = 80;
const NEVER: u16 = u16::MAX;

pub struct Unflushed<'a, 'm> {
    pub b: &'a Builder<'m>,
    pub old: Instruction<'m>,
    pub is_bfloat: bool,
    pub sm: u16,
}

impl<'m> Unflushed<'_, 'm> {
    /// `None` if LLVM's own code for it does not flush.
    pub fn write(&self) -> Option<Value<'m>> {
        self.sign().or_else(|| self.conversion()).or_else(|| self.older_min_max()).or_else(|| self.arithmetic())
    }

    fn ty(&self) -> Type<'m> {
        self.old.value().llvm_type()
    }

    fn each_lane(&self, compute: impl Fn(&[Value<'m>]) -> Value<'m>) -> Option<Value<'m>> {
        Some(self.b.each_lane(self.ty(), &self.old.operands(), compute))
    }

    /// What only changes the sign bit. LLVM would turn plain integer code back into the float op.
    fn sign(&self) -> Option<Value<'m>> {
        let (text, constraints) = match (self.old.op(), self.old.intrinsic().as_deref()) {
            (Op::FNEG, _) => ("xor.b16 $0, $1, 0x8000;", "=h,h"),
            (_, Some("llvm.fabs")) => ("and.b16 $0, $1, 0x7FFF;", "=h,h"),
            (_, Some("llvm.copysign")) => {
                ("{ .reg .b16 t; xor.b16 t, $1, $2; and.b16 t, t, 0x8000; xor.b16 $0, $1, t; }", "=h,h,h")
            }
            _ => return None,
        };
        self.each_lane(|operands| self.b.assembly(text, constraints, self.ty().lane(), operands))
    }

    /// Between `bf16` and `f64`, which older GPUs do by way of an `f32`.
    fn conversion(&self) -> Option<Value<'m>> {
        let (b, lane) = (self.b, self.ty().lane());
        match (self.old.op(), self.old.value().operand(0)?.lane_shape(), lane.shape()) {
            _ if self.sm >= BFLOAT_ARITHMETIC_SINCE => None,
            (Op::FPEXT, Shape::BFloat, Shape::Double) => {
                self.each_lane(|from| instruction(b, "cvt.f64.f32", lane, &[widened(b, from[0])]))
            }
            (Op::FPTRUNC, Shape::Double, Shape::BFloat) => self.each_lane(|from| {
                let convert = |mode: &str| instruction(b, &format!("cvt.{mode}.f32.f64"), b.float(), from);
                b.cast(Op::FPTRUNC, rounded_to_odd(b, convert), lane)
            }),
            _ => None,
        }
    }

    /// The minimum or maximum that passes NaN on, where no instruction does.
    fn older_min_max(&self) -> Option<Value<'m>> {
        let (b, name) = (self.b, self.old.intrinsic().filter(|_| self.sm < MIN_MAX_SINCE)?);
        let kind = name.strip_prefix("llvm.")?.strip_suffix("imum")?;
        let text =
            format!("{{ .reg .pred p; setp.nan.f32 p, $1, $2; {kind}.f32 $0, $1, $2; @p mov.b32 $0, 0x7FFFFFFF; }}");
        self.each_lane(|x| {
            let result = b.assembly(&text, "=f,f,f", b.float(), &[widened(b, x[0]), widened(b, x[1])]);
            b.cast(Op::FPTRUNC, result, self.ty().lane())
        })
    }

    fn arithmetic(&self) -> Option<Value<'m>> {
        let (b, lane, is_test) = (self.b, self.ty().lane(), self.old.op() == Op::FCMP);
        let (name, half_since, bfloat_since) = self.name()?;
        let (suffix, since) = if self.is_bfloat { ("bf16", bfloat_since) } else { ("f16", half_since) };
        if self.sm < since {
            // LLVM computes it in `f32`, where no `f16` is subnormal.
            let in_float = |operands: &[Value<'m>]| {
                let operands = Vec::from_iter(operands.iter().map(|operand| widened(b, *operand)));
                let result = instruction(b, &format!("{name}.f32"), if is_test { lane } else { b.float() }, &operands);
                b.cast(Op::FPTRUNC, result, lane)
            };
            return if self.is_bfloat { self.each_lane(in_float) } else { None };
        }
        let lanes = self.ty().parts();
        if is_test || lanes == 0 || lanes % 2 == 1 {
            return self.each_lane(|operands| instruction(b, &format!("{name}.{suffix}"), lane, operands));
        }
        let pairs = (0..lanes).step_by(2).flat_map(|first| {
            let pair_of = |whole| [b.part(whole, first), b.part(whole, first + 1)];
            let operands = self.old.operands().into_iter().map(|whole| b.gather(lane.vector(2), pair_of(whole)));
            let pair = instruction(b, &format!("{name}.{suffix}x2"), lane.vector(2), &Vec::from_iter(operands));
            [b.part(pair, 0), b.part(pair, 1)]
        });
        Some(b.gather(self.ty(), pairs))
    }

    /// The instruction without its type, and the first GPUs that have it for `f16` and for `bf16`.
    fn name(&self) -> Option<(String, u16, u16)> {
        let basic = |name: String| Some((name, HALF_ARITHMETIC_SINCE, BFLOAT_ARITHMETIC_SINCE));
        // With no rounding mode, ptxas may fuse it.
        let rounded = |name: &str| basic(format!("{name}{}", if self.old.may_contract() { "" } else { ".rn" }));
        let (name, half_since, bfloat_since) = match (self.old.op(), self.old.intrinsic().as_deref()) {
            (Op::FADD, _) => return rounded("add"),
            (Op::FSUB, _) => return rounded("sub"),
            (Op::FMUL, _) => return rounded("mul"),
            (Op::FCMP, _) => return basic(format!("setp.{}", comparison(self.old.float_test()?)?)),
            (Op::FDIV, _) => ("div.rn", NEVER, NEVER),
            (_, Some("llvm.sqrt")) => ("sqrt.rn", NEVER, NEVER),
            (_, Some("llvm.floor")) => ("cvt.rmi.f32", NEVER, NEVER),
            (_, Some("llvm.ceil")) => ("cvt.rpi.f32", NEVER, NEVER),
            (_, Some("llvm.fma" | "llvm.fmuladd")) => ("fma.rn", HALF_ARITHMETIC_SINCE, BFLOAT_FMA_SINCE),
            (_, Some("llvm.minnum" | "llvm.minimumnum")) => ("min", MIN_MAX_SINCE, MIN_MAX_SINCE),
            (_, Some("llvm.maxnum" | "llvm.maximumnum")) => ("max", MIN_MAX_SINCE, MIN_MAX_SINCE),
            (_, Some("llvm.minimum")) => ("min.NaN", MIN_MAX_SINCE, MIN_MAX_SINCE),
            (_, Some("llvm.maximum")) => ("max.NaN", MIN_MAX_SINCE, MIN_MAX_SINCE),
            _ => return None,
        };
        Some((name.into(), half_since, bfloat_since))
    }
}

/// PTX's word for one of LLVM's tests.
fn comparison(test: &str) -> Option<String> {
    match test.split_at(1) {
        ("o", "rd") => Some("num".into()),
        ("u", "no") => Some("nan".into()),
        ("o", relation) => Some(relation.into()),
        ("u", relation) => Some(format!("{relation}u")),
        _ => None,
    }
}
