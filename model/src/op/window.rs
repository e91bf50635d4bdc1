//! Chooses one PTX version for several ops.

use super::Variant;
use crate::{
    error::{Error, ErrorKind, Result},
    target::{PtxVersion, Target},
};

/// The PTX versions that suit every op seen so far. Each bound remembers the op that set it.
#[derive(Clone, Copy, Debug, Default)]
pub struct VersionWindow {
    first: Option<(PtxVersion, &'static str)>,
    last: Option<(PtxVersion, &'static str)>,
}

impl VersionWindow {
    /// Checks a variant's target, and narrows the window to the versions that the variant allows.
    /// After an error the window is as it was.
    pub fn admit(&mut self, variant: &Variant, target: Target) -> Result<PtxVersion> {
        let (version, name) =
            (variant.check_target(target).map_err(|error| variant.naming_option(error, target))?, variant.op.name);
        let first = self.first.filter(|(first, _)| *first >= version).unwrap_or((version, name));
        let last = self.last.into_iter().chain(variant.needs().last_ptx.map(|last| (last, name))).min();
        if let Some((last, old)) = last.filter(|(last, _)| *last < first.0) {
            let (first, new) = first;
            let message = format!("`{old}` ends with PTX {last}, but `{new}` in the same module needs PTX {first}");
            return Err(Error::new(ErrorKind::Target, message)
                .with_help(format!("replace `{old}`, or put the two in separate modules")));
        }
        *self = Self { first: Some(first), last };
        Ok(version)
    }

    /// The lowest version that suits every op; `None` before the first op.
    pub fn first(&self) -> Option<PtxVersion> {
        self.first.map(|(version, _)| version)
    }

    /// Whether `version` suits every op.
    pub fn contains(&self, version: PtxVersion) -> bool {
        self.first().is_none_or(|first| first <= version) && self.last.is_none_or(|(last, _)| version <= last)
    }
}
