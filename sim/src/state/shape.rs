//! The sizes of a launch. Blocks are numbered cluster by cluster.

use crate::{decode::Code, launch::Launch};
use nvvm_model::{
    Result,
    launch::{Interface, volume},
};

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub cluster: [u32; 3],
    pub has_clusters: bool,
    pub dynamic_shared: u32,
}

fn coordinates(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y]
}

impl Shape {
    /// Refuses a launch that does not fit the kernel.
    pub fn new(code: &Code, launch: &Launch) -> Result<Self> {
        let Code { name, sm, static_shared, settings, parameters, .. } = code;
        let interface = Interface { name, sm: *sm, static_shared: *static_shared, settings, parameters };
        interface.check(launch, &Vec::from_iter(launch.buffers.iter().map(|buffer| buffer.bytes.len())))?;
        let cluster = interface.cluster(launch);
        Ok(Self {
            grid: launch.grid,
            block: launch.block,
            cluster: cluster.unwrap_or([1; 3]),
            has_clusters: cluster.is_some(),
            dynamic_shared: launch.shared,
        })
    }

    pub fn threads(&self) -> u32 {
        volume(self.block) as u32
    }

    /// Of one block.
    pub fn warps(&self) -> u32 {
        self.threads().div_ceil(32)
    }

    pub fn blocks_in_cluster(&self) -> u32 {
        volume(self.cluster) as u32
    }

    pub fn clusters(&self) -> u32 {
        volume(self.grid) as u32 / self.blocks_in_cluster()
    }

    pub fn thread_index(&self, thread: u32) -> [u32; 3] {
        coordinates(thread, self.block)
    }

    pub fn block_index(&self, number: u32) -> [u32; 3] {
        let (cluster, rank) = (number / self.blocks_in_cluster(), number % self.blocks_in_cluster());
        let outer = coordinates(cluster, std::array::from_fn(|axis| self.grid[axis] / self.cluster[axis]));
        std::array::from_fn(|axis| outer[axis] * self.cluster[axis] + coordinates(rank, self.cluster)[axis])
    }
}
