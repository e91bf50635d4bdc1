//! A kernel's PTX for one target, and what that asks of a launch.

use nvvm_model::{
    Error, ErrorKind, Result, Target,
    assembly::{Module, statement::without_comments},
    launch::{Interface, Parameter},
    support::comma_list,
    target::Suffix,
};
use std::{borrow::Cow, sync::Arc};

pub struct Version {
    pub name: String,
    pub ptx: Cow<'static, str>,
    pub target: Target,
    pub parameters: Vec<Parameter>,
    settings: Vec<(String, Vec<u64>)>,
    pub uses_dynamic_shared: bool,
    /// The driver's compiled code, with the number of each GPU that has it.
    #[cfg(feature = "gpu")]
    pub loaded: std::sync::Mutex<Vec<(usize, cudarc::driver::CudaFunction)>>,
}

impl Version {
    pub fn read(ptx: Cow<'static, str>, name: &str) -> Result<Self> {
        let refuse = |problem: String| Error::new(ErrorKind::Ir, format!("the PTX for `{name}` {problem}"));
        let clean = without_comments(ptx.trim_start_matches('\u{feff}').trim_end_matches('\0'));
        let module = Module::parse(&clean).map_err(|fault| refuse(format!("is malformed: {}", fault.message)))?;
        let kernels = || module.functions.iter().filter(|function| function.is_kernel).map(|kernel| kernel.name);
        let kernel = module.function(name).filter(|function| function.is_kernel).ok_or_else(|| {
            refuse("has no kernel of that name".into()).with_help(format!("its kernels are: {}", comma_list(kernels())))
        })?;
        let parameters = kernel.parameters.iter().scan(0, |end: &mut usize, parameter| {
            let start = end.checked_next_multiple_of(parameter.align as usize)?;
            *end = start.checked_add(parameter.bytes() as usize)?;
            Some(Parameter { name: parameter.name.into(), ty: parameter.ty.into(), place: start..*end })
        });
        let is_used = |name: &str| {
            let mut words = kernel.body.iter().flat_map(|line| line.text().split([' ', '\t', ',', '[', ']', '+']));
            words.any(|word| word == name)
        };
        let mut dynamic =
            module.variables.iter().filter(|variable| variable.space == "shared" && variable.bytes() == 0);
        Ok(Self {
            name: name.into(),
            target: module.target.parse()?,
            parameters: parameters.collect(),
            settings: kernel.settings.iter().map(|(name, values)| (name.to_string(), values.clone())).collect(),
            uses_dynamic_shared: dynamic.any(|variable| is_used(variable.name)),
            ptx,
            #[cfg(feature = "gpu")]
            loaded: Default::default(),
        })
    }

    pub fn interface(&self, sm: u16, static_shared: u64) -> Interface<'_> {
        let Self { name, settings, parameters, .. } = self;
        Interface { name, sm: sm.into(), static_shared, settings, parameters }
    }

    pub fn runs_on(&self, sm: u16) -> bool {
        let own = self.target.sm();
        match self.target.suffix() {
            Suffix::Plain => sm >= own,
            Suffix::Family => sm >= own && sm / 10 == own / 10,
            Suffix::Arch => sm == own,
        }
    }

    /// Of two versions that both run, the greater makes more of the GPU.
    pub fn merit(&self) -> (u16, bool, bool) {
        (self.target.sm(), self.target.suffix() == Suffix::Arch, self.target.suffix() == Suffix::Family)
    }
}

/// The best version for a GPU.
pub fn choose(versions: &[Arc<Version>], sm: u16) -> Result<&Arc<Version>> {
    versions.iter().filter(|version| version.runs_on(sm)).max_by_key(|version| version.merit()).ok_or_else(|| {
        let name = versions.first().map_or("", |version| &version.name);
        let targets = comma_list(versions.iter().map(|version| version.target));
        Error::new(ErrorKind::Target, format!("`{name}` has no PTX that runs on sm_{sm}; it has PTX for {targets}"))
            .with_help(format!("compile it for sm_{sm} too"))
    })
}
