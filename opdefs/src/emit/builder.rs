//! Emits an op's builder, and its method on the cursor.

use super::{Emitter, Entry, RT, prose, spaced, table::static_name, waits};
use crate::{
    code, describe,
    names::rust_spelling,
    signature::{Attribute, Generics, Member, Parameter, Takes, family_trait},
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
        Takes::Attribute(attribute) if attribute.names_types() => format!("attribute({at}, rt::value({name}.into()))"),
        Takes::Attribute(Attribute::Type) => format!("attribute({at}, rt::value({name}.value_type()))"),
        Takes::Attribute(_) => format!("attribute({at}, rt::value({name}))"),
    };
    format!("        {call}.{giving};\n")
}

/// The first line of the method of an op that is built at once.
fn direct_head(entry: &Entry, generics: &Generics, name: &str) -> String {
    let (mut parameters, mut bounds) = (vec!["&self".to_string()], Vec::new());
    for argument in &entry.signature.arguments {
        let Some((_, leader)) = generics.named.iter().find(|(index, _)| *index == argument.index) else {
            parameters.push(declaration(argument));
            continue;
        };
        let own = match leader {
            Some(leader) => format!("rt::Operand<'c, 'a, {}::Kind>", Generics::name(*leader)),
            None => argument.rust(RT).replacen("impl ", "", 1),
        };
        let followed =
            if matches!(argument.takes, Takes::Operand { .. }) { " + rt::ty::OperandType<'c, 'a>" } else { "" };
        let ty = Generics::name(argument.index);
        bounds.push((ty.clone(), format!("        {ty}: {own}{followed},\n")));
        parameters.push(format!("{}: {ty}", rust_spelling(argument.name)));
    }
    let (types, bounds): (Vec<String>, String) = bounds.into_iter().unzip();
    let (types, open) = match types.is_empty() {
        true => (String::new(), " {".into()),
        false => (format!("<{}>", types.join(", ")), format!("\n    where\n{bounds}    {{")),
    };
    let output = format!(") -> rt::Result<{}>", entry.signature.output(RT));
    code::list(&format!("fn {name}{types}("), &parameters, &output, 1) + &open
}

/// The closure that takes an op's results from what was built.
fn gathering(entry: &Entry) -> String {
    match &entry.signature.results[..] {
        [] => "|_| Ok(())".into(),
        _ if entry.signature.passed.is_some() => "|_| Ok(())".into(),
        [only] => format!("|built| built.get({})", only.index),
        several => {
            let get = |result: &Member| format!("{}: built.get({})?", rust_spelling(result.name), result.index);
            let open = format!("|built| Ok({}Results {{", entry.signature.marker);
            code::list(&open, &several.iter().map(get).collect::<Vec<_>>(), "})", 2)
        }
    }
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
        if signature.generics.is_some() {
            return String::new();
        }
        let (marker, method, output) = (&signature.marker, signature.method, signature.output(RT));
        let (gather, ending) = (gathering(entry), signature.ending());
        let path = format!("`{}::{method}`", family_trait(&signature.family));
        let link = if rust_spelling(method) == method { format!("[{path}]") } else { path };
        let mut items = vec![format!(
            "/// Builds `{}`.\n/// {link} has its fields and an example.\n\
             #[must_use = \"nothing is built until `{ending}()` is called\"]\n\
             pub struct {marker}Builder<'b, 'c, 'a>(rt::Call<'b, 'c, 'a>);\n",
            entry.op.info.name
        )];
        let setters = spaced(signature.methods().map(|setter| self.setter(entry, setter)));
        if !setters.is_empty() {
            items.push(format!("impl<'c, 'a> {marker}Builder<'_, 'c, 'a> {{\n{setters}}}\n"));
        }
        let build = format!(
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
        );
        items.extend(if signature.is_started { waits::start(entry) } else { vec![build] });
        items.extend(waits::pass_through(entry));
        items.extend(signature.has_results_struct().then(|| self.results_struct(entry)));
        spaced(items.iter().map(|item| self.mlir.gate(item)))
    }

    /// The op's method in its family's trait, and one for each former name.
    pub(super) fn methods(&self, entry: &Entry) -> String {
        let (info, signature) = (entry.op.info, &entry.signature);
        let (name, builder) = (rust_spelling(signature.method), format!("{}Builder", signature.marker));
        let parameters: Vec<String> =
            ["&self".into()].into_iter().chain(signature.arguments.iter().map(declaration)).collect();
        let head = |name: &str| match &signature.generics {
            Some(generics) => direct_head(entry, generics, name),
            None => code::list(&format!("fn {name}("), &parameters, &format!(") -> {builder}<'_, 'c, 'a> {{"), 1),
        };
        let takes_text = info.fields.iter().any(|field| field.role == Role::Text);
        let knowing = if takes_text { ".knowing(::nvvm_ops::registry)" } else { "" };
        let start = format!("rt::Call::new(self.cursor(), &tables::{}){knowing}", static_name(info));
        let finish = |call: &str| match signature.generics {
            Some(_) => format!("{call}.build({})", gathering(entry)),
            None => format!("{builder}({call})"),
        };
        let body = if signature.arguments.is_empty() {
            finish(&start)
        } else {
            let statements: String = signature.arguments.iter().map(|argument| statement(argument, "__call")).collect();
            format!("let mut __call = {start};\n{statements}        {}", finish("__call"))
        };

        let mut search_terms =
            vec![info.name.to_string(), format!("nvvm.{}", info.name), entry.description.ptx_stem.clone()];
        search_terms.retain(|term| {
            !term.is_empty() && term != info.rust_name && !(info.is_ordinary() && term.starts_with("nvvm."))
        });
        search_terms.sort();
        search_terms.dedup();
        let search_terms: Vec<String> = search_terms.iter().map(|term| format!("{term:?}")).collect();
        // A doctest would link LLVM once for each op, so the examples run together in the test suite.
        let doc = format!("{}\n# Example\n\n{}", entry.markdown, entry.description.example_markdown("ignore"));
        let own = format!(
            "{}    {}\n    #[inline]\n    #[track_caller]\n    {}\n        {body}\n    }}\n",
            code::doc(&doc, 1),
            code::list("#[doc(alias(", &search_terms, "))]", 1),
            head(&name)
        );
        let former = entry.op.aliases.iter().map(|alias| {
            let names: Vec<String> = signature.arguments.iter().map(|argument| rust_spelling(argument.name)).collect();
            format!(
                "    /// A former name.\n    #[deprecated(note = \"renamed to `{}`\")]\n    #[track_caller]\n    {}\n        {}\n    }}\n",
                signature.method,
                head(&rust_spelling(alias)),
                code::list(&format!("self.{name}("), &names, ")", 2)
            )
        });
        spaced([own].into_iter().chain(former))
    }
}
