//! Each thing is spelt one way, wherever it is meant.

use crate::{
    support::{kernel, target},
    tensor::assert_refused,
};
use nvvm_ops::{
    Effects, ErrorKind, MmaShape, MmaType, OpKind, Scalar, ShflKind, Swizzle, Tcgen05Input, Tcgen05Instruction,
    Tcgen05Output, TmemShape, context,
    kernel::*,
    melior::ir::{Type, operation::OperationBuilder},
    ops::MmaSync,
};

#[derive(Effects)]
#[nvvm(ldg, elem = ty::F32)]
struct Load {
    addr: u32,
}

#[test]
fn a_type_has_one_spelling() {
    let context = context();
    let module = GpuModule::new(&context, &nvvm_ops::registry(), target("sm_80")).unwrap();
    let same = module.function("same").param_of(ty::F32).returns_of(ty::F32).body(|_, p| Ok(Some(p[0]))).unwrap();
    let built = module.kernel("k").params::<(Ptr<Global>, ty::I32)>().body(|b, (out, n)| {
        let x: Typed<ty::F32> = b.ldg(out, ty::F32).build()?.try_into()?;
        let whole =
            b.cvt(b.call(&same, &[x.value()])?.unwrap(), ty::F32, ty::I32).rounding(nvvm_ops::Rounding::Rz).build()?;
        let ticks =
            b.inline_ptx("mov.u32 {$w0}, %clock;", nvvm_ops::EffectSet::VOLATILE).output_types(&[ty::I32]).build()?;
        b.for_(0_usize, 2_usize, 1)
            .each(|b, _| b.store(out, b.add(b.mul(n, size_of::<f32>())?, b.xor(whole, ticks.outputs[0])?)?))
    });
    built.unwrap();
    let ptx = module.compile_to_ptx().unwrap();
    assert!(ptx.contains("ld.global.nc") && ptx.contains("cvt.rzi.s32.f32"), "{ptx}");

    let (half, single) = (MmaType::F16, MmaType::F32);
    assert_eq!(
        MmaSync::fragments(MmaShape::M16n8k16, ty::F16, ty::F16, ty::F32, ty::F32).unwrap(),
        MmaSync::fragments(MmaShape::M16n8k16, half, half, single, single).unwrap()
    );
    assert_eq!(
        Tcgen05Instruction::new(128, 8, ty::BF16, ty::BF16, ty::F32).unwrap(),
        Tcgen05Instruction::new(128, 8, Tcgen05Input::Bf16, Tcgen05Input::Bf16, Tcgen05Output::F32).unwrap()
    );
    let asked = |query: Result<nvvm_ops::Query>| format!("{:?}", query.unwrap());
    assert_eq!(
        asked(OpKind::Ldg.info().query().with("elem", ty::I8)),
        asked(OpKind::Ldg.info().query().with("elem", Scalar::S8))
    );
    assert!(format!("{:?}", Load { addr: 0 }.query()).contains("elem = f32"));
}

#[test]
fn enums_print_and_parse() {
    fn round_trip<
        E: Enum + PartialEq + std::fmt::Debug + std::fmt::Display + std::str::FromStr<Err = nvvm_ops::Error>,
    >() {
        E::ALL.iter().for_each(|case| assert_eq!(case.to_string().parse::<E>().unwrap(), *case));
    }
    round_trip::<TmemShape>();
    round_trip::<Swizzle>();
    round_trip::<Tcgen05Input>();
    round_trip::<Tcgen05Output>();
    assert_eq!(format!("{} {} {}", TmemShape::S32x32b, Tcgen05Input::E2m1, OpKind::ShflSync), "32x32b e2m1 shfl.sync");
    assert_eq!("shfl.sync".parse::<OpKind>().unwrap(), OpKind::ShflSync);
    assert_refused("butterfly".parse::<ShflKind>(), ErrorKind::Argument, "bfly");
}

#[test]
fn an_error_shows_a_float_as_a_float() {
    let context = context();
    let built = kernel(&context, "sm_80", &["i32"], |b, p| {
        assert_refused(b.add(p[0], 1.5), ErrorKind::Argument, "= 1.5");
        assert_refused(b.sub(p[0], -0.25_f32), ErrorKind::Argument, "= -0.25");
        Ok(())
    });
    built.unwrap();
}

#[test]
fn a_gpu_module_checks_lints_and_hardens_itself() {
    let context = context();
    let with = |name: &str| {
        let built = kernel(&context, "sm_80", &[], |b, _| {
            let word = Type::parse(b.builder().context(), "i32").unwrap();
            b.insert(OperationBuilder::new(name, b.location()).add_results(&[word]).build()?).map(drop)
        });
        built.unwrap()
    };
    assert!(with("nvvm.read.ptx.sreg.clusterid.x").check()[0].message().contains("not available on sm_80"));
    let mut unsound = with("nvvm.read.ptx.sreg.smid");
    assert!(unsound.check().is_empty());
    assert_eq!(unsound.lint().unwrap().findings.len(), 1);
    assert!(unsound.harden().unwrap() > 0);
    assert!(unsound.lint().unwrap().findings.is_empty());
}
