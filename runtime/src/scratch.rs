//! A private temporary folder. The `tempfile` crate would add a fifth to a user's cold build.

use std::{
    env, fs,
    hash::{BuildHasher, RandomState},
    io,
    path::PathBuf,
};

/// A new folder, which goes with all that it holds when this is dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        // A forked process shares its parent's random keys, but not its id.
        let path = env::temp_dir().join(format!("nvvm-{:016x}", RandomState::new().hash_one(std::process::id())));
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        // This fails on a name that is taken, so nobody else can have prepared the folder.
        builder.create(&path).map(|()| Self(path))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_folder_is_new_and_goes_with_its_files() {
        let (first, second) = (Scratch::new().unwrap(), Scratch::new().unwrap());
        let (file, folder) = (first.path("file"), first.0.clone());
        fs::write(&file, "text").unwrap();
        assert!(!second.path("file").exists());
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&folder.metadata().unwrap()) & 0o777, 0o700);
        drop(first);
        assert!(!folder.exists() && second.0.exists());
    }
}
