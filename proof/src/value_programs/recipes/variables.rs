//! Variables with initial values.

use crate::value_programs::{
    ty::{Ty, Value},
    writer::{Space, Writer},
};
use nvvm_model::support::comma_list;

fn initial(w: &mut Writer, ty: Ty) -> String {
    let literals = comma_list((0..ty.lanes).map(|_| w.literal(ty.element)));
    if ty.lanes > 1 { format!("dense<[{literals}]> : {ty}") } else { format!("{literals} : {ty}") }
}

/// Reads a scalar, a vector, an element of an array, or a member of a struct.
pub fn lookup(w: &mut Writer) {
    let ty = w.ty(|ty| ty.lanes <= 8 && (ty.lanes == 1 || ty == ty.stored()));
    let (space, count) = (w.pick(&[Space::Generic, Space::Global, Space::Constant]), w.random.u32(2..=4));
    // A variable that others can see keeps its loads. Only a hidden one may have a name that PTX cannot spell.
    let (linkage, name) = w.pick(&[("", "table"), ("", "table"), ("internal constant", "table.")]);
    let symbol = w.symbol(name);
    let (whole, members) = match w.random.u32(..3) {
        0 => (ty.to_string(), Vec::new()),
        1 => (format!("!llvm.array<{count} x {ty}>"), vec![ty; count as usize]),
        _ => {
            let members = vec![Ty::int(8), ty, w.ty(|ty| ty.lanes == 1)];
            (format!("!llvm.struct<({})>", comma_list(&members)), members)
        }
    };
    let (start, attributes) =
        (format!("llvm.mlir.global {linkage} {symbol}"), format!("addr_space = {} : i32", space as u8));
    let mut text = format!("{start}() {{{attributes}, alignment = 64 : i64}} : {whole} {{\n");
    text += &match members[..] {
        [] => format!("  %all0 = llvm.mlir.constant({}) : {ty}\n", initial(w, ty)),
        _ => format!("  %all0 = llvm.mlir.zero : {whole}\n"),
    };
    for (at, member) in members.iter().enumerate() {
        text += &format!("  %one{at} = llvm.mlir.constant({}) : {member}\n", initial(w, *member));
        text += &format!("  %all{} = llvm.insertvalue %one{at}, %all{at}[{at}] : {whole}\n", at + 1);
    }
    w.declare(&format!("{text}  llvm.return %all{} : {whole}\n}}", members.len()));

    let start = w.address_of(&symbol, space);
    let (start, size) = (w.viewed(start), ty.bytes().next_power_of_two());
    let results: Vec<Value> = if whole.starts_with("!llvm.struct") {
        let all = w.define_other(format!("llvm.load {start} {{alignment = 64 : i64}} : {} -> {whole}", start.ty()));
        (0..)
            .zip(members)
            .map(|(at, member)| w.define(member, format!("llvm.extractvalue {all}[{at}] : {whole}")))
            .collect()
    } else {
        let index = w.below(members.len().max(1) as u32);
        let at = w.element(&start, index, size);
        vec![w.load(&at, ty, size.min(16), "")]
    };
    results.into_iter().for_each(|result| w.keep(result));
}
