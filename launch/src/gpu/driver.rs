//! The calls of NVIDIA's driver that cudarc has no safe form of.

use cudarc::driver::{
    CudaFunction, CudaStream, DriverError,
    sys::{self, CUfunction_attribute as Attribute, CUtensorMapDataType as Data, CUtensorMapSwizzle as Swizzle},
};
use nvvm_model::{
    Error, ErrorKind, Result,
    launch::{Launch, MapElement, TensorMap, volume},
};
use std::ptr;

/// CUDA 12.0, the first to have every function used here. cudarc panics on a missing one.
const LEAST_VERSION: i32 = 12_000;
/// A larger cluster must be asked for.
const PORTABLE_CLUSTER: u64 = 8;

pub fn require() -> Result<()> {
    let refuse = |message: &str| {
        let help = "install a driver for CUDA 12 or later, or run the kernel in the simulator";
        Err(Error::new(ErrorKind::Tool, message).with_help(help))
    };
    // SAFETY: this only tries to load the driver's library.
    if !unsafe { sys::is_culib_present() } {
        return refuse("NVIDIA's driver is not installed, so no kernel can run on a GPU here");
    }
    let mut version = 0;
    // SAFETY: the library is there, and it writes one integer.
    let answer = unsafe { sys::cuDriverGetVersion(&mut version) };
    if answer.result().is_err() || version < LEAST_VERSION {
        return refuse("NVIDIA's driver is too old, or only a stub");
    }
    Ok(())
}

/// The 128 bytes of a map that has been checked.
pub fn encode(stream: &CudaStream, map: &TensorMap, address: u64) -> Result<Vec<u8>, DriverError> {
    let element = match map.element {
        MapElement::U8 => Data::CU_TENSOR_MAP_DATA_TYPE_UINT8,
        MapElement::U16 => Data::CU_TENSOR_MAP_DATA_TYPE_UINT16,
        MapElement::U32 => Data::CU_TENSOR_MAP_DATA_TYPE_UINT32,
        MapElement::I32 => Data::CU_TENSOR_MAP_DATA_TYPE_INT32,
        MapElement::U64 => Data::CU_TENSOR_MAP_DATA_TYPE_UINT64,
        MapElement::I64 => Data::CU_TENSOR_MAP_DATA_TYPE_INT64,
        MapElement::F16 => Data::CU_TENSOR_MAP_DATA_TYPE_FLOAT16,
        MapElement::F32 => Data::CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
        MapElement::F64 => Data::CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
        MapElement::Bf16 => Data::CU_TENSOR_MAP_DATA_TYPE_BFLOAT16,
    };
    let swizzle = match map.swizzle {
        32 => Swizzle::CU_TENSOR_MAP_SWIZZLE_32B,
        64 => Swizzle::CU_TENSOR_MAP_SWIZZLE_64B,
        128 => Swizzle::CU_TENSOR_MAP_SWIZZLE_128B,
        _ => Swizzle::CU_TENSOR_MAP_SWIZZLE_NONE,
    };
    // The driver wants a real address for the strides even where there are none.
    let (strides, mut encoded) = ([&map.strides[..], &[0]].concat(), sys::CUtensorMap { opaque: [0; 16] });
    stream.context().bind_to_thread()?;
    // SAFETY: the check has shown that the rank is at most 5, and that each list is as long as the rank asks.
    unsafe {
        sys::cuTensorMapEncodeTiled(
            &mut encoded,
            element,
            map.dims.len() as u32,
            address as *mut _,
            map.dims.as_ptr(),
            strides.as_ptr(),
            map.box_dims.as_ptr(),
            [1; 5].as_ptr(),
            sys::CUtensorMapInterleave::CU_TENSOR_MAP_INTERLEAVE_NONE,
            swizzle,
            sys::CUtensorMapL2promotion::CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
            sys::CUtensorMapFloatOOBfill::CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
        )
    }
    .result()?;
    Ok(encoded.opaque.iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// Starts a launch that has been checked. `values` has the bytes of each parameter.
pub fn launch(
    stream: &CudaStream,
    function: &CudaFunction,
    launch: &Launch,
    cluster: Option<[u32; 3]>,
    values: &mut [Vec<u8>],
) -> Result<(), DriverError> {
    stream.context().bind_to_thread()?;
    let shared_limit = Attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    if function.get_attribute(shared_limit)? < launch.shared.cast_signed() {
        function.set_attribute(shared_limit, launch.shared.cast_signed())?;
    }
    if cluster.is_some_and(|size| volume(size) > PORTABLE_CLUSTER) {
        function.set_attribute(Attribute::CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1)?;
    }
    let mut attributes = Vec::from_iter(cluster.map(|[x, y, z]| {
        let mut value = sys::CUlaunchAttributeValue { pad: [0; 64] };
        value.clusterDim = sys::CUlaunchAttributeValue_union__bindgen_ty_1 { x, y, z };
        sys::CUlaunchAttribute {
            id: sys::CUlaunchAttributeID::CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            pad: [0; 4],
            value,
        }
    }));
    let config = sys::CUlaunchConfig {
        gridDimX: launch.grid[0],
        gridDimY: launch.grid[1],
        gridDimZ: launch.grid[2],
        blockDimX: launch.block[0],
        blockDimY: launch.block[1],
        blockDimZ: launch.block[2],
        sharedMemBytes: launch.shared,
        hStream: stream.cu_stream(),
        numAttrs: attributes.len() as u32,
        attrs: if attributes.is_empty() { ptr::null_mut() } else { attributes.as_mut_ptr() },
    };
    let mut pointers = Vec::from_iter(values.iter_mut().map(|bytes| bytes.as_mut_ptr().cast()));
    // SAFETY: the check has shown that there is a value for each parameter, of that parameter's size. The driver copies
    // them before it returns. The kernel is given only addresses of the GPU's own memory.
    unsafe { sys::cuLaunchKernelEx(&config, function.cu_function(), pointers.as_mut_ptr(), ptr::null_mut()) }.result()
}
