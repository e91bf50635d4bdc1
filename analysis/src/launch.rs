//! What a kernel says of its launch: the limits on that, and the GPU and PTX version that it needs.
//! The builders and `check` share these rules. The attributes have MLIR's names.

use nvvm_model::{Error, ErrorKind, PtxVersion, Result, Target};

pub const THREADS: &str = "nvvm.reqntid";
pub const MAX_THREADS: &str = "nvvm.maxntid";
pub const MIN_BLOCKS: &str = "nvvm.minctasm";
pub const MAX_REGISTERS: &str = "nvvm.maxnreg";
pub const CLUSTER: &str = "nvvm.cluster_dim";
pub const MAX_CLUSTER: &str = "nvvm.cluster_max_blocks";
const BLOCKS_ARE_CLUSTERS: &str = "nvvm.blocksareclusters";
pub const ATTRIBUTES: [&str; 7] =
    [THREADS, MAX_THREADS, MIN_BLOCKS, MAX_REGISTERS, CLUSTER, MAX_CLUSTER, BLOCKS_ARE_CLUSTERS];

/// Pairs that ptxas refuses on one kernel.
const EXCLUSIVE: [(&str, &str); 2] = [(THREADS, MAX_THREADS), (CLUSTER, MAX_CLUSTER)];
/// A kernel with more bytes of parameters than the first needs PTX 8.1. None may have more than the second.
const PARAMETER_BYTES: (u64, u64) = (4352, 32764);

#[derive(Default)]
pub struct Launch {
    /// Those of the [`ATTRIBUTES`] that it has, each with its numbers.
    pub bounds: Vec<(&'static str, Vec<i64>)>,
    /// The room that a kernel's parameters take.
    pub parameter_bytes: u64,
    pub has_grid_constant: bool,
}

fn argument_error(message: String, help: &str) -> Error {
    Error::new(ErrorKind::Argument, message).with_help(help)
}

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

impl Launch {
    fn has(&self, attribute: &str) -> bool {
        self.bounds.iter().any(|(own, _)| *own == attribute)
    }

    /// Whether ptxas can tell how many registers each thread of the kernel starts with.
    pub(crate) fn fixes_register_count(&self) -> bool {
        self.has(MAX_REGISTERS) || (self.has(MIN_BLOCKS) && (self.has(THREADS) || self.has(MAX_THREADS)))
    }

    /// Checks the attributes and parameters of the function `name`, and gives the PTX version that they need, if any.
    pub fn check(&self, name: &str, target: Option<Target>) -> Result<Option<PtxVersion>> {
        let (has, bytes) = (|attribute: &str| self.has(attribute), self.parameter_bytes);
        for (attribute, value) in &self.bounds {
            // To LLVM, a cluster of all zeros is one whose size the launch gives. To Triton, 256 registers are no limit.
            let is_open = (*attribute == CLUSTER && value.iter().all(|extent| *extent == 0))
                || (*attribute == MAX_REGISTERS && *value == [256]);
            if !is_open {
                check_bound(attribute, value, target)?;
            }
        }
        if let Some((first, second)) = EXCLUSIVE.iter().find(|(first, second)| has(first) && has(second)) {
            return Err(argument_error(format!("`{name}` has both `{first}` and `{second}`"), "keep one of them"));
        }
        if bytes > PARAMETER_BYTES.1 {
            let help = format!("a kernel may have {}; pass a pointer to the rest", PARAMETER_BYTES.1);
            return Err(argument_error(format!("`{name}` has {bytes} bytes of parameters"), &help));
        }
        let features = [
            (self.has_grid_constant, "a grid-constant parameter", PtxVersion::new(7, 7), 70),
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
}
