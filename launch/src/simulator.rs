//! The simulator as a device.

use crate::{
    call::{Call, Outcome},
    memory::Memory,
    version::Version,
};
use nvvm_model::{Error, ErrorKind, Registry, Result, launch::misfit};
use nvvm_sim::{Kernel, Options, Report};

/// Runs launches on the CPU, with every check on.
#[derive(Clone)]
#[must_use]
pub struct Simulator {
    registry: Registry,
    options: Options,
    schedules: u32,
}

impl Simulator {
    /// It knows the instructions of `registry`, which is usually `nvvm_ops::registry()`.
    pub fn new(registry: &Registry) -> Self {
        Self { registry: registry.clone(), options: Options::default(), schedules: 1 }
    }

    /// Chooses the seed, the checks and the limit on steps.
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Runs each launch so many times, with one seed after another. The results are the last run's.
    pub fn schedules(self, count: u32) -> Self {
        Self { schedules: count.max(1), ..self }
    }

    pub(crate) fn launch(&self, version: &Version, Call { mut launch, mut memories }: Call) -> Result<Outcome> {
        let name = &version.name;
        let kernel = Kernel::decode(&version.ptx, name, &format!("{name}.ptx"), &self.registry)?;
        let (mut options, mut outcome) = (self.options, Outcome::default());
        for _ in 0..self.schedules {
            for (buffer, memory) in launch.buffers.iter_mut().zip(&memories) {
                let on_gpu =
                    || misfit(name, format!("`{}` is on a GPU, which the simulator cannot reach", buffer.name));
                buffer.bytes = memory.on_host().ok_or_else(on_gpu)?.into();
            }
            outcome = judged(name, kernel.run(&mut launch, &options)?)?;
            for (buffer, memory) in launch.buffers.iter().zip(&memories) {
                if matches!(memory, Memory::Read(before) if *before != buffer.bytes) {
                    let message = format!("`{name}` changed `{}`, which it declares as `In`", buffer.name);
                    return Err(Error::new(ErrorKind::Kernel, message).with_help("declare it as `InOut`"));
                }
            }
            options.seed = options.seed.wrapping_add(1);
        }
        for (buffer, memory) in launch.buffers.iter().zip(&mut memories) {
            if let Memory::Written(bytes) = memory {
                bytes.copy_from_slice(&buffer.bytes);
            }
        }
        Ok(outcome)
    }
}

fn judged(name: &str, report: Report) -> Result<Outcome> {
    let findings = Vec::from_iter(report.findings.iter().map(ToString::to_string));
    if report.is_complete && report.errors().next().is_none() {
        return Ok(Outcome { printed: report.printed, warnings: findings });
    }
    let printed = if report.printed.is_empty() { String::new() } else { format!("\nIt printed:\n{}", report.printed) };
    Err(Error::new(ErrorKind::Kernel, format!("`{name}` failed in the simulator\n{}{printed}", findings.join("\n"))))
}
