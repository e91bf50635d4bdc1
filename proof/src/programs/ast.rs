//! A program, as data. Every value that it computes with is an `i32`.

use nvvm_model::{
    EffectSet, Target,
    op::{Form, Ty, Variant},
};

/// How many variables each function has.
pub const VARIABLES: usize = 3;
/// How many integers the kernel is launched with. Each is small enough to count a loop.
pub const PARAMETERS: usize = 3;
/// How many words of each memory a lane owns.
pub const CELLS: usize = 3;

#[derive(Clone, Debug)]
pub struct Program {
    pub target: Target,
    /// The ops that the statements refer to by index.
    pub variants: Vec<Variant>,
    /// Each may call only those before it.
    pub helpers: Vec<Helper>,
    /// Its variables start as the lane's number and the first two parameters.
    pub kernel: Block,
}

/// A device function. Its variables start as its argument, the lane's number and the second
/// parameter, and it returns the first of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Helper {
    pub kind: FunctionKind,
    pub may_inline: bool,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FunctionKind {
    /// `llvm.func`
    Llvm,
    /// `func.func`
    Func,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Compute {
        to: usize,
        operator: Operator,
        left: Value,
        right: Value,
    },
    Load {
        to: usize,
        cell: Cell,
    },
    Store {
        cell: Cell,
        value: Value,
    },
    Op(OpUse),
    /// An op whose results pass through its wait before they are used.
    Async {
        start: OpUse,
        meanwhile: Block,
        wait: OpUse,
    },
    Call {
        to: usize,
        helper: usize,
        argument: Value,
    },
    /// `leave` is what the first arm does at its end.
    If {
        style: Style,
        test: Test,
        then: Block,
        leave: Option<Leave>,
        otherwise: Block,
    },
    /// Runs `head`, stops if `body` has run so many times, runs `body`, and starts again.
    /// Where `times` can differ between lanes, only its low two bits count.
    Loop {
        style: Style,
        times: Value,
        head: Block,
        body: Block,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Constant(u32),
    Lane,
    Parameter(usize),
    /// How many rounds the innermost loop has finished; 0 outside any.
    Counter,
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Xor,
    Multiply,
}

/// One of the lane's own words of memory, and how it is accessed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// In shared memory, and otherwise in global memory.
    pub shared: bool,
    pub index: usize,
    pub volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    pub relation: Relation,
    pub left: Value,
    pub right: Value,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// Less than, unsigned.
    Below,
    Equal,
    /// Some bit is set in both.
    Overlaps,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Blocks and branches.
    Plain,
    /// The `scf` dialect. All that is inside is structured too, and does not leave early.
    Structured,
    /// Like `Plain`, but a loop keeps its counter in volatile memory, as one that polls a flag
    /// does. That leaves no arithmetic before its back edge.
    Polled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leave {
    Break,
    Return,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpUse {
    /// An index into [`Program::variants`].
    pub variant: usize,
    /// One for each of [`operand_types`].
    pub operands: Vec<Operand>,
    pub result: Option<Taken>,
    pub spelling: Spelling,
}

/// How an op is written in bare IR. Guarded IR always has it as the builders do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spelling {
    Built,
    /// In the unsound form that its definition `replaces`, if it has one.
    Replaced,
    /// If it is assembly, with no side effects and no clobber.
    Unflagged,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// A value that the function loads at its start, so that the compiler knows nothing of it.
    /// Inputs with different numbers are different values.
    Input(usize),
    /// A value cut or widened to an integer type, or its bits as an `f32`.
    Value(Value),
    Constant(i64),
    /// For a wait, the result at this index of the op that it waits for.
    Pending(usize),
}

/// Puts up to 32 bits of one of an op's results in a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Taken {
    pub to: usize,
    pub result: usize,
    /// Which member of a struct, or which word of anything else.
    pub part: usize,
}

impl Value {
    /// Whether lanes that run together always agree on it.
    pub fn is_uniform(self) -> bool {
        !matches!(self, Self::Lane | Self::Variable(_))
    }
}

impl Test {
    pub fn is_uniform(self) -> bool {
        self.left.is_uniform() && self.right.is_uniform()
    }
}

impl Statement {
    /// The blocks directly inside it.
    pub fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::Async { meanwhile, .. } => vec![meanwhile],
            Self::If { then: first, otherwise: second, .. } | Self::Loop { head: first, body: second, .. } => {
                vec![first, second]
            }
            _ => Vec::new(),
        }
    }

    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Self::Async { meanwhile, .. } => vec![meanwhile],
            Self::If { then: first, otherwise: second, .. } | Self::Loop { head: first, body: second, .. } => {
                vec![first, second]
            }
            _ => Vec::new(),
        }
    }

    /// The ops that it runs itself, leaving out those of its blocks.
    pub fn ops(&self) -> Vec<&OpUse> {
        match self {
            Self::Op(op) => vec![op],
            Self::Async { start, wait, .. } => vec![start, wait],
            _ => Vec::new(),
        }
    }

    pub fn ops_mut(&mut self) -> Vec<&mut OpUse> {
        match self {
            Self::Op(op) => vec![op],
            Self::Async { start, wait, .. } => vec![start, wait],
            _ => Vec::new(),
        }
    }

    /// The variables that it, or anything inside it, may set, in rising order.
    pub fn assigned(&self) -> Vec<usize> {
        let sets = |statement: &Self, variable: usize| match statement {
            Self::Compute { to, .. } | Self::Load { to, .. } | Self::Call { to, .. } => *to == variable,
            _ => statement.ops().iter().any(|op| op.result.is_some_and(|taken| taken.to == variable)),
        };
        let all = walk(std::slice::from_ref(self));
        (0..VARIABLES).filter(|variable| all.iter().any(|statement| sets(statement, *variable))).collect()
    }
}

/// Every statement of a block, at any depth.
pub fn walk(block: &[Statement]) -> Vec<&Statement> {
    let with_inner = |statement| {
        std::iter::once(statement).chain(Statement::blocks(statement).into_iter().flat_map(|inner| walk(inner)))
    };
    block.iter().flat_map(with_inner).collect()
}

/// Lets `change` alter every statement of a block, at any depth.
pub fn change_each(block: &mut Block, change: &mut dyn FnMut(&mut Statement)) {
    for statement in block {
        change(statement);
        statement.blocks_mut().into_iter().for_each(|inner| change_each(inner, change));
    }
}

impl Program {
    /// Every statement of every function.
    pub fn statements(&self) -> Vec<&Statement> {
        self.helpers.iter().map(|helper| &helper.body).chain([&self.kernel]).flat_map(|body| walk(body)).collect()
    }

    /// Drops the helpers and variants that nothing uses.
    pub fn tidy(&mut self) {
        for helper in (0..self.helpers.len()).rev() {
            let calls = |statement: &&Statement| matches!(statement, Statement::Call { helper: called, .. } if *called == helper);
            if !self.statements().iter().any(calls) {
                self.helpers.remove(helper);
                self.change_each(&mut |statement| {
                    if let Statement::Call { helper: called, .. } = statement {
                        *called -= usize::from(*called > helper);
                    }
                });
            }
        }
        let mut used: Vec<usize> =
            self.statements().into_iter().flat_map(Statement::ops).map(|op| op.variant).collect();
        used.sort_unstable();
        used.dedup();
        self.variants = used.iter().map(|index| self.variants[*index].clone()).collect();
        self.change_each(&mut |statement| {
            statement.ops_mut().into_iter().for_each(|op| op.variant = used.partition_point(|old| *old < op.variant));
        });
    }

    /// Lets `change` alter every statement of every function.
    pub fn change_each(&mut self, change: &mut dyn FnMut(&mut Statement)) {
        let bodies = self.helpers.iter_mut().map(|helper| &mut helper.body).chain([&mut self.kernel]);
        bodies.for_each(|body| change_each(body, change));
    }
}

/// The type of each value that a variant takes.
pub fn operand_types(variant: &Variant) -> Vec<Ty> {
    variant.fields().filter(|(field, _)| field.is_operand()).flat_map(|(_, value)| value.types()).copied().collect()
}

/// Whether LLVM may know what an op computes, and so rewrite it together with its neighbours. The
/// judge does not know, so such an op takes only inputs, and its results pass through memory.
pub fn is_known_to_llvm(variant: &Variant) -> bool {
    let is_assembly = variant.lowering().is_some_and(|lowering| matches!(lowering.form, Form::Asm { .. }));
    !is_assembly && variant.effects().is_pure()
}

/// Whether only a whole warp may run it. That goes for PTX's aligned instructions and its block
/// barriers. It also goes for any convergent op that a compiler may delete or merge, since the
/// judge cannot tell which of its uses are left.
pub fn needs_every_lane(variant: &Variant) -> bool {
    let effects = variant.effects();
    let is_aligned = variant.ptx().contains(".aligned") || effects.writes(nvvm_model::Resource::Barrier);
    effects.is_convergent() && !effects.contains(EffectSet::EXITS) && (is_aligned || effects.is_removable())
}
