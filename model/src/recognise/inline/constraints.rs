//! Reads and mends LLVM's constraint strings, which bind the `$0`, `$1`, .. of assembly to values.

const MEMORY_CLOBBER: &str = "~{memory}";

/// What an operand's number stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Binding {
    /// A register that the assembly writes. It may be told to start with a value.
    Output { width: Option<u8>, has_value: bool, is_early: bool },
    /// A register that the assembly must leave as it is.
    Input { width: Option<u8> },
    /// The starting value of the output with this number.
    Tied(usize),
    /// A constant, memory or a clobber.
    Other,
}

#[derive(Clone, Debug)]
pub struct Constraints {
    written: Vec<String>,
    pub(super) bindings: Vec<Binding>,
}

/// The bits of a register. LLVM keeps integers and floats of one width in the same registers.
fn width(code: &str) -> Option<u8> {
    match code {
        "b" => Some(1),
        "c" | "h" => Some(16),
        "r" | "f" => Some(32),
        "l" | "d" | "N" => Some(64),
        "q" => Some(128),
        _ => None,
    }
}

fn binding(constraint: &str) -> Binding {
    let code = constraint.trim_start_matches(['=', '+', '&', '%']);
    if let Ok(output) = code.parse() {
        Binding::Tied(output)
    } else if code.starts_with(['~', '*', '!']) || matches!(code, "" | "n" | "i" | "m" | "s" | "F" | "E" | "X") {
        Binding::Other
    } else if constraint.starts_with(['=', '+']) {
        Binding::Output {
            width: width(code),
            has_value: constraint.starts_with('+'),
            is_early: constraint.contains('&'),
        }
    } else {
        Binding::Input { width: width(code) }
    }
}

impl Constraints {
    pub fn new(text: &str) -> Self {
        let written: Vec<String> = text.split(',').map(|one| one.trim().into()).filter(|_| !text.is_empty()).collect();
        let mut bindings: Vec<Binding> = written.iter().map(|constraint| binding(constraint)).collect();
        for index in 0..bindings.len() {
            if let Binding::Tied(output) = bindings[index]
                && let Some(Binding::Output { has_value, .. }) = bindings.get_mut(output)
            {
                *has_value = true;
            }
        }
        Self { written, bindings }
    }

    pub fn clobbers_memory(&self) -> bool {
        self.written.iter().any(|constraint| constraint == MEMORY_CLOBBER)
    }

    /// The operand that owns the register which a number stands for.
    pub(super) fn owner(&self, number: usize) -> Option<usize> {
        let owner = if let Binding::Tied(output) = *self.bindings.get(number)? { output } else { number };
        (owner < self.bindings.len()).then_some(owner)
    }

    /// The string with an early clobber on each of these outputs, and perhaps the memory clobber.
    pub(super) fn with_clobbers(&self, early: impl Iterator<Item = usize>, memory: bool) -> String {
        let mut written = self.written.clone();
        early.for_each(|output| written[output].insert(1, '&'));
        written.extend(memory.then(|| MEMORY_CLOBBER.into()));
        written.join(",")
    }
}
