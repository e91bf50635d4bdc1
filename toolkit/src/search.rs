//! Where ptxas and libdevice are.

use std::{env, path::PathBuf};

/// What to do when there is no ptxas.
pub const PTXAS_HELP: &str = "set NVVM_PTXAS to a ptxas; NVIDIA's Python package nvidia-cuda-nvcc holds one";

/// What to do when there is no libdevice.
pub const LIBDEVICE_HELP: &str =
    "set NVVM_LIBDEVICE to libdevice.10.bc; the CUDA toolkit and NVIDIA's Python package nvidia-nvvm hold one";

/// The one that `NVVM_PTXAS` names, else the one on the path, else the one that `tests/install` fetched.
fn ptxas() -> PathBuf {
    let on_path =
        || env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join("ptxas")).find(|file| file.is_file());
    named("NVVM_PTXAS").or_else(on_path).or_else(|| installed("ptxas")).unwrap_or("ptxas".into())
}

/// The ptxas to use, and then perhaps an older one for the targets that it has dropped.
pub fn assemblers() -> Vec<PathBuf> {
    [ptxas()].into_iter().chain(named("NVVM_PTXAS_OLD").or_else(|| installed("ptxas-old"))).collect()
}

/// The file that `NVVM_LIBDEVICE` names, else that of a CUDA toolkit or of NVIDIA's Python packages.
pub fn libdevice() -> Option<PathBuf> {
    const FILE: &str = "nvvm/libdevice/libdevice.10.bc";
    named("NVVM_LIBDEVICE").or_else(|| {
        let given = ["CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"].into_iter().filter_map(named);
        let holds_ptxas = ptxas().canonicalize().ok().and_then(|ptxas| Some(ptxas.parent()?.parent()?.into()));
        let toolkits = given.chain(holds_ptxas).chain(["/usr/local/cuda".into(), "/usr/lib/cuda".into()]);
        toolkits.map(|toolkit| toolkit.join(FILE)).find(|file| file.is_file()).or_else(|| installed(FILE))
    })
}

/// What `tests/install` fetched, if this program was built in a checkout.
pub fn installed(name: &str) -> Option<PathBuf> {
    env::current_exe().ok()?.ancestors().map(|folder| folder.join(".toolchain").join(name)).find(|path| path.exists())
}

fn named(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from)
}
