mod kernels {
    include!(concat!(env!("OUT_DIR"), "/kernels.rs"));
}

use nvvm_launch::{Device, Result};

fn reversed(device: &Device, input: &[f32]) -> Result<Vec<f32>> {
    let mut output = vec![0.0; input.len()];
    kernels::reverse()?.launch(device, input.len().div_ceil(256) as u32, (input, &mut output))?;
    Ok(output)
}

fn main() -> Result<()> {
    let input = Vec::from_iter((0..512_u16).map(f32::from));
    println!("{:?}", &reversed(&Device::gpu()?, &input)?[..3]);
    Ok(())
}

#[test]
fn each_block_is_reversed() -> Result<()> {
    let input = Vec::from_iter((0..512_u16).map(f32::from));
    let output = reversed(&Device::from_env(&nvvm_ops::registry())?, &input)?;
    assert!(output.iter().eq(input.chunks(256).flat_map(|block| block.iter().rev())));
    Ok(())
}
