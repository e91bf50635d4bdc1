//! The sizes of a typed launch.

/// How many blocks to run, and whatever else the kernel's declaration leaves open.
///
/// A number, `[x, y]` or `[x, y, z]` converts into one.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Grid {
    pub(crate) blocks: [u32; 3],
    pub(crate) threads: Option<[u32; 3]>,
    pub(crate) cluster: Option<[u32; 3]>,
    pub(crate) shared: Option<u32>,
}

impl Grid {
    /// The size of a block, for a kernel that does not fix it.
    pub fn threads(self, size: [u32; 3]) -> Self {
        Self { threads: Some(size), ..self }
    }

    /// The size of a cluster in blocks, for a kernel that does not fix it.
    pub fn cluster(self, size: [u32; 3]) -> Self {
        Self { cluster: Some(size), ..self }
    }

    /// The bytes of dynamic shared memory: at least what the kernel declares.
    pub fn shared(self, bytes: u32) -> Self {
        Self { shared: Some(bytes), ..self }
    }
}

impl From<[u32; 3]> for Grid {
    fn from(blocks: [u32; 3]) -> Self {
        Self { blocks, threads: None, cluster: None, shared: None }
    }
}

impl From<[u32; 2]> for Grid {
    fn from([x, y]: [u32; 2]) -> Self {
        [x, y, 1].into()
    }
}

impl From<u32> for Grid {
    fn from(blocks: u32) -> Self {
        [blocks, 1, 1].into()
    }
}
