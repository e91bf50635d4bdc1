//! Kernels and device functions.

use super::{
    builder::{Cursor, argument_error},
    calls::Function,
    dialects,
    emit::{emit_once, invalid},
    flow::{exits::returned_type, flatten::flatten},
    kind::Kind,
    launch,
    module::{GpuModule, check_alignment},
    scope::Shape,
    symbol::Symbol,
    ty::TypeArgument,
};
use crate::ffi::mlir::{self, Ctx, Op};
use melior::ir::{Attribute, Block, BlockLike, RegionLike, Value, ValueLike};
use nvvm_model::{Error, ErrorKind, Registry, Result, plan::Plan, support::comma_list};

/// What a kernel and a device function share.
pub(super) struct Signature<'m, 'c> {
    pub module: &'m GpuModule<'c>,
    pub name: String,
    /// Each parameter's type and attributes.
    pub parameters: Vec<(String, String)>,
    pub results: Shape<'c>,
    attributes: Vec<(&'static str, String)>,
    /// The first mistake, which `body` reports.
    error: Option<Error>,
}

/// A kernel's signature and launch bounds. [`body`](Self::body) finishes it.
#[must_use = "nothing is declared until `body` is called"]
pub struct KernelBuilder<'m, 'c>(pub(super) Signature<'m, 'c>);

/// A device function's signature. [`body`](Self::body) finishes it.
#[must_use = "nothing is declared until `body` is called"]
pub struct FunctionBuilder<'m, 'c>(pub(super) Signature<'m, 'c>);

impl<'c> GpuModule<'c> {
    /// Starts a kernel.
    pub fn kernel(&self, name: &str) -> KernelBuilder<'_, 'c> {
        KernelBuilder::new(self, name)
    }

    /// Starts a device function.
    pub fn function(&self, name: &str) -> FunctionBuilder<'_, 'c> {
        FunctionBuilder::new(self, name)
    }
}

impl<'m, 'c> Signature<'m, 'c> {
    fn new(module: &'m GpuModule<'c>, name: &str, attribute: (&'static str, &str)) -> Self {
        let attributes = vec![(attribute.0, attribute.1.into())];
        Self { module, name: name.into(), parameters: Vec::new(), results: Shape::default(), attributes, error: None }
    }

    pub fn check(&mut self, outcome: Result<()>) {
        self.error = self.error.take().or(outcome.err());
    }

    fn set(&mut self, name: &'static str, value: String) {
        self.attributes.retain(|(own, _)| *own != name);
        self.attributes.push((name, value));
    }

    /// Declares the function and fills it. On an error the module is left without it.
    fn finish(
        mut self,
        body: impl FnOnce(&Cursor<'c, 'm>, &[Value<'c, 'm>]) -> Result<Option<Value<'c, 'm>>>,
    ) -> Result<Op<'c, 'm>> {
        self.error.take().map_or(Ok(()), Err)?;
        let (module, location) = (self.module, self.module.location());
        let context = Ctx::new(module.builder().context());
        let argument = |(ty, _): &(String, String)| Ok((context.ty(ty).ok_or_else(|| invalid("type", ty))?, location));
        let arguments = self.parameters.iter().map(argument).collect::<Result<Vec<_>>>()?;
        let result = returned_type(context, &self.results);
        let types = comma_list(self.parameters.iter().map(|(ty, _)| ty));
        self.set("function_type", format!("!llvm.func<{} ({types})>", result.as_deref().unwrap_or("void")));
        if self.parameters.iter().any(|(_, attributes)| !attributes.is_empty()) {
            self.set(
                "arg_attrs",
                format!("[{}]", comma_list(self.parameters.iter().map(|(_, attributes)| format!("{{{attributes}}}")))),
            );
        }
        let function = module.declare(dialects::FUNCTION, &self.name, self.attributes)?;
        let entry = mlir::regions(function)[0].append_block(Block::new(&arguments));
        let values: Vec<Value> =
            (0..arguments.len()).filter_map(|index| entry.argument(index).ok().map(Value::from)).collect();
        let close = |returned: Option<Value<'c, 'm>>| {
            let given = returned.map(|value| value.r#type().to_string());
            let last = mlir::own_blocks(function).pop().unwrap_or(entry);
            if last.terminator().is_some() && (given.is_none() || given == result) {
                return Ok(());
            }
            if given != result {
                let [given, declared] = [&given, &result].map(|ty| ty.as_deref().unwrap_or("nothing"));
                return Err(argument_error(
                    format!("`{}` returns {given}, but declares {declared}", self.name),
                    "make `returns` and the body agree",
                ));
            }
            module.builder().at_ref(last, location).check_visible(returned.as_slice())?;
            let mut plan = Plan::with_inputs(Vec::from_iter(given));
            plan.push(dialects::RETURN, Vec::from_iter(0..plan.inputs), vec![], vec![]);
            emit_once(context, &plan, (last, None), location, returned.as_slice()).map(drop)
        };
        let builder = module.builder();
        builder.0.deferred.forget(&self.name);
        let outcome = launch::check(function, Some(builder.target())).and_then(|version| {
            let (state, nesting) = (&builder.0, &builder.0.nesting);
            let outer = (state.follows_convergent_op.take(), nesting.exits.take());
            let entered = nesting.enter(function, None, self.results.clone());
            let returned = body(&builder.at_ref(entry, location), &values);
            drop(entered);
            state.follows_convergent_op.set(outer.0);
            let exits = nesting.exits.replace(outer.1);
            returned.and_then(close)?;
            if exits > 0 {
                flatten(builder.context(), function, &mut module.trash.borrow_mut())?;
            }
            builder.0.launch_ptx.set(builder.0.launch_ptx.get().max(version));
            Ok(())
        });
        outcome.map(|()| function).inspect_err(|_| module.withdraw(function, &self.name))
    }
}

impl<'m, 'c> KernelBuilder<'m, 'c> {
    fn new(module: &'m GpuModule<'c>, name: &str) -> Self {
        Self(Signature::new(module, name, ("nvvm.kernel", "unit")))
    }

    /// Adds a parameter of kind `K`. A pointer is never marked `noalias`: another grid may write through it.
    pub fn param<K: Kind>(mut self) -> Self {
        self.0.parameters.push((K::TYPE.mlir(), String::new()));
        self
    }

    /// Adds a parameter of any LLVM type.
    pub fn param_of(mut self, ty: impl TypeArgument<'c, 'm>) -> Self {
        self.0.parameters.push((ty.in_context(self.0.module.builder()).to_string(), String::new()));
        self
    }

    /// Adds `bytes` that the launch passes by value and the kernel reads in place, through a generic
    /// pointer. A tensor map is 128 bytes aligned to 64.
    pub fn grid_constant(mut self, bytes: u32, align: u32) -> Self {
        self.0.check(check_alignment(&self.0.name, align));
        if !(1..=4096).contains(&bytes) {
            self.0.check(Err(argument_error(
                format!("a grid constant cannot have {bytes} bytes"),
                "it may have 1 to 4096",
            )));
        }
        let attributes =
            format!("llvm.align = {align} : i64, llvm.byval = !llvm.array<{bytes} x i8>, nvvm.grid_constant");
        self.0.parameters.push(("!llvm.ptr".into(), attributes));
        self
    }

    /// Every launch has exactly this many threads in a block: at most 1024 in all, and 64 in z.
    /// Replaces `max_threads`.
    pub fn threads(self, size: [u32; 3]) -> Self {
        self.block_size(launch::THREADS, size)
    }

    /// No launch has more threads in a block than this. Replaces `threads`.
    pub fn max_threads(self, size: [u32; 3]) -> Self {
        self.block_size(launch::MAX_THREADS, size)
    }

    fn block_size(mut self, bound: &'static str, size: [u32; 3]) -> Self {
        self.0.attributes.retain(|(name, _)| ![launch::THREADS, launch::MAX_THREADS].contains(name));
        self.bound(bound, &size)
    }

    /// Asks ptxas to leave room for this many blocks on a multiprocessor.
    pub fn min_blocks(self, blocks: u32) -> Self {
        self.bound(launch::MIN_BLOCKS, &[blocks])
    }

    /// Limits the registers of each thread.
    pub fn max_registers(self, registers: u32) -> Self {
        self.bound(launch::MAX_REGISTERS, &[registers])
    }

    fn bound(mut self, attribute: &'static str, value: &[u32]) -> Self {
        let numbers: Vec<i64> = value.iter().map(|number| i64::from(*number)).collect();
        self.0.check(launch::check_bound(attribute, &numbers, Some(self.0.module.builder().target())));
        let text = match value {
            [number] => format!("{number} : i32"),
            extents => format!("array<i32: {}>", comma_list(extents)),
        };
        self.0.set(attribute, text);
        self
    }

    /// Every launch has clusters of this many blocks: at most 16 in all, or 32 on sm_107. Needs sm_90.
    pub fn cluster(mut self, size: [u32; 3]) -> Self {
        let target = self.0.module.builder().target();
        if target.sm() < 90 {
            self.0.check(Err(Error::new(ErrorKind::Target, format!("{target} has no clusters"))
                .with_help("they need sm_90 or later")));
        }
        self.bound(launch::CLUSTER, &size)
    }

    /// Declares the kernel. `body` fills it, given a cursor and the parameters, and a return is added
    /// unless it ends in a terminator. On an error the module is left without the kernel.
    pub fn body(self, body: impl FnOnce(&Cursor<'c, 'm>, &[Value<'c, 'm>]) -> Result<()>) -> Result<()> {
        self.0.finish(|cursor, parameters| body(cursor, parameters).map(|()| None)).map(drop)
    }
}

impl<'m, 'c> FunctionBuilder<'m, 'c> {
    fn new(module: &'m GpuModule<'c>, name: &str) -> Self {
        Self(Signature::new(module, name, ("linkage", "#llvm.linkage<internal>")))
    }

    /// Adds a parameter of kind `K`.
    pub fn param<K: Kind>(self) -> Self {
        let ty = self.0.module.builder().type_of::<K>();
        self.param_of(ty)
    }

    /// Adds a parameter of any LLVM type.
    pub fn param_of(mut self, ty: impl TypeArgument<'c, 'm>) -> Self {
        self.0.parameters.push((ty.in_context(self.0.module.builder()).to_string(), String::new()));
        self
    }

    /// Gives it a result of kind `K`.
    pub fn returns<K: Kind>(self) -> Self {
        let ty = self.0.module.builder().type_of::<K>();
        self.returns_of(ty)
    }

    /// Gives it a result of any LLVM type.
    pub fn returns_of(mut self, ty: impl TypeArgument<'c, 'm>) -> Self {
        self.0.results.slots = vec![(ty.in_context(self.0.module.builder()), false)];
        self
    }

    /// Keeps LLVM from copying the function into its callers.
    pub fn never_inline(mut self) -> Self {
        self.0.set("no_inline", "unit".into());
        self
    }

    /// Declares and fills the function. `is_convergent` judges the result, which takes reading it back.
    pub(crate) fn finish(
        self,
        body: impl FnOnce(&Cursor<'c, 'm>, &[Value<'c, 'm>]) -> Result<Option<Value<'c, 'm>>>,
        is_convergent: impl FnOnce(Op<'c, 'm>, &Registry) -> bool,
    ) -> Result<Function> {
        let module = self.0.module;
        let result = returned_type(Ctx::new(module.builder().context()), &self.0.results);
        let parameters = self.0.parameters.iter().map(|(ty, _)| ty.clone()).collect();
        let function = self.0.finish(body)?;
        let convergent = is_convergent(function, &module.registry);
        if convergent {
            mlir::set_attribute(function, "convergent", Attribute::unit(module.builder().context()));
        }
        Ok(Function { symbol: Symbol::of(function, module.builder()), parameters, result, convergent })
    }
}
