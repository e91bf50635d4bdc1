//! What a kernel says of its launch: the limits on that, and the GPU and PTX version that it needs.
//! The builders and `check` share these rules.

use super::{builder::argument_error, dialects, size::parameter_bytes};
use crate::ffi::mlir::{self, Op};
use nvvm_model::{Error, ErrorKind, PtxVersion, Result, Target};

pub const THREADS: &str = "nvvm.reqntid";
pub const MAX_THREADS: &str = "nvvm.maxntid";
pub const MIN_BLOCKS: &str = "nvvm.minctasm";
pub const MAX_REGISTERS: &str = "nvvm.maxnreg";
pub const CLUSTER: &str = "nvvm.cluster_dim";
const MAX_CLUSTER: &str = "nvvm.cluster_max_blocks";
const BLOCKS_ARE_CLUSTERS: &str = "nvvm.blocksareclusters";

/// Pairs that ptxas refuses on one kernel.
const EXCLUSIVE: [(&str, &str); 2] = [(THREADS, MAX_THREADS), (CLUSTER, MAX_CLUSTER)];
/// A kernel with more bytes of parameters than the first needs PTX 8.1. None may have more than the second.
const PARAMETER_BYTES: (u64, u64) = (4352, 32764);

fn product(extents: &[i64]) -> i64 {
    extents.iter().fold(1, |total: i64, extent| total.saturating_mul((*extent).max(0)))
}

/// Checks the value of one launch attribute: its extents, or its one number.
pub fn check_bound(attribute: &str, value: &[i64], target: Option<Target>) -> Result<()> {
    let total = product(value);
    let refuse = |what: String, help: &str| Err(argument_error(what, help));
    let block = |help: &str| refuse(format!("a block cannot have {value:?} threads"), help);
    let number = |name: &str, most: i64| {
        refuse(format!("a kernel cannot have `{name}` = {}", value[0]), &format!("`{name}` may be 1..={most}"))
    };
    // A cluster has at most as many blocks as a multicast mask has bits.
    let most_blocks = if target.is_none_or(|target| target.sm() == 107) { 32 } else { 16 };
    match attribute {
        _ if value.is_empty() => Ok(()),
        THREADS | MAX_THREADS if !(1..=1024).contains(&total) => block("it has 1 to 1024 in all"),
        // `MAX_THREADS` limits only the product, so its own z may be anything.
        THREADS if value.get(2).is_some_and(|z| *z > 64) => block("it has at most 64 in z"),
        MIN_BLOCKS if !(1..=32).contains(&total) => number("min_blocks", 32),
        MAX_REGISTERS if !(1..=255).contains(&total) => number("max_registers", 255),
        MAX_CLUSTER if total == 0 => number(MAX_CLUSTER, most_blocks),
        CLUSTER if !(1..=most_blocks).contains(&total) => {
            refuse(format!("a cluster cannot have {value:?} blocks"), &format!("it has 1 to {most_blocks} in all"))
        }
        _ => Ok(()),
    }
}

fn numbers(function: Op, attribute: &str) -> Option<Vec<i64>> {
    let value = mlir::attribute(function, attribute)?;
    let listed = || value.to_string().split([':', ',', '>']).filter_map(|word| word.trim().parse().ok()).collect();
    Some(mlir::integer(value).map_or_else(listed, |number| vec![number]))
}

/// Whether ptxas can tell how many registers each thread of the kernel starts with.
pub fn fixes_register_count(kernel: Op) -> bool {
    let has = |attribute: &str| mlir::attribute(kernel, attribute).is_some();
    has(MAX_REGISTERS) || (has(MIN_BLOCKS) && (has(THREADS) || has(MAX_THREADS)))
}

/// Checks a function's launch attributes and parameters, and gives the PTX version that they need, if any.
pub fn check(function: Op, target: Option<Target>) -> Result<Option<PtxVersion>> {
    let has = |attribute: &str| mlir::attribute(function, attribute).is_some();
    let name = mlir::text_of(function, "sym_name").unwrap_or_default();
    for attribute in [THREADS, MAX_THREADS, MIN_BLOCKS, MAX_REGISTERS, CLUSTER, MAX_CLUSTER] {
        let Some(value) = numbers(function, attribute) else { continue };
        // To LLVM, a cluster of all zeros is one whose size the launch gives.
        if attribute != CLUSTER || value.iter().any(|extent| *extent != 0) {
            check_bound(attribute, &value, target)?;
        }
    }
    if let Some((first, second)) = EXCLUSIVE.iter().find(|(first, second)| has(first) && has(second)) {
        return Err(argument_error(format!("`{name}` has both `{first}` and `{second}`"), "keep one of them"));
    }
    let bytes = if dialects::is_kernel(function) { parameter_bytes(function) } else { 0 };
    if bytes > PARAMETER_BYTES.1 {
        let help = format!("a kernel may have {}; pass a pointer to the rest", PARAMETER_BYTES.1);
        return Err(argument_error(format!("`{name}` has {bytes} bytes of parameters"), &help));
    }
    let grid_constant = dialects::parameter_attributes(function).iter().any(|all| all.contains("nvvm.grid_constant"));
    let features = [
        (grid_constant, "a grid-constant parameter", PtxVersion::new(7, 7), 70),
        (has(CLUSTER) || has(MAX_CLUSTER), "a kernel with clusters", PtxVersion::new(7, 8), 90),
        (bytes > PARAMETER_BYTES.0, "a kernel with over 4352 bytes of parameters", PtxVersion::new(8, 1), 70),
        (has(BLOCKS_ARE_CLUSTERS), "`nvvm.blocksareclusters`", PtxVersion::new(9, 0), 90),
    ];
    let mut needed = None;
    for (_, feature, version, sm) in features.into_iter().filter(|(used, ..)| *used) {
        let lacks = |target: &Target| target.sm() < sm || target.ptx().is_some_and(|fixed| fixed < version);
        if let Some(target) = target.filter(lacks) {
            return Err(Error::new(ErrorKind::Target, format!("{feature} is not available on {target}"))
                .with_help(format!("it needs PTX {version} and sm_{sm} or later")));
        }
        needed = needed.max(Some(version));
    }
    Ok(needed)
}
