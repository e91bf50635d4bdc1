//! A kernel with its PTX, ready to launch.

use crate::{
    arguments::Arguments,
    call::{Call, Outcome},
    declaration::Declaration,
    device::Device,
    grid::Grid,
    parameter::Signature,
    version::{self, Version},
};
use nvvm_model::{Error, ErrorKind, Result, Target, support::counted};
use std::{borrow::Cow, fmt, sync::Arc};

/// A kernel whose parameters are `P`, with its PTX for one target or several.
///
/// The driver compiles the PTX at the first launch on a GPU, so keep the kernel. Clones share that work.
pub struct Kernel<P> {
    pub(crate) declaration: Declaration<P>,
    /// At least one, with the best last.
    pub(crate) versions: Vec<Arc<Version>>,
}

impl<P: Signature> Declaration<P> {
    /// Joins it with its PTX: one text for each target. The PTX may come from any compiler.
    pub fn with_ptx(&self, texts: impl IntoIterator<Item = impl Into<Cow<'static, str>>>) -> Result<Kernel<P>> {
        let refuse = |problem: String| Err(Error::new(ErrorKind::Argument, format!("`{}` {problem}", self.0.name)));
        let (mut roles, mut versions) = (Vec::new(), Vec::<Arc<Version>>::new());
        P::roles(&mut roles);
        for text in texts {
            let version = Version::read(text.into(), &self.0.name)?;
            if version.parameters.len() != roles.len() {
                let (declared, found) = (counted(roles.len(), "parameter"), version.parameters.len());
                return refuse(format!("declares {declared}, and its PTX for {} has {found}", version.target));
            } else if versions.iter().any(|other| other.target == version.target) {
                return refuse(format!("is given PTX for {} twice", version.target));
            }
            versions.push(version.into());
        }
        if versions.is_empty() {
            return refuse("is given no PTX: it needs at least one target".into());
        }
        versions.sort_by_key(|version| version.merit());
        Ok(Kernel { declaration: self.clone(), versions })
    }
}

impl<P> Kernel<P> {
    /// Runs the kernel, and leaves its results in the buffers that it may write.
    ///
    /// A GPU gets the best PTX that it can run, and the simulator that of the newest target. A launch that does not fit
    /// is refused before it starts. In the simulator, a race or another mistake is an error of the kind
    /// [`Kernel`](ErrorKind::Kernel), and leaves the buffers as they were.
    ///
    /// It returns when the kernel has finished, unless it has buffers and they are all on the GPU already.
    pub fn launch<'a>(
        &self,
        device: &Device,
        grid: impl Into<Grid>,
        arguments: impl Arguments<'a, P>,
    ) -> Result<Outcome> {
        let (version, mut given) = (self.version(device.sm())?, Vec::new());
        arguments.give(&mut given);
        device.launch(version, Call::new(&self.declaration.0, version, grid.into(), given)?)
    }

    fn version(&self, sm: Option<u16>) -> Result<&Arc<Version>> {
        sm.map_or_else(|| Ok(&self.versions[self.versions.len() - 1]), |sm| version::choose(&self.versions, sm))
    }

    /// The kernel with only the PTX that a GPU of this compute capability would get, such as 86. With it, the
    /// simulator tests what that GPU will run.
    pub fn for_sm(&self, sm: u16) -> Result<Self> {
        Ok(Self { declaration: self.declaration.clone(), versions: vec![self.version(Some(sm))?.clone()] })
    }

    /// What it says of its launch, for use with other PTX.
    pub fn declaration(&self) -> &Declaration<P> {
        &self.declaration
    }

    /// Its name in the PTX.
    pub fn name(&self) -> &str {
        &self.declaration.0.name
    }

    /// Its PTX for each target, from the oldest to the newest.
    pub fn ptx(&self) -> impl Iterator<Item = (Target, &str)> {
        self.versions.iter().map(|version| (version.target, &*version.ptx))
    }
}

impl<P> Clone for Kernel<P> {
    fn clone(&self) -> Self {
        Self { declaration: self.declaration.clone(), versions: self.versions.clone() }
    }
}

impl<P> fmt::Debug for Kernel<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let targets = Vec::from_iter(self.ptx().map(|(target, _)| target.to_string()));
        f.debug_struct("Kernel").field("name", &self.name()).field("targets", &targets).finish()
    }
}
