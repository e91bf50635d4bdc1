//! Each page in docs/findings is true: its kernel has the finding, and stock MLIR gives the PTX that it shows.

use super::{findings, json};
use crate::support::{opt, read, stock_ptx};
use nvvm_ops::FindingKind;

fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// The kernel's code, without comments, declarations, parameter loads and returns.
fn code(kernel: &str) -> String {
    let ptx = stock_ptx("sm_90a", kernel);
    let body = ptx.split_once(".entry").unwrap().1.split_once('{').unwrap().1;
    let lines = body.lines().map(|line| Vec::from_iter(line.split("//").next().unwrap().split_whitespace()).join(" "));
    let is_shown = |line: &String| {
        !["", "{", "}", "ret;"].contains(&&**line) && !line.starts_with(".reg") && !line.starts_with("ld.param")
    };
    lines.filter(is_shown).map(|line| line + "\n").collect()
}

#[test]
fn each_kind_has_a_true_page() {
    for kind in FindingKind::ALL.iter().map(|kind| kind.name()) {
        let page = read(&format!("../docs/findings/{kind}.md"));
        assert!(read("../docs/nvvm-opt.md").contains(&format!("(findings/{kind}.md)")), "{kind}");
        let (wrong, ptx) = (blocks(&page, "mlir")[0], blocks(&page, "ptx"));
        let found = findings(&json(&["--lint", "-"], wrong));
        let errors =
            Vec::from_iter(found.iter().filter_map(|finding| finding.split_once(" error ")).map(|(_, kind)| kind));
        assert_eq!(errors, [kind]);
        let fixed = match blocks(&page, "diff").first() {
            Some(diff) => {
                let side = |sign: char| {
                    String::from_iter(diff.split_inclusive('\n').filter_map(|line| line.strip_prefix(sign)))
                };
                wrong.replace(&side('-'), &side('+'))
            }
            None => opt(&["--harden", "-"], wrong)
                .out
                .trim_end()
                .replacen("module {", "", 1)
                .strip_suffix('}')
                .unwrap()
                .into(),
        };
        let left = opt(&["--fail-on", "error", "-"], &fixed);
        assert!(left.status == Some(0) && !left.err.contains(kind), "{kind}: {}", left.err);
        assert_eq!(ptx, [code(wrong), code(&fixed)], "{kind}");
        assert_ne!(ptx[0], ptx[1], "{kind}");
    }
}
