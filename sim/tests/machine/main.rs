//! The machine, its checks and its refusals, on small kernels that are written here.

mod copies;
mod cores;
mod pages;
mod progress;
mod races;
mod refusals;
mod support;
mod tensor;
mod values;
