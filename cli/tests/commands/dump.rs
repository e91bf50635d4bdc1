//! `dump --json`.

use crate::support::{Folder, checkout};
use serde_json::{Value, json};

fn dump(arguments: &str) -> Value {
    serde_json::from_str(&Folder::new().run(&format!("dump --json {arguments}")).succeeds().out).unwrap()
}

#[test]
fn each_variant_has_its_fields_effects_targets_and_ptx() {
    let all = dump("my.ops");
    let (ticks, reverse) = (&all["ops"][0], &all["ops"][1]);
    assert_eq!(
        (&all["schema"], &ticks["name"], &ticks["effects"]["flags"]),
        (&json!(1), &json!("ticks"), &json!(["volatile"]))
    );
    assert_eq!(reverse["fields"][1]["type"], "type(value)");
    let variant = |ty: &str, name: &str| json!({"fields": {"value": [ty], "res": [ty]}, "effects": 0, "targets": 0, "wait": null, "instruction": name, "ptx": format!("{name} res, value;")});
    assert_eq!(reverse["variants"], json!([variant("i32", "brev.b32"), variant("i64", "brev.b64")]));
    assert_eq!(reverse["effect_sets"][0]["speculatable"], true);
    let first_ptx = &reverse["target_sets"][0]["first_ptx"];
    assert_eq!(
        [&first_ptx["sm_80"], &first_ptx["sm_90"], &first_ptx["sm_90a"]],
        [&Value::Null, &json!("7.8"), &json!("8.0")]
    );
}

#[test]
fn variants_of_one_op_differ_in_their_effects() {
    let all = dump("--op griddepcontrol");
    let [op] = &all["ops"].as_array().unwrap()[..] else { panic!("{all}") };
    let writes_global = |variant: &Value| {
        let writes = &op["effect_sets"][variant["effects"].as_u64().unwrap() as usize]["writes"];
        (variant["fields"]["kind"].clone(), writes.as_array().unwrap().contains(&json!("global")))
    };
    let found: Vec<_> = op["variants"].as_array().unwrap().iter().map(writes_global).collect();
    assert!(
        found.contains(&(json!("wait"), true)) && found.contains(&(json!("launch_dependents"), false)),
        "{found:?}"
    );
    Folder::new().run("dump --json --op griddepcontol").fails("did you mean `griddepcontrol`?");
}

#[test]
fn the_schema_documents_every_key() {
    let (schema, mut open) =
        (std::fs::read_to_string(checkout().join("docs/dump.md")).unwrap(), vec![dump("--op ldmatrix")]);
    while let Some(value) = open.pop() {
        match value {
            Value::Array(items) => open.extend(items),
            Value::Object(members) => {
                for (key, member) in members {
                    assert!(schema.contains(&format!("`{key}`")), "{key}");
                    // These two objects are keyed by the names of fields and GPUs.
                    open.extend((!member.is_object() || !["fields", "first_ptx"].contains(&&*key)).then_some(member));
                }
            }
            _ => {}
        }
    }
}

#[test]
fn a_compact_row_says_all_that_its_variant_does() {
    let ops = "--op mma.sync --op tcgen05.ld --op lop3 --op shfl.sync";
    let (whole, compact) = (dump(ops), dump(&format!("--compact {ops}")));
    for (whole, compact) in whole["ops"].as_array().unwrap().iter().zip(compact["ops"].as_array().unwrap()) {
        let expanded = compact["rows"].as_array().unwrap().iter().map(|row| {
            let part = |index: usize| &compact["parts"][row[index].as_u64().unwrap() as usize];
            let fields = compact["fields"].as_array().unwrap().iter().zip(5..).filter(|(_, at)| !part(*at).is_null());
            let fields = Value::from_iter(fields.map(|(field, at)| (field["name"].as_str().unwrap(), part(at).clone())));
            let ptx = part(4).as_str().map(|ptx| ptx.replace("<instruction>", row[0].as_str().unwrap()));
            json!({"instruction": row[0], "effects": row[1], "targets": row[2], "wait": part(3), "ptx": ptx, "fields": fields})
        });
        assert!(Value::from_iter(expanded) == whole["variants"], "{}", whole["name"]);
    }
}
