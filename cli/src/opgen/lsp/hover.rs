//! What the editor shows for a name.

use super::outline::Symbol;
use lsp_types::SymbolKind;
use nvvm_model::{op::Variant, support::counted};
use nvvm_opdefs::{
    Definitions, OpDef,
    describe::{Description, does, markdown},
};

/// Of a long class or enum, only the start is shown.
const MAX_LINES: usize = 24;

/// Markdown for a declared name.
pub fn describe(definitions: &Definitions, symbol: &Symbol) -> String {
    let ops: Vec<&OpDef> = definitions.ops.iter().filter(|op| op.name_span == symbol.name_span).collect();
    if let Some(op) = ops.first() {
        let description = Description::new(op, &Variant::unknown(op.info));
        let among = if ops.len() > 1 { format!(", the first of {}", counted(ops.len(), "op")) } else { String::new() };
        let (facts, example) = (description.markdown(definitions, op), description.example_markdown("rust"));
        let does = does::block(definitions, op).map(|block| markdown::fenced("nvvm-ops", &block)).unwrap_or_default();
        return format!("**`{}`**{among}\n\n{facts}\n{example}{does}", op.info.name);
    }
    let (text, span) = (definitions.sources[symbol.span.file].text, symbol.span);
    let start = text[..symbol.name_span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let is_whole = matches!(symbol.kind, SymbolKind::CLASS | SymbolKind::ENUM | SymbolKind::METHOD);
    let lines =
        text[start..].lines().take(if is_whole { text[start..span.end].lines().count().min(MAX_LINES) } else { 1 });
    let code = lines.collect::<Vec<_>>().join("\n");
    format!("{}\n{}", markdown::fenced("nvvm-ops", code.trim()), markdown::prose(&symbol.doc.join("\n")))
}
