//! How a module is lowered, alike in-process and in the generated tests.

use crate::target::{Gpu, Platform, PtxVersion, Suffix, Target};

/// The LLVM release that the project is built against.
pub const LLVM_MAJOR: u16 = 22;

/// The newest PTX version that this LLVM writes. It does not know the GPUs that came later either.
pub const LLVM_NEWEST_PTX: PtxVersion = PtxVersion::new(9, 0);

/// The MLIR passes between the builders' IR and LLVM's.
pub const LOWERING_PASSES: [&str; 7] = [
    "canonicalize",
    "cse",
    "convert-scf-to-cf",
    "convert-nvvm-to-llvm",
    "convert-cf-to-llvm",
    "convert-arith-to-llvm",
    "reconcile-unrealized-casts",
];

/// The `#nvvm.target` attribute. MLIR's own target check is off: it refuses targets that work.
pub fn target_attribute(target: Target) -> String {
    let features = target.ptx.map(|version| format!(", features = \"+ptx{}\"", version.number())).unwrap_or_default();
    format!("#nvvm.target<O = 3, chip = \"{target}\"{features}, verifyTarget = false>")
}

/// The target to give LLVM in place of `target`, which may be too new for it: the nearest older GPU
/// of the same family, and the newest PTX version that LLVM writes. Newer instructions are inline
/// assembly, which LLVM passes through unread.
pub fn llvm_target(target: Target, platform: &Platform) -> Target {
    let older = platform.gpu(target).ok().filter(|gpu| gpu.since > LLVM_NEWEST_PTX).and_then(|gpu| {
        let known = platform.usable().filter(|other| other.since <= LLVM_NEWEST_PTX && other.target.sm < target.sm);
        let related = |other: &&Gpu| other.family == gpu.family && other.target.suffix == target.suffix;
        known.max_by_key(|other| (related(other), other.target.suffix == Suffix::Plain, other.target.sm))
    });
    Target { ptx: target.ptx.map(|version| version.min(LLVM_NEWEST_PTX)), ..older.map_or(target, |gpu| gpu.target) }
}

/// PTX that LLVM wrote for [`llvm_target`], with the `.version` and `.target` of `target`.
pub fn with_header(ptx: &str, target: Target) -> String {
    let (header, code) = ptx.split_at(ptx.find("\n.address_size").map_or(0, |end| end + 1));
    let rewritten = |line: &str| match (line.split_once(' '), target.ptx) {
        (Some((".version", _)), Some(version)) => format!(".version {version}\n"),
        (Some((".target", rest)), _) => format!(".target {target}{}\n", rest.find(',').map_or("", |at| &rest[at..])),
        _ => format!("{line}\n"),
    };
    header.lines().map(rewritten).collect::<String>() + code
}
