//! The builders: what they build, and what they refuse.

use crate::{
    calls::CALLS,
    support::{kernel, ops, read, target},
};
use nvvm_ops::{
    kind::*,
    melior::ir::{
        Block, BlockLike, Location, Module, OperationRef, RegionLike, Value, ValueLike, operation::OperationLike,
    },
    prelude::*,
    *,
};

/// Ops as text that is the same wherever they stand: each operand is an input's or a result's number.
fn outline(inputs: &[Value], ops: &[OperationRef]) -> Vec<String> {
    let mut values: Vec<_> = inputs.iter().map(|value| value.to_raw().ptr).collect();
    let line = |op: &OperationRef| {
        let operands: Vec<_> =
            op.operands().map(|operand| values.iter().position(|known| *known == operand.to_raw().ptr)).collect();
        let attributes: Vec<_> =
            op.attributes().map(|(name, value)| format!("{:?} = {value}", name.as_string_ref().as_str())).collect();
        let types: Vec<_> = op.results().map(|result| result.r#type().to_string()).collect();
        values.extend(op.results().map(|result| result.to_raw().ptr));
        format!("{:?}{operands:?}{attributes:?}{types:?}", op.name().as_string_ref().as_str())
    };
    ops.iter().map(line).collect()
}

#[test]
fn each_typed_builder_gives_the_ir_of_its_test_file() {
    assert!(CALLS.len() >= OPS.len());
    let context = context();
    for (file, gpu, call) in CALLS {
        let module = Module::parse(&context, &read(&format!("cse/{file}"))).unwrap();
        // A test that links libdevice has its kernels in a `gpu.module`.
        let inner = |block: &_| ops(*block).iter().find_map(|op| op.region(0).ok()?.first_block());
        let entry = std::iter::successors(Some(module.body()), inner).last().unwrap();
        let written = ops(entry);
        let loads = written.iter().take_while(|op| op.has_attribute("volatile_") && op.result_count() == 1).count();
        let inputs: Vec<Value> = written[..loads].iter().map(|op| op.result(0).unwrap().into()).collect();

        let types: Vec<String> = inputs.iter().map(|input| input.r#type().to_string()).collect();
        let compared = kernel(&context, gpu, &Vec::from_iter(types.iter().map(String::as_str)), |b, arguments| {
            // The second call replays what the first one prepared.
            (0..2).try_for_each(|_| call(b, arguments))?;
            let built = ops(b.block());
            assert!(!built.is_empty(), "{file}");
            for half in built.chunks(built.len() / 2) {
                assert_eq!(outline(arguments, half), outline(&inputs, &written[loads..][..half.len()]), "{file}");
            }
            Ok(())
        });
        compared.unwrap_or_else(|error| panic!("{file}: {error}"));
    }
}

#[test]
fn options_come_in_any_order_and_the_later_of_two_counts() {
    let context = context();
    let types = ["!llvm.ptr<7>", "!llvm.ptr", "i32", "!llvm.ptr<3>", "i64", "i16", "i64"];
    let built = kernel(&context, "sm_90a", &types, |b, p| {
        let load = || b.tma_load(p[0], p[1], &[p[2]], p[3]);
        let made = |build: &dyn Fn() -> Result<()>| {
            let before = ops(b.block()).len();
            build().unwrap();
            outline(p, &ops(b.block())[before..])
        };
        let plain = made(&|| load().l2_hint(p[4]).multicast(p[5]).build());
        let ranged = made(&|| b.tid_x().range(0..64).build().map(drop));
        // The second round finds what the first one checked.
        for _ in 0..2 {
            assert_eq!(made(&|| load().multicast(p[5]).l2_hint(p[4]).build()), plain);
            assert_eq!(made(&|| load().l2_hint(p[6]).multicast(3).l2_hint(p[4]).multicast(p[5]).build()), plain);
            assert_ne!(made(&|| load().l2_hint(p[4]).multicast(p[5]).l2_hint(p[6]).build()), plain);
            assert_eq!(made(&|| b.tid_x().range(8..32).range(0..64).build().map(drop)), ranged);
            assert_ne!(made(&|| b.tid_x().range(0..32).build().map(drop)), ranged);
        }
        Ok(())
    });
    built.unwrap();
}

/// The error of a call, which must leave its block empty.
fn refusal(gpu: &str, types: &[&str], call: for<'c, 'a> fn(&Cursor<'c, 'a>, &[Value<'c, 'a>]) -> Result<()>) -> String {
    let (context, mut said) = (context(), String::new());
    let built = kernel(&context, gpu, types, |b, p| {
        said = call(b, p).unwrap_err().to_string();
        assert!(b.block().first_operation().is_none(), "{said}");
        Ok(())
    });
    built.unwrap();
    said
}

#[test]
fn a_refusal_names_the_op_the_field_the_value_and_what_is_allowed() {
    let tensor = &["!llvm.ptr<6>"];
    assert_eq!(
        refusal("sm_103a", tensor, |b, p| b
            .tcgen05_ld_red(p[0], TmemShape::S32x32b, 3, MinMax::Max, Scalar::F32)
            .start()
            .map(drop)),
        "`tcgen05.ld.red` cannot have `num` = 3\n  = help: `num` may be 2, 4, 8, 16, 32, 64, 128"
    );
    assert_eq!(
        refusal("sm_103a", tensor, |b, p| b
            .tcgen05_ld_red(p[0], TmemShape::S32x32b, 2, MinMax::Max, Scalar::U32)
            .abs(true)
            .start()
            .map(drop)),
        "`tcgen05.ld.red` takes no `abs`, but it is true (with `elem` = u32)\n  = help: leave `abs` out"
    );
    assert_eq!(
        refusal("sm_103a", tensor, |b, p| b.tcgen05_ld(p[0], TmemShape::S16x32bx2, 2).start().map(drop)),
        "`tcgen05.ld` needs `offset` (with `shape` = 16x32bx2)\n  = help: `offset` may be 0..=2147483647"
    );
    assert_eq!(
        refusal("sm_80", &["!llvm.ptr<3>"], |b, p| b.ldg(p[0], Scalar::F32).build().map(drop)),
        "`ldg` cannot have `addr` = ptr<shared>\n  = help: `addr` may be ptr<global>"
    );
    assert_eq!(
        refusal("sm_80", &["!llvm.ptr<1>"], |b, p| b.ldg(p[0], Scalar::F64).lanes(8).build().map(drop)),
        "`ldg` cannot have `lanes` = 8: one load moves at most 256 bits (with `elem` = f64)\n  = help: `lanes` may be 1, 2, 4"
    );
    assert_eq!(
        refusal("sm_100a", &["!llvm.ptr<3>"], |b, p| b.tcgen05_alloc(p[0], 48).build()),
        "`tcgen05.alloc` cannot have `columns` = 48 (with `exclusive` = false)\n  = help: `columns` may be 32, 64, 128, 256, 512"
    );
    assert!(refusal("sm_80", &[], |b, _| b.tid_x().range(4..4).build().map(drop)).contains("`range`"));
    assert!(refusal("sm_80", &[], |b, _| b.nanosleep(1_i64 << 40).build()).contains("fits in i32"));
    assert!(
        refusal("sm_80", &[], |b, _| b.inline_ptx("add.s32 {$w0}, 1, 1;", EffectSet::PURE).build().map(drop))
            .contains("not given")
    );
}

#[test]
fn a_missing_target_is_named_with_those_that_would_do() {
    assert_eq!(
        refusal("sm_100a", &["!llvm.ptr<6>"], |b, p| b
            .tcgen05_ld_red(p[0], TmemShape::S32x32b, 2, MinMax::Max, Scalar::F32)
            .start()
            .map(drop)),
        "`tcgen05.ld.red` is not available on sm_100a\n  = help: it needs PTX 8.8 and one of sm_101a, sm_101f, sm_103a, sm_103f, sm_107a, sm_107f, sm_110a, sm_110f"
    );
    let context = context();
    let module = |target| GpuModule::new(&context, &registry(), target).unwrap_err().to_string();
    assert!(module(target("sm_91")).contains("not a known target"));
    assert!(module(target("sm_101a").with_ptx(PtxVersion::new(9, 0))).contains("8.6, 8.7, 8.8"));
}

#[test]
fn a_constant_from_elsewhere_is_held_to_the_operands_range() {
    let context = context();
    let built = kernel(&context, "sm_80", &[], |b, _| {
        b.barrier().id(b.constant(15)?).build()?;
        b.barrier().id(b.constant(16)?).build().map(drop)
    });
    assert_eq!(built.unwrap_err().field(), Some("id"));
}

#[test]
fn the_ptx_version_follows_the_ops_unless_it_is_fixed() {
    let context = context();
    let (block, location) = (Block::new(&[]), Location::new(&context, "kernel.src", 7, 3));
    let b = Builder::new(&context, target("sm_90")).at(&block, location);
    b.tid_x().build().unwrap();
    assert_eq!(b.builder().ptx_version(), Some(PtxVersion::new(7, 8)));
    b.aggr_smem_size().build().unwrap();
    assert_eq!(b.builder().ptx_version(), Some(PtxVersion::new(8, 1)));

    let fixed = Builder::new(&context, target("sm_90").with_ptx(PtxVersion::new(8, 0))).at(&block, location);
    let error = fixed.aggr_smem_size().build().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Target);
    assert!(
        error
            .to_string()
            .starts_with("kernel.src:7:3: `read.ptx.sreg.aggr.smem.size` is not available on sm_90 with PTX 8.0")
    );
}

#[test]
fn targets_are_read_as_people_type_them() {
    for typed in ["sm_90a", "SM_90A", "sm90a", "90a", "compute_90a", " sm_90a\n"] {
        assert_eq!(target(typed).to_string(), "sm_90a");
    }
    for wrong in ["", "sm_", "sm_90b", "gfx90a", "sm_+90", "sm_9999999"] {
        let error = wrong.parse::<Target>().unwrap_err();
        assert!(error.kind() == ErrorKind::Target && error.message().contains(wrong), "{wrong}: {error}");
    }
}

#[test]
fn a_value_of_another_context_is_refused() {
    let (one, other) = (context(), context());
    let block = Block::new(&[]);
    let foreign = Builder::new(&other, target("sm_80")).at(&block, Location::unknown(&other)).tid_x().build().unwrap();
    let built = kernel(&one, "sm_80", &[], |b, _| {
        let elsewhere = Block::new(&[]);
        b.at(&elsewhere, b.location()).nanosleep(foreign).build()
    });
    assert!(built.unwrap_err().message().contains("another context"));
}

#[test]
fn a_matrix_op_tells_its_fragments() {
    let parts =
        ops::MmaSync::fragments(MmaShape::M16n8k16, MmaType::F16, MmaType::F16, MmaType::F32, MmaType::F32).unwrap();
    let shown = [parts.a, parts.b, parts.c, parts.d].map(|part| format!("{} x {}", part.count(), part.type_name()));
    assert_eq!(shown, ["4 x vector<2xf16>", "2 x vector<2xf16>", "4 x f32", "4 x f32"]);
    assert_eq!(ops::WgmmaMmaAsync::fragments(256, MmaType::F32).unwrap().acc.count(), 128);
    let mixed =
        ops::MmaSync::fragments(MmaShape::M16n8k16, MmaType::F16, MmaType::S8, MmaType::F32, MmaType::F32).unwrap_err();
    assert!(mixed.kind() == ErrorKind::Argument && mixed.message().contains("`type_b` = s8"), "{mixed}");
}

#[test]
fn effects_are_traits_and_a_table() {
    fn name_of_pure<T: Pure>() -> &'static str {
        T::info().rust_name()
    }
    fn hoist<B: Build + Pure>(builder: B) -> Result<B::Output> {
        builder.build()
    }
    assert_eq!(name_of_pure::<ops::TidX>(), "tid_x");
    kernel(&context(), "sm_80", &[], |b, _| hoist(b.laneid()).map(|lane: Typed<I32>| drop(lane.value().to_string())))
        .unwrap();

    let effects = |name| registry().get(name).unwrap().effects();
    assert!(effects("nvvm.read.ptx.sreg.tid.x").is_speculatable() && !effects("clock").is_mergeable());
    assert!(effects("ldg").is_mergeable() && !effects("ldg").is_speculatable());
    assert!(
        effects("tcgen05.ld").conflicts_with(effects("tcgen05.st"))
            && !effects("ldg").conflicts_with(effects("tcgen05.st"))
    );
    let launch = OpKind::Griddepcontrol.info().query().with("kind", "launch_dependents").unwrap();
    assert!(effects("griddepcontrol").writes(Resource::Global) && !launch.effects().writes(Resource::Global));
    let redux = || OpKind::ReduxSync.info().query();
    redux().check(target("sm_120a")).unwrap();
    let error = redux().with("kind", ReduxKind::Fmax).unwrap().check(target("sm_120a")).unwrap_err();
    assert!(error.kind() == ErrorKind::Target && error.message().contains("not available on sm_120a"), "{error}");
    assert_eq!(redux().with("knid", 1).unwrap_err().help(), Some("did you mean `kind`?"));
}
