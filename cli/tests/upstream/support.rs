//! Runs the program, and sets up folders for it.

use nvvm_proof::Tools;
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};
use tempfile::TempDir;

pub const DIALECT: &str = "mlir/Dialect/LLVMIR/NVVMOps.td";
pub const INTRINSICS: &str = "llvm/IR/IntrinsicsNVVM.td";

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn text(path: PathBuf) -> String {
    path.into_os_string().into_string().unwrap()
}

/// Something that `tests/run` installs.
pub fn toolchain(name: &str) -> String {
    let path = checkout().join(".toolchain").join(name);
    assert!(path.exists(), "{} is missing; tests/run installs it", path.display());
    text(path)
}

/// The `include` folder of the installed LLVM and MLIR.
pub fn installed() -> String {
    text(Tools::find_llvm().unwrap().with_file_name("include"))
}

pub fn installed_file(name: &str) -> String {
    fs::read_to_string(Path::new(&installed()).join(name)).unwrap()
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn opgen(args: &[&str]) -> Run {
    opgen_in(checkout(), args)
}

pub fn opgen_in(folder: &Path, args: &[&str]) -> Run {
    let output = Command::new(env!("CARGO_BIN_EXE_nvvm-opgen")).args(args).current_dir(folder).output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().expect("killed by a signal"), out, err }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn fails_with(self, message: &str) {
        assert!(self.err.contains(message), "`{message}` is not in:\n{}", self.err);
        self.exits(1);
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "`{text}` is not in:\n{}\nstderr:\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }
}

#[track_caller]
pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap_or_else(|| panic!("{list} is not an array"))
}

/// The strings of an array, or the `name` of each of its objects.
#[track_caller]
pub fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(|item| item.as_str().or(item["name"].as_str()).unwrap()).collect()
}

#[track_caller]
pub fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    items(list).iter().find(|item| item["name"] == name).unwrap_or_else(|| panic!("no `{name}` in {list}"))
}

/// Replaces text that must be there.
#[track_caller]
pub fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "`{from}` is not in the text");
    text.replace(from, to)
}

/// A temporary folder, with a space in its name.
pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("nvvm ops").tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// A copy of the checkout's definitions and lock.
    pub fn definitions() -> Self {
        let folder = Self::with(&[]);
        for entry in checkout().join("opdefs/nvvm").read_dir().unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.0.path().join(entry.file_name())).unwrap();
        }
        folder
    }

    /// An `include` folder with the installed MLIR's files and none of LLVM's.
    pub fn only_mlir() -> Self {
        let folder = Self::with(&[]);
        std::os::unix::fs::symlink(Path::new(&installed()).join("mlir"), folder.file("mlir")).unwrap();
        folder
    }

    pub fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    pub fn file(&self, name: &str) -> String {
        text(self.0.path().join(name))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Each file's text, by name.
    pub fn contents(&self) -> BTreeMap<String, String> {
        let names = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&name))).collect()
    }
}
