//! The simulator decodes and runs any text without a panic.
#![no_main]

use nvvm_model::Registry;
use nvvm_opdefs::Source;
use nvvm_sim::{Argument, Buffer, Kernel, Launch, Options};
use std::sync::LazyLock;

static REGISTRY: LazyLock<Registry> =
    LazyLock::new(|| nvvm_opdefs::check(Source::embedded()).unwrap_or_else(|errors| panic!("{errors}")).registry());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(kernel) = Kernel::decode(text, "k", "k.ptx", &REGISTRY) else { return };
    let buffers = vec![Buffer { name: "out".into(), bytes: vec![0; 4096], is_written: true }];
    let mut launch = Launch {
        grid: [2, 1, 1],
        block: [128, 1, 1],
        cluster: None,
        shared: 1024,
        buffers,
        arguments: vec![Argument::Buffer(0)],
    };
    let mut options = Options::default();
    options.max_steps = 20_000;
    let _ = kernel.run(&mut launch, &options);
});
