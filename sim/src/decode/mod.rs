//! Turns a kernel's PTX, and the functions that it can reach, into steps. Nothing is looked up by name after this.

mod body;
mod code;
mod data;
mod instruction;
mod operand;
mod order;
mod readings;
mod source;
mod stand_in;

pub use body::MAX_STACK_BYTES;
pub use code::*;

use crate::surroundings::Chooser;
use instruction::Templates;
use nvvm_model::{
    Error, ErrorKind, Registry, Result,
    assembly::{Function, Module, Parsed, Syntax, statement::without_comments},
    does::{Action, Lanes, Property, Slot, Step},
    support::{comma_list, nearest},
};
use rustc_hash::FxHashMap;
use source::Lines;

/// Of the PTX.
const MAX_BYTES: usize = 256 << 20;

/// A kernel that is ready to run, any number of times.
pub struct Kernel(pub(crate) Code);

/// A module that is parsed once for all its kernels.
pub struct Reader<'t> {
    module: &'t Module<'t>,
    registry: &'t Registry,
    lines: &'t Lines<'t>,
    templates: Templates,
}

struct Decoder<'t> {
    module: &'t Module<'t>,
    registry: &'t Registry,
    lines: &'t Lines<'t>,
    code: Code,
    templates: Templates,
    constants: FxHashMap<u64, Slot>,
    lane_constants: FxHashMap<Lanes, Slot>,
    /// The variables and functions that have been given a place, by where they are declared.
    placed: FxHashMap<*const u8, data::Address>,
    /// In the order of `code.routines`.
    functions: Vec<&'t Function<'t>>,
}

impl Kernel {
    /// Reads the kernel of this name from PTX. An error has the line, in a file called `file`.
    pub fn decode(ptx: &str, name: &str, file: &str, registry: &Registry) -> Result<Self> {
        Reader::with(ptx, file, registry, |reader| reader.kernel(name, None))?
    }
}

impl Reader<'_> {
    /// Parses PTX for `work`.
    pub fn with<T>(ptx: &str, file: &str, registry: &Registry, work: impl FnOnce(&mut Reader) -> T) -> Result<T> {
        if ptx.len() > MAX_BYTES {
            return Err(Error::new(ErrorKind::Ir, format!("{file} has more than {} MiB", MAX_BYTES >> 20)));
        }
        let ptx = ptx.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let clean = without_comments(ptx);
        let lines = &Lines::new(ptx, &clean, file);
        let module = &Module::parse(&clean).map_err(|fault| lines.error(fault))?;
        Ok(work(&mut Reader { module, registry, lines, templates: Templates::default() }))
    }

    /// Decodes one kernel, but for the instructions that `chooser` takes.
    pub fn kernel(&mut self, name: &str, chooser: Option<Chooser>) -> Result<Kernel> {
        let Self { module, registry, lines, .. } = *self;
        let kernel = find_kernel(module, name)?;
        let mut decoder = Decoder {
            module,
            registry,
            lines,
            code: Code { name: name.into(), file: lines.file.into(), files: lines.files(module), ..Code::default() },
            templates: std::mem::take(&mut self.templates),
            constants: FxHashMap::default(),
            lane_constants: FxHashMap::default(),
            placed: FxHashMap::default(),
            functions: Vec::new(),
        };
        let outcome = decoder.all(kernel, chooser);
        self.templates = decoder.templates;
        outcome.map(|()| Kernel(decoder.code)).map_err(|fault| lines.error(fault))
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
    fn all(&mut self, kernel: &'t Function<'t>, mut chooser: Option<Chooser>) -> Parsed<'t, ()> {
        let target = self.module.target;
        let digits = target.trim_start_matches(|c: char| !c.is_ascii_digit()).trim_end_matches(char::is_alphabetic);
        self.code.sm = digits.parse().map_err(|_| Syntax::new(target, "expected a target such as `sm_90a`"))?;
        self.code.settings = kernel.settings.iter().map(|(name, values)| (name.to_string(), values.clone())).collect();
        self.function_address(kernel)?;
        // Decoding one function may reach more.
        while let Some(function) = self.functions.get(self.code.routines.len()).copied() {
            let routine = body::decode(self, function, &mut chooser)?;
            routine.entry.into_iter().for_each(|entry| readings::mark(&mut self.code, entry as usize));
            self.code.routines.push(routine);
        }
        let asks_for_reserved = |step: &Step| matches!(step, Step::Act { action, .. } if matches!(**action, Action::Property { of: Property::Reserved }));
        self.code.reserved_start = if self.code.steps.iter().any(asks_for_reserved) { 0 } else { SHARED_START };
        Ok(())
    }

    fn constant(&mut self, value: u64) -> Slot {
        *self.constants.entry(value).or_insert_with(|| {
            self.code.constants.push([value; 32]);
            Slot::Constant(self.code.constants.len() as u32 - 1)
        })
    }
}
