//! Reads LLVM's NVVM intrinsics from TableGen's records.

use super::{
    INTRINSIC_PREFIX, Intrinsic,
    tablegen::{Record, Records, word},
};
use std::collections::BTreeMap;

/// The properties of a parameter that the lock keeps, and its mark for each.
const MARKS: [(&str, &str); 3] = [("ImmArg", ":imm"), ("ReadOnly", ":ro"), ("WriteOnly", ":wo")];

pub fn read(records: &Records) -> BTreeMap<String, Intrinsic> {
    let defaults: Vec<Record> =
        records.instances("IntrinsicProperty").filter(|found| found.is_set("IsDefault")).collect();
    let intrinsic = |record: Record| {
        let name = match record.text("LLVMName") {
            "" => format!("llvm.{}", record.name().strip_prefix("int_")?.replace('_', ".")),
            given => given.into(),
        };
        let name = word(name.strip_prefix(INTRINSIC_PREFIX)?);
        let implied = defaults.iter().copied().filter(|_| !record.is_set("DisableDefaultAttributes"));
        let whole = record.list("IntrProperties").filter(|found| found.fields["ArgNo"].is_null()).chain(implied);
        let properties = whole.map(property).collect();
        Some((name, Intrinsic { signature: signature(record), properties, users: BTreeMap::new() }))
    };
    records.instances("Intrinsic").filter_map(intrinsic).collect()
}

fn property(record: Record) -> String {
    word(record.name().trim_start_matches("Intr"))
}

/// Like `ptr:ro,i32*4->float`.
fn signature(record: Record) -> String {
    let parameters = record.list("ParamTypes").enumerate().map(|(index, ty)| {
        // Number 0 is the result.
        let own: Vec<Record> =
            record.list("IntrProperties").filter(|found| found.fields["ArgNo"] == index + 1).collect();
        let marks = MARKS.iter().filter(|(class, _)| own.iter().any(|found| found.is_a(class)));
        marks.fold(type_name(ty), |text, (_, mark)| text + mark)
    });
    word(&format!("{}->{}", runs(parameters.collect()), runs(record.list("RetTypes").map(type_name).collect())))
}

fn type_name(ty: Record) -> String {
    if ty.is_a("LLVMMatchType") {
        return "same".into();
    }
    ty.name().trim_start_matches("llvm_").trim_end_matches("_ty").into()
}

fn runs(types: Vec<String>) -> String {
    let run = |run: &[String]| if run.len() == 1 { run[0].clone() } else { format!("{}*{}", run[0], run.len()) };
    types.chunk_by(|left, right| left == right).map(run).collect::<Vec<_>>().join(",")
}
