//! Kernels whose parameters are the Rust types that a launch takes.

use super::{
    builder::Cursor,
    flow::carried::Supply,
    kind::{Bf16, F16, F32, F64, Global, GridConstant, I8, I16, I32, I64, Ptr, TensorMap},
    parameters::{Declared, Parameters},
    typed::TypedKernel,
};
use nvvm_launch::{ByValue, Declaration, In, InOut, Mapped, Out, Signature, bf16, f16};
use nvvm_model::Result;

/// Each Rust type arrives in the kernel as a kind does.
macro_rules! arrive_as {
    ($([$($generics:tt)*] $ty:ty => $kind:ty),* $(,)?) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Parameters for $ty {
            type Values<'c: 'a, 'a> = <$kind as Parameters>::Values<'c, 'a>;

            fn declare(all: &mut Vec<Declared>) {
                <$kind>::declare(all);
            }

            fn take<'c: 'a, 'a>(from: &mut Supply<'c, 'a>) -> Self::Values<'c, 'a> {
                from.next()
            }
        }
    )*};
}

arrive_as! {
    [] u8 => I8, [] u16 => I16, [] u32 => I32, [] u64 => I64,
    [] i8 => I8, [] i16 => I16, [] i32 => I32, [] i64 => I64,
    [] f16 => F16, [] bf16 => Bf16, [] f32 => F32, [] f64 => F64,
    [T] In<T> => Ptr<Global>, [T] Out<T> => Ptr<Global>, [T] InOut<T> => Ptr<Global>,
    [B] Mapped<B> => TensorMap,
}

#[diagnostic::do_not_recommend]
impl<const BYTES: usize, const ALIGN: u32> Parameters for ByValue<BYTES, ALIGN> {
    type Values<'c: 'a, 'a> = <GridConstant<1, ALIGN> as Parameters>::Values<'c, 'a>;

    fn declare(all: &mut Vec<Declared>) {
        all.push(Declared::GridConstant { bytes: BYTES.try_into().unwrap_or(u32::MAX), align: ALIGN });
    }

    fn take<'c: 'a, 'a>(from: &mut Supply<'c, 'a>) -> Self::Values<'c, 'a> {
        from.next()
    }
}

/// A kernel that will have a typed launch. [`body`](Self::body) finishes it.
#[must_use = "nothing is declared until `body` is called"]
pub struct LaunchableKernel<'m, 'c, P> {
    kernel: TypedKernel<'m, 'c, P>,
    declaration: Result<Declaration<P>>,
}

impl<'m, 'c, P: Parameters> TypedKernel<'m, 'c, P> {
    /// Names the parameters, and so gives the kernel a typed launch. A buffer may add its least length, as in
    /// `"c[m * n]"`: see [`Declaration::named`].
    ///
    /// From here on, each op of the module that has no other location gets that of the Rust line which builds it.
    pub fn named(self, parameters: &[&str]) -> LaunchableKernel<'m, 'c, P>
    where
        P: Signature,
    {
        let signature = &self.0.0;
        signature.module.builder().track_callers();
        LaunchableKernel { declaration: Declaration::new(&signature.name).named(parameters), kernel: self }
    }
}

impl<'m, 'c, P: Parameters + Signature> LaunchableKernel<'m, 'c, P> {
    /// The bytes of dynamic shared memory that it needs. A launch gets this much unless it asks for more.
    pub fn shared(self, bytes: u32) -> Self {
        Self { declaration: self.declaration.map(|declaration| declaration.shared(bytes)), ..self }
    }

    /// Like [`TypedKernel::body`], and gives what a launch must know of the kernel.
    pub fn body(self, body: impl FnOnce(&Cursor<'c, 'm>, P::Values<'c, 'm>) -> Result<()>) -> Result<Declaration<P>> {
        let declaration = self.declaration?;
        self.kernel.body(body).map(|()| declaration)
    }
}
