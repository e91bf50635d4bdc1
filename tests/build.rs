//! Makes a module of each Rust block in the builders' pages, for `suite/pages.rs`.

use std::{env, fs, path::Path};

const PAGES: [&str; 6] = ["getting-started", "kernels", "ordinary-ops", "descriptors", "derives", "compiling"];

fn main() -> std::io::Result<()> {
    let mut modules = String::new();
    for page in PAGES {
        let path = format!("../docs/{page}.md");
        println!("cargo::rerun-if-changed={path}");
        for (number, rest) in (1..).zip(fs::read_to_string(path)?.split("```rust").skip(1)) {
            let code = rest.split("```").next().unwrap_or_default();
            modules += &format!("pub mod {}_{number} {{{code}}}\n", page.replace('-', "_"));
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("pages.rs"), modules)
}
