use nvvm_ops::{MmaType, TmemAccess, kernel::*, ops::WgmmaWait};

fn parameters(module: &GpuModule) -> Result<()> {
    module.kernel("wrong_space").params::<Ptr<Global>>().body(|b, out| b.tcgen05_alloc(out, 32).build())?;
    module.kernel("too_few").params::<(I32, I32, I32)>().body(|_, (_first, _second)| Ok(()))
}

fn branches<'c, 'a>(
    b: &Cursor<'c, 'a>,
    flag: Typed<'c, 'a, I1>,
    n: Typed<'c, 'a, I32>,
    x: Typed<'c, 'a, F32>,
) -> Result<()> {
    b.if_(n, |_| Ok(()))?;
    b.if_else(flag, |_| Ok(n), |_| Ok(x))?;
    Ok(())
}

fn loops<'c, 'a>(b: &Cursor<'c, 'a>, n: Typed<'c, 'a, I32>, x: Typed<'c, 'a, F32>) -> Result<()> {
    b.for_(0, x, 1).each(|_, _| Ok(()))?;
    b.for_(0, n, 1).fold([n; 2], |_, _, _| Ok([n; 3]))?;
    Ok(())
}

fn helpers(module: &GpuModule) -> Result<()> {
    module.function("wrong_result").signature::<I32, F32>().body(|_, n| Ok(n))?;
    let helper = module.function("helper").signature::<(I32, F32), ()>().body(|_, _| Ok(()))?;
    module.kernel("k").params::<(I32, F32)>().body(|b, (n, x)| b.invoke(&helper, (x, n)))
}

fn waits<'c, 'a>(b: &Cursor<'c, 'a>, zeros: Value<'c, 'a>, sums: PendingOn<'c, 'a, WgmmaWait>) -> Result<()> {
    b.tcgen05_wait(TmemAccess::Load).release(sums)?;
    b.wgmma_fence().release(sums)?;
    b.unpack(b.wgmma_wait(1).through(sums)?)?;
    b.for_(0, 4, 1).fold(zeros, |b, _, sums| {
        b.wgmma_mma_async(sums, 0_i64, 0_i64, 8, MmaType::F16, MmaType::F16, MmaType::F32).start()
    })?;
    Ok(())
}

fn main() {}
