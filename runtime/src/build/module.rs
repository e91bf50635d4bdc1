//! A module of kernels for one target.

use super::{
    builder::{self, Builder, Cursor, argument_error},
    dialects, emit,
    kind::{Kind, Ptr, Shared},
    symbol::Symbol,
    value::Typed,
};
use crate::ffi::{
    Trash,
    mlir::{self, Op},
};
use melior::{
    Context,
    ir::{Block, BlockLike, Location, Module, RegionLike, operation::OperationLike},
};
use nvvm_model::{
    Error, ErrorKind, Registry, Result, Target,
    pipeline::target_attribute,
    plan::{Plan, quote},
};
use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    fmt,
    sync::atomic::{AtomicU64, Ordering},
};

/// ptxas refuses a kernel with more static shared memory than this.
const STATIC_SHARED_BYTES: u32 = 48 << 10;

/// A `gpu.module` for one target, inside a melior module.
pub struct GpuModule<'c> {
    module: Module<'c>,
    builder: Builder<'c>,
    pub(crate) registry: Registry,
    names: RefCell<HashSet<String>>,
    location: Cell<Location<'c>>,
    /// The ops that flattening has replaced. A caller's values borrow the module, so they end first.
    pub(super) trash: RefCell<Trash>,
}

/// A buffer in shared memory. [`Cursor::address_of`] gives a pointer to it.
#[derive(Clone, Debug)]
pub struct SharedMemory {
    symbol: Symbol,
}

impl<'c> GpuModule<'c> {
    /// An empty module. It registers and loads in `context` the dialects that kernels use.
    pub fn new(context: &'c Context, registry: &Registry, target: Target) -> Result<Self> {
        registry.platform()?.gpu(target)?;
        builder::prepare_context(context);
        static MODULES: AtomicU64 = AtomicU64::new(0);
        let (location, builder) = (Location::unknown(context), Builder::new(context, target));
        builder.0.module.set(Some(MODULES.fetch_add(1, Ordering::Relaxed)));
        Ok(Self {
            module: with_gpu_module(location, target)?,
            builder,
            registry: registry.clone(),
            names: RefCell::default(),
            location: Cell::new(location),
            trash: RefCell::default(),
        })
    }

    /// The builder that its functions use.
    pub fn builder(&self) -> &Builder<'c> {
        &self.builder
    }

    /// The melior module.
    pub fn module(&self) -> &Module<'c> {
        &self.module
    }

    /// The melior module, for a `PassManager`.
    pub fn module_mut(&mut self) -> &mut Module<'c> {
        &mut self.module
    }

    /// Sets the location of what is declared from now on.
    pub fn set_location(&self, location: Location<'c>) {
        self.location.set(location);
    }

    /// Like [`set_location`](Self::set_location), from a file's name, and a line and a column counted from 1.
    pub fn set_source(&self, file: &str, line: u32, column: u32) {
        self.set_location(self.builder.source_location(file, line, column));
    }

    pub(super) fn location(&self) -> Location<'c> {
        self.location.get()
    }

    /// Declares `bytes` of shared memory. One kernel may use 48 KiB of such buffers in all.
    pub fn shared_memory(&self, name: &str, bytes: u32, align: u32) -> Result<SharedMemory> {
        if !(1..=STATIC_SHARED_BYTES).contains(&bytes) {
            return Err(argument_error(
                format!("`{name}` cannot have {bytes} bytes"),
                "static shared memory has 1 to 49152 bytes; use `dynamic_shared_memory` for more",
            ));
        }
        self.declare_shared(name, bytes, align, "internal")
    }

    /// Declares the shared memory whose size the launch gives.
    pub fn dynamic_shared_memory(&self, name: &str, align: u32) -> Result<SharedMemory> {
        self.declare_shared(name, 0, align, "external")
    }

    fn declare_shared(&self, name: &str, bytes: u32, align: u32, linkage: &str) -> Result<SharedMemory> {
        check_alignment(name, align)?;
        let attributes = vec![
            ("global_type", format!("!llvm.array<{bytes} x i8>")),
            ("linkage", format!("#llvm.linkage<{linkage}>")),
            ("addr_space", "3 : i32".into()),
            ("alignment", format!("{align} : i64")),
        ];
        self.declare("llvm.mlir.global", name, attributes)
            .map(|op| SharedMemory { symbol: Symbol::of(op, &self.builder) })
    }

    pub(super) fn declare(&self, op: &str, name: &str, mut attributes: Vec<(&str, String)>) -> Result<Op<'c, '_>> {
        let is_identifier = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && name.starts_with(|c: char| !c.is_ascii_digit());
        if !is_identifier || name == "_" {
            return Err(argument_error(
                format!("{name:?} cannot name anything in PTX"),
                "use letters, digits and `_`, and do not start with a digit",
            ));
        }
        if self.names.borrow().contains(name) {
            return Err(argument_error(
                format!("the module already has something named `{name}`"),
                "choose another name",
            ));
        }
        let body = self.module.body().first_operation().filter(|op| op.region_count() == 1);
        let body = body.ok_or_else(|| Error::new(ErrorKind::Ir, "a pass has removed the `gpu.module`"))?;
        attributes.push(("sym_name", quote(name)));
        let declared = emit::declare(body, false, op, self.location(), &attributes)?;
        self.names.borrow_mut().insert(name.into());
        Ok(declared)
    }

    /// Takes a declaration out again. It is never freed, since the caller may still hold its values.
    pub(super) fn withdraw(&self, declared: Op, name: &str) {
        mlir::detach(declared);
        self.names.borrow_mut().remove(name);
    }
}

pub(super) fn check_alignment(name: &str, align: u32) -> Result<()> {
    if align.is_power_of_two() {
        Ok(())
    } else {
        Err(argument_error(format!("`{name}` cannot be aligned to {align}"), "an alignment is a power of two"))
    }
}

impl fmt::Debug for GpuModule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GpuModule").field("target", &self.builder.target()).finish_non_exhaustive()
    }
}

/// The module as MLIR text.
impl fmt::Display for GpuModule<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.module.as_operation().fmt(f)
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// A pointer to the start of a buffer of this module.
    pub fn address_of(&self, memory: &SharedMemory) -> Result<Typed<'c, 'a, Ptr<Shared>>> {
        self.check_declared(&memory.symbol)?;
        let symbol = vec![("global_name", format!("@{}", memory.symbol.name))];
        let address =
            |plan: &mut Plan, _: &[_]| Ok(vec![plan.value("llvm.mlir.addressof", &[], symbol, Ptr::<Shared>::TYPE)]);
        self.planned(&[], address).map(|values| Typed::new(values[0]))
    }
}

/// A module that holds one empty `gpu.module` for `target`.
pub fn with_gpu_module<'c>(location: Location<'c>, target: Target) -> Result<Module<'c>> {
    let module = Module::new(location);
    let attributes = [("sym_name", "\"kernels\"".into()), ("targets", format!("[{}]", target_attribute(target)))];
    let gpu_module = emit::declare(module.as_operation(), false, dialects::GPU_MODULE, location, &attributes)?;
    mlir::regions(gpu_module)[0].append_block(Block::new(&[]));
    Ok(module)
}
