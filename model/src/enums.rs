//! What the enums of the definitions have in common.

use crate::op::EnumInfo;

/// An enum from the definitions.
pub trait Enum: Copy + 'static {
    /// Every case, in the order declared.
    const ALL: &'static [Self];

    #[doc(hidden)]
    const INFO: &'static EnumInfo;

    #[doc(hidden)]
    fn index(self) -> usize;

    /// The case's name in the definitions, such as `32x32b`.
    fn name(self) -> &'static str {
        Self::INFO.cases.get(self.index()).map_or("", |case| case.name)
    }

    /// The case of that name.
    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|case| case.name() == name)
    }
}
