//! Reads the ordinary ops and the variables that LLVM has faults in.

use super::{Origin, Origins};
use crate::{
    build::{dialects, size},
    expand::types,
    ffi::{
        mlir::{self, Op},
        printing::{self, Style},
    },
};
use melior::ir::{Value, ValueLike};
use nvvm_analysis::description::{
    Function, Kind, Site,
    atomic::{Ordering, UPDATES},
    ordinary::{Lane, Ordinaries, Ordinary, Variable},
};
use rustc_hash::FxHashMap;

const VARIABLE: &str = "llvm.mlir.global";

/// In the order in which [`read`] lists them.
pub fn variables<'c: 'a, 'a>(root: Op<'c, 'a>) -> Vec<Op<'c, 'a>> {
    let members = mlir::own_blocks(root).into_iter().flat_map(mlir::ops);
    let own = |op| {
        if dialects::holds_functions(op) {
            variables(op)
        } else {
            Vec::from_iter((mlir::name(op) == VARIABLE).then_some(op))
        }
    };
    members.flat_map(own).collect()
}

pub fn read<'c: 'a, 'a>(root: Op<'c, 'a>, functions: &[Function], origins: &Origins<'c, 'a>) -> Ordinaries {
    let (mut ops, mut users) = (Vec::new(), FxHashMap::<_, Vec<usize>>::default());
    for (number, function) in functions.iter().enumerate() {
        let module = mlir::parent(origins.op(Site::whole(number))).map_or(0, mlir::id);
        for (index, node) in function.nodes.iter().enumerate() {
            let site = Site::at(number, index);
            let Origin::Op(op) = origins.of(site) else { continue };
            if mlir::name(op) == "llvm.mlir.addressof" {
                let name = mlir::text_of(op, "global_name").unwrap_or_default().into_owned();
                users.entry((module, name)).or_default().push(number);
            }
            ops.extend(ordered(op).into_iter().chain(form(op, node.kind)).map(|found| (site, found)));
        }
    }
    Ordinaries { ops, variables: variables(root).into_iter().map(|op| variable(op, &mut users)).collect() }
}

fn number(op: Op, name: &str) -> Option<u32> {
    mlir::integer(mlir::attribute(op, name)?)?.try_into().ok()
}

fn shown(op: Op, name: &str) -> String {
    mlir::attribute(op, name).map(|attribute| attribute.to_string()).unwrap_or_default()
}

/// A vector of several dimensions has none, since no repair is written for one.
fn lane(value: Value) -> Lane {
    let ty = value.r#type().to_string();
    match if types::lanes(&ty).is_some() { types::element(&ty) } else { &ty } {
        "f16" => Lane::Half,
        "bf16" => Lane::BFloat,
        "f32" => Lane::Float,
        "f64" => Lane::Double,
        "!llvm.ptr" => Lane::Pointer(0),
        other => {
            let space = || other.strip_prefix("!llvm.ptr<")?.strip_suffix('>')?.parse().ok().map(Lane::Pointer);
            other
                .strip_prefix('i')
                .and_then(|bits| bits.parse().ok())
                .map(Lane::Int)
                .or_else(space)
                .unwrap_or(Lane::Other)
        }
    }
}

fn ordering(op: Op) -> Ordering {
    let all = ["ordering", "success_ordering", "failure_ordering"].map(|name| number(op, name));
    Ordering::of(all.into_iter().flatten().max().unwrap_or(0))
}

fn ordered(op: Op) -> Option<Ordinary> {
    let is_access =
        matches!(mlir::name(op), "llvm.fence" | "llvm.load" | "llvm.store" | "llvm.atomicrmw" | "llvm.cmpxchg");
    let ordering = is_access.then(|| ordering(op))?;
    (ordering != Ordering::NotAtomic || mlir::attribute(op, "volatile_").is_some())
        .then_some(Ordinary::Ordered(ordering))
}

fn form(op: Op, kind: Kind) -> Option<Ordinary> {
    let operand = |index: usize| mlir::operands(op).get(index).copied();
    let result = || mlir::each_result(op).next().map(lane);
    let (dialect, name) = mlir::name(op).split_once('.')?;
    Some(match (dialect, name) {
        ("llvm", "atomicrmw") => Ordinary::Update {
            name: UPDATES.get(number(op, "bin_op")? as usize)?,
            value: operand(1).filter(|value| !value.r#type().to_string().starts_with("vector")).map(lane)?,
            address: lane(operand(0)?),
            ordering: ordering(op),
            is_system_wide: mlir::text_of(op, "syncscope").is_none_or(|scope| scope.is_empty()),
        },
        ("llvm", "store") if mlir::name(mlir::defining_op(operand(0)?)?) == "llvm.load" => {
            Ordinary::Copy(size::bytes(&operand(0)?.r#type().to_string())?)
        }
        // It is described by two nodes.
        ("llvm", "intr.memmove") if matches!(kind, Kind::Store(_)) => {
            let bytes = dialects::integer_constant(operand(2)?).map(i64::cast_unsigned);
            Ordinary::Move { to: lane(operand(0)?), from: lane(operand(1)?), bytes }
        }
        ("llvm" | "arith", "fptosi" | "fptoui" | "sitofp" | "uitofp") => {
            Ordinary::Convert { from: lane(operand(0)?), to: result()?, is_signed: name.contains("si") }
        }
        ("llvm", "frem") => Ordinary::Remainder,
        ("math", "fma") => Ordinary::LibraryFma(result()?),
        ("llvm", "shl" | "lshr") | ("arith", "shli" | "shrui") => {
            // The LLVM dialect's flags are no attribute, and printing an op is slow.
            let reaches_sign =
                name.starts_with("shl") && matches!(dialects::integer_constant(operand(1)?), Some(15 | 31));
            let cannot_wrap = reaches_sign
                && printing::op_text(op, Style { generic: true, locations: false })
                    .split_once("overflowFlags = ")
                    .is_some_and(|(_, flags)| flags.starts_with(['1', '3']) || flags.contains("nsw"));
            Ordinary::Shift { value: result()?, cannot_wrap }
        }
        ("llvm", "add" | "sub" | "mul") | ("arith", "addi" | "subi" | "muli") => {
            let ty = melior::ir::r#type::IntegerType::try_from(operand(0)?.r#type()).ok()?;
            (ty.width() > 64).then(|| Ordinary::Arithmetic(Lane::Int(ty.width())))?
        }
        ("llvm", "inline_asm") if mlir::text_of(op, "constraints")?.contains("~{memory}") => Ordinary::Clobber,
        _ => return None,
    })
}

fn variable(op: Op, users: &mut FxHashMap<(usize, String), Vec<usize>>) -> Variable {
    let (name, ty) = (mlir::text_of(op, "sym_name").unwrap_or_default().into_owned(), shown(op, "global_type"));
    let (module, linkage) = (mlir::parent(op).map_or(0, mlir::id), shown(op, "linkage"));
    let is_shared = number(op, "addr_space") == Some(3);
    let is_defined = mlir::attribute(op, "value").is_some() || !mlir::own_blocks(op).is_empty();
    let is_private = linkage.contains("internal") || linkage.contains("private");
    let has_odd_width = |ty: &str| {
        let bits = ty.split('>').next().filter(|lane| lane.starts_with('i')).and_then(types::bits);
        bits.is_some_and(|bits| bits < 8 || !bits.is_power_of_two())
    };
    // Only what follows a vector is shifted by its missing padding.
    let has_odd_vector = ty.split("vector<").skip(1).filter_map(|rest| rest.split_once('x')).any(|(count, lane)| {
        has_odd_width(lane)
            || !ty.starts_with("vector") && count.parse().is_ok_and(|count: u32| !count.is_power_of_two())
    });
    let is_filled = is_defined && !is_shared;
    Variable {
        place: mlir::place(op),
        module,
        is_dynamic: is_shared && !is_defined && !is_private && ty.starts_with("!llvm.array<0 x"),
        is_private,
        is_unusual: ty != "i1" && has_odd_width(&ty)
            || is_filled && (["f16", "bf16", "i1"].contains(&&*ty) || has_odd_vector),
        users: users.remove(&(module, name.clone())).unwrap_or_default(),
        name,
    }
}
