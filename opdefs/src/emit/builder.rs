//! Emits an op's builder, and its method on the cursor.

use super::{Emitter, Entry, RT, prose, spaced, table::static_name};
use crate::{
    code, describe,
    names::rust_spelling,
    signature::{Attribute, Member, Parameter, Takes, family_trait},
};
use nvvm_model::op::Role;

fn declaration(parameter: &Parameter) -> String {
    format!("{}: {}", rust_spelling(parameter.name), parameter.rust(RT))
}

/// The line that hands a parameter to `call`.
fn statement(parameter: &Parameter, call: &str) -> String {
    let (name, at) = (rust_spelling(parameter.name), parameter.index);
    let giving = match parameter.takes {
        Takes::Operand { variadic: true, .. } => format!("operand({at}, {name})"),
        Takes::Operand { .. } => format!("operand({at}, &[{name}])"),
        Takes::Types => format!("types({at}, {name})"),
        Takes::Attribute(Attribute::Int) => format!("attribute({at}, rt::value({name}.into()))"),
        Takes::Attribute(_) => format!("attribute({at}, rt::value({name}))"),
    };
    format!("        {call}.{giving};\n")
}

impl Emitter<'_> {
    fn field_doc(&self, entry: &Entry, index: usize) -> String {
        let takes = entry.description.takes[index].replace("the table", "the op's table");
        prose(&format!("{}\n\nIt is {takes}.", describe::field_doc(self.definitions, entry.op, index)), "", 1)
    }

    fn results_struct(&self, entry: &Entry) -> String {
        let member = |result: &Member| {
            format!(
                "{}    pub {}: {},\n",
                self.field_doc(entry, result.index),
                rust_spelling(result.name),
                result.rust(RT)
            )
        };
        format!(
            "/// What `{}` gives.\n#[derive(Clone, Debug)]\n#[non_exhaustive]\npub struct {} {{\n{}}}\n",
            entry.signature.method,
            entry.signature.output(RT),
            entry.signature.results.iter().map(member).collect::<String>()
        )
    }

    fn setter(&self, entry: &Entry, setter: &Parameter) -> String {
        let head = format!("pub fn {}(", rust_spelling(setter.name));
        format!(
            "{}    #[inline]\n    {} -> Self {{\n{}        self\n    }}\n",
            self.field_doc(entry, setter.index),
            code::list(&head, &["mut self".into(), declaration(setter)], ")", 1),
            statement(setter, "self.0")
        )
    }

    /// The builder, and the struct of its results if it has several.
    pub(super) fn builder(&self, entry: &Entry) -> String {
        let signature = &entry.signature;
        let (marker, method, output) = (&signature.marker, signature.method, signature.output(RT));
        let gather = match &signature.results[..] {
            [] => "|_| Ok(())".into(),
            [only] => format!("|built| built.get({})", only.index),
            several => {
                let get = |result: &Member| format!("{}: built.get({})?", rust_spelling(result.name), result.index);
                code::list(
                    &format!("|built| Ok({marker}Results {{"),
                    &several.iter().map(get).collect::<Vec<_>>(),
                    "})",
                    2,
                )
            }
        };
        let path = format!("`{}::{method}`", family_trait(&signature.family));
        let link = if rust_spelling(method) == method { format!("[{path}]") } else { path };
        let mut items = vec![format!(
            "/// Builds `{}`.\n/// {link} has its fields and an example.\n\
             #[must_use = \"nothing is built until `build()` is called\"]\n\
             pub struct {marker}Builder<'b, 'c, 'a>(rt::Call<'b, 'c, 'a>);\n",
            entry.op.info.name
        )];
        if !signature.setters.is_empty() {
            let setters = spaced(signature.setters.iter().map(|setter| self.setter(entry, setter)));
            items.push(format!("impl<'c, 'a> {marker}Builder<'_, 'c, 'a> {{\n{setters}}}\n"));
        }
        items.push(format!(
            "\
impl<'c, 'a> rt::Build for {marker}Builder<'_, 'c, 'a> {{
    type Op = {marker};
    type Output = {output};

    #[inline]
    fn build(mut self) -> rt::Result<Self::Output> {{
        self.0.build({gather})
    }}
}}
"
        ));
        items.extend((signature.results.len() > 1).then(|| self.results_struct(entry)));
        spaced(items.iter().map(|item| self.mlir.gate(item)))
    }

    /// The op's method in its family's trait, and one for each former name.
    pub(super) fn methods(&self, entry: &Entry) -> String {
        let (info, signature) = (entry.op.info, &entry.signature);
        let (name, builder) = (rust_spelling(signature.method), format!("{}Builder", signature.marker));
        let parameters: Vec<String> =
            ["&self".into()].into_iter().chain(signature.arguments.iter().map(declaration)).collect();
        let head =
            |name: &str| code::list(&format!("fn {name}("), &parameters, &format!(") -> {builder}<'_, 'c, 'a> {{"), 1);
        let takes_text = info.fields.iter().any(|field| field.role == Role::Text);
        let knowing = if takes_text { ".knowing(::nvvm_ops::registry)" } else { "" };
        let start = format!("rt::Call::new(self.cursor(), &tables::{}){knowing}", static_name(info));
        let body = if signature.arguments.is_empty() {
            format!("{builder}({start})")
        } else {
            let statements: String = signature.arguments.iter().map(|argument| statement(argument, "__call")).collect();
            format!("let mut __call = {start};\n{statements}        {builder}(__call)")
        };

        let mut search_terms =
            vec![info.name.to_string(), format!("nvvm.{}", info.name), entry.description.ptx_stem.clone()];
        search_terms.retain(|term| !term.is_empty() && term != info.rust_name);
        search_terms.sort();
        search_terms.dedup();
        let search_terms: Vec<String> = search_terms.iter().map(|term| format!("{term:?}")).collect();
        // A doctest would link LLVM once for each op, so the examples run together in the test suite.
        let doc = format!("{}\n# Example\n\n{}", entry.markdown, entry.description.example_markdown("ignore"));
        let own = format!(
            "{}    {}\n    #[inline]\n    {}\n        {body}\n    }}\n",
            code::doc(&doc, 1),
            code::list("#[doc(alias(", &search_terms, "))]", 1),
            head(&name)
        );
        let former = entry.op.aliases.iter().map(|alias| {
            let names: Vec<String> = signature.arguments.iter().map(|argument| rust_spelling(argument.name)).collect();
            format!(
                "    /// A former name.\n    #[deprecated(note = \"renamed to `{}`\")]\n    {}\n        {}\n    }}\n",
                signature.method,
                head(&rust_spelling(alias)),
                code::list(&format!("self.{name}("), &names, ")", 2)
            )
        });
        spaced([own].into_iter().chain(former))
    }
}
