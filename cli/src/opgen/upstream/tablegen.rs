//! Runs `llvm-tblgen --dump-json` on upstream's files.

use crate::console::Outcome;
use nvvm_model::support::comma_list;
use nvvm_proof::Tools;
use serde_json::Value;
use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

const DIALECT: &str = "mlir/Dialect/LLVMIR/NVVMOps.td";
const INTRINSICS: &str = "llvm/IR/Intrinsics.td";
const VERSION_HEADER: &str = "llvm/Config/llvm-config.h";

/// Every record of one TableGen file.
pub struct Records {
    pub path: PathBuf,
    all: Value,
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    all: &'a Value,
    pub fields: &'a Value,
}

impl Records {
    pub fn instances(&self, class: &str) -> impl Iterator<Item = Record<'_>> {
        let names = items(&self.all["!instanceof"][class]).filter_map(Value::as_str);
        names.map(|name| Record { all: &self.all, fields: &self.all[name] })
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl<'a> Record<'a> {
    fn follow(self, reference: &Value) -> Option<Self> {
        Some(Self { fields: self.all.get(reference["def"].as_str()?)?, ..self })
    }

    pub fn text(self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or_default()
    }

    pub fn is_set(self, field: &str) -> bool {
        self.fields[field] == 1 || self.fields[field] == true
    }

    pub fn record(self, field: &str) -> Option<Self> {
        self.follow(&self.fields[field])
    }

    pub fn list(self, field: &str) -> impl Iterator<Item = Self> + use<'a> {
        items(&self.fields[field]).filter_map(move |item| self.follow(item))
    }

    /// A dag's arguments, each with its name if it has one.
    pub fn arguments(self, field: &str) -> impl Iterator<Item = (Self, Option<&'a str>)> + use<'a> {
        items(&self.fields[field]["args"]).filter_map(move |pair| Some((self.follow(&pair[0])?, pair[1].as_str())))
    }

    pub fn is_a(self, class: &str) -> bool {
        items(&self.fields["!superclasses"]).any(|name| name == class)
    }

    /// Its name; for an anonymous record, whose number means nothing, that of its class.
    pub fn name(self) -> &'a str {
        let class = items(&self.fields["!superclasses"]).last().and_then(Value::as_str);
        class.filter(|_| self.is_set("!anonymous")).unwrap_or(self.text("!name"))
    }
}

/// Text as one word of the lock.
pub fn word(text: &str) -> String {
    let word: String = text.chars().filter(char::is_ascii_graphic).collect();
    if word.is_empty() { "_".into() } else { word }
}

fn holder<'a>(includes: &'a [PathBuf], file: &str) -> Option<&'a PathBuf> {
    includes.iter().find(|folder| folder.join(file).is_file())
}

fn dump<'a>(path: PathBuf, includes: impl Iterator<Item = &'a Path>) -> Outcome<Records> {
    let tools = Tools::with_assemblers(Vec::new())?;
    let mut args: Vec<OsString> = vec!["--dump-json".into()];
    args.extend(includes.flat_map(|folder| ["-I".into(), folder.into()]));
    args.extend(["--".into(), path.clone().into()]);
    let unreadable = |error: &dyn std::fmt::Display| format!("cannot read {}: {error}", path.display());
    let json = tools.llvm_tool("llvm-tblgen", &args, "").map_err(|error| unreadable(&error))?;
    let all = serde_json::from_str(&json).map_err(|error| unreadable(&error))?;
    Ok(Records { path, all })
}

pub fn dialect_records(includes: &[PathBuf]) -> Outcome<Records> {
    if let Some(missing) = includes.iter().find(|folder| !folder.is_dir()) {
        return Err(format!("{} is not a folder", missing.display()).into());
    }
    let folder = holder(includes, DIALECT).ok_or_else(|| {
        let given = comma_list(includes.iter().map(|folder| folder.display()));
        format!("there is no {DIALECT} under {given}\n  = help: name the `include` folder of an MLIR installation")
    })?;
    dump(folder.join(DIALECT), includes.iter().map(PathBuf::as_path))
}

/// `None` if the folders hold only MLIR's files.
pub fn intrinsic_records(includes: &[PathBuf]) -> Outcome<Option<Records>> {
    let Some(path) = holder(includes, INTRINSICS).map(|folder| folder.join(INTRINSICS)) else { return Ok(None) };
    let text = fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    // The other back ends have four fifths of the records, so empty files stand in for theirs.
    let failed = |error| format!("cannot use a temporary folder: {error}");
    let blanks = tempfile::tempdir().map_err(failed)?;
    fs::create_dir_all(blanks.path().join("llvm/IR")).map_err(failed)?;
    let back_ends =
        text.lines().filter_map(|line| line.strip_prefix("include \"llvm/IR/Intrinsics")?.split_once(".td"));
    for (name, _) in back_ends.filter(|(name, _)| *name != "NVVM" && name.chars().all(char::is_alphanumeric)) {
        fs::write(blanks.path().join(format!("llvm/IR/Intrinsics{name}.td")), "").map_err(failed)?;
    }
    dump(path, [blanks.path()].into_iter().chain(includes.iter().map(PathBuf::as_path))).map(Some)
}

/// The versions of MLIR and of LLVM. MLIR's files state none, so its is known only beside LLVM's.
pub fn versions(includes: &[PathBuf]) -> (Option<String>, Option<String>) {
    let beside = |file: &str| {
        let header = fs::read_to_string(holder(includes, file)?.join(VERSION_HEADER)).ok()?;
        header.lines().find_map(|line| Some(word(line.strip_prefix("#define LLVM_VERSION_STRING")?.split('"').nth(1)?)))
    };
    (beside(DIALECT), beside(INTRINSICS))
}
