//! Holds the definitions against the installed TableGen files.

use crate::support::*;
use serde_json::Value;
use std::sync::LazyLock;

static REPORT: LazyLock<Run> = LazyLock::new(|| opgen(&["coverage", "--json", "--include", &installed()]));

fn tally(report: &Value, kind: &str) -> Value {
    items(&report["kinds"]).iter().find(|tally| tally["kind"] == kind).unwrap().clone()
}

/// How many things of this kind there are, none of which may be missing.
#[track_caller]
fn accounted_for(kind: &str) -> usize {
    let tally = tally(&REPORT.json(), kind);
    assert_eq!(names(&tally["missing"]), [""; 0], "each {kind} needs a definition or an `omit`");
    ["reached", "plain", "omitted"].iter().map(|key| names(&tally[key]).len()).sum()
}

#[test]
fn every_op_operand_attribute_and_case_of_the_dialect_is_defined_or_omitted() {
    assert_eq!(["op", "operand", "attribute", "case"].map(accounted_for), [185, 242, 238, 194]);
    assert_eq!(names(&tally(&REPORT.json(), "op")["omitted"]), [""; 0], "no whole op may be left out");
}

#[test]
fn every_intrinsic_and_special_register_is_reached_or_omitted() {
    assert_eq!(accounted_for("intrinsic"), 2569);
    assert!(accounted_for("register") > 100);
    let tally = tally(&REPORT.json(), "intrinsic");
    for omitted in items(&tally["omitted"]).iter().filter(|omitted| omitted["class"] == "deferred") {
        let family = omitted["name"].as_str().unwrap().split('.').nth(2).unwrap();
        let textures_and_surfaces = ["tex", "tld4", "txq", "suld", "sust", "suq", "istypep", "texsurf"];
        assert!(textures_and_surfaces.contains(&family), "{omitted} cannot wait");
    }
    assert_eq!(names(&REPORT.json()["faults"]), [""; 0]);
    assert_eq!(REPORT.status, 0, "{}", REPORT.err);
}

#[test]
fn every_instruction_and_modifier_of_ptx_is_declared_plain_or_omitted() {
    assert!(accounted_for("instruction") > 200 && accounted_for("modifier") > 2000);
}

const SMALL_ISA: &str = "# A comment.
cp.async cp.async.bulk = ca cg
    global L2::128B
brev = b32 b64
popc = b32 b64
clz = b32
bfind = u32 s32 b32
";

const SMALL_DEFINITIONS: &str = r#"
enum Cache { ca, cg }
op copy { attr cache: Cache in [ca]; effects reads(global), writes(shared), volatile; lower asm "cp.async.{cache}.shared.global;"; }
op find { operand x: i32; result r: i32; effects pure; spelt "bfind.s32"; lower asm "bfind.u32 {r}, {x};"; }
instruction reverse { effects pure; spelt "brev[.b32]"; }
synonym "bfind" ".b32" = ".u32";
omit instruction "popc" deprecated "A reason.";
omit modifier "cp.async:L2::*" "A reason.";
omit modifier "brev:b32" "A reason.";
omit instruction "no.such" "A reason.";
"#;

#[test]
fn the_inventory_shows_what_the_definitions_lack() {
    let folder = Folder::with(&[("a.ops", SMALL_DEFINITIONS), ("isa.txt", SMALL_ISA)]);
    let arguments =
        ["coverage", "--no-intrinsics", "--json", "--defs", folder.path(), "--isa", &folder.file("isa.txt")];
    let report = opgen(&arguments).exits(1).json();
    let lists =
        |kind| ["reached", "plain", "omitted", "missing"].map(|key| names(&tally(&report, kind)[key]).join(" "));
    assert_eq!(lists("instruction"), ["bfind cp.async", "brev", "popc", "clz cp.async.bulk"]);
    let reached = "bfind:b32 bfind:s32 bfind:u32 cp.async:ca cp.async:global";
    assert_eq!(lists("modifier"), [reached, "brev:b32", "cp.async:L2::128B", "brev:b64 cp.async:cg"]);
    let faults: Vec<&str> =
        names(&report["faults"]).iter().map(|fault| fault.split_once("a.ops:").unwrap().1).collect();
    let expected = [
        r#"10: `omit instruction "no.such"` is stale: upstream has nothing of that name"#,
        r#"9: `omit modifier "brev:b32"` is stale: all that it names is reached"#,
    ];
    assert_eq!(faults, expected);
}

#[test]
fn a_damaged_inventory_is_located() {
    let refused = |text: &str, message: &str| {
        let folder = Folder::with(&[("a.ops", ""), ("isa.txt", text)]);
        opgen(&["coverage", "--defs", folder.path(), "--isa", &folder.file("isa.txt")]).fails_with(message);
    };
    refused("ld = ca\nst = .wb\n", r#"isa.txt:2: ".wb" is no opcode or modifier"#);
    refused("    ca\n", "isa.txt:1: no instruction is named");
}

#[test]
fn every_difference_from_upstream_in_purity_or_convergence_has_a_reason() {
    assert_eq!(names(&REPORT.json()["unexplained"]), [""; 0]);
}

#[test]
fn an_op_operand_attribute_or_case_that_upstream_adds_is_missed() {
    let mut dialect = installed_file(DIALECT) + r#"def : NVVM_Op<"brand.new">;"#;
    dialect = edited(&dialect, "ShflKindAttr:$kind,", "Optional<I32>:$extra, UnitAttr:$fast, ShflKindAttr:$kind,");
    dialect = edited(&dialect, "[ShflKindBfly,", r#"[I32EnumAttrCase<"swap", 9>, ShflKindBfly,"#);
    let later = Folder::with(&[(DIALECT, &dialect)]);
    let run = opgen(&["coverage", "--no-intrinsics", "--include", later.path(), Folder::only_mlir().path()]).exits(1);
    let missing: Vec<&str> = run.out.lines().filter_map(|line| line.strip_prefix("missing ")).collect();
    assert_eq!(missing, ["op brand.new", "operand shfl.sync:extra", "attribute shfl.sync:fast", "case shfl_kind:swap"]);
}

const VOTE: &str = r##"enum Vote = "#nvvm<vote_sync_kind {case}>" { any, all, uni }
op vote.sync {
    operand mask: i32;
    operand pred: i1;
    attr kind: Vote in [any, all];
    result res: i1;
    effects writes(warp), convergent;
    ptx "vote.sync.{kind}.pred";
    lower dialect { kind };
}
op elect.sync { result res: i1; effects writes(warp), convergent; ptx "elect.sync"; lower dialect (absent); }
op lane { result res: i32; effects pure; lower asm "mov.u32 {res}, %laneid;"; }
omit intrinsic "llvm.nvvm.vote.ballot*" duplicate "A reason.";
omit intrinsic "llvm.nvvm.vote.any.sync" duplicate "A reason.";
omit intrinsic "llvm.nvvm.no.such" internal "A reason.";
omit intrinsic "llvm.nvvm.exit" "A reason.";
omit register "%clock" "";
"##;

#[test]
fn only_what_the_variants_become_is_reached_and_a_stale_omission_is_reported() {
    let definitions = Folder::with(&[("vote.ops", VOTE)]);
    let report = opgen(&["coverage", "--json", "--defs", definitions.path()]).exits(1).json();
    let reached = |kind| names(&tally(&report, kind)["reached"]).join(" ");
    assert_eq!(reached("intrinsic"), "llvm.nvvm.elect.sync llvm.nvvm.vote.all.sync llvm.nvvm.vote.any.sync");
    assert_eq!(reached("case"), "vote_sync_kind:all vote_sync_kind:any");
    assert_eq!(reached("register"), "%laneid");
    assert_eq!(names(&tally(&report, "operand")["missing"]), ["elect.sync:membermask"]);
    named(&tally(&report, "intrinsic")["omitted"], "llvm.nvvm.vote.ballot.sync");
    let faults: Vec<&str> =
        names(&report["faults"]).iter().map(|fault| fault.split_once("vote.ops:").unwrap().1).collect();
    let expected = [
        r#"17: `omit register "%clock"` gives no reason"#,
        r#"14: `omit intrinsic "llvm.nvvm.vote.any.sync"` is stale: all that it names is reached"#,
        r#"15: `omit intrinsic "llvm.nvvm.no.such"` is stale: upstream has nothing of that name"#,
        r#"16: `omit intrinsic "llvm.nvvm.exit"` needs one of `internal`, `unassembled`, `duplicate` and `deferred`"#,
    ];
    assert_eq!(faults, expected);
}

const DIFFERING: &str = r#"
op read.ptx.sreg.smid { result res: i32; effects volatile; ptx "%smid"; lower dialect; /*differs*/ }
op mask { result res: i32; effects volatile; ptx ""; lower intrinsic "llvm.nvvm.activemask"; /*differs*/ }
op ceil {
    operand x: f32; result res: f32; effects pure, convergent;
    ptx ""; lower intrinsic "llvm.nvvm.ceil.f"; /*lacks*/
}
"#;

#[test]
fn a_difference_in_effects_is_reported_until_it_has_a_reason() {
    let unexplained = |text: &str| {
        // As a user's own op, `mask` would be refused. With these two files it counts as built in.
        let folder = Folder::with(&[("core.ops", text), ("targets.ops", "")]);
        let report = opgen(&["coverage", "--json", "--defs", folder.path()]).json();
        let messages = names(&report["unexplained"]);
        messages.iter().map(|message| message.split(", and no").next().unwrap().to_string()).collect::<Vec<_>>()
    };
    let expected = [
        "ceil(x = f32) is convergent, llvm.nvvm.ceil.f is not",
        "mask() is not convergent, llvm.nvvm.activemask is",
        "read.ptx.sreg.smid() is not pure, nvvm.read.ptx.sreg.smid is",
    ];
    assert_eq!(unexplained(DIFFERING), expected);
    let explained = edited(DIFFERING, "/*differs*/", "differs \"Why.\";");
    assert_eq!(unexplained(&edited(&explained, "/*lacks*/", "lacks convergence;")), expected[..1]);
    assert_eq!(unexplained(&edited(&explained, "/*lacks*/", "lacks convergence \"Why.\";")), [""; 0]);
}

#[test]
fn intrinsics_are_not_passed_over_in_silence() {
    opgen(&["coverage", "--include", &toolchain("mlir-19/include")])
        .fails_with("LLVM's intrinsics are not among these files");
}
