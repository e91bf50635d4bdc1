//! Prints a program as MLIR.

mod flow;
mod ops;

pub use ops::replaced_form;

use super::{
    ast::{Block, Cell, FunctionKind, PARAMETERS, Program, Statement, VARIABLES, Value, walk},
    layout::{CELL_BYTES, COUNTERS_OFFSET, SCRATCH_BYTES},
};
use nvvm_model::{
    Result,
    plan::{BLOCK_TAG, CONVERGENCE_MARKER},
    support::comma_list,
};
use std::{collections::HashMap, fmt::Write};

const GLOBAL: &str = "!llvm.ptr<1>";
const SHARED: &str = "!llvm.ptr<3>";
/// Some ops are refused in a kernel that does not say how large its blocks are.
const KERNEL_ATTRIBUTES: &str = "nvvm.kernel, nvvm.maxntid = array<i32: 128, 1, 1>, nvvm.minctasm = 1 : i32";

/// How much protection the IR brings with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dress {
    /// None, as another compiler would write it.
    Bare,
    /// What the builders add. They write every helper as an `llvm.func`.
    Guarded,
    /// None, and it is the twin of a program of values, as LLVM IR.
    Twin,
}

/// The declarations that some functions need, and then those functions.
pub fn module_body(functions: String) -> String {
    if functions.contains(CONVERGENCE_MARKER) {
        format!("llvm.func @{CONVERGENCE_MARKER}()\n{functions}")
    } else {
        functions
    }
}

impl Program {
    /// The kernel, named `name`, after its helpers.
    pub fn mlir(&self, name: &str, dress: Dress) -> Result<String> {
        let mut text = String::new();
        for (index, helper) in self.helpers.iter().enumerate() {
            let mut function = Function::new(self, name, dress, Some(index));
            function.variables = ["%argument", "%lane", "%p1"].map(String::from);
            let opening = if function.kind == FunctionKind::Func { "func.func private" } else { "llvm.func internal" };
            let flags = [("no_inline", !helper.may_inline), ("convergent", function.marks_convergent(index))];
            let flags = comma_list(flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag));
            let parameters = comma_list(passed_on().map(|(name, ty)| format!("{name}: {ty}")));
            let body = function.finish(&helper.body)?;
            let _ = write!(
                text,
                "{opening} @{name}_{index}(%argument: i32, {parameters}) -> i32 attributes {{{flags}}} {{\n{body}}}\n"
            );
        }
        let mut function = Function::new(self, name, dress, None);
        function.variables = ["%lane", "%p0", "%p1"].map(String::from);
        function.start += "  %lane = llvm.call_intrinsic \"llvm.nvvm.read.ptx.sreg.laneid\"() : () -> i32\n";
        for (buffer, ty, bytes) in
            [("scratch", GLOBAL, SCRATCH_BYTES), ("global", GLOBAL, CELL_BYTES), ("shared", SHARED, CELL_BYTES)]
        {
            let _ = writeln!(
                function.start,
                "  %{buffer} = llvm.getelementptr %all_{buffer}[%lane] : ({ty}, i32) -> {ty}, !llvm.array<{bytes} x i8>"
            );
        }
        let integers = comma_list((0..PARAMETERS).map(|index| format!("%p{index}: i32")));
        let body = function.finish(&self.kernel)?;
        let _ = write!(
            text,
            "llvm.func @{name}(%inputs: {GLOBAL}, %all_scratch: {GLOBAL}, %all_global: {GLOBAL}, %all_shared: {SHARED}, \
             {integers})\n    attributes {{{KERNEL_ATTRIBUTES}}} {{\n{body}}}\n"
        );
        Ok(text)
    }

    fn holds_convergent_op(&self, helper: usize) -> bool {
        walk(&self.helpers[helper].body).iter().any(|statement| match statement {
            Statement::Call { helper, .. } => self.holds_convergent_op(*helper),
            _ => statement.ops().iter().any(|op| self.variants[op.variant].effects().is_convergent()),
        })
    }
}

/// The names and types of what every helper is handed.
fn passed_on() -> impl Iterator<Item = (String, &'static str)> {
    let named = [("%inputs", GLOBAL), ("%scratch", GLOBAL), ("%global", GLOBAL), ("%shared", SHARED), ("%lane", "i32")];
    let integers = (0..PARAMETERS).map(|index| (format!("%p{index}"), "i32"));
    named.into_iter().map(|(name, ty)| (name.to_string(), ty)).chain(integers)
}

struct Function<'a> {
    program: &'a Program,
    kernel_name: &'a str,
    dress: Dress,
    kind: FunctionKind,
    helper: Option<usize>,
    /// How many polled loops it has so far.
    polled_loops: usize,
    /// The lines that open the function: constants, addresses and inputs.
    start: String,
    /// The name of each value in `start`, by what it is.
    hoisted: HashMap<String, String>,
    text: String,
    names: usize,
    /// The number of the block being written.
    block: usize,
    /// The SSA value that each variable holds just now.
    variables: [String; VARIABLES],
    counter: Option<String>,
    /// The label after the innermost loop, and the variables that it takes.
    loop_end: Option<(String, Vec<usize>)>,
}

impl<'a> Function<'a> {
    fn new(program: &'a Program, kernel_name: &'a str, dress: Dress, helper: Option<usize>) -> Self {
        let mut function = Self {
            program,
            kernel_name,
            dress,
            kind: FunctionKind::Llvm,
            helper,
            polled_loops: 0,
            start: String::new(),
            hoisted: HashMap::new(),
            text: String::new(),
            names: 0,
            block: 0,
            variables: Default::default(),
            counter: None,
            loop_end: None,
        };
        function.kind = helper.map_or(FunctionKind::Llvm, |helper| function.kind_of(helper));
        function
    }

    fn kind_of(&self, helper: usize) -> FunctionKind {
        if self.dress == Dress::Guarded { FunctionKind::Llvm } else { self.program.helpers[helper].kind }
    }

    fn marks_convergent(&self, helper: usize) -> bool {
        self.dress == Dress::Guarded && self.program.holds_convergent_op(helper)
    }

    /// What the builders would put on an op here, to keep its block apart from a look-alike.
    fn block_tag(&self) -> Option<String> {
        (self.dress == Dress::Guarded && self.block > 0).then(|| format!("{} : i64", self.block))
    }

    fn finish(mut self, body: &Block) -> Result<String> {
        self.block(body)?;
        self.leave_function();
        Ok(self.start + &self.text)
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, text: &str) {
        self.block += usize::from(text.starts_with(['^', '}']) || text.ends_with('{'));
        let _ = writeln!(self.text, "{}{text}", if text.starts_with('^') { "" } else { "  " });
    }

    fn define(&mut self, op: &str) -> String {
        let name = self.fresh("%v");
        self.line(&format!("{name} = {op}"));
        name
    }

    /// Defines a value at the function's start, once.
    fn hoist(&mut self, op: String) -> String {
        if let Some(name) = self.hoisted.get(&op) {
            return name.clone();
        }
        let name = self.fresh("%v");
        let _ = writeln!(self.start, "  {name} = {op}");
        self.hoisted.insert(op, name.clone());
        name
    }

    fn value(&mut self, value: Value) -> String {
        match value {
            Value::Constant(constant) => self.hoist(format!("llvm.mlir.constant({constant} : i32) : i32")),
            Value::Lane => "%lane".into(),
            Value::Parameter(index) => format!("%p{index}"),
            Value::Counter => self.counter.clone().unwrap_or_else(|| self.value(Value::Constant(0))),
            Value::Variable(index) => self.variables[index].clone(),
        }
    }

    fn address(&mut self, base: &str, ty: &str, offset: usize) -> String {
        match offset {
            0 => base.into(),
            _ => self.hoist(format!("llvm.getelementptr {base}[{offset}] : ({ty}) -> {ty}, i8")),
        }
    }

    /// The address of a word that no other loop of any function uses.
    fn counter_slot(&mut self) -> String {
        self.polled_loops += 1;
        let slot = self.polled_loops * (self.program.helpers.len() + 1) + self.helper.map_or(0, |helper| helper + 1);
        self.address("%scratch", GLOBAL, COUNTERS_OFFSET + 4 * slot)
    }

    /// The keyword that an access to a cell needs, its address, and the type of that.
    fn cell(&mut self, cell: Cell) -> (&'static str, String, &'static str) {
        let (base, ty) = if cell.shared { ("%shared", SHARED) } else { ("%global", GLOBAL) };
        (if cell.volatile { "volatile " } else { "" }, self.address(base, ty, 4 * cell.index), ty)
    }

    fn call(&mut self, helper: usize, argument: Value) -> String {
        let dialect = if self.kind_of(helper) == FunctionKind::Func { "func" } else { "llvm" };
        let tag = self.block_tag().map_or(String::new(), |number| format!(", {BLOCK_TAG} = {number}"));
        // The builders also mark a call that follows a convergent op, and any of these may.
        let mark = if self.dress == Dress::Guarded { format!(" {{convergent{tag}}}") } else { String::new() };
        let (names, types) = (comma_list(passed_on().map(|(name, _)| name)), comma_list(passed_on().map(|(_, ty)| ty)));
        let (kernel, argument) = (self.kernel_name, self.value(argument));
        self.define(&format!("{dialect}.call @{kernel}_{helper}({argument}, {names}){mark} : (i32, {types}) -> i32"))
    }

    fn leave_function(&mut self) {
        let dialect = if self.kind == FunctionKind::Func { "func" } else { "llvm" };
        let result = if self.helper.is_some() { format!(" {} : i32", self.variables[0]) } else { String::new() };
        self.line(&format!("{dialect}.return{result}"));
    }
}
