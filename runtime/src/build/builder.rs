//! The builder, and a place to build at.

use super::{
    alignment,
    checked::CheckedCall,
    demand::Deferred,
    emit::{self, emit_once},
    kind::{AddressSpace, Any, I64, Kind, Ptr, Shared},
    libdevice,
    scope::Nesting,
    value::{Input, Literal, Operand, Typed, type_of},
};
use crate::ffi::mlir::{self, Ctx, Op};
use melior::{
    Context,
    dialect::DialectRegistry,
    ir::{Block, BlockRef, Location, Module, Type, Value, ValueLike},
    utility,
};
use nvvm_model::{
    Error, ErrorKind, Fragment, MatrixDescriptor, PtxVersion, Result, Target,
    op::{Space, Ty, VersionWindow},
    plan::{Id, Plan, Source},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    cell::{Cell, RefCell},
    fmt,
    ops::Deref,
    rc::Rc,
};

/// A context with every dialect registered, and those that kernels use loaded.
pub fn context() -> Context {
    let context = Context::new_with_threading(false);
    prepare_context(&context);
    context
}

/// Loads what the builders and the passes need.
pub fn prepare_context(context: &Context) {
    let registry = DialectRegistry::new();
    utility::register_all_dialects(&registry);
    context.append_dialect_registry(&registry);
    for dialect in ["arith", "cf", "func", "gpu", "llvm", "nvvm", "scf"] {
        context.get_or_load_dialect(dialect);
    }
}

pub(super) struct State<'c> {
    pub context: &'c Context,
    pub target: Target,
    pub ptx: Cell<VersionWindow>,
    /// The version that the kernels' attributes and parameters need.
    pub launch_ptx: Cell<Option<PtxVersion>>,
    /// Whether the function that is being built has had a convergent op so far.
    pub follows_convergent_op: Cell<bool>,
    /// How many blocks have been given a number for their ops' tags.
    pub numbered_blocks: Cell<i64>,
    /// The functions from elsewhere whose tags `numbered_blocks` has been raised above.
    pub surveyed_functions: RefCell<FxHashSet<usize>>,
    pub nesting: Nesting<'c>,
    /// The number of the `GpuModule` that it belongs to.
    pub module: Cell<Option<u64>>,
    /// Whether an op with no other location gets that of the Rust line which builds it.
    pub tracks_callers: Cell<bool>,
    pub deferred: Deferred,
    /// The most that each register which has been read can hold, by the name of its MLIR op.
    pub register_limits: RefCell<FxHashMap<&'static str, i128>>,
    /// By the hash of their calls.
    pub checked_calls: RefCell<FxHashMap<u64, Vec<Rc<CheckedCall<'c>>>>>,
}

/// Builds ops for one target. It remembers each variant that it has checked, so keep one for a
/// whole module; clones share that memory.
#[derive(Clone)]
pub struct Builder<'c>(pub(super) Rc<State<'c>>);

impl<'c> Builder<'c> {
    /// A builder for `target`. It loads the dialects that it builds into the context.
    pub fn new(context: &'c Context, target: Target) -> Self {
        Ctx::new(context).load_dialects();
        Self(Rc::new(State {
            context,
            target,
            ptx: Cell::default(),
            launch_ptx: Cell::default(),
            follows_convergent_op: Cell::default(),
            numbered_blocks: Cell::default(),
            surveyed_functions: RefCell::default(),
            nesting: Nesting::default(),
            module: Cell::default(),
            tracks_callers: Cell::default(),
            deferred: Deferred::default(),
            register_limits: RefCell::default(),
            checked_calls: RefCell::default(),
        }))
    }

    /// A cursor that appends to `block`.
    pub fn at<'a>(&self, block: &'a Block<'c>, location: Location<'c>) -> Cursor<'c, 'a> {
        self.at_ref(mlir::block_ref(block), location)
    }

    /// Like [`at`](Self::at), for a block that a region owns.
    pub fn at_ref<'a>(&self, block: BlockRef<'c, 'a>, location: Location<'c>) -> Cursor<'c, 'a> {
        let (marker_declared, seen_block, tag) = Default::default();
        Cursor {
            builder: self.clone(),
            block,
            before: None,
            in_the_middle: false,
            location,
            marker_declared,
            seen_block,
            tag,
        }
    }

    /// The context.
    pub fn context(&self) -> &'c Context {
        self.0.context
    }

    /// The target.
    pub fn target(&self) -> Target {
        self.0.target
    }

    /// The PTX version that the ops built so far need; `None` before the first, unless the target fixes it.
    pub fn ptx_version(&self) -> Option<PtxVersion> {
        self.0.target.ptx().or(self.0.ptx.get().first().max(self.0.launch_ptx.get()))
    }

    /// The MLIR type of a kind.
    pub fn type_of<K: Kind>(&self) -> Type<'c> {
        self.parse_type(K::TYPE)
    }

    /// The MLIR type of one register of a fragment.
    pub fn register_type(&self, fragment: Fragment) -> Type<'c> {
        self.parse_type(fragment.register())
    }

    pub(super) fn parse_type(&self, ty: Ty) -> Type<'c> {
        Ctx::new(self.context()).ty(&ty.mlir()).unwrap_or_else(|| Type::none(self.context()))
    }

    /// Declares `@llvm.sideeffect`, which convergence guards call, and libdevice's functions, in each module that uses them.
    ///
    /// A cursor does this itself when its block is in a module. Call this before verifying IR
    /// whose blocks were filled first and attached later.
    pub fn declare_guards(&self, module: &mut Module<'c>) -> Result<()> {
        mlir::walk(module.as_operation()).try_for_each(libdevice::declare_callee)?;
        emit::declare_markers(module.as_operation()).map(drop)
    }
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("target", &self.target()).finish_non_exhaustive()
    }
}

/// A place to build at. Every op is a method of it, through the traits in the prelude.
#[derive(Clone)]
pub struct Cursor<'c, 'a> {
    pub(super) builder: Builder<'c>,
    pub(super) block: BlockRef<'c, 'a>,
    /// The op that new ones go in front of. With none they go to the block's end.
    pub(super) before: Option<Op<'c, 'a>>,
    /// Whether it inserts into finished code, of which the builder has seen nothing.
    pub(super) in_the_middle: bool,
    pub(super) location: Location<'c>,
    marker_declared: Cell<bool>,
    /// The id of the last other block whose values it was found to see.
    pub(super) seen_block: Cell<usize>,
    /// Its block's tag, and how many early exits the function had when that was chosen.
    pub(super) tag: Cell<Option<(Option<i64>, usize)>>,
}

impl<'c, 'a> Cursor<'c, 'a> {
    /// A cursor of the same builder for another block or location.
    pub fn at<'b>(&self, block: &'b Block<'c>, location: Location<'c>) -> Cursor<'c, 'b> {
        self.builder.at(block, location)
    }

    /// Like [`at`](Self::at), for a block that a region owns.
    pub fn at_ref<'b>(&self, block: BlockRef<'c, 'b>, location: Location<'c>) -> Cursor<'c, 'b> {
        self.builder.at_ref(block, location)
    }

    /// The builder.
    pub fn builder(&self) -> &Builder<'c> {
        &self.builder
    }

    /// The block, for melior's own ops. See also [`insert`](crate::StructureOps::insert).
    pub fn block(&self) -> BlockRef<'c, 'a> {
        self.block
    }

    /// The location that new ops get.
    pub fn location(&self) -> Location<'c> {
        self.location
    }

    /// A constant.
    pub fn constant<L: Literal>(&self, value: L) -> Result<Typed<'c, 'a, L::Kind>> {
        self.computed(&[Input::Literal(value.bits(), L::SCALAR)], |_, _| Ok(0)).map(Typed::new)
    }

    /// The same address in another space. One of the two must be generic, or they must be shared and cluster.
    pub fn cast_space<S: AddressSpace>(&self, pointer: impl Operand<'c, 'a, Any>) -> Result<Typed<'c, 'a, Ptr<S>>> {
        let cast = |plan: &mut Plan, types: &[Ty]| {
            match (types[0].space(), S::SPACE) {
                (Some(from), to) if from == to => Ok(0),
                (Some(Space::Shared), Space::Cluster) | (Some(Space::Cluster), Space::Shared) => Ok(1),
                (Some(Space::Generic), other) | (Some(other), Space::Generic) if other != Space::Tensor => Ok(1),
                _ => Err(argument_error(
                    format!("cannot cast {} to {}", types[0], Ty::ptr(S::SPACE)),
                    "cast to or from a generic pointer, or between shared and cluster",
                )),
            }
            .map(|changed| {
                if changed == 0 { 0 } else { plan.value("llvm.addrspacecast", &[0], vec![], Ty::ptr(S::SPACE)) }
            })
        };
        if S::SPACE == Space::Cluster && self.builder.target().sm() < 90 {
            return Err(Error::new(ErrorKind::Target, format!("{} has no clusters", self.builder.target()))
                .with_help("they need sm_90 or later"));
        }
        self.computed(&[pointer.input()], cast).map(Typed::new)
    }

    /// The 64-bit descriptor of a matrix that starts at `matrix`, which is aligned to 16 bytes.
    ///
    /// The buffer that holds it is aligned as its [`Swizzle::alignment`](nvvm_model::Swizzle::alignment) says. Where
    /// `matrix` is a fixed distance into shared memory that was declared with less, this is an error.
    pub fn descriptor(
        &self,
        matrix: impl Operand<'c, 'a, Ptr<Shared>>,
        layout: MatrixDescriptor,
    ) -> Result<Typed<'c, 'a, I64>> {
        // sm_107 has more than 256 KiB of shared memory, and one more bit for the address.
        let address_bits: i64 = if self.builder.target().sm() == 107 { 0x7_ffff } else { 0x3_ffff };
        let encode = |plan: &mut Plan, types: &[Ty]| {
            if types[0] != Ty::ptr(Space::Shared) {
                return Err(argument_error(
                    format!("a descriptor cannot have `matrix` = {}", types[0]),
                    "`matrix` may be ptr<shared>",
                ));
            }
            matrix.input().value().map_or(Ok(()), |matrix| alignment::check(matrix, layout.swizzle()))?;
            let address = plan.value("llvm.ptrtoint", &[0], vec![], I64::TYPE);
            let steps = [("llvm.and", address_bits), ("llvm.lshr", 4), ("llvm.or", layout.bits().cast_signed())];
            Ok(steps.into_iter().fold(address, |value, (op, constant)| {
                let constant = plan.constant(I64::TYPE, constant);
                plan.value(op, &[value, constant], vec![], I64::TYPE)
            }))
        };
        self.computed(&[matrix.input()], encode).map(Typed::new)
    }

    /// A struct of values of one type, such as an accumulator.
    pub fn pack(&self, members: &[impl Operand<'c, 'a, Any>]) -> Result<Value<'c, 'a>> {
        let inputs: Vec<Input> = members.iter().map(|member| member.input()).collect();
        self.computed(&inputs, |plan, types| {
            let uniform = types.first().filter(|first| types.iter().all(|ty| ty == *first));
            match uniform.zip(types.len().try_into().ok()).map(|(member, count)| Ty::struct_of(count, *member)) {
                Some(ty @ Ty::Struct(..)) => Ok(plan.pack(&Vec::from_iter(0..types.len()), &ty.mlir())),
                _ => Err(argument_error(
                    "cannot pack these values".into(),
                    "give one or more scalars or vectors, all of one type",
                )),
            }
        })
    }

    /// The members of a struct of values of one type.
    pub fn unpack(&self, packed: impl Operand<'c, 'a, Any>) -> Result<Vec<Value<'c, 'a>>> {
        self.planned(&[packed.input()], |plan, types| match types[0] {
            Ty::Struct(count, ..) => {
                Ok((0..count.into()).map(|index| plan.extract_member(0, index, types[0].member())).collect())
            }
            other => {
                Err(argument_error(format!("cannot unpack {other}"), "give a struct whose members are of one type"))
            }
        })
    }

    pub(super) fn computed(
        &self,
        inputs: &[Input<'c, 'a>],
        write: impl FnOnce(&mut Plan, &[Ty]) -> Result<Id>,
    ) -> Result<Value<'c, 'a>> {
        self.planned(inputs, |plan, types| Ok(vec![write(plan, types)?])).map(|values| values[0])
    }

    /// Builds a one-off plan over `inputs`, and gives the values that `write` picks.
    pub(super) fn planned(
        &self,
        inputs: &[Input<'c, 'a>],
        write: impl FnOnce(&mut Plan, &[Ty]) -> Result<Vec<Id>>,
    ) -> Result<Vec<Value<'c, 'a>>> {
        self.check_open("an op")?;
        let types = inputs.iter().map(|input| self.input_type(*input)).collect::<Result<Vec<Ty>>>()?;
        let given: Vec<Value> = inputs.iter().filter_map(|input| input.value()).collect();
        self.check_visible(&given)?;
        let mut plan = Plan::with_inputs(types.iter().map(|ty| ty.mlir()).collect());
        let picked = write(&mut plan, &types)?;
        let source =
            |input: &Input| input.literal().map_or(Source::Given, |(bits, ty)| Source::Literal(bits as i64, ty));
        let renumbered = plan.with_sources(&inputs.iter().map(source).collect::<Vec<_>>());
        let values = emit_once(self.context(), &plan, self.position(), self.location, &given)?;
        Ok(picked.into_iter().map(|id| values[renumbered[id]]).collect())
    }

    pub(super) fn context(&self) -> Ctx<'c> {
        Ctx::new(self.builder.context())
    }

    pub(super) fn input_type(&self, input: Input) -> Result<Ty> {
        match input {
            Input::Literal(_, scalar) => Ok(Ty::Scalar(scalar)),
            Input::Value(value) if self.context().owns(value.r#type()) => Ok(type_of(value)),
            Input::Value(_) => {
                Err(argument_error("a value belongs to another context".into(), "use one context for a whole module"))
            }
        }
    }

    pub(super) fn declare_marker(&self) -> Result<()> {
        if !self.marker_declared.get()
            && let Some(module) = emit::enclosing_module(self.block)
        {
            emit::declare_marker(module)?;
            self.marker_declared.set(true);
        }
        Ok(())
    }
}

impl fmt::Debug for Cursor<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cursor")
            .field("builder", &self.builder)
            .field("location", &self.location.to_string())
            .finish_non_exhaustive()
    }
}

pub(super) fn argument_error(message: String, help: &str) -> Error {
    Error::new(ErrorKind::Argument, message).with_help(help)
}

/// Lets the families' traits define their methods once, with their documentation.
#[doc(hidden)]
pub trait AtCursor<'c, 'a> {
    fn cursor(&self) -> &Cursor<'c, 'a>;
}

impl<'c, 'a> AtCursor<'c, 'a> for Cursor<'c, 'a> {
    fn cursor(&self) -> &Self {
        self
    }
}

/// The built-in ops are found through this, so that a caller's own op or method of the same name wins.
impl<'c: 'a, 'a> Deref for Cursor<'c, 'a> {
    type Target = dyn AtCursor<'c, 'a> + 'a;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        self
    }
}
