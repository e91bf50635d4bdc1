//! Tells the author of a wrong `requires` the right one.

use crate::{
    Pipeline, Tools,
    requires::Availability,
    run::{Run, compile},
};
use nvvm_model::{
    Target,
    op::{Form, Variant},
    support::parallel,
    target::Gpu,
};
use std::collections::HashSet;

/// The rule that the tools bear out, if it is not the declared one.
fn right_rule(tools: &Tools, variant: &Variant) -> Option<String> {
    let (platform, needs) = (variant.op.platform, variant.needs());
    let llvm = Tools { assemblers: Vec::new(), ..tools.through(Pipeline::Stock) };
    let written = |target: Target| compile(&llvm, target, &[variant]).ok();
    let newest = |gpu: &'static Gpu| platform.versions_of(gpu).last().map(|version| gpu.target.with_ptx(version));
    let mut targets = needs.targets(platform).into_iter().take(1).chain(platform.usable().filter_map(newest));
    let offer = |assembler: &crate::Assembler, target, ptx: &str| assembler.assemble(target, ptx).map(drop);
    let mut found = Availability::of(&targets.find_map(written)?, &tools.assemblers, platform, &offer).ok()?.pop()?;
    // What ptxas would take is of no use where LLVM cannot write it.
    if !matches!(variant.lowering()?.form, Form::Asm { .. }) {
        found.0 = parallel(&found.0, |&(gpu, first)| {
            let mut later = platform.versions_of(gpu).filter(|version| first.is_some_and(|first| *version >= first));
            let is_written = |version| written(gpu.target.with_ptx(version)).is_some();
            let is_ever_written = first.is_some() && newest(gpu).and_then(written).is_some();
            (gpu, is_ever_written.then(|| later.find(|version| is_written(*version))).flatten())
        });
    }
    let is_declared = found.0.iter().all(|(gpu, first)| needs.version_on(gpu, platform) == *first);
    found.rule(platform).filter(|_| !is_declared)
}

/// Adds the right line to one fault for each op and declared rule.
pub(super) fn advise(run: &mut Run) {
    let mut seen = HashSet::new();
    for (fault, variant) in std::mem::take(&mut run.misplaced) {
        if seen.insert((variant.op.name, variant.needs()))
            && let Some(rule) = right_rule(run.tools, &variant)
        {
            run.report.faults[fault].message += &format!("\n  = help: for this variant, write `requires {rule};`");
        }
    }
}
