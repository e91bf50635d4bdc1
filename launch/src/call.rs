//! Turns a typed launch into one that a device takes, and refuses what does not fit the declaration.

use crate::{
    arguments::{Given, GivenBuffer},
    declaration::Declared,
    grid::Grid,
    memory::Memory,
    version::Version,
};
use nvvm_model::{
    Result,
    launch::{Argument, Buffer, Launch, misfit},
    support::counted,
};

/// What the simulator saw of a launch that made no error. On a GPU it is empty.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// What the kernel wrote with `printf`. A GPU writes that to standard output.
    pub printed: String,
    /// The findings of the lower severity.
    pub warnings: Vec<String>,
}

pub struct Call<'a> {
    /// Its buffers are empty.
    pub launch: Launch,
    /// The contents of each buffer.
    pub memories: Vec<Memory<'a>>,
}

impl<'a> Call<'a> {
    pub fn new(declared: &Declared, version: &Version, grid: Grid, given: Vec<Given<'a>>) -> Result<Self> {
        let misfit = |problem: String| misfit(&declared.name, problem);
        let block = grid.threads.or(version.interface(0, 0).sizes("reqntid")).ok_or_else(|| {
            misfit("nothing gives the size of its blocks".into())
                .with_help("declare the kernel with `threads`, or launch it on `Grid::from(blocks).threads(..)`")
        })?;
        let shared = grid.shared.unwrap_or(declared.shared);
        if shared < declared.shared {
            return Err(misfit(format!("it needs {} bytes of dynamic shared memory, not {shared}", declared.shared)));
        } else if shared == 0 && grid.shared.is_none() && version.uses_dynamic_shared {
            return Err(misfit("nothing gives the size of its dynamic shared memory".into())
                .with_help("declare the kernel with `shared`, or launch it on `Grid::from(blocks).shared(..)`"));
        }
        let (buffers, arguments) = (Vec::new(), Vec::new());
        let launch = Launch { grid: grid.blocks, block, cluster: grid.cluster, shared, buffers, arguments };
        let mut call = Self { launch, memories: Vec::new() };
        let integers =
            Vec::from_iter(given.iter().map(|one| if let Given::Value(_, value) = one { *value } else { 0 }));
        for (index, one) in given.into_iter().enumerate() {
            let argument = match one {
                Given::Value(argument, _) => argument,
                Given::Buffer(buffer) => call.add_buffer(declared, index, buffer, &integers).map_err(misfit)?,
            };
            call.launch.arguments.push(argument);
        }
        Ok(call)
    }

    fn add_buffer(
        &mut self,
        declared: &Declared,
        index: usize,
        buffer: GivenBuffer<'a>,
        integers: &[i128],
    ) -> Result<Argument, String> {
        let GivenBuffer { memory, element, length, is_input, map } = buffer;
        let named = declared.parameters.get(index);
        let name = named.map_or_else(|| format!("argument {index}"), |named| named.name.clone());
        if let Some(named) = named {
            let least = named.least_length(integers, self.launch.grid)?;
            if (length as u64) < least {
                return Err(format!("`{name}` has {}, and `{}` needs {least}", counted(length, "element"), named.text));
            }
        }
        if let Some(map) = map.filter(|map| map.element != element) {
            return Err(format!("`{name}` has elements of {element:?}, and its tensor map says {:?}", map.element));
        }
        let at = self.memories.len();
        self.memories.push(memory);
        self.launch.buffers.push(Buffer { name, bytes: Vec::new(), is_written: is_input });
        Ok(map.map_or(Argument::Buffer(at), |map| Argument::TensorMap(at, map.clone())))
    }
}
