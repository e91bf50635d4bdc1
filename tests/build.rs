//! Makes a module of each Rust block in the docs, for `suite/pages.rs`.

use std::{env, fs, path::Path};

/// Other tests compile these: `suite/documented.rs` the reference's calls, and `downstream` the tutorial's crate.
const ELSEWHERE: [&str; 2] = ["reference", "tutorial"];

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=../docs\ncargo::rerun-if-changed=../README.md");
    let mut modules = String::new();
    for path in fs::read_dir("../docs")?.map(|entry| entry.map(|entry| entry.path())).chain([Ok("../README.md".into())])
    {
        let path = path?;
        let page = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        if path.extension().is_none_or(|ending| ending != "md") || ELSEWHERE.contains(&page.as_str()) {
            continue;
        }
        for (number, rest) in (1..).zip(fs::read_to_string(path)?.split("```rust").skip(1)) {
            let code = rest.split("```").next().unwrap_or_default().replace("\nfn main", "\npub fn main");
            modules += &format!("pub mod {page}_{number} {{{code}}}\n");
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("pages.rs"), modules)
}
