//! Whether a launch fits its kernel. These are the driver's rules, with messages that say which one is broken.

use super::{Argument, Launch};
use crate::{Error, ErrorKind, Result, support::counted};
use std::{fmt::Display, ops::Range};

const MAX_BLOCKS: u64 = 1 << 31;

/// What a kernel's PTX asks of a launch.
pub struct Interface<'k> {
    pub name: &'k str,
    /// Of the GPU that runs it.
    pub sm: u32,
    pub static_shared: u64,
    /// Such as `reqntid`, each with its numbers.
    pub settings: &'k [(String, Vec<u64>)],
    pub parameters: &'k [Parameter],
}

pub struct Parameter {
    pub name: String,
    pub ty: String,
    /// Its bytes, among those of all the parameters.
    pub place: Range<usize>,
}

pub fn misfit(kernel: &str, problem: impl Display) -> Error {
    Error::new(ErrorKind::Argument, format!("the launch does not fit `{kernel}`: {problem}"))
}

pub fn volume(sizes: [u32; 3]) -> u64 {
    sizes.iter().fold(1, |volume: u64, size| volume.saturating_mul((*size).into()))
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

impl Interface<'_> {
    /// The three sizes of a setting.
    pub fn sizes(&self, setting: &str) -> Option<[u32; 3]> {
        let (_, sizes) = self.settings.iter().find(|(name, _)| name == setting)?;
        Some(std::array::from_fn(|axis| sizes.get(axis).map_or(1, |size| *size as u32)))
    }

    /// The launch's clusters, or else the kernel's own.
    pub fn cluster(&self, launch: &Launch) -> Option<[u32; 3]> {
        launch.cluster.or_else(|| self.sizes("reqnctapercluster"))
    }

    /// `bytes` has the size of each buffer, since one that is on a GPU already has no contents in `launch`.
    pub fn check(&self, launch: &Launch, bytes: &[usize]) -> Result<()> {
        let (wanted, given) = (self.parameters.len(), launch.arguments.len());
        let count = || format!("it takes {}, and the launch gives {given}", counted(wanted, "argument"));
        let problem = self.shape_problem(launch).or_else(|| (wanted != given).then(count));
        let problem = problem.or_else(|| (0..given).find_map(|index| self.check_argument(launch, bytes, index).err()));
        problem.map_or(Ok(()), |problem| Err(misfit(self.name, problem)))
    }

    fn shape_problem(&self, launch: &Launch) -> Option<String> {
        let (&Launch { grid, block, shared, .. }, cluster) = (launch, self.cluster(launch).unwrap_or([1; 3]));
        let most_threads = self.sizes("maxntid").map_or(1024, volume).min(1024);
        let most_blocks = if self.sm < 90 { 1 } else { self.sizes("maxclusterrank").map_or(16, volume).min(16) };
        let (used, limit) = (self.static_shared + u64::from(shared), shared_limit(self.sm));
        Some(if [grid, block, cluster].as_flattened().contains(&0) {
            "no size of the grid, the block or the cluster may be 0".into()
        } else if let Some(wanted) = self.sizes("reqntid").filter(|wanted| *wanted != block) {
            format!("its blocks must have {wanted:?} threads, not {block:?}")
        } else if volume(block) > most_threads || block[2] > 64 {
            format!("its blocks may have {most_threads} threads, at most 64 along z, not {block:?}")
        } else if volume(grid) >= MAX_BLOCKS || grid[1].max(grid[2]) > 65535 {
            format!("a grid may have fewer than 2^31 blocks, at most 65535 along y and z, not {grid:?}")
        } else if let Some(wanted) = self.sizes("reqnctapercluster").filter(|wanted| *wanted != cluster) {
            format!("its clusters must have {wanted:?} blocks, not {cluster:?}")
        } else if volume(cluster) > most_blocks {
            format!("its clusters may have {most_blocks} blocks on sm_{}, not {cluster:?}", self.sm)
        } else if grid.iter().zip(cluster).any(|(blocks, each)| blocks % each != 0) {
            format!("the grid {grid:?} is not made of whole clusters of {cluster:?}")
        } else if used > limit {
            format!("it needs {used} bytes of shared memory, and a block on sm_{} has {limit}", self.sm)
        } else {
            return None;
        })
    }

    fn check_argument(&self, launch: &Launch, bytes: &[usize], index: usize) -> Result<(), String> {
        let Parameter { name, ty, place } = &self.parameters[index];
        let (size, is_float) = (place.len(), ty.starts_with('f'));
        let buffer = |at: usize| launch.buffers.get(at).ok_or_else(|| format!("there is no buffer {at}"));
        let (given, fits) = match &launch.arguments[index] {
            Argument::Buffer(at) => (format!("the address of `{}`", buffer(*at)?.name), size == 8 && !is_float),
            Argument::Integer(own) => (format!("an integer of {} bytes", own.len()), size == own.len() && !is_float),
            Argument::Float(own) => {
                (format!("a float of {} bytes", own.len()), size == own.len() && !ty.starts_with(['u', 's']))
            }
            Argument::Bytes(own) => (counted(own.len(), "byte"), size == own.len()),
            Argument::TensorMap(at, map) => {
                buffer(*at)?;
                map.check(bytes[*at]).map_err(|error| format!("in argument {index}, {}", error.message()))?;
                ("a tensor map".into(), [8, 128].contains(&size))
            }
        };
        let problem = || format!("argument {index} is {given}, and the parameter `{name}` is `.{ty}` of {size} bytes");
        if fits { Ok(()) } else { Err(problem()) }
    }
}
