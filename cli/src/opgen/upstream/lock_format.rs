//! The text of `upstream.lock`. docs/updating.md gives its format.

use super::facts::{Enum, Facts, Intrinsic, Op, Part, PartKind, Presence, Ptxas};
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
};

const FORMAT: u32 = 1;
const HEADER: &str = "# What MLIR, LLVM and ptxas said when the definitions were last checked against them.\n\
                      # `nvvm-opgen sync --write` writes this file.\n";
const UNKNOWN: &str = "unknown";

fn line(start: impl Display, words: impl IntoIterator<Item = impl Display>) -> String {
    words.into_iter().fold(start.to_string(), |text, word| format!("{text} {word}")) + "\n"
}

pub fn text(facts: &Facts) -> String {
    let mut out = format!("{HEADER}format {FORMAT}\n");
    out += &line("mlir", [facts.mlir_version.as_deref().unwrap_or(UNKNOWN)]);
    out += &line("llvm", [facts.llvm_version.as_deref().unwrap_or(UNKNOWN)]);
    if let Some(ptxas) = &facts.ptxas {
        out += &format!("\nptxas {} {}\n", ptxas.version, ptxas.newest_ptx);
        out.extend(ptxas.targets.iter().map(|target| line("  target", [target])));
        out.extend(ptxas.refused.iter().map(|op| line("  refuses", [op])));
    }
    out += "\n";
    for (name, op) in &facts.ops {
        out += &line(format_args!("op {name}"), &op.traits);
        out.extend(op.parts.iter().map(|part| format!("  {} {} {}\n", part.kind.name(), part.name, part.shape())));
    }
    out += "\n";
    for (mnemonic, found) in &facts.enums {
        out +=
            &line(format_args!("enum {mnemonic} {}", if found.bracketed { "bracketed" } else { "bare" }), &found.cases);
    }
    let mut groups: BTreeMap<&BTreeSet<String>, String> = BTreeMap::new();
    for (name, intrinsic) in &facts.intrinsics {
        let text = line(format_args!("  {name} {}", intrinsic.signature), intrinsic.user_words());
        *groups.entry(&intrinsic.properties).or_default() += &text;
    }
    out.extend(groups.into_iter().map(|(properties, members)| line("\nintrinsics", properties) + &members));
    out + "\nend\n"
}

/// What an indented line belongs to.
enum Section {
    None,
    Ptxas,
    Op(String),
    Intrinsics(BTreeSet<String>),
    Ended,
}

pub fn parse(name: &str, text: &str) -> Result<Facts, String> {
    let damaged = |number: usize, problem: &str| {
        format!(
            "{name}:{number}: the lock is damaged: {problem}\n  \
             = help: restore it from version control, or delete it and run `nvvm-opgen sync --write`"
        )
    };
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    let (number, first) = lines.next().unwrap_or((1, ""));
    match first.strip_prefix("format ").and_then(|format| format.trim().parse::<u64>().ok()) {
        Some(format) if format == u64::from(FORMAT) => {}
        Some(format) if format > u64::from(FORMAT) => {
            return Err(format!(
                "{name}:{number}: the lock has format {format}, and this nvvm-opgen reads only format {FORMAT}\n  \
                 = help: use the newer nvvm-opgen that wrote it"
            ));
        }
        _ => return Err(damaged(number, &format!("it does not start with `format {FORMAT}`"))),
    }
    let (mut facts, mut section) = (Facts::default(), Section::None);
    for (number, line) in lines {
        let words: Vec<&str> = line.split_whitespace().collect();
        let understood = match section {
            Section::Ended => None,
            _ if line.starts_with(char::is_whitespace) => add_member(&mut facts, &section, &words),
            _ => start_section(&mut facts, &words).map(|next| section = next),
        };
        let shown: String = line.trim().chars().take(60).collect();
        understood.ok_or_else(|| damaged(number, &format!("`{}` does not belong here", shown.escape_debug())))?;
    }
    match section {
        Section::Ended => Ok(facts),
        _ => Err(damaged(text.lines().count(), "it stops before its `end` line")),
    }
}

fn owned<C: FromIterator<String>>(words: &[&str]) -> C {
    words.iter().map(|word| word.to_string()).collect()
}

/// Adds an entry, unless its name is taken.
fn add<T>(map: &mut BTreeMap<String, T>, name: &str, value: T) -> Option<()> {
    map.insert(name.into(), value).is_none().then_some(())
}

fn start_section(facts: &mut Facts, words: &[&str]) -> Option<Section> {
    let version = |text: &str| (text != UNKNOWN).then(|| text.to_string());
    match *words {
        ["mlir", text] => facts.mlir_version = version(text),
        ["llvm", text] => facts.llvm_version = version(text),
        ["enum", mnemonic, spelling @ ("bracketed" | "bare"), ref cases @ ..] => {
            add(&mut facts.enums, mnemonic, Enum { bracketed: spelling == "bracketed", cases: owned(cases) })?;
        }
        ["op", name, ref traits @ ..] => {
            add(&mut facts.ops, name, Op { parts: Vec::new(), traits: owned(traits) })?;
            return Some(Section::Op(name.into()));
        }
        ["ptxas", version, newest] => {
            let (targets, refused) = (BTreeSet::new(), BTreeSet::new());
            let ptxas = Ptxas { version: version.into(), newest_ptx: newest.parse().ok()?, targets, refused };
            return facts.ptxas.replace(ptxas).is_none().then_some(Section::Ptxas);
        }
        ["intrinsics", ref properties @ ..] => return Some(Section::Intrinsics(owned(properties))),
        ["end"] => return Some(Section::Ended),
        _ => return None,
    }
    Some(Section::None)
}

fn add_member(facts: &mut Facts, section: &Section, words: &[&str]) -> Option<()> {
    match (section, words) {
        (Section::Ptxas, ["target", name]) => facts.ptxas.as_mut()?.targets.insert(name.parse().ok()?).then_some(()),
        (Section::Ptxas, ["refuses", op]) => facts.ptxas.as_mut()?.refused.insert(op.to_string()).then_some(()),
        (Section::Op(op), [kind, name, ty, presence @ ..]) => {
            let kind = PartKind::ALL.into_iter().find(|known| known.name() == *kind)?;
            let presence = match presence {
                [] => Presence::Required,
                ["optional"] => Presence::Optional,
                ["variadic"] => Presence::Variadic,
                ["default", value] => Presence::Default(value.to_string()),
                _ => return None,
            };
            facts.ops.get_mut(op)?.parts.push(Part { kind, name: name.to_string(), ty: ty.to_string(), presence });
            Some(())
        }
        (Section::Intrinsics(properties), [name, signature, users @ ..]) if signature.contains("->") => {
            let users = users.chunk_by(|_, next| next.contains('=')).map(|own| (own[0].into(), owned(&own[1..])));
            let intrinsic =
                Intrinsic { signature: signature.to_string(), properties: properties.clone(), users: users.collect() };
            add(&mut facts.intrinsics, name, intrinsic)
        }
        _ => None,
    }
}
