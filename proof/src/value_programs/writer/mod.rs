//! Writes a program's lines. Recipes draw their operands from it, and hand it their results.

mod operands;
mod places;
mod results;
mod step;

pub use places::{Pointer, Space};
pub use step::{Kind, Recipe, Step};

use super::{
    case::{NOT_TWIN, TARGET, TWIN},
    ty::{BIT, THREAD, Ty, Value},
};
use fastrand::Rng;
use nvvm_model::{Target, support::comma_list};
use operands::{Offer, Palette};
use std::fmt::Write;

/// Which of the program and its twin get a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Both,
    Program,
    Twin,
}

pub struct Writer {
    /// That of the step at hand.
    pub random: Rng,
    pub target: Target,
    palette: Palette,
    side: Side,
    /// The variables and helpers before the kernel.
    declarations: String,
    text: String,
    /// The values in scope that later steps may use.
    offers: Vec<Offer>,
    /// The spaces in which the threads have memory of their own so far.
    places: Vec<Space>,
    names: u32,
    shown_bytes: u32,
}

impl Writer {
    pub fn program(seed: u64, target: Target, steps: &[Step]) -> String {
        let mut random = Rng::with_seed(seed);
        let (palette, promise) = (Palette::new(&mut random), if random.bool() { " {llvm.noalias}" } else { "" });
        let (declarations, text, offers, places) = Default::default();
        let mut writer = Self {
            random,
            target,
            palette,
            side: Side::Both,
            declarations,
            text,
            offers,
            places,
            names: 0,
            shown_bytes: 0,
        };
        writer.scope(steps, &[], |_| ());
        writer.show_places();
        let body = std::mem::take(&mut writer.text);
        writer.on(Side::Program, |w| {
            w.line("%index = gpu.thread_id x\n%thread = arith.index_castui %index : index to i32")
        });
        writer.on(Side::Twin, |w| w.line("%thread = llvm.call @thread() : () -> i32"));
        writer.start_places();
        let Self { declarations, text, .. } = writer;
        let head = format!("llvm.func @program(%in: !llvm.ptr<1>{promise}, %out: !llvm.ptr<1>{promise})");
        format!("{TARGET}{target}\n{declarations}{head} attributes {{nvvm.kernel}} {{\n{text}{body}  llvm.return\n}}\n")
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())]
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.random.u32(..chances) == 0
    }

    fn marked(&self, text: &str, indent: &str) -> String {
        let (start, end) = match self.side {
            Side::Both => ("", ""),
            Side::Program => ("", NOT_TWIN),
            Side::Twin => (TWIN, ""),
        };
        text.lines().flat_map(|line| [indent, start, line, end, "\n"]).collect()
    }

    pub fn line(&mut self, text: impl AsRef<str>) {
        self.text += &self.marked(text.as_ref(), "  ");
    }

    /// Puts a variable or a function before the kernel.
    pub fn declare(&mut self, text: &str) {
        self.declarations += &self.marked(text, "");
    }

    /// A new value, which the caller must define.
    pub fn fresh(&mut self, ty: Ty) -> Value {
        self.names += 1;
        Value { number: self.names, ty }
    }

    /// A new symbol.
    pub fn symbol(&mut self, what: &str) -> String {
        format!("@program_{what}{}", self.fresh(BIT).number)
    }

    pub fn define(&mut self, ty: Ty, op: impl AsRef<str>) -> Value {
        let value = self.fresh(ty);
        self.line(format!("{value} = {}", op.as_ref()));
        value
    }

    /// Defines a value of a type that no step can take, such as `index`, and gives its name.
    pub fn define_other(&mut self, op: impl AsRef<str>) -> String {
        self.define(BIT, op).to_string()
    }

    /// An op with no attributes. A name that starts with `@` is that of an intrinsic.
    pub fn apply(&mut self, name: &str, operands: &[Value], ty: Ty) -> Value {
        let signature =
            format!("({}) : ({}) -> {ty}", comma_list(operands), comma_list(operands.iter().map(|one| one.ty)));
        match name.strip_prefix('@') {
            Some(name) => self.define(ty, format!("llvm.call_intrinsic \"llvm.{name}\"{signature}")),
            None => self.define(ty, format!("\"{name}\"{signature}")),
        }
    }

    pub fn binary(&mut self, name: &str, a: Value, b: Value) -> Value {
        self.apply(name, &[a, b], a.ty)
    }

    /// The same with a constant integer on the right.
    pub fn with_number(&mut self, name: &str, a: Value, number: i128) -> Value {
        let b = self.integer(a.ty, number);
        self.binary(name, a, b)
    }

    pub fn compare(&mut self, test: &str, a: Value, b: Value) -> Value {
        let op = if a.ty.is_float() { "cmpf" } else { "cmpi" };
        self.define(a.ty.of_ints(1), format!("arith.{op} {test}, {a}, {b} : {}", a.ty))
    }

    pub fn compare_with(&mut self, test: &str, a: Value, number: i128) -> Value {
        let b = self.integer(a.ty, number);
        self.compare(test, a, b)
    }

    pub fn select(&mut self, test: Value, then: Value, otherwise: Value) -> Value {
        self.apply("arith.select", &[test, then, otherwise], then.ty)
    }

    /// Cuts or extends an integer.
    pub fn resize(&mut self, value: Value, bits: u32, is_signed: bool) -> Value {
        let op = match bits.cmp(&value.ty.bits()) {
            std::cmp::Ordering::Equal => return value,
            std::cmp::Ordering::Less => "arith.trunci",
            _ if is_signed => "arith.extsi",
            _ => "arith.extui",
        };
        self.apply(op, &[value], value.ty.of_ints(bits))
    }

    pub fn on<T>(&mut self, side: Side, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.side, side);
        let outcome = write(self);
        self.side = outer;
        outcome
    }

    /// One value, which the program and its twin work out each in its own way. Neither may draw an operand.
    pub fn either(&mut self, own: impl FnOnce(&mut Self) -> Value, twin: impl FnOnce(&mut Self) -> Value) -> Value {
        let value = self.on(Side::Program, own);
        self.on(Side::Twin, |w| {
            let (other, ty) = (twin(w), value.ty);
            w.line(format!("{value} = builtin.unrealized_conversion_cast {other} : {ty} to {ty}"));
        });
        value
    }

    /// An op that LLVM gets wrong on the host too. There the twin takes `exact` in its place.
    pub fn mended(&mut self, op: impl Fn(&mut Self) -> Value, exact: impl FnOnce(&mut Self) -> Value) -> Value {
        self.either(&op, |w| w.on_host_or(exact, &op))
    }

    /// For a twin: `exact` on the host, and `own` on a GPU.
    pub fn on_host_or(
        &mut self,
        exact: impl FnOnce(&mut Self) -> Value,
        own: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (on_host, exact, own) = (self.define(BIT, "llvm.call @on_host() : () -> i1"), exact(self), own(self));
        self.select(on_host, exact, own)
    }

    /// Writes steps that see `given` too, and shows the values that nothing used. `end` may still use them.
    pub fn scope<T>(&mut self, steps: &[Step], given: &[Value], end: impl FnOnce(&mut Self) -> T) -> T {
        let outside = self.offers.len();
        given.iter().for_each(|value| self.offer(*value, true));
        let own = self.random.clone();
        for step in steps {
            self.random = Rng::with_seed(step.seed);
            step.recipe.write(self, &step.inner);
        }
        self.random = own;
        let outcome = end(self);
        let unused = Vec::from_iter(self.offers.drain(outside..).filter(|offer| !offer.is_used));
        unused.into_iter().for_each(|offer| self.show(offer.value, false));
        outcome
    }

    /// Writes a function that sees only its parameters, and gives its text and the arguments that it needs besides.
    pub fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, String, Vec<(String, String)>) {
        let outer = (std::mem::take(&mut self.text), std::mem::take(&mut self.offers));
        let outcome = write(self);
        let body = std::mem::replace(&mut self.text, outer.0);
        self.offers = outer.1;
        let pointers = [Pointer::inputs(), Pointer::results()].into_iter().chain(Space::OWN.map(Pointer::own));
        let mut known = Vec::from_iter(pointers.map(|pointer| (pointer.name.clone(), pointer.ty())));
        known.push((THREAD.to_string(), THREAD.ty.to_string()));
        known.retain(|(name, _)| body.contains(name));
        (outcome, body, known)
    }

    /// Puts a helper before the kernel. Its body is marked for the twin already.
    pub fn declare_helper(&mut self, head: &str, body: &str) {
        let _ = write!(self.declarations, "{head} {{\n{body}}}\n");
    }
}
