//! The descriptors of matrices and of tcgen05 products.

use crate::{
    support::{kernel, target},
    tensor::assert_refused,
};
use nvvm_ops::{
    ErrorKind::{Argument, Target},
    Tcgen05Input::*,
    Tcgen05Output as Out,
    melior::{
        dialect::llvm,
        ir::{BlockLike, Value, r#type::IntegerType},
    },
    prelude::*,
    *,
};

const PRODUCT: [&str; 2] = ["!llvm.ptr<6>", "i64"];

fn instruction(m: u32, n: u32, input: Tcgen05Input) -> Result<Tcgen05Instruction> {
    Tcgen05Instruction::new(m, n, input, input, if matches!(input, U8 | S8 | Ti16) { Out::S32 } else { Out::F32 })
}

#[test]
fn a_shape_that_no_product_has_is_refused() {
    for (m, n, input) in [(256, 24, F16), (128, 40, S8), (256, 48, U8), (32, 8, F16), (128, 24, Ti16), (64, 0, F16)] {
        assert_refused(instruction(m, n, input), Argument, &format!("`n` = {n}"));
    }
    for (m, n, input) in [(256, 16, F16), (128, 24, S8), (64, 48, S8), (256, 32, U8), (32, 256, F16), (64, 8, Ti16)] {
        assert_eq!(instruction(m, n, input).unwrap().bits() >> 17, n >> 3 | m << 3);
    }
    assert_refused(instruction(32, 256, F16).unwrap().sparse(0), Argument, "`n` = 256");
    assert_refused(instruction(128, 8, F16).unwrap().double_k(), Argument, "double K");
}

#[test]
fn an_option_that_the_types_forbid_is_refused_at_once() {
    let of = |input| instruction(64, 24, input).unwrap();
    assert_refused(of(S8).negate(false, true), Argument, "cannot negate");
    assert_refused(of(F16).saturate(), Argument, "cannot saturate");
    assert_refused(of(Ti16).transpose(true, false), Argument, "transpose A");
    assert_refused(of(E3m2).transpose(false, true), Argument, "`n` = 24");
    assert_refused(of(E4m3).transpose(false, true), Argument, "`n` = 24");
    let valid = of(S8).saturate().unwrap().transpose(true, false).unwrap().negate(false, false).unwrap();
    assert_eq!(valid.bits(), of(S8).bits() | 1 << 3 | 1 << 15);
}

#[test]
fn a_descriptor_must_fit_its_product() {
    let context = context();
    let built = kernel(&context, "sm_100a", &PRODUCT, |b, p| {
        let product = |descriptor: Tcgen05Instruction, kind| b.tcgen05_mma(p[0], p[1], p[1], descriptor, true, kind);
        let (small, wide) = (instruction(128, 8, F16)?, instruction(256, 16, F16)?);
        assert_refused(product(wide, Tcgen05Kind::F16).build(), Argument, "128 or 256 for a pair");
        assert_refused(product(small, Tcgen05Kind::F16).group(CtaGroup::Cta2).build(), Argument, "multiple of 16");
        assert_refused(product(small, Tcgen05Kind::Tf32).build(), Argument, "not of this kind");
        assert_refused(product(small.sparse(0)?, Tcgen05Kind::F16).build(), Argument, "`sparse` exactly");
        let stationary = b.tcgen05_mma_ws(p[0], p[1], p[1], small, true, Tcgen05Kind::F16).build();
        assert_refused(stationary, Argument, "stationary weights");
        let deep = instruction(128, 16, E4m3)?.double_k()?;
        assert_refused(product(deep, Tcgen05Kind::F8f6f4).build(), Target, "sm_107");
        product(wide, Tcgen05Kind::F16).group(CtaGroup::Cta2).build()
    });
    built.unwrap();
}

#[test]
fn a_block_scaled_descriptor_has_the_bits_that_the_hardware_reads() {
    use Tcgen05ScaledInstruction as Scaled;
    let bytes = Scaled::mxf8f6f4(128, 256, E5m2, E2m1).unwrap();
    assert_eq!(bytes.bits(), 0x08c0_1480);
    assert_eq!(bytes.factor_offsets(3, 1).unwrap().negate(false, true).bits(), 0x68c0_5490);
    let nibbles = Scaled::mxf4(256, 16, Tcgen05Scale::Ue4m3).unwrap();
    assert_eq!(nibbles.bits(), 0x1004_0480);
    assert_eq!([96, 128].map(|k| nibbles.k(k).unwrap().bits()), [0x9004_0480, 0x1004_0488]);
    assert_eq!(["sm_100a", "sm_107a"].map(|gpu| nibbles.sparse(target(gpu)).bits()), [0x1004_0484, 0x1004_1484]);

    assert_refused(Scaled::mxf4(64, 8, Tcgen05Scale::Ue8m0), Argument, "`m` = 64");
    assert_refused(Scaled::mxf8f6f4(128, 8, E4m3, F16), Argument, "`b` = F16");
    assert_refused(nibbles.factor_offsets(4, 0), Argument, "`a` = 4");
    assert_refused(nibbles.transpose(true, false), Argument, "transpose A");

    let context = context();
    let built = kernel(&context, "sm_100a", &PRODUCT, |b, p| {
        let product = |descriptor: Scaled, kind| {
            b.tcgen05_mma_block_scale(p[0], p[1], p[1], descriptor, true, p[0], p[0], kind).group(CtaGroup::Cta2)
        };
        assert_refused(product(nibbles, BlockScaleKind::Mxf4).build(), Argument, "not of this kind");
        assert_refused(
            product(nibbles, BlockScaleKind::Mxf4nvf4).build(),
            Target,
            "on sm_100a it needs `block` = block16",
        );
        let nvfp4 = |descriptor| product(descriptor, BlockScaleKind::Mxf4nvf4).block(ScaleBlock::Block16).build();
        assert_refused(nvfp4(nibbles.k(96)?), Target, "sm_103a");
        nvfp4(nibbles)?;
        product(bytes, BlockScaleKind::Mxf8f6f4).build()
    });
    assert!(built.unwrap().compile_to_ptx().unwrap().contains(&nibbles.bits().to_string()));
}

#[test]
fn only_tcgen05_swizzles_in_pieces_of_32_bytes() {
    assert_eq!(MatrixDescriptor::tcgen05(0, 0, Swizzle::Bytes128Atom32).unwrap().bits(), 1 << 61 | 1 << 46);
    assert_refused(MatrixDescriptor::wgmma(0, 0, Swizzle::Bytes128Atom32), Argument, "`swizzle`");
}

/// A shared pointer some bytes further on.
fn offset<'c, 'a>(b: &Cursor<'c, 'a>, base: Value<'c, 'a>, bytes: Value<'c, 'a>) -> Value<'c, 'a> {
    let context = b.builder().context();
    let (byte, pointer) = (IntegerType::new(context, 8).into(), llvm::r#type::pointer(context, 3));
    let op = llvm::get_element_ptr_dynamic(context, base, &[bytes], byte, pointer, b.location());
    b.block().append_operation(op).result(0).unwrap().into()
}

#[test]
fn a_swizzled_matrix_needs_an_aligned_buffer() {
    let context = context();
    for (swizzle, needed) in [(Swizzle::Bytes32, 256), (Swizzle::Bytes64, 512), (Swizzle::Bytes128, 1024)] {
        let module = GpuModule::new(&context, &registry(), target("sm_90a")).unwrap();
        let loose = module.dynamic_shared_memory("loose", needed / 2).unwrap();
        let aligned = module.shared_memory("aligned", 4096, needed).unwrap();
        let layout = MatrixDescriptor::wgmma(16, 1024, swizzle).unwrap();
        let built = module.kernel("k").param::<kind::I32>().body(|b, p| {
            let (loose, step) = (b.address_of(&loose)?.into(), b.constant(32)?.into());
            let help = format!("alignment of {needed}");
            assert_refused(b.descriptor(loose, layout), Argument, &help);
            assert_refused(b.descriptor(offset(b, loose, step), layout), Argument, &help);
            b.descriptor(offset(b, loose, p[0]), layout)?;
            b.descriptor(offset(b, b.address_of(&aligned)?.into(), step), layout).map(drop)
        });
        built.unwrap();
    }
}
