//! The simulator decodes and runs any text without a panic.
#![no_main]

use nvvm_model::Registry;
use nvvm_opdefs::Source;
use nvvm_sim::{Argument, Buffer, Kernel, Launch, Options};
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| nvvm_opdefs::check(Source::embedded()).unwrap_or_else(|errors| panic!("{errors}")).registry());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((name, rest)) = text.split_once(".entry ").and_then(|(_, rest)| rest.split_once('(')) else { return };
    let Ok(kernel) = Kernel::decode(text, name, "k.ptx", &REGISTRY) else { return };
    let parameters = rest.split(')').next().unwrap_or_default().split(".param").skip(1);
    let argument = |(index, declared): (usize, &str)| match declared.contains("32 ") {
        true => Argument::Integer(4_u32.to_le_bytes().into()),
        false => Argument::Buffer(index % 3),
    };
    let arguments = Vec::from_iter(parameters.enumerate().map(argument));
    let mut options = Options::default();
    options.max_steps = 5_000;
    // A launch that does not fit is refused at once.
    for threads in [128, 96, 64, 32] {
        let buffers =
            ["a", "b", "c"].map(|name| Buffer { name: name.into(), bytes: vec![0; 1 << 14], is_written: true });
        let (buffers, arguments) = (buffers.into(), arguments.clone());
        let mut launch =
            Launch { grid: [2, 1, 1], block: [threads, 1, 1], cluster: None, shared: 1024, buffers, arguments };
        if kernel.run(&mut launch, &options).is_ok() {
            break;
        }
    }
});
