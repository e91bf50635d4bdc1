//! Where a kernel runs.

#[cfg(feature = "gpu")]
use crate::gpu::Gpu;
#[cfg(feature = "sim")]
use crate::simulator::Simulator;
use crate::{
    call::{Call, Outcome},
    version::Version,
};
use nvvm_model::{Error, ErrorKind, Registry, Result};

const VARIABLE: &str = "NVVM_DEVICE";

/// A GPU or the simulator. Each has a feature.
#[derive(Clone)]
#[non_exhaustive]
pub enum Device {
    /// A GPU.
    #[cfg(feature = "gpu")]
    Gpu(Gpu),
    /// The simulator.
    #[cfg(feature = "sim")]
    Simulator(Simulator),
}

#[cfg(not(all(feature = "gpu", feature = "sim")))]
fn not_built(device: &str, feature: &str) -> Error {
    Error::new(ErrorKind::Tool, format!("this program was built without {device}"))
        .with_help(format!("turn on the feature `{feature}` of `nvvm-ops` or `nvvm-launch`"))
}

impl Device {
    /// The first GPU. It is an error if there is none, or no driver.
    pub fn gpu() -> Result<Self> {
        #[cfg(feature = "gpu")]
        return Gpu::open(0).map(Self::Gpu);
        #[cfg(not(feature = "gpu"))]
        Err(not_built("support for a GPU", "gpu"))
    }

    /// The simulator, with the instructions of `registry`.
    pub fn simulator(registry: &Registry) -> Result<Self> {
        #[cfg(feature = "sim")]
        return Ok(Self::Simulator(Simulator::new(registry)));
        #[cfg(not(feature = "sim"))]
        Err(not_built("the simulator", "sim"))
    }

    /// The device for a test: the simulator, or a GPU if the variable `NVVM_DEVICE` is `gpu`.
    pub fn from_env(registry: &Registry) -> Result<Self> {
        match &*std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy() {
            "" | "sim" => Self::simulator(registry),
            "gpu" => Self::gpu(),
            other => Err(Error::new(ErrorKind::Argument, format!("{VARIABLE} is `{other}`"))
                .with_help("it may be `sim` or `gpu`")),
        }
    }

    /// A GPU's compute capability times ten. The simulator has none: it runs PTX for any target.
    pub fn sm(&self) -> Option<u16> {
        match *self {
            #[cfg(feature = "gpu")]
            Self::Gpu(ref gpu) => Some(gpu.sm()),
            #[cfg(feature = "sim")]
            Self::Simulator(_) => None,
        }
    }

    pub(crate) fn launch(&self, version: &Version, call: Call) -> Result<Outcome> {
        match *self {
            #[cfg(feature = "gpu")]
            Self::Gpu(ref gpu) => gpu.launch(version, call).map(|()| Outcome::default()),
            #[cfg(feature = "sim")]
            Self::Simulator(ref simulator) => simulator.launch(version, call),
        }
    }
}
