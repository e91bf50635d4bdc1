//! GPUs and PTX versions.

use crate::{
    error::{Error, ErrorKind, Result},
    support::comma_list,
};
use std::{fmt, str::FromStr};

/// A version of the PTX instruction set, such as 8.8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PtxVersion(pub(crate) u16);

impl PtxVersion {
    /// The version `major.minor`. PTX's minor versions are single digits; a larger one counts as 9.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self(major as u16 * 10 + if minor > 9 { 9 } else { minor as u16 })
    }

    /// The version as LLVM's feature names spell it: 88 for 8.8.
    #[doc(hidden)]
    pub const fn number(self) -> u16 {
        self.0
    }

    #[doc(hidden)]
    pub const fn from_number(number: u16) -> Self {
        Self(number)
    }
}

impl fmt::Display for PtxVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

impl FromStr for PtxVersion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.trim().split_once('.').filter(|(_, minor)| minor.len() == 1);
        parts.and_then(|(major, minor)| Some(Self::new(major.parse().ok()?, minor.parse().ok()?))).ok_or_else(|| {
            Error::new(ErrorKind::Target, format!("`{text}` is not a PTX version")).with_help("write it like 8.8")
        })
    }
}

/// Which features a target's name asks for beyond the portable ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suffix {
    /// None.
    Plain,
    /// `a`: those of this one architecture.
    Arch,
    /// `f`: those that its family shares.
    Family,
}

/// A GPU to compile for, and optionally the PTX version to write.
///
/// It parses from `sm_90a`, `SM_90A`, `sm90a`, `90a` or `compute_90a`. The definitions say which
/// targets exist, so an unknown one is refused when it is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub(crate) sm: u16,
    pub(crate) suffix: Suffix,
    pub(crate) ptx: Option<PtxVersion>,
}

impl Target {
    #[doc(hidden)]
    pub const fn from_parts(sm: u16, suffix: Suffix) -> Self {
        Self { sm, suffix, ptx: None }
    }

    #[doc(hidden)]
    pub const fn suffix(self) -> Suffix {
        self.suffix
    }

    /// Fixes the PTX version, which otherwise follows from the GPU and the ops used.
    #[must_use]
    pub const fn with_ptx(self, version: PtxVersion) -> Self {
        Self { ptx: Some(version), ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn without_ptx(self) -> Self {
        Self { ptx: None, ..self }
    }

    /// The compute capability times ten: 90 for `sm_90a`.
    pub const fn sm(self) -> u16 {
        self.sm
    }

    /// The PTX version, if it was fixed.
    pub const fn ptx(self) -> Option<PtxVersion> {
        self.ptx
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let suffix = match self.suffix {
            Suffix::Plain => "",
            Suffix::Arch => "a",
            Suffix::Family => "f",
        };
        f.pad(&format!("sm_{}{suffix}", self.sm))
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_ascii_lowercase();
        let name = match ["compute", "sm"].iter().find_map(|prefix| lower.strip_prefix(prefix)) {
            Some(rest) => rest.strip_prefix(['_', '-']).unwrap_or(rest),
            None => &lower,
        };
        let (digits, suffix) = match (name.strip_suffix('a'), name.strip_suffix('f')) {
            (Some(digits), _) => (digits, Suffix::Arch),
            (_, Some(digits)) => (digits, Suffix::Family),
            _ => (name, Suffix::Plain),
        };
        match digits.parse() {
            Ok(sm) if digits.bytes().all(|byte| byte.is_ascii_digit()) => Ok(Self::from_parts(sm, suffix)),
            _ => Err(Error::new(ErrorKind::Target, format!("`{text}` is not a GPU target"))
                .with_help("write it like sm_80, sm_90a or sm_100f")),
        }
    }
}

/// One target that the definitions declare.
#[derive(Debug)]
pub struct Gpu {
    /// Its name.
    pub target: Target,
    /// The first PTX version that has it.
    pub since: PtxVersion,
    /// The last PTX version that has it, if it was renamed or dropped.
    pub until: Option<PtxVersion>,
    /// The first GPU of its family.
    pub family: u16,
    /// Why the toolchain cannot compile for it.
    pub unsupported: Option<&'static str>,
}

/// The targets and PTX versions that the definitions declare.
#[derive(Debug)]
pub struct Platform {
    /// The targets, in the order declared.
    pub gpus: &'static [Gpu],
    /// The PTX versions that LLVM can write, in rising order.
    pub versions: &'static [PtxVersion],
}

impl Platform {
    /// The targets that the toolchain can compile for.
    pub fn usable(&self) -> impl Iterator<Item = &'static Gpu> + use<> {
        self.gpus.iter().filter(|gpu| gpu.unsupported.is_none())
    }

    /// Finds a target, and checks that its PTX version, if fixed, suits it.
    pub fn gpu(&self, target: Target) -> Result<&'static Gpu> {
        let refuse = |message: String, help: String| Err(Error::new(ErrorKind::Target, message).with_help(help));
        let known = || format!("the targets are {}", comma_list(self.usable().map(|gpu| gpu.target)));
        let Some(gpu) = self.gpus.iter().find(|gpu| gpu.target == Target { ptx: None, ..target }) else {
            return refuse(format!("{target} is not a known target"), known());
        };
        if let Some(reason) = gpu.unsupported {
            return refuse(format!("cannot compile for {target}: {reason}"), known());
        }
        match target.ptx {
            Some(version) if !self.versions_of(gpu).any(|known| known == version) => refuse(
                format!("cannot write PTX {version} for {target}"),
                format!("the versions for {target} are {}", comma_list(self.versions_of(gpu))),
            ),
            _ => Ok(gpu),
        }
    }

    /// Whether an entry of `sm in [..]` names a GPU. `100f` stands for the `a` and `f` targets of its family from 100
    /// on, `100a` for itself, and `100` for that GPU with any suffix.
    #[doc(hidden)]
    pub fn covers(&self, pattern: Target, gpu: &Gpu) -> bool {
        match pattern.suffix {
            Suffix::Plain => gpu.target.sm == pattern.sm,
            Suffix::Arch => gpu.target == pattern,
            Suffix::Family => {
                let is_kin = |known: &Gpu| known.target == pattern && known.family == gpu.family;
                gpu.target.suffix != Suffix::Plain && gpu.target.sm >= pattern.sm && self.gpus.iter().any(is_kin)
            }
        }
    }

    /// The PTX versions that can be written for `gpu`, in rising order.
    pub fn versions_of(&self, gpu: &'static Gpu) -> impl Iterator<Item = PtxVersion> + use<> {
        let fits = |version: &PtxVersion| *version >= gpu.since && gpu.until.is_none_or(|last| *version <= last);
        self.versions.iter().copied().filter(fits)
    }

    /// Those of [`versions_of`](Self::versions_of) that a ptxas for `gpu` reads. CUDA 13 dropped the GPUs before sm_75.
    #[doc(hidden)]
    pub fn usual_versions(&self, gpu: &'static Gpu) -> impl Iterator<Item = PtxVersion> + use<> {
        self.versions_of(gpu).filter(|version| gpu.target.sm >= 75 || *version <= PtxVersion::new(8, 8))
    }
}
