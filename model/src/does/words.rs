//! The settings that operations and primitives take, each written as a bare word.

use crate::effects::Resource;

/// A closed set of words.
pub trait Words: Copy + 'static {
    const ALL: &[(&str, Self)];

    fn named(word: &str) -> Option<Self> {
        Self::ALL.iter().find(|(name, _)| *name == word).map(|(_, value)| *value)
    }
}

macro_rules! words {
    ($($(#[$doc:meta])* $set:ident { $($variant:ident $name:literal),* $(,)? })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            pub enum $set { $($variant),* }

            impl Words for $set {
                const ALL: &[(&str, Self)] = &[$(($name, Self::$variant)),*];
            }

            impl $set {
                pub fn name(self) -> &'static str {
                    Self::ALL[self as usize].0
                }
            }
        )*

        /// Each set's name, with its words.
        pub const WORD_SETS: &[(&str, &[&str])] = &[$((stringify!($set), &[$($name),*])),*];
    };
}

words! {
    Rounding { Nearest "rn", Zero "rz", Down "rm", Up "rp", Away "rna" }
    Curve { Exp2 "exp2", Log2 "log2", Sin "sin", Cos "cos", Tanh "tanh", InverseRoot "inverse_root" }
    Window {
        Generic "generic", Global "global", Shared "shared", Cluster "cluster", Local "local", Constant "constant",
        Param "param", Tensor "tensor",
    }
    /// How an access takes part in the memory model. `invariant` reads what nothing writes.
    Order {
        Weak "weak", Invariant "invariant", Relaxed "relaxed", Acquire "acquire", Release "release",
        AcquireRelease "acq_rel", Sequential "sc",
    }
    Scope { Block "cta", Cluster "cluster", Device "gpu", System "sys" }
    Axis { X "x", Y "y", Z "z" }
    Geometry {
        ThreadIndex "thread_index", BlockSize "block_size", BlockIndex "block_index", GridSize "grid_size",
        ClusterSize "cluster_size",
    }
    Property {
        Rank "own_rank", DynamicShared "dynamic_shared", TotalShared "total_shared", Processors "processors",
        HasClusters "has_clusters", Reserved "reserved_shared",
    }
    Reading { Time "time", Warp "warp_slot", Processor "processor" }
    /// How two values become one.
    Combine {
        Add "add", Min "min", Max "max", Increment "inc", Decrement "dec", And "and", Or "or", Xor "xor",
    }
    MapField {
        Address "global_address", Rank "rank", Box "box_dim", Size "global_dim", Stride "global_stride",
        ElementStride "element_stride", Element "elem", Interleave "interleave", Swizzle "swizzle",
        Atomicity "atomicity", Fill "fill",
    }
    /// A thread's asynchronous work of one kind, which finishes in order.
    Queue {
        Copies "copies", BulkReads "bulk_reads", BulkWrites "bulk_writes", Products "products",
        TensorWork "tensor_work", TensorLoads "tensor_loads", TensorStores "tensor_stores",
    }

    /// The scratch matrices of the tensor cores. `right` has a row for each column of B, `kept` the indices of a sparse
    /// A's elements, and `moved` what is only on its way between lanes.
    Tile {
        Left "left", Right "right", Sums "sums", Kept "kept", LeftScales "left_scales", RightScales "right_scales",
        Moved "moved",
    }
    /// What sets a product apart from a plain one.
    Manner {
        Wrapped "wrapped", Saturated "satfinite", BitsDiffer "xor_popc", BitsBoth "and_popc", Sparse "sparse",
        Negated "negated", Warpgroup "warpgroup", Paired "paired", Stationary "stationary", Shifting "shifting",
    }
    /// The types among which an instruction descriptor chooses.
    Inputs {
        Halves "f16", Tf32 "tf32", SmallFloats "f8f6f4", Bytes "i8", ScaledBytes "mxf8f6f4", ScaledNibbles "mxf4",
        FinelyScaledNibbles "mxf4nvf4",
    }
}

impl Window {
    /// The generic address of this window's address 0. Global addresses are generic ones.
    pub const fn start(self) -> u64 {
        match self {
            Self::Generic | Self::Global | Self::Tensor => 0,
            Self::Shared | Self::Cluster => 0x7f00 << 32,
            Self::Local => 0x7e00 << 32,
            Self::Constant => 0x7d00 << 32,
            Self::Param => 0x7c00 << 32,
        }
    }

    pub fn resource(self) -> Resource {
        match self {
            Self::Generic => Resource::Memory,
            Self::Global => Resource::Global,
            Self::Shared => Resource::Shared,
            Self::Cluster => Resource::Cluster,
            // The parameters of a call are the thread's own memory.
            Self::Local | Self::Param => Resource::Local,
            Self::Constant => Resource::Constant,
            Self::Tensor => Resource::Tensor,
        }
    }
}

impl Order {
    /// Whether other threads may race with such an access.
    pub fn is_strong(self) -> bool {
        self >= Self::Relaxed
    }

    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcquireRelease | Self::Sequential)
    }

    pub fn releases(self) -> bool {
        self >= Self::Release
    }
}
