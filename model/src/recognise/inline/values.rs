//! Holds the values that assembly is given against their registers, and against the memory that it names.

use super::constraints::{Binding, Constraints};
use crate::{
    assembly::{Instruction, instructions, references},
    error::{Error, ErrorKind, Result},
    op::Space,
};

/// What is known of the value that an operand's number stands for.
#[derive(Clone, Copy, Default)]
pub struct Bound {
    /// How many bits it needs. An address in shared, constant, local or tensor memory needs 32.
    pub bits: u32,
    /// The memory that it points into, whether or not it is a generic address.
    pub space: Option<Space>,
}

/// Refuses a value that its register would cut short, and an address in other memory than its instruction names.
pub fn check_values(text: &str, constraints: &str, bound: impl Fn(usize) -> Bound) -> Result<()> {
    let (instructions, constraints) = (instructions(text), Constraints::new(constraints));
    for instruction in &instructions {
        for number in instruction.operands.iter().flat_map(|operand| references(operand)) {
            let (bits, name) = (bound(number).bits, &instruction.name);
            // A predicate takes a number's lowest bit, which is how a `bool` is bound.
            if let Some(width) = constraints.width(number).filter(|width| *width > 1 && bits > (*width).into()) {
                let message = format!("`${number}` of `{name}` has {bits} bits, but its constraint gives it {width}");
                let help = "`h` is 16 bits, `r` and `f` are 32, and `l` and `d` are 64; or narrow the value first";
                return Err(Error::new(ErrorKind::Argument, message).with_help(help));
            }
        }
        for (named, number) in addresses(instruction) {
            if let Some(space) = bound(number).space.filter(|space| memory(*space).is_some_and(|own| own != named)) {
                let (name, own) = (&instruction.name, space.name());
                let message =
                    format!("`{name}` names the address space `{named}`, but `${number}` points into {own} memory");
                return Err(Error::new(ErrorKind::Argument, message)
                    .with_help("name that space in the instruction, or name none and give a generic address"));
            }
        }
    }
    Ok(())
}

/// Refuses an address of global memory in a register of fewer than 64 bits.
pub(super) fn check_addresses(instruction: &Instruction, constraints: &Constraints) -> Result<()> {
    let short =
        |(named, number)| Some((number, constraints.width(number).filter(|bits| named == "global" && *bits < 64)?));
    let Some((number, width)) = addresses(instruction).find_map(short) else { return Ok(()) };
    let message = format!(
        "`{}` needs a 64-bit address, but the constraint of `${number}` gives it {width} bits",
        instruction.name
    );
    Err(Error::new(ErrorKind::Argument, message).with_help("bind the whole pointer with `l`"))
}

/// The modifier for a space that is not generic.
fn memory(space: Space) -> Option<&'static str> {
    match space {
        Space::Global => Some("global"),
        Space::Shared | Space::Cluster => Some("shared"),
        Space::Constant => Some("const"),
        Space::Local => Some("local"),
        _ => None,
    }
}

/// The space and the operand's number of each plain address. PTX names spaces in the order of their addresses.
fn addresses(instruction: &Instruction) -> impl Iterator<Item = (&str, usize)> {
    let modifiers = instruction.name.split('.').filter_map(|part| part.split("::").next());
    let spaces = modifiers.filter(|part| ["global", "shared", "const", "local", "param"].contains(part));
    let operands = instruction.operands.iter().filter(|operand| operand.starts_with('['));
    // With a comma, the first part is a tensor map or a handle, which may lie elsewhere.
    let plain = spaces.zip(operands).filter(|(space, operand)| *space != "param" && !operand.contains(','));
    plain.filter_map(|(space, operand)| Some((space, references(operand).next()?)))
}

impl Constraints {
    /// The bits of the register that a number stands for.
    fn width(&self, number: usize) -> Option<u8> {
        match self.bindings[self.owner(number)?] {
            Binding::Output { width, .. } | Binding::Input { width } => width,
            Binding::Tied(_) | Binding::Other => None,
        }
    }
}
