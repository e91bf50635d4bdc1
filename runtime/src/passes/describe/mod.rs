//! Reads MLIR into the description that the rules work on.

mod blocks;
pub mod edges;
mod nodes;
pub mod ordinary;

use crate::{
    build::{dialects, launch},
    ffi::{
        mlir::{self, Op},
        places,
    },
    read::Reader,
};
use melior::ir::{Value, operation::OperationLike};
use nodes::Describer;
use nvvm_analysis::{
    Analysis,
    description::{Function, Ir, Module, PARAMETER_PROMISES, Places, Site},
};
use nvvm_model::SourceLocation;
use rustc_hash::FxHashSet;
use std::{ops::Range, rc::Rc};

/// What a node stands for.
#[derive(Clone, Copy)]
pub enum Origin<'c, 'a> {
    Op(Op<'c, 'a>),
    /// A block's argument, or the result of an op with regions.
    Value(Value<'c, 'a>),
}

/// Each function's op, and the origin of each of its nodes.
#[derive(Clone)]
pub struct Origins<'c, 'a>(Rc<[(Op<'c, 'a>, Vec<Origin<'c, 'a>>)]>);

pub struct Described<'c, 'a> {
    pub analysis: Analysis<'a>,
    pub origins: Origins<'c, 'a>,
}

pub fn describe<'c: 'a, 'a>(root: Op<'c, 'a>, reader: &Reader<'c>) -> Described<'c, 'a> {
    let (mut holders, mut pointees, mut has_slots) = (Vec::new(), FxHashSet::default(), false);
    for op in mlir::with_inner(root) {
        holders.extend(dialects::holds_functions(op).then_some(op));
        pointees.extend(dialects::address_taken(op));
        has_slots |= mlir::name(op) == dialects::ALLOCA;
    }
    let (mut describer, mut functions, mut origins) = (Describer::new(reader, has_slots), Vec::new(), Vec::new());
    for holder in holders {
        let members = mlir::own_blocks(holder).into_iter().flat_map(mlir::ops);
        let members = Vec::from_iter(members.filter(|op| op.region_count() > 0 && !dialects::holds_functions(*op)));
        let name = |op: Op| mlir::text_of(op, "sym_name").unwrap_or_default().into_owned();
        describer.symbols = members.iter().map(|op| name(*op)).zip(functions.len()..).collect();
        for op in members {
            let (attributes, name) = (dialects::parameter_attributes(op), name(op));
            let mut function = Function {
                is_kernel: dialects::is_kernel(op),
                is_convergent: mlir::attribute(op, "convergent").is_some(),
                is_pointed_at: pointees.contains(name.as_str()),
                promises: promises(&attributes),
                launch: launch::of(op),
                name,
                ..Function::default()
            };
            origins.push((op, blocks::fill(&mut function, op, &mut describer)));
            let parameters = function.nodes.iter_mut().zip(&attributes);
            parameters.for_each(|(parameter, all)| parameter.is_apart = all.contains("llvm.noalias"));
            functions.push(function);
        }
    }
    let origins = Origins(origins.into());
    let ordinary = ordinary::read(root, &functions, &origins);
    Described { analysis: Analysis::new(Module { ir: Ir::Mlir, functions, ordinary }, origins.clone()), origins }
}

fn promises(attributes: &[String]) -> Vec<(usize, &'static str)> {
    // Without its `readonly`, a tensor map that is passed by value would be copied to the stack.
    let pointers = attributes.iter().enumerate().filter(|(_, all)| !all.contains("llvm.byval"));
    pointers
        .flat_map(|(index, all)| {
            PARAMETER_PROMISES.into_iter().filter(|one| all.contains(one)).map(move |one| (index, one))
        })
        .collect()
}

pub fn outwards<'c: 'a, 'a>(op: Op<'c, 'a>) -> impl Iterator<Item = Op<'c, 'a>> {
    std::iter::successors(Some(op), |op| mlir::parent(*op))
}

impl<'c: 'a, 'a> Origins<'c, 'a> {
    pub fn of(&self, site: Site) -> Origin<'c, 'a> {
        let (function, nodes) = &self.0[site.function];
        site.node.map_or(Origin::Op(*function), |node| nodes[node])
    }

    /// The op at a site, or else its function.
    pub fn op(&self, site: Site) -> Op<'c, 'a> {
        if let Origin::Op(op) = self.of(site) { op } else { self.0[site.function].0 }
    }

    /// The numbers of the functions in a module.
    pub fn within(&self, module: Op) -> Range<usize> {
        let is_inside = |(function, _): &(Op, _)| outwards(*function).any(|outer| mlir::id(outer) == mlir::id(module));
        let first = self.0.iter().position(is_inside).unwrap_or(0);
        first..first + self.0[first..].iter().take_while(|own| is_inside(own)).count()
    }
}

impl Places for Origins<'_, '_> {
    fn place(&self, site: Site) -> Option<SourceLocation> {
        mlir::place(self.op(site))
    }

    /// Compilers often give their assembly no location, and then the op round it stands in.
    fn source(&self, site: Site) -> Option<SourceLocation> {
        outwards(self.op(site)).take_while(|op| !dialects::is_module(*op)).find_map(places::source)
    }

    fn name(&self, site: Site) -> String {
        dialects::undisguised(mlir::name(self.op(site))).into()
    }
}
