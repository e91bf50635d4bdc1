//! Turns a kernel's PTX, and the functions that it can reach, into steps. Nothing is looked up by name after this.

mod body;
mod code;
mod data;
mod instruction;
mod operand;
mod order;
mod readings;
mod source;

pub use body::MAX_STACK_BYTES;
pub use code::*;

use instruction::Templates;
use nvvm_model::{
    Error, ErrorKind, Registry, Result,
    assembly::{Function, Module, Parsed, Syntax, statement::without_comments},
    does::Slot,
    support::{comma_list, nearest},
};
use rustc_hash::FxHashMap;
use source::Lines;

/// Of the PTX.
const MAX_BYTES: usize = 256 << 20;

/// A kernel that is ready to run, any number of times.
pub struct Kernel(pub(crate) Code);

struct Decoder<'t> {
    module: &'t Module<'t>,
    registry: &'t Registry,
    lines: &'t Lines<'t>,
    code: Code,
    templates: Templates,
    constants: FxHashMap<u64, Slot>,
    /// The variables and functions that have been given a place, by where they are declared.
    placed: FxHashMap<*const u8, data::Address>,
    /// In the order of `code.routines`.
    functions: Vec<&'t Function<'t>>,
}

impl Kernel {
    /// Reads the kernel of this name from PTX. An error has the line, in a file called `file`.
    pub fn decode(ptx: &str, name: &str, file: &str, registry: &Registry) -> Result<Self> {
        if ptx.len() > MAX_BYTES {
            return Err(Error::new(ErrorKind::Ir, format!("{file} has more than {} MiB", MAX_BYTES >> 20)));
        }
        let ptx = ptx.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let clean = without_comments(ptx);
        let lines = Lines::new(ptx, &clean, file);
        let module = Module::parse(&clean).map_err(|fault| lines.error(fault))?;
        let kernel = find_kernel(&module, name)?;
        let mut decoder = Decoder {
            module: &module,
            registry,
            lines: &lines,
            code: Code::default(),
            templates: Templates::default(),
            constants: FxHashMap::default(),
            placed: FxHashMap::default(),
            functions: Vec::new(),
        };
        decoder.all(kernel).map_err(|fault| lines.error(fault))?;
        let reserved_start = if clean.contains("%reserved_smem") { 0 } else { SHARED_START };
        Ok(Self(Code {
            reserved_start,
            name: name.into(),
            file: file.into(),
            files: lines.files(&module),
            ..decoder.code
        }))
    }
}

fn find_kernel<'t>(module: &'t Module<'t>, name: &str) -> Result<&'t Function<'t>> {
    let is_kernel = |function: &&Function| function.is_kernel && !function.body.is_empty();
    module.function(name).filter(is_kernel).ok_or_else(|| {
        let names = || module.functions.iter().filter(is_kernel).map(|kernel| kernel.name);
        let help = match nearest(name, names()).or_else(|| names().find(|known| known.contains(name))) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("its kernels are: {}", comma_list(names().take(20))),
        };
        Error::new(ErrorKind::Argument, format!("the PTX has no kernel `{name}`")).with_help(help)
    })
}

impl<'t> Decoder<'t> {
    fn all(&mut self, kernel: &'t Function<'t>) -> Parsed<'t, ()> {
        let target = self.module.target;
        let digits = target.trim_start_matches(|c: char| !c.is_ascii_digit()).trim_end_matches(char::is_alphabetic);
        self.code.sm = digits.parse().map_err(|_| Syntax::new(target, "expected a target such as `sm_90a`"))?;
        self.code.settings = kernel.settings.iter().map(|(name, values)| (name.to_string(), values.clone())).collect();
        self.function_address(kernel)?;
        // Decoding one function may reach more.
        while let Some(function) = self.functions.get(self.code.routines.len()).copied() {
            let routine = body::decode(self, function)?;
            routine.entry.into_iter().for_each(|entry| readings::mark(&mut self.code, entry as usize));
            self.code.routines.push(routine);
        }
        Ok(())
    }

    fn constant(&mut self, value: u64) -> Slot {
        *self.constants.entry(value).or_insert_with(|| {
            self.code.constants.push([value; 32]);
            Slot::Constant(self.code.constants.len() as u32 - 1)
        })
    }
}
