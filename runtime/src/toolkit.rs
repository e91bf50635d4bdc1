//! What compiling and assembling share: where `ptxas` is, and how hard to optimise.

use std::{env, path::PathBuf};

/// How hard LLVM or ptxas optimises.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// Not at all.
    O0,
    /// A little.
    O1,
    /// Fully, but for what grows the code most.
    O2,
    /// Fully.
    #[default]
    O3,
}

/// The one that `NVVM_PTXAS` names, else the one on the path, else the one that `tests/install` fetched.
pub fn ptxas() -> PathBuf {
    let on_path =
        || env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join("ptxas")).find(|file| file.is_file());
    env::var_os("NVVM_PTXAS")
        .map(PathBuf::from)
        .or_else(on_path)
        .or_else(|| installed("ptxas"))
        .unwrap_or("ptxas".into())
}

/// An older one, for the targets that the first has dropped.
pub fn old_ptxas() -> Option<PathBuf> {
    env::var_os("NVVM_PTXAS_OLD")
        .map(PathBuf::from)
        .or_else(|| installed("ptxas-old").filter(|_| installed("ptxas") == Some(ptxas())))
}

/// A tool of the checkout in which this program was built.
fn installed(name: &str) -> Option<PathBuf> {
    env::current_exe().ok()?.ancestors().map(|folder| folder.join(".toolchain").join(name)).find(|path| path.exists())
}
