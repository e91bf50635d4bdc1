use nvvm_ops::{
    melior::ir::{Block, Location},
    prelude::*,
    *,
};

fn main() -> Result<()> {
    let kept = {
        let context = context();
        let block = Block::new(&[]);
        Builder::new(&context, "sm_80".parse()?).at(&block, Location::unknown(&context)).tid_x().build()?
    };
    println!("{kept:?}");
    Ok(())
}
