use nvvm_ops::{Effects, Fold};

#[derive(Effects)]
enum Unvisited {
    #[nvvm(add)]
    Add { a: u32, b: u32 },
}

fn optimise(_: impl Fold) {}

fn main() {
    optimise(Unvisited::Add { a: 0, b: 1 });
}
