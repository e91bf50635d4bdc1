//! Saves the properties that another version of a dialect has, which MLIR drops without a word.

use super::{
    reading::Reading,
    scan::{self, Kind},
};
use nvvm_model::{Error, ErrorKind};
use nvvm_runtime::melior::ir::{Module, operation::OperationLike};
use nvvm_runtime::toolbox::{
    dialects::{self, DISGUISE},
    mlir::{self, Ctx},
    printing::{Style, op_text},
};
use rustc_hash::{FxHashMap, FxHashSet};

/// A property that is in the text, and not in the op that MLIR made of it.
pub struct Dropped<'t> {
    /// The op's number in a walk of the module, and its piece of the text.
    number: usize,
    piece: usize,
    key: &'t str,
    value: &'t str,
    /// MLIR knows the key, and refused the value.
    is_disguised: bool,
}

pub fn dropped<'t>(reading: &Reading<'_, 't>, module: &Module) -> Vec<Dropped<'t>> {
    if reading.draft.all(Kind::Op).next().is_none() {
        return Vec::new();
    }
    let (mut dropped, mut is_known) = (Vec::new(), FxHashMap::<(&str, &str), bool>::default());
    for (number, op) in
        mlir::with_inner(module.as_operation()).enumerate().filter(|(_, op)| Ctx::of(*op).knows(mlir::name(*op)))
    {
        let Some((piece, properties)) = reading.properties(op) else { continue };
        for (key, value) in properties {
            // Only printing shows a property that is not an attribute.
            let is_printed = || {
                let text = op_text(op, Style { generic: true, locations: false });
                text.lines().find(|line| line.contains(mlir::name(op))).is_some_and(|line| line.contains(key))
            };
            let offset = key.as_ptr().addr() - reading.draft.text.as_ptr().addr();
            let key_piece = reading.draft.pieces_before(offset);
            let is_disguised =
                reading.draft.disguised.contains(&key_piece) && reading.draft.pieces[key_piece].span.start == offset;
            let known = is_known.entry((mlir::name(op), key));
            if is_disguised || !*known.or_insert_with(|| op.has_inherent_attribute(key) || is_printed()) {
                dropped.push(Dropped { number, piece, key, value, is_disguised });
            }
        }
    }
    dropped
}

/// How MLIR 22 prints each property that it holds as a number, with the attribute that the dump had for it.
/// An older MLIR reads only the attribute.
pub fn spellings(reading: &Reading, module: &Module) -> Vec<(String, String)> {
    let (mut spellings, mut seen) = (Vec::new(), FxHashSet::default());
    let generic_ops = reading.draft.all(Kind::Op).next().into_iter().flat_map(|_| mlir::walk(module.as_operation()));
    for op in generic_ops.filter(|op| op.region_count() == 0 && Ctx::of(*op).knows(mlir::name(*op))) {
        for (key, value) in reading.properties(op).into_iter().flat_map(|(_, properties)| properties) {
            if value.starts_with('#')
                && value.contains('<')
                && !op.has_inherent_attribute(key)
                && seen.insert((key, value))
            {
                let text = op_text(op, Style { generic: true, locations: false });
                let printed = text.find(&format!("{key} = ")).map(|start| scan::entry(&text, start));
                let is_number =
                    |entry: &&str| entry[key.len() + " = ".len()..].starts_with(|sign: char| sign.is_ascii_digit());
                spellings.extend(printed.filter(is_number).map(|entry| (entry.into(), format!("{key} = {value}"))));
            }
        }
    }
    spellings
}

/// Disguises the NVVM ops among these, since the property may change what they do. True if there was one.
pub fn disguise_nvvm_ops(reading: &mut Reading, dropped: &[Dropped]) -> bool {
    let before = reading.refusals.len();
    for &Dropped { piece, key, .. } in dropped {
        let name = reading.draft.name(piece);
        if dialects::is_nvvm(name) && !reading.draft.disguised.contains(&piece) {
            let error = Error::new(ErrorKind::Ir, format!("MLIR 22's `{name}` has no property `{key}`"));
            reading.disguise(piece, error.at(Some(reading.draft.place_of(piece, reading.file))));
        }
    }
    reading.refusals.len() > before
}

/// Gives each property back to its op as a plain attribute, which its own compiler reads just the same.
/// Gives an error for the first whose value cannot be read by itself.
pub fn restore(reading: &Reading, module: &Module, dropped: &[Dropped]) -> Option<Error> {
    let (mut waiting, mut lost) = (dropped.iter().peekable(), None);
    for (number, op) in mlir::with_inner(module.as_operation()).enumerate().take(dropped.last()?.number + 1) {
        while let Some(&Dropped { piece, key, value, is_disguised, .. }) = waiting.next_if(|next| next.number == number)
        {
            let read = |text: &str| Ctx::of(op).attribute_quietly(text);
            let name = if is_disguised { format!("{DISGUISE}{key}") } else { key.into() };
            match read(value).or_else(|| read(&format!("#{DISGUISE}{}", value.strip_prefix('#')?))) {
                Some(attribute) => mlir::set_attribute(op, &name, attribute),
                None => drop(lost.get_or_insert((piece, key))),
            }
        }
    }
    lost.map(|(piece, key)| {
        Error::new(
            ErrorKind::Ir,
            format!("MLIR 22 cannot keep the property `{key}` of `{}`", reading.draft.name(piece)),
        )
        .with_help("write out the aliases in its value, or only lint this file")
        .at(Some(reading.draft.place_of(piece, reading.file)))
    })
}
