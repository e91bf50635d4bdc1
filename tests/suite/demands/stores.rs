//! A store writes what was meant, and only where it may.

use super::{GLOBAL, assembled, module, ptx_of, refused};
use nvvm_ops::{AtomicKind, context, kernel::*};

#[test]
fn a_number_takes_the_type_of_its_element() {
    let ptx = ptx_of("sm_80", &[GLOBAL, GLOBAL, GLOBAL, GLOBAL, GLOBAL, GLOBAL, "i32"], |b, p| {
        b.store(b.element(p[0], p[6], ty::F32)?, 1.0)?;
        b.store(b.element(p[1], p[6], ty::F16)?, 1.0)?;
        b.store(b.element(p[2], p[6], ty::I64)?, -1)?;
        b.st_relaxed(b.element(p[3], p[6], ty::F32)?, 1.0).build()?;
        b.store(b.element(p[4], p[6], ty::F16)?, 0_u32)?;
        b.store(b.offset(p[5], p[6])?, 1.5_f64)
    });
    let stores = ptx.lines().filter(|line| line.trim_start().starts_with("st."));
    let widths: Vec<&str> = stores.filter_map(|line| line.split_whitespace().next()?.rsplit('.').next()).collect();
    assert_eq!(widths, ["b32", "b16", "b64", "b32", "b32", "b64"], "{ptx}");
    assert!(ptx.contains(&1.0_f32.to_bits().to_string()) && ptx.contains("0x3C00"), "{ptx}");
}

#[test]
fn a_value_whose_type_rustc_chose_must_fit_its_element() {
    ptx_of("sm_80", &[GLOBAL, "i32", "i1", "bf16"], |b, p| {
        let (float, half) = (b.element(p[0], p[1], ty::F32)?, b.element(p[0], p[1], ty::F16)?);
        let (byte, long) = (b.element(p[0], p[1], ty::I8)?, b.element(p[0], p[1], ty::I64)?);
        refused(b.store(float, b.select(p[2], 1.0, 0.0)?), "`value` = f64 in an element of f32");
        refused(b.store_unaligned(b.cast_space::<Generic>(float)?, b.exp(1.0)?, 1), "in an element of f32");
        refused(b.st_volatile(half, p[3]).build(), "bf16 in an element of f16");
        refused(b.store(long, b.select(p[2], 1, 0)?), "i32 in an element of i64");
        refused(b.store(byte, b.if_else(p[2], |_| Ok(1), |_| Ok(0))?), "i32 in an element of i8");
        refused(b.store(byte, 1), "in an element of i8");
        refused(b.store(half, 0), "in an element of f16");
        refused(b.store(half, 1e9), "`value` = 1000000000.0");

        b.store(float, b.select(p[2], 1.0_f32, 0.0)?)?;
        b.store(float, b.vector(&[0.0_f32; 4])?)?;
        b.store(half, p[1])?;
        b.store(byte, 1_u8)?;
        b.store(b.offset(float, 0)?, b.select(p[2], 1.0, 0.0)?)
    });
}

#[test]
fn nothing_writes_to_a_grid_constant() {
    let context = context();
    let module = module(&context, "sm_90");
    let clear =
        module.function("clear").signature::<(I32, Ptr<Generic>), ()>().body(|b, (x, at)| b.store(at, x)).unwrap();
    let outer = module.function("outer").signature::<Ptr<Generic>, ()>();
    let outer = outer.body(|b, at| b.invoke(&clear, (0, b.offset(at, 4)?))).unwrap();
    let kernel = module.kernel("k").params::<(GridConstant<64, 8>, Ptr<Generic>, I1)>();
    let built = kernel.body(|b, (table, out, flag)| {
        let message = "in a grid constant";
        refused(b.store(table, 1), message);
        refused(b.store(b.cast_space::<Global>(b.element(table, 3, ty::I32)?)?, 1), message);
        refused(b.atom(b.select(flag, out, table)?, 1, AtomicKind::Add, ty::I32).build(), message);
        refused(b.for_(0, 4, 1).fold(table, |b, _, at| b.store(at, 0).and_then(|()| b.offset(at, 4))), message);
        refused(b.invoke(&outer, table), "in `outer`, `plain.store` cannot have `addr` in a grid constant");
        b.invoke(&outer, out)?;
        b.store(out, b.load(table, ty::I32)?)
    });
    built.unwrap();
    assembled(&module);
}
