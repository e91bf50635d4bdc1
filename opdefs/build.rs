//! Embeds the definitions, so that a new family is a new file and nothing else.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=nvvm");
    let mut names: Vec<String> =
        fs::read_dir("nvvm")?.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.retain(|name| name.ends_with(".ops") && !name.starts_with('.'));
    names.sort();
    let entry = |name: &String| {
        format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/nvvm/\", {name:?}))),")
    };
    let entries: String = names.iter().map(entry).collect();
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(out.join("embedded.rs"), format!("const EMBEDDED: &[(&str, &str)] = &[{entries}];"))
}
