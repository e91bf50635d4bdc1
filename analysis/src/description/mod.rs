//! What a reader says of a module: its functions, as blocks of nodes.

pub mod atomic;
mod declared;
mod known;
mod lacks;
mod lane;
mod node;
pub mod ordinary;
mod told;

pub use declared::{Declared, Ir};
pub use known::{Form, Known, without_offsets};
pub use lacks::{Lacks, Use};
pub use node::{Kind, Marks, Node};
pub use told::Told;

use crate::launch::Launch;
use nvvm_model::{PtxVersion, SourceLocation};

/// LLVM's promises of how a function uses a pointer. Any access can break the first two, and only a write the last.
pub const PARAMETER_PROMISES: [&str; 3] = ["readnone", "writeonly", "readonly"];

/// Stands for the newest PTX version that the GPU has, which is what unknown code may need.
pub const NEWEST: PtxVersion = PtxVersion::new(99, 0);

pub struct Module {
    pub ir: Ir,
    pub functions: Vec<Function>,
    pub ordinary: ordinary::Ordinaries,
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    pub is_kernel: bool,
    /// It is marked convergent.
    pub is_convergent: bool,
    /// Its address is taken.
    pub is_pointed_at: bool,
    /// Each of the [`PARAMETER_PROMISES`] that a parameter has, with the parameter's index.
    pub promises: Vec<(usize, &'static str)>,
    pub launch: Launch,
    /// The least PTX version for what it holds that no definition describes.
    pub version: Option<PtxVersion>,
    /// Those of each block. Block 0 is the entry, and a declaration has none.
    pub successors: Vec<Vec<usize>>,
    /// The parameters come first. The nodes of one block come in the order in which they run.
    pub nodes: Vec<Node>,
}

/// A node as it was read, or a whole function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub function: usize,
    pub node: Option<usize>,
}

impl Site {
    pub fn at(function: usize, node: usize) -> Self {
        Self { function, node: Some(node) }
    }

    pub fn whole(function: usize) -> Self {
        Self { function, node: None }
    }
}

/// What only the reader knows of a site. It is asked only for the sites that are reported.
pub trait Places {
    /// Where it is in the input.
    fn place(&self, site: Site) -> Option<SourceLocation>;
    /// Where it is in the program that the input was compiled from.
    fn source(&self, site: Site) -> Option<SourceLocation>;
    /// The name of its op or instruction.
    fn name(&self, site: Site) -> String;
}

impl Module {
    /// The node that was read at a site.
    pub fn node(&self, site: Site) -> Option<&Node> {
        self.functions[site.function].nodes.get(site.node?)
    }

    /// How many instructions of hand-written assembly match no definition.
    pub(crate) fn unidentified(&self) -> usize {
        let uses = self.functions.iter().flat_map(Function::uses);
        uses.filter_map(|(_, used)| Some(used.known.assembly()?.unidentified())).sum()
    }
}

impl Function {
    /// The nodes that the definitions know, by their index.
    pub fn uses(&self) -> impl Iterator<Item = (usize, &Use)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.used.as_deref()?)))
    }
}

/// Whether a function with this name and no body is known to hold no wait for an asynchronous op.
pub fn never_waits(name: &str) -> bool {
    ["llvm.", nvvm_model::pipeline::LIBDEVICE_PREFIX].iter().any(|start| name.starts_with(start))
        || ["vprintf", "__assertfail"].contains(&name)
}
