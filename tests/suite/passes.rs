//! CSE and dead-code removal.

use crate::by_hand::when;
use crate::support::{TOOLS, keep, kernel, ops};
use nvvm_model::op::{Form, Lack, test_classes};
use nvvm_ops::{
    melior::{
        Context,
        ir::{Identifier, Location, Module, OperationRef, RegionLike, Value, ValueLike, operation::OperationLike},
        pass::PassManager,
    },
    prelude::*,
    *,
};
use nvvm_proof::{Test, Tools, module_text};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use std::collections::HashMap;

fn optimise(context: &Context, module: &mut Module) {
    let manager = PassManager::new(context);
    manager.add_pass(cse_pass(&registry()));
    manager.add_pass(dce_pass(&registry()));
    manager.run(module).unwrap();
}

/// How many `needle`s are left of a function's body.
fn left(body: &str, needle: &str) -> usize {
    let context = context();
    let text = format!(
        "llvm.func @opaque() llvm.func @k(%c: i1, %s: !llvm.ptr<3>, %g: !llvm.ptr<1>, %x: f64) {{ {body} llvm.return }}"
    );
    let mut module = parse_module(&context, &text, "k").unwrap();
    harden(&mut module, &registry()).unwrap();
    optimise(&context, &mut module);
    module.as_operation().to_string().matches(needle).count()
}

fn used(name: &str, op: &str, ty: &str) -> String {
    format!("%{name} = {op} llvm.store volatile %{name}, %g : {ty}, !llvm.ptr<1> ")
}

#[test]
fn merging_respects_dominance_and_regions() {
    let tid = |name| used(name, "nvvm.read.ptx.sreg.tid.x : i32", "i32");
    let (a, b, c) = (tid("a"), tid("b"), tid("d"));
    assert_eq!(left(&format!("{a} scf.if %c {{ {b} }} llvm.br ^next ^next: {c}"), "tid.x"), 1);
    assert_eq!(left(&format!("scf.if %c {{ {a} }} else {{ {b} }} {c}"), "tid.x"), 3);
    assert_eq!(left(&format!("llvm.cond_br %c, ^l, ^r ^l: {a} llvm.br ^j ^r: {b} llvm.br ^j ^j: {c}"), "tid.x"), 3);
    assert_eq!(left(&format!("llvm.br ^h ^j: {c} llvm.br ^e ^h: {a} llvm.cond_br %c, ^h, ^j ^e:"), "tid.x"), 1);
}

#[test]
fn ops_that_differ_in_a_flag_are_not_merged() {
    let binary = |name: &str, flag: &str| (format!("{name} %n, %n # : i32"), flag.to_string(), "i32");
    let cases = [
        binary("llvm.add", "overflow<nsw>"),
        binary("llvm.sub", "overflow<nuw>"),
        binary("llvm.mul", "overflow<nsw>"),
        binary("llvm.shl", "overflow<nsw, nuw>"),
        binary("arith.addi", "overflow<nsw>"),
        ("llvm.trunc %n # : i32 to i16".into(), "overflow<nuw>".into(), "i16"),
        (
            "llvm.getelementptr # %g[%n] : (!llvm.ptr<1>, i32) -> !llvm.ptr<1>, i32".into(),
            "inbounds".into(),
            "!llvm.ptr<1>",
        ),
        ("llvm.udiv # %n, %n : i32".into(), "exact".into(), "i32"),
        ("llvm.or # %n, %n : i32".into(), "disjoint".into(), "i32"),
        ("llvm.zext # %n : i32 to i64".into(), "nneg".into(), "i64"),
        ("llvm.fadd %x, %x # : f64".into(), "{fastmathFlags = #llvm.fastmath<nnan>}".into(), "f64"),
    ];
    for (op, flag, ty) in cases {
        let name = op.split(' ').next().unwrap();
        for flags in [[&flag, "", &flag, ""], ["", &flag, &flag, ""]] {
            let uses = flags.iter().enumerate().map(|(n, flag)| used(&format!("v{n}"), &op.replace('#', flag), ty));
            let body = format!("%n = nvvm.read.ptx.sreg.tid.x : i32 {}", uses.collect::<String>());
            assert_eq!((left(&body, name), left(&body, &flag)), (2, 1), "{op} with {flags:?}");
        }
    }
}

/// `has_hidden_flags` must list every op that gets its flags in one of these places.
#[test]
fn no_other_op_hides_its_flags_from_the_c_api() {
    let dialects = Tools::find_llvm().unwrap().with_file_name("include").join("mlir/Dialect");
    let mut hiding = Vec::new();
    for file in [
        "LLVMIR/LLVMOps",
        "LLVMIR/LLVMIntrinsicOps",
        "LLVMIR/NVVMOps",
        "Arith/IR/ArithOps",
        "Math/IR/MathOps",
        "Index/IR/IndexOps",
    ] {
        let text = std::fs::read_to_string(dialects.join(file).with_extension("td")).unwrap();
        let declarations = text.split("\nclass ").flat_map(|part| part.split("\ndef "));
        let hides = |declaration: &&str| {
            declaration.contains("Prop:$")
                || declaration.lines().next().unwrap().contains("LLVM_IntArithmeticOpWithOverflowFlag<")
                || declaration.lines().next().unwrap().contains("LLVM_CastOpWithOverflowFlag<")
        };
        hiding.extend(
            declarations.filter(hides).map(|declaration| declaration.split([' ', '<']).next().unwrap().to_string()),
        );
    }
    hiding.retain(|name| !name.ends_with("WithOverflowFlag"));
    assert_eq!(hiding, ["Add", "Sub", "Mul", "Shl", "GEP", "Trunc"].map(|name| format!("LLVM_{name}Op")));
}

#[test]
fn merging_respects_conflicting_writes() {
    let load = |name| {
        let op = "nvvm.ldmatrix %s {num = 1 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> i32";
        used(name, op, "i32")
    };
    let around = |between: &str| left(&format!("{} {between} {}", load("a"), load("b")), "nvvm.ldmatrix");
    assert_eq!(around("llvm.store %x, %g : f64, !llvm.ptr<1>"), 1);
    assert_eq!(around("llvm.store %x, %s : f64, !llvm.ptr<3>"), 2);
    assert_eq!(around("scf.if %c { llvm.store %x, %s : f64, !llvm.ptr<3> }"), 2);
    assert_eq!(around("nvvm.barrier0"), 2);
    assert_eq!(around("llvm.call @opaque() : () -> ()"), 2);
}

#[test]
fn a_convergent_op_is_merged_only_in_its_block_and_takes_its_guards_along() {
    let op = "nvvm.mma.sync A[%x] B[%x] C[%x, %x] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>";
    let mma = |name| used(name, op, "!llvm.struct<(f64, f64)>");
    let counts = |body: String| {
        ["nvvm.mma.sync", "llvm.call @llvm.sideeffect", "llvm.inline_asm"].map(|needle| left(&body, needle))
    };
    assert_eq!(counts(mma("a") + &mma("b")), [1, 2, 2]);
    assert_eq!(counts(format!("{} scf.if %c {{ {} }}", mma("a"), mma("b"))), [2, 4, 4]);
    assert_eq!(
        counts(format!("%unused = {op} %part = llvm.extractvalue %unused[1] : !llvm.struct<(f64, f64)>")),
        [0, 0, 0]
    );
}

#[test]
fn the_pure_ops_that_mlir_misses_are_merged() {
    let context = context();
    let mut missed = 0;
    for op in OPS {
        let variant = test_classes(op).remove(0);
        let native = op.lowerings.iter().find(|lowering| {
            matches!(lowering.form, Form::Dialect { .. }) && variant.holds(&lowering.when) == Some(true)
        });
        let Some(lowering) = native.filter(|lowering| {
            op.effects().is_pure()
                && (!lowering.built || [Lack::Cse, Lack::Merging].iter().any(|lack| variant.lacks(lowering, *lack)))
        }) else {
            continue;
        };
        let Form::Dialect { name, .. } = lowering.form else { unreachable!() };
        let text = module_text(&Test::in_form(&variant, &lowering.form).unwrap().kernels()[..1]);
        let count = |ir: &str| ir.matches(&format!("{name} ")).count() + ir.matches(&format!("{name}(")).count();
        assert_eq!(count(&TOOLS.llvm_tool("mlir-opt", &["--cse"], &text).unwrap()), 2, "{name}");
        let mut module = Module::parse(&context, &text).unwrap();
        optimise(&context, &mut module);
        assert_eq!(count(&module.as_operation().to_string()), 1, "{name}");
        missed += 1;
    }
    assert_eq!(missed, 40);
}

/// Builds one statement for each choice. Each op's line is its own number.
fn random_block<'c: 'a, 'a>(
    outer: &Cursor<'c, 'a>,
    p: &[Value<'c, 'a>],
    mut words: Vec<Value<'c, 'a>>,
    choices: &mut dyn Iterator<Item = (usize, (u8, usize))>,
) -> Result<()> {
    while let Some((line, (choice, pick))) = choices.next() {
        let b = &outer.at_ref(outer.block(), Location::new(outer.builder().context(), "random", line, 1));
        let word = words[pick % words.len()];
        match choice {
            0 => words.push(b.tid_x().build()?.into()),
            1 => words.push(b.clock().build()?.into()),
            2 => words.push(b.smid().build()?.into()),
            3 => words.push(b.ldg(p[0], Scalar::U32).build()?),
            4 | 5 => words.push(b.ldmatrix(p[1], 1).build()?[0].into()),
            6 => words.push(b.movmatrix(word).build()?.into()),
            7 => words.push(b.shfl_sync(-1, word, 1, 31, ShflKind::Idx).build()?.res),
            8 => words.push(b.mul24(word, word, Signedness::Signed).build()?),
            9 => b.stmatrix(p[1], &[word]).build()?,
            10 => b.sync_threads().build()?,
            11 | 12 => keep(b, word, p[pick % 2]),
            13 => when(b, p[2], |b| random_block(b, p, words.clone(), choices))?,
            _ => break,
        }
    }
    Ok(())
}

/// A trace of what a block observably does, in which each value is a hash of how it was computed.
fn trace<'c>(
    reader: &Reader<'c>,
    block: &[OperationRef<'c, '_>],
    values: &mut HashMap<usize, u64>,
    out: &mut Vec<(String, u64)>,
    writes: &mut usize,
) {
    use std::hash::{DefaultHasher, Hash, Hasher};
    for op in block {
        if let Ok(region) = op.region(0) {
            region.first_block().into_iter().for_each(|inner| trace(reader, &ops(inner), values, out, writes));
            continue;
        }
        let (effects, mut hasher) = (reader.effects(op), DefaultHasher::new());
        let says_what_it_does = |name: &Identifier| name.as_string_ref().as_str() != Ok(nvvm_model::plan::BLOCK_TAG);
        op.attributes()
            .filter(|(name, _)| says_what_it_does(name))
            .for_each(|(_, value)| value.to_string().hash(&mut hasher));
        op.name().as_string_ref().as_str().unwrap().hash(&mut hasher);
        op.operands().for_each(|operand| values.get(&(operand.to_raw().ptr as usize)).hash(&mut hasher));
        effects.reads(Resource::Shared).then_some(*writes).hash(&mut hasher);
        let observable = !effects.is_removable() && effects != EffectSet::UNKNOWN;
        if observable {
            op.location().to_string().hash(&mut hasher);
            out.push((op.location().to_string(), hasher.finish()));
            *writes += usize::from(effects.writes(Resource::Shared));
        }
        values.extend(op.results().map(|result| (result.to_raw().ptr as usize, hasher.finish())));
    }
}

fn observed(module: &GpuModule) -> Vec<(String, u64)> {
    let (reader, mut out) = (Reader::new(&registry()), Vec::new());
    trace(&reader, &ops(module.module().body()), &mut HashMap::new(), &mut out, &mut 0);
    out
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_volatile_or_writing_op_is_lost_reordered_or_given_another_value(choices in prop::collection::vec((0..15_u8, 0..64_usize), 1..60)) {
        let context = context();
        let built = kernel(&context, "sm_90", &["!llvm.ptr<1>", "!llvm.ptr<3>", "i1", "i32"], |b, p| {
            let mut choices = choices.iter().copied().enumerate().peekable();
            while choices.peek().is_some() {
                random_block(b, p, vec![p[3]], &mut choices)?;
            }
            Ok(())
        });
        let mut module = built.unwrap();
        let before = observed(&module);
        optimise(&context, module.module_mut());
        prop_assert_eq!(observed(&module), before);
        // Every op that is left still has its guards, and no guard is left without its op.
        prop_assert_eq!(harden(module.module_mut(), &registry()).unwrap(), 0);
        let ir = module.to_string();
        let guarded = ["movmatrix", "nvvm.ldmatrix", "nvvm.stmatrix"].map(|name| ir.matches(name).count());
        prop_assert!(ir.matches("llvm.call @llvm.sideeffect").count() <= 2 * guarded.iter().sum::<usize>());
    }
}
