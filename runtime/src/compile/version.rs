//! The definitions tell which PTX version each op needs. What LLVM's own instructions need shows only by compiling.

use nvvm_model::{
    Error, ErrorKind, PtxVersion, Result, Target,
    pipeline::{LLVM_NEWEST_PTX, llvm_target, with_header},
    target::Platform,
};

/// Something that LLVM writes without asking whether the target has it.
struct Unchecked {
    /// What a line of it holds. A `*` stands for any text.
    sign: &'static str,
    what: &'static str,
    version: PtxVersion,
    sm: u16,
}

const UNCHECKED: [Unchecked; 4] = [
    Unchecked { sign: "-$L__", what: "full debug information", version: PtxVersion::new(7, 5), sm: 0 },
    Unchecked { sign: ".shared::cluster", what: "a cluster's shared memory", version: PtxVersion::new(7, 8), sm: 90 },
    Unchecked { sign: ".reg .b128", what: "a register of 128 bits", version: PtxVersion::new(8, 3), sm: 70 },
    Unchecked { sign: ".sys*.b128", what: "a system-wide atomic of 128 bits", version: PtxVersion::new(8, 4), sm: 70 },
];

/// Gives PTX for `target`. Its version rises as far as is needed, unless it `is_fixed`.
///
/// `compile` is given a target that LLVM knows.
pub fn compile_for(
    mut target: Target,
    is_fixed: bool,
    platform: &Platform,
    compile: impl Fn(Target) -> Result<String>,
) -> Result<String> {
    let at = |target: Target| compile(llvm_target(target, platform));
    let gpu = platform.gpu(target)?;
    // Unknown code gets the newest version there is, or the newest that LLVM writes. This GPU's ptxas may end earlier.
    let is_guessed = !is_fixed && [platform.versions_of(gpu).last(), Some(LLVM_NEWEST_PTX)].contains(&target.ptx());
    if let Some(last) = platform.usual_versions(gpu).last().filter(|last| is_guessed && Some(*last) < target.ptx()) {
        target = target.with_ptx(last);
    }
    let is_newer = |version: &PtxVersion| Some(*version) > target.ptx() && *version <= LLVM_NEWEST_PTX;
    let newer = Vec::from_iter(platform.usual_versions(gpu).filter(is_newer));
    let ptx = match (at(target), &newer[..]) {
        (Err(error), [earlier @ .., newest]) if !is_fixed && error.kind() == ErrorKind::Ir => {
            at(target.with_ptx(*newest))?;
            target = target.with_ptx(newer[earlier.partition_point(|version| at(target.with_ptx(*version)).is_err())]);
            at(target)?
        }
        (outcome, _) => outcome?,
    };
    for Unchecked { what, version, sm, .. } in UNCHECKED.iter().filter(|feature| has(&ptx, feature.sign)) {
        if target.sm() < *sm || (is_fixed && target.ptx() < Some(*version)) {
            let fixed = target.ptx().filter(|_| is_fixed).map(|fixed| format!(" with PTX {fixed}")).unwrap_or_default();
            let gpu = if *sm > 0 { format!(" and sm_{sm}") } else { String::new() };
            return Err(Error::new(ErrorKind::Target, format!("{what} is not available on {target}{fixed}"))
                .with_help(format!("it needs PTX {version}{gpu} or later")));
        }
        target = target.with_ptx(target.ptx().map_or(*version, |own| own.max(*version)));
    }
    Ok(with_header(&ptx, target))
}

/// Whether the sign stands outside comments and strings.
fn has(ptx: &str, sign: &str) -> bool {
    let holds = |text: &str| sign.split('*').all(|part| text.contains(part));
    holds(ptx) && ptx.lines().any(|line| line.split(['/', '"']).next().is_some_and(holds))
}
