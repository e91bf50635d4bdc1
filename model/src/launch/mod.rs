//! A launch, as the simulator and a GPU both take it.

mod fit;
pub mod tensor_map;

pub use fit::{Interface, Parameter, misfit, volume};
pub use tensor_map::{MapElement, TensorMap};

/// One launch of a kernel.
#[derive(Clone, Debug)]
pub struct Launch {
    /// In blocks.
    pub grid: [u32; 3],
    /// In threads.
    pub block: [u32; 3],
    /// In blocks. Without it, the kernel's own, or else one block.
    pub cluster: Option<[u32; 3]>,
    /// The bytes of dynamic shared memory.
    pub shared: u32,
    /// The global memory. A run leaves its results here.
    pub buffers: Vec<Buffer>,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
}

/// A piece of global memory, aligned to 256 bytes.
#[derive(Clone, Debug)]
pub struct Buffer {
    /// What findings call it.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// If not, reading a byte before the kernel writes it is a mistake.
    pub is_written: bool,
}

/// The value of one parameter. Numbers are little-endian.
#[derive(Clone, Debug)]
pub enum Argument {
    /// The address of the buffer at this index.
    Buffer(usize),
    /// The bytes of an integer.
    Integer(Vec<u8>),
    /// The bytes of a float.
    Float(Vec<u8>),
    /// The bytes of anything, such as a struct.
    Bytes(Vec<u8>),
    /// A map of the buffer at this index. A parameter of 8 bytes gets the address of a copy in global memory.
    TensorMap(usize, TensorMap),
}
