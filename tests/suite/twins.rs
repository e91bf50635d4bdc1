//! Each hazard case again, through the builders, held to that case's own expectation.

use crate::by_hand::{apply, below, fold, load, store, when};
use crate::support::{Hazard, keep, kernel, ptx_as_built, target};
use nvvm_ops::{
    kind::*,
    melior::{
        dialect::{arith, scf},
        ir::{Block, BlockLike, Region, RegionLike, Value},
    },
    prelude::*,
    *,
};

const GLOBAL: &str = "!llvm.ptr<1>";
const SHARED: &str = "!llvm.ptr<3>";
const TENSOR: &str = "!llvm.ptr<6>";

type Body = for<'c, 'a> fn(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<()>;

fn between_lane_tests<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    out: Value<'c, 'a>,
    middle: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let lane = b.laneid().build()?;
    let first = below(b, lane.into(), 1)?;
    when(b, first, |b| b.constant(0).map(|zero| keep(b, zero, out)))?;
    middle()?;
    when(b, first, |b| b.constant(1).map(|one| keep(b, one, out)))
}

/// Runs `arm` with `true` where the condition holds and with `false` elsewhere, and keeps what it gives.
fn in_both_arms<'c: 'a, 'a>(
    b: &Cursor<'c, 'a>,
    condition: Value<'c, 'a>,
    out: Value<'c, 'a>,
    arm: impl Fn(&Cursor<'c, 'a>, bool) -> Result<Value<'c, 'a>>,
) -> Result<()> {
    let regions = [Region::new(), Region::new()];
    let blocks = regions.each_ref().map(|region| region.append_block(Block::new(&[])));
    let [then, otherwise] = regions;
    b.block().append_operation(scf::r#if(condition, &[], then, otherwise, b.location()));
    for (block, holds) in blocks.into_iter().zip([true, false]) {
        let inner = b.at_ref(block, b.location());
        keep(&inner, arm(&inner, holds)?, out);
        block.append_operation(scf::r#yield(&[], b.location()));
    }
    Ok(())
}

fn ld_red<'c, 'a>(b: &Cursor<'c, 'a>, p: &[Value<'c, 'a>]) -> Result<()> {
    let row = b.tcgen05_ld_red(p[1], TmemShape::S32x32b, 2, MinMax::Max, Scalar::F32).start()?;
    keep(b, row.1.in_flight(), p[0]);
    Ok(())
}

fn pure<'b, 'c, 'a>(b: &'b Cursor<'c, 'a>, code: &str) -> ops::InlinePtxBuilder<'b, 'c, 'a> {
    b.inline_ptx(code, EffectSet::PURE).output_types(&[b.builder().type_of::<I32>()])
}

const TWINS: &[(&str, &[&str], Body)] = &[
    ("commit-generic-pointer", &["!llvm.ptr"], |b, p| b.tcgen05_commit(p[0]).build()),
    ("asm-early-clobber", &[GLOBAL, "i32"], |b, p| {
        let call = b.inline_ptx("add.u32 {$rw0}, {$rw0}, 1; xor.b32 {$rw0}, {$rw0}, {$r0};", EffectSet::PURE);
        call.inputs(&[p[1]]).updates(&[p[1]]).build().map(|done| store(b, done.updated[0], p[0]))
    }),
    ("asm-reads-its-output", &["i32"], |b, p| {
        pure(b, "mad.lo.u32 {$w0}, {$r0}, {$r0}, {$w0};").inputs(&[p[0]]).build().map(drop)
    }),
    ("asm-result-as-input", &["i32"], |b, p| pure(b, "mov.b32 {$r0}, 1;").inputs(&[p[0]]).build().map(drop)),
    ("deleted-asm-carry", &[GLOBAL, "i32", "i32"], |b, p| {
        b.add_cc(p[1], p[2]).build()?;
        b.addc(p[1], p[2]).build().map(|high| store(b, high, p[0]))
    }),
    ("deleted-asm-tcgen05-mma", &[TENSOR, "i64", "i64", "i32"], |b, p| {
        b.tcgen05_mma(p[0], p[1], p[2], p[3], true, Tcgen05Kind::F16).build()
    }),
    ("deleted-store-before-exit", &[GLOBAL, "i1"], |b, p| {
        store(b, b.constant(1)?, p[0]);
        when(b, p[1], |b| b.exit().build())?;
        b.constant(2).map(|two| store(b, two, p[0]))
    }),
    ("deleted-tcgen05-mma", &[TENSOR, "i64", "i64", "i32"], |b, p| {
        let bounds = [b.constant(0)?, b.constant(8)?, b.constant(1)?].map(Value::from);
        fold(b, bounds, p[3], |b, _, same| {
            b.tcgen05_mma(p[0], p[1], p[2], p[3], true, Tcgen05Kind::F16).build().map(|()| same)
        })
        .map(drop)
    }),
    ("merged-activemask", &[GLOBAL, "i1"], |b, p| {
        in_both_arms(b, p[1], p[0], |b, _| Ok(b.activemask().build()?.into()))
    }),
    ("merged-immediates", &[GLOBAL, "i1", "i32"], |b, p| {
        in_both_arms(b, p[1], p[0], |b, from_top| {
            Ok(b.bfind(p[2], Signedness::Unsigned).shiftamt(from_top).build()?.into())
        })
    }),
    ("merged-tmem-offsets", &[GLOBAL, "i1", TENSOR], |b, p| {
        in_both_arms(b, p[1], p[0], |b, far| {
            let row = b.tcgen05_ld(p[2], TmemShape::S16x32bx2, 1).offset(if far { 32 } else { 16 }).start()?;
            b.tcgen05_wait(TmemAccess::Load).release(row)
        })
    }),
    ("duplicated-ld-red", &[GLOBAL, TENSOR], |b, p| between_lane_tests(b, p[0], || ld_red(b, p))),
    ("duplicated-mma", &[GLOBAL, "f64"], |b, p| {
        between_lane_tests(b, p[0], || {
            let product =
                b.mma_sync(&[p[1]], &[p[1]], &[p[1]; 2], MmaShape::M8n8k4, MmaType::F64, MmaType::F64, MmaType::F64);
            product.build().map(|d| keep(b, d[0], p[0]))
        })
    }),
    ("hoisted-wgmma-result", &[GLOBAL, "i64", "i64", "i32"], |b, p| {
        b.wgmma_fence().build()?;
        let d = b
            .wgmma_mma_async(b.pack(&[0.0_f32; 4])?, p[1], p[2], 8, MmaType::F16, MmaType::F16, MmaType::F32)
            .start()?;
        b.wgmma_commit().build()?;
        fold(b, [b.constant(0)?.into(), p[3], b.constant(1)?.into()], p[3], |b, _, same| {
            let x = b.unpack(b.wgmma_wait(0).release(d)?)?[0];
            keep(b, apply(b, arith::mulf, x, x)?, p[0]);
            Ok(same)
        })
        .map(drop)
    }),
    ("inline-ptx-lost-write", &[GLOBAL, "i32"], |b, p| {
        let done = b.inline_ptx("not.b32 {$rw0}, {$rw0};", EffectSet::PURE).updates(&[p[1]]).build()?;
        store(b, done.updated[0], p[0]);
        Ok(())
    }),
    ("inline-ptx-predicate", &[GLOBAL, "i32", "i1"], |b, p| {
        pure(b, "brev.b32 {$w0}, {$r0};")
            .inputs(&[p[1]])
            .predicate(p[2])
            .build()
            .map(|done| store(b, done.outputs[0], p[0]))
    }),
    ("inline-ptx-special-register", &[GLOBAL], |b, p| {
        let read =
            b.inline_ptx("mov.u32 {$w0}, %pm4;", EffectSet::VOLATILE).output_types(&[b.builder().type_of::<I32>()]);
        read.build().map(|done| store(b, done.outputs[0], p[0]))
    }),
    ("inline-ptx-wrong-operand", &[GLOBAL], |b, p| {
        pure(b, "mov.b32 {$w0}, {$r1};").inputs(&[111, 222]).build().map(|done| store(b, done.outputs[0], p[0]))
    }),
    ("lost-ldg-hint", &[GLOBAL, GLOBAL, "i1"], |b, p| {
        store(b, load::<F32>(b, p[1])?, p[0]);
        when(b, p[2], |b| b.ldg(p[1], Scalar::F32).build().map(|value| store(b, value, p[0])))
    }),
    ("merged-asm-shared-load", &[GLOBAL, SHARED], |b, p| {
        keep(b, b.ld(p[1], Scalar::U32).build()?, p[0]);
        b.sync_threads().build()?;
        b.ld(p[1], Scalar::U32).build().map(|after| keep(b, after, p[0]))
    }),
    ("merged-ld-red", &[GLOBAL, TENSOR], |b, p| ld_red(b, p).and_then(|()| ld_red(b, p))),
    ("merged-load-across-wait", &[GLOBAL, GLOBAL], |b, p| {
        keep(b, load::<I32>(b, p[1])?, p[0]);
        b.griddepcontrol(GridDependency::Wait).build()?;
        load::<I32>(b, p[1]).map(|late| keep(b, late, p[0]))
    }),
    ("merged-smid", &[GLOBAL], |b, p| (0..2).try_for_each(|_| b.smid().build().map(|id| keep(b, id, p[0])))),
    ("sunk-load-past-barrier", &[GLOBAL, SHARED, "i1", "i32", "i32"], |b, p| {
        let value = load::<I32>(b, p[1])?;
        b.barrier_arrive(p[4]).id(p[3]).build()?;
        when(b, p[2], |b| {
            store(b, value, p[0]);
            Ok(())
        })
    }),
    ("sunk-wmma-load", &[GLOBAL, SHARED, "i32"], |b, p| {
        let first = below(b, b.laneid().build()?.into(), 1)?;
        let a = b
            .wmma_load(p[1], WmmaShape::M16n16k16, WmmaFragment::A, MmaType::S8, MmaLayout::Row)
            .stride(p[2])
            .build()?;
        when(b, first, |b| {
            store(b, a[0], p[0]);
            Ok(())
        })
    }),
    ("target-elect-on-sm80", &[], |b, _| b.elect_sync().build().map(drop)),
    ("target-redux-f32-on-sm120", &["f32", "i32"], |b, p| b.redux_sync(p[1], p[0], ReduxKind::Fmax).build().map(drop)),
    ("target-tcgen05-on-sm103", &[GLOBAL, TENSOR], |b, p| {
        b.tcgen05_ld(p[1], TmemShape::S32x32b, 1).start().map(|value| store(b, value.in_flight(), p[0]))
    }),
    ("type-block-scale-f16", &["i32", "f32"], |b, p| {
        let (v, kind) = (p[0], BlockScaleKind::Mxf8f6f4);
        b.mma_block_scale(&[v; 4], &[v; 2], &[p[1]; 4], v, 0, 0, v, 0, 0, kind, MmaType::F16, MmaType::E4m3)
            .build()
            .map(drop)
    }),
    ("type-clock64-as-i32", &[], |b, _| Typed::<I32>::try_from(b.clock64().build()?.value()).map(drop)),
];

#[test]
fn each_twin_gives_the_right_result() {
    let context = nvvm_ops::context();
    for (name, types, body) in TWINS {
        let hazard = Hazard::named(name);
        match (kernel(&context, hazard.target(), types, body), hazard.header("REJECT")) {
            (Ok(mut module), None) => {
                assert_eq!(hazard.complaint(&ptx_as_built(&module)), None, "{name}");
                assert_eq!(harden(module.module_mut(), &registry()), Ok(0), "{name}");
            }
            (Err(error), Some(expected)) => assert!(error.to_string().contains(expected), "{name}: {error}"),
            (Ok(_), Some(_)) => panic!("{name} was accepted"),
            (Err(error), None) => panic!("{name}: {error}"),
        }
    }
}

#[test]
fn every_hazard_has_a_twin() {
    // The last four have theirs in launch.rs.
    let own_tests = [
        // The builders write these two as the generated shape `before_back_edge`, and helpers only as `llvm.func`.
        "duplicated-asm-barrier-in-loop",
        "duplicated-ldmatrix-in-loop",
        "duplicated-func-helper",
        "duplicated-helper",
        "merged-mapa-store",
        "op-at-top-level",
        "target-blocks-are-clusters",
        "type-block-too-deep",
        "type-full-range",
    ];
    // No builder calls through a pointer, or promises anything of a helper's memory.
    let unbuildable = ["duplicated-indirect-call", "merged-helper-calls"];
    for hazard in Hazard::all() {
        assert!(
            TWINS.iter().map(|(name, ..)| name).chain(&own_tests).chain(&unbuildable).any(|name| *name == hazard.name),
            "{}",
            hazard.name
        );
    }
}

#[test]
fn duplicated_helper() {
    let (context, hazard) = (nvvm_ops::context(), Hazard::named("duplicated-helper"));
    let module = GpuModule::new(&context, &registry(), target(hazard.target())).unwrap();
    let sync = module.function("sync").body(|b, _| b.barrier().build().map(|_| None)).unwrap();
    let outer = module.function("outer").body(|b, _| b.call(&sync, &[])).unwrap();
    assert!(sync.is_convergent() && outer.is_convergent());
    module
        .kernel("k")
        .param::<Ptr<Global>>()
        .body(|b, p| between_lane_tests(b, p[0], || b.call(&outer, &[]).map(drop)))
        .unwrap();
    assert_eq!(hazard.complaint(&ptx_as_built(&module)), None);
}

#[test]
fn merged_mapa_store() {
    let (context, hazard) = (nvvm_ops::context(), Hazard::named("merged-mapa-store"));
    let module = GpuModule::new(&context, &registry(), target(hazard.target())).unwrap();
    let slot = module.shared_memory("slot", 4, 4).unwrap();
    let built = module.kernel("k").param::<Ptr<Global>>().param::<I32>().body(|b, p| {
        let own = b.address_of(&slot)?;
        store(b, b.constant(1)?, own.into());
        store(b, b.constant(2)?, b.mapa(own, p[1]).build()?);
        load::<I32>(b, own.into()).map(|seen| store(b, seen, p[0]))
    });
    built.unwrap();
    assert_eq!(hazard.complaint(&ptx_as_built(&module)), None);
}
