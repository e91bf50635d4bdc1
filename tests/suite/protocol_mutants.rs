//! Removes or loosens, one at a time, each barrier, wait, fence and count of the example kernels.

use nvvm_examples::checks::EXAMPLES;
use nvvm_ops::{ErrorKind, launch::Device};
use std::collections::{BTreeMap, BTreeSet};

/// Why some mutants cannot go wrong in their launch, and which they are.
const HARMLESS: [(&str, &[&str]); 6] = [
    (
        "it only brings the lanes together before an aligned instruction, which orders no memory",
        &[
            "blackwell_gemm: bar.warp.sync #1 removed",
            "hopper_gemm: bar.warp.sync #1 removed",
            "tcgen05_gemm: bar.warp.sync #1 removed",
        ],
    ),
    (
        "the barrier that follows releases the new mbarriers too",
        &[
            "blackwell_gemm: fence.mbarrier_init.release.cluster #1 removed",
            "hopper_gemm: fence.mbarrier_init.release.cluster #1 removed",
            "tcgen05_gemm: fence.mbarrier_init.release.cluster #1 removed",
            "wgmma_gemm: fence.mbarrier_init.release.cluster #1 removed",
        ],
    ),
    (
        "it fences only the new mbarriers, which Triton uses without it",
        &[
            "blackwell_gemm: fence.proxy.async #1 removed",
            "hopper_gemm: fence.proxy.async #1 removed",
            "tcgen05_gemm: fence.proxy.async #1 removed",
            "wgmma_gemm: fence.proxy.async #1 removed",
        ],
    ),
    (
        "a commit or a wait already orders the work, and Triton writes no such fence",
        &[
            "blackwell_gemm: tcgen05.fence::after_thread_sync #1 removed",
            "blackwell_gemm: tcgen05.fence::after_thread_sync #2 removed",
            "blackwell_gemm: tcgen05.fence::after_thread_sync #3 removed",
            "blackwell_gemm: tcgen05.fence::after_thread_sync #4 removed",
            "blackwell_gemm: tcgen05.fence::before_thread_sync #1 removed",
            "blackwell_gemm: tcgen05.fence::before_thread_sync #2 removed",
            "tcgen05_gemm: tcgen05.fence::after_thread_sync #1 removed",
            "tcgen05_gemm: tcgen05.fence::after_thread_sync #2 removed",
            "tcgen05_gemm: tcgen05.fence::before_thread_sync #1 removed",
            "tcgen05_gemm: tcgen05.fence::before_thread_sync #2 removed",
        ],
    ),
    (
        "the last wait covers the tensor memory, and Triton too uses the registers before their wait",
        &[
            "blackwell_gemm: tcgen05.wait::ld.sync.aligned #1 removed",
            "blackwell_gemm: tcgen05.wait::ld.sync.aligned #2 removed",
            "blackwell_gemm: tcgen05.wait::ld.sync.aligned #3 removed",
        ],
    ),
    (
        "in the two rounds of this launch, seven of eight warps still include one of each warpgroup",
        &[
            "hopper_gemm: mbarrier.init.shared.b64 #2 with one fewer",
            "hopper_gemm: mbarrier.init.shared.b64 #4 with one fewer",
            "hopper_gemm: mbarrier.init.shared.b64 #6 with one fewer",
            "hopper_gemm: mbarrier.init.shared.b64 #8 with one fewer",
        ],
    ),
];

const REMOVED: [&str; 14] = [
    "bar.",
    "barrier.",
    "fence.",
    "membar",
    "mbarrier.arrive",
    "cp.async.commit_group",
    "cp.async.wait",
    "cp.async.bulk.commit_group",
    "cp.async.bulk.wait_group",
    "wgmma.fence",
    "wgmma.commit_group",
    "wgmma.wait_group",
    "tcgen05.wait",
    "tcgen05.commit",
];

/// Each change to an instruction, with what stands in its place.
fn changes(name: &str, operands: &str) -> Vec<(&'static str, String)> {
    let (front, last) =
        operands.rsplit_once(',').map_or((String::new(), operands), |(front, last)| (format!("{front},"), last));
    let counted = |verb: &str, by: i32| {
        format!("{{ .reg .b32 %count; {verb}.s32 %count, {last}, {by}; GUARD {name} {front} %count; }}")
    };
    let mut all = Vec::new();
    if name.starts_with("tcgen05.fence") || REMOVED.iter().any(|start| name.starts_with(start)) {
        all.push(("removed", String::new()));
    }
    if name.contains("wait_group") {
        all.push(("with one more in flight", format!("GUARD {name} {};", last.trim().parse::<u32>().unwrap() + 1)));
    } else if name.contains("try_wait") {
        all.push(("removed", format!("setp.eq.u32 {}, 0, 0;", operands.split(',').next().unwrap())));
    } else if name.starts_with("mbarrier.init") {
        all.extend([
            ("with one more", counted("add", 1)),
            ("with one fewer", counted("sub", 1)),
            ("with half", counted("div", 2)),
        ]);
    } else if name.contains("expect_tx") {
        all.extend([("with more bytes", counted("add", 16)), ("with fewer bytes", counted("sub", 16))]);
    }
    all
}

/// Each is named by its instruction, by which of those of that name it is, and by the change.
fn mutants(ptx: &str) -> Vec<(String, String)> {
    let (mut all, mut seen, mut end) = (Vec::new(), BTreeMap::<&str, usize>::new(), 0);
    for piece in ptx.split_inclusive([';', '\n']) {
        end += piece.len();
        let Some(statement) = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '{').strip_suffix(';')
        else {
            continue;
        };
        let (guard, instruction) =
            statement.split_once(char::is_whitespace).filter(|_| statement.starts_with('@')).unwrap_or(("", statement));
        let (name, operands) = instruction.trim().split_once(char::is_whitespace).unwrap_or((instruction.trim(), ""));
        let number = seen.entry(name).and_modify(|count| *count += 1).or_insert(1);
        for (change, text) in changes(name, operands) {
            let mutated = [&ptx[..end - 1 - statement.len()], &text.replace("GUARD", guard), &ptx[end..]].concat();
            all.push((format!("{name} #{number} {change}"), mutated));
        }
    }
    all
}

#[test]
fn each_is_reported_or_harmless() {
    let device = Device::simulator(&nvvm_ops::registry()).unwrap();
    let (mut unreported, mut count) = (BTreeSet::new(), 0);
    for (kernel, compile) in EXAMPLES {
        let example = compile().unwrap();
        for (mutant, ptx) in mutants(&example.ptx) {
            count += 1;
            match example.check(&ptx, &device) {
                Ok(outcome) if outcome.warnings.is_empty() => _ = unreported.insert(format!("{kernel}: {mutant}")),
                Ok(_) => {}
                Err(error) => assert_eq!(error.kind(), ErrorKind::Kernel, "{kernel}: {mutant}: {error}"),
            }
        }
    }
    let listed = BTreeSet::from_iter(HARMLESS.iter().flat_map(|(_, mutants)| mutants.iter().map(ToString::to_string)));
    assert!(unreported == listed && count > 3 * listed.len(), "of {count}: {unreported:#?}");
}
