//! The cursor's methods for the structure of a kernel.

use super::{
    builder::{AtCursor, Cursor},
    dialects::{BREAK, CONTINUE},
    flow::{
        carried::{Carried, Fits, Given},
        loops::For,
    },
    kind::{I1, I32, I64},
    parameters::Parameters,
    typed::Helper,
    value::Operand,
};
use melior::ir::{Operation, OperationRef};
use nvvm_model::Result;

/// Branches, loops, calls, printing and locations, as methods of the cursor.
pub trait StructureOps<'c: 'a, 'a>: AtCursor<'c, 'a> {
    /// Runs what `then` builds in the threads where `condition` holds. On an error the block is left as it was.
    ///
    /// ```ignore
    /// b.if_(is_leader, |b| b.mbarrier_init(barrier, 1).build())?;
    /// ```
    fn if_(&self, condition: impl Operand<'c, 'a, I1>, then: impl FnOnce(&Cursor<'c, 'a>) -> Result<()>) -> Result<()> {
        self.cursor().build_if(condition, then)
    }

    /// Runs one of two arms, and gives its values. The first arm sets their types. The values of an arm
    /// that leaves early are never used.
    ///
    /// ```ignore
    /// let x = b.if_else(in_range, |b| b.load(address, ty::F32), |_| Ok(0.0))?;
    /// ```
    fn if_else<T: Carried<'c, 'a>, U: Fits<'c, 'a, T::Values>>(
        &self,
        condition: impl Operand<'c, 'a, I1>,
        then: impl FnOnce(&Cursor<'c, 'a>) -> Result<T>,
        otherwise: impl FnOnce(&Cursor<'c, 'a>) -> Result<U>,
    ) -> Result<T::Values> {
        self.cursor().build_if_else(condition, then, otherwise)
    }

    /// Starts a loop over `start`, `start + step` and so on, below `end`. The numbers are signed, and `step`
    /// is positive. The loop ends even where the next counter would overflow.
    ///
    /// ```ignore
    /// let sum = b.for_(lane, count, 32).fold(0.0_f32, |b, index, sum| {
    ///     b.add(sum, b.load(b.element(values, index, ty::F32)?, ty::F32)?)
    /// })?;
    /// ```
    fn for_(
        &self,
        start: impl Operand<'c, 'a, I32>,
        end: impl Operand<'c, 'a, I32>,
        step: impl Operand<'c, 'a, I32>,
    ) -> For<'_, 'c, 'a, I32> {
        For::new(self.cursor(), [start.input(), end.input(), step.input()])
    }

    /// [`for_`](Self::for_) with a 64-bit counter.
    fn for_i64(
        &self,
        start: impl Operand<'c, 'a, I64>,
        end: impl Operand<'c, 'a, I64>,
        step: impl Operand<'c, 'a, I64>,
    ) -> For<'_, 'c, 'a, I64> {
        For::new(self.cursor(), [start.input(), end.input(), step.input()])
    }

    /// Runs `body` for as long as `condition` holds, and gives the values for which it did not.
    /// Each closure gets the carried values, and `body` gives the next.
    ///
    /// ```ignore
    /// let power = b.while_(1_i32, |b, power| b.icmp(power, n, IntTest::Ult), |b, power| b.shl(power, 1))?;
    /// ```
    fn while_<T: Carried<'c, 'a>, C: Operand<'c, 'a, I1>, U: Fits<'c, 'a, T::Values>>(
        &self,
        initial: T,
        condition: impl FnOnce(&Cursor<'c, 'a>, T::Values) -> Result<C>,
        body: impl FnOnce(&Cursor<'c, 'a>, T::Values) -> Result<U>,
    ) -> Result<T::Values> {
        self.cursor().build_while(initial, condition, body)
    }

    /// Returns from the function, also from inside branches and loops. A kernel returns `()`.
    /// Nothing more can be built with this cursor.
    ///
    /// ```ignore
    /// b.if_(out_of_range, |b| b.return_(()))?;
    /// ```
    fn return_(&self, values: impl Carried<'c, 'a>) -> Result<()> {
        self.cursor().build_return(values)
    }

    /// Leaves the innermost loop, which then gives these values.
    fn break_(&self, carried: impl Carried<'c, 'a>) -> Result<()> {
        self.cursor().leave_round("break_", BREAK, &Given::of(&carried))
    }

    /// Starts the next round of the innermost loop, with these values.
    fn continue_(&self, carried: impl Carried<'c, 'a>) -> Result<()> {
        self.cursor().leave_round("continue_", CONTINUE, &Given::of(&carried))
    }

    /// Calls a helper of this module, and gives its results.
    fn invoke<P: Parameters, R: Parameters>(
        &self,
        helper: &Helper<P, R>,
        arguments: impl Fits<'c, 'a, P::Values<'c, 'a>>,
    ) -> Result<R::Values<'c, 'a>> {
        self.cursor().build_invoke(helper, arguments)
    }

    /// Prints from each thread that runs it. The format is C's, and is checked against the arguments.
    ///
    /// ```ignore
    /// b.printf("lane %d has %f\n", (lane, sum))?;
    /// ```
    fn printf(&self, format: &str, arguments: impl Carried<'c, 'a>) -> Result<()> {
        self.cursor().build_printf(format, arguments)
    }

    /// Stops the kernel with `message` where `condition` is false. The driver also prints the
    /// cursor's location or, if it has none, that of this call in Rust.
    #[track_caller]
    fn assert(&self, condition: impl Operand<'c, 'a, I1>, message: &str) -> Result<()> {
        self.cursor().build_assert(condition, message)
    }

    /// A cursor for the same place whose ops come from this line and column of a file, both counted
    /// from 1. Errors name that location, and it becomes a `.loc` in the PTX.
    #[must_use = "this cursor keeps its location; build with the one that is returned"]
    fn located(&self, file: &str, line: u32, column: u32) -> Cursor<'c, 'a> {
        self.cursor().with_source(file, line, column)
    }

    /// [`located`](Self::located) at the Rust code that calls this.
    #[must_use = "this cursor keeps its location; build with the one that is returned"]
    #[track_caller]
    fn here(&self) -> Cursor<'c, 'a> {
        let caller = std::panic::Location::caller();
        self.located(caller.file(), caller.line(), caller.column())
    }

    /// Puts one of melior's own ops where the cursor builds.
    fn insert(&self, op: Operation<'c>) -> Result<OperationRef<'c, 'a>> {
        self.cursor().insert_op(op)
    }
}

impl<'c: 'a, 'a> StructureOps<'c, 'a> for dyn AtCursor<'c, 'a> + '_ {}
