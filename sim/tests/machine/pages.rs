//! Each kind's page is true: its kernel has the finding, and its fix mends it.

use crate::support::whole;
use nvvm_sim::Kind;
use std::fs::read_to_string;

#[test]
fn each_page_shows_a_mistake_and_its_fix() {
    let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs");
    for &kind in Kind::ALL {
        assert!(read_to_string(format!("{docs}/simulator.md")).unwrap().contains(&format!("(simulator/{kind}.md)")));
        let page = read_to_string(format!("{docs}/simulator/{kind}.md")).unwrap();
        let block =
            |language: &str| page.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap();
        let side = |skipped: char| {
            String::from_iter(
                block("diff").lines().filter(|line| !line.starts_with(skipped)).map(|line| format!("{}\n", &line[1..])),
            )
        };
        let threads = block("ptx").split(".reqntid ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
        let wrong = whole(threads, block("ptx"));
        wrong.finds(kind);
        let (report, _) = wrong.replacing(&side('+'), &side('-')).run(0).unwrap();
        assert_eq!(report.findings, [], "{kind}");
    }
}
