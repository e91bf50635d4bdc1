//! Decides whether PTX means what a program does. It knows nothing of guards, or of how the
//! program was compiled: only each op's declared effects.

mod compare;
mod fault;
mod lane;
mod machine;
mod probe;
mod source;

pub use fault::{Fault, FaultKind};

use super::{
    ast::{PARAMETERS, Program, Spelling, Statement},
    layout::Region,
    mlir::{Dress, module_body, replaced_form},
};
use crate::{Kernel, Tools, batch};
use lane::Lane;
use machine::{LANE_NUMBER, Machine, Meanings, is_simulated, unknown};
use nvvm_model::{Registry, Result, Target, op::Variant};
use nvvm_sim::{Argument, Reader};
use probe::Probe;
use source::Source;
use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
};

/// The lanes that are run. The tests in a program part these in many ways.
const LANES: [u32; 6] = [0, 1, 2, 3, 6, 21];
/// The kernel's parameters in each launch. They give loops no round, one, a few, and more than
/// LLVM unrolls at once.
const LAUNCHES: [[u32; PARAMETERS]; 4] = [[2, 3, 1], [1, 0, 5], [5, 2, 0], [0, 1, 3]];

/// Turns the text of a module's body into PTX.
pub type Compiler<'a> = &'a (dyn Fn(Target, &str) -> Result<String> + Sync);

/// A way from a program to PTX.
#[derive(Clone, Copy)]
pub struct Way<'a> {
    pub name: &'a str,
    pub dress: Dress,
    pub compile: Compiler<'a>,
}

pub struct Judge<'a> {
    tools: &'a Tools,
    registry: Registry,
    probes: HashMap<(Target, String), Result<Arc<Probe>, String>>,
    /// The variants whose replaced form is not valid MLIR, so that no program may use it.
    never_replaced: HashSet<(Target, String)>,
}

fn key(program: &Program, variant: &Variant) -> (Target, String) {
    (program.target, variant.to_string())
}

impl<'a> Judge<'a> {
    /// `tools` show the judge what each op is in PTX, and `registry` has the instructions for the simulator.
    pub fn new(tools: &'a Tools, registry: Registry) -> Self {
        Self { tools, registry, probes: HashMap::new(), never_replaced: HashSet::new() }
    }

    /// Compiles the programs, many at a time, and gives each one's fault, if any.
    pub fn faults(&mut self, programs: &[Program], way: Way) -> Vec<Option<Fault>> {
        self.learn(programs);
        self.faults_of_texts(programs, |program, name| self.validly_spelt(program).mlir(name, way.dress), way.compile)
    }

    /// Like [`faults`](Self::faults), for IR from elsewhere. `write` gives a program's functions, from its kernel's name.
    pub fn faults_when_written(
        &mut self,
        programs: &[Program],
        write: impl Fn(&Program, &str) -> Result<String>,
        compile: Compiler,
    ) -> Vec<Option<Fault>> {
        self.learn(programs);
        self.faults_of_texts(programs, write, compile)
    }

    fn faults_of_texts(
        &self,
        programs: &[Program],
        write: impl Fn(&Program, &str) -> Result<String>,
        compile: Compiler,
    ) -> Vec<Option<Fault>> {
        let numbered = |(index, program): (usize, &'_ Program)| {
            let name = format!("k{index}");
            (index, write(program, &name), name)
        };
        let texts: Vec<(usize, Result<String>, String)> = programs.iter().enumerate().map(numbered).collect();
        let size = |(index, text, _): &(usize, Result<String>, _)| {
            (programs[*index].target, text.as_ref().map_or(0, String::len))
        };
        let verdicts = batch::run(&texts, size, &|_| (), |target, texts| {
            let functions = texts.iter().map(|(_, text, _)| text.clone()).collect::<Result<String>>()?;
            Reader::with(&compile(target, &module_body(functions))?, "the PTX", &self.registry, |reader| {
                texts.iter().map(|(index, _, name)| self.judge(&programs[*index], reader, name).err()).collect()
            })
        });
        let refused = |error: nvvm_model::Error| Some(FaultKind::Refused.because(error.to_string()));
        verdicts.into_iter().map(|verdict| verdict.unwrap_or_else(refused)).collect()
    }

    fn validly_spelt(&self, program: &Program) -> Program {
        let mut valid = program.clone();
        valid.change_each(&mut |statement| {
            for op in statement.ops_mut().into_iter().filter(|op| op.spelling == Spelling::Replaced) {
                if self.never_replaced.contains(&key(program, &program.variants[op.variant])) {
                    op.spelling = Spelling::Built;
                }
            }
        });
        valid
    }

    /// Asks MLIR's verifier about the replaced forms of these variants.
    fn try_replaced_forms(&mut self, variants: &[((Target, String), &Variant)]) {
        let kernel = |(index, (key, variant)): (usize, &((Target, String), &Variant))| {
            Some((key.clone(), Kernel::once(format!("k{index}"), variant, &replaced_form(variant)?)))
        };
        let (keys, kernels): (Vec<_>, Vec<Kernel>) = variants.iter().enumerate().filter_map(kernel).unzip();
        if !kernels.is_empty() {
            // If the tool cannot run, neither can the probes, and they say so.
            let valid = self.tools.verified(&kernels.iter().collect::<Vec<_>>()).unwrap_or_default();
            self.never_replaced.extend(keys.into_iter().zip(valid).filter(|(_, valid)| !valid).map(|(key, _)| key));
        }
    }

    /// Compiles a probe for each variant that has none yet.
    fn learn(&mut self, programs: &[Program]) {
        let used = programs.iter().flat_map(|program| program.variants.iter().map(|one| (key(program, one), one)));
        let new: BTreeMap<_, _> = used.filter(|(key, _)| !self.probes.contains_key(key)).collect();
        let new: Vec<((Target, String), &Variant)> = new.into_iter().collect();
        self.try_replaced_forms(&new);
        let probes = batch::run(
            &new,
            |((target, _), _)| (*target, 1500),
            &|_| (),
            |target, batch| {
                let named = || batch.iter().enumerate().map(|(at, (_, variant))| (format!("k{at}"), *variant));
                let text = named().map(|(name, variant)| Probe::kernel(&name, variant)).collect::<Result<String>>()?;
                let ptx = self.tools.compile(batch[0].1.op.platform, target, &module_body(text))?;
                Reader::with(&ptx, "the PTX", &self.registry, |reader| {
                    named().map(|(name, variant)| Probe::read(reader, &name, variant)).collect()
                })
            },
        );
        for ((key, variant), probe) in new.into_iter().zip(probes) {
            let probe = probe.and_then(|probe| probe.map(Arc::new));
            self.probes.insert(key, probe.map_err(|reason| format!("cannot learn what {variant} is in PTX: {reason}")));
        }
    }

    fn judge(&self, program: &Program, reader: &mut Reader, name: &str) -> Result<(), Fault> {
        let probes = program.variants.iter().map(|variant| self.probes[&key(program, variant)].clone());
        let probes: Vec<Arc<Probe>> =
            probes.collect::<Result<_, _>>().map_err(|why| FaultKind::Unreadable.because(why))?;
        let (mut meanings, statements) = (Meanings::new(), program.statements());
        for (index, probe) in probes.iter().enumerate() {
            let waits =
                |statement: &&Statement| matches!(statement, Statement::Async { wait, .. } if wait.variant == index);
            probe.teach(&mut meanings, statements.iter().any(waits));
        }
        let kernel = decode(reader, name, &meanings)?;
        for (seed, parameters) in (0..).zip(LAUNCHES) {
            let buffers = [Region::Inputs, Region::Scratch, Region::Global, Region::Shared].map(Region::start);
            let bytes = buffers.map(|start| start.to_le_bytes().into()).into_iter();
            let bytes = bytes.chain(parameters.map(|number| number.to_le_bytes().into()));
            let arguments = Vec::from_iter(bytes.map(Argument::Integer));
            let (mut sites, mut runs) = (HashMap::new(), Vec::new());
            for number in LANES {
                let (mut meant, mut done) = (Lane::new(number, seed), Lane::new(number, seed));
                let machine = Machine { meanings: &meanings, lane: &mut meant, checks_waits: false };
                let source = Source { machine, program, probes: &probes, parameters, sites: &mut sites }.run();
                source.map_err(|fault| FaultKind::Unreadable.because(format!("in the source, {}", fault.message)))?;
                Machine { meanings: &meanings, lane: &mut done, checks_waits: true }.run(
                    &kernel,
                    arguments.clone(),
                    0,
                )?;
                runs.push((meant, done));
            }
            compare::compare(&runs, &sites)?;
        }
        Ok(())
    }
}

/// Refuses an instruction that the judge does not know, even on a path that no launch takes.
fn decode(reader: &mut Reader, name: &str, meanings: &Meanings) -> Result<nvvm_sim::Kernel, Fault> {
    let mut stranger = None;
    let kernel = reader.kernel(
        name,
        Some(&mut |instruction, only_computes| match instruction.name.as_str() {
            name if name == LANE_NUMBER || meanings.contains_key(name) => true,
            // LLVM ends a block that nothing can leave with one of these.
            "exit" | "trap" => false,
            _ if is_simulated(instruction, only_computes) => false,
            name => {
                stranger.get_or_insert(unknown(name));
                true
            }
        }),
    );
    stranger.map_or(kernel.map_err(|error| FaultKind::Unreadable.because(error.message())), Err)
}
