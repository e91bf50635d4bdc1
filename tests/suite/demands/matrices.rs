//! Descriptors agree with the product that they are given to.

use super::{module, ptx_of, refused};
use nvvm_ops::{
    BlockScaleKind::*, CtaGroup::*, MatrixDescriptor, ScaleBlock::*, Swizzle, Tcgen05Input::*,
    Tcgen05Instruction as Plain, Tcgen05Kind as Family, Tcgen05Scale::*, Tcgen05ScaledInstruction as Scaled,
    TmemCopyShape, context, kernel::*,
};

const TENSOR: &str = "!llvm.ptr<6>";
const SHARED: &str = "!llvm.ptr<3>";

#[test]
fn a_matrix_is_described_for_its_own_generation() {
    let [old, new] =
        [MatrixDescriptor::wgmma, MatrixDescriptor::tcgen05].map(|new| new(16, 1024, Swizzle::Bytes128).unwrap());
    let context = context();
    let module = module(&context, "sm_100a");
    let product = module.function("product").signature::<(Ptr<Tensor>, I64), ()>().body(|b, (sums, matrix)| {
        let shape = Plain::new(128, 64, F16, F16, ty::F32)?;
        b.tcgen05_mma(sums, matrix, b.add(matrix, 2)?, shape, true, Family::F16).build()
    });
    let product = product.unwrap();
    let built = module.kernel("k").params::<(Ptr<Tensor>, Ptr<Shared>)>().body(|b, (sums, tile)| {
        let (old, new) = (b.descriptor(tile, old)?, b.descriptor(tile, new)?);
        let help = "use `MatrixDescriptor::tcgen05`";
        refused(b.tcgen05_mma(sums, new, b.add(old, 2)?, 0, true, Family::F16).build(), help);
        refused(b.tcgen05_cp(sums, old, TmemCopyShape::S128x256b).build(), help);
        refused(b.invoke(&product, (sums, old)), help);
        b.invoke(&product, (sums, new))
    });
    built.unwrap();
    ptx_of("sm_90a", &[SHARED], |b, p| {
        let (old, new) = (b.descriptor(p[0], old)?, b.descriptor(p[0], new)?);
        let product = b.wgmma_mma_async(b.pack(&[0.0_f32; 4])?, new, old, 8, ty::F16, ty::F16, ty::F32);
        refused(product.start(), "use `MatrixDescriptor::wgmma`");
        Ok(())
    });
}

#[test]
fn a_transposed_matrix_is_in_shared_memory_with_the_right_swizzle() {
    ptx_of("sm_100a", &[TENSOR, SHARED], |b, p| {
        let matrix = |swizzle| b.descriptor(p[1], MatrixDescriptor::tcgen05(16, 1024, swizzle)?);
        let (whole, pieces) = (matrix(Swizzle::Bytes128)?.value(), matrix(Swizzle::Bytes128Atom32)?.value());
        let product = |left, right, input, family, (a, across): (bool, bool)| {
            let shape = Plain::new(128, 64, input, input, ty::F32)?.transpose(a, across)?;
            b.tcgen05_mma(p[0], left, right, shape, true, family).build()
        };
        refused(product(p[0], whole, F16, Family::F16, (true, false)), "in tensor memory cannot be transposed");
        refused(product(whole, whole, Tf32, Family::Tf32, (false, true)), "needs `Swizzle::Bytes128Atom32`");
        refused(product(pieces, whole, F16, Family::F16, (true, true)), "only `tf32`");
        product(p[0], whole, F16, Family::F16, (false, true))?;
        product(whole, pieces, Tf32, Family::Tf32, (false, true))?;
        [E2m1, E2m3, E3m2].into_iter().try_for_each(|input| product(whole, whole, input, Family::F8f6f4, (true, true)))
    });
}

#[test]
fn small_elements_have_one_sparsity_selector() {
    for input in [E4m3, E2m1] {
        refused(Plain::new(128, 64, input, input, ty::F32).unwrap().sparse(3), "`selector` = 3");
    }
    refused(Plain::new(128, 64, U8, S8, ty::I32).unwrap().sparse(1), "`selector` = 1");
    ptx_of("sm_100a", &[TENSOR, "i64"], |b, p| {
        let bits = Plain::new(128, 64, E4m3, E4m3, ty::F32)?.sparse(0)?.bits();
        let product =
            |bits: u32| b.tcgen05_mma_sp(p[0], p[1], p[1], b.constant(bits)?, true, p[0], Family::F8f6f4).build();
        refused(product(bits | 1), "selector is 0");
        refused(product(bits | 8), "only `i8` can saturate");
        product(bits)?;
        b.tcgen05_mma_sp(p[0], p[1], p[1], Plain::new(128, 64, F16, F16, ty::F32)?.sparse(1)?, true, p[0], Family::F16)
            .build()
    });
}

#[test]
fn factor_offsets_follow_k_and_the_block() {
    let allowed: [(u32, _, &[u32]); 6] = [
        (64, Block32, &[0, 2]),
        (64, Block16, &[0]),
        (96, Block32, &[0, 1, 2, 3]),
        (96, Block16, &[0, 2]),
        (128, Block32, &[0]),
        (128, Block16, &[0]),
    ];
    ptx_of("sm_107a", &[TENSOR, "i64"], |b, p| {
        for (k, block, offsets) in allowed {
            for (left, right) in (0..4).flat_map(|offset| [(offset, 0), (0, offset)]) {
                let shape = Scaled::mxf4(256, 64, Ue8m0)?.factor_offsets(left, right)?.k(k)?;
                let product = b.tcgen05_mma_block_scale(p[0], p[1], p[1], shape, true, p[0], p[0], Mxf4nvf4);
                match product.group(Cta2).block(block).build() {
                    outcome if offsets.contains(&(left + right)) => outcome?,
                    outcome => refused(outcome, "a factor offset is"),
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_longer_k_needs_the_full_m_of_its_group() {
    // ptxas takes only one group in a kernel.
    for group in [Cta1, Cta2] {
        ptx_of("sm_107a", &[TENSOR, "i64"], |b, p| {
            let scaled = |shape: Scaled, kind, group| {
                b.tcgen05_mma_block_scale(p[0], p[1], p[1], shape, true, p[0], p[0], kind).group(group).build()
            };
            let plain = |m, group| {
                let shape = Plain::new(m, 64, E4m3, E5m2, ty::F32)?.double_k()?;
                b.tcgen05_mma(p[0], p[1], p[1], shape, true, Family::F8f6f4).group(group).build()
            };
            let (nibbles, bytes) = (|m, k| Scaled::mxf4(m, 64, Ue8m0)?.k(k), |m| Scaled::mxf8f6f4(m, 64, E2m1, E4m3));
            refused(plain(64, Cta1), "with a longer K");
            refused(plain(128, Cta2), "with a longer K");
            refused(scaled(nibbles(128, 96)?, Mxf4, Cta2), "with a longer K");
            refused(scaled(bytes(128)?.k(64)?, Mxf8f6f4, Cta2), "with a longer K");
            refused(scaled(nibbles(128, 128)?, Mxf4, Cta1), "a K of 128");
            refused(scaled(bytes(128)?.transpose(true, false)?.k(64)?, Mxf8f6f4, Cta1), "with a K of 64");
            if group == Cta1 {
                scaled(bytes(128)?.transpose(true, true)?, Mxf8f6f4, Cta1)?;
                scaled(nibbles(128, 96)?, Mxf4, Cta1).and(plain(128, Cta1))
            } else {
                scaled(nibbles(256, 128)?, Mxf4, Cta2).and(plain(256, Cta2))
            }
        });
    }
    ptx_of("sm_103a", &[TENSOR, "i64"], |b, p| {
        let shape = Scaled::mxf4(128, 64, Ue8m0)?.k(96)?.sparse(b.builder().target());
        let product = b.tcgen05_mma_sp_block_scale(p[0], p[1], p[1], shape, true, p[0], p[0], p[0], Mxf4);
        refused(product.build(), "only on sm_107");
        Ok(())
    });
}
