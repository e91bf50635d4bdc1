//! Reads the targets that a `gpu.module` names, each with its options.

use crate::ffi::mlir::{self, Ctx, Op};
use melior::ir::{Attribute, attribute::ArrayAttribute};
use nvvm_model::{PtxVersion, Result, Target};

/// One `#nvvm.target`. The C API has no getters for it, so this holds each setting as MLIR prints it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TargetSettings(Vec<(String, String)>);

/// The items of a list that has no brackets round it, split at its own commas.
pub fn items(list: &str) -> Vec<&str> {
    let (mut depth, mut in_string, mut escaped) = (0_i32, false, false);
    let is_comma = |sign: char| {
        match sign {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '"' => in_string = !in_string,
            '[' | '{' | '<' | '(' if !in_string => depth += 1,
            ']' | '}' | '>' | ')' if !in_string => depth -= 1,
            _ => return sign == ',' && depth == 0 && !in_string,
        }
        false
    };
    list.split(is_comma).map(str::trim).filter(|item| !item.is_empty()).collect()
}

impl TargetSettings {
    /// Those of a module. Another vendor's target is left to that vendor's tools.
    pub fn of(module: Op) -> Vec<Self> {
        let array = mlir::attribute(module, "targets").and_then(|array| ArrayAttribute::try_from(array).ok());
        let targets = array.iter().flat_map(|array| (0..array.len()).filter_map(|index| array.element(index).ok()));
        let read = |target: Attribute| {
            let printed = target.to_string();
            let settings = printed.strip_prefix("#nvvm.target")?;
            let settings =
                items(settings.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or_default());
            let pairs = settings.into_iter().filter_map(|setting| setting.split_once(" = "));
            Some(Self(pairs.map(|(key, value)| (key.into(), value.into())).collect()))
        };
        targets.filter_map(read).collect()
    }

    pub fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    fn word(&self, key: &str) -> Option<&str> {
        self.all().find(|(own, _)| *own == key).map(|(_, value)| value.trim_matches('"'))
    }

    /// The GPU and the PTX version, if it names a GPU.
    pub fn target(&self) -> Result<Option<Target>> {
        let Some(chip) = self.word("chip") else { return Ok(None) };
        let mut features = self.word("features").unwrap_or_default().split(',');
        let version = features.find_map(|feature| feature.trim().strip_prefix("+ptx")?.parse().ok());
        let target: Target = chip.parse()?;
        Ok(Some(version.map_or(target, |version| target.with_ptx(PtxVersion::from_number(version)))))
    }

    /// The same options, for a GPU that is named elsewhere.
    pub fn without_gpu(mut self) -> Self {
        self.0.retain(|(key, _)| !["chip", "features", "verifyTarget"].contains(&key.as_str()));
        self
    }
}

/// The text of a string as MLIR prints it.
pub fn unquoted(context: Ctx, printed: &str) -> Option<String> {
    mlir::text(context.attribute_quietly(printed)?).map(String::from)
}
