//! Drafts definitions from upstream's signatures. Whatever those do not say is marked `unknown`.

use super::names::{Taken, dotted, identifier, snake_case, unique};
use crate::upstream::{DIALECT_PREFIX, Enum, Facts, Op, Part, PartKind, Presence};
use nvvm_model::op::{EnumInfo, Scalar, Space};
use nvvm_opdefs::{Definitions, names};
use std::collections::{BTreeMap, BTreeSet};

const HEADER: &str = "\
    // Drafts from `nvvm-opgen sync`. State what each `unknown` asks for and delete its line, then move\n\
    // the op to its family's file.\n";
/// Words that mean something else where a field's name could stand.
const TAKEN_FIELDS: [&str; 8] = ["build", "operation", "absent", "true", "false", "match", "in", "if"];
/// An enum's name ends in one of these, which keeps it apart from the names that nvvm-ops takes.
const ENUM_ENDINGS: [&str; 4] = ["Kind", "Mode", "Type", "Shape"];

/// An enum of the language that stands for one of the dialect's.
#[derive(Clone)]
struct Chosen {
    name: String,
    /// Each case's name here, by its name upstream.
    cases: BTreeMap<String, String>,
    /// Whether it has cases that upstream's lacks.
    wider: bool,
}

struct Drafter<'a> {
    definitions: &'a Definitions,
    facts: &'a Facts,
    includes: BTreeSet<String>,
    enums: BTreeMap<&'a str, Chosen>,
    declarations: String,
    taken: Taken,
}

/// One op's text, in the order in which it is printed.
#[derive(Default)]
struct Draft {
    unknown: Vec<String>,
    fields: Vec<String>,
    names: BTreeSet<String>,
    operands: Vec<String>,
    attributes: Vec<String>,
}

/// The text of a file that drafts these ops.
pub fn file(definitions: &Definitions, facts: &Facts, ops: &[&str]) -> String {
    let mut drafter = Drafter {
        definitions,
        facts,
        includes: BTreeSet::new(),
        enums: BTreeMap::new(),
        declarations: String::new(),
        taken: Taken::by(definitions),
    };
    let drafts: String = ops.iter().filter_map(|name| Some(drafter.op(name, facts.ops.get(*name)?))).collect();
    let includes: String = drafter.includes.iter().map(|file| format!("include \"{}\";\n", literal(file))).collect();
    format!("{HEADER}{}{includes}{}{drafts}", if includes.is_empty() { "" } else { "\n" }, drafter.declarations)
}

/// Text as the inside of a string that inserts nothing.
fn literal(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('{', "{{").replace('}', "}}")
}

/// The type in the language, if upstream's says enough for one.
fn language_type(ty: &str) -> Option<String> {
    let inside = |start: &str| ty.strip_prefix(start)?.strip_suffix('>');
    let exists = match (inside("ptr<"), inside("vector<").and_then(|shape| shape.split_once(','))) {
        (Some(space), _) => Space::from_name(space).is_some(),
        (_, Some((lanes, element))) => lanes.parse::<u16>().is_ok() && Scalar::from_name(element).is_some(),
        _ => Scalar::from_name(ty).is_some(),
    };
    exists.then(|| ty.replace(',', ", "))
}

impl Draft {
    fn name(&mut self, part: &Part) -> String {
        unique(&snake_case(&part.name), |name| !TAKEN_FIELDS.contains(&name) && self.names.insert(name.into()))
    }

    fn value(&mut self, part: &Part) {
        let name = self.name(part);
        let mut types: Vec<String> = part.ty.split('|').filter_map(language_type).collect();
        let is_result = part.kind == PartKind::Result;
        if types.len() < part.ty.split('|').count() || is_result && types.len() > 1 {
            self.unknown.push(format!("the type of `{name}`, which MLIR gives as {}", part.ty));
        }
        types.truncate(if is_result { 1 } else { usize::MAX });
        let ty = match types.as_slice() {
            [] if part.ty == "ptr" => "ptr<generic>".into(),
            [] => "i32".into(),
            [only] => only.clone(),
            _ => format!("[{}]", types.join(", ")),
        };
        let (mark, unknown) = match (&part.presence, is_result) {
            (Presence::Variadic, _) => ("[1]", Some(format!("how many values `{name}` has"))),
            (Presence::Optional, true) => ("", Some(format!("in which variants `{name}` exists"))),
            (Presence::Optional, false) => ("?", None),
            _ => ("", None),
        };
        self.unknown.extend(unknown);
        self.fields.push(format!("{} {name}{mark}: {ty};", part.kind.name()));
        self.operands.extend((!is_result).then_some(name));
    }

    fn attribute(&mut self, part: &Part, chosen: Option<Chosen>) {
        let name = self.name(part);
        let default = if let Presence::Default(value) = &part.presence { Some(value.as_str()) } else { None };
        let mark = if part.presence == Presence::Optional { "?" } else { "" };
        let (field, value) = match (chosen, part.ty.as_str()) {
            (Some(chosen), _) => {
                let cases: Vec<&str> = chosen.cases.values().map(String::as_str).collect();
                let domain = if chosen.wider { format!(" in [{}]", cases.join(", ")) } else { String::new() };
                let default = default.and_then(|case| chosen.cases.get(case)).map(|case| format!(" = {case}"));
                (format!("{mark}: {}{domain}{}", chosen.name, default.unwrap_or_default()), name.clone())
            }
            (_, "unit") => (": flag".into(), format!("unit({name})")),
            (_, "bool" | "i1") => (": flag".into(), name.clone()),
            (_, ty @ ("i8" | "i16" | "i32" | "i64")) => {
                self.unknown.push(format!("the values that `{name}` may take"));
                let default = default.and_then(|value| value.parse::<u16>().ok()).map(|value| format!(" = {value}"));
                (format!("{mark}: int{}", default.unwrap_or_default()), format!("{ty}({name})"))
            }
            _ => {
                return self.unknown.push(format!(
                    "a field for the attribute `{}`, of type {}",
                    part.name,
                    part.shape()
                ));
            }
        };
        self.fields.push(format!("attr {name}{field};"));
        let key = identifier(&part.name);
        self.attributes.push(if value == key { value } else { format!("{key} = {value}") });
    }
}

impl<'a> Drafter<'a> {
    fn op(&mut self, name: &str, op: &Op) -> String {
        let mut draft = Draft::default();
        for kind in PartKind::ALL {
            for part in op.parts_of(kind) {
                if kind == PartKind::Attribute {
                    draft.attribute(
                        part,
                        self.facts.enum_of(part).map(|(mnemonic, found)| self.choose(mnemonic, found)),
                    );
                } else {
                    draft.value(part);
                }
            }
        }
        let is_choice = |part: &&Part| part.kind == PartKind::Attribute || part.presence != Presence::Required;
        if op.parts.iter().filter(is_choice).count() > 1 {
            draft.unknown.push("a `check` or `table` for the combinations of fields that are allowed".into());
        }
        let claimed =
            if op.is_pure() { "MLIR calls it pure, which may be wrong" } else { "MLIR does not call it pure" };
        let rule = Some(op.target_traits().join(" ")).filter(|rule| !rule.is_empty()).unwrap_or("none".into());
        draft.unknown.extend([
            format!("its `effects` by the PTX ISA, and what its lowering `lacks`; {claimed}"),
            format!("the PTX version and targets that it `requires`; MLIR's rule is {rule}"),
            "the `ptx` instruction that it becomes".into(),
            "its doc comment and its Rust name".into(),
        ]);

        let (own_name, (head, _)) = (dotted(name), self.taken.op_name(name));
        let mut lower = String::from("lower dialect");
        let clauses = [
            (own_name != name, format!(" \"{DIALECT_PREFIX}{}\"", literal(name))),
            (!draft.operands.is_empty(), format!(" ({})", draft.operands.join(", "))),
            (!draft.attributes.is_empty(), format!(" {{ {} }}", draft.attributes.join(", "))),
            (op.traits.contains(Op::SEGMENTS), " segments".into()),
            (op.parts_of(PartKind::Result).count() > 1, " unpacked".into()),
        ];
        lower.extend(clauses.into_iter().filter(|(wanted, _)| *wanted).map(|(_, clause)| clause));
        let unknown = draft.unknown.iter().map(|what| format!("unknown \"{}\";", literal(what)));
        let members = draft.fields.into_iter().chain(unknown).chain([lower + ";"]);
        let body: String = members.map(|member| format!("    {member}\n")).collect();
        format!("\nop {head} {{\n{body}}}\n")
    }

    /// A declared enum that has every case of upstream's, or else a new one.
    fn choose(&mut self, mnemonic: &'a str, found: &Enum) -> Chosen {
        if let Some(chosen) = self.enums.get(mnemonic) {
            return chosen.clone();
        }
        let cases_in = |info: &EnumInfo| -> Option<BTreeMap<String, String>> {
            let own = |case: &String| info.cases.iter().find(|own| own.mlir == found.attribute(mnemonic, case));
            found.cases.iter().map(|case| Some((case.clone(), own(case)?.name.into()))).collect()
        };
        let declared = self.definitions.enums.iter().find_map(|declared| Some((declared, cases_in(declared.info)?)));
        let chosen = match declared {
            Some((declared, cases)) => {
                let source = &self.definitions.sources[declared.file];
                let beside = source.path.as_ref().and_then(|path| path.file_name());
                self.includes.insert(beside.map_or(source.name.clone(), |name| name.to_string_lossy().into()));
                Chosen { name: declared.info.name.into(), wider: declared.info.cases.len() > cases.len(), cases }
            }
            None => self.declare(mnemonic, found),
        };
        self.enums.insert(mnemonic, chosen.clone());
        chosen
    }

    fn declare(&mut self, mnemonic: &str, found: &Enum) -> Chosen {
        let mut name = names::camel_case(&snake_case(mnemonic)).replace('_', "");
        if !ENUM_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
            name += ENUM_ENDINGS[0];
        }
        let name = self.taken.type_name(&name);
        let spelt = found.cases.iter().map(|case| match identifier(case) {
            own if own == *case => own,
            own => format!("{own} mlir \"{}\"", literal(case)),
        });
        let format = found.attribute(&literal(mnemonic), "{case}");
        self.declarations += &format!("\nenum {name} = \"{format}\" {{ {} }}\n", spelt.collect::<Vec<_>>().join(", "));
        Chosen { name, cases: found.cases.iter().map(|case| (case.clone(), identifier(case))).collect(), wider: false }
    }
}
