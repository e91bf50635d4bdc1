//! Runs the program in a folder of its own.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_nvvm-opgen");

/// Two sound ops.
pub const SAMPLE: &str = r#"// A sample.
include "nvvm/core.ops";

/// The cycle counter.
op ticks : SpecialRegister<"clock">;

/// Reverses
/// the bits.
op reverse {
    operand value: [i32, i64];
    result res: type(value);
    effects pure;
    requires sm >= 90;
    lower asm "brev.b{bits(type(value))} {res}, {value};";
}
"#;

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

#[derive(Debug)]
pub struct Run {
    /// None after a signal.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self
    }

    /// Status 1, with this among the messages.
    #[track_caller]
    pub fn fails(self, message: &str) -> Self {
        assert!(self.status == Some(1) && self.err.contains(message), "status {:?}, said:\n{}", self.status, self.err);
        self
    }
}

/// A folder outside any checkout, which holds `SAMPLE` as `my.ops`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::Builder::new().prefix("with space é").tempdir().unwrap());
        folder.write("my.ops", SAMPLE);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn script(&self, name: &str, body: &str) {
        // A shell writes it: a file open in this process could be busy when another test forks.
        let write = ["-c", "printf '#!/bin/sh\\n%s\\n' \"$1\" > \"$0\"", name, body];
        Run::of(Command::new("sh").args(write).current_dir(self.path(""))).succeeds();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs a shell line in which `$OPGEN` is the program.
    pub fn shell(&self, line: &str) -> Run {
        Run::of(Command::new("sh").args(["-c", line]).env("OPGEN", PROGRAM).current_dir(self.0.path()))
    }

    /// The text of every file under `name`, by its path from there.
    pub fn tree(&self, name: &str) -> BTreeMap<String, String> {
        let (root, mut files) = (self.path(name), BTreeMap::new());
        let mut open = vec![root.clone()];
        while let Some(path) = open.pop() {
            if path.is_dir() {
                open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            } else {
                let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
                files.insert(path.strip_prefix(&root).unwrap().display().to_string(), text);
            }
        }
        files
    }
}
