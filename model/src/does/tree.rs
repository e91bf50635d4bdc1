//! The checked form of a `does` block.

use super::Primitive;

/// A shared function. Its arguments are its first local variables.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub body: Term,
}

/// An expression or a statement. A statement gives nothing.
#[derive(Clone, Copy, Debug)]
pub enum Term {
    Absent,
    Flag(bool),
    Int(u64),
    Real(f64),
    /// An enum's case, a type, a primitive's setting, or a string.
    Word(&'static str),
    /// A field, or anything else that the rest of the definition can say, by its place in a list of those.
    Outer(usize),
    /// A variable, by its place among those in scope.
    Local(usize),
    List(&'static [Term]),
    Builtin(Builtin, &'static [Term]),
    Act(Primitive, &'static [Term]),
    Call(&'static Function, &'static [Term]),
    /// A condition and two branches.
    Choose(&'static [Term; 3]),
    /// Gives its last term. Its variables end with it.
    Block(&'static [Term]),
    /// Declares the next variable.
    Declare(&'static Term),
    /// A variable, a result or an element of one, and its new value.
    Assign(&'static [Term; 2]),
    /// A list, and what to do with the next variable set to each item. Gives the list of the answers.
    Each(&'static [Term; 2]),
}

macro_rules! builtins {
    ($(#[doc = $doc:literal] $variant:ident $name:literal ($($parameter:ident),*);)*) => {
        /// An operator, or a function with no effect.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Builtin { $(#[doc = $doc] $variant),* }

        impl Builtin {
            /// Each with its name, its parameters and what it gives.
            pub const ALL: &[(Self, &str, &[&str], &str)] =
                &[$((Self::$variant, $name, &[$(stringify!($parameter)),*], $doc)),*];
        }
    };
}

builtins! {
    /// The sum, which wraps.
    Add "+" (a, b);
    /// The difference, which wraps.
    Subtract "-" (a, b);
    /// The low half of the product.
    Multiply "*" (a, b);
    /// The quotient, rounded to zero.
    Divide "/" (a, b);
    /// The remainder, with the sign of `a`.
    Remainder "%" (a, b);
    /// The bits that both have.
    And "&" (a, b);
    /// The bits that either has.
    Or "|" (a, b);
    /// The bits that differ.
    Xor "^" (a, b);
    /// `a` shifted left by any amount.
    ShiftLeft "<<" (a, amount);
    /// `a` shifted right by any amount, with its sign if it has one.
    ShiftRight ">>" (a, amount);
    /// Whether they are equal.
    Equal "==" (a, b);
    /// Whether they are not equal, as a NaN never is.
    NotEqual "!=" (a, b);
    /// Whether `a` is less.
    Less "<" (a, b);
    /// Whether `a` is less or equal.
    LessOrEqual "<=" (a, b);
    /// Whether `a` is greater.
    Greater ">" (a, b);
    /// Whether `a` is greater or equal.
    GreaterOrEqual ">=" (a, b);
    /// Whether both hold.
    Both "&&" (a, b);
    /// Whether either holds.
    Either "||" (a, b);
    /// Whether the list or range has the value.
    In "in" (value, list);
    /// The numbers from `a` up to `b`, without `b`.
    Range ".." (a, b);
    /// The numbers from `a` to `b`.
    RangeTo "..=" (a, b);
    /// An item of a list or a bit of a value; with a range, several.
    Index "[]" (value, index);
    /// The opposite condition.
    Not "!" (a);
    /// Every bit inverted.
    Invert "~" (a);
    /// The negative of an integer, or a float with the other sign.
    Negate "-" (a);
    /// Whether an optional field is there.
    Given "given" (field);
    /// The type of a value, or of a list's elements.
    TypeOf "type" (value);
    /// How many bits a value or a type has.
    Width "bits" (value);
    /// How many items a list has. For anything else, 1.
    Count "count" (list);
    /// The window that a pointer leads into.
    Space "space" (pointer);
    /// The `i`th number in a word, from 0.
    Number "number" (word, i);
    /// Whether a type or a value is a signed integer.
    IsSigned "is_signed" (value);
    /// Whether a type or a value is a float.
    IsFloat "is_float" (value);
    /// The integer type of that size.
    Integer "integer" (bits, is_signed);
    /// The single values in nested lists, as one list.
    Elements "elements" (values);
    /// The bits of all the values as one integer, the first value lowest.
    Join "join" (values);
    /// The bits as a list of values of that type, the lowest first.
    Split "split" (value, to);
    /// The same bits as another type of the same size.
    View "view" (value, to);
    /// An integer cut to that type, or extended by its own sign; a literal in that type. `u32(x)` is short for it.
    Cast "cast" (value, to);
    /// The same bits as a signed integer.
    Signed "signed" (value);
    /// The same bits as an unsigned integer.
    Unsigned "unsigned" (value);
    /// An integer as an address in a window.
    Pointer "pointer" (address, window);
    /// The generic address at which a window starts.
    WindowStart "window_start" (window);
    /// The thread's place in its warp, as a `u32`.
    Lane "lane" ();
    /// The lesser. Of floats, a NaN loses to a number, and -0 is less than +0.
    Min "min" (a, b);
    /// The greater, likewise.
    Max "max" (a, b);
    /// The high half of the product.
    HighProduct "high_product" (a, b);
    /// The whole product of integers of up to 32 bits, in a type twice as wide.
    WideProduct "wide_product" (a, b);
    /// How many bits are set, as a `u32`.
    CountOnes "count_ones" (value);
    /// How many bits are clear above the highest that is set, as a `u32`.
    LeadingZeros "leading_zeros" (value);
    /// The bits in the opposite order.
    ReverseBits "reverse_bits" (value);
    /// `a + b` of floats, rounded.
    Sum "sum" (a, b, rounding);
    /// `a * b` of floats, rounded.
    Product "product" (a, b, rounding);
    /// `a * b + c` of floats, rounded once.
    Fused "fused" (a, b, c, rounding);
    /// `a / b` of floats, rounded.
    Quotient "quotient" (a, b, rounding);
    /// The square root, rounded.
    Root "root" (value, rounding);
    /// A float rounded to a whole number.
    Integral "integral" (value, rounding);
    /// The number in another type, from or to a float. An integer result saturates, and is 0 for a NaN.
    Convert "convert" (value, to, rounding);
    /// Like `convert`, but what is too large, or infinite, becomes the largest finite float.
    ConvertFinite "convert_finite" (value, to, rounding);
    /// A float, or a zero of its sign if it is subnormal.
    Flush "flush" (value);
    /// A curve at a float, correctly rounded. The GPU only approximates it.
    Estimate "estimate" (curve, value);
    /// The value itself, of which the GPU gives only an approximation.
    Approximate "approximate" (value);
    /// Says that PTX does not define the results where the condition holds.
    UndefinedIf "undefined_if" (condition);
    /// Says why this variant has no semantics.
    Unmodelled "unmodelled" (reason);
    /// An error in the definition if any variant reaches it.
    Impossible "impossible" ();
}

impl Term {
    /// The terms directly inside it.
    pub fn parts(&self) -> &'static [Self] {
        match *self {
            Self::List(all) | Self::Block(all) | Self::Builtin(_, all) | Self::Act(_, all) | Self::Call(_, all) => all,
            Self::Choose(all) => all,
            Self::Assign(all) | Self::Each(all) => all,
            Self::Declare(only) => std::slice::from_ref(only),
            _ => &[],
        }
    }
}

impl Builtin {
    pub fn is_operator(self) -> bool {
        self == Self::In || !self.name().starts_with(char::is_alphabetic)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }
}
