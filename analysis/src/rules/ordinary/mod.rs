//! Finds the ordinary code that stock LLVM compiles wrongly. Our own pipeline avoids these faults later, in LLVM IR.

mod arithmetic;
mod memory;
mod variables;

use super::Judge;
use crate::{
    description::{
        Kind, Node, Site,
        ordinary::{Fix, Workarounds},
    },
    finding::{Finding, FindingKind, Severity},
};
use nvvm_model::pipeline::Workaround;

/// One place where a fault strikes.
struct Found {
    fault: Workaround,
    site: Site,
    severity: Severity,
    message: &'static str,
    fixes: Vec<(Site, Fix)>,
}

impl Found {
    fn error(fault: Workaround, site: Site, message: &'static str) -> Self {
        Self { fault, site, severity: Severity::Error, message, fixes: Vec::new() }
    }

    fn error_if(self, is_harmful: bool) -> Self {
        Self { severity: if is_harmful { Severity::Error } else { Severity::Warning }, ..self }
    }

    fn fixed_at(mut self, site: Site, fix: Fix) -> Self {
        self.fixes.push((site, fix));
        self
    }

    fn fixed(self, fix: Fix) -> Self {
        let site = self.site;
        self.fixed_at(site, fix)
    }
}

fn all(judge: &Judge) -> Vec<Found> {
    let mut found = arithmetic::faults(judge);
    found.extend(memory::faults(judge));
    found
}

fn finding(fault: Workaround, message: &str, severity: Severity, has_fix: bool) -> Finding {
    let fix = match has_fix {
        true => "run `nvvm-opt --harden`, or compile with `nvvm-opt --emit ptx`",
        false => "compile with `nvvm-opt --emit ptx`, which avoids it",
    };
    let danger = format!("this is LLVM's fault `{}`. {}", fault.name(), fault.fault().trim_end_matches('.'));
    Finding { severity, ..Finding::new(FindingKind::LlvmFault, message.into(), &danger, fix) }
}

pub fn findings(judge: &Judge) -> Vec<Finding> {
    let placed = |Found { fault, site, severity, message, fixes }| {
        judge.placed(finding(fault, message, severity, !fixes.is_empty()), site)
    };
    all(judge).into_iter().map(placed).chain(variables::findings(&judge.module.ordinary.variables)).collect()
}

pub fn workarounds(judge: &Judge) -> Workarounds {
    let mut fixes = Vec::from_iter(all(judge).into_iter().flat_map(|found| found.fixes));
    fixes.sort_by_key(|(site, fix)| (*site, if let Fix::DropNoalias(parameter) = fix { *parameter + 1 } else { 0 }));
    fixes.dedup();
    Workarounds { fixes, merges: variables::merges(&judge.module.ordinary.variables) }
}

/// The nodes of a site's function, and the site's own.
fn nodes_at<'j>(judge: &'j Judge, site: Site) -> (&'j [Node], usize) {
    (&judge.module.functions[site.function].nodes, site.node.unwrap_or_default())
}

/// The node that an address is an offset from.
fn root(nodes: &[Node], address: usize) -> usize {
    let base = |node: &usize| {
        let is_derived = matches!(nodes[*node].kind, Kind::Offset(_) | Kind::Same | Kind::Phi);
        nodes[*node].operands.first().copied().filter(|_| is_derived)
    };
    // A phi can lead back to itself.
    std::iter::successors(Some(address), base).take(64).last().unwrap_or(address)
}
