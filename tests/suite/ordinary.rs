//! Arithmetic, casts, loads and stores. LLVM computes what was built from constants, and Rust says what it should be.

use crate::support::{keep, kernel, ptx_as_built, target};
use nvvm_ops::{
    Comparison, EffectSet, Effects, ErrorKind, IntTest, Lower, Resource, ValueType, kernel::*, melior::ir::Value,
};

const GLOBAL: &str = "!llvm.ptr<1>";

type Cases<'c, 'a> = Vec<(&'static str, Value<'c, 'a>, u64)>;

/// Each value that is built, with the bits that it must have.
macro_rules! cases {
    ($($built:expr => $expected:expr,)*) => { vec![$((stringify!($built), $built?.into(), u64::from($expected))),*] };
}

fn assert_folds(cases: impl for<'c, 'a> Fn(&Cursor<'c, 'a>) -> Result<Cases<'c, 'a>>) {
    let (context, mut expected) = (nvvm_ops::context(), Vec::new());
    let module = kernel(&context, "sm_90", &[GLOBAL], |b, p| {
        for (text, value, bits) in cases(b)? {
            let whole =
                [ty::I64.into(), ValueType::I32, ValueType::I16].into_iter().find_map(|to| b.bitcast(value, to).ok());
            keep(b, b.convert_unsigned(whole.unwrap_or(value), ty::I64)?, p[0]);
            expected.push((text, bits));
        }
        Ok(())
    });
    let ptx = module.unwrap().compile_to_ptx().unwrap();
    let stored = ptx.lines().filter(|line| line.contains("st.volatile")).map(|line| {
        let number = line.trim_end_matches(';').rsplit(' ').next().unwrap();
        number.parse::<i64>().unwrap_or_else(|_| panic!("{ptx}")).cast_unsigned()
    });
    let stored: Vec<u64> = stored.collect();
    assert_eq!(stored.len(), expected.len());
    expected.iter().zip(stored).for_each(|((text, expected), stored)| assert_eq!(stored, *expected, "{text}"));
}

#[test]
fn integers_compute_what_rust_does() {
    for (x, y) in [(-100_i32, 7_i32), (i32::MAX, -3), (12, 12)] {
        let (ux, uy) = (x.cast_unsigned(), y.cast_unsigned());
        assert_folds(|b| {
            let v = b.constant(x)?;
            Ok(cases![
                b.add(v, y) => ux.wrapping_add(uy),
                b.sub(y, v) => uy.wrapping_sub(ux),
                b.mul(v, y) => ux.wrapping_mul(uy),
                b.sdiv(v, y) => (x / y).cast_unsigned(),
                b.udiv(v, y) => ux / uy,
                b.srem(v, y) => (x % y).cast_unsigned(),
                b.urem(v, y) => ux % uy,
                b.and(v, y) => ux & uy,
                b.or(v, y) => ux | uy,
                b.xor(v, y) => ux ^ uy,
                b.not(v) => !ux,
                b.shl(v, 3) => ux << 3,
                b.lshr(v, 3) => ux >> 3,
                b.ashr(v, 3) => (x >> 3).cast_unsigned(),
                b.smin(v, y) => x.min(y).cast_unsigned(),
                b.smax(v, y) => x.max(y).cast_unsigned(),
                b.umin(v, y) => ux.min(uy),
                b.umax(v, y) => ux.max(uy),
                b.abs(v) => x.unsigned_abs(),
                b.count_ones(v) => x.count_ones(),
                b.reverse_bits(v) => ux.reverse_bits(),
                b.leading_zeros(v) => x.leading_zeros(),
                b.trailing_zeros(v) => x.trailing_zeros(),
                b.icmp(v, y, IntTest::Eq) => x == y,
                b.icmp(v, y, IntTest::Ne) => x != y,
                b.icmp(v, y, IntTest::Slt) => x < y,
                b.icmp(v, y, IntTest::Sle) => x <= y,
                b.icmp(v, y, IntTest::Sgt) => x > y,
                b.icmp(v, y, IntTest::Sge) => x >= y,
                b.icmp(v, y, IntTest::Ult) => ux < uy,
                b.icmp(v, y, IntTest::Ule) => ux <= uy,
                b.icmp(v, y, IntTest::Ugt) => ux > uy,
                b.icmp(v, y, IntTest::Uge) => ux >= uy,
                b.select(x < y, y, v) => x.max(y).cast_unsigned(),
                b.not(x < y) => x >= y,
                b.convert_signed(v, ty::I64) => i64::from(x).cast_unsigned(),
                b.convert_unsigned(v, ty::I64) => ux,
                b.convert_signed(v, ty::I16) => x as u16,
                b.convert_signed(v, ty::F32) => (x as f32).to_bits(),
                b.convert_unsigned(v, ty::F64) => f64::from(ux).to_bits(),
                b.sub(1, b.convert_signed(v, ty::I64)?) => (1 - i64::from(x)).cast_unsigned(),
            ])
        });
    }
}

#[test]
fn floats_compute_what_rust_does() {
    for (x, y) in [(-2.5_f32, 0.1_f32), (6.5, 6.5), (1e9, -3.0)] {
        assert_folds(|b| {
            let (v, nan) = (b.constant(x)?, b.constant(f32::NAN)?);
            Ok(cases![
                b.add(v, y) => (x + y).to_bits(),
                b.sub(0.1, v) => (0.1 - x).to_bits(),
                b.mul(v.value(), 0.1) => (x * 0.1).to_bits(),
                b.div(v, y) => (x / y).to_bits(),
                b.mul_add(v, y, 0.3) => x.mul_add(y, 0.3).to_bits(),
                b.min(v, y) => x.min(y).to_bits(),
                b.max(v, y) => x.max(y).to_bits(),
                b.max(nan, v) => x.to_bits(),
                b.copysign(v, y) => x.copysign(y).to_bits(),
                b.neg(v) => (-x).to_bits(),
                b.abs(v) => x.abs().to_bits(),
                b.floor(v) => x.floor().to_bits(),
                b.ceil(v) => x.ceil().to_bits(),
                b.trunc(v) => x.trunc().to_bits(),
                b.round(v) => x.round().to_bits(),
                b.round_ties_even(v) => x.round_ties_even().to_bits(),
                b.fcmp(v, y, Comparison::Eq) => x == y,
                b.fcmp(v, y, Comparison::Ne) => x != y,
                b.fcmp(v, y, Comparison::Lt) => x < y,
                b.fcmp(v, y, Comparison::Le) => x <= y,
                b.fcmp(v, y, Comparison::Gt) => x > y,
                b.fcmp(v, y, Comparison::Ge) => x >= y,
                b.fcmp(v, y, Comparison::Equ) => x == y,
                b.fcmp(v, y, Comparison::Neu) => x != y,
                b.fcmp(v, y, Comparison::Ltu) => x < y,
                b.fcmp(v, y, Comparison::Leu) => x <= y,
                b.fcmp(v, y, Comparison::Gtu) => x > y,
                b.fcmp(v, y, Comparison::Geu) => x >= y,
                b.fcmp(v, nan, Comparison::Ne) => false,
                b.fcmp(v, nan, Comparison::Ltu) => true,
                b.fcmp(v, nan, Comparison::Num) => false,
                b.fcmp(v, nan, Comparison::Nan) => true,
                b.convert(v, ty::F64) => f64::from(x).to_bits(),
                b.convert_signed(v, ty::I32) => (x as i32).cast_unsigned(),
                b.convert_unsigned(b.abs(v)?, ty::I32) => x.abs() as u32,
            ])
        });
    }
}

#[test]
fn halves_vectors_structs_and_addresses_hold_the_right_bits() {
    assert_folds(|b| {
        let (one, pair) = (b.convert(1.0, ty::F16)?, b.vector(&[1_i16, 2])?);
        let (sums, base) = (b.pack(&[1, 2, 3])?, b.int_to_ptr(64_i64, ty::of::<Ptr<Global>>())?);
        Ok(cases![
            b.add(one, 0.5) => 0x3e00_u16,
            b.min(one, f32::NEG_INFINITY) => 0xfc00_u16,
            b.mul(-2.0, b.convert(1.0, ty::BF16)?) => 0xc000_u16,
            b.add(pair, pair) => 0x0004_0002_u32,
            b.lane(pair, 1) => 2_u16,
            b.with_lane(pair, 0, 9) => 0x0002_0009_u32,
            b.member(b.with_member(sums, 7, 2)?, 2) => 7_u32,
            b.member(sums, 1) => 2_u32,
            b.zero(ty::F64) => 0_u64,
            b.ptr_to_int(b.element(base, -1, ty::of::<Vector<4, F32>>())?, ty::I64) => 48_u64,
            b.ptr_to_int(b.offset(base, 3)?, ty::I32) => 67_u32,
            b.words(&[1.0_f32, -2.0], ty::F16).map(|words| words[0]) => 0xc000_3c00_u32,
            b.words(&[1, 2, 3, 0x104], ty::I8).map(|words| words[0]) => 0x0403_0201_u32,
            b.elements(&[0xc000_3c00_u32], ty::F16).map(|halves| halves[1]) => 0xc000_u16,
            b.elements(&[sums, sums], ty::I32).map(|all| all[5]) => 3_u32,
        ])
    });
}

#[test]
fn results_have_the_kinds_of_their_operands() {
    let context = nvvm_ops::context();
    let module = kernel(&context, "sm_80", &[GLOBAL], |b, p| {
        let base: Typed<Ptr<Global>> = p[0].try_into()?;
        let index: Typed<I32> = b.shl(1, b.tid_x().build()?)?;
        let address: Typed<Ptr<Global>> = b.element(base, index, ty::of::<Vector<4, F32>>())?;
        let four: Typed<Vector<4, F32>> = b.load(address, ty::of())?;
        let x: Typed<F32> = b.select(b.icmp(index, 4, IntTest::Ult)?, 0.0, b.elements(&[b.erf(four)?], ty::F32)?[2])?;
        let untyped: Value = b.pow(b.load_unaligned(base, ValueType::F64, 4)?, 1.5)?;
        b.store(b.offset(base, 64)?, untyped)?;
        b.store(address, b.fmod(b.lgamma(b.exp(x)?)?, b.lgamma(x)?)?)
    });
    let ptx = module.unwrap().compile_to_ptx().unwrap();
    assert!(ptx.contains("ex2.approx") && ptx.contains("st.global.b64") && !ptx.contains(".extern"), "{ptx}");
    assert!(!ptx.contains("ld.global.b64"), "{ptx}");
    nvvm_ops::assemble(&ptx, target("sm_80")).unwrap();
}

#[test]
fn misuse_that_rustc_cannot_see_is_refused() {
    type Misuse = for<'c, 'a> fn(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<()>;
    let cases: [(Misuse, &str); 14] = [
        (|b, p| b.add(p[0], p[1]).map(drop), "`plain.add` cannot have `b` = f16 (with `a` = i8)"),
        (|b, p| b.add(p[0], 256).map(drop), "`b` may be any number that fits in i8"),
        (|b, p| b.mul(1e6, p[1]).map(drop), "cannot have `a` = 1000000.0"),
        (|b, p| b.sdiv(p[1], p[1]).map(drop), "`a` may be any_integer"),
        (|b, p| b.urem(p[0], 0).map(drop), "cannot be divided by zero"),
        (|b, p| b.shl(p[0], 8).map(drop), "`amount` may be 0..=7"),
        (|b, p| b.convert(p[1], ty::BF16).map(drop), "convert through `f32`"),
        (|b, p| b.bitcast(p[1], ty::I32).map(drop), "the same number of bits"),
        (|b, p| b.store(p[2], 1), "cannot have `addr` = ptr<constant>"),
        (|b, p| b.lane(b.vector(&[p[1]; 2])?, 2).map(drop), "`lane` may be 0..=1"),
        (|b, p| b.vector(&[p[0], p[1]]).map(drop), "give numbers of one type"),
        (|b, p| b.words(&[p[1]; 3], ty::F16).map(drop), "a multiple of 2 values"),
        (|b, p| b.words(&[p[1]; 2], ty::I16).map(drop), "cannot pack these values as i16"),
        (|b, _| b.elements(&[7], ty::F32).map(drop), "i32 has no elements of f32"),
    ];
    let context = nvvm_ops::context();
    for (misuse, expected) in cases {
        let error = kernel(&context, "sm_80", &["i8", "f16", "!llvm.ptr<4>"], misuse).map(drop).expect_err(expected);
        assert!(error.kind() == ErrorKind::Argument && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn loaded_matrices_and_converted_sums_go_straight_into_a_product() {
    use nvvm_ops::{MmaShape, MmaType, ops::MmaSync};
    let context = nvvm_ops::context();
    for (input, element) in [(MmaType::F16, ValueType::F16), (MmaType::Bf16, ValueType::BF16)] {
        let module = kernel(&context, "sm_90a", &[GLOBAL, "!llvm.ptr<3>", "i64"], |b, p| {
            let (shape, sum) = (MmaShape::M16n8k16, MmaType::F32);
            let (a, tile) = (b.ldmatrix(p[1], 4).build()?, b.ldmatrix(p[1], 2).transpose(true).build()?);
            let zeros = b.filled(MmaSync::fragments(shape, input, input, sum, sum)?.c, 0.0)?;
            let first = b.mma_sync(&a, &tile, &zeros, shape, input, input, sum).build()?;
            let next = b.words(&b.elements(&first, ty::F32)?.repeat(2), element)?;
            let second = b.mma_sync(&next, &tile, &first, shape, input, input, sum).build()?;
            b.stmatrix(p[1], &b.words(&second, element)?).build()?;

            let (sums, a) = (b.pack(&second)?, b.pack(&next)?);
            let fenced = b.wgmma_fence().through([sums, a])?;
            let product = b.wgmma_mma_async(fenced[0], fenced[1], p[2], 8, input, input, sum).start()?;
            b.wgmma_commit().build()?;
            b.store(p[0], b.wgmma_wait(0).release(product)?)
        });
        let module = module.unwrap();
        for ptx in [ptx_as_built(&module), module.compile_to_ptx().unwrap()] {
            let counts = ["mma.sync", "wgmma.mma_async", "x2.f32", "prmt"].map(|name| ptx.matches(name).count());
            assert_eq!(counts, [2, 1, 4, 0], "{ptx}");
        }
    }
}

#[test]
fn a_compilers_own_ir_derives_the_ordinary_ops() {
    #[derive(Effects, Lower)]
    enum Inst {
        #[nvvm(load)]
        Load { addr: usize, of: ValueType },
        #[nvvm(udiv)]
        Divide { a: usize, b: usize },
        #[nvvm(store)]
        Store { addr: usize, value: usize },
    }
    let load = Inst::Load { addr: 0, of: "i64".parse().unwrap() };
    let program = [load, Inst::Divide { a: 2, b: 1 }, Inst::Store { addr: 0, value: 3 }];
    assert_eq!(program[0].effects(), EffectSet::reading(Resource::Memory));
    assert!(program[1].is_mergeable() && !program[1].is_speculatable() && !program[2].is_removable());

    let context = nvvm_ops::context();
    let module = kernel(&context, "sm_80", &[GLOBAL, "i64"], |b, p| {
        let mut values = p.to_vec();
        for inst in &program {
            values.extend(inst.lower(b, |id| values[*id])?.unwrap());
        }
        Ok(())
    });
    assert!(ptx_as_built(&module.unwrap()).contains("div.u64"));
    assert!("float".parse::<ValueType>().unwrap_err().to_string().contains("write it as MLIR does"));
}

mod beside_a_callers_own {
    use nvvm_ops::{Cursor, prelude::*};
    use own::prelude::*;

    mod own {
        nvvm_ops::opdefs! {
            include "nvvm/core.ops";
            op lop3 : PureUnary<"brev.b32">;
        }
    }

    trait HomeMade {
        fn add(&self, x: u32) -> u32 {
            x + 1
        }
    }

    impl HomeMade for Cursor<'_, '_> {}

    #[test]
    fn a_newer_method_gives_way() {
        let context = nvvm_ops::context();
        let module =
            super::kernel(&context, "sm_80", &[super::GLOBAL], |b, p| b.store(p[0], b.lop3(b.add(6)).build()?));
        let ir = module.unwrap().to_string();
        assert!(ir.contains("constant(7 : i32)") && ir.contains("brev.b32"), "{ir}");
    }
}
