//! Finds the target of a module, and checks it against that.

use super::survey::Survey;
use nvvm_analysis::{
    Checked,
    description::{Places, Site},
};
use nvvm_model::{Error, ErrorKind, Result, Target};

/// `given` overrides the module's own target.
pub fn check(survey: &Survey, given: Option<Target>) -> Checked {
    let with_platform = |target: Target| {
        let platform = survey.registry.platform()?;
        platform.gpu(target).map(|_| (target, platform))
    };
    let chosen = own_target(survey, given).and_then(|target| target.map(with_platform).transpose());
    let mut checked = survey.analysis.check(0..survey.input.functions.len(), chosen.clone().unwrap_or_default());
    checked.errors.splice(..0, chosen.err().map(|error| error.at(survey.input.place(Site::whole(0)))));
    checked
}

fn own_target(survey: &Survey, given: Option<Target>) -> Result<Option<Target>> {
    let triple = survey.module.triple();
    if !triple.is_empty() && !triple.starts_with("nvptx64") {
        let error = Error::new(ErrorKind::Target, format!("this module is for `{triple}`, and not for `nvptx64`"));
        return Err(error.with_help("give the device's IR; clang writes it with `--cuda-device-only`"));
    }
    // Linked libraries may be written for an older GPU than the kernels are.
    let named = |kernels: bool| {
        let defined = survey.input.functions.iter().map(|written| written.function).filter(|own| own.has_body());
        defined
            .filter(move |function| function.is_kernel() == kernels)
            .filter_map(|function| function.setting("target-cpu"))
    };
    let mut names: Vec<String> = named(true).filter(|name| !name.is_empty()).collect();
    names.dedup();
    match (given, &names[..]) {
        (Some(_), _) => Ok(given),
        (None, [first, second, ..]) => {
            Err(Error::new(ErrorKind::Target, format!("one kernel is for {first}, and another for {second}"))
                .with_help("give the target to use for both"))
        }
        (None, _) => {
            names.pop().or_else(|| named(false).find(|name| !name.is_empty())).map(|name| name.parse()).transpose()
        }
    }
}
