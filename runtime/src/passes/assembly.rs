//! What can be wrong with hand-written assembly.

use super::finding::{Finding, FindingKind};
use crate::{
    ffi::mlir::{self, Op},
    read::Assembly,
};
use melior::ir::operation::OperationLike;
use nvvm_model::{
    Error, ErrorKind,
    op::{Role, Variant},
    recognise::Recognised,
};

const CLOBBER: &str = "~{memory}";

/// The flags that an `llvm.inline_asm` lacks.
pub struct MissingFlags {
    pub side_effects: bool,
    /// Its constraints with the memory clobber added, if it lacks that.
    pub constraints: Option<String>,
}

pub fn missing_flags(op: Op, assembly: &Assembly) -> MissingFlags {
    let constraints = mlir::text_of(op, "constraints").unwrap_or_default();
    let direct = assembly.carrier.is_none();
    let lacks_clobber = direct && assembly.effects.touches_memory() && !constraints.contains(CLOBBER);
    MissingFlags {
        side_effects: direct
            && assembly.effects.needs_side_effects()
            && mlir::attribute(op, "has_side_effects").is_none(),
        constraints: lacks_clobber
            .then(|| if constraints.is_empty() { CLOBBER.into() } else { format!("{constraints},{CLOBBER}") }),
    }
}

/// The name of the first instruction, or special register, that has an effect.
pub fn subject(assembly: &Assembly) -> String {
    let name = |found: &Recognised| {
        let register = found
            .variants
            .iter()
            .filter(|variant| !variant.effects().is_pure())
            .map(Variant::ptx)
            .find(|name| name.starts_with('%'));
        register.unwrap_or_else(|| found.instruction.name.clone())
    };
    assembly.instructions.iter().find(|found| !found.effects().is_pure()).map(name).unwrap_or_default()
}

/// A carrier turns every `%` into `$`, after which LLVM aborts on a name.
pub fn percent_fault(assembly: &Assembly) -> Option<Error> {
    let carrier = assembly.carrier.as_ref()?.variant.op.name;
    let register = assembly.instructions.iter().find_map(|found| found.instruction.registers().next())?;
    let error = Error::new(
        ErrorKind::Argument,
        format!("MLIR rewrites `{register}` in `{carrier}` to an operand, and LLVM then aborts"),
    );
    Some(error.with_help("use the register's own op, or `llvm.inline_asm`"))
}

pub fn findings(op: Op, assembly: &Assembly) -> Vec<Finding> {
    let mut findings = Vec::new();
    let missing = missing_flags(op, assembly);
    let lacking = [
        missing.side_effects.then_some("`has_side_effects`"),
        missing.constraints.as_ref().map(|_| "a `~{memory}` clobber"),
    ];
    let lacking = lacking.into_iter().flatten().collect::<Vec<_>>().join(" and ");
    if !lacking.is_empty() {
        let danger = if missing.side_effects {
            "the optimiser may merge two of it, move it, or delete it"
        } else {
            "the optimiser may move loads and stores across it"
        };
        let message = format!("assembly with `{}` ({}) lacks {lacking}", subject(assembly), assembly.effects);
        findings.push(Finding::new(
            FindingKind::WeakFlags,
            op,
            message,
            danger,
            format!("add {lacking}, or run `--harden`"),
        ));
    }
    match &assembly.carrier {
        Some(carrier) => findings.extend(carrier_faults(op, &carrier.variant, assembly)),
        None => findings.extend(assembly.instructions.iter().filter_map(|found| result_bound_as_input(op, found))),
    }
    findings
}

fn operand_numbers(text: &str) -> impl Iterator<Item = usize> {
    let references = text.split('$').skip(1).map(|rest| rest.trim_start_matches('{'));
    references.filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
}

fn result_bound_as_input(op: Op, found: &Recognised) -> Option<Finding> {
    // Results come first in an instruction, one operand for each, unless the name leaves that open.
    let variant = found.variants.first()?;
    let given = variant.fields().filter(|(field, value)| {
        field.is_result() && !field.optional && variant.holds(&field.when) == Some(true) && value.truth() != Some(false)
    });
    let most = if variant.op.lowerings.iter().all(|lowering| matches!(lowering.form, nvvm_model::op::Form::Asm { .. }))
    {
        usize::MAX
    } else {
        1
    };
    let written =
        found.instruction.operands.iter().take(given.count().min(most)).take_while(|operand| !operand.starts_with('['));
    let constraints = mlir::text_of(op, "constraints")?;
    let constraints: Vec<&str> = constraints.split(',').map(str::trim).collect();
    let is_input = |number: &usize| {
        constraints.get(*number).is_some_and(|own| !own.starts_with(['=', '+', '~']) && own.parse::<usize>().is_err())
    };
    let number = written.flat_map(|operand| operand_numbers(operand)).find(is_input)?;
    let message = format!("`{}` writes `${number}`, which is bound as an input", found.instruction.name);
    let danger = "LLVM takes the register to be unchanged, so the result is lost and other users of the input see it overwritten";
    Some(Finding::new(
        FindingKind::ResultAsInput,
        op,
        message,
        danger,
        "bind it as a result with `=`, and tie an input to it if it is also read".into(),
    ))
}

/// The ways in which MLIR's own op for assembly binds operands wrongly.
fn carrier_faults(op: Op, variant: &Variant, assembly: &Assembly) -> Vec<Finding> {
    let (mut inputs, mut updates, mut predicated) = (0, 0, false);
    for (index, (field, value)) in variant.fields().enumerate().filter(|(_, (field, _))| field.is_operand()) {
        match (field.is_variadic(), variant.op.fields.iter().any(|other| other.role == Role::Tied(index))) {
            (true, true) => updates += value.types().len(),
            (true, false) => inputs += value.types().len(),
            (false, _) => predicated |= value.truth() == Some(true),
        }
    }
    let names = [("r", inputs), ("rw", updates), ("w", op.result_count())]
        .into_iter()
        .flat_map(|(kind, count)| (0..count).map(move |index| format!("{{${kind}{index}}}")));
    let unnamed = names
        .filter(|_| assembly.text.contains("{$r") || assembly.text.contains("{$w"))
        .find(|name| !assembly.text.contains(name));
    let faults = [
        (updates == 1 && op.result_count() == 0)
            .then(|| ("has one read-write operand and no result".into(), "MLIR drops what the assembly writes to it")),
        (predicated && op.result_count() + updates > 0)
            .then(|| ("has a predicate and a result".into(), "MLIR gives the predicate another operand's number")),
        unnamed.map(|name| (format!("never names `{name}`"), "MLIR shifts the numbers of the operands after it")),
        percent_fault(assembly)
            .map(|_| ("names a register with `%`".into(), "MLIR rewrites it to an operand, and LLVM aborts")),
    ];
    let finding = |(problem, danger): (String, &'static str)| {
        let fix = format!("use `llvm.inline_asm`, or the `{}` builder", variant.op.rust_name);
        Finding::new(FindingKind::FaultyInlinePtx, op, format!("this `{}` {problem}", mlir::name(op)), danger, fix)
    };
    faults.into_iter().flatten().map(finding).collect()
}
