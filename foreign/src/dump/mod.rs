//! Reads the MLIR that other compilers dump, whose dialects are not all ours.

mod aliases;
mod draft;
mod properties;
mod reading;
mod scan;

use aliases::Aliases;
use nvvm_model::{Error, ErrorKind, Registry, Result, SourceLocation, Target};
use nvvm_runtime::melior::{
    Context,
    ir::{Location, Module, operation::OperationLike},
};
use nvvm_runtime::{
    CompileOptions, Isolation, Lint,
    toolbox::{
        diagnostics::{parsed, verify},
        dialects,
        mlir::{self, Ctx},
        parse::{check_nesting, has_operation, survives_parsing},
        places, prepare_context,
        printing::{Style, op_text},
        stack,
    },
};
use reading::Reading;
use rustc_hash::FxHashSet;
use std::fmt;

const GENERIC_HELP: &str = "dump the generic form, which needs no dialect: give the compiler's `opt` tool \
    `--mlir-print-op-generic`, or in Python call `module.operation.get_asm(print_generic_op_form=True)`";

/// A module that another compiler wrote, as text or as bytecode.
///
/// Unlike [`parse_module`](nvvm_runtime::parse_module), it takes ops of any dialect if they are in generic form.
/// One that MLIR 22 lacks or refuses is kept as written, and has every effect. A finding or an error in it
/// points into the file, and a finding's `source` follows the op's own debug location.
pub struct MlirDump<'c> {
    module: Module<'c>,
    refused: Vec<Error>,
    unknown: Vec<Error>,
    style: Style,
    aliases: Aliases,
    spellings: Vec<(String, String)>,
    /// Why its text cannot be written back.
    loss: Option<Error>,
}

impl<'c> MlirDump<'c> {
    /// Whether these bytes start as MLIR's bytecode does.
    pub fn is_bytecode(bytes: &[u8]) -> bool {
        bytes.starts_with(b"ML\xefR")
    }

    /// Reads the contents of `file`. From then on, `context` allows unregistered dialects.
    ///
    /// Bytecode has no lines, so its places are those of its [text](Self::into_text).
    pub fn parse(context: &'c Context, bytes: &[u8], file: &str) -> Result<Self> {
        Self::parse_with(context, bytes, file, Isolation::Isolated)
    }

    /// [`parse`](Self::parse), with a choice of where MLIR first tries the input.
    pub fn parse_with(context: &'c Context, bytes: &[u8], file: &str, isolation: Isolation) -> Result<Self> {
        prepare_context(context);
        context.set_allow_unregistered_dialects(true);
        let dump = stack::with_handles(|| {
            if Self::is_bytecode(bytes) {
                return Self::from_bytecode(context, bytes, file, isolation);
            }
            let text = std::str::from_utf8(bytes).map_err(|error| {
                Error::new(ErrorKind::Ir, format!("this is neither bytecode nor UTF-8: {error}"))
                    .with_help("save it as UTF-8")
            })?;
            let text = text.strip_prefix('\u{feff}').unwrap_or(text);
            check_nesting(text, file)?;
            Self::from_text(Reading::new(context, text, file, isolation), None)
        });
        let dump = dump.map_err(|error| error.at(Some(SourceLocation::new(file, 1, 1))))?;
        has_operation(&dump.module, file).map(|()| dump)
    }

    fn from_bytecode(context: &'c Context, bytes: &[u8], file: &str, isolation: Isolation) -> Result<Self> {
        survives_parsing(bytes, file, isolation)?;
        let module = parsed(context, bytes).map_err(|error| {
            let message = format!("MLIR 22 cannot read this bytecode: {}", error.message());
            Error::new(ErrorKind::Ir, message).with_help(format!("if the file is whole, {GENERIC_HELP}"))
        })?;
        let generic = mlir::walk(module.as_operation()).any(|op| !Ctx::of(op).knows(mlir::name(op)));
        let text = op_text(module.as_operation(), Style { generic, locations: false });
        check_nesting(&text, file)?;
        let dump = Self::from_text(Reading::new(context, &text, file, isolation), Some(module))?;
        Ok(Self { style: Style { locations: false, ..dump.style }, ..dump })
    }

    /// `original` has the same ops as the text, and their own locations.
    fn from_text(mut reading: Reading<'c, '_>, original: Option<Module<'c>>) -> Result<Self> {
        let (placed, dropped) = loop {
            let module = reading.module()?;
            let dropped = properties::dropped(&reading, &module);
            if !properties::disguise_nvvm_ops(&mut reading, &dropped) {
                break (module, dropped);
            }
        };
        let (context, file, spellings) = (reading.context, reading.file, properties::spellings(&reading, &placed));
        let located = if original.is_some() { original } else { reading.with_locations()? };
        let is_same = |other: &Module| {
            let names =
                |module| mlir::with_inner(Module::as_operation(module)).map(|op| dialects::undisguised(mlir::name(op)));
            names(other).eq(names(&placed))
        };
        let mut twins =
            located.iter().filter(|other| is_same(other)).flat_map(|other| mlir::with_inner(other.as_operation()));
        let (mut has_twins, mut is_foreign, mut unknown, mut seen) = (false, false, Vec::new(), FxHashSet::default());
        for op in mlir::with_inner(placed.as_operation()) {
            let (name, place) = (mlir::name(op), reading.draft.place(reading.offset_of(op), file));
            if seen.insert(name.as_ptr()) && !Ctx::of(op).knows(name) {
                is_foreign = true;
                unknown.extend(missing_op(Ctx::of(op), name).map(|error| error.at(Some(place.clone()))));
            }
            let twin = twins.next();
            has_twins |= twin.is_some();
            match twin.filter(|twin| twin.location() != op.location()) {
                Some(twin) => places::add_input_place(context, twin, &place),
                None => mlir::set_location(twin.unwrap_or(op), Location::new(context, file, place.line, place.column)),
            }
        }
        drop(twins);
        let module = located.filter(|_| has_twins).unwrap_or(placed);
        let loss = properties::restore(&reading, &module, &dropped);
        let generic = is_foreign || !reading.refusals.is_empty() || !dropped.is_empty();
        let mut refused = reading.refusals;
        // One op is often refused several times over, and the first reason is the best.
        let line = |error: &Error| error.location().map(|place| place.line);
        let mut lines = FxHashSet::from_iter(unknown.iter().map(line));
        refused.retain(|refusal| lines.insert(line(refusal)));
        let aliases = Aliases::of(reading.draft.text);
        Ok(Self { module, refused, unknown, style: Style { generic, locations: has_twins }, aliases, spellings, loss })
    }

    /// What MLIR 22 [refuses](Self::refused) of it, and then what [`check`](nvvm_runtime::check) finds.
    pub fn check(&self, registry: &Registry, target: Option<Target>) -> Vec<Error> {
        [self.refused.clone(), nvvm_runtime::check(&self.module, registry, target)].concat()
    }

    /// As [`lint`](nvvm_runtime::lint).
    pub fn lint(&self, registry: &Registry) -> Lint {
        nvvm_runtime::lint(&self.module, registry)
    }

    /// As [`harden`](nvvm_runtime::harden). [`into_text`](Self::into_text) then gives the dump back.
    pub fn harden(&mut self, registry: &Registry) -> Result<usize> {
        nvvm_runtime::harden(&mut self.module, registry)
    }

    /// As [`compile_with`](nvvm_runtime::compile_with). It fails if MLIR 22 refuses any of the dump.
    pub fn compile_with(&self, registry: &Registry, options: &CompileOptions) -> Result<Vec<String>> {
        self.refused.first().cloned().map_or(Ok(()), Err)?;
        nvvm_runtime::compile_with(&self.module, registry, options)
    }

    /// The module, to read.
    pub fn module(&self) -> &Module<'c> {
        &self.module
    }

    /// The module, to run passes on.
    pub fn module_mut(&mut self) -> &mut Module<'c> {
        &mut self.module
    }

    /// What MLIR 22 says of the ops and attributes that it knows but refuses: one error for each form.
    pub fn refused(&self) -> &[Error] {
        &self.refused
    }

    /// The ops that MLIR 22 lacks although it has their dialect: one error for each name.
    pub fn unknown(&self) -> &[Error] {
        &self.unknown
    }

    /// Verifies the module and writes it back, with its debug locations if its text had any. It is in generic
    /// form if MLIR 22 does not know all of it.
    pub fn into_text(self) -> Result<String> {
        self.loss.map_or(Ok(()), Err)?;
        let root = self.module.as_operation();
        let text = stack::with_handles(|| {
            verify(root)?;
            if self.style.locations {
                mlir::with_inner(root).for_each(places::remove_input_place);
            }
            Ok(op_text(root, self.style))
        })?;
        let respelt = |text: String, (ours, theirs): &(String, String)| text.replace(ours, theirs);
        let text = if self.style.generic {
            self.spellings.iter().fold(dialects::undisguised(&text).into(), respelt)
        } else {
            text
        };
        self.aliases.added_to(text).map_err(|error| error.at(mlir::place(root)))
    }
}

/// An error for an op that MLIR has no definition of, if it has the op's dialect.
fn missing_op(context: Ctx, name: &str) -> Option<Error> {
    let name = dialects::undisguised(name);
    let dialect = name.split_once('.')?.0;
    (context.has_dialect(dialect) && !context.knows(&name))
        .then(|| Error::new(ErrorKind::Ir, format!("MLIR 22 has no op `{name}`")))
}

impl fmt::Debug for MlirDump<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MlirDump")
            .field("refused", &self.refused)
            .field("unknown", &self.unknown)
            .finish_non_exhaustive()
    }
}
