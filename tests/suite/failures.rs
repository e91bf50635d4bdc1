//! The three failures that the project exists to prevent, each beside a control that shows it.

use crate::by_hand::{below, element, load, when};
use crate::support::{Hazard, keep, kernel, ops, ptx_as_built, stock_ptx, target};
use nvvm_ops::{
    Cursor, LdgForm, MinMax, Scalar, TmemShape,
    kind::*,
    melior::ir::{
        BlockLike, Operation, RegionLike, Value,
        operation::{OperationLike, OperationMutLike},
    },
    prelude::*,
};
use nvvm_runtime::generated::Call;

const GLOBAL: &str = "!llvm.ptr<1>";
const TENSOR: &str = "!llvm.ptr<6>";

/// From the PTX ISA, and not from the definitions. The locality registers follow the multiprocessor, as `smid` does.
fn may_change(register: &str) -> bool {
    ["clock", "globaltimer", "pm", "locality_domain"].iter().any(|start| register.starts_with(start))
        || ["smid", "warpid"].contains(&register)
}

#[test]
fn two_reads_of_a_register_stay_two_only_if_it_may_change() {
    let registers: Vec<_> =
        nvvm_ops::OPS.iter().filter_map(|op| Some((op.name().strip_prefix("read.ptx.sreg.")?, *op))).collect();
    assert!(registers.len() >= 77);
    let context = nvvm_ops::context();
    let module = kernel(&context, "sm_100a", &[GLOBAL], |b, p| {
        for (_, op) in registers.iter().chain(&registers) {
            keep(b, Call::new(b, op).build(|built| Ok(built.all()[0]))?, p[0]);
        }
        Ok(())
    });
    let ptx = ptx_as_built(&module.unwrap());
    for (name, op) in registers.iter().filter(|(name, _)| *name != "warpsize") {
        let register = nvvm_model::op::Search::new(op).first().unwrap().ptx();
        // The 32-bit and the 64-bit `gridid` read one register.
        let expected = if may_change(name) || register == "%gridid" { 2 } else { 1 };
        assert_eq!(ptx.matches(&format!("{register};")).count(), expected, "{name}");
    }
}

#[test]
fn control_a_timer_taken_for_pure_is_read_once() {
    let read = "llvm.inline_asm \"mov.u64 $0, %clock64;\", \"=l\" : () -> i64";
    let body = format!(
        "llvm.func @k(%out: {GLOBAL}) attributes {{nvvm.kernel}} {{ %a = {read} %b = {read} %d = llvm.sub %b, %a : i64
         llvm.store %d, %out : i64, {GLOBAL} llvm.return }}"
    );
    assert!(stock_ptx("sm_80", &body).matches("%clock64").count() < 2);
}

fn ld_red<'c, 'a>(b: &Cursor<'c, 'a>, addr: Value<'c, 'a>) -> Value<'c, 'a> {
    b.tcgen05_ld_red(addr, TmemShape::S32x32b, 2, MinMax::Max, Scalar::F32).start().unwrap().1.in_flight()
}

#[test]
fn two_tensor_memory_loads_stay_two() {
    let context = nvvm_ops::context();
    let module = kernel(&context, "sm_103a", &[GLOBAL, TENSOR], |b, p| {
        for _ in 0..2 {
            keep(b, ld_red(b, p[1]), p[0]);
            keep(b, b.tcgen05_ld(p[1], TmemShape::S32x32b, 1).start()?.in_flight(), p[0]);
        }
        Ok(())
    });
    let ptx = ptx_as_built(&module.unwrap());
    assert_eq!((ptx.matches("tcgen05.ld.red").count(), ptx.matches("tcgen05.ld.sync").count()), (2, 2));
}

#[test]
fn ld_red_has_168_variants() {
    let all = nvvm_model::op::Search::new(nvvm_ops::ops::Tcgen05LdRed::info()).all();
    assert_eq!(all.iter().map(|variant| variant.ptx()).collect::<std::collections::HashSet<_>>().len(), 168);
}

#[test]
fn controls_bare_assembly_is_merged_and_duplicated_and_the_hint_is_lost() {
    for name in ["merged-ld-red", "duplicated-ld-red", "lost-ldg-hint"] {
        let hazard = Hazard::named(name);
        assert!(hazard.complaint(&stock_ptx(hazard.target(), &hazard.text)).is_some(), "{name}");
    }
}

/// Whether `ld.global.nc` survives under a test, where LLVM knows that it may load early.
fn keeps_hint_when_speculated(form: LdgForm) -> bool {
    let (context, hazard) = (nvvm_ops::context(), Hazard::named("lost-ldg-hint"));
    let module = nvvm_ops::parse_module(&context, &hazard.text, "k").unwrap();
    let entry = ops(module.body())[0].region(0).unwrap().first_block().unwrap();
    let read = entry.next_in_region().unwrap();
    // The case's own load is left unused, and the builder's takes its place.
    let mut branch = read.terminator_mut().unwrap();
    branch.remove_from_parent();
    let b = nvvm_ops::Builder::new(&context, target("sm_80")).at_ref(read, branch.location());
    let loaded = b.ldg(entry.argument(1).unwrap(), Scalar::F32).form(form).build().unwrap();
    branch.set_operand(0, loaded);
    read.append_operation(Operation::clone(&branch));
    hazard.complaint(&stock_ptx("sm_80", &ops(module.body())[0].to_string())).is_none()
}

/// Whether `ld.global.nc` survives where the load shares its address with a plain one.
fn keeps_hint_when_merged(form: LdgForm) -> bool {
    let context = nvvm_ops::context();
    let module = kernel(&context, "sm_80", &[GLOBAL, GLOBAL, "i32"], |b, p| {
        let plain = load::<F32>(b, p[1])?;
        let read_only = b.ldg(p[1], Scalar::F32).form(form).build()?;
        when(b, below(b, p[2], 1)?, |b| {
            keep(b, read_only, p[0]);
            Ok(())
        })?;
        keep(b, plain, p[0]);
        Ok(())
    });
    ptx_as_built(&module.unwrap()).contains("ld.global.nc")
}

#[test]
fn ldg_as_assembly_keeps_the_hint_where_an_invariant_load_loses_it() {
    for keeps_hint in [keeps_hint_when_speculated, keeps_hint_when_merged] {
        assert!(keeps_hint(LdgForm::Asm));
        assert!(!keeps_hint(LdgForm::Load));
    }
}

#[test]
fn two_adjacent_invariant_loads_vectorise() {
    let context = nvvm_ops::context();
    let module = kernel(&context, "sm_80", &[GLOBAL, GLOBAL], |b, p| {
        let first = b.ldg(p[1], Scalar::F32).form(LdgForm::Load).align(8).build()?;
        let second = b.ldg(element::<F32>(b, p[1], b.constant(1)?)?, Scalar::F32).form(LdgForm::Load).build()?;
        keep(b, first, p[0]);
        keep(b, second, p[0]);
        Ok(())
    });
    let ptx = ptx_as_built(&module.unwrap());
    assert!(ptx.contains("ld.global.nc.v2.b32") && ptx.matches("ld.global").count() == 1, "{ptx}");
}
