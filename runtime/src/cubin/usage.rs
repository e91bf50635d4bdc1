//! Reads what `ptxas --verbose` says of each kernel.

/// What one kernel takes of a GPU.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The kernel's name.
    pub name: String,
    /// Registers of each thread.
    pub registers: u32,
    /// Bytes of each thread's stack frame, which lies in local memory.
    pub stack_bytes: u32,
    /// Bytes that the code stores because its registers ran out.
    pub spill_store_bytes: u32,
    /// Bytes that the code loads for the same reason.
    pub spill_load_bytes: u32,
    /// Bytes of static shared memory of each block.
    pub shared_bytes: u32,
}

/// Words of the lines that only `--verbose` prints.
const VERBOSE: [&str; 7] = [
    ": Compiling entry function '",
    ": Function properties for ",
    " bytes stack frame,",
    ": Used ",
    " bytes gmem",
    ": Compile time =",
    ": Overriding ",
];

/// Each kernel's usage, and the rest of what ptxas said.
pub fn split_off(said: &str) -> (Vec<Usage>, String) {
    let (mut kernels, mut rest) = (Vec::<Usage>::new(), String::new());
    let mut subject = "";
    for line in said.lines() {
        if let Some((_, named)) = line.split_once(VERBOSE[0]) {
            kernels.push(Usage { name: named.split('\'').next().unwrap_or_default().into(), ..Usage::default() });
        } else if let Some((_, name)) = line.split_once(VERBOSE[1]) {
            subject = name;
        } else if !VERBOSE.iter().any(|words| line.contains(words)) {
            rest = rest + line + "\n";
        } else if let Some(kernel) = kernels.last_mut().filter(|kernel| kernel.name == subject) {
            let figures = [
                (" registers", &mut kernel.registers),
                (" bytes stack frame", &mut kernel.stack_bytes),
                (" bytes spill stores", &mut kernel.spill_store_bytes),
                (" bytes spill loads", &mut kernel.spill_load_bytes),
                (" bytes smem", &mut kernel.shared_bytes),
            ];
            for (unit, figure) in figures {
                let number = line.split_once(unit).and_then(|(before, _)| before.rsplit(' ').next()?.parse().ok());
                *figure = number.unwrap_or(*figure);
            }
        }
    }
    (kernels, rest)
}
