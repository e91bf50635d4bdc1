//! A list of known findings, so that only new ones fail a run.
//!
//! An entry has no line, since an edit moves it. It has the severity that the lint gave, whatever is denied.

mod pairing;
mod saved;

pub use saved::check_place;

use nvvm_cli::{
    console::{self, Outcome},
    findings::{FileReport, Finding, Severity},
};
use nvvm_ops::Result;
use saved::{Counts, Entry, Identity, Saved, VERSION};
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{self, Path, PathBuf},
};

type Findings = BTreeMap<Identity, Counts>;

/// One input, as a baseline knows it.
#[derive(Default)]
struct File {
    /// From the baseline's folder, if it is below that.
    path: String,
    digest: String,
    findings: Findings,
}

#[derive(Default)]
pub struct Baseline {
    path: PathBuf,
    files: Vec<File>,
    /// The entries that have no path, by their file's name.
    pooled: HashMap<String, Findings>,
}

/// FNV-1a, which unlike the standard library's hash is the same in every build.
pub fn digest(bytes: &[u8]) -> String {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}

fn identity(finding: &Finding) -> Identity {
    let function = finding.function.clone().unwrap_or_default();
    Identity { function, kind: finding.kind.into(), message: finding.message.clone() }
}

fn add(findings: &mut Findings, identity: Identity, more: Counts) {
    let counts = findings.entry(identity).or_default();
    counts.errors = counts.errors.saturating_add(more.errors);
    counts.warnings = counts.warnings.saturating_add(more.warnings);
}

impl File {
    fn all(baseline: &Path, reports: &[FileReport], digests: &[String]) -> Vec<Self> {
        let home = path::absolute(baseline).unwrap_or_default().with_file_name("");
        let file = |(report, digest): (&FileReport, &String)| {
            let whole = path::absolute(&report.name).unwrap_or_default();
            let path = whole.strip_prefix(&home).unwrap_or(report.name.as_ref()).display().to_string();
            let mut findings = Findings::new();
            for finding in &report.findings {
                let is_error = finding.severity == Severity::Error;
                add(&mut findings, identity(finding), Counts { errors: is_error.into(), warnings: (!is_error).into() });
            }
            Self { path, digest: digest.clone(), findings }
        };
        reports.iter().zip(digests).map(file).collect()
    }

    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// The baseline of these reports, to be saved at `path`. `digests` has that of each report's input.
pub fn text(path: &Path, reports: &[FileReport], digests: &[String]) -> Outcome<String> {
    let mut files = File::all(path, reports, digests);
    files.sort_by(|left, right| left.path.cmp(&right.path));
    // A clean file is listed too if it could later be taken for a namesake.
    let names: HashSet<&str> = files.iter().filter(|file| !file.findings.is_empty()).map(File::name).collect();
    let mut saved = Saved { version: VERSION, findings: Vec::new(), files: BTreeMap::new() };
    for file in files.iter().filter(|file| names.contains(file.name())) {
        saved.files.insert(file.path.clone(), file.digest.clone());
        for (identity, counts) in file.findings.clone() {
            saved.findings.push(Entry { file: file.name().into(), path: Some(file.path.clone()), identity, counts });
        }
    }
    Ok(serde_json::to_string_pretty(&saved)? + "\n")
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let Saved { findings, files: mut digests, .. } = Saved::read(path)?;
        let mut by_path: BTreeMap<String, Findings> =
            digests.keys().map(|path| (path.clone(), Findings::new())).collect();
        let mut pooled = HashMap::new();
        for Entry { file, path, identity, counts } in findings {
            let own = match path {
                Some(path) => by_path.entry(path).or_default(),
                None => pooled.entry(file).or_default(),
            };
            add(own, identity, counts);
        }
        let file = |(path, findings)| File { digest: digests.remove(&path).unwrap_or_default(), path, findings };
        Ok(Self { path: path.into(), files: by_path.into_iter().map(file).collect(), pooled })
    }

    /// Takes the known findings out, and gives how many.
    pub fn remove_from(&self, reports: &mut [FileReport], digests: &[String]) -> usize {
        if self.files.is_empty() && self.pooled.is_empty() {
            return 0;
        }
        let (files, mut removed) = (File::all(&self.path, reports, digests), 0);
        let mut namesakes: BTreeMap<&str, Vec<&mut FileReport>> = BTreeMap::new();
        for ((report, file), partner) in reports.iter_mut().zip(&files).zip(pairing::partners(&self.files, &files)) {
            removed += partner.map_or(0, |partner| remove(&self.files[partner].findings, &mut [&mut *report]));
            namesakes.entry(file.name()).or_default().push(report);
        }
        for (name, mut reports) in namesakes {
            let Some(known) = self.pooled.get(name) else { continue };
            if reports.len() > 1 {
                let path = self.path.display();
                console::note(format_args!("note: {path} cannot tell the files named {name} apart; write it again"));
            }
            removed += remove(known, &mut reports);
        }
        removed
    }
}

/// A warning that has become an error is new. An error that has become a warning is not, but may use only what
/// the errors leave over.
fn remove(known: &Findings, reports: &mut [&mut FileReport]) -> usize {
    let (mut known, mut removed) = (known.clone(), 0);
    for severity in [Severity::Error, Severity::Warning] {
        for report in reports.iter_mut() {
            let before = report.findings.len();
            report.findings.retain(|finding| {
                let counts = known.get_mut(&identity(finding)).filter(|_| finding.severity == severity);
                let Some(Counts { errors, warnings }) = counts else { return true };
                let left = if severity == Severity::Warning && *warnings > 0 { warnings } else { errors };
                std::mem::replace(left, left.saturating_sub(1)) == 0
            });
            removed += before - report.findings.len();
        }
    }
    removed
}
