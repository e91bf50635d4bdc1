//! The ways from a program to PTX that the project answers for.

use super::{judge::Way, mlir::Dress};
use crate::{
    Tools,
    process::{run, succeeded, tool_error},
};
use nvvm_model::{Result, Target, pipeline::Protection, target::Platform};
use std::{ffi::OsString, path::PathBuf};

type Compile = Box<dyn Fn(Target, &str) -> Result<String> + Send + Sync>;

pub struct Compilers {
    ours: Compile,
    stock: Compile,
    hardened: Compile,
    from_llvm: Compile,
}

impl Compilers {
    /// The name of each of [`Self::ways`].
    pub const NAMES: [&'static str; 4] = ["ours", "ours-guarded", "stock-guarded", "stock-hardened"];
    /// The name of each of [`Self::value_ways`].
    pub const VALUE_NAMES: [&'static str; 2] = ["values-mlir", "values-llvm"];

    /// `nvvm_opt` is run with `definitions`, and compiles `without` one protection if that is given.
    pub fn new(
        tools: &Tools,
        platform: &'static Platform,
        nvvm_opt: PathBuf,
        definitions: &[PathBuf],
        without: Option<Protection>,
    ) -> Self {
        let definitions: Vec<OsString> = definitions.iter().flat_map(|path| ["--defs".into(), path.into()]).collect();
        // A crash costs nothing here: the batch is halved until it names the program.
        let opt = move |flags: &[String], target: Target, body: &str| {
            let mut arguments: Vec<OsString> =
                ["-", "--in-process", &format!("--target={target}")].map(OsString::from).into();
            arguments.extend(target.ptx().map(|version| format!("--ptx-version={version}").into()));
            arguments.extend(flags.iter().map(OsString::from).chain(definitions.iter().cloned()));
            succeeded(&nvvm_opt, run(&nvvm_opt, &arguments, body)?)
        };
        let tools = tools.clone();
        let stock = move |target: Target, body: &str| tools.compile(platform, target, body);
        let (harden, then_stock) = (opt.clone(), stock.clone());
        let hardened = move |target: Target, body: &str| {
            let module = harden(&["--harden".into()], target, body)?;
            let body = module.trim().strip_prefix("module {").and_then(|rest| rest.strip_suffix('}'));
            then_stock(target, body.ok_or_else(|| tool_error("nvvm-opt printed no plain module".into()))?)
        };
        let switch = without.map(|protection| format!("--without={protection}"));
        let flags: Vec<String> = switch.into_iter().chain(["--emit=ptx".into()]).collect();
        let ours = |format: &str| -> Compile {
            let (opt, flags) = (opt.clone(), [&flags[..], &[format!("--input-format={format}")]].concat());
            Box::new(move |target, body| opt(&flags, target, body))
        };
        Self { ours: ours("mlir"), stock: Box::new(stock), hardened: Box::new(hardened), from_llvm: ours("llvm") }
    }

    /// For programs of values: our pipeline, from each IR.
    pub fn value_ways(&self) -> [Way<'_>; 2] {
        let [from_mlir, from_llvm] = Self::VALUE_NAMES;
        [
            Way { name: from_mlir, dress: Dress::Bare, compile: &self.ours },
            Way { name: from_llvm, dress: Dress::Twin, compile: &self.from_llvm },
        ]
    }

    /// For programs of effects.
    pub fn ways(&self) -> [Way<'_>; 4] {
        let [ours, ours_guarded, stock_guarded, stock_hardened] = Self::NAMES;
        [
            Way { name: ours, dress: Dress::Bare, compile: &self.ours },
            Way { name: ours_guarded, dress: Dress::Guarded, compile: &self.ours },
            Way { name: stock_guarded, dress: Dress::Guarded, compile: &self.stock },
            Way { name: stock_hardened, dress: Dress::Bare, compile: &self.hardened },
        ]
    }
}
