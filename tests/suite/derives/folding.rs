//! Folding, result types and commuting operands, for derived instructions and for `AnyOp`.

use crate::support::{kernel, ops};
use nvvm_model::{
    op::{Ty, Value},
    specialise::samples,
};
use nvvm_ops::{AnyOp, ConstantValue, Effects, Fold, Lower, OPS, Registry, ShflKind, ValueType, VisitValues};

mod own {
    nvvm_ops::opdefs! {
        include "nvvm/core.ops";

        /// The bits in the opposite order.
        op mirror : PureUnary<"brev.b32"> {
            does { res = join([value[31 - i] for i in 0..32]); }
        }
    }
}

#[derive(Effects, VisitValues)]
#[nvvm(ops = own)]
enum Inst {
    #[nvvm(lop3)]
    Logic { c: usize, truth: u8, b: usize, a: usize },
    #[nvvm(mirror)]
    Mirror { value: usize },
    #[nvvm(effects(pure))]
    Own(usize),
}

fn parse(text: &str) -> AnyOp<usize> {
    AnyOp::parse(text, &nvvm_ops::registry()).unwrap()
}

fn fold<T: Into<ConstantValue> + Clone>(inst: &impl Fold<Id = usize>, values: &[T]) -> Option<ConstantValue> {
    inst.fold(|id| values.get(*id).cloned().map(Into::into)).map(|mut results| results.remove(0))
}

#[test]
fn a_derived_instruction_folds_whatever_the_order_of_its_fields() {
    let logic = Inst::Logic { a: 0, b: 1, c: 2, truth: 0x1a };
    assert_eq!(fold(&logic, &[0xf0, 0xcc, 0xaa]), Some(0x1a.into()));
    assert_eq!(fold(&logic, &[0xf0, 0xcc]), None);
    assert_eq!(fold(&Inst::Mirror { value: 0 }, &[6]), Some(0x6000_0000.into()));
    assert_eq!(fold(&Inst::Own(0), &[6]), None);
}

#[test]
fn floats_round_and_flush_as_the_op_says() {
    let (tiny, small) = (f32::from_bits(1), f32::EPSILON / 8.0);
    assert_eq!(fold(&parse("fadd a=0 b=1"), &[1.0, small]), Some(1.0_f32.into()));
    assert_eq!(fold(&parse("fadd a=0 b=1 rounding=rp"), &[1.0, small]), Some((1.0 + f32::EPSILON).into()));
    assert_eq!(fold(&parse("fadd a=0 b=0"), &[tiny]), Some(f32::from_bits(2).into()));
    assert_eq!(fold(&parse("fadd a=0 b=0 ftz"), &[tiny]), Some(0.0_f32.into()));
}

#[test]
fn vectors_fold_by_lane() {
    let pair = |bits: [u128; 2]| ConstantValue::new("vector<2xi16>".parse().unwrap(), bits).unwrap();
    assert_eq!(fold(&parse("add a=0 b=1"), &[pair([0xffff, 1]), pair([2, 2])]), Some(pair([1, 3])));
    assert!(ConstantValue::new(ValueType::I8, [256]).is_err() && ConstantValue::new(ValueType::I8, [1, 2]).is_err());
}

#[test]
fn what_is_approximate_open_or_not_pure_is_declined() {
    assert_eq!(fold(&parse("sdiv a=0 b=1"), &[-7, 2]), Some((-3).into()));
    assert_eq!(fold(&parse("sdiv a=0 b=1"), &[7, 0]), None);
    assert_eq!(fold(&parse("sdiv a=0 b=1"), &[i32::MIN, -1]), None);
    assert_eq!(fold(&parse("shl value=0 amount=1"), &[1, 32]), None);
    assert_eq!(fold(&parse("ex2_approx value=0"), &[1.5_f32]), None);
    for text in ["clock", "laneid", "tid_x", "shfl_sync kind=idx mask=0 value=0 offset=0 clamp=0"] {
        assert_eq!(fold(&parse(text), &[1]), None, "{text}");
    }
}

#[test]
fn result_types_follow_the_operands() {
    let types = |text: &str, given: &[ValueType]| parse(text).result_types(|id| given[*id]);
    let shuffle = "shfl_sync kind=up mask=0 value=1 offset=0 clamp=0 validity";
    assert_eq!(types(shuffle, &[ValueType::I32, ValueType::F32]).unwrap(), Some(vec![ValueType::F32, ValueType::I1]));
    assert_eq!(types("add a=0 b=1", &[ValueType::I32, ValueType::F32]).unwrap_err().field(), Some("b"));
    assert_eq!(Inst::Own(0).result_types(|_| ValueType::I32).unwrap(), None);
}

#[test]
fn commuting_operands_follow_from_does() {
    for (text, ty, expected) in [
        ("add a=0 b=1", ValueType::I32, &[["a", "b"]][..]),
        ("mul a=0 b=1", ValueType::F64, &[["a", "b"]]),
        ("fma a=0 b=1 c=2 ftz", ValueType::F32, &[["a", "b"]]),
        ("smin a=0 b=1", ValueType::I16, &[["a", "b"]]),
        ("sub a=0 b=1", ValueType::F32, &[]),
        ("udiv a=0 b=1", ValueType::I32, &[]),
    ] {
        assert_eq!(parse(text).commuting(|_| ty), expected, "{text}");
    }
}

#[test]
fn every_op_reads_back_what_it_prints() {
    let (registry, mut count) = (nvvm_ops::registry(), 0);
    for variant in OPS.iter().flat_map(|op| samples(op).into_iter().take(3)) {
        let given = variant.fields().filter(|(field, value)| !field.is_result() && value.truth() == Some(true));
        let words = given.map(|(field, value)| match value {
            Value::Regs(regs) => Some(format!(" {}={}", field.name, vec!["7"; regs.types.len()].join(","))),
            Value::Bool(_) => Some(format!(" {}", field.name)),
            Value::Type(ty) if *ty != Ty::Other => Some(format!(" {}={}", field.name, ty.mlir())),
            Value::Int(_) | Value::Case(..) | Value::Range(..) => Some(format!(" {}={value}", field.name)),
            _ => None,
        });
        let Some(fields) = words.collect::<Option<String>>() else { continue };
        let text = format!("1, 2 = {}{fields}", variant.op.rust_name());
        let parsed = AnyOp::<u32>::parse(&text, &registry).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(parsed.to_string(), text);
        assert!(parsed.effects().contains(variant.effects()), "{text}");
        count += 1;
    }
    assert!(count > OPS.len());
}

#[test]
fn wrong_text_is_refused_with_its_cause() {
    let refusal = |text: &str, registry: &Registry| AnyOp::<u32>::parse(text, registry).unwrap_err().to_string();
    for (text, cause) in [
        ("1 = shfl_snc", "did you mean `shfl_sync`?"),
        ("add a=1", "`b`"),
        ("add a=1 b=x", "`x` does not name a value"),
        ("add a=1 b=2 c=3", "no operand `c`"),
        ("lop3 a=1 b=2 c=3 truth=256", "0..=255"),
        ("", "there is no op"),
    ] {
        let said = refusal(text, &nvvm_ops::registry());
        assert!(said.contains(cause), "{said}");
    }
    assert!(refusal("clock", &Registry::new(own::OPS)).contains("there is no op `clock`"));
}

#[test]
fn any_op_lowers_as_its_builder_does() {
    let shuffle = AnyOp::new(nvvm_ops::registry().get("shfl_sync").unwrap()).with("kind", ShflKind::Bfly).unwrap();
    let shuffle = ["mask", "value", "offset", "clamp"].iter().fold(shuffle, |op, name| op.using(name, [0]).unwrap());
    assert_eq!(shuffle, parse("shfl_sync clamp=0 kind=bfly mask=0 value=0 offset=0"));
    kernel(&nvvm_ops::context(), "sm_80", &["i32"], |b, parameters| {
        assert_eq!(shuffle.lower(b, |id: &usize| parameters[*id])?.unwrap().len(), 1);
        assert!(ops(b.block()).iter().any(|op| op.to_string().contains("bfly")));
        Ok(())
    })
    .unwrap();
}
