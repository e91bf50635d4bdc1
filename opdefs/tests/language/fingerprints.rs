//! An edit changes the fingerprints of the ops whose proofs it could change, and no others.

use crate::support::accepted;
use nvvm_proof::fingerprints;

const OPS: &str = r#"
ptx_versions [8.0]; target sm_80 ptx 8.0;
enum Side { left ptx "l", right ptx "r" }
class Unary { operand x: i32; result r: i32; effects pure; differs "A test."; }
op shift : Unary { attr side: Side; lower asm "sh{side}.b32 {r}, {x}, 1;"; }
op double : Unary { lower asm "shl.b32 {r}, {x}, 1;"; }
op count : Unary { lower asm "popc.b32 {r}, {x};"; }
op lane { result r: i32; effects pure; ptx "%laneid"; lower dialect "nvvm.read.ptx.sreg.laneid"; }
"#;

/// The ops whose fingerprints differ after an edit, for a compiler that reads IR by the definitions or does not.
fn changed(from: &str, to: &str, reads_back: bool) -> Vec<&'static str> {
    let [before, after] = [OPS.to_string(), OPS.replace(from, to)].map(|text| {
        let ops = accepted(&text).infos();
        let all = fingerprints(&ops, if reads_back { &ops } else { &[] });
        ops.iter().map(|op| op.name).zip(all).collect::<Vec<_>>()
    });
    assert!(OPS.contains(from));
    after.into_iter().filter(|op| !before.contains(op)).map(|(name, _)| name).collect()
}

#[test]
fn a_fingerprint_covers_classes_enums_and_targets() {
    assert_eq!(changed("popc.b32", "clz.b32", false), ["count"]);
    assert_eq!(changed("ptx \"r\"", "ptx \"x\"", false), ["shift"]);
    assert_eq!(changed("operand x: i32", "operand x: f32", false), ["shift", "double", "count"]);
    assert_eq!(changed("sm_80", "sm_86", false), ["shift", "double", "count", "lane"]);
    assert!(changed("op count", "/// Counts.\nop count", true).is_empty());
}

#[test]
fn in_our_pipeline_it_covers_the_ops_that_look_the_same() {
    assert_eq!(changed("op double : Unary {", "op double : Unary { requires sm >= 80;", false), ["double"]);
    assert_eq!(changed("op double : Unary {", "op double : Unary { requires sm >= 80;", true), ["shift", "double"]);
    assert_eq!(changed("popc.b32", "clz.b32", true), ["count"]);
}
