//! The sizes of a launch. Blocks are numbered cluster by cluster.

use crate::{decode::Code, launch::Launch};
use nvvm_model::{Error, ErrorKind, Result};

const MAX_BLOCKS: u64 = 1 << 31;

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub cluster: [u32; 3],
    pub has_clusters: bool,
    pub dynamic_shared: u32,
}

fn volume(sizes: [u32; 3]) -> u64 {
    sizes.iter().fold(1, |volume: u64, size| volume.saturating_mul((*size).into()))
}

fn coordinates(number: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [number % x, number / x % y, number / x / y]
}

/// The most shared memory that a block may have.
fn shared_limit(sm: u32) -> u64 {
    let kibibytes = match sm {
        ..70 => 48,
        75 => 64,
        70..80 => 96,
        80 | 87 => 163,
        81..90 | 120.. => 99,
        _ => 227,
    };
    kibibytes << 10
}

impl Shape {
    /// Refuses what the driver would.
    pub fn new(code: &Code, launch: &Launch) -> Result<Self> {
        let stated = |name: &str| {
            code.setting(name).map(|sizes| std::array::from_fn(|axis| sizes.get(axis).map_or(1, |size| *size as u32)))
        };
        let (&Launch { grid, block, shared, .. }, own_cluster) = (launch, stated("reqnctapercluster"));
        let cluster = launch.cluster.or(own_cluster).unwrap_or([1; 3]);
        let most_threads = stated("maxntid").map_or(1024, volume).min(1024);
        let most_blocks = if code.sm < 90 { 1 } else { stated("maxclusterrank").map_or(16, volume).min(16) };
        let (used, limit) = (code.static_shared + u64::from(shared), shared_limit(code.sm));
        let problem = if [grid, block, cluster].as_flattened().contains(&0) {
            "no size of the grid, the block or the cluster may be 0".into()
        } else if let Some(wanted) = stated("reqntid").filter(|wanted| *wanted != block) {
            format!("its blocks must have {wanted:?} threads, not {block:?}")
        } else if volume(block) > most_threads || block[2] > 64 {
            format!("its blocks may have {most_threads} threads, at most 64 along z, not {block:?}")
        } else if volume(grid) >= MAX_BLOCKS || grid[1].max(grid[2]) > 65535 {
            format!("a grid may have fewer than 2^31 blocks, at most 65535 along y and z, not {grid:?}")
        } else if let Some(wanted) = own_cluster.filter(|wanted| *wanted != cluster) {
            format!("its clusters must have {wanted:?} blocks, not {cluster:?}")
        } else if volume(cluster) > most_blocks {
            format!("its clusters may have {most_blocks} blocks on sm_{}, not {cluster:?}", code.sm)
        } else if grid.iter().zip(cluster).any(|(blocks, each)| blocks % each != 0) {
            format!("the grid {grid:?} is not made of whole clusters of {cluster:?}")
        } else if used > limit {
            format!("it needs {used} bytes of shared memory, and a block on sm_{} has {limit}", code.sm)
        } else {
            let has_clusters = launch.cluster.or(own_cluster).is_some();
            return Ok(Self { grid, block, cluster, has_clusters, dynamic_shared: shared });
        };
        Err(Error::new(ErrorKind::Argument, format!("the launch does not fit `{}`: {problem}", code.name)))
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
