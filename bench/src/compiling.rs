//! What the bindings and the derives add to a user's build, in cargo's default profile.

use crate::measure::{Cost, Goal, Result, checkout, cost, median, rounds, row};
use nvvm_model::op::Role;
use nvvm_ops::{OPS, OpInfo};
use nvvm_proof::Tools;
use std::{collections::BTreeSet, fs, path::Path, process::Command};

const VARIANTS: usize = 50;

/// Cargo builds a dependency incrementally only if it is a path, as ours is here and no user's from git is.
const MANIFEST: &str = r#"[package]
name = "user"
edition = "2024"
[workspace]
[profile.dev.package."*"]
incremental = false
[dependencies]
"#;

/// A crate outside the workspace, with the checkout's versions of everything.
struct Crate<'a>(&'a Path);

impl Crate<'_> {
    fn write(&self, dependencies: &str, source: &str) -> Result<()> {
        fs::create_dir_all(self.0.join("src"))?;
        fs::write(self.0.join("Cargo.toml"), format!("{MANIFEST}{dependencies}\n"))?;
        fs::copy(checkout().join("Cargo.lock"), self.0.join("Cargo.lock"))?;
        self.edit(source)
    }

    fn edit(&self, source: &str) -> Result<()> {
        Ok(fs::write(self.0.join("src/lib.rs"), source)?)
    }

    /// Every package that it builds, as `name@version`.
    fn packages(&self) -> Result<BTreeSet<String>> {
        let tree = Command::new(env!("CARGO")).current_dir(self.0).args(["tree", "--prefix", "none"]).output()?.stdout;
        let package = |line: &str| {
            Some(line.split_once(" v")?)
                .map(|(name, rest)| format!("{name}@{}", rest.split(' ').next().unwrap_or(rest)))
        };
        Ok(String::from_utf8(tree)?.lines().filter_map(package).collect())
    }

    /// Builds these packages from nothing, with all others in place.
    fn rebuild(&self, packages: &BTreeSet<String>) -> Result<Cost> {
        let flags = packages.iter().map(|package| format!("--package={package}"));
        cost(Command::new(env!("CARGO")).current_dir(self.0).arg("clean").args(flags))?;
        self.cargo("build")
    }

    fn cargo(&self, command: &str) -> Result<Cost> {
        cost(Command::new(env!("CARGO")).current_dir(self.0).arg(command))
    }
}

/// An instruction enum, with or without the derives. `edit` makes each version differ.
fn instructions(derived: bool, edit: usize) -> String {
    let variant = |(index, op): (usize, &&OpInfo)| {
        let fields = op.fields.iter().filter(|field| field.is_required()).map(|field| match field.role {
            Role::Enum(info) => format!("r#{}: nvvm_ops::{},", field.name, info.name),
            Role::Operand if field.is_variadic() => format!("r#{}: Vec<usize>,", field.name),
            Role::Operand => format!("r#{}: usize,", field.name),
            _ => format!("r#{}: u32,", field.name),
        });
        let attribute = if derived { format!("#[nvvm({})]", op.rust_name()) } else { String::new() };
        format!("{attribute} V{index} {{ {} }},\n", fields.collect::<String>())
    };
    let with_operands = OPS
        .iter()
        .filter(|op| !op.is_ordinary() && op.fields.iter().any(|field| field.is_operand() && field.is_required()));
    let variants: String = with_operands.step_by(2).take(VARIANTS).enumerate().map(variant).collect();
    let derive = if derived { "#[derive(nvvm_ops::Effects, nvvm_ops::Lower)]" } else { "" };
    format!("{derive}\npub enum Inst {{\n{variants}}}\npub const EDIT: usize = {edit};\n")
}

/// Whole builds of a crate that has no LLVM, with all that it depends on.
fn without_llvm(user: &Crate, rival: f64) -> Result<()> {
    for (work, features) in [("Cold build with no LLVM: CPU", &[][..]), ("The same with `sim`", &["sim"])] {
        let path = checkout().join("generated");
        user.write(
            &format!("nvvm-ops = {{ path = {path:?}, default-features = false, features = {features:?} }}"),
            "",
        )?;
        if features.is_empty() && user.packages()?.iter().any(|package| package.starts_with("nvvm-sim@")) {
            return Err("the simulator is built for a crate that does not ask for it".into());
        }
        user.cargo("clean")?;
        row(work, "`melior::dialect!`", [user.cargo("build")?.cpu, rival], "s", Goal::None);
    }
    Ok(())
}

pub fn run() -> Result<()> {
    // They stay, so that only the first run builds melior's dependencies, which are not measured.
    let folders = ["user", "rival"].map(|name| checkout().join("target/bench").join(name));
    let [user, rival] = folders.each_ref().map(|folder| Crate(folder));
    user.write("melior = \"0.27.8\"", "")?;
    let of_melior = user.packages()?;
    // Gives the packages that the bindings add, once all is built.
    let depend = |features: &[&str]| -> Result<BTreeSet<String>> {
        let ours = format!("nvvm-ops = {{ path = {:?}, features = {features:?} }}", checkout().join("generated"));
        user.write(&format!("melior = \"0.27.8\"\n{ours}"), "pub use nvvm_ops;")?;
        user.cargo("build")?;
        Ok(&user.packages()? - &of_melior)
    };

    let include = Tools::find_llvm()?.with_file_name("include");
    let source = format!(
        "melior::dialect! {{ name: \"nvvm\", files: [\"LLVMIR/NVVMOps.td\"], include_directories: [{:?}] }}",
        include.join("mlir/Dialect")
    );
    rival.write("melior = { version = \"0.27.8\", features = [\"ods-dialects\"] }", &source)?;
    rival.cargo("build")?;
    let mut theirs = || rival.rebuild(&["melior".into(), "user".into()].into());

    let cpu = |round: &[Cost; 2]| round.map(|cost| cost.cpu);
    let added = depend(&["opdefs"])?;
    let with_generator = median(&rounds(1, [&mut || user.rebuild(&added), &mut theirs])?, cpu);
    let added = depend(&[])?;
    let plain = median(&rounds(1, [&mut || user.rebuild(&added), &mut theirs])?, cpu);
    row("Cold build on top of melior: CPU", "`melior::dialect!`", plain, "s", Goal::AtMostTimes(0.5));
    row("The same with `opdefs`", "`melior::dialect!`", with_generator, "s", Goal::AtMostTimes(1.0));
    without_llvm(&Crate(&checkout().join("target/bench/plain")), plain[1])?;

    user.cargo("check")?;
    let edits = std::cell::Cell::new(0);
    let checked = |derived: bool| {
        // The first check of each pair settles the change of derives; the second is an ordinary edit.
        user.edit(&instructions(derived, edits.replace(edits.get() + 1)))?;
        user.cargo("check")?;
        user.edit(&instructions(derived, edits.replace(edits.get() + 1)))?;
        user.cargo("check")
    };
    let checks = rounds(7, [&mut || checked(true), &mut || checked(false)])?;

    row(
        "`cargo check` after an edit, 50 variants",
        "no derives",
        median(&checks, |round| round.map(|cost| cost.wall * 1e3)),
        "ms",
        Goal::AtMostMore(200.0),
    );
    Ok(())
}
