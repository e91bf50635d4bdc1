//! Kernels and helpers whose closures get typed values.

use super::{
    builder::{Builder, Cursor, argument_error},
    calls::Function,
    flow::{
        carried::{Fits, Given, Supply},
        exits::returned_type,
    },
    function::{FunctionBuilder, KernelBuilder, Signature},
    parameters::{Declared, Parameters, declared},
    scope::Shape,
    value::Input,
};
use crate::ffi::mlir::Op;
use melior::ir::{BlockLike, Type};
use nvvm_model::{Registry, Result, op::Ty};
use std::{fmt, marker::PhantomData};

/// A kernel whose parameters are `P`. [`body`](Self::body) finishes it.
#[must_use = "nothing is declared until `body` is called"]
pub struct TypedKernel<'m, 'c, P>(pub(super) KernelBuilder<'m, 'c>, PhantomData<P>);

/// A device function that takes `P` and returns `R`. [`body`](Self::body) finishes it.
#[must_use = "nothing is declared until `body` is called"]
pub struct HelperBuilder<'m, 'c, P, R>(FunctionBuilder<'m, 'c>, PhantomData<(P, R)>);

/// A device function that takes `P` and returns `R`, for [`invoke`](crate::StructureOps::invoke) in its own module.
pub struct Helper<P, R>(Function, PhantomData<fn(P) -> R>);

fn shape<'c, P: Parameters>(builder: &Builder<'c>) -> Shape<'c> {
    let slot = |one: Declared| match one {
        Declared::Ready(ty) => Some((builder.parse_type(ty), false)),
        Declared::Pending(ty) => Some((builder.parse_type(ty), true)),
        Declared::GridConstant { .. } => None,
    };
    Shape { slots: declared::<P>().into_iter().filter_map(slot).collect(), lengths: Vec::new() }
}

impl Signature<'_, '_> {
    fn refuse(&mut self, fault: &str, help: &str) {
        self.check(Err(argument_error(format!("`{}` {fault}", self.name), help)));
    }

    fn check_undeclared(&mut self, method: &str) {
        if !self.parameters.is_empty() || !self.results.slots.is_empty() {
            self.refuse(
                &format!("declares parameters or a result before `{method}`"),
                &format!("list them all in `{method}`"),
            );
        }
    }
}

impl<'m, 'c> KernelBuilder<'m, 'c> {
    /// Declares all the parameters. Give the launch bounds first.
    ///
    /// ```ignore
    /// module.kernel("fill").params::<(Ptr<Global>, F32)>().body(|b, (out, x)| b.store(out, x))?;
    /// ```
    pub fn params<P: Parameters>(mut self) -> TypedKernel<'m, 'c, P> {
        self.0.check_undeclared("params");
        for one in declared::<P>() {
            match one {
                Declared::Ready(ty) => self.0.parameters.push((ty.mlir(), String::new())),
                Declared::GridConstant { bytes, align } => self = self.grid_constant(bytes, align),
                Declared::Pending(_) => self.0.refuse("cannot take a pending value", "only a helper can"),
            }
        }
        TypedKernel(self, PhantomData)
    }
}

impl<'m, 'c, P: Parameters> TypedKernel<'m, 'c, P> {
    /// Declares the kernel. `body` fills it, given a cursor and the parameters. On an error the module
    /// is left without the kernel.
    pub fn body(self, body: impl FnOnce(&Cursor<'c, 'm>, P::Values<'c, 'm>) -> Result<()>) -> Result<()> {
        self.0.body(|cursor, values| body(cursor, P::take(&mut Supply::new(values.into()))))
    }
}

impl<'m, 'c> FunctionBuilder<'m, 'c> {
    /// Declares all the parameters, and the results.
    ///
    /// ```ignore
    /// let square = module.function("square").signature::<F32, F32>().body(|b, x| b.mul(x, x))?;
    /// ```
    pub fn signature<P: Parameters, R: Parameters>(mut self) -> HelperBuilder<'m, 'c, P, R> {
        self.0.check_undeclared("signature");
        if declared::<(P, R)>().iter().any(|one| matches!(one, Declared::GridConstant { .. })) {
            self.0.refuse("cannot have a grid constant", "only a kernel can; a helper takes its `Ptr<Generic>`");
        }
        let builder = self.0.module.builder();
        self.0.results = shape::<R>(builder);
        HelperBuilder(shape::<P>(builder).types().into_iter().fold(self, Self::param_of), PhantomData)
    }
}

impl<'m, 'c, P: Parameters, R: Parameters> HelperBuilder<'m, 'c, P, R> {
    pub(crate) fn finish<T: Fits<'c, 'm, R::Values<'c, 'm>>>(
        self,
        body: impl FnOnce(&Cursor<'c, 'm>, P::Values<'c, 'm>) -> Result<T>,
        is_convergent: impl FnOnce(Op<'c, 'm>, &Registry) -> bool,
    ) -> Result<Helper<P, R>> {
        let returning = |cursor: &Cursor<'c, 'm>, values: &[_]| {
            let results = body(cursor, P::take(&mut Supply::new(values.into())))?;
            if cursor.block().terminator().is_none() {
                cursor.build_return(results)?;
            }
            Ok(None)
        };
        self.0.finish(returning, is_convergent).map(|function| Helper(function, PhantomData))
    }
}

impl<P, R> Helper<P, R> {
    /// Whether it holds a convergent op, and so is convergent itself.
    pub fn is_convergent(&self) -> bool {
        self.0.is_convergent()
    }
}

impl<P, R> Clone for Helper<P, R> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<P, R> fmt::Debug for Helper<P, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Helper").field(&self.0).finish()
    }
}

impl<'c, 'a> Cursor<'c, 'a> {
    pub(super) fn build_invoke<P: Parameters, R: Parameters>(
        &self,
        helper: &Helper<P, R>,
        arguments: impl Fits<'c, 'a, P::Values<'c, 'a>>,
    ) -> Result<R::Values<'c, 'a>> {
        let (function, results) = (&helper.0, shape::<R>(&self.builder));
        self.check_own(&function.symbol)?;
        let giver = format!("`{}` is given", function.symbol.name);
        let inputs: Vec<Input> = self.fit(&Given::of(&arguments), &shape::<P>(&self.builder), [&giver, "it takes"])?;
        self.check_open("a call")?;
        self.meet_callee(&function.symbol.name, |index| inputs.get(index)?.value())?;
        let values = self.planned(&inputs, |plan, _| {
            let arguments = Vec::from_iter(0..inputs.len());
            let returned = self.plan_call(
                plan,
                &function.symbol.name,
                arguments,
                returned_type(self.context(), &results),
                function.is_convergent(),
            );
            let types = results.carried_types(self.context());
            let Some(packed) = returned.filter(|_| types.len() > 1) else { return Ok(Vec::from_iter(returned)) };
            let member =
                |(index, ty): (usize, &Type)| plan.extract_member(packed, index, Ty::from_mlir(&ty.to_string()));
            Ok(types.iter().enumerate().map(member).collect())
        })?;
        Ok(R::take(&mut self.arriving(values, &results)?))
    }
}
