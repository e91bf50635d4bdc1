//! Every test that links MLIR, in one binary, since each binary that does takes seconds to link.

mod assembly;
mod avoid;
mod builders;
mod by_hand;
#[rustfmt::skip]
mod calls;
mod carry;
mod compiling;
mod conversions;
mod derives;
mod descriptors;
mod documented;
mod examples;
mod failures;
mod hazards;
mod isolation;
mod kernels;
mod launch;
mod lint;
mod llvm_ir;
mod memory;
mod modules;
mod opt;
mod ordinary;
mod own_ops;
mod passes;
mod pending;
mod programs;
mod proof;
mod reading;
mod released;
mod support;
mod tensor;
mod twins;
mod ui;
mod values;
