#[path = "src/kernel.rs"]
mod kernel;

use nvvm_ops::{Result, compile_kernel, launch::Shipment, registry};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src/kernel.rs");
    let reverse = compile_kernel(&registry(), &["sm_75", "sm_90"], kernel::reverse)?;
    Shipment::new().kernel(&reverse)?.write()
}
