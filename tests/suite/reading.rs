//! Reading IR back.

use crate::support::{kernel, ops};
use nvvm_model::{
    op::{Role, Search},
    plan::Plan,
};
use nvvm_ops::{
    melior::ir::{BlockLike, Module, RegionLike, operation::OperationLike},
    prelude::*,
    *,
};
use nvvm_proof::{Kernel, covering, module_text};

#[test]
fn a_view_names_operands_and_attributes_whatever_the_lowering() {
    let context = context();
    let reader = Reader::new(&registry());
    let built = kernel(&context, "sm_103a", &["!llvm.ptr<6>", "f32", "i32"], |b, p| {
        b.shfl_sync(p[2], p[1], 4, 31, ShflKind::Down).build()?;
        let _ =
            b.tcgen05_ld_red(p[0], TmemShape::S16x32bx2, 4, MinMax::Min, Scalar::F32).abs(true).offset(77).start()?;
        b.barrier_arrive(p[2]).unaligned(true).build()?;
        b.tid_y().range(0..900).build()?;
        let all = ops(b.block());
        let views: Vec<View> = all.iter().filter_map(|op| View::read(&reader, op)).collect();
        let [shuffle, load, arrive, thread] = &views[..] else { panic!("{views:?}") };
        assert!(
            matches!(shuffle, View::ShflSync { kind: ShflKind::Down, mask, value, validity: false, .. } if mask.value() == p[2] && *value == p[1])
        );
        assert!(
            matches!(load, View::Tcgen05LdRed { addr, num: 4, kind: MinMax::Min, abs: true, nan: false, offset: Some(77), .. } if addr.value() == p[0])
        );
        assert!(matches!(arrive, View::BarrierArrive { threads, unaligned: true, .. } if threads.value() == p[2]));
        assert!(matches!(thread, View::TidY { range: Some(range), .. } if *range == (0..900)));
        Ok(())
    });
    built.unwrap();
}

#[test]
fn effects_cover_regions_other_dialects_and_the_unknown() {
    let context = context();
    let text = "llvm.func @f() llvm.func @k(%c: i1, %p: !llvm.ptr<3>) {
        %a = arith.constant 1 : i32
        %b = llvm.load %p : !llvm.ptr<3> -> i32
        scf.if %c { %t = nvvm.read.ptx.sreg.clock : i32 }
        llvm.call @f() : () -> ()
        llvm.return }";
    let (module, reader) = (parse_module(&context, text, "k").unwrap(), Reader::new(&registry()));
    let body = ops(ops(module.body())[1].region(0).unwrap().first_block().unwrap());
    let expected = [EffectSet::PURE, EffectSet::reading(Resource::Shared), EffectSet::VOLATILE, EffectSet::UNKNOWN];
    assert_eq!(body[..4].iter().map(|op| reader.effects(op)).collect::<Vec<_>>(), expected);
}

#[test]
fn every_value_of_every_field_reads_back_clean() {
    let (context, registry) = (context(), registry());
    let reader = Reader::new(&registry);
    let mut faults = Vec::new();
    // The caller's own text can only be read as assembly.
    for op in OPS.iter().filter(|op| op.fields.iter().all(|field| field.role != Role::Text)) {
        let variants = covering(&Search::new(op).all());
        let kernels: Vec<Kernel> = variants
            .iter()
            .enumerate()
            .map(|(index, variant)| Kernel::once(format!("k{index}"), variant, &Plan::new(variant).unwrap()))
            .collect();
        let mut module = Module::parse(&context, &module_text(&kernels.iter().collect::<Vec<_>>())).unwrap();
        let bodies = ops(module.body()).into_iter().filter_map(|function| function.region(0).unwrap().first_block());
        for (variant, body) in variants.iter().zip(bodies) {
            let all = ops(body);
            let found: Vec<_> =
                all.iter().filter(|op| View::read(&reader, op).is_some()).map(|op| reader.effects(op)).collect();
            // An ordinary op is MLIR's own, and has no view.
            if found != Vec::from_iter((!op.is_ordinary()).then(|| variant.effects())) {
                faults.push(format!("{variant} reads as {found:?}"));
            }
            assert!(body.terminator().is_some());
        }
        faults.extend(check(&module, &registry, None).iter().map(ToString::to_string));
        // These are true: each kernel has its op and no wait, and stock LLVM gets some plain conversions wrong.
        let is_due = |finding: &Finding| match finding.kind {
            FindingKind::UntiedResult => op.name.starts_with("wgmma.mma_async"),
            FindingKind::LlvmFault => op.is_ordinary() && finding.to_string().contains("double-rounding"),
            _ => false,
        };
        let findings = lint(&module, &registry).findings;
        faults.extend(findings.iter().filter(|finding| !is_due(finding)).map(ToString::to_string));
        faults.extend((harden(&mut module, &registry).unwrap() > 0).then(|| format!("hardening changes {op:?}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_intrinsic_is_not_taken_for_one_whose_name_it_starts_with() {
    let text = "llvm.func @k(%v: f32) -> f32 {
        %r = llvm.call_intrinsic \"llvm.nvvm.rcp.approx.ftz.f\"(%v) : (f32) -> f32
        llvm.return %r : f32 }";
    let context = nvvm_ops::context();
    let mut module = nvvm_ops::parse_module(&context, text, "k.mlir").unwrap();
    assert_eq!(nvvm_ops::harden(&mut module, &nvvm_ops::registry()), Ok(0));
}
