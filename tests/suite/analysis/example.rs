use nvvm_ops::{LlvmModule, MlirDump, Result, Severity, context, registry};

/// Prints what the optimiser would break in a dump, and gives the dump back mended.
pub fn mend(dump: &[u8], file: &str) -> Result<String> {
    let (context, registry) = (context(), registry());
    let (lint, mended) = if file.ends_with(".ll") {
        let mut module = LlvmModule::parse(dump, file)?;
        let lint = module.lint(&registry)?;
        module.harden(&registry)?;
        (lint, module.to_string())
    } else {
        let mut module = MlirDump::parse(&context, dump, file)?;
        let lint = module.lint(&registry);
        module.harden(&registry)?;
        (lint, module.into_text()?)
    };
    for finding in lint.findings.iter().filter(|finding| finding.severity == Severity::Error) {
        eprintln!("{finding}");
    }
    Ok(mended)
}
