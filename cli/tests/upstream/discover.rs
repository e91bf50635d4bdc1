//! `sync --write` gets instructions back that were deleted from the definitions.

use crate::support::*;
use serde_json::Value;
use std::fs;

/// Each with the operands of its draft.
const DELETED: [(&str, &str); 10] = [
    ("spcompress", "{out0}, {in1}, {in2}, {in3}"),
    ("clmad", "{out0}, {in1}, {in2}, {in3}"),
    ("trace.mark", "{in0}"),
    ("mbarrier.check_layout", "{out0}, [{in1}]"),
    ("multimem.red.async", "[{in0}], {in1}"),
    ("multimem.cp.async.bulk", "[{in0}], [{in1}], {in2}"),
    ("applypriority.async.bulk", "[{in0}], {in1}"),
    ("fabric.try_get", "[{in0}], [{in1}, {in1_offset}], {in2}, [{in3}]"),
    ("fabric.wait", ""),
    ("tensormap.query", "{out0}, [{in1}]"),
];

/// The targets of each variant of an instruction.
fn targets<'d>(dump: &'d Value, instruction: &str) -> Vec<&'d Value> {
    let of_op = |op: &'d Value| {
        let own =
            items(&op["variants"]).iter().filter(|one| one["instruction"].as_str().unwrap().starts_with(instruction));
        own.map(|variant| &op["target_sets"][variant["targets"].as_u64().unwrap() as usize]["first_ptx"])
    };
    items(&dump["ops"]).iter().flat_map(of_op).collect()
}

#[test]
fn ten_instructions_of_ptx_9_come_back_with_their_operands_and_targets() {
    let read = |file: &str| fs::read_to_string(checkout().join(file)).unwrap();
    let inventory = read("cli/src/opgen/upstream/isa.txt");
    let listed = inventory.lines().filter(|line| !line.starts_with(['#', ' '])).flat_map(|line| line.split('=').next());
    let others = listed.flat_map(str::split_whitespace).filter(|name| DELETED.iter().all(|(gone, _)| gone != name));
    let omitted: String = others.map(|name| format!("omit instruction \"{name}\" \"Not under test.\";\n")).collect();
    let folder = Folder::with(&[
        ("targets.ops", &read("opdefs/nvvm/targets.ops")),
        ("core.ops", &read("opdefs/nvvm/core.ops")),
        ("rest.ops", &format!("omit op \"*\" \"Not under test.\";\n{omitted}")),
    ]);
    let (mlir, ptxas) = (Folder::only_mlir(), toolchain("ptxas"));
    opgen(&["sync", "--include", mlir.path(), "--defs", folder.path(), "--ptxas", &ptxas, "--write"]).exits(0);

    let drafts = folder.read("drafts.ops");
    let finished = drafts.lines().filter(|line| !line.contains("unknown \""));
    let effects = "effects reads(memory), writes(memory), volatile; lower asm";
    folder.write("drafts.ops", &Vec::from_iter(finished).join("\n").replace("lower asm", effects));
    let drafted = opgen(&["dump", "--json", folder.path()]).exits(0).json();
    let list = opgen(&["list", "--json"]).exits(0).json();
    let built_in = names(&list).into_iter().filter(|op| DELETED.iter().any(|(gone, _)| op.starts_with(gone)));
    let real =
        opgen(&Vec::from_iter(["dump", "--json"].into_iter().chain(built_in.flat_map(|op| ["--op", op])))).json();
    for (instruction, operands) in DELETED {
        let text = drafts.lines().find(|line| line.contains(&format!("lower asm \"{instruction}"))).expect(instruction);
        assert!(text.ends_with(&format!("{operands};\";")), "{text}");
        let (drafted, real) = (targets(&drafted, instruction), targets(&real, instruction));
        assert!(!drafted.is_empty() && drafted.iter().all(|rule| real.contains(rule)), "{instruction}: {drafted:?}");
    }
}

#[test]
fn an_instruction_is_found_though_the_inventory_lacks_it_too() {
    let folder = Folder::definitions();
    fs::remove_file(folder.file("sparse.ops")).unwrap();
    let inventory = fs::read_to_string(checkout().join("cli/src/opgen/upstream/isa.txt")).unwrap();
    let (before, rest) = inventory.split_once("\nspcompress").unwrap();
    folder.write("isa.txt", &format!("{before}\n{}", rest.split_once("\n\n").unwrap().1));
    let (mlir, ptxas, isa) = (Folder::only_mlir(), toolchain("ptxas"), folder.file("isa.txt"));
    let sync = ["sync", "--include", mlir.path(), "--defs", folder.path(), "--ptxas", &ptxas, "--isa", &isa, "--json"];
    assert_eq!(names(&opgen(&sync).exits(0).json()["ptxas"]["forms"]), ["spcompress", "spdecompress"]);
}
