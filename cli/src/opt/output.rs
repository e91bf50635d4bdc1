//! Prints or saves the result of one input.

use crate::arguments::Emit;
use nvvm_cli::{
    files::Results,
    input::{Input, file_error},
};
use nvvm_ops::Result;
use std::{collections::HashSet, path::Path};

pub struct Output {
    pub format: Emit,
    /// One text, or one for each module and target.
    pub texts: Vec<String>,
    /// With several texts, the module and the target of each.
    pub labels: Vec<String>,
}

impl Output {
    pub fn one(text: String, format: Emit) -> Self {
        Self { format, texts: vec![text], labels: Vec::new() }
    }

    /// The text for standard output. No tool reads two modules from one file.
    pub fn into_text(self, input: &Input) -> Result<String> {
        <[String; 1]>::try_from(self.texts).map(|[only]| only).map_err(|texts| {
            let (count, labels) = (texts.len(), self.labels.join(", "));
            file_error(&input.name, format!("this becomes {count} modules, and a file holds one: {labels}"))
                .with_help("name a folder for them with --out-dir; --target chooses one target")
        })
    }

    /// Writes `k.ptx` for `k.mlir`, or with several texts, `k.MODULE.TARGET.ptx` for each.
    pub fn save(&self, input: &Input, folder: &Path, results: &mut Results) -> Result<()> {
        let ending = match self.format {
            Emit::Mlir => "mlir",
            Emit::Llvm => "ll",
            Emit::Ptx => "ptx",
        };
        let endings = match self.texts.len() {
            1 => vec![ending.into()],
            _ => Vec::from_iter(distinct_names(&self.labels).map(|name| format!("{name}.{ending}"))),
        };
        let paths = Vec::from_iter(endings.iter().map(|ending| folder.join(&input.relative).with_extension(ending)));
        let refused = |why: String| {
            file_error(&input.name, why).with_help(
                "choose another --out-dir; if two inputs share a name, rename one, or name the folder that holds both",
            )
        };
        paths.iter().try_for_each(|path| results.check(path)).map_err(refused)?;
        let written = paths.iter().zip(&self.texts).try_for_each(|(path, text)| results.write(path, text, &input.name));
        written.map_err(|why| file_error(&input.name, why))
    }
}

/// A module's name may hold any character, be of any length, and be that of another module.
fn distinct_names(labels: &[String]) -> impl Iterator<Item = String> {
    const MAX_LENGTH: usize = 100;
    let mut taken = HashSet::new();
    labels.iter().map(move |label| {
        let safe = label.replace(|sign: char| !sign.is_ascii_alphanumeric() && !".-".contains(sign), "_");
        let safe = &safe[safe.len().saturating_sub(MAX_LENGTH)..];
        let mut names = (1..).map(|number| if number == 1 { safe.into() } else { format!("{safe}.{number}") });
        names.find(|name: &String| taken.insert(name.to_lowercase())).unwrap_or_default()
    })
}
