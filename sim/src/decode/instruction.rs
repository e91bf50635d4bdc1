//! Turns one instruction into steps. Each form of instruction is recognised and specialised once.

use super::{body::Body, operand::Operand};
use nvvm_model::{
    Registry,
    assembly::{Parsed, Syntax, Tree, statement::split_name},
    does::{Constant, Program, Slot, Step, Type},
    op::Variant,
    recognise::{Given, Tied},
    specialise::{Failure, Ports, specialise},
};
use rustc_hash::FxHashMap;
use std::{convert::Infallible, rc::Rc};

/// A name, and operands with their widths.
type Form = (String, Vec<Tree<(Given, Option<u32>)>>);

pub(super) struct Template {
    pub program: Program,
    /// For each field's single operands in turn: its place, how many bits it holds, their type, and if it is written.
    leaves: Vec<(usize, u32, Type, bool)>,
}

#[derive(Default)]
pub(super) struct Templates {
    /// `None` for a form with its integers made 0, where their values matter.
    known: FxHashMap<Form, Option<Rc<Template>>>,
    /// For such forms, by their own integers.
    exact: FxHashMap<Form, Rc<Template>>,
}

fn mapped<T, U>(trees: &[Tree<T>], map: impl Fn(&T) -> U) -> Vec<Tree<U>> {
    let one = |tree: &Tree<T>| {
        tree.try_map(&mut |leaf| Ok::<_, Infallible>(map(leaf))).unwrap_or_else(|never| match never {})
    };
    trees.iter().map(one).collect()
}

fn refusal<'t>(at: &'t str, name: &str, failure: &Failure) -> Syntax<'t> {
    let problem = if failure.is_unmodelled { "cannot be simulated" } else { "has operands that do not fit it" };
    Syntax::new(at, format!("`{name}` {problem}: {}", failure.message))
}

/// Why no variant with a `does` is written like this instruction.
fn unbound<'t>(registry: &Registry, text: &'t str, name: &str) -> Syntax<'t> {
    let known = registry.recognise(text).into_iter().next().filter(|known| known.exact);
    let problem = match known.as_ref().and_then(|known| known.variants.first()) {
        None => "is not a known instruction",
        Some(variant) if variant.op.does.is_none() => "cannot be simulated: its definition has no `does`",
        Some(_) => "does not take these operands",
    };
    Syntax::new(
        text,
        format!("`{:.120}` {problem}", if name.is_empty() { text.escape_debug().to_string() } else { name.into() }),
    )
}

impl<'t> Body<'_, 't> {
    pub(super) fn instruction(&mut self, text: &'t str) -> Parsed<'t, ()> {
        let (name, operands) = split_name(text);
        let operands = Tree::operands(operands).iter().map(|tree| self.tree(tree)).collect::<Parsed<Vec<_>>>()?;
        let template = self.template(text, name, &operands)?;
        let (leaves, mut ports) = (Vec::from_iter(operands.iter().flat_map(Tree::leaves)), Vec::new());
        for &(leaf, bits, ty, is_written) in &template.leaves {
            if is_written && !matches!(leaves[leaf], Operand::Register(..) | Operand::Part(..) | Operand::Sink) {
                return Err(Syntax::new(text, "the result of this instruction must be a register"));
            }
            ports.extend(self.slots(*leaves[leaf], bits, ty));
        }
        self.append(&template.program, &ports);
        Ok(())
    }

    pub(super) fn read_special(&mut self, variant: &Variant, name: &'t str) -> Parsed<'t, Operand> {
        let ports = Ports { finds_undefined: false, ..Ports::of(variant) };
        let program = specialise(variant, &ports).map_err(|failure| refusal(name, name, &failure))?;
        let [bits] = ports.widths.concat()[..] else {
            return Err(Syntax::new(name, format!("`{name}` is not one value")));
        };
        let to = self.temporary();
        self.append(&program, &[to]);
        // Old code reads these in 16 bits, and an instruction may extend them.
        Ok(Operand::Value(to, if bits == 1 { 1 } else { 64 }))
    }

    pub(super) fn template(
        &mut self,
        text: &'t str,
        name: String,
        operands: &[Tree<Operand>],
    ) -> Parsed<'t, Rc<Template>> {
        let blank = |given: Given| if let Given::Integer(_) = given { Given::Integer(0) } else { given };
        let loose: Form = (name, mapped(operands, |operand| (blank(operand.given()), operand.width())));
        if let Some(Some(template)) = self.decoder.templates.known.get(&loose) {
            return Ok(template.clone());
        }
        let exact: Form = (loose.0.clone(), mapped(operands, |operand| (operand.given(), operand.width())));
        if let Some(template) = self.decoder.templates.exact.get(&exact) {
            return Ok(template.clone());
        }
        let (name, registry) = (&exact.0, self.decoder.registry);
        let (given, leaves) =
            (mapped(operands, |one| one.given()), Vec::from_iter(operands.iter().flat_map(Tree::leaves)));
        let bound = registry.bind(name, &given, None).ok_or_else(|| unbound(registry, text, name))?;
        // Two ops may differ only in the width of a register.
        let template = Rc::new(self.specialised(text, name, &bound, &leaves).or_else(|refusal| {
            let other = registry.bind(name, &given, Some(bound.variant.op.name));
            let other = other.filter(|other| {
                other.variant.ptx() == bound.variant.ptx() && other.depends_on_integers <= bound.depends_on_integers
            });
            other.and_then(|other| self.specialised(text, name, &other, &leaves).ok()).ok_or(refusal)
        })?);
        self.decoder.templates.known.insert(loose, (!bound.depends_on_integers).then(|| template.clone()));
        self.decoder.templates.exact.insert(exact, template.clone());
        Ok(template)
    }

    fn specialised(&mut self, text: &'t str, name: &str, bound: &Tied, operands: &[&Operand]) -> Parsed<'t, Template> {
        // A result in a register that is wider than the instruction's type is extended as that type says.
        let first_type = name.split('.').skip(1).filter(|part| !part.starts_with('v')).find_map(Type::named);
        let mut ports =
            Ports { signed_share: first_type.filter(|ty| ty.is_signed()).map(Type::bits), ..Ports::default() };
        let mut leaves = Vec::new();
        for (index, ((field, value), own)) in bound.variant.fields().zip(&bound.leaves).enumerate() {
            let share =
                value.types().iter().map(|ty| ty.bits()).sum::<u32>().checked_div(own.len() as u32).unwrap_or(0);
            let (ty, mut widths) = (Ports::element(&bound.variant, index).unwrap_or(Type::U64), Vec::new());
            for leaf in own.clone() {
                let width = operands[leaf].width().unwrap_or(share);
                let is_narrow = width < share && !matches!(ty, Type::Pointer(_));
                if is_narrow || (width > 64) != (share > 64) {
                    let message =
                        format!("`{name}` needs {share} bits for its `{}`, and the register has {width}", field.name);
                    return Err(Syntax::new(text, message));
                }
                widths.extend(std::iter::repeat_n(width.min(64), share.div_ceil(64) as usize));
                leaves.push((leaf, share, ty, field.is_result()));
            }
            ports.widths.push(widths);
        }
        let program = specialise(&bound.variant, &ports).map_err(|failure| refusal(text, name, &failure))?;
        Ok(Template { program, leaves })
    }

    fn constants(&mut self, program: &Program) -> Vec<Slot> {
        let one = |constant: &Constant| match constant {
            Constant::Same(value) => self.decoder.constant(*value),
            Constant::ByLane(values) => *self.decoder.lane_constants.entry(**values).or_insert_with(|| {
                self.decoder.code.constants.push(**values);
                Slot::Constant(self.decoder.code.constants.len() as u32 - 1)
            }),
        };
        program.constants.iter().map(one).collect()
    }

    fn append(&mut self, program: &Program, ports: &[Slot]) {
        let (first, constants) = (self.temporaries, self.constants(program));
        self.temporaries += program.temporaries;
        let mut place = |slot: &mut Slot| {
            *slot = match *slot {
                Slot::Register(port) => ports[port as usize],
                Slot::Temporary(index) => Slot::Temporary(first + index),
                Slot::Constant(index) => constants[index as usize],
            }
        };
        self.decoder.code.steps.extend(program.steps.iter().cloned().map(|mut step| {
            step.each_input(&mut place);
            match &mut step {
                Step::Compute { to, .. } => place(to),
                Step::Act { to, .. } => *to = first + to.start..first + to.end,
            }
            step
        }));
    }
}
