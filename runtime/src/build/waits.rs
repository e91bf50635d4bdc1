//! Starts an asynchronous op and waits for it, with the wait named in the result's type.

use super::{
    flow::{
        carried::{Carried, Given, Supply},
        groups::each_tuple,
    },
    value::{Pending, PendingOn},
};
use melior::ir::Value;
use nvvm_model::{Build, Error, ErrorKind, Result};

/// The builder of an op whose results are ready only after a wait. It has this in place of [`Build`].
pub trait Start {
    /// A [`PendingOn`] its wait for each result. Several come as a tuple.
    type Started;

    /// Checks the fields and the target, then appends the op. On an error the block is left as it was.
    fn start(self) -> Result<Self::Started>;
}

/// The builder of a wait or a fence that values pass through, so that their uses stay below it.
pub trait PassThrough<'c, 'a>: Build + Sized {
    #[doc(hidden)]
    fn tie(self, values: &[Value<'c, 'a>]) -> Result<Vec<Value<'c, 'a>>>;

    /// Builds the wait, and gives the values that it finishes, in the same shape.
    ///
    /// ```ignore
    /// let sums = b.wgmma_wait(0).release(sums)?;
    /// ```
    fn release<T: ReleasedBy<'c, 'a, Self::Op>>(self, pending: T) -> Result<T::Ready> {
        Ok(pending.ready(&mut pass(self, &pending)?))
    }

    /// Builds the op, and gives the values back as they were: a pending one stays pending. It suits a
    /// fence, and a wait that leaves the latest group running.
    fn through<T: Carried<'c, 'a, Values = T>>(self, values: T) -> Result<T> {
        Ok(values.take(&mut pass(self, &values)?))
    }
}

fn pass<'c, 'a>(op: impl PassThrough<'c, 'a>, values: &impl Carried<'c, 'a>) -> Result<Supply<'c, 'a>> {
    let values: Vec<Value> = Given::of(values).inputs.iter().filter_map(|(input, _)| input.value()).collect();
    let passed = op.tie(&values)?;
    if passed.len() != values.len() {
        return Err(Error::new(ErrorKind::Argument, "the op's definition does not give back each value that it takes"));
    }
    Ok(Supply::new(passed))
}

/// Results that the wait `W` finishes: a [`PendingOn`] it, or a tuple, array, `Vec` or `Option` of those.
#[diagnostic::on_unimplemented(
    message = "`{W}` does not release `{Self}`",
    label = "this is not pending on `{W}`",
    note = "`start()` gives results that name their wait; `through` passes values on without releasing them"
)]
pub trait ReleasedBy<'c, 'a, W>: Carried<'c, 'a> {
    /// The same shape, with a melior value for each result.
    type Ready;

    #[doc(hidden)]
    fn ready(&self, from: &mut Supply<'c, 'a>) -> Self::Ready;
}

#[diagnostic::do_not_recommend]
impl<'c, 'a, W> ReleasedBy<'c, 'a, W> for PendingOn<'c, 'a, W> {
    type Ready = Value<'c, 'a>;

    fn ready(&self, from: &mut Supply<'c, 'a>) -> Self::Ready {
        from.next()
    }
}

#[diagnostic::do_not_recommend]
impl<'c, 'a, W> ReleasedBy<'c, 'a, W> for Pending<'c, 'a> {
    type Ready = Value<'c, 'a>;

    fn ready(&self, from: &mut Supply<'c, 'a>) -> Self::Ready {
        from.next()
    }
}

impl<'c, 'a, W, T: ReleasedBy<'c, 'a, W>, const N: usize> ReleasedBy<'c, 'a, W> for [T; N] {
    type Ready = [T::Ready; N];

    fn ready(&self, from: &mut Supply<'c, 'a>) -> Self::Ready {
        self.each_ref().map(|member| member.ready(from))
    }
}

impl<'c, 'a, W, T: ReleasedBy<'c, 'a, W>> ReleasedBy<'c, 'a, W> for Vec<T> {
    type Ready = Vec<T::Ready>;

    fn ready(&self, from: &mut Supply<'c, 'a>) -> Self::Ready {
        self.iter().map(|member| member.ready(from)).collect()
    }
}

impl<'c, 'a, W, T: ReleasedBy<'c, 'a, W>> ReleasedBy<'c, 'a, W> for Option<T> {
    type Ready = Option<T::Ready>;

    fn ready(&self, from: &mut Supply<'c, 'a>) -> Self::Ready {
        self.as_ref().map(|member| member.ready(from))
    }
}

macro_rules! released_tuple {
    ($(($member:ident $other:ident $index:tt))*) => {
        #[allow(unused_variables, clippy::unused_unit)]
        impl<'c, 'a, W, $($member: ReleasedBy<'c, 'a, W>),*> ReleasedBy<'c, 'a, W> for ($($member,)*) {
            type Ready = ($($member::Ready,)*);

            fn ready(&self, from: &mut Supply<'c, 'a>) -> Self::Ready {
                ($(self.$index.ready(from),)*)
            }
        }
    };
}

each_tuple!(released_tuple);
