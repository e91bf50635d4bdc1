//! A GPU as a device, through cudarc.

#[allow(unsafe_code)]
mod driver;

use crate::{
    call::Call,
    memory::Memory,
    version::{self, Version},
};
use cudarc::{
    driver::{CudaContext, CudaFunction, CudaSlice, CudaStream, DevicePtrMut, DriverError, sys::CUresult},
    nvrtc::Ptx,
};
use nvvm_model::{
    Error, ErrorKind, Result,
    launch::{Argument, Launch, misfit},
};
use std::sync::{Arc, PoisonError};

/// One GPU, and the stream that launches go to.
///
/// As with any CUDA launch, nothing here keeps a wrong kernel within its buffers. The simulator finds such a mistake.
#[derive(Clone, Debug)]
pub struct Gpu {
    stream: Arc<CudaStream>,
    sm: u16,
}

/// An error of the driver's, met while trying to do `what`.
fn failed(kind: ErrorKind, what: impl std::fmt::Display) -> impl FnOnce(DriverError) -> Error {
    move |error| {
        let why = error.error_string().map_or_else(|_| "unknown error".into(), |text| text.to_string_lossy());
        let failure = Error::new(kind, format!("cannot {what}: {why} ({:?})", error.0));
        match error.0 {
            CUresult::CUDA_ERROR_UNSUPPORTED_PTX_VERSION => failure.with_help("update NVIDIA's driver"),
            _ if kind == ErrorKind::Kernel => failure.with_help("run it in the simulator, which names the line"),
            _ => failure,
        }
    }
}

impl Gpu {
    /// Opens the GPU of this number, counted from 0.
    pub fn open(ordinal: usize) -> Result<Self> {
        driver::require()?;
        let opened = CudaContext::new(ordinal).and_then(|context| Ok((context.compute_capability()?, context)));
        let ((major, minor), context) = opened.map_err(failed(ErrorKind::Tool, format!("open GPU {ordinal}")))?;
        Ok(Self { stream: context.default_stream(), sm: (major * 10 + minor) as u16 })
    }

    /// Its compute capability times ten: 90 for an H100.
    pub fn sm(&self) -> u16 {
        self.sm
    }

    /// The stream that launches go to. Use it for buffers that stay on the GPU between launches.
    pub fn stream(&self) -> &Arc<CudaStream> {
        &self.stream
    }

    /// Runs the kernel of this name in `ptx`, waits for it, and leaves the results in the launch's buffers.
    pub fn run(&self, ptx: &str, kernel: &str, launch: &mut Launch) -> Result<()> {
        let versions = [Arc::new(Version::read(ptx.to_string().into(), kernel)?)];
        let version = version::choose(&versions, self.sm)?;
        let mut contents = Vec::from_iter(launch.buffers.iter_mut().map(|buffer| std::mem::take(&mut buffer.bytes)));
        let memories = contents.iter_mut().map(|bytes| Memory::Written(bytes)).collect();
        let outcome = self.launch(version, Call { launch: launch.clone(), memories });
        launch.buffers.iter_mut().zip(contents).for_each(|(buffer, bytes)| buffer.bytes = bytes);
        outcome
    }

    fn load(&self, version: &Version) -> Result<CudaFunction> {
        let (context, mut loaded) =
            (self.stream.context(), version.loaded.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some((_, function)) = loaded.iter().find(|(ordinal, _)| *ordinal == context.ordinal()) {
            return Ok(function.clone());
        }
        // The driver takes a C string.
        let text = version.ptx.trim_start_matches('\u{feff}').replace('\0', " ");
        let function = context.load_module(Ptx::from_src(text)).and_then(|module| module.load_function(&version.name));
        let function = function.map_err(failed(ErrorKind::Tool, format!("load `{}`", version.name)))?;
        loaded.push((context.ordinal(), function.clone()));
        Ok(function)
    }

    fn upload(&self, bytes: &[u8]) -> Result<CudaSlice<u8>> {
        // The driver cannot allocate nothing.
        let copy = self.stream.clone_htod(if bytes.is_empty() { &[0][..] } else { bytes });
        copy.map_err(failed(ErrorKind::Tool, format!("copy {} bytes to the GPU", bytes.len())))
    }

    pub(crate) fn launch(&self, version: &Version, Call { launch, mut memories }: Call) -> Result<()> {
        let (name, function) = (&version.name, self.load(version)?);
        let static_shared =
            function.shared_size_bytes().map_err(failed(ErrorKind::Tool, format!("inspect `{name}`")))?;
        let sizes = Vec::from_iter(memories.iter().map(Memory::bytes));
        version.interface(self.sm, static_shared as u64).check(&launch, &sizes)?;
        let copies = memories.iter().map(|memory| memory.on_host().map(|bytes| self.upload(bytes)).transpose());
        let mut copies = copies.collect::<Result<Vec<_>>>()?;
        self.start(version, &function, &launch, memories.iter_mut().zip(&mut copies))?;
        if !copies.is_empty() && copies.iter().all(Option::is_none) {
            return Ok(());
        }
        self.stream.synchronize().map_err(failed(ErrorKind::Kernel, format!("finish `{name}`")))?;
        for (memory, copy) in memories.iter_mut().zip(&copies) {
            if let (Memory::Written(bytes @ [_, ..]), Some(copy)) = (memory, copy) {
                let copied = self.stream.memcpy_dtoh(copy, &mut **bytes).and_then(|()| self.stream.synchronize());
                copied.map_err(failed(ErrorKind::Tool, "copy the results from the GPU"))?;
            }
        }
        Ok(())
    }

    /// `buffers` has each buffer's memory, with its copy if it is the host's.
    fn start<'s, 'a: 's>(
        &'s self,
        version: &Version,
        function: &CudaFunction,
        launch: &Launch,
        buffers: impl Iterator<Item = (&'s mut Memory<'a>, &'s mut Option<CudaSlice<u8>>)>,
    ) -> Result<()> {
        let (name, stream) = (&version.name, &self.stream);
        let mut addresses = Vec::new();
        for (buffer, place) in launch.buffers.iter().zip(buffers) {
            addresses.push(match place {
                (_, Some(copy)) => copy.device_ptr_mut(stream),
                (Memory::OnGpu(memory), _) if memory.ordinal() == stream.context().ordinal() => memory.address(stream),
                _ => return Err(misfit(name, format!("`{}` is on another GPU", buffer.name))),
            });
        }
        let (mut values, mut maps_in_memory) = (Vec::new(), Vec::new());
        for (argument, parameter) in launch.arguments.iter().zip(&version.parameters) {
            values.push(match argument {
                Argument::Integer(bytes) | Argument::Float(bytes) | Argument::Bytes(bytes) => bytes.clone(),
                Argument::Buffer(at) => addresses[*at].0.to_le_bytes().into(),
                Argument::TensorMap(at, map) => {
                    let encoded = driver::encode(stream, map, addresses[*at].0);
                    let encoded =
                        encoded.map_err(failed(ErrorKind::Argument, format!("map `{}`", launch.buffers[*at].name)))?;
                    if parameter.place.len() == encoded.len() {
                        encoded
                    } else {
                        let mut copy = self.upload(&encoded)?;
                        let address = copy.device_ptr_mut(stream).0;
                        maps_in_memory.push(copy);
                        address.to_le_bytes().into()
                    }
                }
            });
        }
        let cluster = version.interface(self.sm, 0).cluster(launch);
        driver::launch(stream, function, launch, cluster, &mut values)
            .map_err(failed(ErrorKind::Tool, format!("launch `{name}`")))
    }
}
