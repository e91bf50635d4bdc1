//! Emits an op's marker type, its traits and its fragments, none of which needs MLIR.

use super::{Entry, RT, prose, spaced, table::static_name};
use crate::{
    code,
    names::{camel_case, rust_spelling},
    signature::{Count, Holds, Member},
};

pub(super) fn marker(entry: &Entry) -> String {
    let (op, marker) = (entry.op, &entry.signature.marker);
    let own = format!(
        "\
{}#[derive(Debug)]
pub enum {marker} {{}}

impl rt::Op for {marker} {{
    fn info() -> &'static rt::OpInfo {{
        &tables::{}
    }}
}}
",
        prose(&op.doc, op.info.name, 0),
        static_name(op.info)
    );
    let traits = entry.signature.traits.iter();
    let traits = traits.map(|name| format!("#[diagnostic::do_not_recommend]\nimpl rt::{name} for {marker} {{}}\n"));
    let aliases = op.aliases.iter().map(|alias| {
        format!(
            "/// A former name.\n#[deprecated(note = \"renamed to `{marker}`\")]\npub type {} = {marker};\n",
            camel_case(alias)
        )
    });
    spaced(
        [own, traits.collect()].into_iter().chain(aliases).chain((!op.fragments.is_empty()).then(|| fragments(entry))),
    )
}

fn fragments(entry: &Entry) -> String {
    let (op, signature) = (entry.op, &entry.signature);
    let (marker, names) =
        (&signature.marker, signature.fragments.iter().map(|name| rust_spelling(name)).collect::<Vec<_>>());
    let member = |(index, name): (&usize, &String)| {
        format!(
            "{}    pub {name}: rt::Fragment,\n",
            prose(&op.field_docs[*index], &format!("`{}`", op.info.fields[*index].name), 1)
        )
    };
    let takes_type = |argument: &Member| {
        argument.count == Count::One && matches!(argument.holds, Holds::Attribute(one) if one.names_types())
    };
    let parameter = |argument: &Member| match (rust_spelling(argument.name), argument.rust(RT)) {
        (name, ty) if takes_type(argument) => format!("{name}: impl rt::Into<{ty}>"),
        (name, ty) => format!("{name}: {ty}"),
    };
    let setting = |argument: &Member| {
        let ty = Member { count: Count::One, ..*argument }.rust(RT);
        let given = rust_spelling(argument.name) + if takes_type(argument) { ".into()" } else { "" };
        format!("            .set({}, rt::given::<{ty}, _>(&{given}))\n", argument.index)
    };
    let parameters: Vec<String> = signature.fragment_arguments.iter().map(parameter).collect();
    format!(
        "\
/// The registers that each thread gives `{method}`, and gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct {marker}Fragments {{
{members}}}

impl {marker} {{
    /// How many registers of which type each part takes with these attributes.
    {head}
        {pattern} = tables::{table}
            .query()
{settings}            .fragments({indices:?})?;
        {result}
    }}
}}
",
        method = signature.method,
        members = op.fragments.iter().zip(&names).map(member).collect::<String>(),
        head = code::list("pub fn fragments(", &parameters, &format!(") -> rt::Result<{marker}Fragments> {{"), 1),
        pattern = code::list("let [", &names, "]", 2),
        table = static_name(op.info),
        settings = signature.fragment_arguments.iter().map(setting).collect::<String>(),
        indices = op.fragments,
        result = code::list(&format!("Ok({marker}Fragments {{"), &names, "})", 2),
    )
}
