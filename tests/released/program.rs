//! A user's program, written from the docs alone.

use nvvm_ops::{Effects, IntTest, Lower, ShflKind, TmemAccess, TmemShape, kernel::*};

mod my_ops {
    nvvm_ops::opdefs!("released/language-1/sample.ops");
}

use my_ops::prelude::*;

#[derive(Effects, Lower)]
pub enum Inst {
    #[nvvm(shfl_sync)]
    Shuffle { kind: ShflKind, mask: usize, value: usize, offset: usize, clamp: usize },
}

pub fn sums() -> Result<String> {
    let context = nvvm_ops::context();
    let module = GpuModule::new(&context, &nvvm_ops::registry().with(my_ops::OPS), "sm_100a".parse()?)?;
    let square = module.function("square").signature::<F32, F32>().body(|b, x| b.mul(x, x))?;
    let scratch = module.shared_memory("scratch", 128, 16)?;

    let kernel = module.kernel("sums").threads([32, 1, 1]).params::<(Ptr<Global>, Ptr<Tensor>, I32)>();
    kernel.body(|b, (values, tensor, count)| {
        let lane = b.tid_x().range(0..32).build()?;
        let sum = b.for_(lane, count, 32).fold(0.0_f32, |b, index, sum| {
            b.add(sum, b.invoke(&square, b.load(b.element(values, index, ty::F32)?, ty::F32)?)?)
        })?;
        b.store(b.element(b.address_of(&scratch)?, lane, ty::F32)?, sum)?;

        let operands = [b.constant(-1)?.value(), sum.value(), b.constant(16)?.value(), b.constant(31)?.value()];
        let shuffle = Inst::Shuffle { kind: ShflKind::Bfly, mask: 0, value: 1, offset: 2, clamp: 3 };
        assert!(shuffle.is_convergent());
        let other = shuffle.lower(b, |id| operands[*id])?.unwrap_or_default()[0];

        let row = b.tcgen05_ld(tensor, TmemShape::S32x32b, 1).start()?;
        let row = b.tcgen05_wait(TmemAccess::Load).release(row)?;
        b.if_(b.icmp(lane, 0, IntTest::Eq)?, |b| {
            b.store(values, other)?;
            b.store(b.offset(values, 4)?, b.rotate(row, 8).turn(my_ops::Turn::Right).build()?)
        })
    })?;
    module.compile_to_ptx()
}
