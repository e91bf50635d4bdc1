//! Decodes one function: its scopes, declarations, labels and instructions.

use super::{
    Decoder, Reading,
    code::{FRAME_REGISTER, Instruction, LOCAL_START, Parameter, Passed, Routine, SINK_REGISTER, Site},
    data::Address,
    order,
    source::Locations,
};
use crate::surroundings::Chooser;
use nvvm_model::{
    assembly::{Function, Parsed, Syntax, Variable, split_directive, statement::Statement},
    does::{Action, Slot, Step, Window},
};
use rustc_hash::FxHashMap;
use std::mem::{replace, take};

const MAX_SCOPES: usize = 256;
const MAX_REGISTERS: u32 = 1 << 18;
/// Of one thread's stack, as on a GPU.
pub const MAX_STACK_BYTES: u64 = 512 << 10;

/// What a name stands for.
#[derive(Clone)]
pub(super) enum Named<'t> {
    /// A vector, or a register of 128 bits, takes several in a row.
    Register { first: u32, bits: u32, vector: u32 },
    /// `%r<5>`. Each gets its register when it is first used.
    Numbered(Variable<'t>),
    /// A variable in the frame, or a kernel's parameter, and its bytes.
    Own(Address, usize),
    /// One that lies outside the thread.
    Variable(Variable<'t>),
    /// A label, a list of labels or a prototype, by its number.
    Number(u64),
}

pub(super) struct Body<'d, 't> {
    pub decoder: &'d mut Decoder<'t>,
    scopes: Vec<FxHashMap<&'t str, Named<'t>>>,
    routine: Routine,
    /// Those that the instruction at hand has taken.
    pub temporaries: u32,
}

/// The labels of each scope, in the order in which the scopes open.
fn labels<'t>(body: &[Statement<'t>], mut site: u64) -> Parsed<'t, Vec<FxHashMap<&'t str, Named<'t>>>> {
    let (mut all, mut open) = (Vec::<FxHashMap<_, _>>::new(), Vec::new());
    for statement in body {
        match (*statement, open.last()) {
            (Statement::Open(brace), _) if open.len() >= MAX_SCOPES => {
                return Err(Syntax::new(brace, format!("scopes nest more than {MAX_SCOPES} deep")));
            }
            (Statement::Open(_), _) => {
                open.push(all.len());
                all.push(FxHashMap::default());
            }
            (Statement::Close(_), _) => drop(open.pop()),
            (Statement::Label(label), Some(scope)) if all[*scope].insert(label, Named::Number(site)).is_some() => {
                return Err(Syntax::new(label, format!("the label `{label}` is declared twice")));
            }
            (Statement::Instruction(_), _) => site += 1,
            _ => {}
        }
    }
    Ok(all)
}

/// The mask of `.pragma "used_bytes_mask 0x5"`.
fn used_bytes(directive: &str) -> Option<u32> {
    let ("pragma", text) = split_directive(directive) else { return None };
    let mask = text.trim().trim_matches('"').strip_prefix("used_bytes_mask")?.trim();
    mask.strip_prefix("0x")
        .map_or(mask.parse(), |digits| u32::from_str_radix(digits, 16))
        .ok()
        .filter(|mask| *mask != 0)
}

pub(super) fn decode<'t>(
    decoder: &mut Decoder<'t>,
    function: &'t Function<'t>,
    chooser: &mut Option<Chooser>,
) -> Parsed<'t, Routine> {
    let entry = decoder.code.instructions.len() as u32;
    let routine =
        Routine { name: function.name.into(), registers: SINK_REGISTER + 1, frame_align: 16, ..Routine::default() };
    let mut body = Body { decoder, scopes: vec![FxHashMap::default()], routine, temporaries: 0 };
    if function.is_kernel && entry == 0 {
        function.parameters.iter().try_for_each(|parameter| body.kernel_parameter(parameter))?;
    } else {
        let mut declared = |all: &[Variable<'t>]| {
            all.iter()
                .map(|one| body.declare(one.clone()).and_then(|()| body.passed(one.name)))
                .collect::<Parsed<Vec<_>>>()
        };
        (body.routine.parameters, body.routine.results) =
            (declared(&function.parameters)?.concat(), declared(&function.results)?.concat());
    }
    if let Some(last) = function.body.last() {
        let source = body.statements(&function.body, entry, chooser)?;
        let first = body.decoder.code.steps.len();
        body.decoder.code.steps.push(Step::Act { action: Action::Leave {}.into(), to: 0..0, guard: None });
        body.push(first, None, last.text(), source, Reading::AsOrdered);
        order::rank(&mut body.decoder.code, entry);
        body.routine.entry = Some(entry);
    }
    Ok(body.routine)
}

impl<'t> Body<'_, 't> {
    fn statements(
        &mut self,
        statements: &[Statement<'t>],
        entry: u32,
        chooser: &mut Option<Chooser>,
    ) -> Parsed<'t, Option<[u64; 3]>> {
        let mut labels = labels(statements, entry.into())?.into_iter();
        let (mut locations, mut guard, mut label) = (Locations::default(), None, "");
        let mut reading = Reading::AsOrdered;
        for statement in statements {
            match *statement {
                Statement::Open(_) => self.scopes.extend(labels.next()),
                Statement::Close(_) => drop(self.scopes.pop()),
                Statement::Label(name) => label = name,
                Statement::Place(text) => locations.read(text),
                Statement::Guard(name, is_negated) => match self.find(name)? {
                    Some(Named::Register { first, bits: 1, .. }) => guard = Some((Slot::Register(first), is_negated)),
                    _ => return Err(Syntax::new(name, format!("`{name:.60}` is not a predicate register"))),
                },
                Statement::Directive(text) => match used_bytes(self.decoder.lines.written(text)) {
                    Some(bytes) => reading = Reading::Part(bytes),
                    None => self.directive(text, label)?,
                },
                Statement::Instruction(text) => {
                    let first = self.decoder.code.steps.len();
                    if !chooser.as_mut().map_or(Ok(false), |chooser| self.stand_in(text, *chooser))? {
                        self.instruction(text)?;
                    }
                    self.push(first, guard.take(), text, locations.current, replace(&mut reading, Reading::AsOrdered));
                }
            }
        }
        Ok(locations.current)
    }

    fn push(
        &mut self,
        first_step: usize,
        guard: Option<(Slot, bool)>,
        text: &str,
        source: Option<[u64; 3]>,
        reading: Reading,
    ) {
        let ((line, column), code) = (self.decoder.lines.place(text), &mut self.decoder.code);
        let steps = first_step as u32..code.steps.len() as u32;
        code.sites.push(Site { line: line as u32, column: column as u32, source });
        code.temporaries = code.temporaries.max(take(&mut self.temporaries));
        code.instructions.push(Instruction { steps, guard, rank: 0, is_target: false, reading });
    }

    fn directive(&mut self, text: &'t str, label: &'t str) -> Parsed<'t, ()> {
        match split_directive(text) {
            ("pragma" | "callprototype" | "calltargets", _) => Ok(()),
            ("branchtargets", names) => {
                let site = |name: &'t str| match self.find(name.trim())? {
                    Some(Named::Number(site)) => Ok(site as u32),
                    _ => Err(Syntax::new(name, format!("`{:.60}` is not a label", name.trim()))),
                };
                let sites = names.split(',').map(site).collect::<Parsed<_>>()?;
                self.decoder.code.label_lists.push(sites);
                self.name(label, Named::Number(self.decoder.code.label_lists.len() as u64 - 1));
                Ok(())
            }
            _ => Variable::parse(text)?.into_iter().try_for_each(|variable| self.declare(variable)),
        }
    }

    fn name(&mut self, name: &'t str, named: Named<'t>) {
        self.scopes.last_mut().map(|scope| scope.insert(name, named));
    }

    fn kernel_parameter(&mut self, variable: &Variable<'t>) -> Parsed<'t, ()> {
        let parameters = &mut self.decoder.code.parameters;
        let start = parameters.last().map_or(0, |last| last.place.end as u64).next_multiple_of(variable.align);
        let end = Some(start.saturating_add(variable.bytes())).filter(|end| *end <= LOCAL_START / 2);
        let place = start as usize
            ..end.ok_or_else(|| Syntax::new(variable.name, "a kernel's parameters may take 32 KiB"))? as usize;
        let address =
            Address { window: Window::Param, base: None, offset: start, element: variable.bits.div_ceil(8).into() };
        parameters.push(Parameter { name: variable.name.into(), ty: variable.ty.into(), place: place.clone() });
        self.name(variable.name, Named::Own(address, place.len()));
        Ok(())
    }

    fn declare(&mut self, variable: Variable<'t>) -> Parsed<'t, ()> {
        let name = variable.name;
        let named = if variable.numbered.is_some() { Named::Numbered(variable) } else { self.allocate(variable)? };
        self.name(name, named);
        Ok(())
    }

    fn allocate(&mut self, variable: Variable<'t>) -> Parsed<'t, Named<'t>> {
        let (Variable { name, bits, vector, .. }, routine) = (&variable, &mut self.routine);
        match variable.space {
            "reg" if routine.registers < MAX_REGISTERS => {
                let first = routine.registers;
                routine.registers += bits.div_ceil(64) * vector;
                Ok(Named::Register { first, bits: *bits, vector: *vector })
            }
            "local" | "param" if routine.frame_bytes.saturating_add(variable.bytes()) <= MAX_STACK_BYTES => {
                let offset = routine.frame_bytes.next_multiple_of(variable.align);
                (routine.frame_bytes, routine.frame_align) =
                    (offset + variable.bytes(), routine.frame_align.max(variable.align));
                let element = bits.div_ceil(8).into();
                Ok(Named::Own(
                    Address { window: Window::Local, base: Some(FRAME_REGISTER), offset, element },
                    variable.bytes() as usize,
                ))
            }
            "reg" => Err(Syntax::new(name, format!("a function may use {MAX_REGISTERS} registers"))),
            "local" | "param" => Err(Syntax::new(name, format!("a thread's stack has {} KiB", MAX_STACK_BYTES >> 10))),
            _ => Ok(Named::Variable(variable)),
        }
    }

    pub fn find(&mut self, name: &'t str) -> Parsed<'t, Option<Named<'t>>> {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).len();
        for depth in (0..self.scopes.len()).rev() {
            let scope = &self.scopes[depth];
            if let Some(named) = scope.get(name).filter(|named| !matches!(named, Named::Numbered(_))) {
                return Ok(Some(named.clone()));
            }
            let numbered = (stem..name.len()).take(20).find_map(|at| match scope.get(&name[..at])? {
                Named::Numbered(all) if name[at..].parse().is_ok_and(|number: u64| Some(number) < all.numbered) => {
                    Some(all)
                }
                _ => None,
            });
            if let Some(all) = numbered {
                let named = self.allocate(Variable { name, ..all.clone() })?;
                self.scopes[depth].insert(name, named.clone());
                return Ok(Some(named));
            }
        }
        Ok(None)
    }

    /// A vector is passed element by element.
    pub fn passed(&mut self, name: &'t str) -> Parsed<'t, Vec<Passed>> {
        match self.find(name)? {
            Some(Named::Register { first, bits: bits @ ..=64, vector }) => Ok((first..first + vector)
                .map(|one| Passed::Value(Slot::Register(one), bits.div_ceil(8) as usize))
                .collect()),
            Some(Named::Own(Address { base: Some(_), offset, .. }, bytes)) => Ok(vec![Passed::InFrame(offset, bytes)]),
            _ => Err(Syntax::new(name, format!("a call cannot pass `{name:.60}`; use a `.param` variable"))),
        }
    }
}
