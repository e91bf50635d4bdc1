//! Turns what keeps a stock pipeline from LLVM's faults into edits of the text.

use super::{
    survey::Survey,
    text::{Edits, Operand, PROMISES},
};
use nvvm_analysis::description::ordinary::{Fix, Workarounds};
use nvvm_runtime::toolbox::llvm::Instruction;

pub fn edits<'m>(survey: &Survey<'m>) -> Edits<'m> {
    let (input, text) = (survey.input, survey.input.text);
    let (Workarounds { fixes, merges }, mut edits) = (survey.analysis.workarounds(), Edits::new(text));
    for (site, fix) in &fixes {
        let instruction = input.instruction(*site);
        let tag = instruction.and_then(|instruction| input.tag(instruction));
        match (fix, instruction.zip(tag)) {
            (Fix::DropNoalias(parameter), _) => {
                edits.drop_from_parameter(&text.headers[site.function], *parameter, "noalias")
            }
            (Fix::DropPromises, None) if site.node.is_none() => {
                edits.set_attributes(&text.headers[site.function], &PROMISES, None)
            }
            (Fix::DropPromises, Some((_, tag))) => edits.set_attributes(&text.statements[tag], &PROMISES, None),
            (_, Some((instruction, tag))) => {
                let operands = operands(&edits, tag, instruction).unwrap_or_default();
                edits.work_round(tag, fix, &operands, &instruction.value().llvm_type().to_string());
            }
            (_, None) => {}
        }
    }
    let (variables, layout) = (survey.module.variables(), survey.module.layout());
    let alignment =
        |index: usize| variables[index].alignment().unwrap_or(layout.alignment(variables[index].content_type()));
    let most = merges.iter().flat_map(|(old, kept)| [alignment(*old), alignment(*kept)]).max().unwrap_or(1);
    for (old, kept) in merges {
        edits.merge_variables(&variables[old].value().name(), &variables[kept].value().name(), most);
    }
    edits
}

fn operands(edits: &Edits, tag: usize, instruction: Instruction) -> Option<Vec<Operand>> {
    let spelt = |index: usize| {
        let value = instruction.value().operand(index as u32)?;
        let name = value.spelling().or_else(|| edits.local_name(tag, index))?;
        Some(Operand { ty: value.llvm_type().to_string(), value: name })
    };
    (0..instruction.operands().len()).map(spelt).collect()
}
