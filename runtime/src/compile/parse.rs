//! From text to a module, without ever aborting.

use super::{diagnostics::parsed_for_any_target, isolated, options::Isolation};
use crate::{
    build::builder,
    ffi::{mlir, stack, worker::Death},
};
use melior::{
    Context,
    ir::{BlockLike, Location, Module},
};
use nvvm_model::{Error, ErrorKind, Result, SourceLocation};

/// MLIR recurses on nested text when it prints or frees a module too, and then on the caller's stack.
const MAX_NESTING: usize = 2_000;

/// Parses and verifies MLIR text, naming its locations after `file`.
///
/// Unlike melior's parser it reports where the text is wrong, survives a verifier that crashes, and
/// accepts the targets that MLIR's own table wrongly refuses. Brackets may nest 2,000 deep.
/// For another compiler's dialects, or bytecode, use `MlirDump`.
pub fn parse_module<'c>(context: &'c Context, text: &str, file: &str) -> Result<Module<'c>> {
    let written = text.strip_prefix('\u{feff}').unwrap_or(text);
    check_nesting(written, file)?;
    survives_parsing(written.as_bytes(), file, Isolation::Isolated)?;
    builder::prepare_context(context);
    let module = stack::with_handles(|| with_locations_named(parsed_for_any_target(context, written), context, file));
    let module = module.map_err(|error| error.at(Some(SourceLocation::new(file, 1, 1))))?;
    has_operation(&module, file).map(|()| module)
}

/// Fails if MLIR would crash on these bytes. In this process there is no way to learn that.
pub fn survives_parsing(bytes: &[u8], file: &str, isolation: Isolation) -> Result<()> {
    if isolation == Isolation::InProcess {
        return Ok(());
    }
    isolated::try_parsing(bytes, |Death { status, said }| {
        let message = format!("MLIR crashed while it read or verified this file ({status}) {said}");
        Error::new(ErrorKind::Ir, message.trim_end()).at(Some(SourceLocation::new(file, 1, 1)))
    })
}

pub fn has_operation(module: &Module, file: &str) -> Result<()> {
    let error =
        || Error::new(ErrorKind::Ir, "there is no operation here").with_help("give `llvm.func`s or a `gpu.module`");
    module.body().first_operation().map(drop).ok_or_else(|| error().at(Some(SourceLocation::new(file, 1, 1))))
}

/// Whether a place is in the text that MLIR was given, which has no name.
pub fn is_unnamed(place: &SourceLocation) -> bool {
    ["", "-", "<unknown>"].contains(&place.file.as_str())
}

/// The bytes that can change the depth, or start a string or a comment. Most of a text is other bytes.
const MAY_MATTER: [bool; 256] = {
    let (mut table, mut signs): (_, &[u8]) = ([false; 256], b"\\\"/=()[]{}<>");
    while let [sign, rest @ ..] = signs {
        (table[*sign as usize], signs) = (true, rest);
    }
    table
};

pub fn check_nesting(text: &str, file: &str) -> Result<()> {
    let mut depth = 0_usize;
    for (row, line) in text.as_bytes().split(|byte| *byte == b'\n').enumerate() {
        let (mut in_string, mut previous) = (false, 0);
        for (column, &byte) in line.iter().enumerate() {
            if !MAY_MATTER[usize::from(byte)] {
                previous = byte;
                continue;
            }
            match (previous, byte) {
                (b'\\', _) if in_string => {
                    previous = 0;
                    continue;
                }
                (_, b'"') => in_string = !in_string,
                _ if in_string => {}
                (b'/', b'/') => break,
                // An arrow, and the comparisons of an integer set, are not brackets.
                (b'-', b'>') => {}
                (b'<', b'=') => depth = depth.saturating_sub(1),
                (b'>', b'=') => depth += 1,
                (_, b'(' | b'[' | b'{' | b'<') => depth += 1,
                (_, b')' | b']' | b'}' | b'>') => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_NESTING {
                let error = Error::new(ErrorKind::Ir, format!("brackets nest more than {MAX_NESTING} deep here"));
                let place = SourceLocation::new(file, row + 1, column + 1);
                return Err(error.with_help("flatten the nested regions, types or attributes").at(Some(place)));
            }
            previous = byte;
        }
    }
    Ok(())
}

fn with_locations_named<'c>(parsed: Result<Module<'c>>, context: &'c Context, file: &str) -> Result<Module<'c>> {
    // MLIR cannot be told the name of a text that may hold several ops, so its locations are renamed.
    let named = |place: Option<SourceLocation>| {
        let place = place.filter(is_unnamed)?;
        Some(SourceLocation::new(file, place.line.max(1), place.column.max(1)))
    };
    let module = parsed.map_err(|error| match named(error.location().cloned()) {
        Some(place) => Error::new(ErrorKind::Ir, error.message()).at(Some(place)),
        None => error,
    })?;
    for op in mlir::walk(module.as_operation()).chain([module.as_operation()]) {
        if let Some(place) = named(mlir::place(op)) {
            mlir::set_location(op, Location::new(context, file, place.line, place.column));
        }
    }
    Ok(module)
}
