//! A ring of stages in shared memory, through which a thread that loads feeds those that multiply.

use nvvm_ops::{Proxy, SharedMemory, Swizzle, kernel::*};

type SharedPtr<'c, 'a> = Typed<'c, 'a, Ptr<Shared>>;

/// The stages, which fill the dynamic shared memory, and each one's two barriers.
pub struct RingMemory {
    parts: [SharedMemory; 3],
    count: u32,
    stage_bytes: u32,
}

/// The same, inside a kernel.
pub struct Ring<'c, 'a> {
    stages: SharedPtr<'c, 'a>,
    full: SharedPtr<'c, 'a>,
    free: SharedPtr<'c, 'a>,
    count: u32,
    stage_bytes: u32,
}

/// The stage that one step uses.
pub struct Stage<'c, 'a> {
    pub memory: SharedPtr<'c, 'a>,
    pub full: SharedPtr<'c, 'a>,
    pub free: SharedPtr<'c, 'a>,
    /// Flips each time round the ring.
    pub parity: Typed<'c, 'a, I32>,
}

impl RingMemory {
    pub fn new(module: &GpuModule, count: u32, stage_bytes: u32) -> Result<Self> {
        let stages = module.dynamic_shared_memory("stages", Swizzle::Bytes128.alignment())?;
        let parts = [stages, module.shared_memory("full", 8 * count, 8)?, module.shared_memory("free", 8 * count, 8)?];
        Ok(Self { parts, count, stage_bytes })
    }

    pub fn at<'c, 'a>(&self, b: &Cursor<'c, 'a>) -> Result<Ring<'c, 'a>> {
        let [stages, full, free] = self.parts.each_ref().map(|part| b.address_of(part));
        Ok(Ring { stages: stages?, full: full?, free: free?, count: self.count, stage_bytes: self.stage_bytes })
    }
}

impl<'c: 'a, 'a> Ring<'c, 'a> {
    /// One thread runs it. A stage is full after one arrival and its bytes, and free after `readers` arrivals.
    pub fn initialise(&self, b: &Cursor<'c, 'a>, readers: u32) -> Result<()> {
        for index in 0..self.count {
            b.mbarrier_init(b.element(self.full, index, ty::I64)?, 1).build()?;
            b.mbarrier_init(b.element(self.free, index, ty::I64)?, readers).build()?;
        }
        b.fence_mbarrier_init().build()?;
        b.fence_proxy(Proxy::Async).build()
    }

    pub fn stage(&self, b: &Cursor<'c, 'a>, step: Typed<'c, 'a, I32>) -> Result<Stage<'c, 'a>> {
        let index = b.urem(step, self.count)?;
        Ok(Stage {
            memory: b.offset(self.stages, b.mul(index, self.stage_bytes)?)?,
            full: b.element(self.full, index, ty::I64)?,
            free: b.element(self.free, index, ty::I64)?,
            parity: b.and(b.udiv(step, self.count)?, 1)?,
        })
    }
}
