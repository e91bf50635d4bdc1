//! Tuples, arrays, `Vec`s and `Option`s are carried member by member.

use super::carried::{Carried, Fits, Given, Supply};

/// Calls a macro for each length of tuple, with two names of types and an index for each member.
macro_rules! each_tuple {
    ($implement:ident) => {
        each_tuple!($implement [] (A AA 0) (B BB 1) (C CC 2) (D DD 3) (E EE 4) (F FF 5) (G GG 6) (H HH 7) (I II 8) (J JJ 9) (K KK 10) (L LL 11));
    };
    ($implement:ident [$($done:tt)*] $($next:tt $($rest:tt)*)?) => {
        $implement!($($done)*);
        each_tuple!(@more $implement [$($done)*] $($next $($rest)*)?);
    };
    (@more $implement:ident [$($done:tt)*]) => {};
    (@more $implement:ident [$($done:tt)*] $next:tt $($rest:tt)*) => {
        each_tuple!($implement [$($done)* $next] $($rest)*);
    };
}
pub(in crate::build) use each_tuple;

macro_rules! carried_tuple {
    ($(($member:ident $other:ident $index:tt))*) => {
        #[allow(unused_variables, clippy::unused_unit)]
        impl<'c, 'a, $($member: Carried<'c, 'a>),*> Carried<'c, 'a> for ($($member,)*) {
            type Values = ($($member::Values,)*);

            fn give(&self, to: &mut Given<'c, 'a>) {
                $(self.$index.give(to);)*
            }

            fn take(&self, from: &mut Supply<'c, 'a>) -> Self::Values {
                ($(self.$index.take(from),)*)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'c, 'a, $($other, $member: Fits<'c, 'a, $other>),*> Fits<'c, 'a, ($($other,)*)> for ($($member,)*) {}
    };
}

each_tuple!(carried_tuple);

impl<'c, 'a, T: Carried<'c, 'a>, const N: usize> Carried<'c, 'a> for [T; N] {
    type Values = [T::Values; N];

    fn give(&self, to: &mut Given<'c, 'a>) {
        self.iter().for_each(|member| member.give(to));
    }

    fn take(&self, from: &mut Supply<'c, 'a>) -> Self::Values {
        self.each_ref().map(|member| member.take(from))
    }
}

impl<'c, 'a, T: Carried<'c, 'a>> Carried<'c, 'a> for Vec<T> {
    type Values = Vec<T::Values>;

    fn give(&self, to: &mut Given<'c, 'a>) {
        to.lengths.push(self.len());
        self.iter().for_each(|member| member.give(to));
    }

    fn take(&self, from: &mut Supply<'c, 'a>) -> Self::Values {
        self.iter().map(|member| member.take(from)).collect()
    }
}

impl<'c, 'a, T: Carried<'c, 'a>> Carried<'c, 'a> for Option<T> {
    type Values = Option<T::Values>;

    fn give(&self, to: &mut Given<'c, 'a>) {
        to.lengths.push(self.iter().len());
        self.iter().for_each(|member| member.give(to));
    }

    fn take(&self, from: &mut Supply<'c, 'a>) -> Self::Values {
        self.as_ref().map(|member| member.take(from))
    }
}

#[diagnostic::do_not_recommend]
impl<'c, 'a, U, T: Fits<'c, 'a, U>, const N: usize> Fits<'c, 'a, [U; N]> for [T; N] {}
#[diagnostic::do_not_recommend]
impl<'c, 'a, U, T: Fits<'c, 'a, U>> Fits<'c, 'a, Vec<U>> for Vec<T> {}
#[diagnostic::do_not_recommend]
impl<'c, 'a, U, T: Fits<'c, 'a, U>> Fits<'c, 'a, Option<U>> for Option<T> {}
