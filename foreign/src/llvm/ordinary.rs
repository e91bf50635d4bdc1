//! Reads the ordinary instructions and the variables that LLVM has faults in.

use super::input::Input;
use nvvm_analysis::description::{
    self, Kind, Site,
    atomic::Ordering,
    ordinary::{Lane, Ordinaries, Ordinary, Variable},
};
use nvvm_runtime::toolbox::llvm::{self, Instruction, Layout, Module, Op, Scope, Shape, Type, Value};

pub fn read(module: &Module, functions: &[description::Function], input: Input) -> Ordinaries {
    let (layout, mut ops) = (module.layout(), Vec::new());
    for (number, function) in functions.iter().enumerate() {
        let has_instruction = |(_, node): &(usize, &description::Node)| {
            !matches!(node.kind, Kind::Parameter | Kind::Constant(_) | Kind::Offset(_))
        };
        for (index, node) in function.nodes.iter().enumerate().filter(has_instruction) {
            let site = Site::at(number, index);
            let Some(instruction) = input.instruction(site) else { continue };
            let ordering = instruction.ordering();
            let ordered =
                (ordering != Ordering::NotAtomic || instruction.is_volatile()).then_some(Ordinary::Ordered(ordering));
            ops.extend(ordered.into_iter().chain(form(instruction, node.kind, &layout)).map(|found| (site, found)));
        }
    }
    Ordinaries { ops, variables: module.variables().into_iter().map(|own| variable(own, &layout, input)).collect() }
}

fn lane(value: Value) -> Lane {
    value.lane_shape().into()
}

fn form(instruction: Instruction, kind: Kind, layout: &Layout) -> Option<Ordinary> {
    let (value, op) = (instruction.value(), instruction.op());
    let first = value.operand(0)?;
    Some(match op {
        Op::ATOMICRMW => Ordinary::Update {
            name: instruction.update()?,
            value: value.llvm_type().shape().into(),
            address: lane(first),
            ordering: instruction.ordering(),
            is_system_wide: instruction.scope() == Scope::System,
        },
        Op::STORE if first.op() == Some(Op::LOAD) => Ordinary::Copy(layout.size(first.llvm_type())),
        Op::FPTOSI | Op::FPTOUI | Op::SITOFP | Op::UITOFP => {
            Ordinary::Convert { from: lane(first), to: lane(value), is_signed: matches!(op, Op::FPTOSI | Op::SITOFP) }
        }
        Op::FREM => Ordinary::Remainder,
        Op::SHL | Op::LSHR => {
            Ordinary::Shift { value: value.llvm_type().shape().into(), cannot_wrap: instruction.cannot_wrap() }
        }
        Op::ADD | Op::SUB | Op::MUL if matches!(lane(value), Lane::Int(65..)) => Ordinary::Arithmetic(lane(value)),
        // It is described by two nodes.
        Op::CALL if matches!(kind, Kind::Store(_)) && instruction.intrinsic()? == "llvm.memmove" => {
            Ordinary::Move { to: lane(first), from: lane(value.operand(1)?), bytes: value.operand(2)?.number() }
        }
        Op::CALL if instruction.assembly_flags()?.0.contains("~{memory}") => Ordinary::Clobber,
        _ => return None,
    })
}

/// Whether it holds a vector of bits, or one whose missing padding shifts what follows.
fn has_odd_vector(ty: Type, is_inside: bool) -> bool {
    match ty.shape() {
        Shape::Vector(lane, count) => has_odd_width(lane) || is_inside && !count.is_power_of_two(),
        Shape::Array(element, _) => has_odd_vector(element, true),
        _ => (0..ty.parts()).any(|index| has_odd_vector(ty.part(index), true)),
    }
}

fn has_odd_width(ty: Type) -> bool {
    matches!(ty.shape(), Shape::Int(bits) if bits < 8 || !bits.is_power_of_two())
}

fn variable(variable: llvm::Variable, layout: &Layout, input: Input) -> Variable {
    let (value, ty) = (variable.value(), variable.content_type());
    let is_filled = variable.initial_value().is_some_and(|initial| !initial.is_zero() && !initial.is_undefined());
    let is_bit = ty.shape() == Shape::Int(1);
    let is_dynamic = lane(value) == Lane::Pointer(3) && variable.initial_value().is_none() && layout.size(ty) == 0;
    let users = if is_dynamic { value.users() } else { Vec::new() };
    let is_unusual = !is_bit && has_odd_width(ty)
        || is_filled && (is_bit || matches!(ty.shape(), Shape::Half | Shape::BFloat) || has_odd_vector(ty, false));
    let (name, is_private) = (value.name(), value.is_private());
    Variable {
        place: input.text.definition(&name).map(|start| input.text.place(start)),
        name,
        module: 0,
        is_dynamic,
        is_private,
        is_unusual,
        users: users.into_iter().map(|user| user.function().value().id()).collect(),
    }
}
