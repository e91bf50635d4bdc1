//! Makes programs from a seed.

mod catalogue;
mod flow;
mod leaves;

pub use catalogue::Catalogue;

use super::{
    ast::{Cell, FunctionKind, Helper, Program, Statement, VARIABLES, Value, needs_every_lane, walk},
    random::Random,
};
use nvvm_model::{Error, ErrorKind, Result};

struct Maker<'a> {
    catalogue: &'a Catalogue,
    random: Random,
    program: Program,
    /// How many of the program's variants may be drawn. The rest are waits for those.
    palette: usize,
    /// For each helper, whether only a whole warp may call it.
    needs_every_lane: Vec<bool>,
    /// How many more statements may start nested ones.
    budget: usize,
}

/// What may be written at some point of a function.
#[derive(Clone, Copy, Default)]
struct Place {
    /// Every lane gets here, or none.
    together: bool,
    /// Inside an `scf` op, or between an op and its wait: no branch may leave.
    enclosed: bool,
    structured: bool,
    /// Inside a loop: whether some lanes may leave it before others.
    breaks_apart: Option<bool>,
    /// Nothing later in the function needs every lane.
    returns_apart: bool,
    in_kernel: bool,
    /// An op here should be convergent if any is, and need no instruction beside it.
    wants_lone_op: bool,
    depth: usize,
}

impl Catalogue {
    /// The program with this number.
    pub fn program(&self, number: u64) -> Result<Program> {
        let mut random = Random::new(self.seed(), number);
        let (target, variants) = self.palette(number, &mut random).ok_or_else(|| {
            Error::new(ErrorKind::Argument, "there is nothing to make programs from")
                .with_help("the definitions need at least one op and one target")
        })?;
        let palette = variants.len();
        let program = Program { target, variants, helpers: Vec::new(), kernel: Vec::new() };
        let mut maker = Maker { catalogue: self, random, program, palette, needs_every_lane: Vec::new(), budget: 0 };
        for _ in 0..maker.random.among([0, 0, 1, 1, 2]) {
            maker.add_helper();
        }
        maker.add_kernel();
        maker.program.tidy();
        Ok(maker.program)
    }
}

impl Maker<'_> {
    fn body(&mut self, in_kernel: bool, length: usize) -> Vec<Statement> {
        let together = in_kernel || !self.random.one_in(3);
        let mut place = Place { together, returns_apart: !together, in_kernel, ..Place::default() };
        let mut body = Vec::new();
        for _ in 0..length {
            body.extend(self.statements(place));
            if self.random.one_in(6) {
                (place.together, place.returns_apart) = (false, true);
            }
        }
        body
    }

    fn add_helper(&mut self) {
        self.budget = self.random.below(3);
        let length = self.random.below(3);
        let mut body = self.body(false, length);
        // A helper that is little more than one op is the likeliest to be copied.
        let first = Place { together: true, ..Place::default() };
        body.splice(..0, self.op_into(first, Some(0)));
        let needs = |statement: &&Statement| match statement {
            Statement::Call { helper, .. } => self.needs_every_lane[*helper],
            _ => statement.ops().iter().any(|op| needs_every_lane(&self.program.variants[op.variant])),
        };
        let needs = walk(&body).iter().any(needs);
        self.needs_every_lane.push(needs);
        let kind = self.random.among([FunctionKind::Llvm, FunctionKind::Func]);
        self.program.helpers.push(Helper { kind, may_inline: !self.random.one_in(3), body });
    }

    fn add_kernel(&mut self) {
        self.budget = 2 + self.random.below(6);
        let length = 1 + self.random.below(4);
        self.program.kernel = self.body(true, length);
        // What a variable holds at the end must not always count, or no result could sink or go.
        for index in 0..VARIABLES {
            if !self.random.one_in(3) {
                let cell = Cell { shared: false, index, volatile: true };
                self.program.kernel.push(Statement::Store { cell, value: Value::Variable(index) });
            }
        }
    }
}
