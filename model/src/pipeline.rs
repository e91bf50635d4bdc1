//! What the two ways to PTX, ours and a stock MLIR pipeline, share with the tests of them.

pub use crate::workaround::Workaround;
use crate::{
    support::comma_list,
    target::{Gpu, Platform, PtxVersion, Suffix, Target},
};
use std::{fmt, str::FromStr};

/// The LLVM release that the project is built against.
pub const LLVM_MAJOR: u16 = 22;

/// The newest PTX version that this LLVM writes. It does not know the GPUs that came later either.
pub const LLVM_NEWEST_PTX: PtxVersion = PtxVersion::new(9, 0);

/// The names of libdevice's functions start with this.
pub const LIBDEVICE_PREFIX: &str = "__nv_";

/// The stock pipeline that guards are tested in: what a user's own would run between the builders' IR and LLVM's.
pub const LOWERING_PASSES: [&str; 9] = [
    "canonicalize",
    "cse",
    "convert-scf-to-cf",
    "convert-vector-to-llvm",
    "convert-nvvm-to-llvm",
    "convert-func-to-llvm",
    "convert-cf-to-llvm",
    "convert-arith-to-llvm",
    "reconcile-unrealized-casts",
];

/// One thing that our pipeline does to keep a program's meaning. Tests switch each off, to show that it is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protection {
    /// Assembly gets the side effects and the memory clobber that its instructions need.
    Flags,
    /// A form that MLIR or LLVM gets wrong is replaced.
    SoundForms,
    /// MLIR is kept from making one block of two that look alike.
    DistinctBlocks,
    /// A convergent op's calls are marked convergent.
    Convergence,
    /// So are the functions that hold them.
    Functions,
    /// An intrinsic loses any false promise about memory.
    Memory,
    /// The code generator is kept from copying a block that holds a convergent op.
    OneCopy,
    /// A fault of LLVM's is worked round.
    Avoid(Workaround),
}

impl Protection {
    /// Each that keeps an op's effects, under its name on a command line.
    pub const NAMED: [(&'static str, Self); 7] = [
        ("flags", Self::Flags),
        ("sound-forms", Self::SoundForms),
        ("distinct-blocks", Self::DistinctBlocks),
        ("convergence", Self::Convergence),
        ("functions", Self::Functions),
        ("memory", Self::Memory),
        ("one-copy", Self::OneCopy),
    ];

    fn all() -> impl Iterator<Item = (&'static str, Self)> {
        Self::NAMED.into_iter().chain(Workaround::ALL.iter().map(|one| (one.name(), Self::Avoid(*one))))
    }
}

impl fmt::Display for Protection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::all().find(|(_, known)| known == self).map_or("", |(name, _)| name))
    }
}

impl FromStr for Protection {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::all().find(|(known, _)| *known == name).map(|(_, protection)| protection);
        found.ok_or_else(|| format!("the protections are {}", comma_list(Self::all().map(|(name, _)| name))))
    }
}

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
