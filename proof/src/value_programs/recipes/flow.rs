//! Branches, loops and calls, which threads may take each in its own way.

use crate::value_programs::{
    ty::{BIT, I32, Ty, Value},
    writer::Step,
    writer::{Pointer, Writer},
};
use nvvm_model::support::comma_list;

/// Writes a region's steps, and ends it with a value of this type.
fn region(w: &mut Writer, steps: &[Step], given: &[Value], ty: Ty, end: &str) {
    let result = w.scope(steps, given, |w| w.operand(ty));
    w.line(format!("{end} {result} : {ty}"));
}

pub fn branch(w: &mut Writer, steps: &[Step]) {
    let (ty, (first, rest)) = (w.ty(|_| true), steps.split_at(steps.len().div_ceil(2)));
    let (result, heads) = if w.one_in(4) {
        let number = w.below(4);
        let (index, result) = (w.define_other(format!("arith.index_castui {number} : i32 to index")), w.fresh(ty));
        (result, [format!("{result} = scf.index_switch {index} -> {ty}\ncase 1 {{"), "}\ndefault {".into()])
    } else {
        let (test, result) = (w.any(|ty| ty == BIT), w.fresh(ty));
        (result, [format!("{result} = scf.if {test} -> {ty} {{"), "} else {".into()])
    };
    for (head, steps) in heads.iter().zip([first, rest]) {
        w.line(head);
        region(w, steps, &[], ty, "scf.yield");
    }
    w.line("}");
    w.keep(result);
}

pub fn repeat(w: &mut Writer, steps: &[Step]) {
    let (first, times, zero, one) = (w.any(|_| true), w.below(4), w.integer(I32, 0), w.integer(I32, 1));
    let (ty, round, carried, result) = (first.ty, w.fresh(I32), w.fresh(first.ty), w.fresh(first.ty));
    let bounds = format!("{round} = {zero} to {times} step {one}");
    if w.random.bool() {
        w.line(format!("{result} = scf.for {bounds} iter_args({carried} = {first}) -> {ty} : i32 {{"));
        region(w, steps, &[round, carried], ty, "scf.yield");
    } else {
        let [last, next_round, next] = [I32, I32, ty].map(|ty| w.fresh(ty));
        w.line(format!(
            "{last}, {result} = scf.while ({round} = {zero}, {carried} = {first}) : (i32, {ty}) -> (i32, {ty}) {{"
        ));
        let new = w.scope(steps, &[round, carried], |w| w.operand(ty));
        let (goes_on, after) = (w.compare("ult", round, times), w.binary("arith.addi", round, one));
        w.line(format!("scf.condition({goes_on}) {after}, {new} : i32, {ty}\n}} do {{"));
        w.line(format!("^bb0({next_round}: i32, {next}: {ty}):\nscf.yield {next_round}, {next} : i32, {ty}"));
    }
    w.line("}");
    w.keep(result);
}

/// Declares a helper, and calls it. `body` gives its result, and may use `pointer` and the parameters that it is handed.
pub fn helper(
    w: &mut Writer,
    arguments: &[Value],
    pointer: Option<&Pointer>,
    body: impl FnOnce(&mut Writer, &[Value]) -> Value,
) -> Value {
    let (symbol, parameters) = (w.symbol("helper"), Vec::from_iter(arguments.iter().map(|one| w.fresh(one.ty))));
    let (dialect, linkage) = w.pick(&[("llvm", "internal"), ("llvm", ""), ("func", "private")]);
    let attributes = if w.one_in(4) { "" } else { " attributes {no_inline}" };
    let (ty, text, mut besides) = w.apart(|w| {
        let result = body(w, &parameters);
        w.line(format!("{dialect}.return {result} : {}", result.ty));
        result.ty
    });
    besides.extend(pointer.map(|pointer| (pointer.name.clone(), pointer.ty())));
    let listed = |values: &[Value]| {
        Vec::from_iter(values.iter().map(|one| (one.to_string(), one.ty.to_string())).chain(besides.iter().cloned()))
    };
    let declared = comma_list(listed(&parameters).iter().map(|(name, ty)| format!("{name}: {ty}")));
    w.declare_helper(&format!("{dialect}.func {linkage} {symbol}({declared}) -> {ty}{attributes}"), &text);
    let (names, types): (Vec<String>, Vec<String>) = listed(arguments).into_iter().unzip();
    w.define(ty, format!("{dialect}.call {symbol}({}) : ({}) -> {ty}", comma_list(names), comma_list(types)))
}

pub fn call(w: &mut Writer, steps: &[Step]) {
    let arguments = Vec::from_iter((0..w.random.u32(1..=3)).map(|_| w.any(|_| true)));
    let result = helper(w, &arguments, None, |w, parameters| w.scope(steps, parameters, |w| w.any(|_| true)));
    w.keep(result);
}
