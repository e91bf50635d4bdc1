//! The GPU, the kernels' files, and matrices of `f16` on it.

use cudarc::{
    driver::{CudaContext, CudaFunction, CudaSlice, CudaStream, DevicePtr, DeviceRepr, LaunchConfig, sys},
    nvrtc::Ptx,
};
use half::f16;
use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[repr(transparent)]
pub struct TensorMap(sys::CUtensorMap);

// SAFETY: a tensor map is 128 plain bytes, which the kernel takes by value.
unsafe impl DeviceRepr for TensorMap {}

pub struct Gpu {
    pub stream: Arc<CudaStream>,
    folder: PathBuf,
}

pub fn one_block(threads: u32) -> LaunchConfig {
    LaunchConfig { grid_dim: (1, 1, 1), block_dim: (threads, 1, 1), shared_mem_bytes: 0 }
}

impl Gpu {
    pub fn new(folder: &Path) -> Result<Self> {
        // SAFETY: this only tries to load the driver's library. Without the test, cudarc would panic.
        if !unsafe { sys::is_culib_present() } {
            return Err("NVIDIA's driver is not installed, so no kernel can run here".into());
        }
        Ok(Self { stream: CudaContext::new(0)?.default_stream(), folder: folder.into() })
    }

    pub fn kernel(&self, name: &str) -> Result<CudaFunction> {
        let path = self.folder.join(format!("{name}.ptx"));
        let ptx = fs::read_to_string(&path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        Ok(self.stream.context().load_module(Ptx::from_src(ptx))?.load_function(name)?)
    }

    pub fn upload(&self, values: &[f32]) -> Result<CudaSlice<f16>> {
        Ok(self.stream.clone_htod(&values.iter().copied().map(f16::from_f32).collect::<Vec<_>>())?)
    }

    pub fn download(&self, values: &CudaSlice<f16>) -> Result<Vec<f32>> {
        Ok(self.stream.clone_dtoh(values)?.into_iter().map(f16::to_f32).collect())
    }

    /// A map of a row-major matrix, whose box has so many columns and rows.
    pub fn tensor_map(
        &self,
        matrix: &CudaSlice<f16>,
        columns: usize,
        box_extents: [u32; 2],
        swizzle: sys::CUtensorMapSwizzle,
    ) -> Result<TensorMap> {
        let (extents, row_bytes) = ([columns as u64, (matrix.len() / columns) as u64], [2 * columns as u64]);
        let mut map = sys::CUtensorMap { opaque: [0; 16] };
        // SAFETY: each array has the length that a rank of 2 asks for, and the address is a live allocation's.
        unsafe {
            sys::cuTensorMapEncodeTiled(
                &mut map,
                sys::CUtensorMapDataType::CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
                2,
                matrix.device_ptr(&self.stream).0 as *mut _,
                extents.as_ptr(),
                row_bytes.as_ptr(),
                box_extents.as_ptr(),
                [1, 1].as_ptr(),
                sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
                swizzle,
                sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
            )
        }
        .result()?;
        Ok(TensorMap(map))
    }
}
