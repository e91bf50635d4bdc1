//! A fragment's registers hold the elements that its op reads.

use super::{GLOBAL, ptx_of, refused, stored};
use crate::support::keep;
use nvvm_ops::{MmaShape::*, MmaType, kernel::*, ops::MmaSync};

#[test]
fn every_element_is_filled() {
    let ptx = ptx_of("sm_89", &[GLOBAL], |b, p| {
        let parts = |shape, input: MmaType, sum: MmaType| MmaSync::fragments(shape, input, input, sum, sum).unwrap();
        let [halves, tf32, fp8] = [(M16n8k16, MmaType::Bf16), (M16n8k8, MmaType::Tf32), (M16n8k32, MmaType::E4m3)]
            .map(|(shape, input)| parts(shape, input, MmaType::F32));
        let [bytes, nibbles, bits] = [(M16n8k32, MmaType::S8), (M16n8k32, MmaType::U4), (M16n8k128, MmaType::B1)]
            .map(|(shape, input)| parts(shape, input, MmaType::S32));
        let registers = [
            b.filled(halves.a, 1.0)?,
            b.filled(halves.b, b.convert(2.0_f32, ty::BF16)?)?,
            b.filled(halves.a, 0)?,
            b.filled(tf32.a, 0.1)?,
            b.filled(fp8.b, 0.0)?,
            b.filled(bytes.a, -2)?,
            b.filled(bytes.b, b.constant(3_i8)?)?,
            b.filled(nibbles.b, 5)?,
            b.filled(bits.a, 1)?,
            b.filled(bytes.c, 7)?,
        ];
        registers.iter().for_each(|registers| keep(b, registers[0], p[0]));
        refused(b.filled(halves.a, 1), "fits bf16");
        refused(b.filled(bytes.a, 200), "fits s8");
        refused(b.filled(nibbles.a, 1.0), "fits u4");
        refused(b.filled(fp8.a, 1.0), "a whole register's bits");
        Ok(())
    });
    let words: Vec<u32> = stored(&ptx).into_iter().map(|word| word as u32).collect();
    assert_eq!(words, [0x3f80_3f80, 0x4000_4000, 0, 0x3dcc_c000, 0, 0xfefe_fefe, 0x0303_0303, 0x5555_5555, !0, 7]);
}

#[test]
fn words_of_one_type_go_into_no_product_of_another() {
    ptx_of("sm_90a", &["f32", "i32", "i64", "i1"], |b, p| {
        let (halves, brains) = (b.words(&[p[0]; 8], ty::F16)?, b.words(&[p[0]; 8], ty::BF16)?);
        let bytes = b.words(&[p[1]; 16], ty::I8)?;
        let product = |a: &[_], right: &[_], shape, input: MmaType| {
            b.mma_sync(a, &right[..2], &[p[0]; 4], shape, input, input, ty::F32).build().map(drop)
        };
        refused(product(&brains, &halves, M16n8k16, MmaType::F16), "`a` packed from bf16, since it holds f16");
        refused(product(&brains, &halves, M16n8k16, MmaType::Bf16), "`b` packed from f16");
        refused(product(&halves, &halves, M16n8k8, MmaType::Tf32), "since it holds tf32");
        refused(product(&bytes, &halves, M16n8k16, MmaType::F16), "packed from i8");
        let chosen = b.if_else(p[3], |_| Ok(halves.clone()), |_| Ok(brains.clone()))?;
        refused(product(&chosen, &halves, M16n8k16, MmaType::F16), "packed from bf16");
        let warpgroup = b.wgmma_mma_async(b.pack(&[p[0]; 4])?, b.pack(&brains)?, p[2], 8, ty::F16, ty::F16, ty::F32);
        refused(warpgroup.start(), "packed from bf16");

        product(&halves, &halves, M16n8k16, MmaType::F16)?;
        product(&brains, &brains, M16n8k16, MmaType::Bf16)?;
        product(&bytes, &bytes, M16n8k32, MmaType::E4m3)
    });
}
