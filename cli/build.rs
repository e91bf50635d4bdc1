//! Gives each program a number that changes with its code, and not with the definitions that it embeds.
//! `verify` keys its proofs on these, so that editing one op and rebuilding leaves the others proved.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

/// A published package has no neighbours, and pins their versions.
fn add(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_dir() {
        let mut paths = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        paths.iter().try_for_each(|inner| add(inner, hasher))?;
    } else if path.is_file() {
        (path, fs::read(path)?).hash(hasher);
    }
    Ok(())
}

fn stamp(variable: &str, sources: &[&str], hasher: &mut DefaultHasher) -> io::Result<()> {
    for path in sources.iter().map(Path::new).filter(|path| path.exists()) {
        println!("cargo::rerun-if-changed={}", path.display());
        add(path, hasher)?;
    }
    println!("cargo::rustc-env={variable}={:016x}", hasher.finish());
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    env::var_os("CARGO_PKG_VERSION").hash(&mut hasher);
    let shared = ["src/opgen", "../model/src", "../opdefs/src", "../proof/src", "../toolkit/src", "../Cargo.lock"];
    stamp("NVVM_OPGEN_BUILD", &shared, &mut hasher)?;
    if env::var_os("CARGO_FEATURE_MLIR").is_some() {
        println!("cargo::rerun-if-env-changed=MLIR_SYS_220_PREFIX");
        env::var_os("MLIR_SYS_220_PREFIX").hash(&mut hasher);
        stamp("NVVM_OPT_BUILD", &["src/opt", "../analysis/src", "../foreign/src", "../runtime/src"], &mut hasher)?;
    }
    Ok(())
}
