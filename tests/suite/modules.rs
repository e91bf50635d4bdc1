//! Modules, functions, shared memory, descriptors and the path to PTX.

use crate::by_hand::{apply, load, store};
use crate::support::{keep, kernel, target};
use nvvm_ops::{
    kind::*,
    melior::{
        dialect::{arith, llvm},
        ir::{Block, BlockLike, Location, RegionLike, operation::OperationLike},
    },
    prelude::*,
    *,
};

#[test]
fn launch_bounds_shared_memory_and_calls_reach_the_ptx() {
    let context = context();
    let module = GpuModule::new(&context, &registry(), target("sm_90")).unwrap();
    let (fixed, sized_at_launch) =
        (module.shared_memory("fixed", 64, 16).unwrap(), module.dynamic_shared_memory("rest", 128).unwrap());
    let double = module
        .function("double")
        .param::<I32>()
        .returns::<I32>()
        .body(|b, p| apply(b, arith::addi, p[0], p[0]).map(Some))
        .unwrap();
    assert!(!double.is_convergent());
    let bounded = module
        .kernel("k")
        .max_threads([64, 2, 1])
        .min_blocks(2)
        .cluster([2, 1, 1])
        .param::<Ptr<Global>>()
        .grid_constant(16, 8);
    let built = bounded.body(|b, p| {
        for memory in [&fixed, &sized_at_launch] {
            store(b, load::<I32>(b, p[1])?, b.address_of(memory)?.into());
            b.sync_threads().build()?;
            keep(b, b.call(&double, &[load::<I32>(b, b.address_of(memory)?.into())?])?.unwrap(), p[0]);
        }
        assert!(b.call(&double, &[p[0]]).unwrap_err().to_string().contains("it takes (i32)"));
        Ok(())
    });
    built.unwrap();
    module.kernel("lean").threads([32, 1, 1]).max_registers(40).body(|_, _| Ok(())).unwrap();
    let ptx = module.compile_to_ptx().unwrap();
    let expected = [
        ".maxntid 64, 2, 1",
        ".minnctapersm 2",
        ".reqnctapercluster 2, 1, 1",
        ".reqntid 32",
        ".maxnreg 40",
        ".shared .align 16 ",
        ".extern .shared .align 128 .b8 rest[]",
    ];
    expected.iter().for_each(|text| assert!(ptx.contains(text), "{text}:\n{ptx}"));
    assert_eq!(assemble(&ptx, target("sm_90")).unwrap().bytes[..4], *b"\x7fELF");
}

#[test]
fn a_bad_declaration_is_refused_and_leaves_the_module_as_it_was() {
    let context = context();
    let module = GpuModule::new(&context, &registry(), target("sm_80")).unwrap();
    module.shared_memory("taken", 4, 4).unwrap();
    let before = module.to_string();
    let empty = |kernel: KernelBuilder| kernel.body(|_, _| Ok(()));
    let refused = [
        (empty(module.kernel("taken")), ErrorKind::Argument, "already has something named `taken`"),
        (empty(module.kernel("a\"b")), ErrorKind::Argument, "cannot name anything in PTX"),
        (empty(module.kernel("k").threads([64, 64, 1])), ErrorKind::Argument, "[64, 64, 1]"),
        (empty(module.kernel("k").cluster([2, 1, 1])), ErrorKind::Target, "sm_80"),
        (empty(module.kernel("k").grid_constant(128, 3)), ErrorKind::Argument, "cannot be aligned to 3"),
        (module.kernel("k").body(|b, _| b.elect_sync().build().map(drop)), ErrorKind::Target, "not available on sm_80"),
        (module.kernel("k").body(|_, _| Err(Error::custom("the caller's own"))), ErrorKind::Custom, "the caller's own"),
        (module.function("f").returns::<I32>().body(|_, _| Ok(None)).map(drop), ErrorKind::Argument, "returns nothing"),
        (module.shared_memory("large", 1 << 20, 4).map(drop), ErrorKind::Argument, "cannot have 1048576 bytes"),
    ];
    for (outcome, kind, words) in refused {
        let error = outcome.unwrap_err();
        assert!(error.kind() == kind && error.message().contains(words), "{words}: {error}");
    }
    assert_eq!(module.to_string(), before);
    empty(module.kernel("k")).unwrap();
}

#[test]
fn what_aborts_llvm_is_an_error_with_a_location() {
    let context = context();
    let text = "\nllvm.func @k(%out: !llvm.ptr<1>) attributes {nvvm.kernel} {
        %r = llvm.inline_asm has_side_effects \"mov.b32 $0, $7;\", \"=r\" : () -> i32
        llvm.store %r, %out : i32, !llvm.ptr<1>
        llvm.return }
        llvm.func @other(%out: !llvm.ptr<1>) attributes {nvvm.kernel} {
        %r = llvm.call_intrinsic \"llvm.amdgcn.workitem.id.x\"() : () -> i32
        llvm.store %r, %out : i32, !llvm.ptr<1>
        llvm.return }";
    let module = parse_module(&context, text, "bad.mlir").unwrap();
    let error = compile_to_ptx(&module, &registry(), Some(target("sm_80"))).unwrap_err();
    assert!(
        error.message().starts_with("LLVM cannot compile this for sm_80")
            && error.location().unwrap().file == "bad.mlir",
        "{error}"
    );
}

#[test]
fn ir_that_does_not_verify_is_an_error_at_its_own_location() {
    let context = context();
    let module = kernel(&context, "sm_80", &["i32", "f32"], |b, p| {
        b.block().append_operation(arith::addi(p[0], p[1], Location::new(&context, "user.src", 12, 5)));
        Ok(())
    });
    assert!(module.unwrap().compile_to_ptx().unwrap_err().to_string().starts_with("user.src:12:5: "));
}

#[test]
fn guards_built_in_a_detached_block_are_declared_later() {
    let context = context();
    let location = Location::unknown(&context);
    let mut module = parse_module(&context, "llvm.func @k() { llvm.return }", "empty.mlir").unwrap();
    let (builder, block) = (Builder::new(&context, target("sm_80")), Block::new(&[]));
    let b = builder.at(&block, location);
    b.movmatrix(b.constant(1).unwrap()).build().unwrap();
    block.append_operation(llvm::r#return(None, location));
    module.body().first_operation().unwrap().region(0).unwrap().append_block(block);
    assert!(!module.as_operation().to_string().contains("llvm.func @llvm.sideeffect"));
    builder.declare_guards(&mut module).unwrap();
    assert!(module.as_operation().to_string().contains("llvm.func @llvm.sideeffect") && module.as_operation().verify());
}

#[test]
fn descriptors_have_the_bits_that_the_hardware_reads() {
    assert_eq!(MatrixDescriptor::wgmma(128, 256, Swizzle::None).unwrap().bits(), 68_720_001_024);
    assert_eq!(MatrixDescriptor::wgmma(16, 1024, Swizzle::Bytes128).unwrap().bits(), 0x4000_0040_0001_0000);
    assert_eq!(MatrixDescriptor::tcgen05(128, 256, Swizzle::None).unwrap().bits(), 70_437_464_178_688);
    let instruction = |a, d| Tcgen05Instruction::new(128, 8, a, a, d);
    assert_eq!(instruction(Tcgen05Input::F16, Tcgen05Output::F32).unwrap().bits(), 134_348_816);
    let mixed = instruction(Tcgen05Input::S8, Tcgen05Output::F32).unwrap_err();
    assert!(mixed.kind() == ErrorKind::Argument && mixed.message().contains("cannot accumulate as F32"), "{mixed}");
    assert_eq!(MatrixDescriptor::wgmma(8, 16, Swizzle::None).unwrap_err().field(), Some("leading"));
}
