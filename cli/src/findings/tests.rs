//! What the lint's own findings do not show: related places.

use super::*;
use serde_json::json;

fn race() -> Report {
    let source = Some(SourceLocation::new("k.cu", 7, 2));
    let finding = Finding {
        kind: "race",
        message: "two threads meet".into(),
        help: "add a barrier".into(),
        file: "k.ptx".into(),
        line: 1,
        column: 3,
        related: vec![Related { label: "written".into(), line: 2, column: 8, source }],
        ..Finding::default()
    };
    let wide_lines = Some(WideLines::of("  ld;\n/*é*/ st;".as_bytes()));
    let file = FileReport { name: "k.ptx".into(), findings: vec![finding], wide_lines, ..FileReport::default() };
    Report { files: vec![file], ..Report::default() }
}

#[test]
fn a_related_place_is_in_every_form() {
    let report = race();
    assert_eq!(
        report.files[0].findings[0].to_string(),
        "error: k.ptx:1:3: two threads meet [race]\n  = written: k.ptx:2:8, from k.cu:7:2\n  = help: add a barrier"
    );
    assert_eq!(
        json!(json::object(&report))["findings"][0]["related"],
        json!([{ "label": "written", "line": 2, "column": 8, "source": { "file": "k.cu", "line": 7, "column": 2 } }])
    );
    let related = &sarif::log(&report)["runs"][0]["results"][0]["relatedLocations"];
    assert_eq!(related[0]["physicalLocation"]["region"], json!({ "startLine": 2, "startColumn": 7 }));
    assert_eq!(related[0]["message"]["text"], "written");
    assert_eq!(related[1]["physicalLocation"]["artifactLocation"]["uri"], "k.cu");
}
