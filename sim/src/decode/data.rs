//! Gives variables and functions their addresses when they are first named, and variables their first contents.

use super::{
    Decoder,
    code::{
        DYNAMIC_REGISTER, FUNCTIONS_START, MAX_GLOBAL_BYTES, MAX_GLOBALS, SHARED_REGISTER, SHARED_START, global_address,
    },
};
use nvvm_model::{
    assembly::{Function, Literal, Parsed, Syntax, Tree, Variable, split_identifier},
    does::{Format, Type, Window, mask},
};

const MAX_CONSTANT_BYTES: u64 = 1 << 20;
/// Of all the module's variables in global memory together.
const MAX_VARIABLE_BYTES: u64 = 1 << 30;
/// Of variables whose initialisers name each other.
const MAX_NESTING: usize = 200;

#[derive(Clone, Copy)]
pub(super) struct Address {
    pub window: Window,
    /// The register that `offset` counts from.
    pub base: Option<u32>,
    pub offset: u64,
    /// The bytes of one element, by which `name[i]` steps.
    pub element: u64,
}

/// A literal's bits, as a value of this type.
pub(super) fn literal_bits(literal: Literal, ty: Type) -> u64 {
    let (format, bits) = match literal {
        Literal::Integer(value) if ty == Type::BIT => return (value != 0).into(),
        Literal::Integer(value) => return value as u64 & mask(ty.bits()),
        Literal::Single(bits) => (Format::F32, bits.into()),
        Literal::Double(bits) => (Format::F64, bits),
    };
    match ty.format().or((ty.bits() == 32).then_some(Format::F32)) {
        Some(wanted) if wanted != format => wanted.nearest(format.to_f64(bits)),
        _ => bits & mask(ty.bits()),
    }
}

impl<'t> Decoder<'t> {
    /// A name that no function declares for itself.
    pub(super) fn module_address(&mut self, name: &'t str, depth: usize) -> Parsed<'t, Address> {
        let declared = self.module.variables.iter().filter(|variable| variable.name == name);
        match (declared.max_by_key(|variable| variable.initialiser.is_some()), self.module.function(name)) {
            (Some(variable), _) => self.variable_address(variable, depth),
            (_, Some(function)) => self.function_address(function),
            _ => Err(Syntax::new(name, format!("`{name:.60}` is not declared"))),
        }
    }

    pub(super) fn function_address(&mut self, function: &'t Function<'t>) -> Parsed<'t, Address> {
        Ok(*self.placed.entry(function.name.as_ptr()).or_insert_with(|| {
            self.functions.push(function);
            let offset = FUNCTIONS_START + self.functions.len() as u64 - 1;
            Address { window: Window::Generic, base: None, offset, element: 1 }
        }))
    }

    /// Of a variable outside the thread's own memory.
    pub(super) fn variable_address(&mut self, variable: &Variable<'t>, depth: usize) -> Parsed<'t, Address> {
        if let Some(address) = self.placed.get(&variable.name.as_ptr()) {
            return Ok(*address);
        }
        let fail = |problem: &str| Err(Syntax::new(variable.name, format!("`{}` {problem}", variable.name)));
        let values = variable.initialiser.map(|text| initial_values(variable, text)).unwrap_or_default();
        let (element, code) = (u64::from(variable.bits.div_ceil(8)), &mut self.code);
        let bytes = variable
            .bytes()
            .max(values.iter().map(|(index, _)| (index + 1).saturating_mul(element)).max().unwrap_or(0));
        let in_global = || code.globals.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>();
        let (window, base, offset) = match variable.space {
            _ if depth > MAX_NESTING => return fail("ends too long a chain of initialisers"),
            _ if bytes > MAX_GLOBAL_BYTES => return fail("is too large"),
            "shared" if bytes == 0 => (Window::Shared, Some(DYNAMIC_REGISTER), 0),
            "shared" => {
                let start = (SHARED_START + code.static_shared).next_multiple_of(variable.align);
                code.static_shared = start + bytes - SHARED_START;
                (Window::Shared, Some(SHARED_REGISTER), start)
            }
            "const" if code.constant_bytes.len() as u64 + variable.align + bytes <= MAX_CONSTANT_BYTES => {
                let start = (code.constant_bytes.len() as u64).next_multiple_of(variable.align);
                code.constant_bytes.resize((start + bytes) as usize, 0);
                (Window::Constant, None, start)
            }
            "global" if code.globals.len() < MAX_GLOBALS / 2 && in_global() + bytes <= MAX_VARIABLE_BYTES => {
                code.globals.push((variable.name.into(), vec![0; bytes as usize]));
                (Window::Global, None, global_address(code.globals.len() - 1))
            }
            "const" | "global" => {
                return fail("does not fit: a module may have 1 MiB of constants and 1 GiB of globals");
            }
            space => return fail(&format!("cannot be in `.{space}` here")),
        };
        let (address, index) = (Address { window, base, offset, element }, code.globals.len().wrapping_sub(1));
        self.placed.insert(variable.name.as_ptr(), address);
        let ty = Type::named(variable.ty).unwrap_or(Type::Unsigned(variable.bits));
        for (at, text) in values {
            let value = self.initial_value(text, ty, depth)?.to_le_bytes();
            let bytes = match window {
                Window::Global => &mut self.code.globals[index].1[..],
                Window::Constant => &mut self.code.constant_bytes[offset as usize..],
                _ => return fail("cannot have an initialiser"),
            };
            bytes[(at * element) as usize..]
                .iter_mut()
                .take(element as usize)
                .zip(value)
                .for_each(|(to, byte)| *to = byte);
        }
        Ok(address)
    }

    /// A number, an address, or one byte of either, like `0xff00(generic(table) + 8)`.
    fn initial_value(&mut self, text: &'t str, ty: Type, depth: usize) -> Parsed<'t, u64> {
        if let Some(literal) = Literal::parse(text) {
            return Ok(literal_bits(literal, ty));
        }
        let fail = || Syntax::new(text, format!("`{text:.40}` is neither a constant nor an address"));
        let (first, rest) = split_identifier(text);
        let inside = rest.trim_start().strip_prefix('(');
        if let Some((Literal::Integer(byte), inside)) = Literal::parse(first).zip(inside).filter(|_| ty != Type::U64) {
            let whole = self.initial_value(inside.strip_suffix(')').ok_or_else(fail)?, Type::U64, depth)?;
            return Ok((whole & byte as u64).wrapping_shr(byte.trailing_zeros()));
        }
        let generic = inside.filter(|_| first == "generic").and_then(|inside| inside.split_once(')'));
        let (name, rest) = generic.map_or((first, rest), |(name, rest)| (name.trim(), rest));
        let step = if rest.trim().is_empty() { Some(0) } else { Literal::parse(rest).and_then(Literal::integer) };
        let (step, address) = (step.ok_or_else(fail)?, self.module_address(name, depth + 1)?);
        let start = if generic.is_some() { address.window.start() } else { 0 };
        address.base.map_or(Ok((start + address.offset).wrapping_add_signed(step)), |_| Err(fail()))
    }
}

/// Each value of an initialiser, with the number of its element. A short row is padded.
fn initial_values<'t>(variable: &Variable, text: &'t str) -> Vec<(u64, &'t str)> {
    fn walk<'t>(tree: &Tree<&'t str>, sizes: &[u64], start: u64, out: &mut Vec<(u64, &'t str)>) {
        let inner = sizes.get(1..).unwrap_or_default();
        match tree {
            Tree::Leaf(text) => out.push((start, text)),
            Tree::Group(_, parts) => {
                let row = inner.iter().fold(1, |size: u64, length| size.saturating_mul(*length));
                for (index, part) in (0u64..).zip(parts) {
                    let step = if matches!(part, Tree::Leaf(_)) { 1 } else { row };
                    walk(part, inner, start.saturating_add(index.saturating_mul(step)).min(MAX_GLOBAL_BYTES), out);
                }
            }
        }
    }
    let (sizes, mut out) = ([&variable.dimensions[..], &[variable.vector.into()]].concat(), Vec::new());
    Tree::operands(text).iter().for_each(|tree| walk(tree, &sizes, 0, &mut out));
    out
}
