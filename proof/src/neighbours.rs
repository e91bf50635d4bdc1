//! Tries the refused neighbours of accepted variants, to show that a definition is not too strict.

use crate::{
    Kernel, Pipeline, Stage, Tools,
    run::{Run, compile, describe},
};
use nvvm_model::{
    Error, Result, Target,
    op::{Expr, Form, Refusal, Regs, Role, Space, Ty, Value, Variant},
    plan::Plan,
    support::parallel,
};
use std::collections::HashSet;

struct Neighbour<'a> {
    base: &'a Variant,
    variant: Variant,
    plan: Plan,
    refusal: Refusal,
    target: Target,
}

/// Values of a field that lie at or just past the edge of what it takes.
fn nearby(base: &Variant, index: usize) -> Vec<Value> {
    let field = &base.op.fields[index];
    let mut values = base.given_options(index);
    let past_ends = || {
        let ints: Vec<i64> = base.eval(&field.domain).samples().iter().filter_map(Value::int).collect();
        let ends = ints.iter().min().zip(ints.iter().max());
        let outside = ends.map(|(low, high)| {
            [low.saturating_sub(1), low.saturating_add(1), high.saturating_add(1), high.saturating_mul(2)]
        });
        // MLIR wraps a number that its attribute cannot hold, which would prove nothing.
        outside.into_iter().flatten().filter(|value| (0..=i32::MAX.into()).contains(value)).collect::<Vec<i64>>()
    };
    match (field.role, &base.values[index]) {
        (Role::Enum(info), _) => values = (0..info.cases.len()).map(|case| Value::Case(info, case)).collect(),
        (Role::Int, _) => values.extend(past_ends().into_iter().map(Value::Int)),
        (Role::Operand, Value::Regs(regs)) => {
            values.extend(
                past_ends().into_iter().map(|value| Value::Regs(Regs { constant: Some(value), ..regs.clone() })),
            );
            if field.is_variadic() {
                let counts = [regs.types.len() - 1, regs.types.len() + 1];
                values.extend(counts.map(|count| Value::regs(index, std::iter::repeat_n(regs.types[0], count))));
            }
            // Assembly sees only a register, so no tool could object to its address space.
            let typed = base.lowering().is_some_and(|lowering| !matches!(lowering.form, Form::Asm { .. }));
            if typed && regs.types[0].space().is_some() {
                values.extend(Space::NAMED.map(|(_, space)| Value::regs(index, [Ty::ptr(space)])));
            }
        }
        (Role::Operand | Role::Flag, _) => {}
        _ => values.clear(),
    }
    if field.when != Expr::Bool(true) && field.role != Role::Flag && !field.is_result() {
        values.push(Value::Absent);
    }
    values
}

/// Changes one field, lets the operands and results after it follow, and gives the refusal.
fn changed(base: &Variant, index: usize, value: Value) -> Option<(Variant, Refusal)> {
    let mut variant = base.clone();
    variant.values[index] = value;
    for later in index + 1..variant.values.len() {
        let field = &base.op.fields[later];
        let before = variant.values[later].clone();
        if field.is_result() {
            variant.complete(later);
        } else if field.is_operand() && variant.check_field(later).is_err() {
            variant.values[later] = variant.options(later).into_iter().next().unwrap_or(before.clone());
        }
        let lost =
            variant.values[later] == Value::Absent && variant.holds(&field.when) == Some(true) && !field.optional;
        if lost || variant.values[later].types().contains(&Ty::Other) {
            variant.values[later] = before;
        }
    }
    let refusal = variant.clone().resolve().err()?;
    (!variant.is_unenforced(refusal)).then_some((variant, refusal))
}

pub(super) fn check(run: &mut Run, variants: &[Variant]) {
    let mut seen = HashSet::new();
    let mut neighbours = Vec::new();
    for base in variants {
        for index in 0..base.values.len() {
            for value in nearby(base, index) {
                let shown = value.to_string();
                let Some((variant, refusal)) = changed(base, index, value) else { continue };
                // The newest PTX gives the neighbour its best chance.
                let platform = base.op.platform;
                let targets = [&variant, base].map(|variant| variant.needs().targets(platform)).concat();
                let preferred = targets
                    .iter()
                    .find(|target| target.sm() >= 100 && target.suffix() == nvvm_model::target::Suffix::Arch)
                    .or(targets.first());
                let target = preferred.and_then(|target| {
                    Some(target.with_ptx(platform.versions_of(platform.gpu(*target).ok()?).last()?))
                });
                if let Some(target) = target.filter(|_| seen.insert((base.op.name, refusal, index, shown))) {
                    neighbours.extend(Plan::new(&variant).ok().map(|plan| Neighbour {
                        base,
                        variant,
                        plan,
                        refusal,
                        target,
                    }));
                }
            }
        }
    }

    // Our pipeline refuses these by the same definitions, so only the stock one is an outside judge.
    let tools = &run.tools.through(Pipeline::Stock);
    let progress = run.stage(Stage::RefusedNeighbours, neighbours.iter().map(|neighbour| neighbour.base));
    let groups: Vec<&[Neighbour]> = neighbours.chunks(25).collect();
    let too_strict = parallel(&groups, |group| {
        let kernel = |(index, neighbour): (usize, &Neighbour)| {
            Kernel::once(format!("k{index}"), &neighbour.variant, &neighbour.plan)
        };
        let kernels: Vec<Kernel> = group.iter().enumerate().map(kernel).collect();
        let verified = tools.verified(&kernels.iter().collect::<Vec<_>>()).unwrap_or_else(|_| vec![true; group.len()]);
        let verified = group.iter().zip(verified).filter(|(_, verified)| *verified);
        let found = Vec::from_iter(verified.map(|(neighbour, _)| (neighbour, works(tools, neighbour))));
        progress(group.len());
        found
    });
    for (Neighbour { base, variant, refusal, target, .. }, works) in too_strict.into_iter().flatten() {
        match works {
            Ok(false) => {}
            Ok(true) => {
                let (target, reason) = (describe(*target), variant.explain(*refusal));
                run.fault(variant, format!("compiles and assembles on {target}, but is refused: {}", reason.message()));
            }
            Err(error) => run.unanswered(base, &error),
        }
    }
}

/// Whether the tools take the neighbour, and make something new of it.
fn works(tools: &Tools, neighbour: &Neighbour) -> Result<bool> {
    if tools.assembler(neighbour.target).is_none() {
        return Ok(false);
    }
    let code = |variant: &Variant| {
        Error::answer(compile(tools, neighbour.target, &[variant]).map(|bodies| essence(&bodies.concat())))
    };
    let own @ Some(_) = code(&neighbour.variant)? else { return Ok(false) };
    // A field that the tools ignore gives the PTX of an accepted variant, and is rightly refused.
    let mut without = neighbour.variant.clone();
    without.values[neighbour.refusal.field] = Value::Absent;
    Ok(code(neighbour.base)? != own && (without.resolve().is_err() || code(&without)? != own))
}

/// A kernel's instructions, less the loads of its inputs and the numbers of its registers.
fn essence(body: &str) -> Vec<String> {
    let instructions = nvvm_model::assembly::instructions(body.split_once('{').map_or(body, |(_, code)| code));
    let own = instructions.into_iter().filter(|instruction| !instruction.name.starts_with("ld.volatile"));
    let shape = |operand: &String| {
        if operand.contains('%') { operand.replace(|c: char| c.is_ascii_digit(), "") } else { operand.clone() }
    };
    own.map(|instruction| {
        instruction.operands.iter().map(shape).fold(instruction.name, |text, operand| text + " " + &operand)
    })
    .collect()
}
