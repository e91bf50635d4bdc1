//! Only ptxas can judge assembly that no definition describes.

use nvvm_cli::findings::FileReport;
use nvvm_ops::{AssembleOptions, Error, ErrorKind, Registry, Result, SourceLocation, Target};

fn has_unknown_assembly(ptx: &str, registry: &Registry) -> bool {
    let mut pieces = ptx.split("// begin inline asm").skip(1).filter_map(|rest| rest.split("// end inline asm").next());
    ptx.contains("// Start of file scope inline assembly")
        || pieces.any(|text| !registry.inline_assembly(text, "").is_fully_known())
}

/// Fails if `ptx` has such assembly and ptxas refuses it. Where there is no ptxas that can read it, that is a note.
///
/// `place_of` finds the assembly that holds a line of the PTX.
pub fn ask(
    ptx: &str,
    registry: &Registry,
    report: &mut FileReport,
    place_of: impl Fn(&str) -> Option<SourceLocation>,
) -> Result<()> {
    if !has_unknown_assembly(ptx, registry) {
        return Ok(());
    }
    let named = ptx.lines().find_map(|line| line.strip_prefix(".target ")?.split(',').next());
    let target: Target = named.unwrap_or_default().parse()?;
    // What the module only declares may be linked in later.
    let links_later =
        ptx.contains(".extern .func") || ptx.contains(".extern .global") || ptx.contains(".extern .const");
    let options =
        links_later.then_some("--compile-only").into_iter().fold(AssembleOptions::new(), AssembleOptions::flag);
    let error = match nvvm_ops::assemble_with(ptx, target, &options) {
        Ok(_) => return Ok(()),
        Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
        Err(error) => error,
    };
    let is_complaint = |line: &&str| ["error   :", "fatal   :"].iter().any(|level| line.contains(level));
    let is_too_old =
        ["Unsupported .version", "Unsupported .target"].iter().any(|words| error.message().contains(words));
    let Some(complaint) = error.message().lines().find(is_complaint).filter(|_| !is_too_old) else {
        let reason = error.message().lines().next().unwrap_or_default();
        let message = format!("some inline assembly is unknown, and may not run on {target}: {reason}");
        report.notes.push(Error::new(ErrorKind::Target, message));
        return Ok(());
    };
    // Among several complaints, one that names a GPU or a version tells most.
    let is_too_low =
        |line: &&str| ["requires .target", "on .target", "requires PTX ISA"].iter().any(|words| line.contains(words));
    let (complaint, help) = match error.message().lines().find(is_too_low) {
        Some(line) => (line, "choose a target and a PTX version that have it"),
        None => (complaint, "correct it; if it is newer than this ptxas, set NVVM_PTXAS to one that knows it"),
    };
    let number = complaint.split_once(", line ").and_then(|(_, rest)| rest.split(';').next()?.parse::<usize>().ok());
    let place = number.and_then(|number| place_of(ptx.lines().nth(number.checked_sub(1)?)?));
    let reason = complaint.split_once("   : ").map_or(complaint, |(_, reason)| reason);
    let message = format!("ptxas refuses some inline assembly on {target}: {reason}");
    Err(Error::new(ErrorKind::Target, message).with_help(help).at(place))
}
